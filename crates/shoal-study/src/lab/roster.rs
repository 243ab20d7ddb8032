//! Who has taken part so far: which ids and slots are taken, and who can be resumed.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use shoal_base::Problem;

use crate::clock::Time;
use crate::store::{Identity, ParticipantId, Progress, Store, StoredSession, folder_key, layout};

/// One session, in brief.
#[derive(Clone, Debug)]
pub struct Attendance {
    /// Whose it is.
    pub participant: ParticipantId,
    /// How far it got.
    pub progress: Progress,
    /// Trials answered, practice included.
    pub answered: usize,
    /// Trials in all.
    pub planned: usize,
    /// When it was last active.
    pub last_active: Time,
    pub(super) identity: Identity,
    sequence: Option<u64>,
    pub(super) slot: usize,
    pub(super) design: String,
    pub(super) faults: Vec<Problem>,
    pub(super) resumable: bool,
}

#[derive(Default)]
pub(super) struct Roster {
    /// By folder. Those of an earlier results folder stay, so that their ids and slots stay taken.
    sessions: HashMap<PathBuf, Result<Attendance, Problem>>,
    /// The keys of every id met, withdrawn ones too.
    taken: HashSet<String>,
    has_moved: bool,
}

impl Roster {
    pub(super) fn refresh(&mut self, store: &Store) -> Result<(), Problem> {
        let (folders, lists) = (store.session_folders()?, store.lists()?);
        let present: HashSet<_> = folders.iter().map(|folder| folder.as_os_str()).collect();
        self.sessions.retain(|folder, _| {
            present.contains(folder.as_os_str()) || !folder.starts_with(store.folder())
        });
        for folder in &folders {
            // A sound, finished session no longer changes.
            let is_settled = |known: &Attendance| {
                known.progress == Progress::Finished && known.faults.is_empty()
            };
            if !self
                .sessions
                .get(folder)
                .is_some_and(|known| known.as_ref().is_ok_and(is_settled))
            {
                if self.has_moved {
                    // The new folder may be a backup, which holds the same sessions again.
                    self.sessions
                        .retain(|other, _| other.file_name() != folder.file_name());
                }
                let read = StoredSession::read(folder).map(|session| Attendance::of(&session));
                self.taken
                    .extend(read.iter().map(|one| one.participant.key()));
                self.taken.insert(folder_key(folder));
                if read.is_ok() || layout::holds_session_data(folder) {
                    self.sessions.insert(folder.clone(), read);
                }
            }
        }
        if lists != Default::default() {
            self.sessions
                .retain(|_, read| !read.as_ref().is_ok_and(|one| lists.hides(&one.identity)));
            for one in self.sessions.values_mut().flatten() {
                one.participant = lists.id_of(&one.identity);
            }
            self.taken.extend(lists.id_keys());
        }
        Ok(())
    }

    /// Called as the lab leaves its folder, whose sessions cannot be resumed from the next.
    pub(super) fn leave_folder(&mut self) {
        self.has_moved = true;
        self.sessions
            .values_mut()
            .flatten()
            .for_each(|one| one.resumable = false);
    }

    pub(super) fn attendances(&self) -> impl Iterator<Item = &Attendance> {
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
        let numbers = self
            .taken
            .iter()
            .filter_map(|key| key.strip_prefix(&start)?.parse::<u32>().ok());
        let highest = numbers
            .filter(|&number| number < 900_000)
            .max()
            .unwrap_or(0);
        (highest + 1..=999_999)
            .filter_map(move |number| ParticipantId::new(&format!("{prefix}{number:03}")).ok())
            .filter(|id| !self.is_taken(id))
    }

    pub(super) fn next_sequence(&self) -> u64 {
        let highest = self.attendances().filter_map(|one| one.sequence).max();
        highest.unwrap_or(0).saturating_add(1)
    }

    /// Free slots in order. Each design has its own.
    pub(super) fn free_slots(
        &self,
        design: &str,
        first: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let held: HashSet<usize> = self
            .attendances()
            .filter(|one| one.design == design && one.progress.holds_slot())
            .map(|one| one.slot)
            .collect();
        (first..).filter(move |slot| !held.contains(slot))
    }
}

impl Attendance {
    fn of(session: &StoredSession) -> Self {
        Self {
            participant: session.header.participant.clone(),
            progress: session.progress(),
            answered: session.answered(),
            planned: session.header.trials.len(),
            last_active: session.last_active(),
            identity: session.header.identity(),
            sequence: session.header.sequence,
            slot: session.header.slot,
            design: session.header.design.clone(),
            faults: session.faults.clone(),
            resumable: session.progress() == Progress::Unfinished
                && session.lasting_fault().is_none(),
        }
    }
}
