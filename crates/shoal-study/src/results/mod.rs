//! Results folders read as one study: copies counted once, withdrawn people left out.

pub mod status;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::Problem;
use crate::experiment::Experiment;
use crate::sheet::Sheet;
use crate::store::withdrawal::Withdrawn;
use crate::store::{Mode, Store, StoredSession, folder_key};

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

/// Where the start screen's exports go: beside the results folder, which holds only what Shoal can erase.
pub fn exports_folder(results: &Path) -> PathBuf {
    let mut name = results.file_name().unwrap_or("results".as_ref()).to_owned();
    name.push("-exports");
    results.with_file_name(name)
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
        let mut withdrawn = Withdrawn::new();
        for store in &stores {
            store.check_holds(first.study(), first.mode())?;
            withdrawn.extend(store.withdrawn()?);
        }
        let scan = Scan::of(&stores, &withdrawn)?;
        if let Some(problem) = scan.refusals.into_iter().next() {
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

/// Everything found in some folders.
#[derive(Default)]
struct Scan {
    /// The fullest copy of each session.
    sessions: Vec<StoredSession>,
    /// Left out, with no vote lost by it.
    passed_over: Vec<Problem>,
    /// Left out, and their votes are nowhere else.
    refusals: Vec<Problem>,
}

impl Scan {
    fn of(stores: &[Store], withdrawn: &Withdrawn) -> Result<Self, Problem> {
        let mut scan = Self::default();
        let (mut fullest, mut unreadable) = (BTreeMap::<String, StoredSession>::new(), Vec::new());
        for store in stores {
            let folders = store.session_folders()?;
            let sessions: Vec<_> = folders
                .par_iter()
                .map(|folder| StoredSession::read(folder))
                .collect();
            for (folder, session) in folders.iter().zip(sessions) {
                let key = session.as_ref().map_or_else(
                    |_| folder_key(folder),
                    |session| session.header.participant.key(),
                );
                if let Some(id) = withdrawn.get(&key) {
                    let next_step = format!(
                        "Erase it with: shoal withdraw \"{id}\" --results \"{}\"",
                        store.folder().display()
                    );
                    scan.passed_over.push(Problem::new(
                        folder.display(),
                        "this participant has withdrawn, so the session is left out",
                        next_step,
                    ));
                    continue;
                }
                match session {
                    Ok(session) => scan
                        .refusals
                        .extend(merge(&mut fullest, key, session, store).err()),
                    Err(problem) => unreadable.push((key, problem)),
                }
            }
        }
        for (key, problem) in unreadable {
            match fullest
                .get(&key)
                .filter(|copy| copy.answered() == copy.header.trials.len())
            {
                Some(copy) => scan.passed_over.push(Problem {
                    next_step: format!("The copy in {} is used instead.", copy.folder.display()),
                    ..problem
                }),
                None => scan.refusals.push(problem),
            }
        }
        scan.sessions = fullest.into_values().collect();
        Ok(scan)
    }
}

fn merge(
    fullest: &mut BTreeMap<String, StoredSession>,
    key: String,
    session: StoredSession,
    store: &Store,
) -> Result<(), Problem> {
    let header = &session.header;
    if (header.study.as_str(), header.mode) != (store.study(), store.mode()) {
        let cause = format!(
            "this is {} of the study `{}`, in a folder for {} of `{}`",
            header.mode.describe(),
            header.study,
            store.mode().describe(),
            store.study()
        );
        return Err(Problem::new(
            session.folder.display(),
            cause,
            "Move it back to the folder it came from.",
        ));
    }
    match fullest.get(&key) {
        Some(known)
            if known.header != *header || !(known.extends(&session) || session.extends(known)) =>
        {
            Err(Problem::new(
                session.folder.display(),
                format!(
                    "the id {} also names a different session, in {}",
                    header.participant,
                    known.folder.display()
                ),
                "Export each folder by itself and rename one id there. Give each station its own prefix (--station) to avoid this.",
            ))
        }
        Some(known) if known.extends(&session) => Ok(()),
        _ => {
            fullest.insert(key, session);
            Ok(())
        }
    }
}

fn designs(sessions: &[StoredSession]) -> Vec<(String, Experiment)> {
    let mut latest_first: Vec<_> = sessions.iter().collect();
    latest_first.sort_by_key(|session| std::cmp::Reverse(session.header.consent_time));
    let mut designs: Vec<(String, Experiment)> = Vec::new();
    for session in latest_first
        .into_iter()
        .filter(|session| session.lasting_fault().is_none())
    {
        if designs
            .iter()
            .all(|(design, _)| *design != session.header.design)
        {
            designs.extend(
                session
                    .experiment()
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
                crate::text::count(unlike, "earlier session")
            ),
            "Undo the change, or go on: the report will not pool the two designs unless told to.",
        )
    })
}
