//! Brings lost and damaged sessions back from the copies. What it replaces is set aside, not deleted.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::problem::Step;
use shoal_base::text::count;

use super::{Copies, Erasure};
use crate::folder::layout::MARKER;
use crate::folder::{Depth, Held, Identity, Inventory, SideFile, Store, differs, salvage};
use crate::reconcile::{Difference, reconcile};
use crate::results::status::Status;

/// What a restore did.
#[derive(Debug, Default)]
pub struct Restoration {
    /// A sentence for each thing that was brought back.
    pub restored: Vec<String>,
    /// What could not be, or not wholly.
    pub problems: Vec<Problem>,
    /// People who have withdrawn, and are still in a folder that was restored from.
    pub warnings: Vec<Problem>,
    /// Sessions of other stations that were left where they are.
    pub of_others: usize,
    /// Of the withdrawals that the results had yet to carry out.
    pub erasure: Erasure,
}

/// The folders that one session is put together from.
#[derive(Default)]
struct Pieces<'a> {
    own: Option<&'a Held>,
    copies: Vec<&'a Held>,
}

impl Copies {
    /// From every copy unless some are named. With `all`, other stations' sessions come too. A
    /// damaged session that no copy has keeps its intact lines. Damage that is left is among the problems.
    pub fn restore(&self, from: &[PathBuf], all: bool) -> Result<Restoration, Problem> {
        let (store, successors) = (&self.store, self.successors().unwrap_or_default());
        for copy in store.open_copies(&[&self.every_copy(), from].concat()) {
            self.recall_backups_from(&copy)?;
        }
        let sources = if from.is_empty() {
            self.every_copy()
        } else {
            from.to_vec()
        };
        // First, so that a withdrawal finds them.
        for source in sources.iter().filter(|source| !successors.contains(source)) {
            if store.open_copy(source).is_ok() {
                store.remember_backup(source)?;
            }
        }
        let has_mended_marker = store.mend_marker()?;
        let mut done = self.restore_from(&sources, if all { &sources } else { &successors })?;
        done.restored
            .extend(has_mended_marker.then(|| format!("Wrote {MARKER} anew.")));
        if sources.is_empty() && done.restored.is_empty() {
            done.problems.push(Problem::new(
                store.folder().display(),
                "no backup of this folder can be found",
                "Connect its drive, or name it with `shoal restore --from`.",
            ));
        }
        done.problems
            .extend(self.damaged_moves().filter(|_| from.is_empty()));
        let mut damage = Status::of(store, &[])?.damage;
        for told in &done.problems {
            damage.retain(|damage| told.cause != damage.cause || told.place != damage.place);
        }
        let next_step =
            "No backup that was reached could mend this. `shoal status` says what else to do.";
        done.problems
            .extend(damage.into_iter().map(|damage| damage.instead(next_step)));
        Ok(done)
    }

    /// Copies in the sessions of the folder whose place this takes. Returns what could not be copied, and
    /// what an erasure that ended with this could not reach.
    pub fn take_over(&self, earlier: &Path) -> Result<Vec<Problem>, Problem> {
        if !Store::exists(earlier) {
            return Ok(Vec::new());
        }
        // So that a withdrawal finds it.
        self.store.remember_backup(earlier)?;
        let earlier = [earlier.to_owned()];
        match self.restore_from(&earlier, &earlier) {
            Ok(done) => Ok([done.problems, done.erasure.warnings].concat()),
            Err(problem) => Ok(vec![problem]),
        }
    }

