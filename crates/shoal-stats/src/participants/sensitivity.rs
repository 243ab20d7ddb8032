//! Signal detection, where each answer says whether the one thing shown is real.

use super::LevelFit;
use crate::error::enough;
use crate::numeric::tails::{normal_density, normal_quantile};
use crate::{Error, Interval, Test};

/// How well people tell real from simulated, apart from how readily they say "real".
///
/// ```
/// use shoal_stats::participants::{LevelFit, Sensitivity, Source};
///
/// // People say yes to 80% of the real trials, which are level 0, and to 40% of the others.
/// let answer = |participant, level, trial| (Source { participant, clip: None }, level, None, trial < [8, 4][level]);
/// let answers = (0..20).flat_map(|who| (0..20).map(move |trial| answer(who, trial % 2, trial / 2)));
/// let found = Sensitivity::new(&LevelFit::of_shares(2, 0, answers)?, &[200, 200], 0, &[1], 0.95)?;
/// assert_eq!(format!("{:.2} {:.2}", found.d_prime.estimate, found.criterion.estimate), "1.09 -0.29");
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sensitivity {
    /// The share correct if real and simulated trials weigh the same. Guessing gives a half, whatever the criterion.
    pub correct: Interval,
    /// z of the hits, less z of the false alarms.
    pub d_prime: Interval,
    /// Minus the mean of the two. It is negative where people lean to "real".
    pub criterion: Interval,
}

impl Sensitivity {
    /// `fit` has each level's share of yes, and `answers` its number of answers. The false alarms
    /// are the mean of the `simulated` levels. A share of 0 or 1 is taken as half an answer short of it.
    pub fn new(
        fit: &LevelFit,
        answers: &[u64],
        real: usize,
        simulated: &[usize],
        confidence: f64,
    ) -> Result<Self, Error> {
        enough(!simulated.is_empty(), "a simulated level is needed")?;
        let each = 1.0 / simulated.len() as f64;
        let around = |value: f64, of_hits: f64, of_alarms: f64| {
            let slopes = (simulated.iter()).map(|&level| (level, each * of_alarms));
            fit.interval_of_function(
                value,
                &Vec::from_iter(slopes.chain([(real, of_hits)])),
                confidence,
            )
        };
        // This also checks the levels.
        around(0.0, 1.0, -1.0)?;
        let hits = fit.values()[real];
        let alarms: f64 = simulated
            .iter()
            .map(|&level| each * fit.values()[level])
            .sum();
        let z = |share: f64, levels: &[usize]| {
            let least = 0.5
                / levels
                    .iter()
                    .filter_map(|&level| answers.get(level))
                    .sum::<u64>()
                    .max(1) as f64;
            normal_quantile(share.clamp(least, 1.0 - least))
        };
        let (z_hits, z_alarms) = (z(hits, &[real]), z(alarms, simulated));
        let [by_hits, by_alarms] = [z_hits, z_alarms].map(|z| normal_density(z).recip());
        let mut correct = around(0.5 + (hits - alarms) / 2.0, 0.5, -0.5)?;
        // People who all agree do not show that everyone would. So large a share of others could have been missed.
        let missed = 1.0 - ((1.0 - confidence) / 2.0).powf(1.0 / fit.judges(real) as f64);
        for share_right in [hits, 1.0 - alarms] {
            if share_right > 1.0 - 1e-9 {
                correct.low = correct.low.min(correct.estimate - missed / 2.0);
            } else if share_right < 1e-9 {
                correct.high = correct.high.max(correct.estimate + missed / 2.0);
            }
        }
        Ok(Self {
            correct: correct.map(|share| share.clamp(0.0, 1.0)),
            d_prime: around(z_hits - z_alarms, by_hits, -by_alarms)?,
            criterion: around(-z_hits.midpoint(z_alarms), -by_hits / 2.0, -by_alarms / 2.0)?,
        })
    }
}

/// Do people's hits less false alarms vary more than those of guessers who say yes as often? It finds
/// people who tell the two apart but disagree on which is real.
///
/// Each person has their yes answers and all their answers, for the real level and then the simulated one.
pub fn sensitivity_spread_test(
    people: impl IntoIterator<Item = [(u64, u64); 2]>,
) -> Result<Test, Error> {
    let score = |[(hits, real), (alarms, simulated)]: [(u64, u64); 2]| {
        let [hits, real, alarms, simulated] =
            [hits, real, alarms, simulated].map(|count| count as f64);
        let (all, share) = (real + simulated, (hits + alarms) / (real + simulated));
        // This is the hypergeometric variance, which holds for any leaning to yes.
        let variance = share * (1.0 - share) * all * all / ((all - 1.0) * real * simulated);
        (variance.is_finite() && variance > 0.0)
            .then(|| (hits / real - alarms / simulated, variance.recip()))
    };
    let scores = Vec::from_iter(people.into_iter().filter_map(score));
    enough(
        scores.len() > 1,
        "two people must have said both yes and no",
    )?;
    let mean = scores
        .iter()
        .map(|(score, weight)| score * weight)
        .sum::<f64>()
        / scores.iter().map(|(_, weight)| weight).sum::<f64>();
    let squares = scores
        .iter()
        .map(|(score, weight)| weight * (score - mean).powi(2));
    Ok(Test::chi_square(squares.sum(), scores.len() - 1))
}
