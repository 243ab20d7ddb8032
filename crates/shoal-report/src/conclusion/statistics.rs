//! The statistics behind a conclusion, as a paper gives them.

use shoal_analysis::conclusion::{Conclusion, Topic};
use shoal_analysis::kinds::KindAnalysis;
use shoal_analysis::votes::Tests;
use shoal_analysis::{Alpha, with_analysis};

use super::equivalence;
use crate::kinds::{self, KindWords, contrast};
use crate::{apa, figure, prose, search};

/// A paragraph on the test, and on what else the same votes show.
pub(crate) fn details(found: &Conclusion, tests: &Tests, alpha: Alpha) -> String {
    let of_kind = || with_analysis!(found.kind, K => K::blocks(&tests.blocks).find(&found.name.block)?.under(&found.name)?.details(found, alpha));
    let mut sentences = match &found.topic {
        Topic::Preference(_) | Topic::Detection { .. } => of_kind().unwrap_or_default(),
        Topic::Against(_) => {
            let level = found.level.iter().map(prose::level).collect::<String>();
            Vec::from_iter(apa::gave(&format!("For {level}, the t test"), found))
        }
        Topic::Dependence(own) => contrast::details(found, own),
        Topic::BestSettings(optimum) => search::details(found, optimum),
        _ => Vec::from_iter(apa::gave("The test", found)),
    };
    sentences.extend(extreme_clips(found, tests));
    sentences.extend(found.out_of_reach.map(apa::out_of_reach));
    sentences.extend(equivalence::details(found));
    sentences.join(" ")
}

/// How far the level's result varies from clip to clip.
fn extreme_clips(found: &Conclusion, tests: &Tests) -> Option<String> {
    let (words, level) = (kinds::words(found.kind)?, found.level.as_ref()?);
    let own = figure::clips_of(&found.name, &tests.clips).filter(|own| own.level == *level);
    let mut own = Vec::from_iter(own);
    own.sort_by(|a, b| a.estimate.total_cmp(&b.estimate));
    let [low, .., high] = own[..] else {
        return None;
    };
    let [low, high] =
        [low, high].map(|own| format!("{} for “{}”", (words.show)(own.estimate), own.clip));
    Some(format!(
        "From clip to clip, the {} of {} ran from {low} to {high}.",
        words.clip_measure,
        prose::level(level)
    ))
}
