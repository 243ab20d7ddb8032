//! One request's work on a stored session.

use std::sync::Arc;

use shoal_base::Problem;
use shoal_session::{
    Checkpoint, Ending, ParticipantId, PlannedTrial, Position, Progress, Record, SessionStatus,
    Vote, unanswered,
};

use super::{Collector, Refusal, lock};
use crate::clock;
use crate::folder::{Claim, DisplayInfo, Identity, Key, Mode, StoredSession};
use crate::lab::{Equipment, SessionWriter};

/// Beyond these a session cannot grow, however often its page is reloaded or steps back.
const MAX_RESUMPTIONS: usize = 1_000;
const MAX_CHANGED_REPLIES: usize = 1_000;

/// What a page may know once its record is stored.
#[derive(Debug, PartialEq)]
pub struct Saved {
    /// How the session has ended, if it has.
    pub ending: Option<Ending>,
    pub participant: ParticipantId,
    /// Of the trial that was answered, if it gives feedback.
    pub real_panel: Option<usize>,
}

/// Of a session that is over. Whoever has answered every trial has finished, as in the exports.
pub(super) fn ending(stored: &StoredSession) -> Ending {
    match stored.status() {
        SessionStatus::Finished => Ending::Finished,
        _ => Ending::Kept,
    }
}

/// Whether the next trial cannot yet have been watched for as long as it asks. A page only shows a
/// trial once the vote before it is stored, so a slow network makes a vote later and never sooner.
fn is_too_soon(stored: &StoredSession) -> bool {
    let (now, previous) = (clock::now(), stored.last_active());
    let next = stored.header.trials.get(stored.answered());
    // A clock that has been set back cannot tell.
    now >= previous && next.is_some_and(|trial| clock::since(previous, now) < trial.least_viewing())
}

/// Whether it is the latest of its kind in the session.
fn is_latest(record: &Record, stored: &StoredSession) -> bool {
    let facts = |vote: &Vote, trial: &PlannedTrial| {
        let answer = trial.answer_in(vote);
        (answer, vote.response_ms, vote.state_hash.clone())
    };
    match record {
        Record::Reply(reply) => stored.replies().last() == Some(reply),
        Record::Answer(answer) => (stored.answered_trials().last()).is_some_and(|(last, trial)| {
            (answer.vote(trial)).is_some_and(|vote| facts(&vote, trial) == facts(last, trial))
        }),
        Record::Consent | Record::Left | Record::Erase => false,
    }
}

