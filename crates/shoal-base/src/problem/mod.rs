//! The one error a user sees: where, why, and what to do.
//!
//! Its text is only for display. Code that must act on a problem matches on
//! a [`Part`], a [`Cause`] or a [`Step`].

pub mod marks;
mod place;
mod remedy;

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::Path;

pub use place::{Part, Place};
pub use remedy::{Remedy, Step};

/// Something wrong with an input or the machine. It displays as the terminal words it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub place: Place,
    pub cause: Cause,
    pub next_step: Remedy,
}

/// What is wrong, as a clause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The table at the place lacks this key, which it must have.
    MissingKey(String),
    /// A template's blank that is not filled in, as it is written.
    Blank(String),
    /// A clause that starts with a path, and so is never given a capital letter.
    AboutFile(String),
    /// Any clause that code has no need to tell from another.
    Other(String),
}

impl Problem {
    /// Each of the three may be given as plain words.
    pub fn new(
        place: impl Into<Place>,
        cause: impl Into<Cause>,
        next_step: impl Into<Remedy>,
    ) -> Self {
        Self {
            place: place.into(),
            cause: cause.into(),
            next_step: next_step.into(),
        }
    }

    /// The same problem with another remedy.
    pub fn instead(self, next_step: impl Into<Remedy>) -> Self {
        Self::new(self.place, self.cause, next_step)
    }

    /// The same problem with a further step after its remedy.
    pub fn then(self, step: impl Into<Remedy>) -> Self {
        Self::new(self.place, self.cause, self.next_step.then(step))
    }

    /// The same problem, told from the place that names its file.
    pub fn named_at(self, place: Place) -> Self {
        Self::new(place, Cause::AboutFile(self.headline()), self.next_step)
    }

    /// The place and the cause.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.place, self.cause)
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
                "Shoal needs a folder here, but a file has that name. Use another path."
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
        write!(f, "{}\n  {}", self.headline(), self.next_step)
    }
}

impl std::error::Error for Problem {}

impl From<String> for Cause {
    fn from(clause: String) -> Self {
        Self::Other(clause)
    }
}

impl From<&str> for Cause {
    fn from(clause: &str) -> Self {
        Self::Other(clause.into())
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingKey(key) => write!(f, "`{key}` is missing"),
            Self::Blank(blank) => write!(f, "{blank} is not filled in"),
            Self::AboutFile(clause) | Self::Other(clause) => f.write_str(clause),
        }
    }
}

/// The next step for a word that is not among `known`: the likely spelling, or else the list.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let word: String = word.to_lowercase().chars().take(64).collect();
    let closest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name))
        .max_by(|(first, _), (second, _)| first.total_cmp(second));
    match closest {
        Some((likeness, name)) if likeness > 0.82 => format!("Did you mean `{name}`?"),
        _ => format!("Use one of: {}.", known.join(", ")),
    }
}
