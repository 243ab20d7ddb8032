//! What value should a developer use?

use serde_json::{Value, json};
use shoal_stats::participants::Choices;
use shoal_stats::{PValue, Peak};

use shoal_tables::Level;

use crate::alpha::Alpha;
use crate::json;
use crate::votes::Context;
use crate::votes::blocks::{Name, Trial, is_length};

/// A body is this many world units across.
pub(super) const BODY_UNITS: f64 = 16.0;

#[derive(Default)]
pub(super) struct Advice {
    pub(super) lead: Option<Lead>,
    pub(super) peak: Option<Peak>,
    pub(super) mean_choice: Option<f64>,
    /// Why no value is recommended, if none is.
    pub(super) obstacle: Option<Obstacle>,
}

/// The level with the most votes against the next.
pub(super) struct Lead {
    pub(super) winner: usize,
    pub(super) runner_up: usize,
    pub(super) p: PValue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Weighted,
    NotSignificant,
    Words,
    TwoLevels,
    AtAnEnd,
    NotOnePeak,
}

impl Obstacle {
    /// Completes "no value is recommended, because".
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Weighted => "the expected shares are not equal",
            Self::NotSignificant => "uniform voting was not rejected",
            Self::Words => "the levels are not numbers",
            Self::TwoLevels => "two levels cannot show a peak",
            Self::AtAnEnd => "the fitted curve has no peak inside the tested range",
            Self::NotOnePeak => "the votes do not form a single peak",
        }
    }
}

impl Advice {
    pub(super) fn new(
        trial: &Trial,
        choices: &Choices,
        is_significant: bool,
        context: &Context<'_>,
    ) -> Self {
        if trial.weights.is_some() {
            return Self {
                obstacle: Some(Obstacle::Weighted),
                ..Self::default()
            };
        }
        let mut ranked: Vec<usize> = (0..trial.levels.len()).collect();
        ranked.sort_by_key(|&level| std::cmp::Reverse(trial.totals[level]));
        let (winner, runner_up) = (ranked[0], ranked[1]);
        let lead = choices
            .lead_test(winner, runner_up, &context.resampling)
            .ok()
            .map(|p| Lead {
                winner,
                runner_up,
                p,
            });
        let values = trial.values();
        let votes = trial.totals.iter().sum::<u64>() as f64;
        let mean_choice = values.as_ref().map(|values| {
            values
                .iter()
                .zip(&trial.totals)
                .map(|(value, &count)| value * count as f64)
                .sum::<f64>()
                / votes
        });
        let peak = values.as_ref().and_then(|values| {
            choices
                .peak(values, context.alpha.confidence(), &context.resampling)
                .ok()
        });
        let obstacle = match (&values, &peak) {
            _ if !is_significant => Some(Obstacle::NotSignificant),
            (None, _) => Some(Obstacle::Words),
            (_, None) => Some(Obstacle::TwoLevels),
            (_, Some(peak)) if !peak.is_inside => Some(Obstacle::AtAnEnd),
            (Some(values), Some(peak)) => {
                // Two camps put the fitted peak in the valley between them.
                let nearest = (0..values.len())
                    .min_by(|&a, &b| {
                        (values[a] - peak.location.estimate)
                            .abs()
                            .total_cmp(&(values[b] - peak.location.estimate).abs())
                    })
                    .unwrap_or(0);
                let beats_nearest =
                    |side: &[u64]| side.iter().any(|&count| count > trial.totals[nearest]);
                let is_valley = beats_nearest(&trial.totals[..nearest])
                    && beats_nearest(&trial.totals[nearest..]);
                (is_valley && fits_badly(peak, context.alpha)).then_some(Obstacle::NotOnePeak)
            }
        };
        Self {
            lead,
            peak,
            mean_choice,
            obstacle,
        }
    }

    /// The peak, where it can be recommended.
    pub(super) fn recommended(&self) -> Option<&Peak> {
        self.peak.as_ref().filter(|_| self.obstacle.is_none())
    }

    pub(super) fn json(&self, name: &Name, levels: &[Level]) -> Value {
        let peak = |peak: &Peak| {
            let diameters = is_length(&name.factor)
                .then(|| json::interval(peak.location.map(|units| units / BODY_UNITS)));
            let rest = json!({ "inside": peak.is_inside, "body_diameters": diameters, "fitted_shares": peak.fitted_shares, "lack_of_fit": peak.lack_of_fit.map(json::test) });
            json::merged([
                json::interval(peak.location),
                json::method(peak.method),
                rest,
            ])
        };
        let lead = |lead: &Lead| {
            json::merged([
                json!({ "winner": levels[lead.winner], "runner_up": levels[lead.runner_up] }),
                json::p(lead.p),
            ])
        };
        json!({
            "lead": self.lead.as_ref().map(lead),
            "mean_choice": self.mean_choice,
            "peak": self.peak.as_ref().map(peak),
            "recommended": self.recommended().map(|peak| peak.location.estimate),
            "not_recommended_because": self.obstacle.map(Obstacle::reason),
        })
    }
}

pub(super) fn fits_badly(peak: &Peak, alpha: Alpha) -> bool {
    peak.lack_of_fit.is_some_and(|test| alpha.rejects(test.p))
}
