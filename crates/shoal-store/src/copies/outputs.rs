//! Takes a person out of the exports and reports that Shoal has written, and never touches one that
//! someone has worked on.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::text::{count, unguard_formula};
use shoal_base::{Cause, Problem, Remedy};
use shoal_files::disk;
use shoal_files::paths::{self, resolve};
use shoal_session::columns::{PARTICIPANT, SESSION_TOKEN};

use super::{Copies, Erasure, Withdrawal};
use crate::folder::traces::{Marks, is_temporary, tokens_in};
use crate::folder::{Output, OutputKind, Outputs, Person, Store, exports_folder, holder};

const MAX_NAMED: usize = 5;

pub(super) struct OutputEraser<'a> {
    store: &'a Store,
    copies: &'a [Store],
    withdrawal: &'a Withdrawal,
    outputs: Outputs,
    /// The files that have been dealt with or named.
    handled: BTreeSet<PathBuf>,
    /// The hashes of the unchanged ones that were found in a new place.
    found: BTreeSet<String>,
    /// Those that are no longer where they were written.
    gone: Vec<Output>,
}

impl<'a> OutputEraser<'a> {
    pub(super) fn new(store: &'a Store, copies: &'a [Store], withdrawal: &'a Withdrawal) -> Self {
        Self {
            store,
            copies,
            withdrawal,
            outputs: Outputs::of(store, copies),
            handled: BTreeSet::new(),
            found: BTreeSet::new(),
            gone: Vec::new(),
        }
    }

    fn holding_them(&self) -> impl Iterator<Item = &Output> {
        (self.outputs.records.iter()).filter(|record| record.holds(&self.withdrawal.person))
    }

    /// The hashes, by length, by which a search knows a copy of an output that holds them.
    pub(super) fn known_contents(&self) -> HashMap<u64, Vec<String>> {
        let mut known = HashMap::<_, Vec<_>>::new();
        for record in self.holding_them().filter(|record| !record.is_edited) {
            let hashes = known.entry(record.bytes).or_default();
            hashes.extend(record.sha256.clone());
        }
        known
    }

    pub(super) fn has_handled(&self, path: &Path) -> bool {
        self.handled.contains(&resolve(path))
    }

    /// Such as an export that has only a namesake, or one that the user has cleared.
    pub(super) fn is_known_to_be_free(&self, path: &Path) -> bool {
        let latest = self.outputs.latest_at(path);
        let content = latest.and_then(|_| fs::read(path).ok());
        let record = content.and_then(|content| self.outputs.with_content(&content));
        record.is_some_and(|record| !record.holds(&self.withdrawal.person))
    }

    /// Looks at each place where one that holds them was written.
    pub(super) fn erase_recorded(&mut self, marks: &Marks, erasure: &mut Erasure) {
        self.adopt_unrecorded_reports();
        let written = self.holding_them().flat_map(|record| record.path.clone());
        for path in BTreeSet::from_iter(written) {
            self.erase_at(&path, marks, erasure);
        }
        erasure.remaining.extend(self.outputs.damaged.iter().map(|file| {
            Problem::new(
                file.display(),
                format!("this record of an export or report is damaged, and that file may hold {}", self.withdrawal.id),
                "Open it in a text editor to see which file it names. Delete that file, and then the record.",
            )
        }));
    }

    /// A report names few ids, so no search finds one that an earlier release wrote.
    fn adopt_unrecorded_reports(&mut self) {
        let is_report = |file: &PathBuf| {
            file.extension()
                .is_some_and(|end| end == "html" || end == "docx")
        };
        let files = paths::entries(&exports_folder(&paths::absolute(self.store.folder())));
        for file in files.into_iter().filter(is_report) {
            let Ok(content) = fs::read(&file) else {
                continue;
            };
            let outputs = &mut self.outputs;
            if outputs.latest_at(&file).is_none() && outputs.with_content(&content).is_none() {
                let record = of_unknown_origin(self.store, &self.withdrawal.person);
                // If this fails, it is adopted again the next time.
                let _ = outputs.add(record.at(Some(&file), Some(&content)), self.store);
            }
        }
    }

