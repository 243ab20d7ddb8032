//! The same question answered under several conditions, or by several groups.

use serde::Serialize;
use shoal_stats::participants::covariate_trend;
use shoal_stats::{Interval, PValue, Test};
use shoal_votes::{Kind, Level};

use crate::alpha::Alpha;
use crate::blocks::Trial;
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::holm::Holm;
use crate::json::AnyTest;
use crate::name::Name;
use crate::reach::OutOfReach;

/// What the sides of a comparison differ in.
#[derive(Clone, Debug, PartialEq)]
pub enum By {
    /// The crossed keys of a block, tested together.
    Keys(Vec<String>),
    /// The answer to a background question.
    Question(String),
    /// One crossed key or question, in a search.
    KeyOfSearch(String),
    /// The crossed keys of a search, tested together.
    Combination(Vec<String>),
}

/// One condition or group.
#[derive(Clone, Serialize)]
pub struct Side {
    pub name: String,
    /// The trial, where the side is a condition.
    #[serde(skip)]
    pub condition: Option<Name>,
    /// Unknown for a count table.
    pub participants: Option<usize>,
    pub estimates: Vec<Option<Estimate>>,
    #[serde(skip)]
    pub has_single_clip: bool,
    /// The level at which half its answers are yes.
    #[serde(skip)]
    pub threshold: Option<Interval>,
}

impl Side {
    fn interval(&self, level: usize) -> Option<Interval> {
        self.estimates[level]?.interval
    }
}

/// How far one side's estimate for a level lies above another's.
pub struct Gap<'a> {
    pub level: &'a Level,
    pub higher: &'a Side,
    pub lower: &'a Side,
    pub size: Interval,
}

/// What was permuted for the test.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    WithinParticipants,
    BetweenParticipants,
    /// Nothing was, since the votes are totals.
    IndependentVotes,
    /// Each group of people met several conditions of its own.
    #[serde(rename = "within_and_between_participants")]
    Mixed,
    /// The participants' answers to a question were, as numbers. The sides are bands, and only shown.
    Trend,
}

#[derive(Clone, Serialize)]
pub struct Contrast {
    #[serde(flatten)]
    pub name: Name,
    #[serde(skip)]
    pub kind: Kind,
    #[serde(skip)]
    pub by: By,
    pub levels: Vec<Level>,
    /// Each level's estimate if people only guess, where that is one number for all.
    #[serde(skip)]
    pub chance: Option<f64>,
    /// The ends of a rating scale, where they are known.
    #[serde(skip)]
    pub(crate) scale: Option<(f64, f64)>,
    #[serde(rename = "groups")]
    pub sides: Vec<Side>,
    /// None when the data holds no comparison.
    pub test: Option<AnyTest>,
    #[serde(flatten)]
    pub holm: Holm,
    #[serde(rename = "tested")]
    pub unit: Unit,
    /// The largest difference at any level that the intervals allow.
    pub difference_ruled_out: Option<f64>,
    pub out_of_reach: Option<OutOfReach>,
    #[serde(skip)]
    pub pools_other_keys: bool,
    /// How many people gave no answer, where the sides are the answers to a question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unanswered: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slopes: Option<Vec<Slope>>,
    #[serde(flatten)]
    pub choices: Option<ChoiceContrast>,
}

/// How a score changes with each unit of a question's answer.
#[derive(Clone, Serialize)]
pub struct Slope {
    #[serde(skip)]
    pub of: Score,
    pub slope: Option<Interval>,
}

#[derive(Clone)]
pub enum Score {
    /// The value of the level that was chosen.
    ChosenValue,
    /// What the kind of trial measures of this level.
    Level(Level),
    /// A search's best value of this setting, as a percentage of its range.
    BestValue(String),
}

/// Some scores, and each answer as a participant, an index of those scores and a value.
pub type Scores = (Vec<Score>, Vec<(usize, usize, f64)>);

/// What a comparison of conditions adds for choices.
#[derive(Clone, Serialize)]
pub struct ChoiceContrast {
    /// The test of conditions by levels, unless all votes went to one level.
    pub pearson: Option<Test>,
    pub n: u64,
    pub cramers_v: Option<f64>,
    /// It is only made for totals.
    pub fisher: Option<PValue>,
    /// Whether an expected count is small, so that Fisher's test decides.
    #[serde(skip)]
    pub is_sparse: bool,
    /// One for each condition, if the levels are numbers.
    pub mean_choices: Vec<MeanChoice>,
    pub trends: Vec<Trend>,
    /// Whether the votes kept to one place, where each condition had another level.
    #[serde(skip)]
    pub is_confounded: bool,
}

#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct MeanChoice {
    pub value: f64,
    /// The peak under that condition, which says how precise its values are.
    #[serde(skip)]
    pub peak: Option<Interval>,
}

/// The chosen value against one numeric crossed key.
#[derive(Clone, Serialize)]
pub struct Trend {
    pub key: String,
    pub slope: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    #[serde(flatten)]
    pub p: PValue,
}

