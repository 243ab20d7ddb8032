//! Pair trials: Bradley-Terry and Thurstone scales, or with grades and ties the cumulative logit model.

use serde::Serialize;
use serde::ser::SerializeMap;
use shoal_stats::participants::{
    Comparisons, GradedAnswer, GradedScale, LevelFit, Ratings, ScaleIntervals,
};
use shoal_stats::scaling::Model;
use shoal_stats::{Error, Method, PValue, Test};
use shoal_votes::{Kind, Level};

use super::{AllBlocks, BlockResults, Blocks, Fits, KindAnalysis, has_other_winner, unpooled};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial, participants};
use crate::context::Context;
use crate::estimate::{self, Estimate};
use crate::holm::Holm;
use crate::json::{self, AnyTest};
use crate::lead::{self, Lead};
use crate::name::Name;
use crate::reach::OutOfReach;

/// A value on the scale has no bounds.
const ANY_VALUE: (f64, f64) = (f64::MIN, f64::MAX);

/// The comparisons under one condition, or under all.
#[derive(Serialize)]
pub struct Scaled {
    #[serde(flatten)]
    pub name: Name,
    pub n: u64,
    /// Unknown for totals.
    pub participants: Option<usize>,
    pub levels: Vec<Level>,
    pub wins: Vec<Vec<u64>>,
    pub bradley_terry: Scale,
    /// None for graded pairs.
    pub thurstone: Option<Scale>,
    /// None for plain pairs.
    pub grades: Option<Grades>,
    /// For each level, the number of the set that pairs link it to.
    pub components: Vec<usize>,
    /// Whether half a win was added to each side, since no finite scale fits best.
    #[serde(rename = "smoothed")]
    pub is_smoothed: bool,
    /// None if the highest levels tie.
    highest: Option<Level>,
    /// All that tie for the highest.
    #[serde(skip)]
    pub(crate) leaders: Vec<Level>,
    /// It needs one chain of pairs that links all the levels. Each person weighs the same in it.
    pub lead: Option<Lead>,
    /// Whether the winner hardly ever changed sides.
    #[serde(skip)]
    pub is_confounded: bool,
    /// The winner's chance against the runner-up.
    pub chance_over_runner_up: Option<Estimate>,
    pub test: AnyTest,
    #[serde(flatten)]
    pub holm: Holm,
    pub out_of_reach: Option<OutOfReach>,
    /// The levels of each linked set, highest first.
    #[serde(skip)]
    pub rankings: Vec<Vec<usize>>,
    /// For each level, the chance that the highest of its set is preferred to it.
    pub chances: Vec<f64>,
    /// The largest chance of one level over another that the intervals allow.
    pub chance_ruled_out: Option<f64>,
}

/// What graded pairs have besides their wins.
#[derive(Serialize)]
pub struct Grades {
    /// For each level, how often it got each number of steps from the middle, from the worst loss up.
    pub counts: Vec<Vec<u64>>,
    /// Those steps.
    pub steps: Vec<i8>,
    /// How many answers were ties.
    pub ties: u64,
    /// The difference in value at which each grade that was given passes into the next.
    cuts: Vec<f64>,
}

impl Grades {
    fn new(trial: &Trial, cuts: Vec<f64>) -> Self {
        let grades = || trial.answers.iter().map(|answer| answer.rating as i8);
        let ties = grades().filter(|&grade| grade == 0).count() as u64;
        let points = trial.scale_points.unwrap_or(0) as i8;
        let most = grades().fold(points / 2, i8::max);
        let steps =
            Vec::from_iter((-most..=most).filter(|&step| step != 0 || ties > 0 || points % 2 == 1));
        let mut counts = vec![vec![0; steps.len()]; trial.levels.len()];
        for (answer, grade) in trial.answers.iter().zip(grades()) {
            for (level, own) in [(answer.level, grade), (answer.rival, -grade)] {
                counts[usize::from(level)][steps.partition_point(|&step| step < own)] += 1;
            }
        }
        Self {
            counts,
            steps,
            ties,
            cuts,
        }
    }
}

#[derive(Serialize)]
pub struct Scale {
    values: Vec<f64>,
    standard_errors: Vec<f64>,
    log_likelihood: f64,
    /// None for a level that was never shown.
    pub intervals: Vec<Option<Estimate>>,
    #[serde(flatten, serialize_with = "json::interval_method")]
    pub method: Option<Method>,
}

impl From<ScaleIntervals> for Scale {
    fn from(fitted: ScaleIntervals) -> Self {
        Self {
            intervals: estimates(&fitted),
            values: fitted.scale.values,
            standard_errors: fitted.scale.standard_errors,
            log_likelihood: fitted.scale.log_likelihood,
            method: fitted.method,
        }
    }
}

