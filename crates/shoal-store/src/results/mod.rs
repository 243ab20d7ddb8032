//! Results folders read as one study: copies counted once, withdrawn people left out.

mod declared;
mod design;
mod questions;
mod scan;
pub mod status;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use declared::Declared;
pub use design::*;
use scan::Scan;
use shoal_base::Problem;
use shoal_session::columns::Column;
use shoal_session::{Question, Vote};
use shoal_study::experiment::Experiment;

use crate::folder::{Lists, Mode, Store, StoredSession};

/// Where people's sessions of this study go when no folder is named.
pub fn default_folder(experiment: &Experiment) -> PathBuf {
    folder_beside(
        experiment,
        if experiment.is_demonstration() {
            "-demonstration"
        } else {
            ""
        },
    )
}

/// What people's sessions of this study count as.
pub fn default_mode(experiment: &Experiment) -> Mode {
    match experiment.is_demonstration() {
        true => Mode::Demonstration,
        false => Mode::Real,
    }
}

/// Where a pilot's simulated sessions go when no folder is named.
pub fn pilot_folder(experiment: &Experiment) -> PathBuf {
    folder_beside(experiment, "-simulated")
}

fn folder_beside(experiment: &Experiment, suffix: &str) -> PathBuf {
    folder_of(
        experiment.path.as_deref().unwrap_or(Path::new("")),
        &format!("{}{suffix}", experiment.study.id),
    )
}

/// The usual results folder of the study with this file and id.
pub fn folder_of(file: &Path, id: &str) -> PathBuf {
    file.parent()
        .unwrap_or(Path::new(""))
        .join("results")
        .join(id)
}

/// The sessions of one study.
#[derive(Debug)]
pub struct Results {
    stores: Vec<Store>,
    sessions: Vec<StoredSession>,
    lists: Lists,
    /// The latest copy of the experiment for each design, oldest design first.
    designs: Vec<(String, Experiment)>,
    /// Each form in which a question was asked, the earliest first.
    wordings: Vec<Question>,
    warnings: Vec<Problem>,
    /// The places of the votes that are wanted, if not all are.
    kept_votes: Option<BTreeSet<usize>>,
}

impl Results {
    /// Reads the folders, changing nothing. Fails rather than leave out a session that it cannot trust.
    pub fn open(folders: &[PathBuf]) -> Result<Self, Problem> {
        let stores = folders
            .iter()
            .map(|folder| Store::open(folder))
            .collect::<Result<Vec<_>, _>>()?;
        let first = stores.first().ok_or_else(|| {
            Problem::new("results", "no folder is named", "Name one with --results.")
        })?;
        for store in &stores {
            store.check_holds(first.study(), first.mode())?;
        }
        let scan = Scan::of(&stores)?;
        let mut refusals = scan.refusals.into_iter().chain(scan.clashes);
        if let Some(mut problem) = refusals.next() {
            match refusals.count() {
                0 => {}
                more => problem.next_step += &format!("\n  After this one, {more} more remain."),
            }
            return Err(problem);
        }
        let mut warnings = scan.passed_over;
        warnings.extend(
            scan.sessions
                .iter()
                .flat_map(|session| session.faults.clone()),
        );
        let mut results = Self {
            wordings: questions::wordings(&scan.sessions),
            designs: designs(&scan.sessions),
            stores,
            sessions: scan.sessions,
            lists: scan.lists,
            kept_votes: None,
            warnings,
        };
        let next_step = "If the change does not matter, export the votes and merge those columns.";
        for cause in results.changed_questions() {
            results
                .warnings
                .push(Problem::new(results.study(), cause, next_step));
        }
        Ok(results)
    }

    /// The study's id.
    pub fn study(&self) -> &str {
        self.stores[0].study()
    }

    /// Where the votes come from.
    pub fn mode(&self) -> Mode {
        self.stores[0].mode()
    }

    /// Every session, by id.
    pub fn sessions(&self) -> &[StoredSession] {
        &self.sessions
    }

    /// Who has withdrawn in any of the folders.
    pub fn lists(&self) -> &Lists {
        &self.lists
    }

    /// Each design's fingerprint, with the experiment as its latest participant met it.
    pub fn designs(&self) -> Vec<(String, &Experiment)> {
        self.designs
            .iter()
            .map(|(design, experiment)| (design.clone(), experiment))
            .collect()
    }

    /// Damage that leaves the votes readable, and sessions that were passed over.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The columns of the questions and groups.
    pub(crate) fn own_columns(&self) -> Vec<Column> {
        let keys: BTreeSet<_> = self
            .sessions
            .iter()
            .flat_map(|one| one.header.between())
            .map(|one| one.0.as_str())
            .collect();
        self.questions()
            .iter()
            .map(Column::question)
            .chain(keys.into_iter().map(Column::between))
            .collect()
    }

    /// Makes [`Self::votes`] give only these of them, counted from 0.
    pub fn keep_votes(&mut self, places: BTreeSet<usize>) {
        self.kept_votes = Some(places);
    }

    /// The votes, with what is known of each one's session joined in.
    pub fn votes(&self) -> impl Iterator<Item = Vote> {
        let is_kept = |place: &usize| {
            self.kept_votes
                .as_ref()
                .is_none_or(|kept| kept.contains(place))
        };
        self.every_vote()
            .enumerate()
            .filter(move |(place, _)| is_kept(place))
            .map(|(_, vote)| vote)
    }

    fn every_vote(&self) -> impl Iterator<Item = Vote> {
        let mut questions = self.questions();
        questions.retain(|question| !question.is_about_trials());
        self.sessions.iter().flat_map(move |session| {
            let mut answers = self.answers_of(session);
            let given = answers.remove(&None).unwrap_or_default();
            let answer = |id: &String| {
                given
                    .iter()
                    .find(|one| one.0 == *id)
                    .cloned()
                    .unwrap_or((id.clone(), String::new()))
            };
            let background: Vec<_> = questions
                .iter()
                .map(|question| answer(&question.id))
                .collect();
            session
                .votes
                .iter()
                .zip(&session.header.trials)
                .map(move |(vote, trial)| Vote {
                    participant: session.id.to_string(),
                    session_status: Some(session.status()),
                    session_token: session.header.session.to_string(),
                    venue: Some(session.header.venue()),
                    medium: vote.medium.or(Some(shoal_session::Medium::Screen)),
                    background: background.clone(),
                    asked: answers.remove(&Some(trial.index)).unwrap_or_default(),
                    ..vote.clone()
                })
        })
    }
}

fn designs(sessions: &[StoredSession]) -> Vec<(String, Experiment)> {
    let mut latest_first: Vec<_> = sessions.iter().collect();
    latest_first.sort_by_key(|session| std::cmp::Reverse(declared::order_of(session)));
    let mut designs: Vec<(String, Experiment)> = Vec::new();
    for session in latest_first {
        if designs
            .iter()
            .all(|(design, _)| *design != session.header.design)
        {
            designs.extend(
                session
                    .experiment_without_texts()
                    .map(|experiment| (session.header.design.clone(), experiment)),
            );
        }
    }
    designs.reverse();
    designs
}
