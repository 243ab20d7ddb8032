//! A study whose results lie where an experimenter has them, among the experimenter's other files.

use std::fs;
use std::ops::Deref;
use std::sync::Arc;

use shoal_base::Problem;
use shoal_store::copies::{Copies, Erasure};
use shoal_store::folder::{Mode, Store, Token};
use shoal_store::lab::Lab;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::results::default_folder;
use shoal_store::results::status::Status;
use shoal_study::experiment::Experiment;

use crate::support::{Steering, Study, id};

pub(crate) const RESULTS: &str = "results/test";
/// Two trials of three panels, and so one for practice.
pub(crate) const BLOCK: &str = "[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 40, 60] }\nfor_each = { amount = [3, 4] }";

pub(crate) struct Desk(Study);

impl Deref for Desk {
    type Target = Study;

    fn deref(&self) -> &Study {
        &self.0
    }
}

/// The problems as a terminal has them, with the same slashes on every system.
pub(crate) fn worded(problems: &[Problem]) -> String {
    let all = Vec::from_iter(problems.iter().map(Problem::to_string));
    all.join("\n").replace('\\', "/")
}

/// The ids in an exported table, each once.
pub(crate) fn ids_in(table: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    assert_eq!(&reader.headers().unwrap()[0], "participant");
    let mut ids = Vec::from_iter(reader.records().map(|row| row.unwrap()[0].to_owned()));
    ids.dedup();
    ids
}

impl Desk {
    /// `rest` goes on from the `[study]` section.
    pub(crate) fn new(rest: &str, participants: usize) -> Self {
        let desk = Self(Study::new(rest));
        desk.collect("", participants);
        desk
    }

    /// With the backups `usb` and `net`.
    pub(crate) fn backed_up(participants: usize) -> Self {
        Self::new(
            &format!("backups = [\"usb\", \"net\"]\n{BLOCK}"),
            participants,
        )
    }

    /// For the study in that folder.
    pub(crate) fn collect(&self, study: &str, participants: usize) {
        if participants == 0 {
            return;
        }
        let experiment = Experiment::load(&self.path(study)).unwrap();
        let folder = default_folder(&experiment);
        let mut lab = Lab::open(experiment, &folder, Mode::Real).unwrap();
        lab.settle_backups();
        (0..participants).for_each(|_| lab.take_part());
        lab.settle_backups();
        assert!(lab.backups().iter().all(|backup| backup.failure.is_none()));
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Deletes a file or a folder.
    pub(crate) fn delete(&self, name: &str) {
        fs::remove_file(self.path(name))
            .or_else(|_| fs::remove_dir_all(self.path(name)))
            .unwrap();
    }

    /// Replaces text that must be there.
    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} lacks {from}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// A results folder, as a command opens it to change it.
    pub(crate) fn open(&self, results: &str) -> Copies {
        let store = Store::open(&self.path(results)).unwrap();
        let copies = Copies::new(store, self.load().ok().map(Arc::new));
        copies.recall_backups().unwrap();
        copies.with_home(&self.path("home"))
    }

    pub(crate) fn erase_at(&self, results: &str, who: &str, token: Option<&Token>) -> Erasure {
        let copies = self.open(results);
        let withdrawal = copies.prepare_withdrawal(&id(who), token).unwrap();
        copies.withdraw(&withdrawal).unwrap()
    }

    /// Withdraws someone, of whom nothing may remain.
    pub(crate) fn erase(&self, who: &str) -> Erasure {
        let erasure = self.erase_at(RESULTS, who, None);
        assert_eq!(erasure.remaining, []);
        erasure
    }

    /// Withdraws someone, and says where they may still be, which must be somewhere.
    pub(crate) fn erase_partly(&self, who: &str) -> String {
        let erasure = self.erase_at(RESULTS, who, None);
        assert_ne!(erasure.remaining, []);
        worded(&erasure.remaining)
    }

    /// Brings each backup up to date, which must succeed.
    pub(crate) fn back_up(&self, results: &str) {
        let copies = self.open(results);
        assert!(!copies.backups().is_empty());
        for folder in copies.backups() {
            let done = copies.back_up(&folder, None).unwrap();
            let (faults, losses) = (done.standing.faults, done.standing.losses);
            assert_eq!([faults, losses, done.erasure.remaining].concat(), []);
        }
    }

    /// Restores all that is lost, which must succeed, and says what that was.
    pub(crate) fn restore_all(&self, results: &str) -> Vec<String> {
        let restoration = self.open(results).restore(&[], false).unwrap();
        assert_eq!(restoration.problems, []);
        restoration.restored
    }

    /// Of the results and their backups, changing nothing.
    pub(crate) fn standing(&self) -> Result<Status, Problem> {
        let store = Store::open(&self.path(RESULTS))?;
        Status::of(&store, &self.load()?.study.backups)
    }

    /// The exported votes of these folders.
    pub(crate) fn table(&self, folders: &[&str]) -> String {
        shoal_export::votes(&self.results(folders).unwrap()).to_csv()
    }

    /// Writes an output of the results. `name` may be a whole path.
    pub(crate) fn output(&self, name: &str, kind: OutputKind) {
        let origin = Origin::of(&[self.path(RESULTS)]);
        let results = self.results(&[RESULTS]).unwrap();
        let bytes = match kind {
            OutputKind::VoteTable => self.table(&[RESULTS]).into(),
            OutputKind::Workbook => shoal_export::xlsx(&results).unwrap(),
            // Like a real report, it names nobody.
            OutputKind::Report => format!("A report of {} votes\n", results.votes().count()).into(),
        };
        assert_eq!(origin.write(&self.path(name), &bytes, kind), Ok(None));
    }
}
