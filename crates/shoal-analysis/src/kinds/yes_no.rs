//! Yes-no trials: each level's share of yes, and over numeric levels the threshold.

use serde::Serialize;
use shoal_stats::participants::{Crossing, LevelFit, PsychometricCurve};
use shoal_stats::{Error, Interval};
use shoal_votes::{Kind, Level};

use super::detect::shares_of_hits;
use super::{AllBlocks, BlockResults, Blocks, KindAnalysis, has_other_winner, unpooled};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial, participants};
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::holm::Holm;
use crate::json::AnyTest;
use crate::lead::{self, Lead};
use crate::name::Name;
use crate::reach::OutOfReach;
use crate::table::IndexedVote;

/// The answers under one condition, or under all.
#[derive(Serialize)]
pub struct YesShares {
    #[serde(flatten)]
    pub name: Name,
    pub n: u64,
    pub participants: usize,
    pub levels: Vec<Level>,
    /// For each level, its number of answers.
    pub answers: Vec<u64>,
    /// For each level, the mean of the people's shares of yes.
    pub shares: Vec<Option<Estimate>>,
    /// Whether any levels differ.
    pub test: Option<AnyTest>,
    #[serde(flatten)]
    pub holm: Holm,
    pub lead: Option<Lead>,
    pub out_of_reach: Option<OutOfReach>,
    /// None unless three or more levels are numbers.
    #[serde(flatten)]
    pub curve: Option<Curve>,
    /// What the button for yes said, where the study is known.
    #[serde(skip)]
    pub yes_label: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Curve {
    /// The level at which half the answers are yes.
    pub threshold: Option<Interval>,
    /// The change in the share of yes there, for each unit of the level.
    pub slope: Option<Interval>,
    /// Why there is no threshold, if there is none.
    #[serde(rename = "no_threshold_because")]
    pub obstacle: Option<NoThreshold>,
    #[serde(rename = "rising")]
    pub is_rising: bool,
    pub lapses: [f64; 2],
    #[serde(rename = "log_scale")]
    pub is_logarithmic: bool,
    /// Whether the numeric levels differ.
    #[serde(skip)]
    pub test: Option<AnyTest>,
    #[serde(skip)]
    pub fitted: PsychometricCurve,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoThreshold {
    TooFewPeople,
    /// The levels' shares do not clearly differ, so a curve through them would follow noise.
    NoClearChange,
    OutOfRange,
    NotSteady,
}

impl Curve {
    fn new(trial: &Trial, answers: &[Answer], fit: &LevelFit, alpha: Alpha) -> Option<Self> {
        let numeric = |level: usize| {
            let own = answers
                .iter()
                .filter(|answer| usize::from(answer.level) == level);
            Some((level, trial.levels[level].number()?, own.count() as u64))
        };
        let levels = trial
            .simulated_levels()
            .map(numeric)
            .collect::<Option<Vec<_>>>()?;
        let fitted = PsychometricCurve::new(fit, &levels).ok()?;
        let test = YesShares::test_of_levels(trial, fit, &[trial.simulated_levels().collect()]);
        let changes = test.map(|test| alpha.rejects(test.p));
        let (threshold, slope, obstacle) = match (changes, fitted.crossing(fit, alpha.confidence()))
        {
            (Some(false), _) => (None, None, Some(NoThreshold::NoClearChange)),
            (None, _) | (_, Err(_)) => (None, None, Some(NoThreshold::TooFewPeople)),
            (_, Ok(Crossing::OutOfRange)) => (None, None, Some(NoThreshold::OutOfRange)),
            (_, Ok(Crossing::NotSteady)) => (None, None, Some(NoThreshold::NotSteady)),
            (_, Ok(Crossing::At { threshold, slope })) => (Some(threshold), slope, None),
        };
        Some(Self {
            threshold,
            slope,
            obstacle,
            is_rising: fitted.is_rising(),
            lapses: fitted.lapses(),
            is_logarithmic: fitted.is_logarithmic(),
            test,
            fitted,
        })
    }
}

impl KindAnalysis for YesShares {
    const KIND: Kind = Kind::YesNo;
    const JSON_PREFIX: &str = "yes_no_";
    const SCORE_FACTOR: f64 = 100.0;
    type OfBlock = ();

    fn blocks(all: &AllBlocks) -> &Blocks<Self> {
        &all.yes_shares
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let (alpha, people) = (context.alpha, participants(&trial.answers));
        let (fit, fits) = (Self::fit(trial, &trial.answers)?, Self::fits(trial));
        let shares = Self::estimates(trial, &trial.answers, context);
        let test = Self::test_of_levels(trial, &fit, &[(0..trial.levels.len()).collect()]);
        let lead = Lead::of(
            &trial.levels,
            &estimate::ranking(&shares),
            Some(people),
            alpha,
            |level, rival| lead::test_in(fits.between(level, rival).unwrap_or(&fit), level, rival),
        );
        let labels = context.columns.scale_labels.get(&trial.name.block);
        Ok(Self {
            name: trial.name.clone(),
            n: trial.answers.len() as u64,
            participants: people,
            levels: trial.levels.clone(),
            answers: trial.totals.clone(),
            shares,
            test,
            holm: Holm::default(),
            lead,
            out_of_reach: OutOfReach::of_reversals(people, alpha),
            curve: Curve::new(trial, &trial.answers, &fit, alpha),
            yes_label: labels.and_then(|labels| labels.first().cloned()),
        })
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn conditions_disagree(each: &[Self], alpha: Alpha) -> bool {
        let Some(pooled) = each.last() else {
            return false;
        };
        if pooled.curve.is_some() {
            // Each condition then has a threshold of its own.
            return true;
        }
        let leader = pooled.lead.as_ref().map(|lead| &lead.winner.level);
        has_other_winner(each.iter().flat_map(|shares| &shares.lead), leader, alpha)
    }

    fn of_block(_: &Block, _: &mut [Self], _: bool, _: &Context<'_>) {}

    fn correct(family: &mut [BlockResults<Self>]) {
        Holm::adjust(unpooled(family).filter_map(|own| Some((own.test?.p, &mut own.holm))));
    }

    fn estimates(
        trial: &Trial,
        answers: &[Answer],
        context: &Context<'_>,
    ) -> Vec<Option<Estimate>> {
        shares_of_hits::<Self>(trial, answers, context.alpha)
    }

    fn threshold_of(trial: &Trial, answers: &[Answer], context: &Context<'_>) -> Option<Interval> {
        Curve::new(
            trial,
            answers,
            &Self::fit(trial, answers).ok()?,
            context.alpha,
        )?
        .threshold
    }

    fn scores_of(answer: Answer, _: usize) -> impl IntoIterator<Item = (u8, f64)> {
        [(answer.level, answer.rating)]
    }

    fn chance(_levels: usize) -> Option<f64> {
        None
    }

    fn as_share(_trial: &Trial, difference: f64) -> Option<f64> {
        Some(difference)
    }

    fn outcome_of_vote(_chosen: Level, vote: &IndexedVote) -> Option<Level> {
        Some(Level::plain(if vote.is_yes? { "yes" } else { "no" }))
    }
}
