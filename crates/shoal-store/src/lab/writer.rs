//! Saves what one session records, wherever that session runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chrono::SecondsFormat;
use shoal_base::Problem;
use shoal_session::{
    Checkpoint, Confirmation, Position, Record, Session, Venue, Vote, Word, columns,
};
use shoal_sim::{Flock, School};
use shoal_study::experiment::{Display, Experiment};
use shoal_study::recordings::clip_names;

use super::registrar::Admission;
use crate::clock::{Time, now};
use crate::folder::layout::VOTES;
use crate::folder::{
    self, Addition, Claim, DisplayInfo, Header, Identity, LoggedEvent, Mode, SessionFiles, Store,
    StoredSession, Token, journal,
};

const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// What a session is being shown on.
pub struct Equipment<'a> {
    /// Today's `[display]`, for the screen's size in centimetres.
    pub setup: &'a Display,
    /// None when there is no window.
    pub display: Option<&'a DisplayInfo>,
}

/// Holds the whole session in memory, so that it can be saved elsewhere when its drive fails.
pub struct SessionWriter {
    experiment: Arc<Experiment>,
    header: Header,
    /// A session that was begun under an earlier version keeps the columns that it began with.
    columns: Vec<String>,
    /// None until consent is given, and after an erasure.
    files: Option<SessionFiles>,
    folder: Option<PathBuf>,
    is_erased: bool,
    gap_seconds: Option<f64>,
    /// Stored with the next record, when the window has become the participant's.
    resumption: Option<(usize, f64)>,
    claims: Vec<Claim>,
}

impl SessionWriter {
    /// A new session, and its writer. Nothing is stored until consent.
    pub fn begin(admission: Admission, store: &Store) -> Result<(Session, Self), Problem> {
        let Admission { experiment, id, .. } = &admission;
        let words = experiment.shown_words();
        let word = |&word: &Word| (word.key().to_owned(), words.get(word).to_owned());
        let session = Session::new(experiment.script(), id.clone(), admission.trials.clone());
        let header = Header {
            format: folder::FORMAT,
            session: admission
                .key
                .as_ref()
                .map_or_else(Token::random, |key| Ok(key.token()))?,
            key_sha256: admission.key.as_ref().map(|key| key.sha256().to_owned()),
            jatos_result: admission.jatos_result,
            participant: id.clone(),
            study: store.study().to_owned(),
            mode: store.mode(),
            design: admission.design.clone(),
            slot: admission.slot,
            station: experiment.station.prefix.clone(),
            sequence: Some(admission.sequence),
            first_experiment: admission.first_experiment.clone(),
            consent_time: now(),
            consent_statements: experiment.consent_statements(),
            program_version: PROGRAM_VERSION.into(),
            model_version: Flock::VERSION,
            display: None,
            files: Default::default(),
            words: Word::ALL.iter().map(word).collect(),
            recordings: experiment
                .recordings()
                .map(|(name, loaded)| (name.to_owned(), loaded.footage.clone()))
                .collect(),
            media: (experiment
                .media()
                .map(|(name, files)| (name.to_owned(), files.to_vec())))
            .collect(),
            clip_names: clip_names(&experiment.clip_files().collect()),
            questions: experiment.questions.clone(),
            trials: admission.trials.clone(),
        };
        let writer = Self::new(admission.experiment, header, admission.claims);
        Ok((session, writer))
    }

    fn new(experiment: Arc<Experiment>, header: Header, claims: Vec<Claim>) -> Self {
        Self {
            columns: header.columns(usize::MAX),
            experiment,
            header,
            files: None,
            folder: None,
            is_erased: false,
            gap_seconds: None,
            resumption: None,
            claims,
        }
    }

    /// Goes on with the stored study and schedule, whatever the experiment file says now.
    pub(super) fn resume(stored: &StoredSession, claim: Claim) -> Result<(Session, Self), Problem> {
        let trials = stored.playable_trials()?;
        let experiment = Arc::new(stored.experiment()?);
        let id = stored.header.participant.clone();
        let session = Session::new(experiment.script(), id, trials);
        let mut writer = Self::reopen(stored, claim, experiment)?;
        writer.resumption = Some(writer.resumption(stored));
        let session = session.resumed(stored.answered(), &stored.replies());
        Ok((session, writer))
    }

