//! The panels of a search's trials, some of them placed by what earlier participants chose.

use shoal_base::digest;
use shoal_session::{PlannedPanel, Vote, panel_shares};
use shoal_stats::search::{Choice, Surface, space_filling};

use crate::experiment::{Group, Search, TrialSpec};

/// With fewer, the estimate is too rough to steer by.
const FEWEST_TEACHERS: usize = 3;

/// What the votes of this block, condition and group have shown; none if it is too early.
/// `earlier` has each person's votes.
pub(super) fn learn(
    search: &Search,
    trial: &TrialSpec,
    group: &Group,
    earlier: &[Vec<&Vote>],
) -> Option<Surface> {
    let choice = |who: usize, vote: &Vote| {
        let shares = |panel: &String| panel_shares(panel, &search.ranges);
        let panels = vote.options.iter().map(shares).collect::<Option<_>>()?;
        let chosen = (vote.position? as usize).checked_sub(1)?;
        Some(Choice::new(who, panels, chosen))
    };
    let mut choices = Vec::new();
    for (who, votes) in earlier.iter().enumerate().filter(|_| search.adapts) {
        let own = votes.iter().filter(|vote| {
            (&vote.block, &vote.condition, &vote.between)
                == (&trial.block, &trial.condition, &group.settings)
        });
        choices.extend(own.filter_map(|vote| choice(who, vote)));
    }
    let teachers = choices
        .chunk_by(|a, b| a.participant() == b.participant())
        .count();
    Surface::fit(search.ranges.len(), &choices)
        .ok()
        .filter(|_| teachers >= FEWEST_TEACHERS)
}

/// In random order, and all different. With no surface, they are spread over the ranges.
pub(super) fn panels(
    search: &Search,
    example: &TrialSpec,
    surface: Option<&Surface>,
    seed: u64,
) -> Vec<PlannedPanel> {
    let (settings, count) = (search.ranges.len(), example.panels.len());
    let points = surface.map_or_else(
        || space_filling(settings, count, seed),
        |surface| surface.informative(count, seed),
    );
    let mut shown: Vec<Vec<f64>> = Vec::new();
    for point in points {
        let others = (0u64..)
            .flat_map(|attempt| space_filling(settings, 1, digest::number(&[&seed, &attempt])));
        let mut candidates = [point]
            .into_iter()
            .chain(others)
            .map(|point| search.values(&point));
        shown.extend(candidates.find(|values| !shown.contains(values)));
    }
    // Otherwise the panels that were drawn again would tend to come last.
    shown.sort_by_cached_key(|values| digest::number(&[&seed, &search.spell(values)]));
    let panel = |values: &Vec<f64>| PlannedPanel {
        level: search.spell(values),
        stimulus: search.stimulus(&example.panels[0].stimulus, values),
    };
    shown.iter().map(panel).collect()
}
