//! Hands out a results folder's ids and slots, to any number of sessions at once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shoal_base::Problem;
use shoal_session::{ParticipantId, PlannedTrial, SessionStatus};
use shoal_study::experiment::Experiment;
use shoal_study::schedule::{self, Lessons};

use super::interrupted::claim_stored;
use super::roster::{Roster, SessionSummary};
use crate::clock;
use crate::copies::Copies;
use crate::folder::{Claim, FolderLock, Key, Mode, Person, Store, Token, media};

pub struct Registrar {
    experiment: Arc<Experiment>,
    design: String,
    store: Store,
    roster: Roster,
    lessons: Lessons,
    /// What was found and set right when the folder was opened.
    mended: Vec<Problem>,
    /// What was then left of those who have withdrawn.
    unerased: Vec<Problem>,
}

/// An id and a slot, with the trials that they give. Both are held until this or its writer is dropped.
pub struct Admission {
    pub(super) experiment: Arc<Experiment>,
    pub(super) design: String,
    pub(super) id: ParticipantId,
    pub(super) slot: usize,
    pub(super) sequence: u64,
    pub(super) first_experiment: Option<String>,
    pub(super) trials: Vec<PlannedTrial>,
    pub(super) claims: Vec<Claim>,
    /// Of someone who takes part in a browser.
    pub(crate) key: Option<Key>,
    pub(crate) jatos_result: Option<u64>,
}

/// What the experimenter should know before the next participant.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    /// The id to offer.
    pub next_id: String,
    /// How many have finished.
    pub finished: usize,
    /// Those of them who had the design that the study has now.
    pub finished_in_design: usize,
    /// Those of them who will be analysed, which is what the plan counts.
    pub counted: usize,
    /// How many the first of those sessions planned for.
    pub declared_participants: Option<usize>,
    /// Everyone who is stored, the latest first.
    pub attendees: Vec<Attendee>,
    /// The ids that are listed as withdrawn.
    pub withdrawn: Vec<ParticipantId>,
    /// Those of them who may still be in a copy, with the ids that they go by.
    pub unerased: Vec<(ParticipantId, Person)>,
    /// Damage, and what is left of those people.
    pub warnings: Vec<Problem>,
}

impl Overview {
    /// Interrupted sessions, the latest first.
    pub fn resumable(&self) -> impl Iterator<Item = &Attendee> {
        self.attendees
            .iter()
            .filter(|attendee| attendee.is_resumable)
    }
}

/// A line of the list of participants.
#[derive(Clone, Debug, PartialEq)]
pub struct Attendee {
    pub id: ParticipantId,
    pub token: Token,
    pub folder: PathBuf,
    pub status: SessionStatus,
    /// Practice included.
    pub answered: usize,
    pub planned: usize,
    pub last_active: clock::Time,
    pub is_online: bool,
    /// In some other window.
    pub is_running: bool,
    pub is_resumable: bool,
    pub is_damaged: bool,
    /// The reason for which they have been set aside by hand.
    pub why_excluded: Option<String>,
    pub is_excluded_by_rule: bool,
}

impl Registrar {
    /// Opens or makes the results folder, tries it, and mends what a crash left in it.
    pub fn open(experiment: Experiment, folder: &Path, mode: Mode) -> Result<Self, Problem> {
        let store = Store::create(folder, &experiment.study.id, mode)?;
        let design = experiment.design();
        let experiment = Arc::new(experiment);
        let migrated = store.move_private_out();
        let erasure = Copies::new(store.clone(), Some(Arc::clone(&experiment))).finish_erasures();
        let roster = Roster::read(&store, &design, &experiment.exclusions)?;
        store.keep_recordings(&experiment, true)?;
        store.keep_media(&experiment, true)?;
        let mut registrar = Self {
            unerased: erasure.remaining,
            roster,
            lessons: Lessons::default(),
            store,
            design,
            experiment,
            mended: migrated.err().into_iter().chain(erasure.warnings).collect(),
        };
        registrar.mend()?;
        Ok(registrar)
    }