    /// Other stations' sessions come too from the folders in `wholly`, and into results that have none.
    fn restore_from(
        &self,
        sources: &[PathBuf],
        wholly: &[PathBuf],
    ) -> Result<Restoration, Problem> {
        let (mut done, mut backups) = (Restoration::default(), Vec::new());
        for source in sources {
            match (self.store.open_copy(source)).and_then(|backup| backup.lists().map(|_| backup)) {
                Ok(backup) => backups.push(backup),
                Err(problem) => done.problems.push(problem),
            }
        }
        let is_empty = self.store.session_folders()?.is_empty();
        // First, so that no backup brings back someone whom another knows to have withdrawn.
        let lists = self.store.lists();
        self.restore_lists(&backups, &mut done)?;
        if lists.is_ok() && lists != self.store.lists() {
            done.restored.push(
                "Took the withdrawals, exclusions and new ids that only a backup had.".into(),
            );
        }
        done.erasure = self.finish_erasures();
        let read = |store| Inventory::of(store, Depth::Contents);
        let copies = backups.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let mut own = read(&self.store)?;
        let takes_all = |copy: &Inventory| is_empty || wholly.contains(&copy.folder);
        let wanted = wanted_sessions(&own, &copies, takes_all, &mut done);
        let restored = done.restored.len();
        let neighbours = self.store.session_folders()?;
        for pieces in wanted.values() {
            let outcome = self.restore_session(pieces, &neighbours, &mut done);
            // Restoring is no remedy for what restoring has just failed to mend.
            done.problems.extend(outcome.err().map(|problem| match problem.next_step.steps() {
                [Step::Restore { .. }] => problem.instead("No copy that was reached has it intact. Connect a backup, or move this participant's folder out of `sessions` to go on without them."),
                _ => problem,
            }));
        }
        if done.restored.len() > restored {
            own = read(&self.store)?;
        }
        self.restore_side_files(own, &backups, &copies, &mut done)?;
        Ok(done)
    }

    fn restore_lists(&self, backups: &[Store], done: &mut Restoration) -> Result<(), Problem> {
        let (store, lock) = (&self.store, self.store.lock()?);
        for name in store.damaged_lists() {
            let has_it = |backup: &Store| backup.folder().join(name).exists();
            if backups.iter().any(has_it) {
                done.restored.push(store.set_list_aside(name, &lock)?);
            }
        }
        if store.lists()?.withdrawn_ids().is_empty() {
            // A bare id is taken over only where it can hide nobody.
            for theirs in backups.iter().flat_map(Store::lists) {
                for id in theirs.bare_ids() {
                    if store.candidates(id)?.is_empty() {
                        store.update_lists(&lock, |lists| lists.add_withdrawn_id(id))?;
                    }
                }
            }
        }
        drop(lock);
        (store.open_copies(&self.every_copy()).iter().chain(backups))
            .filter(|copy| copy.lists().is_ok())
            .try_for_each(|copy| self.learn_from(copy))
    }

    fn restore_session(
        &self,
        pieces: &Pieces<'_>,
        neighbours: &[PathBuf],
        done: &mut Restoration,
    ) -> Result<(), Problem> {
        let (store, own) = (&self.store, pieces.own.map(|own| own.folder.as_path()));
        let held = || pieces.own.iter().chain(&pieces.copies);
        let lock = store.lock()?;
        // Before it is read, so that no vote is added meanwhile.
        let identity = held().rev().find_map(|held| held.identity.as_ref());
        let claim = identity
            .map(|identity| store.claim_id(&identity.participant, &lock))
            .transpose()?;
        let folders: Vec<_> = held().map(|held| held.folder.as_path()).collect();
        let salvaged = salvage(&folders, neighbours)?;
        let (files, lists) = (&salvaged.files, store.lists()?);
        if lists.hides(files.identity()) || own.is_some_and(|own| files.are_all_in(own)) {
            return Ok(());
        }
        let aside = match own {
            Some(own) => store.replace(own, files, &lock)?,
            None => store.put(files, None, false, &lock).map(|_| None)?,
        };
        drop((lock, claim));
        let id = lists.id_of(files.identity());
        let source = (pieces.copies.first()).map_or("what is intact here".into(), |copy| {
            copy.folder.display().to_string()
        });
        let kept = aside.map(|aside| format!(" What it replaced is in {}.", aside.display()));
        let sentence = format!("Restored {id} from {source}.{}", kept.unwrap_or_default());
        done.restored.push(sentence);
        if salvaged.new_gaps > 0 {
            let lines = count(salvaged.new_gaps, "line");
            done.problems.push(Problem::new(
                format!("participant {id}"),
                format!("no copy that was reached has {lines} of theirs intact"),
                "Their other answers count. If a backup turns up, `shoal restore` fills the gap.",
            ));
        }
        Ok(())
    }