impl Contrast {
    /// It has no sides and no test yet.
    pub(crate) fn new(name: &Name, kind: Kind, by: By) -> Self {
        Self {
            name: name.clone(),
            kind,
            by,
            levels: Vec::new(),
            chance: None,
            scale: None,
            sides: Vec::new(),
            test: None,
            holm: Holm::default(),
            unit: Unit::BetweenParticipants,
            difference_ruled_out: None,
            out_of_reach: None,
            pools_other_keys: false,
            unanswered: None,
            slopes: None,
            choices: None,
        }
    }

    pub(crate) fn with_sides(self, trial: &Trial, sides: Vec<Side>) -> Self {
        let widest = |level: usize| {
            estimate::widest_gap(&Vec::from_iter(
                sides.iter().map(|side| side.estimates[level]),
            ))
        };
        let is_bounded = (sides.iter().flat_map(|side| &side.estimates).flatten())
            .all(|estimate| estimate.interval.is_some());
        let levels =
            Vec::from_iter((trial.simulated_levels()).map(|level| trial.levels[level].clone()));
        let widest = (0..levels.len()).filter_map(widest).reduce(f64::max);
        Self {
            levels,
            chance: match self.kind {
                Kind::Choice => trial
                    .weights
                    .is_none()
                    .then(|| 1.0 / trial.levels.len() as f64),
                Kind::Detect | Kind::RealOrNot => Some(0.5),
                Kind::Pair => Some(0.0),
                Kind::Rating | Kind::Search | Kind::YesNo | Kind::Watch => None,
            },
            scale: trial.scale,
            difference_ruled_out: widest.filter(|_| is_bounded),
            sides,
            ..self
        }
    }

    pub(crate) fn with_test(self, test: Option<Test>, unit: Unit, alpha: Alpha) -> Self {
        let sizes: Option<Vec<usize>> = self.sides.iter().map(|side| side.participants).collect();
        let out_of_reach = sizes.and_then(|sizes| {
            let most = *sizes.iter().max()?;
            match unit {
                Unit::WithinParticipants => OutOfReach::of_orders(most, sizes.len(), alpha),
                Unit::BetweenParticipants => OutOfReach::of_groups(&sizes, alpha),
                Unit::IndependentVotes | Unit::Mixed | Unit::Trend => None,
            }
        });
        Self {
            test: test.map(Into::into),
            unit,
            out_of_reach,
            ..self
        }
    }

    /// Tests the scores for a trend with each participant's number.
    pub(crate) fn with_trend(
        self,
        (scores, answers): Scores,
        numbers: &[Option<f64>],
        context: &Context<'_>,
    ) -> Self {
        let found = covariate_trend(
            scores.len(),
            answers
                .into_iter()
                .filter(|&(who, ..)| numbers[who].is_some()),
            |who| numbers[who].unwrap_or_default(),
            context.alpha.confidence(),
            &context.resampling,
        )
        .ok();
        let slopes = found.iter().flat_map(|found| &found.slopes).zip(scores);
        Self {
            test: found.as_ref().map(|found| found.p.into()),
            unit: Unit::Trend,
            slopes: Some(slopes.map(|(&slope, of)| Slope { of, slope }).collect()),
            ..self
        }
    }

    /// Corrects the tests for their number.
    pub(crate) fn adjust<'a>(family: impl Iterator<Item = &'a mut Self>) {
        Holm::adjust(
            family.filter_map(|contrast| Some((contrast.deciding_p()?, &mut contrast.holm))),
        );
    }

    pub fn deciding_p(&self) -> Option<PValue> {
        let sparse = self.choices.as_ref().filter(|choices| choices.is_sparse);
        sparse
            .and_then(|choices| choices.fisher)
            .or(self.test.map(|test| test.p))
    }

    /// A margin, which is a share, in the unit of the estimates.
    pub fn width_of(&self, margin: f64) -> Option<f64> {
        match self.kind {
            Kind::Choice | Kind::Detect | Kind::YesNo | Kind::RealOrNot => Some(margin),
            Kind::Pair => (margin < 0.5).then(|| ((0.5 + margin) / (0.5 - margin)).ln()),
            Kind::Rating => self.scale.map(|(low, high)| margin * (high - low)),
            Kind::Search | Kind::Watch => None,
        }
    }

    /// Whether the sides differ, before any correction.
    pub fn differs(&self, alpha: Alpha) -> bool {
        self.deciding_p().is_some_and(|p| alpha.rejects(p))
    }

    /// The largest difference between two sides at any level. Its interval takes the sides as independent.
    pub fn largest_gap(&self) -> Option<Gap<'_>> {
        let at = |(index, level)| {
            let own = |side| Some((side, Side::interval(side, index)?));
            let sides = || self.sides.iter().filter_map(own);
            let order =
                |(_, a): &(_, Interval), (_, b): &(_, Interval)| a.estimate.total_cmp(&b.estimate);
            let ((lower, low), (higher, high)) =
                sides().min_by(order).zip(sides().max_by(order))?;
            (sides().count() > 1).then(|| Gap {
                level,
                higher,
                lower,
                size: high.minus(low),
            })
        };
        let gaps = self.levels.iter().enumerate().filter_map(at);
        gaps.max_by(|a, b| a.size.estimate.total_cmp(&b.size.estimate))
    }
}
