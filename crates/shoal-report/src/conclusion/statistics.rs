//! The statistics behind a conclusion, as a paper gives them.

use shoal_analysis::conclusion::{Conclusion, Topic};
use shoal_analysis::kinds::KindAnalysis;
use shoal_analysis::votes::Tests;
use shoal_analysis::{Alpha, with_analysis};

use super::equivalence;
use crate::kinds::{self, KindWords, contrast};
use crate::{apa, figure, number, prose, search};

/// A paragraph on the test, and on what else the same votes show.
pub(crate) fn details(found: &Conclusion, tests: &Tests, alpha: Alpha) -> String {
    let of_kind = || with_analysis!(found.kind, K => K::blocks(&tests.blocks).find(&found.name.block)?.under(&found.name)?.details(found, alpha));
    let mut sentences = match &found.topic {
        Topic::Preference(_) | Topic::Detection { .. } | Topic::Threshold(_) => {
            of_kind().unwrap_or_default()
        }
        Topic::Against(_) => {
            let level = found.level.iter().map(prose::level).collect::<String>();
            Vec::from_iter(apa::gave(&format!("For {level}, the t test"), found))
        }
        Topic::Dependence(own) => contrast::details(found, own),
        Topic::BestSettings(optimum) => search::details(found, optimum),
        _ => Vec::from_iter(apa::gave("The test", found)),
    };
    sentences.extend(meetings(found));
    sentences.extend(extreme_clips(found, tests));
    sentences.extend(found.estimate_of_the_rest.map(|share| {
        let share = number::in_words(share, alpha, number::whole_percent, " of the time");
        format!(
            "Without the people who show a sign of not looking, the answers were right {share}."
        )
    }));
    sentences.extend(found.out_of_reach.map(apa::out_of_reach));
    sentences.extend(equivalence::details(found));
    sentences.join(" ")
}

/// How far the level's result varies from clip to clip.
pub(super) fn extreme_clips(found: &Conclusion, tests: &Tests) -> Option<String> {
    let (words, level) = (kinds::words(found.kind)?, found.level.as_ref()?);
    let own = figure::clips_of(&found.name, &tests.clips).filter(|own| own.level == *level);
    let mut own = Vec::from_iter(own);
    own.sort_by(|a, b| a.estimate.total_cmp(&b.estimate));
    let [low, .., high] = own[..] else {
        return None;
    };
    let (measure, level) = (words.clip_measure, prose::level(level));
    let [least, most] = [low, high].map(|own| (words.show)(own.estimate));
    Some(match least == most {
        true => format!("With every clip, the {measure} for {level} was {least}."),
        false => format!(
            "From clip to clip, the {measure} for {level} ran from {least} for “{}” to {most} for “{}”.",
            low.clip, high.clip
        ),
    })
}

/// The plain count behind a pair's estimate, which also draws on the other pairs.
pub(super) fn meetings(found: &Conclusion) -> Option<String> {
    let ([won, lost], level) = found.meetings.zip(found.level.as_ref())?;
    let rival = match &found.topic {
        Topic::Against(rival) => rival,
        Topic::Preference(own) => &own.lead.as_ref()?.runner_up.level,
        _ => return None,
    };
    let [level, rival] = [level, rival].map(prose::level);
    Some(format!(
        "When {level} met {rival}, it won {} and lost {}{}.",
        number::counted(won, "time"),
        number::grouped(lost),
        if found.ties.is_some() {
            ", ties aside"
        } else {
            ""
        }
    ))
}
