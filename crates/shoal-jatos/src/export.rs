//! Finds Shoal's lines in whatever JATOS has exported: an archive, that archive unpacked, or plain text.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use shoal_base::Problem;
use shoal_files::{paths, read};
use shoal_web::jatos::{FORMAT, Line};
use zip::ZipArchive;

/// What JATOS calls the data of one loading of the page.
const DATA_FILE: &str = "data.txt";
const MAX_BYTES: u64 = 1 << 30;
/// An unpacked export has its data this deep, also inside a folder or two of the user's own.
const MAX_DEPTH: usize = 5;
const LINE_START: &str = "{\"shoal\":";

pub(crate) const EXPORT_AGAIN: &str = "On the study's Results page in JATOS, select all, and choose Export Results, then JATOS Results Archive.";

#[derive(Default)]
pub(crate) struct Export {
    pub(crate) lines: Vec<Line>,
    /// Lines that are not Shoal's.
    pub(crate) foreign: usize,
    /// Where each line is that begins as one of Shoal's, and cannot be read.
    pub(crate) damaged: Vec<String>,
}

impl Export {
    pub(crate) fn read(path: &Path) -> Result<Self, Problem> {
        let mut export = Self::default();
        if path.is_dir() {
            export.add_folder(path, 0)?;
        } else if read::start(path, 2).is_ok_and(|start| start == b"PK") {
            export.add_archive(path)?;
        } else {
            export.add_text(path, &read::text(path, MAX_BYTES)?)?;
        }
        Ok(export)
    }

    fn add_folder(&mut self, folder: &Path, depth: usize) -> Result<(), Problem> {
        for path in paths::entries(folder) {
            if path.is_dir() && depth < MAX_DEPTH {
                self.add_folder(&path, depth + 1)?;
            } else if path.ends_with(DATA_FILE) {
                self.add_text(&path, &read::text(&path, MAX_BYTES)?)?;
            }
        }
        Ok(())
    }

    fn add_archive(&mut self, path: &Path) -> Result<(), Problem> {
        let damaged = |_| {
            let cause = "this archive is damaged, or its download was cut short";
            Problem::new(path.display(), cause, EXPORT_AGAIN)
        };
        let file = File::open(path).map_err(|error| Problem::io(path, "read the file", &error))?;
        let mut archive =
            ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(error.into()))?;
        for index in 0..archive.len() {
            let entry = archive
                .by_index(index)
                .map_err(|error| damaged(error.into()))?;
            let Some(name) = entry.enclosed_name() else {
                continue;
            };
            if paths::has_extension(&name, &["jas"]) {
                let cause = "this is a study to upload to JATOS, and holds no results";
                return Err(Problem::new(path.display(), cause, EXPORT_AGAIN));
            }
            if name.ends_with(DATA_FILE) {
                let (mut bytes, place) = (Vec::new(), path.join(name));
                io::copy(&mut io::Read::take(entry, MAX_BYTES), &mut bytes).map_err(damaged)?;
                self.add_text(&place, &read::as_text(&place, bytes)?)?;
            }
        }
        Ok(())
    }

    fn add_text(&mut self, place: &Path, text: &str) -> Result<(), Problem> {
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            let Some(rest) = line.strip_prefix(LINE_START) else {
                self.foreign += usize::from(!line.is_empty());
                continue;
            };
            let format = rest
                .split(',')
                .next()
                .and_then(|digits| digits.parse::<u32>().ok());
            if format.is_some_and(|format| format > FORMAT) {
                let cause = "these results are of a study that a newer Shoal has packed";
                return Err(Problem::new(
                    place.display(),
                    cause,
                    "Import them with that Shoal.",
                ));
            }
            match serde_json::from_str(line) {
                Ok(line) => self.lines.push(line),
                Err(_) => self
                    .damaged
                    .push(format!("{}, line {number}", place.display())),
            }
        }
        Ok(())
    }
}