    pub(crate) fn copies(&self) -> Copies {
        Copies::new(self.store.clone(), Some(self.shared_experiment()))
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub(crate) fn shared_experiment(&self) -> Arc<Experiment> {
        Arc::clone(&self.experiment)
    }

    /// Every session in the folder as it is now.
    pub(crate) fn sessions(&mut self) -> Result<impl Iterator<Item = &SessionSummary>, Problem> {
        self.roster.refresh(&self.store)?;
        Ok(self.roster.summaries())
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Takes this id or else the next free one, and the lowest free slot. It fails, before anyone
    /// is asked for consent, if the folder takes no write or a stimulus cannot be loaded.
    pub fn admit(&mut self, id: Option<&ParticipantId>) -> Result<Admission, Problem> {
        // Tried anew for each participant: the disk may have filled or left since the last.
        let lock = self.store.lock()?;
        self.store.probe(&lock)?;
        self.store.keep_recordings(&self.experiment, false)?;
        self.store.keep_media(&self.experiment, false)?;
        self.roster.refresh(&self.store)?;
        let id = match id {
            Some(id) => self.check_unused(id).map(|()| id.clone())?,
            None => self.next_id().ok_or_else(|| {
                Problem::new(
                    self.store.folder().display(),
                    "no id is left with this prefix",
                    "Use another `prefix` under [station].",
                )
            })?,
        };
        let id_claim = self.store.claim_id(&id, &lock)?;
        let (slot, slot_claim) = self.claim_slot(&lock)?;
        drop(lock);
        let earlier = self
            .roster
            .search_votes(&self.design, &self.experiment.exclusions);
        let mut trials =
            schedule::plan_after(&self.experiment, &id, slot, &earlier, &mut self.lessons);
        media::locate_in_trials(self.store.folder(), &mut trials);
        trials.iter().try_for_each(PlannedTrial::check)?;
        Ok(Admission {
            claims: vec![id_claim, slot_claim],
            ..self.admission(self.shared_experiment(), id, slot, trials)
        })
    }

    /// Of an id and a slot that are settled, with no claim on either.
    pub(crate) fn admission(
        &self,
        experiment: Arc<Experiment>,
        id: ParticipantId,
        slot: usize,
        trials: Vec<PlannedTrial>,
    ) -> Admission {
        let design = match Arc::ptr_eq(&experiment, &self.experiment) {
            true => self.design.clone(),
            false => experiment.design(),
        };
        Admission {
            sequence: self.roster.next_sequence(),
            first_experiment: self.roster.first_experiment(&design),
            experiment,
            design,
            id,
            slot,
            trials,
            claims: Vec::new(),
            key: None,
            jatos_result: None,
        }
    }

    /// The free slots that would bring the study to so many people, were they to come by JATOS.
    pub(crate) fn slots_for_jatos(&self, planned: usize) -> Vec<usize> {
        let Experiment {
            station, online, ..
        } = &*self.experiment;
        (self.roster).slots_for_jatos(&self.design, station.first_slot, online.idle, planned)
    }

    /// Learns of one new session, without looking at all the others.
    pub(crate) fn note_stored(&mut self, folder: &Path) {
        self.roster.read_session(folder);
    }

    /// Keeps ids that are in use elsewhere, by their keys, from being handed out.
    pub(crate) fn mark_taken(&mut self, keys: impl IntoIterator<Item = String>) {
        self.roster.mark_taken(keys);
    }

    /// Goes on in another folder. The ids and slots of this one stay taken.
    pub(super) fn move_to(&mut self, store: Store) {
        self.roster.leave_folder();
        self.store = store;
    }

    /// Refuses an id that has been used here or in a backup, in any letter case, even if it was withdrawn.
    pub fn check_unused(&self, id: &ParticipantId) -> Result<(), Problem> {
        if self.roster.is_taken(id) {
            return Err(Problem::new(
                format!("participant {id}"),
                "this id has been used, and no id is used twice",
                "Take the id that the start screen suggests.",
            ));
        }
        Ok(())
    }

    /// The first free id that no other window is using.
    fn next_id(&self) -> Option<ParticipantId> {
        self.roster
            .free_ids(&self.experiment.station.prefix)
            .find(|id| !self.store.is_running(id))
    }

    fn claim_slot(&self, lock: &FolderLock) -> Result<(usize, Claim), Problem> {
        let (first, idle) = (
            self.experiment.station.first_slot,
            self.experiment.online.idle,
        );
        let mut slots = self.roster.free_slots(&self.design, first, idle);
        loop {
            let slot = slots.next().unwrap_or_default();
            if let Some(claim) = self.store.claim(&format!("{}-{slot}", self.design), lock)? {
                return Ok((slot, claim));
            }
        }
    }

    /// Looks at the results folder afresh.
    pub fn overview(&mut self) -> Result<Overview, Problem> {
        self.roster.refresh(&self.store)?;
        let roster = &self.roster;
        let is_idle =
            |session: &SessionSummary| !self.store.is_running(&session.identity.participant);
        let damaged =
            (roster.summaries()).filter(|session| !session.faults.is_empty() && is_idle(session));
        let mut warnings = self.mended.clone();
        warnings.extend(roster.unreadable().cloned());
        warnings.extend(damaged.flat_map(|session| session.faults.clone()));
        warnings.sort_by_cached_key(|warning| warning.place.to_string());
        let latest = roster.summaries().map(|session| session.last_active).max();
        warnings.extend(clock::doubt(clock::now(), latest));

        let (lists, unerased) = (self.store.lists()?, self.store.unfinished_erasures());
        if unerased.is_empty() {
            self.unerased.clear();
        }
        warnings.splice(..0, self.unerased.iter().cloned());
        let finished =
            || (roster.summaries()).filter(|session| session.status == SessionStatus::Finished);
        let in_design = || finished().filter(|session| session.design == self.design);
        let attendee = |session: &SessionSummary| {
            let may_run = session.resumable || !session.faults.is_empty();
            let is_running = may_run && !is_idle(session);
            Attendee {
                id: session.participant.clone(),
                token: session.identity.token.clone(),
                folder: session.folder.clone(),
                status: session.status,
                answered: session.answered,
                planned: session.planned,
                last_active: session.last_active,
                is_online: session.last_heard.is_some(),
                is_running,
                why_excluded: session.why_excluded.clone(),
                is_excluded_by_rule: session.is_excluded_by_rule,
                is_resumable: session.resumable && !is_running,
                is_damaged: !session.faults.is_empty() && !is_running,
            }
        };
        let mut attendees: Vec<_> = roster.summaries().map(attendee).collect();
        attendees.sort_by_cached_key(|attendee| {
            std::cmp::Reverse((attendee.last_active, attendee.id.key()))
        });
        Ok(Overview {
            attendees,
            withdrawn: lists.withdrawn_ids(),
            unerased: unerased
                .into_iter()
                .map(|person| (lists.id_of_person(&person), person))
                .collect(),
            next_id: self.next_id().map(String::from).unwrap_or_default(),
            finished: finished().count(),
            finished_in_design: in_design().count(),
            counted: in_design().filter(|session| session.is_counted()).count(),
            declared_participants: roster.declared_participants(&self.design),
            warnings,
        })
    }

    fn mend(&mut self) -> Result<(), Problem> {
        for damaged in self
            .roster
            .summaries()
            .filter(|session| !session.faults.is_empty())
        {
            let Ok((session, _claim)) = claim_stored(&self.store, &damaged.participant) else {
                continue;
            };
            let before = session.torn_files();
            session.mend()?;
            let mut set_aside = session.torn_files();
            set_aside.retain(|file| !before.contains(file));
            self.mended.extend(set_aside.iter().map(|file| {
                Problem::new(
                    file.display(),
                    "a half-written last line was set aside here",
                    "It is not counted. All the lines before it are intact.",
                )
            }));
        }
        Ok(())
    }
}
