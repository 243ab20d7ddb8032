//! The files of one session, and the only ways they are written.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{FolderLock, Header, MAX_FILE_BYTES, ParticipantId, Store, journal};
use crate::experiment::{DEFAULT_FILE, Experiment};
use crate::files::{TEMPORARY_PREFIX, sync_folder, write_atomically};
use crate::{Problem, digest, text};

pub(super) const HEADER: &str = "session.json";
pub(crate) const VOTES: &str = "votes.csv";
pub(crate) const EVENTS: &str = "events.jsonl";

/// A whole session in memory, which is what lets it be saved elsewhere when its drive fails.
#[derive(Clone, Debug)]
pub(crate) struct SessionFiles {
    pub(super) participant: ParticipantId,
    pub(super) contents: BTreeMap<String, Vec<u8>>,
}

/// How a copy of a file stands to the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Copy {
    Same,
    /// Missing, or only the original's beginning.
    Behind,
    Different,
}

/// A copy's path, the original's bytes, and how the two stand.
pub(super) type Comparison<'a> = (PathBuf, &'a [u8], Copy);

impl SessionFiles {
    /// A new session. Fills in the header's checksums.
    pub(crate) fn new(mut header: Header, experiment: &Experiment, columns: &[String]) -> Self {
        let mut contents = BTreeMap::from([(
            DEFAULT_FILE.to_owned(),
            experiment.source.clone().into_bytes(),
        )]);
        for (key, text) in experiment
            .texts
            .named()
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
        {
            contents.insert(format!("{key}.md"), text.into());
        }
        header.files = contents
            .iter()
            .map(|(name, bytes)| (name.clone(), digest::sha256(bytes)))
            .collect();
        contents.insert(
            HEADER.into(),
            serde_json::to_vec_pretty(&header).expect("a header is plain data"),
        );
        contents.insert(VOTES.into(), journal::header_line(columns).into());
        contents.insert(EVENTS.into(), Vec::new());
        Self {
            participant: header.participant,
            contents,
        }
    }

    /// Adds a line in memory only; [`Store::put`] then saves it.
    pub(crate) fn push(&mut self, name: &str, line: &str) {
        self.contents
            .entry(name.to_owned())
            .or_default()
            .extend(line.bytes());
    }

    pub(crate) fn is_empty(&self, name: &str) -> bool {
        self.contents.get(name).is_none_or(Vec::is_empty)
    }

    /// Appends and syncs a line that [`Self::push`] has just added.
    pub(crate) fn append(&self, folder: &Path, name: &str, line: &str) -> Result<(), Problem> {
        let path = folder.join(name);
        let attempt = || {
            // Opened afresh each time: an old handle would go on writing to a deleted file.
            let mut file = File::options().append(true).open(&path)?;
            if file.metadata()?.len() + line.len() as u64 != self.contents[name].len() as u64 {
                return Err(io::Error::other("another program has changed it"));
            }
            file.write_all(line.as_bytes())?;
            file.sync_all()
        };
        attempt().map_err(|error| Problem::io(&path, "save to this file", &error))
    }

    /// Each file's path in `folder`, and how what is there stands to it.
    pub(super) fn compare(&self, folder: &Path) -> Result<Vec<Comparison<'_>>, Problem> {
        let mut found = Vec::new();
        for (name, original) in &self.contents {
            let path = folder.join(name);
            let copy = if path.exists() {
                Some(text::read_bytes(&path, MAX_FILE_BYTES)?)
            } else {
                None
            };
            let standing = match copy {
                Some(copy) if digest::sha256(&copy) == digest::sha256(original) => Copy::Same,
                Some(copy) if !original.starts_with(&copy) => Copy::Different,
                _ => Copy::Behind,
            };
            found.push((path, original.as_slice(), standing));
        }
        Ok(found)
    }
}

pub(super) fn differs(path: &Path) -> Problem {
    Problem::new(
        path.display(),
        "this file differs from the session's own, so it was left as it is",
        "Compare the two. Move the wrong one's folder away, and the right one can be copied.",
    )
}

impl Store {
    /// Saves a session or brings its copy up to date, and returns its folder. It only ever adds:
    /// a file that holds anything else is refused.
    ///
    /// `rewrite` also writes the files that look right, as a failed sync can leave them.
    pub(crate) fn put(
        &self,
        files: &SessionFiles,
        rewrite: bool,
        lock: &FolderLock,
    ) -> Result<PathBuf, Problem> {
        let Some(folder) = self.find(&files.participant)? else {
            let folder = self.sessions_folder().join(files.participant.as_str());
            self.add(files, &folder, lock)
                .map_err(|error| Problem::io(&folder, "save the session", &error))?;
            return Ok(folder);
        };
        let found = files.compare(&folder)?;
        if let Some((path, ..)) = found.iter().find(|(.., copy)| *copy == Copy::Different) {
            return Err(differs(path));
        }
        // In reverse, so that a crash leaves the votes ahead of the event that says they are all in.
        for (path, bytes, _) in found
            .iter()
            .rev()
            .filter(|(.., copy)| rewrite || *copy == Copy::Behind)
        {
            write_atomically(path, bytes)
                .map_err(|error| Problem::io(path, "save to this file", &error))?;
        }
        Ok(folder)
    }

    /// Built aside and renamed, so that a session appears whole or not at all.
    fn add(&self, files: &SessionFiles, folder: &Path, lock: &FolderLock) -> io::Result<()> {
        let draft = self
            .sessions_folder()
            .join(format!("{TEMPORARY_PREFIX}session"));
        if draft.exists() {
            self.clear_leftovers(lock)?;
        }
        fs::create_dir(&draft)?;
        for (name, bytes) in &files.contents {
            let mut file = File::create_new(draft.join(name))?;
            file.write_all(bytes)?;
            file.sync_all()?;
        }
        sync_folder(&draft)?;
        fs::rename(&draft, folder)?;
        sync_folder(&self.sessions_folder())
    }
}