fn comparisons(trial: &Trial, answers: &[Answer]) -> Result<Comparisons, Error> {
    Comparisons::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into(), answer.rival.into())),
    )
}

fn graded_scale(trial: &Trial, answers: &[Answer]) -> Result<GradedScale, Error> {
    let graded = |answer: &Answer| {
        let own = GradedAnswer {
            winner: answer.level.into(),
            loser: answer.rival.into(),
            is_left: (trial.modelled_place(answer, answer.level)).map(|place| place == 0),
            grade: answer.rating as u8,
        };
        (answer.source(), own)
    };
    GradedScale::new(trial.levels.len(), answers.iter().map(graded))
}

/// How often each level was preferred to each other, by any grade.
fn wins(trial: &Trial) -> Vec<Vec<u64>> {
    let mut wins = vec![vec![0; trial.levels.len()]; trial.levels.len()];
    for answer in trial.answers.iter().filter(|answer| answer.rating > 0.0) {
        wins[usize::from(answer.level)][usize::from(answer.rival)] += 1;
    }
    wins
}

/// None for a level that was never shown.
fn estimates(fitted: &ScaleIntervals) -> Vec<Option<Estimate>> {
    let components = &fitted.scale.components;
    let was_shown = |level: usize| {
        components
            .iter()
            .filter(|&&other| other == components[level])
            .count()
            > 1
    };
    let estimate = |(level, &value)| {
        was_shown(level).then(|| Estimate {
            value,
            interval: fitted.intervals.get(level).copied(),
        })
    };
    fitted
        .scale
        .values
        .iter()
        .enumerate()
        .map(estimate)
        .collect()
}

impl KindAnalysis for Scaled {
    const KIND: Kind = Kind::Pair;
    const JSON_PREFIX: &str = "pairs_";
    const NO_DIFFERENCE: f64 = 0.5;
    const SCORE_FACTOR: f64 = 100.0;
    type OfBlock = ();

