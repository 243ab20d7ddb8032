//! Who has taken part so far: which ids and slots are taken, and who can be resumed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use shoal_base::Problem;
use shoal_session::{ParticipantId, Screening, SessionStatus, Venue, Vote};
use shoal_study::experiment::{DEFAULT_FILE, Exclusions};

use crate::clock::{self, Time};
use crate::folder::{Identity, Store, StoredSession, folder_key, layout};

/// How long someone in a browser keeps a place after consent, if they answer nothing.
pub const UNANSWERED_PLACE_LASTS: Duration = Duration::from_secs(5 * 60);

/// One session, in brief.
#[derive(Clone, Debug)]
pub struct SessionSummary {
    /// Whose it is.
    pub participant: ParticipantId,
    /// How far it got.
    pub status: SessionStatus,
    /// Trials answered, practice included.
    pub answered: usize,
    /// Trials in all.
    pub planned: usize,
    /// When it was last active.
    pub last_active: Time,
    /// The reason for which it has been set aside by hand.
    pub why_excluded: Option<String>,
    /// It has finished, and the exclusion rules leave none of its votes.
    pub is_excluded_by_rule: bool,
    /// Whether it has answered any trial or question.
    has_answered: bool,
    pub(crate) identity: Identity,
    pub(crate) folder: PathBuf,
    /// When a session in a browser last sent anything.
    pub(crate) last_heard: Option<Time>,
    is_from_jatos: bool,
    sequence: Option<u64>,
    first_experiment: Option<String>,
    pub(super) slot: usize,
    pub(crate) design: String,
    pub(super) faults: Vec<Problem>,
    pub(super) resumable: bool,
    pub(crate) is_open: bool,
    /// Those that a search learns from, and the attention checks that may exclude them.
    votes: Vec<Vote>,
}

#[derive(Default)]
pub(super) struct Roster {
    /// By folder. Those of an earlier results folder stay, so that their ids and slots stay taken.
    sessions: HashMap<PathBuf, Result<SessionSummary, Problem>>,
    /// The keys of every id met, withdrawn ones too.
    taken: HashSet<String>,
    has_moved: bool,
    /// Those that the report will go by.
    rules: Exclusions,
    /// The journals' lengths when each session in a browser was last read. A thousand may be open.
    lengths: HashMap<PathBuf, [Option<u64>; 2]>,
}

impl Roster {
    /// Reads the folder. People are counted by the rules that the design's first session declared.
    pub(super) fn read(store: &Store, design: &str, rules: &Exclusions) -> Result<Self, Problem> {
        let read = |rules: &Exclusions| {
            let mut roster = Self {
                rules: rules.clone(),
                ..Self::default()
            };
            roster.refresh(store).map(|()| roster)
        };
        let roster = read(rules)?;
        let first = roster.first_session(design);
        match first.and_then(|first| first.declared_exclusions()) {
            Some(declared) if declared != *rules => read(&declared),
            _ => Ok(roster),
        }
    }

    pub(super) fn refresh(&mut self, store: &Store) -> Result<(), Problem> {
        let (folders, lists) = (store.session_folders()?, store.lists()?);
        let present: HashSet<_> = folders.iter().map(|folder| folder.as_os_str()).collect();
        self.sessions
            .retain(|folder, _| present.contains(folder.as_os_str()) || !store.is_home_of(folder));
        for folder in &folders {
            // A sound, finished session no longer changes.
            let is_settled = |known: &SessionSummary| {
                known.status == SessionStatus::Finished && !known.is_open && known.faults.is_empty()
            };
            let known = self
                .sessions
                .get(folder)
                .and_then(|known| known.as_ref().ok());
            if known.is_some_and(is_settled) {
                continue;
            }
            let lengths = [layout::VOTES, layout::EVENTS]
                .map(|name| Some(folder.join(name).metadata().ok()?.len()));
            let is_unchanged = known
                .is_some_and(|known| known.last_heard.is_some() && known.faults.is_empty())
                && self.lengths.get(folder) == Some(&lengths);
            if !is_unchanged {
                self.lengths.insert(folder.clone(), lengths);
                if self.has_moved {
                    // The new folder may be a backup, which holds the same sessions again.
                    self.sessions
                        .retain(|other, _| other.file_name() != folder.file_name());
                }
                self.read_session(folder);
            }
        }
        let is_hidden = |summary: &SessionSummary| lists.hides(&summary.identity);
        (self.sessions).retain(|_, read| !read.as_ref().is_ok_and(is_hidden));
        for summary in self.sessions.values_mut().flatten() {
            summary.participant = lists.id_of(&summary.identity);
            summary.why_excluded = lists.why_excluded(&summary.identity).map(str::to_owned);
        }
        self.taken.extend(lists.id_keys());
        Ok(())
    }

