//! How another analysis would change a conclusion, in words.

use shoal_analysis::conclusion::{Change, Claim, Conclusion, Topic};
use shoal_analysis::{Alpha, Kind};
use shoal_document::{Rows, Table, capitalised};

use crate::names::NameWords;
use crate::number;
use crate::{prose, search};

/// What a main question is about, as in "the preferred level".
pub(crate) fn topic(found: &Conclusion) -> String {
    let level = found.level.as_ref().map(prose::level).unwrap_or_default();
    match (&found.topic, found.topic.by()) {
        (_, Some(by)) => format!("the dependence on {}", prose::by(by)),
        (Topic::Against(rival), _) => format!("{level} against {}", prose::level(rival)),
        (Topic::Detection { .. }, _) => format!("the detection of {level}"),
        (Topic::BestSettings(_), _) => "the best combination".into(),
        (Topic::Threshold(_), _) => "the threshold".into(),
        (Topic::Preference(_), _) if found.kind == Kind::YesNo => "the share of yes".into(),
        (Topic::Preference(own), _) if own.levels.len() == 1 => "the mean rating".into(),
        _ => "the preferred level".into(),
    }
}

/// What it comes to, in a few words.
pub(crate) fn outcome(found: Option<&Conclusion>, alpha: Alpha) -> String {
    let Some(found) = found.filter(|found| found.claim != Claim::Undecided) else {
        let is_confounded = found.is_some_and(|found| found.is_confounded);
        return if is_confounded {
            "confounded with the place"
        } else {
            "no clear result"
        }
        .into();
    };
    let (level, is_above) = (
        found.level.as_ref().map(prose::level),
        found.is_above() == Some(true),
    );
    match (&found.topic, level) {
        (Topic::Detection { .. }, _) if found.claim == Claim::Equivalent => "not told apart".into(),
        _ if found.claim == Claim::Equivalent => "no difference beyond the margin".into(),
        _ if found.conditions_disagree => "conditions that disagree".into(),
        (Topic::Preference(_), Some(level)) if found.winner(alpha).is_some() => {
            format!("a clear win for {level}")
        }
        (Topic::Preference(_), Some(level)) => format!("a preference, led by {level}"),
        (Topic::Against(_), Some(level)) if is_above => format!("{level} is higher"),
        (Topic::Against(_), Some(level)) => format!("{level} is lower"),
        (Topic::Detection { .. }, _) if is_above => "told apart".into(),
        (Topic::Detection { .. }, _) => "taken for real".into(),
        (Topic::Threshold(own), _) => match own.curve.threshold {
            Some(at) => {
                let side = if own.curve.is_rising {
                    "above"
                } else {
                    "below"
                };
                format!(
                    "mostly yes {side} {}",
                    number::as_precise_as(at)(at.estimate)
                )
            }
            None => "a change, with no threshold".into(),
        },
        (Topic::BestSettings(optimum), _) => search::best_values(optimum),
        _ => "a clear effect".into(),
    }
}

/// A clause such as "for separation, the preferred level would go from ... to ...".
pub(crate) fn clause(change: &Change, alpha: Alpha) -> String {
    format!(
        "for {}, {} would go from {} to {}",
        change.question().name.subject(),
        topic(change.question()),
        outcome(change.reported.as_ref(), alpha),
        outcome(change.other.as_ref(), alpha)
    )
}

pub(crate) fn table(caption: String, changes: &[Change], alpha: Alpha) -> Table {
    let mut rows = Rows::new(caption, changes);
    rows.words("Conclusion", |change| {
        let question = change.question();
        capitalised(format!("{}: {}", question.name.subject(), topic(question)))
    });
    rows.words("As reported", |change| {
        outcome(change.reported.as_ref(), alpha)
    });
    rows.words("If included", |change| {
        outcome(change.other.as_ref(), alpha)
    });
    rows.table()
}
