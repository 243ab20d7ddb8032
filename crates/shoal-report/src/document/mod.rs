//! A report as words, tables and charts, in no particular format.
//!
//! Every string here is plain text, which each renderer escapes. The one piece of markup is
//! [`apa::ITALIC`], which switches italics on and off.

pub(crate) mod apa;
pub(crate) mod chart;
pub(crate) mod number;

use std::fmt::Display;

pub(crate) use chart::Chart;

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
    pub(crate) results: Vec<Item>,
    /// Left out of the short text.
    pub(crate) further: Vec<Item>,
    pub(crate) quality: Vec<Item>,
    /// Paragraphs; left out of the short text.
    pub(crate) methods: Vec<String>,
}

impl Document {
    pub(crate) fn find(&mut self, headline: impl Into<String>, sentences: &[String]) {
        self.findings.push(Finding {
            headline: headline.into(),
            evidence: sentences.join(" "),
        });
    }

    /// The sections below the findings that hold anything, by heading.
    pub(crate) fn sections(&self, is_full: bool) -> Vec<(&'static str, Vec<Item>)> {
        let methods = self.methods.iter().cloned().map(Item::Paragraph).collect();
        [
            ("Results", self.results.clone(), true),
            ("Further analysis", self.further.clone(), is_full),
            ("Data quality", self.quality.clone(), true),
            ("Methods", methods, is_full),
        ]
        .into_iter()
        .filter(|(_, items, is_shown)| *is_shown && !items.is_empty())
        .map(|(heading, items, _)| (heading, items))
        .collect()
    }

    /// Every chart, in order.
    pub(crate) fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.results
            .iter()
            .chain(&self.further)
            .chain(&self.quality)
            .filter_map(|item| match item {
                Item::Table(table) => table.chart.as_deref(),
                Item::Chart(chart) => Some(&**chart),
                Item::Paragraph(_) => None,
            })
    }
}

/// A conclusion in plain words, and what it rests on.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) headline: String,
    pub(crate) evidence: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Paragraph(String),
    Table(Table),
    Chart(Box<Chart>),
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

#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub(crate) text: String,
    pub(crate) is_detail: bool,
}

impl Table {
    pub(crate) fn new(caption: impl Into<String>) -> Self {
        Self {
            caption: caption.into(),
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
