//! Is any difference in the primary block smaller than the margin: between its groups, or else its levels?

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use shoal_session::Kind;
use shoal_stats::Interval;
use shoal_stats::scaling::Model;
use shoal_tables::Condition;

use super::blocks::{Block, Trial, participants};
use super::dataset::VoteTable;
use super::{Context, FEWEST_PEOPLE, module, rating, search};
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::Document;
use crate::document::number::trimmed;
use crate::estimate::{Estimate, widest_gap};
use crate::json::Object;

const TOO_FEW: &str = "There are too few participants to bound the difference.";
const NO_BEST: &str = "The difference cannot be bounded while a group's best value is unclear, fits badly or may lie beyond its range.";

struct Bound {
    subject: String,
    is_of_groups: bool,
    /// What the difference is in.
    what: &'static str,
    /// The largest that the intervals allow, as a share, or why there is none.
    largest: Result<f64, &'static str>,
}

pub(super) struct Equivalence {
    block: String,
    margin: f64,
    /// Twice the report's, as two one-sided tests have it.
    alpha: Alpha,
    bounds: Vec<Bound>,
}

impl Equivalence {
    /// `block` is none for a search.
    pub(super) fn new(
        id: &str,
        block: Option<&Block>,
        table: &VoteTable,
        margin: f64,
        context: &Context<'_>,
    ) -> Self {
        let alpha = context.alpha;
        let context = &Context {
            alpha: Alpha((2.0 * context.alpha.0).min(0.5)),
            ..*context
        };
        let groups = Vec::from_iter(
            table
                .voters()
                .map(|person| person.group.clone())
                .filter(|group| !group.is_empty())
                .collect::<BTreeSet<_>>(),
        );
        // Pooled, opposite preferences would cancel. So it must hold under each condition.
        let each: Vec<Bound> = match block {
            Some(block) if groups.len() > 1 => {
                let cells = block
                    .trials
                    .iter()
                    .filter_map(|trial| Some((trial.name.condition.as_ref()?, trial)));
                let of_cells =
                    |cells: Vec<&Trial>| of_groups(block.kind, &cells, groups.len(), context);
                side_by_side(cells, &groups).filter_map(of_cells).collect()
            }
            Some(block) => block
                .trials
                .iter()
                .filter_map(|trial| of_levels(block.kind, trial, context))
                .collect(),
            None if groups.len() > 1 => {
                let optima = search::sound_optima(table, id, alpha, context);
                let of_cells = |cells: Vec<&Option<Vec<Option<Estimate>>>>| {
                    let sides = cells
                        .into_iter()
                        .cloned()
                        .collect::<Option<Vec<_>>>()
                        .ok_or(NO_BEST);
                    Bound {
                        subject: id.to_owned(),
                        is_of_groups: true,
                        what: "between two groups' best values, as a share of the range,",
                        largest: sides.and_then(|sides| {
                            widest(&sides)
                                .filter(|_| sides.len() == groups.len())
                                .ok_or(TOO_FEW)
                        }),
                    }
                };
                side_by_side(
                    optima.iter().map(|(condition, best)| (condition, best)),
                    &groups,
                )
                .map(of_cells)
                .collect()
            }
            None => Vec::new(),
        };
        let bounds = Vec::from_iter(each.into_iter().reduce(|all, one| Bound {
            largest: all.largest.and_then(|most| Ok(most.max(one.largest?))),
            ..all
        }));
        Self {
            block: id.to_owned(),
            margin,
            alpha: context.alpha,
            bounds,
        }
    }

    fn holds(&self, bound: &Bound) -> bool {
        bound.largest.is_ok_and(|largest| largest < self.margin)
    }
}

/// For each condition that all groups share, what each of them has under it.
fn side_by_side<'a, T>(
    cells: impl Iterator<Item = (&'a Condition, T)>,
    groups: &[String],
) -> impl Iterator<Item = Vec<T>> {
    let group = Condition::plain(&groups[0]);
    let mut by_condition: BTreeMap<Vec<_>, Vec<T>> = BTreeMap::new();
    for (condition, cell) in cells {
        let shared = condition
            .settings()
            .iter()
            .filter(|one| group.settings().iter().all(|own| own.0 != one.0));
        by_condition
            .entry(shared.cloned().collect())
            .or_default()
            .push(cell);
    }
    by_condition.into_values()
}

/// Between any two sides, at any level that all have an interval for.
fn widest(sides: &[Vec<Option<Estimate>>]) -> Option<f64> {
    let at = |level: usize| {
        let estimates: Vec<_> = sides.iter().map(|side| side[level]).collect();
        widest_gap(&estimates).filter(|_| estimates.iter().all(Option::is_some))
    };
    (0..sides.first()?.len())
        .map(at)
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .reduce(f64::max)
}