    pub(super) fn read_session(&mut self, folder: &Path) {
        let read =
            StoredSession::read(folder).map(|session| SessionSummary::of(&session, &self.rules));
        self.taken
            .extend(read.iter().map(|session| session.participant.key()));
        self.taken.insert(folder_key(folder));
        if read.is_ok() || layout::holds_session_data(folder) {
            self.sessions.insert(folder.to_owned(), read);
        }
    }

    /// Called as the lab leaves its folder, whose sessions cannot be resumed from the next.
    pub(super) fn leave_folder(&mut self) {
        self.has_moved = true;
        for summary in self.sessions.values_mut().flatten() {
            summary.resumable = false;
        }
    }

    pub(super) fn summaries(&self) -> impl Iterator<Item = &SessionSummary> {
        self.sessions.values().flatten()
    }

    pub(super) fn unreadable(&self) -> impl Iterator<Item = &Problem> {
        self.sessions
            .values()
            .filter_map(|session| session.as_ref().err())
    }

    pub(super) fn mark_taken(&mut self, keys: impl IntoIterator<Item = String>) {
        self.taken.extend(keys);
    }

    pub(super) fn is_taken(&self, id: &ParticipantId) -> bool {
        self.taken.contains(&id.key())
    }

    /// Free ids in order, from one past the highest number used with this prefix.
    pub(super) fn free_ids<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = ParticipantId> + 'a {
        let start = shoal_base::name::fold(prefix);
        let number = |key: &String| key.strip_prefix(&start)?.parse::<u32>().ok();
        let numbers = self.taken.iter().filter_map(number);
        let highest = (numbers.filter(|&number| number < 900_000).max()).unwrap_or(0);
        (highest + 1..=999_999)
            .filter_map(move |number| ParticipantId::new(&format!("{prefix}{number:03}")).ok())
            .filter(|id| !self.is_taken(id))
    }

    pub(super) fn next_sequence(&self) -> u64 {
        let highest = self
            .summaries()
            .filter_map(|session| session.sequence)
            .max();
        highest.unwrap_or(0).saturating_add(1)
    }

    fn of_design(&self, design: &str) -> impl Iterator<Item = &SessionSummary> {
        (self.summaries()).filter(move |session| session.design == design)
    }

    fn first_of(&self, design: &str) -> Option<&SessionSummary> {
        (self.of_design(design))
            .min_by_key(|session| (session.sequence, session.identity.participant.key()))
    }

    pub(super) fn first_experiment(&self, design: &str) -> Option<String> {
        self.first_of(design)?.first_experiment.clone()
    }

    fn first_session(&self, design: &str) -> Option<StoredSession> {
        StoredSession::read(&self.first_of(design)?.folder).ok()
    }

    pub(super) fn declared_participants(&self, design: &str) -> Option<usize> {
        self.first_session(design)?.planned_participants()
    }

    /// Each person's search votes, as far as the rules keep them. Always in the same order.
    pub(super) fn search_votes(&self, design: &str, rules: &Exclusions) -> Vec<Vec<&Vote>> {
        let mut own: Vec<_> = self.of_design(design).collect();
        own.retain(|session| !session.votes.is_empty() && session.why_excluded.is_none());
        own.sort_by_cached_key(|session| session.identity.key());
        let kept = own.into_iter().map(|session| {
            let has_finished = session.status == SessionStatus::Finished;
            rules.kept(&session.votes, has_finished).collect()
        });
        kept.collect()
    }

    /// The free slots that would bring the design to so many people. Those who are under way on
    /// JATOS hold none here, since only that server knows how far they have come.
    pub(super) fn slots_for_jatos(
        &self,
        design: &str,
        first: usize,
        idle: Duration,
        planned: usize,
    ) -> Vec<usize> {
        let now = clock::now();
        let holders = self.of_design(design).filter(|session| {
            session.holds_slot(now, idle) && (!session.is_from_jatos || session.is_counted())
        });
        let held = Vec::from_iter(holders.map(|session| session.slot));
        let free = (first..).filter(|slot| !held.contains(slot));
        free.take(planned.saturating_sub(held.len())).collect()
    }

    /// Free slots in order. Each design has its own.
    pub(super) fn free_slots(
        &self,
        design: &str,
        first: usize,
        idle: Duration,
    ) -> impl Iterator<Item = usize> + use<> {
        let now = clock::now();
        let holders = (self.of_design(design)).filter(|session| session.holds_slot(now, idle));
        let held: HashSet<usize> = holders.map(|session| session.slot).collect();
        (first..).filter(move |slot| !held.contains(slot))
    }
}

