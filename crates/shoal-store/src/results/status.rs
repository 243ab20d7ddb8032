//! The state of a results folder: who has finished, the balance so far, and any damage.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use shoal_base::Problem;
use shoal_session::{ParticipantId, Role, Screening, SessionStatus, Venue};
use shoal_study::experiment::Exclusions;

use super::Scan;
use crate::clock;
use crate::folder::{Depth, Held, Inventory, Store, StoredSession, recordings};
use crate::reconcile::reconcile;
use crate::standing::Standing;

const LIVE_FOR: Duration = Duration::from_secs(120);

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
    /// Ids in the folder that name two people.
    pub clashes: Vec<Problem>,
    /// Each backup compared, or why it cannot be reached.
    pub backups: Vec<(PathBuf, Result<Standing, Problem>)>,
    /// How many sessions were looked for in them.
    pub compared: usize,
    /// The sessions that a running server has just added to, which were not looked for in them.
    pub uncompared: usize,
}

/// How evenly a block's levels have stood in its positions, among those who finished and are not excluded.
#[derive(Debug, PartialEq, Eq)]
pub struct Balance {
    /// The design's fingerprint.
    pub design: String,
    /// The block's id.
    pub block: String,
    /// The fewest times that a level has stood in one position of one trial of one group.
    pub fewest: usize,
    pub most: usize,
}

impl Status {
    /// Looks at the folder and its backups, changing nothing.
    pub fn of(store: &Store, backups: &[PathBuf]) -> Result<Self, Problem> {
        // The backups first, so that a session that starts meanwhile is not taken for lost.
        let read = |folder: &PathBuf| Inventory::of(&store.open_copy(folder)?, Depth::Contents);
        let copies: Vec<_> = backups.iter().map(read).collect();
        let scan = Scan::of(std::slice::from_ref(store))?;
        // A running session may be in the middle of a write.
        let (running, idle): (Vec<_>, Vec<_>) = scan
            .sessions
            .iter()
            .partition(|session| store.is_running(&session.header.participant));
        let faults = idle.iter().flat_map(|session| session.faults.clone());
        // A server copies now and then, so its backup may be behind or ahead of what has just been read.
        let (is_served, now) = (store.is_served(), clock::now());
        let is_live = |session: &&StoredSession| {
            is_served
                && session.header.venue() == Venue::Online
                && clock::since(session.last_heard(), now) < LIVE_FOR
        };
        let (live, sound): (Vec<_>, Vec<_>) = (idle.iter().copied())
            .filter(|session| session.lasting_fault.is_none())
            .partition(is_live);
        let growing = running.iter().chain(&live);
        let growing: HashSet<_> = growing.map(|session| &session.folder).collect();
        let is_growing = |held: &Held| growing.contains(&held.folder);
        let own = (copies.iter().any(Result::is_ok))
            .then(|| Inventory::reusing(store, Depth::Contents, &scan.sessions))
            .transpose()?;
        let compare = |(folder, copy): (&PathBuf, Result<Inventory, Problem>)| {
            let standing = match (copy, &own) {
                (Ok(copy), Some(own)) => {
                    let differences = reconcile(own, &copy, None);
                    Ok(Standing::of(&differences, &copy, is_growing))
                }
                (copy, _) if Store::exists(folder) => Ok(Standing {
                    faults: Vec::from_iter(copy.err()),
                    ..Standing::default()
                }),
                (copy, _) => copy.map(|_| Standing::default()),
            };
            (folder.clone(), standing)
        };
        let backups: Vec<_> = backups.iter().zip(copies).map(compare).collect();
        let reached = backups.iter().flat_map(|(_, compared)| compared);
        let played = recordings::needed(scan.sessions.iter().map(|session| &session.header));
        let damage = (store.marker_fault().into_iter())
            .chain(scan.refusals)
            .chain(scan.passed_over)
            .chain(faults)
            .chain(reached.flat_map(|standing| standing.losses.clone()))
            .chain((played.iter()).filter_map(|sha256| store.recording(sha256).err()))
            .chain(store.lost_media(scan.sessions.iter().map(|session| &session.header)));
        Ok(Self {
            clashes: scan.clashes,
            damage: damage.collect(),
            backups,
            compared: sound.len(),
            uncompared: live.len(),
            running: running.iter().map(|session| session.id.clone()).collect(),
            withdrawn: store.lists()?.withdrawn_ids(),
            sessions: scan.sessions,
        })
    }

    /// The session that declared this design's rules and plan.
    pub fn first_session(&self, design: &str) -> Option<&StoredSession> {
        let own = self
            .sessions
            .iter()
            .filter(|session| session.header.design == design);
        own.min_by_key(|session| session.header.sequence)
    }

    /// The rules that the report will go by for this design: its first session's, or else `current`.
    pub fn exclusion_rules(&self, design: &str, current: &Exclusions) -> Exclusions {
        self.first_session(design)
            .and_then(StoredSession::declared_exclusions)
            .unwrap_or_else(|| current.clone())
    }

    /// Whether the folder and every backup that can be reached are sound.
    pub fn is_sound(&self) -> bool {
        let mut reached = self.backups.iter().flat_map(|(_, compared)| compared);
        self.damage.is_empty()
            && self.clashes.is_empty()
            && reached.all(|standing| standing.faults.is_empty())
    }

    /// For each block with more than one panel, within each group. A search has no levels.
    pub fn balance(&self) -> Vec<Balance> {
        let (mut counts, mut rules) = (BTreeMap::new(), BTreeMap::new());
        // Whoever is excluded has given their slot to someone else.
        let is_counted = |session: &&StoredSession| {
            let design = &session.header.design;
            let rules = rules
                .entry(design.clone())
                .or_insert_with(|| self.exclusion_rules(design, &Exclusions::default()));
            session.status() == SessionStatus::Finished
                && session.screening(rules) == Screening::Kept
        };
        for session in self.sessions.iter().filter(is_counted) {
            for trial in session.header.trials.iter().filter(|trial| {
                trial.role == Role::Trial
                    && trial.panels.len() > 1
                    && !trial.kind.draws_its_levels()
            }) {
                let mut levels: Vec<_> = trial.panels.iter().map(|panel| &panel.level).collect();
                levels.sort();
                let block: &mut BTreeMap<_, Vec<usize>> = counts
                    .entry((&session.header.design, &trial.block))
                    .or_default();
                for (position, panel) in trial.panels.iter().enumerate() {
                    let setting = (&trial.condition, &trial.between, trial.repeat);
                    let key = (setting, levels.clone(), &panel.level);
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
