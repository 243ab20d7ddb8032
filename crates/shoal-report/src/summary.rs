//! The one table of results.

use shoal_analysis::Name;
use shoal_document::{Rows, Table, capitalised, list};
use shoal_stats::PValue;

use crate::apa;
use crate::names::NameWords;
use crate::number::{NONE, or_none};

/// With more, a block that has a pooled row gets only that.
const MAX_ROWS: usize = 40;

/// One block under one condition, or under all.
#[derive(Clone, Debug, Default)]
pub(crate) struct SummaryRow {
    pub(crate) block: String,
    pub(crate) condition: String,
    pub(crate) is_pooled: bool,
    pub(crate) answers: String,
    /// Several when they tie.
    pub(crate) highest: Vec<String>,
    pub(crate) estimate: String,
    pub(crate) statistic: String,
    pub(crate) p: Option<PValue>,
    /// Goes on from "p comes from".
    pub(crate) test: &'static str,
    pub(crate) peak: Option<String>,
}

impl SummaryRow {
    /// The row is yet to be filled in.
    pub(crate) fn named(name: &Name) -> Self {
        Self {
            block: name.block_title(),
            condition: name.stated_condition().unwrap_or_default(),
            is_pooled: name.is_pooled(),
            ..Self::default()
        }
    }
}

pub(crate) fn table(all: &[SummaryRow], interval: &str) -> Option<Table> {
    all.first()?;
    let mut rows: Vec<&SummaryRow> = Vec::new();
    for block in all.chunk_by(|a, b| a.block == b.block) {
        let is_cut = all.len() > MAX_ROWS && block.iter().any(|row| row.is_pooled);
        rows.extend(block.iter().filter(|row| row.is_pooled || !is_cut));
    }
    let caption = "The highest level of each comparison, and the test of any difference";
    let (mut table, p) = (Rows::new(caption, 0..rows.len()), apa::symbol("p"));
    table.words("Comparison", |row| {
        match row > 0 && rows[row - 1].block == rows[row].block {
            true => String::new(),
            false => capitalised(rows[row].block.clone()),
        }
    });
    if rows.iter().any(|row| !row.condition.is_empty()) {
        table.words("Condition", |row| &rows[row].condition);
    }
    table.numbers("Answers", |row| &rows[row].answers);
    table.words("Highest", |row| match rows[row].highest.len() {
        1..=3 => rows[row].highest.join(", "),
        0 => NONE.into(),
        tied => format!("{tied} tied"),
    });
    table.numbers(format!("Estimate [{interval}]"), |row| &rows[row].estimate);
    table.details("Statistic", |row| &rows[row].statistic);
    table.numbers(&p, |row| or_none(rows[row].p, |p| apa::p_cell(p.value())));
    if rows.iter().any(|row| row.peak.is_some()) {
        let peak = |row: usize| rows[row].peak.as_deref().unwrap_or(NONE);
        table.numbers(format!("Peak [{interval}]"), peak);
    }
    let mut tests = Vec::new();
    for row in rows.iter().filter(|row| row.p.is_some()) {
        if !tests.contains(&row.test) {
            tests.push(row.test);
        }
    }
    let source = match tests[..] {
        [] => None,
        [test] => Some(format!(
            "Each {p} is from {test}, before any correction for the number of tests."
        )),
        _ => Some(format!(
            "The {p}-values are from {}, as the appendix shows, before any correction for their number.",
            list(tests)
        )),
    };
    let note = "The highest level is not always a clear winner: the findings say whether it is.";
    Some(table.table().note(source).note(note.to_owned()))
}
