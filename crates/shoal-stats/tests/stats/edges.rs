//! Degenerate and hostile input gives an error or a sound number, and never a panic.

use proptest::prelude::*;
use shoal_stats::participants::{
    Choices, Comparisons, Ratings, condition_score_test, condition_test, covariate_trend,
    trend_test,
};
use shoal_stats::power::{ChiSquareTest, cohen_w};
use shoal_stats::scaling::{self, Model};
use shoal_stats::{
    Contingency, Error, GoodnessOfFit, Interval, PValue, Resampling, adjust, anova, correlation,
    interval,
};

use crate::seeded;

fn is_sound(p: PValue) -> bool {
    (0.0..=1.0).contains(&p.value()) && p.log10() <= 0.0
}

fn is_ordered(interval: &Interval) -> bool {
    interval.low <= interval.estimate
        && interval.estimate <= interval.high
        && (interval.high - interval.low).is_finite()
}

fn count() -> impl Strategy<Value = u64> {
    prop_oneof![4 => 0u64..4, 2 => 0u64..300, 1 => Just(1_000_000_000_000), 1 => Just(u64::MAX)]
}

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![12 => (0..4).prop_map(f64::from), 1 => prop::sample::select(vec![f64::NAN, f64::INFINITY, -1.0, 1e99, 1e-300, 0.1])]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn counts(counts in prop::collection::vec(count(), 0..7), weight in number()) {
        let quick = Resampling::default().with_resamples(49);
        let weights: Vec<f64> = (0..counts.len()).map(|level| if level == 0 { weight } else { 1.0 }).collect();
        if let Ok(fit) = GoodnessOfFit::weighted(&counts, &weights) {
            prop_assert!([fit.pearson().p, fit.g_test().p, fit.exact(&quick)].into_iter().all(is_sound));
            prop_assert!(fit.pearson().p.log10().is_finite());
        }
        if let Ok(choices) = Choices::independent(&counts) {
            prop_assert!(is_sound(choices.preference_test(&quick).p));
            prop_assert!(choices.shares(0.95).unwrap().simultaneous.iter().all(is_ordered));
            let values: Vec<f64> = (0..counts.len()).map(|level| (level * level) as f64).collect();
            prop_assert!(choices.peak(&values, 0.95, &quick).ok().is_none_or(|peak| is_ordered(&peak.location)));
        }
        if let Ok(table) = Contingency::new(&counts.chunks(3).collect::<Vec<_>>()) {
            prop_assert!([table.pearson().p, table.fisher(&quick)].into_iter().all(is_sound));
        }
        if let [a, b, c, d, e, f] = counts[..] {
            for scale in [Model::BradleyTerry, Model::Thurstone].into_iter().flat_map(|model| scaling::fit(model, &[[0, a, b], [c, 0, d], [e, f, 0]])) {
                prop_assert!(scale.values.iter().chain(&scale.standard_errors).all(|value| value.is_finite()), "{scale:?}");
            }
        }
    }

    #[test]
    fn answers(answers in prop::collection::vec((0usize..5, 0usize..4, 0usize..4), 0..14), large_above in 0usize..10) {
        let quick = Resampling::default().with_resamples(19).with_large_sample_above(large_above);
        let mut p_values = Vec::new();
        let mut intervals = Vec::new();
        if let Ok(choices) = Choices::new(4, answers.iter().map(|&(who, level, _)| (who, level))) {
            p_values.push(choices.preference_test(&quick).p);
            p_values.extend(choices.lead_test(0, 1, &quick));
            p_values.extend(choices.group_test(|who| who % 2, &quick).map(|test| test.p));
            intervals.extend(choices.shares(0.95).unwrap().each);
            intervals.push(choices.peak(&[1.0, 2.0, 4.0, 8.0], 0.95, &quick).unwrap().location);
        }
        if let Ok(ratings) = Ratings::new(4, answers.iter().map(|&(who, level, score)| (who, level, score as f64))) {
            p_values.extend(ratings.lead_test(0, 1, &quick));
            intervals.extend(ratings.adjusted_means(0.95).unwrap().iter().filter_map(|mean| mean.as_ref()?.interval));
            p_values.extend([ratings.level_test(&quick), ratings.group_test(|who| who % 2, &quick)].into_iter().flatten().map(|test| test.p));
        }
        if let Ok(pairs) = Comparisons::new(4, answers.iter().copied().filter(|answer| answer.1 != answer.2)) {
            p_values.extend(pairs.lead_test(0, 1, &quick));
            p_values.push(pairs.preference_test(&quick).p);
            p_values.extend(pairs.group_test(|who| who % 2, &quick).map(|test| test.p));
            intervals.extend(pairs.scale(Model::Thurstone, 0.95, &quick).unwrap().intervals);
        }
        p_values.extend(condition_test(4, 4, answers.iter().copied(), &quick).map(|test| test.p));
        p_values.extend(condition_score_test(4, 2, answers.iter().map(|&(who, condition, score)| (who, condition, score % 2, score as f64)), &quick).map(|test| test.p));
        p_values.extend(trend_test(answers.iter().map(|&(who, x, y)| (who, x as f64, y as f64)), 0.95, &quick).map(|trend| trend.p));
        prop_assert!(p_values.iter().copied().all(is_sound), "{p_values:?}");
        prop_assert!(intervals.iter().all(is_ordered), "{intervals:?}");
    }

    #[test]
    fn measurements(groups in prop::collection::vec(prop::collection::vec(number(), 0..5), 0..4)) {
        let all = groups.concat();
        let observations: Vec<_> = all.iter().enumerate().map(|(index, &value)| (index % 2, index % 3, value)).collect();
        let steps: Vec<f64> = (0..all.len()).map(|step| step as f64).collect();
        let results = [
            anova::one_way(&groups).map(|term| term.test.p),
            anova::welch(&groups).map(|test| test.p),
            anova::kruskal_wallis(&groups).map(|test| test.p),
            anova::two_way(&observations).map(|result| result.first.test.p),
            correlation::spearman(&steps, &all).map(|found| found.p),
        ];
        prop_assert!(results.into_iter().flatten().all(is_sound), "{results:?}");
        prop_assert!(interval::mean(&all, 0.95).iter().all(is_ordered));
    }
}

