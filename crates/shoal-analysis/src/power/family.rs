//! A study's main questions, and what the power of each depends on.

use std::f64::consts::FRAC_1_SQRT_2;

use shoal_stats::Error;
use shoal_stats::power::{Answers, Comparison, Study};
use shoal_votes::{BlockPlan, Kind};

use super::Question;

/// How far the best level's share lies above chance in the three effects that are planned for.
const LEADS: [f64; 3] = [0.1, 0.15, 0.25];
/// The same for ratings, as shares of the scale's range.
const RATING_LEADS: [f64; 3] = [0.0625, 0.125, 0.25];
/// The standard deviation of one person's ratings, as a share of the scale's range.
const RATING_SPREAD: f64 = 0.25;
/// The same for yes and no, where it is largest.
const YES_SPREAD: f64 = 0.5;
/// How far the share of yes rises from the lowest numeric level to the highest, in the three effects.
const RISES: [f64; 3] = [0.2, 0.3, 0.5];
/// People's tastes differ widely.
const CONSISTENCY_OF_TASTE: f64 = 0.5;
/// Their skill at detection differs much less. This is a standard deviation of about 0.5 logits.
const CONSISTENCY_OF_SKILL: f64 = 0.05;

/// The test of a main question.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub kind: Kind,
    answers: Answers,
    pub asks: Asks,
    /// A detect block has two: right and wrong.
    pub levels: usize,
    /// The different trials under one condition.
    pub trials: usize,
    /// How often a person answers each of them, under all conditions together.
    pub repeats: usize,
    pub clips: u64,
    /// The points of a rating scale.
    pub points: Option<usize>,
    /// Whether pairs are answered with grades or ties.
    pub is_graded: bool,
    /// How many real trials there are for each trial of one simulation, where each is shown alone.
    real_trials: usize,
    /// The levels, ascending, where they can show a peak or a threshold.
    pub(super) values: Option<Vec<f64>>,
    /// How near a half a share correct is to be shown to lie.
    pub margin: Option<f64>,
    pub(super) conditions: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Asks {
    /// Whether any levels differ, or whether a simulation is told apart.
    Levels,
    /// Whether a level differs from this one.
    Against(String),
    /// Whether the groups of this key of `[between]` differ.
    Groups { key: String, groups: usize },
}

/// Why no power is computed for a block, or for one of its questions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Exploratory,
    Search,
    OneLevel,
}

/// A study's main questions.
#[derive(Clone, Debug, Default)]
pub struct Family {
    /// Each different test, with the blocks that use it.
    pub(super) designs: Vec<(Design, Vec<String>)>,
    /// The number of questions that are corrected together.
    pub(super) size: usize,
    pub(super) omitted: Vec<(String, Omission)>,
}

impl Family {
    /// One choice among this many levels.
    pub fn of_one_choice(levels: usize) -> Self {
        let design = Design {
            kind: Kind::Choice,
            answers: Answers::Choices,
            asks: Asks::Levels,
            levels,
            trials: 1,
            repeats: 1,
            clips: 0,
            points: None,
            is_graded: false,
            real_trials: 0,
            values: None,
            margin: None,
            conditions: 1,
        };
        Self {
            designs: vec![(design, Vec::new())],
            size: 1,
            omitted: Vec::new(),
        }
    }

    pub fn of(blocks: &[BlockPlan]) -> Self {
        let mut family = Self::default();
        for block in blocks {
            if !block.is_main {
                family.add(block, Err(Omission::Exploratory));
                continue;
            }
            let tested = match (block.kind, block.against) {
                (Kind::Search | Kind::Watch, _)
                | (Kind::Choice | Kind::Pair | Kind::Rating | Kind::YesNo, None) => 1,
                (Kind::Detect | Kind::RealOrNot, _) | (_, Some(_)) => {
                    let is_tested =
                        |&level: &usize| ![block.against, block.control].contains(&Some(level));
                    (0..block.levels.len()).filter(is_tested).count()
                }
            };
            family.size += tested + block.between.len();
            let design = Design::of(block);
            family.add(block, design.clone());
            for (key, groups) in &block.between {
                let asks = Asks::Groups {
                    key: key.clone(),
                    groups: *groups,
                };
                family.add(block, design.clone().map(|design| design.between(asks)));
            }
        }
        family.omitted.dedup();
        family
    }

    fn add(&mut self, block: &BlockPlan, design: Result<Design, Omission>) {
        let id = block.id.clone();
        match design {
            Err(omission) => self.omitted.push((id, omission)),
            Ok(design) => match self.designs.iter_mut().find(|(known, _)| *known == design) {
                Some((_, blocks)) => blocks.push(id),
                None => self.designs.push((design, vec![id])),
            },
        }
    }
}

