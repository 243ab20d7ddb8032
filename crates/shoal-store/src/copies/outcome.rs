//! The outcome of erasing someone.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use shoal_base::problem::Step;
use shoal_base::{Problem, Remedy};
use shoal_files::disk;
use shoal_session::ParticipantId;

/// What a withdrawal did, and did not.
#[derive(Clone, Debug, Default)]
pub struct Erasure {
    /// A sentence for each folder that is now free of them, and each export or report that was changed.
    pub done: Vec<String>,
    /// Where they may still be. The erasure is complete when this is empty.
    pub remaining: Vec<Problem>,
    /// The files among those, of which the user may say that they are free of them.
    pub uncleared: Vec<PathBuf>,
    /// What is beyond Shoal's reach, files that only mention their id, and namesakes who were left alone.
    pub warnings: Vec<Problem>,
}

impl Erasure {
    pub(super) fn name_file(
        &mut self,
        path: &Path,
        id: &ParticipantId,
        cause: impl Display,
        next_step: impl Into<Remedy>,
    ) {
        self.remaining.push(Problem::new(
            path.display(),
            format!("{id} may still be in here: {cause}"),
            next_step.into().then(Step::Clear {
                participant: id.to_string(),
                file: path.to_owned(),
            }),
        ));
        self.uncleared.push(path.to_owned());
    }

    pub(super) fn remove(&mut self, path: &Path) {
        let failure = disk::remove(path).err();
        self.remaining
            .extend(failure.map(|error| Problem::io(path, "erase this", &error)));
    }
}
