//! Whether the votes can be trusted: position bias, response times, attention and display trouble.

use std::collections::BTreeMap;

use serde::Serialize;
use shoal_stats::participants::Choices;
use shoal_stats::{GoodnessOfFit, PValue};
use shoal_votes::LOW_FRAME_RATE;

use crate::context::Context;
use crate::estimate::quantile;
use crate::looking::{self, NotLooking};
use crate::table::{IndexedVote, Participant, VoteTable};

/// A trial with a larger share of late frames had display trouble.
pub const TROUBLED_SHARE: f64 = 0.05;

#[derive(Default, Serialize)]
pub struct Quality {
    pub position_bias: Vec<Positions>,
    /// The trials whose options stood in the same order for everyone.
    pub fixed_layouts: usize,
    /// Those who are analysed, though they do not seem to have looked.
    pub not_looking: Vec<NotLooking>,
    pub response_ms: Option<Quartiles>,
    pub unfinished: Vec<String>,
    /// Those whose page a program seemed to work.
    pub automated: Vec<String>,
    /// Those who pasted text into an answer.
    pub pasted: Vec<String>,
    pub attention: Attention,
    pub display: Option<Display>,
}

#[derive(Serialize)]
pub struct Quartiles {
    pub min: f64,
    pub q1: f64,
    pub median: f64,
    pub q3: f64,
    pub max: f64,
}

#[derive(Default, Serialize)]
pub struct Attention {
    pub checks: u64,
    pub failed: u64,
    pub failed_by: Vec<String>,
}

/// Numbers of trials.
#[derive(Serialize)]
pub struct Display {
    pub recorded: usize,
    pub late_frames: usize,
    pub low_frame_rate: usize,
    pub lost_focus: usize,
    pub resized: usize,
}

/// The votes for each place on screen, in trials with one number of panels.
#[derive(Clone, Serialize)]
pub struct Positions {
    pub panels: usize,
    pub votes: Vec<u64>,
    pub shares: Vec<f64>,
    #[serde(flatten)]
    pub p: PValue,
}

/// What is known so far of one trial's layouts.
#[derive(Clone, Default)]
struct Seen {
    votes: usize,
    first_layout: Option<u32>,
    levels_move: bool,
}

impl Quality {
    /// Call it before any exclusion.
    pub(crate) fn of_all_votes(table: &VoteTable) -> Self {
        let people = || table.participants.iter();
        let ids = |holds: fn(&&Participant) -> bool| {
            people()
                .filter(holds)
                .map(|person| person.id.clone())
                .collect()
        };
        let count = |holds: fn(&&IndexedVote) -> bool| table.votes.iter().filter(holds).count();
        let mut times = Vec::from_iter(table.votes.iter().filter_map(|vote| vote.response_ms));
        times.sort_unstable_by(f64::total_cmp);
        let display = Display {
            recorded: count(|vote| {
                vote.late_frame_share.is_some() || vote.lost_focus.or(vote.resized).is_some()
            }),
            late_frames: count(|vote| vote.late_frame_share > Some(TROUBLED_SHARE)),
            low_frame_rate: count(|vote| vote.frame_rate.is_some_and(|rate| rate < LOW_FRAME_RATE)),
            lost_focus: count(|vote| vote.lost_focus == Some(true)),
            resized: count(|vote| vote.resized == Some(true)),
        };
        Self {
            position_bias: Vec::new(),
            fixed_layouts: 0,
            not_looking: Vec::new(),
            response_ms: (!times.is_empty()).then(|| {
                let [min, q1, median, q3, max] =
                    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&times, share));
                Quartiles {
                    min,
                    q1,
                    median,
                    q3,
                    max,
                }
            }),
            unfinished: ids(|person| person.finished == Some(false)),
            automated: ids(|person| person.is_automated),
            pasted: ids(|person| person.has_pasted),
            attention: Attention {
                checks: people()
                    .map(|person| u64::from(person.attention_checks))
                    .sum(),
                failed: people()
                    .map(|person| u64::from(person.failed_attention))
                    .sum(),
                failed_by: ids(|person| person.failed_attention > 0),
            },
            display: (display.recorded > 0).then_some(display),
        }
    }

    /// Tests the places on screen, and finds who did not look. Call it with the votes that are analysed.
    pub(crate) fn judge_answers(&mut self, table: &VoteTable, context: &Context<'_>) {
        let placed = || {
            table
                .votes
                .iter()
                .filter(|vote| vote.has_place && !vote.is_tie())
        };
        // Where a level never moves, a liking for its place cannot be told from a liking for it.
        let mut trials = vec![Seen::default(); table.trials.len()];
        let mut on_left = BTreeMap::new();
        for vote in placed() {
            let seen = &mut trials[vote.trial as usize];
            seen.votes += 1;
            seen.levels_move |= match table.layouts[vote.layout as usize][..] {
                _ if seen.levels_move || table.trial_of(vote).kind.draws_its_levels() => true,
                [left, right] => {
                    let pair = (vote.trial, left.min(right), left.max(right));
                    *on_left.entry(pair).or_insert(left) != left
                }
                [_, _, ..] => *seen.first_layout.get_or_insert(vote.layout) != vote.layout,
                _ => true,
            };
        }
        self.fixed_layouts = trials
            .iter()
            .filter(|seen| seen.votes > 1 && !seen.levels_move)
            .count();
        let mut by_panels: BTreeMap<usize, Vec<(usize, usize)>> = BTreeMap::new();
        for vote in placed().filter(|vote| trials[vote.trial as usize].levels_move) {
            let panels = table.layouts[vote.layout as usize].len();
            (by_panels.entry(panels).or_default())
                .push((vote.participant as usize, vote.position.into()));
        }
        let test = |(panels, votes)| {
            let choices = Choices::new(panels, votes).ok()?;
            let fit = GoodnessOfFit::uniform(choices.totals()).ok()?;
            let share = |&votes: &u64| votes as f64 / fit.n() as f64;
            Some(Positions {
                panels,
                votes: choices.totals().to_vec(),
                shares: choices.totals().iter().map(share).collect(),
                p: match choices.participants() == fit.n() {
                    true => fit.exact(&context.resampling),
                    false => choices.preference_test(&context.resampling).p,
                },
            })
        };
        self.position_bias = by_panels.into_iter().rev().filter_map(test).collect();
        let has_place = |vote: &IndexedVote| {
            vote.has_place && !vote.is_tie() && trials[vote.trial as usize].levels_move
        };
        self.not_looking = looking::find(table, has_place, context);
    }
}
