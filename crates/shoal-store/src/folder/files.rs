//! The files of one session, and the only ways they are written.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use shoal_base::{Problem, digest};
use shoal_files::disk::{self, TEMPORARY_PREFIX, sync_folder, write_atomically};
use shoal_files::read;
use shoal_study::experiment::{DEFAULT_FILE, Experiment};

use super::contents::compare_lines;
use super::header::Entry;
use super::layout::{ENDED_EARLY, EVENTS, HEADER, VOTES};
use super::{FolderLock, Header, Identity, LoggedEvent, MAX_FILE_BYTES, Store, journal};
use crate::clock::Time;

/// A line that was added to the file of that name.
pub(crate) type Addition = (&'static str, String);

/// A whole session in memory, which is what lets it be saved elsewhere when its drive fails.
#[derive(Clone, Debug)]
pub(crate) struct SessionFiles {
    pub(super) identity: Identity,
    pub(super) contents: BTreeMap<String, Vec<u8>>,
}

/// How a copy of a file stands to the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CopyState {
    Same,
    /// Missing, or only the original's beginning.
    Behind,
    /// The original, and more.
    Ahead,
    Different,
}

/// A copy's path, the original's bytes, and how the two stand.
pub(super) type Comparison<'a> = (PathBuf, &'a [u8], CopyState);

impl SessionFiles {
    /// A new session. Fills in the header's checksums.
    pub(crate) fn new(mut header: Header, experiment: &Experiment, columns: &[String]) -> Self {
        let mut contents = BTreeMap::<String, Vec<u8>>::new();
        contents.insert(DEFAULT_FILE.into(), experiment.source.clone().into());
        for (key, text) in experiment.texts.named() {
            if !text.is_empty() {
                contents.insert(format!("{key}.md"), text.into());
            }
        }
        header.files = (contents.iter())
            .map(|(name, bytes)| (name.clone(), digest::sha256(bytes)))
            .collect();
        let json = serde_json::to_vec_pretty(&header).expect("a header is plain data");
        contents.insert(HEADER.into(), json);
        contents.insert(VOTES.into(), journal::header_line(columns).into());
        contents.insert(EVENTS.into(), Vec::new());
        Self {
            identity: header.identity(),
            contents,
        }
    }

    pub(crate) fn identity(&self) -> &Identity {
        &self.identity
    }

    pub(crate) fn are_all_in(&self, folder: &Path) -> bool {
        (self.compare(folder))
            .is_ok_and(|found| found.iter().all(|(.., state)| *state == CopyState::Same))
    }

    /// Adds a line in memory only; [`Store::put`] then saves it.
    pub(crate) fn push(&mut self, name: &str, line: &str) {
        let content = self.contents.entry(name.to_owned()).or_default();
        content.extend(line.bytes());
    }

    /// Adds an event in memory only, and returns what was added.
    pub(crate) fn push_event(&mut self, event: LoggedEvent, time: Time) -> Vec<Addition> {
        let ends_early = matches!(event, LoggedEvent::Left | LoggedEvent::Abandoned);
        let line = Entry { time, event }.line(&self.identity.token, self.line_count(EVENTS));
        let mut additions = vec![(EVENTS, line)];
        if ends_early && self.line_count(ENDED_EARLY) == 0 {
            additions.push((ENDED_EARLY, "events.jsonl says how.\n".into()));
        }
        additions
            .iter()
            .for_each(|(name, line)| self.push(name, line));
        additions
    }

    pub(crate) fn line_count(&self, name: &str) -> usize {
        let bytes = self.contents.get(name).into_iter().flatten();
        bytes.filter(|&&byte| byte == b'\n').count()
    }

    /// Appends and syncs a line that [`Self::push`] has just added.
    pub(crate) fn append(&self, folder: &Path, name: &str, line: &str) -> Result<(), Problem> {
        let path = folder.join(name);
        let attempt = || {
            // Opened afresh each time: an old handle would go on writing to a deleted file.
            let mut file = disk::open_to_append(&path, name == ENDED_EARLY)?;
            if file.metadata()?.len() + line.len() as u64 != self.contents[name].len() as u64 {
                return Err(io::Error::other("another program has changed it"));
            }
            file.write_all(line.as_bytes())?;
            disk::sync(&file)
        };
        attempt().map_err(|error| Problem::io(&path, "save to this file", &error))
    }

