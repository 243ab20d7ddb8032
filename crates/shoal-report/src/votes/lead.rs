//! The highest level against the others.

use serde_json::{Value, json};
use shoal_stats::PValue;
use shoal_stats::participants::smallest_reversal_p;
use shoal_tables::Level;

use super::prose;
use crate::alpha::Alpha;
use crate::conclusion::Outcome;
use crate::document::apa;
use crate::json;

#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub(super) winner: usize,
    pub(super) runner_up: usize,
    pub(super) p: PValue,
    /// The runner-up, or a lower level that the winner does not clearly beat. `p` is against it.
    pub(super) rival: usize,
}

impl Lead {
    /// `ranked` has the highest first.
    pub(super) fn of<E>(
        ranked: &[usize],
        alpha: Alpha,
        test: impl Fn(usize, usize) -> Result<PValue, E>,
    ) -> Option<Self> {
        let [winner, runner_up, ref rest @ ..] = *ranked else {
            return None;
        };
        let mut against = (runner_up, test(winner, runner_up).ok()?);
        if alpha.rejects(against.1) {
            // A level on which people disagree can have a lower mean, and still be unbeaten.
            let mut others =
                (rest.iter()).filter_map(|&rival| Some((rival, test(winner, rival).ok()?)));
            against = others.find(|(_, p)| !alpha.rejects(*p)).unwrap_or(against);
        }
        Some(Self {
            winner,
            runner_up,
            rival: against.0,
            p: against.1,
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
    pub(super) fn clause(
        &self,
        name: impl Fn(usize) -> String,
        people: Option<usize>,
        alpha: Alpha,
    ) -> String {
        let runner_up = name(self.runner_up);
        if self.rival != self.runner_up {
            return format!(
                "beat the runner-up, {runner_up}, but did not clearly beat {} ({}).",
                name(self.rival),
                apa::p(self.p)
            );
        }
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

    /// The winner, if it is a clear one.
    pub(super) fn clear_winner<'a>(&self, levels: &'a [Level], alpha: Alpha) -> Option<&'a Level> {
        alpha.rejects(self.p).then(|| &levels[self.winner])
    }

    /// Names the highest level, if the `main` test has shown that the levels differ.
    pub(super) fn outcome(
        lead: Option<Self>,
        main: Outcome,
        levels: &[Level],
        alpha: Alpha,
    ) -> Outcome {
        let Some(lead) = lead.filter(|_| main == Outcome::Effect) else {
            return main;
        };
        let name = prose::level(&levels[lead.winner]);
        match alpha.rejects(lead.p) {
            true => Outcome::Winner(name),
            false => Outcome::Leader(name),
        }
    }

    pub(super) fn json(&self, levels: &[Level]) -> Value {
        json::merged([
            json!({ "winner": levels[self.winner], "runner_up": levels[self.runner_up], "rival": levels[self.rival] }),
            json::p(self.p),
        ])
    }
}
