//! Rating trials: each level's distribution and mean, compared within participants.

mod cells;
mod evening;
mod ranking;

use serde::Serialize;
use serde::ser::SerializeMap;
use shoal_stats::Error;
use shoal_stats::participants::{LevelFit, Ratings, Source};
use shoal_votes::{Kind, Level};

pub use self::cells::{Cell, Cells, Effect};
pub use self::ranking::Ranking;
use self::ranking::Scores;
use super::{AllBlocks, BlockResults, Blocks, KindAnalysis, has_other_winner, unpooled};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial, participants};
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::holm::Holm;
use crate::json::AnyTest;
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
    pub test: Option<AnyTest>,
    test_name: Option<&'static str>,
    /// Whether nobody rated two levels, so that the test compares different people.
    #[serde(skip)]
    pub is_between: bool,
    #[serde(flatten)]
    pub holm: Holm,
    pub kendall_w: Option<f64>,
    /// How far the highest mean lies above the runner-up's.
    pub lead_by: Option<Estimate>,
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

fn sourced(answers: &[Answer]) -> impl Iterator<Item = (Source, usize, f64)> + Clone {
    (answers.iter()).map(|answer| (answer.source(), answer.level.into(), answer.score()))
}

fn scores(trial: &Trial, answers: &[Answer]) -> Result<Scores, Error> {
    Scores::new(
        trial.levels.len(),
        sourced(answers),
        trial.scale,
        trial.shares_clips,
    )
}

/// How far people agree on the order of the levels, where each rated them all.
fn kendall_w(ratings: &Ratings, people: usize, context: &Context<'_>) -> Option<f64> {
    let friedman = ratings
        .level_test(&context.resampling.with_large_sample_above(0))
        .ok()?;
    let most = people * (ratings.participant_means().len() - 1);
    ratings
        .is_complete()
        .then(|| friedman.statistic / most as f64)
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
        let (scores, participants) = (scores(trial, &trial.answers)?, participants(&trial.answers));
        let (points, distribution) = distribution(trial);
        let all = Vec::from_iter(0..trial.levels.len());
        let (test, is_between) = (
            Self::test_of_levels(trial, &scores.fit, std::slice::from_ref(&all)),
            !scores.ratings.is_within_participants(),
        );
        let people = (!is_between).then_some(participants);
        let mut ranking = Ranking::new(&scores, &trial.levels, people, context);
        if let Some(test) = test {
            ranking.lead = ranking
                .lead
                .map(|lead| lead.or_main_test(trial.levels.len(), test.p));
        }
        let labels = context.columns.scale_labels.get(&trial.name.block);
        let differences = scores
            .fit
            .differences(&all, context.alpha.confidence())
            .unwrap_or_default();
        Ok(Self {
            name: trial.name.clone(),
            n: trial.answers.len() as u64,
            participants,
            levels: trial.levels.clone(),
            scale_points: trial.scale_points,
            scale: trial.scale,
            midpoint: trial.scale.map(|(low, high)| low.midpoint(high)),
            labels: match labels.map(Vec::as_slice) {
                Some(labels) if labels.len() == points.len() => labels.to_vec(),
                // A slider has labels only at its ends.
                Some([low, high]) if trial.scale_points.is_some_and(|points| points > 2) => {
                    let between = vec![String::new(); points.len().saturating_sub(2)];
                    [vec![low.clone()], between, vec![high.clone()]].concat()
                }
                _ => Vec::new(),
            },
            points,
            distribution,
            raters: scores
                .ratings
                .participant_means()
                .iter()
                .map(Vec::len)
                .collect(),
            lead_by: (ranking.lead.as_ref()).map(|lead| {
                Self::difference(
                    &scores.fit,
                    lead.winner.index,
                    lead.runner_up.index,
                    context.alpha,
                )
            }),
            ranking,
            test,
            test_name: test.map(|_| "anova"),
            is_between,
            holm: Holm::default(),
            kendall_w: kendall_w(&scores.ratings, participants, context),
            difference_ruled_out: estimate::furthest(&differences)
                .map(|gap| trial.scale.map_or(gap, |(low, high)| gap.min(high - low))),
            out_of_reach: OutOfReach::of_reversals(participants, context.alpha),
            means: scores.plain_means(context.alpha),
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

    fn prepare(trial: &mut Trial) {
        evening::even_out(trial);
    }

    fn fit(trial: &Trial, answers: &[Answer]) -> Result<LevelFit, Error> {
        LevelFit::of_ratings(trial.levels.len(), sourced(answers))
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
        scores(trial, answers).map_or(vec![None; trial.levels.len()], |scores| {
            scores.adjusted_means(context.alpha)
        })
    }

    fn scores_of(answer: Answer, _: usize) -> impl IntoIterator<Item = (u8, f64)> {
        [(answer.level, answer.rating)]
    }

    fn chance(_levels: usize) -> Option<f64> {
        None
    }

    fn as_share(trial: &Trial, difference: f64) -> Option<f64> {
        trial.scale.map(|(low, high)| difference / (high - low))
    }
}
