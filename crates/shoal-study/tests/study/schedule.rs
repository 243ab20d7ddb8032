//! Balance, counted from the trials as planned.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use shoal_session::{Kind, PlannedTrial, Role};
use shoal_study::experiment::Experiment;
use shoal_study::schedule::{Cycle, plan};

use crate::support::{Study, id, repository, seeded};

fn plans(experiment: &Experiment, first_slot: usize, count: usize) -> Vec<Vec<PlannedTrial>> {
    (first_slot..first_slot + count)
        .map(|slot| plan(experiment, &id(&format!("P{slot}")), slot))
        .collect()
}

fn thesis(from: &str, to: &str) -> Experiment {
    let source = std::fs::read_to_string(repository("experiment.toml")).unwrap();
    Study::new(&format!(
        "seed = 2017\n{}",
        source[source.find("\n[display]").unwrap()..].replace(from, to)
    ))
    .load()
    .unwrap()
}

fn analysed(plan: &[PlannedTrial]) -> impl Iterator<Item = &PlannedTrial> {
    plan.iter().filter(|trial| trial.role == Role::Trial)
}

fn tally<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

fn places(plans: &[Vec<PlannedTrial>]) -> BTreeMap<(String, String, usize, String, usize), usize> {
    let of = |trial: &PlannedTrial| {
        trial
            .panels
            .iter()
            .enumerate()
            .map(|(place, panel)| {
                (
                    trial.block.clone(),
                    trial.condition.clone(),
                    trial.repeat,
                    panel.level.clone(),
                    place,
                )
            })
            .collect::<Vec<_>>()
    };
    tally(plans.iter().flat_map(|plan| analysed(plan)).flat_map(of))
}

#[test]
fn after_thirty_the_thesis_is_balanced_in_position_and_order() {
    let experiment = thesis("", "");
    assert_eq!(Cycle::of(&experiment).participants(), 30);
    let plans = plans(&experiment, 1, 30);
    let places = places(&plans);
    assert_eq!(places.len(), 3 * 25 + 3 * 9);
    assert!(
        places
            .iter()
            .all(|(key, &count)| count == if key.0 == "separation" { 6 } else { 10 })
    );

    let turns = tally(
        plans
            .iter()
            .flat_map(|plan| analysed(plan))
            .map(|trial| (trial.index, &trial.block, &trial.condition)),
    );
    assert_eq!(turns.len(), 18);
    assert!(
        turns
            .iter()
            .all(|(&(index, block, _), &count)| count == 10
                && (index <= 3) == (block == "separation"))
    );
}

#[test]
fn trial_order_is_not_locked_to_the_layout() {
    let plans = plans(&thesis("", ""), 1, 30);
    let pairing = |plan: &Vec<PlannedTrial>| {
        let block: Vec<_> = plan
            .iter()
            .filter(|trial| trial.block == "cohesion")
            .collect();
        (
            block
                .iter()
                .map(|trial| trial.condition.clone())
                .collect::<Vec<_>>(),
            block
                .iter()
                .find(|trial| trial.condition == "amount=5")
                .unwrap()
                .options(),
        )
    };
    // Indexed naively, only 6 of the 36 pairings would occur.
    assert_eq!(plans.iter().map(pairing).collect::<BTreeSet<_>>().len(), 30);
}

#[test]
fn nobody_meets_a_layout_twice_or_shares_a_seed() {
    let plans = plans(&thesis("", ""), 1, 60);
    assert!(plans.iter().all(|plan| {
        plan.iter()
            .map(PlannedTrial::options)
            .collect::<BTreeSet<_>>()
            .len()
            == 7
    }));
    let seeds: BTreeSet<_> = plans.iter().flatten().map(|trial| trial.seed).collect();
    assert!(seeds.len() == 60 * 7 && seeds.iter().all(|&seed| seed < 10u64.pow(15)));
}