#[test]
fn bad_arguments_are_errors() {
    assert!(matches!(
        GoodnessOfFit::uniform(&[0, 0]),
        Err(Error::TooLittleData(_))
    ));
    assert!(matches!(
        GoodnessOfFit::weighted(&[1, 2], &[1.0, 0.0]),
        Err(Error::InvalidInput(_))
    ));
    assert_eq!(
        anova::one_way(&[[0.1; 3], [0.1; 3]]),
        Err(Error::NoVariation)
    );
    assert!(interval::wilson(4, 3, 0.95).is_err() && interval::wilson(1, 3, 95.0).is_err());
    assert!(adjust::holm(&[f64::NAN]).is_err() && cohen_w(&[1.0, -1.0]).is_err());
    assert!(ChiSquareTest::new(0, 0.05).is_err() && Choices::new(3, [(0, 3)]).is_err());
    assert!(scaling::fit(Model::BradleyTerry, &[[0, 1]]).is_err());
}

#[test]
fn a_level_that_never_loses_gets_half_a_loss() {
    let scale = scaling::fit(Model::BradleyTerry, &[[0, 10], [0, 0]]).unwrap();
    assert!(scale.is_smoothed);
    assert!((scale.values[0] - scale.values[1] - (10.5f64 / 0.5).ln()).abs() < 1e-9);
}

#[test]
fn a_disconnected_design_gets_a_scale_for_each_part() {
    let scale = scaling::fit(
        Model::BradleyTerry,
        &[[0, 0, 7, 0], [0, 0, 0, 2], [3, 0, 0, 0], [0, 8, 0, 0]],
    )
    .unwrap();
    assert_eq!(
        (scale.components, scale.is_smoothed),
        (vec![0, 1, 0, 1], false)
    );
    let (first, second) = ((7.0f64 / 3.0).ln() / 2.0, 4.0f64.ln() / 2.0);
    assert!(
        scale
            .values
            .iter()
            .zip([first, -second, -first, second])
            .all(|(found, wanted)| (found - wanted).abs() < 1e-9)
    );
}

