//! Graded pairs against R's ordinal 2022.11.16, and psychometric curves against psignifit 4.3.

use proptest::prelude::*;
use shoal_stats::participants::{
    Crossing, GradedAnswer, GradedScale, LevelFit, PsychometricCurve, Source,
};
use shoal_stats::scaling::{self, Model};

/// Each answer is another person's. A pair has its counts from a clear win for the first to one for the second.
fn graded(levels: usize, pairs: &[([usize; 2], Vec<u64>)]) -> GradedScale {
    let mut answers = Vec::new();
    for ([first, second], counts) in pairs {
        for (point, &count) in counts.iter().enumerate() {
            let steps = point as i8 - counts.len() as i8 / 2;
            let (winner, loser) = if steps > 0 {
                (*second, *first)
            } else {
                (*first, *second)
            };
            let answer = GradedAnswer {
                winner,
                loser,
                is_left: None,
                grade: steps.unsigned_abs(),
            };
            answers.extend((0..count).map(|_| answer));
        }
    }
    let source = |participant| Source {
        participant,
        clip: None,
    };
    GradedScale::new(levels, (0..).map(source).zip(answers)).unwrap()
}

#[test]
fn five_grades_give_the_cumulative_logit_fit_of_ordinal() {
    // clm(y ~ b1 + b2, threshold = "symmetric2")
    let found = graded(
        3,
        &[
            ([0, 1], vec![3, 6, 9, 14, 8]),
            ([0, 2], vec![2, 3, 5, 11, 19]),
            ([1, 2], vec![5, 8, 10, 11, 6]),
        ],
    );
    let values = &found.scale.values;
    for (own, wanted) in [
        (values[1] - values[0], 0.8930955426),
        (values[2] - values[0], 1.3446706332),
        (found.cuts[0], 0.4962915373),
        (found.cuts[1], 1.8056486570),
        (found.scale.log_likelihood, -177.5290653),
    ] {
        assert!((own - wanted).abs() < 1e-6, "{own} is not {wanted}");
    }
    assert!(!found.scale.is_smoothed);
}

