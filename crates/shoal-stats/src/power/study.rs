//! Power of the test that gives a study's verdict, with its repeats.

use super::{ChiSquareTest, not_negative};
use crate::Error;
use crate::error::{enough, valid};
use crate::numeric::{search_upwards, tails};
use crate::participants::smallest_reversal_p;
use crate::peak::{self, Axis};

/// More participants than anyone can find.
const MOST_PEOPLE: u64 = 1 << 50;

/// What each participant gives, and what the effect size then means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answers {
    /// A choice among all the levels. The effect is Cohen's w.
    Choices,
    /// A rating of each level. The effect is the mean difference between a person's ratings of the
    /// best and the worst level, over its standard deviation. The others lie midway, which is the
    /// hardest case for Friedman's test.
    Ratings,
    /// A choice from each pair of levels. With an effect w, the best beats the worst in
    /// `(1 + w) / 2` of their pairs, and the others lie midway.
    Pairs,
}

/// One trial, as planned.
///
/// ```
/// use shoal_stats::power::{Answers, Study};
///
/// let once = Study::new(Answers::Ratings, 5, 0.05)?;
/// let thrice = once.with_repeats(3, 0.5)?;
/// assert!(thrice.required_n(0.5, 0.8)? < once.required_n(0.5, 0.8)?);
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Study {
    answers: Answers,
    levels: f64,
    repeats: f64,
    consistency: f64,
    test: ChiSquareTest,
}

impl Study {
    /// With each question asked once, of people whose consistency is 0.5.
    pub fn new(answers: Answers, levels: usize, alpha: f64) -> Result<Self, Error> {
        Ok(Self {
            answers,
            levels: levels as f64,
            repeats: 1.0,
            consistency: 0.5,
            test: ChiSquareTest::new(levels.saturating_sub(1), alpha)?,
        })
    }

    /// `consistency` is the correlation between one person's answers to the same question. At 1,
    /// repeats add nothing.
    pub fn with_repeats(self, repeats: usize, consistency: f64) -> Result<Self, Error> {
        enough(repeats > 0, "each question must be asked once")?;
        valid(
            (0.0..=1.0).contains(&consistency),
            "a consistency lies between 0 and 1",
        )?;
        Ok(Self {
            repeats: repeats as f64,
            consistency,
            ..self
        })
    }

    /// The chance of a significant verdict.
    pub fn power(&self, effect: f64, participants: u64) -> Result<f64, Error> {
        not_negative(effect)?;
        enough(participants > 0, "the sample size must be above zero")?;
        Ok(self.power_at(effect, participants))
    }

    /// The participants at which the power reaches `power`.
    pub fn required_n(&self, effect: f64, power: f64) -> Result<u64, Error> {
        not_negative(effect)?;
        self.test.noncentrality_for(power)?;
        fewest(|n| self.power_at(effect, n) >= power).ok_or(Error::InvalidInput(
            "the effect is too small for any sample to detect",
        ))
    }

    /// The smallest effect that is found with `power`.
    pub fn detectable_effect(&self, participants: u64, power: f64) -> Result<f64, Error> {
        self.test.noncentrality_for(power)?;
        enough(
            self.power(1e6, participants)? >= power,
            "no effect reaches that power with so few participants",
        )?;
        Ok(search_upwards(|effect| {
            self.power_at(effect, participants) >= power
        }))
    }

