//! How many participants and recordings a study's main questions need.

mod family;
mod json;

use shoal_stats::Error;
use shoal_stats::power::Study;
use shoal_votes::{BlockPlan, Kind};

pub use self::family::{Asks, Design, Family, Omission};

/// What is asked of each design.
#[derive(Clone, Debug)]
pub struct Question {
    /// The significance level of the whole family.
    pub alpha: f64,
    /// The power sought.
    pub power: f64,
    /// The effect as Cohen's w, or as d for ratings.
    pub effect: Option<f64>,
    /// The best level's share of the votes or of its pairs, or the share correct.
    pub share: Option<f64>,
    /// The best level's lead on a rating scale.
    pub points: Option<f64>,
    /// A sample size at which to give the power.
    pub participants: Option<u64>,
    /// The correlation between one person's answers to the same question. The default goes by the kind.
    pub consistency: Option<f64>,
    /// The standard deviation of the recordings' effects on each level, in logits.
    pub clip_spread: f64,
    /// Half the wanted width of a peak's or a threshold's interval. The default is a fifth of the
    /// levels' range for a peak, and a twentieth for a threshold.
    pub precision: Option<f64>,
}

impl Question {
    pub const USUAL_CLIP_SPREAD: f64 = 0.5;
}

impl Default for Question {
    fn default() -> Self {
        Self {
            alpha: 0.05,
            power: 0.8,
            effect: None,
            share: None,
            points: None,
            participants: None,
            consistency: None,
            clip_spread: Self::USUAL_CLIP_SPREAD,
            precision: None,
        }
    }
}

/// An effect, in two kinds of unit.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// Cohen's w, or d for ratings.
    pub standardised: f64,
    /// The best level's share, or its lead in points of the scale.
    pub best: f64,
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub size: Size,
    /// None if no number of participants is enough.
    pub needed: Option<u64>,
    /// The same if this were the only main question.
    pub needed_alone: Option<u64>,
    /// What it takes instead, where the recordings are too few.
    pub more_clips: Option<MoreClips>,
    pub power: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct MoreClips {
    /// With fewer, no number of participants is enough.
    pub fewest: u64,
    /// With the fewest it takes very many participants, so this is twice that.
    pub ample: u64,
    pub needed_with_ample: u64,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub design: Design,
    /// The blocks that use it.
    pub blocks: Vec<String>,
    /// In ascending order.
    pub effects: Vec<Effect>,
    /// The smallest effect that the given participants find.
    pub detectable: Option<Size>,
    pub peak: Option<Peak>,
    /// The participants who would show guessing to lie within the margin.
    pub for_margin: Option<u64>,
}

/// How precisely a peak is placed, or the threshold of a yes-no block.
#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub precision: f64,
    /// None if no number of participants is enough.
    pub needed: Option<u64>,
}

impl Answer {
    /// The effect that a summary speaks of.
    pub fn middle_effect(&self) -> &Effect {
        &self.effects[self.effects.len() / 2]
    }

    /// Whether the given participants are too few for any answers of theirs to be significant.
    pub fn is_hopeless(&self) -> bool {
        self.effects.iter().all(|effect| effect.power == Some(0.0))
    }

    fn new(design: Design, blocks: Vec<String>, plan: &Plan) -> Result<Self, Error> {
        let question = &plan.question;
        let (sought, people) = (question.power, question.participants);
        let alone = design.study(question, question.alpha)?;
        if sought <= question.alpha {
            return Err(Error::InvalidInput(
                "the power sought must exceed the significance level",
            ));
        }
        let study = design.study(question, plan.level())?;
        let unit = design.unit();
        let of_standardised = |standardised| Size {
            standardised,
            best: unit * study.favoured(standardised),
        };
        let of_best = |best: f64| Size {
            standardised: study.effect_of(best / unit),
            best,
        };
        let sizes = match (question.effect, design.expected(question)) {
            (Some(standardised), _) => vec![of_standardised(standardised)],
            (None, Some(best)) => vec![of_best(best)],
            (None, None) => design.usual_effects().map(of_best).into(),
        };
        let effect = |size: Size| {
            let needed_in = |study: Study| study.required_n(size.standardised, sought).ok();
            let more_clips = || {
                let fewest = study.required_clips(size.standardised, sought).ok()?;
                let ample = 2 * fewest;
                Some(MoreClips {
                    fewest,
                    ample,
                    needed_with_ample: needed_in(
                        study.with_clips(ample, question.clip_spread).ok()?,
                    )?,
                })
            };
            let needed = needed_in(study);
            Ok(Effect {
                size,
                needed,
                needed_alone: needed_in(alone),
                more_clips: (needed.is_none() && design.clips > 1)
                    .then(more_clips)
                    .flatten(),
                power: (people.map(|people| study.power(size.standardised, people))).transpose()?,
            })
        };
        let peak = |values: &Vec<f64>| {
            let range = values[values.len() - 1] - values[0];
            if design.kind == Kind::YesNo {
                let precision = question.precision.unwrap_or(range / 20.0);
                let needed = alone.required_n_for_threshold(values, precision)?;
                return Ok(Peak { precision, needed });
            }
            let precision = question.precision.unwrap_or(range / 5.0);
            let needed = alone.required_n_for_peak(values, None, precision)?;
            Ok::<_, Error>(Peak { precision, needed })
        };
        let for_margin = |margin| {
            // It must hold under each condition, and the interval is two one-sided tests.
            let conditions = design.conditions;
            let study = design.study(question, question.alpha.min(2.0 * plan.level()))?;
            // The test of the spread withholds it from guessers at the rate of alpha.
            let each = (sought / (1.0 - question.alpha)).powf(1.0 / conditions as f64);
            (study.with_repeats(design.worth(design.repeats / conditions), 0.0)?)
                .required_n_for_margin(margin, each)
        };
        Ok(Self {
            effects: sizes
                .into_iter()
                .map(effect)
                .collect::<Result<_, Error>>()?,
            detectable: (people.and_then(|people| study.detectable_effect(people, sought).ok()))
                .map(of_standardised),
            for_margin: design.margin.and_then(|margin| for_margin(margin).ok()),
            peak: design.values.as_ref().map(peak).transpose()?,
            design,
            blocks,
        })
    }
}

/// Sample sizes and powers.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub question: Question,
    pub answers: Vec<Answer>,
    /// The number of main questions.
    pub family_size: usize,
    pub omitted: Vec<(String, Omission)>,
}

impl Plan {
    /// Answers the question for each main question.
    pub fn new(family: Family, question: Question) -> Result<Self, Error> {
        let mut plan = Self {
            question,
            answers: Vec::new(),
            family_size: family.size,
            omitted: family.omitted,
        };
        for (design, blocks) in family.designs {
            plan.answers.push(Answer::new(design, blocks, &plan)?);
        }
        Ok(plan)
    }

    /// With the usual assumptions, for a study that may have planned its number of participants.
    pub fn usual(blocks: &[BlockPlan], participants: Option<usize>) -> Self {
        let question = Question {
            participants: participants.map(|people| people as u64),
            ..Question::default()
        };
        Self::new(Family::of(blocks), question).unwrap_or_default()
    }

    /// The level that Holm's correction holds a question to when no other has an effect.
    pub fn level(&self) -> f64 {
        self.question.alpha / self.family_size.max(1) as f64
    }
}
