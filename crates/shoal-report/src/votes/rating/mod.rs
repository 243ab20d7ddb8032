//! Rating trials: each level's distribution and mean, compared within participants.

mod cells;
mod wording;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_stats::participants::{AdjustedMean, Ratings};
use shoal_stats::{Error, Test, anova};
use shoal_tables::Level;

use self::cells::Cells;
use super::Context;
use super::blocks::{Answer, Block, Trial, participants};
use super::contrast::{Contrast, Measure};
use super::holm::Holm;
use super::lead::Lead;
use super::name::Name;
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::{Conclusion, Outcome, Topic};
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
            adjusted_means(&ratings, trial.scale, context.alpha)
        })
    },
    group_test: |trial, answers, group_of, context| {
        ratings(trial, answers)?.group_test(group_of, &context.resampling)
    },
};

pub(super) fn ratings(trial: &Trial, answers: &[Answer]) -> Result<Ratings, Error> {
    Ratings::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into(), answer.rating)),
    )
}

fn plain_means(
    ratings: &Ratings,
    scale: Option<(f64, f64)>,
    alpha: Alpha,
) -> Vec<Option<Estimate>> {
    let mean =
        |scores: &Vec<f64>| Estimate::mean(scores, alpha, scale.unwrap_or((f64::MIN, f64::MAX)));
    ratings.participant_means().iter().map(mean).collect()
}

