//! What the experimenter is told while the server runs. It never holds an address or a recruiter's id.

use std::sync::{Mutex, MutexGuard, PoisonError};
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
        let latest = Mutex::default();
        Self { tell, latest }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(Instant, Time, Message)>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn add(&self, message: Message) {
        self.add_together(vec![message]);
    }

    /// They keep their order, since one may lead up to the next.
    pub(crate) fn add_together(&self, messages: Vec<Message>) {
        let (now, time) = (Instant::now(), clock::now());
        let stamped = messages.iter().map(|message| (now, time, message.clone()));
        let mut latest = self.lock();
        latest.splice(..0, stamped);
        latest.truncate(KEPT.max(messages.len()));
        drop(latest);
        messages.into_iter().for_each(self.tell);
    }

    /// Unless one with the same remedy has just been said.
    pub(crate) fn add_recurring(&self, problem: Problem) {
        let repeats = |(when, _, earlier): &(Instant, Time, Message)| matches!(earlier, Message::Warning(earlier) if earlier.next_step == problem.next_step && when.elapsed() < QUIET);
        let is_new = !self.lock().iter().any(repeats);
        if is_new {
            self.add(Message::Warning(problem));
        }
    }

    pub(crate) fn latest(&self) -> Vec<(Time, Message)> {
        self.lock()
            .iter()
            .map(|(_, time, message)| (*time, message.clone()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Log, Message};

    #[test]
    fn the_latest_come_first_and_those_that_belong_together_keep_their_order() {
        let (log, note) = (Log::new(drop), |text: &str| Message::Note(text.into()));
        log.add(note("earlier"));
        log.add_together(vec![note("See to the following"), note("a backup")]);
        let texts: Vec<_> = (log.latest().into_iter())
            .map(|(_, message)| match message {
                Message::Note(text) => text,
                Message::Warning(problem) => problem.cause.to_string(),
            })
            .collect();
        assert_eq!(texts, ["See to the following", "a backup", "earlier"]);
    }
}
