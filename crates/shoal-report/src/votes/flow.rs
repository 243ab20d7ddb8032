//! What became of everyone who consented.

use std::collections::HashSet;

use serde_json::{Value, json};
use shoal_session::Exclusion;
use shoal_store::results::Results;

use super::dataset::VoteTable;
use super::exclusions::Excluded;
use crate::analysis::Part;
use crate::document::number::counted;
use crate::document::{Document, Item, Table, list};
use crate::json::Object;

pub(super) enum Flow {
    Known(Counts),
    /// An export has no row for someone who withdrew, or who gave no answer.
    OfExport,
    OfOtherTable,
}

/// Each person is in exactly one of them.
#[derive(Default)]
pub(super) struct Counts {
    is_simulated: bool,
    withdrew: usize,
    other_design: usize,
    by_hand: usize,
    unfinished: usize,
    by_rules: usize,
    analysed: usize,
}

impl Flow {
    /// After the exclusions.
    pub(super) fn of(table: &VoteTable, results: Option<&Results>, excluded: &Excluded) -> Self {
        let Some(results) = results.filter(|_| table.is_of_folders_alone) else {
            return match table.study.rules.is_empty() {
                true => Self::OfOtherTable,
                false => Self::OfExport,
            };
        };
        let mut counts = Counts {
            is_simulated: table.simulated,
            withdrew: results.lists().withdrawals(),
            other_design: (results.sessions().iter())
                .filter(|session| !table.designs.contains(&session.header.design))
                .count(),
            ..Counts::default()
        };
        let voters: HashSet<_> = table.voters().map(|person| person.id.as_str()).collect();
        let inattentive: HashSet<_> = excluded.ids(Exclusion::MaxFailedAttention).collect();
        for person in &table.participants {
            let id = person.id.as_str();
            if voters.contains(id) {
                counts.analysed += 1;
            } else if !person.why_excluded.is_empty() {
                counts.by_hand += 1;
            } else if person.finished == Some(false) && !inattentive.contains(id) {
                counts.unfinished += 1;
            } else {
                counts.by_rules += 1;
            }
        }
        Self::Known(counts)
    }
}

impl Counts {
    fn consented(&self) -> usize {
        let excluded = self.by_hand + self.unfinished + self.by_rules;
        self.withdrew + self.other_design + excluded + self.analysed
    }

    /// What happened to how many. Withdrawals are named even if there were none.
    fn outcomes(&self) -> Vec<(&'static str, usize)> {
        let losses = [
            ("had another design", self.other_design),
            ("were set aside by hand", self.by_hand),
            ("did not finish", self.unfinished),
            ("were excluded by a rule", self.by_rules),
        ];
        let mut outcomes = vec![("withdrew", self.withdrew)];
        outcomes.extend(losses.into_iter().filter(|&(_, count)| count > 0));
        outcomes.push(("were analysed", self.analysed));
        outcomes
    }

    fn write(&self, document: &mut Document) {
        let (noun, began) = match self.is_simulated {
            true => ("simulated participant", "began"),
            false => ("participant", "consented"),
        };
        let outcomes = self.outcomes();
        let clauses = outcomes.iter().map(|(outcome, count)| match count {
            0 => format!("none {outcome}"),
            1 => format!("1 {}", outcome.replace("were ", "was ")),
            _ => format!("{count} {outcome}"),
        });
        let everyone = counted(self.consented(), noun);
        let sentence = format!("Of {everyone} who {began}, {}.", list(clauses));
        match document.methods.first_mut() {
            Some(sample) => *sample = format!("{sentence} {sample}"),
            None => document.methods.push(sentence.clone()),
        }
        if self.analysed == self.consented() {
            return document.quality.push(Item::Paragraph(sentence));
        }
        let rows = [vec![(began, self.consented())], outcomes].concat();
        let table = Table::new("From consent to analysis")
            .words("Those who", rows.iter().map(|(outcome, _)| outcome))
            .numbers("Participants", rows.iter().map(|(_, count)| count));
        document.quality.push(table.into());
    }
}

impl Part for Flow {
    fn json(&self, report: &mut Object) {
        let flow = match self {
            Self::Known(counts) => json!({
                "consented": counts.consented(),
                "withdrew": counts.withdrew,
                "other_design": counts.other_design,
                "by_hand": counts.by_hand,
                "unfinished": counts.unfinished,
                "by_rules": counts.by_rules,
                "analysed": counts.analysed,
            }),
            Self::OfExport | Self::OfOtherTable => Value::Null,
        };
        report.insert("flow".into(), flow);
    }

    fn write(&self, document: &mut Document) {
        match self {
            Self::Known(counts) => counts.write(document),
            Self::OfExport => document.quality.push(Item::Paragraph(
                "An export has no rows for those who withdrew or gave no answer, so this report cannot say how many consented, withdrew or stopped in all. A report on the results folder alone does.".into(),
            )),
            Self::OfOtherTable => {}
        }
    }
}
