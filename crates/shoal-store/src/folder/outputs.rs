//! `outputs/`: a record of each export and report, with its hash and whom it holds. Records are only
//! ever added, so a backup can simply take the ones that it lacks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shoal_base::{Problem, digest};
use shoal_files::paths::{self, resolve};

use super::layout::OUTPUTS;
use super::locks::id_claim;
use super::stations::COMPUTER;
use super::{Identity, Person, Store, own_text, write_inside};
use crate::clock::{self, Time};

/// Beside the results folder, so that a backup of that folder copies no export.
pub fn exports_folder(results: &Path) -> PathBuf {
    results.with_file_name(paths::name(results) + "-exports")
}

/// What a withdrawal can do with a file that is still as it was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutputKind {
    /// The vote table as CSV, from which one person's rows can be taken.
    VoteTable,
    /// It is removed.
    Workbook,
    /// It is removed, since it is made of everyone's votes.
    Report,
}

/// A file as it once was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Output {
    /// None for what was downloaded, or piped to another program.
    pub(crate) path: Option<PathBuf>,
    /// The same from the study's folder, so that the study can be moved.
    path_in_study: Option<PathBuf>,
    computer: String,
    pub(crate) is_on_another_drive: bool,
    /// None when it is gone.
    pub(crate) sha256: Option<String>,
    pub(crate) bytes: u64,
    pub(crate) kind: OutputKind,
    /// The user's work is in it, so Shoal never changes it.
    pub(crate) is_edited: bool,
    /// By [`holder`].
    pub(crate) holders: BTreeSet<String>,
    /// Every results folder that it was made from.
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) time: Time,
    /// Orders the records of one file, whatever the clock says.
    pub(crate) sequence: u64,
}

/// Stands for a session, and names nobody.
pub(crate) fn holder(identity: &Identity) -> String {
    let id = id_claim(&identity.participant);
    format!("{id}-{}", &identity.key()[..12])
}

impl Output {
    pub(crate) fn new(kind: OutputKind, holders: BTreeSet<String>, sources: Vec<PathBuf>) -> Self {
        Self {
            path: None,
            path_in_study: None,
            computer: COMPUTER.clone(),
            is_on_another_drive: false,
            sha256: None,
            bytes: 0,
            kind,
            is_edited: false,
            holders,
            sources,
            time: clock::now(),
            sequence: 0,
        }
    }

    /// The same with this place and content.
    pub(crate) fn at(&self, path: Option<&Path>, content: Option<&[u8]>) -> Self {
        Self {
            path: path.map(super::storable),
            computer: COMPUTER.clone(),
            sha256: content.map(digest::sha256),
            bytes: content.map_or(0, |content| content.len() as u64),
            time: clock::now(),
            ..self.clone()
        }
    }

    fn holders_for<'a>(&'a self, person: &Person) -> impl Iterator<Item = &'a String> + use<'a> {
        let start = (person.identity().as_ref()).map_or_else(|| id_claim(&person.shown), holder);
        self.holders
            .iter()
            .filter(move |holder| holder.starts_with(&start))
    }

    pub(crate) fn holds(&self, person: &Person) -> bool {
        self.holders_for(person).next().is_some()
    }

    pub(crate) fn without(&self, person: &Person) -> Self {
        Self {
            holders: &self.holders - &self.holders_for(person).cloned().collect(),
            ..self.clone()
        }
    }
}

/// The records of some folders, the oldest first.
#[derive(Default)]
pub(crate) struct Outputs {
    pub(crate) records: Vec<Output>,
    /// Records that cannot be read, so that nobody knows which file they were about.
    pub(crate) damaged: Vec<PathBuf>,
}

