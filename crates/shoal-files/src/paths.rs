//! Where a path leads, on this system or another.

use std::fs;
use std::path::{Component, Path, PathBuf};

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

/// The folder holding `path`; `.` for a bare file name.
pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The full path, for showing and storing. Unlike [`resolve`], it follows no links.
pub fn absolute(path: &Path) -> PathBuf {
    if is_foreign(path) {
        return path.to_owned();
    }
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The last part of a path, as text.
pub fn name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// Whether it is one of these, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    (path.extension()).is_some_and(|own| extensions.iter().any(|end| own.eq_ignore_ascii_case(end)))
}

/// What a folder holds, by name; nothing if it cannot be listed.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listing.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The paths in order, less those that lead where an earlier one does.
pub fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    let paths = paths.into_iter();
    paths.filter(|path| seen.insert(resolve(path))).collect()
}

/// A folder as a person wrote it: under `base`, in their home (`~/x`), or on another system.
pub fn written(path: &Path, base: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ if is_foreign(path) => path.to_owned(),
        _ => without_parent_steps(absolute(&base.join(path))),
    }
}

/// `/a/../b` as `/b`, unless a link makes the two differ.
fn without_parent_steps(path: PathBuf) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    let is_same = resolve(&plain) == resolve(&path);
    if is_same { plain } else { path }
}

/// Whether only another system or a shell can follow this path, as with `E:/x` on Linux.
pub fn is_foreign(path: &Path) -> bool {
    is_foreign_to(cfg!(windows), &path.to_string_lossy())
}

fn is_foreign_to(windows: bool, path: &str) -> bool {
    match path.replace('\\', "/").as_bytes() {
        [b'$' | b'%', ..] | [b'~', b'/', ..] => true,
        [letter, b':', ..] if letter.is_ascii_alphabetic() => !windows,
        [b'/', b'/', ..] => !windows,
        [b'/', ..] => windows,
        _ => false,
    }
}

fn nearest_existing(path: &Path) -> Option<PathBuf> {
    let resolved = resolve(path);
    let found = resolved.ancestors().find(|folder| folder.exists());
    found.map(Path::to_owned)
}

/// Whether making `folder` would put an ordinary folder where the system mounts a drive.
pub fn is_on_absent_drive(folder: &Path) -> bool {
    let user = name(&std::env::home_dir().unwrap_or_default());
    let shared = ["/mnt", "/media", "/run/media", "/Volumes"].map(PathBuf::from);
    let own = ["/media", "/run/media"].map(|media| Path::new(media).join(&user));
    nearest_existing(folder).is_none_or(|found| shared.contains(&found) || own.contains(&found))
}

/// Whether both lie on one volume. Two volumes may still share a disk, so false proves nothing.
pub fn on_same_drive(a: &Path, b: &Path) -> bool {
    let drive = |path: &Path| {
        let existing = nearest_existing(path).filter(|_| !is_foreign(path))?;
        #[cfg(unix)]
        return Some(std::os::unix::fs::MetadataExt::dev(
            &existing.metadata().ok()?,
        ));
        #[cfg(not(unix))]
        Some(existing.components().next()?.as_os_str().to_owned())
    };
    drive(a).is_some_and(|first| Some(first) == drive(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_knows_the_other_s_paths() {
        for (path, to_windows, to_others) in [
            ("E:/x", false, true),
            ("e:\\x", false, true),
            ("\\\\server\\share", false, true),
            ("/media/usb", true, false),
            ("%USERPROFILE%/x", true, true),
            ("$HOME/x", true, true),
            ("../copies", false, false),
            ("~copies", false, false),
        ] {
            assert_eq!(is_foreign_to(true, path), to_windows, "{path}");
            assert_eq!(is_foreign_to(false, path), to_others, "{path}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn drives_are_told_apart() {
        let folder = tempfile::tempdir().unwrap();
        let new = folder.path().join("not/yet");
        assert!(on_same_drive(folder.path(), &new) && !on_same_drive(&new, "/proc".as_ref()));
        assert!(!on_same_drive(".".as_ref(), "E:/x".as_ref()));
        assert!(!is_on_absent_drive(&new) && is_on_absent_drive("/mnt/no such drive/x".as_ref()));
    }
}
