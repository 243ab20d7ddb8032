//! What a finding comes to, as data, so that two analyses of one study can be compared.

use serde_json::{Value, json};
use shoal_stats::Interval;

use crate::document::number::significant;
use crate::document::{Table, capitalised};

#[derive(Clone, Debug)]
pub(crate) struct Conclusion {
    pub(crate) block: String,
    /// The block in prose, with its condition if the conclusion is about one.
    pub(crate) subject: String,
    pub(crate) topic: Topic,
    pub(crate) outcome: Outcome,
}

/// The question that a conclusion answers. Settings and levels are named as in prose.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Topic {
    Preference,
    RecommendedValue,
    BestCombination,
    BestValue(String),
    Dependence(String),
    MeanRating(String),
    Detection(String),
    DetectionRates,
    Equivalence,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Undecided,
    /// Significant, but not after Holm's correction.
    Tentative,
    Effect,
    /// The levels differ, and this one is highest without clearly beating the rest.
    Leader(String),
    Winner(String),
    Value(Interval),
    ConditionsDisagree,
    Confounded,
    Equivalent,
    ToldApart,
    TakenForReal,
    Split,
}

impl Topic {
    fn words(&self) -> String {
        match self {
            Self::Preference => "the preferred level".into(),
            Self::RecommendedValue => "the recommended value".into(),
            Self::BestCombination => "the best combination".into(),
            Self::BestValue(setting) => format!("the best {setting}"),
            Self::Dependence(by) => format!("the dependence on {by}"),
            Self::MeanRating(setting) => format!("the effect of {setting} on the mean rating"),
            Self::Detection(level) => format!("the detection of {level}"),
            Self::DetectionRates => "the difference between the simulations".into(),
            Self::Equivalence => "the test of equivalence".into(),
        }
    }
}

impl Outcome {
    /// A value is the same conclusion for as long as it stays within the reported interval.
    fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Value(own), Self::Value(other)) => {
                (own.low..=own.high).contains(&other.estimate)
            }
            _ => self == other,
        }
    }

    fn words(&self) -> String {
        match self {
            Self::Undecided => "no clear result".into(),
            Self::Tentative => "a possible effect".into(),
            Self::Effect => "a clear effect".into(),
            Self::Leader(level) => format!("an unclear lead for {level}"),
            Self::Winner(level) => format!("a clear win for {level}"),
            Self::Value(value) => format!("about {}", significant(value.estimate, 3)),
            Self::ConditionsDisagree => "conditions that disagree".into(),
            Self::Confounded => "a result that place on screen could explain".into(),
            Self::Equivalent => "no difference beyond the margin".into(),
            Self::ToldApart => "being told apart".into(),
            Self::TakenForReal => "being taken for real".into(),
            Self::Split => "being told apart by some people".into(),
        }
    }
}

/// A conclusion that another analysis draws differently.
pub(crate) struct Change {
    reported: Conclusion,
    other: Outcome,
}

impl Change {
    /// A conclusion that only one of the two analyses draws is undecided in the other.
    pub(crate) fn between(reported: &[Conclusion], other: &[Conclusion]) -> Vec<Self> {
        let outcome_in = |all: &[Conclusion], wanted: &Conclusion| {
            let found = all.iter().find(|conclusion| {
                (&conclusion.block, &conclusion.subject, &conclusion.topic)
                    == (&wanted.block, &wanted.subject, &wanted.topic)
            });
            found.map(|conclusion| conclusion.outcome.clone())
        };
        let is_by_condition = |all: &[Conclusion], block: &str| {
            all.iter().any(|conclusion| {
                conclusion.block == block && conclusion.outcome == Outcome::ConditionsDisagree
            })
        };
        let compare = |conclusion: &Conclusion| {
            let outcomes = [reported, other].map(|all| outcome_in(all, conclusion));
            // Where only one analysis takes the conditions apart, that is the change to name.
            let is_recast = is_by_condition(reported, &conclusion.block)
                != is_by_condition(other, &conclusion.block);
            if is_recast && outcomes.contains(&None) {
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

    /// A clause such as "for separation, the preferred level would go from ... to ...".
    pub(crate) fn words(&self) -> String {
        let Conclusion {
            subject,
            topic,
            outcome,
            ..
        } = &self.reported;
        format!(
            "for {subject}, {} would go from {} to {}",
            topic.words(),
            outcome.words(),
            self.other.words()
        )
    }

    pub(crate) fn table(caption: String, changes: &[Self]) -> Table {
        let reported = || changes.iter().map(|change| &change.reported);
        let about = |conclusion: &Conclusion| {
            capitalised(format!(
                "{}: {}",
                conclusion.subject,
                conclusion.topic.words()
            ))
        };
        Table::new(caption)
            .words("Conclusion", reported().map(about))
            .words(
                "As reported",
                reported().map(|conclusion| conclusion.outcome.words()),
            )
            .words(
                "If included",
                changes.iter().map(|change| change.other.words()),
            )
    }

    pub(crate) fn json(&self) -> Value {
        json!({
            "block": self.reported.block,
            "subject": self.reported.subject,
            "about": self.reported.topic.words(),
            "reported": self.reported.outcome.words(),
            "if_included": self.other.words(),
        })
    }
}
