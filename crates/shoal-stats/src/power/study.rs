//! The power of the test of a main question, with its repeats and its clips.

use std::f64::consts::{FRAC_PI_2, PI};

use super::spread::{Spread, f_critical};
use super::{ChiSquareTest, not_negative};
use crate::Error;
use crate::error::{enough, valid};
use crate::numeric::{search_upwards, tails};
use crate::participants::smallest_reversal_p;
use crate::peak::{self, Axis};

/// More participants than anyone can find.
const MOST_PEOPLE: u64 = 1 << 40;

/// What each participant gives, and what the effect size then means.
///
/// The effect is taken to favour one level over all the others: see [`Study::favoured`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answers {
    /// A choice among all the levels. The effect is Cohen's w.
    Choices,
    /// A rating of each level. The effect is the mean difference between a person's ratings of the
    /// best and the worst level, over its standard deviation, if the others lie midway.
    Ratings,
    /// A choice from each pair of levels. With an effect w, the best beats the worst in
    /// `(1 + w) / 2` of their pairs, if the others lie midway.
    Pairs,
    /// A right or a wrong answer, which are the two levels. With an effect w, `(1 + w) / 2` are right.
    Detections,
}

/// What the test asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// Do any levels differ? For detections: is the share correct a half?
    Levels,
    /// Does the favoured level differ from one other? For detections, that one is only guessed at.
    Against,
    /// Do so many equal groups of participants differ? One favours another level than the rest do.
    /// For detections, the rest only guess.
    Groups(usize),
}

/// One question, as planned.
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
    comparison: Comparison,
    levels: f64,
    /// How many other levels each one is paired with.
    opponents: f64,
    repeats: f64,
    consistency: f64,
    /// None unless people share two or more.
    clips: Option<f64>,
    clip_logits: f64,
    is_pattern_known: bool,
    test: ChiSquareTest,
}

/// What the answers say of the levels, in units of one level's score.
struct Scores {
    /// Of the favoured level over each other one.
    lead: f64,
    /// Of one person's mean scores.
    person: Spread,
    /// Of one clip's true scores.
    clip: Spread,
}

