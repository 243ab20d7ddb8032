//! Each vote picks one of the same levels.

mod peak;
mod shares;

pub use shares::Shares;

use super::profiles::{Cell, Profiles, check_levels, row_sum};
use crate::error::{self, valid};
use crate::numeric::{squared_deviations, sum_of_squares, tails};
use crate::{Error, GoodnessOfFit, PValue, Resampling, Test};

/// Votes for one of the same levels, and who cast them.
///
/// ```
/// use shoal_stats::{Resampling, participants::Choices};
///
/// let choices = Choices::independent(&[3, 20, 45, 17, 8])?;
/// let peak = choices.peak(&[20.0, 40.0, 60.0, 80.0, 100.0], 0.95, &Resampling::default())?;
/// assert!(peak.is_inside && peak.location.low > 55.0 && peak.location.high < 70.0);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    totals: Vec<u64>,
    /// Absent when each vote is another person's.
    voters: Option<Profiles>,
}

impl Choices {
    /// From the participant and the chosen level of each vote.
    pub fn new(
        levels: usize,
        votes: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        check_levels(levels)?;
        let entries = votes
            .into_iter()
            .map(|(participant, level)| (participant, level, 1.0));
        let voters = Profiles::new(levels, entries, |sum, _| sum)?;
        let totals = voters
            .totals()
            .into_iter()
            .map(|total| total as u64)
            .collect();
        Ok(Self {
            totals,
            voters: Some(voters),
        })
    }

    /// From the total of each level, taking every vote as another person's.
    pub fn independent(counts: &[u64]) -> Result<Self, Error> {
        check_levels(counts.len())?;
        error::total(counts)?;
        Ok(Self {
            totals: counts.to_vec(),
            voters: None,
        })
    }

    /// The votes for each level.
    pub fn totals(&self) -> &[u64] {
        &self.totals
    }

    /// The number of people who voted.
    pub fn participants(&self) -> u64 {
        self.voters
            .as_ref()
            .map_or(self.n(), |voters| voters.len() as u64)
    }

    /// How many times the totals vary more than those of independent votes, when no level is
    /// preferred. It is 1 with one vote each, and `m` when everyone casts the same vote `m` times.
    pub fn design_effect(&self) -> f64 {
        let Some(voters) = self.repeat_voters() else {
            return 1.0;
        };
        let k = self.totals.len() as f64;
        let spread = |row: &[Cell]| {
            k * row.iter().map(|cell| cell.1 * cell.1).sum::<f64>() - row_sum(row).powi(2)
        };
        voters.rows().map(spread).sum::<f64>() / ((k - 1.0) * self.n() as f64)
    }

    /// Is any level preferred? The levels are relabelled at random within each participant, which
    /// keeps how consistent each one is.
    ///
    /// The statistic is Pearson's, divided by the [design effect](Self::design_effect).
    pub fn preference_test(&self, resampling: &Resampling) -> Test {
        let (levels, n) = (self.totals.len(), self.n());
        let counts = self.counts();
        let pearson = squared_deviations(&counts) * levels as f64 / n as f64;
        let statistic = if pearson > 0.0 {
            pearson / self.design_effect()
        } else {
            0.0
        };
        let test = Test::chi_square(statistic, levels - 1);
        if self.is_large(resampling) {
            return test;
        }
        let observed = squared_deviations(&counts);
        let labels: Vec<usize> = (0..levels).collect();
        let equal = vec![1.0; levels];
        test.judged_by(resampling.p_value(
            observed,
            (counts, labels),
            |(totals, labels), random| {
                if let Some(voters) = self.repeat_voters() {
                    totals.fill(0.0);
                    for row in voters.rows() {
                        random.shuffle_front(labels, row.len());
                        row.iter()
                            .zip(&*labels)
                            .for_each(|(cell, &label)| totals[label] += cell.1);
                    }
                } else {
                    random.multinomial(n, &equal, totals);
                }
                squared_deviations(totals)
            },
        ))
    }

    /// Does one level get more votes than another? A two-sided test that swaps the two within each
    /// participant; with one vote each it is the binomial test.
    ///
    /// Being two-sided, it may be used on the winner and the runner-up, though the data picked them.
    pub fn lead_test(
        &self,
        level: usize,
        rival: usize,
        resampling: &Resampling,
    ) -> Result<PValue, Error> {
        valid(
            level != rival && level.max(rival) < self.totals.len(),
            "two different levels are needed",
        )?;
        let Some(voters) = self.repeat_voters() else {
            return Ok(
                GoodnessOfFit::uniform(&[self.totals[level], self.totals[rival]])?
                    .exact(resampling),
            );
        };
        let sign =
            |column| f64::from(u8::from(column == level)) - f64::from(u8::from(column == rival));
        let leads: Vec<f64> = voters
            .rows()
            .map(|row| {
                row.iter()
                    .map(|&(column, count)| sign(column) * count)
                    .sum()
            })
            .filter(|&lead| lead != 0.0)
            .collect();
        let observed = leads.iter().sum::<f64>().abs();
        if resampling.is_large(leads.len()) {
            return Ok(tails::chi_square(
                observed * observed / sum_of_squares(&leads),
                1.0,
            ));
        }
        Ok(resampling.p_value(observed, (), |(), random| {
            leads
                .iter()
                .map(|lead| [*lead, -lead][random.below(2)])
                .sum::<f64>()
                .abs()
        }))
    }

    /// Do groups of people choose differently? Whole participants are permuted between the groups,
    /// each with their own shares. `group_of` gives a participant's group.
    pub fn group_test(
        &self,
        group_of: impl Fn(usize) -> usize,
        resampling: &Resampling,
    ) -> Result<Test, Error> {
        let voters = self
            .voters
            .as_ref()
            .ok_or(Error::TooLittleData("totals do not say who voted"))?;
        let own_shares = voters.map(voters.columns, |row| {
            let votes = row_sum(row);
            row.iter()
                .map(|&(level, count)| (level, count / votes))
                .collect()
        });
        own_shares.group_test(group_of, resampling)
    }

    fn n(&self) -> u64 {
        self.totals.iter().sum()
    }

    fn counts(&self) -> Vec<f64> {
        self.totals.iter().map(|&count| count as f64).collect()
    }

    fn repeat_voters(&self) -> Option<&Profiles> {
        self.voters
            .as_ref()
            .filter(|voters| (voters.len() as u64) < self.n())
    }

    fn is_large(&self, resampling: &Resampling) -> bool {
        resampling.is_large(usize::try_from(self.participants()).unwrap_or(usize::MAX))
    }
}
