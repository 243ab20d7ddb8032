//! Keeps a session in step with the server: what to send next, and when to try again. It does no I/O,
//! so the page and `shoal pilot --url` share it.

use serde::Serialize;
use shoal_session::{PlannedTrial, Record, ReelLabel, Screen, Session};
use shoal_view::Reel;

use crate::protocol::{
    Action, Display, NOT_IN_SCHEDULE, OUT_OF_STEP, ReelRequest, Request, Response, ShownId, Stage,
    State,
};

const FIRST_DELAY_MS: u32 = 250;
const LONGEST_DELAY_MS: u32 = 4_000;

pub struct Client {
    key: String,
    recruiter_id: Option<String>,
    is_simulated: bool,
    /// A save that an earlier page never heard back from.
    held: Option<String>,
    state: Option<State>,
    /// How many the server holds, to trials and to questions.
    answers: usize,
    is_out_of_step: bool,
    failures: u32,
    /// None where there is no page.
    pub(crate) is_automated: Option<bool>,
    /// Since the last answer was saved.
    pub(crate) has_pasted: bool,
    /// Of the trial that is due and the one after it, each with the number of its trial.
    reels: Vec<(usize, Reel)>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outgoing {
    pub body: String,
    pub delay_ms: u32,
    /// From here on the page must keep its key.
    pub is_consent: bool,
    /// It should outlast the page, until the server has it.
    pub is_save: bool,
}

/// A request for a reel.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReelOrder {
    pub number: usize,
    pub body: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// The same request comes again.
    Failed,
    /// The server's state will be fetched instead.
    Refused,
}

impl Client {
    pub fn new(
        key: String,
        recruiter_id: Option<String>,
        is_simulated: bool,
        held: Option<String>,
    ) -> Self {
        Self {
            key,
            recruiter_id,
            is_simulated,
            held,
            state: None,
            answers: 0,
            is_out_of_step: false,
            failures: 0,
            is_automated: None,
            has_pasted: false,
            reels: Vec::new(),
        }
    }

    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    pub fn session_mut(&mut self) -> Option<&mut Session> {
        self.state.as_mut().map(|state| &mut state.session)
    }

    /// Whether the session waits for the server.
    pub fn is_waiting(&self) -> bool {
        let has_unsaved = |state: &State| state.session.unsaved().is_some();
        self.is_out_of_step || self.state().is_none_or(has_unsaved)
    }

    pub fn has_failed(&self) -> bool {
        self.failures > 0
    }

    pub fn request(&self, display: Option<Display>) -> Option<Outgoing> {
        let action = match self.state.as_ref().filter(|_| !self.is_out_of_step) {
            None => Action::Open { display },
            Some(state) => match (state.session.unsaved()?, &state.stage) {
                (Record::Consent, Stage::Invited(invitation)) => Action::Consent {
                    version: invitation.version.clone(),
                    display,
                },
                (record, _) => Action::Save {
                    answers: self.answers,
                    record: self.with_conduct(record.clone()),
                },
            },
        };
        let is_consent = matches!(action, Action::Consent { .. });
        let is_save = matches!(action, Action::Save { .. });
        let request = Request {
            key: self.key.clone(),
            recruiter_id: self.recruiter_id.clone(),
            is_simulated: self.is_simulated,
            action,
        };
        let held = self.held.clone();
        Some(Outgoing {
            body: held.or_else(|| serde_json::to_string(&request).ok())?,
            delay_ms: self.delay_ms(),
            is_consent,
            is_save: is_save || self.held.is_some(),
        })
    }

    /// Adds what only a browser knows of how an answer was given.
    fn with_conduct(&self, mut record: Record) -> Record {
        match &mut record {
            Record::Answer(answer) => answer.is_automated = self.is_automated,
            Record::Reply(reply) => reply.is_pasted = self.has_pasted && !reply.answer.is_empty(),
            Record::Consent | Record::Left | Record::Erase => {}
        }
        record
    }

    /// Each key waits its own time, so that a crowd does not come back at once.
    fn delay_ms(&self) -> u32 {
        let own = self.key.bytes().map(u32::from).sum::<u32>() % 50;
        self.failures.checked_sub(1).map_or(0, |earlier| {
            (FIRST_DELAY_MS << earlier.min(8)).min(LONGEST_DELAY_MS) * (75 + own) / 100
        })
    }