    fn restore_side_files(
        &self,
        mut own: Inventory,
        backups: &[Store],
        copies: &[Inventory],
        done: &mut Restoration,
    ) -> Result<(), Problem> {
        let (lock, mut ids) = (self.store.lock()?, 0);
        // Under the lock, so that no id follows its owner's withdrawal.
        own.lists = self.store.lists()?;
        for (backup, copy) in backups.iter().zip(copies) {
            let lost = |difference| match difference {
                Difference::FileLost(file) => Some(SideFile::clone(file)),
                _ => None,
            };
            for file in Vec::from_iter(reconcile(&own, copy, None).into_iter().filter_map(lost)) {
                self.store.take(&file, backup)?;
                ids += usize::from(matches!(file, SideFile::RecruiterId(_)));
                if let SideFile::Recording(_) | SideFile::Media(_) = file {
                    let (path, source) = (self.store.path_of(&file), backup.folder().display());
                    done.restored
                        .push(format!("Restored {} from {source}.", path.display()));
                }
                own.side_files.insert(file);
            }
        }
        drop(lock);
        if ids > 0 {
            let sentence = format!("Restored the recruiter's id of {}.", count(ids, "session"));
            done.restored.push(sentence);
        }
        Ok(())
    }
}

/// By the results' own folder, or else by the session's key. Notes in `done` what it leaves.
fn wanted_sessions<'a>(
    own: &'a Inventory,
    copies: &'a [Inventory],
    takes_all: impl Fn(&Inventory) -> bool,
    done: &mut Restoration,
) -> BTreeMap<String, Pieces<'a>> {
    let (mut wanted, mut of_others) = (BTreeMap::<_, Pieces<'_>>::new(), HashSet::new());
    let mut want = |own: Option<&'a Held>, copy: Option<&'a Held>| {
        let own_name = own.map(|own| own.folder.display().to_string());
        let identity = copy.and_then(|copy| copy.identity.as_ref());
        let name = own_name
            .or(identity.map(|identity| format!("{} {}", identity.participant, identity.token)));
        let pieces = wanted.entry(name.unwrap_or_default()).or_default();
        pieces.own = own;
        pieces.copies.extend(copy);
    };
    for inventory in copies {
        for difference in reconcile(own, inventory, None) {
            match difference {
                Difference::Incomplete { own, copy } => want(Some(own), copy),
                // A damaged copy may still have lines that the results have lost.
                Difference::NotCopied { own, copy }
                    if copy.is_some_and(|copy| copy.has_lines_unknown_to(own)) =>
                {
                    want(Some(own), copy);
                }
                Difference::Diverged { copy, file } => {
                    done.problems.push(differs(&copy.folder.join(file)))
                }
                Difference::OfAnotherStation(copy) if !takes_all(inventory) => {
                    of_others.insert(copy.key());
                }
                Difference::Lost(copy) | Difference::OfAnotherStation(copy)
                    if !copy.is_hidden_by(&inventory.lists) =>
                {
                    want(None, Some(copy))
                }
                Difference::WithdrawnButInCopy(copy, Identity { participant, token }) => {
                    done.warnings.push(Problem::new(
                        copy.folder.display(),
                        "this participant has withdrawn, but is still here",
                        format!(
                            "Erase them with: shoal withdraw \"{participant}\" --session {token}"
                        ),
                    ));
                }
                _ => {}
            }
        }
    }
    for held in &own.sessions {
        if held.damage().is_some() && !held.is_hidden_by(&own.lists) {
            want(Some(held), None);
        }
    }
    let taken = wanted.values().flat_map(|pieces| &pieces.copies);
    let restored: HashSet<_> = taken.map(|copy| copy.key()).collect();
    done.of_others = of_others.difference(&restored).count();
    wanted
}
