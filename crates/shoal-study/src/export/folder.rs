//! The folder that the start screen exports to, and which of the files there are Shoal's own.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use shoal_files::paths;

use super::columns::{self, BACKGROUND_PREFIX, SESSION_STATUS, SESSION_TOKEN};

/// Beside the results folder, so that a backup of that folder copies no export.
pub fn folder_beside(results: &Path) -> PathBuf {
    results.with_file_name(paths::name(results) + "-exports")
}

/// As the start screen names a report: `report-2026-03-01-120000.html`.
pub(crate) fn is_report_name(name: &str) -> bool {
    let time = name
        .strip_prefix("report-")
        .and_then(|rest| rest.strip_suffix(".html"));
    time.is_some_and(|time| {
        time.len() == 17 && time.chars().all(|c| c.is_ascii_digit() || c == '-')
    })
}

/// Whether this is an export to which nobody has added, as far as its columns and maker show.
pub(crate) fn is_untouched(bytes: &[u8]) -> bool {
    if let Ok(mut workbook) = zip::ZipArchive::new(Cursor::new(bytes)) {
        let mut about = String::new();
        let entry = workbook.by_name("docProps/app.xml");
        // Any spreadsheet that saves it again writes its own version.
        return entry.is_ok_and(|entry| entry.take(1 << 20).read_to_string(&mut about).is_ok())
            && about.contains("<AppVersion>12.0000<")
            && about.contains(">dictionary<");
    }
    let header = bytes
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let header = String::from_utf8_lossy(header);
    let known =
        columns::names(&[&columns::stored()[..], &[SESSION_STATUS, SESSION_TOKEN]].concat());
    header.starts_with(&columns::names(&columns::leading())[..8].join(","))
        && header
            .split(',')
            .all(|name| name.starts_with(BACKGROUND_PREFIX) || known.iter().any(|own| own == name))
}
