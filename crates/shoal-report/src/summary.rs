//! The one table of results.

use shoal_analysis::Name;
use shoal_document::{Table, capitalised, list};
use shoal_stats::PValue;

use crate::apa;
use crate::names::NameWords;
use crate::number::NONE;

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
    let column =
        |cell: &dyn Fn(&SummaryRow) -> String| rows.iter().map(|row| cell(row)).collect::<Vec<_>>();
    let block = |index: usize| match index > 0 && rows[index - 1].block == rows[index].block {
        true => String::new(),
        false => capitalised(rows[index].block.clone()),
    };
    let mut table =
        Table::new("The highest level of each comparison, and the test of any difference")
            .words("Comparison", (0..rows.len()).map(block));
    if rows.iter().any(|row| !row.condition.is_empty()) {
        table = table.words("Condition", column(&|row| row.condition.clone()));
    }
    let highest = |row: &SummaryRow| match row.highest.len() {
        1..=3 => row.highest.join(", "),
        0 => NONE.into(),
        tied => format!("{tied} tied"),
    };
    table = table
        .numbers("Answers", column(&|row| row.answers.clone()))
        .words("Highest", column(&highest))
        .numbers(
            format!("Estimate [{interval}]"),
            column(&|row| row.estimate.clone()),
        )
        .details("Statistic", column(&|row| row.statistic.clone()))
        .numbers(
            apa::symbol("p"),
            column(&|row| row.p.map_or(NONE.into(), |p| apa::p_cell(p.value()))),
        );
    if rows.iter().any(|row| row.peak.is_some()) {
        table = table.numbers(
            format!("Peak [{interval}]"),
            column(&|row| row.peak.clone().unwrap_or(NONE.into())),
        );
    }
    let mut tests = Vec::new();
    for row in rows.iter().filter(|row| row.p.is_some()) {
        if !tests.contains(&row.test) {
            tests.push(row.test);
        }
    }
    let source = match tests.len() {
        0 => None,
        1 => Some(format!(
            "Each {} is from {}, before any correction for the number of tests.",
            apa::symbol("p"),
            tests[0]
        )),
        _ => Some(format!(
            "The {}-values are from {}, as the appendix shows, before any correction for their number.",
            apa::symbol("p"),
            list(tests)
        )),
    };
    Some(
        table.note(source).note(
            "The highest level is not always a clear winner: the findings say whether it is."
                .to_owned(),
        ),
    )
}
