//! The folder that the start screen exports to, and which of the files there are Shoal's own.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use shoal_files::paths;
use shoal_session::columns::{self, BACKGROUND_PREFIX, Column};

/// Beside the results folder, so that a backup of that folder copies no export.
pub fn exports_folder(results: &Path) -> PathBuf {
    results.with_file_name(paths::name(results) + "-exports")
}

/// As the start screen names a report: `report-2026-03-01-120000.html`, or `.docx` unless a word
/// processor has saved it since, which names itself there. One of several has `-design-ID` too.
pub(crate) fn is_own_report(name: &str, bytes: &[u8]) -> bool {
    let is_time = |time: &str| {
        let time = time.split_once("-design-").map_or(time, |(time, _)| time);
        time.len() == 17 && time.chars().all(|c| c.is_ascii_digit() || c == '-')
    };
    match name
        .strip_prefix("report-")
        .and_then(|rest| rest.split_once('.'))
    {
        Some((time, "html")) => is_time(time),
        Some((time, "docx")) => {
            is_time(time) && maker(bytes).is_some_and(|maker| !maker.contains("Application"))
        }
        _ => false,
    }
}

/// What an Office file says of the program that wrote it.
fn maker(bytes: &[u8]) -> Option<String> {
    let (mut archive, mut about) = (
        zip::ZipArchive::new(Cursor::new(bytes)).ok()?,
        String::new(),
    );
    archive
        .by_name("docProps/app.xml")
        .ok()?
        .take(1 << 20)
        .read_to_string(&mut about)
        .ok()?;
    Some(about)
}

/// A name of the user's own, such as `cleaned.csv`, marks their work.
pub(crate) fn is_export_name(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-') == "votes"
}

/// Whether this is an export to which nobody has added, as far as its columns and maker show.
pub(crate) fn is_untouched(bytes: &[u8]) -> bool {
    if let Some(maker) = maker(bytes) {
        // Any spreadsheet that saves it again writes its own version.
        return maker.contains("<AppVersion>12.0000<") && maker.contains(">dictionary<");
    }
    let header = bytes
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let header = String::from_utf8_lossy(header);
    let released: Vec<_> = columns::stored()
        .into_iter()
        .take(8)
        .map(Column::name)
        .collect();
    let is_known =
        |name: &str| name.starts_with(BACKGROUND_PREFIX) || columns::named(name).is_some();
    header.starts_with(&released.join(",")) && header.split(',').all(is_known)
}
