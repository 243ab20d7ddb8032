//! Detect trials: whether each simulation could be told from the recording.

use serde::Serialize;
use serde::ser::SerializeMap;
use shoal_stats::participants::{Detection, LevelFit};
use shoal_stats::{Error, Interval, Test};
use shoal_votes::{Kind, Level, Plan};

use super::{AllBlocks, BlockResults, Blocks, KindAnalysis};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial};
use crate::context::Context;
use crate::estimate::Estimate;
use crate::holm::Holm;
use crate::json::AnyTest;
use crate::name::Name;
use crate::reach::OutOfReach;
use crate::table::IndexedVote;

/// The simulations' scores under one condition, or under all.
pub struct Detections {
    pub name: Name,
    pub has_stand_in: bool,
    /// How near a half a share correct must be shown to lie.
    pub margin: f64,
    pub each: Vec<Score>,
}

/// One simulation against the recording.
#[derive(Serialize)]
pub struct Score {
    #[serde(flatten)]
    pub name: Name,
    pub level: Level,
    pub n: u64,
    pub participants: usize,
    /// Each person's right answers, and all their answers.
    #[serde(skip)]
    pub people: Vec<(u64, u64)>,
    pub correct: Interval,
    pub d_prime: Interval,
    pub test: AnyTest,
    #[serde(flatten)]
    pub holm: Holm,
    pub spread: Option<Test>,
    pub spread_holm: Holm,
    pub out_of_reach: Option<OutOfReach>,
    margin: f64,
    pub verdict: Verdict,
    pub(crate) stand_in: bool,
    /// Whether the recording nearly always stood on one side.
    #[serde(skip)]
    pub is_confounded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    ToldApart,
    TakenForReal,
    Split,
    NotToldApart,
    Undecided,
}

/// Whether some simulations of a block were spotted more often than others.
#[derive(Serialize)]
pub struct BetweenLevels {
    block: String,
    pub test: AnyTest,
}

fn detection(answers: &[Answer], level: usize) -> Result<Detection, Error> {
    let own = answers
        .iter()
        .filter(|answer| usize::from(answer.level) == level);
    Detection::new(own.map(|answer| (answer.who(), answer.rating > 0.0)))
}

/// For each level, the share of some answers that are right, or that are yes.
pub(super) fn shares_of_hits<K: KindAnalysis>(
    trial: &Trial,
    answers: &[Answer],
    alpha: Alpha,
) -> Vec<Option<Estimate>> {
    if trial.needs_fit() {
        return super::estimates_of_fit::<K>(trial, answers, alpha, (0.0, 1.0));
    }
    let share = |level| detection(answers, level)?.share_correct(alpha.confidence());
    Vec::from_iter((0..trial.levels.len()).map(|level| share(level).ok().map(Into::into)))
}

impl Score {
    /// `fit` is given where the tests over participants alone would be wrong.
    fn new(
        trial: &Trial,
        level: usize,
        fit: Option<&LevelFit>,
        margin: f64,
        context: &Context<'_>,
    ) -> Result<Self, Error> {
        let (alpha, detection) = (context.alpha, detection(&trial.answers, level)?);
        let of_fit = |fit: &LevelFit| {
            let correct = Estimate::of_fit(fit, level, alpha, (0.0, 1.0)).interval?;
            Some((correct, fit.test_against(level, 0.5).ok()?.into()))
        };
        let (correct, test) = match fit.and_then(of_fit) {
            Some(found) => found,
            None => {
                let correct = detection.share_correct(alpha.confidence())?;
                let statistic = Some(correct.estimate - 0.5);
                (
                    correct,
                    AnyTest {
                        statistic,
                        ..detection.test(&context.resampling)?.into()
                    },
                )
            }
        };
        let people = detection.scores();
        Ok(Self {
            name: trial.name.clone(),
            level: trial.levels[level].clone(),
            n: people.iter().map(|(_, answers)| answers).sum(),
            participants: people.len(),
            people: people.to_vec(),
            correct,
            d_prime: detection.d_prime(correct),
            test,
            holm: Holm::default(),
            spread: detection.spread_test(&context.resampling).ok(),
            spread_holm: Holm::default(),
            out_of_reach: OutOfReach::of_reversals(people.len(), alpha),
            margin,
            verdict: Verdict::Undecided,
            stand_in: trial.has_stand_in,
            is_confounded: trial.is_confounded(level),
        })
    }
}