#[test]
fn answers_that_fit_no_finite_scale_still_give_one() {
    for counts in [
        vec![0, 30, 0],
        vec![0, 20, 10],
        vec![0, 0, 30],
        vec![0, 0, 0, 12, 18],
        vec![0, 0, 0, 0, 1],
    ] {
        let found = graded(2, &[([0, 1], counts.clone())]);
        let lead = found.scale.values[1] - found.scale.values[0];
        assert!(
            found.scale.is_smoothed && (0.0..10.0).contains(&(lead + 1e-9)),
            "{counts:?}: {lead}"
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn with_no_ties_and_one_grade_it_is_bradley_and_terry(wins in prop::array::uniform6(1..30u64)) {
        let pairs = [([0, 1], 0), ([0, 2], 2), ([1, 2], 4)].map(|(pair, at)| (pair, vec![wins[at], 0, wins[at + 1]]));
        let table = [[0, wins[0], wins[2]], [wins[1], 0, wins[4]], [wins[3], wins[5], 0]];
        let plain = scaling::fit(Model::BradleyTerry, &table).unwrap();
        for (own, wanted) in graded(3, &pairs).scale.values.iter().zip(plain.values) {
            prop_assert!((own - wanted).abs() < 1e-8);
        }
    }

    #[test]
    fn mirrored_grades_mirror_the_scale(counts in prop::collection::vec(0..12u64, 7)) {
        prop_assume!(counts.iter().sum::<u64>() > 0);
        let mirrored = counts.iter().rev().copied().collect();
        let [found, other] = [counts, mirrored].map(|counts| graded(2, &[([0, 1], counts)]));
        prop_assert!((found.scale.values[0] + other.scale.values[0]).abs() < 1e-7);
        prop_assert!(found.cuts.is_sorted() && found.cuts.iter().all(|cut| cut.is_finite() && *cut > 0.0));
    }
}

/// Each answer is another person's.
fn crossing(values: &[f64], yes: &[u64], each: u64) -> (PsychometricCurve, Crossing) {
    let answers =
        (0..values.len()).flat_map(|level| (0..each).map(move |nth| (level, nth < yes[level])));
    let answers = (0..).zip(answers).map(|(participant, (level, is_yes))| {
        (
            Source {
                participant,
                clip: None,
            },
            level,
            None,
            is_yes,
        )
    });
    let fit = LevelFit::of_shares(values.len(), 0, answers).unwrap();
    let levels = Vec::from_iter(
        values
            .iter()
            .enumerate()
            .map(|(level, &value)| (level, value, each)),
    );
    let curve = PsychometricCurve::new(&fit, &levels).unwrap();
    let crossing = curve.crossing(&fit, 0.95).unwrap();
    (curve, crossing)
}

#[test]
fn thresholds_slopes_and_lapses_are_those_of_psignifit() {
    // psignifit(data, experiment_type="yes/no", sigmoid="norm", fixed_parameters={"eta": 0}), at 0.5 unscaled=False.
    let cases = [
        (
            &[10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0][..],
            &[5, 12, 41, 88, 151, 183, 194][..],
            200,
            [41.3566, 0.030395, 0.017, 0.017],
            [39.51, 42.81],
        ),
        (
            &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0],
            &[21, 24, 40, 97, 180, 244, 268, 272],
            300,
            [4.64684, 0.290188, 0.068, 0.090],
            [4.460, 4.808],
        ),
        (
            &[20.0, 30.0, 40.0, 50.0, 60.0],
            &[3, 9, 22, 31, 38],
            40,
            [39.2026, 0.030514, 0.0, 0.0],
            [35.19, 42.73],
        ),
    ];
    for (values, yes, each, [at, rise, bottom, top], [low, high]) in cases {
        let (
            curve,
            Crossing::At {
                threshold,
                slope: Some(slope),
            },
        ) = crossing(values, yes, each)
        else {
            panic!("no threshold for {yes:?}");
        };
        assert!(
            (threshold.estimate / at - 1.0).abs() < 1e-3
                && (slope.estimate / rise - 1.0).abs() < 2e-3,
            "{threshold:?} {slope:?}"
        );
        assert!(
            (curve.lapses()[0] - bottom).abs() < 1e-3 && (curve.lapses()[1] - top).abs() < 1e-3
        );
        // Its interval is a credible one, which is a little wider.
        assert!(
            (0.65..1.1).contains(&((threshold.high - threshold.low) / (high - low))),
            "{threshold:?}"
        );

        let no = Vec::from_iter(yes.iter().map(|yes| each - yes));
        let (
            curve,
            Crossing::At {
                threshold: mirrored,
                slope: Some(fall),
            },
        ) = crossing(values, &no, each)
        else {
            panic!("no threshold for {no:?}");
        };
        assert!(
            !curve.is_rising()
                && (mirrored.low - threshold.low).abs() < 0.01
                && (fall.high + slope.low).abs() < 1e-3
        );
    }
}

#[test]
fn no_threshold_is_given_where_the_shares_show_none() {
    let values = [20.0, 40.0, 60.0, 80.0, 100.0];
    let found = |yes: [u64; 5]| crossing(&values, &yes, 100).1;
    assert_eq!(found([10, 55, 90, 60, 20]), Crossing::NotSteady);
    assert_eq!(found([5, 30, 80, 85, 30]), Crossing::NotSteady);
    assert_eq!(found([2, 5, 10, 20, 32]), Crossing::OutOfRange);
    assert_eq!(found([65, 78, 88, 95, 98]), Crossing::OutOfRange);
    let Crossing::At {
        threshold,
        slope: None,
    } = found([0, 0, 100, 100, 100])
    else {
        panic!("a step has a threshold, and no slope");
    };
    assert!(
        threshold.low <= 40.0 && threshold.high >= 60.0 && threshold.low >= 20.0,
        "{threshold:?}"
    );
}

#[test]
fn levels_that_double_are_fitted_on_a_log_scale() {
    let (curve, Crossing::At { threshold, .. }) =
        crossing(&[5.0, 10.0, 20.0, 40.0, 80.0], &[4, 20, 50, 80, 96], 100)
    else {
        panic!("no threshold");
    };
    assert!(curve.is_logarithmic() && (threshold.estimate - 20.0).abs() < 0.01);
}
