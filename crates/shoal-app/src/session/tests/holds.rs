//! What stands between an opened study and its next real session, with the whole window in play.

use std::fs;
use std::path::{Path, PathBuf};

use egui::Key;
use egui_kittest::kittest::Queryable;
use shoal_files::paths::entries;
use shoal_pilot::{Preference, Voter};
use shoal_store::folder::{Mode, Store};
use shoal_store::lab::Lab;
use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::TEMPLATES;
use tempfile::TempDir;

use crate::live::testing::{Window, window};
use crate::preferences::PreferenceFile;
use crate::session::Opening;
use crate::shell::{Shell, Start};
use crate::window::Program;

const RESULTS: &str = "results/boid-realism";

struct Study(TempDir);

impl Study {
    /// The thesis' study.
    fn with_blanks() -> Self {
        let study = Self(tempfile::tempdir().unwrap());
        TEMPLATES[0].write(study.0.path()).unwrap();
        study
    }

    fn filled_in() -> Self {
        let study = Self::with_blanks();
        study.fill_in();
        study
    }

    fn fill_in(&self) {
        for file in Experiment::load(self.0.path()).unwrap().texts.files {
            fs::write(file, "Our words").unwrap();
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn edit(&self, from: &str, to: &str) {
        let text = fs::read_to_string(self.path("experiment.toml")).unwrap();
        assert!(text.contains(from));
        fs::write(self.path("experiment.toml"), text.replace(from, to)).unwrap();
    }

    /// Leaves the session P001 interrupted after its first answer.
    fn interrupt_a_session(&self) {
        let experiment = Experiment::load(self.0.path()).unwrap();
        let voter = Voter::new(Preference::Uniform, 1, &experiment);
        let folder = shoal_store::results::default_folder(&experiment);
        let mut lab = Lab::open(experiment, &folder, Mode::Real).unwrap();
        lab.begin(None).unwrap();
        while let Some(session) = lab.session().filter(|session| session.answered() == 0) {
            voter.next_move(session).make_unseen(&mut lab);
        }
    }

    fn opening(&self) -> Opening {
        Opening {
            path: Some(self.0.path().into()),
            ..Opening::default()
        }
    }

    fn shell(&self, start: Start) -> Result<Shell, Vec<shoal_base::Problem>> {
        let preferences = PreferenceFile(Some(self.path("preferences.json")));
        Shell::new(start, preferences, |_| {})
    }

    fn open(&self) -> Window<Shell> {
        let mut window = window(self.shell(Start::Study(self.opening())).unwrap());
        settle(&mut window);
        window
    }
}

/// Lets the next screen's guard lapse, and says what it is.
fn settle(window: &mut Window<Shell>) -> String {
    window.run_steps(4);
    while window.state().describe() == "Opening" {
        window.step();
    }
    window.run_steps(40);
    window.state().describe()
}

fn click(window: &mut Window<Shell>, label: &str) -> String {
    window.get_by_label(label).click();
    settle(window)
}

fn enter(window: &mut Window<Shell>) -> String {
    window.key_press(Key::Enter);
    settle(window)
}

fn type_into(window: &mut Window<Shell>, wanted: &str, text: &str) {
    let label = format!("Fill in: {wanted}");
    let role = egui::accesskit::Role::TextInput;
    window.get_by_role_and_label(role, &label).focus();
    window.run_steps(2);
    window.event(egui::Event::Text(text.into()));
    window.run_steps(2);
}

fn sessions(folder: &Path) -> usize {
    entries(&folder.join("sessions")).len()
}

#[test]
fn the_blanks_are_filled_in_on_the_start_screen_and_only_then_does_a_real_session_start() {
    let study = Study::with_blanks();
    let mut window = study.open();
    assert!(window.query_by_label("Start session").is_none());
    type_into(&mut window, "the duration that Shoal estimates", "7");
    assert_eq!(enter(&mut window), "Start blanks");
    type_into(&mut window, "name and contact address", "Åke Öst");
    assert_eq!(click(&mut window, "Save the texts"), "Start blanks");
    for wanted in [
        "researcher, institution and contact address",
        "how long, and who has access",
        "the board, its reference and where to complain",
    ] {
        type_into(&mut window, wanted, "ours");
    }
    assert_eq!(click(&mut window, "Save the texts"), "Start ready");
    let saved = Experiment::load(study.0.path()).unwrap();
    assert!(saved.texts.consent.contains("for about 7 minutes."));
    assert!(saved.texts.debrief.ends_with("contact Åke Öst.\n"));
    assert_eq!(saved.source, TEMPLATES[0].source);
    assert_eq!(enter(&mut window), "Introduction ready");
}

#[test]
fn enter_starts_a_demonstration_which_is_stored_apart_and_gets_no_backup() {
    let study = Study::with_blanks();
    study.edit("backups = []", "backups = [\"usb\"]");
    let mut window = study.open();
    assert_eq!(enter(&mut window), "Introduction ready");
    enter(&mut window);
    for key in [Key::Num1, Key::Num2, Key::Num3] {
        window.key_press(key);
        window.run_steps(2);
    }
    assert_eq!(enter(&mut window), "Question 0 ready");
    let demonstration = study.path("results/boid-realism-demonstration");
    assert_eq!(
        Store::open(&demonstration).unwrap().mode(),
        Mode::Demonstration
    );
    assert_eq!(
        [demonstration, study.path(RESULTS), study.path("usb")].map(|folder| sessions(&folder)),
        [1, 0, 0]
    );
    drop(window);

    let mut window = study.open();
    assert_eq!(click(&mut window, "Earlier demonstrations"), "Start ready");
    window.get_by_label("Resume DEMO001");
    assert_eq!(
        click(&mut window, "Fill in the blanks, and collect"),
        "Start blanks"
    );
}

#[test]
fn blanks_that_are_filled_in_by_another_program_are_noticed() {
    let study = Study::with_blanks();
    study.edit("How old are you?", "[FILL IN: a question]");
    let mut window = study.open();
    study.fill_in();
    window.run_steps(200);
    assert_eq!(settle(&mut window), "Start blanks");
    assert!(window.query_by_label("Save the texts").is_none());
    window.get_by_label_contains("[FILL IN: a question]");
    study.edit("[FILL IN: a question]", "Age?");
    window.run_steps(200);
    assert_eq!(settle(&mut window), "Start ready");
}

#[test]
fn a_session_that_began_under_blanks_takes_no_more_votes() {
    let study = Study::with_blanks();
    study.interrupt_a_session();
    study.fill_in();
    let mut window = study.open();
    assert_eq!(click(&mut window, "Resume P001"), "Start failed");
    window.get_by_label_contains("a consent text with blanks");
}

#[test]
fn a_new_design_is_asked_about_once_and_an_old_session_can_still_be_resumed() {
    let study = Study::filled_in();
    study.interrupt_a_session();
    study.edit("cohesion = 200", "cohesion = 150");
    let mut window = study.open();
    assert_eq!(enter(&mut window), "Start redesigned");
    window.get_by_label("Was: fixed = { cohesion = 200 }\nNow: fixed = { cohesion = 150 }");
    click(&mut window, "Resume P001");
    window.get_by_label("Welcome back");
    drop(window);

    assert_eq!(
        click(&mut study.open(), "Use the new design"),
        "Start ready"
    );
    let mut window = study.open();
    assert!(window.query_by_label_contains("earlier session").is_none());
    assert_eq!(enter(&mut window), "Introduction ready");
}

#[test]
fn a_design_that_only_an_update_has_changed_can_be_kept() {
    let study = Study(tempfile::tempdir().unwrap());
    let turing = TEMPLATES.iter().find(|template| template.name == "turing");
    turing.unwrap().write(study.0.path()).unwrap();
    study.fill_in();
    study.edit("[study]\n", "[study]\nkeep_old_stimuli = true\n");
    study.interrupt_a_session();
    study.edit("keep_old_stimuli = true\n", "");
    let refusal = study.shell(Start::StudyOrFail(study.opening())).err();
    assert!(
        refusal.unwrap()[0]
            .next_step
            .to_string()
            .contains("keep_old_stimuli")
    );
    assert_eq!(
        click(&mut study.open(), "Keep the old stimuli"),
        "Start ready"
    );
}

#[test]
fn run_refuses_a_new_design_and_its_flag_holds_for_no_later_edit() {
    let study = Study::filled_in();
    study.interrupt_a_session();
    study.edit("seed = 2017", "seed = 1");
    let refusal = study.shell(Start::StudyOrFail(study.opening())).err();
    assert!(
        refusal.unwrap()[0]
            .next_step
            .to_string()
            .contains("--new-design")
    );
    let resuming = Opening {
        participant: shoal_session::ParticipantId::new("P001").ok(),
        ..study.opening()
    };
    let mut resumed = window(study.shell(Start::StudyOrFail(resuming)).unwrap());
    settle(&mut resumed);
    enter(&mut resumed);
    resumed.get_by_label("Welcome back");
    drop(resumed);

    let with_flag = Opening {
        accepts_new_design: true,
        ..study.opening()
    };
    let mut window = window(study.shell(Start::StudyOrFail(with_flag)).unwrap());
    assert_eq!(settle(&mut window), "Start ready");
    study.edit("seed = 1", "seed = 2");
    click(&mut window, "Home");
    assert_eq!(click(&mut window, "Run"), "Start redesigned");
}

#[test]
fn damaged_preferences_send_no_session_to_the_wrong_folder() {
    let study = Study::filled_in();
    let torn = r#"{"results": {"/studies/fish/results/fish": "/media/st"#;
    fs::write(study.path("preferences.json"), torn).unwrap();
    let mut home = window(study.shell(Start::Home).unwrap());
    settle(&mut home);
    home.get_by_label_contains("preferences.json: the file is damaged");

    let mut window = study.open();
    window.get_by_label_contains("preferences.json: the file is damaged");
    assert!(!study.path("results").exists());
    assert_eq!(click(&mut window, "Set it aside"), "Start ready");
    let kept = fs::read_to_string(study.path("preferences.damaged-1.json"));
    assert_eq!(kept.unwrap(), torn);
}