    /// Takes up a stored session where it stands, having mended what a crash left.
    pub(crate) fn reopen(
        stored: &StoredSession,
        claim: Claim,
        experiment: Arc<Experiment>,
    ) -> Result<Self, Problem> {
        let mut files = stored.mended_files()?;
        let mut writer = Self::new(experiment, stored.header.clone(), vec![claim]);
        if files.line_count(VOTES) == 0 {
            files.push(VOTES, &journal::header_line(&writer.columns));
        } else {
            writer.columns = stored.columns().to_vec();
        }
        (writer.files, writer.folder) = (Some(files), Some(stored.folder.clone()));
        writer.gap_seconds = stored.unrecorded_gap();
        Ok(writer)
    }

    /// Notes, with the next record, that the lab's browser has loaded the session anew.
    pub(super) fn note_reload(&mut self) {
        let stored = self
            .folder()
            .and_then(|folder| StoredSession::read(folder).ok());
        self.resumption = stored
            .map(|stored| self.resumption(&stored))
            .or(self.resumption);
    }

    /// The answers so far, and the seconds since.
    fn resumption(&self, stored: &StoredSession) -> (usize, f64) {
        let gap_seconds = (now() - stored.last_active()).num_milliseconds() as f64 / 1e3;
        (stored.answered(), gap_seconds)
    }

    /// In memory only.
    pub(crate) fn add_resumption(
        &mut self,
        (answered, gap_seconds): (usize, f64),
        display: Option<&DisplayInfo>,
        time: Time,
    ) {
        self.gap_seconds = Some(gap_seconds);
        let resumed = LoggedEvent::Resumed {
            answered,
            gap_seconds,
            program_version: PROGRAM_VERSION.into(),
            display: display.cloned(),
        };
        if let Some(files) = &mut self.files {
            files.push_event(resumed, time);
        }
    }

    pub(crate) fn note_resumption(
        &mut self,
        stored: &StoredSession,
        store: &Store,
        display: Option<&DisplayInfo>,
    ) -> Result<(), Problem> {
        let resumption = self.resumption(stored);
        self.add_resumption(resumption, display, now());
        if let Some(files) = &self.files {
            self.folder = Some(store.put(files, Some(&stored.folder), false, &store.lock()?)?);
        }
        Ok(())
    }

