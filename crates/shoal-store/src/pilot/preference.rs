//! What simulated participants like.

use shoal_base::Problem;
use shoal_base::problem::suggest;
use shoal_session::PlannedTrial;
use shoal_sim::Value;
use shoal_study::experiment::{Block, Experiment};
use shoal_study::published;

/// Stands for a factor in `correct=0.7`, the share of right answers in detect trials.
const CORRECT: &str = "correct";

/// The votes that one level got in one published trial.
#[derive(Clone, Debug)]
pub struct Share {
    factor: String,
    condition: String,
    level: String,
    votes: f64,
}

/// A liking for one value of a factor, falling off on both sides.
#[derive(Clone, Debug)]
pub struct Peak {
    factor: String,
    at: Value,
    /// The standard deviation of the bell.
    width: f64,
}

/// The preference planted in a pilot.
#[derive(Clone, Debug)]
pub enum Preference {
    /// Every answer is as likely as any other.
    Uniform,
    /// Published shares, wherever they cover a trial's levels; uniform elsewhere.
    Shares(Vec<Share>),
    /// A peak for some factors; uniform for the others.
    Peaks(Vec<Peak>),
}

impl Preference {
    /// The shares that Larsson and Lundgren (2017) published.
    pub fn thesis() -> Self {
        let share = |[factor, condition, level, votes]: [&str; 4]| {
            Some(Share {
                factor: factor.into(),
                condition: condition.into(),
                level: level.into(),
                votes: votes.parse().ok()?,
            })
        };
        Self::Shares(
            published::rows(published::THESIS_COUNTS)
                .filter_map(share)
                .collect(),
        )
    }

    /// Reads `separation=55`, or several such with commas between.
    pub fn peaks(text: &str, experiment: &Experiment) -> Result<Self, Problem> {
        let wrong = |cause: String, next_step: String| {
            Problem::new(format!("--prefer {text}"), cause, next_step)
        };
        let peak = |part: &str| {
            let (factor, value) = part.split_once('=').ok_or_else(|| {
                wrong(
                    "unknown preference".into(),
                    "Use thesis, uniform or a peak such as separation=55.".into(),
                )
            })?;
            let (factor, at) = (factor.trim(), Value::parse(value.trim()));
            if factor == CORRECT && experiment.blocks.iter().any(|block| block.real.is_some()) {
                return match at
                    .as_number()
                    .is_some_and(|share| (0.0..=1.0).contains(&share))
                {
                    true => Ok(Peak {
                        factor: CORRECT.into(),
                        at,
                        width: 0.0,
                    }),
                    false => Err(wrong(
                        format!("{at} is no share"),
                        "Give one from 0 to 1, as in correct=0.7.".into(),
                    )),
                };
            }
            let levels: Vec<_> = experiment
                .blocks
                .iter()
                .filter(|block| block.factor == factor)
                .flat_map(|block| &block.levels)
                .collect();
            if levels.is_empty() {
                return Err(wrong(
                    format!("no block varies `{factor}`"),
                    suggest(
                        factor,
                        experiment.blocks.iter().map(|block| block.factor.as_str()),
                    ),
                ));
            }
            let is_it =
                |level: &&&Value| level.to_string().to_lowercase() == at.to_string().to_lowercase();
            let at = levels
                .iter()
                .find(is_it)
                .map_or(at.clone(), |&level| level.clone());
            let numbers: Vec<f64> = levels
                .iter()
                .filter_map(|level| level.as_number())
                .collect();
            if !levels.contains(&&at)
                && (numbers.is_empty() || !at.as_number().is_some_and(f64::is_finite))
            {
                return Err(wrong(
                    format!("`{factor}` cannot be {at}"),
                    match numbers.is_empty() {
                        true => suggest(
                            &at.to_string(),
                            levels
                                .iter()
                                .map(ToString::to_string)
                                .collect::<Vec<_>>()
                                .iter()
                                .map(String::as_str),
                        ),
                        false => format!(
                            "Give a value like its levels, such as {factor}={}.",
                            levels[0]
                        ),
                    },
                ));
            }
            let range = numbers.iter().fold(f64::MIN, |a, &b| a.max(b))
                - numbers.iter().fold(f64::MAX, |a, &b| a.min(b));
            Ok(Peak {
                factor: factor.to_owned(),
                at,
                width: if range > 0.0 { range / 4.0 } else { 1.0 },
            })
        };
        text.split(',')
            .map(peak)
            .collect::<Result<_, _>>()
            .map(Self::Peaks)
    }

