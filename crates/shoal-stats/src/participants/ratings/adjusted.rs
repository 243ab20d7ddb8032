//! Means that allow for who rated what, and the lead of one level over another.
//!
//! A level that only generous people rated has too high a mean. So each rating is taken as the
//! rater's own height plus the level's effect, and both are fitted by least squares.

use super::Ratings;
use crate::error::{enough, probability, valid};
use crate::numeric::matrix::{Matrix, add_scaled, dot};
use crate::numeric::{ROUNDING, largest, mean, squared_deviations, tails};
use crate::participants::profiles::{Cell, row_sum};
use crate::participants::reversal;
use crate::{Error, Interval, Method, PValue, Resampling};

/// A level's mean rating.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AdjustedMean {
    /// What the mean would be had everyone rated the level. With no rating missing, it is the mean.
    pub value: f64,
    /// Its t interval over participants. Needs two raters, and some variation.
    pub interval: Option<Interval>,
}

/// The least-squares fit.
struct Effects<'a> {
    rows: Vec<&'a [Cell]>,
    /// For each level, the first level that a chain of raters links it to.
    sets: Vec<usize>,
    inverse: Matrix,
    effects: Vec<f64>,
    /// Of the largest rating.
    size: f64,
}

impl Ratings {
    /// Whether levels can be compared within people: at least half rated two of them.
    pub fn is_within_participants(&self) -> bool {
        2 * self.means.rows().filter(|row| row.len() > 1).count() >= self.means.len()
    }

    /// Each level's mean, adjusted for how generous its raters are. None if nobody rated it.
    ///
    /// Levels that are not compared [within participants](Self::is_within_participants) keep their plain means.
    pub fn adjusted_means(&self, confidence: f64) -> Result<Vec<Option<AdjustedMean>>, Error> {
        probability(confidence)?;
        let fit = Effects::new(self);
        let mut critical = std::collections::BTreeMap::new();
        let adjusted = |(level, raters): (usize, &Vec<f64>)| {
            if raters.is_empty() {
                return None;
            }
            let scores = fit.scores(level);
            let (value, n) = (mean(&scores), scores.len() as f64);
            let error = (squared_deviations(&scores) / (n - 1.0) / n).sqrt();
            let interval = (raters.len() > 1 && error > ROUNDING * fit.size).then(|| {
                let t = critical.entry(raters.len()).or_insert_with(|| {
                    tails::t_critical(1.0 - confidence, raters.len() as f64 - 1.0)
                });
                Interval::around(value, *t * error)
            });
            Some(AdjustedMean { value, interval })
        };
        let raters = self.participant_means();
        Ok(raters.iter().enumerate().map(adjusted).collect())
    }

    /// Do two levels' adjusted means differ? Each person's part in the difference is reversed at
    /// random. Levels that different people rated get Welch's t test.
    ///
    /// Being two-sided, it may be used on the winner and the runner-up, though the data picked them.
    pub fn lead_test(
        &self,
        level: usize,
        rival: usize,
        resampling: &Resampling,
    ) -> Result<PValue, Error> {
        valid(
            level != rival && level.max(rival) < self.means.columns,
            "two different levels are needed",
        )?;
        let fit = Effects::new(self);
        if fit.sets[level] != fit.sets[rival] {
            return welch(&fit.scores(level), &fit.scores(rival), fit.size);
        }
        let mut contrast = vec![0.0; self.means.columns];
        (contrast[level], contrast[rival]) = (1.0, -1.0);
        let weights = fit.inverse.times(&contrast);
        // The best fit in which the two are equal. Left in, the other levels' effects would count as
        // noise from those who rated only one of the two.
        let shift = dot(&contrast, &fit.effects) / dot(&contrast, &weights);
        let mut if_equal = fit.effects.clone();
        add_scaled(&mut if_equal, &weights, -shift);
        let part = |row: &&[Cell]| weighted(&less(row, &if_equal), &weights);
        let size = fit.size * largest(&weights);
        let parts = fit.rows.iter().map(part);
        Ok(reversal::of_leads(parts, size, resampling))
    }

    /// Whether everyone rated every level.
    pub fn is_complete(&self) -> bool {
        self.means.cell_count() == self.means.len() * self.means.columns
    }

