//! Each answer says which of two things is real, and is right or wrong.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use super::Choices;
use crate::error::enough;
use crate::numeric::tails;
use crate::{Error, Interval, PValue, Resampling, Test};

/// Right and wrong answers, and who gave them. Each person weighs the same.
///
/// ```
/// use shoal_stats::participants::Detection;
///
/// // Twenty people get eight of ten right.
/// let answers = (0..20).flat_map(|who| (0..10).map(move |trial| (who, trial < 8)));
/// let detection = Detection::new(answers)?;
/// let share = detection.share_correct(0.95)?;
/// assert_eq!(format!("{:.2}", detection.d_prime(share).estimate), "1.19");
/// # Ok::<(), shoal_stats::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    choices: Choices,
    /// Each person's right answers, and all their answers.
    scores: Vec<(u64, u64)>,
}

impl Detection {
    /// From the participant of each answer, and whether it was right.
    pub fn new(answers: impl IntoIterator<Item = (usize, bool)>) -> Result<Self, Error> {
        let mut scores: BTreeMap<usize, (u64, u64)> = BTreeMap::new();
        let mut votes = Vec::new();
        for (who, is_right) in answers {
            let score = scores.entry(who).or_default();
            *score = (score.0 + u64::from(is_right), score.1 + 1);
            votes.push((who, usize::from(is_right)));
        }
        Ok(Self {
            choices: Choices::new(2, votes)?,
            scores: scores.into_values().collect(),
        })
    }

    /// Each person's right answers, and all their answers.
    pub fn scores(&self) -> &[(u64, u64)] {
        &self.scores
    }

    /// The mean of the people's shares, with the interval of [`Choices::shares`].
    pub fn share_correct(&self, confidence: f64) -> Result<Interval, Error> {
        Ok(self.choices.shares(confidence)?.each[1])
    }

    /// The sensitivity of a choice between two, √2 z(share), with the limits of `share`.
    ///
    /// A perfect score is taken as half an answer short of it. A limit of 0 or 1 becomes infinite.
    pub fn d_prime(&self, share: Interval) -> Interval {
        let of = |share: f64| SQRT_2 * tails::normal_quantile(share);
        let least = 0.5 / self.scores.iter().map(|score| score.1).sum::<u64>() as f64;
        Interval {
            estimate: of(share.estimate.clamp(least, 1.0 - least)),
            ..share.map(of)
        }
    }

    /// Two-sided: is the share correct a half? People who take the false one for real have told them apart too.
    pub fn test(&self, resampling: &Resampling) -> Result<PValue, Error> {
        self.choices.lead_test(1, 0, resampling)
    }

    /// Do the scores lie further from their mean than guessers' would? It finds people who tell the
    /// two apart but disagree on which is real. The statistic is about chi-square for guessers.
    pub fn spread_test(&self, resampling: &Resampling) -> Result<Test, Error> {
        enough(
            self.scores.len() > 1 && self.scores.iter().any(|score| score.1 > 1),
            "two people are needed, and several answers from one",
        )?;
        let spread = |right: &mut dyn FnMut((u64, u64)) -> f64| {
            let (mut squares, mut total, mut answers) = (0.0, 0.0, 0.0);
            for &score in &self.scores {
                let (right, all) = (right(score), score.1 as f64);
                (squares, total, answers) =
                    (squares + right * right / all, total + right, answers + all);
            }
            4.0 * f64::max(squares - total * total / answers, 0.0)
        };
        let test = Test::chi_square(spread(&mut |score| score.0 as f64), self.scores.len() - 1);
        if resampling.is_large(self.scores.len()) {
            return Ok(test);
        }
        let p = resampling.p_value(test.statistic, (), |(), random| {
            spread(&mut |(_, all)| random.heads(all) as f64)
        });
        Ok(test.judged_by(p))
    }
}
