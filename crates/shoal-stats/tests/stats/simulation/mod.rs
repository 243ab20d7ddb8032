//! Error rates and coverage over simulated studies. Run with `--nocapture` to see them.

mod answers;
mod detection;
mod groups;
mod observers;
mod peak;
mod power;
mod search;
mod winners;

use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shoal_stats::participants::{
    Choices, Comparisons, LevelFit, Ratings, Source, condition_score_test, condition_test,
    trend_test,
};
use shoal_stats::power::{ChiSquareTest, cohen_w};
use shoal_stats::scaling::Model;
use shoal_stats::{GoodnessOfFit, Interval, PValue, Resampling, interval};

const PEOPLE: usize = 31;
/// Three standard errors either side of 5%, with room below for ties.
const FIVE_PERCENT: RangeInclusive<f64> = 0.03..=0.065;
const NINETY_FIVE_PERCENT: RangeInclusive<f64> = 0.935..=0.98;
/// For a test that may be cautious.
const AT_MOST_FIVE_PERCENT: RangeInclusive<f64> = 0.0..=0.065;
const VALUES: [f64; 5] = [20.0, 40.0, 60.0, 80.0, 100.0];
const EVEN: [f64; 5] = [0.2; 5];

/// Checks how often each of some events happens.
#[expect(clippy::print_stdout, reason = "the manual quotes these rates")]
fn check<const N: usize>(
    studies: u32,
    events: [(&str, RangeInclusive<f64>); N],
    study: impl Fn(&mut ChaCha8Rng, Resampling) -> [bool; N],
) {
    let mut random = ChaCha8Rng::seed_from_u64(2017);
    let mut counts = [0; N];
    for seed in 0..studies {
        let happened = study(
            &mut random,
            Resampling::default()
                .with_seed(seed.into())
                .with_resamples(199),
        );
        counts
            .iter_mut()
            .zip(happened)
            .for_each(|(count, happened)| *count += u32::from(happened));
    }
    let rates = counts.map(|count| f64::from(count) / f64::from(studies));
    events
        .iter()
        .zip(rates)
        .for_each(|((name, _), rate)| println!("{:5.1}%  {name}", 100.0 * rate));
    events
        .iter()
        .zip(rates)
        .for_each(|((name, allowed), rate)| assert!(allowed.contains(&rate), "{name}: {rate}"));
}

fn rejects(p: PValue) -> bool {
    p.value() <= 0.05
}

fn covers(interval: Interval, truth: f64) -> bool {
    (interval.low..=interval.high).contains(&truth)
}

fn large(resampling: Resampling) -> Resampling {
    resampling.with_large_sample_above(0)
}

fn draw(random: &mut ChaCha8Rng, shares: &[f64]) -> usize {
    let mut left = random.random::<f64>() * shares.iter().sum::<f64>();
    shares
        .iter()
        .take_while(|&share| {
            left -= share;
            left >= 0.0
        })
        .count()
        .min(shares.len() - 1)
}

/// Standard normal, by Box and Muller.
fn normal(random: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt();
    radius * (std::f64::consts::TAU * random.random::<f64>()).cos()
}

/// Participant, condition and level. Each person repeats their own favourite 80% of the time.
fn consistent_voters(
    random: &mut ChaCha8Rng,
    people: usize,
    shares: &[f64],
) -> Vec<(usize, usize, usize)> {
    let mut votes = Vec::new();
    for who in 0..people {
        let favourite = draw(random, shares);
        votes.extend((0..3).map(|condition| {
            (
                who,
                condition,
                if random.random_bool(0.8) {
                    favourite
                } else {
                    draw(random, shares)
                },
            )
        }));
    }
    votes
}

fn choices(votes: &[(usize, usize, usize)]) -> Choices {
    Choices::new(5, votes.iter().map(|&(who, _, level)| (who, level))).unwrap()
}

#[test]
fn relabelling_holds_its_level_where_pooled_pearson_does_not() {
    let events = [
        ("pooled Pearson rejects", 0.3..=0.45),
        ("relabelling rejects", FIVE_PERCENT),
        ("pooled Wilson covers", 0.75..=0.85),
        ("interval over participants covers", NINETY_FIVE_PERCENT),
        ("simultaneous intervals cover", NINETY_FIVE_PERCENT),
        ("winner beats runner-up", 0.0..=0.05),
    ];
    check(10_000, events, |random, resampling| {
        let choices = choices(&consistent_voters(random, PEOPLE, &EVEN));
        let shares = choices.shares(0.95).unwrap();
        let mut ranked = [0, 1, 2, 3, 4];
        ranked.sort_by_key(|&level| choices.totals()[level]);
        [
            rejects(
                GoodnessOfFit::uniform(choices.totals())
                    .unwrap()
                    .pearson()
                    .p,
            ),
            rejects(choices.preference_test(&resampling).p),
            covers(
                interval::wilson(choices.totals()[0], 93, 0.95).unwrap(),
                0.2,
            ),
            covers(shares.each[0], 0.2),
            shares.simultaneous.iter().all(|&share| covers(share, 0.2)),
            rejects(
                choices
                    .lead_test(ranked[4], ranked[3], &resampling)
                    .unwrap(),
            ),
        ]
    });
}

