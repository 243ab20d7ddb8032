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
            let (lock, sessions) = (
                store.lock()?,
                store.folders_of(|found| found.key() == identity.key())?,
            );
            found.extend(sessions.into_iter().map(|(folder, _)| folder));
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
            self.erasure
                .remaining
                .extend(erase_session(&folder, &person).err());
            if folder.exists() {
                traces
                    .files
                    .extend(self.marks.search(&folder, &others, usize::MAX).files);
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
            match person.token.is_none() && lists.id_of(&namesake).key() == id.key() {
                true => self
                    .erasure
                    .remaining
                    .push(maybe_withdrawn(&folder, &namesake, &id, &results)),
                false => self.erasure.warnings.push(left_alone(&folder, &namesake)),
            }
        }
        self.settle(traces, Evidence::None);
        let (place, has_deleted) = (
            store.folder().display(),
            found.iter().any(|folder| !folder.join(VOTES).exists()),
        );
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
                self.settle(
                    self.marks.search(&place, &self.searched, usize::MAX),
                    Evidence::None,
                );
                self.searched.push(place);
            }
        }
    }

    /// The files here are the user's own.
    pub(super) fn study_folder(&mut self, folder: PathBuf) {
        let mut traces = self
            .marks
            .search(&folder, &self.searched, MAX_STUDY_ENTRIES);
        self.erasure.warnings.extend(traces.is_cut_short.then(|| {
            Problem::new(
                folder.display(),
                format!("only the top {MAX_STUDY_ENTRIES} files here were searched for copies of your own"),
                "If you have copied an export or a report deep into this folder, see to it yourself.",
            )
        }));
        // Shoal deletes only what a killed export of this person left.
        traces
            .temporary
            .retain(|file| self.marks.why_file_may_hold_them(file).is_some());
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
                let mut traces = self.marks.search(&file, &[], 1);
                traces
                    .temporary
                    .retain(|file| self.marks.why_file_may_hold_them(file).is_some());
                traces
                    .files
                    .retain(|(_, reason)| reason.evidence() == Evidence::Proof);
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
        let Self {
            marks,
            outputs,
            erasure,
            ..
        } = self;
        traces
            .temporary
            .iter()
            .for_each(|file| erasure.remove(file));
        let sessions = traces
            .sessions
            .into_iter()
            .map(|folder| (folder, Reason::Session));
        let next_step = "Look at it. Then delete it, or take them out of it.";
        for (path, reason) in traces.files.into_iter().chain(sessions) {
            let problem = || {
                Problem::new(
                    path.display(),
                    format!("{} may still be in here: {reason}", marks.id),
                    next_step,
                )
            };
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
