//! The state of a results folder: who has finished, the balance so far, and any damage.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Scan;
use crate::Problem;
use crate::schedule::Role;
use crate::store::backup::Standing;
use crate::store::{ParticipantId, Progress, Store, StoredSession};

/// What `shoal status` shows.
#[derive(Debug)]
pub struct Status {
    /// Every readable session, by id.
    pub sessions: Vec<StoredSession>,
    /// Those that some process is running now.
    pub running: Vec<ParticipantId>,
    /// The ids on the list.
    pub withdrawn: Vec<ParticipantId>,
    /// What is wrong in the folder itself.
    pub damage: Vec<Problem>,
    /// How each backup stands.
    pub backups: Vec<(PathBuf, Standing)>,
}

/// How evenly a block's levels have stood in its positions, among finished sessions.
#[derive(Debug, PartialEq, Eq)]
pub struct Balance {
    /// The design's fingerprint.
    pub design: String,
    /// The block's id.
    pub block: String,
    /// The fewest times that a level has stood in one position of one trial.
    pub fewest: usize,
    /// The most.
    pub most: usize,
}

impl Status {
    /// Looks at the folder and its backups, changing nothing.
    pub fn of(store: &Store, backups: &[PathBuf]) -> Result<Self, Problem> {
        let withdrawn = store.withdrawn()?;
        let scan = Scan::of(std::slice::from_ref(store), &withdrawn)?;
        // A running session may be in the middle of a write.
        let (running, idle): (Vec<_>, Vec<_>) = scan
            .sessions
            .iter()
            .partition(|session| store.is_running(&session.header.participant));
        let faults = idle.iter().flat_map(|session| session.faults.clone());
        let sound: Vec<_> = idle
            .iter()
            .copied()
            .filter(|session| session.lasting_fault().is_none())
            .collect();
        Ok(Self {
            damage: store
                .marker_fault()
                .into_iter()
                .chain(scan.refusals)
                .chain(scan.passed_over)
                .chain(faults)
                .collect(),
            backups: backups
                .iter()
                .map(|folder| (folder.clone(), store.check_backup(folder, &sound)))
                .collect(),
            running: running
                .iter()
                .map(|session| session.header.participant.clone())
                .collect(),
            withdrawn: withdrawn.into_values().collect(),
            sessions: scan.sessions,
        })
    }

    /// Whether the folder and every backup that can be reached are sound.
    pub fn is_sound(&self) -> bool {
        self.damage.is_empty()
            && !self
                .backups
                .iter()
                .any(|(_, standing)| matches!(standing, Standing::Differs(_)))
    }

    /// For each block with more than one panel.
    pub fn balance(&self) -> Vec<Balance> {
        let mut counts = BTreeMap::new();
        for session in self
            .sessions
            .iter()
            .filter(|session| session.progress() == Progress::Finished)
        {
            for trial in session
                .header
                .trials
                .iter()
                .filter(|trial| trial.role == Role::Trial && trial.panels.len() > 1)
            {
                let mut levels: Vec<_> = trial.panels.iter().map(|panel| &panel.level).collect();
                levels.sort();
                let block: &mut BTreeMap<_, Vec<usize>> = counts
                    .entry((&session.header.design, &trial.block))
                    .or_default();
                for (position, panel) in trial.panels.iter().enumerate() {
                    let key = (&trial.condition, trial.repeat, levels.clone(), &panel.level);
                    block.entry(key).or_insert_with(|| vec![0; levels.len()])[position] += 1;
                }
            }
        }
        let balance = |((design, block), counts): ((&String, &String), BTreeMap<_, Vec<usize>>)| {
            let all = || counts.values().flatten().copied();
            Balance {
                design: design.clone(),
                block: block.clone(),
                fewest: all().min().unwrap_or(0),
                most: all().max().unwrap_or(0),
            }
        };
        counts.into_iter().map(balance).collect()
    }
}
