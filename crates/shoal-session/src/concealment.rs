//! What a page may know of a trial before it is answered.

use serde::{Deserialize, Serialize};

use crate::{Checkpoint, ParticipantId, PlannedPanel, PlannedTrial, Position, Role};

/// Stands for the name of whichever level is real.
const REAL: &str = "real";

/// What a page is told of a trial whose panels come as a [`Reel`](shoal_view::Reel).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReelLabel {
    pub has_depth: bool,
    /// Whether what its block calls real is simulated too.
    pub has_stand_in: bool,
}

/// For each trial, a label if it comes as a reel. All the trials of a block with a recording or a
/// file do, since a rating shows those and the models one at a time.
pub fn reel_labels(trials: &[PlannedTrial]) -> Vec<Option<ReelLabel>> {
    let needs_files = |panel: &PlannedPanel| {
        panel.stimulus.model().is_none() || panel.stimulus.disguise().is_some()
    };
    let mut blocks: Vec<_> = (trials.iter())
        .filter(|trial| trial.panels.iter().any(needs_files))
        .map(PlannedTrial::block_id)
        .collect();
    blocks.dedup();
    let label = |trial: &PlannedTrial| {
        blocks.contains(&trial.block_id()).then(|| ReelLabel {
            has_depth: trial.has_depth() || trial.look.extent_depth.is_some(),
            has_stand_in: block_has_stand_in(trials, trial),
        })
    };
    trials.iter().map(label).collect()
}

/// Whether what the block of this trial calls real is simulated too. Were that said only of the
/// trials that show it, it would give them away.
pub fn block_has_stand_in(trials: &[PlannedTrial], trial: &PlannedTrial) -> bool {
    let is_fellow = |other: &&PlannedTrial| other.block_id() == trial.block_id();
    trial.real.is_some()
        && (trials.iter().filter(is_fellow)).find_map(PlannedTrial::has_stand_in) == Some(true)
}

impl Checkpoint {
    /// Takes out all that would tell a right answer, given the [`reel_labels`] of its trials.
    pub fn conceal(&mut self, labels: &[Option<ReelLabel>]) {
        for (trial, label) in self.trials.iter_mut().zip(labels) {
            if label.is_some() {
                *trial = concealed(trial);
            } else if trial.role == Role::Attention {
                for panel in &mut trial.panels {
                    panel.level.clear();
                }
            }
        }
        // The id hints at the slot, from which a template's schedule can be worked out.
        if labels.iter().any(Option::is_some) && !matches!(self.position, Position::Ended(_)) {
            self.participant = ParticipantId::visitor();
        }
    }
}

/// Every field is named, so that a new one is not sent before someone has thought about it.
fn concealed(trial: &PlannedTrial) -> PlannedTrial {
    let blank = PlannedPanel {
        level: String::new(),
        stimulus: Default::default(),
    };
    PlannedTrial {
        index: trial.index,
        role: trial.role,
        kind: trial.kind,
        block: trial.block.clone(),
        factor: String::new(),
        condition: String::new(),
        repeat: 0,
        prompt: trial.prompt.clone(),
        response: trial.response.clone(),
        min_view_seconds: trial.min_view_seconds,
        rest_before: trial.rest_before,
        seed: 0,
        start_tick: trial.start_tick,
        look: trial.look,
        real: trial.real.as_ref().map(|_| REAL.to_owned()),
        feedback: trial.feedback,
        ranges: String::new(),
        between: Vec::new(),
        clip: String::new(),
        panels: vec![blank; trial.panels.len()],
    }
}
