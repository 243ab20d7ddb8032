//! Whether the person at the browser is the one whose session it has. A browser may be shared, so a
//! page opens an earlier session only when someone says that it is theirs, and until then sends no
//! request in its name but an answer that was left unsent.

use shoal_session::{Ending, Event, Screen};

use crate::protocol::{Stage, State};
use crate::view::KeyOrder;

/// A session that nobody touches for this long, besides a trial's wait, may have been walked away from.
const UNATTENDED_SECONDS: f64 = 5.0 * 60.0;

pub(crate) struct Owner {
    /// When each session that could be this person's began, in words. Empty where that is not known.
    earlier: Vec<String>,
    /// Whether the address was someone's own link.
    is_from_link: bool,
    answer: Option<KeyOrder>,
    /// By the calendar's clock, which also runs while the computer sleeps.
    last_input_ms: f64,
}

impl Owner {
    pub(crate) fn new(earlier: Vec<String>, is_from_link: bool, clock_ms: f64) -> Self {
        Self {
            earlier,
            is_from_link,
            answer: None,
            last_input_ms: clock_ms,
        }
    }

    pub(crate) fn earlier(&self) -> &[String] {
        &self.earlier
    }

    pub(crate) fn is_from_link(&self) -> bool {
        self.is_from_link
    }

    /// It is until the page has loaded anew with the answer.
    pub(crate) fn is_in_question(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn has_damaged_link(&self, state: &State) -> bool {
        self.is_from_link && !matches!(state.stage, Stage::Admitted)
    }

    pub(crate) fn take_answer(&mut self, event: &Event) {
        self.answer = self.answer.or(match *event {
            Event::Select(index) if index < self.earlier.len() => Some(KeyOrder::Claim(index)),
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
            && (clock_ms - self.last_input_ms) / 1e3 > UNATTENDED_SECONDS + wait
    }

    /// `is_waiting` is whether the server has yet to confirm something, which a reload could not help.
    pub(crate) fn order(&self, state: &State, clock_ms: f64, is_waiting: bool) -> Option<KeyOrder> {
        if self.is_in_question() {
            return self.answer;
        }
        match state.session.screen() {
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
