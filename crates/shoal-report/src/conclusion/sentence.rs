//! One plain sentence for each conclusion, with its estimate and interval.

use shoal_analysis::conclusion::{Claim, Conclusion, Preference, Topic};
use shoal_analysis::kinds::real_or_not::Measures;
use shoal_analysis::{Alpha, Kind};
use shoal_document::{capitalised, list};
use shoal_votes::{Level, STIMULUS};

use crate::kinds::{self, Words, choice, contrast, rating, yes_no};
use crate::names::NameWords;
use crate::number::{self, whole_percent};
use crate::{prose, quality, search};

/// More levels than this are not named in a sentence.
const MAX_NAMED: usize = 5;
/// The same for levels with their clips.
const MAX_NAMED_CLIPS: usize = 2;

pub(crate) fn sentence(found: &Conclusion, alpha: Alpha) -> String {
    clause(found, alpha) + "."
}

/// The sentence without its full stop.
pub(super) fn clause(found: &Conclusion, alpha: Alpha) -> String {
    let (is_effect, words) = (found.claim == Claim::Effect, kinds::words(found.kind));
    let level = || found.level.as_ref().map(prose::level).unwrap_or_default();
    let clause = match (&found.topic, &words) {
        (Topic::Preference(own), Some(words)) => preference(found, own, words, alpha),
        (Topic::Against(rival), Some(words)) => against(found, rival, words, alpha),
        (
            &Topic::Detection {
                has_stand_in,
                is_control,
                alone,
            },
            _,
        ) => detection(found, has_stand_in, is_control, alone, alpha),
        (Topic::Threshold(own), _) => yes_no::threshold(found, own, alpha),
        (Topic::Spread, _) if is_effect => format!(
            "some people spotted {} more often than others, by more than luck explains",
            level()
        ),
        (Topic::Spread, _) => format!(
            "people did not clearly differ in how often they spotted {}",
            level()
        ),
        (Topic::DetectionRates, _) if is_effect => {
            "some simulations were spotted more often than others".into()
        }
        (Topic::DetectionRates, _) => {
            "no simulation was clearly spotted more often than another".into()
        }
        (Topic::Dependence(own), _) => contrast::clause(found, own, alpha),
        (Topic::Trend(trend), _) => choice::trend(found, trend, alpha),
        (Topic::BestCell(cells), _) => rating::best_cell(found, cells, alpha),
        (Topic::MeanRating(effect), _) => rating::effect(found, effect),
        (Topic::BestSettings(optimum), _) => search::best_settings(found, optimum, alpha),
        (Topic::DependenceOfSearch(comparison), _) => search::dependence(found, comparison, alpha),
        (Topic::Position(places), _) => quality::position(found, places),
        (Topic::Preference(_) | Topic::Against(_), None) => String::new(),
    };
    let clause = match found
        .ties
        .filter(|&ties| ties > 0.0 && found.estimate.is_some())
    {
        Some(ties) => format!(
            "{clause} if people had to choose, and {} of all answers were ties",
            whole_percent(ties)
        ),
        None => clause,
    };
    capitalised(match subject(found) {
        subject if subject.is_empty() => clause,
        subject => format!("{subject}: {clause}"),
    })
}

/// The block, and the clips where the result holds for them alone.
fn subject(found: &Conclusion) -> String {
    let block = Some(found.name.subject())
        .filter(|subject| !found.name.block.is_empty() && subject != STIMULUS);
    let of_level =
        |(level, clip): &(Level, String)| format!("the clip “{clip}” of {}", prose::level(level));
    let clips = match (&found.clips[..], found.lone_clips.len()) {
        (_, 0) => None,
        ([only], _) => Some(format!("for the clip “{only}” only")),
        (_, ..=MAX_NAMED_CLIPS) => Some(format!(
            "for {} only",
            list(found.lone_clips.iter().map(of_level))
        )),
        (_, levels) => Some(format!("for the one clip of each of {levels} levels only")),
    };
    Vec::from_iter(block.into_iter().chain(clips)).join(", ")
}

