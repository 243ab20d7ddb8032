//! Sending sessions to another results folder.

use std::path::Path;

use shoal_base::Problem;
use shoal_base::problem::Step;
use shoal_files::paths;
use shoal_store::copies::{Copies, moves};
use shoal_store::folder::Store;
use shoal_store::lab::Lab;

use super::ExperimenterState;
use crate::session::opening::usual_folder;

impl ExperimenterState {
    pub(super) fn use_folder(&mut self, chosen: &Path, lab: &mut Lab) -> Result<(), Problem> {
        let usual = usual_folder(lab.experiment(), lab.mode());
        let before = lab.folder().to_owned();
        let folder = Store::place_in(chosen, &usual);
        let mut copies = String::new();
        let is_chosen = |other: &Path| paths::resolve(other) == paths::resolve(&folder);
        if !is_chosen(&before) {
            let is_known = is_chosen(&usual)
                || self
                    .copies(lab)
                    .every_copy()
                    .iter()
                    .any(|copy| is_chosen(copy));
            if folder != chosen && Store::exists(&folder) && !is_known {
                return Err(Problem::new(
                    folder.display(),
                    "this folder already holds results, perhaps from another study with the same id",
                    "Pick another place. If the results belong to this study, pick the folder named here.",
                ));
            }
            let store = Store::create(&folder, &lab.experiment().study.id, lab.mode())?;
            self.outcome.errors = Copies::new(store, None).take_over(&before)?;
            self.save_to(&folder, lab)?;
            copies = format!(
                " The earlier sessions are also still in {}.",
                before.display()
            );
        }
        let until = match self.keeps_folder && self.preferences.note_results(&usual, &folder) {
            true => "",
            false => ", until you leave this screen",
        };
        self.outcome.done = vec![format!(
            "Sessions are stored in {}{until}.{copies}",
            folder.display()
        )];
        Ok(())
    }

    pub(super) fn move_to(&mut self, folder: &str, lab: &mut Lab) -> Result<(), Problem> {
        if folder.is_empty() {
            return Err(Problem::new(
                "folder",
                "no path is given",
                "Type or paste the path of a folder.",
            ));
        }
        self.save_to(&paths::written(Path::new(folder), Path::new("")), lab)
    }

    fn save_to(&mut self, folder: &Path, lab: &mut Lab) -> Result<(), Problem> {
        let before = lab.folder().to_owned();
        lab.move_to(folder)?;
        if let Err(problem) = moves::note(&self.home, &before, folder) {
            self.advice.push(problem.instead(format!(
                "Write down that sessions now go to {}. Shoal could not record this, so later commands will not look there.",
                folder.display()
            )));
        }
        Ok(())
    }

    /// Saves what is held in memory wherever it can be, since the window has gone. Says how that went.
    pub(in crate::session) fn rescue(&mut self, lab: &mut Lab) -> Option<Result<Problem, Problem>> {
        lab.trouble()?;
        lab.retry();
        let trouble = lab.trouble()?.clone();
        let spare = moves::spare_folder(&self.home, lab.folder());
        Some(match self.save_to(&spare, lab) {
            Ok(()) => Ok(Problem::new(
                spare.display(),
                format!(
                    "the session was saved here, since {} could not be written",
                    trouble.place
                ),
                Step::Restore {
                    before: "When the results folder works again, ",
                    after: ".",
                },
            )),
            Err(second) => Err(Problem::new(
                trouble.place,
                format!(
                    "the window closed on an answer that could not be saved here, nor in {}: {}",
                    second.place, trouble.cause
                ),
                "All earlier answers are stored. Fix the drive, then start Shoal again to resume the session.",
            )),
        })
    }
}
