//! A sound session in brief, and the one way that two copies of it are compared.

use std::iter::zip;

use super::journal::LineDigest;
use super::layout::{EVENTS, HEADER, VOTES};
use super::side_files::SideFile;

/// Its texts are not here, since the header has their checksums.
#[derive(Clone, Debug)]
pub(crate) struct Contents {
    pub(super) header: u64,
    pub(super) rows: Vec<LineDigest>,
    pub(super) events: Vec<LineDigest>,
    pub(super) has_ended_early_file: bool,
    /// What it needs from outside its own folder.
    pub(crate) stimuli: Vec<SideFile>,
}

/// Which of two copies lack something that the other has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lacking {
    pub(crate) first: bool,
    pub(crate) second: bool,
}

impl Contents {
    /// Fails with the name of the file in which they contradict each other.
    pub(crate) fn compare(&self, other: &Self) -> Result<Lacking, &'static str> {
        if self.header != other.header {
            return Err(HEADER);
        }
        let rows = compare_lines(&self.rows, &other.rows).ok_or(VOTES)?;
        let events = compare_lines(&self.events, &other.events).ok_or(EVENTS)?;
        let (has_file, other_has_file) = (self.has_ended_early_file, other.has_ended_early_file);
        Ok(Lacking {
            first: rows.first || events.first || (other_has_file && !has_file),
            second: rows.second || events.second || (has_file && !other_has_file),
        })
    }

    pub(crate) fn has_line(&self, line: u64) -> bool {
        self.rows.contains(&Some(line)) || self.events.contains(&Some(line))
    }
}

/// None when they have different lines in one place.
pub(super) fn compare_lines(first: &[LineDigest], second: &[LineDigest]) -> Option<Lacking> {
    let mut lacking = Lacking {
        first: first.len() < second.len(),
        second: second.len() < first.len(),
    };
    for pair in zip(first, second) {
        match pair {
            (Some(line), Some(other)) if line != other => return None,
            (None, Some(_)) => lacking.first = true,
            (Some(_), None) => lacking.second = true,
            _ => {}
        }
    }
    Some(lacking)
}
