//! The winner of ratings or pairs against the runner-up.

use super::*;

/// The two highest values' places.
fn top_two(values: &[f64]) -> (usize, usize) {
    let mut ranked: Vec<usize> = (0..values.len()).collect();
    ranked.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    (ranked[0], ranked[1])
}

/// The level that is rated highest and beats the runner-up, if one does.
fn winner(ratings: &Ratings, resampling: &Resampling) -> Option<usize> {
    let means = ratings.adjusted_means(0.95).unwrap();
    let (top, next) = top_two(&means.iter().map(|it| it.unwrap().value).collect::<Vec<_>>());
    rejects(ratings.lead_test(top, next, resampling).unwrap()).then_some(top)
}

#[test]
fn a_tie_at_the_top_rarely_gets_a_winner() {
    let events = [
        ("ratings, tie at the top: winner named", FIVE_PERCENT),
        ("pairs, tie at the top: winner named", FIVE_PERCENT),
        ("pairs, some left out: winner named", AT_MOST_FIVE_PERCENT),
    ];
    check(4_000, events, |random, resampling| {
        let (mut ratings, mut pairs) = (Vec::new(), Vec::new());
        for who in 0..PEOPLE {
            let taste = [4.5, 4.5, 3.0, 2.5].map(|mean| mean + 0.7 * normal(random));
            for level in 0..4 {
                ratings.push((who, level, (taste[level] + 0.7 * normal(random)).round()));
                for rival in (0..level).chain(0..level) {
                    let chance = Model::BradleyTerry.chance(taste[level] - taste[rival]);
                    pairs.push(if random.random_bool(chance) {
                        (who, level, rival)
                    } else {
                        (who, rival, level)
                    });
                }
            }
        }
        let mut some = pairs.clone();
        some.retain(|pair| random.random_bool(if pair.1.min(pair.2) == 0 { 0.25 } else { 0.7 }));
        let [all, some] = [pairs, some].map(|pairs| {
            let pairs = Comparisons::new(4, pairs).unwrap();
            let (top, next) = top_two(&pairs.values_by_participant());
            rejects(pairs.lead_test(top, next, &resampling).unwrap())
        });
        let rated = winner(&Ratings::new(4, ratings).unwrap(), &resampling);
        [rated.is_some(), all, some]
    });
}

#[test]
fn missing_ratings_do_not_reverse_the_winner() {
    let events = [
        ("missing ratings: plain means reversed", 0.5..=1.0),
        ("missing ratings: wrong winner named", 0.0..=0.005),
        ("missing ratings: right winner named", 0.3..=1.0),
        (
            "missing ratings: adjusted mean covered",
            NINETY_FIVE_PERCENT,
        ),
    ];
    check(2_000, events, |random, resampling| {
        let mut ratings = Vec::new();
        for who in 0..PEOPLE {
            let generosity = normal(random);
            // The generous skip the best level.
            for level in usize::from(generosity > 0.3)..3 {
                let rating = [4.5, 4.0, 3.0][level] + generosity + 0.6 * normal(random);
                ratings.push((who, level, rating));
            }
        }
        let ratings = Ratings::new(3, ratings).unwrap();
        let mean = |scores: &Vec<f64>| scores.iter().sum::<f64>() / scores.len() as f64;
        let plain: Vec<f64> = ratings.participant_means().iter().map(mean).collect();
        let best = ratings.adjusted_means(0.95).unwrap()[0].unwrap();
        let winner = winner(&ratings, &resampling);
        [
            top_two(&plain).0 != 0,
            winner.is_some_and(|level| level != 0),
            winner == Some(0),
            covers(best.interval.unwrap(), 4.5),
        ]
    });
}

#[test]
fn missing_ratings_do_not_break_a_tie() {
    let events = [(
        "missing ratings, tie at the top: winner named",
        FIVE_PERCENT,
    )];
    check(4_000, events, |random, resampling| {
        let mut ratings = Vec::new();
        for who in 0..PEOPLE {
            let generosity = normal(random);
            for (level, mean) in [4.5, 4.5, 2.0, 1.0].into_iter().enumerate() {
                if random.random_bool(if level == 0 { 0.5 } else { 0.7 }) {
                    ratings.push((who, level, (mean + generosity + normal(random)).round()));
                }
            }
        }
        [winner(&Ratings::new(4, ratings).unwrap(), &resampling).is_some()]
    });
}
