//! The promised power, against that of the tests themselves.

use shoal_stats::power::{Answers, Study};

use super::*;

/// The correlation between a person's answers that a plan assumes.
const CONSISTENCY: f64 = 0.5;

/// Runs studies of the size that 80% power asks for.
fn delivers(
    answers: Answers,
    (levels, repeats, effect): (usize, usize, f64),
    p_value: impl Fn(&mut ChaCha8Rng, usize, &Resampling) -> PValue,
) {
    let study = Study::new(answers, levels, 0.05).unwrap();
    let study = study.with_repeats(repeats, CONSISTENCY).unwrap();
    let people = study.required_n(effect, 0.8).unwrap() as usize;
    let name =
        format!("power: {answers:?}, {levels} levels × {repeats}, effect {effect}, N {people}");
    // Cohen's formula does not know how the effect is spread, and one favoured level is its worst case.
    let is_cohens = answers == Answers::Choices && levels > 2 && repeats == 1;
    let allowed = if is_cohens { 0.73..=0.8 } else { 0.765..=0.9 };
    check(2_000, [(&name, allowed)], |random, resampling| {
        [rejects(p_value(
            random,
            people,
            &resampling.with_resamples(499),
        ))]
    });
}

#[test]
fn choices_get_their_power() {
    for plan @ (levels, repeats, w) in [
        (2, 1, 0.5),
        (5, 1, 0.3),
        (2, 4, 0.3),
        (3, 10, 0.5),
        (5, 3, 0.3),
        (5, 3, 0.5),
    ] {
        let k = levels as f64;
        let first = (1.0 + w * (k - 1.0).sqrt()) / k;
        let mut shares = vec![(1.0 - first) / (k - 1.0); levels];
        shares[0] = first;
        delivers(Answers::Choices, plan, |random, people, resampling| {
            let mut votes = Vec::new();
            for who in 0..people {
                let favourite = draw(random, &shares);
                for _ in 0..repeats {
                    let is_loyal = random.random_bool(CONSISTENCY.sqrt());
                    votes.push((
                        who,
                        if is_loyal {
                            favourite
                        } else {
                            draw(random, &shares)
                        },
                    ));
                }
            }
            let choices = Choices::new(levels, votes).unwrap();
            let fit = GoodnessOfFit::uniform(choices.totals()).unwrap();
            match (repeats, levels) {
                (1, 2) => fit.exact(resampling),
                (1, _) => fit.pearson().p,
                _ => choices.preference_test(resampling).p,
            }
        });
    }
}

/// 1 for the best level, -1 for the worst and 0 for those midway.
fn standing(level: usize) -> f64 {
    *[1.0, -1.0].get(level).unwrap_or(&0.0)
}

#[test]
fn ratings_get_their_power() {
    for plan @ (levels, repeats, d) in [
        (2, 1, 0.5),
        (3, 1, 0.5),
        (5, 1, 0.5),
        (5, 1, 0.8),
        (5, 3, 0.8),
    ] {
        delivers(Answers::Ratings, plan, |random, people, resampling| {
            let mut ratings = Vec::new();
            for cell in 0..people * levels {
                // A rating has variance 1, so a difference has 2.
                let mean = standing(cell % levels) * d * 2f64.sqrt() / 2.0;
                let own = mean + CONSISTENCY.sqrt() * normal(random);
                for _ in 0..repeats {
                    let rating = own + (1.0 - CONSISTENCY).sqrt() * normal(random);
                    ratings.push((cell / levels, cell % levels, rating));
                }
            }
            let ratings = Ratings::new(levels, ratings).unwrap();
            ratings.level_test(resampling).unwrap().p
        });
    }
}

#[test]
fn pairs_get_their_power() {
    for plan @ (levels, repeats, w) in [
        (2, 1, 0.5),
        (3, 1, 0.3),
        (3, 2, 0.5),
        (5, 1, 0.5),
        (5, 2, 0.3),
    ] {
        // Gumbel noise on these values gives the Bradley-Terry chances.
        let gap = f64::ln((1.0 + w) / (1.0 - w));
        let ranking = |random: &mut ChaCha8Rng| -> Vec<f64> {
            let value = |level| standing(level) * gap / 2.0 - (-random.random::<f64>().ln()).ln();
            (0..levels).map(value).collect()
        };
        delivers(Answers::Pairs, plan, |random, people, resampling| {
            let mut pairs = Vec::new();
            for who in 0..people {
                let own = ranking(random);
                let each = (0..levels).flat_map(|a| (0..a).map(move |b| (a, b)));
                for (a, b) in each.flat_map(|pair| std::iter::repeat_n(pair, repeats)) {
                    let whim = ranking(random);
                    let is_loyal = random.random_bool(CONSISTENCY.sqrt());
                    let taste = if is_loyal { &own } else { &whim };
                    pairs.push(if taste[a] > taste[b] {
                        (who, a, b)
                    } else {
                        (who, b, a)
                    });
                }
            }
            let pairs = Comparisons::new(levels, pairs).unwrap();
            pairs.preference_test(resampling).p
        });
    }
}

#[test]
fn the_peak_gets_its_precision() {
    let shares = VALUES.map(|value| (-((value - 60.0) / 20.0).powi(2) / 2.0).exp());
    let study = Study::new(Answers::Choices, 5, 0.05).unwrap();
    let people = study
        .required_n_for_peak(&VALUES, None, 8.0)
        .unwrap()
        .unwrap();
    let name = format!("interval of the peak within ±8.8, N {people}");
    let events = [(&*name, 0.5..=1.0), ("within ±6", 0.0..=0.3)];
    check(400, events, |random, resampling| {
        let mut counts = [0; 5];
        (0..people).for_each(|_| counts[draw(random, &shares)] += 1);
        let peak = Choices::independent(&counts)
            .unwrap()
            .peak(&VALUES, 0.95, &resampling);
        let location = peak.unwrap().location;
        [8.8, 6.0].map(|margin| location.high - location.low <= 2.0 * margin)
    });
}
