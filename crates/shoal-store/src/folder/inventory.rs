//! What one results folder holds, as plain data that can be compared with another's.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use shoal_base::Problem;

use super::contents::Contents;
use super::lines::timed_lines;
use super::side_files::SideFile;
use super::stations::{Station, StationRecord};
use super::{Identity, Lists, Store, StoredSession, folder_key, layout};

/// How far a folder is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Whose sessions it holds, which is quick.
    Identities,
    /// Every line of every session too.
    Contents,
}

pub(crate) struct Inventory {
    pub(crate) folder: PathBuf,
    pub(crate) station: Station,
    pub(crate) lists: Lists,
    /// What it knows of the folders that copy to it.
    pub(crate) records: Vec<StationRecord>,
    /// By the name of their folders.
    pub(crate) sessions: Vec<Held>,
    /// The sound ones. They are listed only with the contents.
    pub(crate) side_files: BTreeSet<SideFile>,
}

/// A folder in `sessions`.
pub(crate) struct Held {
    pub(crate) folder: PathBuf,
    /// None when its header does not say.
    pub(crate) identity: Option<Identity>,
    /// None when only identities were read.
    pub(crate) contents: Option<Result<Contents, Problem>>,
    /// Of a damaged one, the digests of its intact lines. They tell whose it is when the header does not.
    pub(crate) intact_lines: HashSet<u64>,
}

impl Held {
    /// None for a stray folder, and for one that has just been erased.
    fn read(folder: PathBuf, depth: Depth, known: Option<&StoredSession>) -> Option<Self> {
        let contents = (depth == Depth::Contents).then(|| match known {
            Some(session) => session.sound_contents(),
            None => StoredSession::read(&folder)?.sound_contents(),
        });
        let (identity, mut intact_lines) = (Identity::read(&folder), HashSet::new());
        if identity.is_none() && !(folder.exists() && layout::holds_session_data(&folder)) {
            return None;
        }
        if matches!(contents, Some(Err(_))) {
            intact_lines = timed_lines(&folder);
        }
        Some(Self {
            folder,
            identity,
            contents,
            intact_lines,
        })
    }

    pub(crate) fn key(&self) -> Option<String> {
        self.identity.as_ref().map(Identity::key)
    }

    /// Whether these lists keep it out of use.
    pub(crate) fn is_hidden_by(&self, lists: &Lists) -> bool {
        match &self.identity {
            Some(identity) => lists.hides(identity),
            None => lists
                .bare_ids()
                .any(|id| id.key() == folder_key(&self.folder)),
        }
    }

    /// Of a damaged copy, whether an intact line is one that the sound session `other` lacks.
    pub(crate) fn has_lines_unknown_to(&self, other: &Self) -> bool {
        matches!(&other.contents, Some(Ok(contents)) if self.intact_lines.iter().any(|&line| !contents.has_line(line)))
    }

    pub(crate) fn damage(&self) -> Option<&Problem> {
        self.contents.as_ref()?.as_ref().err()
    }
}

impl Inventory {
    pub(crate) fn of(store: &Store, depth: Depth) -> Result<Self, Problem> {
        Self::reusing(store, depth, &[])
    }

    /// Does not read again the sessions that are `known`.
    pub(crate) fn reusing(
        store: &Store,
        depth: Depth,
        known: &[StoredSession],
    ) -> Result<Self, Problem> {
        let known: HashMap<&Path, _> = (known.iter())
            .map(|session| (session.folder.as_path(), session))
            .collect();
        let read = |folder: PathBuf| {
            let session = known.get(folder.as_path()).copied();
            Held::read(folder, depth, session)
        };
        let folders = store.session_folders()?.into_par_iter();
        let (records, _) = store.station_records();
        Ok(Self {
            sessions: folders.filter_map(read).collect(),
            // After the sessions, so that one that was erased meanwhile is not taken for lost.
            lists: store.lists()?,
            folder: store.folder.clone(),
            station: store.station(),
            records,
            side_files: match depth {
                Depth::Identities => BTreeSet::new(),
                Depth::Contents => store.side_files(),
            },
        })
    }

    /// One folder for each session: the first by name, which is the one that Shoal made.
    pub(crate) fn by_key(&self) -> HashMap<String, &Held> {
        let last_first = self.sessions.iter().rev();
        last_first
            .filter_map(|held| Some((held.key()?, held)))
            .collect()
    }
}
