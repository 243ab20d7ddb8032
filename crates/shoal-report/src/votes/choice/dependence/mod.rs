//! Does the preference depend on the condition?

mod wording;

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shoal_stats::participants::{condition_test, trend_test};
use shoal_stats::{Contingency, Interval, PValue, Test};

use super::MEASURE;
use super::peak_table::value_format;
use super::tally::{SMALL_EXPECTED, Tally};
use crate::alpha::Alpha;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::json;
use crate::votes::Context;
use crate::votes::blocks::{Block, Trial};
use crate::votes::contrast::{Contrast, Side, Unit, condition_names, crossed_keys};

pub(super) struct Dependence {
    pub(super) contrast: Contrast,
    /// The table of conditions by levels, unless all votes went to one level.
    association: Option<Association>,
    trends: Vec<Trend>,
    /// For each condition, if the levels are numbers; and the same as text.
    mean_choices: Vec<(f64, String)>,
    /// Whether the votes kept to one place, where each condition had another level.
    is_confounded: bool,
}

struct Association {
    n: u64,
    pearson: Test,
    cramers_v: f64,
    is_sparse: bool,
    /// From counts only.
    fisher: Option<PValue>,
}

/// The chosen value against one numeric crossed key.
struct Trend {
    key: String,
    slope: f64,
    interval: Option<Interval>,
    p: PValue,
}

impl Dependence {
    pub(super) fn new(block: &Block, tallies: &[Tally], context: &Context<'_>) -> Option<Self> {
        // Where the expected shares differ between conditions, so should the votes.
        let shares = |tally: &Tally| {
            tally
                .fit
                .expected()
                .iter()
                .map(|expected| expected / tally.fit.n() as f64)
                .collect::<Vec<f64>>()
        };
        let is_alike = |tally: &Tally| {
            shares(tally)
                .iter()
                .zip(shares(&tallies[0]))
                .all(|(a, b)| (a - b).abs() < 1e-9)
        };
        let pooled = block
            .pooled
            .as_ref()
            .filter(|_| tallies.iter().all(is_alike))?;
        let conditions = &tallies[..tallies.len() - 1];
        let is_counts = pooled.answers.is_empty();
        let table = Contingency::new(
            &block
                .trials
                .iter()
                .map(|trial| &trial.totals)
                .collect::<Vec<_>>(),
        )
        .ok();
        let association = table.as_ref().map(|table| Association {
            n: table.n(),
            pearson: table.pearson(),
            cramers_v: table.cramers_v(),
            is_sparse: table.min_expected() < SMALL_EXPECTED,
            fisher: is_counts.then(|| table.fisher(&context.resampling)),
        });
        let contrast = if is_counts {
            let side = |(name, tally): (String, &Tally)| Side {
                name,
                title: tally.name.condition_title(),
                participants: None,
                estimates: tally
                    .shares
                    .each
                    .iter()
                    .map(|&share| Some(share.into()))
                    .collect(),
            };
            let sides = condition_names(block)
                .into_iter()
                .zip(conditions)
                .map(side)
                .collect();
            Contrast::new(
                pooled,
                &MEASURE,
                crossed_keys(block),
                sides,
                association.as_ref().map(|found| found.pearson),
                Unit::IndependentVotes,
            )
        } else {
            Contrast::of_conditions(block, &MEASURE, context, |pooled| {
                let votes = pooled
                    .answers
                    .iter()
                    .map(|answer| (answer.who(), answer.condition.into(), answer.level.into()));
                condition_test(
                    block.trials.len(),
                    pooled.levels.len(),
                    votes,
                    &context.resampling,
                )
            })?
        };
        let trend = |(key, scores): (String, Vec<f64>)| {
            let values = pooled.values()?;
            if is_counts {
                let p = table.as_ref()?.trend(&scores, &values).ok()?.p;
                return Some(Trend {
                    key,
                    slope: slope_of_means(&scores, conditions)?,
                    interval: None,
                    p,
                });
            }
            let found = trend_test(
                scored_answers(pooled, &scores, &values, contrast.unit),
                context.alpha.confidence(),
                &context.resampling,
            )
            .ok()?;
            Some(Trend {
                key,
                slope: found.slope,
                interval: found.interval,
                p: found.p,
            })
        };
        let keys = numeric_keys(block)
            .into_iter()
            .filter(|_| block.is_fully_crossed());
        let trends = keys.filter_map(trend).collect();
        let mean_choices = conditions
            .iter()
            .filter_map(|tally| {
                tally
                    .advice
                    .mean_choice
                    .map(|mean| (mean, value_format(tally)(mean)))
            })
            .collect();
        let places = conditions.iter().filter_map(|one| one.advice.fixed_place);
        let winners_share_a_place = places.collect::<BTreeSet<_>>().len() == 1;
        Some(Self {
            contrast,
            association,
            trends,
            mean_choices,
            is_confounded: block.has_layouts_that_differ() && winners_share_a_place,
        })
    }

