//! Coverage for sliders, graded pairs, d′ and thresholds, with people and clips that differ.

use std::ops::RangeInclusive;

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use shoal_stats::participants::{
    Crossing, GradedAnswer, GradedScale, LevelFit, PsychometricCurve, Sensitivity, Source,
    sensitivity_spread_test,
};
use shoal_stats::scaling::Model;

use super::{AT_MOST_FIVE_PERCENT, PEOPLE, check, covers, normal, rejects};

const COVERAGE: RangeInclusive<f64> = 0.92..=0.98;
const STUDIES: u32 = 1_000;
const CLIPS: usize = 12;

/// Who answers and about which clip, in each of so many rounds.
fn sources(rounds: usize, has_clips: bool) -> impl Iterator<Item = Source> {
    (0..PEOPLE * rounds).map(move |nth| Source {
        participant: nth / rounds,
        clip: has_clips.then_some(nth % CLIPS),
    })
}

fn normals<const N: usize>(random: &mut ChaCha8Rng, count: usize, spread: f64) -> Vec<[f64; N]> {
    (0..count)
        .map(|_| [(); N].map(|()| spread * normal(random)))
        .collect()
}

fn of_clip<const N: usize>(clips: &[[f64; N]], source: Source, level: usize) -> f64 {
    source.clip.map_or(0.0, |clip| clips[clip][level])
}

#[test]
fn intervals_of_sliders_side_by_side_cover_the_true_difference() {
    for has_clips in [false, true] {
        check(
            STUDIES,
            [(&format!("sliders, clips {has_clips}"), COVERAGE)],
            |random, _| {
                let (people, clips) = (
                    normals::<4>(random, PEOPLE, 8.0),
                    normals::<3>(random, CLIPS, 5.0),
                );
                let mut answers = Vec::new();
                for source in sources(6, has_clips) {
                    // The sliders of one screen drift together.
                    let (own, drift) = (people[source.participant], 6.0 * normal(random));
                    for (level, mean) in [45.0, 50.0, 55.0].into_iter().enumerate() {
                        let value = mean
                            + own[3]
                            + own[level]
                            + of_clip(&clips, source, level)
                            + drift
                            + 8.0 * normal(random);
                        answers.push((source, level, value.round().clamp(0.0, 100.0)));
                    }
                }
                [covers(
                    LevelFit::of_ratings(3, answers)
                        .unwrap()
                        .difference(2, 0, 0.95)
                        .unwrap(),
                    10.0,
                )]
            },
        );
    }
}

#[test]
fn intervals_of_graded_pairs_cover_the_true_difference() {
    // The sum of a person's, a clip's and a trial's noise has the logistic distribution, so that the
    // values of the population are known. Its parts go together through a normal copula.
    let logistic = |z: f64| (Model::Thurstone.chance(z) / Model::Thurstone.chance(-z)).ln();
    for (has_clips, cuts) in [
        (false, &[0.5, 1.8][..]),
        (true, &[0.5, 1.8]),
        (false, &[1.5]),
        (true, &[1.5]),
    ] {
        let name = format!(
            "graded pairs, {} points, clips {has_clips}",
            2 * cuts.len() + 1
        );
        check(
            STUDIES,
            [
                (&name, COVERAGE),
                ("two equal levels differ", AT_MOST_FIVE_PERCENT),
            ],
            |random, _| {
                let (of_people, of_clips) = (0.3, if has_clips { 0.08 } else { 0.0 });
                let people = normals::<3>(random, PEOPLE, f64::sqrt(of_people / 2.0));
                let clips = normals::<3>(random, CLIPS, f64::sqrt(of_clips / 2.0));
                let (values, mut answers) = ([0.0, 0.0, 0.8], Vec::new());
                for source in sources(4, has_clips) {
                    for (first, second) in [(0, 1), (0, 2), (1, 2)] {
                        let taste = |level: usize| {
                            people[source.participant][level] + of_clip(&clips, source, level)
                        };
                        let noise = taste(first) - taste(second)
                            + f64::sqrt(1.0 - of_people - of_clips) * normal(random);
                        let lead: f64 = values[first] - values[second] + logistic(noise);
                        let (winner, loser) = if lead > 0.0 {
                            (first, second)
                        } else {
                            (second, first)
                        };
                        let grade = cuts.partition_point(|&cut| cut < lead.abs()) as u8;
                        answers.push((
                            source,
                            GradedAnswer {
                                winner,
                                loser,
                                is_left: None,
                                grade,
                            },
                        ));
                    }
                }
                let fit = GradedScale::new(3, answers).unwrap().fit;
                [
                    covers(fit.difference(2, 0, 0.95).unwrap(), 0.8),
                    rejects(fit.test_equal(&[vec![0, 1]]).unwrap().p),
                ]
            },
        );
    }
}

