//! Do people's answers change with a number about them, such as their age?

use super::profiles::{Profiles, check_levels};
use crate::error::{self, enough, probability};
use crate::numeric::{ROUNDING, tails};
use crate::{Error, Interval, PValue, Resampling};

/// How the scores change with the number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CovariateTrend {
    /// For each level, the change in a person's mean score for each unit, with an interval that allows for unequal noise.
    /// None where under three people have a score, nothing varies about the line, or one person alone sets it.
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
    error::finite(means.rows().flatten().map(|cell| &cell.1).chain(&numbers))?;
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
    for column in columns.iter_mut().filter(|column| !column.is_empty()) {
        // Summed from the first, so that equal values centre to exactly zero.
        let (count, (_, first_x, first_y)) = (column.len() as f64, column[0]);
        let (mut mean_x, mut mean_y) = (first_x, first_y);
        for &(_, x, y) in &*column {
            mean_x += (x - first_x) / count;
            mean_y += (y - first_y) / count;
        }
        for (_, x, y) in column {
            (*x, *y) = (*x - mean_x, *y - mean_y);
        }
    }
    let squares = columns.iter().flatten().map(|(_, x, y)| (x * y).powi(2));
    let scale = squares.sum::<f64>().sqrt().max(1e-9);
    let size = |numbers: &[f64]| {
        let square = |column: &Vec<(usize, f64, f64)>| {
            let sum: f64 = column.iter().map(|&(who, _, y)| numbers[who] * y).sum();
            (sum / scale).powi(2)
        };
        columns.iter().map(square).sum::<f64>()
    };
    let permuted = resampling.p_value(size(&numbers), numbers.clone(), |numbers, random| {
        random.shuffle(numbers);
        size(numbers)
    });
    let slopes: Vec<_> = columns
        .iter()
        .map(|column| slope(column, confidence))
        .collect();
    let least = (slopes.iter().flatten().map(|slope| slope.1))
        .min_by(|a, b| a.log10().total_cmp(&b.log10()));
    Ok(CovariateTrend {
        p: least.map_or(permuted, |least| permuted.larger(least.among(levels))),
        slopes: slopes.into_iter().map(|slope| slope?.0).collect(),
    })
}

/// The interval, if the data gives one, and the p-value.
fn slope(centred: &[(usize, f64, f64)], confidence: f64) -> Option<(Option<Interval>, PValue)> {
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        centred.iter().map(|&(_, x, y)| term(x, y)).sum()
    };
    let (count, spread) = (centred.len() as f64, sum(&|x, _| x * x));
    let noise = sum(&|x, y| (x * y).powi(2));
    if count < 3.0 || noise == 0.0 {
        return None;
    }
    let slope = sum(&|x, y| x * y) / spread;
    // A line that one far person has pulled to themselves hides their noise. No line is fitted for this.
    let score = tails::f((slope * spread).powi(2) / noise, 1.0, count - 1.0);
    let leverage = |x: f64| 1.0 / count + x * x / spread;
    // HC3, and Cribari-Neto's (2004) HC4 for someone far from the rest.
    let part = |x: f64, y: f64| {
        (x * (y - slope * x)).powi(2)
            / (1.0 - leverage(x)).powf((count * leverage(x) / 2.0).clamp(2.0, 4.0))
    };
    let error = sum(&part).sqrt() / spread;
    // Where all the others share one number, that person's part is 0 / 0.
    let rests_on_one = centred.iter().any(|one| leverage(one.1) > 1.0 - ROUNDING);
    if rests_on_one || !error.is_normal() || error <= ROUNDING * slope.abs() {
        return Some((None, score));
    }
    // A few far numbers carry most of a slope, and its variance is as rough as they are few.
    let df = (spread * spread / sum(&|x, _| x.powi(4))).min(count - 2.0);
    let margin = tails::t_critical(1.0 - confidence, df) * error;
    let p = tails::f((slope / error).powi(2), 1.0, df).larger(score);
    Some((Some(Interval::around(slope, margin)), p))
}