#[test]
fn fixed_gives_the_thesis_layout_and_random_varies() {
    let fixed = plans(&thesis("\"balanced\" ", "\"fixed\" "), 4, 1);
    let shown: Vec<_> = analysed(&fixed[0])
        .map(|trial| format!("{} {}", trial.condition, trial.options().join("|")))
        .collect();
    let expected = ["20|40|60|80|100", "50|70|100"]
        .map(|options| [5, 50, 100].map(|amount| format!("amount={amount} {options}")));
    assert_eq!(shown, expected.concat());

    let random = plans(&thesis("\"balanced\" ", "\"random\" "), 1, 500);
    assert!(
        random
            .iter()
            .map(|plan| plan[1].options())
            .collect::<BTreeSet<_>>()
            .len()
            > 100,
        "of 120 layouts"
    );
    // 100 and 167 are expected, with standard deviations near 10.
    assert!(
        places(&random)
            .iter()
            .all(|(key, count)| count.abs_diff(if key.0 == "separation" { 100 } else { 167 }) < 45)
    );
}

#[test]
fn a_subset_of_pairs_shows_each_level_equally_and_on_both_sides() {
    for (levels, opponents) in [(2, 1), (5, 4), (5, 2), (6, 3), (6, 5), (8, 4)] {
        let values: Vec<_> = (1..=levels).map(|level| level * 20).collect();
        let study = Study::new(&format!(
            "[[trial]]\nkind = \"pair\"\nprompt = \"?\"\nopponents = {opponents}\nvary = {{ separation = {values:?} }}"
        ));
        let plans = plans(&study.load().unwrap(), 1, 2);
        let ordered = tally(
            plans
                .iter()
                .flat_map(|plan| analysed(plan))
                .map(|trial| (&trial.panels[0].level, &trial.panels[1].level)),
        );
        assert_eq!(ordered.len(), levels * opponents);
        assert!(
            ordered
                .iter()
                .all(|(&(left, right), &count)| count == 1 && ordered[&(right, left)] == 1)
        );
        assert!(
            tally(ordered.keys().map(|(left, _)| left))
                .values()
                .all(|&count| count == opponents)
        );
    }
}

#[test]
fn a_mixed_study_practises_each_kind_and_rests_between() {
    let plan = &plans(
        &Experiment::load(&repository("crates/shoal-study/templates/mixed.toml")).unwrap(),
        1,
        1,
    )[0];
    let letter = |trial: &PlannedTrial| {
        let kind = match trial.kind {
            Kind::Choice => "c",
            Kind::Pair => "p",
            Kind::Rating => "r",
            Kind::Detect => "d",
            Kind::Search => "s",
            Kind::YesNo | Kind::RealOrNot => "y",
            Kind::Watch => "w",
        };
        let role = match trial.role {
            Role::Trial => kind.to_uppercase(),
            Role::Practice | Role::Example => kind.into(),
            Role::Attention => "!".into(),
        };
        if trial.rest_before {
            format!(" {role}")
        } else {
            role
        }
    };
    assert_eq!(
        plan.iter().map(letter).collect::<String>(),
        "cCC pPP!P rRRR"
    );
    assert_eq!(
        plan.iter().map(|trial| trial.index).collect::<Vec<_>>(),
        Vec::from_iter(0..12)
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_design_is_balanced_after_one_cycle(panels in 2..=9usize, conditions in 1..=4usize, repeat in 1..=3usize, first_slot in 1..40usize) {
        let list = |count: usize| format!("{:?}", (1..=count).collect::<Vec<_>>());
        let study = Study::new(&format!("[[trial]]\nprompt = \"?\"\nvary = {{ speed = {} }}\nfor_each = {{ amount = {} }}\nrepeat = {repeat}", list(panels), list(conditions)));
        let experiment = study.load().unwrap();
        let cycle = Cycle::of(&experiment).participants();
        let places = places(&plans(&experiment, first_slot, cycle));
        prop_assert_eq!(places.len(), panels * panels * conditions * repeat);
        prop_assert!(places.values().all(|&count| count == cycle / panels));
        let plans = plans(&experiment, 1, cycle);
        let turns = tally(plans.iter().flat_map(|plan| analysed(plan)).map(|trial| (trial.index, &trial.condition)));
        prop_assert!(turns.values().all(|&count| count == cycle / conditions));
    }
}
