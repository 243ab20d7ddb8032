//! Rating trials: each level's distribution and mean, compared within participants.

mod wording;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_session::Response;
use shoal_stats::participants::{Ratings, condition_score_test};
use shoal_stats::{Error, Test, anova};
use shoal_tables::Level;

use super::Context;
use super::blocks::{Answer, Block, Name, Trial, participants};
use super::contrast::{Contrast, Measure};
use super::holm::Holm;
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::document::Document;
use crate::estimate::{self, Estimate};
use crate::json::{self, Object};

pub(super) static MEASURE: Measure = Measure {
    name: "mean rating",
    unit: "scale points",
    factor: 1.0,
    decimals: 2,
    estimates: |trial, answers, context| {
        ratings(trial, answers).map_or(vec![None; trial.levels.len()], |ratings| {
            means(trial, &ratings, context.alpha)
        })
    },
    group_test: |trial, answers, group_of, context| {
        ratings(trial, answers)?.group_test(group_of, &context.resampling)
    },
};

fn ratings(trial: &Trial, answers: &[Answer]) -> Result<Ratings, Error> {
    Ratings::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into(), answer.rating.into())),
    )
}

fn means(trial: &Trial, ratings: &Ratings, alpha: Alpha) -> Vec<Option<Estimate>> {
    let scale = (1.0, trial.scale_points.map_or(f64::MAX, f64::from));
    ratings
        .participant_means()
        .iter()
        .map(|scores| Estimate::mean(scores, alpha, scale))
        .collect()
}

/// The ratings under one condition, or under all.
struct Rated {
    name: Name,
    levels: Vec<Level>,
    participants: usize,
    scale_points: Option<u8>,
    /// The scale's labels, where the study is known.
    labels: Vec<String>,
    /// For each level, how often each point was chosen.
    distribution: Vec<Vec<u64>>,
    /// For each level, how many people rated it.
    raters: Vec<usize>,
    means: Vec<Option<Estimate>>,
    test: Option<Test>,
    /// Whether nobody rated two levels, so that the test compares different people.
    is_between: bool,
    kendall_w: Option<f64>,
    holm: Holm,
    difference_ruled_out: Option<f64>,
    /// The level with the highest mean.
    top: usize,
    /// Its mean, with an interval that allows for its having been picked from among the levels.
    top_mean: Option<Estimate>,
}

impl Rated {
    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let ratings = ratings(trial, &trial.answers)?;
        let scores = ratings.participant_means();
        let points = trial
            .scale_points
            .or(trial.answers.iter().map(|answer| answer.rating).max())
            .unwrap_or(1);
        let mut distribution = vec![vec![0; points.into()]; trial.levels.len()];
        trial.answers.iter().for_each(|answer| {
            distribution[usize::from(answer.level)][usize::from(answer.rating) - 1] += 1
        });
        let within = ratings.level_test(&context.resampling).ok();
        let participants = participants(&trial.answers);
        let is_complete = scores.iter().all(|scores| scores.len() == participants);
        let level_means = means(trial, &ratings, context.alpha);
        let top = estimate::ranking(&level_means)
            .first()
            .copied()
            .unwrap_or(0);
        let block = context.experiment.and_then(|experiment| {
            experiment
                .blocks
                .iter()
                .find(|block| block.id == trial.name.block)
        });
        Ok(Self {
            name: trial.name.clone(),
            levels: trial.levels.clone(),
            participants,
            scale_points: trial.scale_points,
            labels: match block.map(|block| &block.response) {
                Some(Response::Scale(labels)) if labels.len() == usize::from(points) => {
                    labels.clone()
                }
                _ => Vec::new(),
            },
            distribution,
            raters: scores.iter().map(Vec::len).collect(),
            test: within.or_else(|| anova::kruskal_wallis(&scores).ok()),
            is_between: within.is_none(),
            kendall_w: within
                .filter(|_| is_complete)
                .map(|test| test.statistic / (participants * (scores.len() - 1)) as f64),
            holm: Holm::default(),
            difference_ruled_out: ratings
                .difference_ruled_out(context.alpha.confidence())
                .ok()
                .or_else(|| estimate::widest_gap(&level_means)),
            top,
            top_mean: means(
                trial,
                &ratings,
                Alpha(context.alpha.0 / scores.len() as f64),
            )[top],
            means: level_means,
        })
    }

    fn json(&self) -> Value {
        let rest = json!({
            "n": self.distribution.iter().flatten().sum::<u64>(),
            "participants": self.participants,
            "levels": self.levels,
            "scale_points": self.scale_points,
            "distribution": self.distribution,
            "raters": self.raters,
            "means": estimate::json_list(&self.means),
            "highest": self.levels[self.top],
            "test": self.test.map(json::test),
            "test_name": self.test.map(|_| if self.is_between { "kruskal_wallis" } else { "friedman" }),
            "p_holm": self.holm.json(),
            "kendall_w": self.kendall_w,
            "difference_ruled_out": self.difference_ruled_out,
        });
        json::merged([self.name.json(), rest])
    }
}

struct RatingBlocks {
    alpha: Alpha,
    /// Each condition's ratings and then the pooled ones, and how the conditions compare.
    blocks: Vec<(Vec<Rated>, Option<Contrast>)>,
}

pub(super) fn analyse(blocks: &[&Block], context: &Context<'_>) -> Box<dyn Part> {
    let analyse_block = |block: &&Block| {
        let rated = block
            .all()
            .into_par_iter()
            .filter_map(|trial| Rated::new(trial, context).ok())
            .collect();
        let contrast = Contrast::of_conditions(block, &MEASURE, context, |pooled| {
            let scores = pooled.answers.iter().map(|answer| {
                (
                    answer.who(),
                    answer.condition.into(),
                    answer.level.into(),
                    answer.rating.into(),
                )
            });
            condition_score_test(
                block.trials.len(),
                pooled.levels.len(),
                scores,
                &context.resampling,
            )
        });
        (rated, contrast)
    };
    let mut blocks: Vec<(Vec<Rated>, _)> = blocks.par_iter().map(analyse_block).collect();
    let unpooled = blocks
        .iter_mut()
        .flat_map(|block| &mut block.0)
        .filter(|rated| !rated.name.is_pooled());
    Holm::adjust(unpooled.filter_map(|rated| Some((rated.test?.p, &mut rated.holm))));
    Contrast::adjust(blocks.iter_mut().flat_map(|block| &mut block.1));
    Box::new(RatingBlocks {
        alpha: context.alpha,
        blocks,
    })
}

impl Part for RatingBlocks {
    fn json(&self, report: &mut Object) {
        json::extend(
            report,
            json!({
                "ratings": self.blocks.iter().flat_map(|block| &block.0).map(Rated::json).collect::<Value>(),
                "ratings_dependence": self.blocks.iter().flat_map(|block| &block.1).map(Contrast::json).collect::<Value>(),
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        for (rated, contrast) in &self.blocks {
            let Some(overall) = rated.last() else {
                continue;
            };
            overall.find(self.alpha, document);
            document
                .results
                .extend(rated.iter().map(|rated| rated.table(self.alpha).into()));
            document
                .further
                .push(overall.chart_of_means(self.alpha).into());
            if let Some(contrast) = contrast {
                contrast.find(self.alpha, document);
                document.further.push(contrast.table(self.alpha).into());
            }
        }
        if !self.blocks.is_empty() {
            document.methods.push(wording::methods(
                self.blocks.iter().flat_map(|block| &block.0),
            ));
        }
    }
}
