//! Backups: further results folders that are only ever brought up to date, never overwritten.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use shoal_base::Problem;
use shoal_files::paths::{self, resolve};

use super::{Erasure, FolderLock, Identity, Lists, Store, StoredSession};

/// Says in a sentence about a backup that it is no safeguard against a failing drive.
pub const SAME_DRIVE: &str = "on the same drive as the results, so one failure can take both";

impl Store {
    /// Opens another folder of this study, changing nothing.
    pub(crate) fn open_backup(&self, folder: &Path) -> Result<Store, Problem> {
        let unreachable = |why: &str, next_step: &str| {
            let cause = format!("the folder cannot be reached{why}");
            Err(Problem::new(folder.display(), cause, next_step))
        };
        if paths::is_foreign(folder) {
            return unreachable(
                ": this system has no such path",
                "Under `backups`, name a folder that this computer can reach.",
            );
        }
        if !Store::exists(folder) {
            return unreachable(
                "",
                match self.has_used(folder) {
                    true => {
                        "Connect its drive. If it is lost for good, run `shoal backup --forget` with its path."
                    }
                    false => {
                        "Connect its drive, and run `shoal backup`. If it was another station's folder and is gone for good, run `shoal backup --forget` with its path."
                    }
                },
            );
        }
        let backup = Store::open(folder)?;
        backup.check_holds(self.study(), self.mode())?;
        Ok(backup)
    }

    /// Makes the backup on its first use only. After that, its absence means a missing drive.
    fn open_or_make_backup(&self, folder: &Path) -> Result<Store, Problem> {
        if !Store::exists(folder)
            && (paths::is_foreign(folder)
                || self.has_used(folder)
                || paths::is_on_absent_drive(folder))
        {
            return self.open_backup(folder);
        }
        if resolve(folder).starts_with(resolve(&self.folder)) {
            return Err(Problem::new(
                folder.display(),
                "a backup cannot lie inside the results folder",
                "Name a folder on another drive in `backups`.",
            ));
        }
        let backup = Store::create(folder, self.study(), self.mode())?;
        self.remember_backup(folder)?;
        Ok(backup)
    }

    /// Brings a backup up to date, and carries withdrawals and new ids both ways. `prefix` tells
    /// other stations which ids this one is handing out. Returns what came of the withdrawals that
    /// this station had yet to carry out.
    pub fn back_up(&self, folder: &Path, prefix: Option<&str>) -> Result<Erasure, Problem> {
        let backup = self.open_or_make_backup(folder)?;
        let mut erasure = Erasure::default();
        // Each station has its own lists, and puts them back. A folder with backups is a station.
        if backup.used_backups().is_empty() && self.damaged_lists().is_empty() {
            for name in backup.damaged_lists() {
                erasure
                    .done
                    .push(backup.set_list_aside(name, &backup.lock()?)?);
            }
        }
        // Never both locks at once: two folders may each be the other's backup.
        let lists = self.learn_lists(&backup.lists()?)?;
        self.finish_withdrawals(&lists, &backup, &mut erasure)?;
        let lock = backup.lock()?;
        let lists_there = backup.update_lists(&lock, |theirs| theirs.learn_from(&lists))?;
        backup.erase_withdrawn(&lists_there, &lock)?;

        let copies = backup.folders_by_key()?;
        let folders = self.session_folders()?;
        let read: Vec<_> = folders.par_iter().map(|one| read_if_there(one)).collect();
        // One bad session must not keep the others from being copied.
        let (mut keys, mut failure) = (
            Vec::new(),
            backup.take_recordings(self, &self.recordings()).err(),
        );
        for session in read.into_iter().flatten() {
            let copied = session.and_then(|session| {
                let identity = session.header.identity();
                if lists.hides(&identity) || lists_there.has_withdrawn(&identity) {
                    return Ok(());
                }
                let place = copies.get(&identity.key()).map(PathBuf::as_path);
                keys.push(identity.key());
                backup.put(&session.files()?, place, false, &lock)?;
                backup
                    .take_recruiter_id(self, &identity.token, &lock)
                    .map(drop)
            });
            failure = failure.or(copied.err());
        }
        backup.update_record_of(self, &lock, |record| {
            record.prefix = prefix.map(str::to_owned).or(record.prefix.take());
            record.sessions.extend(keys);
        })?;
        failure.map_or(Ok(erasure), Err)
    }

    /// Copies one session that has grown, to a backup that was up to date.
    pub(crate) fn back_up_session(&self, folder: &Path, session: &Path) -> Result<(), Problem> {
        let backup = self.open_backup(folder)?;
        let lock = backup.lock()?;
        let Some(session) = read_if_there(session).transpose()? else {
            return Ok(());
        };
        let identity = session.header.identity();
        if self.lists()?.hides(&identity) || backup.lists()?.has_withdrawn(&identity) {
            return Ok(());
        }
        backup.put(&session.files()?, None, false, &lock)?;
        backup.update_record_of(self, &lock, |record| {
            record.sessions.insert(identity.key());
        })
    }

    /// Takes over another folder's withdrawals and new ids.
    pub(super) fn learn_lists(&self, theirs: &Lists) -> Result<Lists, Problem> {
        // A results folder on a full or read-only drive can still be backed up.
        if *theirs == Lists::default() {
            return self.lists();
        }
        self.update_lists(&self.lock()?, |ours| ours.learn_from(theirs))
    }

    /// A session that is running is left for the next time.
    pub(super) fn erase_withdrawn(&self, lists: &Lists, _: &FolderLock) -> Result<(), Problem> {
        if lists.withdrawn_sessions().next().is_none() {
            return Ok(());
        }
        let is_due =
            |one: &Identity| lists.has_withdrawn(one) && !self.is_running(&one.participant);
        let set_aside = paths::entries(&self.folder.join(super::layout::SET_ASIDE));
        let set_aside = set_aside
            .into_iter()
            .map(|one| (one.clone(), Identity::read(&one)));
        for (folder, identity) in self.identities()?.into_iter().chain(set_aside) {
            if let Some(identity) = identity.filter(is_due) {
                self.erase_recruiter_id(&identity.token)?;
                super::session_erasure::erase_session(&folder, Some(&identity))?;
            }
        }
        Ok(())
    }

    /// One folder for each session: the first by name, which is the one that Shoal made.
    pub(super) fn folders_by_key(&self) -> Result<HashMap<String, PathBuf>, Problem> {
        let found = self.identities()?.into_iter().rev();
        Ok(found
            .filter_map(|(folder, identity)| Some((identity?.key(), folder)))
            .collect())
    }
}

/// None for a folder that holds no session, or has just been erased.
fn read_if_there(folder: &Path) -> Option<Result<StoredSession, Problem>> {
    let session = StoredSession::read(folder);
    (session.is_ok() || (folder.exists() && super::layout::holds_session_data(folder)))
        .then_some(session)
}
