//! The screens with a hand-fed clock and no window, worked by their labels.

use std::time::Duration;

use egui::{Key, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use shoal_pilot::{Preference, Voter};
use shoal_session::{Ending, Word};
use shoal_store::results::Results;
use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::{TEMPLATES, blanks};
use tempfile::TempDir;

mod folders;
mod holds;

use super::*;
use crate::theme;

const SMALLEST: egui::Rect = egui::Rect {
    min: egui::Pos2::ZERO,
    max: egui::pos2(1280.0, 720.0),
};

struct Bench {
    harness: Harness<'static, SessionWindow>,
    folder: TempDir,
    monitors: Vec<crate::window::Monitor>,
}

impl Bench {
    fn new(template: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        TEMPLATES
            .iter()
            .find(|found| found.name == template)
            .unwrap()
            .write(folder.path())
            .unwrap();
        for file in Experiment::load(folder.path()).unwrap().texts.files {
            let text = std::fs::read_to_string(&file).unwrap();
            std::fs::write(file, blanks::fill(&text, std::iter::repeat("ours"))).unwrap();
        }
        Self::open(folder)
    }

    fn open(folder: TempDir) -> Self {
        let lab = Lab::open(
            Experiment::load(folder.path()).unwrap(),
            &folder.path().join("data"),
            Mode::Real,
        )
        .unwrap();
        Self::showing(
            SessionWindow::new(lab, &Opening::default(), PreferenceFile::default()),
            folder,
        )
    }

    fn showing(mut window: SessionWindow, folder: TempDir) -> Self {
        window.experimenter.home = folder.path().join("home");
        let draw = move |ui: &mut egui::Ui, station: &mut SessionWindow| {
            if theme::follow(ui.ctx(), station.wishes().style) {
                station.ui(&mut ui.new_child(
                    egui::UiBuilder::new()
                        .max_rect(SMALLEST)
                        .style(ui.ctx().global_style()),
                ));
            }
        };
        let harness = Harness::builder()
            .with_size(vec2(1280.0, 720.0))
            .build_ui_state(draw, window);
        let mut bench = Self {
            harness,
            folder,
            monitors: Vec::new(),
        };
        bench.settle();
        bench
    }

    fn frame(&mut self, elapsed: Duration) {
        self.harness.state_mut().update(&Frame {
            elapsed,
            monitors: self.monitors.clone(),
            ..Frame::default()
        });
        self.harness.step();
    }

    /// Lets input arrive, and the next screen's guard lapse.
    fn settle(&mut self) {
        self.harness.step();
        (0..3).for_each(|_| self.frame(Duration::from_millis(250)));
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label_contains(label).click();
        self.settle();
    }

    fn keys(&mut self, keys: &[Key]) {
        for &key in keys {
            self.harness.key_press(key);
            self.settle();
        }
    }

    fn take_over(&mut self) {
        self.harness
            .key_press_modifiers(egui::Modifiers::CTRL, Key::E);
        (0..2).for_each(|_| self.settle());
    }

    /// Clicks, and waits for the task that this starts.
    fn run(&mut self, label: &str) {
        self.click(label);
        while self.harness.state().experimenter.job.is_running() {
            self.settle();
        }
        self.settle();
    }

    fn take_part(&mut self) {
        self.click("Start session");
        while self.screen().is_some() {
            self.step();
        }
        self.settle();
    }

    fn lab(&mut self) -> &mut Lab {
        let lab = std::sync::Arc::get_mut(&mut self.harness.state_mut().lab);
        lab.expect("no page is open").get_mut().unwrap()
    }

    fn screen(&mut self) -> Option<Screen> {
        self.lab().session().map(Session::screen)
    }

    /// One move of the simulated participant, drawn.
    fn step(&mut self) {
        let lab = self.lab();
        match Voter::new(Preference::Uniform, 1, lab.experiment()).next_move(lab.session().unwrap())
        {
            shoal_pilot::Move::Wait(_) => {}
            next => next.make_unseen(lab),
        }
        self.frame(Duration::from_secs(1));
        self.harness.step();
    }

    fn go_to(&mut self, screen: Screen) {
        while self.screen() != Some(screen) {
            self.step();
        }
    }

    fn results(&self) -> Results {
        Results::open(&[self.folder.path().join("data")]).unwrap()
    }

    /// Every text on screen, with where it is.
    fn texts(&self) -> Vec<(String, egui::Rect)> {
        let shapes =
            self.harness
                .output()
                .shapes
                .iter()
                .filter_map(|clipped| match &clipped.shape {
                    egui::Shape::Text(text) if !text.galley.text().is_empty() => {
                        Some((text.galley.text().to_owned(), text.visual_bounding_rect()))
                    }
                    _ => None,
                });
        shapes.collect()
    }
}

#[test]
fn consent_and_questions_work_by_mouse() {
    let mut bench = Bench::new("thesis");
    bench.click("Start session");
    bench.click("Continue");
    for statement in [
        "18 or over",
        "take part voluntarily",
        "leave at any time without giving",
    ] {
        assert!(
            bench
                .harness
                .get_by_label("I agree to take part")
                .accesskit_node()
                .is_disabled()
        );
        bench.click(statement);
    }
    for label in [
        "I agree",
        "25–34",
        "Continue",
        "Woman",
        "Continue",
        "Back",
        "Skip",
        "Never",
        "Most days",
        "Continue",
    ] {
        bench.click(label);
    }
    let answers = [
        ("age_band", "25–34"),
        ("gender", ""),
        ("games", "Most days"),
    ]
    .map(|(id, answer)| (id.into(), answer.into()));
    assert_eq!(bench.results().sessions()[0].answers()[&None], answers);
}

#[test]
fn the_keyboard_alone_declines_answers_and_erases() {
    use Key::{Enter, Escape, Num1, Num2, Num3, Space, Tab};
    let mut bench = Bench::new("audience");
    bench.keys(&[Enter, Enter, Enter]);
    assert_eq!(
        bench.screen(),
        Some(Screen::Consent),
        "Enter does not agree for anyone"
    );
    bench.keys(&[Tab, Tab, Tab, Tab, Enter]);
    assert_eq!(
        bench.screen(),
        Some(Screen::Farewell(Ending::NothingStored))
    );

    bench.keys(&[Enter]);
    bench.take_over();
    bench.keys(&[Enter, Enter, Num1, Num2, Num3, Enter, Enter]);
    assert_eq!(
        bench.screen(),
        Some(Screen::Question(0)),
        "Enter skips no question"
    );
    bench.keys(&[Tab, Tab, Space, Tab, Enter, Num2, Num1, Enter]);
    assert_eq!(
        bench.results().sessions()[0].answers()[&None],
        [("games", "Weekly or more"), ("fish", "No")]
            .map(|(id, answer)| (id.into(), answer.into()))
    );
    bench.keys(&[Escape, Tab, Tab, Tab, Enter]);
    assert_eq!(bench.screen(), Some(Screen::Farewell(Ending::Erased)));
    assert!(bench.results().sessions().is_empty());
}

#[test]
fn in_swedish_no_english_shows_and_at_720p_nothing_is_cut_off_or_overlaps() {
    for template in ["swedish", "thesis", "mixed", "search", "groups"] {
        let mut bench = Bench::new(template);
        bench.click("Start session");
        while bench.screen().is_some() {
            let texts = bench.texts();
            for (index, (text, rect)) in texts.iter().enumerate() {
                assert!(SMALLEST.contains_rect(*rect), "{text} at {rect}");
                assert!(
                    texts[..index]
                        .iter()
                        .all(|(_, other)| !other.intersects(*rect)),
                    "{text} overlaps"
                );
                let is_english = Word::ALL.iter().any(|word| {
                    text.contains(word.default_text().split('{').next().unwrap())
                        && !word.default_text().starts_with('{')
                });
                assert!(template != "swedish" || !is_english, "{text}");
            }
            bench.step();
        }
    }
}

#[test]
fn panels_carry_only_their_numbers_and_the_debrief_shows_the_id() {
    let mut bench = Bench::new("thesis");
    bench.click("Start session");
    bench.go_to(Screen::Trial);
    let texts: Vec<_> = bench.texts().into_iter().map(|(text, _)| text).collect();
    assert_eq!(
        texts[..8],
        [
            "Practice",
            "Leave the study (Esc)",
            "Which school moves most like real fish?",
            "1",
            "2",
            "3",
            "4",
            "5"
        ]
    );
    assert_eq!(texts[8..], ["Keep watching. You can answer in 15 s."]);
    bench.go_to(Screen::Farewell(Ending::Finished));
    bench.harness.get_by_label("Your participant id is P001");
    bench.click("Finish");
    assert_eq!(bench.harness.state().experimenter.id, "P002");
}

#[test]
fn flocks_move_alike_at_30_60_and_144_hz() {
    let states = [30, 60, 144].map(|hertz| {
        let mut bench = Bench::new("ratings");
        bench.click("Start session");
        bench.go_to(Screen::Trial);
        let station = bench.harness.state_mut();
        for _ in 0..2 * hertz {
            station.update(&Frame {
                elapsed: Duration::from_secs(1) / hertz,
                ..Frame::default()
            });
        }
        let seen = station.stage.seen(None).unwrap();
        (seen.end_tick, seen.state_hash)
    });
    assert_eq!(states, [(480 + 120, states[0].1); 3]);
}

#[test]
fn the_start_screen_resumes_abandons_and_exports() {
    let mut bench = Bench::new("ratings");
    for _ in 0..2 {
        bench.click("Start session");
        bench.go_to(Screen::Notice(shoal_session::Notice::Begin));
        let Bench {
            harness, folder, ..
        } = bench;
        drop(harness);
        bench = Bench::open(folder);
    }
    bench.click("Abandon P002");
    bench.click("Mark as abandoned");
    bench.harness.get_by_label_contains("Abandoned, 1 of");
    bench.run("Export votes");
    bench.harness.get_by_label_contains("Exported 2 rows");
    assert_eq!(
        std::fs::read_dir(bench.folder.path().join("data-exports"))
            .unwrap()
            .count(),
        2
    );
    bench.click("Resume P001");
    bench.harness.get_by_label("Welcome back");
}

#[test]
fn a_held_vote_can_be_saved_to_another_folder() {
    let mut bench = Bench::new("ratings");
    bench.click("Start session");
    bench.go_to(Screen::Trial);
    std::fs::remove_dir_all(bench.folder.path().join("data/sessions")).unwrap();
    while bench.lab().trouble().is_none() {
        bench.step();
    }
    let rescue = bench.folder.path().join("rescue");
    bench.harness.state_mut().experimenter.home = bench.folder.path().join("home");
    bench.harness.state_mut().experimenter.folder = rescue.display().to_string();
    bench.settle();
    bench.click("Save to this folder");
    bench.harness.get_by_label("That was the practice");
    assert_eq!(
        Results::open(&[rescue]).unwrap().sessions()[0].answered(),
        1
    );
    bench.lab().wait_for_backups(BACKUP_PATIENCE);
}

#[test]
fn no_answer_is_taken_on_panels_that_a_long_prompt_leaves_too_small_as_check_foresees() {
    let mut outcomes = Vec::new();
    for repeats in [1, 15, 42] {
        let prompt = "Which of these schools looks the most real to you? ".repeat(repeats);
        let mut bench = Bench::new("thesis");
        let file = bench.folder.path().join("experiment.toml");
        let source = std::fs::read_to_string(&file).unwrap();
        std::fs::write(
            file,
            source.replace("Which school moves most like real fish?", &prompt),
        )
        .unwrap();
        bench = Bench::open(bench.folder);
        bench.click("Start session");
        bench.go_to(Screen::Trial);
        (0..20).for_each(|_| bench.frame(Duration::from_secs(1)));
        bench.keys(&[Key::Num1, Key::Enter]);
        let is_answered = bench.results().sessions()[0].answered() == 1;
        let is_told = bench
            .harness
            .query_by_label_contains("too little room")
            .is_some();
        let foreseen = shoal_view::trial_screen::TrialScreen::smallest(
            &prompt,
            shoal_view::layout::AnswerRoom::Numbers,
            &[(1600.0, 900.0); 5],
        );
        assert_eq!(
            (foreseen.panels_fit(1.0), !is_told),
            (is_answered, is_answered)
        );
        outcomes.push(is_answered);
    }
    assert_eq!(outcomes, [true, true, false]);
}

#[test]
fn two_trials_at_one_frame_rate_are_judged_alike_whatever_the_monitor_claims() {
    let mut bench = Bench::new("ratings");
    bench.click("Start session");
    while bench.lab().session().unwrap().answered() < 2 {
        // Text is shown at 60 Hz on a monitor that says 120, and the trials at 17.
        let lab = bench.lab();
        let session = lab.session().unwrap();
        let is_slow = session.answered() > 0 || session.screen() == Screen::Trial;
        let hertz = if is_slow { 17.0 } else { 60.0 };
        match Voter::new(Preference::Uniform, 1, lab.experiment()).next_move(session) {
            shoal_pilot::Move::Wait(_) => {}
            next => next.make_unseen(lab),
        }
        bench.harness.state_mut().update(&Frame {
            elapsed: Duration::from_secs_f64(1.0 / hertz),
            display: shoal_store::folder::DisplayInfo {
                measured_refresh_hz: Some(hertz),
                reported_refresh_hz: Some(120.0),
                ..Default::default()
            },
            ..Frame::default()
        });
    }
    let results = bench.results();
    for vote in &results.sessions()[0].votes {
        assert_eq!(
            (vote.refresh_hz, vote.frame_rate_hz),
            (Some(60.0), Some(17.0))
        );
        assert_eq!(vote.late_frames, vote.frames_shown);
    }
}

#[test]
fn a_slow_press_that_slides_a_little_is_a_click() {
    let mut bench = Bench::new("thesis");
    let start = bench.harness.get_by_label("Start session").rect().center();
    bench.harness.hover_at(start);
    bench.harness.drag_at(start);
    (0..4).for_each(|_| bench.settle());
    bench.harness.hover_at(start + vec2(12.0, 3.0));
    bench.settle();
    bench.harness.drop_at(start + vec2(12.0, 3.0));
    bench.settle();
    assert_eq!(bench.screen(), Some(Screen::Introduction));
}

#[test]
fn a_vote_that_is_held_when_the_window_goes_is_saved_to_the_spare_folder() {
    let mut bench = Bench::new("ratings");
    bench.click("Start session");
    bench.go_to(Screen::Trial);
    let (data, home) = (
        bench.folder.path().join("data"),
        bench.folder.path().join("home"),
    );
    std::fs::remove_dir_all(data.join("sessions")).unwrap();
    while bench.lab().trouble().is_none() {
        bench.step();
    }
    let station = bench.harness.state_mut();
    station.experimenter.home.clone_from(&home);
    station.window_closed();
    assert!(matches!(station.rescue, Some(Ok(_))));
    super::lock(&station.lab).wait_for_backups(BACKUP_PATIENCE);
    let spare =
        shoal_store::copies::Copies::new(shoal_store::folder::Store::open(&data).unwrap(), None)
            .with_home(&home)
            .successors()
            .unwrap();
    assert_eq!(Results::open(&spare).unwrap().sessions()[0].answered(), 1);
}

#[test]
fn a_scale_s_labels_have_one_size_however_long_one_is() {
    let bench = Bench::new("search");
    let (file, long) = (
        bench.folder.path().join("experiment.toml"),
        "So certain that I would stake my name on it, however often I were asked to look again at all of these schools",
    );
    let text = std::fs::read_to_string(&file)
        .unwrap()
        .replace("Certain", long);
    std::fs::write(file, format!("{text}[[trial]]\nkind = \"rating\"\nprompt = \"?\"\nvary = {{ speed = [1] }}\nscale = [\"Guessing\", \"{long}\"]")).unwrap();
    drop(bench.harness);
    let mut bench = Bench::open(bench.folder);
    bench.click("Start session");
    let mut sizes = std::collections::BTreeMap::new();
    while let Some(screen) = bench.screen() {
        for clipped in &bench.harness.output().shapes {
            if let egui::Shape::Text(text) = &clipped.shape
                && ["Guessing", long].contains(&text.galley.text())
            {
                sizes
                    .entry(format!("{screen:?}"))
                    .or_insert(Vec::new())
                    .push(text.galley.job.sections[0].format.font_id.size);
            }
        }
        bench.step();
    }
    assert!(
        sizes.len() == 2
            && sizes["Trial"][0] < 15.0
            && sizes
                .values()
                .all(|all| all.iter().all(|size| *size == all[0])),
        "{sizes:?}"
    );
}

#[test]
fn after_the_debrief_no_key_or_click_of_a_participant_leads_on() {
    let mut bench = Bench::new("swedish");
    bench.take_part();
    bench.keys(&[
        Key::Enter,
        Key::Tab,
        Key::Enter,
        Key::Space,
        Key::Escape,
        Key::E,
        Key::Num1,
        Key::Enter,
    ]);
    bench.click("Experimenter: press Ctrl+E");
    bench.harness.state_mut().update(&Frame {
        dropped: vec!["other".into()],
        ..Frame::default()
    });
    assert_eq!(
        bench.texts()[0].0,
        bench.lab().experiment().words.get(Word::TroubleTitle)
    );
    assert!(bench.texts().len() == 2 && bench.harness.state().wishes().fullscreen.is_some());

    let corner = bench
        .harness
        .get_by_label_contains("Experimenter")
        .rect()
        .center();
    bench.harness.hover_at(corner);
    bench.harness.drag_at(corner);
    (0..4).for_each(|_| bench.settle());
    bench.harness.get_by_label("1 finished");
    assert!(bench.harness.state().wishes().fullscreen.is_none());
}

#[test]
fn the_list_replays_restores_and_withdraws() {
    let mut bench = Bench::new("flock-size");
    let (file, data) = (
        bench.folder.path().join("experiment.toml"),
        bench.folder.path().join("data"),
    );
    std::fs::write(
        &file,
        std::fs::read_to_string(&file)
            .unwrap()
            .replace("[study]", "[study]\nbackups = [\"usb\"]"),
    )
    .unwrap();
    bench = Bench::open(bench.folder);
    for _ in 0..2 {
        bench.take_part();
        bench.take_over();
    }
    bench.click("Replay P001");
    bench.click("Next");
    bench
        .harness
        .get_by_label_contains("Replay of P001, trial 1");
    bench.keys(&[Key::Escape]);

    bench.lab().wait_for_backups(BACKUP_PATIENCE);
    std::fs::remove_dir_all(data.join("sessions/P001")).unwrap();
    bench.run("Restore");
    assert_eq!(bench.results().sessions().len(), 2);

    bench.run("Withdraw P002");
    bench.click("Cancel");
    assert_eq!(bench.results().sessions().len(), 2);
    bench.run("Withdraw P002");
    bench.lab().wait_for_backups(BACKUP_PATIENCE);
    let [usb, away] = ["usb", "away"].map(|name| bench.folder.path().join(name));
    std::fs::rename(&usb, &away).unwrap();
    bench.run("Erase for good");
    bench.harness.get_by_label("P002: not wholly erased");
    bench.lab().wait_for_backups(BACKUP_PATIENCE);
    std::fs::rename(&away, &usb).unwrap();
    bench.run("Erase again P002");
    bench.run("Erase for good");
    assert_eq!(bench.harness.state().describe(), "Start done");
    // A backup that is under way has a probe in there.
    bench.lab().wait_for_backups(BACKUP_PATIENCE);
    for sessions in [data, usb].map(|folder| folder.join("sessions")) {
        assert_eq!(
            shoal_files::paths::entries(&sessions),
            [sessions.join("P001")]
        );
    }
}

#[test]
fn an_excluded_person_leaves_the_plan_s_count_and_the_backup_knows_until_it_is_undone() {
    let mut bench = Bench::new("flock-size");
    let file = bench.folder.path().join("experiment.toml");
    let source = std::fs::read_to_string(&file).unwrap();
    let source = source.replace("[study]", "[study]\nbackups = [\"usb\"]");
    std::fs::write(
        file,
        source.replace("participants = 70", "participants = 4"),
    )
    .unwrap();
    bench = Bench::open(bench.folder);
    for _ in 0..2 {
        bench.take_part();
        bench.take_over();
    }
    let reasons_in_backup = |bench: &mut Bench| {
        bench.lab().wait_for_backups(BACKUP_PATIENCE);
        let backup = Results::open(&[bench.folder.path().join("usb")]).unwrap();
        let sessions = backup.sessions().iter();
        Vec::from_iter(sessions.map(|session| session.why_excluded.clone()))
    };
    bench.click("Exclude P001");
    bench.keys(&[Key::Enter]);
    assert_eq!(bench.harness.state().describe(), "Start asking");
    bench.harness.event(egui::Event::Text("Fire alarm".into()));
    bench.settle();
    bench.keys(&[Key::Enter]);
    bench.harness.get_by_label("Excluded: Fire alarm");
    bench.harness.get_by_label_contains("1 of 4");
    assert!(bench.screen().is_none());
    assert_eq!(
        reasons_in_backup(&mut bench),
        [Some("Fire alarm".into()), None]
    );

    bench.click("Include P001");
    bench.harness.get_by_label_contains("2 of 4");
    assert_eq!(reasons_in_backup(&mut bench), [None, None]);
}

#[test]
fn the_chosen_monitor_is_filled_remembered_and_judged_by_its_own_rate() {
    let mut bench = Bench::new("thesis");
    let preferences = PreferenceFile(Some(bench.folder.path().join("preferences.json")));
    bench.harness.state_mut().experimenter.preferences = preferences.clone();
    let monitor = |name: &str, hertz, is_primary| crate::window::Monitor {
        name: name.into(),
        size: [3840, 2160],
        refresh_hz: Some(hertz),
        is_primary,
        has_window: is_primary,
    };
    bench.monitors = vec![
        monitor("DP-1 at 0, 0", 60.0, true),
        monitor("HDMI-1 at 3840, 0", 30.0, false),
    ];
    bench.settle();
    bench
        .harness
        .get_by_role(egui::accesskit::Role::ComboBox)
        .click();
    bench.settle();
    bench.click("HDMI-1");
    bench
        .harness
        .get_by_label_contains("only 30 frames a second");
    bench.monitors.pop();
    bench.settle();
    bench.harness.get_by_label_contains("is not connected");
    bench.click("Start session");
    let wishes = bench.harness.state().wishes();
    assert!(
        wishes.stays_awake
            && wishes.fullscreen == preferences.read().unwrap().monitor
            && wishes.fullscreen.unwrap().starts_with("HDMI-1")
    );
}
