//! Backups: further results folders that are only ever added to, never overwritten.

use std::path::Path;

use shoal_base::Problem;
use shoal_files::paths::{self, resolve};

use super::{Copies, Erasure};
use crate::folder::{
    Depth, FolderLock, Held, Identity, Inventory, Outputs, Person, SideFile, Store, StoredSession,
};
use crate::reconcile::{Difference, reconcile};
use crate::standing::Standing;

/// What came of a backup.
pub struct BackedUp {
    /// It is up to date if this has no faults.
    pub standing: Standing,
    /// Of the withdrawals that this station had yet to carry out.
    pub erasure: Erasure,
}

impl Copies {
    /// Makes the backup on its first use only. After that, its absence means a missing drive.
    fn open_or_make_backup(&self, folder: &Path) -> Result<Store, Problem> {
        let store = &self.store;
        if !Store::exists(folder)
            && (paths::is_foreign(folder)
                || store.has_used(folder)
                || paths::is_on_absent_drive(folder))
        {
            return store.open_copy(folder);
        }
        if resolve(folder).starts_with(resolve(store.folder())) {
            return Err(Problem::new(
                folder.display(),
                "a backup cannot lie inside the results folder",
                "Name a folder on another drive in `backups`.",
            ));
        }
        let backup = Store::create(folder, store.study(), store.mode())?;
        store.remember_backup(folder)?;
        Ok(backup)
    }

    /// Brings a backup up to date, and carries the lists both ways. `prefix` tells other stations
    /// which ids this one is handing out.
    pub fn back_up(&self, folder: &Path, prefix: Option<&str>) -> Result<BackedUp, Problem> {
        self.back_up_and_erase(folder, prefix, true)
    }

    /// Unless it `retries`, it goes on with erasures only when it has learnt of a new one.
    pub(crate) fn back_up_and_erase(
        &self,
        folder: &Path,
        prefix: Option<&str>,
        retries: bool,
    ) -> Result<BackedUp, Problem> {
        let (store, backup) = (&self.store, self.open_or_make_backup(folder)?);
        let unfinished = store.unfinished_erasures();
        let mut mended_lists = Vec::new();
        // Each station has its own lists, and puts them back. A folder with backups is a station.
        if backup.used_backups().is_empty() && store.damaged_lists().is_empty() {
            for name in backup.damaged_lists() {
                mended_lists.push(backup.set_list_aside(name, &backup.lock()?)?);
            }
        }
        // Never both locks at once: two folders may each be the other's backup.
        self.learn_from(&backup)?;
        self.notice_the_withdrawn()?;
        let mut erasure = Erasure::default();
        if retries || store.unfinished_erasures() != unfinished {
            erasure = self.finish_erasures();
        }
        erasure.done.splice(..0, mended_lists);
        let mut failures = Vec::from_iter(backup.move_private_out().err());
        let (lock, lists) = (backup.lock()?, store.lists()?);
        let lists_there = backup.update_lists(&lock, |theirs| theirs.learn_from(&lists))?;
        backup.erase_listed(&lists_there, &lock)?;

        let copy = Inventory::of(&backup, Depth::Contents)?;
        let own = Inventory::of(store, Depth::Contents)?;
        let mut differences = reconcile(&own, &copy, prefix);
        let mut media = Vec::new();
        // One bad session must not keep the others from being copied.
        differences.retain(|difference| {
            let copied = match *difference {
                Difference::NotCopied { own, copy } => {
                    copy_session(&own.folder, copy, &backup, &lock)
                }
                Difference::FileNotCopied(file @ SideFile::Media(_)) => {
                    media.push(file);
                    Ok(())
                }
                Difference::FileNotCopied(file) => backup.take(file, store),
                Difference::Incomplete { own, .. } => {
                    failures.extend(own.damage().cloned());
                    return true;
                }
                _ => return true,
            };
            failures.extend(copied.err());
            false
        });
        backup.update_record_of(store, &lock, |record| {
            record.prefix = prefix.map(str::to_owned).or(record.prefix.take());
            let identities = own.sessions.iter().flat_map(|held| &held.identity);
            let in_use = identities.filter(|identity| !own.lists.hides(identity));
            record.sessions.extend(in_use.map(Identity::key));
        })?;
        // Other stations' votes must not wait for these. One failure is enough, as on a full drive.
        drop(lock);
        failures.extend(
            media
                .into_iter()
                .find_map(|file| backup.take(file, store).err()),
        );
        let mut standing = Standing::of(&differences, &copy, |_| false);
        standing.faults.splice(..0, failures);
        Ok(BackedUp { standing, erasure })
    }

    /// Takes over a copy's lists, and begins to erase whoever has withdrawn there and has been here.
    pub(super) fn learn_from(&self, copy: &Store) -> Result<(), Problem> {
        let (store, station) = (&self.store, self.store.station());
        let (before, (mut records, _)) = (store.lists()?, copy.station_records());
        let mut lists = before.clone();
        lists.learn_from(&copy.lists()?);
        records.retain(|record| record.is_of(&station));
        self.recall_backups_from(copy)?;
        // The results may have come from there in the middle of an erasure.
        let unfinished = copy.unfinished_erasures();
        let outputs = if lists == before {
            Outputs::default()
        } else {
            Outputs::of(store, &[])
        };
        for identity in lists.withdrawn_sessions() {
            let person = Person::from(identity.clone());
            let is_exported = || outputs.records.iter().any(|record| record.holds(&person));
            if unfinished.contains(&person)
                || records.iter().any(|record| record.has_held(identity))
                || (!before.has_withdrawn(identity) && is_exported())
            {
                store.begin_erasure(&person)?;
            }
        }
        // A results folder on a full or read-only drive can still be backed up.
        if lists != before {
            store.update_lists(&store.lock()?, |ours| ours.learn_from(&lists))?;
        }
        Ok(())
    }

    /// Copies one session that has grown, to a backup that was up to date.
    pub(crate) fn back_up_session(&self, folder: &Path, session: &Path) -> Result<(), Problem> {
        let backup = self.store.open_copy(folder)?;
        let lock = backup.lock()?;
        let Some(identity) = Identity::read(session) else {
            return copy_session(session, None, &backup, &lock);
        };
        if self.store.lists()?.hides(&identity) || backup.lists()?.has_withdrawn(&identity) {
            return Ok(());
        }
        copy_session(session, None, &backup, &lock)?;
        backup.update_record_of(&self.store, &lock, |record| {
            record.sessions.insert(identity.key());
        })
    }
}

fn copy_session(
    session: &Path,
    copy: Option<&Held>,
    backup: &Store,
    lock: &FolderLock,
) -> Result<(), Problem> {
    let known = copy.map(|copy| copy.folder.as_path());
    match StoredSession::read(session).and_then(|session| session.files()) {
        Ok(files) => backup.put(&files, known, false, lock).map(drop),
        // It has just been erased.
        Err(_) if !session.exists() && paths::parent(session).exists() => Ok(()),
        Err(problem) => Err(problem),
    }
}
