//! `--by` on a number: do the answers change with it?

use serde_json::{Value, json};
use shoal_session::Kind;
use shoal_stats::participants::{CovariateTrend, covariate_trend};

use super::blocks::{Answer, Trial};
use super::holm::Holm;
use super::name::Name;
use super::split::Split;
use super::{Context, prose};
use crate::alpha::Alpha;
use crate::conclusion::{Conclusion, Topic};
use crate::document::number::significant;
use crate::document::{Document, apa};
use crate::json;

pub(super) struct Trend {
    /// What each slope is of, as in "the chosen separation".
    scores: Vec<String>,
    /// None with too few people or numbers.
    pub(super) found: Option<CovariateTrend>,
    pub(super) holm: Holm,
}

impl Trend {
    /// `answers` holds a participant, an index of `scores` and a value.
    pub(super) fn new(
        scores: Vec<String>,
        answers: impl Iterator<Item = (usize, usize, f64)>,
        split: &Split,
        context: &Context<'_>,
    ) -> Option<Self> {
        let (numbers, answers) = (
            split.numbers.as_ref()?,
            answers.filter(|answer| split.group_of[answer.0].is_some()),
        );
        Some(Self {
            found: covariate_trend(
                scores.len(),
                answers,
                |who| numbers[who],
                context.alpha.confidence(),
                &context.resampling,
            )
            .ok(),
            scores,
            holm: Holm::default(),
        })
    }

    pub(super) fn of_trial(
        kind: Kind,
        trial: &Trial,
        split: &Split,
        context: &Context<'_>,
    ) -> Option<Self> {
        let (all, level) = (trial.answers.iter(), |answer: &Answer| {
            usize::from(answer.level)
        });
        let each = |what: &str| {
            trial
                .levels
                .iter()
                .map(|level| format!("{what} {}", prose::level(level)))
                .collect()
        };
        let (scores, answers): (_, Vec<_>) = match (kind, trial.values()) {
            (Kind::Choice | Kind::Search, Some(values)) => (
                vec![format!("the chosen {}", prose::setting(&trial.name.factor))],
                all.map(|one| (one.who(), 0, values[level(one)])).collect(),
            ),
            (Kind::Choice | Kind::Search, None) => (
                each("the percentage of votes for"),
                all.flat_map(|one| {
                    (0..trial.levels.len()).map(move |other| {
                        (one.who(), other, 100.0 * f64::from(other == level(one)))
                    })
                })
                .collect(),
            ),
            (Kind::Pair, _) => (
                each("the percentage of wins for"),
                all.flat_map(|one| {
                    [
                        (one.who(), level(one), 100.0),
                        (one.who(), one.rival.into(), 0.0),
                    ]
                })
                .collect(),
            ),
            (Kind::Rating, _) => (
                each("the rating of"),
                all.map(|one| (one.who(), level(one), one.rating)).collect(),
            ),
            (Kind::Detect, _) => (
                each("the percentage correct beside"),
                all.map(|one| (one.who(), level(one), 100.0 * one.rating))
                    .collect(),
            ),
        };
        Self::new(scores, answers.into_iter(), split, context)
    }

    pub(super) fn adjust<'a>(family: impl Iterator<Item = &'a mut Self>) {
        Holm::adjust(family.filter_map(|trend| Some((trend.found.as_ref()?.p, &mut trend.holm))));
    }

    pub(super) fn find(&self, subject: &str, by: &str, alpha: Alpha, document: &mut Document) {
        let by = by.replace('_', " ");
        let Some(found) = &self.found else {
            return document.find(
                format!("{subject}: no trend with {by} can be tested."),
                &["That takes three participants, and two different numbers.".into()],
            );
        };
        let slopes = self
            .scores
            .iter()
            .zip(&found.slopes)
            .filter_map(|(score, slope)| Some((score, (*slope)?)));
        let clearest = slopes.max_by(|(_, a), (_, b)| {
            (a.estimate.abs() / (a.high - a.low)).total_cmp(&(b.estimate.abs() / (b.high - b.low)))
        });
        let mut sentences = vec![format!(
            "The test of a linear trend gave {}.",
            apa::p(found.p)
        )];
        sentences.extend(clearest.map(|(score, slope)| {
            let show = |value| significant(value, 2);
            let opening = if self.scores.len() > 1 {
                format!(
                    "Of {} slopes, this was the clearest: for",
                    self.scores.len()
                )
            } else {
                "For".into()
            };
            format!(
                "{opening} each unit of {by}, {score} changed by {}{}.",
                show(slope.estimate),
                apa::and_interval(slope, alpha, show)
            )
        }));
        let headline = match (alpha.rejects(found.p), self.holm.caution(alpha)) {
            (false, _) => "no clear trend with",
            (true, None) => "the answers show a trend with",
            (true, caution) => {
                sentences.extend(caution);
                "the answers may show a trend with"
            }
        };
        document.find(format!("{subject}: {headline} {by}."), &sentences);
    }

    pub(super) fn conclusion(&self, name: &Name, by: &str, alpha: Alpha) -> Conclusion {
        let outcome = self
            .holm
            .outcome(self.found.as_ref().map(|found| found.p), alpha);
        name.conclude(Topic::Dependence(by.replace('_', " ")), outcome)
    }

    pub(super) fn json(&self) -> Value {
        let slopes = self
            .found
            .iter()
            .flat_map(|found| self.scores.iter().zip(&found.slopes));
        json!({
            "tested": "trend",
            "test": self.found.as_ref().map(|found| json::merged([json!({ "statistic": null, "df": null }), json::p(found.p)])),
            "p_holm": self.holm.json(),
            "slopes": slopes.map(|(score, slope)| json!({ "of": score, "slope": slope.map(json::interval) })).collect::<Value>(),
        })
    }
}

pub(super) fn methods(by: &str) -> String {
    format!(
        "The answers to {by} were taken as numbers. Each participant was reduced to their mean scores, which were regressed on that number, with intervals that allow for unequal noise. The p-value is the largest from permuting the numbers and from the slopes' own tests, with Bonferroni's correction. Bands of {by} are only shown."
    )
}
