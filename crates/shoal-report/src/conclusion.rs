//! How another analysis would change a conclusion, in words.

use shoal_analysis::Name;
use shoal_analysis::conclusion::{Change, Outcome, Topic};
use shoal_document::{Rows, Table, capitalised};
use shoal_votes::Level;

use crate::names::NameWords;
use crate::number::significant;
use crate::prose;

pub(crate) fn topic(topic: &Topic) -> String {
    match topic {
        Topic::Preference => "the preferred level".into(),
        Topic::RecommendedValue => "the recommended value".into(),
        Topic::BestCombination => "the best combination".into(),
        Topic::BestValue(key) => format!("the best {}", prose::setting(key)),
        Topic::Dependence(by) => format!("the dependence on {}", prose::by(by)),
        Topic::MeanRating(key) => {
            format!("the effect of {} on the mean rating", prose::setting(key))
        }
        Topic::Detection(level) => format!("the detection of {}", prose::level(level)),
        Topic::DetectionRates => "the difference between the simulations".into(),
        Topic::Equivalence => "the test of equivalence".into(),
    }
}

pub(crate) fn outcome(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Undecided => "no clear result".into(),
        Outcome::Tentative => "a possible effect".into(),
        Outcome::Effect => "a clear effect".into(),
        Outcome::Leader(level) => format!("an unclear lead for {}", prose::level(level)),
        Outcome::Winner(level) => format!("a clear win for {}", prose::level(level)),
        Outcome::BestCell(level, name) => format!("a clear win for {}", cell(level, name)),
        Outcome::Value(value) => format!("about {}", significant(value.estimate, 3)),
        Outcome::ConditionsDisagree => "conditions that disagree".into(),
        Outcome::Confounded => "a result that place on screen could explain".into(),
        Outcome::Equivalent => "no difference beyond the margin".into(),
        Outcome::ToldApart => "being told apart".into(),
        Outcome::TakenForReal => "being taken for real".into(),
        Outcome::Split => "being told apart by some people".into(),
    }
}

/// One level under one condition.
pub(crate) fn cell(level: &Level, name: &Name) -> String {
    let level = match level {
        Level::Number(_) => format!("{} {level}", prose::setting(&name.factor)),
        _ => prose::level(level),
    };
    format!("{level}, {}", name.condition_title())
}

/// A clause such as "for separation, the preferred level would go from ... to ...".
pub(crate) fn clause(Change { reported, other }: &Change) -> String {
    format!(
        "for {}, {} would go from {} to {}",
        reported.name.subject(),
        topic(&reported.topic),
        outcome(&reported.outcome),
        outcome(other)
    )
}

pub(crate) fn table(caption: String, changes: &[Change]) -> Table {
    let mut rows = Rows::new(caption, changes);
    rows.words("Conclusion", |Change { reported, .. }| {
        let subject = reported.name.subject();
        capitalised(format!("{subject}: {}", topic(&reported.topic)))
    });
    rows.words("As reported", |change| outcome(&change.reported.outcome));
    rows.words("If included", |change| outcome(&change.other));
    rows.table()
}
