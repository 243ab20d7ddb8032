//! Lets the simulated participant work the real window.

use std::time::Duration;

use shoal_pilot::{Move, Voter};
use shoal_session::Event;
use shoal_store::lab::Lab;

use super::action::{Action, Request};
use super::experimenter::ExperimenterState;
use crate::flow::Flow;

/// Between two moves, so that a watcher can follow.
const PAUSE: Duration = Duration::from_millis(600);

/// Simulated participants who take their turns on screen.
pub struct Autopilot {
    voter: Voter,
    remaining: usize,
    speed: f64,
    idle: Duration,
}

impl Autopilot {
    /// `speed` is how many times faster than life the sessions run.
    pub fn new(voter: Voter, participants: usize, speed: f64) -> Self {
        Self {
            voter,
            remaining: participants,
            speed,
            idle: Duration::ZERO,
        }
    }

    pub(super) fn scale(&self, elapsed: Duration) -> Duration {
        elapsed.mul_f64(self.speed)
    }

    /// Replaces the watcher's actions, so that no person's answer is ever stored as simulated.
    /// The watcher can only stop the pilot, or deal with a failed write.
    pub(super) fn steer(
        &mut self,
        lab: &Lab,
        experimenter: &ExperimenterState,
        elapsed: Duration,
        watcher: Vec<Action>,
    ) -> Vec<Action> {
        let quit = Action::Request(Request::Leave(Flow::Quit));
        if lab.trouble().is_some() {
            return watcher;
        }
        let stops = |action: &Action| {
            matches!(
                action,
                Action::Send(Event::AskToLeave) | Action::Request(Request::Leave(_))
            )
        };
        if watcher.iter().any(stops) {
            return vec![quit];
        }
        let is_fit = |action: &Action| matches!(action, Action::Send(Event::PanelsFit(_)));
        if let Some(fit) = watcher.into_iter().find(is_fit) {
            return vec![fit];
        }
        self.idle += elapsed;
        if self.idle < PAUSE {
            return Vec::new();
        }
        let action = match lab.session().map(|session| self.voter.next_move(session)) {
            Some(Move::Wait(_)) => return Vec::new(),
            Some(Move::Send(event)) => Action::Send(event),
            Some(Move::Confirm) => Action::Confirm,
            None if !experimenter.outcome.errors.is_empty() => return Vec::new(),
            None if self.remaining == 0 => quit,
            None => {
                self.remaining -= 1;
                Action::Request(Request::Begin(experimenter.overview.next_id.clone()))
            }
        };
        self.idle = Duration::ZERO;
        vec![action]
    }
}
