//! Each text screen as data, so that a window and a web page can draw it without knowing which it is.

use serde::Serialize;

use crate::markdown::Paragraph;
use crate::{
    Cover, Ending, Event, Form, MAX_ANSWER_CHARACTERS, Notice, PlannedTrial, Role, Screen, Session,
    When, Word,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Page {
    /// It scrolls when it is long.
    pub body: Vec<Element>,
    /// Stays in view, above the buttons.
    pub footer: Vec<Element>,
    pub buttons: Vec<Button>,
    pub stacks_buttons: bool,
    pub is_centred: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Element {
    Title(String),
    Text(String),
    /// Small print.
    Hint(String),
    Prose(Vec<Paragraph>),
    /// Sends [`Event::Tick`], as its number key does.
    Statement {
        index: usize,
        text: String,
        is_ticked: bool,
    },
    /// A question.
    Prompt(String),
    /// Each with whether it is selected. They send [`Event::Select`], as their number keys do.
    Options {
        options: Vec<(String, bool)>,
        takes_several: bool,
    },
    /// The same on one row.
    Scale {
        labels: Vec<String>,
        selected: Option<usize>,
    },
    /// Sends [`Event::Type`].
    Field {
        answer: String,
        is_number: bool,
        limits: String,
        max_characters: usize,
    },
    /// A sentence that is set apart.
    Card(String),
    /// The same for something to write down.
    Keepsake {
        text: String,
        hint: String,
    },
    /// The address that leads back to this session. Only in a browser.
    OwnLink {
        /// The label of the button that copies it.
        copy: String,
        /// What that button says once it has.
        copied: String,
    },
    /// A box to match to a bank card. Only in a browser.
    CardGauge,
    /// In points.
    Gap(u8),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Button {
    pub label: String,
    pub event: Event,
    /// Enter presses it.
    pub is_main: bool,
    /// Escape presses it.
    pub is_cancel: bool,
    pub is_enabled: bool,
}

impl Page {
    pub fn new(body: Vec<Element>, buttons: Vec<Button>) -> Self {
        Self {
            body,
            buttons,
            ..Self::default()
        }
    }
}

impl Session {
    /// What to show; none during a trial and the blank before it, and when the session is over.
    pub fn page(&self) -> Option<Page> {
        Some(match (self.cover(), self.screen()) {
            (Some(Cover::Leaving { has_data }), _) => self.leaving_page(has_data),
            (Some(Cover::Paused), _) => self.notice(Word::PausedTitle, &[Word::PausedText], vec![]),
            (Some(Cover::TooSmall), _) => {
                self.notice(Word::PausedTitle, &[Word::TooSmallText], vec![])
            }
            (None, Screen::Introduction) => {
                self.reading_page(vec![prose(&self.script().introduction)])
            }
            (None, Screen::Consent) => self.consent_page(),
            (None, Screen::Question(index)) => self.question_page(index),
            (None, Screen::Notice(notice)) => self.notice_page(notice),
            (None, Screen::Farewell(ending)) => self.farewell_page(ending),
            (None, Screen::Fixation | Screen::Trial | Screen::Done) => return None,
        })
    }

    /// What stands above a trial: its number, or that it is for practice.
    pub fn progress_text(&self) -> String {
        let (answered, total) = self.progress();
        match self.trial().map(|trial| trial.role) {
            Some(Role::Practice) => self.word(Word::Practice),
            Some(Role::Example) => self.word(Word::Example),
            _ => self.count(answered + 1, total),
        }
    }

    /// The label of the button that ends a trial.
    pub fn confirm_text(&self) -> String {
        self.word(match self.trial().map(|trial| trial.role) {
            Some(Role::Example) => Word::Continue,
            _ => Word::Confirm,
        })
    }

    fn count(&self, number: usize, total: usize) -> String {
        let words = &self.script().words;
        words.fill(Word::Progress, &[("number", &number), ("total", &total)])
    }

    /// What stands under a trial: how long to wait, or how to answer.
    pub fn trial_hint(&self) -> String {
        let (words, left) = (&self.script().words, self.wait().as_secs_f64());
        match self.trial() {
            Some(trial) if left > 0.0 => {
                let is_example = trial.role == Role::Example;
                let word = if is_example {
                    Word::WaitForExample
                } else {
                    Word::Wait
                };
                words.fill(word, &[("seconds", &left.ceil())])
            }
            Some(trial) => trial.response.hint(self.selected(), words),
            None => String::new(),
        }
    }

    fn word(&self, word: Word) -> String {
        self.script().words.get(word).to_owned()
    }

    /// A title and its paragraphs.
    pub fn say(&self, title: Word, text: &[Word]) -> Vec<Element> {
        let text = text.iter().map(|&word| Element::Text(self.word(word)));
        [Element::Title(self.word(title))]
            .into_iter()
            .chain(text)
            .collect()
    }

    pub fn button(&self, label: Word, event: Event) -> Button {
        Button {
            label: self.word(label),
            is_main: matches!(event, Event::Continue | Event::Stay),
            is_cancel: event == Event::Stay,
            is_enabled: true,
            event,
        }
    }

    fn reading_page(&self, body: Vec<Element>) -> Page {
        Page::new(body, vec![self.button(Word::Continue, Event::Continue)])
    }

    /// A title, its paragraphs and its buttons. With no button, it is centred.
    pub fn notice(&self, title: Word, text: &[Word], buttons: Vec<Button>) -> Page {
        Page {
            is_centred: buttons.is_empty(),
            ..Page::new(self.say(title, text), buttons)
        }
    }

    fn leaving_page(&self, has_data: bool) -> Page {
        let leave = |label, keep| self.button(label, Event::Leave { keep });
        let mut buttons = vec![self.button(Word::Stay, Event::Stay)];
        let text = if has_data {
            buttons.extend([leave(Word::LeaveKeep, true), leave(Word::LeaveErase, false)]);
            Word::LeaveText
        } else {
            buttons.push(leave(Word::LeaveNow, false));
            Word::LeaveEarlyText
        };
        Page {
            stacks_buttons: true,
            ..self.notice(Word::LeaveTitle, &[text], buttons)
        }
    }

    /// Every statement must be ticked, and declining is as easy as agreeing.
    fn consent_page(&self) -> Page {
        let mut footer = vec![Element::Hint(self.word(Word::ConsentHint))];
        for (index, text) in self.script().statements.iter().cloned().enumerate() {
            footer.push(Element::Statement {
                index,
                text,
                is_ticked: self.ticked()[index],
            });
        }
        footer.push(Element::Gap(6));
        let agree = Button {
            is_enabled: !self.ticked().contains(&false),
            ..self.button(Word::Agree, Event::Continue)
        };
        Page {
            body: vec![prose(&self.script().consent)],
            footer,
            buttons: vec![agree, self.button(Word::Decline, Event::Decline)],
            ..Page::default()
        }
    }

    /// Enter never skips it.
    fn question_page(&self, index: usize) -> Page {
        let words = &self.script().words;
        let question = &self.script().questions[index];
        let answer = &self.answers()[index];
        let (form, run) = (&question.form, self.asked_with(index));
        let place = run.partition_point(|&other| other < index);
        let title = match question.when {
            When::Before => Some(words.get(Word::QuestionsTitle)),
            When::After => words.in_study_language(Word::ClosingTitle),
            When::EachTrialOf(_) => None,
        };
        let count = (run.len() > 1).then(|| self.count(place + 1, run.len()));
        let heading: Vec<_> = title.map(str::to_owned).into_iter().chain(count).collect();
        let mut body = vec![
            Element::Hint(heading.join(" · ")),
            Element::Prompt(question.prompt.clone()),
        ];
        let options = |takes_several| Element::Options {
            options: (0..)
                .zip(form.options())
                .map(|(option, text)| (text.clone(), form.is_selected(answer, option)))
                .collect(),
            takes_several,
        };
        let field = |limits| Element::Field {
            answer: answer.clone(),
            is_number: form.is_numeric(),
            limits,
            max_characters: MAX_ANSWER_CHARACTERS,
        };
        let is_accepted = form.accept(answer).is_some();
        let (input, hint) = match form {
            Form::Choice(_) => (options(false), Word::ChoiceHint),
            Form::Several(_) => (options(true), Word::SeveralHint),
            Form::Scale(labels) => (
                Element::Scale {
                    labels: labels.clone(),
                    selected: (0..labels.len()).find(|&point| form.is_selected(answer, point)),
                },
                Word::ChoiceHint,
            ),
            Form::Number { min, max } => (
                field(match (min, max) {
                    (Some(min), Some(max)) => format!("{min} – {max}"),
                    (Some(min), None) => format!("≥ {min}"),
                    (None, Some(max)) => format!("≤ {max}"),
                    (None, None) => String::new(),
                }),
                if is_accepted || answer.trim().is_empty() {
                    Word::NumberHint
                } else {
                    Word::NumberRefused
                },
            ),
            Form::Text => (
                field(format!(
                    "{} / {MAX_ANSWER_CHARACTERS}",
                    answer.chars().count()
                )),
                Word::TextHint,
            ),
        };
        let hints = [hint]
            .into_iter()
            .chain((!question.is_required).then_some(Word::QuestionsHint));
        let hints: Vec<_> = hints
            .filter_map(|word| words.in_study_language(word))
            .collect();
        body.extend([input, Element::Hint(hints.join(" "))]);
        body.retain(|element| *element != Element::Hint(String::new()));

        let mut buttons = vec![Button {
            is_enabled: is_accepted,
            ..self.button(Word::Continue, Event::Continue)
        }];
        let mut add = |word, symbol, event| {
            buttons.push(Button {
                label: words.in_study_language(word).unwrap_or(symbol).to_owned(),
                ..self.button(word, event)
            })
        };
        if !question.is_required {
            add(Word::Skip, "→", Event::Skip);
        }
        if place > 0 {
            add(Word::Back, "←", Event::Back);
        }
        Page::new(body, buttons)
    }

    fn notice_page(&self, notice: Notice) -> Page {
        let verdict = |is_correct| {
            if is_correct {
                Word::RightTitle
            } else {
                Word::WrongTitle
            }
        };
        self.reading_page(match notice {
            Notice::Instructions { practice, .. } => {
                let task = self
                    .trial()
                    .map_or(Word::ChoiceInstructions, PlannedTrial::instructions);
                match practice {
                    true => self.say(Word::PracticeTitle, &[task, Word::PracticeNote]),
                    false => self.say(Word::InstructionsTitle, &[task]),
                }
            }
            Notice::Begin
                if self
                    .trial()
                    .is_some_and(|trial| trial.kind.asks_which_is_real()) =>
            {
                self.say(Word::BeginTitle, &[Word::BeginDetectText])
            }
            Notice::Feedback { real, is_correct } => {
                let words = &self.script().words;
                let text = words.fill(Word::FeedbackText, &[("number", &(real + 1))]);
                vec![
                    Element::Title(self.word(verdict(is_correct))),
                    Element::Text(text),
                ]
            }
            Notice::FeedbackOnOne {
                is_real,
                is_correct,
            } => {
                let text = if is_real {
                    Word::WasReal
                } else {
                    Word::WasSimulated
                };
                self.say(verdict(is_correct), &[text])
            }
            Notice::Begin => self.say(Word::BeginTitle, &[Word::BeginText]),
            Notice::Rest => self.say(Word::RestTitle, &[Word::RestText]),
            Notice::Resume => self.say(Word::ResumeTitle, &[Word::ResumeText]),
        })
    }

    fn farewell_page(&self, ending: Ending) -> Page {
        let script = self.script();
        let body = match ending {
            Ending::NothingStored => self.say(Word::ThanksTitle, &[Word::NothingStored]),
            _ if script.debrief.is_empty() => self.say(Word::ThanksTitle, &[]),
            // Those who leave early are owed the debrief too.
            _ => vec![prose(&script.debrief)],
        };
        let card = match ending {
            Ending::NothingStored => None,
            Ending::Erased => Some(Element::Card(self.word(Word::Erased))),
            Ending::PartlyErased => Some(Element::Card(self.word(Word::PartlyErased))),
            Ending::Finished | Ending::Kept => Some(Element::Keepsake {
                text: script
                    .words
                    .fill(Word::YourId, &[("id", self.participant())]),
                hint: self.word(Word::YourIdNote),
            }),
        };
        Page {
            body,
            footer: card.into_iter().chain([Element::Gap(8)]).collect(),
            buttons: vec![self.button(Word::Finish, Event::Continue)],
            ..Page::default()
        }
    }
}

fn prose(paragraphs: &[Paragraph]) -> Element {
    Element::Prose(paragraphs.to_vec())
}
