//! A session in progress, joined to its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shoal_base::Problem;

use super::row::Answer;
use crate::clock::now;
use crate::experiment::{Display, Experiment, Word};
use crate::export::columns;
use crate::schedule;
use crate::session::{Record, Session};
use crate::store::layout::VOTES;
use crate::store::{
    self, Addition, Claim, DisplayInfo, Happening, Header, Identity, ParticipantId, SessionFiles,
    Store, StoredSession, Token, journal,
};

const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// What the lab knows that a record needs.
pub(super) struct Surroundings<'a> {
    pub(super) store: &'a Store,
    pub(super) setup: &'a Display,
    pub(super) display: Option<&'a DisplayInfo>,
}

pub(super) struct Sitting {
    pub(super) session: Session,
    pub(super) claims: Vec<Claim>,
    /// Why the session's record is not on disk.
    pub(super) trouble: Option<Problem>,
    header: Header,
    columns: Vec<String>,
    /// None until consent is given.
    files: Option<SessionFiles>,
    folder: Option<PathBuf>,
    gap_seconds: Option<f64>,
}

impl Sitting {
    pub(super) fn begin(
        experiment: &Arc<Experiment>,
        design: &str,
        id: &ParticipantId,
        slot: usize,
        sequence: u64,
        store: &Store,
    ) -> Self {
        let trials = schedule::plan(experiment, id, slot);
        let header = Header {
            format: store::FORMAT,
            session: Token::random(),
            participant: id.clone(),
            study: store.study().to_owned(),
            mode: store.mode(),
            design: design.to_owned(),
            slot,
            station: experiment.station.prefix.clone(),
            sequence: Some(sequence),
            consent_time: now(),
            consent_statements: experiment.consent_statements(),
            program_version: PROGRAM_VERSION.into(),
            model_version: shoal_sim::MODEL_VERSION,
            display: None,
            files: Default::default(),
            words: Word::ALL
                .iter()
                .map(|&word| (word.key().to_owned(), experiment.words.get(word).to_owned()))
                .collect(),
            trials: trials.clone(),
        };
        Self::new(
            Session::new(Arc::clone(experiment), id.clone(), trials),
            header,
        )
    }

    fn new(session: Session, header: Header) -> Self {
        let columns = columns::names(&columns::stored());
        Self {
            session,
            claims: Vec::new(),
            trouble: None,
            header,
            columns,
            files: None,
            folder: None,
            gap_seconds: None,
        }
    }

    /// Goes on with the stored study and schedule, whatever the experiment file says now.
    pub(super) fn resume(
        stored: &StoredSession,
        around: &Surroundings<'_>,
    ) -> Result<Self, Problem> {
        crate::replay::check_model(stored)?;
        let mut files = stored.files()?;
        stored.mend()?;
        let header = stored.header.clone();
        let session = Session::new(
            Arc::new(stored.experiment()?),
            header.participant.clone(),
            header.trials.clone(),
        );
        let mut sitting = Self::new(
            session.resumed(stored.answered(), stored.background().is_some()),
            header,
        );
        if files.line_count(VOTES) == 0 {
            files.push(VOTES, &journal::header_line(&sitting.columns));
        } else {
            sitting.columns = stored.columns().to_vec();
        }
        let gap_seconds = (now() - stored.last_active()).num_milliseconds() as f64 / 1e3;
        let resumed = Happening::Resumed {
            answered: stored.answered(),
            gap_seconds,
            program_version: PROGRAM_VERSION.into(),
            display: around.display.cloned(),
        };
        files.push_event(resumed, now());
        sitting.folder = Some(around.store.put(
            &files,
            Some(&stored.folder),
            false,
            &around.store.lock()?,
        )?);
        (sitting.files, sitting.gap_seconds) = (Some(files), Some(gap_seconds));
        Ok(sitting)
    }

    pub(super) fn identity(&self) -> Identity {
        self.header.identity()
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Takes the session's record into the files in memory, then tries the disk.
    pub(super) fn save(
        &mut self,
        record: &Record,
        around: &Surroundings<'_>,
    ) -> Result<(), Problem> {
        let lines = self.add_lines(record, around);
        match (&self.files, &self.folder) {
            (Some(files), Some(folder)) if !lines.is_empty() => lines
                .iter()
                .try_for_each(|(name, line)| files.append(folder, name, line)),
            _ => self.save_whole(around.store),
        }
    }

    /// Writes all that is in memory. This is also how a failed write is tried again, here or elsewhere.
    pub(super) fn save_whole(&mut self, store: &Store) -> Result<(), Problem> {
        let lock = store.lock()?;
        if self.session.unsaved() == Some(&Record::Erase) {
            store.erase_own(&self.header.identity(), &lock)?;
            (self.files, self.folder) = (None, None);
        } else if let Some(files) = &self.files {
            let known = self
                .folder
                .as_deref()
                .filter(|folder| folder.starts_with(store.folder()));
            self.folder = Some(store.put(files, known, true, &lock)?);
        }
        Ok(())
    }

    fn add_lines(&mut self, record: &Record, around: &Surroundings<'_>) -> Vec<Addition> {
        let time = now();
        if *record == Record::Consent {
            (self.header.consent_time, self.header.display) = (time, around.display.cloned());
            let experiment = self.session.experiment();
            self.files = Some(SessionFiles::new(
                self.header.clone(),
                experiment,
                &self.columns,
            ));
        }
        let Some(files) = &mut self.files else {
            return Vec::new();
        };
        match record {
            Record::Consent | Record::Erase => Vec::new(),
            Record::Left => files.push_event(Happening::Left, time),
            Record::Background(answers) => {
                let answers = answers.clone();
                files.push_event(Happening::Background { answers }, time)
            }
            Record::Vote {
                selected,
                viewing,
                seen,
            } => {
                let (trials, index) = (self.session.trials(), self.session.answered());
                let answer = Answer {
                    header: &self.header,
                    trial: &trials[index],
                    selected: *selected,
                    time,
                    viewing,
                    seen,
                    gap_seconds: self.gap_seconds.take(),
                    setup: around.setup,
                    display: around.display,
                };
                let line = journal::vote_line(&answer.cells(&self.columns));
                files.push(VOTES, &line);
                let mut additions = vec![(VOTES, line)];
                if index + 1 == trials.len() {
                    additions.extend(files.push_event(Happening::Finished, time));
                }
                additions
            }
        }
    }
}