impl Collector {
    /// Claims a key's session for `work`, which also gets it as read, or else its damage.
    /// None if the key has no session, or no longer.
    pub(super) fn with_claim<T>(
        &self,
        key: &Key,
        work: impl FnOnce(&Identity, Result<StoredSession, Problem>, Claim) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Refusal> {
        let token = key.token();
        let Some(place) = lock(&self.sessions).get(&token).cloned() else {
            return Ok(None);
        };
        let (identity, folder) = &*lock(&place);
        let claim = self
            .store
            .claim_id(&identity.participant, &self.store.lock()?)?;
        if self.store.lists()?.hides(identity) {
            return Ok(None);
        }
        let read = StoredSession::read(folder);
        // `shoal pilot --fresh` clears sessions away.
        let is_gone = match &read {
            Ok(stored) => stored.header.key_sha256.as_deref() != Some(key.sha256()),
            Err(_) => !folder.exists() && self.store.mode() == Mode::Simulated,
        };
        if is_gone {
            lock(&self.sessions).remove(&token);
            return Ok(None);
        }
        work(identity, read, claim).map(Some)
    }

    /// The same for work that needs a sound session, and may add to it.
    pub(super) fn with_session<T>(
        &self,
        key: &Key,
        work: impl FnOnce(&StoredSession, &mut SessionWriter) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Refusal> {
        self.with_claim(key, |_, read, claim| {
            let mut stored = read?;
            if !stored.faults.is_empty() {
                stored.mend()?;
                stored = StoredSession::read(&stored.folder)?;
            }
            let mut writer = SessionWriter::reopen(&stored, claim, Arc::clone(&self.experiment))?;
            let outcome = work(&stored, &mut writer);
            // Even a request that failed, or only repeats one, may have written.
            self.note_change();
            outcome
        })
    }

    /// With the texts and trials that it began with, whatever the experiment file says now.
    fn checkpoint(
        &self,
        stored: &StoredSession,
        is_repeated_consent: bool,
    ) -> Result<Checkpoint, Refusal> {
        stored.check_stimuli()?;
        let script = stored.browser_script()?;
        let (answered, replies) = (stored.answered(), stored.replies());
        let position = if !stored.is_open() {
            Position::Ended(ending(stored))
        } else if is_repeated_consent && answered == 0 && replies.is_empty() {
            Position::AfterConsent
        } else {
            Position::Interrupted { answered, replies }
        };
        Ok(Checkpoint {
            script,
            participant: stored.header.participant.clone(),
            trials: stored.header.trials.clone(),
            position,
        })
    }

    pub(super) fn repeat_consent(&self, key: &Key) -> Result<Option<Checkpoint>, Refusal> {
        let found = self.with_session(key, |stored, writer| {
            writer.save_whole(&self.store)?;
            self.checkpoint(stored, true)
        })?;
        match found {
            None => Ok(self.erased(&key.token())?),
            found => Ok(found),
        }
    }

    pub(super) fn resume(
        &self,
        key: &Key,
        display: Option<&DisplayInfo>,
    ) -> Result<Option<Checkpoint>, Refusal> {
        let found = self.with_session(key, |stored, writer| {
            let checkpoint = self.checkpoint(stored, false)?;
            if stored.is_open() && stored.resumptions() < MAX_RESUMPTIONS {
                writer.note_resumption(stored, &self.store, display)?;
            }
            Ok(checkpoint)
        });
        match found {
            Err(Refusal::Trouble(problem)) => {
                Ok(Some(self.last_screen(&key.token())?.ok_or(problem)?))
            }
            Ok(None) => Ok(self.erased(&key.token())?),
            found => found,
        }
    }

    /// Syncs the record that follows so many answers, and says what the page may then know.
    /// A repeated request counts once.
    pub fn save(
        &self,
        key: &Key,
        answers_before: usize,
        record: &Record,
    ) -> Result<Saved, Refusal> {
        if *record == Record::Erase {
            return self.erase(key)?.ok_or(Refusal::OutOfStep);
        }
        let saved = self.with_session(key, |stored, writer| {
            let (header, mut replies) = (&stored.header, stored.replies());
            let answers = stored.answered() + replies.len();
            let progress = Progress {
                questions: &header.questions,
                trials: &header.trials,
                answered: stored.answered(),
                replies: &replies,
            };
            let is_repeat = match record {
                Record::Left => !stored.is_open(),
                _ => answers.checked_sub(1) == Some(answers_before) && is_latest(record, stored),
            };
            let saved = |ending| {
                let trial = (header.trials)
                    .get(stored.answered().saturating_sub(is_repeat.into()))
                    .filter(|trial| trial.feedback && matches!(record, Record::Answer(_)));
                Ok(Saved {
                    ending,
                    participant: header.participant.clone(),
                    real_panel: trial.and_then(PlannedTrial::real_panel),
                })
            };
            if is_repeat {
                // The first try may have ended between its write and its sync.
                writer.save_whole(&self.store)?;
                return saved((!stored.is_open()).then(|| ending(stored)));
            }
            if *record != Record::Left && (answers != answers_before || !stored.is_open()) {
                return Err(Refusal::OutOfStep);
            }
            let most_replies =
                header.questions.len() * (stored.answered() + 1) + MAX_CHANGED_REPLIES;
            if !progress.allows(record)
                || matches!(record, Record::Reply(_)) && replies.len() >= most_replies
            {
                return Err(Refusal::NotInSchedule);
            }
            // A pilot may hurry.
            if matches!(record, Record::Answer(_)) && self.store.mode() != Mode::Simulated {
                if !lock(&self.sound_consents).contains(&header.session) {
                    stored.check_consent()?;
                    lock(&self.sound_consents).insert(header.session.clone());
                }
                let mut hurried = lock(&self.hurried);
                if is_too_soon(stored) {
                    hurried.insert(key.token());
                    return Err(Refusal::TooSoon);
                }
                hurried.remove(&header.session);
            }
            let equipment = Equipment {
                setup: &self.experiment.display,
                display: stored.displays().last(),
            };
            writer.save(record, &self.store, &equipment)?;
            match record {
                Record::Left => return saved(Some(ending(stored))),
                Record::Reply(reply) => replies.push(reply.clone()),
                Record::Answer(_) | Record::Consent | Record::Erase => {}
            }
            let answered = stored.answered() + usize::from(matches!(record, Record::Answer(_)));
            let is_over = answered == header.trials.len()
                && unanswered(&header.questions, &header.trials, answered, &replies).is_empty();
            saved(is_over.then_some(Ending::Finished))
        })?;
        saved.ok_or(Refusal::OutOfStep)
    }
}
