//! Erasing a participant, and saying truly what is left of them.

use std::path::{Path, PathBuf};

use shoal_base::{Problem, text};
use shoal_files::paths::{self, resolve};
use shoal_files::{disk, read};
use shoal_session::ParticipantId;

use super::identity::timed_lines;
use super::namesakes::{self, Candidate};
use super::session_erasure::{erase_session, has_votes_of_others};
use super::traces::{Marks, Reason, Traces};
use super::{
    FolderLock, Identity, Lists, MAX_FILE_BYTES, Store, Withdrawal, exports_folder, layout,
};

/// A study may lie in a large folder, such as a home, of which only the top is searched.
const MAX_NEARBY_ENTRIES: usize = 5_000;

/// What a withdrawal did, and did not.
#[derive(Clone, Debug, Default)]
pub struct Erasure {
    /// A sentence for each folder that is now free of them, and each export that was deleted.
    pub done: Vec<String>,
    /// Where they may still be. The erasure is complete when this is empty.
    pub remaining: Vec<Problem>,
    /// The user's own files, outside Shoal's folders, that may hold them.
    pub elsewhere: Vec<Problem>,
    /// Other people with their id, who were left alone.
    pub namesakes: Vec<Problem>,
}

impl Store {
    /// Erases those on `lists` whom this folder still holds, or has not yet told `backup` it is rid of.
    pub(super) fn finish_withdrawals(
        &self,
        lists: &Lists,
        backup: &Store,
        all: &mut Erasure,
    ) -> Result<(), Problem> {
        if lists.withdrawn_sessions().next().is_none() {
            return Ok(());
        }
        let (mut held, mut records) = (self.folders_by_key()?, backup.station_records());
        records.retain(|record| record.is_of(self));
        for identity in lists.withdrawn_sessions() {
            let (key, id) = (identity.key(), &identity.participant);
            let folder = held.remove(&key);
            let is_due = folder.is_some() || records.iter().any(|one| one.sessions.contains(&key));
            if !is_due || self.is_running(id) {
                continue;
            }
            let session = Candidate {
                identity: identity.clone(),
                folder,
            };
            let withdrawal = Withdrawal {
                // Each other station answers for itself.
                remote: Vec::new(),
                ..self.withdrawal_of(id, Some(session), &[])
            };
            let erasure = self.withdraw(&withdrawal, &[])?;
            all.remaining.extend(erasure.remaining);
            all.elsewhere.extend(erasure.elsewhere);
            all.done.push(format!("{} has withdrawn.", withdrawal.id));
            all.done.extend(erasure.done);
        }
        Ok(())
    }

    /// Puts them on this folder's list, which hides them from every reader, then erases them here
    /// and in each copy. `nearby` are folders in which the user's own exports may lie.
    pub fn withdraw(
        &self,
        withdrawal: &Withdrawal,
        nearby: &[PathBuf],
    ) -> Result<Erasure, Problem> {
        let id = &withdrawal.id;
        let identity = withdrawal.session.as_ref().map(|one| one.identity.clone());
        let own_folder = match &withdrawal.session {
            Some(session) => session.folder.clone(),
            None => self.unidentified_folder(id)?,
        };
        let shown = identity.as_ref().map(|one| one.participant.clone());
        let marks = Marks {
            lines: own_folder.as_deref().map(timed_lines).unwrap_or_default(),
            ids: shown.into_iter().chain([id.clone()]).collect(),
            identity,
        };
        let mut erasure = Erasure::default();
        let all: Vec<_> = [&self.folder]
            .into_iter()
            .chain(&withdrawal.copies)
            .cloned()
            .collect();
        if let (None, Some(folder)) = (&marks.identity, &own_folder) {
            let lock = self.lock()?;
            self.update_lists(&lock, |lists| lists.add_withdrawn_id(id))?;
            if !has_votes_of_others(folder, &marks.ids) {
                erase_session(folder, None)?;
                erasure.done.push(format!(
                    "Deleted the session in {}, which had no readable header.",
                    folder.display()
                ));
            }
        }
        self.erase_here(&marks, &all, &mut erasure)?;
        let mut reached = vec![self.clone()];
        for folder in &withdrawal.copies {
            let erased = self.open_backup(folder).and_then(|backup| {
                backup.erase_here(&marks, &all, &mut erasure)?;
                reached.push(backup);
                Ok(())
            });
            erasure
                .remaining
                .extend(erased.err().map(|problem| Problem {
                    cause: format!("{id} may still be in this backup: {}", problem.cause),
                    ..problem
                }));
        }
        let mut searched = all;
        for store in &reached {
            store.erase_beside(&marks, &mut searched, &mut erasure);
        }
        for folder in paths::distinct(nearby.iter().cloned().chain(self.study_folder())) {
            search_nearby(&folder, &marks, &searched, &mut erasure);
            searched.push(folder);
        }
        // Only now may other stations hear that this one is rid of them.
        if let Some(identity) = marks.identity.filter(|_| erasure.remaining.is_empty()) {
            for backup in reached.iter().filter(|one| {
                one.station_records()
                    .iter()
                    .any(|record| record.is_of(self))
            }) {
                backup.update_record_of(self, &backup.lock()?, |record| {
                    record.sessions.remove(&identity.key());
                })?;
            }
        }
        for place in &withdrawal.remote {
            erasure.remaining.push(Problem::new(
                place,
                format!("{id} may still be at this station"),
                format!("Run `shoal backup` on that computer, which erases them. If it is gone for good, run here: shoal backup --forget \"{place}\""),
            ));
        }
        Ok(erasure)
    }

