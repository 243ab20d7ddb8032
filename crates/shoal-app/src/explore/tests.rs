//! The explorer, driven by its widgets.

use egui::accesskit::Role;
use egui::{Event, Key, OutputCommand, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use shoal_sim::{FlockParams, SettingKind, Value};
use shoal_study::experiment::{Experiment, templates};

use super::Explorer;
use crate::live::testing::{Window, window};

fn explorer() -> Window<Explorer> {
    window(Explorer::new(Default::default(), 1))
}

fn click(window: &mut Window<Explorer>, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(3);
}

/// Types into the field that stands on one line with `label`.
fn type_into(window: &mut Window<Explorer>, role: Role, label: &str, text: &str) {
    let line = window.get_by_label(label).rect().center().y;
    let is_beside = |field: &egui_kittest::Node<'_>| field.rect().y_range().contains(line);
    window
        .get_all_by_role(role)
        .find(is_beside)
        .unwrap()
        .focus();
    window.run_steps(2);
    window.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    window.event(Event::Text(text.into()));
    window.key_press(Key::Enter);
    window.run_steps(3);
}

fn setting(window: &Window<Explorer>, key: &str) -> String {
    window.state().schools[0].spec.get(key).unwrap().to_string()
}

fn on_screen(window: &Window<Explorer>, [x, y]: [f32; 2]) -> Pos2 {
    let panel = window.get_by_label("Panel 1").rect();
    panel.min + vec2(x / 1600.0, y / 1200.0) * panel.size()
}

fn click_at(window: &mut Window<Explorer>, at: Pos2) {
    window.hover_at(at);
    window.drag_at(at);
    window.drop_at(at);
    window.run_steps(2);
}

#[test]
fn every_number_has_a_slider_that_acts_in_mid_flight() {
    let mut window = explorer();
    window.set_size(vec2(1280.0, 1600.0));
    for (key, label) in FlockParams::settings()
        .iter()
        .filter(|setting| {
            matches!(
                setting.kind(),
                SettingKind::Number { .. } | SettingKind::Integer { .. }
            )
        })
        .map(|setting| (setting.key(), setting.label()))
    {
        let (before, tick) = (
            setting(&window, key),
            window.state().schools[0].flock.tick(),
        );
        window.get_by_role_and_label(Role::Slider, label).focus();
        window.run_steps(2);
        let arrow = if key == "view_angle" {
            Key::ArrowLeft
        } else {
            Key::ArrowRight
        };
        (0..3).for_each(|_| window.key_press(arrow));
        window.run_steps(2);
        assert_ne!(setting(&window, key), before, "{key}");
        assert!(
            key.starts_with("start")
                || key == "depth"
                || window.state().schools[0].flock.tick() > tick,
            "{key}"
        );
    }
}

#[test]
fn broken_regimes_are_warned_of_and_bad_values_refused() {
    let mut window = explorer();
    type_into(&mut window, Role::SpinButton, "Separation", "10");
    window.get_by_label_contains("the bodies overlap");
    type_into(&mut window, Role::SpinButton, "Separation", "900");
    window.get_by_label_contains("form no school");
    type_into(&mut window, Role::SpinButton, "Number of boids", "3000000");
    window.get_by_label_contains("at most 50000 boids");
    assert_eq!(setting(&window, "amount"), "50");
}

#[test]
fn alignment_can_leave_cohesion_and_rejoin_it() {
    let mut window = explorer();
    click(&mut window, "follows cohesion");
    type_into(&mut window, Role::SpinButton, "Cohesion", "70");
    assert_eq!(setting(&window, "alignment"), "200");
    click(&mut window, "follows cohesion");
    assert_eq!(setting(&window, "alignment"), "70");
}

#[test]
fn pause_step_and_reseed() {
    let mut window = explorer();
    let flock = |window: &Window<Explorer>| window.state().schools[0].flock.clone();
    click(&mut window, "Pause");
    let paused = flock(&window).tick();
    click(&mut window, "Step");
    assert_eq!(flock(&window).tick(), paused + 1);
    click(&mut window, "Reseed");
    assert_eq!(
        flock(&window).state_hash(),
        shoal_sim::Flock::new(FlockParams::default(), 2).state_hash()
    );
    window.key_press(Key::Space);
    window.run_steps(20);
    assert!(window.state().schools[0].history.len() > 2);
}

#[test]
fn a_click_takes_the_boid_under_it_and_the_pointer_can_be_the_predator() {
    let mut window = explorer();
    click(&mut window, "Pause");
    let boid = window.state().schools[0]
        .flock
        .flock()
        .unwrap()
        .boids()
        .nth(7)
        .unwrap();
    let (on_boid, in_water) = (
        on_screen(&window, boid.position),
        on_screen(&window, [100.0, 200.0]),
    );
    click_at(&mut window, on_boid);
    assert_eq!(window.state().selected, Some((0, boid.id)));
    click_at(&mut window, in_water);
    assert_eq!(window.state().selected, None);

    click(&mut window, "Pointer is the predator");
    window.hover_at(in_water);
    window.run_steps(3);
    let [x, y] = window.state().schools[0]
        .flock
        .flock()
        .unwrap()
        .predator()
        .unwrap()
        .position;
    assert!((x - 100.0).abs() < 1.0 && (y - 200.0).abs() < 1.0);
}

#[test]
fn the_copied_trial_gives_a_study_the_panels_that_were_on_screen() {
    let mut window = explorer();
    type_into(&mut window, Role::SpinButton, "Speed", "3.25");
    window.state_mut().draft.set("edges", &Value::parse("wrap"));
    click(&mut window, "Side by side");
    assert_eq!(window.state().schools.len(), 5);
    type_into(&mut window, Role::TextInput, "Levels", "30, 45.5 70");
    type_into(&mut window, Role::TextInput, "Levels", "30, thirty");
    window.get_by_label_contains("Not changed");
    window.get_by_label("Copy as TOML").click();
    window.step();
    let [OutputCommand::CopyText(toml)] = &window.output().platform_output.commands[..] else {
        panic!("nothing was copied")
    };

    let folder = tempfile::tempdir().unwrap();
    let file = templates::TEMPLATES[0]
        .write(folder.path())
        .unwrap()
        .remove(0);
    let thesis = std::fs::read_to_string(&file).unwrap();
    std::fs::write(
        &file,
        format!("{}\n{toml}", thesis.split("\n[[trial]]").next().unwrap()),
    )
    .unwrap();
    let study = Experiment::load(&file).unwrap();
    let studied: Vec<_> = study.trials()[0]
        .panels
        .iter()
        .map(|panel| panel.stimulus.clone())
        .collect();
    let shown: Vec<_> = window
        .state()
        .schools
        .iter()
        .map(|school| school.spec.clone())
        .collect();
    assert_eq!((studied.len(), &studied), (3, &shown));
}

#[test]
fn every_setting_can_be_varied_side_by_side() {
    let mut draft = super::Draft::new(Default::default());
    draft.side_by_side = true;
    for setting in FlockParams::settings() {
        draft.vary(setting.key());
        let panels = draft.panels();
        assert_eq!(draft.refusal, None);
        assert_ne!(panels[0].get(setting.key()), panels[1].get(setting.key()));
    }
}

#[test]
fn another_model_brings_its_own_controls_and_is_copied_with_its_look() {
    let mut window = explorer();
    for label in ["burst-coast", "swimmer"] {
        window.get_by_label(label).click();
        window.run_steps(3);
    }
    assert!(
        window.query_all_by_label("Time between kicks").count() > 0
            && window.query_all_by_label("Cohesion").count() == 0
    );
    assert!(window.state().schools[0].flock.flock().is_none());
    let toml = window.state().draft.toml();
    assert!(
        toml.contains("shape = \"swimmer\"")
            && toml.contains("[flock]\nmodel = \"burst-coast\"\namount = 5"),
        "{toml}"
    );
}

#[test]
fn what_changes_nothing_is_not_copied() {
    let mut draft = super::Draft::new(Default::default());
    for (key, value) in [("predator_speed", "3.25"), ("predator", "false")] {
        draft.set(key, &shoal_sim::Value::parse(value));
        assert_eq!(draft.refusal, None);
        assert_eq!(draft.toml().contains("predator_speed"), key != "predator");
    }
    draft.look.camera = shoal_view::Camera::Orbit;
    assert!(draft.toml().contains("camera = \"follow\""));
}
