//! The flocks of the trial on screen. They settle on another thread, behind the fixation mark.

use std::thread::{self, JoinHandle};

use shoal_base::Problem;
use shoal_session::{DrawnSize, ParticipantId, Screen, Seen, Session};
use shoal_view::Stage;

use crate::ui::panels;

#[derive(Default)]
pub(super) struct TrialStage {
    /// Whose trial this is, and which.
    trial: Option<(ParticipantId, usize)>,
    settling: Option<JoinHandle<Result<Stage, Problem>>>,
    stage: Option<Result<Stage, Problem>>,
}

impl TrialStage {
    /// Keeps up with the session. True while the session waits for flocks that are ready.
    pub(super) fn follow(&mut self, session: Option<&Session>) -> bool {
        let Some((session, trial)) = session.and_then(|session| Some((session, session.trial()?)))
        else {
            *self = Self::default();
            return false;
        };
        let wanted = Some((session.participant().clone(), trial.index));
        if self.trial != wanted {
            let trial = trial.clone();
            *self = Self {
                trial: wanted,
                settling: Some(thread::spawn(move || panels::load_trial(&trial))),
                stage: None,
            };
        }
        if let Some(settled) = self.settling.take_if(|settling| settling.is_finished()) {
            let stage = settled.join();
            self.stage = Some(stage.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        let Some(Ok(stage)) = &mut self.stage else {
            return false;
        };
        stage.advance_to(session.viewing().stimulus.as_secs_f64());
        session.screen() == Screen::Fixation
    }

    pub(super) fn stage(&self) -> Option<&Stage> {
        self.stage.as_ref()?.as_ref().ok()
    }

    /// Why the trial cannot be shown, which only an image that was lost after consent can bring about.
    pub(super) fn problem(&self) -> Option<&Problem> {
        self.stage.as_ref()?.as_ref().err()
    }

    /// The state that was last drawn.
    pub(super) fn seen(&self, size: Option<DrawnSize>) -> Option<Seen> {
        self.stage().map(|stage| Seen {
            end_tick: stage.tick(),
            hash_tick: stage.tick(),
            state_hash: stage.state_hash(),
            size,
            tanks: None,
        })
    }
}
