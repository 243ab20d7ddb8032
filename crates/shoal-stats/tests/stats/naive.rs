//! The fast algorithms against brute force, and single values from SciPy and statsmodels.

use proptest::prelude::*;
use shoal_stats::participants::{Choices, Ratings, condition_test, trend_test};
use shoal_stats::power::ChiSquareTest;
use shoal_stats::{
    Contingency, GoodnessOfFit, Method, PValue, Resampling, anova, correlation, interval,
};

use crate::seeded;

#[track_caller]
fn assert_close(found: f64, wanted: f64, relative: f64) {
    assert!(
        (found - wanted).abs() <= relative * wanted.abs(),
        "{found} is not {wanted}"
    );
}

/// Within four standard errors of a Monte-Carlo estimate.
#[track_caller]
fn assert_estimates(found: PValue, exact: f64) {
    let Method::MonteCarlo(resamples) = found.method() else {
        panic!("{found:?}")
    };
    let margin =
        4.0 * (exact * (1.0 - exact) / f64::from(resamples)).sqrt() + 2.0 / f64::from(resamples);
    assert!(
        (found.value() - exact).abs() <= margin,
        "{found:?} is not {exact}"
    );
}

fn factorial(n: u64) -> f64 {
    (1..=n).map(|factor| factor as f64).product()
}

/// Every list whose entry `i` lies below `bounds[i]`.
fn all_lists(bounds: &[usize]) -> Vec<Vec<usize>> {
    bounds.iter().fold(vec![Vec::new()], |lists, &bound| {
        lists
            .iter()
            .flat_map(|list| (0..bound).map(move |last| [&list[..], &[last]].concat()))
            .collect()
    })
}

const ORDERS_OF_THREE: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

/// The share of all ways to give each person one of the six orders whose statistic reaches that of the first.
fn exact_over_orders(people: usize, statistic: impl Fn(&[[usize; 3]]) -> f64) -> f64 {
    let of = |list: &Vec<usize>| {
        statistic(
            &list
                .iter()
                .map(|&order| ORDERS_OF_THREE[order])
                .collect::<Vec<_>>(),
        )
    };
    let all: Vec<f64> = all_lists(&vec![6; people]).iter().map(of).collect();
    all.iter().filter(|&&value| value >= all[0] - 1e-9).count() as f64 / all.len() as f64
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn exact_multinomial_sums_every_outcome(cells in prop::collection::vec((0u64..5, 1u32..4), 2..5)) {
        let (counts, weights): (Vec<u64>, Vec<f64>) = cells.iter().map(|&(count, weight)| (count, f64::from(weight))).unzip();
        let (n, sum) = (counts.iter().sum::<u64>(), weights.iter().sum::<f64>());
        prop_assume!(n > 0);
        let chance = |counts: &[u64]| factorial(n) * counts.iter().zip(&weights).map(|(&count, weight)| (weight / sum).powi(count as i32) / factorial(count)).product::<f64>();
        let wanted: f64 = all_lists(&vec![n as usize + 1; counts.len()])
            .iter()
            .filter(|list| list.iter().sum::<usize>() == n as usize)
            .map(|list| chance(&list.iter().map(|&count| count as u64).collect::<Vec<_>>()))
            .filter(|&other| other <= chance(&counts) * (1.0 + 1e-7))
            .sum();
        assert_close(GoodnessOfFit::weighted(&counts, &weights).unwrap().exact(&Resampling::default()).value(), wanted, 1e-10);
    }

    #[test]
    fn fisher_sums_every_table(columns in prop::collection::vec((0u64..4, 1u64..4), 2..6)) {
        let (top, bottom): (Vec<u64>, Vec<u64>) = columns.iter().copied().unzip();
        let in_top = top.iter().sum::<u64>();
        prop_assume!(in_top > 0);
        let totals: Vec<u64> = columns.iter().map(|column| column.0 + column.1).collect();
        let weight = |top: &[u64]| top.iter().zip(&totals).map(|(&a, &total)| 1.0 / (factorial(a) * factorial(total - a))).product::<f64>();
        let weights: Vec<f64> = all_lists(&totals.iter().map(|&total| total as usize + 1).collect::<Vec<_>>())
            .iter()
            .filter(|list| list.iter().sum::<usize>() == in_top as usize)
            .map(|list| weight(&list.iter().map(|&count| count as u64).collect::<Vec<_>>()))
            .collect();
        let wanted = weights.iter().filter(|&&other| other <= weight(&top) * (1.0 + 1e-7)).sum::<f64>() / weights.iter().sum::<f64>();
        assert_close(Contingency::new(&[top, bottom]).unwrap().fisher(&Resampling::default()).value(), wanted, 1e-10);
    }
}

