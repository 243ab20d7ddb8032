//! How a results folder and a backup stand to each other, seen from both sides.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_files::paths::{self, resolve};

use super::files::{CopyState, differs};
use super::stations::StationRecord;
use super::{Identity, Store, StoredSession, folder_key, namesakes, recordings};

const CATCH_UP: &str = "Run `shoal backup`, or start a session, to bring it up to date.";
const RESTORE: &str = "Run `shoal restore` to bring it back.";

/// What a backup holds besides copies of this folder's sessions.
#[derive(Clone, Debug, Default)]
pub struct BackupContents {
    /// Sessions that were this folder's, and are gone from it.
    pub(crate) lost: Vec<PathBuf>,
    /// Sessions that other stations collected.
    pub(crate) of_others: Vec<PathBuf>,
    /// Ids that name two people, and prefixes that will.
    pub clashes: Vec<Problem>,
    /// The key of every id in use there.
    pub(crate) id_keys: Vec<String>,
}

impl BackupContents {
    /// One problem for each lost session.
    pub fn losses(&self) -> Vec<Problem> {
        let cause = "the backup has this session, but the results folder has lost it";
        let loss = |copy: &PathBuf| Problem::new(copy.display(), cause, RESTORE);
        self.lost.iter().map(loss).collect()
    }

    /// The same in one problem.
    pub fn first_loss(&self) -> Option<Problem> {
        let mut loss = self.losses().into_iter().next()?;
        if self.lost.len() > 1 {
            loss.cause += &format!(" and {} more", self.lost.len() - 1);
        }
        Some(loss)
    }

    /// How many sessions came from other stations.
    pub fn sessions_of_others(&self) -> usize {
        self.of_others.len()
    }
}

/// A backup, compared file by file.
#[derive(Debug, Default)]
pub struct BackupComparison {
    /// How many sessions were compared.
    pub sessions: usize,
    /// What the backup lacks, or has wrong.
    pub faults: Vec<Problem>,
    /// What only the backup has of this folder's own.
    pub losses: Vec<Problem>,
    /// What else it holds.
    pub contents: BackupContents,
}

impl Store {
    /// Looks at whose sessions a backup holds. `prefix` is the one that this station hands out.
    pub fn backup_contents(
        &self,
        folder: &Path,
        prefix: Option<&str>,
    ) -> Result<BackupContents, Problem> {
        let backup = self.open_backup(folder)?;
        // The backup first, so that a session that starts meanwhile is not taken for lost.
        let (there, lists_there) = (backup.identities()?, backup.lists()?);
        let (here, mut lists) = (self.identities()?, self.lists()?);
        lists.learn_from(&lists_there);
        let (own, others): (Vec<_>, Vec<_>) =
            (backup.station_records().into_iter()).partition(|record| record.is_of(self));
        let held: HashSet<_> = here
            .iter()
            .flat_map(|one| &one.1)
            .map(Identity::key)
            .collect();
        let prefix = prefix.or(own.iter().find_map(|record| record.prefix.as_deref()));
        let mut contents = BackupContents {
            id_keys: lists_there.id_keys().collect(),
            ..BackupContents::default()
        };
        contents
            .clashes
            .extend(prefix.and_then(|prefix| self.shared_prefix(prefix, &others)));

        let here: Vec<_> = (here.into_iter())
            .filter_map(|(folder, identity)| Some((folder, identity?)))
            .filter(|(_, identity)| !lists.hides(identity))
            .collect();
        let stems: BTreeSet<_> = here.iter().map(|(_, one)| stem(one)).collect();
        let by_id = namesakes::by_id(&here, &lists);
        let withdrawn: HashSet<_> = lists.id_keys().collect();
        let has_namesake = |one: &Identity| {
            let id = lists.id_of(one).key();
            by_id.contains_key(&id) || withdrawn.contains(&id)
        };
        // Then another station has used this one's prefix, and an id tells nothing.
        let is_shared = there.iter().flat_map(|one| &one.1).any(|one| {
            !held.contains(&one.key()) && !lists.has_withdrawn(one) && has_namesake(one)
        });
        let mut met = HashSet::new();
        for (copy, identity) in there {
            contents.id_keys.push(folder_key(&copy));
            let Some(identity) = identity else { continue };
            contents.id_keys.push(identity.participant.key());
            let (key, id) = (identity.key(), lists.id_of(&identity));
            if lists.has_withdrawn(&identity) {
                continue;
            } else if held.contains(&key) {
                if lists_there.has_withdrawn_id(&id) && !lists.has_withdrawn_id(&id) {
                    let own = by_id.get(&id.key()).copied().unwrap_or(&copy);
                    contents
                        .clashes
                        .push(namesakes::maybe_withdrawn(own, &identity, &id, folder));
                }
                continue;
            } else if !met.insert(key.clone()) {
                continue;
            } else if lists.has_withdrawn_id(&id) {
                let clash = namesakes::maybe_withdrawn(&copy, &identity, &id, &self.folder);
                contents.clashes.push(clash);
                continue;
            }
            let namesake = by_id.get(&id.key());
            let lists_it =
                |records: &[StationRecord]| records.iter().any(|one| one.sessions.contains(&key));
            // With no record, as for copies that format 1 made, the id's prefix must tell.
            let is_own = lists_it(&own)
                || (!lists_it(&others)
                    && !is_shared
                    && !lists_there.has_withdrawn_id(&id)
                    && (stems.is_empty() || stems.contains(&stem(&identity))));
            contents
                .clashes
                .extend(namesake.map(|own| namesakes::two_people(&id, own, &copy)));
            match is_own {
                true => contents.lost.push(copy),
                false => contents.of_others.push(copy),
            }
        }
        Ok(contents)
    }