/// A difference in the kind's own unit, as a share.
fn as_share(kind: Kind, trial: &Trial, difference: f64) -> Option<f64> {
    match kind {
        Kind::Choice | Kind::Detect | Kind::Search => Some(difference),
        Kind::Pair => Some(Model::BradleyTerry.chance(difference) - 0.5),
        Kind::Rating => trial.scale.map(|(low, high)| difference / (high - low)),
    }
}

fn of_groups(kind: Kind, cells: &[&Trial], groups: usize, context: &Context<'_>) -> Option<Bound> {
    let (measure, trial) = (module(kind)?.measure, cells[0]);
    let is_whole =
        |cell: &&Trial| cell.levels == trial.levels && participants(&cell.answers) >= FEWEST_PEOPLE;
    let sides = || {
        cells
            .iter()
            .map(|cell| (measure.estimates)(cell, &cell.answers, context))
            .collect::<Vec<_>>()
    };
    let largest = (cells.len() == groups && cells.iter().all(is_whole))
        .then(|| widest(&sides()))
        .flatten();
    Some(Bound {
        subject: trial.name.block_title(),
        is_of_groups: true,
        what: match kind {
            Kind::Choice | Kind::Search => "between two groups in any level's share of the votes",
            Kind::Detect => "between two groups in any share correct",
            Kind::Pair => "between two groups in any level's chance against an equal",
            Kind::Rating => "between two groups in any level's mean, as a share of the scale,",
        },
        largest: largest
            .and_then(|largest| as_share(kind, trial, largest))
            .ok_or(TOO_FEW),
    })
}

fn of_levels(kind: Kind, trial: &Trial, context: &Context<'_>) -> Option<Bound> {
    let estimates = (module(kind)
        .filter(|_| trial.levels.len() > 1)?
        .measure
        .estimates)(trial, &trial.answers, context);
    let intervals: Option<Vec<Interval>> = estimates
        .iter()
        .map(|one| one.and_then(|one| one.interval))
        .collect();
    let ends = intervals.map(|all| {
        all.iter().fold((f64::MAX, f64::MIN), |(low, high), one| {
            (low.min(one.low), high.max(one.high))
        })
    });
    let chance = 1.0 / trial.levels.len() as f64;
    let (what, largest) = match kind {
        Kind::Choice => (
            "between any level's share of the votes and chance",
            ends.map(|(low, high)| (chance - low).max(high - chance)),
        ),
        Kind::Pair => (
            "between a half and any level's chance against another",
            ends.map(|(low, high)| high - low),
        ),
        Kind::Rating => (
            "between two levels' means, as a share of the scale,",
            rating::ratings(trial, &trial.answers)
                .and_then(|found| found.difference_ruled_out(context.alpha.confidence()))
                .ok(),
        ),
        // Detection has its own verdict against the margin.
        Kind::Detect | Kind::Search => return None,
    };
    let largest = largest.filter(|_| participants(&trial.answers) >= FEWEST_PEOPLE);
    Some(Bound {
        subject: trial.name.block_title(),
        is_of_groups: false,
        what,
        largest: largest
            .and_then(|largest| as_share(kind, trial, largest))
            .ok_or(TOO_FEW),
    })
}

impl Part for Equivalence {
    fn conclusions(&self) -> Vec<Conclusion> {
        let conclude = |bound: &Bound| Conclusion {
            block: self.block.clone(),
            subject: bound.subject.clone(),
            topic: Topic::Equivalence,
            outcome: match self.holds(bound) {
                true => Outcome::Equivalent,
                false => Outcome::Undecided,
            },
        };
        self.bounds.iter().map(conclude).collect()
    }

    fn json(&self, report: &mut Object) {
        let entry = |bound: &Bound| json!({ "block": self.block, "of": if bound.is_of_groups { "groups" } else { "levels" }, "margin": self.margin, "largest_difference": bound.largest.ok(), "equivalent": self.holds(bound) });
        report.insert(
            "equivalence".into(),
            self.bounds.iter().map(entry).collect::<Value>(),
        );
    }

    fn write(&self, document: &mut Document) {
        let points = |share: f64| format!("{} points", trimmed(100.0 * share, 1));
        for bound in &self.bounds {
            let sides = if bound.is_of_groups {
                "the groups"
            } else {
                "the levels"
            };
            let verb = if self.holds(bound) {
                "are"
            } else {
                "are not shown to be"
            };
            let evidence = bound.largest.map_or_else(str::to_owned, |largest| {
                format!(
                    "The largest difference {} that the {}s allow is {}.",
                    bound.what,
                    self.alpha.ci(),
                    points(largest.min(1.0))
                )
            });
            let mut sentences = vec![evidence];
            if self.holds(bound) {
                sentences.push("A difference that small can still be significant.".into());
            }
            document.find(
                format!(
                    "{}: {sides} {verb} equivalent within the margin of {}.",
                    bound.subject,
                    points(self.margin)
                ),
                &sentences,
            );
        }
        if !self.bounds.is_empty() {
            document.methods.push(format!("Equivalence was tested by two one-sided tests: it holds when the {} of every difference lies within the margin, under each condition.", self.alpha.ci()));
        }
    }
}
