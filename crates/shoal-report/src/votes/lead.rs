//! The highest level against the next.

use serde_json::{Value, json};
use shoal_stats::PValue;
use shoal_stats::participants::smallest_reversal_p;
use shoal_tables::Level;

use super::prose;
use crate::alpha::Alpha;
use crate::document::apa;
use crate::json;

#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub(super) winner: usize,
    pub(super) runner_up: usize,
    pub(super) p: PValue,
}

impl Lead {
    /// `ranked` has the highest first.
    pub(super) fn of<E>(
        ranked: &[usize],
        test: impl FnOnce(usize, usize) -> Result<PValue, E>,
    ) -> Option<Self> {
        let [winner, runner_up, ..] = *ranked else {
            return None;
        };
        let p = test(winner, runner_up).ok()?;
        Some(Self {
            winner,
            runner_up,
            p,
        })
    }

    /// With two levels, the lead is the very hypothesis of the main test, and gets its p-value.
    pub(super) fn or_main_test(self, levels: usize, main: PValue) -> Self {
        Self {
            p: if levels == 2 { main } else { self.p },
            ..self
        }
    }

    /// Goes on from the winner's name.
    pub(super) fn clause(&self, runner_up: &str, people: Option<usize>, alpha: Alpha) -> String {
        let verb = if alpha.rejects(self.p) {
            "beat"
        } else {
            "did not clearly beat"
        };
        let floor = people
            .filter(|_| !alpha.rejects(self.p))
            .and_then(|people| prose::out_of_reach(people, smallest_reversal_p(people), alpha));
        let floor = floor
            .map(|sentence| format!(" {sentence}"))
            .unwrap_or_default();
        format!(
            "{verb} the runner-up, {runner_up} ({}).{floor}",
            apa::p(self.p)
        )
    }

    pub(super) fn json(&self, levels: &[Level]) -> Value {
        json::merged([
            json!({ "winner": levels[self.winner], "runner_up": levels[self.runner_up] }),
            json::p(self.p),
        ])
    }
}
