//! From a study's path to a lab that is ready for the next participant.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shoal_base::{Problem, Remedy};
use shoal_files::paths;
use shoal_session::ParticipantId;
use shoal_store::copies::Copies;
use shoal_store::folder::{Mode, Store};
use shoal_store::lab::Lab;
use shoal_store::results::{default_folder, default_mode, demonstration_folder, pilot_folder};
use shoal_study::experiment::{DEFAULT_FILE, Experiment, templates};
use shoal_study::legibility;

use super::old_erasures;
use crate::preferences::PreferenceFile;

/// A study, and how this computer is to run it.
#[derive(Clone, Default)]
pub struct Opening {
    /// An experiment file or its folder; none for the demonstration.
    pub path: Option<PathBuf>,
    pub results: Option<PathBuf>,
    pub prefix: Option<String>,
    pub first_slot: Option<usize>,
    /// The id to offer first.
    pub participant: Option<ParticipantId>,
    /// Sessions stay in a window.
    pub windowed: bool,
    /// The experimenter has said yes beforehand, should the study's design be new.
    pub accepts_new_design: bool,
    /// Its sessions are no study's data, and are stored apart.
    pub is_demonstration: bool,
}

/// Where such sessions go unless another folder is named or chosen.
pub(super) fn usual_folder(experiment: &Experiment, mode: Mode) -> PathBuf {
    match mode {
        Mode::Real => default_folder(experiment),
        Mode::Demonstration => demonstration_folder(experiment),
        Mode::Simulated => pilot_folder(experiment),
    }
}

impl Opening {
    /// None for the demonstration, and for what is no study at all.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        let file = Experiment::file_at(self.path.as_ref()?);
        Some(file)
            .filter(|file| file.is_file() && paths::name(file).to_lowercase().ends_with(".toml"))
    }

    /// Every problem of a study that cannot be read.
    fn experiment(&self) -> Result<Experiment, Vec<Problem>> {
        let Some(path) = &self.path else {
            return templates::demonstration().map_err(|problem| vec![problem]);
        };
        Experiment::load(path).map_err(|first| match self.file() {
            Some(file) => Some(Experiment::problems_in(&file))
                .filter(|all| !all.is_empty())
                .unwrap_or(vec![first]),
            None if path.is_dir() => vec![Problem::new(
                path.display(),
                format!("this folder has no {DEFAULT_FILE}"),
                "Open the study's own folder, or make a study from a template.",
            )],
            None if path.is_file() => vec![Problem {
                next_step: Remedy::from(format!(
                    "If this is not an experiment file, open the study's {DEFAULT_FILE}."
                ))
                .then(first.next_step),
                ..first
            }],
            None => vec![first],
        })
    }

    /// With what the start screen should warn of besides.
    pub(crate) fn open(
        &self,
        preferences: &PreferenceFile,
    ) -> Result<(Lab, Vec<Problem>), Vec<Problem>> {
        self.open_for(self.experiment()?, preferences)
            .map_err(|problem| vec![problem])
    }

    fn open_for(
        &self,
        mut experiment: Experiment,
        preferences: &PreferenceFile,
    ) -> Result<(Lab, Vec<Problem>), Problem> {
        if let Some(file) = &experiment.path {
            preferences.note_recent(file, &experiment.study.title);
        }
        let station = &mut experiment.station;
        station.prefix = self.prefix.clone().unwrap_or(station.prefix.clone());
        station.first_slot = self.first_slot.unwrap_or(station.first_slot);
        let mut warnings = legibility::warnings(&experiment)?;
        let mode = match self.is_demonstration {
            true => Mode::Demonstration,
            false => default_mode(&experiment),
        };
        let usual = usual_folder(&experiment, mode);
        let chosen = match self.results {
            Some(_) => None,
            None => chosen_folder(&usual, preferences.read()?.results, preferences),
        };
        let folder = self.results.as_ref().unwrap_or(&usual);
        let opened = Lab::open(experiment.clone(), folder, mode);
        let mut lab = match chosen {
            // One that is gone is not made again, since its drive may only be unplugged.
            Some(chosen) => match (
                opened,
                Store::open(&chosen).and_then(|store| Copies::new(store, None).take_over(&usual)),
            ) {
                (Ok(mut lab), copied) => {
                    let moved = copied.and_then(|left| lab.move_to(&chosen).map(|()| left));
                    warnings.extend(moved.unwrap_or_else(|problem| vec![Problem::new(
                        chosen.display(),
                        format!("this is the results folder that was chosen, but {}. Without it, Shoal may hand out ids and places in the schedule that were already used", problem.cause),
                        format!("Connect its drive, and open the study again. Until then, sessions go to {}.", lab.folder().display()),
                    )]));
                    lab
                }
                (Err(_), Ok(left)) => {
                    warnings.extend(left);
                    Lab::open(experiment, &chosen, mode)?
                }
                (Err(problem), Err(_)) => return Err(problem),
            },
            None => opened?,
        };
        if self.results.is_none() {
            let taken_up = old_erasures::take_up(&usual, &lab.copies(), preferences);
            warnings.extend(taken_up.unwrap_or_else(|problem| vec![problem]));
        }
        // So that a prefix or id that another station uses is known before the first participant.
        lab.wait_for_backups(Duration::from_secs(2));
        let overview = lab.overview()?;
        let mut resumable = overview.resumable();
        if let Some(id) = &self.participant
            && resumable.all(|attendee| attendee.id.key() != id.key())
        {
            lab.check_unused(id)?;
        }
        let store = lab.copies().store;
        if self.accepts_new_design && store.new_design(lab.experiment())?.is_some() {
            store.accept_design(lab.experiment())?;
        }
        Ok((lab, warnings))
    }
}

/// The folder that was chosen in place of `usual`, also if the study has been moved or renamed since.
fn chosen_folder(
    usual: &Path,
    mut all: BTreeMap<PathBuf, PathBuf>,
    preferences: &PreferenceFile,
) -> Option<PathBuf> {
    all.remove(&paths::resolve(usual)).or_else(|| {
        let store = Store::open(usual).ok()?;
        let (before, chosen) = all
            .into_iter()
            .find(|(before, chosen)| !before.exists() && store.is_backup_of(chosen))?;
        // Or else each withdrawal would look for it under its old name.
        Store::open(&chosen).ok()?.forget_backup(&before).ok()?;
        preferences.update(|all| drop(all.results.remove(&before)));
        preferences.note_results(usual, &chosen);
        Some(chosen)
    })
}
