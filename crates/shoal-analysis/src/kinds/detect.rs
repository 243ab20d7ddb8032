//! Detect trials: whether each simulation could be told from the recording.

use serde::Serialize;
use serde::ser::SerializeMap;
use shoal_stats::participants::Detection;
use shoal_stats::{Error, Interval, Test};
use shoal_votes::{Kind, Level, Plan};

use super::rating::ratings;
use super::{AllBlocks, BlockResults, Blocks, KindAnalysis};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial};
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::context::{Context, FEWEST_PEOPLE};
use crate::estimate::Estimate;
use crate::holm::Holm;
use crate::json::AnyTest;
use crate::name::Name;
use crate::reach::OutOfReach;

/// The simulations' scores under one condition, or under all.
pub struct Detections {
    pub name: Name,
    pub has_stand_in: bool,
    /// How near a half a share correct must be shown to lie.
    pub margin: f64,
    pub is_margin_stated: bool,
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
    #[serde(skip)]
    pub is_within_margin: bool,
    pub verdict: Verdict,
    stand_in: bool,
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
    pub test: Test,
}

fn detection(answers: &[Answer], level: usize) -> Result<Detection, Error> {
    let own = answers
        .iter()
        .filter(|answer| usize::from(answer.level) == level);
    Detection::new(own.map(|answer| (answer.who(), answer.rating > 0.0)))
}

impl Score {
    fn new(trial: &Trial, level: usize, margin: f64, context: &Context<'_>) -> Result<Self, Error> {
        let (alpha, detection) = (context.alpha, detection(&trial.answers, level)?);
        let correct = detection.share_correct(alpha.confidence(), &context.resampling)?;
        let (p, people) = (detection.test(&context.resampling)?, detection.scores());
        let spread = detection.spread_test(&context.resampling).ok();
        let is_within_margin = 0.5 - margin < correct.low && correct.high < 0.5 + margin;
        let is_confounded = trial.fixed_place(level).is_some();
        let verdict = match alpha.rejects(p) {
            true if correct.estimate > 0.5 => Verdict::ToldApart,
            true => Verdict::TakenForReal,
            false if spread.is_some_and(|test| alpha.rejects(test.p)) => Verdict::Split,
            false if is_within_margin && people.len() >= FEWEST_PEOPLE && !is_confounded => {
                Verdict::NotToldApart
            }
            false => Verdict::Undecided,
        };
        Ok(Self {
            name: trial.name.clone(),
            level: trial.levels[level].clone(),
            n: people.iter().map(|(_, answers)| answers).sum(),
            participants: people.len(),
            people: people.to_vec(),
            correct,
            d_prime: detection.d_prime(correct),
            test: AnyTest {
                statistic: Some(correct.estimate - 0.5),
                df: None,
                p,
            },
            holm: Holm::default(),
            spread,
            spread_holm: Holm::default(),
            out_of_reach: OutOfReach::of_reversals(people.len(), alpha),
            margin,
            is_within_margin,
            verdict,
            stand_in: trial.has_stand_in,
            is_confounded,
        })
    }

    fn outcome(&self, alpha: Alpha) -> Outcome {
        let (outcome, holm) = match self.verdict {
            _ if self.is_confounded => return Outcome::Confounded,
            Verdict::NotToldApart => return Outcome::Equivalent,
            Verdict::Undecided => return Outcome::Undecided,
            Verdict::ToldApart => (Outcome::ToldApart, self.holm),
            Verdict::TakenForReal => (Outcome::TakenForReal, self.holm),
            Verdict::Split => (Outcome::Split, self.spread_holm),
        };
        match holm.survives(alpha) {
            Some(false) => Outcome::Tentative,
            _ => outcome,
        }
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
    const HAS_OWN_VERDICT_ON_MARGIN: bool = true;
    const SCORE_FACTOR: f64 = 100.0;
    type OfBlock = Option<BetweenLevels>;

    fn blocks(all: &AllBlocks) -> &Blocks<Self> {
        &all.detections
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let margin = context.margin.unwrap_or(Plan::DEFAULT_MARGIN);
        let score = |level| Score::new(trial, level, margin, context);
        Ok(Self {
            name: trial.name.clone(),
            has_stand_in: trial.has_stand_in,
            margin,
            is_margin_stated: context.margin.is_some(),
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
        let scores = ratings(overall, &overall.answers).ok()?;
        Some(BetweenLevels {
            block: block.id().to_owned(),
            test: scores.level_test(&context.resampling).ok()?,
        })
    }

    fn correct(family: &mut [BlockResults<Self>]) {
        Holm::adjust(overall(family).map(|score| (score.test.p, &mut score.holm)));
        Holm::adjust(
            overall(family).filter_map(|score| Some((score.spread?.p, &mut score.spread_holm))),
        );
    }

    fn conclusions(&self, alpha: Alpha) -> Vec<Conclusion> {
        let conclude = |score: &Score| {
            Conclusion::new(
                &self.name,
                Topic::Detection(score.level.clone()),
                score.outcome(alpha),
            )
        };
        self.each.iter().map(conclude).collect()
    }

    fn conclusions_of_block(block: &BlockResults<Self>, alpha: Alpha) -> Vec<Conclusion> {
        let p = block.of_block.as_ref().map(|between| between.test.p);
        let outcome = Outcome::of_test(p, Holm::default(), alpha);
        Vec::from_iter(
            (block.each.last())
                .map(|overall| Conclusion::new(&overall.name, Topic::DetectionRates, outcome)),
        )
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
        let share = |level| {
            detection(answers, level)?
                .share_correct(context.alpha.confidence(), &context.resampling)
        };
        Vec::from_iter((0..trial.levels.len()).map(|level| share(level).ok().map(Into::into)))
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

    fn largest_difference(_: &Trial, _: &Context<'_>) -> Option<f64> {
        None
    }

    fn as_share(_trial: &Trial, difference: f64) -> Option<f64> {
        Some(difference)
    }

    fn outcome_of_vote(_chosen: Level, is_correct: Option<bool>) -> Option<Level> {
        Some(Level::plain(if is_correct? { "right" } else { "wrong" }))
    }
}
