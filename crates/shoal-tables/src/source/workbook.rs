//! .xlsx workbooks.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use calamine::{DataRef, Dimensions, Reader as _, SheetType, SheetVisible, Xlsx};
use shoal_base::Problem;
use shoal_files::read;
use shoal_votes::number::Decimals;

use super::{Feed, MAX_COLUMNS, MAX_TITLE_ROWS};
use crate::Reader;
use crate::near_miss::NearMiss;

const MAX_BYTES: u64 = 256 << 20;
/// A sheet is streamed, but the other parts are held in memory.
const MAX_UNPACKED_BYTES: u64 = 3 << 30;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

/// Reads the one sheet that holds a table, or the first of several.
pub(super) fn read(path: &Path, reader: &mut Reader<'_>) -> Result<(), Problem> {
    let name = path.display().to_string();
    let bytes = read::bytes(path, MAX_BYTES)?;
    if unpacked_size(&bytes) > MAX_UNPACKED_BYTES {
        let most = MAX_UNPACKED_BYTES >> 30;
        let cause = format!("the workbook unpacks to more than the limit of {most} GB");
        return Err(Problem::new(name, cause, "Save the table as CSV."));
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(&name, error))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut near_miss = NearMiss::default();
    let mut tables = Vec::new();
    for sheet in &sheets {
        let (is_hidden, sheet) = (sheet.visible != SheetVisible::Visible, &sheet.name);
        rows(&mut workbook, &name, sheet, &[], |number, cells| {
            let (names, layout) = reader.recognise(cells);
            near_miss.consider(number, &names);
            tables.extend(layout.map(|layout| ((is_hidden, layout as usize), sheet)));
            Ok(layout.is_none() && number < MAX_TITLE_ROWS)
        })?;
    }
    // A hidden sheet comes last. Votes come before counts, which are most likely a summary of them.
    tables.sort_by_key(|&(rank, _)| rank);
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
    let mut merged = workbook
        .merge_cells_by_sheet_name(sheet)
        .map_err(|error| damaged(&name, error))?;
    merged
        .retain(|region| region.end.0 > region.start.0 && (region.start.1 as usize) < MAX_COLUMNS);
    merged.sort_by_key(|region| region.start);
    // A number that is stored as text is spelt as its author's country has it.
    let source = format!("{name}, sheet `{sheet}`");
    let mut feed = Feed::new(source, Decimals::PointOrComma, reader);
    rows(&mut workbook, &name, sheet, &merged, |number, cells| {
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

/// Visits each row that holds anything, while `visit` returns true. A cell of `merged`, which are in
/// order, stands in each of its rows.
fn rows(
    workbook: &mut Workbook,
    name: &str,
    sheet: &str,
    merged: &[Dimensions],
    mut visit: impl FnMut(usize, &[&str]) -> Result<bool, Problem>,
) -> Result<(), Problem> {
    let mut cells = workbook
        .worksheet_cells_reader(sheet)
        .map_err(|error| damaged(name, error))?;
    let mut row: Vec<String> = Vec::new();
    let mut current = 0;
    let mut merged = merged.iter().peekable();
    // Each last row, column and text.
    let mut open: Vec<(u32, usize, String)> = Vec::new();
    loop {
        let cell = cells.next_cell().map_err(|error| damaged(name, error))?;
        let position = cell.as_ref().map(|cell| cell.get_position());
        if !row.is_empty() && position.is_none_or(|(number, _)| number != current) {
            while let Some(region) = merged.next_if(|region| region.start.0 <= current) {
                let column = region.start.1 as usize;
                let text = row.get(column).cloned().unwrap_or_default();
                open.push((region.end.0, column, text));
            }
            open.retain(|(last, ..)| *last >= current);
            for (_, column, text) in &open {
                row.resize(row.len().max(column + 1), String::new());
                row[*column].clone_from(text);
            }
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
        DataRef::Float(number) if number.fract() != 0.0 => {
            let rounded = format!("{number:.14e}").parse().unwrap_or(*number);
            let text = rounded.to_string();
            // A fourth decimal shows that the point is not between thousands.
            match text.rsplit_once('.') {
                Some((_, decimals)) if decimals.len() == 3 => text + "0",
                _ => text,
            }
        }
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

/// The sum of the sizes that the zip file's directory declares. A file with no readable directory
/// is left for the workbook's reader to refuse.
fn unpacked_size(zip: &[u8]) -> u64 {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(zip)) else {
        return 0;
    };
    let sizes =
        (0..archive.len()).filter_map(|index| Some(archive.by_index_raw(index).ok()?.size()));
    sizes.fold(0, u64::saturating_add)
}
