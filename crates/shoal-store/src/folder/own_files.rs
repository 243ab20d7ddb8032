//! Reads and writes one of Shoal's own files, and tells a damaged one from a newer one.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use shoal_base::{Cause, Problem};
use shoal_files::{disk, paths, read};

use super::layout::MARKER;
use super::{FOLDER_FORMAT, FORMAT, MAX_FILE_BYTES, RESTORE};

/// One of Shoal's own files. They are UTF-8, so anything else is damage. Git and editors may have
/// changed the line ends, or added a byte-order mark.
pub(crate) fn own_text(path: &Path) -> Result<String, Problem> {
    own_text_within(path, MAX_FILE_BYTES)
}

pub(super) fn own_text_within(path: &Path, max_bytes: u64) -> Result<String, Problem> {
    let text = String::from_utf8(read::bytes(path, max_bytes)?).map_err(|error| {
        let byte = error.utf8_error().valid_up_to() + 1;
        let cause = format!("the file is damaged at byte {byte}");
        Problem::new(path.display(), cause, RESTORE)
    })?;
    match text.starts_with('\u{feff}') || text.contains('\r') {
        true => Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
        false => Ok(text),
    }
}

/// Makes the file's own folder, but never the one above, whose absence may mean a missing drive.
pub(super) fn write_inside(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    (make_folder_for(path).and_then(|()| disk::write_atomically(path, bytes)))
        .map_err(|error| Problem::io(path, "write the file", &error))
}

pub(super) fn make_folder_for(path: &Path) -> std::io::Result<()> {
    let folder = paths::parent(path);
    match fs::create_dir(folder) {
        Err(_) if folder.is_dir() => Ok(()),
        made => made.and_then(|()| disk::sync_folder(paths::parent(folder))),
    }
}

pub(super) fn remove_file(path: &Path) -> Result<(), Problem> {
    disk::remove(path).map_err(|error| Problem::io(path, "remove this file", &error))
}

/// Why a versioned file cannot be used.
pub(super) enum Unreadable {
    Newer(Problem),
    Damaged(Problem),
}

impl From<Unreadable> for Problem {
    fn from(unreadable: Unreadable) -> Self {
        match unreadable {
            Unreadable::Newer(problem) | Unreadable::Damaged(problem) => problem,
        }
    }
}

/// Reads JSON that has a `format`.
pub(super) fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, Unreadable> {
    let json = own_text(path).map_err(|problem| damaged(path, problem.cause))?;
    parse_versioned(path, &json)
}

pub(super) fn damaged(path: &Path, cause: impl Into<Cause>) -> Unreadable {
    Unreadable::Damaged(Problem::new(path.display(), cause, RESTORE))
}

pub(super) fn parse_versioned<T: DeserializeOwned>(
    path: &Path,
    json: &str,
) -> Result<T, Unreadable> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let unparsed = |error| damaged(path, format!("the file is damaged: {error}"));
    let is_marker = path.ends_with(MARKER);
    let newest = if is_marker { FOLDER_FORMAT } else { FORMAT };
    // A header is long, and thousands are read, so one that starts as it should is parsed only once.
    if !json.starts_with(&format!("{{\n  \"format\": {newest},")) {
        let Version { format } = serde_json::from_str(json).map_err(unparsed)?;
        if format > newest {
            let cause = format!(
                "format {format} is from a newer Shoal; this one reads up to format {newest}"
            );
            let problem = Problem::new(path.display(), cause, "Update Shoal.");
            return Err(Unreadable::Newer(problem));
        }
    }
    serde_json::from_str(json).map_err(unparsed)
}