    fn blocks(all: &AllBlocks) -> &Blocks<Self> {
        &all.pairs
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let (alpha, comparisons) = (context.alpha, comparisons(trial, &trial.answers)?);
        let scale = |model| comparisons.scale(model, alpha.confidence(), &context.resampling);
        let GradedScale {
            fit,
            scale: graded,
            cuts,
            ..
        } = graded_scale(trial, &trial.answers)?;
        let (components, is_smoothed) = (graded.components, graded.is_smoothed);
        let mut bradley_terry = match trial.is_graded {
            true => Scale {
                values: graded.values,
                standard_errors: graded.standard_errors,
                log_likelihood: graded.log_likelihood,
                intervals: Vec::new(),
                method: None,
            },
            false => scale(Model::BradleyTerry)?.into(),
        };
        if trial.needs_fit() {
            bradley_terry.values = fit.values().to_vec();
            bradley_terry.intervals = estimate::all_of_fit(&fit, alpha, ANY_VALUE);
            bradley_terry.method = Some(Method::LargeSample);
        }
        let mut rankings = vec![Vec::new(); components.iter().max().map_or(0, |last| last + 1)];
        for level in estimate::ranking(&bradley_terry.intervals) {
            rankings[components[level]].push(level);
        }
        let chance = |level: usize| {
            let values = &bradley_terry.values;
            let top = rankings[components[level]].first();
            top.map_or(0.5, |&top| {
                Model::BradleyTerry.chance(values[top] - values[level])
            })
        };
        let differences: Result<Vec<_>, _> = (rankings.iter())
            .map(|set| fit.differences(set, alpha.confidence()))
            .collect();
        let widest = estimate::furthest(differences.iter().flatten().flatten());
        let of_fit = trial
            .needs_fit()
            .then(|| Self::test_of_levels(trial, &fit, &rankings))
            .flatten();
        // That permutation test knows no ties, so graded pairs that allow no fit allow no test.
        let of_fit = of_fit.or(trial.is_graded.then(|| PValue::ONE.into()));
        let test =
            of_fit.unwrap_or_else(|| comparisons.preference_test(&context.resampling).into());
        // Each person weighs the same in the fit, and so in who wins.
        let values = fit.values().iter().filter(|_| rankings.len() == 1);
        let values = Vec::from_iter(values.map(|&value| Some(value.into())));
        let leaders = Vec::from_iter(
            estimate::highest(&values)
                .into_iter()
                .map(|level| trial.levels[level].clone()),
        );
        let participants = context.has_people.then(|| participants(&trial.answers));
        let wins = wins(trial);
        let fits = Fits([Self::fit_without_clips(trial), Some(fit.clone())]);
        let lead = Lead::of(
            &trial.levels,
            &estimate::ranking(&values),
            participants,
            alpha,
            |level, rival| match of_fit {
                // The scale can put a level above one that it mostly lost to.
                _ if !trial.models_places && wins[level][rival] < wins[rival][level] => {
                    Ok(PValue::ONE)
                }
                Some(_) => lead::test_in(fits.between(level, rival).unwrap_or(&fit), level, rival),
                None => comparisons.lead_test(level, rival, &context.resampling),
            },
        );
        Ok(Self {
            name: trial.name.clone(),
            n: trial.answers.len() as u64,
            participants,
            levels: trial.levels.clone(),
            wins,
            is_smoothed,
            highest: leaders.first().filter(|_| leaders.len() == 1).cloned(),
            leaders,
            is_confounded: (lead.as_ref())
                .is_some_and(|lead| trial.is_confounded(lead.winner.index)),
            chance_over_runner_up: (lead.as_ref()).and_then(|lead| {
                let (winner, next) = (lead.winner.index, lead.runner_up.index);
                Some(Self::difference(
                    fits.between(winner, next)?,
                    winner,
                    next,
                    alpha,
                ))
            }),
            lead: lead.map(|lead| lead.or_main_test(trial.levels.len(), test.p)),
            test,
            holm: Holm::default(),
            out_of_reach: participants.and_then(|people| OutOfReach::of_reversals(people, alpha)),
            chances: (0..trial.levels.len()).map(chance).collect(),
            chance_ruled_out: widest.map(|gap| Model::BradleyTerry.chance(gap)),
            components,
            rankings,
            thurstone: (!trial.is_graded)
                .then(|| scale(Model::Thurstone))
                .transpose()?
                .map(Into::into),
            grades: trial.is_graded.then(|| Grades::new(trial, cuts)),
            bradley_terry,
        })
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn conditions_disagree(each: &[Self], alpha: Alpha) -> bool {
        let leader = each.last().and_then(|pooled| pooled.highest.as_ref());
        has_other_winner(each.iter().flat_map(|scaled| &scaled.lead), leader, alpha)
    }

    fn of_block(_: &Block, _: &mut [Self], _: bool, _: &Context<'_>) {}

    fn correct(family: &mut [BlockResults<Self>]) {
        Holm::adjust(unpooled(family).map(|scaled| (scaled.test.p, &mut scaled.holm)));
    }

    fn fit(trial: &Trial, answers: &[Answer]) -> Result<LevelFit, Error> {
        Ok(graded_scale(trial, answers)?.fit)
    }

    fn wins(trial: &Trial) -> Option<Vec<Vec<u64>>> {
        Some(wins(trial))
    }

    fn difference(fit: &LevelFit, level: usize, rival: usize, alpha: Alpha) -> Estimate {
        Estimate::of_difference(fit, level, rival, alpha).map(|gap| Model::BradleyTerry.chance(gap))
    }

    fn serialize_lists<M: SerializeMap>(
        blocks: &Blocks<Self>,
        json: &mut M,
    ) -> Result<(), M::Error> {
        json.serialize_entry("pairs", &blocks.each())
    }

    fn estimates(
        trial: &Trial,
        answers: &[Answer],
        context: &Context<'_>,
    ) -> Vec<Option<Estimate>> {
        if trial.needs_fit() {
            return super::estimates_of_fit::<Self>(trial, answers, context.alpha, ANY_VALUE);
        }
        let scale = comparisons(trial, answers).and_then(|found| {
            found.scale(
                Model::BradleyTerry,
                context.alpha.confidence(),
                &context.resampling,
            )
        });
        scale.map_or(vec![None; trial.levels.len()], |scale| estimates(&scale))
    }

    fn group_test(
        trial: &Trial,
        group_of: &dyn Fn(usize) -> usize,
        context: &Context<'_>,
    ) -> Result<Test, Error> {
        if trial.is_graded {
            let signed = |answer: &Answer| {
                [
                    (answer.level, answer.rating),
                    (answer.rival, -answer.rating),
                ]
                .map(|(level, grade)| (answer.who(), level.into(), grade))
            };
            let grades = Ratings::new(trial.levels.len(), trial.answers.iter().flat_map(signed))?;
            return grades.group_test(group_of, &context.resampling);
        }
        comparisons(trial, &trial.answers)?.group_test(group_of, &context.resampling)
    }

    fn scores_of(answer: Answer, _: usize) -> impl IntoIterator<Item = (u8, f64)> {
        let won = if answer.rating > 0.0 { 1.0 } else { 0.5 };
        [(answer.level, won), (answer.rival, 1.0 - won)]
    }

    fn chance(_levels: usize) -> Option<f64> {
        Some(0.5)
    }

    fn as_share(_trial: &Trial, difference: f64) -> Option<f64> {
        Some(Model::BradleyTerry.chance(difference) - 0.5)
    }
}