/// Five people's choices among three levels, under three conditions.
const VOTES: [[usize; 3]; 5] = [[0, 0, 1], [0, 1, 2], [0, 0, 0], [0, 1, 1], [1, 0, 2]];

fn votes() -> impl Iterator<Item = (usize, usize, usize)> {
    (0..15).map(|vote| (vote / 3, vote % 3, VOTES[vote / 3][vote % 3]))
}

#[test]
fn relabelling_estimates_the_exact_permutation_test() {
    let exact = exact_over_orders(5, |orders| {
        let mut totals = [0.0f64; 3];
        votes().for_each(|(who, _, level)| totals[orders[who][level]] += 1.0);
        totals.iter().map(|total| total * total).sum()
    });
    let choices = Choices::new(3, votes().map(|(who, _, level)| (who, level))).unwrap();
    assert_estimates(choices.preference_test(&Resampling::default()).p, exact);
}

#[test]
fn condition_and_trend_tests_estimate_the_exact_permutation_tests() {
    let any = exact_over_orders(5, |orders| {
        let mut table = [[0; 3]; 3];
        votes().for_each(|(who, condition, level)| table[orders[who][condition]][level] += 1);
        Contingency::new(&table).unwrap().pearson().statistic
    });
    assert_estimates(
        condition_test(3, 3, votes(), &Resampling::default())
            .unwrap()
            .p,
        any,
    );
    let rising = exact_over_orders(5, |orders| {
        votes()
            .map(|(who, condition, level)| (orders[who][condition] as f64 - 1.0) * level as f64)
            .sum::<f64>()
            .abs()
    });
    let trend = trend_test(
        votes().map(|(who, condition, level)| (who, condition as f64, level as f64)),
        0.95,
        &Resampling::default(),
    )
    .unwrap();
    assert_estimates(trend.p, rising);
    assert_close(trend.slope, 0.5, 1e-12);
}

#[test]
fn large_sample_condition_test_is_mcnemar_for_two_by_two() {
    // 400 people switch one way, 340 the other, and 260 stay.
    let choices = |who: usize| match who {
        ..400 => [0, 1],
        400..740 => [1, 0],
        _ => [1, 1],
    };
    let votes = (0..2000).map(|vote| (vote / 2, vote % 2, choices(vote / 2)[vote % 2]));
    let test = condition_test(2, 2, votes, &Resampling::default()).unwrap();
    assert_eq!((test.df, test.p.method()), (1, Method::LargeSample));
    assert_close(test.statistic, 60.0 * 60.0 / 740.0, 1e-10);
}

#[test]
fn monte_carlo_tables_agree_with_their_limits() {
    let fit = GoodnessOfFit::uniform(&[88, 104, 97, 121, 110, 93, 99, 86, 102]).unwrap();
    assert_estimates(fit.exact(&Resampling::default()), 0.305);
    let table = Contingency::new(&[
        [30, 41, 35, 28, 33],
        [36, 30, 29, 40, 31],
        [33, 35, 42, 30, 27],
        [29, 31, 33, 36, 40],
    ])
    .unwrap();
    assert_estimates(
        table.exact_pearson(&Resampling::default()),
        table.pearson().p.value(),
    );
}

#[test]
fn friedman_and_paired_limits_match_scipy() {
    let scores = [
        [3, 4, 5, 2],
        [2, 2, 4, 1],
        [4, 5, 5, 3],
        [1, 3, 2, 2],
        [3, 3, 4, 4],
        [2, 5, 4, 1],
    ];
    let ratings = Ratings::new(
        4,
        (0..24).map(|index| {
            (
                index / 4,
                index % 4,
                f64::from(scores[index / 4][index % 4]),
            )
        }),
    )
    .unwrap();
    let test = ratings
        .level_test(&Resampling::default().with_large_sample_above(0))
        .unwrap();
    assert_close(test.statistic, 9.109_090_909_090_918, 1e-9);
    assert_close(test.p.value(), 0.027_875_080_763_673_41, 1e-9);
    assert_close(
        ratings.difference_ruled_out(0.95).unwrap(),
        3.378_060_769_360_512_7,
        1e-9,
    );
}

