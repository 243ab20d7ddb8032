//! What the window remembers from one day to the next. Losing it loses no data.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shoal_files::{disk, paths, read};
use shoal_store::folder::Token;

const MAX_RECENT: usize = 8;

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
    /// By a study's usual results folder: who may still be in a copy, though they have withdrawn.
    pub(crate) unerased: BTreeMap<PathBuf, Unerased>,
    /// What a later Shoal has added.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recent {
    pub(crate) file: PathBuf,
    pub(crate) title: String,
}

/// Each id, with its session where that is known.
pub(crate) type Unerased = BTreeMap<String, Option<Token>>;

/// The default keeps nothing.
#[derive(Clone, Default)]
pub(crate) struct PreferenceFile(pub(crate) Option<PathBuf>);

impl PreferenceFile {
    pub(crate) fn of_user() -> Self {
        Self(
            directories::BaseDirs::new()
                .map(|user| user.config_dir().join("shoal").join("preferences.json")),
        )
    }

    pub(crate) fn read(&self) -> Preferences {
        let json = self
            .0
            .as_ref()
            .and_then(|path| read::text(path, 1 << 20).ok());
        serde_json::from_str(&json.unwrap_or_default()).unwrap_or_default()
    }

    /// Reads first, since another window may have written. False if the change could not be kept.
    pub(crate) fn update(&self, change: impl FnOnce(&mut Preferences)) -> bool {
        let mut preferences = self.read();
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
            all.recent
                .retain(|one| paths::resolve(&one.file) != paths::resolve(&file));
            all.recent.insert(
                0,
                Recent {
                    file,
                    title: title.into(),
                },
            );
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
        let before = file.read();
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
        let after = file.read();
        assert_eq!(
            Vec::from_iter(after.recent.iter().map(|one| &one.title)),
            ["18", "19", "17", "16", "15", "14", "13", "12"]
        );
        assert_eq!((after.results, after.others.len()), (before.results, 1));
        fs::write(&path, "{ torn").unwrap();
        assert_eq!(file.read(), Preferences::default());
    }
}
