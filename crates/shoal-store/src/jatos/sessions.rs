//! Stores what a page has sent to JATOS, with the times at which it did.

use std::sync::Arc;

use shoal_base::Problem;
use shoal_session::{ParticipantId, PlannedTrial, Progress, Record, Reply};
use shoal_study::experiment::Experiment;

use super::Intake;
use crate::clock::{self, Time};
use crate::folder::{DisplayInfo, Identity, Key, StoredSession};
use crate::lab::{Equipment, SessionWriter};
use crate::online::RecruiterId;

/// A consent, with all that it settled.
pub struct Beginning {
    /// As it was packed.
    pub experiment: Arc<Experiment>,
    pub key: Key,
    pub participant: ParticipantId,
    pub slot: usize,
    pub trials: Vec<PlannedTrial>,
    pub jatos_result: u64,
    pub time: Time,
    pub display: Option<DisplayInfo>,
}

/// What follows a consent.
pub enum Step {
    Resumed(Option<DisplayInfo>),
    Record(Record),
}

/// A session in memory, and how far it has come.
struct Growing {
    writer: SessionWriter,
    answered: usize,
    replies: Vec<Reply>,
    last_active: Time,
    display: Option<DisplayInfo>,
}

impl Intake {
    /// Stores a new session, and returns how many of its steps it could take.
    pub fn begin(&mut self, start: Beginning, steps: &[(Time, Step)]) -> Result<usize, Problem> {
        let store = self.store().clone();
        store.keep_media(&start.experiment, false)?;
        let experiment = start.experiment;
        let id = start.participant.clone();
        let mut admission =
            (self.registrar).admission(Arc::clone(&experiment), id, start.slot, start.trials);
        (admission.key, admission.jatos_result) = (Some(start.key), Some(start.jatos_result));
        let (_, mut writer) = SessionWriter::begin(admission, &store)?;
        let equipment = Equipment {
            setup: &experiment.display,
            display: start.display.as_ref(),
        };
        writer.add(&Record::Consent, &equipment, start.time)?;
        let mut session = Growing {
            writer,
            answered: 0,
            replies: Vec::new(),
            last_active: start.time,
            display: start.display,
        };
        let taken = self.grow(&mut session, steps)?;
        let identity = session.writer.header().identity();
        let folder = session.writer.folder().unwrap_or(store.folder()).to_owned();
        self.registrar.note_stored(&folder);
        (self.folders).insert(identity.token.clone(), (identity, folder));
        Ok(taken)
    }

    /// Adds to a stored session, and returns how many of the steps it could take.
    pub fn extend(&self, stored: &StoredSession, steps: &[(Time, Step)]) -> Result<usize, Problem> {
        if steps.is_empty() {
            return Ok(0);
        }
        let store = self.store();
        let claim = store.claim_id(&stored.header.participant, &store.lock()?)?;
        let mut session = Growing {
            writer: SessionWriter::reopen(stored, claim, self.registrar.shared_experiment())?,
            answered: stored.answered(),
            replies: stored.replies(),
            last_active: stored.last_active(),
            display: stored.displays().last().cloned(),
        };
        self.grow(&mut session, steps)
    }

    fn grow(&self, session: &mut Growing, steps: &[(Time, Step)]) -> Result<usize, Problem> {
        let mut taken = 0;
        for (time, step) in steps {
            if !self.take(session, *time, step)? {
                break;
            }
            taken += 1;
        }
        session.writer.save_whole(self.store())?;
        Ok(taken)
    }

    /// False if the session cannot have made that step.
    fn take(&self, session: &mut Growing, time: Time, step: &Step) -> Result<bool, Problem> {
        let record = match step {
            Step::Record(record) => record,
            Step::Resumed(display) => {
                let gap = clock::since(session.last_active, time).as_secs_f64();
                (session.writer).add_resumption((session.answered, gap), display.as_ref(), time);
                session.display = display.clone().or(session.display.take());
                return Ok(true);
            }
        };
        let header = session.writer.header();
        let progress = Progress {
            questions: &header.questions,
            trials: &header.trials,
            answered: session.answered,
            replies: &session.replies,
        };
        if *record == Record::Erase || !progress.allows(record) {
            return Ok(false);
        }
        let equipment = Equipment {
            setup: &self.registrar.experiment().display,
            display: session.display.as_ref(),
        };
        session.writer.add(record, &equipment, time)?;
        match record {
            Record::Answer(_) => {
                (session.answered, session.last_active) = (session.answered + 1, time)
            }
            Record::Reply(reply) => session.replies.push(reply.clone()),
            Record::Consent | Record::Left | Record::Erase => {}
        }
        Ok(true)
    }

    /// It is written after the session, so that a crash leaves no id without one. The next import mends that.
    pub fn keep_recruiter_id(&self, key: &Key, id: &RecruiterId) -> Result<(), Problem> {
        let (store, token) = (self.store(), key.token());
        match store.recruiter_id(&token) {
            Some(_) => Ok(()),
            None => store.keep_recruiter_id(&token, id.as_str(), &store.lock()?),
        }
    }

    /// Gives a stored session another id, if someone else has had its own. That takes two servers,
    /// or two people in one tab.
    pub fn renumber_if_taken(
        &mut self,
        identity: &Identity,
    ) -> Result<Option<ParticipantId>, Problem> {
        let shown = &identity.participant;
        let stored = self.folders.values().map(|(other, _)| other);
        let everyone = Vec::from_iter(stored.chain(self.lists.withdrawn_sessions()));
        let is_taken = |id: &ParticipantId| {
            let mut others = everyone
                .iter()
                .filter(|other| other.token != identity.token);
            others.any(|other| self.lists.id_of(other).key() == id.key())
        };
        if !is_taken(&self.lists.id_of(identity)) {
            return Ok(None);
        }
        let mut spelt =
            (2..).map_while(|number| ParticipantId::new(&format!("{shown}-{number}")).ok());
        let Some(new_id) = spelt.find(|id| !is_taken(id)) else {
            return Ok(None);
        };
        (self.store()).renumber(shown, Some(&identity.token), &new_id, &[])?;
        self.lists = self.store().lists()?;
        Ok(Some(new_id))
    }
}