/// They allow for how generous each level's raters are.
fn adjusted_means(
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

/// Some things that were rated, such as levels, and how they compare.
struct Ranking {
    means: Vec<Option<Estimate>>,
    top: usize,
    /// Its mean, with an interval that allows for its having been picked from among the others.
    top_mean: Option<Estimate>,
    lead: Option<Lead>,
}

impl Ranking {
    fn new(ratings: &Ratings, scale: Option<(f64, f64)>, context: &Context<'_>) -> Self {
        let means = adjusted_means(ratings, scale, context.alpha);
        let ranked = estimate::ranking(&means);
        let top = ranked.first().copied().unwrap_or(0);
        let corrected = adjusted_means(
            ratings,
            scale,
            Alpha(context.alpha.0 / ranked.len().max(1) as f64),
        );
        Self {
            top_mean: corrected.get(top).copied().flatten(),
            lead: Lead::of(&ranked, context.alpha, |level, rival| {
                ratings.lead_test(level, rival, &context.resampling)
            }),
            means,
            top,
        }
    }
}

/// Friedman's test, or where different people rated the levels, Kruskal and Wallis's.
fn level_test(ratings: &Ratings, context: &Context<'_>) -> Option<Test> {
    match ratings.is_within_participants() {
        true => ratings.level_test(&context.resampling).ok(),
        false => anova::kruskal_wallis(&ratings.participant_means()).ok(),
    }
}

/// The ratings under one condition, or under all.
struct Rated {
    name: Name,
    levels: Vec<Level>,
    participants: usize,
    scale_points: Option<u8>,
    /// The scale's labels, where the study is known.
    labels: Vec<String>,
    scale: Option<(f64, f64)>,
    /// The scale's whole points, and any other rating that was given.
    points: Vec<f64>,
    /// For each level, how often each of those was chosen.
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
    ranking: Ranking,
}

impl Rated {
    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let ratings = ratings(trial, &trial.answers)?;
        let scores = ratings.participant_means();
        let mut points: Vec<f64> = trial.answers.iter().map(|answer| answer.rating).collect();
        let (low, high) = trial.scale.unwrap_or((
            points.iter().copied().fold(1.0, f64::min),
            points.iter().copied().fold(f64::MIN, f64::max),
        ));
        points.extend(
            (0..=101)
                .map(|step| low.ceil() + f64::from(step))
                .take_while(|&point| point <= high),
        );
        points.sort_by(f64::total_cmp);
        points.dedup();
        let mut distribution = vec![vec![0; points.len()]; trial.levels.len()];
        for answer in &trial.answers {
            distribution[usize::from(answer.level)]
                [points.partition_point(|&point| point < answer.rating)] += 1;
        }
        let (test, is_between) = (
            level_test(&ratings, context),
            !ratings.is_within_participants(),
        );
        let participants = participants(&trial.answers);
        let is_complete = scores.iter().all(|scores| scores.len() == participants);
        let level_means = plain_means(&ratings, trial.scale, context.alpha);
        let mut ranking = Ranking::new(&ratings, trial.scale, context);
        ranking.lead = ranking.lead.map(|lead| {
            // The test is of ranks, which may favour the level with the lower mean.
            let (above, below) = ratings.above_and_below(lead.winner, lead.runner_up);
            (test.filter(|_| above >= below))
                .map_or(lead, |test| lead.or_main_test(scores.len(), test.p))
        });
        let labels = context.labels.of_scale(&trial.name.block);
        Ok(Self {
            name: trial.name.clone(),
            levels: trial.levels.clone(),
            participants,
            scale_points: trial.scale_points,
            labels: labels
                .filter(|labels| labels.len() == points.len())
                .cloned()
                .unwrap_or_default(),
            scale: trial.scale,
            points,
            distribution,
            raters: scores.iter().map(Vec::len).collect(),
            test,
            is_between,
            kendall_w: test
                .filter(|_| is_complete && !is_between)
                .map(|test| test.statistic / (participants * (scores.len() - 1)) as f64),
            holm: Holm::default(),
            difference_ruled_out: ratings
                .difference_ruled_out(context.alpha.confidence())
                .ok()
                .or_else(|| estimate::widest_gap(&level_means)),
            ranking,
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
            "adjusted_means": estimate::json_list(&self.ranking.means),
            "points": self.points,
            "highest": self.levels[self.ranking.top],
            "lead": self.ranking.lead.map(|lead| lead.json(&self.levels)),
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
    blocks: Vec<RatingBlock>,
}

struct RatingBlock {
    /// Each condition's, then the pooled ones.
    rated: Vec<Rated>,
    contrast: Option<Contrast>,
    /// Where several settings are crossed, for each of them.
    by_setting: Vec<Contrast>,
    cells: Option<Cells>,
}

impl RatingBlock {
    /// The comparison of conditions, if they have different winners.
    fn disagreement(&self, alpha: Alpha) -> Option<&Contrast> {
        let overall = self.rated.last()?;
        let winners =
            (self.rated.iter()).map(|rated| rated.ranking.lead?.clear_winner(&rated.levels, alpha));
        let leader = Some(&overall.levels[overall.ranking.top]);
        (self.contrast.as_ref()).filter(|contrast| contrast.contradicts(leader, winners, alpha))
    }

    fn conclusions(&self, alpha: Alpha) -> Vec<Conclusion> {
        let Some((overall, conditions)) = self.rated.split_last() else {
            return Vec::new();
        };
        let conclude = |rated: &Rated| {
            let main = rated.holm.outcome(rated.test.map(|test| test.p), alpha);
            let outcome = Lead::outcome(rated.ranking.lead, main, &rated.levels, alpha);
            rated.name.conclude(Topic::Preference, outcome)
        };
        let mut conclusions = Vec::new();
        if self.disagreement(alpha).is_some() {
            conclusions.push(
                overall
                    .name
                    .conclude(Topic::Preference, Outcome::ConditionsDisagree),
            );
            conclusions.extend(conditions.iter().map(conclude));
        } else {
            conclusions.push(conclude(overall));
        }
        let contrasts = self.contrast.iter().chain(&self.by_setting);
        conclusions.extend(
            self.cells
                .iter()
                .flat_map(|cells| cells.conclusions(&overall.name, alpha)),
        );
        conclusions.extend(contrasts.map(|contrast| contrast.conclusion(alpha)));
        conclusions
    }
}

pub(super) fn analyse(blocks: &[&Block], context: &Context<'_>) -> Box<dyn Part> {
    let analyse_block = |block: &&Block| {
        let rated = block
            .all()
            .into_par_iter()
            .filter_map(|trial| Rated::new(trial, context).ok())
            .collect();
        RatingBlock {
            rated,
            contrast: Contrast::of_scores(block, &MEASURE, context),
            by_setting: block
                .by_each_key()
                .iter()
                .filter_map(|one| Contrast::of_scores(one, &MEASURE, context))
                .collect(),
            cells: Cells::new(block, context),
        }
    };
    let mut blocks: Vec<RatingBlock> = blocks.par_iter().map(analyse_block).collect();
    let unpooled = blocks
        .iter_mut()
        .flat_map(|block| &mut block.rated)
        .filter(|rated| !rated.name.is_pooled());
    Holm::adjust(unpooled.filter_map(|rated| Some((rated.test?.p, &mut rated.holm))));
    Contrast::adjust(blocks.iter_mut().flat_map(|block| &mut block.contrast));
    Contrast::adjust(blocks.iter_mut().flat_map(|block| &mut block.by_setting));
    Box::new(RatingBlocks {
        alpha: context.alpha,
        blocks,
    })
}

impl Part for RatingBlocks {
    fn conclusions(&self) -> Vec<Conclusion> {
        self.blocks
            .iter()
            .flat_map(|block| block.conclusions(self.alpha))
            .collect()
    }

    fn json(&self, report: &mut Object) {
        json::extend(
            report,
            json!({
                "ratings": self.blocks.iter().flat_map(|block| &block.rated).map(Rated::json).collect::<Value>(),
                "ratings_dependence": self.blocks.iter().flat_map(|block| &block.contrast).map(Contrast::json).collect::<Value>(),
                "ratings_dependence_by_setting": self.blocks.iter().flat_map(|block| &block.by_setting).map(Contrast::json).collect::<Value>(),
                "ratings_cells": self.blocks.iter().flat_map(|block| &block.cells).map(Cells::json).collect::<Value>(),
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        for block in &self.blocks {
            let RatingBlock {
                rated,
                contrast,
                by_setting,
                cells,
            } = block;
            let Some(overall) = rated.last() else {
                continue;
            };
            let disagreement = block.disagreement(self.alpha);
            match disagreement {
                Some(contrast) => contrast.find_disagreement(document),
                None => overall.find(self.alpha, document),
            }
            if let Some(cells) = cells {
                cells.write(overall, self.alpha, document);
            }
            wording::summarise(rated, self.alpha, document);
            document
                .tables
                .extend(rated.iter().map(|rated| rated.table(self.alpha).into()));
            for one in by_setting {
                match cells {
                    Some(cells) => cells.find_interaction(one, self.alpha, document),
                    None => one.find(self.alpha, document),
                }
            }
            let is_said = by_setting
                .iter()
                .any(|one| one.test.is_some_and(|test| self.alpha.rejects(test.p)));
            if let Some(contrast) = contrast {
                if disagreement.is_none() && !is_said {
                    match cells
                        .as_ref()
                        .filter(|cells| cells.tests().next().is_some())
                    {
                        Some(cells) => cells.find_interaction(contrast, self.alpha, document),
                        None => contrast.find(self.alpha, document),
                    }
                }
                document.further.extend(
                    [contrast]
                        .into_iter()
                        .chain(by_setting)
                        .map(|one| one.table(self.alpha).into()),
                );
            }
        }
        if !self.blocks.is_empty() {
            document.methods.push(wording::methods(&self.blocks));
        }
    }
}