fn preference(found: &Conclusion, own: &Preference, words: &Words, alpha: Alpha) -> String {
    let standing = found
        .estimate
        .map(|estimate| (words.standing)(estimate, own, alpha));
    let leaders = list(own.highest.iter().map(prose::level));
    let sample = standing.as_ref().map(|standing| match own.highest.len() {
        1 => format!("{leaders} led with {standing}"),
        tied if tied == own.levels.len() => format!("all tied, with {standing}"),
        _ => format!("{leaders} tied for the lead, with {standing}"),
    });
    let all = match own.levels.len() {
        2 => format!("between {}", list(own.levels.iter().map(prose::level))),
        ..=MAX_NAMED => format!("among {}", list(own.levels.iter().map(prose::level))),
        count => format!("among the {count} levels"),
    };
    let verdict = match (found.claim, found.winner(alpha).zip(standing.as_ref())) {
        _ if own.levels.len() == 1 => {
            return format!("{leaders} got {}", standing.unwrap_or_default());
        }
        _ if found.is_confounded => prose::CONFOUNDED.into(),
        (Claim::Effect, _) if found.conditions_disagree => {
            return format!(
                "{}, but not the same ones under every condition; on average, {}",
                words.differed,
                sample.unwrap_or_default()
            );
        }
        (_, Some((winner, standing))) => {
            return format!("{}, with {standing}", (words.won)(&prose::level(winner)));
        }
        (Claim::Effect, _) => match (&own.lead, own.highest.len()) {
            (Some(lead), 1) => {
                let (standing, rival) = (standing.unwrap_or_default(), prose::ranked(&lead.rival));
                return format!(
                    "{}, but {leaders} was not clearly ahead of {rival}; {leaders} led with {standing}",
                    words.differed
                );
            }
            (None, 1) if standing.is_none() => format!("{}; {leaders} led", words.differed),
            (None, _) if found.kind == Kind::Choice => {
                "the votes differed from the expected shares".into()
            }
            _ => words.differed.into(),
        },
        (Claim::Equivalent, _) => {
            prose::equivalent(found, "the levels", words.margin_unit) + words.margin_from
        }
        _ if found.out_of_reach.is_some() || found.p.is_none() => {
            "there are too few people to compare the levels".into()
        }
        _ if own.lead.is_none() && found.kind == Kind::Choice => {
            "the votes did not clearly differ from the expected shares".into()
        }
        _ => format!("people showed no clear preference {all}"),
    };
    sample.map_or(verdict.clone(), |sample| format!("{verdict}; {sample}"))
}

fn against(found: &Conclusion, rival: &Level, words: &Words, alpha: Alpha) -> String {
    let (level, rival) = (
        found.level.as_ref().map(prose::level).unwrap_or_default(),
        prose::level(rival),
    );
    let verdict = match found.claim {
        _ if found.is_confounded => prose::CONFOUNDED.into(),
        Claim::Effect if found.is_above() == Some(true) => (words.beat)(&level, &rival),
        Claim::Effect => (words.beat)(&rival, &level),
        Claim::Equivalent => {
            prose::equivalent(found, &format!("{level} and {rival}"), words.margin_unit)
        }
        Claim::Undecided if found.out_of_reach.is_some() => {
            format!("there are too few people to compare {level} with {rival}")
        }
        Claim::Undecided if found.p.is_none() => {
            format!("these votes allow no test of {level} against {rival}")
        }
        Claim::Undecided => format!("there was no clear difference between {level} and {rival}"),
    };
    let verdict = match found.conditions_disagree && found.claim == Claim::Effect {
        true => format!("{verdict} on average, but not under every condition"),
        false => verdict,
    };
    match found.estimate {
        Some(estimate) => format!(
            "{verdict}; {}",
            (words.gap)(&level, &rival, estimate, alpha)
        ),
        None => verdict,
    }
}

fn detection(
    found: &Conclusion,
    has_stand_in: bool,
    is_control: bool,
    alone: Option<Measures>,
    alpha: Alpha,
) -> String {
    let name = found
        .level
        .as_ref()
        .map_or(String::new(), |level| match level {
            Level::Number(_) => format!("{} {level}", prose::setting(&found.name.factor)),
            _ => prose::level(level),
        });
    let name = if is_control {
        format!("the control {name}")
    } else {
        name
    };
    let real = match (has_stand_in, found.clips.len()) {
        (true, _) => "the simulated stand-in",
        (false, ..=1) => "the recording",
        (false, _) => "the recordings",
    };
    let verdict = match found.claim {
        _ if found.is_confounded => format!(
            "{real} nearly always stood on the same side of {name}, so the answers cannot be told from a habit of side"
        ),
        Claim::Effect if found.is_above() == Some(true) => {
            format!("people told {name} from {real}")
        }
        Claim::Effect if alone.is_some() => {
            format!(
                "people called {name} real more often than {real}, so they could tell them apart"
            )
        }
        Claim::Effect => format!(
            "people mostly picked {name} as the real one, so they could tell it from {real}"
        ),
        Claim::Equivalent => format!("{name} could not be told apart from {real}"),
        Claim::Undecided => format!("it is undecided whether people can tell {name} from {real}"),
    };
    let time = if found.name.is_pooled() {
        " of the time over all conditions"
    } else {
        " of the time"
    };
    let share = found
        .estimate
        .map(|share| number::in_words(share, alpha, whole_percent, time));
    let guessing = match found
        .equivalence
        .as_ref()
        .filter(|_| found.claim == Claim::Equivalent)
    {
        Some(test) => format!("and {} counts as guessing", prose::band(test.margin)),
        None => "where guessing gives 50%".into(),
    };
    let d_prime = alone.and_then(|own| own.d_prime).map(|d_prime| {
        format!(
            ", and d′ was {}",
            number::in_words(d_prime.into(), alpha, number::two_places, "")
        )
    });
    match share {
        Some(share) => format!(
            "{verdict}; the answers were right {share}, {guessing}{}",
            d_prime.unwrap_or_default()
        ),
        None => verdict,
    }
}
