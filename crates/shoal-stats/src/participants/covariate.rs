//! Do people's answers change with a number about them, such as their age?

use super::profiles::{Profiles, check_levels};
use crate::error::{self, enough, probability};
use crate::numeric::tails;
use crate::{Error, Interval, Method, PValue, Resampling};

/// How the scores change with the number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CovariateTrend {
    /// For each level, the change in a person's mean score for each unit, with an interval that allows for unequal noise.
    /// None where under three people have a score, or nothing varies.
    pub slopes: Vec<Option<Interval>>,
    /// Two-sided, for no trend at any level.
    pub p: PValue,
}

/// From the participant, level and score of each answer. `number_of` gives a participant's number.
///
/// The p-value is the larger from permuting the numbers and from the slopes' own tests with Bonferroni's
/// correction, which allow for some people being noisier than others.
pub fn covariate_trend(
    levels: usize,
    answers: impl IntoIterator<Item = (usize, usize, f64)>,
    number_of: impl Fn(usize) -> f64,
    confidence: f64,
    resampling: &Resampling,
) -> Result<CovariateTrend, Error> {
    probability(confidence)?;
    check_levels(levels.max(2))?;
    let means = Profiles::new(levels, answers, |sum, count| sum / count)?;
    let numbers: Vec<f64> = means.participants.iter().copied().map(number_of).collect();
    error::finite(&numbers)?;
    enough(
        numbers.len() > 2 && numbers.iter().any(|number| *number != numbers[0]),
        "three people are needed, and two numbers",
    )?;

    // For each level: each person's place, their number and their score, the last two centred.
    let mut columns: Vec<Vec<(usize, f64, f64)>> = vec![Vec::new(); levels];
    for (who, row) in means.rows().enumerate() {
        row.iter()
            .for_each(|&(level, score)| columns[level].push((who, numbers[who], score)));
    }
    for column in &mut columns {
        let count = column.len() as f64;
        let (x, y) = column.iter().fold((0.0, 0.0), |sum, one| {
            (sum.0 + one.1 / count, sum.1 + one.2 / count)
        });
        column
            .iter_mut()
            .for_each(|one| *one = (one.0, one.1 - x, one.2 - y));
    }
    let scale = columns
        .iter()
        .flatten()
        .map(|one| (one.1 * one.2).powi(2))
        .sum::<f64>()
        .sqrt()
        .max(1e-9);
    let size = |numbers: &[f64]| {
        columns
            .iter()
            .map(|column| {
                (column
                    .iter()
                    .map(|&(who, _, y)| numbers[who] * y)
                    .sum::<f64>()
                    / scale)
                    .powi(2)
            })
            .sum::<f64>()
    };
    let permuted = resampling.p_value(size(&numbers), numbers.clone(), |numbers, random| {
        random.shuffle(numbers);
        size(numbers)
    });
    let slopes: Vec<_> = columns
        .iter()
        .map(|column| slope(column, confidence))
        .collect();
    let least = slopes
        .iter()
        .flatten()
        .map(|slope| slope.1)
        .reduce(f64::min)
        .unwrap_or(0.0);
    Ok(CovariateTrend {
        p: permuted.larger(PValue::new(
            (least * levels as f64).min(1.0),
            Method::LargeSample,
        )),
        slopes: slopes.into_iter().map(|slope| Some(slope?.0)).collect(),
    })
}

/// With its p-value.
fn slope(centred: &[(usize, f64, f64)], confidence: f64) -> Option<(Interval, f64)> {
    let (count, spread) = (
        centred.len() as f64,
        centred.iter().map(|one| one.1 * one.1).sum::<f64>(),
    );
    let slope = centred.iter().map(|one| one.1 * one.2).sum::<f64>() / spread;
    let part = |&(_, x, y): &(usize, f64, f64)| {
        let leverage = 1.0 / count + x * x / spread;
        // HC3, and Cribari-Neto's (2004) HC4 for someone far from the rest.
        (x * (y - slope * x)).powi(2)
            / (1.0 - leverage).powf((count * leverage / 2.0).clamp(2.0, 4.0))
    };
    let error = centred.iter().map(part).sum::<f64>().sqrt() / spread;
    // A few far numbers carry most of a slope, and its variance is as rough as they are few.
    let df =
        (spread * spread / centred.iter().map(|one| one.1.powi(4)).sum::<f64>()).min(count - 2.0);
    // A line that one far person has pulled to themselves hides their noise. No line is fitted for this.
    let score = (slope * spread).powi(2)
        / centred
            .iter()
            .map(|one| (one.1 * one.2).powi(2))
            .sum::<f64>();
    (count > 2.0 && error.is_normal()).then(|| {
        (
            Interval::around(slope, tails::t_critical(1.0 - confidence, df) * error),
            tails::f((slope / error).powi(2), 1.0, df)
                .larger(tails::f(score, 1.0, count - 1.0))
                .value(),
        )
    })
}
