//! The panels of a search's trials, some of them placed by what earlier participants chose.

use std::collections::{HashMap, HashSet};

use shoal_base::digest;
use shoal_session::{PlannedPanel, Vote, panel_shares};
use shoal_stats::search::{Choice, Surface, space_filling};

use crate::experiment::{Group, Search, TrialSpec};

/// With fewer, the estimate is too rough to steer by.
const FEWEST_TEACHERS: usize = 3;
/// Beyond so many people, one more hardly moves the estimate, and fitting all anew for each would be slow.
const MANY_TEACHERS: usize = 50;
/// The estimate is then renewed when they have grown by this factor.
const GROWTH_BETWEEN_FITS: f64 = 1.2;

/// What each search has learnt so far, by group, block and condition.
#[derive(Default)]
pub struct Lessons(HashMap<(usize, String, String), Lesson>);

#[derive(Default)]
struct Lesson {
    teachers: Vec<String>,
    surface: Option<Surface>,
}

impl Lessons {
    /// What the votes of this block, condition and group have shown; none if it is too early.
    /// `earlier` has each person's votes.
    pub(super) fn learn(
        &mut self,
        search: &Search,
        trial: &TrialSpec,
        group: &Group,
        earlier: &[Vec<&Vote>],
    ) -> Option<Surface> {
        let is_own = |vote: &&Vote| {
            (&vote.block, &vote.condition, &vote.between)
                == (&trial.block, &trial.condition, &group.settings)
        };
        let teachers: HashSet<&String> = (earlier.iter())
            .filter_map(|votes| Some(&votes.iter().copied().find(is_own)?.participant))
            .collect();
        if !search.adapts || teachers.len() < FEWEST_TEACHERS {
            return None;
        }
        let key = (trial.group, trial.block.clone(), trial.condition.clone());
        let lesson = self.0.entry(key).or_default();
        let taught = lesson.teachers.len();
        // Whoever has withdrawn or been excluded must stop steering at once.
        let still_holds = taught >= MANY_TEACHERS
            && (teachers.len() as f64) < GROWTH_BETWEEN_FITS * taught as f64
            && lesson.teachers.iter().all(|id| teachers.contains(id));
        if !still_holds {
            let choices = earlier.iter().enumerate().flat_map(|(who, votes)| {
                let own = votes.iter().copied().filter(is_own);
                own.filter_map(move |vote| choice(search, who, vote))
            });
            *lesson = Lesson {
                surface: Surface::fit(search.ranges.len(), &Vec::from_iter(choices)).ok(),
                teachers: teachers.into_iter().cloned().collect(),
            };
        }
        lesson.surface.clone()
    }
}

fn choice(search: &Search, who: usize, vote: &Vote) -> Option<Choice> {
    let shares = |panel: &String| panel_shares(panel, &search.ranges);
    let panels = vote.options.iter().map(shares).collect::<Option<_>>()?;
    let chosen = (vote.position? as usize).checked_sub(1)?;
    Some(Choice::new(who, panels, chosen))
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