    fn shared_prefix(&self, prefix: &str, others: &[StationRecord]) -> Option<Problem> {
        // A folder that this one moved from or to is the same station.
        let linked: Vec<_> = (self.station_records().into_iter().map(|one| one.folder))
            .chain(self.used_backups())
            .map(|folder| resolve(&folder))
            .collect();
        let other = others.iter().find(|other| {
            other
                .prefix
                .as_deref()
                .is_some_and(|theirs| fold(theirs) == fold(prefix))
                && !(other.is_on_this_computer() && linked.contains(&resolve(&other.folder)))
        })?;
        Some(Problem::new(
            other.place(),
            format!("this station also uses the id prefix {prefix}, so two people can get one id"),
            "If both still collect, start one of them with another prefix, as in `shoal --station B`.",
        ))
    }

    /// Compares a backup with `sessions`, changing nothing.
    pub(crate) fn compare_backup(
        &self,
        folder: &Path,
        sessions: &[&StoredSession],
    ) -> Result<BackupComparison, Problem> {
        let backup = self.open_backup(folder)?;
        let copies = backup.folders_by_key()?;
        let lists_there = backup.lists()?;
        let compare = |session: &&StoredSession| {
            let identity = session.header.identity();
            if lists_there.has_withdrawn(&identity) {
                let cause = format!("{} has this participant as withdrawn", folder.display());
                return vec![(
                    false,
                    Problem::new(
                        session.folder.display(),
                        cause,
                        "Run `shoal backup`, which erases them here too.",
                    ),
                )];
            }
            match copies.get(&identity.key()) {
                Some(copy) => compare_files(session, copy).unwrap_or_else(|bad| vec![(false, bad)]),
                None => {
                    let place = backup.sessions_folder().join(paths::name(&session.folder));
                    let cause = "this session is missing from the backup, or its header is damaged";
                    vec![(false, Problem::new(place.display(), cause, CATCH_UP))]
                }
            }
        };
        let found: Vec<_> = sessions.par_iter().flat_map_iter(compare).collect();
        let contents = self.backup_contents(folder, None)?;
        let mut comparison = BackupComparison {
            sessions: sessions.len(),
            losses: contents.losses(),
            faults: list_faults(self, &backup)?,
            contents,
        };
        let needed = recordings::needed(sessions.iter().map(|session| &session.header));
        let lacking = backup.recording_faults(&needed).into_iter();
        comparison.faults.extend(lacking.map(|fault| Problem {
            next_step: CATCH_UP.into(),
            ..fault
        }));
        for (is_loss, problem) in found {
            match is_loss {
                true => comparison.losses.push(problem),
                false => comparison.faults.push(problem),
            }
        }
        Ok(comparison)
    }
}

/// An id without its number.
fn stem(identity: &Identity) -> String {
    let key = identity.participant.key();
    key.trim_end_matches(|c: char| c.is_ascii_digit())
        .to_owned()
}

/// Each difference, and whether it is the original that has lost something.
fn compare_files(session: &StoredSession, copy: &Path) -> Result<Vec<(bool, Problem)>, Problem> {
    let files = session.files()?;
    let difference = |(path, _, state): (PathBuf, &[u8], CopyState)| match state {
        CopyState::Same => None,
        CopyState::Behind => {
            let cause = "this copy is missing or incomplete";
            Some((false, Problem::new(path.display(), cause, CATCH_UP)))
        }
        CopyState::Ahead if StoredSession::read(copy).is_ok_and(|one| one.faults.is_empty()) => {
            let own = session.folder.join(paths::name(&path));
            let cause = format!("this file has lost lines that {} has", path.display());
            Some((true, Problem::new(own.display(), cause, RESTORE)))
        }
        CopyState::Ahead | CopyState::Different => Some((false, differs(&path))),
    };
    Ok(files
        .compare(copy)?
        .into_iter()
        .filter_map(difference)
        .collect())
}

/// Withdrawals and new ids that have not reached the backup.
fn list_faults(store: &Store, backup: &Store) -> Result<Vec<Problem>, Problem> {
    let (ours, theirs) = (store.lists()?, backup.lists()?);
    let mut both = theirs.clone();
    both.learn_from(&ours);
    let mut faults = Vec::new();
    for (folder, identity) in backup.identities()? {
        if identity.is_some_and(|one| ours.has_withdrawn(&one) || theirs.has_withdrawn(&one)) {
            let cause = "this participant has withdrawn, but is still in the backup";
            faults.push(Problem::new(folder.display(), cause, CATCH_UP));
        }
    }
    if faults.is_empty() && both != theirs {
        let cause = "a withdrawal or a new id has not reached this backup";
        faults.push(Problem::new(backup.folder.display(), cause, CATCH_UP));
    }
    Ok(faults)
}