#[test]
fn unbalanced_anova_matches_statsmodels() {
    let cells: [(usize, usize, &[f64]); 6] = [
        (0, 0, &[3.0, 5.0]),
        (0, 1, &[6.0, 9.0, 7.0]),
        (1, 0, &[4.0]),
        (1, 1, &[12.0, 10.0]),
        (2, 0, &[8.0, 6.0, 9.0]),
        (2, 1, &[7.0]),
    ];
    let observations: Vec<_> = cells
        .iter()
        .flat_map(|&(a, b, values)| values.iter().map(move |&value| (a, b, value)))
        .collect();
    let result = anova::two_way(&observations).unwrap();
    assert_close(result.first.test.p.value(), 0.075_921_997_621_273, 1e-9);
    assert_close(result.second.sum_of_squares, 25.488_322_717_622, 1e-9);
    assert_close(
        result.interaction.unwrap().test.f,
        4.690_127_388_535_03,
        1e-9,
    );
}

#[test]
fn peak_matches_a_poisson_regression_in_statsmodels() {
    let values = [20.0, 40.0, 60.0, 80.0, 100.0];
    let peak = |times: u64| {
        Choices::independent(&[3, 20, 45, 17, 8].map(|count| count * times))
            .unwrap()
            .peak(&values, 0.95, &Resampling::default())
            .unwrap()
    };
    assert_close(peak(1).location.estimate, 61.597_473_465_878_93, 1e-9);
    assert_close(
        peak(1).lack_of_fit.unwrap().statistic,
        4.969_005_479_865_42,
        1e-9,
    );
    // The model's standard error is 0.2049. Ours does not assume that the model holds.
    let large = peak(100).location;
    assert_close((large.high - large.low) / 3.92, 0.2049, 0.03);
}

#[test]
fn single_values_match_scipy_and_statsmodels() {
    assert_close(
        ChiSquareTest::new(2, 0.05)
            .unwrap()
            .w_ruled_out(1.806_451_612_903_225_8, 93.0)
            .unwrap(),
        0.281_767_875_164_131_4,
        1e-9,
    );
    let table = Contingency::new(&[[2, 12, 14, 2, 1], [0, 5, 16, 9, 1], [1, 3, 15, 6, 6]]).unwrap();
    assert_close(
        table
            .trend(&[5.0, 50.0, 100.0], &[20.0, 40.0, 60.0, 80.0, 100.0])
            .unwrap()
            .p
            .value(),
        0.000_759_828_304_213_218,
        1e-9,
    );
    assert_close(
        interval::clopper_pearson(400_000, 1_000_000, 0.95)
            .unwrap()
            .low,
        0.399_039_608_432_534_66,
        1e-9,
    );
    let gap = interval::wilson(14, 31, 0.95)
        .unwrap()
        .minus(interval::wilson(6, 40, 0.95).unwrap());
    assert_close(gap.low, 0.088_536_378_892_352_27, 1e-9);
    assert_close(gap.high, 0.489_839_255_702_001, 1e-9);
    let r = correlation::pearson(
        &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0],
        &[2.0, 1.0, 4.0, 3.0, 7.0, 5.0],
    )
    .unwrap();
    assert_close(
        r.interval(0.95).unwrap().low,
        -0.055_305_159_673_340_17,
        1e-9,
    );
    let lead = Choices::independent(&[3, 20, 45])
        .unwrap()
        .lead_test(2, 1, &Resampling::default())
        .unwrap();
    assert_close(lead.value(), 0.002_626_376_810_684_037_4, 1e-9);
    assert_close(
        GoodnessOfFit::uniform(&[10_000, 0])
            .unwrap()
            .pearson()
            .p
            .log10(),
        -2_173.570_512_873_370_3,
        1e-12,
    );
}
