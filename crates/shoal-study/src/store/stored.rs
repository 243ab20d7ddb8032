//! A session read back from disk, with whatever is wrong with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shoal_base::{Problem, digest};
use shoal_files::disk::write_atomically;
use shoal_files::{paths, read};

use super::header::{Entry, parse_event};
use super::journal::{self, Journal, Rest};
use super::layout::{ENDED_EARLY, EVENTS, HEADER, VOTES};
use super::{
    DisplayInfo, Happening, Header, MAX_FILE_BYTES, Mode, ParticipantId, RESTORE, SessionFiles,
    read_versioned,
};
use crate::clock::Time;
use crate::experiment::{DEFAULT_FILE, Experiment};

/// How far a session got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Every trial is answered.
    Finished,
    /// Interrupted or still running; it can be resumed.
    Unfinished,
    /// The participant left, and let their answers be kept.
    Left,
    /// The experimenter gave it up.
    Abandoned,
}

impl Progress {
    /// The word in the `session_status` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Unfinished => "unfinished",
            Self::Left => "left",
            Self::Abandoned => "abandoned",
        }
    }

    /// Whether the session counts towards the balance, or its slot is free again.
    pub(crate) fn holds_slot(self) -> bool {
        matches!(self, Self::Finished | Self::Unfinished)
    }
}

/// One participant's folder.
#[derive(Debug)]
pub struct StoredSession {
    /// Where it is.
    pub folder: PathBuf,
    /// The id that it goes by: the one in its header, unless it has been renumbered.
    pub id: ParticipantId,
    /// Its `session.json`.
    pub header: Header,
    /// Damage that leaves its votes readable.
    pub faults: Vec<Problem>,
    /// The header row, then the votes.
    votes: Journal<Vec<String>>,
    events: Journal<Entry>,
    /// The first fault that [`Self::mend`] leaves.
    lasting_fault: Option<Problem>,
}

