//! What a finding comes to, so that two analyses of one study can be compared.

use shoal_stats::{Interval, PValue};
use shoal_votes::{Condition, Level};

use crate::alpha::Alpha;
use crate::holm::Holm;
use crate::lead::Lead;
use crate::name::Name;

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub name: Name,
    pub topic: Topic,
    pub outcome: Outcome,
}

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

/// The question that a conclusion answers. A setting goes by its key.
#[derive(Clone, Debug, PartialEq)]
pub enum Topic {
    Preference,
    RecommendedValue,
    BestCombination,
    BestValue(String),
    Dependence(By),
    MeanRating(String),
    Detection(Level),
    DetectionRates,
    Equivalence,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Undecided,
    /// Significant, but not after Holm's correction.
    Tentative,
    Effect,
    /// The levels differ, and this one is highest without clearly beating the rest.
    Leader(Level),
    Winner(Level),
    /// This level under this condition beats all other combinations.
    BestCell(Level, Box<Name>),
    Value(Interval),
    ConditionsDisagree,
    Confounded,
    Equivalent,
    ToldApart,
    TakenForReal,
    Split,
}

impl Conclusion {
    pub(crate) fn new(name: &Name, topic: Topic, outcome: Outcome) -> Self {
        Self {
            name: name.clone(),
            topic,
            outcome,
        }
    }

    /// A block with no stated condition is the same subject as one whose conditions are pooled.
    fn subject(&self) -> (&str, &str, &Topic) {
        let condition = self.name.condition.as_ref().map_or("", Condition::text);
        (&self.name.block, condition, &self.topic)
    }
}

impl Outcome {
    /// What a test comes to, given its p-value before the correction.
    pub(crate) fn of_test(p: Option<PValue>, holm: Holm, alpha: Alpha) -> Self {
        match (p.is_some_and(|p| alpha.rejects(p)), holm.survives(alpha)) {
            (false, _) => Self::Undecided,
            (true, Some(false)) => Self::Tentative,
            (true, _) => Self::Effect,
        }
    }

    /// Names the highest level, if the levels are shown to differ.
    pub(crate) fn with_lead(self, lead: Option<&Lead>, alpha: Alpha) -> Self {
        match (self, lead) {
            (Self::Effect, Some(lead)) if alpha.rejects(lead.p) => {
                Self::Winner(lead.winner.level.clone())
            }
            (Self::Effect, Some(lead)) => Self::Leader(lead.winner.level.clone()),
            (outcome, _) => outcome,
        }
    }

    /// A value is the same conclusion for as long as it stays within the reported interval.
    fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Value(own), Self::Value(other)) => {
                (own.low..=own.high).contains(&other.estimate)
            }
            (Self::Leader(own), Self::Leader(other)) | (Self::Winner(own), Self::Winner(other)) => {
                own == other
            }
            (Self::BestCell(level, name), Self::BestCell(other_level, other_name)) => {
                (level, &name.condition) == (other_level, &other_name.condition)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// A conclusion that another analysis draws differently.
pub struct Change {
    pub reported: Conclusion,
    pub other: Outcome,
}

impl Change {
    /// A conclusion that only one of the two analyses draws is undecided in the other.
    pub(crate) fn between(reported: &[Conclusion], other: &[Conclusion]) -> Vec<Self> {
        let outcome_in = |all: &[Conclusion], wanted: &Conclusion| {
            let found = all
                .iter()
                .find(|conclusion| conclusion.subject() == wanted.subject());
            found.map(|conclusion| conclusion.outcome.clone())
        };
        let is_by_condition = |all: &[Conclusion], block: &str| {
            all.iter().any(|conclusion| {
                conclusion.name.block == block
                    && matches!(conclusion.outcome, Outcome::ConditionsDisagree)
            })
        };
        let compare = |conclusion: &Conclusion| {
            let outcomes = [reported, other].map(|all| outcome_in(all, conclusion));
            // Where only one analysis takes the conditions apart, that is the change to name.
            let is_recast = is_by_condition(reported, &conclusion.name.block)
                != is_by_condition(other, &conclusion.name.block);
            if is_recast && outcomes.iter().any(Option::is_none) {
                return None;
            }
            let [outcome, other] = outcomes.map(|outcome| outcome.unwrap_or(Outcome::Undecided));
            (!outcome.agrees_with(&other)).then(|| Self {
                reported: Conclusion {
                    outcome,
                    ..conclusion.clone()
                },
                other,
            })
        };
        let new = other
            .iter()
            .filter(|conclusion| outcome_in(reported, conclusion).is_none());
        reported.iter().chain(new).filter_map(compare).collect()
    }
}
