//! Each answer gives one level a score.

mod adjusted;

pub use adjusted::AdjustedMean;

use super::groups;
use super::profiles::{Cell, MAX_LEVELS, Profiles};
use crate::error::{self, enough, valid};
use crate::numeric::matrix::Matrix;
use crate::numeric::{mean, mid_ranks};
use crate::{Error, Resampling, Test};

/// Ratings of levels. A participant's repeated ratings of one level count as one: their mean.
///
/// ```
/// use shoal_stats::{Resampling, participants::Ratings};
///
/// // Twelve people each rate level 1 above level 0.
/// let answers = (0..12).flat_map(|person| [(person, 0, 2.0), (person, 1, 5.0)]);
/// let test = Ratings::new(2, answers)?.level_test(&Resampling::default())?;
/// assert!(test.p.value() < 0.01);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    means: Profiles,
}

impl Ratings {
    /// From the participant, level and score of each rating.
    pub fn new(
        levels: usize,
        ratings: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Self, Error> {
        valid(levels <= MAX_LEVELS, "there may be at most 1000 levels")?;
        let means = Profiles::new(levels, ratings, |sum, count| sum / count)?;
        error::finite(means.rows().flatten().map(|cell| &cell.1))?;
        Ok(Self { means })
    }

    /// For each level, the mean rating from each person who rated it.
    /// [`interval::mean`](crate::interval::mean) turns these into an interval over participants.
    pub fn participant_means(&self) -> Vec<Vec<f64>> {
        let mut levels = vec![Vec::new(); self.means.columns];
        for &(level, score) in self.means.rows().flatten() {
            levels[level].push(score);
        }
        levels
    }

    /// Are the levels rated differently? Friedman's test, with its p-value from permuting each
    /// participant's ratings among the levels they rated.
    ///
    /// The statistic allows for ties and for levels that a person did not rate. Someone must have
    /// rated two levels.
    pub fn level_test(&self, resampling: &Resampling) -> Result<Test, Error> {
        let levels = self.means.columns;
        let ranks = self.means.map(levels, |row| {
            let scores: Vec<f64> = row.iter().map(|cell| cell.1).collect();
            let middle = (row.len() + 1) as f64 / 2.0;
            row.iter()
                .zip(mid_ranks(&scores))
                .map(|(cell, rank)| (cell.0, rank - middle))
                .collect()
        });
        let compared: Vec<&[Cell]> = ranks.rows().filter(|row| row.len() >= 2).collect();
        enough(!compared.is_empty(), "someone must have rated two levels")?;
        let mut covariance = Matrix::zeros(levels);
        for row in &compared {
            let rated = row.len() as f64;
            let variance = row.iter().map(|cell| cell.1 * cell.1).sum::<f64>() / (rated - 1.0);
            for &(level, _) in *row {
                covariance[(level, level)] += variance;
                row.iter()
                    .for_each(|other| covariance[(level, other.0)] -= variance / rated);
            }
        }
        let (inverse, rank) = covariance.generalised_inverse();
        let test = Test::chi_square(inverse.quadratic_form(&ranks.totals()), rank);
        if resampling.is_large(compared.len()) {
            return Ok(test);
        }
        let scratch = (vec![0.0; levels], Vec::new());
        let p = resampling.p_value(test.statistic, scratch, |(totals, scores), random| {
            totals.fill(0.0);
            for row in &compared {
                scores.clear();
                scores.extend(row.iter().map(|&(_, rank)| rank));
                random.shuffle(scores);
                for (&(level, _), score) in row.iter().zip(&*scores) {
                    totals[level] += score;
                }
            }
            inverse.quadratic_form(totals)
        });
        Ok(test.judged_by(p))
    }

    /// Do groups of people rate differently? The test allows for one group being noisier.
    /// `group_of` gives a participant's group.
    pub fn group_test(
        &self,
        group_of: impl Fn(usize) -> usize,
        resampling: &Resampling,
    ) -> Result<Test, Error> {
        let levels = self.participant_means();
        let centres: Vec<f64> = levels.iter().map(|scores| mean(scores)).collect();
        // Centred, so that a level that someone did not rate counts as an average one.
        let centred = self.means.map(centres.len(), |row| {
            row.iter()
                .map(|&(level, score)| (level, score - centres[level]))
                .collect()
        });
        groups::test(&centred, None, group_of, resampling)
    }
}