#[test]
fn equal_shares_with_a_loyal_minority_are_not_a_preference() {
    let events = [
        ("loyal fifth, five levels: rejects", AT_MOST_FIVE_PERCENT),
        ("loyal third, three levels: rejects", AT_MOST_FIVE_PERCENT),
        ("large: loyal fifth: rejects", FIVE_PERCENT),
    ];
    check(2_000, events, |random, resampling| {
        // The loyal always choose the first level, and the others never do.
        [(5, PEOPLE), (3, PEOPLE), (5, 501)].map(|(levels, people)| {
            let mut votes = Vec::new();
            for who in 0..people {
                let is_loyal = random.random_range(0..levels) == 0;
                for _ in 0..if people == PEOPLE { 20 } else { 4 } {
                    let casual = random.random_range(1..levels);
                    votes.push((who, if is_loyal { 0 } else { casual }));
                }
            }
            let choices = Choices::new(levels, votes).unwrap();
            rejects(choices.preference_test(&resampling).p)
        })
    });
}

#[test]
fn one_heavy_voter_does_not_outweigh_the_rest() {
    let events = [
        // Wilson's own coverage of 0.6 is 93.5% at this size.
        ("heavy voter: share covered", 0.92..=0.98),
        ("heavy voter: preference test rejects", AT_MOST_FIVE_PERCENT),
        ("heavy voter: true favourite leads", 0.95..=1.0),
    ];
    check(2_000, events, |random, resampling| {
        let mut study = |shares: &[f64]| {
            let mut votes: Vec<_> = (0..PEOPLE).map(|who| (who, draw(random, shares))).collect();
            votes.extend([votes[0]; 39]);
            Choices::new(5, votes).unwrap()
        };
        let (even, peaked) = (study(&EVEN), study(&[0.1, 0.6, 0.1, 0.1, 0.1]));
        let shares = peaked.mean_shares();
        [
            covers(peaked.shares(0.95).unwrap().each[1], 0.6),
            rejects(even.preference_test(&resampling).p),
            shares.iter().all(|&share| share <= shares[1]),
        ]
    });
}

fn peaked() -> [f64; 5] {
    VALUES.map(|value| (-((value - 55.0) / 20.0).powi(2) / 2.0).exp())
}

#[test]
fn the_peak_is_covered_and_conditions_and_groups_hold_their_level() {
    let events = [
        // Allowing for skew makes the interval wider than a symmetric taste needs.
        ("peak interval covers", 0.935..=1.0),
        ("peak interval spans under half the range", 0.7..=1.0),
        ("condition test rejects", FIVE_PERCENT),
        ("trend test rejects", FIVE_PERCENT),
        ("group test rejects", FIVE_PERCENT),
    ];
    check(2_000, events, |random, resampling| {
        let votes = consistent_voters(random, PEOPLE, &peaked());
        let scored = votes
            .iter()
            .map(|&(who, condition, level)| (who, [5.0, 50.0, 100.0][condition], VALUES[level]));
        let peak = choices(&votes)
            .peak(&VALUES, 0.95, &resampling)
            .unwrap()
            .location;
        [
            covers(peak, 55.0),
            peak.high - peak.low < 40.0,
            rejects(
                condition_test(3, 5, votes.iter().copied(), &resampling)
                    .unwrap()
                    .p,
            ),
            rejects(trend_test(scored, 0.95, &resampling).unwrap().p),
            rejects(
                choices(&votes)
                    .group_test(|who| who % 3, &resampling)
                    .unwrap()
                    .p,
            ),
        ]
    });
}

