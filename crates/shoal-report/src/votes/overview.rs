//! Who took part, in what, and how far the report can be taken at its word.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use shoal_stats::Resampling;

use super::Context;
use super::blocks::Block;
use super::dataset::VoteTable;
use super::groups::in_order;
use super::procedure::Collection;
use crate::analysis::Part;
use crate::document::number::{counted, grouped};
use crate::document::{Document, list, series};
use crate::json::{self, Object};

/// A question with more different answers is not summed up.
const MAX_ANSWERS: usize = 12;
/// Up to this many people, the report opens by saying that it is too early.
const HANDFUL: usize = 9;

#[derive(Default)]
pub(super) struct Overview {
    simulated: bool,
    votes: u64,
    /// Unknown for a count table.
    participants: Option<usize>,
    unanalysed_rows: usize,
    skipped: usize,
    designs: Vec<String>,
    /// Each question, with how many gave each answer.
    background: Vec<(String, Vec<(String, usize)>)>,
    notices: Vec<String>,
    /// What was shown, and how.
    procedure: Vec<String>,
}

impl Overview {
    pub(super) fn of_counts(blocks: &[Block], simulated: bool) -> Self {
        let caveat = "The table gives totals, not who voted, so the pooled figures assume independent votes. If the same people voted under each condition, the pooled p-values may be too small and the pooled intervals too narrow.";
        Self {
            simulated,
            votes: blocks
                .iter()
                .flat_map(|block| &block.trials)
                .flat_map(|trial| &trial.totals)
                .sum(),
            notices: blocks
                .iter()
                .any(|block| block.pooled.is_some())
                .then(|| caveat.into())
                .into_iter()
                .collect(),
            procedure: vec![describe(blocks)],
            ..Self::default()
        }
    }

    pub(super) fn of_votes(
        table: &VoteTable,
        blocks: &[Block],
        collection: Option<&Collection>,
        context: &Context<'_>,
    ) -> Self {
        let mut notices = table.notices.clone();
        if !table.has_people {
            notices.push("The table gives totals, not who answered, so every figure assumes independent answers. If one person gave several, the p-values may be too small and the intervals too narrow.".into());
        }
        if table.designs.len() > 1 {
            notices.push(format!("Unlike designs are pooled, on request: {}. Their stimuli, prompts or schedule differ.", list(&table.designs)));
        }
        if table.studies.len() > 1 {
            notices.push(format!(
                "Votes of several studies are pooled: {}.",
                list(&table.studies)
            ));
        }
        if table.of_other_designs > 0 {
            notices.push(format!(
                "Only the design {} is analysed, which leaves out {}.",
                list(&table.designs),
                counted(table.of_other_designs, "participant")
            ));
        }
        if collection.is_some_and(|collection| collection.is_demonstration) {
            notices.push("These are demonstration sessions of the built-in study.".into());
        }
        let summarise = |(question, id): (usize, &String)| {
            let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
            table
                .voters()
                .filter_map(|person| person.answer(question))
                .for_each(|answer| *counts.entry(answer).or_default() += 1);
            let is_short = (1..=MAX_ANSWERS).contains(&counts.len());
            let with_count = |answer: String| (answer.clone(), counts[&*answer]);
            is_short.then(|| {
                (
                    id.clone(),
                    in_order(counts.keys().copied().collect(), id, context)
                        .into_iter()
                        .map(with_count)
                        .collect(),
                )
            })
        };
        let mut background: Vec<_> = table
            .questions
            .iter()
            .enumerate()
            .filter_map(summarise)
            .collect();
        background.sort();
        Self {
            simulated: table.simulated,
            votes: table.votes.len() as u64,
            participants: table.has_people.then(|| table.voters().count()),
            skipped: table.skipped,
            unanalysed_rows: table.unanalysed_rows,
            designs: table.designs.clone(),
            background,
            notices,
            procedure: collection
                .filter(|_| table.designs.len() == 1)
                .map_or_else(|| vec![describe(blocks)], Collection::paragraphs),
        }
    }