#[test]
fn intervals_of_sensitivity_and_criterion_cover_the_truth() {
    for (has_clips, d_prime) in [
        (false, 0.0),
        (true, 0.0),
        (false, 1.0),
        (true, 1.0),
        (false, 2.5),
    ] {
        let name = |measure: &str| format!("{measure}, d′ {d_prime}, clips {has_clips}");
        let events = [
            (&*name("d′"), COVERAGE),
            (&*name("criterion"), COVERAGE),
            (&*name("share correct"), COVERAGE),
        ];
        check(STUDIES, events, |random, _| {
            // With the noise, these variances sum to 1, so the mean rates have the stated d′ and criterion.
            let (of_leaning, of_skill, of_clips) = (0.15, 0.05, if has_clips { 0.1 } else { 0.0 });
            let (people, clips) = (
                normals::<2>(random, PEOPLE, 1.0),
                normals::<2>(random, CLIPS, f64::sqrt(of_clips)),
            );
            let mut answers = Vec::new();
            for source in sources(12, has_clips) {
                let [leaning, skill] = people[source.participant];
                for (level, sign) in [(0, 1.0), (1, -1.0)] {
                    let own = f64::sqrt(of_leaning) * leaning
                        + sign * f64::sqrt(of_skill) * skill
                        + of_clip(&clips, source, level);
                    let noise = f64::sqrt(1.0 - of_leaning - of_skill - of_clips) * normal(random);
                    answers.push((
                        source,
                        level,
                        None,
                        sign * d_prime / 2.0 + own + noise > -0.3,
                    ));
                }
            }
            let fit = LevelFit::of_shares(2, 0, answers).unwrap();
            let found = Sensitivity::new(&fit, &[12 * PEOPLE as u64; 2], 0, &[1], 0.95).unwrap();
            let [hits, alarms] =
                [1.0, -1.0].map(|sign| Model::Thurstone.chance(sign * d_prime / 2.0 + 0.3));
            [
                covers(found.d_prime, d_prime),
                covers(found.criterion, -0.3),
                covers(found.correct, 0.5 + (hits - alarms) / 2.0),
            ]
        });
    }
}

#[test]
fn the_spread_test_finds_two_camps_and_not_leanings() {
    let events = [
        (
            "guessers who lean differently are split",
            AT_MOST_FIVE_PERCENT,
        ),
        ("two camps are found", 0.9..=1.0),
    ];
    check(STUDIES, events, |random, _| {
        [0.0, 0.2].map(|skill| {
            let person = |who: usize| {
                let (leaning, skill) = (
                    random.random_range(0.25..0.75),
                    if who.is_multiple_of(2) { skill } else { -skill },
                );
                [skill, -skill].map(|lead| {
                    (
                        (0..12)
                            .filter(|_| random.random_bool(leaning + lead))
                            .count() as u64,
                        12,
                    )
                })
            };
            rejects(sensitivity_spread_test((0..PEOPLE).map(person)).unwrap().p)
        })
    });
}

#[test]
fn intervals_of_threshold_and_slope_cover_the_truth() {
    let values = [10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0];
    for (has_clips, width, lapses) in [
        (false, 12.0, 0.02),
        (true, 12.0, 0.02),
        (false, 8.0, 0.05),
        (false, 20.0, 0.0),
    ] {
        let name =
            |measure: &str| format!("{measure}, width {width}, lapses {lapses}, clips {has_clips}");
        let events = [
            (&*name("threshold"), COVERAGE),
            (&*name("slope"), COVERAGE),
            ("no threshold is given", 0.0..=0.02),
        ];
        check(STUDIES, events, |random, _| {
            let (of_people, of_clips) = (0.35, if has_clips { 0.1 } else { 0.0 });
            let people = normals::<1>(random, PEOPLE, f64::sqrt(of_people));
            let clips = normals::<7>(random, CLIPS, f64::sqrt(of_clips));
            let mut answers = Vec::new();
            for source in sources(4, has_clips) {
                for (level, value) in values.into_iter().enumerate() {
                    let own = people[source.participant][0] + of_clip(&clips, source, level);
                    let is_seen = (value - 42.0) / width
                        + own
                        + f64::sqrt(1.0 - of_people - of_clips) * normal(random)
                        > 0.0;
                    answers.push((source, level, None, is_seen != random.random_bool(lapses)));
                }
            }
            let fit = LevelFit::of_shares(7, 0, answers).unwrap();
            let levels =
                Vec::from_iter((0..7).map(|level| (level, values[level], 4 * PEOPLE as u64)));
            let rise = (1.0 - 2.0 * lapses) / (width * std::f64::consts::TAU.sqrt());
            // A study that gives no interval claims nothing false.
            match PsychometricCurve::new(&fit, &levels)
                .unwrap()
                .crossing(&fit, 0.95)
                .unwrap()
            {
                Crossing::At { threshold, slope } => [
                    covers(threshold, 42.0),
                    slope.is_none_or(|slope| covers(slope, rise)),
                    false,
                ],
                Crossing::OutOfRange | Crossing::NotSteady => [true; 3],
            }
        });
    }
}
