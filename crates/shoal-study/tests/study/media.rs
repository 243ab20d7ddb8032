//! Which videos each person is shown, and what is said of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use proptest::prelude::*;
use shoal_session::{PlannedTrial, Role};
use shoal_study::experiment::Experiment;
use shoal_study::schedule::{Cycle, example_session};

use crate::support::{Study, repository, seeded};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// A copy of a fixture that differs from every other.
fn put(study: &Study, name: &str, fixture: &str) {
    let source = repository("crates/shoal-media/tests/fixtures").join(fixture);
    let mut bytes = fs::read(source).unwrap();
    // An MP4 file may end with a box of anything.
    bytes.extend(
        [
            &(8 + name.len() as u32).to_be_bytes()[..],
            b"free",
            name.as_bytes(),
        ]
        .concat(),
    );
    fs::create_dir_all(study.path(name).parent().unwrap()).unwrap();
    fs::write(study.path(name), bytes).unwrap();
}

/// A folder for each count. With `are_scenes`, they name their files alike.
fn folders(counts: &[usize], are_scenes: bool, block: &str) -> Study {
    let names = &NAMES[..counts.len()];
    let stimuli = names
        .iter()
        .map(|name| format!("[stimulus.{name}]\nvideo = \"{name}\"\n"));
    let study = Study::new(&format!(
        "{}[[trial]]\nprompt = \"?\"\nvary = {{ stimulus = {names:?} }}\n{block}\n",
        String::from_iter(stimuli)
    ));
    for (name, &count) in names.iter().zip(counts) {
        let stem = if are_scenes { "scene" } else { name };
        (0..count).for_each(|file| put(&study, &format!("{name}/{stem}{file}.mp4"), "plain.mp4"));
    }
    study
}

fn sessions(experiment: &Experiment, people: usize) -> Vec<Vec<PlannedTrial>> {
    let analysed = |slot| {
        let mut trials = example_session(experiment, slot);
        trials.retain(|trial| trial.role == Role::Trial);
        trials
    };
    (1..=people).map(analysed).collect()
}

fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    items
        .into_iter()
        .for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn after_a_cycle_each_scene_of_each_level_has_stood_in_each_position_equally_often(
        levels in 2..=4_usize, scenes in 1..=7_usize, repeat in 1..=7_usize, is_pair: bool,
    ) {
        let kind = if is_pair { "pair" } else { "choice" };
        let study = folders(&vec![scenes; levels], true, &format!("kind = \"{kind}\"\nrepeat = {repeat}"));
        let experiment = study.load().unwrap();
        let sessions = sessions(&experiment, Cycle::of(&experiment).participants());
        for trial in sessions.iter().flatten() {
            prop_assert!(trial.media().all(|file| file.stem() == trial.clip));
        }
        let placed = sessions.iter().flatten().flat_map(|trial| {
            (trial.panels.iter().enumerate()).map(|(position, panel)| (&trial.clip, &panel.level, position))
        });
        let counts = tally(placed);
        prop_assert_eq!(counts.len(), scenes * levels * if is_pair { 2 } else { levels });
        prop_assert_eq!(BTreeSet::from_iter(counts.values()).len(), 1, "{:?}", counts);
        // Nobody sees a trial again while there are scenes of it that they have not seen.
        for session in &sessions {
            let seen = tally(session.iter().map(|trial| {
                (&trial.clip, BTreeSet::from_iter(trial.panels.iter().map(|panel| &panel.level)))
            }));
            prop_assert!(seen.values().all(|&times| times <= repeat.div_ceil(scenes)));
        }
    }

    #[test]
    fn every_file_of_folders_that_do_not_match_comes_about_equally_often(
        counts in prop::collection::vec(2..=7_usize, 2..=3), repeat in 1..=4_usize,
    ) {
        let experiment = folders(&counts, false, &format!("repeat = {repeat}")).load().unwrap();
        let sessions = sessions(&experiment, 420);
        let shown = tally(sessions.iter().flatten().flat_map(PlannedTrial::media).map(|file| &file.name));
        prop_assert_eq!(shown.len(), counts.iter().sum::<usize>());
        for (name, times) in shown {
            let level = NAMES.iter().position(|level| name.starts_with(level)).unwrap();
            let share = (times * counts[level]) as f64 / (420 * repeat) as f64;
            prop_assert!((0.85..1.15).contains(&share), "{name}: {share}");
        }
    }
}