    pub(super) fn erase_at(&mut self, path: &Path, marks: &Marks, erasure: &mut Erasure) {
        let content = fs::read(path);
        let bytes = content.as_ref().ok();
        let as_recorded = bytes.and_then(|bytes| self.outputs.with_content(bytes));
        let is_unchanged = as_recorded.is_some_and(|record| !record.is_edited);
        let record = as_recorded.or(self.outputs.last_holding(path, &marks.person));
        let Some(record) = record.filter(|record| record.holds(&marks.person)).cloned() else {
            return;
        };
        let (cause, next_step): (Cause, Remedy) = match content {
            Ok(content) if is_unchanged => {
                self.handled.insert(resolve(path));
                // One that lies where it was written says nothing of a twin that has gone.
                if self.outputs.last_holding(path, &marks.person).is_none() {
                    self.found.extend(record.sha256.clone());
                }
                match self.erase_unchanged(path, &content, &record, marks) {
                    Ok(done) => return erasure.done.extend(done),
                    Err(problem) => (problem.cause, problem.next_step),
                }
            }
            Ok(content) if content.is_empty() || self.has_only_others(path, &content, &record, marks) => return,
            Ok(_) if record.kind == OutputKind::Report => (
                "this report may include their answers. Shoal has no record of writing this version of it, so it was left alone".into(),
                "Delete it, or replace its results with those from a new report.".into(),
            ),
            Ok(_) => (
                "this export has been edited, so it was left as it is".into(),
                "Delete it, or take their rows out of it.".into(),
            ),
            Err(error) if path.exists() => (
                format!("it cannot be read ({error})").into(),
                "Close any program that has it open, or delete it.".into(),
            ),
            Err(_) if self.outputs.latest_at(path).is_some_and(|latest| latest.sha256.is_none()) => return,
            Err(_) if self.may_be_unplugged(path, &record) => (
                "Shoal wrote this to a folder or drive that cannot be reached now".into(),
                "Connect the drive, or make sure that the file is gone.".into(),
            ),
            Err(_) => return self.gone.push(record),
        };
        erasure.name_file(path, &marks.id, cause, next_step);
        self.handled.insert(resolve(path));
    }

    /// Of a file that is not there. An empty mount point may be left where its drive was.
    fn may_be_unplugged(&self, path: &Path, record: &Output) -> bool {
        let study = self.store.study_folder();
        let is_in_study = study.is_some_and(|study| path.starts_with(resolve(&study)));
        (!paths::parent(path).exists() && !is_in_study)
            || (record.is_on_another_drive && paths::on_same_drive(path, self.store.folder()))
    }

    /// The files of the same type beside each that held them, which may be copies or earlier versions.
    pub(super) fn neighbours(&self) -> BTreeSet<PathBuf> {
        let written = self.holding_them().flat_map(|record| &record.path);
        let places = written.map(|path| (paths::parent(path), path.extension()));
        let mut files = BTreeSet::new();
        for (folder, extension) in BTreeSet::from_iter(places) {
            // A killed export leaves its work beside the file that it was to be.
            files.extend(paths::entries(folder).into_iter().filter(|file| {
                file.is_file() && (file.extension() == extension || is_temporary(file))
            }));
        }
        files
    }

    /// Whether an edited table still tells whose each row is, and has none of theirs.
    fn has_only_others(&self, path: &Path, content: &[u8], record: &Output, marks: &Marks) -> bool {
        record.kind != OutputKind::Report
            && marks.why_file_may_hold_them(path).is_none()
            && !tokens_in(content).is_empty()
    }

    /// Whether the results and their copies have everyone else who is in it.
    fn can_be_made_again(&self, record: &Output) -> bool {
        let sources = self.store.open_copies(&record.sources);
        let mut missing = record.holders.clone();
        for store in [self.store].into_iter().chain(self.copies).chain(&sources) {
            let lists = store.lists().unwrap_or_default();
            for identity in store.everyone().iter().chain(lists.withdrawn_sessions()) {
                missing.remove(&holder(identity));
            }
        }
        missing.is_empty()
    }

    /// Returns a sentence on what it did, if anything.
    fn erase_unchanged(
        &mut self,
        path: &Path,
        content: &[u8],
        record: &Output,
        marks: &Marks,
    ) -> Result<Option<String>, Problem> {
        let (id, rest, target) = (&marks.id, record.without(&marks.person), resolve(path));
        let mut rewrite = || {
            let table =
                (record.kind == OutputKind::VoteTable).then(|| without_rows_of(content, marks));
            let table = table.flatten().ok_or_else(|| {
                Problem::new(
                    path.display(),
                    "it may be the only copy of someone else's votes, so it was left as it is",
                    "Take their rows out of it, or delete it.",
                )
            })?;
            // The record comes first, so that no crash leaves a file that Shoal does not know.
            self.outputs
                .add(rest.at(Some(path), Some(&table)), self.store)?;
            disk::write_atomically(&target, &table)
                .map_err(|error| Problem::io(path, "rewrite it", &error))?;
            Ok((table != content)
                .then(|| format!("Took the rows of {id} out of {}.", path.display())))
        };
        let rewritten = rewrite();
        if rewritten.is_ok()
            || (record.kind != OutputKind::Report && !self.can_be_made_again(&rest))
        {
            return rewritten;
        }
        disk::remove(&target).map_err(|error| Problem::io(path, "delete it", &error))?;
        let nothing = Output::new(record.kind, BTreeSet::new(), record.sources.clone());
        // Without this, a later withdrawal only warns that the file is gone.
        let _ = self.outputs.add(nothing.at(Some(path), None), self.store);
        Ok(Some(format!(
            "Deleted {}, which held {id}. Make it again if you need it.",
            path.display()
        )))
    }

