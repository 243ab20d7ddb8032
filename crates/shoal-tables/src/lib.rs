//! Vote, count and run tables, read as spreadsheets, R and text editors save them.
//!
//! `source` turns a file into a header and rows of cells. The header says which table it is, and
//! `votes`, `counts` or `runs` takes the rows. Whatever is wrong or ambiguous is a [`Problem`] that
//! names the row, and a row that is passed over is a warning.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod cell;
mod counts;
mod header;
mod near_miss;
mod roles;
mod runs;
mod source;
mod votes;

use std::path::Path;

pub use cell::quoted;
pub use roles::ColumnRole;
use shoal_base::Problem;
use shoal_base::sheet::Sheet;
use shoal_session::MAX_TRIALS;
use shoal_votes::{CountTable, RunTable};
pub use votes::{Origin, VoteSink, question_id};

use self::cell::Row;
use self::header::{Header, Layout};
use self::roles::Names;

/// The newest value of a table's `format` column that can be read.
const FORMAT: u64 = 1;
/// Levels of one block.
pub const MAX_LEVELS: usize = 100;
/// Rows of all inputs together.
const MAX_ROWS: usize = 10_000_000;

/// What the inputs hold.
#[derive(Debug)]
pub enum Contents {
    /// One row for each answer. They have gone to the sink.
    Votes,
    /// One row for each level.
    Counts(CountTable),
    /// One row for each epidemic run.
    Runs(RunTable),
}

/// What the user has said about the inputs.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// A column to keep as a background answer, whether or not it starts with `background_`.
    pub question: Option<String>,
    pub columns: Vec<ColumnRole>,
    /// What every choice offered, as in `A|B|C`, for a table that does not say.
    pub options: Option<String>,
    /// The length of the rating scale, for a table that does not say.
    pub scale_points: Option<u64>,
    /// The options of the study's questions. One that looks like a missing value is not.
    pub declared_answers: Vec<String>,
}

/// Whether survey tools and SPSS users write this number for "no answer".
pub fn is_code_for_no_answer(number: f64) -> bool {
    const CODES: [f64; 12] = [
        66.0, 77.0, 88.0, 97.0, 98.0, 99.0, 777.0, 888.0, 997.0, 998.0, 999.0, 9999.0,
    ];
    CODES.contains(&number.abs()) || number == -9.0
}

/// Gathers one table from any number of inputs of the same layout.
pub struct Reader<'a> {
    sink: &'a mut dyn VoteSink,
    reading: Reading,
    inputs: usize,
    /// The rows of an input that must be seen whole.
    held: Vec<votes::HeldRow>,
    first: Option<(Layout, String)>,
    votes: votes::VoteReader,
    counts: counts::Builder,
    runs: runs::Builder,
    rows: usize,
    warnings: Vec<Problem>,
}

impl<'a> Reader<'a> {
    /// A reader that holds nothing yet.
    pub fn new(sink: &'a mut dyn VoteSink, reading: Reading) -> Self {
        Self {
            sink,
            reading,
            inputs: 0,
            held: Vec::new(),
            first: None,
            votes: votes::VoteReader::default(),
            counts: counts::Builder::default(),
            runs: runs::Builder::default(),
            rows: 0,
            warnings: Vec::new(),
        }
    }

    /// Says that the sink has had votes from `name`, so that only vote tables can follow.
    pub fn after_votes(&mut self, name: &str, rows: usize) {
        (self.first, self.rows) = (Some((Layout::Votes, name.to_owned())), rows);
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
    pub fn finish(mut self) -> Result<(Contents, Vec<Problem>), Problem> {
        let Some((layout, name)) = self.first else {
            return Err(Problem::new(
                "the report",
                "there is nothing to read",
                "Name a results folder or a table.",
            ));
        };
        if self.rows == 0 {
            return Err(Problem::new(
                name,
                format!("the table has a header but no {}", layout.rows_hold()),
                "Check that it is the right file, and that it was saved in full.",
            ));
        }
        let table = match layout {
            Layout::Votes | Layout::OtherVotes => Contents::Votes,
            Layout::Counts => Contents::Counts(self.counts.finish(&mut self.warnings)?),
            Layout::Runs => Contents::Runs(self.runs.finish(&mut self.warnings)?),
        };
        Ok((table, self.warnings))
    }

    /// A row taken as a header, and the table that it would start.
    fn recognise(&self, cells: &[&str]) -> (Names, Option<Layout>) {
        let names = Names::new(cells, &self.reading.columns);
        let layout = Layout::of(&names, self.reading.options.is_some());
        (names, layout)
    }

    fn begin(&mut self, header: &Header) -> Result<(), Problem> {
        let (layout, name) = self
            .first
            .get_or_insert_with(|| (header.layout, header.source.clone()));
        let (this, earlier) = (header.layout.name(), layout.name());
        if this != earlier {
            return Err(Problem::new(
                &header.source,
                format!("this is a {this}, but {name} is a {earlier}"),
                "Report on them one at a time.",
            ));
        }
        match header.layout {
            Layout::Votes => {
                self.votes = votes::VoteReader::new(header, &self.reading)?;
                self.sink.begin(&header.source, Origin::COMPLETE);
                Ok(())
            }
            Layout::OtherVotes => Ok(()),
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
            Layout::Votes => self.votes.pass_on(row, self.sink),
            Layout::OtherVotes => {
                let cells = row.cells.iter().map(|&cell| cell.to_owned());
                self.held.push((row.number, cells.collect()));
                Ok(())
            }
            Layout::Counts => self.counts.add(row),
            Layout::Runs => self.runs.add(row),
        }
    }

    fn end(&mut self, header: &Header) -> Result<(), Problem> {
        match header.layout {
            Layout::Votes => {
                self.sink.end(&self.votes.rows_in_thousands()?);
                Ok(())
            }
            Layout::OtherVotes => {
                let (rows, warnings) = (std::mem::take(&mut self.held), &mut self.warnings);
                self.inputs += 1;
                let (nth, reading) = (self.inputs, &self.reading);
                votes::reshape::read(header, rows, nth, reading, self.sink, warnings)
            }
            Layout::Counts => Ok(()),
            Layout::Runs => self.runs.end(),
        }
    }
}

/// A table has passed one of the limits on levels and conditions.
pub fn too_many(place: String) -> Problem {
    Problem::new(
        place,
        format!(
            "the table passes a limit: {MAX_LEVELS} levels in a block, and {MAX_TRIALS} conditions in all"
        ),
        "Check that each column holds what its name says, or report on fewer blocks at a time.",
    )
}

/// Whether the rows so far are simulated, and where the first of them is.
#[derive(Default)]
pub struct Provenance(Option<(bool, String)>);

impl Provenance {
    /// Refuses a row of the other sort. `here` names it.
    pub fn note(&mut self, is_simulated: bool, here: impl Fn() -> String) -> Result<(), Problem> {
        let (first, place) = self.0.get_or_insert_with(|| (is_simulated, here()));
        if *first == is_simulated {
            return Ok(());
        }
        let [this, earlier] = [is_simulated, *first].map(|is_marked| match is_marked {
            true => "marked simulated",
            false => "not marked simulated",
        });
        Err(Problem::new(
            here(),
            format!("this row is {this}, but {place} is {earlier}"),
            "Simulated and real votes are never mixed. Report on them one at a time.",
        ))
    }

    pub fn is_simulated(&self) -> bool {
        matches!(self.0, Some((true, _)))
    }
}