    /// The blocks in which votes will be uniform although a preference was asked for.
    pub fn uncovered<'a>(&self, experiment: &'a Experiment) -> Vec<&'a str> {
        let is_uncovered = |factor, levels: &[Value]| {
            self.liking(
                factor,
                "",
                &levels.iter().map(Value::to_string).collect::<Vec<_>>(),
            )
            .is_none()
        };
        let blocks = experiment.blocks.iter().filter(|block| {
            let has_skill = block.real.is_some() && self.share_correct().is_some();
            !matches!(self, Self::Uniform)
                && !has_skill
                && is_uncovered(&block.factor, &block.levels)
        });
        blocks.map(|block| block.id.as_str()).collect()
    }

    fn share_correct(&self) -> Option<f64> {
        let Self::Peaks(peaks) = self else {
            return None;
        };
        peaks
            .iter()
            .find(|peak| peak.factor == CORRECT)?
            .at
            .as_number()
    }

    /// The natural log of each panel's appeal, where the best possible is 0; none when all are alike.
    pub(super) fn of(&self, trial: &PlannedTrial, blocks: &[Block]) -> Option<Vec<f64>> {
        if let Some((real, share)) = trial.real_panel().zip(self.share_correct()) {
            return Some(
                [0, 1]
                    .map(|panel| {
                        if panel == real {
                            share.ln()
                        } else {
                            (1.0 - share).ln()
                        }
                    })
                    .into(),
            );
        }
        let block = blocks.iter().find(|block| block.id == trial.block)?;
        let levels: Vec<_> = block.levels.iter().map(Value::to_string).collect();
        let liking = self.liking(&block.factor, &trial.condition, &levels)?;
        trial
            .panels
            .iter()
            // Nothing looks more real than the recording.
            .map(|panel| {
                Some(
                    levels
                        .iter()
                        .position(|level| *level == panel.level)
                        .map_or(0.0, |level| liking[level]),
                )
            })
            .collect()
    }

    fn liking(&self, factor: &str, condition: &str, levels: &[String]) -> Option<Vec<f64>> {
        match self {
            Self::Uniform => None,
            Self::Peaks(peaks) => {
                let peak = peaks.iter().find(|peak| peak.factor == factor)?;
                Some(
                    levels
                        .iter()
                        .map(|level| peak.liking(&Value::parse(level)))
                        .collect(),
                )
            }
            Self::Shares(shares) => {
                let shares: Vec<_> = shares
                    .iter()
                    .filter(|share| share.factor == factor)
                    .collect();
                // A condition that was not published draws on all that were.
                let pooled = shares.iter().all(|share| share.condition != condition);
                let votes_for = |level: &String| {
                    let shares = shares.iter().filter(|share| {
                        share.level == *level && (pooled || share.condition == condition)
                    });
                    shares.map(|share| share.votes).reduce(|a, b| a + b)
                };
                let votes: Vec<f64> = levels.iter().map(votes_for).collect::<Option<_>>()?;
                let most = votes
                    .iter()
                    .copied()
                    .reduce(f64::max)
                    .filter(|&most| most > 0.0)?;
                Some(
                    votes
                        .iter()
                        .map(|votes| (votes / most).max(1e-12).ln())
                        .collect(),
                )
            }
        }
    }
}

impl Peak {
    fn liking(&self, level: &Value) -> f64 {
        let widths_away = match (level.as_number(), self.at.as_number()) {
            (Some(level), Some(at)) => (level - at) / self.width,
            _ if *level == self.at => 0.0,
            _ => 1.5,
        };
        (-0.5 * widths_away * widths_away).max(-1e12)
    }
}