    /// The participants at which the interval of the peak is twice `margin` wide, if they choose in
    /// these `shares`. None if no number is enough: few levels leave the skew unknown.
    ///
    /// With no shares, the taste is a bell in the middle of the range, whose standard deviation is a
    /// quarter of it.
    pub fn required_n_for_peak(
        &self,
        values: &[f64],
        shares: Option<&[f64]>,
        margin: f64,
    ) -> Result<Option<u64>, Error> {
        not_negative(margin)?;
        let axis = Axis::all(values)?[0];
        let bell = |&value: &f64| (-8.0 * (axis.position(value) - 0.5).powi(2)).exp();
        let mut shares = shares.map_or_else(|| values.iter().map(bell).collect(), <[f64]>::to_vec);
        valid(shares.len() == values.len(), "each level needs one share")?;
        super::cohen_w(&shares)?;
        let sum: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= sum);
        let is_narrow = |n: u64| {
            let critical = if self.repeats > 1.0 {
                tails::t_critical(self.test.alpha, n.max(2) as f64 - 1.0)
            } else {
                tails::normal_critical(self.test.alpha)
            };
            let size = n as f64 / self.variance_of_mean();
            peak::fit(values, &shares, size, critical * critical)
                .is_ok_and(|peak| peak.location.high - peak.location.low <= 2.0 * margin)
        };
        Ok(fewest(|n| n > 1_000_000 || is_narrow(n)).filter(|&n| n <= 1_000_000))
    }

    /// The participants at which, if all guess between two, the interval of their share lies within
    /// `margin` of a half with the chance `power`.
    pub fn required_n_for_margin(&self, margin: f64, power: f64) -> Result<u64, Error> {
        valid(
            margin > 0.0 && margin < 0.5,
            "a margin lies between 0 and a half",
        )?;
        self.test.noncentrality_for(power)?;
        let is_enough = |n: u64| {
            let critical = tails::t_critical(self.test.alpha, n.max(2) as f64 - 1.0);
            (critical + tails::normal_critical(1.0 - power)) * 0.5
                / (n as f64 * self.repeats).sqrt()
                <= margin
        };
        fewest(is_enough).ok_or(Error::InvalidInput(
            "the margin is too small for any sample",
        ))
    }

    /// Of a person's mean answer, as a share of one answer's.
    fn variance_of_mean(&self) -> f64 {
        self.consistency + (1.0 - self.consistency) / self.repeats
    }

    fn power_at(&self, effect: f64, participants: u64) -> f64 {
        let (n, k, alpha) = (participants as f64, self.levels, self.test.alpha);
        let variance = self.variance_of_mean();
        let is_single = self.repeats == 1.0;
        // Reversing people takes the variance from their answers, which costs some of them.
        let reversed = |noncentrality: f64, cost: f64| {
            if smallest_reversal_p(participants.min(2_000) as usize) > alpha {
                return 0.0;
            }
            let people = (n - cost * self.test.critical).max(0.0);
            self.test.power_at(people * noncentrality)
        };
        match self.answers {
            Answers::Choices | Answers::Pairs if k == 2.0 && is_single => {
                sign_test_power(participants, (1.0 + effect.min(1.0)) / 2.0, alpha)
            }
            // Even if all vote alike, which is the largest effect, that may be chance.
            Answers::Choices if is_single && k.powf(1.0 - n) > alpha => 0.0,
            Answers::Choices if effect * effect >= k - 1.0 => match is_single {
                true => 1.0,
                false => reversed(1e6, 0.0),
            },
            Answers::Choices if is_single => self.test.power_at(n * effect * effect),
            Answers::Choices => reversed(effect * effect / variance, 1.0),
            Answers::Pairs => {
                // A person's own order of the levels shows in all their pairs.
                let variance = variance + self.consistency * (k - 2.0) / 3.0;
                reversed(k * effect.min(1.0).powi(2) / 2.0 / variance, 0.25)
            }
            Answers::Ratings => {
                let above = |gap: f64| tails::normal_cdf(gap * effect / variance.sqrt());
                if k == 2.0 {
                    return sign_test_power(participants, above(1.0), alpha);
                }
                if (k * (k - 1.0)).powf(1.0 - n) > alpha {
                    return 0.0;
                }
                // How far the best level's mean rank lies above the middle.
                let rank = above(1.0) - 0.5 + (k - 2.0) * (above(0.5) - 0.5);
                self.test.power_at(n * 24.0 * rank * rank / (k * (k + 1.0)))
            }
        }
    }
}

/// Of the exact two-sided binomial test against a half, when the true share is `share`.
fn sign_test_power(people: u64, share: f64, alpha: f64) -> f64 {
    let n = people as f64;
    if people > 1_000_000 {
        let shift = (2.0 * share - 1.0) * n.sqrt();
        let critical = tails::normal_critical(alpha).powi(2);
        return tails::noncentral_chi_square(critical, 1.0, shift * shift);
    }
    let at_least = |count: u64, share: f64| tails::ln_at_least(count, people, share).exp();
    let critical = fewest(|count| 2.0 * at_least(count, 0.5) <= alpha).unwrap_or(u64::MAX);
    at_least(critical, share) + at_least(critical, 1.0 - share)
}

/// A number that is enough, where one fewer is not.
fn fewest(is_enough: impl Fn(u64) -> bool) -> Option<u64> {
    let mut high = 1;
    while !is_enough(high) {
        if high >= MOST_PEOPLE {
            return None;
        }
        high *= 2;
    }
    let mut low = high / 2;
    while high - low > 1 {
        let middle = low.midpoint(high);
        if is_enough(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    Some(high)
}
