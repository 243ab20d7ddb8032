//! Pair trials: Bradley-Terry and Thurstone scales.

mod wording;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_stats::participants::{Comparisons, ScaleIntervals, condition_score_test};
use shoal_stats::scaling::Model;
use shoal_stats::{Error, Test};
use shoal_tables::Level;

use super::Context;
use super::blocks::{Answer, Block, Trial, participants};
use super::contrast::{self, Contrast, Measure};
use super::holm::Holm;
use super::lead::Lead;
use super::name::Name;
use super::prose;
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::Document;
use crate::estimate::{self, Estimate};
use crate::json::{self, Object};

pub(super) static MEASURE: Measure = Measure {
    name: "Bradley-Terry value",
    unit: "log-odds",
    factor: 1.0,
    decimals: 2,
    estimates: |trial, answers, context| {
        let scale = comparisons(trial, answers).and_then(|found| {
            found.scale(
                Model::BradleyTerry,
                context.alpha.confidence(),
                &context.resampling,
            )
        });
        scale.map_or(vec![None; trial.levels.len()], |scale| estimates(&scale))
    },
    group_test: |trial, answers, group_of, context| {
        comparisons(trial, answers)?.group_test(group_of, &context.resampling)
    },
};

fn comparisons(trial: &Trial, answers: &[Answer]) -> Result<Comparisons, Error> {
    Comparisons::new(
        trial.levels.len(),
        answers
            .iter()
            .map(|answer| (answer.who(), answer.level.into(), answer.rival.into())),
    )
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

/// The comparisons under one condition, or under all.
struct Scaled {
    name: Name,
    levels: Vec<Level>,
    /// Unknown for totals.
    participants: Option<usize>,
    /// Where one chain of pairs links all the levels. Each person weighs the same in it.
    lead: Option<Lead>,
    /// Whether its winner hardly ever changed sides.
    is_confounded: bool,
    wins: Vec<Vec<u64>>,
    bradley_terry: ScaleIntervals,
    thurstone: ScaleIntervals,
    test: Test,
    holm: Holm,
    /// The levels of each connected set, highest first.
    rankings: Vec<Vec<usize>>,
    /// For each level, the chance that the highest of its set is preferred to it.
    chances: Vec<f64>,
    /// The largest chance of one level over another that the intervals allow.
    chance_ruled_out: Option<f64>,
}

impl Scaled {
    fn conclusion(&self, alpha: Alpha) -> Conclusion {
        let outcome = match self.holm.outcome(Some(self.test.p), alpha) {
            Outcome::Effect | Outcome::Tentative if self.is_confounded => Outcome::Confounded,
            main => Lead::outcome(self.lead, main, &self.levels, alpha),
        };
        self.name.conclude(Topic::Preference, outcome)
    }

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let comparisons = comparisons(trial, &trial.answers)?;
        let scale =
            |model| comparisons.scale(model, context.alpha.confidence(), &context.resampling);
        let bradley_terry = scale(Model::BradleyTerry)?;
        let (values, components, intervals) = (
            &bradley_terry.scale.values,
            &bradley_terry.scale.components,
            &bradley_terry.intervals,
        );
        let mut rankings = vec![Vec::new(); components.iter().max().map_or(0, |last| last + 1)];
        estimate::ranking(&estimates(&bradley_terry))
            .into_iter()
            .for_each(|level| rankings[components[level]].push(level));
        let chance = |level: usize| {
            rankings[components[level]].first().map_or(0.5, |&top| {
                Model::BradleyTerry.chance(values[top] - values[level])
            })
        };
        let pairs = (0..intervals.len()).flat_map(|a| (0..intervals.len()).map(move |b| (a, b)));
        let widest = pairs
            .filter(|&(a, b)| a != b && components[a] == components[b])
            .map(|(a, b)| intervals[a].high - intervals[b].low)
            .reduce(f64::max);
        let (test, by_participant) = (
            comparisons.preference_test(&context.resampling),
            comparisons.values_by_participant(),
        );
        let mut ranked = if rankings.len() == 1 {
            rankings[0].clone()
        } else {
            Vec::new()
        };
        ranked.sort_by(|&a, &b| by_participant[b].total_cmp(&by_participant[a]));
        let lead = Lead::of(&ranked, context.alpha, |level, rival| {
            comparisons.lead_test(level, rival, &context.resampling)
        });
        Ok(Self {
            lead: lead.map(|lead| lead.or_main_test(values.len(), test.p)),
            is_confounded: lead.is_some_and(|lead| trial.fixed_place(lead.winner).is_some()),
            name: trial.name.clone(),
            levels: trial.levels.clone(),
            participants: context.has_people.then(|| participants(&trial.answers)),
            wins: comparisons.wins(),
            thurstone: scale(Model::Thurstone)?,
            test,
            holm: Holm::default(),
            chances: (0..values.len()).map(chance).collect(),
            chance_ruled_out: widest.map(|gap| Model::BradleyTerry.chance(gap)),
            rankings,
            bradley_terry,
        })
    }

    fn json(&self) -> Value {
        let scale = |fitted: &ScaleIntervals| {
            json!({
                "values": fitted.scale.values,
                "standard_errors": fitted.scale.standard_errors,
                "log_likelihood": fitted.scale.log_likelihood,
                "intervals": estimate::json_list(&estimates(fitted)),
                "interval_method": fitted.method.map(json::method_name),
                "resamples": fitted.method.and_then(json::resamples),
            })
        };
        let rest = json!({
            "n": self.wins.iter().flatten().sum::<u64>(),
            "participants": self.participants,
            "levels": self.levels,
            "wins": self.wins,
            "bradley_terry": scale(&self.bradley_terry),
            "thurstone": scale(&self.thurstone),
            "components": self.bradley_terry.scale.components,
            "smoothed": self.bradley_terry.scale.is_smoothed,
            "highest": self.lead.map(|lead| &self.levels[lead.winner]),
            "lead": self.lead.map(|lead| lead.json(&self.levels)),
            "test": json::test(self.test),
            "p_holm": self.holm.json(),
        });
        json::merged([self.name.json(), rest])
    }
}