    /// Takes the reply to [`Self::request`]. With no reply, the status is 0. Whatever else cannot
    /// be understood, such as a hotel's login page, is a failure too.
    pub fn receive(&mut self, status: u16, body: &str) -> Outcome {
        let response = (status == 200)
            .then(|| serde_json::from_str(body).ok())
            .flatten();
        if response.is_none() && ![OUT_OF_STEP, NOT_IN_SCHEDULE].contains(&status) {
            self.failures = self.failures.saturating_add(1);
            return Outcome::Failed;
        }
        self.failures = 0;
        if self.held.take().is_some() {
            return Outcome::Done;
        }
        self.is_out_of_step = response.is_none();
        match (response, &mut self.state) {
            (Some(Response::State(state)), own) => {
                self.answers = state.session.answers();
                *own = Some(State {
                    stage: state.stage,
                    session: state.session.start(),
                    reels: state.reels,
                    return_link: state.return_link,
                    setup: state.setup,
                });
                self.reels.clear();
            }
            (
                Some(Response::Saved {
                    return_link,
                    participant,
                    real_panel,
                    has_erased_all,
                }),
                Some(state),
            ) => {
                if let Some(Record::Answer(_) | Record::Reply(_)) = state.session.unsaved() {
                    self.answers += 1;
                    self.has_pasted = false;
                }
                state.return_link = return_link;
                (state.session).reveal(real_panel, participant.map(|ShownId(id)| id));
                state.session.saved();
                if !has_erased_all {
                    state.session.copies_remain();
                }
            }
            _ => return Outcome::Refused,
        }
        Outcome::Done
    }

    /// The trial on screen or the next one, after how many came before it.
    pub(crate) fn due_trial(&self) -> Option<(usize, &PlannedTrial)> {
        let session = &self.state()?.session;
        Some((session.answered(), session.trial()?))
    }

    /// None unless the trial that is due comes as a reel.
    pub fn reel_label(&self) -> Option<ReelLabel> {
        let state = self.state.as_ref()?;
        *state.reels.get(state.session.answered())?
    }

    pub(crate) fn reel_of(&self, wanted: usize) -> Option<&Reel> {
        (self.reels.iter()).find_map(|(number, reel)| (*number == wanted).then_some(reel))
    }

    /// That of the trial that is due, once it is here.
    pub fn reel(&self) -> Option<&Reel> {
        self.reel_of(self.state.as_ref()?.session.answered())
    }

    /// Whether the trial that is due cannot be shown yet.
    pub fn lacks_reel(&self) -> bool {
        self.reel_label().is_some() && self.reel().is_none()
    }

    /// The next reel to fetch. That of the following trial comes while this one is watched.
    pub fn reel_order(&self) -> Option<ReelOrder> {
        let state = self.state.as_ref().filter(|state| {
            !self.is_waiting()
                && !matches!(state.session.screen(), Screen::Farewell(_) | Screen::Done)
        })?;
        let due = state.session.answered();
        let number = (due..due + 2).find(|&number| {
            matches!(state.reels.get(number), Some(Some(_))) && self.reel_of(number).is_none()
        })?;
        let key = self.key.clone();
        let body = serde_json::to_string(&ReelRequest { key, number }).ok()?;
        Some(ReelOrder { number, body })
    }

    /// Takes the reply to [`Self::reel_order`].
    pub fn receive_reel(&mut self, number: usize, status: u16, bytes: &[u8]) -> Outcome {
        // A record that is on its way will find out for itself where the session stands.
        if status == OUT_OF_STEP && !self.is_waiting() {
            self.is_out_of_step = true;
            return Outcome::Refused;
        }
        let read = |state: &State| {
            let trial = state.session.trials().get(number)?;
            let reel = Reel::read(bytes, trial.panels.len(), trial.start_tick, trial.look)?;
            Some((state.session.answered(), reel))
        };
        let Some((due, reel)) = self.state.as_ref().filter(|_| status == 200).and_then(read) else {
            return Outcome::Failed;
        };
        self.reels.retain(|(number, _)| *number >= due);
        self.reels.push((number, reel));
        Outcome::Done
    }
}
