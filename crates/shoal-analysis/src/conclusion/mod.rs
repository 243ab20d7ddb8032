//! What each test comes to. The main questions are one family, and all else is exploratory.

mod change;
pub mod equivalence;
mod gather;
mod of_levels;
mod of_others;
mod settle;

use std::collections::BTreeSet;

use serde::Serialize;
use shoal_stats::adjust;
use shoal_votes::{Kind, Level};

pub use self::change::Change;
use self::equivalence::Equivalence;
use crate::alpha::Alpha;
use crate::blocks::Block;
use crate::clips::ClipResult;
use crate::context::Context;
use crate::contrast::{By, Contrast, Trend};
use crate::estimate::Estimate;
use crate::json::AnyTest;
use crate::kinds::rating::{Cells, Effect};
use crate::kinds::real_or_not::Measures;
use crate::kinds::yes_no::Curve;
use crate::lead::Lead;
use crate::name::Name;
use crate::quality::Positions;
use crate::reach::OutOfReach;
use crate::search::{Comparison, Optimum};
use crate::table::VoteTable;

/// What the questions are put to, and what the plan says of them.
pub(crate) struct Inquiry<'a> {
    /// It is empty for totals.
    pub(crate) table: &'a VoteTable,
    pub(crate) blocks: &'a [Block],
    pub(crate) clips: &'a [ClipResult],
    /// The level that each other is set against.
    pub(crate) against: Option<&'a Level>,
    /// With none, every block is a main one.
    pub(crate) primary: &'a [String],
    /// The indices of the people who do not seem to have looked.
    pub(crate) not_looking: &'a BTreeSet<u32>,
    pub(crate) context: &'a Context<'a>,
}

#[derive(Default, Serialize)]
pub struct Conclusions {
    #[serde(rename = "conclusions")]
    pub main: Vec<Conclusion>,
    pub exploratory: Vec<Conclusion>,
}

impl Conclusions {
    pub fn all(&self) -> impl Iterator<Item = &Conclusion> + Clone {
        self.main.iter().chain(&self.exploratory)
    }

    /// The main ones, and those of the single conditions where a main one leaves the winner to them.
    pub(crate) fn decisive(&self) -> Vec<Conclusion> {
        let is_left_to = |found: &&Conclusion| {
            let is_its_average = |main: &Conclusion| {
                main.name.block == found.name.block && main.topic.name() == found.topic.name()
            };
            (self.main.iter()).any(|main| main.conditions_disagree && is_its_average(main))
        };
        self.main
            .iter()
            .chain(self.exploratory.iter().filter(is_left_to))
            .cloned()
            .collect()
    }
}

#[derive(Clone, Serialize)]
pub struct Conclusion {
    #[serde(flatten)]
    pub name: Name,
    #[serde(skip)]
    pub kind: Kind,
    #[serde(rename = "about")]
    pub topic: Topic,
    /// The level that it is about, or that alone is highest.
    pub level: Option<Level>,
    /// The topic says what it is of.
    pub estimate: Option<Estimate>,
    /// The share that chance gives, where the estimate is one.
    pub chance: Option<f64>,
    pub test: Option<AnyTest>,
    /// None where the votes allow no test.
    pub p: Option<f64>,
    pub p_adjusted: Option<f64>,
    /// The number of tests that `p_adjusted` corrects for.
    pub family: usize,
    pub claim: Claim,
    /// Whether a liking for a place on screen would give the same votes.
    #[serde(rename = "confounded")]
    pub is_confounded: bool,
    #[serde(skip)]
    pub out_of_reach: Option<OutOfReach>,
    /// Whether the conditions that it averages over have different winners.
    #[serde(skip)]
    pub conditions_disagree: bool,
    /// The names of the clips that its votes are about.
    #[serde(skip)]
    pub clips: Vec<String>,
    /// Each of its levels that has only one clip, and that clip's name.
    #[serde(skip)]
    pub lone_clips: Vec<(Level, String)>,
    /// Whether its test and interval are over the clips too.
    #[serde(rename = "over_clips")]
    pub is_over_clips: bool,
    #[serde(rename = "side_modelled")]
    pub are_places_modelled: bool,
    /// Whether it allows for conditions or scenes that the levels met unevenly.
    #[serde(rename = "evened")]
    pub is_evened: bool,
    /// Of a pair against one rival: how often each won when they met.
    pub meetings: Option<[u64; 2]>,
    /// Of graded pairs: the share of all the answers that were ties.
    #[serde(skip)]
    pub ties: Option<f64>,
    /// The share correct of those who show no sign of not looking, if anyone does.
    pub estimate_of_the_rest: Option<Estimate>,
    pub equivalence: Option<Equivalence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    Effect,
    Equivalent,
    Undecided,
}

