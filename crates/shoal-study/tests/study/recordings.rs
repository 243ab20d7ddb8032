//! Blocks that ask which of two schools is real.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use shoal_session::Role;
use shoal_sim::{BurstCoast, BurstCoastParams, Model, School, Value};
use shoal_study::schedule::plan;

use crate::support::{Study, id};

const REAL: &str = "[stimulus.real]\ntracks = \"fish.csv\"\nfps = 12\nbody_length = 48\n";
const DETECT: &str =
    "[[trial]]\nkind = \"detect\"\nprompt = \"?\"\nreal = \"real\"\nmin_view_seconds = 1\n";

/// With `fish.csv`: a minute of six fish, in whole pixels and at 12 frames a second.
fn filmed(rest: &str) -> Study {
    let mut params = BurstCoastParams::default();
    params.set("amount", &Value::Number(6.0)).unwrap();
    let (mut school, mut text) = (BurstCoast::new(params, 1), String::from("frame,id,x,y\n"));
    for frame in 0..=720 {
        (0..5).for_each(|_| school.step());
        for fish in school.boids_between(1.0) {
            let [x, y] = fish.position.map(|units| 3.0 * units);
            writeln!(text, "{frame},fish{},{x:.0},{y:.0}", fish.id).unwrap();
        }
    }
    let study = Study::new(rest);
    fs::write(study.path("fish.csv"), text).unwrap();
    study
}

/// For each person, whether each of their trials has the recording on the left.
fn sides(block: &str, people: usize) -> Vec<Vec<bool>> {
    let study = filmed(&format!(
        "[schedule]\nattention_checks = 1\n{REAL}{DETECT}vary = {{ speed = [1] }}\n{block}"
    ));
    let experiment = study.load().unwrap();
    let of_person = |slot| {
        let trials = plan(&experiment, &id(&format!("P{slot:03}")), slot).into_iter();
        let analysed = trials.filter(|trial| trial.role == Role::Trial);
        analysed
            .map(|trial| trial.panels[0].level == "real")
            .collect()
    };
    (1..=people).map(of_person).collect()
}

#[test]
fn sides_are_even_for_each_person_and_follow_no_one_pattern() {
    let sides = sides("repeat = 6", 8);
    assert!(
        sides
            .iter()
            .all(|own| own.iter().filter(|&&is_left| is_left).count() == 3)
    );
    assert!((0..6).all(|trial| sides.iter().filter(|own| own[trial]).count() == 4));
    assert!(sides.iter().collect::<BTreeSet<_>>().len() > 2);
}

#[test]
fn with_feedback_sides_are_even_only_over_people_so_that_nobody_can_count_them() {
    let sides = sides("repeat = 2\nfeedback = true", 24);
    let same_side = sides.iter().filter(|own| own[0] == own[1]).count();
    assert!((6..=18).contains(&same_side), "{same_side}");
    assert_eq!(
        sides.iter().flatten().filter(|&&is_left| is_left).count(),
        24
    );
}

#[test]
fn each_giveaway_is_named() {
    let study = filmed(&format!(
        "[schedule]\npositions = \"fixed\"\n[flock]\namount = 9\npredator = true\nedges = \"wrap\"\n{REAL}{DETECT}vary = {{ speed = [1] }}\nrepeat = 40"
    ));
    let tracks = fs::read_to_string(study.path("fish.csv")).unwrap();
    fs::write(
        study.path("fish.csv"),
        tracks.replace("\n9,fish0,", "\n9,fish0,1"),
    )
    .unwrap();
    let said = study.warnings();
    for phrase in [
        "9 animals, and the recording 6",
        "edges that wrap",
        "a predator",
        "tracking errors",
        "always on the left",
        "come to know it",
    ] {
        assert!(said.contains(phrase), "{phrase}: {said}");
    }
}

#[test]
fn what_cannot_be_meant_is_refused() {
    let choice = "[[trial]]\nprompt = \"?\"\n";
    for (study, phrase) in [
        (
            format!("{REAL}speed = 2\n{DETECT}vary = {{ speed = [1] }}"),
            "takes no `speed`",
        ),
        (
            format!("[stimulus.real]\n{DETECT}vary = {{ speed = [1] }}"),
            "is not a recording",
        ),
        (
            format!("{REAL}{DETECT}vary = {{ stimulus = [\"real\"] }}"),
            "no simulation to compare it with",
        ),
        (
            format!("{REAL}{DETECT}vary = {{ speed = [1] }}\nclip_seconds = 61"),
            "lasts 60.0 s",
        ),
        (
            format!("{REAL}{choice}vary = {{ speed = [1, 2] }}\nfixed = {{ stimulus = \"real\" }}"),
            "no setting of a recording",
        ),
        (
            format!("[flock]\nkick_noise = 3\n{choice}vary = {{ speed = [1, 2] }}"),
            "model = \"burst-coast\"",
        ),
        (
            format!("[flock]\nmodel = \"burst-coast\"\n{choice}vary = {{ separation = [1, 2] }}"),
            "no setting of the burst-coast model",
        ),
        (
            format!("[stimulus.real]\ntracks = \"fish.csv\"\n{choice}"),
            "does not guess",
        ),
        (
            format!("[stimulus.real]\ntracks = \"fish.npy\"\n{choice}"),
            "trajectories/trajectories_csv",
        ),
    ] {
        filmed(&study).assert_refused(phrase);
    }
}
