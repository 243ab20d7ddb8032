//! Recruiters' ids, which identify people, and the experimenter's secret. They lie outside the
//! results folder, since that is what people share.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use shoal_base::problem::Step;
use shoal_base::{Problem, digest};
use shoal_files::disk::{self, TEMPORARY_PREFIX};
use shoal_files::{paths, read};

use super::identity::random_bytes;
use super::layout::PRIVATE;
use super::{FolderLock, Store, Token, own_text, remove_file};

/// A file for each session, named by its token.
const RECRUITER_IDS: &str = "recruiter-ids";
/// Empty files, so that they fit on a full disk. Each name has a salt and the salted hash of an
/// erased id, or the token of an erased session.
pub(super) const ERASED: &str = "erased";
const FINISHED: &str = "-finished";
const SECRET: &str = "experimenter-secret";
const IGNORE_FILE: &str = ".gitignore";

/// 128 bits from the system, in hexadecimal.
pub fn random_secret() -> Result<String, Problem> {
    Ok(format!("{:032x}", u128::from_le_bytes(random_bytes()?)))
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
    /// `private/NAME` beside `results`, or else `NAME-private` beside the folder itself.
    pub fn private_folder(&self) -> PathBuf {
        if let Some(study) = self.study_folder() {
            let name = paths::name(&paths::absolute(&self.folder));
            return study.join(PRIVATE).join(name);
        }
        let folder = paths::resolve(&self.folder);
        match folder.parent() {
            Some(parent) if paths::on_same_drive(parent, &folder) => {
                parent.join(format!("{}-{PRIVATE}", paths::name(&folder)))
            }
            // A whole drive has nothing beside it.
            _ => folder.join(PRIVATE),
        }
    }

    /// Where they belong, and where formats 1 and 2 had them.
    fn private_folders(&self) -> [PathBuf; 2] {
        [self.private_folder(), self.folder.join(PRIVATE)]
    }

    fn private_file(&self, name: impl AsRef<Path>) -> PathBuf {
        let [path, former] = self.private_folders().map(|folder| folder.join(&name));
        let is_unmoved = !path.exists() && former.exists();
        if is_unmoved { former } else { path }
    }

    pub(super) fn write_private(&self, path: &Path, bytes: &[u8]) -> Result<(), Problem> {
        let folder = self.private_folder();
        let attempt = || {
            // Nothing is made in the place of a drive that has been pulled.
            self.folder.metadata()?;
            [paths::parent(&folder), &folder, paths::parent(path)]
                .into_iter()
                .try_for_each(make_folder)?;
            if !folder.join(IGNORE_FILE).exists() {
                disk::write_atomically(&folder.join(IGNORE_FILE), b"*\n")?;
            }
            disk::write_atomically(path, bytes)
        };
        attempt().map_err(|error| Problem::io(path, "save to this file", &error))
    }

    /// Moves them out of a folder of an earlier format, one at a time, so that a crash loses none.
    pub fn move_private_out(&self) -> Result<(), Problem> {
        let [folder, former] = self.private_folders();
        // A server that is running on them may be of the earlier release.
        if !former.exists()
            || paths::resolve(&folder) == paths::resolve(&former)
            || self.is_served()
        {
            return Ok(());
        }
        let lock = self.lock()?;
        let ids = paths::entries(&former.join(RECRUITER_IDS));
        self.update_marker(&lock, |marker| marker.has_recruiter_ids |= !ids.is_empty())?;
        let files = ids.into_iter().chain([former.join(SECRET)]);
        for file in files.filter(|file| file.is_file()) {
            let place = folder.join(file.strip_prefix(&former).unwrap_or(&file));
            if !place.exists() {
                self.write_private(&place, &read::bytes(&file, 1 << 20)?)?;
            }
            remove_file(&file)?;
        }
        // Whatever else is there is the user's, and stays.
        let _ = fs::remove_dir(former.join(RECRUITER_IDS));
        let left = paths::entries(&former);
        if left.iter().all(|file| file.ends_with(IGNORE_FILE)) {
            let _ = disk::remove(&former);
        }
        Ok(())
    }

    /// It is made on first use.
    pub(crate) fn experimenter_secret(&self) -> Result<String, Problem> {
        let path = self.private_file(SECRET);
        if let Some(secret) = own_text(&path).ok().filter(|text| text.trim().len() >= 32) {
            return Ok(secret.trim().to_owned());
        }
        let secret = random_secret()?;
        self.write_private(&path, format!("{secret}\n").as_bytes())?;
        Ok(secret)
    }

    pub(super) fn recruiter_id_path(&self, token: &Token) -> PathBuf {
        self.private_file(Path::new(RECRUITER_IDS).join(token.to_string()))
    }

    pub fn recruiter_id(&self, token: &Token) -> Option<String> {
        let text = own_text(&self.recruiter_id_path(token)).ok()?;
        Some(text.trim().to_owned())
    }

    fn recruiter_id_files(&self) -> impl Iterator<Item = PathBuf> {
        (self.private_folders().into_iter())
            .flat_map(|folder| paths::entries(&folder.join(RECRUITER_IDS)))
    }

    /// The sessions that have a recruiter's id.
    pub(super) fn recruiter_id_tokens(&self) -> Vec<Token> {
        let names = self.recruiter_id_files().map(|file| paths::name(&file));
        names.flat_map(|name| Token::parse(&name)).collect()
    }

    /// The sessions of each id, in lower case.
    pub(crate) fn recruiter_ids(&self) -> HashMap<String, HashSet<Token>> {
        let mut sessions = HashMap::<_, HashSet<_>>::new();
        for file in self.recruiter_id_files() {
            if let (Ok(token), Ok(id)) = (Token::parse(&paths::name(&file)), own_text(&file)) {
                let tokens = sessions.entry(id.trim().to_lowercase()).or_default();
                tokens.insert(token);
            }
        }
        sessions
    }

    pub(crate) fn keep_recruiter_id(
        &self,
        token: &Token,
        id: &str,
        lock: &FolderLock,
    ) -> Result<(), Problem> {
        self.write_private(&self.recruiter_id_path(token), format!("{id}\n").as_bytes())?;
        self.update_marker(lock, |marker| marker.has_recruiter_ids = true)
    }

    /// Tells when the results have been moved without them.
    pub fn missing_recruiter_ids(&self) -> Option<Problem> {
        let folder = self.private_file(RECRUITER_IDS);
        (self.marker().has_recruiter_ids && !folder.exists()).then(|| {
            Problem::new(
                folder.display(),
                "this folder of recruiters' ids is missing",
                Step::Restore {
                    before: "If you have moved the results, move it too, or ",
                    after: ". If it is gone for good, make an empty folder in its place.",
                },
            )
        })
    }

    /// Whether someone with this recruiter's id has been erased, and if so, whether they had finished.
    pub fn erased_recruit_had_finished(&self, id: &str) -> Option<bool> {
        let outcome = |file: &PathBuf| {
            let name = paths::name(file);
            let (salt, hash) = name.trim_end_matches(FINISHED).split_once('-')?;
            (hash == salted_hash(salt, id)).then(|| name.ends_with(FINISHED))
        };
        let files = paths::entries(&self.private_folder().join(ERASED));
        files.iter().filter_map(outcome).max()
    }

    /// Whether the erased session with this token had answered every trial.
    pub fn erased_session_had_finished(&self, token: &Token) -> bool {
        let notes = self.private_folder().join(ERASED);
        notes.join(format!("{token}{FINISHED}")).exists()
    }

    /// Keeps what lets a finisher claim their pay, and what keeps their id from taking part again.
    pub(super) fn note_erased(&self, token: &Token, had_finished: bool) -> Result<(), Problem> {
        let mut names = Vec::from_iter(had_finished.then(|| token.to_string()));
        if let Some(id) = self.recruiter_id(token) {
            let salt = random_secret()?;
            names.push(format!("{salt}-{}", salted_hash(&salt, &id)));
        }
        let folder = self.private_folder().join(ERASED);
        let end = if had_finished { FINISHED } else { "" };
        (names.iter())
            .try_for_each(|name| self.write_private(&folder.join(format!("{name}{end}")), &[]))
    }

    /// Also deletes what a killed write left there, which may be theirs.
    pub(super) fn erase_recruiter_id(&self, token: &Token) -> Result<(), Problem> {
        let may_be_theirs = |file: &PathBuf| {
            file.ends_with(token.to_string()) || paths::name(file).starts_with(TEMPORARY_PREFIX)
        };
        for path in self.recruiter_id_files().filter(may_be_theirs) {
            let erased = disk::remove(&path).and_then(|()| disk::sync_folder(paths::parent(&path)));
            erased.map_err(|error| Problem::io(&path, "erase this", &error))?;
        }
        Ok(())
    }
}
