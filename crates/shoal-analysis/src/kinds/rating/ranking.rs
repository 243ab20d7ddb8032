//! How some rated things compare, whether they are levels or combinations of settings.

use serde::Serialize;
use shoal_stats::participants::{LevelFit, Ratings, Source};
use shoal_stats::{Error, Interval};
use shoal_votes::Level;

use crate::alpha::Alpha;
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::json::AnyTest;
use crate::lead::{self, Lead, Ranked};

/// Ratings of some things.
pub(super) struct Scores {
    pub(super) ratings: Ratings,
    /// For comparing the things.
    pub(super) fit: LevelFit,
    /// The plain means, where their intervals must be over clips too.
    over_clips: Option<LevelFit>,
    scale: (f64, f64),
}

impl Scores {
    /// From the source of each rating, the index of one of so many things, and the rating.
    pub(super) fn new(
        things: usize,
        answers: impl Iterator<Item = (Source, usize, f64)> + Clone,
        scale: Option<(f64, f64)>,
        shares_clips: bool,
    ) -> Result<Self, Error> {
        let by_person =
            (answers.clone()).map(|(source, thing, rating)| (source.participant, thing, rating));
        Ok(Self {
            ratings: Ratings::new(things, by_person)?,
            fit: LevelFit::of_ratings(things, answers.clone())?,
            over_clips: shares_clips
                .then(|| LevelFit::of_means(things, answers))
                .transpose()?,
            scale: scale.unwrap_or((f64::MIN, f64::MAX)),
        })
    }

    /// Whether the things' means differ.
    pub(super) fn test(&self) -> Option<AnyTest> {
        let all = Vec::from_iter(0..self.fit.values().len());
        self.fit.test_equal(&[all]).ok().map(Into::into)
    }

    pub(super) fn plain_means(&self, alpha: Alpha) -> Vec<Option<Estimate>> {
        let mean = |(thing, scores): (usize, &Vec<f64>)| {
            Some(self.widened(Estimate::mean(scores, alpha, self.scale)?, thing, alpha))
        };
        self.ratings
            .participant_means()
            .iter()
            .enumerate()
            .map(mean)
            .collect()
    }

    /// These means allow for how generous each thing's raters are.
    pub(super) fn adjusted_means(&self, alpha: Alpha) -> Vec<Option<Estimate>> {
        let means = self
            .ratings
            .adjusted_means(alpha.confidence())
            .unwrap_or_default();
        let means = means.into_iter().enumerate().map(|(thing, mean)| {
            let (value, interval) = mean.map(|mean| (mean.value, mean.interval))?;
            Some(self.widened(Estimate { value, interval }, thing, alpha))
        });
        means.collect()
    }

    /// Takes the interval's width from the fit over clips, and keeps it on the scale.
    fn widened(&self, mean: Estimate, thing: usize, alpha: Alpha) -> Estimate {
        let interval = match &self.over_clips {
            Some(fit) => (fit.interval(thing, alpha.confidence()).ok())
                .map(|plain| plain.map(|limit| limit - plain.estimate + mean.value)),
            None => mean.interval,
        };
        // An adjusted mean can itself lie off the scale.
        let (least, most) = self.scale;
        let on_scale = |limits: Interval| {
            limits.map(|limit| limit.clamp(least.min(mean.value), most.max(mean.value)))
        };
        Estimate {
            interval: interval.map(on_scale),
            ..mean
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Ranking {
    #[serde(rename = "adjusted_means")]
    pub means: Vec<Option<Estimate>>,
    /// The first of those with the highest mean.
    #[serde(skip)]
    pub top: Ranked,
    /// The same, unless another has that mean too.
    highest: Option<Level>,
    /// Its mean, with an interval that allows for its having been picked from among the others.
    #[serde(rename = "highest_mean")]
    pub top_mean: Option<Estimate>,
    pub lead: Option<Lead>,
}

impl Ranking {
    pub(super) fn new(
        scores: &Scores,
        levels: &[Level],
        people: Option<usize>,
        context: &Context<'_>,
    ) -> Self {
        let means = scores.adjusted_means(context.alpha);
        let ranked = estimate::ranking(&means);
        let index = ranked.first().copied().unwrap_or(0);
        let level = context.alpha.level / ranked.len().max(1) as f64;
        let test = |level, rival| match scores.over_clips {
            Some(_) => lead::test_in(&scores.fit, level, rival),
            None => scores.ratings.lead_test(level, rival, &context.resampling),
        };
        Self {
            top: Ranked {
                index,
                level: levels[index].clone(),
            },
            highest: (estimate::highest(&means).len() == 1).then(|| levels[index].clone()),
            top_mean: scores
                .adjusted_means(Alpha { level })
                .get(index)
                .copied()
                .flatten(),
            lead: Lead::of(levels, &ranked, people, context.alpha, test),
            means,
        }
    }
}