    /// The levels' effects and their inverse information, where raters link all the levels but some ratings are missing.
    pub(in crate::participants) fn effects_if_incomplete(&self) -> Option<(Vec<f64>, Matrix)> {
        let fit = (!self.is_complete()).then(|| Effects::new(self))?;
        (fit.sets.iter().all(|&set| set == 0)).then_some((fit.effects, fit.inverse))
    }
}

fn centred(row: &[Cell]) -> impl Iterator<Item = Cell> {
    let own = row_sum(row) / row.len() as f64;
    row.iter().map(move |&(level, score)| (level, score - own))
}

fn less(row: &[Cell], effects: &[f64]) -> Vec<Cell> {
    row.iter().map(|it| (it.0, it.1 - effects[it.0])).collect()
}

fn weighted(row: &[Cell], weights: &[f64]) -> f64 {
    centred(row).map(|it| weights[it.0] * it.1).sum()
}

impl<'a> Effects<'a> {
    fn new(ratings: &'a Ratings) -> Self {
        let levels = ratings.means.columns;
        let rows: Vec<&[Cell]> = if ratings.is_within_participants() {
            ratings.means.rows().collect()
        } else {
            ratings.means.rows().flat_map(|row| row.chunks(1)).collect()
        };
        let mut sets: Vec<usize> = (0..levels).collect();
        let (mut information, mut totals) = (Matrix::zeros(levels), vec![0.0; levels]);
        for row in rows.iter().filter(|row| row.len() > 1) {
            let rated: Vec<Cell> = row.iter().map(|cell| (cell.0, 1.0)).collect();
            information.add_outer(&rated, -1.0 / row.len() as f64);
            for (level, score) in centred(row) {
                information[(level, level)] += 1.0;
                totals[level] += score;
                let (a, b) = (sets[level], sets[row[0].0]);
                if a != b {
                    let later = sets.iter_mut().filter(|set| **set == a.max(b));
                    later.for_each(|set| *set = a.min(b));
                }
            }
        }
        let inverse = information.generalised_inverse().0;
        Self {
            rows,
            sets,
            effects: inverse.times(&totals),
            inverse,
            size: largest(ratings.means.rows().flatten().map(|cell| &cell.1)),
        }
    }

    /// A score for each person of the level's set, whose mean and spread are the adjusted mean's.
    /// With no rating missing, they are the ratings.
    fn scores(&self, level: usize) -> Vec<f64> {
        let is_linked = |row: &&&[Cell]| self.sets[row[0].0] == self.sets[level];
        let rows = || self.rows.iter().filter(is_linked);
        let n = rows().count() as f64;
        let mut contrast = vec![0.0; self.effects.len()];
        for row in rows() {
            row.iter()
                .for_each(|it| contrast[it.0] -= 1.0 / (n * row.len() as f64));
        }
        contrast[level] += 1.0;
        let weights = self.inverse.times(&contrast);
        let score = |row: &&[Cell]| {
            let left = less(row, &self.effects);
            row_sum(&left) / row.len() as f64 + self.effects[level] + n * weighted(&left, &weights)
        };
        rows().map(score).collect()
    }
}

/// Never below the chance that the same scores fall into two such groups.
fn welch(first: &[f64], second: &[f64], size: f64) -> Result<PValue, Error> {
    enough(
        first.len() > 1 && second.len() > 1,
        "two people must have rated each level",
    )?;
    let (m, n) = (first.len() as f64, second.len() as f64);
    let a = squared_deviations(first) / (m - 1.0) / m;
    let b = squared_deviations(second) / (n - 1.0) / n;
    let gap = mean(first) - mean(second);
    let ln_ways = statrs::function::factorial::ln_binomial((m + n) as u64, m as u64);
    let floor = PValue::from_ln(2f64.ln() - ln_ways, Method::Exact);
    Ok(if gap.abs() <= ROUNDING * size {
        PValue::new(1.0, Method::Exact)
    } else if a + b == 0.0 {
        floor
    } else {
        let df = (a + b).powi(2) / (a * a / (m - 1.0) + b * b / (n - 1.0));
        tails::f(gap * gap / (a + b), 1.0, df).larger(floor)
    })
}
