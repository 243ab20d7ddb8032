//! A results folder's recordings. Each is stored once, under its checksum, so any sound copy is the same.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shoal_base::{Problem, Remedy, digest};
use shoal_files::paths;
use shoal_study::experiment::Experiment;
use shoal_tracks::Tracks;
use shoal_view::Footage;

use super::layout::RECORDINGS;
use super::{Header, Store, own_text_within, write_inside};

/// Enough for the most positions that a recording may have.
pub(super) const MAX_BYTES: u64 = 512 << 20;

pub(super) fn path(results: &Path, sha256: &str) -> PathBuf {
    let name: String = sha256.chars().filter(char::is_ascii_hexdigit).collect();
    results.join(RECORDINGS).join(name + ".csv")
}

/// Whether the file lies and is named as a stored recording is.
pub(super) fn is_recording(file: &Path) -> bool {
    let (results, name) = (paths::parent(paths::parent(file)), paths::name(file));
    (name.strip_suffix(".csv")).is_some_and(|sum| sum.len() == 64 && path(results, sum) == file)
}

fn verified(results: &Path, sha256: &str) -> Result<String, Problem> {
    let path = path(results, sha256);
    let text = own_text_within(&path, MAX_BYTES)
        .ok()
        .filter(|text| digest::sha256(text.as_bytes()) == sha256);
    text.ok_or_else(|| {
        Problem::new(
            path.display(),
            "this recording is missing, or is not what participants were shown",
            Remedy::restore(".").then(
                "Starting `shoal` also stores it again, if the study still has the same file.",
            ),
        )
    })
}

pub(crate) fn tracks(results: &Path, sha256: &str) -> Result<Arc<Tracks>, Problem> {
    let tracks = Tracks::from_csv(&verified(results, sha256)?);
    tracks.map(Arc::new).ok_or_else(|| {
        let file = path(results, sha256);
        Problem::new(file.display(), "this is no recording", Remedy::restore("."))
    })
}

/// The footage with its tracks, from the results folder.
pub(super) fn load(results: &Path, footage: &Footage) -> Result<Footage, Problem> {
    let mut footage = footage.clone();
    for clip in &mut footage.clips {
        clip.attach(tracks(results, &clip.sha256)?);
    }
    Ok(footage)
}

/// The checksums of all that these sessions play.
pub(crate) fn needed<'a>(headers: impl IntoIterator<Item = &'a Header>) -> BTreeSet<String> {
    let footage = (headers.into_iter()).flat_map(|header| header.recordings.values());
    let clips = footage.flat_map(|footage| &footage.clips);
    clips.map(|clip| clip.sha256.clone()).collect()
}

impl Store {
    /// Stores those of the study's that are missing, and with `verify` those that are damaged too.
    pub(crate) fn keep_recordings(
        &self,
        experiment: &Experiment,
        verify: bool,
    ) -> Result<(), Problem> {
        for clip in (experiment.recordings()).flat_map(|(_, loaded)| &loaded.footage.clips) {
            let file = path(&self.folder, &clip.sha256);
            if !file.exists() || verify && self.recording(&clip.sha256).is_err() {
                write_inside(&file, clip.tracks()?.to_csv().as_bytes())?;
            }
        }
        Ok(())
    }

    /// As [`Tracks::to_csv`] wrote it.
    pub fn recording(&self, sha256: &str) -> Result<String, Problem> {
        verified(&self.folder, sha256)
    }
}
