//! Takes a person out of the exports and reports that Shoal has written, and never touches one that
//! someone has worked on.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::text::{count, unguard_formula};
use shoal_files::disk;
use shoal_files::paths::{self, resolve};
use shoal_session::columns::{PARTICIPANT, SESSION_TOKEN};

use super::{Copies, Erasure, Withdrawal};
use crate::folder::traces::{Marks, contains_any};
use crate::folder::{Output, OutputKind, Outputs, Store, exports_folder, holder};

pub(super) struct OutputEraser<'a> {
    store: &'a Store,
    withdrawal: &'a Withdrawal,
    outputs: Outputs,
    /// The files that have been dealt with or named.
    handled: BTreeSet<PathBuf>,
    /// The hashes of the unchanged ones that were found.
    found: BTreeSet<String>,
    /// Those that are no longer where they were written.
    gone: Vec<Output>,
}

impl<'a> OutputEraser<'a> {
    pub(super) fn new(store: &'a Store, copies: &[Store], withdrawal: &'a Withdrawal) -> Self {
        Self {
            store,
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
            known
                .entry(record.bytes)
                .or_default()
                .extend(record.sha256.clone());
        }
        known
    }

    pub(super) fn has_handled(&self, path: &Path) -> bool {
        self.handled.contains(&resolve(path))
    }

    /// Such as an export that has only a namesake, or one that the user has cleared.
    pub(super) fn is_known_to_be_free(&self, path: &Path) -> bool {
        let content = self
            .outputs
            .latest_at(path)
            .and_then(|_| fs::read(path).ok());
        let record = content.and_then(|content| self.outputs.with_content(&content));
        record.is_some_and(|record| !record.holds(&self.withdrawal.person))
    }

    /// Looks at each place where one that holds them was written.
    pub(super) fn erase_recorded(&mut self, marks: &Marks, erasure: &mut Erasure) {
        self.adopt_unrecorded_reports();
        let paths: BTreeSet<_> = self
            .holding_them()
            .flat_map(|record| record.path.clone())
            .collect();
        for path in paths {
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
            if self
                .outputs
                .latest_at(&file)
                .or(self.outputs.with_content(&content))
                .is_none()
            {
                let everyone = self
                    .store
                    .folders_of(|_| true)
                    .unwrap_or_default()
                    .into_iter();
                let everyone = everyone
                    .map(|(_, identity)| identity)
                    .chain(self.withdrawal.person.identity());
                let holders = everyone.map(|identity| holder(&identity)).collect();
                let mut record = Output::new(OutputKind::Report, holders, Vec::new());
                record.is_edited = true;
                // If this fails, it is adopted again the next time.
                let _ = self
                    .outputs
                    .add(record.at(Some(&file), Some(&content)), self.store);
            }
        }
    }

    pub(super) fn erase_at(&mut self, path: &Path, marks: &Marks, erasure: &mut Erasure) {
        let (content, id) = (fs::read(path), &self.withdrawal.id);
        let as_recorded = content
            .as_ref()
            .ok()
            .and_then(|content| self.outputs.with_content(content));
        let is_unchanged = as_recorded.is_some_and(|record| !record.is_edited);
        let record = as_recorded.or(self.outputs.latest_at(path));
        let Some(record) = record.filter(|record| record.holds(&marks.person)).cloned() else {
            return;
        };
        let (cause, next_step) = match content {
            Ok(content) if is_unchanged => return self.erase_unchanged(path, &content, &record, marks, erasure),
            Ok(content) if content.is_empty() || self.has_only_others(path, &content, &record, marks) => return,
            Ok(_) if record.kind == OutputKind::Report => (
                "this report is made of their votes, and is not as Shoal wrote it, so it was left as it is".into(),
                "Delete it, or put the results of a new report in it",
            ),
            Ok(_) => (
                "this export has been edited, so it was left as it is".into(),
                "Delete it, or take their rows out of it",
            ),
            Err(error) if path.exists() => (format!("it cannot be read ({error})"), "Close any program that has it open, or delete it"),
            Err(_) if record.is_on_another_drive && !paths::parent(path).exists() => (
                "Shoal wrote this to a drive that cannot be reached now".into(),
                "Connect the drive, or make sure that the file is gone",
            ),
            Err(_) => return self.gone.push(record),
        };
        erasure.remaining.push(Problem::new(
            path.display(),
            format!("{id} may still be in here: {cause}"),
            format!("{next_step}. If it is free of them and is still named, run: shoal withdraw \"{id}\" --cleared \"{}\"", path.display()),
        ));
        erasure.uncleared.push(path.to_owned());
        self.handled.insert(resolve(path));
    }

