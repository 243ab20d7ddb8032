//! A session as a server hands it to a page.

use serde::{Deserialize, Serialize};

use crate::{Ending, ParticipantId, PlannedTrial, Reply, Script, Session};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub script: Script,
    #[serde(deserialize_with = "ParticipantId::already_checked")]
    pub participant: ParticipantId,
    pub trials: Vec<PlannedTrial>,
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Position {
    BeforeConsent,
    AfterConsent,
    /// Of a try-out or a replay, which needs no consent and no instructions.
    AtFirstTrial,
    Interrupted {
        answered: usize,
        replies: Vec<Reply>,
    },
    Ended(Ending),
}

impl Checkpoint {
    /// How many are behind a session that goes on, to trials and to questions.
    pub fn answers(&self) -> usize {
        match &self.position {
            Position::Interrupted { answered, replies } => answered + replies.len(),
            _ => 0,
        }
    }

    pub fn start(self) -> Session {
        let session = Session::new(self.script, self.participant, self.trials);
        match self.position {
            Position::BeforeConsent => session,
            Position::AfterConsent => session.consented(),
            Position::AtFirstTrial => session.at_first_trial(),
            Position::Interrupted { answered, replies } => session.resumed(answered, &replies),
            Position::Ended(ending) => session.ended(ending),
        }
    }
}