#[test]
fn after_a_cycle_each_real_scene_has_stood_on_each_side_equally_often() {
    for (scenes, repeat, feedback) in [(6, 4, false), (5, 3, false), (3, 6, false), (4, 3, true)] {
        let study = folders(
            &[scenes; 3],
            true,
            &format!("kind = \"detect\"\nreal = \"c\"\nrepeat = {repeat}\nfeedback = {feedback}"),
        );
        let text = fs::read_to_string(study.path("experiment.toml")).unwrap();
        fs::write(study.path("experiment.toml"), text.replace(", \"c\"]", "]")).unwrap();
        let experiment = study.load().unwrap();
        let sessions = sessions(&experiment, Cycle::of(&experiment).clips);
        let layouts = sessions
            .iter()
            .flatten()
            .map(|trial| (&trial.clip, &trial.panels[0].level, &trial.panels[1].level));
        let counts = tally(layouts);
        assert_eq!(
            (counts.len(), BTreeSet::from_iter(counts.values()).len()),
            (4 * scenes, 1),
            "{counts:?}"
        );
    }
}

#[test]
fn a_video_is_not_cut_to_the_length_of_an_unrelated_one() {
    let study = folders(
        &[2, 2],
        false,
        "kind = \"rating\"\nscale = [\"no\", \"yes\"]\nrepeat = 2",
    );
    put(&study, "b/b1.mp4", "trimmed.mp4");
    for trial in sessions(&study.load().unwrap(), 1).remove(0) {
        assert_eq!(
            trial.look.clip_ticks,
            Some(if trial.clip == "b1.mp4" { 120 } else { 180 })
        );
    }
}

#[test]
fn a_translated_study_is_told_which_words_about_videos_it_lacks() {
    let study = folders(
        &[2, 2],
        true,
        "[words]\nagree = \"Ja\"\nquestions_title = \"Frågor\"\ncontinue = \"Fortsätt\"",
    );
    assert!(
        study.warnings().contains("clip_failed_title"),
        "{}",
        study.warnings()
    );
}

#[test]
fn what_gives_a_level_away_is_named() {
    let study = folders(&[2, 2], true, "");
    assert_eq!(study.warnings(), "");
    for (fixture, phrase) in [
        ("turned.mp4", "48 × 64"),
        (
            "trimmed.mp4",
            "in `scene1`, `b` has a length of 2.0 s, and `a` has a length of 3.0 s",
        ),
        ("faster.mp4", "has 20 frames a second"),
        ("full-colour.mp4", "some browsers cannot play"),
    ] {
        put(&study, "b/scene1.mp4", fixture);
        let said = study.warnings();
        assert!(said.contains(phrase), "{phrase}: {said}");
    }
    fs::copy(study.path("a/scene1.mp4"), study.path("b/scene1.mp4")).unwrap();
    assert!(study.warnings().contains("are the same file"));
    fs::remove_file(study.path("b/scene1.mp4")).unwrap();
    put(&study, "b/scene_1.mp4", "plain.mp4");
    assert!(study.warnings().contains("`a` lacks `scene_1`"));
}

#[test]
fn a_missing_scene_is_left_out_and_the_others_stay_matched() {
    let study = folders(&[6, 6, 6], true, "repeat = 6");
    fs::remove_file(study.path("b/scene2.mp4")).unwrap();
    let said = study.warnings();
    assert!(
        said.contains("only 5 scenes are shown, since not every stimulus has `scene2`"),
        "{said}"
    );
    assert!(said.contains("set `repeat` to 5"), "{said}");
    for trial in sessions(&study.load().unwrap(), 12).iter().flatten() {
        assert!(trial.clip != "scene2" && trial.media().all(|file| file.stem() == trial.clip));
    }
}

#[test]
fn a_trial_ends_with_its_shortest_video_and_so_does_its_wait() {
    let study = folders(&[2, 2], true, "min_view_seconds = 2.5\nrepeat = 2");
    put(&study, "b/scene1.mp4", "trimmed.mp4");
    let trials = sessions(&study.load().unwrap(), 1).remove(0);
    let lengths = trials.iter().map(|trial| {
        (
            &trial.clip[..],
            (trial.look.clip_ticks, trial.min_view_seconds),
        )
    });
    assert_eq!(
        BTreeMap::from_iter(lengths),
        BTreeMap::from([("scene0", (Some(180), 2.5)), ("scene1", (Some(120), 2.0))])
    );
}

#[test]
fn a_changed_file_is_another_design_and_a_moved_folder_is_not() {
    let study = folders(&[2, 2], true, "");
    let design = || study.load().unwrap().design().to_owned();
    let before = design();
    fs::rename(study.path("b"), study.path("moved")).unwrap();
    let text = fs::read_to_string(study.path("experiment.toml")).unwrap();
    fs::write(
        study.path("experiment.toml"),
        text.replace("video = \"b\"", "video = \"moved\""),
    )
    .unwrap();
    assert_eq!(design(), before);
    put(&study, "moved/scene0.mp4", "plain.mp4");
    assert_ne!(design(), before);
}
