//! A session read back from disk, with whatever is wrong with it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shoal_base::problem::{Part, Step};
use shoal_base::text::count;
use shoal_base::{Place, Problem, Remedy, digest};
use shoal_files::disk::write_atomically;
use shoal_files::{paths, read};
use shoal_session::{ParticipantId, PlannedTrial, SessionStatus, Venue, Vote, columns};
use shoal_sim::{Flock, School};

use super::contents::Contents;
use super::header::{Entry, parse_event};
use super::journal::{self, Journal, Rest};
use super::layout::{ENDED_EARLY, EVENTS, HEADER, VOTES};
use super::side_files::SideFile;
use super::{
    DisplayInfo, Header, LoggedEvent, MAX_FILE_BYTES, Mode, RESTORE, SessionFiles, media, own_text,
    parse_versioned, recordings,
};
use crate::clock::Time;

/// One participant's folder.
#[derive(Debug)]
pub struct StoredSession {
    /// Where it is.
    pub folder: PathBuf,
    /// The id that it goes by: the one in its header, unless it has been renumbered.
    pub id: ParticipantId,
    /// The reason for which it has been set aside by hand.
    pub why_excluded: Option<String>,
    /// Its `session.json`.
    pub header: Header,
    /// Damage that leaves its votes readable.
    pub faults: Vec<Problem>,
    /// In the order answered, as they are stored.
    pub votes: Vec<Vote>,
    /// The places in the schedule whose rows were lost to damage.
    gaps: Vec<usize>,
    header_digest: u64,
    has_ended_early_file: bool,
    /// The header row, then a row for each vote until they are read.
    rows: Journal<Vec<String>>,
    events: Journal<Entry>,
    /// The first fault that [`Self::mend`] leaves.
    pub(crate) lasting_fault: Option<Problem>,
}

