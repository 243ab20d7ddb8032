//! Who is meant by a withdrawal, and which folders may hold them.

use std::collections::HashSet;
use std::path::PathBuf;

use shoal_base::Problem;
use shoal_files::paths;
use shoal_session::ParticipantId;

use super::namesakes::{Candidate, choose};
use super::{Identity, Store, Token};

/// One person, and the folders that they are to be erased from.
#[derive(Clone, Debug)]
pub struct Withdrawal {
    /// The id that they go by.
    pub id: ParticipantId,
    /// None when no header tells which session was theirs.
    pub session: Option<Candidate>,
    /// Every folder besides the results that may have a copy.
    pub copies: Vec<PathBuf>,
    /// Other computers that have had one.
    pub(super) remote: Vec<String>,
}

impl Store {
    /// Finds who is meant by `id`, changing nothing. `named` are further folders with copies, and
    /// `successors` those of them that took this one's place.
    pub fn prepare_withdrawal(
        &self,
        id: &ParticipantId,
        token: Option<&Token>,
        named: &[PathBuf],
        successors: &[PathBuf],
    ) -> Result<Withdrawal, Problem> {
        let mut candidates = self.candidates(id)?;
        let is_known_here = !candidates.is_empty()
            || self.lists()?.has_withdrawn_id(id)
            || self.unidentified_folder(id)?.is_some();
        // A shared backup may hold a namesake, so it is asked only about someone unknown here.
        if !is_known_here || token.is_some() {
            let (copies, _) = self.places_of(None, named);
            for backup in copies.iter().flat_map(|folder| self.open_backup(folder)) {
                candidates.extend(backup.candidates(id)?);
            }
            let mut met = HashSet::new();
            candidates.retain(|one| met.insert(one.identity.key()));
        }
        let session = choose(id, token, candidates)?;
        if session.is_none() && (!is_known_here || token.is_some()) {
            return Err(self.unknown_participant(id));
        }
        if let Some(found) = session
            .as_ref()
            .filter(|_| !is_known_here && token.is_none())
            && let Some(copy) = &found.folder
            && !self.has_collected(&found.identity, named, successors)
        {
            return Err(Problem::new(
                format!("participant {id}"),
                format!(
                    "nobody with this id is known to have taken part at this station, so nothing was erased. {} is another's ({})",
                    copy.display(),
                    found.describe()
                ),
                format!(
                    "If that is the person who asked, add: --session {}",
                    found.identity.token
                ),
            ));
        }
        Ok(self.withdrawal_of(id, session, named))
    }

    /// Of a session that only the copies hold.
    fn has_collected(
        &self,
        identity: &Identity,
        copies: &[PathBuf],
        successors: &[PathBuf],
    ) -> bool {
        let lost = copies
            .iter()
            .flat_map(|one| self.backup_contents(one, None))
            .flat_map(|one| one.lost);
        let moved = successors
            .iter()
            .flat_map(|one| self.open_backup(one)?.session_folders());
        (lost.chain(moved.flatten()))
            .any(|folder| Identity::read(&folder).as_ref() == Some(identity))
    }

    pub(crate) fn withdrawal_of(
        &self,
        id: &ParticipantId,
        session: Option<Candidate>,
        named: &[PathBuf],
    ) -> Withdrawal {
        let identity = session.as_ref().map(|one| &one.identity);
        let (copies, remote) = self.places_of(identity, named);
        let lists = self.lists().unwrap_or_default();
        Withdrawal {
            id: identity.map_or(id.clone(), |identity| lists.id_of(identity)),
            session,
            copies,
            remote,
        }
    }

    /// This folder's backups, each folder that they know to have held the session, and its backups.
    fn places_of(
        &self,
        identity: Option<&Identity>,
        named: &[PathBuf],
    ) -> (Vec<PathBuf>, Vec<String>) {
        let mut folders: Vec<_> = [&self.folder].into_iter().chain(named).cloned().collect();
        let (mut remote, mut next) = (Vec::new(), 0);
        while let Some(folder) = folders.get(next) {
            next += 1;
            let Ok(store) = self.open_backup(folder) else {
                continue;
            };
            folders.extend(store.used_backups());
            for record in store.station_records() {
                let has_held_it = identity.is_some_and(|one| record.sessions.contains(&one.key()));
                if record.is_of(self) || !has_held_it {
                    continue;
                } else if record.is_on_this_computer() {
                    folders.push(record.folder);
                } else if !remote.contains(&record.place()) {
                    remote.push(record.place());
                }
            }
            folders = paths::distinct(folders);
        }
        (folders.split_off(1), remote)
    }
}
