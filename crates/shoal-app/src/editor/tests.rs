//! The editor, worked by its labels.

use std::fs;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::TEMPLATES;

use super::*;
use crate::live::testing::{Window, window};

struct Desk {
    window: Window<Editor>,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new(template: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        TEMPLATES
            .iter()
            .find(|one| one.name == template)
            .unwrap()
            .write(folder.path())
            .unwrap();
        let mut desk = Self {
            window: window(Editor::open(folder.path(), None, PreferenceFile::default()).unwrap()),
            folder,
        };
        // Tall enough for every field to be in view.
        desk.window.set_size(egui::vec2(1280.0, 2400.0));
        desk.settle();
        desk
    }

    fn settle(&mut self) {
        self.window.run_steps(4);
        while self.window.state().describe().contains("working") {
            self.window.step();
        }
        self.window.run_steps(2);
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.window.get_all_by_label(label).last().unwrap().click();
        self.settle();
        self
    }

    fn open(&mut self, page: &str) -> &mut Self {
        self.window
            .get_all_by_label(page)
            .find(|entry| entry.rect().left() < 100.0)
            .unwrap()
            .click();
        self.settle();
        self
    }

    fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        let fields = [Role::TextInput, Role::MultilineTextInput]
            .map(|role| self.window.query_by_role_and_label(role, label));
        fields.into_iter().flatten().next().unwrap().focus();
        self.window.run_steps(2);
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.key_press(Key::Backspace);
        text.chars()
            .for_each(|letter| self.window.event(Event::Text(letter.into())));
        self.settle();
        self
    }

    fn file(&self) -> String {
        fs::read_to_string(self.folder.path().join("experiment.toml")).unwrap()
    }

    fn saved(&mut self) -> Experiment {
        self.click("Save");
        Experiment::load(self.folder.path()).unwrap()
    }

    fn shows(&self, text: &str) -> usize {
        self.window.query_all_by_label_contains(text).count()
    }
}

#[test]
fn every_page_of_every_template_has_a_field_for_each_key_and_changes_nothing_by_being_seen() {
    for template in &TEMPLATES {
        let mut desk = Desk::new(template.name);
        let source = desk.window.state().draft.source().unwrap().clone();
        let tables = source
            .keys(&Address::default())
            .into_iter()
            .map(|table| Page::of(&Address::of(&table), &source));
        for page in tables
            .chain(
                [
                    Page::stimuli(&source),
                    Page::blocks(&source),
                    Page::questions(&source),
                ]
                .concat(),
            )
            .chain([Page::Text(1)])
        {
            desk.window.state_mut().page = page;
            desk.window.run_steps(2);
            // A key with no field gets a row under its own name.
            for key in source.keys(&page.address(&source)) {
                assert!(
                    desk.window
                        .query_by_label(&format!("Remove {key}"))
                        .is_none(),
                    "{} {key}",
                    template.name
                );
            }
        }
        assert!(!desk.window.state().draft.can_undo() && desk.window.state().review.can_run());
    }
}

#[test]
fn the_forms_turn_the_thesis_into_the_groups_template() {
    let mut desk = Desk::new("thesis");
    desk.fill("Seed", "2020").open("cohesion").click("Remove");
    desk.open("separation")
        .click("Remove Cohesion")
        .click("Remove Number of boids")
        .fill("What differs", "20, 28, 36, 44, 52")
        .fill("Rounds", "6");
    desk.open("Groups").click("Add a setting…").click("Shape");
    desk.open("Display")
        .fill("Wait before answering", "8")
        .fill("Zoom", "1.5")
        .click("follow");
    desk.open("Shared settings");
    let numbers = [
        ("Number of boids", "12"),
        ("Width", "520"),
        ("Height", "520"),
        ("Wall margin", "90"),
        ("Speed", "0.9"),
        ("Agility", "0.02"),
        ("Random turning", "45"),
        ("Speed variation", "0.4"),
    ];
    for (label, value) in [("Predator", "")]
        .into_iter()
        .chain(numbers)
        .chain([("Edges", "")])
    {
        desk.click("Add a setting…")
            .window
            .get_by_label(label)
            .scroll_to_me();
        (0..8).for_each(|_| desk.settle());
        desk.click(label);
        if !value.is_empty() {
            desk.fill(label, value);
        }
    }
    desk.click("round");
    let predator = desk.window.get_by_role(Role::CheckBox);
    predator.scroll_to_me();
    (0..8).for_each(|_| desk.settle());
    desk.window.get_by_role(Role::CheckBox).click();
    desk.settle();
    let wanted = TEMPLATES
        .iter()
        .find(|one| one.name == "groups")
        .unwrap()
        .experiment()
        .unwrap();
    assert_eq!(desk.saved().design(), wanted.design(), "{}", desk.file());
}

