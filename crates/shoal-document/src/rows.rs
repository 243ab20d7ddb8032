//! A table with one row for each of some things.

use std::fmt::Display;
use std::mem::take;

use crate::table::Table;

/// Each column is a function of a row's thing, so no column can be longer than another.
pub struct Rows<T> {
    things: Vec<T>,
    table: Table,
}

impl<T: Copy> Rows<T> {
    pub fn new(caption: impl Into<String>, things: impl IntoIterator<Item = T>) -> Self {
        Self {
            things: things.into_iter().collect(),
            table: Table::new(caption),
        }
    }

    pub fn numbers<C: Display>(&mut self, heading: impl Display, cell: impl Fn(T) -> C) {
        self.table = take(&mut self.table).numbers(heading, self.things.iter().copied().map(cell));
    }

    pub fn words<C: Display>(&mut self, heading: impl Display, cell: impl Fn(T) -> C) {
        self.table = take(&mut self.table).words(heading, self.things.iter().copied().map(cell));
    }

    /// Adds a column of numbers that the short text leaves out.
    pub fn details<C: Display>(&mut self, heading: impl Display, cell: impl Fn(T) -> C) {
        self.table = take(&mut self.table).details(heading, self.things.iter().copied().map(cell));
    }

    pub fn table(&mut self) -> Table {
        take(&mut self.table)
    }
}
