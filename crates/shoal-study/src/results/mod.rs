//! Results folders read as one study: copies counted once, withdrawn people left out.

mod declared;
mod scan;
pub mod status;

use std::path::{Path, PathBuf};

pub use declared::DeclaredRules;
use scan::Scan;
use shoal_base::Problem;
use shoal_base::sheet::Sheet;

use crate::experiment::Experiment;
use crate::store::{Lists, Mode, Store, StoredSession};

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

/// Where a pilot's simulated sessions go when no folder is named.
pub fn pilot_folder(experiment: &Experiment) -> PathBuf {
    folder_beside(experiment, "-simulated")
}

fn folder_beside(experiment: &Experiment, suffix: &str) -> PathBuf {
    let beside = experiment
        .path
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(Path::new(""));
    beside
        .join("results")
        .join(format!("{}{suffix}", experiment.study.id))
}

/// The sessions of one study.
#[derive(Debug)]
pub struct Results {
    stores: Vec<Store>,
    sessions: Vec<StoredSession>,
    lists: Lists,
    /// The latest copy of the experiment for each design, oldest design first.
    designs: Vec<(String, Experiment)>,
    warnings: Vec<Problem>,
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
        Ok(Self {
            designs: designs(&scan.sessions),
            stores,
            sessions: scan.sessions,
            lists: scan.lists,
            warnings,
        })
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

    /// The exported vote table.
    pub fn vote_sheet(&self) -> Sheet {
        crate::export::votes(self).into_sheet()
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

/// A warning, if any of the sessions with these designs had another than the experiment now has.
pub fn design_changed<'a>(
    experiment: &Experiment,
    designs: impl IntoIterator<Item = &'a String>,
) -> Option<Problem> {
    let current = experiment.design();
    let unlike = designs
        .into_iter()
        .filter(|&design| *design != current)
        .count();
    (unlike > 0).then(|| {
        Problem::new(
            experiment.name(),
            format!(
                "the stimuli, prompts or schedule differ from those of {}",
                shoal_base::text::count(unlike, "earlier session")
            ),
            "Undo the change, or go on: the report will not pool the two designs unless told to.",
        )
    })
}
