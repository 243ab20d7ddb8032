//! The CSV that a sweep writes as it goes, and reads again to go on.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use shoal_base::problem::Part;
use shoal_base::sheet::Sheet;
use shoal_base::{Place, Problem};
use shoal_files::{disk, paths};

use super::{Plan, Rows, row};

/// Far above the largest sweep's table.
const MAX_BYTES: u64 = 1 << 30;
const START_AFRESH: &str = "Write to another file, or add --overwrite to replace this one.";

/// An open run table. Other processes are kept out of it.
pub struct RunFile {
    path: PathBuf,
    /// `None` for a device or pipe, which only gets the finished table.
    journal: Option<Mutex<File>>,
}

impl RunFile {
    /// Opens or creates `path`, and returns the runs of `plan` that it already holds.
    ///
    /// A file that holds anything else is refused and left as it is, unless `overwrite`.
    pub fn open(path: &Path, plan: &Plan, overwrite: bool) -> Result<(Self, Rows), Problem> {
        let mut opened = Self {
            path: path.to_owned(),
            journal: None,
        };
        if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Ok((opened, Rows::new()));
        }
        let unwritable = |error| Problem::io(path, "write the file", &error);
        fs::create_dir_all(paths::parent(path)).map_err(unwritable)?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let mut file = options.open(path).map_err(unwritable)?;
        // A drive that has no locks must still be usable.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Problem::new(
                path.display(),
                "another sweep is writing this file",
                "Wait for it, or write to another file.",
            ));
        }
        let mut bytes = Vec::new();
        if !overwrite {
            let mut stored = (&file).take(MAX_BYTES);
            stored.read_to_end(&mut bytes).map_err(unwritable)?;
        }
        let header = lines([&row::header(plan)]).map_err(unwritable)?;
        let (whole_lines, kept) = if header.starts_with(&bytes) {
            (0, Rows::new())
        } else {
            // A last line with no end was cut short. That run is made again.
            let last_end = bytes.iter().rposition(|&byte| byte == b'\n');
            let length = last_end.map_or(0, |end| end + 1);
            (length, read(path, &bytes[..length], plan)?)
        };
        let rest = if whole_lines == 0 { &header[..] } else { &[] };
        file.set_len(whole_lines as u64)
            .and_then(|()| file.seek(io::SeekFrom::End(0)))
            .and_then(|_| file.write_all(rest))
            .map_err(unwritable)?;
        opened.journal = Some(Mutex::new(file));
        Ok((opened, kept))
    }

    /// Adds one finished run.
    pub fn append(&self, row: &[String]) -> Result<(), Problem> {
        let Some(journal) = &self.journal else {
            return Ok(());
        };
        let mut file = journal.lock().unwrap_or_else(PoisonError::into_inner);
        lines([row])
            .and_then(|line| file.write_all(&line))
            .map_err(|error| Problem::io(&self.path, "write the file", &error))
    }

    /// Puts the rows in the plan's order, so that the file does not depend on threads or breaks.
    pub fn finish(self, table: &Sheet) -> Result<(), Problem> {
        // Windows cannot replace a file that is open.
        drop(self.journal);
        lines([&table.header].into_iter().chain(&table.rows))
            .and_then(|bytes| disk::write_atomically(&self.path, &bytes))
            .map_err(|error| Problem::io(&self.path, "write the file", &error))
    }
}

fn lines(rows: impl IntoIterator<Item = impl AsRef<[String]>>) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.as_ref())?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn read(path: &Path, bytes: &[u8], plan: &Plan) -> Result<Rows, Problem> {
    let refuse = |row: usize, cause: &str| {
        Problem::new(Place::file(path).at(Part::Row(row)), cause, START_AFRESH)
    };
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    let mut records = reader.into_records().map(|record| {
        // An unreadable row is refused below, as one of the wrong width.
        Vec::from_iter(record.unwrap_or_default().iter().map(str::to_owned))
    });
    if records.next() != Some(row::header(plan)) {
        let cause = "the file exists, and is not this sweep's table as Shoal wrote it";
        return Err(refuse(1, cause));
    }
    let places: HashMap<_, _> = (0..plan.runs())
        .map(|place| (row::identity(plan, place), place))
        .collect();
    let mut kept: Rows = vec![None; plan.runs()];
    for (number, cells) in (2..).zip(records) {
        if cells.last().and_then(|format| format.parse().ok()) > Some(row::FORMAT) {
            return Err(refuse(number, "this run was written by a newer Shoal"));
        }
        if !row::is_well_formed(plan, &cells) {
            return Err(refuse(number, "the row is damaged"));
        }
        let Some(&place) = places.get(&row::identity_of(plan, &cells)) else {
            return Err(refuse(
                number,
                "this run is not one of this sweep's: its settings, replicate, seed or model version differ",
            ));
        };
        if kept[place].replace(cells).is_some() {
            return Err(refuse(number, "this run is in the file twice"));
        }
    }
    Ok(kept)
}