    fn size(&self) -> String {
        let simulated = if self.simulated { "simulated " } else { "" };
        match self.participants {
            Some(people) => format!(
                "{} from {}",
                counted(self.votes, "vote"),
                counted(people, &format!("{simulated}participant"))
            ),
            None => format!(
                "{}, given as totals",
                counted(self.votes, &format!("{simulated}vote"))
            ),
        }
    }
}

/// The design, as far as a table shows it.
fn describe(blocks: &[Block]) -> String {
    let sentence = |block: &Block| {
        let overall = block.pooled.as_ref().unwrap_or(&block.trials[0]);
        let mut text = format!(
            "In {} trials, {} took the levels {}",
            block.kind.name(),
            overall.name.block_title(),
            list(&overall.levels)
        );
        if block.trials.len() > 1 {
            let same = if block.pooled.is_some() {
                ""
            } else {
                " or others"
            };
            text += &format!(
                "{same}, under the conditions {}",
                series(
                    block
                        .trials
                        .iter()
                        .map(|trial| trial.name.condition_title())
                )
            );
        }
        text + "."
    };
    blocks.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

impl Part for Overview {
    fn json(&self, report: &mut Object) {
        let answers = |answers: &[(String, usize)]| answers.iter().cloned().collect::<Value>();
        let background: Value = self
            .background
            .iter()
            .map(|(id, counts)| (id.clone(), answers(counts)))
            .collect();
        json::extend(
            report,
            json!({
                "input": if self.participants.is_some() { "votes" } else { "counts" },
                "votes": self.votes,
                "participants": self.participants,
                "unanalysed_rows": self.unanalysed_rows,
                "skipped": self.skipped,
                "designs": self.designs,
                "background": background,
            }),
        );
    }

    fn write(&self, document: &mut Document) {
        document.banner = self.simulated.then(|| {
            "SIMULATED DATA: these votes come from simulated participants, not from people.".into()
        });
        document.summary = format!("{}.", self.size());
        if self.unanalysed_rows > 0 {
            document.summary += &format!(
                " Not analysed: {}.",
                counted(self.unanalysed_rows, "practice or attention trial")
            );
        }
        if self.skipped > 0 {
            document.summary += &format!(" Skipped: {}.", counted(self.skipped, "answer"));
        }
        if self.participants.map_or(self.votes, |people| people as u64) <= HANDFUL as u64 {
            document.find(
                format!("It is too early to draw conclusions from {}.", self.participants.map_or(counted(self.votes, "vote"), |people| counted(people, "participant"))),
                &["With so few people, every estimate is rough and most real preferences go unnoticed. The command shoal power says how many are needed.".into()],
            );
        }
        document.notices.extend(self.notices.iter().cloned());
        let mut sample = format!("The analysis covers {}.", self.size());
        for (id, counts) in &self.background {
            let unanswered =
                self.participants.unwrap_or(0) - counts.iter().map(|count| count.1).sum::<usize>();
            let answers = counts
                .iter()
                .map(|(answer, count)| format!("{answer} ({count})"));
            sample += &format!(
                " Their answers on {} were {}",
                id.replace('_', " "),
                list(answers)
            );
            if unanswered > 0 {
                sample += &format!("; {unanswered} did not answer");
            }
            sample += ".";
        }
        document.methods.push(sample);
        document.methods.extend(self.procedure.iter().cloned());
    }
}

/// What it takes to get the same numbers again.
pub(super) struct Reproducibility(Resampling);

impl Reproducibility {
    pub(super) fn of(context: &Context<'_>) -> Self {
        Self(context.resampling)
    }
}

impl Part for Reproducibility {
    fn json(&self, report: &mut Object) {
        json::extend(
            report,
            json!({ "seed": self.0.seed(), "resamples": self.0.resamples() }),
        );
    }

    fn write(&self, document: &mut Document) {
        document.methods.push(format!(
            "Tests were two-sided. Permutation tests and bootstraps used seed {} and {} resamples, unless a table names another number or a large-sample approximation. The analysis was made with Shoal {}.",
            self.0.seed(),
            grouped(self.0.resamples().into()),
            env!("CARGO_PKG_VERSION"),
        ));
    }
}