    fn note_erased_session(&self, identity: &Identity) -> Result<(), Problem> {
        match self
            .folders_by_key()?
            .get(&identity.key())
            .map(|folder| super::StoredSession::read(folder))
        {
            Some(Ok(session)) if session.header.key_sha256.is_some() => {
                self.note_erased(&identity.token, session.should_be_complete())
            }
            _ => Ok(()),
        }
    }

    /// Lists a session whose claim the caller holds, and deletes it from `sessions`.
    pub(crate) fn erase_own(&self, identity: &Identity, lock: &FolderLock) -> Result<(), Problem> {
        self.update_lists(lock, |lists| lists.add_withdrawn(identity))?;
        self.note_erased_session(identity)?;
        self.erase_recruiter_id(&identity.token)?;
        let mut own = self.identities()?;
        own.retain(|(_, found)| found.as_ref() == Some(identity));
        own.iter()
            .try_for_each(|(folder, _)| erase_session(folder, Some(identity)))
    }

    /// `all` are the folders of this withdrawal, which may lie inside each other.
    fn erase_here(
        &self,
        marks: &Marks,
        all: &[PathBuf],
        erasure: &mut Erasure,
    ) -> Result<(), Problem> {
        let lock = self.lock()?;
        let mut claim = None;
        if let Some(identity) = &marks.identity {
            // A namesake's running session is no obstacle.
            if self.folders_by_key()?.contains_key(&identity.key()) {
                claim = Some(self.claim_id(&identity.participant, &lock)?);
            }
            self.update_lists(&lock, |lists| lists.add_withdrawn(identity))?;
            self.note_erased_session(identity)?;
            self.erase_recruiter_id(&identity.token)?;
        }
        let mut others = all.to_vec();
        others.retain(|folder| resolve(folder) != resolve(&self.folder));
        let mut traces = marks.search(&self.folder, &others, usize::MAX);
        let (found, before) = (!traces.sessions.is_empty(), erasure.remaining.len());
        for folder in &traces.sessions {
            erasure
                .remaining
                .extend(erase_session(folder, marks.identity.as_ref()).err());
            if folder.exists() {
                traces
                    .files
                    .extend(marks.search(folder, &others, usize::MAX).files);
            }
        }
        traces
            .temporary
            .iter()
            .for_each(|file| remove(file, erasure));
        drop((lock, claim));
        let (id, place) = (marks.id(), self.folder.display());
        let lists = self.lists()?;
        for (folder, identity) in std::mem::take(&mut traces.namesakes) {
            let is_renumbered = lists.id_of(&identity).key() != id.key();
            if marks.identity.is_none() && !is_renumbered {
                erasure
                    .remaining
                    .push(namesakes::maybe_withdrawn(&folder, &identity, id, &all[0]));
            } else {
                erasure.namesakes.push(namesake(&folder, &identity));
            }
        }
        erasure.remaining.extend(leftovers(&traces, id));
        erasure
            .done
            .push(match (erasure.remaining.len() == before, found) {
                (true, true) => format!("Erased {id} from {place}."),
                (true, false) => format!("Nothing of {id} is left in {place}."),
                (false, true) => {
                    format!("Deleted the session of {id} in {place}, but more may be left there.")
                }
                (false, false) => return Ok(()),
            });
        Ok(())
    }

