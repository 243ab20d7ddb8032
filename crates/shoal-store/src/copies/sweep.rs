//! Goes through folders for one person: it deletes what Shoal wrote of them, and names the rest.

use std::mem::take;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths::{self, resolve};

use super::Erasure;
use super::outputs::OutputEraser;
use crate::folder::layout::VOTES;
use crate::folder::namesakes::{left_alone, maybe_withdrawn};
use crate::folder::traces::{Evidence, Marks, Reason, Traces};
use crate::folder::{Store, erase_session, exports_folder};

/// A study may lie in a large folder, such as a home, of which only the top is searched.
const MAX_STUDY_ENTRIES: usize = 5_000;

pub(super) struct Sweep<'a> {
    pub(super) marks: Marks,
    pub(super) outputs: OutputEraser<'a>,
    /// It starts as the results folder and its copies, which may lie inside each other.
    pub(super) searched: Vec<PathBuf>,
    /// Those of them that had nothing of this person.
    pub(super) untouched: Vec<PathBuf>,
    pub(super) erasure: Erasure,
}

impl Sweep<'_> {
    pub(super) fn results_folder(&mut self, store: &Store) -> Result<(), Problem> {
        let (id, person) = (self.marks.id.clone(), self.marks.person.clone());
        let (results, before) = (self.searched[0].clone(), self.erasure.remaining.len());
        let mut found = Vec::new();
        if let Some(identity) = person.identity() {
            let lock = store.lock()?;
            found = store.copies_of(&identity)?;
            // A namesake's running session is no obstacle.
            let claim = (!found.is_empty())
                .then(|| store.claim_id(&person.shown, &lock))
                .transpose()?;
            store.begin_erasure(&person)?;
            store.erase(&identity, &lock)?;
            drop((lock, claim));
        }
        // With no lock, since it takes a while and others are taking part.
        let mut others = self.searched.clone();
        others.retain(|folder| resolve(folder) != resolve(store.folder()));
        let mut traces = self.marks.search(store.folder(), &others, usize::MAX);
        if store.folder() == results && person.token.is_none() {
            traces.sessions.extend(store.unidentified_folder(&id)?);
        }
        let lock = store.lock()?;
        for folder in take(&mut traces.sessions) {
            let failure = erase_session(&folder, &person).err();
            self.erasure.remaining.extend(failure);
            if folder.exists() {
                let left = self.marks.search(&folder, &others, usize::MAX);
                traces.files.extend(left.files);
            }
            found.push(folder);
        }
        // While the lock is held, no other program is writing these.
        take(&mut traces.temporary)
            .iter()
            .for_each(|file| self.erasure.remove(file));
        // Last, since the deleting may have made the room for it.
        let lists = store.update_lists(&lock, |_| {})?;
        drop(lock);
        // The results' own record stands for all that is left anywhere. A study's usual folder keeps
        // one too, since it is opened when the folder that was chosen instead is unplugged.
        if store.folder() != results && person.token.is_some() && store.study_folder().is_none() {
            store.end_erasure(&person)?;
        }
        for (folder, namesake) in take(&mut traces.namesakes) {
            if person.token.is_none() && lists.id_of(&namesake).key() == id.key() {
                let doubt = maybe_withdrawn(&folder, &namesake, &id, &results);
                self.erasure.remaining.push(doubt);
            } else {
                self.erasure.warnings.push(left_alone(&folder, &namesake));
            }
        }
        self.settle(traces, Evidence::None);
        let place = store.folder().display();
        let has_deleted = found.iter().any(|folder| !folder.join(VOTES).exists());
        match (self.erasure.remaining.len() == before, has_deleted) {
            (true, true) => self.erasure.done.push(format!("Erased {id} from {place}.")),
            (true, false) => self.untouched.push(store.folder().to_owned()),
            (false, true) => self.erasure.done.push(format!(
                "Deleted the session of {id} in {place}, but more may be left there."
            )),
            (false, false) => {}
        }
        Ok(())
    }

    /// Shoal's own exports folder, and copies such as `NAME - Copy` and `NAME.zip`.
    pub(super) fn beside(&mut self, results: &Path) {
        let results = paths::absolute(results);
        for place in paths::entries(paths::parent(&results)) {
            let name = paths::name(&place);
            let is_copy = name
                .strip_prefix(&paths::name(&results))
                .is_some_and(|rest| rest.starts_with([' ', '.', '(']));
            if (is_copy || place == exports_folder(&results)) && self.is_new(&place) {
                let traces = self.marks.search(&place, &self.searched, usize::MAX);
                self.settle(traces, Evidence::None);
                self.searched.push(place);
            }
        }
    }

    /// Among the user's own files, Shoal deletes only what a killed export of this person left.
    fn search_user_s_files(&self, root: &Path, skipped: &[PathBuf], max_entries: usize) -> Traces {
        let mut traces = self.marks.search(root, skipped, max_entries);
        (traces.temporary).retain(|file| self.marks.why_file_may_hold_them(file).is_some());
        traces
    }

    pub(super) fn study_folder(&mut self, folder: PathBuf) {
        let mut traces = self.search_user_s_files(&folder, &self.searched, MAX_STUDY_ENTRIES);
        self.erasure.warnings.extend(traces.is_cut_short.then(|| {
            Problem::new(
                folder.display(),
                format!("only the top {MAX_STUDY_ENTRIES} files here were searched for copies of your own"),
                "If you have copied an export or a report deep into this folder, check that copy yourself.",
            )
        }));
        traces
            .files
            .retain(|(file, reason)| reason.evidence() > Evidence::None && self.is_new(file));
        self.settle(traces, Evidence::Proof);
        self.searched.push(folder);
    }

    /// After the study's folder, so that no file is named twice.
    pub(super) fn beside_outputs(&mut self) {
        let searched: Vec<_> = self.searched.iter().map(|folder| resolve(folder)).collect();
        for file in self.outputs.neighbours() {
            let is_searched = searched.iter().any(|folder| file.starts_with(folder));
            if !is_searched && !self.outputs.has_handled(&file) {
                let mut traces = self.search_user_s_files(&file, &[], 1);
                (traces.files).retain(|(_, reason)| reason.evidence() == Evidence::Proof);
                self.settle(traces, Evidence::Proof);
            }
        }
    }

    fn is_new(&self, path: &Path) -> bool {
        self.searched
            .iter()
            .all(|done| resolve(done) != resolve(path))
    }

    /// A find keeps the erasure open if its evidence is `enough`, and is else a warning.
    fn settle(&mut self, traces: Traces, enough: Evidence) {
        let (marks, outputs, erasure) = (&self.marks, &mut self.outputs, &mut self.erasure);
        for file in &traces.temporary {
            erasure.remove(file);
        }
        let sessions = (traces.sessions.into_iter()).map(|folder| (folder, Reason::Session));
        let next_step = "Open it and check. Then delete it, or remove their data from it.";
        for (path, reason) in traces.files.into_iter().chain(sessions) {
            let cause = format!("{} may still be in here: {reason}", marks.id);
            let problem = || Problem::new(path.display(), cause, next_step);
            match reason {
                _ if outputs.has_handled(&path) => {}
                Reason::UnchangedOutput => outputs.erase_at(&path, marks, erasure),
                _ if outputs.is_known_to_be_free(&path) => {}
                _ if reason.evidence() < enough => erasure.warnings.push(problem()),
                _ if path.is_file() => erasure.name_file(&path, &marks.id, &reason, next_step),
                _ => erasure.remaining.push(problem()),
            }
        }
    }
}