/// The scores over all conditions of each block.
fn overall(family: &mut [BlockResults<Detections>]) -> impl Iterator<Item = &mut Score> {
    let last = family.iter_mut().filter_map(|block| block.each.last_mut());
    last.flat_map(|detections| &mut detections.each)
}

impl KindAnalysis for Detections {
    const KIND: Kind = Kind::Detect;
    const JSON_PREFIX: &str = "detections_";
    const SCORE_FACTOR: f64 = 100.0;
    type OfBlock = Option<BetweenLevels>;

    fn blocks(all: &AllBlocks) -> &Blocks<Self> {
        &all.detections
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let margin = context.margin.unwrap_or(Plan::DEFAULT_MARGIN);
        let fit = trial
            .needs_fit()
            .then(|| Self::fit(trial, &trial.answers))
            .transpose()?;
        let score = |level| Score::new(trial, level, fit.as_ref(), margin, context);
        Ok(Self {
            name: trial.name.clone(),
            has_stand_in: trial.has_stand_in,
            margin,
            each: (0..trial.levels.len()).flat_map(score).collect(),
        })
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn conditions_disagree(_: &[Self], _: Alpha) -> bool {
        false
    }

    fn of_block(block: &Block, _: &mut [Self], _: bool, context: &Context<'_>) -> Self::OfBlock {
        let overall = &block.overall()[0];
        let is_compared = |&level: &usize| Some(&overall.levels[level]) != context.control;
        let levels = Vec::from_iter((0..overall.levels.len()).filter(is_compared));
        let fit = Self::fit(overall, &overall.answers).ok()?;
        Some(BetweenLevels {
            block: block.id().to_owned(),
            test: fit.test_equal(&[levels]).ok()?.into(),
        })
    }

    fn correct(family: &mut [BlockResults<Self>]) {
        Holm::adjust(overall(family).map(|score| (score.test.p, &mut score.holm)));
        Holm::adjust(
            overall(family).filter_map(|score| Some((score.spread?.p, &mut score.spread_holm))),
        );
    }

    fn serialize_lists<M: SerializeMap>(
        blocks: &Blocks<Self>,
        json: &mut M,
    ) -> Result<(), M::Error> {
        let split = || {
            blocks
                .list
                .iter()
                .filter_map(|block| block.each.split_last())
        };
        let overall = split().flat_map(|(overall, _)| &overall.each);
        let by_condition = split()
            .flat_map(|(_, conditions)| conditions)
            .flat_map(|condition| &condition.each);
        let between_levels = blocks.list.iter().flat_map(|block| &block.of_block);
        json.serialize_entry("detections", &Vec::from_iter(overall))?;
        json.serialize_entry("detections_by_condition", &Vec::from_iter(by_condition))?;
        json.serialize_entry("detections_between_levels", &Vec::from_iter(between_levels))
    }

    fn estimates(
        trial: &Trial,
        answers: &[Answer],
        context: &Context<'_>,
    ) -> Vec<Option<Estimate>> {
        shares_of_hits::<Self>(trial, answers, context.alpha)
    }

    fn scores_of(answer: Answer, _: usize) -> impl IntoIterator<Item = (u8, f64)> {
        [(answer.level, answer.rating)]
    }

    fn chance(_levels: usize) -> Option<f64> {
        Some(0.5)
    }

    fn as_share(_trial: &Trial, difference: f64) -> Option<f64> {
        Some(difference)
    }

    fn outcome_of_vote(_chosen: Level, vote: &IndexedVote) -> Option<Level> {
        Some(Level::plain(if vote.correct? { "right" } else { "wrong" }))
    }
}