impl Study {
    /// With each question asked once, of people whose consistency is 0.5.
    pub fn new(answers: Answers, levels: usize, alpha: f64) -> Result<Self, Error> {
        let is_possible = answers != Answers::Detections || levels == 2;
        valid(is_possible, "detections have two levels: right and wrong")?;
        Ok(Self {
            answers,
            comparison: Comparison::Levels,
            levels: levels as f64,
            opponents: levels as f64 - 1.0,
            repeats: 1.0,
            consistency: 0.5,
            clips: None,
            clip_logits: 0.0,
            is_pattern_known: true,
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

    /// People share so many clips, whose effects on each level have a standard deviation of `logits`.
    /// With one clip, the test is about that clip.
    pub fn with_clips(self, clips: u64, logits: f64) -> Result<Self, Error> {
        not_negative(logits)?;
        Ok(Self {
            clips: (clips > 1).then_some(clips as f64),
            clip_logits: logits,
            ..self
        })
    }

    /// Each person judges only so many different pairs, in which all levels appear equally often.
    pub fn with_pairs(self, pairs: usize) -> Result<Self, Error> {
        let opponents = 2.0 * pairs as f64 / self.levels;
        let is_possible = (1.0..self.levels).contains(&opponents);
        valid(is_possible, "each level meets one to all of the others")?;
        Ok(Self { opponents, ..self })
    }

    /// The test asks this, and not whether any levels differ.
    pub fn comparing(self, comparison: Comparison) -> Result<Self, Error> {
        if let Comparison::Groups(groups) = comparison {
            enough(groups > 1, "at least two groups are needed")?;
        }
        Ok(Self { comparison, ..self })
    }

    /// For one choice from each person, this gives Cohen's formula, which does not ask how the effect
    /// is spread over the levels.
    pub fn with_any_pattern(self) -> Self {
        Self {
            is_pattern_known: false,
            ..self
        }
    }

    /// What the favoured level gets under an effect of this size, while the others are equal.
    ///
    /// That is its share of the votes or of its pairs, the share correct, or how far its mean rating
    /// leads in standard deviations of one person's ratings.
    pub fn favoured(&self, effect: f64) -> f64 {
        let levels = self.levels;
        match self.answers {
            Answers::Choices | Answers::Detections => {
                ((1.0 + effect * (levels - 1.0).sqrt()) / levels).min(1.0)
            }
            Answers::Pairs => {
                (1.0 + (effect.min(1.0).atanh() * self.lead_per_range()).tanh()) / 2.0
            }
            Answers::Ratings => effect * 2f64.sqrt() * self.lead_per_range(),
        }
    }

    /// The effect size at which the favoured level gets this. It is negative below chance.
    pub fn effect_of(&self, favoured: f64) -> f64 {
        match self.answers {
            Answers::Choices | Answers::Detections => {
                (favoured * self.levels - 1.0) / (self.levels - 1.0).sqrt()
            }
            Answers::Pairs => ((2.0 * favoured - 1.0).atanh() / self.lead_per_range()).tanh(),
            Answers::Ratings => favoured / 2f64.sqrt() / self.lead_per_range(),
        }
    }

    /// One level with this lead gives the same sum of squares as a best and a worst that lie 1 apart.
    fn lead_per_range(&self) -> f64 {
        match self.comparison {
            Comparison::Against => 1.0,
            Comparison::Levels | Comparison::Groups(_) => {
                (self.levels / (2.0 * (self.levels - 1.0))).sqrt()
            }
        }
    }

    /// The chance of a significant result.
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

    /// The fewest clips with which some number of participants reaches `power`.
    pub fn required_clips(&self, effect: f64, power: f64) -> Result<u64, Error> {
        not_negative(effect)?;
        self.test.noncentrality_for(power)?;
        let is_enough = |clips: u64| {
            let clips = Some(clips as f64);
            Self { clips, ..*self }.power_at(effect, MOST_PEOPLE) >= power
        };
        fewest(|clips| clips > 1 && is_enough(clips)).ok_or(Error::InvalidInput(
            "the effect is too small for any number of clips",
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

    /// The same for the level at which half the answers are yes, if that lies mid-range, and the
    /// share of yes rises from 2% to 98% over the range. None if no number is enough.
    pub fn required_n_for_threshold(
        &self,
        values: &[f64],
        margin: f64,
    ) -> Result<Option<u64>, Error> {
        not_negative(margin)?;
        let [low, .., high] = *values else {
            return Err(Error::InvalidInput("a threshold needs a range of levels"));
        };
        // The curve's variance is shared between people's own thresholds and their noise.
        let variance = ((high - low) / 4.0).powi(2);
        let of_noise = variance * (1.0 - self.consistency).max(0.05);
        let information = |value: &f64| {
            let z = (value - low.midpoint(high)) / of_noise.sqrt();
            let spread = tails::normal_cdf(z) * tails::normal_cdf(-z);
            tails::normal_density(z).powi(2) / spread.max(1e-12) / of_noise
        };
        let of_person = self.consistency * variance
            + 1.0 / (self.repeats * values.iter().map(information).sum::<f64>());
        let is_narrow = |n: u64| {
            tails::t_critical(self.test.alpha, n.max(2) as f64 - 1.0)
                * (of_person / n as f64).sqrt()
                <= margin
        };
        Ok(fewest(|n| n > 1_000_000 || is_narrow(n)).filter(|&n| n <= 1_000_000))
    }

    /// The participants at which, if all guess between two on every clip, the interval of their share
    /// lies within `margin` of a half with the chance `power`.
    pub fn required_n_for_margin(&self, margin: f64, power: f64) -> Result<u64, Error> {
        valid(
            margin > 0.0 && margin < 0.5,
            "a margin lies between 0 and a half",
        )?;
        self.test.noncentrality_for(power)?;
        let is_enough = |n: u64| {
            let df = self.units_df(n.max(2) as f64);
            let error = 0.5 / (n as f64 * self.repeats).sqrt();
            // The standard error is estimated, and never taken to be less than that of guessers.
            let estimated = 1.0 + (4.0 * PI * df).sqrt().recip();
            let room = margin / error - f_critical(self.test.alpha, 1.0, df).sqrt() * estimated;
            2.0 * tails::normal_cdf(room) - 1.0 >= power
        };
        fewest(is_enough).ok_or(Error::InvalidInput(
            "the margin is too small for any sample",
        ))
    }

    /// Of a person's mean answer, as a share of one answer's.
    fn variance_of_mean(&self) -> f64 {
        self.consistency + (1.0 - self.consistency) / self.repeats
    }

    /// The same for a level with this share. `consistency` holds at chance. Where tastes are normally
    /// spread, votes go together more closely the nearer their share is to a half.
    fn variance_of_share(&self, share: f64) -> f64 {
        // This is the tetrachoric integral at its midpoint.
        let closeness = 1.0 + (FRAC_PI_2 * self.consistency / 2.0).sin();
        let together = |share: f64| {
            let z = tails::normal_critical(2.0 * share.min(1.0 - share));
            (-z * z / closeness).exp() / (share * (1.0 - share))
        };
        let ratio = together(share) / together(1.0 / self.levels);
        let consistency = match self.consistency {
            1.0.. => 1.0,
            at_chance => (at_chance * ratio).min(1.0),
        };
        consistency + (1.0 - consistency) / self.repeats
    }

    fn units_df(&self, people: f64) -> f64 {
        self.clips.map_or(people, |clips| clips.min(people)) - 1.0
    }

    fn scores(&self, effect: f64) -> Scores {
        let (levels, others, mean) = (self.levels, self.levels - 2.0, self.variance_of_mean());
        let per_level = levels / (levels - 1.0);
        let favoured = match self.answers {
            Answers::Ratings => self.favoured(effect),
            // Answers that all agree have no variance to divide by.
            _ => self.favoured(effect).min(1.0 - 1e-9),
        };
        // A logit moves a share by its variance within a person, and by less as the curve flattens.
        let by_clip = |variance: f64, logits_squared: f64| {
            let slope = variance * (1.0 - self.consistency);
            slope * slope * logits_squared / (1.0 + 2.0 * slope * logits_squared)
        };
        let logits_squared = self.clip_logits.powi(2);
        match self.answers {
            Answers::Choices | Answers::Detections => {
                let vote = Spread {
                    along: favoured * (1.0 - favoured) * per_level,
                    across: (1.0 - favoured) / (levels - 1.0),
                    others,
                };
                // A clip's effect on being right is the difference between its effects on two levels.
                let part = if self.answers == Answers::Detections {
                    0.5
                } else {
                    1.0
                };
                Scores {
                    lead: favoured - vote.across,
                    person: Spread {
                        along: vote.along * self.variance_of_share(favoured),
                        across: vote.across * self.variance_of_share(vote.across),
                        others,
                    },
                    clip: vote.map(|variance| by_clip(variance, part * logits_squared)),
                }
            }
            // A level's score is its wins less its losses.
            Answers::Pairs => {
                let opponents = self.opponents;
                let answer = Spread {
                    along: 4.0 * favoured * (1.0 - favoured),
                    across: 1.0,
                    others,
                };
                // Two pairs with a level in common share half of a person's normally spread taste.
                let shared = ((FRAC_PI_2 * self.consistency).sin() / 2.0).asin() / FRAC_PI_2;
                let of_person = opponents * (mean + (opponents - 1.0) * shared) * per_level;
                let of_clip = (opponents * per_level).powi(2);
                Scores {
                    lead: opponents * (2.0 * favoured - 1.0) * per_level,
                    person: answer.map(|variance| variance * of_person),
                    clip: answer.map(|variance| by_clip(variance / 2.0, logits_squared) * of_clip),
                }
            }
            Answers::Ratings => {
                let rating = Spread {
                    along: 1.0,
                    across: 1.0,
                    others,
                };
                // The noise in a rating is that of a logistic variable, whose variance is π² / 3.
                let of_clip = (1.0 - self.consistency) * logits_squared * 3.0 / (PI * PI);
                Scores {
                    lead: favoured,
                    person: rating.map(|_| mean),
                    clip: rating.map(|_| of_clip),
                }
            }
        }
    }

    /// The spread of the estimates, over people and clips.
    fn spread(&self, scores: &Scores, people: f64) -> Spread {
        let of_clips = |variance| self.clips.map_or(0.0, |clips| variance / clips);
        (scores.person.map(|variance| variance / people)).plus(scores.clip.map(of_clips))
    }

    fn power_at(&self, effect: f64, participants: u64) -> f64 {
        let (people, levels, alpha) = (participants as f64, self.levels, self.test.alpha);
        let is_permuted = self.clips.is_none() && self.answers != Answers::Ratings;
        let is_one_answer =
            self.repeats == 1.0 && (levels == 2.0 || self.answers == Answers::Choices);
        if self.comparison == Comparison::Levels && is_permuted && is_one_answer {
            return self.power_of_counts(effect, participants);
        }
        if smallest_reversal_p(participants.min(2_000) as usize) > alpha {
            return 0.0;
        }
        let scores = self.scores(effect);
        let (spread, units_df) = (self.spread(&scores, people), self.units_df(people));
        let of_f_test = |spread: Spread, effect: f64, df1: f64, units_df: f64| {
            let critical = f_critical(alpha, df1, df1 * units_df);
            spread.chance_beyond(critical, effect, spread.df() * units_df)
        };
        // A permutation test cannot tell the effect from the people's own spread in its direction.
        let of_permutations = |spread: Spread, effect: f64, units_df: f64| {
            let along = spread.along + effect / people;
            of_f_test(spread, effect, Spread { along, ..spread }.df(), units_df)
        };
        let squares = |lead: f64| lead * lead * (levels - 1.0) / levels;
        match self.comparison {
            Comparison::Levels if is_permuted && levels == 2.0 => {
                // Reversing a person moves the count by whole answers, and half a step is lost to ties.
                let step = 2.0 - self.repeats % 2.0;
                let per_answer = if self.answers == Answers::Pairs {
                    4.0
                } else {
                    2.0
                };
                let lost = step / 2.0 * per_answer / (people * self.repeats);
                of_permutations(spread, squares((scores.lead - lost).max(0.0)), units_df)
            }
            Comparison::Levels if is_permuted => {
                of_permutations(spread, squares(scores.lead), units_df)
            }
            Comparison::Levels => {
                let df1 = spread.estimated_df(units_df);
                of_f_test(spread, squares(scores.lead), df1, units_df)
            }
            Comparison::Against => {
                let mut variance = spread.of_lead();
                if self.answers == Answers::Detections {
                    variance += self.spread(&self.scores(0.0), people).of_lead();
                }
                of_f_test(Spread::of_one(variance), scores.lead.powi(2), 1.0, units_df)
            }
            Comparison::Groups(groups) if participants < 2 * groups as u64 => 0.0,
            Comparison::Groups(groups) if self.answers == Answers::Detections => {
                let of_guessers = self.scores(0.0).person.of_lead();
                let of_people = (scores.person.of_lead() + of_guessers) * groups as f64 / people;
                let of_clips = self
                    .clips
                    .map_or(0.0, |clips| scores.clip.of_lead() / clips);
                let df = units_df.min(people - groups as f64);
                of_f_test(
                    Spread::of_one(of_people + of_clips),
                    scores.lead.powi(2),
                    groups as f64 - 1.0,
                    df,
                )
            }
            Comparison::Groups(groups) => {
                let (groups, df) = (groups as f64, groups as f64 - 1.0);
                let of_group = scores.person.map(|variance| variance * groups / people);
                let effect = 2.0 * scores.lead.powi(2) * df / groups;
                of_permutations(
                    of_group.turned_to_lead().repeated(df),
                    effect,
                    (people - groups) / df,
                )
            }
        }
    }

    /// With one answer from each person, the test is the binomial one or Pearson's.
    fn power_of_counts(&self, effect: f64, participants: u64) -> f64 {
        let (people, levels) = (participants as f64, self.levels);
        if levels == 2.0 {
            return sign_test_power(participants, self.favoured(effect), self.test.alpha);
        }
        // Even if all vote alike, which is the largest effect, that may be chance.
        if levels.powf(1.0 - people) > self.test.alpha {
            return 0.0;
        }
        if effect * effect >= levels - 1.0 {
            return 1.0;
        }
        let noncentrality = people * effect * effect;
        if !self.is_pattern_known {
            return self.test.power_at(noncentrality);
        }
        let spread = self.scores(effect).person.map(|variance| variance * levels);
        spread.chance_beyond(
            self.test.critical / spread.total(),
            noncentrality,
            f64::INFINITY,
        )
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