impl SessionSummary {
    /// Whether it counts towards the plan's number: it has finished, and will be analysed.
    pub fn is_counted(&self) -> bool {
        self.status == SessionStatus::Finished && !self.is_excluded()
    }

    fn is_excluded(&self) -> bool {
        self.why_excluded.is_some() || self.is_excluded_by_rule
    }

    /// Someone in a browser who has long been silent gives theirs up, until they come back. Whoever
    /// is excluded gives it up for good.
    pub fn holds_slot(&self, now: Time, idle: Duration) -> bool {
        let has_dropped_out = self.status == SessionStatus::Unfinished
            && self
                .last_heard
                .is_some_and(|heard| match self.has_answered {
                    true => clock::since(heard, now) > idle,
                    // From consent, so that reloading the page gains no time.
                    false => clock::since(self.last_active, now) > idle.min(UNANSWERED_PLACE_LASTS),
                });
        self.status.holds_slot() && !has_dropped_out && !self.is_excluded()
    }

    pub fn of(session: &StoredSession, rules: &Exclusions) -> Self {
        let is_online = session.header.venue() == Venue::Online;
        Self {
            participant: session.header.participant.clone(),
            status: session.status(),
            answered: session.answered(),
            planned: session.header.trials.len(),
            last_active: session.last_active(),
            why_excluded: session.why_excluded.clone(),
            is_excluded_by_rule: session.status() == SessionStatus::Finished
                && session.screening_by_rules(rules) != Screening::Kept,
            has_answered: session.answered() > 0 || !session.replies().is_empty(),
            identity: session.header.identity(),
            folder: session.folder.clone(),
            last_heard: is_online.then(|| session.last_heard()),
            is_from_jatos: session.header.jatos_result.is_some(),
            sequence: session.header.sequence,
            first_experiment: (session.header.first_experiment.as_ref())
                .or(session.header.files.get(DEFAULT_FILE))
                .cloned(),
            slot: session.header.slot,
            design: session.header.design.clone(),
            faults: session.faults.clone(),
            resumable: !is_online && session.is_open() && session.lasting_fault.is_none(),
            is_open: session.is_open(),
            votes: session
                .votes
                .iter()
                .filter(|vote| vote.kind.draws_its_levels() || vote.attention_passed.is_some())
                .cloned()
                .collect(),
        }
    }
}