#[test]
fn problems_show_together_in_plain_words_and_undo_mends_them() {
    let mut desk = Desk::new("thesis");
    desk.fill("Minimum age", "old")
        .open("separation")
        .fill("Rounds", "0")
        .fill("Prompt", "");
    // At its field, and in the list.
    assert_eq!(
        [
            desk.shows("“Prompt” is missing"),
            desk.shows("from 1 to 2000, found 0"),
            desk.shows("from 0 to 120"),
            desk.shows("3 errors")
        ],
        [2, 2, 1, 1]
    );
    assert_eq!(
        desk.shows("quotes") + desk.shows("`") + desk.shows(" = "),
        0
    );
    for _ in 0..3 {
        desk.window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
        desk.settle();
    }
    assert!(
        desk.window.state().draft.is_saved()
            && desk.shows("error") == 0
            && desk.shows("7 minutes") > 0
    );
}

#[test]
fn a_blank_is_filled_from_its_own_field_even_when_save_is_the_next_click() {
    let mut desk = Desk::new("thesis");
    desk.open("Consent").fill(
        "Fill in: researcher, institution and contact address",
        "The fish lab",
    );
    desk.fill(
        "Fill in: the board, its reference and where to complain",
        "Board 7",
    );
    let consent = desk.saved().texts.consent;
    assert!(
        consent.contains("**Who runs the study.** The study is run by The fish lab.\n")
            && consent.ends_with("approval.** Board 7.\n")
    );
    assert_eq!(
        (consent.matches("[FILL IN").count(), desk.file().as_str()),
        (2, TEMPLATES[0].source)
    );
    desk.fill(
        "Fill in: the board, its reference and where to complain",
        "Board 8.",
    );
    assert!(
        desk.saved()
            .texts
            .consent
            .ends_with("approval.** Board 8.\n")
    );
}

#[test]
fn a_warning_is_shown_once_and_moves_no_field_and_the_power_follows_the_typed_number() {
    let mut desk = Desk::new("pairs");
    desk.open("Plan").fill("Participants", "20");
    let place = |desk: &Desk| {
        desk.window
            .get_by_role_and_label(Role::TextInput, "Margin")
            .rect()
    };
    let before = place(&desk);
    assert_eq!(desk.shows("20 participants"), 1);
    desk.fill("Participants", "3");
    assert_eq!((desk.shows("20 participants"), place(&desk)), (0, before));
}

#[test]
fn a_field_keeps_the_focus_as_problems_come_and_go() {
    let mut desk = Desk::new("pairs");
    desk.click("+ Question").fill("Prompt", "H");
    for letter in ["o", "w"] {
        desk.window.event(Event::Text(letter.into()));
        desk.settle();
    }
    assert_eq!(desk.saved().questions.last().unwrap().prompt, "How");
}

#[test]
fn a_half_typed_blank_outlasts_a_look_at_another_window_and_is_asked_about_on_closing() {
    let mut desk = Desk::new("thesis");
    let own = Edit::Text("consent", "Ask [FILL IN: the board]\n".into());
    desk.window.state_mut().edit(&own);
    desk.settle();
    desk.click("Save");
    desk.open("Consent")
        .fill("Fill in: the board", "Board, ref.");
    for is_focused in [false, true] {
        desk.window.input_mut().focused = is_focused;
        desk.settle();
        assert!(desk.window.state().draft.is_saved());
    }
    desk.window.state_mut().update(&Frame {
        close_requested: true,
        ..Frame::default()
    });
    desk.settle();
    assert_eq!(desk.shows("Save your changes?"), 1);
    assert!(desk.saved().texts.consent.ends_with("Board, ref.\n"));
}

#[test]
fn a_second_design_and_a_close_are_asked_about() {
    let mut desk = Desk::new("ratings");
    let experiment = Experiment::load(desk.folder.path()).unwrap();
    let folder = shoal_store::results::default_folder(&experiment);
    let mut lab =
        shoal_store::lab::Lab::open(experiment.clone(), &folder, shoal_store::folder::Mode::Real)
            .unwrap();
    desk.fill("Seed", "5");
    // In another window, after the edit.
    shoal_pilot::Voter::new(shoal_pilot::Preference::Uniform, 1, &experiment)
        .take_part(&mut lab, |_| {})
        .unwrap();
    assert_eq!(
        (desk.saved().study.seed, desk.shows("second design")),
        (2017, 2)
    );
    desk.click("Cancel");
    assert_eq!(
        desk.window.state_mut().update(&Frame {
            close_requested: true,
            ..Frame::default()
        }),
        Flow::Continue
    );
    desk.settle();
    desk.click("Save").click("Save anyway");
    assert!(desk.file().contains("seed = 5"));
    assert_eq!(desk.shows("Was: seed = 2017"), 1);
    assert_eq!(
        desk.click("Go back to their file").saved().design(),
        experiment.design()
    );
}

