//! A session as a participant would have it, with no results folder behind it.

use std::sync::Arc;

use shoal_session::{
    Checkpoint, DrawnSize, Event, INPUT_GUARD, ParticipantId, PlannedTrial, Position, Screen,
    Session,
};
use shoal_study::experiment::Experiment;
use shoal_study::outline::example_session;

use super::action::Action;
use super::screens;
use super::trial_stage::TrialStage;
use crate::flow::Flow;
use crate::theme::Style;
use crate::window::{Frame, Program, Wishes};

pub(crate) struct TryOut {
    session: Session,
    is_whole: bool,
    font: Option<Arc<Vec<u8>>>,
    stage: TrialStage,
    drawn: Option<DrawnSize>,
    actions: Vec<Action>,
}

impl TryOut {
    /// Of just these trials and what is asked about them, or else of a whole session.
    pub(crate) fn session(
        experiment: &Experiment,
        trials: Option<Vec<PlannedTrial>>,
    ) -> Checkpoint {
        let (mut script, is_whole) = (experiment.script(), trials.is_none());
        script
            .questions
            .retain(|question| is_whole || question.is_about_trials());
        Checkpoint {
            script,
            participant: ParticipantId::new("TRY-OUT").expect("it is a plain word"),
            trials: trials.unwrap_or_else(|| example_session(experiment, 1)),
            position: if is_whole {
                Position::BeforeConsent
            } else {
                Position::AtFirstTrial
            },
        }
    }

    pub(crate) fn new(experiment: &Experiment, start: Checkpoint) -> Self {
        let is_whole = start.position == Position::BeforeConsent;
        let mut session = Session::new(start.script, start.participant, start.trials);
        if !is_whole {
            // Past consent, and the notice that the session goes on.
            session = session.resumed(0, &[]);
            session.advance(INPUT_GUARD, None);
            session.handle(Event::Continue);
        }
        let font = experiment.read_font().ok().flatten().map(Arc::new);
        Self {
            session,
            is_whole,
            font,
            stage: TrialStage::default(),
            drawn: None,
            actions: Vec::new(),
        }
    }
}

impl Program for TryOut {
    fn update(&mut self, frame: &Frame) -> Flow {
        for action in std::mem::take(&mut self.actions) {
            match (action, self.stage.seen(self.drawn)) {
                (Action::Send(Event::AskToLeave), _) => return Flow::Quit,
                (Action::Send(event), _) => self.session.handle(event),
                (Action::Confirm, Some(seen)) => self.session.handle(Event::Confirm(seen)),
                (Action::Confirm | Action::Request(_), _) => {}
            }
            self.session.saved();
        }
        self.session.advance(frame.elapsed, None);
        if self.stage.follow(Some(&self.session)) {
            self.session.handle(Event::StimulusReady);
        }
        let screen = self.session.screen();
        Flow::quit_if(
            frame.close_requested
                || screen == Screen::Done
                || (!self.is_whole && matches!(screen, Screen::Farewell(_))),
        )
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        if crate::ui::pressed(ui, egui::Key::Escape) {
            self.actions.push(Action::Send(Event::AskToLeave));
        }
        let badge = Some("A try-out: nothing is stored. Esc returns to the editor.");
        let (stage, actions) = (&self.stage, &mut self.actions);
        self.drawn = screens::show(ui, &self.session, stage, badge, actions).or(self.drawn);
    }

    fn wishes(&self) -> Wishes {
        Wishes {
            style: Style::Participant(self.font.clone()),
            ..Wishes::titled("try-out")
        }
    }

    fn describe(&self) -> String {
        format!("TryOut {}", screens::describe(&self.session))
    }
}
