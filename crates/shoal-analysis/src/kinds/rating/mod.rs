//! Rating trials: each level's distribution and mean, compared within participants.

mod cells;
mod ranking;

use serde::Serialize;
use serde::ser::SerializeMap;
use shoal_stats::participants::Ratings;
use shoal_stats::{Error, Test};
use shoal_votes::{Kind, Level};

pub use self::cells::{Cell, Cells, Effect};
pub use self::ranking::Ranking;
use self::ranking::{adjusted_means, level_test};
use super::{AllBlocks, BlockResults, Blocks, KindAnalysis, has_other_winner, unpooled};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial, participants};
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::holm::Holm;
use crate::name::Name;
use crate::reach::OutOfReach;

/// The ratings under one condition, or under all.
#[derive(Serialize)]
pub struct Rated {
    #[serde(flatten)]
    pub name: Name,
    pub n: u64,
    pub participants: usize,
    pub levels: Vec<Level>,
    scale_points: Option<u8>,
    /// The scale's two ends, where they are known.
    pub scale: Option<(f64, f64)>,
    pub midpoint: Option<f64>,
    /// The scale's whole points, and any other rating that was given.
    pub points: Vec<f64>,
    /// Their labels, where the study is known.
    #[serde(skip)]
    pub labels: Vec<String>,
    /// For each level, how often each of the points was chosen.
    pub distribution: Vec<Vec<u64>>,
    /// For each level, how many people rated it.
    pub raters: Vec<usize>,
    pub means: Vec<Option<Estimate>>,
    #[serde(flatten)]
    pub ranking: Ranking,
    pub test: Option<Test>,
    test_name: Option<&'static str>,
    /// Whether nobody rated two levels, so that the test compares different people.
    #[serde(skip)]
    pub is_between: bool,
    #[serde(flatten)]
    pub holm: Holm,
    pub kendall_w: Option<f64>,
    pub difference_ruled_out: Option<f64>,
    pub out_of_reach: Option<OutOfReach>,
}

pub(super) fn ratings(trial: &Trial, answers: &[Answer]) -> Result<Ratings, Error> {
    Ratings::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into(), answer.rating)),
    )
}

/// The scale's whole points and any other rating that was given, and how often each level got each.
fn distribution(trial: &Trial) -> (Vec<f64>, Vec<Vec<u64>>) {
    let mut points: Vec<f64> = trial.answers.iter().map(|answer| answer.rating).collect();
    let (low, high) = trial.scale.unwrap_or((
        points.iter().copied().fold(1.0, f64::min),
        points.iter().copied().fold(f64::MIN, f64::max),
    ));
    let whole = (0..=101).map(|step| low.ceil() + f64::from(step));
    points.extend(whole.take_while(|&point| point <= high));
    points.sort_by(f64::total_cmp);
    points.dedup();
    let mut distribution = vec![vec![0; points.len()]; trial.levels.len()];
    for answer in &trial.answers {
        let point = points.partition_point(|&point| point < answer.rating);
        distribution[usize::from(answer.level)][point] += 1;
    }
    (points, distribution)
}

impl KindAnalysis for Rated {
    const KIND: Kind = Kind::Rating;
    const JSON_PREFIX: &str = "ratings_";
    const TESTS_EACH_SETTING: bool = true;
    const SCORE_FACTOR: f64 = 1.0;
    type OfBlock = Option<Cells>;

