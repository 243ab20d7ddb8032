//! An Excel workbook. Its cells are typed, so no locale misreads a number and no text runs as a formula.

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use shoal_base::Problem;
use shoal_session::columns::{CellType, Heading};

use super::{ExportTable, participants::participants, votes};
use shoal_store::results::Results;

/// Sheets of votes, participants and the data dictionary.
pub fn xlsx(results: &Results) -> Result<Vec<u8>, Problem> {
    if shoal_store::clock::now().timestamp() < 0 {
        return Err(Problem::new(
            "the computer's clock",
            "it is before 1970, which a workbook cannot be dated with",
            "Set the clock, or export as CSV.",
        ));
    }
    let tables = [
        ("votes", votes(results)),
        ("participants", participants(results)),
    ];
    let build = || {
        let mut workbook = Workbook::new();
        for (name, table) in &tables {
            add_sheet(&mut workbook, name, table)?;
        }
        add_sheet(&mut workbook, "dictionary", &dictionary(&tables))?;
        workbook.save_to_buffer()
    };
    build().map_err(|error| {
        let cause = format!("the data does not fit a workbook: {error}");
        Problem::new(results.study(), cause, "Export it as CSV.")
    })
}

fn dictionary(tables: &[(&str, ExportTable)]) -> ExportTable {
    let entry = |sheet: &str, column: &Heading| {
        Vec::from([sheet, &column.name, &column.description].map(str::to_owned))
    };
    ExportTable {
        headings: ["sheet", "column", "description"]
            .map(|name| Heading::new(name, CellType::Text, ""))
            .into(),
        rows: tables
            .iter()
            .flat_map(|(sheet, table)| table.headings.iter().map(|column| entry(sheet, column)))
            .collect(),
    }
}

fn add_sheet(workbook: &mut Workbook, name: &str, table: &ExportTable) -> Result<(), XlsxError> {
    let sheet = workbook.add_worksheet().set_name(name)?;
    // Without the whole-number format, Excel shows a seed as 1.2E+14 and saves it so to CSV.
    let (bold, whole) = (Format::new().set_bold(), Format::new().set_num_format("0"));
    for (column, place) in table.headings.iter().zip(0..) {
        sheet.write_string_with_format(0, place, column.name.as_ref(), &bold)?;
        let cells = table.rows.iter().map(|row| &row[usize::from(place)]);
        let widths = cells.clone().map(|cell| cell.chars().count());
        let widest = widths.fold(column.name.len(), usize::max);
        sheet.set_column_width(place, widest.min(100) as f64 + 2.0)?;
        for (cell, row) in cells.zip(1..).filter(|(cell, _)| !cell.is_empty()) {
            match (column.cell_type, cell.parse::<f64>()) {
                (CellType::Number, Ok(number)) if number.fract() == 0.0 => {
                    sheet.write_number_with_format(row, place, number, &whole)?
                }
                (CellType::Number, Ok(number)) if number.is_finite() => {
                    sheet.write_number(row, place, number)?
                }
                (CellType::Flag, _) => sheet.write_boolean(row, place, cell == "true")?,
                _ => sheet.write_string(row, place, cell)?,
            };
        }
    }
    sheet.set_freeze_panes(1, 1)?;
    Ok(())
}