#[test]
fn a_try_out_runs_the_unsaved_block_and_writes_nothing() {
    let mut desk = Desk::new("pairs");
    let before = paths::entries(desk.folder.path());
    desk.open("separation")
        .fill("Prompt", "Which is fishier?")
        .fill("Wait before answering", "0")
        .click("Try this block");
    let mut answers = 0;
    while desk.window.state().try_out.is_some() {
        if desk.window.state().describe().ends_with("ready") {
            answers += desk.shows("Which is fishier?");
            [Key::Num1, Key::Enter]
                .into_iter()
                .for_each(|key| desk.window.key_press(key));
        }
        desk.window.run_steps(5);
    }
    assert_eq!((answers, paths::entries(desk.folder.path())), (10, before));
}

#[test]
fn a_file_that_is_no_toml_opens_as_text_and_gets_its_forms_once_it_is_mended() {
    let mut desk = Desk::new("thesis");
    let file = desk.folder.path().join("experiment.toml");
    for (text, page) in [
        ("seed = 20 17", "File"),
        ("seed = 2018", "File ready saved"),
    ] {
        fs::write(&file, TEMPLATES[0].source.replace("seed = 2017", text)).unwrap();
        desk.window.run_steps(70);
        desk.settle();
        assert!(desk.window.state().describe().contains(page));
        assert_eq!(desk.shows("line 11") > 0, text.contains("20 17"));
    }
    assert_eq!(desk.shows("Loaded experiment.toml"), 1);
    desk.open("Display");
}

#[test]
fn the_plan_s_blocks_are_ticked_and_its_level_is_picked() {
    let mut desk = Desk::new("thesis");
    desk.open("Plan");
    let tick = |desk: &mut Desk, id| {
        desk.window
            .get_by_role_and_label(Role::CheckBox, id)
            .click();
        desk.settle();
        desk.saved().plan.primary
    };
    assert_eq!(tick(&mut desk, "cohesion"), ["cohesion"]);
    assert_eq!(tick(&mut desk, "separation"), ["cohesion", "separation"]);
    assert_eq!(tick(&mut desk, "cohesion"), ["separation"]);
    desk.window
        .get_by_role_and_label(Role::ComboBox, "Compare with")
        .click();
    desk.settle();
    assert!(desk.click("60").saved().plan.is_against("60"));
}

impl Desk {
    fn drop_on(&mut self, dropped: &[std::path::PathBuf]) -> &mut Self {
        self.window.state_mut().update(&Frame {
            dropped: dropped.to_vec(),
            ..Frame::default()
        });
        self.settle();
        self
    }
}

fn media_fixture(name: &str) -> std::path::PathBuf {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../shoal-media/tests/fixtures");
    std::path::Path::new(fixtures).join(name)
}

#[test]
fn dropped_folders_are_copied_in_take_the_stand_ins_places_and_are_reloaded() {
    let (mut desk, away) = (Desk::new("videos"), tempfile::tempdir().unwrap());
    let folders = ["Mine", "old boids"].map(|name| away.path().join(name));
    for (folder, fixture) in folders.iter().zip(["plain.mp4", "index-first.mp4"]) {
        fs::create_dir(folder).unwrap();
        fs::copy(media_fixture(fixture), folder.join("run 1.mp4")).unwrap();
    }
    desk.drop_on(&folders);
    away.close().unwrap();
    let experiment = desk.saved();
    let shown = experiment
        .media()
        .map(|(name, files)| (name.to_lowercase(), files.len()));
    assert_eq!(
        Vec::from_iter(shown),
        [("mine".into(), 1), ("old boids".into(), 1)]
    );
    assert!(
        !desk.file().to_lowercase().contains("stand-in"),
        "{}",
        desk.file()
    );

    let copy = experiment
        .shown_files()
        .next()
        .unwrap()
        .at_hand
        .path
        .clone()
        .unwrap();
    fs::copy(media_fixture("hevc.mp4"), copy).unwrap();
    for _ in 0..200 {
        desk.settle();
        if desk.shows("HEVC") > 0 {
            return;
        }
    }
    panic!("the change was not noticed");
}

