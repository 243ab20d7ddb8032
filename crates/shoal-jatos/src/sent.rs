//! An export's lines, sorted into sessions.

use std::collections::{BTreeMap, BTreeSet};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_session::Record;
use shoal_site::stored_display;
use shoal_store::clock::{self, Time};
use shoal_store::folder::{Identity, Key, Token};
use shoal_store::jatos::Step;
use shoal_store::online::RecruiterId;
use shoal_web::jatos::{Entry, Line};

use crate::export::EXPORT_AGAIN;

/// All that an export has of one session.
pub(crate) struct Sent {
    pub(crate) key: Key,
    pub(crate) identity: Identity,
    pub(crate) is_simulated: bool,
    pub(crate) recruiter_id: Option<RecruiterId>,
    pub(crate) place: Option<String>,
    /// By their numbers, and without an erasure, which may come from any browser.
    pub(crate) lines: BTreeMap<usize, Line>,
    pub(crate) wants_erasure: bool,
    /// The study results that hold any of it.
    pub(crate) results: BTreeSet<u64>,
    has_rival_lines: bool,
}

/// In the order in which they began.
pub(crate) fn sessions(mut lines: Vec<Line>) -> Vec<Sent> {
    let (mut sessions, mut places) = (Vec::new(), BTreeMap::<Token, usize>::new());
    lines.sort_by_key(|line| line.time_ms);
    for line in lines {
        let Some(key) = Key::of_secret(&line.key) else {
            continue;
        };
        let place = *places.entry(key.token()).or_insert_with(|| {
            sessions.push(Sent::new(key, &line));
            sessions.len() - 1
        });
        sessions[place].add(line);
    }
    sessions
}

impl Sent {
    fn new(key: Key, first: &Line) -> Self {
        Self {
            identity: Identity {
                participant: first.participant.clone(),
                token: key.token(),
            },
            key,
            is_simulated: first.is_simulated,
            recruiter_id: first.recruiter_id.as_deref().and_then(RecruiterId::new),
            place: first.place.clone(),
            lines: BTreeMap::new(),
            wants_erasure: false,
            results: BTreeSet::new(),
            has_rival_lines: false,
        }
    }

    fn add(&mut self, line: Line) {
        self.results.insert(line.result);
        if matches!(line.entry, Entry::Record(Record::Erase)) {
            self.wants_erasure = true;
            return;
        }
        let time_ms = line.time_ms;
        self.has_rival_lines |= self.lines.entry(line.number).or_insert(line).time_ms != time_ms;
    }

    /// From that line on, as far as none is missing.
    pub(crate) fn steps(&self, first: usize) -> Vec<(Time, Step)> {
        let step = |number| {
            let line = self.lines.get(&number)?;
            let step = match &line.entry {
                Entry::Consent { .. } => return None,
                Entry::Resumed { display } => Step::Resumed(display.map(stored_display)),
                Entry::Record(record) => Step::Record(record.clone()),
            };
            Some((clock::from_milliseconds(line.time_ms)?, step))
        };
        (first..).map_while(step).collect()
    }

    pub(crate) fn problem(&self, cause: impl Into<String>, next_step: &str) -> Problem {
        let place = format!("participant {}", self.identity.participant);
        Problem::new(place, cause.into(), next_step.to_owned())
    }

    /// Tells of whatever the export has of them that is not among the first `stored_lines`.
    pub(crate) fn shortfall(&self, stored_lines: usize) -> Option<Problem> {
        let left = count(self.lines.range(stored_lines..).count(), "later record");
        if self.lines.contains_key(&stored_lines) {
            let cause = format!(
                "their record {} is not what their session asks for there, so {left} stayed out",
                stored_lines + 1
            );
            Some(self.problem(cause, "If the file has been edited, export the results again. Otherwise keep it, since it has those records."))
        } else if self.lines.range(stored_lines..).next().is_some() {
            let cause = format!(
                "the export lacks their record {}, so {left} stayed out",
                stored_lines + 1
            );
            Some(self.problem(cause, EXPORT_AGAIN))
        } else {
            self.has_rival_lines.then(|| {
            self.problem(
                "they went on in two places at once, and of two answers to one trial the first was imported",
                "Keep the export, which has both.",
            )
        })
        }
    }
}
