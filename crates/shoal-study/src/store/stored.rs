//! A session read back from disk, with whatever is wrong with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::HEADER;
use super::header::Entry;
use super::journal::{self, Journal, Rest};
use super::{
    EVENTS, Happening, Header, MAX_FILE_BYTES, Mode, RESTORE, SessionFiles, Time, VOTES,
    read_versioned,
};
use crate::experiment::{DEFAULT_FILE, Experiment};
use crate::files::write_atomically;
use crate::{Problem, digest, text};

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
    /// Its `session.json`.
    pub header: Header,
    /// Damage that leaves its votes readable.
    pub faults: Vec<Problem>,
    /// The header row, then the votes.
    votes: Journal<Vec<String>>,
    events: Journal<Entry>,
    /// Whether every fault is a torn line, which [`Self::set_aside_torn`] mends.
    mendable: bool,
}

impl StoredSession {
    /// Reads a session, changing nothing. Fails when its votes cannot be trusted.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let restore = |problem| Problem {
            next_step: RESTORE.into(),
            ..problem
        };
        let read = |name| text::read_bytes(&folder.join(name), MAX_FILE_BYTES).map_err(restore);
        read(HEADER)?;
        let header = read_versioned(&folder.join(HEADER))?;
        // Events first: a running session writes `finished` after its last vote.
        let events = journal::read(&read(EVENTS)?, |_, line| serde_json::from_str(line).ok());
        let votes = journal::read(&read(VOTES)?, journal::parse_vote_line);
        let mut session = Self {
            folder: folder.to_owned(),
            header,
            faults: Vec::new(),
            votes,
            events,
            mendable: true,
        };
        session.check_journals()?;
        session.check_against_schedule()?;
        session.check_completeness();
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

    fn check_completeness(&mut self) {
        let torn = self.faults.len();
        let (answered, planned) = (self.answered(), self.header.trials.len());
        if self.has(&Happening::Finished) && answered < planned {
            let cause =
                format!("the session finished, but only {answered} of its {planned} rows are here");
            self.faults.push(Problem::new(
                self.place(VOTES),
                cause,
                "Restore the file from a backup.",
            ));
        }
        for (name, checksum) in &self.header.files {
            if self
                .kept_text(name)
                .map(|text| digest::sha256(text.as_bytes()))
                .as_ref()
                != Ok(checksum)
            {
                let cause = "this is missing, or is not what the participant was shown";
                self.faults.push(Problem::new(
                    self.place(name),
                    cause,
                    "Restore the file from a backup.",
                ));
            }
        }
        self.mendable = self.faults.len() == torn;
    }

    fn kept_text(&self, name: &str) -> Result<String, Problem> {
        if super::id::safe_name(name).is_err() {
            return Err(Problem::new(
                self.place(HEADER),
                "it names a file outside the session",
                RESTORE,
            ));
        }
        text::read_text(&self.folder.join(name), MAX_FILE_BYTES)
    }

    /// The first fault that setting torn lines aside does not mend.
    pub(crate) fn lasting_fault(&self) -> Option<&Problem> {
        self.faults.last().filter(|_| !self.mendable)
    }

    /// Moves torn lines to files of their own, so that the journals can grow again.
    /// The caller holds the session's claim.
    pub(crate) fn set_aside_torn(&self) -> Result<(), Problem> {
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
            if text::read_bytes(&path, MAX_FILE_BYTES)? != whole {
                write_atomically(&path, whole).map_err(unwritable)?;
            }
        }
        Ok(())
    }

    /// The files that hold lines set aside earlier.
    pub fn torn_files(&self) -> Vec<PathBuf> {
        super::entries(&self.folder)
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
        for name in self.header.files.keys().map(String::as_str).chain([HEADER]) {
            contents.insert(
                name.to_owned(),
                text::read_bytes(&self.folder.join(name), MAX_FILE_BYTES)?,
            );
        }
        Ok(SessionFiles {
            participant: self.header.participant.clone(),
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
                || self.events.lines.len() >= other.events.lines.len())
    }
}
