//! One participant's session as a plain state machine: events and time in, screens and records out.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::screens::{Cover, Ending, Event, Notice, Screen};
use crate::viewing::{FrameSetup, INPUT_GUARD, Viewing};
use crate::{Answer, ParticipantId, PlannedTrial, Record, Role, Script};

/// The most characters of a typed background answer.
pub const MAX_ANSWER_CHARACTERS: usize = 2_000;

/// The state of a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    script: Script,
    participant: ParticipantId,
    trials: Vec<PlannedTrial>,
    answered: usize,
    screen: Screen,
    /// The screens to pass before the next trial.
    upcoming: VecDeque<Screen>,
    /// Time since the screen, or its cover, last changed.
    on_screen: Duration,
    unsaved: Option<Record>,
    leaving: bool,
    focused: bool,
    panels_fit: bool,
    consented: bool,
    ticked: Vec<bool>,
    answers: Vec<String>,
    stimulus_ready: bool,
    selected: Option<usize>,
    viewing: Viewing,
}

impl Session {
    pub fn new(script: Script, participant: ParticipantId, trials: Vec<PlannedTrial>) -> Self {
        Self {
            participant,
            trials,
            answered: 0,
            screen: Screen::Introduction,
            upcoming: VecDeque::from([Screen::Consent]),
            on_screen: Duration::ZERO,
            unsaved: None,
            leaving: false,
            focused: true,
            panels_fit: true,
            consented: false,
            ticked: vec![false; script.statements.len()],
            answers: vec![String::new(); script.questions.len()],
            stimulus_ready: false,
            selected: None,
            viewing: Viewing::default(),
            script,
        }
    }

    /// Skips to where an interrupted session stopped.
    pub fn resumed(mut self, answered: usize, background_given: bool) -> Self {
        (self.answered, self.consented) = (answered, true);
        self.upcoming = VecDeque::from([Screen::Notice(Notice::Resume)]);
        self.queue_trial(!background_given && answered == 0, true);
        self.next_screen();
        self
    }

    /// Lets time pass. A window calls this once a frame, and says how it shows it.
    pub fn advance(&mut self, elapsed: Duration, setup: Option<FrameSetup>) {
        self.on_screen += elapsed;
        let is_covered = self.cover().is_some() || self.unsaved.is_some();
        match self.screen {
            Screen::Trial if is_covered => self.viewing.paused += elapsed,
            Screen::Trial => self.viewing.advance(elapsed, setup),
            Screen::Fixation
                if !is_covered
                    && self.stimulus_ready
                    && self.on_screen.as_secs_f64() >= self.script.fixation_seconds =>
            {
                self.show(Screen::Trial);
            }
            _ => {}
        }
    }

    /// Takes an event, and ignores one that does not belong to this moment.
    pub fn handle(&mut self, event: Event) {
        let in_trial = self.screen == Screen::Trial;
        match event {
            Event::Focus(focused) if focused != self.focused => {
                self.focused = focused;
                if in_trial && !focused {
                    self.viewing.lose_focus();
                }
                self.on_screen = Duration::ZERO;
            }
            Event::Resized => self.viewing.resizes += u32::from(in_trial),
            Event::PanelsFit(fit) if fit != self.panels_fit => {
                (self.panels_fit, self.on_screen) = (fit, Duration::ZERO);
            }
            Event::StimulusReady => self.stimulus_ready = true,
            _ if self.unsaved.is_some() => {}
            Event::AskToLeave if self.can_leave() && !self.leaving => self.set_leaving(true),
            _ if !self.takes_input() => {}
            Event::Stay if self.leaving => self.set_leaving(false),
            Event::Leave { keep } if self.leaving => self.leave(keep),
            event if self.cover().is_none() => self.act(event),
            _ => {}
        }
    }

    fn act(&mut self, event: Event) {
        match (self.screen, event) {
            (Screen::Introduction | Screen::Notice(_), Event::Continue) => self.next_screen(),
            (Screen::Consent, Event::Tick(statement)) if statement < self.ticked.len() => {
                self.ticked[statement] ^= true
            }
            (Screen::Consent, Event::Continue) if !self.ticked.contains(&false) => {
                self.unsaved = Some(Record::Consent)
            }
            (Screen::Consent, Event::Decline) => self.show(Screen::Farewell(Ending::NothingStored)),
            (Screen::Questions, Event::Answer(question, text)) if question < self.answers.len() => {
                self.answers[question] = text.chars().take(MAX_ANSWER_CHARACTERS).collect();
            }
            (Screen::Questions, Event::Continue) => {
                let answers = self.script.questions.iter().zip(&self.answers);
                self.unsaved = Some(Record::Background(
                    answers
                        .map(|(question, answer)| (question.id.clone(), answer.trim().to_owned()))
                        .collect(),
                ));
            }
            (Screen::Trial, Event::Select(answer))
                if self.wait().is_zero()
                    && self
                        .trial()
                        .is_some_and(|trial| answer < trial.selectable()) =>
            {
                self.selected = Some(answer);
            }
            (Screen::Trial, Event::Confirm(seen)) => {
                self.unsaved = self.selected.map(|selected| {
                    Record::Answer(Answer {
                        selected,
                        viewing: self.viewing.clone(),
                        seen,
                    })
                });
            }
            (Screen::Farewell(_), Event::Continue) => self.show(Screen::Done),
            _ => {}
        }
    }

    fn set_leaving(&mut self, leaving: bool) {
        self.leaving = leaving;
        self.on_screen = Duration::ZERO;
    }

