//! A study in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use shoal_base::Problem;
use shoal_session::ParticipantId;
use shoal_study::experiment::Experiment;

/// Two trials of three panels, with no practice.
pub(crate) const SMALL: &str = "[schedule]\npractice = false\n[[trial]]\nprompt = \"Which?\"\nvary = { separation = [20, 40, 60] }\nfor_each = { amount = [3, 4] }\n";

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2017),
        failure_persistence: None,
        ..Config::default()
    }
}

pub(crate) fn id(text: &str) -> ParticipantId {
    ParticipantId::new(text).unwrap()
}

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

pub(crate) struct Study(tempfile::TempDir);

impl Study {
    /// `rest` goes on from the `[study]` section, whose last line is 5.
    pub(crate) fn new(rest: &str) -> Self {
        let study = Self(tempfile::tempdir().unwrap());
        fs::write(study.path("text.md"), "# Words").unwrap();
        study.rewrite(rest);
        study
    }

    pub(crate) fn rewrite(&self, rest: &str) {
        let head = "format = 1\n[study]\nid = \"test\"\nintroduction = \"text.md\"\nconsent = \"text.md\"\n";
        fs::write(self.path("experiment.toml"), format!("{head}{rest}")).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn load(&self) -> Result<Experiment, Problem> {
        Experiment::load(&self.path("experiment.toml"))
    }

    /// Checks that it is refused at a line of its file, with `phrase` in what is said.
    #[track_caller]
    pub(crate) fn assert_refused(&self, phrase: &str) {
        let said = self.load().unwrap_err().to_string();
        assert!(
            said.contains(phrase) && said.contains("line"),
            "{phrase}: {said}"
        );
    }

    /// Every warning about it, as the terminal words them.
    pub(crate) fn warnings(&self) -> String {
        let warnings = shoal_study::outline::warnings(&self.load().unwrap()).unwrap();
        warnings
            .iter()
            .map(|warning| format!("{warning}\n"))
            .collect()
    }
}
