//! Where sessions went when their results folder was given up. The note is kept in the user's home,
//! since the folder that was left could usually not be written.

use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::disk;
use shoal_files::paths::{self, resolve};

use crate::folder::{Store, own_text};

const SPARE: &str = "shoal-results";
const NOTES: &str = "moves.json";

/// The folder that is offered in place of `results`.
pub fn spare_folder(home: &Path, results: &Path) -> PathBuf {
    home.join(SPARE).join(paths::name(results))
}

/// Each is from, then to.
fn notes(home: &Path) -> Result<Vec<[PathBuf; 2]>, Problem> {
    let path = home.join(SPARE).join(NOTES);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let parse = |json: String| serde_json::from_str(&json).map_err(|error| error.to_string());
    (own_text(&path).map_err(|problem| problem.cause.to_string()).and_then(parse)).map_err(|cause| {
        Problem::new(
            path.display(),
            format!("this note of the folders that took sessions in another's place is damaged: {cause}"),
            "Open it in a text editor, and correct it. Or run `shoal restore --from DIR` for each folder that it names, and then delete it.",
        )
    })
}

fn save(home: &Path, notes: &[[PathBuf; 2]]) -> Result<(), Problem> {
    let path = home.join(SPARE).join(NOTES);
    fs::create_dir_all(home.join(SPARE))
        .and_then(|()| disk::write_atomically(&path, &serde_json::to_vec_pretty(notes)?))
        .map_err(|error| Problem::io(&path, "note where the results went", &error))
}

/// Notes that sessions of the folder `from` now go to `to`.
pub fn note(home: &Path, from: &Path, to: &Path) -> Result<(), Problem> {
    let (mut all, new) = (notes(home)?, [resolve(from), resolve(to)]);
    if new[0] == new[1] || all.contains(&new) {
        return Ok(());
    }
    all.push(new);
    save(home, &all)
}

/// Drops the notes that lead to a folder which is gone for good. False if there were none.
pub(super) fn forget(home: &Path, gone: &Path) -> Result<bool, Problem> {
    let (dropped, kept): (Vec<_>, Vec<_>) =
        (notes(home)?.into_iter()).partition(|[_, to]| *to == resolve(gone));
    if dropped.is_empty() {
        return Ok(false);
    }
    save(home, &kept).map(|()| true)
}

/// The folders that have taken sessions in this one's place.
pub(super) fn successors(store: &Store, home: &Path) -> Result<Vec<PathBuf>, Problem> {
    let mut folders = vec![resolve(store.folder())];
    // Format 1 kept no note, but its spare folder names the one that it replaced.
    let spare = spare_folder(home, store.folder());
    if (store.open_copy(&spare)).is_ok_and(|spare| spare.has_used(store.folder())) {
        folders.push(spare);
    }
    Ok(follow(folders, &notes(home)?))
}

/// The folders whose place this one has taken. Its marker lists them too, unless that was lost.
pub(super) fn predecessors(store: &Store, home: &Path) -> Vec<PathBuf> {
    let mut backwards = notes(home).unwrap_or_default();
    backwards.iter_mut().for_each(|note| note.reverse());
    let mut folders = follow(vec![resolve(store.folder())], &backwards);
    folders.retain(|folder| store.open_copy(folder).is_ok());
    folders
}

/// Every folder that the notes lead to from these, less the first.
fn follow(mut folders: Vec<PathBuf>, notes: &[[PathBuf; 2]]) -> Vec<PathBuf> {
    for _ in notes {
        let onward = notes.iter().filter(|[from, _]| folders.contains(from));
        let onward: Vec<_> = onward.map(|[_, to]| to.clone()).collect();
        folders = paths::distinct(folders.into_iter().chain(onward));
    }
    folders.split_off(1)
}
