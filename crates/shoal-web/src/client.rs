//! Keeps a session in step with the server: what to send next, and when to try again. It does no I/O,
//! so the page and `shoal pilot --url` share it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use shoal_session::{Record, Session};
use shoal_tracks::Tracks;

use crate::json;
use crate::protocol::{
    Action, Display, NOT_IN_SCHEDULE, OUT_OF_STEP, Request, Response, Stage, State,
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
    recordings: BTreeMap<String, Arc<Tracks>>,
    missing_recording: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Outgoing {
    pub body: String,
    pub delay_ms: u32,
    /// From here on the page must keep its key.
    pub is_consent: bool,
    /// It should outlast the page, until the server has it.
    pub is_save: bool,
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
            recordings: BTreeMap::new(),
            missing_recording: None,
        }
    }

    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    pub fn session_mut(&mut self) -> Option<&mut Session> {
        self.state.as_mut().map(|state| &mut state.session)
    }

    pub(crate) fn has_recruiter_id(&self) -> bool {
        self.recruiter_id.is_some()
    }

    /// Whether the session waits for the server.
    pub fn is_waiting(&self) -> bool {
        self.is_out_of_step
            || self
                .state
                .as_ref()
                .is_none_or(|state| state.session.unsaved().is_some())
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
                    record: record.clone(),
                },
            },
        };
        let (is_consent, is_save) = (
            matches!(action, Action::Consent { .. }),
            matches!(action, Action::Save { .. }),
        );
        let request = Request {
            key: self.key.clone(),
            recruiter_id: self.recruiter_id.clone(),
            is_simulated: self.is_simulated,
            action,
        };
        Some(Outgoing {
            body: self
                .held
                .clone()
                .or_else(|| serde_json::to_string(&request).ok())?,
            delay_ms: self.delay_ms(),
            is_consent,
            is_save: is_save || self.held.is_some(),
        })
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
        let response = (status == 200).then(|| json::read(body)).flatten();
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
                let State {
                    stage,
                    session,
                    return_link,
                    setup,
                } = *state;
                self.answers = session.answers();
                *own = Some(State {
                    stage,
                    session: session.start(),
                    return_link,
                    setup,
                });
                self.attach_recordings();
            }
            (Some(Response::Saved { return_link }), Some(state)) => {
                self.answers += usize::from(matches!(
                    state.session.unsaved(),
                    Some(Record::Answer(_) | Record::Reply(_))
                ));
                state.return_link = return_link;
                state.session.saved();
                // The researcher may have downloaded an export.
                state.session.copies_remain();
            }
            _ => return Outcome::Refused,
        }
        Outcome::Done
    }

    /// The checksum of one that the study needs, and that is not here yet.
    pub fn missing_recording(&self) -> Option<&str> {
        self.missing_recording.as_deref()
    }

    /// False if the text is no recording.
    pub fn add_recording(&mut self, sha256: String, csv: &str) -> bool {
        let Some(tracks) = Tracks::from_csv(csv).filter(|tracks| tracks.frames() > 0) else {
            return false;
        };
        self.recordings.insert(sha256, Arc::new(tracks));
        self.attach_recordings();
        true
    }

    fn attach_recordings(&mut self) {
        let Some(state) = &mut self.state else { return };
        self.missing_recording = match &state.stage {
            Stage::Invited(invitation) => invitation
                .recordings
                .iter()
                .find(|one| !self.recordings.contains_key(*one))
                .cloned(),
            _ => None,
        };
        for clip in state.session.clips_mut() {
            match self.recordings.get(&clip.sha256) {
                Some(tracks) => clip.attach(Arc::clone(tracks)),
                None => self.missing_recording = Some(clip.sha256.clone()),
            }
        }
    }
}