    fn blocks(all: &AllBlocks) -> &Blocks<Self> {
        &all.ratings
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let ratings = ratings(trial, &trial.answers)?;
        let (scores, participants) = (ratings.participant_means(), participants(&trial.answers));
        let (points, distribution) = distribution(trial);
        let (test, is_between) = (
            level_test(&ratings, context),
            !ratings.is_within_participants(),
        );
        let is_complete = scores.iter().all(|scores| scores.len() == participants);
        let ends = trial.scale.unwrap_or((f64::MIN, f64::MAX));
        let means = Vec::from_iter(
            scores
                .iter()
                .map(|scores| Estimate::mean(scores, context.alpha, ends)),
        );
        let people = (!is_between).then_some(participants);
        let mut ranking = Ranking::new(&ratings, &trial.levels, trial.scale, people, context);
        ranking.lead = ranking.lead.map(|lead| {
            // The test is of ranks, which may favour the level with the lower mean.
            let (above, below) = ratings.above_and_below(lead.winner.index, lead.runner_up.index);
            match test.filter(|_| above >= below) {
                Some(test) => lead.or_main_test(scores.len(), test.p),
                None => lead,
            }
        });
        let labels = context.columns.scale_labels.get(&trial.name.block);
        let ruled_out = ratings.difference_ruled_out(context.alpha.confidence());
        Ok(Self {
            name: trial.name.clone(),
            n: trial.answers.len() as u64,
            participants,
            levels: trial.levels.clone(),
            scale_points: trial.scale_points,
            scale: trial.scale,
            midpoint: trial.scale.map(|(low, high)| low.midpoint(high)),
            labels: (labels
                .filter(|labels| labels.len() == points.len())
                .cloned())
            .unwrap_or_default(),
            points,
            distribution,
            raters: scores.iter().map(Vec::len).collect(),
            ranking,
            test,
            test_name: test.map(|_| {
                if is_between {
                    "kruskal_wallis"
                } else {
                    "friedman"
                }
            }),
            is_between,
            holm: Holm::default(),
            kendall_w: (test.filter(|_| is_complete && !is_between))
                .map(|test| test.statistic / (participants * (scores.len() - 1)) as f64),
            difference_ruled_out: ruled_out.ok().or_else(|| estimate::widest_gap(&means)),
            out_of_reach: people.and_then(|people| {
                OutOfReach::of_orders(people, trial.levels.len(), context.alpha)
            }),
            means,
        })
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn conditions_disagree(each: &[Self], alpha: Alpha) -> bool {
        let leader = each.last().map(|pooled| &pooled.ranking.top.level);
        has_other_winner(
            each.iter().flat_map(|rated| &rated.ranking.lead),
            leader,
            alpha,
        )
    }

    fn of_block(block: &Block, _: &mut [Self], _: bool, context: &Context<'_>) -> Option<Cells> {
        Cells::new(block, context)
    }

    fn correct(family: &mut [BlockResults<Self>]) {
        Holm::adjust(unpooled(family).filter_map(|rated| Some((rated.test?.p, &mut rated.holm))));
    }

    fn conclusions(&self, alpha: Alpha) -> Vec<Conclusion> {
        let main = Outcome::of_test(self.test.map(|test| test.p), self.holm, alpha);
        let outcome = main.with_lead(self.ranking.lead.as_ref(), alpha);
        vec![Conclusion::new(&self.name, Topic::Preference, outcome)]
    }

    fn conclusions_of_block(block: &BlockResults<Self>, alpha: Alpha) -> Vec<Conclusion> {
        (block.of_block.as_ref()).map_or(Vec::new(), |cells| cells.conclusions(alpha))
    }

    fn serialize_lists<M: SerializeMap>(
        blocks: &Blocks<Self>,
        json: &mut M,
    ) -> Result<(), M::Error> {
        let cells = blocks.list.iter().flat_map(|block| &block.of_block);
        json.serialize_entry("ratings", &blocks.each())?;
        json.serialize_entry("ratings_cells", &Vec::from_iter(cells))
    }

    fn estimates(
        trial: &Trial,
        answers: &[Answer],
        context: &Context<'_>,
    ) -> Vec<Option<Estimate>> {
        ratings(trial, answers).map_or(vec![None; trial.levels.len()], |ratings| {
            adjusted_means(&ratings, trial.scale, context.alpha)
        })
    }

    fn group_test(
        trial: &Trial,
        group_of: &dyn Fn(usize) -> usize,
        context: &Context<'_>,
    ) -> Result<Test, Error> {
        ratings(trial, &trial.answers)?.group_test(group_of, &context.resampling)
    }

    fn scores_of(answer: Answer, _: usize) -> impl IntoIterator<Item = (u8, f64)> {
        [(answer.level, answer.rating)]
    }

    fn largest_difference(trial: &Trial, context: &Context<'_>) -> Option<f64> {
        let ratings = ratings(trial, &trial.answers).ok()?;
        ratings
            .difference_ruled_out(context.alpha.confidence())
            .ok()
    }

    fn as_share(trial: &Trial, difference: f64) -> Option<f64> {
        trial.scale.map(|(low, high)| difference / (high - low))
    }
}