    fn leave(&mut self, keep: bool) {
        self.set_leaving(false);
        match self.screen {
            _ if !self.consented => self.show(Screen::Farewell(Ending::NothingStored)),
            Screen::Farewell(_) if keep => self.show(Screen::Done),
            _ => self.unsaved = Some(if keep { Record::Left } else { Record::Erase }),
        }
    }

    /// What must be saved before anything else happens.
    pub fn unsaved(&self) -> Option<&Record> {
        self.unsaved.as_ref()
    }

    /// Goes on, now that the record is on disk.
    pub fn saved(&mut self) {
        match self.unsaved.take() {
            None => return,
            Some(Record::Left) => return self.show(Screen::Farewell(Ending::Kept)),
            Some(Record::Erase) => return self.show(Screen::Farewell(Ending::Erased)),
            Some(Record::Background(_)) => {}
            Some(Record::Consent) => {
                self.consented = true;
                self.queue_trial(true, false);
            }
            Some(Record::Answer(answer)) => {
                if let Some(real) = self
                    .trial()
                    .filter(|trial| trial.feedback)
                    .and_then(PlannedTrial::real_panel)
                {
                    let is_correct = answer.selected == real;
                    self.upcoming
                        .push_back(Screen::Notice(Notice::Feedback { real, is_correct }));
                }
                self.answered += 1;
                self.queue_trial(false, false);
            }
        }
        self.next_screen();
    }

    /// Takes back "erased", where a copy may remain.
    pub fn copies_remain(&mut self) {
        if self.screen == Screen::Farewell(Ending::Erased) {
            self.screen = Screen::Farewell(Ending::PartlyErased);
        }
    }

    fn queue_trial(&mut self, ask_questions: bool, resuming: bool) {
        (self.stimulus_ready, self.selected, self.viewing) = (false, None, Viewing::default());
        let (done, [next, ..]) = self.trials.split_at(self.answered) else {
            return self.upcoming.push_back(Screen::Farewell(Ending::Finished));
        };
        let is_new_task = next.role != Role::Attention
            && !done
                .iter()
                .any(|trial| trial.role != Role::Attention && trial.kind == next.kind);
        let instructions = Notice::Instructions {
            kind: next.kind,
            practice: next.role == Role::Practice,
        };
        let screens = [
            (
                Screen::Questions,
                ask_questions && !self.script.questions.is_empty(),
            ),
            (
                Screen::Notice(Notice::Rest),
                next.rest_before && !resuming && !done.is_empty(),
            ),
            (Screen::Notice(instructions), is_new_task || resuming),
            (
                Screen::Notice(Notice::Begin),
                done.last()
                    .is_some_and(|trial| trial.role == Role::Practice),
            ),
            (Screen::Fixation, true),
        ];
        self.upcoming.extend(
            screens
                .into_iter()
                .filter_map(|(screen, wanted)| wanted.then_some(screen)),
        );
    }

    fn next_screen(&mut self) {
        let next = self.upcoming.pop_front().unwrap_or(Screen::Done);
        self.show(next);
    }

    fn show(&mut self, screen: Screen) {
        self.screen = screen;
        self.on_screen = Duration::ZERO;
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    /// Whose session it is.
    pub fn participant(&self) -> &ParticipantId {
        &self.participant
    }

    /// What to draw, unless it is covered.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// What hides the screen, if anything.
    pub fn cover(&self) -> Option<Cover> {
        if self.leaving {
            Some(Cover::Leaving {
                has_data: self.consented,
            })
        } else if !self.focused && matches!(self.screen, Screen::Fixation | Screen::Trial) {
            Some(Cover::Paused)
        } else {
            (!self.panels_fit && self.screen == Screen::Trial).then_some(Cover::TooSmall)
        }
    }

    /// Whether the screen has been up for [`INPUT_GUARD`].
    pub fn takes_input(&self) -> bool {
        self.on_screen >= INPUT_GUARD
    }

    /// False once the participant has already left.
    pub fn can_leave(&self) -> bool {
        !matches!(
            self.screen,
            Screen::Done
                | Screen::Farewell(Ending::Erased | Ending::PartlyErased | Ending::NothingStored)
        )
    }

    /// The trial on screen, or the next one.
    pub fn trial(&self) -> Option<&PlannedTrial> {
        self.trials.get(self.answered)
    }

    /// How many trials are answered, practice included.
    pub fn answered(&self) -> usize {
        self.answered
    }

    /// Trials answered and trials in all, leaving practice out.
    pub fn progress(&self) -> (usize, usize) {
        let count = |trials: &[PlannedTrial]| {
            trials
                .iter()
                .filter(|trial| trial.role != Role::Practice)
                .count()
        };
        (count(&self.trials[..self.answered]), count(&self.trials))
    }

    /// How much longer the trial must be watched.
    pub fn wait(&self) -> Duration {
        let least = self
            .trial()
            .and_then(|trial| Duration::try_from_secs_f64(trial.min_view_seconds).ok());
        least
            .unwrap_or_default()
            .saturating_sub(self.viewing.stimulus)
    }

    /// The trial's clock and quality so far.
    pub fn viewing(&self) -> &Viewing {
        &self.viewing
    }

    /// The answer that is selected but not confirmed.
    pub fn selected(&self) -> Option<usize> {
        self.selected
    }

    /// Which statements of consent are ticked.
    pub fn ticked(&self) -> &[bool] {
        &self.ticked
    }

    /// The background answers so far; empty where none is given.
    pub fn answers(&self) -> &[String] {
        &self.answers
    }
}
