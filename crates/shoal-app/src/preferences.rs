//! What the window remembers from one day to the next.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shoal_base::{Cause, Problem};
use shoal_files::{disk, paths, read};
use shoal_store::folder::Token;

const MAX_RECENT: usize = 8;
const MAX_BYTES: u64 = 1 << 20;
/// Notepad may start a file with it.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The latest first.
    pub(crate) recent: Vec<Recent>,
    /// Where a dialog last picked something.
    pub(crate) folder: Option<PathBuf>,
    /// Where a study was last made.
    pub(crate) studies: Option<PathBuf>,
    pub(crate) monitor: Option<String>,
    /// From a study's usual results folder to the one that was chosen instead.
    pub(crate) results: BTreeMap<PathBuf, PathBuf>,
    /// The unfinished erasures that an earlier release listed here, by a study's usual results
    /// folder. Each is an id, with its session where that is known.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) unerased: BTreeMap<PathBuf, BTreeMap<String, Option<Token>>>,
    /// What a later Shoal has added.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recent {
    pub(crate) file: PathBuf,
    pub(crate) title: String,
}

/// The default keeps nothing.
#[derive(Clone, Default)]
pub(crate) struct PreferenceFile(pub(crate) Option<PathBuf>);

impl PreferenceFile {
    pub(crate) fn of_user() -> Self {
        let user = directories::BaseDirs::new();
        Self(user.map(|user| user.config_dir().join("shoal").join("preferences.json")))
    }

    /// Fails if the file is there and cannot be read, since it may name a study's results folder.
    pub(crate) fn read(&self) -> Result<Preferences, Problem> {
        let is_absent = |path: &&PathBuf| {
            let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory];
            (path.symlink_metadata()).is_err_and(|error| absent.contains(&error.kind()))
        };
        let Some(path) = self.0.as_ref().filter(|path| !is_absent(path)) else {
            return Ok(Preferences::default());
        };
        let unreadable = |cause: Cause| {
            Problem::new(
                path.display(),
                cause,
                "This file remembers the results folders that you have chosen, so no study can open until it is readable. Repair it, or set it aside, which only renames it. If you set it aside, choose your results folder again with Change folder.",
            )
        };
        let bytes = read::bytes(path, MAX_BYTES).map_err(|problem| unreadable(problem.cause))?;
        // No encoding is guessed, since one bad byte would then name another folder.
        serde_json::from_slice(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes))
            .map_err(|error| unreadable(format!("the file is damaged: {error}").into()))
    }

    /// Renames a file that cannot be read, so that the window can start a new one.
    pub(crate) fn set_aside(&self) -> Result<(), Problem> {
        // Someone may have mended it since the button was drawn.
        let Some(path) = self.0.as_ref().filter(|_| self.read().is_err()) else {
            return Ok(());
        };
        let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
        let free = names.find(|name| name.symlink_metadata().is_err());
        disk::rename(path, &free.unwrap_or_default())
            .map_err(|error| Problem::io(path, "rename the file", &error))
    }

    /// Reads first, since another window may have written. False if the change could not be kept,
    /// as when the file is damaged.
    pub(crate) fn update(&self, change: impl FnOnce(&mut Preferences)) -> bool {
        let Ok(mut preferences) = self.read() else {
            return false;
        };
        change(&mut preferences);
        let write = |path: &PathBuf| {
            fs::create_dir_all(paths::parent(path))?;
            disk::write_atomically(path, &serde_json::to_vec_pretty(&preferences)?)
        };
        self.0.as_ref().is_some_and(|path| write(path).is_ok())
    }

    /// False if it could not be kept.
    pub(crate) fn note_results(&self, usual: &Path, chosen: &Path) -> bool {
        self.update(|all| {
            all.results
                .insert(paths::resolve(usual), paths::resolve(chosen));
            all.results.retain(|usual, chosen| usual != chosen);
        })
    }

    pub(crate) fn note_recent(&self, file: &Path, title: &str) {
        let file = paths::absolute(file);
        self.update(|all| {
            let (resolved, title) = (paths::resolve(&file), title.into());
            all.recent
                .retain(|recent| paths::resolve(&recent.file) != resolved);
            all.recent.insert(0, Recent { file, title });
            all.recent.truncate(MAX_RECENT);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_fixture_is_read_and_a_change_keeps_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("preferences.json");
        let stored = include_str!("../tests/fixtures/preferences.json");
        fs::write(&path, stored.replacen('{', r#"{"later": 1,"#, 1)).unwrap();
        let file = PreferenceFile(Some(path.clone()));
        let before = file.read().unwrap();
        assert_eq!(
            (before.recent[0].title.as_str(), before.monitor.as_deref()),
            ("Åke's study", Some("HDMI-1 at 1920, 0"))
        );
        assert_eq!(
            before.results[Path::new("/studies/fish/results/fish")],
            Path::new("/media/stick/fish")
        );
        assert!(before.unerased[Path::new("/studies/fish/results/fish")]["P007"].is_some());
        for number in (0..20).chain([18]) {
            file.note_recent(&folder.path().join(number.to_string()), &number.to_string());
        }
        let after = file.read().unwrap();
        assert_eq!(
            Vec::from_iter(after.recent.iter().map(|one| &one.title)),
            ["18", "19", "17", "16", "15", "14", "13", "12"]
        );
        assert_eq!((after.results, after.others.len()), (before.results, 1));
    }

    #[test]
    fn a_damaged_file_is_neither_read_as_empty_nor_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("preferences.json");
        let file = PreferenceFile(Some(path.clone()));
        assert_eq!(file.read(), Ok(Preferences::default()));
        let whole = include_str!("../tests/fixtures/preferences.json").trim_end();
        let mut bad_byte = whole.as_bytes().to_vec();
        bad_byte[whole.find("stick").unwrap()] = 0xe9;
        let torn = (0..whole.len()).map(|length| &whole.as_bytes()[..length]);
        let others: [&[u8]; 4] = [&bad_byte, &[0; 512], b"[]", br#"{"results": 1}"#];
        for damaged in torn.chain(others) {
            fs::write(&path, damaged).unwrap();
            assert_eq!(file.read().unwrap_err().place.path(), Some(&*path));
            assert!(!file.note_results(Path::new("usual"), Path::new("chosen")));
            assert_eq!(fs::read(&path).unwrap(), damaged);
        }
        for text in ["first", "second", &format!("\u{feff}{whole}")] {
            fs::write(&path, text).unwrap();
            file.set_aside().unwrap();
        }
        let kept = |number| {
            let name = format!("preferences.damaged-{number}.json");
            fs::read_to_string(folder.path().join(name)).unwrap()
        };
        assert_eq!([kept(1), kept(2)], ["first", "second"]);
        assert_eq!(file.read().unwrap().results.len(), 1);
    }
}
