//! Writes that survive a crash, on Linux, macOS and Windows.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::Problem;

/// The file that marks a results folder.
pub(crate) const RESULTS_MARKER: &str = "shoal-results.json";
/// Temporary files start with this, so that readers can pass over what a crash left behind.
pub(crate) const TEMPORARY_PREFIX: &str = ".tmp-";

/// Writes a file the user asked for with `-o`. Refuses to replace one of `inputs` or collected data.
pub fn write_output(path: &Path, bytes: &[u8], inputs: &[PathBuf]) -> Result<(), Problem> {
    check_output(path, inputs)?;
    fs::create_dir_all(parent(path))
        .and_then(|()| write_atomically(path, bytes))
        .map_err(|error| Problem::io(path, "write the file", &error))
}

/// The refusals of [`write_output`], for a caller that writes the file itself.
pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<(), Problem> {
    let target = resolve(path);
    if inputs.iter().any(|input| resolve(input) == target) {
        return Err(Problem::new(
            path.display(),
            "this is also an input, and would be overwritten",
            "Write to another file.",
        ));
    }
    let is_stored_data = target.ancestors().skip(1).any(|folder| {
        let first = target
            .strip_prefix(folder)
            .ok()
            .and_then(|rest| rest.iter().next());
        let first = first.map(|name| name.to_string_lossy().to_lowercase());
        folder.join(RESULTS_MARKER).exists()
            && matches!(
                first.as_deref(),
                Some("sessions" | "withdrawn.csv" | RESULTS_MARKER)
            )
    });
    if is_stored_data {
        return Err(Problem::new(
            path.display(),
            "this is where collected data is stored",
            "Write to a file outside the results folder.",
        ));
    }
    Ok(())
}

/// An absolute path with `..` and links followed, whether or not it exists yet.
pub fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in absolute(path).components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
            root => resolved.push(root),
        }
    }
    resolved
}

/// After a crash, `path` holds either its old content or all of `bytes`.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or pipe, such as /dev/stdout, cannot be replaced by renaming.
    if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return fs::write(path, bytes);
    }
    let folder = parent(path);
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |name| fs::File::create_new(name))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    sync_folder(folder)
}

/// Makes a folder's new, renamed and removed entries durable.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and NTFS journals its entries.
    if cfg!(windows) {
        return Ok(());
    }
    match fs::File::open(folder)?.sync_all() {
        // Some network and removable file systems cannot sync a folder.
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported
            ) =>
        {
            Ok(())
        }
        other => other,
    }
}

/// The folder holding `path`; `.` for a bare file name.
pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The full path, for showing and storing. Unlike [`resolve`], it follows no links.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
