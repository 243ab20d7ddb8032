//! A results folder whose sessions take place on a JATOS server, and come in afterwards.

mod packed;
mod sessions;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use packed::Ledger;
pub use sessions::{Beginning, Step};
use shoal_base::Problem;
use shoal_session::SessionStatus;
use shoal_study::experiment::Experiment;

use crate::copies::{Copies, Erasure};
use crate::folder::{Identity, Lists, Mode, Store, StoredSession, Token};
use crate::lab::{Overview, Registrar, backups_to_keep};

pub struct Intake {
    registrar: Registrar,
    /// Damaged sessions too, which would otherwise be stored a second time.
    folders: HashMap<Token, (Identity, PathBuf)>,
    lists: Lists,
}

/// What the folder knows of a session.
pub enum Known {
    Nothing,
    Stored(Box<StoredSession>),
    Damaged(Problem),
    Withdrawn,
}

impl Intake {
    /// Opens or makes the results folder.
    pub fn open(experiment: Experiment, folder: &Path, mode: Mode) -> Result<Self, Problem> {
        backups_to_keep(&experiment, folder, mode)?;
        let registrar = Registrar::open(experiment, folder, mode)?;
        let store = registrar.store();
        store.missing_recruiter_ids().map_or(Ok(()), Err)?;
        let found = store.identities()?.into_iter().rev();
        let folders = found.filter_map(|(folder, identity)| {
            identity.map(|identity| (identity.token.clone(), (identity, folder)))
        });
        Ok(Self {
            folders: folders.collect(),
            lists: store.lists()?,
            registrar,
        })
    }

    pub fn store(&self) -> &Store {
        self.registrar.store()
    }

    pub fn copies(&self) -> Copies {
        self.registrar.copies()
    }

    pub fn overview(&mut self) -> Result<Overview, Problem> {
        self.registrar.overview()
    }

    /// The free slots that would bring the study to so many people.
    pub fn open_slots(&self, planned: usize) -> Vec<usize> {
        self.registrar.slots_for_jatos(planned)
    }

    pub fn look_up(&self, identity: &Identity) -> Known {
        if self.lists.hides(identity) {
            return Known::Withdrawn;
        }
        match self.folders.get(&identity.token) {
            None => Known::Nothing,
            Some((_, folder)) => StoredSession::read(folder)
                .map_or_else(Known::Damaged, |stored| Known::Stored(Box::new(stored))),
        }
    }

    /// Erases them from every copy, and lists them as withdrawn even if they were never stored.
    pub fn erase(&self, identity: &Identity) -> Result<Erasure, Problem> {
        let stored = self.folders.get(&identity.token);
        let identity = stored.map_or(identity, |(stored, _)| stored);
        let copies = self.copies();
        copies.withdraw(&copies.withdrawal_of(identity.clone().into()))
    }

    /// JATOS cannot keep a recruiter's id from beginning twice. So of the sessions that share one, the
    /// first to finish stays and the others are set aside, unless that has been undone. Returns a note on each.
    pub fn set_repeats_aside(&self) -> Result<Vec<Problem>, Problem> {
        let (store, mut notes) = (self.store(), Vec::new());
        let lists = store.lists()?;
        let shared = store
            .recruiter_ids()
            .into_values()
            .filter(|tokens| tokens.len() > 1);
        for tokens in shared {
            let folders = tokens.iter().filter_map(|token| self.folders.get(token));
            let sessions =
                Vec::from_iter(folders.flat_map(|(_, folder)| StoredSession::read(folder)));
            let finishers = sessions.iter().filter(|session| {
                session.status() == SessionStatus::Finished
                    && lists.why_excluded(&session.header.identity()).is_none()
            });
            let Some(first) = finishers.min_by_key(|session| session.last_active()) else {
                continue;
            };
            let kept = first.header.identity();
            let imported = sessions
                .iter()
                .filter(|session| session.header.jatos_result.is_some());
            for other in imported.map(|session| session.header.identity()) {
                if other == kept || lists.was_ever_excluded(&other) {
                    continue;
                }
                let id = lists.id_of(&other);
                let why = format!(
                    "the same recruiter's id as {}, who finished first",
                    lists.id_of(&kept)
                );
                store.exclude(&id, Some(&other.token), Some(&why))?;
                notes.push(Problem::new(
                    format!("participant {id}"),
                    format!("they have been set aside, since they have {why}"),
                    "Their answers are stored. If they are two people, undo that as for any exclusion.",
                ));
            }
        }
        Ok(notes)
    }
}
