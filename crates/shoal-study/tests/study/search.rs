//! `kind = "search"`.

use std::ops::Range;

use shoal_session::{ParticipantId, PlannedTrial, Vote};
use shoal_study::schedule::{self, Lessons};

use crate::support::Study;

fn search(rest: &str) -> Study {
    Study::new(&format!(
        "[flock]\namount = 3\n[[trial]]\nkind = \"search\"\nprompt = \"?\"\nrepeat = 10\n{rest}"
    ))
}

#[test]
fn mistakes_are_named() {
    for (rest, said) in [
        ("search = { speed = [4, 1] }", "not above the first"),
        ("search = { speed = [1, 2, 3] }", "two ends"),
        ("search = { predator = [false, true] }", "varies numbers"),
        ("search = { amount = [1, 3] }", "too few for 5"),
        ("search = { amount = [1.5, 30] }", "whole number"),
        ("search = { sped = [1, 3] }", "speed"),
        ("search = {}", "1 to 6"),
        ("vary = { speed = [1, 3] }", "not a list of levels"),
        ("search = { speed = [1, 3] }\npanels = 10", "9"),
        (
            "search = { speed = [1, 3] }\nfixed = { speed = 2 }",
            "twice",
        ),
        (
            "search = { speed = [1, 3] }\n[between]\nspeed = [1, 2]",
            "[between] sets",
        ),
        (
            "search = { separation = [20, 30] }\nfixed = { model = \"burst-coast\" }",
            "no setting of",
        ),
    ] {
        search(rest).assert_refused(said);
    }
}

#[test]
fn broken_corners_are_measured() {
    // The triangle above the diagonal is an eighth of this square.
    let warning = search("search = { separation = [20, 100], cohesion = [60, 140] }").warnings();
    assert!(
        (10..=15).any(|percent| warning.contains(&format!("about {percent}% of its ranges"))),
        "{warning}"
    );
}

#[test]
fn a_large_search_renews_its_estimate_as_it_grows_and_as_soon_as_someone_leaves() {
    let experiment = search("search = { speed = [1, 3] }").load().unwrap();
    let id = |number: usize| ParticipantId::new(&format!("P{number}")).unwrap();
    let votes_of = |number: usize| {
        let vote = |trial: &PlannedTrial| Vote {
            participant: id(number).to_string(),
            block: trial.block.clone(),
            options: Vec::from_iter(trial.panels.iter().map(|panel| panel.level.clone())),
            position: Some(1),
            ..Vote::default()
        };
        Vec::from_iter(
            schedule::plan(&experiment, &id(number), number)
                .iter()
                .map(vote),
        )
    };
    let everyone = Vec::from_iter((1..=72).map(votes_of));
    let after = |people: Range<usize>, lessons: &mut Lessons| {
        let earlier = Vec::from_iter(everyone[people].iter().map(Vec::from_iter));
        schedule::plan_after(&experiment, &id(99), 99, &earlier, lessons)
    };
    let (afresh, mut kept) = (
        |people| after(people, &mut Lessons::default()),
        Lessons::default(),
    );
    for (people, learnt_from) in [
        (0..30, 0..30),
        (0..31, 0..31),
        (0..60, 0..60),
        (0..71, 0..60),
        (0..72, 0..72),
        (1..72, 1..72),
    ] {
        assert!(
            after(people.clone(), &mut kept) == afresh(learnt_from),
            "{people:?}"
        );
    }
    assert!(afresh(0..71) != afresh(0..60) && afresh(1..72) != afresh(0..72));
}