#[test]
fn only_the_same_folder_dropped_again_replaces_a_stimulus() {
    let (mut desk, away) = (Desk::new("videos"), tempfile::tempdir().unwrap());
    let folders = ["a/Recordings", "b/Recordings"].map(|name| away.path().join(name));
    let mut sizes_after = |folder: usize, fixture: &str| {
        fs::create_dir_all(&folders[folder]).unwrap();
        fs::copy(media_fixture(fixture), folders[folder].join("run.mp4")).unwrap();
        let experiment = desk.drop_on(&folders[folder..=folder]).saved();
        Vec::from_iter(experiment.media().map(|(_, files)| files[0].size[0]))
    };
    sizes_after(0, "plain.mp4");
    assert_eq!(sizes_after(1, "turned.mp4"), [64, 48]);
    assert_eq!(sizes_after(1, "wide-pixels.mp4"), [64, 128]);
}

#[test]
fn dropped_tracks_replace_a_stand_in_and_its_label_once_their_columns_are_chosen() {
    let (mut desk, away) = (Desk::new("mine"), tempfile::tempdir().unwrap());
    let mut text = String::from("time,who,east,north\n");
    for (step, who) in (0..600).flat_map(|step| (0..4).map(move |who| (f64::from(step), who))) {
        let (sin, cos) = (step / 40.0 + 0.3 * f64::from(who)).sin_cos();
        text += &format!("{},{who},{:.3},{:.3}\n", step / 30.0, 9.0 * cos, 9.0 * sin);
    }
    fs::write(away.path().join("run.csv"), text).unwrap();
    desk.open("mine").drop_on(&[away.path().join("run.csv")]);
    desk.fill("Body length", "1");
    assert!(!desk.window.state().review.can_run() && desk.shows(", add:") == 0);
    for (role, column) in [("id", "who"), ("x", "east"), ("y", "north")] {
        desk.window
            .get_by_role_and_label(Role::ComboBox, role)
            .click();
        desk.settle();
        desk.click(column);
    }
    let experiment = desk.saved();
    let mine = experiment
        .stimuli
        .iter()
        .find(|named| named.name == "mine")
        .unwrap();
    assert!(!desk.file().contains("A stand-in for my"), "{mine:?}");
    assert!(desk.shows("Polarisation") > 0);
}

#[test]
fn every_template_can_plant_each_effect_that_it_offers() {
    for template in &TEMPLATES {
        let experiment = template.experiment().unwrap();
        let effects = super::pilot::effects(&experiment);
        assert!(!effects.is_empty(), "{}", template.name);
        for (_, effect) in effects {
            shoal_pilot::Peaks::read(&effect, &experiment).unwrap();
        }
    }
}

#[test]
fn a_planted_threshold_is_found_and_the_preregistration_is_written() {
    let mut desk = Desk::new("threshold");
    desk.click("Plant an effect")
        .click("People say yes from cohesion 80");
    let exports = desk
        .folder
        .path()
        .join("results/threshold-simulated-exports");
    let report = fs::read_to_string(&shoal_files::paths::entries(&exports)[0]).unwrap();
    let threshold = report.split("when cohesion was above ").nth(1).unwrap();
    assert!(
        (threshold[..2].parse::<i32>().unwrap() - 80).abs() <= 5,
        "{}",
        &threshold[..20]
    );

    desk.click("Preregistration");
    let files = shoal_files::paths::entries(desk.folder.path());
    let written = files
        .iter()
        .find(|file| shoal_files::paths::name(file).starts_with("preregistration-"));
    assert!(fs::read(written.unwrap()).unwrap().starts_with(b"PK"));
}

#[test]
fn a_watch_block_plays_and_has_a_caption_for_each_level() {
    let mut desk = Desk::new("crowds");
    desk.open("examples").fill("my-examples", "Made up");
    assert_eq!(
        desk.saved().blocks[0].response,
        shoal_session::Response::Captions(vec!["A real crowd".into(), "Made up".into()])
    );
    assert_eq!(desk.window.state().preview.trials().len(), 3);
}

#[test]
fn a_model_is_fitted_to_a_recording_joins_its_block_and_is_undone_in_one_step() {
    let mut desk = Desk::new("turing");
    desk.open("simulated-stand-in")
        .click("Fit a model to this recording");
    assert_eq!(desk.shows("On fresh seeds it missed none"), 1);
    let experiment = desk.saved();
    let levels = experiment.blocks[0].levels.iter().map(ToString::to_string);
    assert_eq!(
        Vec::from_iter(levels),
        ["boids", "tetra", "control", "fitted"]
    );
    assert!(
        desk.file()
            .contains("[stimulus.fitted]\nmodel = \"burst-coast\"")
    );
    desk.click("Undo").saved();
    assert!(!desk.file().contains("fitted"));
}
