//! What must be settled before the next real participant.

use shoal_base::Problem;
use shoal_draft::{Address, Draft, Edit};
use shoal_store::folder::{Mode, Store, StoredSession};
use shoal_store::lab::{Attendee, Lab};
use shoal_store::results::{NewDesign, demonstration_folder};
use shoal_study::experiment::templates::blanks;
use shoal_study::experiment::{DEFAULT_FILE, Experiment, keys, read_text};
use shoal_study::outline::Outline;

pub(in crate::session) enum Hold {
    Blanks(Blanks),
    NewDesign {
        new: NewDesign,
        /// The experiment file that the latest session had.
        earlier_source: Option<String>,
    },
}

pub(in crate::session) struct Blanks {
    /// Each text with its key in `[study]`. A file that two keys name is here once.
    pub(in crate::session) texts: Vec<(&'static str, String)>,
    /// Those in prompts and the like, which the editor's forms are for.
    pub(in crate::session) in_file: Vec<Problem>,
    /// The stock consent text asks for it.
    pub(in crate::session) duration: String,
    pub(in crate::session) has_demonstration: bool,
}

impl Hold {
    pub(super) fn of(lab: &Lab) -> Result<Option<Self>, Problem> {
        let experiment = lab.experiment();
        if lab.mode() == Mode::Real && experiment.check_filled_in().is_err() {
            return Ok(Some(Self::Blanks(Blanks::of(experiment))));
        }
        let new = lab.copies().store.new_design(experiment)?;
        Ok(new.map(|new| Self::NewDesign {
            earlier_source: read_text(&new.latest_session.join(DEFAULT_FILE)).ok(),
            new,
        }))
    }
}

impl Blanks {
    fn of(experiment: &Experiment) -> Self {
        let (named, files) = (experiment.texts.named(), &experiment.texts.files);
        let distinct = (0..named.len()).filter(|&index| !files[..index].contains(&files[index]));
        let demonstrations = Store::open(&demonstration_folder(experiment))
            .and_then(|store| store.session_folders());
        Self {
            texts: distinct
                .map(|index| named[index])
                .map(|(key, text)| (key, text.to_owned()))
                .collect(),
            in_file: experiment.blanks_in_file(),
            duration: Outline::of(experiment).duration,
            has_demonstration: demonstrations.is_ok_and(|sessions| !sessions.is_empty()),
        }
    }

    /// Writes the answers, of which there is a list for each text, into the study's own files.
    pub(super) fn save(&self, answers: &[Vec<String>], lab: &Lab) -> Result<(), Problem> {
        let mut draft = draft_of(lab)?;
        for ((key, text), answers) in self.texts.iter().zip(answers) {
            if draft.text(key) != Some(text) {
                return Err(Problem::new(
                    format!("the {key} text"),
                    "another program has changed it, so nothing was saved",
                    "Go Home, and open the study again.",
                ));
            }
            let filled = blanks::fill(text, answers.iter().map(String::as_str));
            draft.apply(&Edit::Text(key, filled));
            draft.end_gesture();
        }
        draft.save()
    }
}

fn draft_of(lab: &Lab) -> Result<Draft, Problem> {
    Draft::open(&lab.experiment().path.clone().unwrap_or_default())
}

pub(super) fn keep_old_stimuli(lab: &Lab) -> Result<(), Problem> {
    let (mut draft, key) = (draft_of(lab)?, keys::KEEP_OLD_STIMULI.name);
    draft.apply(&Edit::Set(Address::of("study").key(key), true.into()));
    draft.save()
}

pub(super) fn check_resumable(attendee: &Attendee) -> Result<(), Problem> {
    StoredSession::read(&attendee.folder)?.check_consent()
}
