//! The best combination under one condition, or under all.

use std::collections::BTreeSet;
use std::fmt::Write;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_session::Range;
use shoal_sim::SettingKind;
use shoal_stats::Interval;
use shoal_stats::search::{Choice, Estimates, Surface};
use shoal_study::experiment::is_whole;
use shoal_view::{MODEL, StimulusSpec, toml_literal};

use crate::alpha::Alpha;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::json;
use crate::votes::holm::Holm;
use crate::votes::name::Name;
use crate::votes::prose;

const STEPS: usize = 12;

#[derive(Clone)]
pub(super) struct Optimum {
    pub(super) name: Name,
    pub(super) ranges: Vec<Range>,
    pub(super) choices: Vec<Choice>,
    pub(super) estimates: Estimates,
    pub(super) effects: Vec<Holm>,
    pub(super) misfits: Vec<Holm>,
    pub(super) trade_offs: Vec<Holm>,
    /// The settings that all its panels shared, where the table has them.
    constants: Vec<(&'static str, shoal_sim::Value)>,
    alpha: Alpha,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Low,
    High,
}

impl Optimum {
    pub(super) fn new(
        name: Name,
        ranges: Vec<Range>,
        choices: Vec<Choice>,
        constants: Vec<(&'static str, shoal_sim::Value)>,
        alpha: Alpha,
    ) -> Option<Self> {
        let estimates = Estimates::new(ranges.len(), &choices, alpha.confidence()).ok()?;
        Some(Self {
            effects: Holm::of(estimates.settings.iter().map(|one| one.effect.p)),
            misfits: Holm::of(estimates.settings.iter().map(|one| one.lack_of_fit.p)),
            trade_offs: Holm::of(estimates.trade_offs.iter().map(|one| one.p)),
            name,
            ranges,
            choices,
            estimates,
            constants,
            alpha,
        })
    }

    pub(super) fn holds(&self, test: Holm) -> bool {
        test.survives(self.alpha) == Some(true)
    }

    pub(super) fn matters(&self, setting: usize) -> bool {
        self.holds(self.effects[setting])
    }

    /// The best value as a share of the range. That of a flat setting may lie anywhere.
    pub(super) fn share(&self, setting: usize) -> Interval {
        let mut best = self.estimates.settings[setting].optimum;
        if !self.matters(setting) {
            (best.low, best.high) = (0.0, 1.0);
        }
        best
    }

    pub(super) fn value(&self, setting: usize) -> Interval {
        self.share(setting)
            .map(|share| self.ranges[setting].value(share))
    }

    /// The end of the range that the best value may lie at, or beyond.
    pub(super) fn edge(&self, setting: usize) -> Option<Edge> {
        let best = self.share(setting);
        let edge = if best.estimate < 0.5 {
            (best.low <= 0.0).then_some(Edge::Low)
        } else {
            (best.high >= 1.0).then_some(Edge::High)
        };
        edge.filter(|_| self.matters(setting))
    }

    /// With fewer, no effect can be significant: its χ²(2) is at most their number.
    pub(super) fn fewest_people(&self) -> usize {
        let needed = 2.0 * (self.ranges.len() as f64 / self.alpha.0).ln();
        (needed.ceil() as usize).max(crate::votes::FEWEST_PEOPLE)
    }

    /// Whether the model takes any value beyond that end of the range.
    pub(super) fn can_widen(&self, setting: usize, edge: Edge) -> bool {
        let range = &self.ranges[setting];
        let known = StimulusSpec::models()
            .flat_map(|model| model.settings())
            .find(|one| one.key() == range.key);
        match known.map(|one| one.kind()) {
            Some(SettingKind::Number { min, max } | SettingKind::Integer { min, max }) => {
                if edge == Edge::Low {
                    range.low > min
                } else {
                    range.high < max
                }
            }
            _ => true,
        }
    }

    /// Whether it is worth using.
    pub(super) fn is_found(&self) -> bool {
        self.estimates.participants >= self.fewest_people()
            && (0..self.ranges.len()).any(|setting| self.matters(setting))
    }

    pub(super) fn conclusions(&self) -> impl Iterator<Item = Conclusion> {
        self.ranges.iter().enumerate().map(|(setting, range)| {
            let outcome = match self.is_found() && self.matters(setting) {
                true => Outcome::Value(self.value(setting)),
                false => Outcome::Undecided,
            };
            self.name
                .conclude(Topic::BestValue(prose::setting(&range.key)), outcome)
        })
    }

    /// Its lines in a `[stimulus.NAME]`, and whether they hold the settings that were not searched too.
    pub(super) fn settings(&self) -> Option<(String, bool)> {
        let mut spec = StimulusSpec::models()
            .find(|model| self.ranges.iter().all(|range| model.has(&range.key)))?;
        // The model comes first, since another one starts from its own defaults.
        let (model, rest): (Vec<_>, Vec<_>) = self.constants.iter().partition(|one| one.0 == MODEL);
        let is_whole_stimulus = model.iter().chain(&rest).all(|(key, value)| {
            spec.get(key).as_ref() == Some(value) || spec.set(key, value).is_ok()
        }) && !model.is_empty();
        let mut lines = format!("{MODEL} = \"{}\"\n", spec.model_name());
        for (setting, range) in self.ranges.iter().enumerate() {
            let best = self.value(setting).estimate;
            let note = if self.matters(setting) {
                ""
            } else {
                "    # no clear effect"
            };
            writeln!(
                lines,
                "{} = {}{note}",
                range.key,
                if is_whole(&range.key) {
                    best.round()
                } else {
                    range.rounded(best)
                }
            )
            .ok()?;
        }
        for (key, value) in spec
            .changes()
            .into_iter()
            .filter(|one| self.ranges.iter().all(|range| range.key != one.0))
        {
            writeln!(lines, "{key} = {}", toml_literal(&value)).ok()?;
        }
        Some((lines, is_whole_stimulus))
    }

    /// After the first so many participants, in the order of `arrival` and then of id.
    pub(super) fn settling<T: Ord>(&self, arrival: impl Fn(usize) -> T) -> Vec<(usize, Vec<f64>)> {
        let mut people: Vec<usize> = self
            .estimates
            .pseudo_values
            .iter()
            .map(|one| one.0)
            .collect();
        people.sort_by_key(|&who| arrival(who));
        let counts: BTreeSet<usize> = (1..=STEPS)
            .map(|step| (step * people.len()).div_ceil(STEPS))
            .collect();
        let after = |count: usize| {
            let first: BTreeSet<_> = people[..count].iter().collect();
            let choices: Vec<_> = self
                .choices
                .iter()
                .filter(|one| first.contains(&one.participant()))
                .cloned()
                .collect();
            Some((
                count,
                Surface::fit(self.ranges.len(), &choices)
                    .ok()?
                    .optimum()
                    .to_vec(),
            ))
        };
        counts.into_par_iter().filter_map(after).collect()
    }

    pub(super) fn json(&self) -> Value {
        let by_key = |entry: &dyn Fn(usize) -> Value| {
            self.ranges
                .iter()
                .zip(0..)
                .map(|(range, setting)| (range.key.clone(), entry(setting)))
                .collect::<Value>()
        };
        let setting = |setting: usize| {
            let (range, found) = (&self.ranges[setting], &self.estimates.settings[setting]);
            json!({
                "range": [range.low, range.high],
                "logarithmic": range.is_logarithmic(),
                "flat": !self.matters(setting),
                "edge": self.edge(setting).map(|edge| if edge == Edge::Low { "low" } else { "high" }),
                "nearly_as_good": <[f64; 2]>::from(found.nearly_as_good).map(|share| range.value(share)),
                "test": json::test(found.effect),
                "p_holm": self.effects[setting].json(),
                "lack_of_fit": json::test(found.lack_of_fit),
            })
        };
        let trade_offs = self.estimates.trade_offs.iter().zip(&self.trade_offs).map(|(found, holm)| {
            let pair = json!({ "between": found.between.map(|setting| &self.ranges[setting].key), "correlation": found.correlation, "p_holm": holm.json() });
            json::merged([pair, json::p(found.p)])
        });
        let rest = json!({
            "n": self.choices.len(),
            "participants": self.estimates.participants,
            "optimum": by_key(&|setting| json::interval(self.value(setting))),
            "settings": by_key(&setting),
            "trade_offs": trade_offs.collect::<Value>(),
        });
        json::merged([self.name.json(), rest])
    }
}