#[test]
fn large_sample_methods_hold_at_501_participants() {
    let events = [
        ("large: preference test rejects", FIVE_PERCENT),
        ("large: share covered", NINETY_FIVE_PERCENT),
        ("large: peak covered", NINETY_FIVE_PERCENT),
        ("large: condition test rejects", FIVE_PERCENT),
        ("large: group test rejects", FIVE_PERCENT),
    ];
    check(2_000, events, |random, resampling| {
        let (even, votes) = (
            choices(&consistent_voters(random, 501, &EVEN)),
            consistent_voters(random, 501, &peaked()),
        );
        [
            rejects(even.preference_test(&resampling).p),
            covers(even.shares(0.95).unwrap().each[0], 0.2),
            covers(
                choices(&votes)
                    .peak(&VALUES, 0.95, &resampling)
                    .unwrap()
                    .location,
                55.0,
            ),
            rejects(
                condition_test(3, 5, votes.iter().copied(), &resampling)
                    .unwrap()
                    .p,
            ),
            rejects(
                choices(&votes)
                    .group_test(|who| who % 3, &resampling)
                    .unwrap()
                    .p,
            ),
        ]
    });
}

#[test]
fn ratings_and_pairs_hold_their_level_with_personal_tastes() {
    let events = [
        ("rating test rejects", FIVE_PERCENT),
        ("pair test rejects", FIVE_PERCENT),
        ("scale interval covers", NINETY_FIVE_PERCENT),
        ("sandwich scale interval covers", NINETY_FIVE_PERCENT),
        ("scale interval for independent answers covers", 0.6..=0.9),
    ];
    check(2_000, events, |random, resampling| {
        let (mut ratings, mut pairs) = (Vec::new(), Vec::new());
        for who in 0..PEOPLE {
            let taste: [f64; 4] = std::array::from_fn(|_| random.random_range(-3.0..3.0));
            for level in 0..4 {
                ratings.extend((0..2).map(|_| {
                    (
                        who,
                        level,
                        (taste[level] + random.random_range(-1.0..1.0)).round(),
                    )
                }));
                for rival in (0..level).chain(0..level) {
                    let wins =
                        random.random_bool(Model::BradleyTerry.chance(taste[level] - taste[rival]));
                    pairs.push(if wins {
                        (who, level, rival)
                    } else {
                        (who, rival, level)
                    });
                }
            }
        }
        let pairs = Comparisons::new(4, pairs).unwrap();
        let fitted = pairs.scale(Model::BradleyTerry, 0.95, &resampling).unwrap();
        [
            rejects(
                LevelFit::of_ratings(
                    4,
                    ratings.into_iter().map(|(participant, level, rating)| {
                        (
                            Source {
                                participant,
                                clip: None,
                            },
                            level,
                            rating,
                        )
                    }),
                )
                .unwrap()
                .test_equal(&[vec![0, 1, 2, 3]])
                .unwrap()
                .p,
            ),
            rejects(pairs.preference_test(&resampling).p),
            covers(fitted.intervals[0], 0.0),
            covers(
                pairs
                    .scale(Model::BradleyTerry, 0.95, &large(resampling))
                    .unwrap()
                    .intervals[0],
                0.0,
            ),
            fitted.scale.values[0].abs() <= 1.96 * fitted.scale.standard_errors[0],
        ]
    });
}

#[test]
fn a_true_effect_is_rarely_ruled_out() {
    let shares = [0.5, 0.25, 0.25];
    let test = ChiSquareTest::new(2, 0.05).unwrap();
    check(10_000, [("true w ruled out", 0.0..=0.065)], |random, _| {
        let mut counts = [0; 3];
        (0..PEOPLE).for_each(|_| counts[draw(random, &shares)] += 1);
        let statistic = GoodnessOfFit::uniform(&counts).unwrap().pearson().statistic;
        [test.w_ruled_out(statistic, PEOPLE as f64).unwrap() < cohen_w(&shares).unwrap()]
    });
}

#[test]
fn condition_tests_hold_their_level_when_repeats_agree() {
    let events = [
        ("condition test rejects, with repeats", FIVE_PERCENT),
        ("score test rejects", FIVE_PERCENT),
        ("large: score test rejects", FIVE_PERCENT),
    ];
    check(2_000, events, |random, resampling| {
        // Each person has a favourite under each condition, unrelated to anyone else's.
        let votes: Vec<_> = consistent_voters(random, 2 * PEOPLE, &EVEN)
            .iter()
            .map(|&(sitting, _, level)| (sitting / 2, sitting % 2, level))
            .collect();
        let scores: Vec<_> = (0..501 * 6)
            .map(|cell| {
                (
                    cell / 6,
                    cell % 2,
                    cell % 3,
                    f64::from(random.random_range(1..6)),
                )
            })
            .collect();
        [
            rejects(condition_test(2, 5, votes, &resampling).unwrap().p),
            rejects(
                condition_score_test(2, 3, scores[..PEOPLE * 6].repeat(2), &resampling)
                    .unwrap()
                    .p,
            ),
            rejects(condition_score_test(2, 3, scores, &resampling).unwrap().p),
        ]
    });
}