    /// Tells of those that were downloaded, piped, moved or deleted, and were not found by their hash.
    pub(super) fn warn_of_the_unreachable(&self, erasure: &mut Erasure) {
        let place = format!("participant {}", self.withdrawal.id);
        let is_found = |hash: &String| self.found.contains(hash);
        let is_unfound = |record: &&Output| !record.sha256.iter().any(is_found);
        let mut gone: Vec<_> = self.gone.iter().filter(is_unfound).collect();
        gone.sort_by_key(|record| Reverse(record.sequence));
        if !gone.is_empty() {
            let latest = gone.iter().flat_map(|record| &record.path).take(MAX_NAMED);
            let names = String::from_iter(latest.map(|path| format!("\n    {}", path.display())));
            let files = count(gone.len(), "file");
            erasure.warnings.push(Problem::new(
                &place,
                format!(
                    "they were in {files} that Shoal wrote and cannot find now, such as:{names}"
                ),
                "If you moved one or sent it on, delete it there.",
            ));
        }
        if self.store.has_unrecorded_outputs() {
            erasure.warnings.push(Problem::new(
                &place,
                "an earlier version of Shoal has used these results, and kept no record of its exports and reports",
                "If you still have any that it made, delete them, and make them again.",
            ));
        }
        let mut handed_out: Vec<_> = self.holding_them().filter(is_unfound).collect();
        handed_out.retain(|record| record.path.is_none());
        if let Some(latest) = handed_out.last() {
            erasure.warnings.push(Problem::new(
                &place,
                format!(
                    "they are in {} that Shoal sent to a browser or piped to another program, the latest on {}",
                    count(handed_out.len(), "output"),
                    latest.time.format("%-d %b %Y at %H:%M")
                ),
                "If you kept any of them, delete it, and make it again.",
            ));
        }
    }
}

/// Stands for a file that Shoal has no record of, and that may hold anyone.
fn of_unknown_origin(store: &Store, person: &Person) -> Output {
    let everyone = store.everyone().into_iter().chain(person.identity());
    let holders = everyone.map(|identity| holder(&identity)).collect();
    let mut record = Output::new(OutputKind::Report, holders, Vec::new());
    record.is_edited = true;
    record
}

/// Every other byte stays as it was. None if it is not a vote table after all.
fn without_rows_of(table: &[u8], marks: &Marks) -> Option<Vec<u8>> {
    let (column, theirs) = match &marks.person.token {
        Some(token) => (SESSION_TOKEN.name(), token.to_string()),
        None => (PARTICIPANT.name(), marks.id.key()),
    };
    let (mut reader, mut row) = (csv::Reader::from_reader(table), csv::StringRecord::new());
    let headers = reader.headers().ok()?;
    let place = headers.iter().position(|name| name == column)?;
    let mut start = reader.position().byte() as usize;
    let mut kept = table[..start].to_vec();
    while reader.read_record(&mut row).ok()? {
        let end = reader.position().byte() as usize;
        if shoal_base::name::fold(unguard_formula(row.get(place)?)) != theirs {
            kept.extend(&table[start..end]);
        }
        start = end;
    }
    Some(kept)
}

impl Copies {
    /// Takes the user's word that a file does not hold this person.
    pub fn note_cleared(&self, withdrawal: &Withdrawal, file: &Path) -> Result<(), Problem> {
        let (store, person) = (&self.store, &withdrawal.person);
        let copies = store.open_copies(withdrawal.copies());
        let (mut outputs, content) = (Outputs::of(store, &copies), fs::read(file).ok());
        let refuse = |cause: &str, next_step| Err(Problem::new(file.display(), cause, next_step));
        let holding = outputs.last_holding(file, person);
        let record = holding.or(outputs.latest_at(file)).cloned();
        if let Some(content) = &content {
            // The withdrawal sees to it by itself.
            if (outputs.with_content(content)).is_some_and(|record| !record.is_edited) {
                return Ok(());
            }
            if (person.token.iter()).any(|token| tokens_in(content).contains(token)) {
                let cause = format!("it still has rows of {}", withdrawal.id);
                return refuse(&cause, "Take them out of it, or delete the file.");
            }
        } else if record.is_none() {
            let next_step = "Give the path as the withdrawal printed it.";
            return refuse("there is no such file", next_step);
        }
        let record = record.unwrap_or_else(|| of_unknown_origin(store, person));
        let mut cleared = record.without(person).at(Some(file), content.as_deref());
        cleared.is_edited = true;
        outputs.add(cleared, store).map(drop)
    }
}
