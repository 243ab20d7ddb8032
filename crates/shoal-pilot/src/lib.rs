//! A simulated participant, who drives the same session and store as a person does.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod answers;
mod peak;
mod preference;
mod trial_answer;

use std::time::Duration;

pub use peak::{Peak, Peaks};
pub use preference::{Preference, Share};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shoal_base::{Problem, digest};
use shoal_session::{Event, INPUT_GUARD, PlannedTrial, Screen, Seen, Session, UNSEEN_HASH_TICK};
use shoal_sim::TICKS_PER_SECOND;
use shoal_study::experiment::{Block, Experiment, Plan};

use shoal_store::lab::Lab;

/// As many as the thesis had.
pub const USUAL_PARTICIPANTS: usize = 31;
/// Starts every simulated id.
pub const ID_PREFIX: &str = "SIM";

/// Decides what simulated participants do. Their answers depend on the seed and their id alone.
#[derive(Clone, Debug)]
pub struct Voter {
    preference: Preference,
    seed: u64,
    blocks: Vec<Block>,
    plan: Plan,
}

/// The next thing that a simulated participant does.
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// Looks on for about this long.
    Wait(Duration),
    /// Sends the session an event.
    Send(Event),
    /// Confirms; the caller knows what was on screen.
    Confirm,
}

impl Move {
    /// Makes the move with no window.
    pub fn make_unseen(self, lab: &mut Lab) {
        match self {
            Self::Wait(time) => {
                lab.send(Event::StimulusReady);
                lab.advance(time, None);
            }
            Self::Send(event) => lab.send(event),
            Self::Confirm => lab.send(Event::Confirm(
                lab.session().map(unseen).unwrap_or_default(),
            )),
        }
    }
}

impl Voter {
    /// Voters with this preference.
    pub fn new(preference: Preference, seed: u64, experiment: &Experiment) -> Self {
        Self {
            preference,
            seed,
            blocks: experiment.blocks.clone(),
            plan: experiment.plan.clone(),
        }
    }

    fn random(&self, session: &Session, purpose: &str, nth: usize) -> ChaCha8Rng {
        let seed = digest::number(&[&self.seed, session.participant(), &purpose, &nth]);
        ChaCha8Rng::seed_from_u64(seed)
    }

    /// What they do now.
    pub fn next_move(&self, session: &Session) -> Move {
        if !session.takes_input() {
            return Move::Wait(INPUT_GUARD);
        }
        let change = match (session.screen(), session.trial()) {
            (Screen::Fixation, _) => return Move::Wait(INPUT_GUARD),
            (Screen::Trial, Some(trial)) => return self.in_trial(session, trial),
            (Screen::Consent, _) => {
                (session.ticked().iter().position(|ticked| !ticked)).map(Event::Tick)
            }
            (Screen::Question(index), _) => {
                let question = &session.script().questions[index];
                let purpose = if question.is_about_trials() {
                    format!("question {}", session.answered())
                } else {
                    "question".into()
                };
                let mut random = self.random(session, &purpose, index);
                answers::next_event(&question.form, &session.answers()[index], &mut random)
            }
            _ => None,
        };
        Move::Send(change.unwrap_or(Event::Continue))
    }

    fn in_trial(&self, session: &Session, trial: &PlannedTrial) -> Move {
        let mut random = self.random(session, "trial", trial.index);
        let select_at =
            Duration::from_secs_f64(trial.min_view_seconds + random.random_range(0.3..2.5));
        let has_selected = session.complete_answer().is_some();
        let due = select_at + INPUT_GUARD * u32::from(has_selected);
        match due.saturating_sub(session.viewing().stimulus) {
            left if !left.is_zero() => Move::Wait(left),
            _ if has_selected => Move::Confirm,
            _ => {
                let answer = self.answer(session, trial, &mut random);
                let is_unset = |&panel: &usize| {
                    session
                        .selected()
                        .and_then(|own| own.slider(panel))
                        .is_none()
                };
                let unset = (0..trial.panels.len()).find(is_unset);
                let slide = unset.and_then(|panel| {
                    Some(Event::Slide {
                        panel,
                        to: answer.slider(panel)?,
                    })
                });
                slide
                    .or(answer.index().map(Event::Select))
                    .map_or(Move::Confirm, Move::Send)
            }
        }
    }

    /// Plays one whole session with no window, under the next free id. `voted` is called as the
    /// session moves past each vote.
    pub fn take_part(&self, lab: &mut Lab, mut voted: impl FnMut(&Session)) -> Result<(), Problem> {
        lab.begin(None)?;
        while let Some(session) = lab.session() {
            let next = self.next_move(session);
            let is_vote = next == Move::Confirm;
            next.make_unseen(lab);
            if let Some(problem) = lab.trouble() {
                return Err(problem.clone());
            }
            if is_vote && let Some(session) = lab.session() {
                voted(session);
            }
        }
        Ok(())
    }
}

/// Stands in for what the window would have shown by now.
pub fn unseen(session: &Session) -> Seen {
    let Some(trial) = session.trial() else {
        return Seen::default();
    };
    let ticks = session.viewing().stimulus.as_secs_f64() * f64::from(TICKS_PER_SECOND);
    Seen {
        end_tick: trial.start_tick + ticks as u64,
        hash_tick: UNSEEN_HASH_TICK,
        state_hash: trial
            .stage_at(UNSEEN_HASH_TICK)
            .map_or(0, |stage| stage.state_hash()),
        size: None,
        tanks: None,
    }
}
