//! Totals in, typed results out, with no file and no sentence between them.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shoal_analysis::kinds::choice::Obstacle;
use shoal_analysis::votes::VoteResults;
use shoal_analysis::{Alpha, Analysed, Options, Results};
use shoal_votes::{Condition, CountTable, CountedTrial, Level};

/// One block with the levels 20, 40 and so on, and one condition for each list of votes.
fn analyse(conditions: &[&[u64]]) -> Box<VoteResults> {
    let trial = |(votes, amount): (&&[u64], u32)| CountedTrial {
        block: "separation".into(),
        factor: "separation".into(),
        condition: Condition::plain(&format!("amount={amount}")),
        levels: (1..=votes.len())
            .map(|step| Level::Number(20.0 * step as f64))
            .collect(),
        votes: votes.to_vec(),
        weights: None,
    };
    let table = CountTable {
        simulated: true,
        trials: conditions.iter().zip(1..).map(trial).collect(),
    };
    let options = Options {
        alpha: Alpha::USUAL,
        seed: 1,
        resamples: Some(99),
        include_unfinished: false,
        typed_answers: false,
        margin: None,
    };
    match Results::of_counts(table, &options).of {
        Analysed::Votes(votes) => Some(votes),
        Analysed::Runs(_) => None,
    }
    .unwrap()
}

#[test]
fn votes_that_fall_evenly_on_both_sides_peak_in_the_middle() {
    let results = analyse(&[&[5, 20, 50, 20, 5]]);
    let tally = results.tests.blocks.choices.each()[0];
    // The expected count is 20, so the sum of squares is 225 + 0 + 900 + 0 + 225.
    assert!((tally.pearson.statistic - 1350.0 / 20.0).abs() < 1e-9);
    assert_eq!(
        tally.advice.lead.as_ref().unwrap().winner.level,
        Level::Number(60.0)
    );
    assert!((tally.advice.recommended_value.unwrap() - 60.0).abs() < 1.0);
}

#[test]
fn conditions_with_opposite_winners_get_no_common_value() {
    let results = analyse(&[&[5, 60, 20, 5, 2], &[2, 5, 20, 60, 5]]);
    let block = &results.tests.blocks.choices.list[0];
    let advice = &block.pooled().unwrap().advice;
    assert!(block.conditions_disagree && advice.obstacle == Some(Obstacle::ConditionsDisagree));
    assert_eq!(advice.recommended_value, None);
}

#[test]
fn two_votes_between_two_levels_cannot_be_significant() {
    // Both fall on the same level in half of all samples.
    let results = analyse(&[&[2, 0]]);
    let floor = results.tests.blocks.choices.each()[0].out_of_reach.unwrap();
    assert_eq!((floor.participants, floor.smallest_p), (2, 0.5));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(23), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pooling_adds_the_votes_and_holm_never_lowers_a_p_value(first in [1..30u64, 0..30, 0..30], second in [0..30u64, 1..30, 0..30]) {
        let results = analyse(&[&first, &second]);
        let block = &results.tests.blocks.choices.list[0];
        let sums = Vec::from_iter(first.iter().zip(second).map(|(a, b)| a + b));
        prop_assert_eq!(&block.pooled().unwrap().observed, &sums);
        for tally in block.conditions() {
            let (p, adjusted) = (tally.deciding_p().value(), tally.verdict_holm.p.unwrap());
            prop_assert!(p <= adjusted && adjusted <= 1.0 && tally.verdict_holm.tests == 2);
        }
    }
}