/// The question that a conclusion answers, with what its sentence needs.
#[derive(Clone)]
pub enum Topic {
    /// Do the levels differ? The estimate is the highest one's share, mean, or chance against the next.
    Preference(Box<Preference>),
    /// Does the level differ from this one? The estimate is the difference, or for pairs its chance against it.
    Against(Level),
    /// Is the level told from the recording? The estimate is the share correct.
    Detection {
        has_stand_in: bool,
        is_control: bool,
        /// Where each was shown alone.
        alone: Option<Measures>,
    },
    /// Does the share of yes change with the level? The estimate is the level at which it is a half.
    Threshold(Box<Threshold>),
    /// Do people's scores beside the level vary more than guessers'?
    Spread,
    /// Are some simulations spotted more often than others?
    DetectionRates,
    Dependence(Box<Contrast>),
    Trend(Trend),
    BestCell(Box<Cells>),
    MeanRating(Box<Effect>),
    BestSettings(Box<Optimum>),
    DependenceOfSearch(Box<Comparison>),
    Position(Positions),
}

impl Serialize for Topic {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl Topic {
    fn name(&self) -> &'static str {
        match self {
            Self::Preference(_) => "preference",
            Self::Against(_) => "against",
            Self::Detection { .. } => "detection",
            Self::Threshold(_) => "threshold",
            Self::Spread => "spread",
            Self::DetectionRates => "detection_rates",
            Self::Dependence(_) | Self::DependenceOfSearch(_) => "dependence",
            Self::Trend(_) => "trend",
            Self::BestCell(_) => "best_combination",
            Self::MeanRating(_) => "mean_rating",
            Self::BestSettings(_) => "best_settings",
            Self::Position(_) => "position",
        }
    }

    /// Whether it asks if any of a block's levels differ.
    pub fn is_about_all_levels(&self) -> bool {
        matches!(self, Self::Preference(_) | Self::Threshold(_))
    }

    /// What the sides differ in, if it compares conditions or groups.
    pub fn by(&self) -> Option<&By> {
        match self {
            Self::Dependence(contrast) => Some(&contrast.by),
            Self::DependenceOfSearch(comparison) => Some(&comparison.by),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Preference {
    pub levels: Vec<Level>,
    /// Several where they tie. None where the levels cannot be put in one order.
    pub highest: Vec<Level>,
    pub lead: Option<Lead>,
    /// Whether people gave unequal numbers of votes, so that a share is not that of all the votes.
    pub is_reweighted: bool,
    /// The ends of a rating scale, where they are known.
    pub scale: Option<(f64, f64)>,
}

#[derive(Clone)]
pub struct Threshold {
    pub curve: Curve,
    /// Each level, ascending, with its share of yes.
    pub shares: Vec<(Level, Option<Estimate>)>,
    pub yes_label: Option<String>,
}

impl Conclusion {
    /// It is undecided until its family is corrected.
    pub(crate) fn new(name: &Name, kind: Kind, topic: Topic, test: Option<AnyTest>) -> Self {
        Self {
            name: name.clone(),
            kind,
            level: match &topic {
                Topic::Preference(found) if found.highest.len() == 1 => {
                    found.highest.first().cloned()
                }
                _ => None,
            },
            topic,
            estimate: None,
            chance: None,
            p: test.map(|test| test.p.value_or_bound()),
            test,
            p_adjusted: None,
            family: 0,
            claim: Claim::Undecided,
            is_confounded: false,
            out_of_reach: None,
            conditions_disagree: false,
            clips: Vec::new(),
            lone_clips: Vec::new(),
            is_over_clips: false,
            are_places_modelled: false,
            is_evened: false,
            meetings: None,
            ties: None,
            estimate_of_the_rest: None,
            equivalence: None,
        }
    }

    /// Whether it is about this block under this condition.
    pub fn is_of(&self, name: &Name) -> bool {
        (&self.name.block, &self.name.condition) == (&name.block, &name.condition)
    }

    /// Applies Holm's correction to one family, and claims each effect that survives it.
    fn correct(family: &mut [Self], alpha: Alpha) {
        let p_values = Vec::from_iter(family.iter().filter_map(|conclusion| conclusion.p));
        let tested = family
            .iter_mut()
            .filter(|conclusion| conclusion.p.is_some());
        for (conclusion, p) in tested.zip(adjust::holm(&p_values).unwrap_or_default()) {
            (conclusion.p_adjusted, conclusion.family) = (Some(p), p_values.len());
            if alpha.rejects_value(p) && !conclusion.is_confounded {
                conclusion.claim = Claim::Effect;
            }
        }
    }
}
