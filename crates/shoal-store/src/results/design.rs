//! Whether the study still has a design that its sessions had, and the experimenter's yes to a new one.

use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_files::disk;
use shoal_study::experiment::Experiment;

use crate::folder::layout::ACCEPTED_DESIGN;
use crate::folder::{Mode, Store, StoredSession};

/// A design that none of a folder's sessions had, and that nobody has said yes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewDesign {
    /// How many sessions had other designs.
    pub earlier_sessions: usize,
    /// The folder of the latest of them, which has its copy of the experiment file.
    pub latest_session: PathBuf,
    /// Whether Shoal has changed, and not the file, so that `keep_old_stimuli` leads back.
    pub is_from_update: bool,
}

impl NewDesign {
    pub fn problem(&self, experiment: &Experiment) -> Problem {
        let way_back = match self.is_from_update {
            true => "Shoal now matches models to recordings more fully. To go on with the stimuli that those sessions had, add keep_old_stimuli = true under [study].".into(),
            false => format!(
                "Undo the change: the earlier file is in {}.",
                self.latest_session.display()
            ),
        };
        Problem::new(
            experiment.place(),
            format!(
                "the stimuli, prompts or schedule differ from those of {}, so this is a new design. It would be reported separately, and the count towards your planned participants would restart at 0",
                count(self.earlier_sessions, "earlier session")
            ),
            format!(
                "{way_back} To collect with the new design, give `shoal run`, `shoal serve` or `shoal jatos pack` the flag --new-design once."
            ),
        )
    }
}

impl Store {
    /// None if sessions of the experiment may start here unasked, as pilots and demonstrations always may.
    pub fn new_design(&self, experiment: &Experiment) -> Result<Option<NewDesign>, Problem> {
        let design = experiment.design();
        if self.mode() != Mode::Real || self.has_accepted(&design) {
            return Ok(None);
        }
        if self.session_folders()?.is_empty() {
            return Ok(Self::new_design_in_backups(experiment));
        }
        self.unlike_every_session(experiment)
    }

    /// A station with no sessions yet goes by those of the others.
    fn new_design_in_backups(experiment: &Experiment) -> Option<NewDesign> {
        let backups = (experiment.study.backups.iter()).flat_map(|folder| Self::open(folder));
        backups
            .filter(|backup| backup.check_holds(&experiment.study.id, Mode::Real).is_ok())
            .find_map(|backup| backup.unlike_every_session(experiment).ok()?)
    }

    fn unlike_every_session(&self, experiment: &Experiment) -> Result<Option<NewDesign>, Problem> {
        let (design, lists, mut earlier) = (experiment.design(), self.lists()?, Vec::new());
        // From the last, which nearly always has the design, so that one session is all that is read.
        for folder in self.session_folders()?.into_iter().rev() {
            match StoredSession::read(&folder).map(|session| session.header) {
                Ok(header) if lists.hides(&header.identity()) => {}
                Ok(header) if header.design == design => return Ok(None),
                Ok(header) => earlier.push((header.sequence, folder, header.design)),
                // A damaged session is reported as such, and says nothing of the design.
                Err(_) => {}
            }
        }
        let Some((_, latest_session, _)) = earlier.iter().max().cloned() else {
            return Ok(None);
        };
        let before_update = experiment.with_old_stimuli().map(|old| old.design());
        Ok(Some(NewDesign {
            earlier_sessions: earlier.len(),
            latest_session,
            is_from_update: before_update
                .is_some_and(|old| earlier.iter().any(|(.., design)| *design == old)),
        }))
    }

    /// The same for a folder that may not be there. One that is not this study's is left for
    /// whatever opens it to refuse.
    pub fn new_design_in(
        folder: &Path,
        experiment: &Experiment,
    ) -> Result<Option<NewDesign>, Problem> {
        match Self::open(folder) {
            Ok(store) if store.study() == experiment.study.id => store.new_design(experiment),
            Ok(_) => Ok(None),
            Err(_) => Ok(Self::new_design_in_backups(experiment)),
        }
    }

    /// Whether this is the design that was last said yes to.
    pub fn has_accepted(&self, design: &str) -> bool {
        fs::read_to_string(self.folder().join(ACCEPTED_DESIGN))
            .is_ok_and(|text| text.trim() == design)
    }

    /// Lets the experiment's design collect here, also after a restart.
    pub fn accept_design(&self, experiment: &Experiment) -> Result<(), Problem> {
        let path = self.folder().join(ACCEPTED_DESIGN);
        disk::write_atomically(&path, format!("{}\n", experiment.design()).as_bytes())
            .map_err(|error| Problem::io(&path, "write the file", &error))
    }
}
