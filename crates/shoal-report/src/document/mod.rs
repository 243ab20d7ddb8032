//! A report as words, tables and charts, in no particular format.
//!
//! Every string here is plain text, which each renderer escapes. The one piece of markup is
//! [`apa::ITALIC`], which switches italics on and off.

pub(crate) mod apa;
pub(crate) mod chart;
pub(crate) mod number;
mod summary;

use std::fmt::Display;

pub(crate) use chart::Chart;
use shoal_view::{Look, StimulusSpec};
pub(crate) use summary::SummaryRow;

/// With more tables in an appendix, they come without their charts.
const MAX_CHARTED_TABLES: usize = 60;

#[derive(Debug, Default)]
pub(crate) struct Document {
    /// What a reader must know before anything else, such as that the votes are simulated.
    pub(crate) banner: Option<String>,
    pub(crate) title: String,
    /// The size of the data, in a line.
    pub(crate) summary: String,
    /// Cautions that bear on every finding.
    pub(crate) notices: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    /// What goes into a paper. The table of `summary_rows` follows.
    pub(crate) results: Vec<Item>,
    pub(crate) summary_rows: Vec<SummaryRow>,
    /// As in `95% CI`.
    pub(crate) interval: String,
    pub(crate) chi_square_tables: Vec<Item>,
    /// Those of ratings, pairs and groups.
    pub(crate) tables: Vec<Item>,
    /// Left out of the short text.
    pub(crate) further: Vec<Item>,
    pub(crate) quality: Vec<Item>,
    pub(crate) questions: Vec<Item>,
    /// They come right after the results.
    pub(crate) own_sections: Vec<(&'static str, Vec<Item>)>,
    /// Paragraphs; left out of the short text.
    pub(crate) methods: Vec<String>,
    pub(crate) method_tables: Vec<Table>,
    /// Marks each chart, which may be copied out of the report.
    pub(crate) stamp: Option<&'static str>,
}

impl Document {
    pub(crate) fn find(&mut self, headline: impl Into<String>, sentences: &[String]) {
        self.findings.push(Finding {
            headline: capitalised(headline.into()),
            evidence: sentences.join(" "),
            compares: String::new(),
        });
    }

    /// A finding on whether the answers depend on `by`.
    pub(crate) fn find_dependence(&mut self, by: &str, headline: String, sentences: &[String]) {
        self.find(headline, sentences);
        if let Some(finding) = self.findings.last_mut() {
            finding.compares = by.to_owned();
        }
    }

    /// The sections below the findings that hold anything, by heading.
    pub(crate) fn sections(&self, is_full: bool) -> Vec<(&'static str, Vec<Item>)> {
        let paragraphs = self.methods.iter().cloned().map(Item::Paragraph);
        let methods = paragraphs
            .chain(self.method_tables.iter().cloned().map(Item::Table))
            .collect();
        let summary = summary::table(&self.summary_rows, &self.interval).map(Item::Table);
        let appendix = |items: &[Item]| {
            let bare = |item: &Item| match item {
                Item::Table(table) if items.len() > MAX_CHARTED_TABLES => {
                    table.clone().with_chart(None).into()
                }
                other => other.clone(),
            };
            items.iter().map(bare).collect::<Vec<_>>()
        };
        let results = (
            "Results",
            self.results.iter().cloned().chain(summary).collect(),
            true,
        );
        let own = self
            .own_sections
            .iter()
            .map(|(heading, items)| (*heading, items.clone(), true));
        let rest = [
            ("Questions", self.questions.clone(), true),
            ("Methods", methods, is_full),
            ("Data quality", self.quality.clone(), true),
            (
                "Appendix: chi-square tables",
                appendix(&self.chi_square_tables),
                true,
            ),
            (
                "Appendix: ratings, pairs and groups",
                appendix(&self.tables),
                true,
            ),
            ("Appendix: further analysis", self.further.clone(), is_full),
        ];
        [results]
            .into_iter()
            .chain(own)
            .chain(rest)
            .filter(|(_, items, is_shown)| *is_shown && !items.is_empty())
            .map(|(heading, items, _)| (heading, items))
            .collect()
    }
}

/// A conclusion in plain words, and what it rests on.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) headline: String,
    pub(crate) evidence: String,
    /// The setting in prose, if it compares the values of one.
    pub(crate) compares: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Paragraph(String),
    /// Lines to paste into a file. They hold nothing that a user wrote.
    Code(String),
    Table(Table),
    Chart(Box<Chart>),
    Snapshot(Snapshot),
}

