//! What the start screen knows from one day to the next, as folders come and go.

use std::fs;
use std::path::PathBuf;

use shoal_files::paths::entries;

use super::*;

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Closes the window, lets `meanwhile` happen, and opens the study as the home screen does.
    fn next_day(mut self, meanwhile: impl FnOnce(&dyn Fn(&str) -> PathBuf)) -> Self {
        self.lab().wait_for_backups(BACKUP_PATIENCE);
        let Self {
            harness, folder, ..
        } = self;
        drop(harness);
        meanwhile(&|name| folder.path().join(name));
        let opening = Opening {
            path: Some(folder.path().into()),
            ..Opening::default()
        };
        let preferences = PreferenceFile(Some(folder.path().join("preferences.json")));
        Self::showing(
            SessionWindow::open(&opening, &preferences, |_| {}).unwrap(),
            folder,
        )
    }

    fn choose(&mut self, name: &str) {
        let request = Request::UseFolder(self.path(name));
        let window = self.harness.state_mut();
        let lab = std::sync::Arc::clone(&window.lab);
        window.carry_out(Action::Request(request), &mut lab.lock().unwrap());
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.texts().iter().any(|one| one.0.contains(text))
    }
}

fn replace(file: PathBuf, from: &str, to: &str) {
    fs::write(&file, fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();
}

#[test]
fn a_chosen_folder_gets_the_sessions_so_far_and_can_be_given_up() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    bench.take_part();
    bench.take_over();
    bench.click("Start session");
    bench.go_to(Screen::Trial);
    bench = bench.next_day(|path| fs::create_dir(path("stick")).unwrap());
    bench.choose("stick");
    assert_eq!(entries(&bench.path("stick/flock-size/sessions")).len(), 2);

    // The study's own folder takes no writes, and nobody is forgotten.
    bench = bench.next_day(|path| {
        let sessions = path("results/flock-size/sessions");
        fs::rename(&sessions, path("aside")).unwrap();
        fs::write(sessions, "").unwrap();
    });
    assert!(bench.shows("1 finished") && bench.shows("P003"));
    bench.click("Resume P002");
    assert!(bench.shows("Welcome back"));

    bench = bench.next_day(|path| {
        fs::remove_file(path("results/flock-size/sessions")).unwrap();
        fs::rename(path("aside"), path("results/flock-size/sessions")).unwrap();
        fs::remove_dir_all(path("stick")).unwrap();
    });
    assert!(bench.shows("the results folder that was chosen"));
    bench.choose("results/flock-size");
    assert!(
        !bench
            .next_day(|_| {})
            .shows("the results folder that was chosen")
    );
}

#[test]
fn sessions_in_a_spare_folder_are_not_left_out_silently() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    bench.take_part();
    bench.take_over();
    let (usual, spare) = (bench.lab().folder().to_owned(), bench.path("spare"));
    let mut other = Lab::open(bench.lab().experiment().clone(), &spare, Mode::Real).unwrap();
    other
        .begin(Some(&shoal_session::ParticipantId::new("P002").unwrap()))
        .unwrap();
    while let Some(session) = other.session() {
        Voter::new(Preference::Uniform, 1, other.experiment())
            .next_move(session)
            .make_unseen(&mut other);
    }
    shoal_store::copies::moves::note(&bench.path("home"), &usual, &spare).unwrap();
    bench.run("Export votes");
    assert_eq!(
        bench
            .texts()
            .iter()
            .filter(|one| one.0.contains("lacks some of them"))
            .count(),
        2
    );
}

#[test]
fn an_unfinished_erasure_stays_in_the_list_until_it_is_finished() {
    let mut bench = Bench::new("flock-size").next_day(|path| {
        replace(
            path("experiment.toml"),
            "[study]",
            "[study]\nbackups = [\"usb\"]",
        )
    });
    bench.take_part();
    bench = bench.next_day(|path| fs::rename(path("usb"), path("away")).unwrap());
    bench.run("Withdraw P001");
    bench.run("Erase for good");
    bench = bench.next_day(|path| fs::remove_file(path("preferences.json")).unwrap());
    assert!(bench.shows("Not wholly erased"));
    // Opening the study is enough, once the drive is back.
    bench = bench.next_day(|path| fs::rename(path("away"), path("usb")).unwrap());
    assert!(bench.shows("Withdrawn") && !bench.shows("Not wholly erased"));
    assert!(!bench.path("usb/sessions/P001").exists());
}

