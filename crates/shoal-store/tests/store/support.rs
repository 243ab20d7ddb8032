//! A study in a temporary folder, and a participant to steer by hand.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use shoal_base::Problem;
use shoal_pilot::{Preference, Voter};
use shoal_session::{Event, ParticipantId, Screen, Session};
use shoal_store::copies::{Copies, Erasure, Restoration};
use shoal_store::folder::{Mode, Store};
use shoal_store::lab::Lab;
use shoal_store::results::Results;
use shoal_store::results::status::Status;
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
        // With the system's own separator, as Shoal prints it.
        self.0.path().join(name).components().collect()
    }

    pub(crate) fn load(&self) -> Result<Experiment, Problem> {
        Experiment::load(&self.path("experiment.toml"))
    }

    pub(crate) fn lab(&self) -> Lab {
        self.lab_in("data")
    }

    pub(crate) fn lab_in(&self, folder: &str) -> Lab {
        Lab::open(self.load().unwrap(), &self.path(folder), Mode::Real).unwrap()
    }

    pub(crate) fn results(&self, folders: &[&str]) -> Result<Results, Problem> {
        Results::open(
            &folders
                .iter()
                .map(|folder| self.path(folder))
                .collect::<Vec<_>>(),
        )
    }

    pub(crate) fn votes(&self, folders: &[&str]) -> Vec<BTreeMap<String, String>> {
        let sheet = shoal_export::votes(&self.results(folders).unwrap());
        sheet
            .rows
            .into_iter()
            .map(|row| {
                sheet
                    .headings
                    .iter()
                    .map(|one| one.name.to_string())
                    .zip(row)
                    .collect()
            })
            .collect()
    }

    pub(crate) fn column(&self, folders: &[&str], name: &str) -> Vec<String> {
        self.votes(folders)
            .iter()
            .map(|vote| vote[name].clone())
            .collect()
    }

    pub(crate) fn store(&self) -> Store {
        Store::open(&self.path("data")).unwrap()
    }

    pub(crate) fn copies(&self) -> Copies {
        Copies::new(self.store(), None).with_home(&self.path("home"))
    }

    pub(crate) fn withdraw(&self, who: &str) -> Result<Erasure, Problem> {
        let copies = self.copies();
        copies.withdraw(&copies.prepare_withdrawal(&id(who), None)?)
    }

    pub(crate) fn restore(&self, from: &str) -> Restoration {
        self.copies().restore(&[self.path(from)], false).unwrap()
    }

    pub(crate) fn status(&self) -> Status {
        Status::of(&self.store(), &self.load().unwrap().study.backups).unwrap()
    }

    /// Every file under a folder, with its content.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut open) = (BTreeMap::new(), vec![self.path(folder)]);
        while let Some(path) = open.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => open.extend(entries.map(|entry| entry.unwrap().path())),
                // A held lock file is empty, and Windows refuses to read it.
                Err(_) => drop(files.insert(
                    path.strip_prefix(self.path(folder)).unwrap().to_owned(),
                    fs::read(&path).unwrap_or_default(),
                )),
            }
        }
        files
    }

    pub(crate) fn copy(&self, from: &str, to: &str) {
        for (name, bytes) in self.files(from) {
            let path = self.path(to).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
}

pub(crate) trait Steering {
    fn now(&self) -> &Session;
    /// Goes on as the simulated participant would, until `stop`, trouble or the session's end.
    fn play_until(&mut self, stop: impl Fn(&Session) -> bool);
    /// Waits out the guard, then sends.
    fn press(&mut self, event: Event);
    fn settle_backups(&self);

    fn play_to(&mut self, screen: Screen) {
        self.play_until(|session| session.screen() == screen);
    }

    fn play_to_end(&mut self) {
        self.play_until(|_| false);
    }

    fn take_part(&mut self);
}

impl Steering for Lab {
    fn now(&self) -> &Session {
        self.session().unwrap()
    }

    fn play_until(&mut self, stop: impl Fn(&Session) -> bool) {
        while let Some(session) = self
            .session()
            .filter(|session| !stop(session) && self.trouble().is_none())
        {
            Voter::new(Preference::Uniform, 1, self.experiment())
                .next_move(session)
                .make_unseen(self);
        }
    }

    fn press(&mut self, event: Event) {
        self.advance(Duration::from_secs(1), None);
        self.send(event);
    }

    fn settle_backups(&self) {
        assert!(
            self.wait_for_backups(Duration::from_secs(120))
                .iter()
                .all(|backup| !backup.busy)
        );
    }

    fn take_part(&mut self) {
        self.begin(None).unwrap();
        self.play_to_end();
        assert_eq!(self.trouble(), None);
    }
}
