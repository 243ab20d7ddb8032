//! Does a person answer differently under different conditions?

use super::profiles::{Cell, check_levels};
use crate::error::{self, enough, probability, valid};
use crate::numeric::matrix::Matrix;
use crate::numeric::{sum_of_squares, tails};
use crate::{Contingency, Error, Interval, PValue, Resampling, Test};

/// The large-sample test inverts a matrix with a row for each cell of the table.
const MAX_CELLS: usize = 256;
/// Answers shuffled in one test, over all its resamples: about a second.
const MAX_SHUFFLED: usize = 200_000_000;

/// Does the chosen level depend on the condition? The conditions are permuted within each
/// participant. A vote is its participant, condition and level.
///
/// The statistic is Pearson's for the table of conditions by levels. In a large sample it is the
/// Cochran-Mantel-Haenszel statistic of general association. Only people who voted under two
/// conditions count, and there must be some.
pub fn condition_test(
    conditions: usize,
    levels: usize,
    votes: impl IntoIterator<Item = (usize, usize, usize)>,
    resampling: &Resampling,
) -> Result<Test, Error> {
    check_levels(conditions)?;
    check_levels(levels)?;
    let mut votes: Vec<_> = votes.into_iter().collect();
    valid(
        votes
            .iter()
            .all(|vote| vote.1 < conditions && vote.2 < levels),
        "a condition or level is out of range",
    )?;
    votes.sort_unstable();
    let people: Vec<&[(usize, usize, usize)]> = votes
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|own| own[0].1 != own[own.len() - 1].1)
        .collect();
    enough(
        !people.is_empty(),
        "someone must have voted under two conditions",
    )?;
    let votes = people.concat();
    let mut table = vec![vec![0u64; levels]; conditions];
    votes
        .iter()
        .for_each(|&(_, condition, level)| table[condition][level] += 1);
    let Ok(pearson) = Contingency::new(&table).map(|table| table.pearson()) else {
        // Everyone chose the same level under every condition.
        return Ok(Test::chi_square(0.0, 0));
    };
    let is_large = resampling.is_large(people.len()) || resampling.is_large(votes.len() / 10);
    if is_large && conditions * levels <= MAX_CELLS {
        return Ok(mantel_haenszel(&people, conditions, levels));
    }

    let by_condition: Vec<u64> = table.iter().map(|row| row.iter().sum()).collect();
    let by_level: Vec<u64> = (0..levels)
        .map(|level| table.iter().map(|row| row[level]).sum())
        .collect();
    let n = votes.len() as f64;
    let weights: Vec<f64> = by_condition
        .iter()
        .flat_map(|&row| {
            by_level
                .iter()
                .map(move |&column| n / (row * column).max(1) as f64)
        })
        .collect();
    let statistic = |chosen: &[usize], cells: &mut [f64]| -> f64 {
        cells.fill(0.0);
        votes
            .iter()
            .zip(chosen)
            .for_each(|(vote, level)| cells[vote.1 * levels + level] += 1.0);
        cells
            .iter()
            .zip(&weights)
            .map(|(count, weight)| count * count * weight)
            .sum()
    };
    let chosen: Vec<usize> = votes.iter().map(|vote| vote.2).collect();
    let mut cells = vec![0.0; weights.len()];
    let observed = statistic(&chosen, &mut cells);
    let resampling =
        resampling.at_most((MAX_SHUFFLED / (votes.len() + cells.len())).max(199) as u32);
    Ok(pearson.judged_by(resampling.p_value(
        observed,
        (chosen, cells),
        |(chosen, cells), random| {
            let mut rest = &mut chosen[..];
            people
                .iter()
                .filter_map(|own| rest.split_off_mut(..own.len()))
                .for_each(|own| random.shuffle(own));
            statistic(chosen, cells)
        },
    )))
}

