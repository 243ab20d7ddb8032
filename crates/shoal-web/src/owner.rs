//! Whether the person at the browser is the one whose session it has. A browser may be shared, so a
//! page opens an earlier session only when someone says that it is theirs, and until then sends no
//! request in its name but an answer that was left unsent.

use serde::Deserialize;
use shoal_session::{Ending, Event, Screen};

use crate::protocol::{Stage, State};
use crate::view::KeyOrder;

/// A session that nobody touches for this long, besides a trial's wait, may have been walked away from.
const UNATTENDED_SECONDS: f64 = 5.0 * 60.0;

/// What the browser remembers of a session that could be this person's.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Earlier {
    /// In words. Empty where that is not known.
    pub(crate) began: String,
    /// Trials answered, and trials in all.
    pub(crate) progress: Option<[u32; 2]>,
    pub(crate) has_ended: bool,
}

/// How the person came to this loading of the page.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Arrival {
    /// With any, the page's key is a new one.
    pub(crate) earlier: Vec<Earlier>,
    /// Whether the address was someone's own link.
    pub(crate) is_from_link: bool,
    /// Whether they have said that the link by which they came is someone else's.
    pub(crate) has_disowned_link: bool,
    /// When the session that they have claimed began, in words. Empty where that is not known.
    pub(crate) claimed_began: String,
}

pub(crate) struct Owner {
    pub(crate) arrival: Arrival,
    /// Whether they have answered the question with "I have already finished".
    pub(crate) has_finished: bool,
    answer: Option<KeyOrder>,
    /// By the calendar's clock, which also runs while the computer sleeps.
    last_input_ms: f64,
}

impl Owner {
    pub(crate) fn new(arrival: Arrival, clock_ms: f64) -> Self {
        Self {
            arrival,
            has_finished: false,
            answer: None,
            last_input_ms: clock_ms,
        }
    }

    /// It is until the page has loaded anew with the answer.
    pub(crate) fn is_in_question(&self) -> bool {
        !self.arrival.earlier.is_empty()
    }

    pub(crate) fn has_damaged_link(&self, state: &State) -> bool {
        self.arrival.is_from_link && !matches!(state.stage, Stage::Admitted)
    }

    pub(crate) fn take_answer(&mut self, event: &Event) {
        self.has_finished = match event {
            Event::Decline => true,
            Event::Stay => false,
            _ => self.has_finished,
        };
        self.answer = self.answer.or(match *event {
            Event::Select(index) if index < self.arrival.earlier.len() => {
                Some(KeyOrder::Claim(index))
            }
            Event::Skip => Some(KeyOrder::Disown),
            _ => None,
        });
    }

    pub(crate) fn note_input(&mut self, clock_ms: f64) {
        self.last_input_ms = clock_ms;
    }

    pub(crate) fn may_have_left(&self, state: &State, clock_ms: f64) -> bool {
        let wait = (state.session.trial()).map_or(0.0, |trial| trial.min_view_seconds);
        matches!(state.stage, Stage::Admitted)
            && !state.setup.is_local
            && (clock_ms - self.last_input_ms) / 1e3 > UNATTENDED_SECONDS + wait
    }

    /// `is_waiting` is whether the server has yet to confirm something, which a reload could not help.
    pub(crate) fn order(&self, state: &State, clock_ms: f64, is_waiting: bool) -> Option<KeyOrder> {
        if self.is_in_question() {
            return self.answer;
        }
        // The key is kept as consent is sent, and the server may have refused that consent.
        let is_unknown = matches!(state.stage, Stage::Invited(_)) && !is_waiting;
        match state.session.screen() {
            _ if is_unknown && !self.arrival.is_from_link => Some(KeyOrder::Forget),
            Screen::Done if state.return_link.is_none() => Some(KeyOrder::Forget),
            _ if !is_waiting && self.may_have_left(state, clock_ms) => Some(KeyOrder::AskAgain),
            // Someone whose last screen was never drawn is still owed it.
            Screen::Farewell(_) if !state.session.takes_input() => None,
            Screen::Farewell(Ending::NothingStored) => Some(KeyOrder::Forget),
            Screen::Farewell(_) | Screen::Done => Some(KeyOrder::KeepInTab),
            _ => None,
        }
    }
}