impl Design {
    fn of(block: &BlockPlan) -> Result<Self, Omission> {
        let (answers, levels) = match (block.kind, block.levels.len()) {
            (Kind::Search, _) => return Err(Omission::Search),
            (Kind::Watch, _) => return Err(Omission::Exploratory),
            (Kind::Detect | Kind::RealOrNot, _) => (Answers::Detections, 2),
            (Kind::Choice | Kind::Pair | Kind::Rating | Kind::YesNo, ..=1) => {
                return Err(Omission::OneLevel);
            }
            (Kind::Choice, levels) => (Answers::Choices, levels),
            (Kind::Pair, levels) => (Answers::Pairs, levels),
            (Kind::Rating | Kind::YesNo, levels) => (Answers::Ratings, levels),
        };
        let values: Option<Vec<f64>> = block.values.iter().copied().collect();
        let mut values =
            values.filter(|_| matches!(block.kind, Kind::Choice | Kind::YesNo) && levels > 2);
        values
            .iter_mut()
            .for_each(|values| values.sort_by(f64::total_cmp));
        let against = block.against.map(|level| block.levels[level].clone());
        Ok(Self {
            kind: block.kind,
            answers,
            levels,
            trials: block.trials_of_condition,
            repeats: block.repeats * block.conditions,
            clips: block.clips as u64,
            points: block.scale_points.filter(|_| block.kind == Kind::Rating),
            is_graded: block.kind == Kind::Pair && block.scale_points.is_some(),
            real_trials: if block.kind == Kind::RealOrNot {
                block.levels.len()
            } else {
                0
            },
            values,
            margin: (answers == Answers::Detections && against.is_none()).then_some(block.margin),
            asks: against.map_or(Asks::Levels, Asks::Against),
            conditions: block.conditions,
        })
    }

    /// The comparison of the block's groups. Only that of detections allows for the clips.
    fn between(self, asks: Asks) -> Self {
        Self {
            asks,
            clips: if self.kind.asks_which_is_real() {
                self.clips
            } else {
                0
            },
            values: None,
            margin: None,
            ..self
        }
    }

    /// Whether its effect is a rise in the share of yes from the lowest level to the highest.
    pub fn is_of_rise(&self) -> bool {
        self.kind == Kind::YesNo && self.values.is_some() && self.asks == Asks::Levels
    }

    /// The symbol of its standardised effect size.
    pub fn symbol(&self) -> &'static str {
        if self.answers == Answers::Ratings {
            "d"
        } else {
            "w"
        }
    }

    /// What each level gets when none is favoured: a share, or a lead of no points.
    pub fn chance(&self) -> f64 {
        match self.kind {
            Kind::Choice | Kind::Search | Kind::Watch => 1.0 / self.levels as f64,
            Kind::Pair | Kind::Detect | Kind::RealOrNot => 0.5,
            Kind::Rating | Kind::YesNo => 0.0,
        }
    }

    /// The standard deviation of one person's ratings, in points.
    pub fn rating_spread(&self) -> Option<f64> {
        (self.points).map(|points| RATING_SPREAD * (points - 1) as f64)
    }

    /// What a standardised lead of 1 is in the unit of its effects.
    pub(super) fn unit(&self) -> f64 {
        let levels = self.levels as f64;
        match self.kind {
            // An even rise has the sum of squares of one level with a smaller lead.
            Kind::YesNo if self.is_of_rise() => {
                YES_SPREAD * (levels - 1.0) / levels * (12.0 / (levels + 1.0)).sqrt()
            }
            Kind::YesNo => YES_SPREAD,
            Kind::Choice
            | Kind::Pair
            | Kind::Rating
            | Kind::Detect
            | Kind::RealOrNot
            | Kind::Search
            | Kind::Watch => self.rating_spread().unwrap_or(1.0),
        }
    }

    /// The correlation between one person's answers to the same question.
    pub fn consistency(&self, question: &Question) -> f64 {
        question
            .consistency
            .unwrap_or(match self.kind.asks_which_is_real() {
                true => CONSISTENCY_OF_SKILL,
                false => CONSISTENCY_OF_TASTE,
            })
    }

    /// What the user expects of the best level, if that applies here and is more than chance.
    pub fn expected(&self, question: &Question) -> Option<f64> {
        let expected = self.points.map_or(question.share, |_| question.points);
        expected.filter(|&expected| expected > self.chance())
    }

    /// What the best level gets in the effects that are planned for by default.
    pub(super) fn usual_effects(&self) -> [f64; 3] {
        match self.points {
            Some(points) => RATING_LEADS.map(|lead| lead * (points - 1) as f64),
            None if self.is_of_rise() => RISES,
            // They are round numbers, also where chance is a third.
            None => LEADS.map(|lead| ((20.0 * (self.chance() + lead) - 1e-9).ceil()) / 20.0),
        }
    }

    /// How many answers so many repeats are worth, once the real trials among them are counted.
    pub(super) fn worth(&self, repeats: usize) -> usize {
        match self.real_trials {
            0 => repeats,
            real => 4 * repeats * real / (real + 1),
        }
    }

    pub(super) fn study(&self, question: &Question, alpha: f64) -> Result<Study, Error> {
        // Where each is shown alone, a clip moves only half of the answers that make the share correct.
        let part = if self.real_trials > 0 {
            FRAC_1_SQRT_2
        } else {
            1.0
        };
        let mut study = Study::new(self.answers, self.levels, alpha)?
            .with_repeats(self.worth(self.repeats), self.consistency(question))?
            .with_clips(self.clips, part * question.clip_spread)?
            .comparing(match self.asks {
                Asks::Levels => Comparison::Levels,
                Asks::Against(_) => Comparison::Against,
                Asks::Groups { groups, .. } => Comparison::Groups(groups),
            })?;
        if self.answers == Answers::Pairs {
            study = study.with_pairs(self.trials)?;
        }
        Ok(question.effect.map_or(study, |_| study.with_any_pattern()))
    }
}
