//! CSV in its dialects.

use std::io::{self, Read};

use csv::{ByteRecord, ReaderBuilder};

use shoal_base::problem::Part;
use shoal_base::{Place, Problem};
use shoal_votes::number::Decimals;

use super::stream::Lines;
use super::{Feed, MAX_TITLE_ROWS, borrowed};
use crate::Reader;
use crate::near_miss::NearMiss;

const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
/// The header lies within this many bytes.
const HEAD_BYTES: u64 = 1 << 18;
const MAX_ROW_BYTES: u64 = 4 << 20;
/// Read after the file, as an empty row. Inside a cell, it shows that a quotation never ended.
const END_MARK: &[u8] = b"\x1a\n";

/// How the table is written, as its header shows.
struct Dialect {
    separator: u8,
    /// Lines before the header. They are split one by one, so that a quote in a title is harmless.
    title_lines: usize,
    width: usize,
}

pub(crate) fn read(name: &str, input: impl Read, reader: &mut Reader<'_>) -> Result<(), Problem> {
    let unreadable = |error: io::Error| Problem::io(name.as_ref(), "read the file", &error);
    let mut start = Lines::new(input).take(HEAD_BYTES);
    let mut head = Vec::new();
    start.read_to_end(&mut head).map_err(unreadable)?;
    let dialect = Dialect::find(name, &head, reader)?;
    let (separator, title_lines, width) = (dialect.separator, dialect.title_lines, dialect.width);
    let decimals = match separator {
        b',' => Decimals::Point,
        _ => Decimals::PointOrComma,
    };
    let mut feed = Feed::new(name.to_owned(), decimals, reader);
    let mut body = &head[..];
    for (number, line) in (1..=title_lines).zip(head.split_inclusive(|&byte| byte == b'\n')) {
        feed.row(number, &borrowed(&split(line, separator)))?;
        body = &body[line.len()..];
    }

    let rest = body.chain(start.into_inner()).chain(END_MARK);
    let mut table = builder(separator).from_reader(rest.take(MAX_ROW_BYTES));
    let mut record = ByteRecord::new();
    let mut has_row_names = None;
    let mut is_header = true;
    while table
        .read_byte_record(&mut record)
        .map_err(|error| unreadable(error.into()))?
    {
        let bytes = record.as_slice();
        let breaks = if bytes.contains(&b'\n') {
            bytes.iter().filter(|&&byte| byte == b'\n').count()
        } else {
            0
        };
        let (is_too_long, is_unclosed) = (table.get_ref().limit() == 0, bytes.ends_with(END_MARK));
        // Counted back from its end, since the record's own position lies before any blank lines.
        let line_ends = breaks + usize::from(!is_too_long && !is_unclosed);
        let number = title_lines + (table.position().line() as usize).saturating_sub(line_ends);
        let at_row = |cause: &str, next_step: &str| {
            Problem::new(Place::file(name).at(Part::Row(number)), cause, next_step)
        };
        if is_too_long {
            return Err(at_row(
                "the row is longer than the limit of 4 MB",
                "Look for a quotation mark that is never closed.",
            ));
        }
        table.get_mut().set_limit(MAX_ROW_BYTES);
        if is_unclosed || breaks > 0 && swallows_rows(&record, separator, width) {
            return Err(at_row(
                "a quotation mark is not closed, so the rows below would be lost inside one cell",
                "Close the quotation mark, or remove it.",
            ));
        }
        let Some(mut cells) = utf8_cells(&record).filter(|_| !bytes.contains(&0)) else {
            return Err(at_row(
                "the row holds zero bytes, so the file is damaged",
                "Save or copy the file again.",
            ));
        };
        // R's write.table numbers the rows in a column that the header lacks.
        let starts_with_row_name = cells.len() == width + 1 && cells[0].parse::<u64>().is_ok();
        let is_from_r = || !cells[width].is_empty() || body.starts_with(b"\"");
        if !std::mem::take(&mut is_header)
            && *has_row_names.get_or_insert_with(|| starts_with_row_name && is_from_r())
        {
            cells.remove(0);
        }
        feed.row(number, &cells)?;
    }
    feed.finish()
}

impl Dialect {
    fn find(name: &str, head: &[u8], reader: &Reader<'_>) -> Result<Self, Problem> {
        let mut separators = SEPARATORS.to_vec();
        let mut near_miss = NearMiss::default();
        for (index, line) in (0..MAX_TITLE_ROWS).zip(head.split(|&byte| byte == b'\n')) {
            let unquoted = line.strip_prefix(b"\"").unwrap_or(line);
            if let Some((start, &[declared @ ..0x80, ..])) = unquoted.split_at_checked(4)
                && start.eq_ignore_ascii_case(b"sep=")
            {
                separators.insert(0, declared);
            }
            let mut found = Vec::new();
            for &separator in &separators {
                let cells = split(line, separator);
                let cells = borrowed(&cells);
                // A title may well mention the columns' names, with spaces between them.
                let may_be_prose = separator == b' ' && !line.starts_with(b"\"");
                let is_no_name =
                    |cell: &&str| cell.is_empty() || cell.contains([',', ';', ':', '\t']);
                if may_be_prose && cells.iter().any(is_no_name) {
                    continue;
                }
                let (names, layout) = reader.recognise(&cells);
                let is_prose = may_be_prose
                    && !names.has("factor")
                    && !names.has("replicate")
                    && !names.has_assignments();
                match layout {
                    _ if is_prose => {}
                    Some(_) => found.push(Self {
                        separator,
                        title_lines: index,
                        width: cells.len(),
                    }),
                    None => near_miss.consider(index + 1, &names),
                }
            }
            // A wildcard may match the whole line, where it is split at the wrong separator.
            let doubt = |dialect: &Self| (dialect.separator == b' ', dialect.width == 1);
            if let Some(dialect) = found.into_iter().min_by_key(doubt) {
                return Ok(dialect);
            }
        }
        if head.contains(&0) {
            return Err(Problem::new(
                name,
                "this is neither a text table nor an .xlsx workbook",
                "Save it as CSV or .xlsx.",
            ));
        }
        Err(near_miss.problem(name))
    }
}

fn builder(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(separator);
    builder
}

fn split(line: &[u8], separator: u8) -> Vec<String> {
    let mut records = builder(separator).from_reader(line).into_byte_records();
    let record = records.next().and_then(Result::ok).unwrap_or_default();
    let cells = record.iter().map(String::from_utf8_lossy);
    cells.map(String::from).collect()
}

fn utf8_cells(record: &ByteRecord) -> Option<Vec<&str>> {
    let text = str::from_utf8(record.as_slice()).ok()?;
    let mut cells = Vec::with_capacity(record.len());
    for index in 0..record.len() {
        cells.push(text.get(record.range(index)?)?);
    }
    Some(cells)
}

/// Whether a line break inside a cell is followed by what looks like the rest of a row.
fn swallows_rows(record: &ByteRecord, separator: u8, width: usize) -> bool {
    record.iter().enumerate().any(|(column, cell)| {
        let mut lines = cell.split(|&byte| byte == b'\n').skip(1).peekable();
        while let Some(line) = lines.next() {
            // The last line, closed by another stray quote, holds only the cells before this column.
            let needed = if lines.peek().is_none() && column >= 3 {
                column
            } else {
                width - 1
            };
            if line.iter().filter(|&&byte| byte == separator).count() >= needed {
                return true;
            }
        }
        false
    })
}
