//! The answers to questions, in words and tables.

use shoal_session::{Form, When};

use super::{MAX_IN_SENTENCE, Questions, Summary};
use crate::document::number::{self, counted, trimmed, two_places, whole_percent};
use crate::document::{Document, Item, Table, apa, list};

const MAX_ROWS: usize = 20;
const MAX_CHARACTERS: usize = 160;
/// Where the question's type is unknown, a longer answer is taken for a comment.
const MAX_LABEL: usize = 30;

impl Questions {
    /// Sentences that go on from the size of the sample.
    pub(in crate::votes) fn sample(&self) -> String {
        self.0
            .iter()
            .filter(|one| one.fits_methods() && one.answered > 0)
            .map(Summary::sentence)
            .collect()
    }

    pub(in crate::votes) fn write(&self, document: &mut Document) {
        self.0
            .iter()
            .filter(|one| !one.fits_methods())
            .for_each(|one| one.write(document));
    }
}

impl Summary {
    fn form(&self) -> Option<&Form> {
        self.form.as_ref()
    }

    /// Whether it describes the sample, in few words.
    fn fits_methods(&self) -> bool {
        let is_short = self.numbers.is_some()
            || self.counts.len() <= MAX_IN_SENTENCE
                && self.form().map_or(
                    self.counts
                        .iter()
                        .all(|one| one.0.chars().count() <= MAX_LABEL),
                    |form| *form != Form::Text,
                );
        is_short
            && self.withheld == 0
            && !self.is_about_trials
            && self
                .question
                .as_ref()
                .is_none_or(|one| one.when == When::Before)
    }

    fn spread(&self) -> Option<String> {
        let (mean, deviation, [low, high]) = self.numbers?;
        if low == high {
            return Some(format!("were all {low}"));
        }
        let deviation =
            deviation.map(|value| format!(", {}", apa::equals("SD", trimmed(value, 2))));
        Some(format!(
            "ran from {low} to {high} ({}{})",
            apa::equals("M", trimmed(mean.value, 2)),
            deviation.unwrap_or_default()
        ))
    }

    fn sentence(&self) -> String {
        let chosen = self
            .counts
            .iter()
            .filter(|one| one.1 > 0)
            .map(|(answer, count)| format!("{answer} ({count})"));
        let answers = self
            .spread()
            .unwrap_or_else(|| format!("were {}", list(chosen)));
        let rest = match self.asked - self.answered {
            0 => String::new(),
            unanswered => format!("; {unanswered} did not answer"),
        };
        format!(
            " Their answers on {} {answers}{rest}.",
            self.id.replace('_', " ")
        )
    }

    fn write(&self, document: &mut Document) {
        let title = self.question.as_ref().map_or(self.id.clone(), |one| {
            format!("“{}” ({})", one.prompt, one.id)
        });
        let mut note = match self.is_about_trials {
            true => format!(
                "Answered after {} of {}.",
                self.answered,
                counted(self.asked, "analysed trial")
            ),
            false => format!(
                "Answered by {} of {}.",
                self.answered,
                counted(self.asked, "participant")
            ),
        };
        if let Some(spread) = self.spread() {
            note += &format!(
                " The answers {spread}{}.",
                if self.is_about_trials {
                    ", with each person weighing the same"
                } else {
                    ""
                }
            );
        }
        if self.withheld > 0 {
            let why = match self.form() {
                Some(Form::Text) => "typed answer",
                _ => "rare or typed answer",
            };
            note += &format!(
                " This report leaves out {}, which could identify someone. The option --typed-answers prints them.",
                counted(self.withheld, why)
            );
        }
        let is_listed = self.form().is_some_and(|form| !form.options().is_empty());
        let mut rows = self.counts.clone();
        if !is_listed && rows.len() > MAX_ROWS {
            rows.sort_by_key(|row| std::cmp::Reverse(row.1));
            rows.truncate(MAX_ROWS);
            if self.numbers.is_none() {
                note += &format!(
                    " These are {MAX_ROWS} of {} different answers. The export has them all.",
                    self.counts.len()
                );
            }
        }
        let label = |answer: &String| match self.form() {
            Some(Form::Scale(labels)) => format!(
                "{answer} {}",
                answer
                    .parse()
                    .ok()
                    .and_then(|point: usize| labels.get(point.checked_sub(1)?))
                    .map_or("", String::as_str)
            ),
            _ if answer.chars().count() > MAX_CHARACTERS => {
                answer.chars().take(MAX_CHARACTERS).chain(['…']).collect()
            }
            _ => answer.clone(),
        };
        if self.answered == self.withheld || self.numbers.is_some() && !is_listed {
            document
                .questions
                .push(Item::Paragraph(format!("{title}: {note}")));
        } else {
            let table = Table::new(title)
                .words("Answer", rows.iter().map(|row| label(&row.0)))
                .numbers("Times", rows.iter().map(|row| row.1))
                .numbers(
                    "Share",
                    rows.iter()
                        .map(|row| whole_percent(row.1 as f64 / self.answered as f64)),
                );
            document.questions.push(table.note(note).into());
        }
        if self.by_vote.len() > 1 {
            let table = Table::new(format!("The answers on {}, by the trial's vote", self.id))
                .words("Vote", self.by_vote.iter().map(|row| &row.0))
                .numbers("Answers", self.by_vote.iter().map(|row| row.1))
                .numbers(
                    format!("Mean [{}]", document.interval),
                    self.by_vote
                        .iter()
                        .map(|row| number::with_limits(row.2, two_places)),
                );
            document.questions.push(table.into());
        }
    }
}
