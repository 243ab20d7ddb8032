//! The test of equivalence, in words.

use shoal_analysis::conclusion::equivalence::Obstacle;
use shoal_analysis::conclusion::{Claim, Conclusion, Topic};

use crate::names::NameWords;
use crate::number::{counted, trimmed};
use crate::prose::{self, band};
use crate::{kinds, search};

/// A share in the unit that the margin has in this kind of trial.
fn amount(found: &Conclusion, share: f64) -> String {
    let unit = kinds::words(found.kind).map_or(search::MARGIN_UNIT, |words| words.margin_unit);
    format!("{}{unit}", trimmed(100.0 * share, 1))
}

/// Why no equivalence is claimed, or that an effect is within the margin.
pub(super) fn caution(found: &Conclusion) -> Option<String> {
    let test = found.equivalence.as_ref()?;
    let is_detection = matches!(found.topic, Topic::Detection { .. });
    let margin = match is_detection {
        true => band(test.margin),
        false => amount(found, test.margin) + measured_from(found),
    };
    let Some(obstacle) = &test.obstacle else {
        return (found.claim == Claim::Effect)
            .then(|| format!("The effect is small: it lies within the margin of {margin}."));
    };
    let why = match obstacle {
        _ if found.claim == Claim::Effect => return None,
        Obstacle::Confounded if found.is_confounded => return None,
        Obstacle::Confounded => {
            "the levels never changed places, so habits of place would give the same votes".into()
        }
        Obstacle::TooFewPeople => {
            "there are too few answers, or they vary too little, to say how large a difference there can be".into()
        }
        Obstacle::NoScale => "the ends of the rating scale are unknown".into(),
        Obstacle::NoBestValue => "a group has no clear best value inside the range".into(),
        Obstacle::Interval => {
            format!("the answers leave room for a difference beyond the margin of {margin}")
        }
        Obstacle::Condition(name) => format!(
            "with {}, the answers leave room for a difference beyond the margin of {margin}",
            name.condition_title()
        ),
        Obstacle::Clip(clip) => format!("the clip “{clip}” gave a clear difference on its own"),
        Obstacle::Pair(level, rival) => format!(
            "{} and {} clearly differed when they met",
            prose::level(level),
            prose::level(rival)
        ),
        Obstacle::Spread => "people's scores varied more than guessing allows".into(),
        Obstacle::Control => {
            "the votes do not show that people spotted the plainly fake control".into()
        }
        Obstacle::Position => "most votes went to one place on screen".into(),
        Obstacle::NotLooking(people) => format!(
            "it would rest on {} who showed a sign of not looking, as named under Data quality",
            counted(*people, "participant")
        ),
    };
    Some(format!(
        "That does not prove that there is no difference, because {why}."
    ))
}

/// The numbers of the test.
pub(super) fn details(found: &Conclusion) -> Option<String> {
    let test =
        (found.equivalence.as_ref()).filter(|test| test.holds || found.claim != Claim::Effect)?;
    let confidence = trimmed(100.0 * test.alpha.confidence(), 1);
    let largest = amount(found, test.largest_difference?.min(1.0));
    let from = measured_from(found);
    let conditions = if found.name.is_pooled() {
        " under any one condition"
    } else {
        ""
    };
    Some(format!(
        "For equivalence, each {confidence}% interval must stay within {}{from}. The furthest that one reached{conditions} was {largest}.",
        amount(found, test.margin)
    ))
}

/// What the margin is a distance from, unless that is another level or group.
fn measured_from(found: &Conclusion) -> &'static str {
    match &found.topic {
        Topic::Detection { .. } => " from 50% correct",
        Topic::Preference(_) => kinds::words(found.kind).map_or("", |words| words.margin_from),
        _ => "",
    }
}
