//! The statistics of one table of choices.

use serde_json::{Value, json};
use shoal_stats::participants::{Choices, Shares, smallest_reversal_p};
use shoal_stats::power::ChiSquareTest;
use shoal_stats::{Error, GoodnessOfFit, Interval, Method, PValue, Test, interval};
use shoal_tables::Level;

use super::advice::Advice;
use crate::json;
use crate::power::MEDIUM_W;
use crate::votes::Context;
use crate::votes::blocks::Trial;
use crate::votes::holm::Holm;
use crate::votes::name::Name;

/// Below this expected count, Pearson's p-value is rough.
pub(super) const SMALL_EXPECTED: f64 = 5.0;

/// Which test gives the verdict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis {
    Pearson,
    /// An expected count is small, or there are two levels.
    Exact,
    /// Someone voted more than once.
    Participants,
}

pub(super) struct Tally {
    pub(super) name: Name,
    pub(super) levels: Vec<Level>,
    pub(super) observed: Vec<u64>,
    pub(super) is_weighted: bool,
    /// Unknown for a count table.
    pub(super) participants: Option<u64>,
    pub(super) fit: GoodnessOfFit,
    pub(super) exact: PValue,
    pub(super) by_participant: Option<Test>,
    design_effect: f64,
    /// Cohen's, with each person weighing the same.
    pub(super) w: f64,
    /// Whether that makes a difference to the shares.
    pub(super) is_reweighted: bool,
    pub(super) basis: Basis,
    pub(super) is_significant: bool,
    pub(super) pearson_holm: Holm,
    pub(super) verdict_holm: Holm,
    /// Over participants where someone voted more than once.
    pub(super) shares: Shares,
    wilson: Vec<Interval>,
    /// What a result that is not significant leaves open.
    pub(super) limit: Option<Limit>,
    pub(super) advice: Advice,
}

pub(super) struct Limit {
    /// Larger effects are ruled out, unless none can be.
    pub(super) w: Option<f64>,
    /// Against equal shares, the largest share that an effect of that size gives one level.
    pub(super) share: Option<f64>,
    pub(super) power_for_medium: f64,
}

impl Tally {
    pub(super) fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error> {
        let (resampling, confidence) = (&context.resampling, context.alpha.confidence());
        let has_voters = !trial.answers.is_empty();
        let choices = if has_voters {
            super::choices(trial, &trial.answers)
        } else {
            Choices::independent(&trial.totals)
        }?;
        let fit = match &trial.weights {
            Some(weights) => GoodnessOfFit::weighted(&trial.totals, weights),
            None => GoodnessOfFit::uniform(&trial.totals),
        }?;
        let has_repeats = choices.participants() < fit.n();
        let exact = fit.exact(resampling);
        let is_rough = fit
            .expected()
            .iter()
            .any(|&expected| expected < SMALL_EXPECTED);
        let basis = match exact.method() {
            _ if has_repeats => Basis::Participants,
            // So few draws only show that p is small, and would leave nothing for Holm's correction.
            Method::MonteCarlo(draws) if draws < 999 && exact.value() * f64::from(draws) < 1.0 => {
                Basis::Pearson
            }
            _ if is_rough => Basis::Exact,
            Method::Exact if trial.levels.len() == 2 => Basis::Exact,
            _ => Basis::Pearson,
        };
        let (shares, votes) = (choices.mean_shares(), fit.n() as f64);
        let is_reweighted = shares
            .iter()
            .zip(&trial.totals)
            .any(|(share, &count)| (share - count as f64 / votes).abs() > 1e-9);
        let mut tally = Self {
            name: trial.name.clone(),
            levels: trial.levels.clone(),
            observed: trial.totals.clone(),
            is_weighted: trial.weights.is_some(),
            participants: (has_voters && context.has_people).then(|| choices.participants()),
            exact,
            w: if is_reweighted {
                shoal_stats::power::cohen_w(&shares)?
            } else {
                fit.cohen_w()
            },
            is_reweighted,
            by_participant: (has_repeats || has_voters && trial.name.is_pooled())
                .then(|| choices.preference_test(resampling)),
            design_effect: choices.design_effect(),
            basis,
            is_significant: false,
            pearson_holm: Holm::default(),
            verdict_holm: Holm::default(),
            shares: choices.shares(confidence, resampling)?,
            wilson: trial
                .totals
                .iter()
                .map(|&votes| interval::wilson(votes, fit.n(), confidence))
                .collect::<Result<_, _>>()?,
            limit: None,
            advice: Advice::default(),
            fit,
        };
        tally.is_significant = context.alpha.rejects(tally.deciding_p());
        tally.limit = (!tally.is_significant)
            .then(|| tally.find_limit(context))
            .transpose()?;
        tally.advice = Advice::new(trial, &choices, tally.is_significant, context);
        let main = tally.deciding_p();
        tally.advice.lead = tally
            .advice
            .lead
            .map(|lead| lead.or_main_test(trial.levels.len(), main));
        Ok(tally)
    }

