//! Where a problem is.

use std::fmt;
use std::path::{self, Path, PathBuf};

/// A file or something else that has a name, and where in it the problem is, as far as that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    subject: Subject,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Subject {
    File(PathBuf),
    /// A flag, a participant or the like.
    Other(String),
}

/// A part of a file. Lines and rows count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Line(usize),
    Row(usize),
    Section(&'static str),
    /// A key, after those of the tables that it is in.
    Key(Vec<String>),
    Block(String),
    Question(String),
    Stimulus(String),
}

impl Place {
    /// A file or a folder.
    pub fn file(path: impl AsRef<Path>) -> Self {
        path.as_ref().display().into()
    }

    /// Anything that is not a file.
    pub fn named(name: impl fmt::Display) -> Self {
        Self {
            subject: Subject::Other(name.to_string()),
            parts: Vec::new(),
        }
    }

    /// Narrows it down to one of its parts.
    pub fn at(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// Narrows it down to a key in a section.
    pub fn key(self, section: &str, key: &str) -> Self {
        self.at(Part::Key(vec![section.into(), key.into()]))
    }

    /// The same parts, under another name for the whole.
    pub fn renamed(&self, name: &str) -> Self {
        Self {
            parts: self.parts.clone(),
            ..Self::named(name)
        }
    }

    /// The file or folder, if it is one.
    pub fn path(&self) -> Option<&Path> {
        match &self.subject {
            Subject::File(path) => Some(path),
            Subject::Other(_) => None,
        }
    }

    /// The widest comes first.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Whether it is this file or folder, or lies anywhere inside it.
    pub fn is_in(&self, outer: &Path) -> bool {
        // Both paths are taken as they are shown, since one that is not Unicode is kept that way.
        (self.path()).is_some_and(|path| path.starts_with(&*outer.to_string_lossy()))
    }
}

impl From<path::Display<'_>> for Place {
    fn from(path: path::Display<'_>) -> Self {
        Self {
            subject: Subject::File(path.to_string().into()),
            parts: Vec::new(),
        }
    }
}

impl From<&Self> for Place {
    fn from(place: &Self) -> Self {
        place.clone()
    }
}

impl From<&str> for Place {
    fn from(name: &str) -> Self {
        Self::named(name)
    }
}

impl From<&String> for Place {
    fn from(name: &String) -> Self {
        Self::named(name)
    }
}

impl From<String> for Place {
    fn from(name: String) -> Self {
        Self::named(name)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::File(path) => write!(f, "{}", path.display())?,
            Subject::Other(name) => f.write_str(name)?,
        }
        self.parts.iter().try_for_each(|part| write!(f, ", {part}"))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Row(number) => write!(f, "row {number}"),
            Self::Section(name) => write!(f, "[{name}]"),
            Self::Key(keys) => write!(f, "`{}`", keys.join(".")),
            Self::Block(id) => write!(f, "block `{id}`"),
            Self::Question(id) => write!(f, "question `{id}`"),
            Self::Stimulus(name) => write!(f, "stimulus `{name}`"),
        }
    }
}
