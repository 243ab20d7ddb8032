//! Each vote picks one of the same levels.

use super::profiles::{Cell, Profiles, check_levels, row_sum};
use crate::error::{self, probability, valid};
use crate::interval::score_interval;
use crate::numeric::{squared_deviations, sum_of_squares, tails};
use crate::peak::Curve;
use crate::{Error, GoodnessOfFit, Interval, Method, PValue, Peak, Resampling, Test};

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

/// Each level's share of the votes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shares {
    /// Intervals that each hold their own share.
    pub each: Vec<Interval>,
    /// Wider intervals that hold all the shares at once.
    pub simultaneous: Vec<Interval>,
    /// How the variance over participants was found; `None` for independent votes.
    pub method: Option<Method>,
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

    /// Intervals for the shares: Wilson's and Goodman's, at each level's effective sample size.
    ///
    /// With repeated votes that size comes from the share's variance in a bootstrap over
    /// participants. Unlike percentiles, this keeps its coverage for shares near 0 and 1.
    pub fn shares(&self, confidence: f64, resampling: &Resampling) -> Result<Shares, Error> {
        probability(confidence)?;
        let n = self.n() as f64;
        let shares: Vec<f64> = self.counts().iter().map(|count| count / n).collect();
        let mut sizes = vec![n; shares.len()];
        let mut method = None;
        if let Some(voters) = self.repeat_voters() {
            let (variances, found_by) = self.share_variances(voters, &shares, resampling);
            let people = voters.len() as f64;
            // What the votes are worth if nobody ever changes their mind.
            let fewest = n * n / voters.rows().map(|row| row_sum(row).powi(2)).sum::<f64>();
            for ((size, share), variance) in sizes.iter_mut().zip(&shares).zip(variances) {
                let effective = share * (1.0 - share) / variance * (people - 1.0) / people;
                *size = if effective.is_nan() {
                    fewest
                } else {
                    effective.max(fewest).min(n)
                };
            }
            method = Some(found_by);
        }
        let at = |alpha: f64| {
            shares
                .iter()
                .zip(&sizes)
                .map(|(&share, &size)| score_interval(share, size, alpha))
                .collect()
        };
        let alpha = 1.0 - confidence;
        Ok(Shares {
            each: at(alpha),
            simultaneous: at(alpha / shares.len() as f64),
            method,
        })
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

    /// The peak of a choice model whose log-odds are quadratic in the level's value, with a
    /// percentile interval from a bootstrap over participants, or the delta method in a large sample.
    ///
    /// `values` must rise, and there must be three or more. Votes on just one or two neighbouring
    /// levels fix no curve: the peak is then their mean, and the interval spans the gap around it.
    pub fn peak(
        &self,
        values: &[f64],
        confidence: f64,
        resampling: &Resampling,
    ) -> Result<Peak, Error> {
        probability(confidence)?;
        valid(
            values.len() == self.totals.len(),
            "each level needs one value",
        )?;
        let curve = Curve::new(values)?;
        let counts = self.counts();
        let fit = curve.fit(&counts);
        let (first, last) = curve.range();
        let (mut low, mut high, method) = if self.is_large(resampling) {
            let error = self.delta_error(|counts| curve.fit(counts).location);
            let around = Interval::around(
                fit.location,
                tails::normal_critical(1.0 - confidence) * error,
            );
            (around.low, around.high, Method::LargeSample)
        } else {
            let mut peaks = resampling.draw(counts.clone(), |totals, random| {
                match self.repeat_voters() {
                    Some(voters) => voters.bootstrap(random, totals),
                    None => random.multinomial(self.n(), &counts, totals),
                }
                curve.fit(totals).location
            });
            peaks.sort_unstable_by(f64::total_cmp);
            let beyond =
                (expanded_tail(confidence, self.participants()) * peaks.len() as f64) as usize;
            (
                peaks[beyond],
                peaks[peaks.len() - 1 - beyond],
                resampling.method(),
            )
        };
        if let Some(bracket) = fit.bracket {
            (low, high) = (low.min(bracket.0), high.max(bracket.1));
        }
        if self.participants() < 2 {
            (low, high) = (first, last);
        }
        let estimate = fit.location.clamp(first, last);
        Ok(Peak {
            location: Interval {
                estimate,
                low: low.max(first).min(estimate),
                high: high.min(last).max(estimate),
            },
            is_inside: first < estimate && estimate < last,
            fitted_shares: fit.shares,
            method,
        })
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

    fn share_variances(
        &self,
        voters: &Profiles,
        shares: &[f64],
        resampling: &Resampling,
    ) -> (Vec<f64>, Method) {
        let levels = 0..shares.len();
        if self.is_large(resampling) {
            // The sum over participants of (own votes for the level - share × own votes)².
            let all_squares: f64 = voters.rows().map(|row| row_sum(row).powi(2)).sum();
            let mut sums: Vec<f64> = shares
                .iter()
                .map(|share| share * share * all_squares)
                .collect();
            for row in voters.rows() {
                let votes = row_sum(row);
                row.iter().for_each(|&(level, count)| {
                    sums[level] += count * (count - 2.0 * shares[level] * votes)
                });
            }
            let n = self.n() as f64;
            return (
                sums.iter().map(|sum| sum.max(0.0) / (n * n)).collect(),
                Method::LargeSample,
            );
        }
        // A variance needs fewer resamples than a tail does, and each is kept in memory.
        let resampling = resampling.at_most(9_999);
        let drawn = resampling.draw(shares.to_vec(), |totals, random| {
            voters.bootstrap(random, totals);
            let votes: f64 = totals.iter().sum();
            totals
                .iter()
                .map(|total| total / votes)
                .collect::<Vec<f64>>()
        });
        let variance = |level| {
            squared_deviations(
                &drawn
                    .iter()
                    .map(|shares| shares[level])
                    .collect::<Vec<f64>>(),
            ) / drawn.len() as f64
        };
        (levels.map(variance).collect(), resampling.method())
    }

    /// The standard error over participants of a function of the shares.
    fn delta_error(&self, statistic: impl Fn(&[f64]) -> f64) -> f64 {
        let counts = self.counts();
        let slope = |level: usize| {
            let nudge = counts[level] * 1e-3;
            let at = |by: f64| {
                let mut nudged = counts.clone();
                nudged[level] += by;
                statistic(&nudged)
            };
            if nudge > 0.0 {
                (at(nudge) - at(-nudge)) / (2.0 * nudge)
            } else {
                0.0
            }
        };
        let slopes: Vec<f64> = (0..counts.len()).map(slope).collect();
        let influence = |row: &[Cell]| {
            row.iter()
                .map(|&(level, count)| slopes[level] * count)
                .sum::<f64>()
        };
        let variance: f64 = match self.repeat_voters() {
            Some(voters) => voters.rows().map(|row| influence(row).powi(2)).sum(),
            None => counts
                .iter()
                .zip(&slopes)
                .map(|(count, slope)| count * slope * slope)
                .sum(),
        };
        variance.sqrt()
    }
}

/// The share of resamples to leave beyond each limit. Plain percentiles are too narrow in a small
/// sample, so the tail is shrunk until a normal bootstrap would give Student's t interval.
fn expanded_tail(confidence: f64, participants: u64) -> f64 {
    let n = participants.max(2) as f64;
    tails::normal_cdf(-tails::t_critical(1.0 - confidence, n - 1.0) * (n / (n - 1.0)).sqrt())
        .min(0.499)
}
