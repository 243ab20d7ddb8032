//! Results folders read as one study: copies counted once, withdrawn people left out.

mod clips;
mod declared;
mod design;
mod questions;
mod scan;
pub mod status;
mod terms;
mod votes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clips::Clips;
pub use design::*;
use scan::Scan;
use shoal_base::Problem;
use shoal_base::problem::Step;
use shoal_session::Question;
use shoal_session::columns::Column;
use shoal_study::experiment::Experiment;
use terms::Terms;

use crate::folder::{Lists, Mode, Store, StoredSession};

/// How many sessions the study's usual results folder holds.
pub fn sessions_so_far(experiment: &Experiment) -> Result<usize, Problem> {
    let folder = default_folder(experiment);
    Ok(match Store::exists(&folder) {
        true => Store::open(&folder)?.session_folders()?.len(),
        false => 0,
    })
}

/// Where people's sessions of this study go when no folder is named.
pub fn default_folder(experiment: &Experiment) -> PathBuf {
    match experiment.is_demonstration() {
        true => demonstration_folder(experiment),
        false => folder_beside(experiment, ""),
    }
}

/// Where sessions go that only show what the study is like.
pub fn demonstration_folder(experiment: &Experiment) -> PathBuf {
    folder_beside(experiment, "-demonstration")
}

/// The folder to read when none is named. If only a demonstration has sessions, it fails, and says
/// how `command` reads those.
pub fn folder_to_read(experiment: &Experiment, command: &str) -> Result<PathBuf, Problem> {
    let has_sessions = |folder: &Path| {
        let sessions = Store::open(folder).and_then(|store| store.session_folders());
        sessions.is_ok_and(|sessions| !sessions.is_empty())
    };
    let (folder, demonstration) = (default_folder(experiment), demonstration_folder(experiment));
    if has_sessions(&folder) || !has_sessions(&demonstration) {
        return Ok(folder);
    }
    Err(Problem::new(
        folder.display(),
        "no real participant has taken part yet",
        format!(
            "For the demonstration's sessions, run: {command} \"{}\"",
            demonstration.display()
        ),
    ))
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
    let file = experiment.path.as_deref().unwrap_or(Path::new(""));
    folder_of(file, &format!("{}{suffix}", experiment.study.id))
}

/// The usual results folder of the study with this file and id.
pub fn folder_of(file: &Path, id: &str) -> PathBuf {
    let study = file.parent().unwrap_or(Path::new(""));
    study.join("results").join(id)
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
    clips: Clips,
    warnings: Vec<Problem>,
    /// What each design's votes are analysed under.
    terms: BTreeMap<String, Terms>,
    /// Whether [`Self::votes`] leaves out those that are not analysed.
    is_analysed_only: bool,
}

impl Results {
    /// Reads the folders, changing nothing. Fails rather than leave out a session that it cannot trust.
    pub fn open(folders: &[PathBuf]) -> Result<Self, Problem> {
        let stores = folders.iter().map(|folder| Store::open(folder));
        let stores = stores.collect::<Result<Vec<_>, _>>()?;
        let first = stores.first().ok_or_else(|| {
            Problem::new("results", "no folder is named", "Name one with --results.")
        })?;
        for store in &stores {
            store.check_holds(first.study(), first.mode())?;
        }
        let scan = Scan::of(&stores)?;
        let mut refusals = scan.refusals.into_iter().chain(scan.clashes);
        if let Some(problem) = refusals.next() {
            return Err(match refusals.count() {
                0 => problem,
                more => problem.then(Step::Postscript(format!(
                    "Besides this problem, Shoal found {more} more."
                ))),
            });
        }
        let mut warnings = scan.passed_over;
        for session in &scan.sessions {
            warnings.extend(session.faults.iter().cloned().chain(session.gap_warning()));
        }
        let designs = designs(&scan.sessions);
        let mut clips = Clips::of(&scan.sessions, &designs);
        warnings.append(&mut clips.warnings);
        let mut results = Self {
            wordings: questions::wordings(&scan.sessions),
            designs,
            clips,
            stores,
            sessions: scan.sessions,
            lists: scan.lists,
            terms: BTreeMap::new(),
            is_analysed_only: false,
            warnings,
        };
        results.terms = results.read_terms();
        let next_step = "If the change does not matter, export the votes and merge those columns.";
        for question in results.changed_questions() {
            let warning = Problem::new(results.study(), question.to_string(), next_step);
            results.warnings.push(warning);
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
    pub fn own_columns(&self) -> Vec<Column> {
        let groups = (self.sessions.iter()).flat_map(|session| session.header.between());
        let keys: BTreeSet<_> = groups.map(|(key, _)| key.as_str()).collect();
        let mut columns: Vec<_> = self.questions().iter().map(Column::question).collect();
        columns.extend(keys.into_iter().map(Column::between));
        columns
    }
}

fn designs(sessions: &[StoredSession]) -> Vec<(String, Experiment)> {
    let mut latest_first: Vec<_> = sessions.iter().collect();
    latest_first.sort_by_key(|session| std::cmp::Reverse(declared::order_of(session)));
    let mut designs: Vec<(String, Experiment)> = Vec::new();
    for session in latest_first {
        let design = &session.header.design;
        if designs.iter().all(|(known, _)| known != design)
            && let Some(experiment) = session.experiment_without_texts()
        {
            designs.push((design.clone(), experiment));
        }
    }
    designs.reverse();
    designs
}
