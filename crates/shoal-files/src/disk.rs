//! Writes that survive a crash, on Linux, macOS and Windows.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use crate::mishaps::{self, Step};
use crate::paths::parent;

/// Temporary files start with this, so that readers can pass over what a crash left behind.
pub const TEMPORARY_PREFIX: &str = ".tmp-";
/// The waits between tries double from this, to about two seconds in all.
const FIRST_WAIT: Duration = Duration::from_millis(4);
const RETRIES: u32 = 9;

/// After a crash, `path` holds either its old content or all of `bytes`.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or pipe, such as /dev/stdout, cannot be replaced by renaming.
    if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return fs::write(path, bytes);
    }
    mishaps::before(Step::Write(bytes.len()))?;
    replace(path, |file| file.write_all(bytes))
}

/// The same for the content of another file, which may be larger than the memory.
pub fn copy_atomically(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = File::open(from)?;
    mishaps::before(Step::Write(source.metadata()?.len() as usize))?;
    replace(to, |file| io::copy(&mut source, file).map(drop))
}

/// The same for whatever `fill` writes.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = parent(path);
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |name| File::create_new(name))?;
    // A file that was kept private stays so. Some drives have no permissions to set.
    if let Ok(old) = fs::metadata(path) {
        let _ = file.as_file().set_permissions(old.permissions());
    }
    fill(file.as_file_mut())?;
    sync(file.as_file())?;
    // Not `persist`: on Windows it fails on an open target, and on a long path.
    let mut temporary = file.into_temp_path();
    rename(&temporary, path)?;
    temporary.disable_cleanup(true);
    sync_folder(folder)
}

/// Renames, waiting a moment for a virus scanner or sync client to let go.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    mishaps::before(Step::Rename(from))?;
    retry_while_held(FIRST_WAIT, || fs::rename(from, to))
}

/// Opens a file to add to it, with the same patience.
pub fn open_to_append(path: &Path, may_create: bool) -> io::Result<File> {
    retry_while_held(FIRST_WAIT, || {
        File::options().append(true).create(may_create).open(path)
    })
}

/// Deletes a file, a link or a whole folder, with the same patience.
pub fn remove(path: &Path) -> io::Result<()> {
    mishaps::before(Step::Remove)?;
    let attempt = || match path.symlink_metadata()?.is_dir() {
        true => fs::remove_dir_all(path),
        // Windows removes a link to a folder as a folder.
        false => fs::remove_file(path).or_else(|error| fs::remove_dir(path).map_err(|_| error)),
    };
    match retry_while_held(FIRST_WAIT, attempt) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

fn retry_while_held<T>(
    wait: Duration,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    // ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    let is_held = |error: &io::Error| {
        [ErrorKind::PermissionDenied, ErrorKind::ResourceBusy].contains(&error.kind())
            || (cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33)))
    };
    for retry in 0..RETRIES {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(wait * (1 << retry)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Makes a file's content durable.
pub fn sync(file: &File) -> io::Result<()> {
    mishaps::before(Step::Sync)?;
    // On Apple systems `sync_all` is F_FULLFSYNC alone, which SMB, NTFS and some exFAT drives refuse.
    #[cfg(unix)]
    return or_if_unsupported(file.sync_all(), || Ok(rustix::fs::fsync(file)?));
    #[cfg(not(unix))]
    file.sync_all()
}

/// Makes a folder's new, renamed and removed entries durable.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and NTFS journals its entries.
    if cfg!(windows) {
        return Ok(());
    }
    // Some network and removable file systems cannot sync a folder.
    or_if_unsupported(sync(&File::open(folder)?), || Ok(()))
}

/// Tries `fallback` when the drive cannot do at all what `outcome` comes from.
pub fn or_if_unsupported(
    outcome: io::Result<()>,
    fallback: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    match outcome {
        Err(error) if is_unsupported(&error, cfg!(windows)) => fallback(),
        outcome => outcome,
    }
}

fn is_unsupported(error: &io::Error, windows: bool) -> bool {
    let codes: &[i32] = match windows {
        // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
        true => &[1, 50],
        // ENOTTY, then ENOLCK and ENOTSUP on Linux and on Apple systems. Neither system's numbers
        // mean anything that a sync or a lock returns on the other.
        false => &[25, 37, 95, 77, 45],
    };
    [ErrorKind::Unsupported, ErrorKind::InvalidInput].contains(&error.kind())
        || (error.raw_os_error()).is_some_and(|code| codes.contains(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drive_s_refusal_is_told_from_its_failure() {
        let unsupported =
            |code, windows| is_unsupported(&io::Error::from_raw_os_error(code), windows);
        assert!([25, 37, 45, 77, 95].iter().all(|&c| unsupported(c, false)));
        assert!(unsupported(1, true) && unsupported(50, true));
        // EPERM, EIO, ENOSPC; ERROR_DISK_FULL.
        assert!(![1, 5, 28].iter().any(|&c| unsupported(c, false)) && !unsupported(112, true));
    }

    #[test]
    fn only_a_refusal_falls_back_and_the_fallback_s_failure_counts() {
        let outcome = |first: ErrorKind| {
            or_if_unsupported(Err(first.into()), || Err(ErrorKind::StorageFull.into()))
                .unwrap_err()
                .kind()
        };
        assert_eq!(outcome(ErrorKind::Unsupported), ErrorKind::StorageFull);
        assert_eq!(outcome(ErrorKind::TimedOut), ErrorKind::TimedOut);
    }

    /// As a virus scanner holds it, letting others only read.
    #[cfg(windows)]
    #[test]
    fn a_line_is_added_once_another_program_lets_go_of_the_file() {
        use std::os::windows::fs::OpenOptionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("votes.csv");
        fs::write(&path, "one\n").unwrap();
        let scanner = File::options()
            .read(true)
            .share_mode(1)
            .open(&path)
            .unwrap();
        assert!(File::options().append(true).open(&path).is_err());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(100));
            drop(scanner);
        });
        open_to_append(&path, false)
            .unwrap()
            .write_all(b"two\n")
            .unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "one\ntwo\n");
    }

    #[test]
    fn a_held_file_is_tried_again_for_a_while_and_other_errors_are_not() {
        let tries_when = |kind: ErrorKind, failures: u32| {
            let mut tries = 0;
            let outcome = retry_while_held(Duration::ZERO, || {
                tries += 1;
                if tries > failures {
                    Ok(())
                } else {
                    Err(kind.into())
                }
            });
            (tries, outcome.is_ok())
        };
        assert_eq!(tries_when(ErrorKind::PermissionDenied, 3), (4, true));
        assert_eq!(tries_when(ErrorKind::ResourceBusy, 99), (10, false));
        assert_eq!(tries_when(ErrorKind::NotFound, 3), (1, false));
    }
}