fn mantel_haenszel(people: &[&[(usize, usize, usize)]], conditions: usize, levels: usize) -> Test {
    let mut excess = vec![0.0; conditions * levels];
    let mut covariance = Matrix::zeros(excess.len());
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    for own in people {
        let n = own.len() as f64;
        tally(own.iter().map(|vote| vote.1), &mut rows);
        tally(own.iter().map(|vote| vote.2), &mut columns);
        own.iter()
            .for_each(|&(_, condition, level)| excess[condition * levels + level] += 1.0);
        let spread = |a: Cell, b: Cell| a.1 * (if a.0 == b.0 { n } else { 0.0 } - b.1) / n;
        for (&row, &column) in rows
            .iter()
            .flat_map(|row| columns.iter().map(move |column| (row, column)))
        {
            let cell = row.0 * levels + column.0;
            excess[cell] -= row.1 * column.1 / n;
            for &other_row in &rows {
                let weight = spread(row, other_row) / (n - 1.0);
                for &other in &columns {
                    covariance[(cell, other_row.0 * levels + other.0)] +=
                        weight * spread(column, other);
                }
            }
        }
    }
    let (inverse, rank) = covariance.generalised_inverse();
    Test::chi_square(inverse.quadratic_form(&excess), rank)
}

fn tally(items: impl Iterator<Item = usize>, counts: &mut Vec<Cell>) {
    counts.clear();
    for item in items {
        match counts.iter_mut().find(|count| count.0 == item) {
            Some(count) => count.1 += 1.0,
            None => counts.push((item, 1.0)),
        }
    }
}

/// How an answer changes with a numeric condition, within participants.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trend {
    /// The change in the answer for each unit of the condition.
    pub slope: f64,
    /// Its interval, with a standard error over participants. Needs two of them.
    pub interval: Option<Interval>,
    /// Two-sided, for no trend.
    pub p: PValue,
}

/// Does the answer rise or fall with the condition? The conditions are permuted within each
/// participant. An answer is its participant, the condition's value and the value chosen.
///
/// Only people who answered under two conditions count, and there must be some.
pub fn trend_test(
    answers: impl IntoIterator<Item = (usize, f64, f64)>,
    confidence: f64,
    resampling: &Resampling,
) -> Result<Trend, Error> {
    probability(confidence)?;
    let mut answers: Vec<_> = answers.into_iter().collect();
    error::finite(answers.iter().flat_map(|answer| [&answer.1, &answer.2]))?;
    answers.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0)
            .then(a.1.total_cmp(&b.1))
            .then(a.2.total_cmp(&b.2))
    });
    let (mut x, mut y, mut people) = (Vec::new(), Vec::new(), Vec::new());
    for own in answers
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|own| own[0].1 != own[own.len() - 1].1)
    {
        let n = own.len() as f64;
        let (sum_x, sum_y) = own.iter().fold((0.0, 0.0), |sum, answer| {
            (sum.0 + answer.1, sum.1 + (answer.2 - own[0].2))
        });
        people.push(x.len()..x.len() + own.len());
        x.extend(own.iter().map(|answer| answer.1 - sum_x / n));
        y.extend(own.iter().map(|answer| answer.2 - own[0].2 - sum_y / n));
    }
    let spread = sum_of_squares(&x);
    enough(
        spread > 0.0,
        "someone must have answered under two conditions",
    )?;
    let product = crate::numeric::matrix::dot;
    let slope = product(&x, &y) / spread;

    let (mut robust, mut null_variance) = (0.0, 0.0);
    for own in &people {
        let (x, y) = (&x[own.clone()], &y[own.clone()]);
        robust += (product(x, y) / spread - slope * sum_of_squares(x) / spread).powi(2);
        null_variance +=
            sum_of_squares(x) / spread * sum_of_squares(y) / spread / (own.len() - 1) as f64;
    }
    let n = people.len() as f64;
    let interval = (people.len() >= 2).then(|| {
        Interval::around(
            slope,
            tails::t_critical(1.0 - confidence, n - 1.0) * (robust * n / (n - 1.0)).sqrt(),
        )
    });
    let z = |y: &[f64]| {
        if null_variance > 0.0 {
            (product(&x, y) / spread).abs() / null_variance.sqrt()
        } else {
            0.0
        }
    };
    let p = if resampling.is_large(people.len()) || resampling.is_large(x.len() / 10) {
        tails::chi_square(z(&y).powi(2), 1.0)
    } else {
        resampling.p_value(z(&y), y.clone(), |y, random| {
            people
                .iter()
                .for_each(|own| random.shuffle(&mut y[own.clone()]));
            z(y)
        })
    };
    Ok(Trend { slope, interval, p })
}
