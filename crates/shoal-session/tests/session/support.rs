//! Trials and questions made by hand, and a participant to steer.

use std::time::Duration;

use shoal_session::{
    Event, Form, Kind, ParticipantId, PlannedPanel, PlannedTrial, Question, Record, Response, Role,
    Screen, Script, Seen, Session, Vote, When, paragraphs,
};

pub(crate) const MS: Duration = Duration::from_millis(1);

/// A choice among three panels, which must be watched for a second.
pub(crate) fn choice() -> PlannedTrial {
    let panel = |level: &str| PlannedPanel {
        level: level.into(),
        stimulus: Default::default(),
    };
    PlannedTrial {
        index: 1,
        role: Role::Trial,
        kind: Kind::Choice,
        block: "separation".into(),
        factor: "separation".into(),
        condition: String::new(),
        clip: String::new(),
        repeat: 1,
        prompt: "Which?".into(),
        response: Response::Panel,
        min_view_seconds: 1.0,
        rest_before: false,
        seed: 7,
        start_tick: 0,
        look: Default::default(),
        real: None,
        feedback: false,
        ranges: String::new(),
        between: Vec::new(),
        panels: ["40", "20", "60"].map(panel).into(),
    }
}

/// A rating of one panel on four points.
pub(crate) fn rating() -> PlannedTrial {
    PlannedTrial {
        kind: Kind::Rating,
        response: Response::Scale(texts(&["No", "", "", "Yes"])),
        panels: choice().panels[..1].into(),
        ..choice()
    }
}

pub(crate) fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

pub(crate) fn question(id: &str, when: When, form: Form) -> Question {
    Question {
        id: id.into(),
        prompt: "?".into(),
        when,
        form,
        is_required: false,
    }
}

/// A session, and every record that it has asked to have saved.
pub(crate) struct Person {
    pub(crate) session: Session,
    pub(crate) records: Vec<Record>,
}

impl Person {
    pub(crate) fn new(mut trials: Vec<PlannedTrial>, questions: Vec<Question>) -> Self {
        for (trial, index) in trials.iter_mut().zip(1..) {
            trial.index = index;
        }
        let script = Script {
            words: Default::default(),
            introduction: paragraphs("# Welcome"),
            consent: paragraphs("# Consent"),
            debrief: Vec::new(),
            statements: texts(&["One", "Two", "Three"]),
            questions,
            fixation_seconds: 0.5,
        };
        Self {
            session: Session::new(script, ParticipantId::new("P001").unwrap(), trials),
            records: Vec::new(),
        }
    }

    /// Someone whose only trial has just appeared.
    pub(crate) fn at(trial: PlannedTrial) -> Self {
        let mut person = Self::new(vec![trial], Vec::new());
        person.play_to(Screen::Trial);
        person
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.session.handle(event);
        self.records.extend(self.session.unsaved().cloned());
        self.session.saved();
    }

    /// Waits until the screen takes input, and then sends the event.
    pub(crate) fn press(&mut self, event: Event) {
        self.session.advance(1_000 * MS, None);
        self.send(event);
    }

    pub(crate) fn confirm(&mut self) {
        self.send(Event::Confirm(Seen::default()));
    }

    /// Does something that leads on, and stops as soon as a new screen appears.
    pub(crate) fn step(&mut self) {
        match self.session.screen() {
            Screen::Consent => {
                (0..3).for_each(|statement| self.press(Event::Tick(statement)));
                self.press(Event::Continue);
            }
            Screen::Question(_) => self.press(Event::Skip),
            Screen::Fixation => {
                self.send(Event::StimulusReady);
                self.session.advance(500 * MS, None);
            }
            Screen::Trial => {
                self.press(Event::Select(1));
                self.confirm();
            }
            Screen::Introduction | Screen::Notice(_) | Screen::Farewell(_) | Screen::Done => {
                self.press(Event::Continue)
            }
        }
    }

    pub(crate) fn play_to(&mut self, screen: Screen) {
        for _ in 0..100 {
            if self.session.screen() == screen {
                return;
            }
            self.step();
        }
        panic!("{screen:?} never came");
    }

    pub(crate) fn votes(&self) -> Vec<Vote> {
        let confirmations = self.records.iter().filter_map(|record| match record {
            Record::Answer(confirmation) => Some(confirmation),
            _ => None,
        });
        (confirmations.zip(self.session.trials()))
            .map(|(confirmation, trial)| confirmation.vote(trial).unwrap())
            .collect()
    }

    /// The cells of the first vote in these columns.
    pub(crate) fn cells<const N: usize>(&self, names: [&str; N]) -> [String; N] {
        names.map(|name| {
            shoal_session::columns::named(name)
                .unwrap()
                .write(&self.votes()[0])
        })
    }
}