impl StoredSession {
    /// Reads a session, changing nothing. Fails when its votes cannot be trusted.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let mut session = Self::read_once(folder)?;
        // A server may be between two lines of a save. It lets go too soon after for its claim to tell.
        for _ in 0..50 {
            let modified = || folder.join(VOTES).metadata()?.modified();
            let age = || modified().ok()?.elapsed().ok();
            if session.faults.is_empty()
                || session.header.venue() == Venue::Lab
                || age().is_none_or(|age| age.as_secs() > 1)
            {
                break;
            }
            std::thread::sleep(Duration::from_millis(40));
            session = Self::read_once(folder)?;
        }
        Ok(session)
    }

    fn read_once(folder: &Path) -> Result<Self, Problem> {
        let restore = |problem: Problem| problem.instead(RESTORE);
        let read = |name| read::bytes(&folder.join(name), MAX_FILE_BYTES).map_err(restore);
        let json = own_text(&folder.join(HEADER)).map_err(restore)?;
        let header: Header = parse_versioned(&folder.join(HEADER), &json)?;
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
            why_excluded: None,
            header,
            faults: Vec::new(),
            votes: Vec::new(),
            gaps: Vec::new(),
            header_digest: journal::digest_of(json.trim_end()),
            has_ended_early_file: ended_early,
            rows: votes,
            events,
            lasting_fault: None,
        };
        if session.has(&LoggedEvent::Finished)
            && session.rows.lines.len() <= session.header.trials.len()
        {
            session.rows = read_votes()?;
        }
        session.check_journals()?;
        session.read_votes()?;
        session.check_completeness();
        Ok(session)
    }

    fn rests(&self) -> [(&'static str, &Rest, &[u8]); 2] {
        [
            (VOTES, &self.rows.rest, &self.rows.whole),
            (EVENTS, &self.events.rest, &self.events.whole),
        ]
    }

    pub(super) fn place(&self, name: &str) -> Place {
        Place::file(self.folder.join(name))
    }

    fn check_journals(&mut self) -> Result<(), Problem> {
        let mut torn = Vec::new();
        for (name, rest, _) in self.rests() {
            match rest {
                Rest::Nothing => {}
                Rest::Torn(bytes) => {
                    let length = bytes.len();
                    torn.push(Problem::new(
                        self.place(name),
                        format!("its last line is torn ({length} bytes) and is not counted"),
                        "That line was only partly written, and the lines before it are intact. The next time you start `shoal`, it sets that line aside.",
                    ));
                }
                Rest::Altered(line) => {
                    let place = self.place(name).at(Part::Line(*line));
                    let cause = "this line is not as Shoal wrote it";
                    return Err(Problem::new(place, cause, RESTORE));
                }
            }
        }
        self.faults = torn;
        Ok(())
    }

    /// Also catches rows that were removed, repeated or pasted in, whose own checksums are right.
    fn read_votes(&mut self) -> Result<(), Problem> {
        let is_empty = |trial: &&PlannedTrial| {
            trial.panels.is_empty() || trial.answer(0).or(trial.blank_answer()).is_none()
        };
        if let Some(trial) = self.header.trials.iter().find(is_empty) {
            let cause = format!("trial {} has nothing to select", trial.index);
            return Err(Problem::new(self.place(HEADER), cause, RESTORE));
        }
        let rows = self.rows.lines.split_off(self.rows.lines.len().min(1));
        let read = row_reader(&self.header, self.columns());
        for (index, cells) in rows.iter().enumerate() {
            if *cells == [journal::GAP] && index < self.header.trials.len() {
                self.gaps.push(index);
                continue;
            }
            let Some(vote) = read(index, cells) else {
                let place = self.place(VOTES).at(Part::Line(index + 2));
                let cause = format!("this row is not the trial that {HEADER} has here");
                return Err(Problem::new(place, cause, RESTORE));
            };
            self.votes.push(vote);
        }
        Ok(())
    }

    fn check_completeness(&mut self) {
        let fault =
            |name: &str, cause: &str| Problem::new(self.place(name), cause, Remedy::restore("."));
        let mut lasting = Vec::new();
        let (answered, planned) = (self.answered(), self.header.trials.len());
        if self.has(&LoggedEvent::Finished) && answered < planned {
            let cause =
                format!("the session finished, but only {answered} of its {planned} rows are here");
            lasting.push(fault(VOTES, &cause));
        }
        if let Some(lost) = self.lost_event() {
            lasting.push(fault(EVENTS, &format!("it has lost {lost}")));
        }
        for name in self.header.files.keys() {
            if self.verified_text(name).is_none() {
                let cause = "this is missing, or is not what the participant was shown";
                lasting.push(fault(name, cause));
            }
        }
        if self.lacks_finishing_line() && lasting.is_empty() && self.faults.is_empty() {
            self.faults.push(Problem::new(
                self.place(EVENTS),
                "every trial is answered, but the line that says so is missing",
                Step::Restore {
                    before: "If the computer stopped at the last vote, nothing is lost. Otherwise ",
                    after: ".",
                },
            ));
        }
        self.lasting_fault = lasting.first().cloned();
        self.faults.extend(lasting);
    }

    /// An event that the other files show to have been written.
    fn lost_event(&self) -> Option<&'static str> {
        let gaps = self.votes.iter().filter(|vote| vote.gap_seconds.is_some());
        if self.has(&LoggedEvent::Lost) {
            // A restore has found that already, and left a gap.
            None
        } else if self.has_lost_replies() {
            Some("the answers to some questions")
        } else if gaps.count() > self.resumptions() {
            Some("the record of a resumption")
        } else if self.has_ended_early_file && !self.has_ended_early() {
            Some("the record of how the session ended")
        } else {
            None
        }
    }

    fn lacks_finishing_line(&self) -> bool {
        self.status() == SessionStatus::Finished && !self.has(&LoggedEvent::Finished)
    }

    /// One of the study's stored files, if it is what the participant was shown.
    pub(crate) fn verified_text(&self, name: &str) -> Option<String> {
        let checksum = self.header.files.get(name)?;
        (self.kept_text(name).ok()).filter(|text| digest::sha256(text.as_bytes()) == *checksum)
    }

    pub(super) fn kept_text(&self, name: &str) -> Result<String, Problem> {
        if shoal_base::name::safe_name(name).is_err() {
            let cause = "it names a file outside the session";
            return Err(Problem::new(self.place(HEADER), cause, RESTORE));
        }
        own_text(&self.folder.join(name))
    }

    /// Finishes what a crash cut short. The caller has held the session's claim since before it was read.
    pub(crate) fn mend(&self) -> Result<(), Problem> {
        match self.lasting_fault {
            Some(_) => self.tidy_journals(),
            None => self.mended_files().map(drop),
        }
    }

    /// Mends it, and returns its files as they then are.
    pub(crate) fn mended_files(&self) -> Result<SessionFiles, Problem> {
        let mut files = self.files()?;
        self.tidy_journals()?;
        // The line is dated by the last vote, so it is the very one that a backup may have.
        if self.lacks_finishing_line() && self.header.sequence.is_some() {
            for (name, line) in files.push_event(LoggedEvent::Finished, self.last_active()) {
                files.append(&self.folder, name, &line)?;
            }
        }
        Ok(files)
    }

    /// Moves torn lines to files of their own, so that the journals can grow again.
    fn tidy_journals(&self) -> Result<(), Problem> {
        let are_tidy = [self.rows.is_tidy, self.events.is_tidy];
        for ((name, rest, whole), is_tidy) in self.rests().into_iter().zip(are_tidy) {
            let path = self.folder.join(name);
            let unwritable = |error| Problem::io(&path, "mend the file", &error);
            if let Rest::Torn(bytes) = rest {
                let code = digest::code('c', &[whole, bytes].concat());
                let aside = format!("{name}.torn-{code}");
                write_atomically(&self.folder.join(aside), bytes).map_err(unwritable)?;
            }
            if !is_tidy {
                write_atomically(&path, whole).map_err(unwritable)?;
            }
        }
        Ok(())
    }

    /// The files that hold lines set aside earlier.
    pub fn torn_files(&self) -> Vec<PathBuf> {
        let is_torn = |end: &OsStr| end.to_string_lossy().starts_with("torn-");
        let mut files = paths::entries(&self.folder);
        files.retain(|file| file.extension().is_some_and(is_torn));
        files
    }

    /// Its files as they should be copied: whole lines only.
    pub(crate) fn files(&self) -> Result<SessionFiles, Problem> {
        self.lasting_fault.clone().map_or(Ok(()), Err)?;
        let journals = (self.rests()).map(|(name, _, whole)| (name.to_owned(), whole.to_vec()));
        let mut contents = BTreeMap::from(journals);
        let witness = Some(ENDED_EARLY).filter(|name| self.folder.join(name).exists());
        let texts = self.header.files.keys().map(String::as_str);
        for name in texts.chain([HEADER]).chain(witness) {
            let bytes = read::bytes(&self.folder.join(name), MAX_FILE_BYTES)?;
            contents.insert(name.to_owned(), bytes);
        }
        Ok(SessionFiles {
            identity: self.header.identity(),
            contents,
        })
    }

    /// Refuses a session whose stimuli this program cannot show. The header gives the boids' version.
    pub(crate) fn check_stimuli(&self) -> Result<(), Problem> {
        let header = &self.header;
        if header.model_version == Flock::VERSION {
            let mut panels = header.trials.iter().flat_map(|trial| &trial.panels);
            return panels.try_for_each(|panel| panel.stimulus.check_version());
        }
        let (then, now) = (header.model_version, Flock::VERSION);
        let cause =
            format!("it was shown with flock model {then}, and this program has model {now}");
        let next_step = format!("Use Shoal {}.", header.program_version);
        Err(Problem::new(self.folder.display(), cause, next_step))
    }

    /// How many trials are answered, practice included.
    pub fn answered(&self) -> usize {
        self.votes.len() + self.gaps.len()
    }

    /// Each vote, with the trial that it answers.
    pub fn answered_trials(&self) -> impl Iterator<Item = (&Vote, &PlannedTrial)> {
        let trials = self.header.trials.iter().enumerate();
        let with_votes = trials.filter(|(place, _)| !self.gaps.contains(place));
        self.votes.iter().zip(with_votes.map(|(_, trial)| trial))
    }

    /// Tells of the lines that were lost to damage, and that no restore has brought back.
    pub fn gap_warning(&self) -> Option<Problem> {
        let is_lost = |event: &&LoggedEvent| **event == LoggedEvent::Lost;
        let (name, lost) = match (
            self.gaps.len(),
            self.logged_events().filter(is_lost).count(),
        ) {
            (0, 0) => return None,
            (0, events) => (EVENTS, count(events, "line")),
            (votes, 0) => (VOTES, count(votes, "vote")),
            (votes, events) => (
                VOTES,
                count(votes, "vote") + " and " + &count(events, "other line"),
            ),
        };
        Some(Problem::new(
            self.place(name),
            format!("damage has cost {} {lost}", self.id),
            "Their other answers count. If a backup turns up, `shoal restore` fills the gap.",
        ))
    }

    /// The columns of its `votes.csv`.
    pub(crate) fn columns(&self) -> &[String] {
        self.rows.lines.first().map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_ended_early(&self) -> bool {
        self.has(&LoggedEvent::Left) || self.has(&LoggedEvent::Abandoned)
    }

    pub(super) fn logged_events(&self) -> impl Iterator<Item = &LoggedEvent> {
        self.events.lines.iter().map(|entry| &entry.event)
    }

    fn has(&self, event: &LoggedEvent) -> bool {
        self.logged_events().any(|found| found == event)
    }

    /// How far it got, even if rows have gone missing since.
    pub fn status(&self) -> SessionStatus {
        if self.answered() == self.header.trials.len() || self.has(&LoggedEvent::Finished) {
            SessionStatus::Finished
        } else if self.has(&LoggedEvent::Left) {
            SessionStatus::Left
        } else if self.has(&LoggedEvent::Abandoned) {
            SessionStatus::Abandoned
        } else {
            SessionStatus::Unfinished
        }
    }

    /// What it was shown on, at consent and at each resumption.
    pub fn displays(&self) -> impl Iterator<Item = &DisplayInfo> {
        let later = self.logged_events().filter_map(|event| match event {
            LoggedEvent::Resumed { display, .. } => display.as_ref(),
            _ => None,
        });
        self.header.display.iter().chain(later)
    }

    /// How often it was resumed.
    pub fn resumptions(&self) -> usize {
        self.logged_events()
            .filter(|event| matches!(event, LoggedEvent::Resumed { .. }))
            .count()
    }

    /// How many things its page has sent: consent, answers, resumptions, and that they left.
    pub fn records(&self) -> usize {
        let is_sent =
            |event: &&LoggedEvent| !matches!(event, LoggedEvent::Finished | LoggedEvent::Abandoned);
        1 + self.answered() + self.logged_events().filter(is_sent).count()
    }

    /// The time of the last vote, or else of consent.
    pub fn last_active(&self) -> Time {
        Time::parse_from_rfc3339(self.votes.last().map_or("", |vote| &vote.timestamp))
            .unwrap_or(self.header.consent_time)
    }

    /// The same, or of a later answer to a question or resumption.
    pub(crate) fn last_heard(&self) -> Time {
        let times = self.events.lines.iter().map(|entry| entry.time);
        times.fold(self.last_active(), Time::max)
    }

    /// The gap before a resumption that no vote has followed yet.
    pub(crate) fn unrecorded_gap(&self) -> Option<f64> {
        let gap = |event: &LoggedEvent| match *event {
            LoggedEvent::Resumed {
                answered,
                gap_seconds,
                ..
            } if answered == self.answered() => Some(gap_seconds),
            _ => None,
        };
        self.logged_events().filter_map(gap).last()
    }

    /// Its lines, whatever it lacks besides.
    pub(crate) fn contents(&self) -> Contents {
        let needed = recordings::needed([&self.header]);
        Contents {
            header: self.header_digest,
            rows: journal::line_digests(&self.rows.whole),
            events: journal::line_digests(&self.events.whole),
            has_ended_early_file: self.has_ended_early_file,
            stimuli: (needed.into_iter().map(SideFile::Recording))
                .chain(
                    media::needed([&self.header])
                        .into_iter()
                        .map(SideFile::Media),
                )
                .collect(),
        }
    }

    pub(crate) fn sound_contents(&self) -> Result<Contents, Problem> {
        self.lasting_fault
            .clone()
            .map_or_else(|| Ok(self.contents()), Err)
    }
}

/// Gives a row's vote, if it answers the trial at that place in the schedule.
pub(super) fn row_reader<'a>(
    header: &'a Header,
    names: &[String],
) -> impl Fn(usize, &[String]) -> Option<Vote> + use<'a> {
    let known: Vec<_> = names.iter().map(|name| columns::named(name)).collect();
    move |index: usize, cells: &[String]| {
        let (trial, mut vote) = (header.trials.get(index)?, Vote::default());
        for (column, cell) in known.iter().zip(cells) {
            column
                .as_ref()
                .map_or(Some(()), |column| column.read(&mut vote, cell))?;
        }
        let fits = cells.len() == known.len()
            && vote.participant == header.participant.as_str()
            && (vote.seed, vote.start_tick) == (Some(trial.seed), Some(trial.start_tick))
            && vote.trial_index == Some(trial.index as u64)
            && vote.options == trial.options()
            && trial.answer_in(&vote).is_some()
            && vote.design == header.design
            && vote.slot == Some(header.slot as u64)
            && vote.simulated == (header.mode == Mode::Simulated);
        // The column has one name for both kinds of yes-no trial.
        fits.then_some(Vote {
            kind: trial.kind,
            ..vote
        })
    }
}