impl StoredSession {
    /// Reads a session, changing nothing. Fails when its votes cannot be trusted.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let restore = |problem| Problem {
            next_step: RESTORE.into(),
            ..problem
        };
        let read = |name| read::bytes(&folder.join(name), MAX_FILE_BYTES).map_err(restore);
        let header: Header = read_versioned(&folder.join(HEADER))?;
        let read_votes =
            || Ok::<_, Problem>(journal::read(&read(VOTES)?, journal::parse_vote_line));
        // Each witness is read before what it vouches for, since the session may be running.
        let ended_early = folder.join(ENDED_EARLY).exists();
        let votes = read_votes()?;
        let events = journal::read(&read(EVENTS)?, |index, line| {
            parse_event(&header.session, header.sequence.is_some(), index, line)
        });
        let mut session = Self {
            folder: folder.to_owned(),
            id: header.participant.clone(),
            header,
            faults: Vec::new(),
            votes,
            events,
            lasting_fault: None,
        };
        if session.has(&Happening::Finished) && session.progress() != Progress::Finished {
            session.votes = read_votes()?;
        }
        session.check_journals()?;
        session.check_against_schedule()?;
        session.check_completeness(ended_early);
        Ok(session)
    }

    fn rests(&self) -> [(&'static str, &Rest, &[u8]); 2] {
        [
            (VOTES, &self.votes.rest, &self.votes.whole),
            (EVENTS, &self.events.rest, &self.events.whole),
        ]
    }

    fn place(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    fn check_journals(&mut self) -> Result<(), Problem> {
        let mut torn = Vec::new();
        for (name, rest, _) in self.rests() {
            match rest {
                Rest::Nothing => {}
                Rest::Torn(bytes) => torn.push(Problem::new(
                    self.place(name),
                    format!(
                        "its last line is torn ({} bytes) and is not counted",
                        bytes.len()
                    ),
                    "The lines before it are whole. Starting `shoal` sets the torn one aside.",
                )),
                Rest::Altered(line) => {
                    return Err(Problem::new(
                        format!("{}, line {line}", self.place(name)),
                        "this line is not as Shoal wrote it",
                        RESTORE,
                    ));
                }
            }
        }
        self.faults = torn;
        Ok(())
    }

    /// Catches rows that were removed, repeated or pasted in, whose own checksums are right.
    fn check_against_schedule(&self) -> Result<(), Problem> {
        if let Some(trial) = self
            .header
            .trials
            .iter()
            .find(|trial| trial.panels.is_empty() || trial.selectable() == 0)
        {
            return Err(Problem::new(
                self.place(HEADER),
                format!("trial {} has nothing to select", trial.index),
                RESTORE,
            ));
        }
        for vote in 0..self.answered() {
            let fits = self.header.trials.get(vote).is_some_and(|trial| {
                self.votes.lines[vote + 1].len() == self.columns().len()
                    && self.cell(vote, "participant") == self.header.participant.as_str()
                    && self.cell(vote, "seed") == trial.seed.to_string()
                    && self.cell(vote, "options") == trial.options()
                    && self.cell(vote, "start_tick") == trial.start_tick.to_string()
                    && self.cell(vote, "design") == self.header.design
                    && self.cell(vote, "slot") == self.header.slot.to_string()
                    && self.cell(vote, "simulated")
                        == (self.header.mode == Mode::Simulated).to_string()
            });
            if !fits {
                let place = format!("{}, line {}", self.place(VOTES), vote + 2);
                return Err(Problem::new(
                    place,
                    format!("this row is not the trial that {HEADER} has here"),
                    RESTORE,
                ));
            }
        }
        Ok(())
    }

    fn check_completeness(&mut self, ended_early: bool) {
        let fault =
            |name: &str, cause: &str| Problem::new(self.place(name), cause, "Run `shoal restore`.");
        let mut lasting = Vec::new();
        let (answered, planned) = (self.answered(), self.header.trials.len());
        if self.has(&Happening::Finished) && answered < planned {
            let cause =
                format!("the session finished, but only {answered} of its {planned} rows are here");
            lasting.push(fault(VOTES, &cause));
        }
        if let Some(lost) = self.lost_event(ended_early) {
            lasting.push(fault(EVENTS, &format!("it has lost {lost}")));
        }
        for name in self.header.files.keys() {
            if self.verified_text(name).is_none() {
                lasting.push(fault(
                    name,
                    "this is missing, or is not what the participant was shown",
                ));
            }
        }
        if self.lacks_finishing_line() && lasting.is_empty() && self.faults.is_empty() {
            self.faults.push(Problem::new(
                self.place(EVENTS),
                "every trial is answered, but the line that says so is missing",
                "If the computer stopped at the last vote, nothing is lost. Otherwise run `shoal restore`.",
            ));
        }
        self.lasting_fault = lasting.first().cloned();
        self.faults.extend(lasting);
    }

    /// An event that the other files show to have been written.
    fn lost_event(&self, ended_early: bool) -> Option<&'static str> {
        let asked_questions = || {
            let source = self.verified_text(DEFAULT_FILE).unwrap_or_default();
            source
                .lines()
                .any(|line| line.trim_start().starts_with("[[question]]"))
        };
        let gaps = (0..self.answered()).filter(|&vote| !self.cell(vote, "gap_seconds").is_empty());
        if self.answered() > 0 && self.background().is_none() && asked_questions() {
            Some("the background answers")
        } else if gaps.count() > self.resumptions() {
            Some("the record of a resumption")
        } else if ended_early && !self.has(&Happening::Left) && !self.has(&Happening::Abandoned) {
            Some("the record of how the session ended")
        } else {
            None
        }
    }

    fn lacks_finishing_line(&self) -> bool {
        self.progress() == Progress::Finished && !self.has(&Happening::Finished)
    }

    /// One of the study's stored files, if it is what the participant was shown.
    pub(crate) fn verified_text(&self, name: &str) -> Option<String> {
        let checksum = self.header.files.get(name)?;
        (self.kept_text(name).ok()).filter(|text| digest::sha256(text.as_bytes()) == *checksum)
    }

    fn kept_text(&self, name: &str) -> Result<String, Problem> {
        if shoal_base::name::safe_name(name).is_err() {
            return Err(Problem::new(
                self.place(HEADER),
                "it names a file outside the session",
                RESTORE,
            ));
        }
        read::text(&self.folder.join(name), MAX_FILE_BYTES)
    }

    /// The first fault that [`Self::mend`] leaves.
    pub(crate) fn lasting_fault(&self) -> Option<&Problem> {
        self.lasting_fault.as_ref()
    }

    /// Finishes what a crash cut short: moves torn lines to files of their own, so that the journals
    /// can grow again, and adds a missing last line. The caller holds the session's claim.
    pub(crate) fn mend(&self) -> Result<(), Problem> {
        for (name, rest, whole) in self.rests() {
            let path = self.folder.join(name);
            let unwritable = |error| Problem::io(&path, "mend the file", &error);
            if let Rest::Torn(bytes) = rest {
                let aside = format!(
                    "{name}.torn-{}",
                    digest::code('c', &[whole, bytes].concat())
                );
                write_atomically(&self.folder.join(aside), bytes).map_err(unwritable)?;
            }
            if read::bytes(&path, MAX_FILE_BYTES)? != whole {
                write_atomically(&path, whole).map_err(unwritable)?;
            }
        }
        // The line is dated by the last vote, so it is the very one that a backup may have.
        if self.lacks_finishing_line()
            && self.header.sequence.is_some()
            && self.lasting_fault.is_none()
        {
            let mut files = self.files()?;
            for (name, line) in files.push_event(Happening::Finished, self.last_active()) {
                files.append(&self.folder, name, &line)?;
            }
        }
        Ok(())
    }

    /// The files that hold lines set aside earlier.
    pub fn torn_files(&self) -> Vec<PathBuf> {
        paths::entries(&self.folder)
            .into_iter()
            .filter(|path| {
                path.extension()
                    .is_some_and(|end| end.to_string_lossy().starts_with("torn-"))
            })
            .collect()
    }

    /// Its files as they should be copied: whole lines only.
    pub(crate) fn files(&self) -> Result<SessionFiles, Problem> {
        if let Some(fault) = self.lasting_fault() {
            return Err(fault.clone());
        }
        let mut contents = BTreeMap::from(
            self.rests()
                .map(|(name, _, whole)| (name.to_owned(), whole.to_vec())),
        );
        let witness = self
            .folder
            .join(ENDED_EARLY)
            .exists()
            .then_some(ENDED_EARLY);
        for name in self
            .header
            .files
            .keys()
            .map(String::as_str)
            .chain([HEADER])
            .chain(witness)
        {
            contents.insert(
                name.to_owned(),
                read::bytes(&self.folder.join(name), MAX_FILE_BYTES)?,
            );
        }
        Ok(SessionFiles {
            identity: self.header.identity(),
            contents,
        })
    }

    /// The study as this participant met it.
    pub fn experiment(&self) -> Result<Experiment, Problem> {
        let read = |key: &str, _: &Path| self.kept_text(&format!("{key}.md"));
        let mut experiment = Experiment::parse(
            &self.place(DEFAULT_FILE),
            self.kept_text(DEFAULT_FILE)?,
            &read,
        )?;
        experiment.path = Some(self.folder.join(DEFAULT_FILE));
        Ok(experiment)
    }

    /// Its trials and questions, from the stored experiment file alone. None if that is damaged.
    pub(crate) fn experiment_without_texts(&self) -> Option<Experiment> {
        let source = self.verified_text(DEFAULT_FILE)?;
        Experiment::parse(&self.place(DEFAULT_FILE), source, &|key, _| Ok(key.into())).ok()
    }

    /// How many trials are answered, practice included.
    pub fn answered(&self) -> usize {
        self.votes.lines.len().saturating_sub(1)
    }

    /// The columns of its `votes.csv`.
    pub(crate) fn columns(&self) -> &[String] {
        self.votes.lines.first().map_or(&[], Vec::as_slice)
    }

    /// A cell of the vote with that index; empty if there is none.
    pub fn cell(&self, vote: usize, column: &str) -> &str {
        let place = self.columns().iter().position(|name| name == column);
        place
            .and_then(|place| self.votes.lines.get(vote + 1)?.get(place))
            .map_or("", String::as_str)
    }

    fn happenings(&self) -> impl Iterator<Item = &Happening> {
        self.events.lines.iter().map(|entry| &entry.happening)
    }

    fn has(&self, happening: &Happening) -> bool {
        self.happenings().any(|found| found == happening)
    }

    /// Whether it finished, even if rows have gone missing since.
    pub fn should_be_complete(&self) -> bool {
        self.progress() == Progress::Finished || self.has(&Happening::Finished)
    }

    /// How far it got.
    pub fn progress(&self) -> Progress {
        if self.answered() == self.header.trials.len() {
            Progress::Finished
        } else if self.has(&Happening::Left) {
            Progress::Left
        } else if self.has(&Happening::Abandoned) {
            Progress::Abandoned
        } else {
            Progress::Unfinished
        }
    }

    /// The background answers by question id, once that screen has been passed.
    pub fn background(&self) -> Option<&BTreeMap<String, String>> {
        self.happenings().find_map(|happening| match happening {
            Happening::Background { answers } => Some(answers),
            _ => None,
        })
    }

    /// What it was shown on, at consent and at each resumption.
    pub fn displays(&self) -> impl Iterator<Item = &DisplayInfo> {
        let later = self.happenings().filter_map(|happening| match happening {
            Happening::Resumed { display, .. } => display.as_ref(),
            _ => None,
        });
        self.header.display.iter().chain(later)
    }

    /// How often it was resumed.
    pub fn resumptions(&self) -> usize {
        self.happenings()
            .filter(|happening| matches!(happening, Happening::Resumed { .. }))
            .count()
    }

    /// The time of the last vote, or else of consent.
    pub fn last_active(&self) -> Time {
        Time::parse_from_rfc3339(self.cell(self.answered().saturating_sub(1), "timestamp"))
            .unwrap_or(self.header.consent_time)
    }

    /// Whether this holds all that `other` does.
    pub(crate) fn extends(&self, other: &Self) -> bool {
        self.votes.lines.starts_with(&other.votes.lines)
            && (self.answered() > other.answered()
                || self.events.lines.starts_with(&other.events.lines))
    }
}
