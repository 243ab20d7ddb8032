//! Who may begin, and the start of their session.

use std::collections::btree_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use shoal_base::Problem;
use shoal_session::{Checkpoint, Ending, Position, Record, SessionStatus};

use super::{Collector, Refusal, lock};
use crate::clock::{self, Time};
use crate::folder::{DisplayInfo, Key, Mode, Token};
use crate::lab::{Backup, Equipment, Registrar, SessionSummary, SessionWriter};

/// Unfinished, and not idle.
const MAX_OPEN_SESSIONS: usize = 2_000;
/// Someone who only looks is told the count of at most this long ago.
const COUNT_LASTS: Duration = Duration::from_secs(1);

/// What Prolific or SONA calls a person. It is safe in a link and in a table's cell.
#[derive(Clone, Debug)]
pub struct RecruiterId(String);

impl RecruiterId {
    /// None for a blank that the recruiter has not filled, such as `%SURVEY_CODE%`.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.@".contains(c);
        let is_plain =
            text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_allowed);
        (is_plain && text.len() <= 128).then(|| Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// One person passes at a time.
pub(super) struct Entrance {
    registrar: Registrar,
    design: String,
    recruiter_ids: HashMap<String, HashSet<Token>>,
    /// Of each session that could be read at the last count.
    statuses: HashMap<Token, SessionStatus>,
    is_full: bool,
    counted: Instant,
}

impl Entrance {
    pub(super) fn new(registrar: Registrar) -> Self {
        Self {
            design: registrar.experiment().design(),
            recruiter_ids: registrar.store().recruiter_ids(),
            registrar,
            statuses: HashMap::new(),
            is_full: false,
            counted: Instant::now(),
        }
    }
}

impl Collector {
    /// Whether it takes up one of the plan's places. The study's page does not hurry, so whoever has
    /// just done so holds none until a vote of theirs is taken.
    pub fn holds_place(&self, summary: &SessionSummary, now: Time) -> bool {
        summary.holds_slot(now, self.experiment.online.idle)
            && !lock(&self.hurried).contains(&summary.identity.token)
    }

    /// Also learns of sessions that are new, or have been restored.
    pub(super) fn count_places(&self, entrance: &mut Entrance) -> Result<(), Problem> {
        let (now, mut taken, mut open) = (clock::now(), 0, 0);
        let summaries = entrance.registrar.sessions()?;
        let mut sessions = lock(&self.sessions);
        entrance.statuses.clear();
        for summary in summaries {
            if self.holds_place(summary, now) {
                taken += usize::from(summary.design == entrance.design);
                open += usize::from(summary.status == SessionStatus::Unfinished);
            }
            (entrance.statuses).insert(summary.identity.token.clone(), summary.status);
            if summary.last_heard.is_some()
                && let Entry::Vacant(place) = sessions.entry(summary.identity.token.clone())
            {
                if let Some(id) = self.store.recruiter_id(place.key()) {
                    let holders = entrance.recruiter_ids.entry(id.to_lowercase());
                    holders.or_default().insert(place.key().clone());
                }
                let located = (summary.identity.clone(), summary.folder.clone());
                place.insert(Arc::new(Mutex::new(located)));
            }
        }
        // A pilot would fill the study, and leave no place for a try-out.
        let is_pilot = self.store.mode() == Mode::Simulated;
        let planned = self.experiment.plan.participants.filter(|_| !is_pilot);
        entrance.is_full =
            open >= MAX_OPEN_SESSIONS || planned.is_some_and(|planned| taken >= planned);
        entrance.counted = Instant::now();
        Ok(())
    }

    fn check_newcomer(&self, entrance: &Entrance, id: Option<&RecruiterId>) -> Result<(), Refusal> {
        let needs_id =
            self.experiment.online.id_parameter.is_some() && self.store.mode() != Mode::Simulated;
        match id {
            Some(id) => self.check_unused(entrance, id)?,
            None if needs_id => return Err(Refusal::NoRecruiterId),
            None => {}
        }
        if entrance.is_full {
            return Err(Refusal::Full);
        }
        Ok(())
    }

    /// An id is free again if the experimenter has abandoned its session, or deleted the results to start over.
    fn check_unused(&self, entrance: &Entrance, id: &RecruiterId) -> Result<(), Refusal> {
        let mut spent = self.store.erased_recruit_had_finished(id.as_str());
        let mut is_under_way = false;
        let holders = entrance.recruiter_ids.get(&id.as_str().to_lowercase());
        for token in holders.into_iter().flatten() {
            match entrance.statuses.get(token) {
                Some(SessionStatus::Abandoned) => {}
                Some(SessionStatus::Unfinished) => is_under_way = true,
                Some(SessionStatus::Finished) => spent = Some(true),
                Some(SessionStatus::Left) => spent = spent.or(Some(false)),
                None => match self.last_screen(token)?.map(|screen| screen.position) {
                    Some(Position::Ended(Ending::Finished)) => spent = Some(true),
                    Some(_) => {
                        spent = spent.max(Some(self.store.erased_session_had_finished(token)))
                    }
                    // A session that is known and cannot be read is damaged, and still theirs.
                    None => is_under_way |= lock(&self.sessions).contains_key(token),
                },
            }
        }
        match spent {
            Some(true) => Err(Refusal::SpentRecruiterId { had_finished: true }),
            _ if is_under_way => Err(Refusal::UsedRecruiterId),
            Some(had_finished) => Err(Refusal::SpentRecruiterId { had_finished }),
            None => Ok(()),
        }
    }

    /// The one that the key's session began with.
    pub fn recruiter_id(&self, key: &Key) -> Option<RecruiterId> {
        RecruiterId::new(&self.store.recruiter_id(&key.token())?)
    }

    /// Whether someone could begin now. It stores nothing, and holds no place.
    pub fn has_place_for(&self, id: Option<&RecruiterId>) -> Result<(), Refusal> {
        let mut entrance = lock(&self.entrance);
        // Someone whose id is known may have finished a moment ago, and be owed their link.
        let is_known =
            id.is_some_and(|id| (entrance.recruiter_ids).contains_key(&id.as_str().to_lowercase()));
        if is_known || entrance.counted.elapsed() > COUNT_LASTS {
            self.count_places(&mut entrance)?;
        }
        self.check_newcomer(&entrance, id)
    }

    /// Stores a session for someone who has just consented. The same key gives the same session.
    pub fn admit(
        &self,
        key: &Key,
        id: Option<&RecruiterId>,
        display: Option<&DisplayInfo>,
    ) -> Result<Checkpoint, Refusal> {
        let mut entrance = lock(&self.entrance);
        self.count_places(&mut entrance)?;
        let stored = match self.repeat_consent(key)? {
            Some(stored) => stored,
            None => {
                self.check_newcomer(&entrance, id)?;
                entrance
                    .registrar
                    .mark_taken(self.backups.iter().flat_map(Backup::ids));
                let mut admission = entrance.registrar.admit(None)?;
                admission.key = Some(key.clone());
                let (_, mut writer) = SessionWriter::begin(admission, &self.store)?;
                let equipment = Equipment {
                    setup: &self.experiment.display,
                    display,
                };
                writer.save(&Record::Consent, &self.store, &equipment)?;
                self.note_change();
                writer.checkpoint()
            }
        };
        self.count_places(&mut entrance)?;
        self.keep_recruiter_id(&mut entrance, key, id)?;
        Ok(stored)
    }

    /// It is written after the session, so that a crash leaves no id without one. A page that comes back mends that.
    fn keep_recruiter_id(
        &self,
        entrance: &mut Entrance,
        key: &Key,
        id: Option<&RecruiterId>,
    ) -> Result<(), Problem> {
        let token = key.token();
        let Some(id) = id.filter(|_| self.store.recruiter_id(&token).is_none()) else {
            return Ok(());
        };
        // Under the folder's lock, so that it cannot follow a withdrawal.
        let folder_lock = self.store.lock()?;
        if self.erased(&token)?.is_none() {
            self.store.keep_recruiter_id(&token, &id.0, &folder_lock)?;
            self.note_change();
            let holders = entrance.recruiter_ids.entry(id.0.to_lowercase());
            holders.or_default().insert(token);
        }
        Ok(())
    }

    /// The session of a page that has been loaded anew. None if it has none.
    pub fn come_back(
        &self,
        key: &Key,
        id: Option<&RecruiterId>,
        display: Option<&DisplayInfo>,
    ) -> Result<Option<Checkpoint>, Refusal> {
        let stored = self.resume(key, display)?;
        if stored.as_ref().is_some_and(|stored| {
            stored.answers() == 0 && !matches!(stored.position, Position::Ended(_))
        }) {
            self.keep_recruiter_id(&mut lock(&self.entrance), key, id)?;
        }
        Ok(stored)
    }
}