impl Outputs {
    /// Of `copies` only those that were made on this computer, since each other one answers for itself.
    pub(crate) fn of(own: &Store, copies: &[Store]) -> Self {
        let (mut records, mut damaged, mut read_names) = (Vec::new(), Vec::new(), BTreeSet::new());
        for store in [own].into_iter().chain(copies) {
            let study = store.study_folder().map(|folder| resolve(&folder));
            for file in paths::entries(&store.folder.join(OUTPUTS)) {
                // A copy of the whole study has the same records, and each means its own files.
                let name = paths::name(&file);
                if !name.ends_with(".json")
                    || name.starts_with('.')
                    || (study.is_none() && read_names.contains(&name))
                {
                    continue;
                }
                let json = own_text(&file).ok().filter(|json| file_name(json) == name);
                let Some(mut record) =
                    json.and_then(|json| serde_json::from_str::<Output>(&json).ok())
                else {
                    damaged.push(file);
                    continue;
                };
                if let Some((study, path)) = study.as_ref().zip(record.path_in_study.as_ref()) {
                    record.path = Some(study.join(path));
                }
                if store.folder == own.folder || record.computer == *COMPUTER {
                    records.push(record);
                }
                read_names.insert(name);
            }
        }
        damaged.retain(|file| !read_names.contains(&paths::name(file)));
        records.sort_by_key(|record| (record.sequence, record.time));
        Self { records, damaged }
    }

    /// The latest record of a file with this content, wherever it lies.
    pub(crate) fn with_content(&self, content: &[u8]) -> Option<&Output> {
        let sha256 = Some(digest::sha256(content));
        self.records.iter().rfind(|record| record.sha256 == sha256)
    }

    pub(crate) fn latest_at(&self, path: &Path) -> Option<&Output> {
        let path = Some(resolve(path));
        self.records.iter().rfind(|record| record.path == path)
    }

    /// The record to go by for a file that is not as any record has it, unless the user has cleared
    /// it of them. A later record may be of a rewrite that failed, so it proves nothing.
    pub(crate) fn last_holding(&self, path: &Path, person: &Person) -> Option<&Output> {
        let path = Some(resolve(path));
        let of_file = self.records.iter().filter(|record| record.path == path);
        (of_file.rev())
            .find(|record| record.holds(person) || record.is_edited)
            .filter(|record| record.holds(person))
    }

    /// Adds a record to `store`, and to each other folder that the file was made from. Returns why
    /// one of those others did not take it.
    pub(crate) fn add(
        &mut self,
        mut record: Output,
        store: &Store,
    ) -> Result<Option<Problem>, Problem> {
        let latest = self.records.iter().rfind(|old| {
            old.path == record.path && (old.path.is_some() || old.sha256 == record.sha256)
        });
        if latest.is_some_and(|old| {
            (&old.sha256, &old.holders, old.is_edited)
                == (&record.sha256, &record.holders, record.is_edited)
        }) {
            return Ok(None);
        }
        record.sequence = self.records.last().map_or(1, |last| last.sequence + 1);
        store.write_record(&record)?;
        let mut others = store.open_copies(&record.sources);
        others.retain(|other| resolve(&other.folder) != resolve(&store.folder));
        let written = others.iter().map(|other| other.write_record(&record));
        let failures = Vec::from_iter(written.filter_map(Result::err));
        self.records.push(record);
        Ok(failures.into_iter().next())
    }
}

/// The name is a checksum, so that a changed record is known as damaged.
fn file_name(json: &str) -> String {
    digest::code('o', json.as_bytes()) + ".json"
}

impl Store {
    fn write_record(&self, record: &Output) -> Result<(), Problem> {
        let (path, study) = (record.path.as_ref(), self.study_folder());
        let in_study = |(path, study): (&PathBuf, PathBuf)| {
            path.strip_prefix(resolve(&study)).ok().map(Path::to_owned)
        };
        let record = Output {
            path_in_study: path.zip(study).and_then(in_study),
            is_on_another_drive: path.is_some_and(|path| !paths::on_same_drive(path, &self.folder)),
            ..record.clone()
        };
        let json = serde_json::to_string_pretty(&record).expect("a record is plain data");
        let file = self.folder.join(OUTPUTS).join(file_name(&json));
        write_inside(&file, json.as_bytes())
    }
}
