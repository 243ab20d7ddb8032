//! What the experimenter is told while the server runs. It never holds an address or a recruiter's id.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use shoal_base::Problem;
use shoal_store::clock::{self, Time};

/// A full disk fails every request, and is said once in this time.
const QUIET: Duration = Duration::from_secs(600);
const KEPT: usize = 20;

#[derive(Clone, Debug)]
pub enum Message {
    Note(String),
    Warning(Problem),
}

pub(crate) struct Log {
    tell: fn(Message),
    /// The latest first.
    latest: Mutex<Vec<(Instant, Time, Message)>>,
}

impl Log {
    pub(crate) fn new(tell: fn(Message)) -> Self {
        Self {
            tell,
            latest: Mutex::default(),
        }
    }

    pub(crate) fn add(&self, message: Message) {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.insert(0, (Instant::now(), clock::now(), message.clone()));
        latest.truncate(KEPT);
        drop(latest);
        (self.tell)(message);
    }

    /// Unless one with the same remedy has just been said.
    pub(crate) fn add_recurring(&self, problem: Problem) {
        let repeats = |(when, _, earlier): &(Instant, Time, Message)| matches!(earlier, Message::Warning(earlier) if earlier.next_step == problem.next_step && when.elapsed() < QUIET);
        let is_new = !self
            .latest
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .any(repeats);
        if is_new {
            self.add(Message::Warning(problem));
        }
    }

    pub(crate) fn latest(&self) -> Vec<(Time, Message)> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest
            .iter()
            .map(|(_, time, message)| (*time, message.clone()))
            .collect()
    }
}