#[test]
fn a_peak_at_an_end_or_a_valley_is_not_inside() {
    let peak = |counts: [u64; 4]| {
        Choices::independent(&counts)
            .unwrap()
            .peak(&[10.0, 20.0, 30.0, 40.0], 0.95, &Resampling::default())
            .unwrap()
    };
    for (counts, end) in [
        ([1, 3, 9, 27], 40.0),
        ([20, 2, 2, 12], 10.0),
        ([9, 0, 0, 0], 10.0),
        ([3, 0, 0, 9], 40.0),
    ] {
        assert_eq!(
            (peak(counts).is_inside, peak(counts).location.estimate),
            (false, end)
        );
    }
    let unanimous = peak([0, 9, 0, 0]).location;
    assert_eq!(unanimous.estimate, 20.0);
    assert!((10.1..=15.0).contains(&unanimous.low) && (25.0..30.0).contains(&unanimous.high));
}

#[test]
fn resampling_depends_on_the_seed_and_not_on_threads_or_order() {
    let votes: Vec<(usize, usize)> = (0..60)
        .map(|vote| (vote % 20, vote * vote % 7 % 3))
        .collect();
    let run = |threads, seed, votes: Vec<(usize, usize)>| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            Choices::new(3, votes)
                .unwrap()
                .preference_test(&Resampling::default().with_seed(seed))
        })
    };
    assert_eq!(
        run(1, 5, votes.clone()),
        run(3, 5, votes.iter().rev().copied().collect())
    );
    assert_ne!(run(1, 5, votes.clone()), run(1, 6, votes));
}

/// Everyone gives `score` to the first two of four levels, and their own scores to the others.
fn tied_ratings(people: usize, score: f64) -> Ratings {
    let rate = |who: usize, level: usize| match level {
        ..2 => (who, level, score),
        _ => (who, level, (1 + (who * who + level) % 4) as f64),
    };
    Ratings::new(4, (0..4 * people).map(|at| rate(at / 4, at % 4))).unwrap()
}

#[test]
fn levels_that_everyone_rates_alike_have_no_winner() {
    let quick = Resampling::default().with_resamples(99);
    for people in 6..40 {
        let within = tied_ratings(people, 7.0).lead_test(0, 1, &quick);
        assert_eq!(within.unwrap().value(), 1.0, "{people} people");
        // Half rate levels 0 and 2, and half 1 and 3.
        let rate = |who: usize| [(who, who % 2, 7.0), (who, 2 + who % 2, (who % 5) as f64)];
        let apart = Ratings::new(4, (0..people).flat_map(rate)).unwrap();
        assert_eq!(
            apart.lead_test(0, 1, &quick).unwrap().value(),
            1.0,
            "{people} people"
        );
    }
}

#[test]
fn ratings_that_all_agree_on_zero_get_no_interval() {
    for people in 6..40 {
        let means = tied_ratings(people, 0.0).adjusted_means(0.95).unwrap();
        assert_eq!(means[0].unwrap().interval, None, "{people} people");
    }
}

#[test]
fn a_slope_needs_scores_and_numbers_that_vary() {
    let trend = |score: fn(usize) -> f64| {
        // Those who answered level 1 are all of one age.
        let answers = (0..31).map(|who| (who, usize::from(who < 7), score(who)));
        let age = |who: usize| if who < 7 { 23.0 } else { who as f64 };
        covariate_trend(2, answers, age, 0.95, &Resampling::default())
    };
    assert_eq!(trend(|_| 7.0).unwrap().slopes, [None, None]);
    assert_eq!(trend(|who| (who % 5) as f64).unwrap().slopes[1], None);
    assert!(trend(|_| f64::NAN).is_err());
}

#[test]
fn the_stronger_of_two_tests_keeps_its_logarithm() {
    let test = GoodnessOfFit::uniform(&[10_000, 0]).unwrap().pearson();
    assert!((test.either(test).p.log10() - test.p.log10() - 2f64.log10()).abs() < 1e-9);
}

/// Any outcome with two votes in one cell is as unlikely as this, or more so: the birthday problem.
#[test]
fn the_test_of_many_even_cells_gives_the_chance_of_a_shared_birthday() {
    let mut counts = [0; 365];
    counts[..22].fill(1);
    counts[0] = 2;
    let fit = shoal_stats::GoodnessOfFit::uniform(&counts).unwrap();
    let p = fit.exact(&shoal_stats::Resampling::default()).value();
    assert!((p - 0.5073).abs() < 0.015, "{p}");
}
