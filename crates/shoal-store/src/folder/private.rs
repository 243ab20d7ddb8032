//! Recruiters' ids, which identify people, and the experimenter's secret.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use shoal_base::{Problem, digest};
use shoal_files::{disk, paths, read};

use super::layout::PRIVATE;
use super::{FolderLock, Store, Token};

/// A file for each session, named by its token.
const RECRUITER_IDS: &str = "recruiter-ids";
/// An empty file for each erased id, named by a salt and the salted hash.
const ERASED: &str = "erased";
const FINISHED: &str = "finished";
const SECRET: &str = "experimenter-secret";
const MAX_BYTES: u64 = 1_024;

/// 128 bits from the system, in hexadecimal.
pub fn random_secret() -> Result<String, Problem> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| {
        Problem::new(
            "the system's random numbers",
            error.to_string(),
            "Try again.",
        )
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

fn salted_hash(salt: &str, id: &str) -> String {
    digest::sha256(format!("{salt} {}", id.to_lowercase()).as_bytes())
}

/// For its owner alone, where the system can say so.
fn make_folder(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let made =
        std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700).create(folder);
    #[cfg(not(unix))]
    let made = fs::create_dir(folder);
    match made {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        made => made.and_then(|()| disk::sync_folder(paths::parent(folder))),
    }
}

impl Store {
    fn write_private(&self, path: &Path, text: &str) -> Result<(), Problem> {
        let attempt = || {
            make_folder(&self.folder.join(PRIVATE))?;
            make_folder(paths::parent(path))?;
            fs::write(self.folder.join(PRIVATE).join(".gitignore"), "*\n")?;
            disk::write_atomically(path, format!("{text}\n").as_bytes())
        };
        attempt().map_err(|error| Problem::io(path, "save to this file", &error))
    }

    /// It is made on first use.
    pub(crate) fn experimenter_secret(&self) -> Result<String, Problem> {
        let path = self.folder.join(PRIVATE).join(SECRET);
        if let Some(secret) = read::text(&path, MAX_BYTES)
            .ok()
            .filter(|text| text.trim().len() >= 32)
        {
            return Ok(secret.trim().to_owned());
        }
        let secret = random_secret()?;
        self.write_private(&path, &secret)?;
        Ok(secret)
    }

    fn recruiter_ids_folder(&self) -> PathBuf {
        self.folder.join(PRIVATE).join(RECRUITER_IDS)
    }

    fn recruiter_id_path(&self, token: &Token) -> PathBuf {
        self.recruiter_ids_folder().join(token.to_string())
    }

    pub fn recruiter_id(&self, token: &Token) -> Option<String> {
        let text = read::text(&self.recruiter_id_path(token), MAX_BYTES).ok()?;
        Some(text.trim().to_owned())
    }

    /// The sessions of each id, in lower case.
    pub(crate) fn recruiter_ids(&self) -> HashMap<String, HashSet<Token>> {
        let mut sessions = HashMap::<_, HashSet<_>>::new();
        for token in paths::entries(&self.recruiter_ids_folder())
            .into_iter()
            .flat_map(|file| Token::parse(&paths::name(&file)))
        {
            if let Some(id) = self.recruiter_id(&token) {
                sessions.entry(id.to_lowercase()).or_default().insert(token);
            }
        }
        sessions
    }

    /// Copies a session's from `source`, if it is missing here. True if it was.
    pub(super) fn take_recruiter_id(
        &self,
        source: &Store,
        token: &Token,
        _: &FolderLock,
    ) -> Result<bool, Problem> {
        let missing = source
            .recruiter_id(token)
            .filter(|_| self.recruiter_id(token).is_none());
        missing.map_or(Ok(false), |id| {
            self.keep_recruiter_id(token, &id).map(|()| true)
        })
    }

    pub(crate) fn keep_recruiter_id(&self, token: &Token, id: &str) -> Result<(), Problem> {
        self.write_private(&self.recruiter_id_path(token), id)
    }

    /// Whether someone with this recruiter's id has been erased, and if so, whether they had finished.
    pub fn erased_recruit_had_finished(&self, id: &str) -> Option<bool> {
        let outcome = |file: &PathBuf| {
            let name = paths::name(file);
            let mut parts = name.split('-');
            let (salt, hash) = (parts.next()?, parts.next()?);
            (hash == salted_hash(salt, id)).then(|| parts.next() == Some(FINISHED))
        };
        let files = paths::entries(&self.folder.join(PRIVATE).join(ERASED));
        files.iter().filter_map(outcome).max()
    }

    /// Whether the erased session with this token had answered every trial.
    pub fn erased_session_had_finished(&self, token: &Token) -> bool {
        let folder = self.folder.join(PRIVATE).join(ERASED);
        folder.join(format!("{token}-{FINISHED}")).exists()
    }

    /// Keeps what lets a finisher claim their pay, and what keeps their id from taking part again.
    pub(super) fn note_erased(&self, token: &Token, had_finished: bool) -> Result<(), Problem> {
        let suffix = if had_finished {
            format!("-{FINISHED}")
        } else {
            String::new()
        };
        let mut names = Vec::from_iter(had_finished.then(|| token.to_string()));
        if let Some(id) = self.recruiter_id(token) {
            let salt = random_secret()?;
            names.push(format!("{salt}-{}", salted_hash(&salt, &id)));
        }
        let folder = self.folder.join(PRIVATE).join(ERASED);
        names
            .iter()
            .try_for_each(|name| self.write_private(&folder.join(format!("{name}{suffix}")), ""))
    }

    pub(super) fn erase_recruiter_id(&self, token: &Token) -> Result<(), Problem> {
        let path = self.recruiter_id_path(token);
        if !path.exists() {
            return Ok(());
        }
        let erased = disk::remove(&path).and_then(|()| disk::sync_folder(paths::parent(&path)));
        erased.map_err(|error| Problem::io(&path, "erase this", &error))
    }
}