struct PairBlocks {
    alpha: Alpha,
    /// Each condition's scales and then the pooled ones, how the conditions compare, and where several
    /// settings are crossed, how the values of each do.
    blocks: Vec<(Vec<Scaled>, Option<Contrast>, Vec<Contrast>)>,
}

fn contrast(block: &Block, context: &Context<'_>) -> Option<Contrast> {
    Contrast::of_conditions(block, &MEASURE, context, |pooled| {
        let scores = pooled.answers.iter().flat_map(|answer| {
            [(answer.level, 1.0), (answer.rival, 0.0)]
                .map(|(level, won)| (answer.who(), answer.condition.into(), level.into(), won))
        });
        condition_score_test(
            block.trials.len(),
            pooled.levels.len(),
            scores,
            &context.resampling,
        )
    })
}

pub(super) fn analyse(blocks: &[&Block], context: &Context<'_>) -> Box<dyn Part> {
    let analyse_block = |block: &&Block| {
        let scaled = block
            .all()
            .into_par_iter()
            .filter_map(|trial| Scaled::new(trial, context).ok())
            .collect();
        let by_setting = block
            .by_each_key()
            .iter()
            .filter_map(|one| contrast(one, context))
            .collect();
        (scaled, contrast(block, context), by_setting)
    };
    let mut blocks: Vec<(Vec<Scaled>, _, Vec<_>)> = blocks.par_iter().map(analyse_block).collect();
    let unpooled = blocks
        .iter_mut()
        .flat_map(|block| &mut block.0)
        .filter(|scaled| !scaled.name.is_pooled());
    Holm::adjust(unpooled.map(|scaled| (scaled.test.p, &mut scaled.holm)));
    Contrast::adjust(blocks.iter_mut().flat_map(|block| &mut block.1));
    Contrast::adjust(blocks.iter_mut().flat_map(|block| &mut block.2));
    Box::new(PairBlocks {
        alpha: context.alpha,
        blocks,
    })
}

/// The comparison of conditions, if they have different winners.
fn disagreement<'a>(
    scaled: &[Scaled],
    contrast: Option<&'a Contrast>,
    alpha: Alpha,
) -> Option<&'a Contrast> {
    let overall = scaled.last()?;
    let winners = (scaled.iter()).map(|scale| scale.lead?.clear_winner(&scale.levels, alpha));
    let leader = overall.lead.map(|lead| &overall.levels[lead.winner]);
    contrast.filter(|contrast| contrast.contradicts(leader, winners, alpha))
}

impl Part for PairBlocks {
    fn conclusions(&self) -> Vec<Conclusion> {
        let mut conclusions = Vec::new();
        for (scaled, contrast, by_setting) in &self.blocks {
            let Some((overall, conditions)) = scaled.split_last() else {
                continue;
            };
            let conclude = |scale: &Scaled| scale.conclusion(self.alpha);
            if disagreement(scaled, contrast.as_ref(), self.alpha).is_some() {
                conclusions.push(
                    overall
                        .name
                        .conclude(Topic::Preference, Outcome::ConditionsDisagree),
                );
                conclusions.extend(conditions.iter().map(conclude));
            } else {
                conclusions.push(conclude(overall));
            }
            let contrasts = contrast.iter().chain(by_setting);
            conclusions.extend(contrasts.map(|contrast| contrast.conclusion(self.alpha)));
        }
        conclusions
    }

    fn json(&self, report: &mut Object) {
        json::extend(
            report,
            json!({
                "pairs": self.blocks.iter().flat_map(|block| &block.0).map(Scaled::json).collect::<Value>(),
                "pairs_dependence": self.blocks.iter().flat_map(|block| &block.1).map(Contrast::json).collect::<Value>(),
                "pairs_dependence_by_setting": self.blocks.iter().flat_map(|block| &block.2).map(Contrast::json).collect::<Value>(),
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        for (scaled, contrast, by_setting) in &self.blocks {
            let Some(overall) = scaled.last() else {
                continue;
            };
            let disagreement = disagreement(scaled, contrast.as_ref(), self.alpha);
            match disagreement {
                Some(contrast) => contrast.find_disagreement(document),
                None => overall.find(self.alpha, document),
            }
            wording::summarise(scaled, self.alpha, document);
            document
                .tables
                .extend(scaled.iter().map(|scaled| scaled.table(self.alpha).into()));
            document.further.push(overall.table_of_wins().into());
            let unsaid = contrast.iter().filter(|_| disagreement.is_none());
            unsaid
                .chain(by_setting)
                .for_each(|one| one.find(self.alpha, document));
            for contrast in contrast.iter().chain(by_setting) {
                document.further.push(contrast.table(self.alpha).into());
            }
        }
        if !self.blocks.is_empty() {
            let contrasts = (self.blocks.iter()).flat_map(|block| block.1.iter().chain(&block.2));
            document.methods.push(prose::those_that_hold(&[
                (true, wording::METHODS),
                (true, &contrast::methods(contrasts, None)),
            ]));
        }
    }
}
