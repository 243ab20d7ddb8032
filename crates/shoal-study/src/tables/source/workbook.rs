//! .xlsx workbooks.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use calamine::{DataRef, Reader as _, SheetType, Xlsx};
use shoal_base::Problem;
use shoal_files::read;

use super::{Feed, MAX_COLUMNS, MAX_TITLE_ROWS};
use crate::tables::Reader;
use crate::tables::header::{Layout, NearMiss};
use crate::tables::number::Decimals;

const MAX_BYTES: u64 = 256 << 20;
/// A sheet is streamed, but the other parts are held in memory.
const MAX_UNPACKED_BYTES: u64 = 3 << 30;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

/// Reads the one sheet that holds a table, or the first of several.
pub(super) fn read(path: &Path, reader: &mut Reader) -> Result<(), Problem> {
    let name = path.display().to_string();
    let bytes = read::bytes(path, MAX_BYTES)?;
    if unpacked_size(&bytes) > MAX_UNPACKED_BYTES {
        let cause = format!(
            "the workbook unpacks to more than the limit of {} GB",
            MAX_UNPACKED_BYTES >> 30
        );
        return Err(Problem::new(name, cause, "Save the table as CSV."));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(&name, error))?;
    let sheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut near_miss = NearMiss::default();
    let mut tables = Vec::new();
    for sheet in sheets {
        rows(&mut workbook, &name, &sheet, |number, cells| {
            near_miss.consider(number, cells);
            let layout = Layout::of(cells);
            tables.extend(layout.map(|layout| (layout as usize, sheet.clone())));
            Ok(layout.is_none() && number < MAX_TITLE_ROWS)
        })?;
    }
    // Votes come before counts, which are most likely a summary of them.
    tables.sort_by_key(|table| table.0);
    let Some(((_, sheet), others)) = tables.split_first() else {
        return Err(near_miss.problem(&name));
    };
    for (_, other) in others {
        let cause = format!("the sheet `{other}` holds a table too, but only `{sheet}` was read");
        reader.warnings.push(Problem::new(
            &name,
            cause,
            "To include it, save it as a file of its own, and name both.",
        ));
    }
    let mut feed = Feed::new(format!("{name}, sheet `{sheet}`"), Decimals::Point, reader);
    rows(&mut workbook, &name, sheet, |number, cells| {
        feed.row(number, cells).map(|()| true)
    })?;
    feed.finish()
}

fn damaged(name: &str, error: impl Display) -> Problem {
    Problem::new(
        name,
        format!("this is not a readable .xlsx workbook: {error}"),
        "Open it in a spreadsheet program, and save it as .xlsx or CSV.",
    )
}

/// Visits each row that holds anything, while `visit` returns true.
fn rows(
    workbook: &mut Workbook,
    name: &str,
    sheet: &str,
    mut visit: impl FnMut(usize, &[&str]) -> Result<bool, Problem>,
) -> Result<(), Problem> {
    let mut cells = workbook
        .worksheet_cells_reader(sheet)
        .map_err(|error| damaged(name, error))?;
    let mut row: Vec<String> = Vec::new();
    let mut current = 0;
    loop {
        let cell = cells.next_cell().map_err(|error| damaged(name, error))?;
        if !row.is_empty()
            && cell
                .as_ref()
                .is_none_or(|cell| cell.get_position().0 != current)
        {
            let texts: Vec<&str> = row.iter().map(String::as_str).collect();
            if !visit(current as usize + 1, &texts)? {
                return Ok(());
            }
            row.clear();
        }
        let Some(cell) = cell else { return Ok(()) };
        let column = cell.get_position().1 as usize;
        current = cell.get_position().0;
        if column >= MAX_COLUMNS {
            return Err(damaged(name, "a cell lies beyond the last column"));
        }
        let text = text_of(cell.get_value());
        if !text.is_empty() {
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
        }
    }
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet keeps 15 digits, so 0.1 + 0.2 is the level 0.3.
        DataRef::Float(number) if number.fract() != 0.0 => format!("{number:.14e}")
            .parse()
            .unwrap_or(*number)
            .to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        // Not a bare number, or a level that was turned into a date would pass for another level.
        DataRef::DateTime(date) => format!("date {}", date.as_f64()),
        DataRef::Error(error) => error.to_string(),
    }
}

/// The sum of the sizes that the zip file's directory declares.
fn unpacked_size(zip: &[u8]) -> u64 {
    let end = zip
        .windows(22)
        .rev()
        .take(1 << 16)
        .find(|record| record.starts_with(b"PK\x05\x06"));
    let field = |record: &[u8], at: usize| {
        u32::from_le_bytes([record[at], record[at + 1], record[at + 2], record[at + 3]])
    };
    let directory = end
        .and_then(|end| zip.get(field(end, 16) as usize..))
        .unwrap_or(&[]);
    let entries = directory
        .windows(28)
        .filter(|entry| entry.starts_with(b"PK\x01\x02"));
    entries.map(|entry| u64::from(field(entry, 24))).sum()
}
