//! Who took part, in what, and how far the report can be taken at its word.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use shoal_session::Kind;
use shoal_stats::Resampling;
use shoal_tables::Condition;

use super::Context;
use super::blocks::Block;
use super::dataset::VoteTable;
use super::procedure::Collection;
use super::prose;
use super::questions::Questions;
use crate::analysis::Part;
use crate::document::number::{counted, grouped};
use crate::document::{Document, list, series};
use crate::json::{self, Object};

/// Up to this many people, the report opens by saying that it is too early.
const HANDFUL: usize = 9;

#[derive(Default)]
pub(super) struct Overview {
    simulated: bool,
    votes: u64,
    /// Unknown for a count table.
    participants: Option<usize>,
    unanalysed_rows: usize,
    has_rows_of_unknown_role: bool,
    skipped: usize,
    designs: Vec<String>,
    questions: Questions,
    /// Each group of `[between]`, and its size.
    groups: BTreeMap<Condition, usize>,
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
        notices.extend(blocks.iter().filter_map(gap_in_crossing));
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
            notices.push(
                "These are demonstration sessions, which only show what the study is like.".into(),
            );
        }
        let mut groups = BTreeMap::new();
        for person in table.voters().filter(|person| !person.group.is_empty()) {
            *groups.entry(Condition::plain(&person.group)).or_default() += 1;
        }
        Self {
            simulated: table.simulated,
            votes: table.votes.len() as u64,
            participants: table.has_people.then(|| table.voters().count()),
            skipped: table.skipped,
            unanalysed_rows: table.unanalysed_rows,
            has_rows_of_unknown_role: table.has_rows_of_unknown_role,
            designs: table.designs.clone(),
            questions: Questions::of(table, context),
            groups,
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

fn gap_in_crossing(block: &Block) -> Option<String> {
    let pooled = block
        .pooled
        .as_ref()
        .filter(|_| !block.is_fully_crossed())?;
    let keys = block.crossed_keys();
    (keys.len() > 1 || block.kind == Kind::Rating).then(|| {
        format!(
            "Some combinations of {} were never shown, so no setting's own effect is tested for {}.",
            list([&*pooled.name.factor].into_iter().chain(keys).map(prose::setting)),
            pooled.name.block_title()
        )
    })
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
        let group = |(group, size): (&Condition, &usize)| json!({ "group": group.text(), "participants": size });
        json::extend(
            report,
            json!({
                "input": if self.participants.is_some() { "votes" } else { "counts" },
                "votes": self.votes,
                "participants": self.participants,
                "unanalysed_rows": self.unanalysed_rows,
                "skipped": self.skipped,
                "designs": self.designs,
                "between": self.groups.iter().map(group).collect::<Value>(),
            }),
        );
        self.questions.json(report);
    }

    fn write(&self, document: &mut Document) {
        document.banner = self.simulated.then(|| {
            "SIMULATED DATA: these votes come from simulated participants, not from people.".into()
        });
        document.summary = format!("{}.", self.size());
        if self.unanalysed_rows > 0 {
            let rows = match self.has_rows_of_unknown_role {
                true => counted(self.unanalysed_rows, "row") + " that the table marks so",
                false => counted(self.unanalysed_rows, "practice or attention trial"),
            };
            document.summary += &format!(" Not analysed: {rows}.");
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
        if !self.groups.is_empty() {
            let sizes = self
                .groups
                .iter()
                .map(|(group, size)| format!("{} ({size})", prose::condition(group, &|_| None)));
            let sentence = format!(" Groups: {}.", series(sizes));
            document.summary += &sentence;
            sample += &sentence;
        }
        document.methods.push(sample + &self.questions.sample());
        document.methods.extend(
            self.procedure
                .iter()
                .filter(|text| !text.is_empty())
                .cloned(),
        );
        self.questions.write(document);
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
