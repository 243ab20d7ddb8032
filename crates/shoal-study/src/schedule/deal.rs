//! Gives each trial of a block its videos and images.

use shoal_base::digest;
use shoal_session::{Kind, PlannedTrial, sampled_recording};
use shoal_sim::TICKS_PER_SECOND;
use shoal_view::StimulusSpec;

use super::{latin, ordered_by};
use crate::experiment::{Block, Deck, TrialSpec, greatest_common_divisor};

/// Where a trial stands in the study. Each counts from 0.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// Within the group.
    pub(super) slot: usize,
    pub(super) round: usize,
    /// Among the trials of a round, in the file's order.
    pub(super) item: usize,
}

/// After so many slots, every set has stood in every layout equally often.
pub(super) fn cycle(deck: &Deck, block: &Block, panels: usize) -> usize {
    match block.repeat.is_multiple_of(deck.sets()) {
        true => latin::rows(panels),
        false => latin::rows(panels) * deck.sets(),
    }
}

/// Each person goes on through the sets from where the last one stopped, and the trials of a round
/// take different sets. The layouts go round too, so the sets slip by one whenever both come round together.
fn nth_deal(deck: &Deck, block: &Block, panels: usize, seed: u64, turn: Turn) -> usize {
    let (sets, rounds) = (deck.sets(), block.repeat);
    // In a detect block, every second slot mirrors the sides of the one before, and so must see its sets.
    let (slot, layouts) = match block.kind == Kind::Detect {
        true => (turn.slot / 2, 1),
        false => (turn.slot, latin::rows(panels)),
    };
    let period =
        super::least_common_multiple(layouts, sets / greatest_common_divisor(sets, rounds));
    let pass = slot / period;
    // Those who see every set may see them in any order, which then changes from pass to pass.
    let round = match rounds.is_multiple_of(sets) && turn.round < rounds {
        true => ordered_by(rounds, |round| {
            digest::number(&[&seed, &block.id, &"deal", &pass, &round])
        })[turn.round],
        false => turn.round,
    };
    // The slip stays within a lap of the sets, since the laps go through a larger pile's files.
    let place = slot * rounds + round;
    let nth = place - place % sets + (place + turn.item + pass) % sets;
    // A round may show the real pile several times. If it has files to spare, each showing takes another.
    nth + if block.kind == Kind::RealOrNot {
        turn.item * sets
    } else {
        0
    }
}

pub(super) fn deal(
    trial: &mut PlannedTrial,
    block: &Block,
    spec: &TrialSpec,
    seed: u64,
    turn: Turn,
) {
    let Some(deck) = &block.deck else {
        return;
    };
    let nth = nth_deal(deck, block, trial.panels.len(), seed, turn);
    for panel in &mut trial.panels {
        // A search's panels have levels of their own, and are all of one stimulus, which is a model.
        let listed = spec
            .panels
            .iter()
            .find(|listed| listed.level.to_string() == panel.level);
        let name = listed.and_then(|listed| listed.name.as_ref());
        if let Some(pile) = deck.piles.iter().find(|pile| Some(&pile.name) == name) {
            panel.stimulus = deck.file(pile, nth).clone().into();
        }
    }
    let shown = Vec::from_iter(trial.panels.iter().map(|panel| panel.stimulus.media()));
    let panels = (trial.panels.iter()).map(|panel| (&panel.level, &panel.stimulus));
    let recording =
        sampled_recording(panels, trial.real.as_deref()).and_then(StimulusSpec::recording);
    if !recording.is_some_and(|footage| deck.yields_to(footage.clips.len())) {
        trial.clip = deck.clip(nth, &shown);
    }
    if let Some(ticks) = deck.ticks(nth, &shown) {
        trial.look.clip_ticks = Some(ticks.min(trial.look.clip_ticks.unwrap_or(u64::MAX)));
        trial.min_view_seconds = trial
            .min_view_seconds
            .min(ticks as f64 / f64::from(TICKS_PER_SECOND));
    }
}
