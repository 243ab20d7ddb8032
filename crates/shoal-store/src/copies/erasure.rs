//! The outcome of erasing someone.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::disk;

/// What a withdrawal did, and did not.
#[derive(Clone, Debug, Default)]
pub struct Erasure {
    /// A sentence for each folder that is now free of them, and each export or report that was changed.
    pub done: Vec<String>,
    /// Where they may still be. The erasure is complete when this is empty.
    pub remaining: Vec<Problem>,
    /// The exports and reports among those, which only the user can clear of them.
    pub uncleared: Vec<PathBuf>,
    /// What is beyond Shoal's reach, files that only mention their id, and namesakes who were left alone.
    pub warnings: Vec<Problem>,
}

impl Erasure {
    pub(super) fn remove(&mut self, path: &Path) -> bool {
        let removed = disk::remove(path).map_err(|error| Problem::io(path, "erase this", &error));
        self.remaining.extend(removed.clone().err());
        removed.is_ok()
    }
}