#[test]
fn an_erasure_that_an_earlier_release_listed_in_the_preferences_is_finished() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    for _ in 0..2 {
        bench.take_part();
        bench.take_over();
    }
    let usual = shoal_files::paths::resolve(bench.lab().folder());
    let stored = Results::open(std::slice::from_ref(&usual)).unwrap();
    let token = stored.sessions()[1].header.session.to_string();
    let old = serde_json::json!({ "unerased": {
        usual.to_str().unwrap(): { "P002": token },
        "/another/study": { "P001": null },
    } });
    bench = bench.next_day(|path| fs::write(path("preferences.json"), old.to_string()).unwrap());
    assert!(bench.shows("Withdrawn") && !bench.shows("Not wholly erased"));
    assert_eq!(
        entries(&usual.join("sessions")),
        [usual.join("sessions/P001")]
    );
    let left = fs::read_to_string(bench.path("preferences.json")).unwrap();
    assert!(left.contains("/another/study") && !left.contains("P002"));
}

#[test]
fn a_withdrawal_rewrites_the_window_s_export_and_waits_for_a_word_on_an_edited_report() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    for _ in 0..2 {
        bench.take_part();
        bench.take_over();
    }
    bench.run("Export votes");
    bench.run("Open report");
    let written = entries(&bench.path("results/flock-size-exports"));
    let [table, report] = ["csv", "html"].map(|extension| {
        let mut files = written.iter();
        files
            .find(|file| file.extension().unwrap() == extension)
            .unwrap()
    });
    fs::write(report, "My own notes").unwrap();
    bench.run("Withdraw P001");
    bench.run("Erase for good");
    let rows = fs::read_to_string(table).unwrap();
    assert!(rows.contains("P002") && !rows.contains("P001"));
    assert!(bench.shows("Not wholly erased") && !bench.shows("--cleared"));
    bench.run("I have seen to this file");
    assert!(bench.shows("Withdrawn") && !bench.shows("Not wholly erased"));
    assert_eq!(fs::read_to_string(report).unwrap(), "My own notes");
}

#[test]
fn each_design_gets_a_report_that_a_withdrawal_deletes() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    bench.take_part();
    bench = bench.next_day(|path| replace(path("experiment.toml"), "real fish?", "true fish?"));
    bench.click("Use the new design");
    bench.take_part();
    bench.take_over();
    bench.run("Word report");
    let exports = bench.path("results/flock-size-exports");
    assert!(bench.shows("has 1 of the 2 sessions") && entries(&exports).len() == 2);
    bench.run("Withdraw P001");
    bench.run("Erase for good");
    assert!(entries(&exports).is_empty());
}

#[test]
fn a_lost_backup_can_be_given_up_so_that_an_erasure_ends() {
    let mut bench = Bench::new("flock-size").next_day(|path| {
        replace(
            path("experiment.toml"),
            "[study]",
            "[study]\nbackups = [\"usb\"]",
        )
    });
    bench.take_part();
    bench = bench.next_day(|path| {
        fs::remove_dir_all(path("usb")).unwrap();
        replace(path("experiment.toml"), "backups = [\"usb\"]", "");
    });
    for label in [
        "Withdraw P001",
        "Erase for good",
        "It is lost for good",
        "Give it up",
        "Erase again P001",
        "Erase for good",
    ] {
        bench.run(label);
    }
    assert!(bench.shows("Withdrawn") && !bench.shows("Not wholly erased"));
}

#[test]
fn another_study_s_folder_is_not_taken_by_accident_and_an_outdated_study_does_not_start() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    shoal_store::folder::Store::create(&bench.path("lab/flock-size"), "flock-size", Mode::Real)
        .unwrap();
    bench.choose("lab");
    assert!(
        bench.shows("already holds results")
            && bench.lab().folder().ends_with("results/flock-size")
    );
    let file = fs::File::options()
        .write(true)
        .open(bench.path("consent/consent.md"))
        .unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    bench.click("Start session");
    assert!(bench.shows("another program has changed it") && bench.screen().is_none());
}

#[test]
fn a_chosen_folder_follows_a_study_that_is_renamed() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    let [stick, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    bench.choose(stick.path().to_str().unwrap());
    bench.take_part();
    bench.lab().wait_for_backups(BACKUP_PATIENCE);
    fs::rename(bench.folder.path(), other.path()).unwrap();
    bench.folder = other;
    bench = bench.next_day(|_| {});
    bench.run("Withdraw P001");
    bench.run("Erase for good");
    assert!(bench.lab().folder().starts_with(stick.path()) && bench.shows("Withdrawn"));
}

#[test]
fn a_resumption_records_the_participant_s_display() {
    let mut bench = Bench::new("flock-size").next_day(|_| {});
    bench.click("Start session");
    bench.go_to(Screen::Trial);
    bench = bench.next_day(|_| {});
    bench.click("Resume P001");
    let lab = bench.lab();
    lab.set_display(shoal_store::folder::DisplayInfo {
        window_px: [1920, 1080],
        ..Default::default()
    });
    while let Some(session) = lab.session() {
        Voter::new(Preference::Uniform, 1, lab.experiment())
            .next_move(session)
            .make_unseen(lab);
    }
    let events =
        fs::read_to_string(bench.path("results/flock-size/sessions/P001/events.jsonl")).unwrap();
    assert!(events.contains(r#""window_px":[1920,1080]"#), "{events}");
}
