//! Where sessions went when their results folder was given up. The note is kept in the user's home,
//! since the folder that was left could usually not be written.

use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths::{self, resolve};
use shoal_files::{disk, read};

use super::{Identity, MAX_FILE_BYTES, Store, StoredSession};

const SPARE: &str = "shoal-results";
const NOTES: &str = "moves.json";

/// The folder that is offered in place of `results`.
pub fn spare_folder(home: &Path, results: &Path) -> PathBuf {
    home.join(SPARE).join(paths::name(results))
}

/// Each is from, then to.
fn notes(home: &Path) -> Vec<[PathBuf; 2]> {
    let json = read::text(&home.join(SPARE).join(NOTES), MAX_FILE_BYTES).unwrap_or_default();
    serde_json::from_str(&json).unwrap_or_default()
}

fn save(home: &Path, notes: &[[PathBuf; 2]]) -> Result<(), Problem> {
    let path = home.join(SPARE).join(NOTES);
    fs::create_dir_all(home.join(SPARE))
        .and_then(|()| disk::write_atomically(&path, &serde_json::to_vec_pretty(notes)?))
        .map_err(|error| Problem::io(&path, "note where the results went", &error))
}

/// Notes that sessions of the folder `from` now go to `to`.
pub fn note(home: &Path, from: &Path, to: &Path) -> Result<(), Problem> {
    let (mut all, new) = (notes(home), [resolve(from), resolve(to)]);
    if new[0] == new[1] || all.contains(&new) {
        return Ok(());
    }
    all.push(new);
    save(home, &all)
}

/// Drops the notes that lead to a folder which is gone for good. False if there were none.
pub(crate) fn forget(home: &Path, to: &Path) -> Result<bool, Problem> {
    let (dropped, kept): (Vec<_>, Vec<_>) = notes(home)
        .into_iter()
        .partition(|note| note[1] == resolve(to));
    if dropped.is_empty() {
        return Ok(false);
    }
    save(home, &kept).map(|()| true)
}

/// A warning for each folder that took sessions in the place of one of these, and has more.
pub fn missed_by(folders: &[PathBuf], home: &Path) -> Vec<Problem> {
    let is_given = |one: &PathBuf| folders.iter().any(|folder| resolve(folder) == resolve(one));
    let missed = |store: Store| {
        let others = store
            .successors(home)
            .into_iter()
            .filter(|one| !is_given(one));
        Vec::from_iter(others.filter_map(|one| store.behind_successor(&one)))
    };
    folders
        .iter()
        .flat_map(|folder| Store::open(folder))
        .flat_map(missed)
        .collect()
}

impl Store {
    /// Copies in the sessions of the folder whose place this takes. Returns what could not be copied.
    pub fn take_over(&self, earlier: &Path) -> Result<Vec<Problem>, Problem> {
        if !Self::exists(earlier) {
            return Ok(Vec::new());
        }
        // So that a withdrawal finds it.
        self.remember_backup(earlier)?;
        let earlier = [earlier.to_owned()];
        Ok(self
            .restore(&earlier, &earlier, &[])
            .map_or_else(|problem| vec![problem], |done| done.problems))
    }

    /// A warning unless this folder is known to have all that `successor` has.
    pub fn behind_successor(&self, successor: &Path) -> Option<Problem> {
        let has_more = || {
            let (theirs, ours) = (
                self.open_backup(successor)?.folders_by_key()?,
                self.folders_by_key()?,
            );
            let lists = self.lists()?;
            let answers = |folder: &PathBuf| {
                StoredSession::read(folder).map_or(0, |one| one.answered() + one.replies().len())
            };
            let mut theirs = theirs
                .iter()
                .filter(|(_, folder)| !Identity::read(folder).is_some_and(|one| lists.hides(&one)));
            Ok::<_, Problem>(theirs.any(|(key, folder)| {
                ours.get(key)
                    .is_none_or(|own| answers(own) < answers(folder))
            }))
        };
        let (cause, next_step) = match has_more() {
            Ok(false) => return None,
            Ok(true) => (
                "lacks some of them",
                "Run `shoal restore` to copy them over.",
            ),
            Err(_) => (
                "may lack some of them: this folder cannot be read",
                "Connect its drive. If it is lost for good, run `shoal backup --forget` with its path.",
            ),
        };
        let cause = format!(
            "sessions were saved here in place of {}, which {cause}",
            self.folder.display()
        );
        Some(Problem::new(successor.display(), cause, next_step))
    }

    /// The folders that have taken sessions in this one's place.
    pub fn successors(&self, home: &Path) -> Vec<PathBuf> {
        let (notes, mut folders) = (notes(home), vec![resolve(&self.folder)]);
        // Format 1 kept no note, but its spare folder names the one that it replaced.
        let spare = spare_folder(home, &self.folder);
        if self
            .open_backup(&spare)
            .is_ok_and(|spare| spare.has_used(&self.folder))
        {
            folders.push(spare);
        }
        for _ in &notes {
            let onward = notes.iter().filter(|[from, _]| folders.contains(from));
            let onward: Vec<_> = onward.map(|[_, to]| to.clone()).collect();
            folders = paths::distinct(folders.into_iter().chain(onward));
        }
        folders.split_off(1)
    }
}