    /// The smallest p-value that the deciding test can give so many people, and their number.
    pub(super) fn floor(&self) -> Option<(usize, f64)> {
        let people = self.participants.unwrap_or(self.fit.n()) as usize;
        match self.basis {
            Basis::Participants => Some((people, smallest_reversal_p(people))),
            _ => (!self.is_weighted)
                .then(|| (people, (self.levels.len() as f64).powf(1.0 - people as f64))),
        }
    }

    pub(super) fn has_repeats(&self) -> bool {
        self.basis == Basis::Participants
    }

    /// Whether votes that may be one person's are counted as independent, for want of knowing.
    pub(super) fn assumes_independence(&self) -> bool {
        self.name.is_pooled() && self.participants.is_none()
    }

    pub(super) fn smallest_expected(&self) -> f64 {
        self.fit.expected().iter().copied().fold(f64::MAX, f64::min)
    }

    /// The p-value that gives the verdict.
    pub(super) fn deciding_p(&self) -> PValue {
        match (self.basis, self.by_participant) {
            (Basis::Participants, Some(test)) => test.p,
            (Basis::Exact, _) => self.exact,
            _ => self.fit.pearson().p,
        }
    }

    fn find_limit(&self, context: &Context<'_>) -> Result<Limit, Error> {
        let (pearson, k) = (self.fit.pearson(), self.levels.len() as f64);
        let test = ChiSquareTest::new(pearson.df, context.alpha.0)?;
        // One person's votes say nothing of other people, however many they are.
        let inflation = if self.participants == Some(1) {
            self.fit.n() as f64
        } else {
            self.design_effect.max(1.0)
        };
        let n = self.fit.n() as f64 / inflation;
        let w = test.w_ruled_out(self.w * self.w * n, n)?.max(self.w);
        let largest_possible = (self.fit.n() as f64 / self.smallest_expected() - 1.0).sqrt();
        let w = (w < largest_possible).then_some(w);
        Ok(Limit {
            w,
            share: w
                .filter(|_| !self.is_weighted)
                .map(|w| (1.0 + w * (k - 1.0).sqrt()) / k),
            power_for_medium: test.power(MEDIUM_W, n)?,
        })
    }

    pub(super) fn json(&self) -> Value {
        let (pearson, g) = (self.fit.pearson(), self.fit.g_test());
        let participant_p = self.by_participant.map(|test| test.p);
        let interval_method = match self.shares.method {
            None => "wilson",
            Some(Method::MonteCarlo(_)) => "participant_bootstrap",
            Some(_) => "participant_large_sample",
        };
        let verdict_from = ["p", "p_exact", "p_participant"][self.basis as usize];
        let tests = json!({
            "n": self.fit.n(),
            "participants": self.participants,
            "levels": self.levels,
            "observed": self.observed,
            "expected": self.fit.expected(),
            "chi2": pearson.statistic,
            "df": pearson.df,
            "p": json::probability(pearson.p.value()),
            "p_is_bound": !pearson.p.value().is_normal(),
            "log10_p": pearson.p.log10(),
            "p_exact": json::probability(self.exact.value()),
            "p_exact_method": json::method_name(self.exact.method()),
            "p_exact_resamples": json::resamples(self.exact.method()),
            "p_holm": self.pearson_holm.json(),
            "g": g.statistic,
            "p_g": json::probability(g.p.value()),
            "cohen_w": self.fit.cohen_w(),
            "cohen_w_participant": self.w,
            "p_participant": participant_p.map(|p| json::probability(p.value())),
            "p_participant_method": participant_p.map(|p| json::method_name(p.method())),
            "p_participant_resamples": participant_p.and_then(|p| json::resamples(p.method())),
        });
        let verdict = json!({
            "significant": self.is_significant,
            "verdict_from": verdict_from,
            "verdict_p_holm": self.verdict_holm.json(),
            "small_expected": self.smallest_expected() < SMALL_EXPECTED,
            "assumes_independence": self.assumes_independence(),
            "w_ruled_out": self.limit.as_ref().and_then(|limit| limit.w),
            "residuals": self.fit.residuals(),
            "shares": json::intervals(&self.shares.each),
            "shares_simultaneous": json::intervals(&self.shares.simultaneous),
            "shares_method": interval_method,
            "shares_wilson": json::intervals(&self.wilson),
        });
        json::merged([
            self.name.json(),
            tests,
            verdict,
            self.advice.json(&self.name, &self.levels),
        ])
    }
}
