//! Vote, count and run tables, read as spreadsheets, R and text editors save them.
//!
//! `source` turns a file into a header and rows of cells. The header says which table it is, and
//! `votes`, `counts` or `runs` takes the rows. Whatever is wrong or ambiguous is a [`Problem`] that
//! names the row, and a row that is passed over is a warning.

mod cell;
mod counts;
mod header;
mod label;
mod number;
mod runs;
mod source;
mod votes;

use std::path::Path;

pub use counts::{CountTable, CountedTrial};
pub use label::{Condition, Level};
pub use runs::{Curve, Outcome, Run, RunTable};
use shoal_base::Problem;
use shoal_base::sheet::Sheet;
pub use votes::{Participant, Trial, Vote, VoteTable};

use self::cell::Row;
use self::header::{Header, Layout};

/// The newest value of a table's `format` column that can be read.
const FORMAT: u64 = 1;
/// Levels of one block.
const MAX_LEVELS: usize = 100;
/// Blocks times conditions: as many as any study can have.
const MAX_TRIALS: usize = crate::experiment::MAX_TRIALS;
/// Rows of all inputs together.
const MAX_ROWS: usize = 10_000_000;

/// What the inputs hold.
#[derive(Debug)]
pub enum Table {
    /// One row for each answer.
    Votes(Box<VoteTable>),
    /// One row for each level.
    Counts(CountTable),
    /// One row for each epidemic run.
    Runs(RunTable),
}

/// What to take from a vote table, beyond the votes.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A column to keep as a background answer, whether or not it starts with `background_`.
    pub question: Option<String>,
    /// Keeps only the designs whose fingerprint starts with this.
    pub design: Option<String>,
    /// Allows several designs.
    pub pool_designs: bool,
    /// The tokens of the sessions whose rows are left out.
    pub withdrawn_sessions: Vec<String>,
    /// The ids of those who have withdrawn. A row with one of them must have a token to be told by.
    pub withdrawn_ids: Vec<String>,
    /// Those of the ids whose token is not on record.
    pub withdrawn_without_token: Vec<String>,
}

/// Gathers one table from any number of inputs of the same layout.
pub struct Reader {
    selection: Selection,
    first: Option<(Layout, String)>,
    votes: votes::Builder,
    counts: counts::Builder,
    runs: runs::Builder,
    rows: usize,
    warnings: Vec<Problem>,
}

impl Reader {
    /// A reader that holds nothing yet.
    pub fn new(selection: Selection) -> Self {
        Self {
            selection,
            first: None,
            votes: votes::Builder::default(),
            counts: counts::Builder::default(),
            runs: runs::Builder::default(),
            rows: 0,
            warnings: Vec::new(),
        }
    }

    /// Adds a text table or an .xlsx workbook.
    pub fn read_file(&mut self, path: &Path) -> Result<(), Problem> {
        source::read_file(path, self)
    }

    /// Adds a text table, called `name` in messages.
    pub fn read_text(&mut self, name: &str, text: &str) -> Result<(), Problem> {
        source::read_delimited(name, text.as_bytes(), self)
    }

    /// Adds a table that Shoal made, called `name` in messages.
    pub fn read_sheet(&mut self, name: &str, sheet: &Sheet) -> Result<(), Problem> {
        source::read_sheet(name, sheet, self)
    }

    /// The table, and warnings about what was passed over.
    pub fn finish(mut self) -> Result<(Table, Vec<Problem>), Problem> {
        let Some((layout, name)) = self.first else {
            return Err(Problem::new(
                "the report",
                "there is nothing to read",
                "Name a results folder or a table.",
            ));
        };
        if self.rows == 0 {
            let cause = format!("the table has a header but no {}", layout.rows_hold());
            return Err(Problem::new(
                name,
                cause,
                "Check that it is the right file, and that it was saved in full.",
            ));
        }
        let table = match layout {
            Layout::Votes => Table::Votes(Box::new(
                self.votes.finish(&self.selection, &mut self.warnings)?,
            )),
            Layout::Counts => Table::Counts(self.counts.finish(&mut self.warnings)?),
            Layout::Runs => Table::Runs(self.runs.finish(&mut self.warnings)?),
        };
        Ok((table, self.warnings))
    }

    fn begin(&mut self, header: &Header) -> Result<(), Problem> {
        let (layout, name) = self
            .first
            .get_or_insert_with(|| (header.layout, header.source.clone()));
        if *layout != header.layout {
            let cause = format!(
                "this is a {}, but {name} is a {}",
                header.layout.name(),
                layout.name()
            );
            return Err(Problem::new(
                &header.source,
                cause,
                "Report on them one at a time.",
            ));
        }
        match header.layout {
            Layout::Votes => self.votes.begin(header, &self.selection),
            Layout::Counts => self.counts.begin(header),
            Layout::Runs => self.runs.begin(header),
        }
    }

    fn add(&mut self, row: &Row<'_>) -> Result<(), Problem> {
        self.rows += 1;
        if self.rows > MAX_ROWS {
            return Err(row.problem(
                format!("there are more than {MAX_ROWS} rows"),
                "Sum the votes into a count table.",
            ));
        }
        match row.header.layout {
            Layout::Votes => self.votes.add(row, &self.selection),
            Layout::Counts => self.counts.add(row),
            Layout::Runs => self.runs.add(row),
        }
    }

    fn end(&mut self, header: &Header) -> Result<(), Problem> {
        match header.layout {
            Layout::Votes => self.votes.end(),
            Layout::Counts => Ok(()),
            Layout::Runs => self.runs.end(),
        }
    }
}

/// Whether the rows so far are simulated, and where the first of them is.
#[derive(Default)]
struct Provenance(Option<(bool, String)>);

impl Provenance {
    fn note(&mut self, is_simulated: bool, row: &Row<'_>) -> Result<(), Problem> {
        let (first, place) = self.0.get_or_insert_with(|| (is_simulated, row.place()));
        if *first == is_simulated {
            return Ok(());
        }
        let word = |is_simulated| {
            if is_simulated {
                "marked simulated"
            } else {
                "not marked simulated"
            }
        };
        let cause = format!(
            "this row is {}, but {place} is {}",
            word(is_simulated),
            word(*first)
        );
        Err(row.problem(
            cause,
            "Simulated and real votes are never mixed. Report on them one at a time.",
        ))
    }

    fn is_simulated(&self) -> bool {
        self.0.as_ref().is_some_and(|first| first.0)
    }
}
