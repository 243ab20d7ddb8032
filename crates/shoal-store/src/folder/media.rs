//! A results folder's videos and images. Each is stored once, under its checksum, and never read whole.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use shoal_base::{Problem, Remedy};
use shoal_files::{disk, memo, paths};
use shoal_session::PlannedTrial;
use shoal_study::experiment::Experiment;
use shoal_view::{MediaFile, MediaFormat};

use super::layout::MEDIA;
use super::own_files::make_folder_for;
use super::{Header, Store};

/// A copy that has not grown for so long has been given up.
const ABANDONED: Duration = Duration::from_secs(600);

fn stored_name(file: &MediaFile) -> String {
    let checksum: String = file
        .sha256
        .chars()
        .filter(char::is_ascii_hexdigit)
        .collect();
    format!("{checksum}.{}", file.format.extension())
}

/// Whether the file lies and is named as a stored one is.
pub(super) fn is_media(file: &Path) -> bool {
    paths::name(paths::parent(file)) == MEDIA
        && file
            .file_stem()
            .is_some_and(|checksum| checksum.len() == 64)
        && paths::has_extension(file, &MediaFormat::ALL.map(MediaFormat::extension))
}

fn is_sound(file: &Path) -> bool {
    memo::sha256(file).is_ok_and(|checksum| file.file_stem().is_some_and(|name| *name == *checksum))
}

/// Fails unless the file is where it is said to be, and is the very one that the study had.
pub fn verified(file: &MediaFile) -> Result<&Path, Problem> {
    let path = file.at_hand.path.as_deref().unwrap_or(file.name.as_ref());
    if memo::sha256(path).is_ok_and(|checksum| checksum == file.sha256) {
        return Ok(path);
    }
    Err(Problem::new(
        path.display(),
        format!(
            "this is missing, or is no longer the {} `{}`",
            file.sort().name(),
            file.name
        ),
        Remedy::restore(".")
            .then("Opening the study also stores it again, if the study still has the same file."),
    ))
}

/// Says that the file is to be read from this results folder.
pub(super) fn locate(results: &Path, file: &mut MediaFile) {
    file.at_hand.path = Some(results.join(MEDIA).join(stored_name(file)));
}

pub(crate) fn locate_in_trials(results: &Path, trials: &mut [PlannedTrial]) {
    let panels = trials.iter_mut().flat_map(|trial| &mut trial.panels);
    let files = panels.filter_map(|panel| panel.stimulus.media_mut());
    files.for_each(|file| locate(results, file));
}

/// The stored names of all that these sessions show.
pub(crate) fn needed<'a>(headers: impl IntoIterator<Item = &'a Header>) -> BTreeSet<String> {
    let trials = headers.into_iter().flat_map(|header| &header.trials);
    trials
        .flat_map(PlannedTrial::media)
        .map(stored_name)
        .collect()
}

/// A copy that does not come out as its name says is removed again.
pub(super) fn copy(from: &Path, to: &Path) -> Result<(), Problem> {
    std::fs::File::open(from).map_err(|error| Problem::io(from, "read the file", &error))?;
    (make_folder_for(to).and_then(|()| disk::copy_atomically(from, to)))
        .map_err(|error| Problem::io(to, "write the file", &error))?;
    if is_sound(to) {
        return Ok(());
    }
    super::own_files::remove_file(to)?;
    let cause = "this file has changed since Shoal read it";
    Err(Problem::new(from.display(), cause, "Open the study again."))
}

impl Store {
    /// Removes what an interrupted copy has left. Another station's copy may be under way, and takes no lock.
    pub(super) fn clear_unfinished_media(&self) {
        for file in paths::entries(&self.folder.join(MEDIA)) {
            let is_idle = |(_, time): memo::Stamp| time.elapsed().is_ok_and(|age| age > ABANDONED);
            if paths::name(&file).starts_with(disk::TEMPORARY_PREFIX)
                && memo::stamp(&file).is_some_and(is_idle)
            {
                let _ = disk::remove(&file);
            }
        }
    }

    /// The names of those that are sound.
    pub(super) fn sound_media(&self) -> Vec<String> {
        let files = paths::entries(&self.folder.join(MEDIA)).into_par_iter();
        let sound = files.filter(|file| is_media(file) && is_sound(file));
        sound.map(|file| paths::name(&file)).collect()
    }

    /// One problem for each that these sessions show, and that is missing or damaged.
    pub(crate) fn lost_media<'a>(
        &self,
        headers: impl IntoIterator<Item = &'a Header>,
    ) -> Vec<Problem> {
        let trials = headers.into_iter().flat_map(|header| &header.trials);
        let mut files = Vec::from_iter(trials.flat_map(PlannedTrial::media));
        files.sort_by_key(|file| &file.sha256);
        files.dedup_by_key(|file| &file.sha256);
        let fault = |mut file: MediaFile| {
            locate(&self.folder, &mut file);
            verified(&file).err()
        };
        files.into_par_iter().cloned().filter_map(fault).collect()
    }

    /// Stores those of the study's that are missing, and with `verify` those that are damaged too.
    pub(crate) fn keep_media(&self, experiment: &Experiment, verify: bool) -> Result<(), Problem> {
        let sound = BTreeSet::from_iter(verify.then(|| self.sound_media()).into_iter().flatten());
        let mut stored = BTreeSet::new();
        for file in experiment.shown_files() {
            let name = stored_name(file);
            let place = self.folder.join(MEDIA).join(&name);
            let is_there = sound.contains(&name)
                || !verify
                    && place
                        .metadata()
                        .is_ok_and(|about| about.len() == file.bytes);
            if let Some(source) = (file.at_hand.path.as_ref())
                .filter(|&source| *source != place && !is_there && stored.insert(name))
            {
                copy(source, &place)?;
            }
        }
        Ok(())
    }
}
