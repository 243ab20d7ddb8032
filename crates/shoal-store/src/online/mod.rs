//! Many sessions at once, each in a browser. The disk is all their state: every save reads the
//! session, checks the record and appends it, so a kill or a `shoal withdraw` can come at any time.

mod admission;
mod endings;
mod reels;
mod saving;
mod upkeep;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use admission::Entrance;
pub use admission::RecruiterId;
pub use saving::Saved;
use shoal_base::Problem;
use shoal_session::{Checkpoint, ParticipantId, Position};
use shoal_study::experiment::Experiment;
use shoal_tracks::Tracks;

use crate::folder::{Claim, Identity, Key, Mode, Store, Token};
use crate::lab::{Backup, Registrar, SelfErasure, backups_to_keep, lock};

/// What the ids of those who take part online start with, unless another is named.
pub const ID_PREFIX: &str = "WEB";

pub struct Collector {
    experiment: Arc<Experiment>,
    store: Store,
    entrance: Mutex<Entrance>,
    /// Each session's own lock puts its requests in a row.
    sessions: Mutex<BTreeMap<Token, Arc<Mutex<Located>>>>,
    /// By checksum, once a reel has needed them.
    recordings: Mutex<HashMap<String, Arc<Tracks>>>,
    /// Sessions whose latest vote came too soon.
    hurried: Mutex<HashSet<Token>>,
    /// Sessions whose consent text is known to have no blanks, so that it is read only once.
    sound_consents: Mutex<HashSet<Token>>,
    backups: Vec<Backup>,
    is_ahead_of_backups: AtomicBool,
    /// Those that the experimenter has yet to hear of.
    erasures: Mutex<Vec<SelfErasure>>,
    may_resume_another_design: bool,
    _claim: Claim,
}

/// Whose session, and its folder.
type Located = (Identity, PathBuf);

/// Why a request was not carried out.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// The plan's number is reached, or every place is taken.
    Full,
    NoRecruiterId,
    /// Its session is under way in another browser.
    UsedRecruiterId,
    /// Its session is over, or has been erased.
    SpentRecruiterId {
        had_finished: bool,
    },
    /// The trial's wait has not passed by the server's clock. The same vote is taken once it has.
    TooSoon,
    /// The page is not where the stored session is, and should ask anew.
    OutOfStep,
    /// The session cannot have made this record.
    NotInSchedule,
    /// The disk failed. The same request may work later.
    Trouble(Problem),
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Trouble(problem)
    }
}

/// Damaged ones too, whose owners would otherwise start over. Of several copies, the first by name.
fn locate_sessions(store: &Store) -> Result<BTreeMap<Token, Arc<Mutex<Located>>>, Problem> {
    let (lists, mut sessions) = (store.lists()?, BTreeMap::new());
    for (folder, identity) in store.identities()? {
        if let Some(identity) = identity.filter(|identity| !lists.hides(identity)) {
            let place = sessions.entry(identity.token.clone());
            place.or_insert_with(|| Arc::new(Mutex::new((identity, folder))));
        }
    }
    Ok(sessions)
}

impl Collector {
    /// Opens or makes the results folder, and returns what the experimenter should know of it.
    pub fn open(
        experiment: Experiment,
        folder: &Path,
        mode: Mode,
    ) -> Result<(Self, Vec<Problem>), Problem> {
        let mut warnings = experiment.browser_warnings();
        let experiment = experiment.in_a_browser().with_online_consent();
        let backups = backups_to_keep(&experiment, folder, mode)?;
        let mut registrar = Registrar::open(experiment, folder, mode)?;
        let (store, experiment) = (registrar.store().clone(), registrar.shared_experiment());
        let claim = store.claim_for_server()?;
        // Without them, everyone who has taken part could do so again.
        store.missing_recruiter_ids().map_or(Ok(()), Err)?;
        warnings.extend(registrar.overview()?.warnings);
        let design = experiment.design();
        let copies = registrar.copies();
        let start =
            |folder: &PathBuf| Backup::start(copies.clone(), folder, &experiment.station.prefix);
        let may_resume_another_design = (registrar.sessions()?).any(|session| {
            session.last_heard.is_some() && session.is_open && session.design != design
        });
        let collector = Self {
            may_resume_another_design,
            backups: backups.iter().map(start).collect(),
            entrance: Mutex::new(Entrance::new(registrar)),
            sessions: Mutex::new(locate_sessions(&store)?),
            is_ahead_of_backups: AtomicBool::new(false),
            erasures: Mutex::default(),
            recordings: Mutex::default(),
            hurried: Mutex::default(),
            sound_consents: Mutex::default(),
            experiment,
            store,
            _claim: claim,
        };
        collector.count_places(&mut lock(&collector.entrance))?;
        Ok((collector, warnings))
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Whether an open session in a browser had other trials than the study has now, when this opened.
    pub fn may_resume_another_design(&self) -> bool {
        self.may_resume_another_design
    }

    /// Whether the key has had a session here. It reads no disk.
    pub fn knows(&self, key: &Key) -> bool {
        lock(&self.sessions).contains_key(&key.token())
    }

    /// It stays the same from one start to the next.
    pub fn experimenter_secret(&self) -> Result<String, Problem> {
        self.store.experimenter_secret()
    }

    /// The screens of someone who has no id and no trials.
    pub fn without_session(&self, position: Position) -> Checkpoint {
        Checkpoint {
            script: self.experiment.script(),
            participant: ParticipantId::visitor(),
            trials: Vec::new(),
            position,
        }
    }

    /// Sets a person aside for a reason, or with none takes them back. The backups follow.
    pub fn exclude(
        &self,
        id: &ParticipantId,
        token: &Token,
        why: Option<&str>,
    ) -> Result<(), Problem> {
        self.store.exclude(id, Some(token), why)?;
        self.note_change();
        self.count_places(&mut lock(&self.entrance))
    }
}
