//! How some rated things compare, whether they are levels or combinations of settings.

use serde::Serialize;
use shoal_stats::participants::{AdjustedMean, Ratings};
use shoal_stats::{Test, anova};
use shoal_votes::Level;

use crate::alpha::Alpha;
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::lead::{Lead, Ranked};

#[derive(Serialize)]
pub struct Ranking {
    #[serde(rename = "adjusted_means")]
    pub means: Vec<Option<Estimate>>,
    #[serde(rename = "highest")]
    pub top: Ranked,
    /// Its mean, with an interval that allows for its having been picked from among the others.
    #[serde(rename = "highest_mean")]
    pub top_mean: Option<Estimate>,
    pub lead: Option<Lead>,
}

impl Ranking {
    pub(super) fn new(
        ratings: &Ratings,
        levels: &[Level],
        scale: Option<(f64, f64)>,
        people: Option<usize>,
        context: &Context<'_>,
    ) -> Self {
        let means = adjusted_means(ratings, scale, context.alpha);
        let ranked = estimate::ranking(&means);
        let index = ranked.first().copied().unwrap_or(0);
        let level = context.alpha.level / ranked.len().max(1) as f64;
        let corrected = adjusted_means(ratings, scale, Alpha { level });
        Self {
            means,
            top: Ranked {
                index,
                level: levels[index].clone(),
            },
            top_mean: corrected.get(index).copied().flatten(),
            lead: Lead::of(levels, &ranked, people, context.alpha, |level, rival| {
                ratings.lead_test(level, rival, &context.resampling)
            }),
        }
    }
}

/// These means allow for how generous each level's raters are.
pub(super) fn adjusted_means(
    ratings: &Ratings,
    scale: Option<(f64, f64)>,
    alpha: Alpha,
) -> Vec<Option<Estimate>> {
    let (least, most) = scale.unwrap_or((f64::MIN, f64::MAX));
    let estimate = |mean: AdjustedMean| Estimate {
        value: mean.value,
        // An adjusted mean can itself lie off the scale.
        interval: mean.interval.map(|limits| {
            limits.map(|limit| limit.clamp(least.min(mean.value), most.max(mean.value)))
        }),
    };
    let means = ratings
        .adjusted_means(alpha.confidence())
        .unwrap_or_default();
    means.into_iter().map(|mean| mean.map(estimate)).collect()
}

/// Friedman's test, or where different people rated the levels, Kruskal and Wallis's.
pub(super) fn level_test(ratings: &Ratings, context: &Context<'_>) -> Option<Test> {
    match ratings.is_within_participants() {
        true => ratings.level_test(&context.resampling).ok(),
        false => anova::kruskal_wallis(&ratings.participant_means()).ok(),
    }
}