    /// Whether an edited table still tells whose each row is, and has none of theirs.
    fn has_only_others(&self, path: &Path, content: &[u8], record: &Output, marks: &Marks) -> bool {
        let others = self
            .store
            .folders_of(|identity| record.holders.contains(&holder(identity)));
        let tokens: Vec<_> = others
            .iter()
            .flatten()
            .map(|(_, identity)| identity.token.digits())
            .collect();
        record.kind != OutputKind::Report
            && marks.why_file_may_hold_them(path).is_none()
            && contains_any(content, &tokens)
    }

    fn erase_unchanged(
        &mut self,
        path: &Path,
        content: &[u8],
        record: &Output,
        marks: &Marks,
        erasure: &mut Erasure,
    ) {
        let (id, rest) = (&self.withdrawal.id, record.without(&marks.person));
        self.handled.insert(resolve(path));
        self.found.extend(record.sha256.clone());
        // The others' rows stay, since this may be the only copy of some. The record comes first,
        // so that no crash leaves a file that Shoal does not know.
        let table = (record.kind == OutputKind::VoteTable).then(|| without_rows_of(content, marks));
        if let Some(table) = table.flatten()
            && self
                .outputs
                .add(rest.at(Some(path), Some(&table)), self.store)
                .is_ok()
            && disk::write_atomically(&resolve(path), &table).is_ok()
        {
            if table != content {
                erasure
                    .done
                    .push(format!("Took the rows of {id} out of {}.", path.display()));
            }
        } else if erasure.remove(&resolve(path)) {
            erasure.done.push(format!(
                "Deleted {}, which held {id}. Shoal can make it again.",
                path.display()
            ));
            let nothing = Output::new(record.kind, BTreeSet::new(), record.sources.clone());
            // Without this, a later withdrawal only warns that the file is gone.
            let _ = self.outputs.add(nothing.at(Some(path), None), self.store);
        }
    }

    /// Tells of those that were downloaded, piped, moved or deleted, and were not found by their hash.
    pub(super) fn warn_of_the_unreachable(&self, erasure: &mut Erasure) {
        let id = &self.withdrawal.id;
        let is_unfound = |record: &&Output| {
            record
                .sha256
                .as_ref()
                .is_none_or(|hash| !self.found.contains(hash))
        };
        for path in self
            .gone
            .iter()
            .filter(is_unfound)
            .flat_map(|record| &record.path)
        {
            erasure.warnings.push(Problem::new(
                path.display(),
                format!("Shoal wrote a file here that held {id}, and it is no longer there"),
                "If you moved it or sent it on, delete it there.",
            ));
        }
        let handed_out: Vec<_> = self
            .holding_them()
            .filter(|record| record.path.is_none())
            .filter(is_unfound)
            .collect();
        if let Some(latest) = handed_out.last() {
            erasure.warnings.push(Problem::new(
                format!("participant {id}"),
                format!(
                    "they are in {} that went to a browser or another program, the latest on {}",
                    count(handed_out.len(), "file"),
                    latest.time.format("%-d %b %Y at %H:%M")
                ),
                "Shoal cannot reach those. Delete them, and make them again.",
            ));
        }
    }
}

/// Every other byte stays as it was. None if it is not a vote table after all.
fn without_rows_of(table: &[u8], marks: &Marks) -> Option<Vec<u8>> {
    let (column, theirs) = match &marks.person.token {
        Some(token) => (SESSION_TOKEN.name(), token.to_string()),
        None => (PARTICIPANT.name(), marks.id.key()),
    };
    let (mut reader, mut row) = (csv::Reader::from_reader(table), csv::StringRecord::new());
    let place = reader
        .headers()
        .ok()?
        .iter()
        .position(|name| name == column)?;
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
    /// Takes the user's word that an export or report no longer holds this person.
    pub fn note_cleared(&self, withdrawal: &Withdrawal, file: &Path) -> Result<(), Problem> {
        let copies: Vec<_> = withdrawal
            .copies()
            .iter()
            .flat_map(|copy| self.store.open_copy(copy))
            .collect();
        let (mut outputs, content) = (Outputs::of(&self.store, &copies), fs::read(file).ok());
        let refuse = |cause: String, next_step| Err(Problem::new(file.display(), cause, next_step));
        let Some(record) = outputs.latest_at(file) else {
            return refuse(
                "Shoal has no record of writing this file".into(),
                "Give the path as the withdrawal printed it.",
            );
        };
        let token = Vec::from_iter(withdrawal.person.token.iter().map(|token| token.digits()));
        if let Some(content) = &content {
            if outputs
                .with_content(content)
                .is_some_and(|record| !record.is_edited)
            {
                return Ok(());
            } else if contains_any(content, &token) {
                return refuse(
                    format!("it still has rows of {}", withdrawal.id),
                    "Take them out of it, or delete the file.",
                );
            }
        }
        let mut cleared = record
            .without(&withdrawal.person)
            .at(Some(file), content.as_deref());
        cleared.is_edited = true;
        outputs.add(cleared, &self.store)
    }
}
