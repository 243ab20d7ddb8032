//! The one error a user sees: where, why, and what to do.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Something wrong with an input or the machine, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The file, with the line, row or key where known.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
    /// What to do about it, as a sentence.
    pub next_step: String,
}

impl Problem {
    /// A problem at any place.
    pub fn new(
        place: impl fmt::Display,
        cause: impl Into<String>,
        next_step: impl Into<String>,
    ) -> Self {
        Self {
            place: place.to_string(),
            cause: cause.into(),
            next_step: next_step.into(),
        }
    }

    /// A failed file operation. `action` completes "cannot ...", as in "read the file".
    pub fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        let next_step = match error.kind() {
            ErrorKind::NotFound => "Check the path, and that its drive is connected.",
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "Free some space on that drive, or use another folder."
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                "Close any program that has it open and check its permissions, or use another place."
            }
            ErrorKind::IsADirectory => "Name a file, not a folder.",
            ErrorKind::NotADirectory | ErrorKind::AlreadyExists => {
                "A file stands where a folder is needed. Use another path."
            }
            _ => "Check that the drive is connected and that no other program has the file open.",
        };
        Self::new(
            path.display(),
            format!("cannot {action}: {error}"),
            next_step,
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  {}", self.place, self.cause, self.next_step)
    }
}

impl std::error::Error for Problem {}

/// The next step for a word that is not among `known`: the likely spelling, or else the list.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let word: String = word.to_lowercase().chars().take(64).collect();
    let closest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        Some((likeness, name)) if likeness > 0.82 => format!("Did you mean `{name}`?"),
        _ => format!("Use one of: {}.", known.join(", ")),
    }
}
