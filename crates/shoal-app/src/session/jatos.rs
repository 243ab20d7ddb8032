//! Packing for JATOS and importing from it, as work for the background.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_store::folder::Mode;
use shoal_store::lab::Lab;
use shoal_store::results::{default_folder, pilot_folder};
use shoal_study::experiment::Experiment;

use super::tasks::Outcome;

/// The study's file, and its results folder if the window is collecting real sessions.
fn places(lab: &Lab) -> (PathBuf, Option<PathBuf>) {
    let folder = (lab.mode() == Mode::Real).then(|| lab.folder().to_owned());
    (lab.experiment().path.clone().unwrap_or_default(), folder)
}

/// A demonstration gives a study of its own, whose answers count as simulated.
pub(super) fn pack(lab: &Lab) -> impl FnOnce() -> Result<Outcome, Problem> + use<> {
    let (file, real_folder) = places(lab);
    move || {
        let experiment = Experiment::load(&file)?;
        let (mode, folder, end) = match real_folder {
            Some(folder) => (Mode::Real, folder, ""),
            None => (Mode::Simulated, pilot_folder(&experiment), "-simulated"),
        };
        let study_folder = paths::parent(&file);
        let output = study_folder.join(format!("{}{end}.jzip", experiment.study.id));
        let pack = shoal_jatos::pack(experiment, &folder, mode, &output, &|_, _| {})?;
        Ok(Outcome {
            done: vec![pack.describe(Path::new(&paths::name(&output)))],
            warnings: pack.warnings,
            folder: Some(("Show its folder", study_folder.to_owned())),
            ..Outcome::default()
        })
    }
}

pub(super) fn import(
    lab: &Lab,
    export: PathBuf,
) -> impl FnOnce() -> Result<Outcome, Problem> + use<> {
    let (file, real_folder) = places(lab);
    move || {
        let experiment = Experiment::load(&file)?;
        let folder = real_folder.unwrap_or_else(|| default_folder(&experiment));
        let import = shoal_jatos::import(&experiment, &folder, &export)?;
        Ok(Outcome {
            done: import
                .tallies
                .iter()
                .flat_map(|tally| tally.sentences())
                .collect(),
            warnings: import.warnings,
            errors: import.unerased,
            ..Outcome::default()
        })
    }
}
