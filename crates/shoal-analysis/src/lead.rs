//! The highest level against the others.

use serde::Serialize;
use shoal_stats::participants::LevelFit;
use shoal_stats::{Error, PValue};
use shoal_votes::Level;

use crate::alpha::Alpha;
use crate::reach::OutOfReach;

/// One of the things that were ranked.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Ranked {
    /// Its place among the trial's levels.
    #[serde(skip)]
    pub index: usize,
    pub level: Level,
}

#[derive(Clone, Debug, Serialize)]
pub struct Lead {
    pub winner: Ranked,
    pub runner_up: Ranked,
    /// The runner-up, or a lower level that the winner does not clearly beat. `p` is against it.
    pub rival: Ranked,
    #[serde(flatten)]
    pub p: PValue,
    pub out_of_reach: Option<OutOfReach>,
}

/// The t test of two levels in a fit.
pub(crate) fn test_in(fit: &LevelFit, level: usize, rival: usize) -> Result<PValue, Error> {
    Ok(fit.test_equal(&[vec![level, rival]])?.p)
}

impl Lead {
    /// `ranked` has indices of `levels`, with the highest first. `people` is the number whose answers
    /// the test reverses, if it does.
    pub(crate) fn of<E>(
        levels: &[Level],
        ranked: &[usize],
        people: Option<usize>,
        alpha: Alpha,
        test: impl Fn(usize, usize) -> Result<PValue, E>,
    ) -> Option<Self> {
        let [winner, runner_up, ref rest @ ..] = *ranked else {
            return None;
        };
        let (mut rival, mut p) = (runner_up, test(winner, runner_up).ok()?);
        if alpha.rejects(p) {
            // A level on which people disagree can have a lower mean, and still be unbeaten.
            let mut others =
                (rest.iter()).filter_map(|&rival| Some((rival, test(winner, rival).ok()?)));
            (rival, p) = others
                .find(|(_, p)| !alpha.rejects(*p))
                .unwrap_or((rival, p));
        }
        let at = |index: usize| Ranked {
            index,
            level: levels[index].clone(),
        };
        Some(Self {
            winner: at(winner),
            runner_up: at(runner_up),
            rival: at(rival),
            p,
            out_of_reach: people.and_then(|people| OutOfReach::of_reversals(people, alpha)),
        })
    }

    /// With two levels, the lead is the very hypothesis of the main test, and gets its p-value.
    pub(crate) fn or_main_test(self, levels: usize, main: PValue) -> Self {
        Self {
            p: if levels == 2 { main } else { self.p },
            ..self
        }
    }

    /// The winner, if it is a clear one.
    pub fn clear_winner(&self, alpha: Alpha) -> Option<&Level> {
        alpha.rejects(self.p).then_some(&self.winner.level)
    }
}
