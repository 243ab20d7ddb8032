//! A table as data.

use std::fmt::Display;

use crate::chart::Chart;
use crate::words::capitalised;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub caption: String,
    pub columns: Vec<Column>,
    /// Lines below the table: its tests and its verdict.
    pub notes: Vec<Note>,
    /// The same numbers as a picture.
    pub chart: Option<Box<Chart>>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub heading: String,
    pub cells: Vec<String>,
    /// Words are set left, and numbers right.
    pub is_words: bool,
    /// Left out of the short text.
    pub is_detail: bool,
}

impl Column {
    /// Whether its cells must wrap, or the table would outgrow the page.
    pub fn is_long(&self) -> bool {
        self.is_words && self.cells.iter().any(|cell| cell.chars().count() > 32)
    }
}

#[derive(Clone, Debug)]
pub struct Note {
    pub text: String,
    pub is_detail: bool,
}

impl Table {
    pub fn new(caption: impl Into<String>) -> Self {
        Self {
            caption: capitalised(caption.into()),
            ..Self::default()
        }
    }

    /// Adds a column of numbers.
    pub fn numbers(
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
    pub fn words(
        self,
        heading: impl Display,
        cells: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        self.numbers(heading, cells)
            .change_last(|column| column.is_words = true)
    }

    /// Adds a column of numbers that the short text leaves out.
    pub fn details(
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

    pub fn note(mut self, text: impl Into<Option<String>>) -> Self {
        self.notes.extend(text.into().map(|text| Note {
            text,
            is_detail: false,
        }));
        self
    }

    /// Adds a note that the short text leaves out.
    pub fn detail_note(mut self, text: impl Into<Option<String>>) -> Self {
        self.notes.extend(text.into().map(|text| Note {
            text,
            is_detail: true,
        }));
        self
    }

    pub fn with_chart(self, chart: impl Into<Option<Chart>>) -> Self {
        Self {
            chart: chart.into().map(Box::new),
            ..self
        }
    }

    /// The headings and the rows, with every text as `write` gives it.
    pub(crate) fn lines(&self, write: fn(&str) -> String) -> (Vec<String>, Vec<Vec<String>>) {
        let headings = self.columns.iter().map(|column| write(&column.heading));
        let rows = self
            .rows()
            .map(|row| row.map(|(_, cell)| write(cell)).collect());
        (headings.collect(), rows.collect())
    }

    /// Each row's cells, with their columns.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (&Column, &str)>> {
        let height = self.columns.first().map_or(0, |column| column.cells.len());
        (0..height).map(|row| {
            self.columns
                .iter()
                .map(move |column| (column, column.cells.get(row).map_or("", String::as_str)))
        })
    }
}