    /// Shoal's own exports folder, and copies such as `NAME - Copy` and `NAME.zip`.
    fn erase_beside(&self, marks: &Marks, searched: &mut Vec<PathBuf>, erasure: &mut Erasure) {
        let folder = paths::absolute(&self.folder);
        let exports = exports_folder::exports_folder(&folder);
        let is_copy = |path: &PathBuf| {
            let name = paths::name(path);
            let rest = name.strip_prefix(&paths::name(&folder));
            // A table with the folder's name is an export that the user asked for.
            let is_table = [".csv", ".xlsx", ".html"]
                .iter()
                .any(|end| name.to_lowercase().ends_with(end));
            !is_table && rest.is_some_and(|rest| rest.starts_with([' ', '.', '(']))
        };
        let copies = paths::entries(paths::parent(&folder))
            .into_iter()
            .filter(is_copy);
        for path in copies.chain(exports.exists().then(|| exports.clone())) {
            if searched.iter().any(|done| resolve(done) == resolve(&path)) {
                continue;
            }
            if path == exports {
                erase_exports(&exports, marks, erasure);
            }
            let mut traces = marks.search(&path, searched, usize::MAX);
            traces
                .temporary
                .iter()
                .for_each(|file| remove(file, erasure));
            let sessions = std::mem::take(&mut traces.sessions).into_iter();
            traces
                .files
                .extend(sessions.map(|copy| (copy, Reason::Session)));
            erasure.remaining.extend(leftovers(&traces, marks.id()));
            searched.push(path);
        }
    }
}

/// A report names few ids, but is made of everyone's votes. An export that someone has worked on
/// is no longer Shoal's to delete.
fn erase_exports(folder: &Path, marks: &Marks, erasure: &mut Erasure) {
    let mut deleted = 0;
    for file in paths::entries(folder) {
        let Ok(bytes) = read::bytes(&file, MAX_FILE_BYTES) else {
            continue;
        };
        if exports_folder::is_own_report(&paths::name(&file), &bytes)
            || (exports_folder::is_export_name(&paths::name(&file))
                && exports_folder::is_untouched(&bytes)
                && marks.why_bytes_may_hold_them(&bytes, 0).is_some())
        {
            remove(&file, erasure);
            deleted += usize::from(!file.exists());
        }
    }
    if deleted > 0 {
        let (files, folder) = (text::count(deleted, "file"), folder.display());
        erasure.done.push(format!(
            "Deleted {files} that Shoal had exported to {folder}."
        ));
    }
}

/// Here Shoal deletes only what a killed export left. The rest is the user's.
fn search_nearby(folder: &Path, marks: &Marks, searched: &[PathBuf], erasure: &mut Erasure) {
    let mut traces = marks.search(folder, searched, MAX_NEARBY_ENTRIES);
    for file in &traces.temporary {
        let bytes = read::bytes(file, MAX_FILE_BYTES).unwrap_or_default();
        if marks.why_bytes_may_hold_them(&bytes, 0).is_some() {
            remove(file, erasure);
        }
    }
    // Among a user's own files, a format that cannot be searched says nothing.
    let is_new = |file: &Path| searched.iter().all(|done| resolve(done) != resolve(file));
    traces
        .files
        .retain(|(file, reason)| reason.points_to_them() && is_new(file));
    let sessions = std::mem::take(&mut traces.sessions).into_iter();
    traces
        .files
        .extend(sessions.map(|copy| (copy, Reason::Session)));
    erasure.elsewhere.extend(leftovers(&traces, marks.id()));
}

fn remove(path: &Path, erasure: &mut Erasure) {
    let failure = disk::remove(path).err();
    erasure
        .remaining
        .extend(failure.map(|error| Problem::io(path, "erase this", &error)));
}

fn leftovers<'a>(traces: &'a Traces, id: &'a ParticipantId) -> impl Iterator<Item = Problem> + 'a {
    traces.files.iter().map(move |(path, reason)| {
        Problem::new(
            path.display(),
            format!("{id} may still be in here: {reason}"),
            "Look at it. Then delete it, take them out of it, or move it away if it is not about them.",
        )
    })
}

fn namesake(folder: &Path, identity: &Identity) -> Problem {
    let is_a_session = paths::parent(folder).ends_with(layout::SESSIONS);
    let candidate = Candidate {
        identity: identity.clone(),
        folder: Some(folder.to_owned()),
    };
    let (id, session) = (&identity.participant, candidate.describe());
    Problem::new(
        folder.display(),
        format!("another person also had the id {id} ({session}), and was left alone"),
        match is_a_session {
            true => format!(
                "Only if they have asked too: {}",
                namesakes::withdraw_command(folder, identity)
            ),
            false => "Nothing needs doing.".into(),
        },
    )
}
