//! From one file's text to sightings.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord};
use shoal_base::problem::Part;
use shoal_base::{Place, Problem};

use super::layout::{self, LEAST_LIKELIHOOD, Layout};
use super::{Given, MAX_POSITIONS, MAX_TRACKS, Vertical};
use crate::Point;

/// The header is among this many first lines.
const MAX_TITLE_LINES: usize = 30;
/// Beyond this, a coordinate is a code for no position, or loses its decimals.
const MAX_COORDINATE: f64 = 1e7;

/// One animal at one moment.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) animal: u32,
    pub(super) line: u32,
    /// NaN where the file has no such column.
    pub(super) frame: f64,
    pub(super) seconds: f64,
    pub(super) point: Point,
}

pub(super) struct Table {
    pub(super) layout: Layout,
    pub(super) sightings: Vec<Sighting>,
    pub(super) animals: u32,
    /// Rows that belong to no track.
    pub(super) unassigned: usize,
}

fn records(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

/// With spaces between cells, any number of them is one.
fn cells(record: &StringRecord, separator: u8) -> impl Iterator<Item = &str> {
    record
        .iter()
        .map(str::trim)
        .filter(move |cell| separator != b' ' || !cell.is_empty())
}

/// The layout, the separator, and the lines before the header.
fn find_layout(name: &str, text: &str, part: Option<&str>) -> Result<(Layout, u8, usize), Problem> {
    let lines: Vec<&str> = text.lines().take(MAX_TITLE_LINES + 4).collect();
    let mut widest: Vec<String> = Vec::new();
    for start in 0..lines.len().min(MAX_TITLE_LINES) {
        for separator in [b'\t', b';', b',', b' ', b'|'] {
            let split = |line: &&str| {
                let record = records(line, separator).into_records().next()?.ok()?;
                let cells = Vec::from_iter(cells(&record, separator).map(str::to_owned));
                (!cells.is_empty()).then_some(cells)
            };
            let rows: Vec<_> = lines[start..].iter().take(4).map_while(split).collect();
            // Rows of bare numbers below an unknown header are not ToxTrac's.
            if let Some(layout) =
                layout::recognise(&rows, part).filter(|layout| start == 0 || layout.header_rows > 0)
            {
                return Ok((layout, separator, start));
            }
            if start == 0
                && let Some(row) = rows.first().filter(|row| row.len() > widest.len())
            {
                widest.clone_from(row);
            }
        }
    }
    let quote = |cell: &String| format!("`{cell:.30}`");
    let seen = match widest.is_empty() {
        true => "nothing".into(),
        false => Vec::from_iter(widest.iter().take(12).map(quote)).join(", "),
    };
    Err(Problem::new(
        name,
        format!("no columns of tracks were found. The first row has {seen}"),
        "Head the columns frame (or time), id, x and y, or use the tracker's own CSV export.",
    ))
}

/// None for a missing value.
fn number(cell: &str) -> Result<Option<f64>, ()> {
    let parsed = cell.parse::<f64>().or_else(|_| {
        cell.replacen(',', ".", 1)
            .replace('\u{2212}', "-")
            .trim_start_matches('\'')
            .parse()
    });
    let parsed = parsed.or_else(|error| {
        // Such as 00:01:02.5.
        let add = |seconds: f64, part: &str| {
            Some(60.0 * seconds + part.replace(',', ".").parse::<f64>().ok()?)
        };
        cell.split(':').try_fold(0.0, add).ok_or(error)
    });
    const MISSING: [&str; 9] = ["", "NA", "N/A", "#N/A", "None", "null", "NULL", "-", "∞"];
    match parsed {
        Ok(value) => Ok(value.is_finite().then_some(value)),
        Err(_) if MISSING.contains(&cell) => Ok(None),
        Err(_) => Err(()),
    }
}

pub(super) fn read(name: &str, text: &str, given: &Given) -> Result<Table, Problem> {
    let (layout, separator, skipped) = find_layout(name, text, given.part.as_deref())?;
    if let Some((part, all)) = layout.part.as_ref().filter(|_| layout.positions.is_empty()) {
        return Err(Problem::new(
            name,
            format!("it has no body part `{part}`"),
            shoal_base::problem::suggest(part, all.iter().map(String::as_str)),
        ));
    }
    let above = skipped + layout.header_rows;
    let start: usize = text.split_inclusive('\n').take(above).map(str::len).sum();
    let header = text
        .lines()
        .nth(skipped)
        .and_then(|line| records(line, separator).into_records().next()?.ok())
        .unwrap_or_default();
    let width = cells(&header, separator).count();
    let (mut reader, mut record) = (records(&text[start..], separator), StringRecord::new());
    let mut table = Table {
        sightings: Vec::new(),
        animals: layout.positions.len() as u32,
        unassigned: 0,
        layout: layout.clone(),
    };
    let (mut ids, mut id, mut rows) = (HashMap::<String, u32>::new(), String::new(), 0.0);
    while reader
        .read_record(&mut record)
        .map_err(|error| Problem::new(name, error.to_string(), "Save it again as CSV."))?
    {
        // A record's position lies before any blank lines.
        let line = record.position().map_or(above, |position| {
            let rest = text.as_bytes()[start..]
                .iter()
                .skip(position.byte() as usize);
            above + position.line() as usize + rest.take_while(|&&byte| byte == b'\n').count()
        });
        let refuse = |cause: String, next_step: &str| {
            Problem::new(Place::file(name).at(Part::Line(line)), cause, next_step)
        };
        let mut row: Vec<&str> = cells(&record, separator).collect();
        if row.iter().all(|cell| cell.is_empty()) || row[0].starts_with('#') {
            continue;
        }
        // R's write.table numbers the rows in a column that the header lacks.
        if row.len() == width + 1 && !row[width].is_empty() && text[..start].contains('"') {
            row.remove(0);
        }
        if let Some(extra) = row.iter().skip(width).find(|cell| !cell.is_empty()) {
            return Err(refuse(
                format!("`{extra:.30}` is under no column"),
                "Write decimals with a point, or separate the cells with semicolons.",
            ));
        }
        let value = |column: usize| {
            let next_step = "Remove it, or copy the file again.";
            let cell = (row.get(column))
                .ok_or_else(|| refuse("the line is cut short".into(), next_step))?;
            if separator == b','
                && cell.split_once(',').is_some_and(|(whole, rest)| {
                    whole.len() <= 4 && rest.split('.').next().is_some_and(|rest| rest.len() == 3)
                })
            {
                return Err(refuse(
                    format!("the comma in `{cell:.30}` may mark decimals or thousands"),
                    "Save it with a point for decimals, and nothing between thousands.",
                ));
            }
            number(cell).map_err(|()| {
                let cause = format!("`{cell:.30}` in column {} is not a number", column + 1);
                refuse(cause, "Correct it, or leave it empty if it is missing.")
            })
        };
        let required = |column: usize| {
            value(column)?.ok_or_else(|| {
                let cause = format!("column {} has no frame or time", column + 1);
                refuse(cause, "Fill it in, or remove the line.")
            })
        };
        let frame = match (layout.frame, layout.time) {
            (Some(column), _) => required(column)?,
            (None, None) => rows,
            (None, Some(_)) => f64::NAN,
        };
        rows += 1.0;
        // Beside a frame, a time of day or a missing time is no obstacle.
        let seconds = match layout.time {
            Some((column, unit)) if layout.frame.is_some() => {
                value(column).ok().flatten().unwrap_or(f64::NAN) * unit
            }
            Some((column, unit)) => required(column)? * unit,
            None => f64::NAN,
        };
        id.clear();
        for &column in &layout.id {
            id.extend([row.get(column).copied().unwrap_or(""), " "]);
        }
        if !layout.id.is_empty() && !ids.contains_key(&id) {
            ids.insert(id.clone(), ids.len() as u32);
        }
        for (index, position) in layout.positions.iter().enumerate() {
            let [x, y, z] = position.axes.map(|axis| axis.map_or(Ok(Some(0.0)), value));
            let z = match given.z {
                Vertical::Down => z,
                Vertical::Up => z.map(|z| z.map(|z| -z)),
                Vertical::Ignore => Ok(Some(0.0)),
            };
            let likelihood = position.likelihood.map_or(Ok(None), value)?;
            let is_likely = likelihood.is_none_or(|stated| stated >= LEAST_LIKELIHOOD);
            let (Some(x), Some(y), Some(z), true) = (x?, y?, z?, is_likely) else {
                continue;
            };
            if [x, y, z].iter().any(|part| part.abs() > MAX_COORDINATE) {
                return Err(refuse(
                    format!("a coordinate is beyond the limit of {MAX_COORDINATE}"),
                    "Leave a missing position empty, or move the origin near the tank.",
                ));
            }
            let animal = ids.get(&id).copied().unwrap_or(index as u32);
            table.sightings.push(Sighting {
                animal,
                line: line as u32,
                frame,
                seconds,
                point: [x, y, z].map(|part| part as f32 + 0.0),
            });
        }
        if table.sightings.len() > MAX_POSITIONS || ids.len() > MAX_TRACKS {
            return Err(refuse(
                format!(
                    "the recording passes a limit: {MAX_POSITIONS} positions, and {MAX_TRACKS} tracks"
                ),
                "Cut it to a shorter stretch, or keep every second frame.",
            ));
        }
    }
    // SLEAP leaves the track empty where it could not tell whose a sighting was.
    if let Some(&nobody) = ids.get(" ").filter(|_| ids.len() > 1) {
        let is_unassigned = |sighting: &mut Sighting| sighting.animal == nobody;
        table.unassigned = table.sightings.extract_if(.., is_unassigned).count();
    }
    table.animals = table.animals.max(ids.len() as u32);
    Ok(table)
}