    /// Each file's path in `folder`, and how what is there stands to it.
    pub(super) fn compare(&self, folder: &Path) -> Result<Vec<Comparison<'_>>, Problem> {
        let mut found = Vec::new();
        for (name, original) in &self.contents {
            let path = folder.join(name);
            let state = match path.exists() {
                true => state_of(&read::bytes(&path, MAX_FILE_BYTES)?, original),
                false => CopyState::Behind,
            };
            found.push((path, original.as_slice(), state));
        }
        Ok(found)
    }
}

/// Line ends and a byte-order mark make no difference, since git and editors change them.
fn state_of(copy: &[u8], original: &[u8]) -> CopyState {
    if copy == original {
        return CopyState::Same;
    }
    let [copy, original] = [copy, original].map(|bytes| {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r'))
    });
    match (original.starts_with(&copy), copy.starts_with(&original)) {
        (true, true) => return CopyState::Same,
        (true, false) => return CopyState::Behind,
        (false, true) => return CopyState::Ahead,
        (false, false) => {}
    }
    // One may have a gap where the other has the line.
    let [copy, original] = [copy, original].map(|bytes| journal::line_digests(&bytes));
    match compare_lines(&copy, &original) {
        Some(lacking) if lacking.first && !lacking.second => CopyState::Behind,
        Some(lacking) if lacking.second && !lacking.first => CopyState::Ahead,
        _ => CopyState::Different,
    }
}

pub(crate) fn differs(path: &Path) -> Problem {
    Problem::new(
        path.display(),
        "this file differs from the session's own, so it was left as it is",
        "Compare the two, and move the wrong one's folder away. Then run `shoal backup` or `shoal restore`.",
    )
}

impl Store {
    /// Saves a session or brings its copy up to date, and returns its folder. It only ever adds:
    /// a file that holds anything else is refused.
    ///
    /// `known` is its folder here, if the caller has found it. `rewrite` also writes the files that
    /// look right, as a failed sync can leave them.
    pub(crate) fn put(
        &self,
        files: &SessionFiles,
        known: Option<&Path>,
        rewrite: bool,
        lock: &FolderLock,
    ) -> Result<PathBuf, Problem> {
        let folder = known.map_or_else(|| self.place_for(files), Path::to_owned);
        if folder.symlink_metadata().is_err() {
            self.add(files, &folder, lock)
                .map_err(|error| Problem::io(&folder, "save the session", &error))?;
            return Ok(folder);
        }
        let found = files.compare(&folder)?;
        for (path, _, state) in &found {
            match state {
                CopyState::Same | CopyState::Behind => {}
                CopyState::Different => return Err(differs(path)),
                CopyState::Ahead => {
                    return Err(Problem::new(
                        path.display(),
                        "this file has more than the session's own, so it was left as it is",
                        "`shoal status` says which is whole, and `shoal restore` brings back what was lost.",
                    ));
                }
            }
        }
        // In reverse, so that a crash leaves the votes ahead of the event that says they are all in.
        for (path, bytes, state) in found.iter().rev() {
            if rewrite || *state == CopyState::Behind {
                write_atomically(path, bytes)
                    .map_err(|error| Problem::io(path, "save to this file", &error))?;
            }
        }
        Ok(folder)
    }

    /// The folder named by the id, unless a namesake has it. Then the token is added to the name.
    fn place_for(&self, files: &SessionFiles) -> PathBuf {
        let Identity { participant, token } = &files.identity;
        let [plain, beside] = [participant.to_string(), format!("{participant} ({token})")]
            .map(|name| self.sessions_folder().join(name));
        let is_behind =
            |(.., state): &Comparison<'_>| matches!(state, CopyState::Same | CopyState::Behind);
        let is_free = match Identity::read(&plain) {
            Some(found) => found.key() == files.identity.key(),
            None => (files.compare(&plain)).is_ok_and(|found| found.iter().all(is_behind)),
        };
        let is_plain = is_free && !beside.exists();
        if is_plain { plain } else { beside }
    }

    /// Built aside and renamed, so that a session appears whole or not at all.
    fn add(&self, files: &SessionFiles, folder: &Path, lock: &FolderLock) -> io::Result<()> {
        let sessions = self.sessions_folder();
        let draft = sessions.join(format!("{TEMPORARY_PREFIX}session"));
        if draft.exists() {
            self.clear_leftovers(lock)?;
        }
        fs::create_dir(&draft)?;
        for (name, bytes) in &files.contents {
            let mut file = File::create_new(draft.join(name))?;
            file.write_all(bytes)?;
            disk::sync(&file)?;
        }
        sync_folder(&draft)?;
        disk::rename(&draft, folder)?;
        sync_folder(&sessions)
    }
}
