//! One participant's session as a plain state machine: events and time in, screens and records out.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::reply::trial_of;
use crate::screens::{Cover, Ending, Event, Notice, Screen};
use crate::viewing::{FrameSetup, INPUT_GUARD, Playback, Viewing};
use crate::{
    Answer, Confirmation, MAX_ANSWER_CHARACTERS, ParticipantId, PlannedTrial, Record, Reply, Role,
    SLIDER_MAX, Script, unanswered,
};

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
    /// For each question, saved or not.
    answers: Vec<String>,
    stimulus_ready: bool,
    selected: Option<Answer>,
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

    /// Skips to just after consent.
    pub(crate) fn consented(mut self) -> Self {
        self.upcoming.clear();
        self.unsaved = Some(Record::Consent);
        self.saved();
        self
    }

    /// Skips to the fixation cross of its first trial.
    pub fn at_first_trial(mut self) -> Self {
        self.upcoming.clear();
        self.consented = true;
        self.show(Screen::Fixation);
        self
    }

    /// Skips to the last screen of a session that is over.
    pub(crate) fn ended(mut self, ending: Ending) -> Self {
        self.upcoming.clear();
        self.consented = true;
        self.show(Screen::Farewell(ending));
        self
    }

    /// Skips to where an interrupted session stopped.
    pub fn resumed(mut self, answered: usize, replies: &[Reply]) -> Self {
        (self.answered, self.consented) = (answered, true);
        self.upcoming = VecDeque::from([Screen::Notice(Notice::Resume)]);
        for index in 0..self.answers.len() {
            let own = self.reply(index, String::new());
            let given = replies
                .iter()
                .rfind(|reply| (&reply.question, reply.trial) == (&own.question, own.trial));
            self.answers[index] = given.unwrap_or(&own).answer.clone();
        }
        self.queue(replies, None, true);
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

    /// The same for a trial with videos, whose played time is the trial's.
    pub fn advance_with_videos(
        &mut self,
        elapsed: Duration,
        setup: FrameSetup,
        playback: Playback,
    ) {
        let (is_in_trial, before) = (self.screen == Screen::Trial, self.viewing.stimulus);
        if is_in_trial && playback.is_stalled {
            self.on_screen += elapsed;
            self.viewing.paused += elapsed;
            return;
        }
        self.advance(elapsed, Some(setup));
        if is_in_trial {
            self.viewing.follow(before, playback);
        }
    }

    /// Takes a record that a copy of this session has made in a browser, to be saved as its own.
    pub fn adopt(&mut self, record: Record) {
        self.upcoming.clear();
        self.unsaved = Some(record);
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
            Event::Restart if in_trial || self.screen == Screen::Fixation => {
                (self.stimulus_ready, self.selected, self.viewing) =
                    (false, None, Viewing::default());
                self.show(Screen::Fixation);
            }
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
            (Screen::Question(index), event) => self.answer_question(index, event),
            (Screen::Trial, Event::Select(index)) if self.wait().is_zero() => {
                let answer = self.trial().and_then(|trial| trial.answer(index));
                self.selected = answer.or(self.selected.take());
            }
            (Screen::Trial, Event::Slide { panel, to }) => self.slide(panel, |_| to),
            (Screen::Trial, Event::Nudge { panel, by }) => self.slide(panel, |value| {
                value.unwrap_or(SLIDER_MAX / 2).saturating_add_signed(by)
            }),
            (Screen::Trial, Event::Confirm(seen)) => {
                self.unsaved = self.complete_answer().map(|answer| {
                    Record::Answer(Confirmation::new(&answer, self.viewing.clone(), seen))
                });
            }
            (Screen::Farewell(_), Event::Continue) => self.show(Screen::Done),
            _ => {}
        }
    }

    fn slide(&mut self, panel: usize, moved: impl FnOnce(Option<u8>) -> u8) {
        if let Some(Answer::Sliders(mut values)) = self.open_answer()
            && let Some(value) = values.get_mut(panel)
        {
            *value = Some(moved(*value).min(SLIDER_MAX));
            self.selected = Some(Answer::Sliders(values));
        }
    }

    /// The answer as far as it has been given. None while the trial must still be watched.
    fn open_answer(&self) -> Option<Answer> {
        let answer = (self.selected.clone()).or_else(|| self.trial()?.blank_answer());
        answer.filter(|_| self.wait().is_zero())
    }

    /// The answer that confirming would give, if the trial can be confirmed now.
    pub fn complete_answer(&self) -> Option<Answer> {
        self.open_answer().filter(Answer::is_complete)
    }

    fn answer_question(&mut self, index: usize, event: Event) {
        let (question, answer) = (&self.script.questions[index], &mut self.answers[index]);
        match event {
            Event::Type(text) if question.form.options().is_empty() => {
                *answer = text.chars().take(MAX_ANSWER_CHARACTERS).collect()
            }
            Event::Select(option) => {
                if let Some(changed) = question.form.select(answer, option) {
                    *answer = changed;
                }
            }
            Event::Continue => {
                let accepted = question.form.accept(answer);
                self.unsaved = accepted.map(|answer| Record::Reply(self.reply(index, answer)));
            }
            Event::Skip if !question.is_required => {
                answer.clear();
                self.unsaved = Some(Record::Reply(self.reply(index, String::new())));
            }
            Event::Back => {
                let run = self.asked_with(index);
                if let Some(earlier) = run.into_iter().rfind(|&other| other < index) {
                    self.upcoming.push_front(self.screen);
                    self.show(Screen::Question(earlier));
                }
            }
            _ => {}
        }
    }

    fn reply(&self, index: usize, answer: String) -> Reply {
        let question = &self.script.questions[index];
        Reply {
            question: question.id.clone(),
            trial: trial_of(question, &self.trials, self.answered),
            answer,
            is_pasted: false,
        }
    }

    /// The questions that are asked in one run with this one.
    pub(crate) fn asked_with(&self, index: usize) -> Vec<usize> {
        let questions = &self.script.questions;
        (0..questions.len())
            .filter(|&other| questions[other].when == questions[index].when)
            .collect()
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
            Some(Record::Reply(_)) => {}
            Some(Record::Consent) => {
                self.consented = true;
                self.queue(&[], None, false);
            }
            Some(Record::Answer(_)) => {
                let feedback = self.feedback();
                self.answered += 1;
                self.answers.fill(String::new());
                self.queue(&[], feedback, false);
            }
        }
        self.next_screen();
    }

    /// What the participant is told of the selected answer, if the trial tells them anything.
    fn feedback(&self) -> Option<Notice> {
        let trial = self.trial().filter(|trial| trial.feedback)?;
        let (is_correct, real) = (trial.is_correct(self.selected()?)?, trial.real_panel());
        Some(match trial.panels.len() {
            1 => Notice::FeedbackOnOne {
                is_real: real.is_some(),
                is_correct,
            },
            _ => Notice::Feedback {
                real: real?,
                is_correct,
            },
        })
    }

    /// Takes back "erased", where a copy may remain.
    pub fn copies_remain(&mut self) {
        if self.screen == Screen::Farewell(Ending::Erased) {
            self.screen = Screen::Farewell(Ending::PartlyErased);
        }
    }

    /// Lines up the screens as far as the next trial, or the end.
    fn queue(&mut self, replies: &[Reply], feedback: Option<Notice>, resuming: bool) {
        let questions = &self.script.questions;
        let due = unanswered(questions, &self.trials, self.answered, replies);
        // Feedback would sway what is said about the trial.
        let (about_trial, others) =
            due.split_at(due.partition_point(|&index| questions[index].is_about_trials()));
        self.upcoming
            .extend(about_trial.iter().copied().map(Screen::Question));
        self.upcoming.extend(feedback.map(Screen::Notice));
        self.upcoming
            .extend(others.iter().copied().map(Screen::Question));
        (self.stimulus_ready, self.selected, self.viewing) = (false, None, Viewing::default());
        let (done, [next, ..]) = self.trials.split_at(self.answered) else {
            return self.upcoming.push_back(Screen::Farewell(Ending::Finished));
        };
        let is_new_task = next.role != Role::Attention
            && !done.iter().any(|trial| {
                trial.role != Role::Attention && trial.instructions() == next.instructions()
            });
        let instructions = Notice::Instructions {
            kind: next.kind,
            practice: next.role == Role::Practice,
        };
        let rests = next.rest_before && !resuming && !done.is_empty();
        let follows_practice = done.last().is_some_and(|last| last.role == Role::Practice);
        let notices = [
            rests.then_some(Notice::Rest),
            (is_new_task || resuming).then_some(instructions),
            follows_practice.then_some(Notice::Begin),
        ];
        self.upcoming
            .extend(notices.into_iter().flatten().map(Screen::Notice));
        self.upcoming.push_back(Screen::Fixation);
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

    /// Learns what a page is only told once its record is saved: which panel of the trial was real,
    /// and the participant's id. Call it before [`Self::saved`].
    pub fn reveal(&mut self, real_panel: Option<usize>, participant: Option<ParticipantId>) {
        if let Some(trial) = self.trials.get_mut(self.answered)
            && let Some(panel) = real_panel.and_then(|panel| trial.panels.get_mut(panel))
        {
            panel.level = trial.real.clone().unwrap_or_default();
        }
        if let Some(participant) = participant {
            self.participant = participant;
        }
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

    /// All of them, in order.
    pub fn trials(&self) -> &[PlannedTrial] {
        &self.trials
    }

    /// The trial on screen, or the next one.
    pub fn trial(&self) -> Option<&PlannedTrial> {
        self.trials.get(self.answered)
    }

    /// How many trials are answered, practice included.
    pub fn answered(&self) -> usize {
        self.answered
    }

    /// Trials answered and trials in all, leaving practice and examples out.
    pub fn progress(&self) -> (usize, usize) {
        let count = |trials: &[PlannedTrial]| {
            let counted = trials.iter().filter(|trial| trial.role.is_counted());
            counted.count()
        };
        (count(&self.trials[..self.answered]), count(&self.trials))
    }

    /// How much longer the trial must be watched.
    pub fn wait(&self) -> Duration {
        let least = self.trial().map(PlannedTrial::least_viewing);
        least
            .unwrap_or_default()
            .saturating_sub(self.viewing.stimulus)
    }

    /// The trial's clock and quality so far.
    pub fn viewing(&self) -> &Viewing {
        &self.viewing
    }

    /// The answer that is selected but not confirmed.
    pub fn selected(&self) -> Option<&Answer> {
        self.selected.as_ref()
    }

    /// Which statements of consent are ticked.
    pub fn ticked(&self) -> &[bool] {
        &self.ticked
    }

    /// What is selected or typed for each question.
    pub fn answers(&self) -> &[String] {
        &self.answers
    }
}
