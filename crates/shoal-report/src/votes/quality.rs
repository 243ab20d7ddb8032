//! Can the votes be trusted? Position bias, response times, attention and display trouble.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use shoal_session::LOW_FRAME_RATE;
use shoal_stats::participants::Choices;
use shoal_stats::{GoodnessOfFit, PValue};

use super::Context;
use super::dataset::{IndexedVote, Participant, VoteTable};
use crate::analysis::Part;
use crate::document::number::{counted, fixed, grouped, whole_percent};
use crate::document::{Document, Item, apa, list};
use crate::json::{self, Object};

/// A trial with a larger share of late frames had display trouble.
const TROUBLED_SHARE: f64 = 0.05;

#[derive(Default)]
pub(super) struct Quality {
    unfinished: Vec<String>,
    /// Least, lower quartile, median, upper quartile and most, in milliseconds.
    response_ms: Option<[f64; 5]>,
    attention_checks: u64,
    failed_attention: u64,
    inattentive: Vec<String>,
    display: Option<Display>,
    positions: Vec<Positions>,
    /// Trials whose options stood in the same order for everyone.
    fixed_layouts: usize,
}

struct Display {
    recorded: usize,
    late: usize,
    slow: usize,
    lost_focus: usize,
    resized: usize,
}

/// The votes for each place on screen, in trials with one number of panels.
struct Positions {
    votes: Vec<u64>,
    p: PValue,
    is_biased: bool,
}

impl Quality {
    /// Before any exclusion.
    pub(super) fn of_all_votes(table: &VoteTable) -> Self {
        let ids = |holds: fn(&Participant) -> bool| {
            table
                .participants
                .iter()
                .filter(|person| holds(person))
                .map(|person| person.id.clone())
                .collect()
        };
        let count =
            |holds: fn(&IndexedVote) -> bool| table.votes.iter().filter(|vote| holds(vote)).count();
        let mut times: Vec<f64> = table
            .votes
            .iter()
            .filter_map(|vote| vote.response_ms)
            .collect();
        times.sort_unstable_by(f64::total_cmp);
        let display = Display {
            recorded: count(|vote| {
                vote.late_frame_share.is_some() || vote.lost_focus.or(vote.resized).is_some()
            }),
            late: count(|vote| vote.late_frame_share > Some(TROUBLED_SHARE)),
            slow: count(|vote| vote.frame_rate.is_some_and(|rate| rate < LOW_FRAME_RATE)),
            lost_focus: count(|vote| vote.lost_focus == Some(true)),
            resized: count(|vote| vote.resized == Some(true)),
        };
        Self {
            unfinished: ids(|person| person.finished == Some(false)),
            response_ms: (!times.is_empty())
                .then(|| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&times, share))),
            attention_checks: table
                .participants
                .iter()
                .map(|person| u64::from(person.attention_checks))
                .sum(),
            failed_attention: table
                .participants
                .iter()
                .map(|person| u64::from(person.failed_attention))
                .sum(),
            inattentive: ids(|person| person.failed_attention > 0),
            display: (display.recorded > 0).then_some(display),
            ..Self::default()
        }
    }

    /// On the votes that are analysed.
    pub(super) fn test_positions(&mut self, table: &VoteTable, context: &Context<'_>) {
        // Where a level never moves, a liking for its place cannot be told from a liking for it.
        let mut seen: Vec<(usize, Option<u32>, bool)> = vec![(0, None, false); table.trials.len()];
        let mut sides = BTreeMap::new();
        for vote in table.votes.iter().filter(|vote| vote.has_place) {
            let (votes, first, moves) = &mut seen[vote.trial as usize];
            *votes += 1;
            *moves |= match table.layouts[vote.layout as usize][..] {
                _ if *moves
                    || table.trials[vote.trial as usize].kind == shoal_session::Kind::Search =>
                {
                    true
                }
                [left, right] => {
                    *sides
                        .entry((vote.trial, left.min(right), left.max(right)))
                        .or_insert(left)
                        != left
                }
                [_, _, ..] => *first.get_or_insert(vote.layout) != vote.layout,
                _ => true,
            };
        }
        self.fixed_layouts = seen
            .iter()
            .filter(|(votes, _, moves)| *votes > 1 && !moves)
            .count();
        let mut by_panels: BTreeMap<usize, Vec<(usize, usize)>> = BTreeMap::new();
        for vote in table
            .votes
            .iter()
            .filter(|vote| vote.has_place && seen[vote.trial as usize].2)
        {
            by_panels
                .entry(table.layouts[vote.layout as usize].len())
                .or_default()
                .push((vote.participant as usize, vote.position.into()));
        }
        let test = |(panels, votes)| {
            let choices = Choices::new(panels, votes).ok()?;
            let fit = GoodnessOfFit::uniform(choices.totals()).ok()?;
            let p = if choices.participants() == fit.n() {
                fit.exact(&context.resampling)
            } else {
                choices.preference_test(&context.resampling).p
            };
            Some(Positions {
                votes: choices.totals().to_vec(),
                p,
                is_biased: context.alpha.rejects(p),
            })
        };
        self.positions = by_panels.into_iter().rev().filter_map(test).collect();
    }

    fn sentences(&self) -> Vec<String> {
        let mut sentences: Vec<String> = self.positions.iter().map(Positions::sentence).collect();
        if self.fixed_layouts > 0 {
            sentences.push(format!("In {} the options stood in one order for everyone, so position bias cannot be told from a preference for the level shown there.", counted(self.fixed_layouts, "trial")));
        }
        if let Some(times) = self.response_ms {
            let [least, lower, median, upper, most] = times.map(|ms| fixed(ms / 1000.0, 1));
            sentences.push(format!("Response times had a median of {median} s (quartiles {lower} and {upper} s, range {least} to {most} s)."));
        }
        if !self.unfinished.is_empty() {
            sentences.push(format!(
                "{} did not finish: {}.",
                counted(self.unfinished.len(), "participant"),
                list(&self.unfinished)
            ));
        }
        if self.attention_checks > 0 {
            let by = if self.inattentive.is_empty() {
                String::new()
            } else {
                format!(", by {}", list(&self.inattentive))
            };
            sentences.push(format!(
                "Attention checks: {} of {} failed{by}.",
                grouped(self.failed_attention),
                grouped(self.attention_checks)
            ));
        }
        sentences.extend(self.display.as_ref().map(|display| {
            format!(
                "Display trouble, in {}: {} had over {} late frames, {} ran at under {LOW_FRAME_RATE} frames a second, {} lost focus and {} had the window resized.",
                counted(display.recorded, "trial"),
                display.late,
                whole_percent(TROUBLED_SHARE),
                display.slow,
                display.lost_focus,
                display.resized
            )
        }));
        sentences
    }
}