/// A still picture of some stimuli.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub(crate) title: String,
    pub(crate) caption: String,
    /// Each with its label.
    pub(crate) panels: Vec<(String, StimulusSpec)>,
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) look: Look,
}

impl From<Table> for Item {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

impl From<Chart> for Item {
    fn from(chart: Chart) -> Self {
        Self::Chart(Box::new(chart))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(crate) caption: String,
    pub(crate) columns: Vec<Column>,
    /// Lines below the table: its tests and its verdict.
    pub(crate) notes: Vec<Note>,
    /// The same numbers as a picture.
    pub(crate) chart: Option<Box<Chart>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub(crate) heading: String,
    pub(crate) cells: Vec<String>,
    /// Words are set left, and numbers right.
    pub(crate) is_words: bool,
    /// Left out of the short text.
    pub(crate) is_detail: bool,
}

impl Column {
    /// Whether its cells must wrap, or the table would outgrow the page.
    pub(crate) fn is_long(&self) -> bool {
        self.is_words && self.cells.iter().any(|cell| cell.chars().count() > 32)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub(crate) text: String,
    pub(crate) is_detail: bool,
}

impl Table {
    pub(crate) fn new(caption: impl Into<String>) -> Self {
        Self {
            caption: capitalised(caption.into()),
            ..Self::default()
        }
    }

    /// Adds a column of numbers.
    pub(crate) fn numbers(
        mut self,
        heading: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let cells = cells.into_iter().map(|cell| cell.to_string()).collect();
        self.columns.push(Column {
            heading: heading.to_string(),
            cells,
            is_words: false,
            is_detail: false,
        });
        self
    }

    /// Adds a column of words.
    pub(crate) fn words(
        self,
        heading: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        self.numbers(heading, cells)
            .change_last(|column| column.is_words = true)
    }

    /// Adds a column of numbers that the short text leaves out.
    pub(crate) fn details(
        self,
        heading: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        self.numbers(heading, cells)
            .change_last(|column| column.is_detail = true)
    }

    fn change_last(mut self, change: impl FnOnce(&mut Column)) -> Self {
        if let Some(column) = self.columns.last_mut() {
            change(column);
        }
        self
    }

    pub(crate) fn note(mut self, text: impl Into<Option<String>>) -> Self {
        self.notes.extend(text.into().map(|text| Note {
            text,
            is_detail: false,
        }));
        self
    }

    /// Adds a note that the short text leaves out.
    pub(crate) fn detail_note(mut self, text: impl Into<Option<String>>) -> Self {
        self.notes.extend(text.into().map(|text| Note {
            text,
            is_detail: true,
        }));
        self
    }

    pub(crate) fn with_chart(self, chart: impl Into<Option<Chart>>) -> Self {
        Self {
            chart: chart.into().map(Box::new),
            ..self
        }
    }

    /// Each row's cells, with their columns.
    pub(crate) fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (&Column, &str)>> {
        let height = self.columns.first().map_or(0, |column| column.cells.len());
        (0..height).map(|row| {
            self.columns
                .iter()
                .map(move |column| (column, column.cells.get(row).map_or("", String::as_str)))
        })
    }
}

/// `a, b and c`, cut short after a dozen.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    const MOST: usize = 12;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST + 1 {
        let more = items.len() - MOST;
        items.truncate(MOST);
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The same, with semicolons where an item has a comma of its own.
pub(crate) fn series(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if !items.iter().any(|item| item.contains(", ")) {
        return list(items);
    }
    // The items' own commas are set aside meanwhile.
    const COMMA: &str = "\u{fdd1}";
    list(items.iter().map(|item| item.replace(", ", COMMA)))
        .replace(", ", "; ")
        .replace(COMMA, ", ")
}

/// Only a first word of plain small letters gets a capital, so that a name such as `iPad` stays as it is.
pub(crate) fn capitalised(mut text: String) -> String {
    let first = text.split([' ', ':', ',']).next().unwrap_or_default();
    if first.len() > 1 && first.bytes().all(|letter| letter.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    text
}
