//! Files that only grow, one line at a time, and what a crash can leave of them.

use shoal_base::digest;
use shoal_base::text::{guard_formula, unguard_formula};

pub(crate) const CHECKSUM_COLUMN: &str = "checksum";

/// A journal's bytes, sorted into what is whole and what is not.
#[derive(Debug)]
pub(crate) struct Journal<T> {
    pub(crate) lines: Vec<T>,
    /// The whole lines again as bytes, each with a plain line end.
    pub(crate) whole: Vec<u8>,
    /// Whether the file is just those bytes, and so can grow.
    pub(crate) is_tidy: bool,
    pub(crate) rest: Rest,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    Nothing,
    /// An unfinished last line, as a crash leaves it.
    Torn(Vec<u8>),
    /// The number of a line that was complete and has been changed.
    Altered(usize),
}

/// `parse` gets each line with its index, and returns none unless it is intact.
pub(crate) fn read<T>(bytes: &[u8], parse: impl Fn(usize, &str) -> Option<T>) -> Journal<T> {
    let mut journal = Journal {
        lines: Vec::new(),
        whole: Vec::new(),
        is_tidy: false,
        rest: Rest::Nothing,
    };
    let mut unread = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    for (index, raw) in unread.split_inclusive(|&byte| byte == b'\n').enumerate() {
        unread = &unread[raw.len()..];
        let line = raw.trim_ascii_end();
        if line.is_empty() && raw.ends_with(b"\n") {
            continue;
        }
        let Some(parsed) = str::from_utf8(line)
            .ok()
            .and_then(|line| parse(journal.lines.len(), line))
        else {
            // After a power cut, unwritten blocks inside the last line read as zeros.
            let is_torn = unread.is_empty() && (!raw.ends_with(b"\n") || raw.contains(&0));
            journal.rest = if is_torn {
                Rest::Torn(raw.to_vec())
            } else {
                Rest::Altered(index + 1)
            };
            break;
        };
        journal.lines.push(parsed);
        journal.whole.extend(line.iter().chain(b"\n"));
    }
    journal.is_tidy = journal.whole == bytes;
    journal
}

/// One CSV record with no line end, guarded against spreadsheets' formulas.
pub(crate) fn csv_record(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(
            cells
                .into_iter()
                .map(|cell| guard_formula(cell.as_ref()).into_owned()),
        )
        .expect("memory takes every write");
    let bytes = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes)).into_owned()
}

pub(crate) fn header_line(columns: &[String]) -> String {
    format!("{},{CHECKSUM_COLUMN}\n", csv_record(columns))
}

pub(crate) fn vote_line(cells: &[String]) -> String {
    let record = csv_record(cells);
    format!("{record},{}\n", digest::code('c', record.as_bytes()))
}

/// The cells of the header or a vote, without the checksum.
pub(crate) fn parse_vote_line(index: usize, line: &str) -> Option<Vec<String>> {
    let (record, checksum) = line.rsplit_once(',')?;
    let expected = if index == 0 {
        CHECKSUM_COLUMN.to_owned()
    } else {
        digest::code('c', record.as_bytes())
    };
    if checksum != expected {
        return None;
    }
    let cells = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(record.as_bytes())
        .into_records()
        .next()?
        .ok()?;
    Some(
        cells
            .iter()
            .map(|cell| unguard_formula(cell).to_owned())
            .collect(),
    )
}