    pub(super) fn deciding_p(&self) -> Option<PValue> {
        let exact = self
            .association
            .as_ref()
            .filter(|found| found.is_sparse)
            .and_then(|found| found.fisher);
        exact.or(self.contrast.test.map(|test| test.p))
    }

    pub(super) fn conclusion(&self, alpha: Alpha) -> Conclusion {
        let has_trend = self.trends.iter().any(|trend| alpha.rejects(trend.p));
        let outcome = match self.contrast.holm.outcome(self.deciding_p(), alpha) {
            Outcome::Undecided if !has_trend => Outcome::Undecided,
            _ if self.is_confounded => Outcome::Confounded,
            Outcome::Undecided => Outcome::Tentative,
            outcome => outcome,
        };
        let topic = Topic::Dependence(self.contrast.by_title.clone());
        self.contrast.name.conclude(topic, outcome)
    }

    pub(super) fn json(&self) -> Value {
        let trend = |trend: &Trend| {
            let slope = json!({ "key": trend.key, "slope": trend.slope, "low": trend.interval.map(|it| it.low), "high": trend.interval.map(|it| it.high) });
            json::merged([slope, json::p(trend.p)])
        };
        let association = self.association.as_ref();
        let rest = json!({
            "fisher": association.and_then(|found| found.fisher).map(json::p),
            "cramers_v": association.map(|found| found.cramers_v),
            "mean_choices": self.mean_choices.iter().map(|mean| mean.0).collect::<Value>(),
            "trends": self.trends.iter().map(trend).collect::<Value>(),
        });
        json::merged([self.contrast.json(), rest])
    }
}

/// Each key that is a number under every condition, with those numbers.
fn numeric_keys(block: &Block) -> Vec<(String, Vec<f64>)> {
    let keys = block
        .conditions()
        .take(1)
        .flat_map(|condition| condition.settings())
        .map(|setting| &setting.0);
    let scores = |key: &String| -> Option<Vec<f64>> {
        block
            .conditions()
            .map(|condition| {
                condition
                    .settings()
                    .iter()
                    .find(|setting| setting.0 == *key)?
                    .1
                    .number()
            })
            .collect()
    };
    keys.filter_map(|key| Some((key.clone(), scores(key)?)))
        .collect()
}

/// Each person's mean choice at each score, to permute within that person or else among everyone.
fn scored_answers(
    pooled: &Trial,
    scores: &[f64],
    values: &[f64],
    unit: Unit,
) -> Vec<(usize, f64, f64)> {
    let scored = pooled.answers.iter().map(|answer| {
        (
            answer.who(),
            scores[usize::from(answer.condition)],
            values[usize::from(answer.level)],
        )
    });
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let average = |same: &[(usize, f64, f64)]| {
        let stratum = if unit != Unit::BetweenParticipants {
            same[0].0
        } else {
            0
        };
        (
            stratum,
            same[0].1,
            same.iter().map(|vote| vote.2).sum::<f64>() / same.len() as f64,
        )
    };
    scored
        .chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))
        .map(average)
        .collect()
}

/// The least-squares slope of the chosen value, from each condition's mean and size.
fn slope_of_means(scores: &[f64], conditions: &[Tally]) -> Option<f64> {
    let points = || {
        scores
            .iter()
            .zip(conditions)
            .map(|(&x, tally)| (x, tally.advice.mean_choice, tally.fit.n() as f64))
    };
    let centre =
        points().map(|(x, _, n)| x * n).sum::<f64>() / points().map(|point| point.2).sum::<f64>();
    let product: Option<f64> = points().map(|(x, y, n)| Some(n * (x - centre) * y?)).sum();
    Some(
        product?
            / points()
                .map(|(x, _, n)| n * (x - centre).powi(2))
                .sum::<f64>(),
    )
}
