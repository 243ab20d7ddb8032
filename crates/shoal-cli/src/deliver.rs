//! Hands over an export or a report, on record, so that a withdrawal can find it.

use std::io::IsTerminal;
use std::path::Path;

use shoal_store::origin::{Origin, OutputKind};

use crate::console::{self, Outcome};

pub(crate) fn to_file(origin: &Origin, path: &Path, bytes: &[u8], kind: OutputKind) -> Outcome {
    console::warn_of_each(origin.write(path, bytes, kind)?);
    Ok(())
}

pub(crate) fn to_stdout(origin: &Origin, bytes: &[u8], kind: OutputKind) -> Outcome {
    if std::io::stdout().is_terminal() {
        return console::print(&String::from_utf8_lossy(bytes));
    }
    // Where the system tells, this is the file after the shell's `>`.
    let file = Path::new("/dev/stdout").canonicalize().ok();
    let file = file.filter(|file| file.is_file() && !file.starts_with("/dev/fd"));
    console::warn_of_each(origin.record(file.as_deref(), bytes, kind)?);
    console::print_bytes(bytes)
}