    /// Of a session that has just been given consent.
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            script: self.experiment.script(),
            participant: self.header.participant.clone(),
            trials: self.header.trials.clone(),
            position: Position::AfterConsent,
        }
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// None until consent.
    pub(crate) fn files(&self) -> Option<&SessionFiles> {
        self.files.as_ref()
    }

    pub(super) fn identity(&self) -> Identity {
        self.header.identity()
    }

    /// Where the session is stored, once it is.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Takes a record into the files in memory, then tries the disk. After a failure, call
    /// `save_whole` and not this again.
    pub fn save(
        &mut self,
        record: &Record,
        store: &Store,
        equipment: &Equipment<'_>,
    ) -> Result<(), Problem> {
        let resumption = self.resumption.take();
        resumption.inspect(|&resumed| self.add_resumption(resumed, equipment.display, now()));
        let additions = self.add(record, equipment, now())?;
        match (&self.files, &self.folder) {
            (Some(files), Some(folder)) if !additions.is_empty() && resumption.is_none() => {
                additions
                    .iter()
                    .try_for_each(|(name, line)| files.append(folder, name, line))
            }
            _ => self.save_whole(store),
        }
    }

    /// Writes all that is in memory. This is also how a failed write is tried again, here or elsewhere.
    pub(crate) fn save_whole(&mut self, store: &Store) -> Result<(), Problem> {
        let lock = store.lock()?;
        if self.is_erased {
            // The rest is done with the copies, and can wait for room on the disk.
            store.begin_erasure(&self.identity().into())?;
            store.erase(&self.identity(), &lock)?;
            drop(lock);
            // The record of the erasure keeps the id taken.
            self.claims.clear();
            (self.files, self.folder) = (None, None);
        } else if let Some(files) = &self.files {
            store.keep_recordings(&self.experiment, false)?;
            let known = self.folder().filter(|folder| store.is_home_of(folder));
            self.folder = Some(store.put(files, known, true, &lock)?);
        }
        Ok(())
    }

    /// Saves the whole session to another results folder, and claims its id there.
    pub(super) fn move_to(&mut self, store: &Store) -> Result<(), Problem> {
        self.save_whole(store)?;
        // The files may be on the drive that has failed. The votes matter more, and `status` names the loss.
        let _ = store.keep_media(&self.experiment, false);
        if !self.is_erased {
            // It is ours already, if this is the same folder again.
            let claim = store.claim_id(&self.header.participant, &store.lock()?);
            self.claims.extend(claim.ok());
        }
        Ok(())
    }

    /// Takes a record into the files in memory only.
    pub(crate) fn add(
        &mut self,
        record: &Record,
        equipment: &Equipment<'_>,
        time: Time,
    ) -> Result<Vec<Addition>, Problem> {
        let out_of_turn = Problem::new(
            format!("participant {}", self.header.participant),
            "this is not what their session asks for next",
            "Resume the session.",
        );
        let Some(mut files) = self.files.take() else {
            if *record != Record::Consent || self.is_erased {
                return Err(out_of_turn);
            }
            (self.header.consent_time, self.header.display) = (time, equipment.display.cloned());
            let files = SessionFiles::new(self.header.clone(), &self.experiment, &self.columns);
            self.files = Some(files);
            return Ok(Vec::new());
        };
        let additions = match record {
            Record::Consent => None,
            Record::Erase => {
                self.is_erased = true;
                Some(Vec::new())
            }
            Record::Left => Some(files.push_event(LoggedEvent::Left, time)),
            Record::Reply(reply) => {
                Some(files.push_event(LoggedEvent::Answered(reply.clone()), time))
            }
            Record::Answer(answer) => self.add_vote(&mut files, answer, time, equipment),
        };
        self.files = Some(files);
        additions.ok_or(out_of_turn)
    }

    fn add_vote(
        &mut self,
        files: &mut SessionFiles,
        answer: &Confirmation,
        time: Time,
        equipment: &Equipment<'_>,
    ) -> Option<Vec<Addition>> {
        let (header, answered) = (&self.header, files.line_count(VOTES) - 1);
        let vote = answer.vote(header.trials.get(answered)?)?;
        // `[display]` is about the lab's screen.
        let degrees = |pixels: Option<f64>| {
            equipment.degrees(pixels.filter(|_| header.venue() == Venue::Lab)?)
        };
        let browser = equipment.display.and_then(|display| display.browser);
        let vote = Vote {
            browser: browser.map(|browser| browser.family),
            device: browser.map(|browser| browser.device),
            participant: header.participant.to_string(),
            timestamp: time.to_rfc3339_opts(SecondsFormat::Millis, false),
            simulated: header.mode == Mode::Simulated,
            study: header.study.clone(),
            design: header.design.clone(),
            slot: Some(header.slot as u64),
            gap_seconds: self.gap_seconds.take(),
            panel_width_deg: degrees(vote.panel_width_px).or(vote.panel_width_deg),
            panel_height_deg: degrees(vote.panel_height_px),
            boid_deg: degrees(vote.boid_px),
            ..vote
        };
        let cell = |name: &String| {
            columns::named(name).map_or(String::new(), |column| column.write(&vote))
        };
        let line = journal::vote_line(&self.columns.iter().map(cell).collect::<Vec<_>>());
        files.push(VOTES, &line);
        let mut additions = vec![(VOTES, line)];
        if answered + 1 == header.trials.len() {
            additions.extend(files.push_event(LoggedEvent::Finished, time));
        }
        Some(additions)
    }
}

impl Equipment<'_> {
    /// The angle that a length subtends when looked at squarely.
    fn degrees(&self, pixels: f64) -> Option<f64> {
        let [screen_width_px, _] = self.display?.screen_px?;
        let centimetres = pixels * self.setup.screen_width_cm? / f64::from(screen_width_px);
        Some((2.0 * (centimetres / 2.0 / self.setup.viewing_distance_cm?).atan()).to_degrees())
    }
}
