//! From a file to a header and rows of cells.

mod delimited;
mod stream;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(super) use delimited::read as read_delimited;
use shoal_base::Problem;
use shoal_base::sheet::Sheet;
use shoal_votes::number::Decimals;

use super::Reader;
use super::cell::{Row, clean, quoted};
use super::header::Header;
use super::near_miss::NearMiss;
use super::roles::column_name;

/// The header is one of this many first rows.
const MAX_TITLE_ROWS: usize = 100;
const MAX_COLUMNS: usize = 16_384;
const MAX_TEXT_BYTES: u64 = 4 << 30;
/// More rows than this are passed over in one warning.
const MAX_WARNINGS: usize = 20;

pub(super) fn read_file(path: &Path, reader: &mut Reader<'_>) -> Result<(), Problem> {
    let unreadable = |error| Problem::io(path, "read the file", &error);
    let name = path.display().to_string();
    let refuse = |cause: &str, next_step: &str| Err(Problem::new(&name, cause, next_step));
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MAX_TEXT_BYTES {
        let most = MAX_TEXT_BYTES >> 30;
        return refuse(
            &format!("the file is larger than the limit of {most} GB"),
            "Check that it is the right file, or sum the votes into a count table.",
        );
    }
    let mut start = Vec::new();
    let mut input = file.take(4);
    input.read_to_end(&mut start).map_err(unreadable)?;
    input.set_limit(MAX_TEXT_BYTES + 1 - start.len() as u64);
    match start[..] {
        [] => refuse(
            "the file is empty, so it holds no votes",
            "Check that it is the right file, and that it was saved in full.",
        ),
        [b'P', b'K', 3, 4] => workbook::read(path, reader),
        [0xd0, 0xcf, 0x11, 0xe0] => refuse(
            "this is an old .xls workbook, or one with a password",
            "Save it as .xlsx with no password, or as CSV.",
        ),
        [0x1f, 0x8b, ..] => refuse("the file is compressed", "Unpack it first."),
        _ => read_delimited(&name, start.as_slice().chain(input), reader),
    }
}

pub(super) fn read_sheet(
    name: &str,
    sheet: &Sheet,
    reader: &mut Reader<'_>,
) -> Result<(), Problem> {
    let mut feed = Feed::new(name.to_owned(), Decimals::Point, reader);
    for (index, row) in [&sheet.header].into_iter().chain(&sheet.rows).enumerate() {
        feed.row(index + 1, &borrowed(row))?;
    }
    feed.finish()
}

pub(crate) fn borrowed(cells: &[String]) -> Vec<&str> {
    cells.iter().map(String::as_str).collect()
}

fn filled<'a>(cells: &[&'a str]) -> impl Iterator<Item = &'a str> {
    cells
        .iter()
        .map(|cell| clean(cell))
        .filter(|cell| !cell.is_empty())
}

/// Takes one input's rows in order: titles, the header, then data.
struct Feed<'a, 's> {
    source: String,
    decimals: Decimals,
    reader: &'a mut Reader<'s>,
    header: Option<Header>,
    near_miss: NearMiss,
    /// The number and the filled cells of the fullest row above the header that holds a digit.
    fullest_title: (usize, usize),
    passed_over: usize,
}

impl<'a, 's> Feed<'a, 's> {
    fn new(source: String, decimals: Decimals, reader: &'a mut Reader<'s>) -> Self {
        Self {
            source,
            decimals,
            reader,
            header: None,
            near_miss: NearMiss::default(),
            fullest_title: (0, 0),
            passed_over: 0,
        }
    }

    fn row(&mut self, number: usize, cells: &[&str]) -> Result<(), Problem> {
        let Some(first) = filled(cells).next() else {
            return Ok(());
        };
        let Some(header) = &self.header else {
            return self.look_for_header(number, cells);
        };
        let row = Row {
            header,
            number,
            cells,
        };
        let is_comment = first.starts_with('#')
            && cells[0].trim_start().starts_with('#')
            && filled(cells).count() < 3;
        let repeats_header = || {
            let names = cells.iter().map(|cell| column_name(cell));
            let wanted = header.names.plain.iter().filter(|name| !name.is_empty());
            names.filter(|name| !name.is_empty()).eq(wanted.cloned())
        };
        let is_key_name = |cell: &&str| {
            let is_it = |name: &str| cell.trim_ascii().eq_ignore_ascii_case(name);
            matches!(cell.len(), 5..=13)
                && ["factor", "replicate", "options", "votes"]
                    .into_iter()
                    .any(is_it)
        };
        let may_be_header = cells.iter().any(is_key_name) || first == header.names.written[0];
        if is_comment || may_be_header && repeats_header() {
            self.passed_over += 1;
            if self.passed_over <= MAX_WARNINGS {
                let cause = match is_comment {
                    // It is not quoted, since it may be a typed answer, and warnings go into a report.
                    true => "passed over the comment in this row",
                    false => "passed over a repeat of the header",
                };
                let warning = row.problem(cause, "Remove the row to silence this.");
                self.reader.warnings.push(warning);
            }
            return Ok(());
        }
        if may_be_header && self.reader.recognise(cells).1.is_some() {
            return Err(row.problem(
                "a second table starts here, with other columns",
                "Save each table as a file of its own, and name them all.",
            ));
        }
        if let Some(extra) = filled(cells.get(header.names.plain.len()..).unwrap_or(&[])).next() {
            let extra = quoted(extra);
            return Err(row.problem(
                format!("the row has more cells than the header: {extra} is under no column"),
                "Give that column a name, or put quotes round a cell that holds the separator.",
            ));
        }
        self.reader.add(&row)
    }

    fn look_for_header(&mut self, number: usize, cells: &[&str]) -> Result<(), Problem> {
        let (names, layout) = self.reader.recognise(cells);
        let Some(layout) = layout else {
            self.near_miss.consider(number, &names);
            if number >= MAX_TITLE_ROWS {
                return Err(std::mem::take(&mut self.near_miss).problem(&self.source));
            }
            if filled(cells).count() > self.fullest_title.1
                && filled(cells).any(|cell| cell.parse::<f64>().is_ok())
            {
                self.fullest_title = (number, filled(cells).count());
            }
            return Ok(());
        };
        let header = Header {
            source: self.source.clone(),
            row: number,
            layout,
            names,
            decimals: self.decimals,
        };
        if cells.len() > MAX_COLUMNS {
            return Err(header.problem(
                format!("there are more than {MAX_COLUMNS} columns"),
                "Remove those that the report does not need.",
            ));
        }
        let (row, width) = self.fullest_title;
        if width >= 3 && 3 * width >= 2 * filled(cells).count() {
            return Err(header.problem(
                format!("row {row} looks like data, but stands above the header"),
                "Move the header to the top; sorting may have moved it.",
            ));
        }
        self.reader.begin(&header)?;
        self.header = Some(header);
        Ok(())
    }

    fn finish(self) -> Result<(), Problem> {
        if let more @ 1.. = self.passed_over.saturating_sub(MAX_WARNINGS) {
            self.reader.warnings.push(Problem::new(
                &self.source,
                format!("passed over {more} more comments and repeats of the header"),
                "Remove those rows to silence this.",
            ));
        }
        match &self.header {
            Some(header) => self.reader.end(header),
            None => Err(self.near_miss.problem(&self.source)),
        }
    }
}