impl Positions {
    fn sentence(&self) -> String {
        let total = self.votes.iter().sum::<u64>() as f64;
        let shares = list(
            self.votes
                .iter()
                .map(|&votes| whole_percent(votes as f64 / total)),
        );
        let verdict = if self.is_biased {
            "Position bias"
        } else {
            "No clear position bias"
        };
        format!(
            "{verdict} with {} panels: in screen order they drew {shares} of the votes, {}.",
            self.votes.len(),
            apa::p(self.p)
        )
    }
}

/// By linear interpolation.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (
        sorted[place.floor() as usize],
        sorted[place.ceil() as usize],
    );
    below + (above - below) * place.fract()
}

impl Part for Quality {
    fn json(&self, report: &mut Object) {
        let positions = |found: &Positions| {
            json::merged([
                json!({ "panels": found.votes.len(), "votes": found.votes }),
                json::p(found.p),
            ])
        };
        let quality = json!({
            "position_bias": self.positions.iter().map(positions).collect::<Value>(),
            "fixed_layouts": self.fixed_layouts,
            "response_ms": self.response_ms.map(|[min, q1, median, q3, max]| json!({ "min": min, "q1": q1, "median": median, "q3": q3, "max": max })),
            "unfinished": self.unfinished,
            "attention": { "checks": self.attention_checks, "failed": self.failed_attention, "failed_by": self.inattentive },
            "display": self.display.as_ref().map(|it| json!({ "recorded": it.recorded, "late_frames": it.late, "low_frame_rate": it.slow, "lost_focus": it.lost_focus, "resized": it.resized })),
        });
        report.insert("quality".into(), quality);
    }

    fn write(&self, document: &mut Document) {
        if let Some(display) = self.display.as_ref().filter(|display| display.slow > 0) {
            document.notices.push(format!(
                "{} of {} ran at under {LOW_FRAME_RATE} frames a second, so their motion was not smooth.",
                grouped(display.slow as u64),
                counted(display.recorded, "trial")
            ));
        }
        for biased in self.positions.iter().filter(|found| found.is_biased) {
            document.find(
                "Some places on the screen drew more votes than others.",
                &[
                    biased.sentence(),
                    "Where each level stood in each place equally often, this adds noise but favours no level.".into(),
                ],
            );
        }
        document
            .quality
            .extend(self.sentences().into_iter().map(Item::Paragraph));
    }
}
