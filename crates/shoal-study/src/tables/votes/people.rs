//! The participants met so far.

use std::collections::HashMap;
use std::sync::Arc;

use super::Participant;
use super::columns::Columns;
use crate::Problem;
use crate::tables::cell::{Row, quoted};
use crate::tables::label::folded;

const MAX_QUESTIONS: usize = 1_000;

#[derive(Default)]
pub(super) struct People {
    pub(super) list: Vec<Participant>,
    pub(super) questions: Vec<String>,
    index: HashMap<Box<str>, u32>,
    /// The input in which each was first met.
    first_source: Vec<u32>,
    /// The question of each of the current input's background columns.
    asked: Vec<usize>,
    /// Each answer as first written.
    answers: HashMap<(usize, String), Arc<str>>,
    last: Option<u32>,
}

impl People {
    pub(super) fn begin(&mut self, columns: &Columns) {
        self.asked.clear();
        for (id, _) in columns.background.iter().take(MAX_QUESTIONS) {
            let known = self.questions.iter().position(|known| known == id);
            self.asked.push(known.unwrap_or(self.questions.len()));
            self.questions.extend(known.is_none().then(|| id.clone()));
        }
    }

    /// Takes what the row says of its participant, and returns their index.
    pub(super) fn meet(
        &mut self,
        row: &Row<'_>,
        columns: &Columns,
        source: u32,
        selected: Option<&str>,
    ) -> Result<u32, Problem> {
        let id = row.label(columns.participant)?;
        // One person's rows usually stand together.
        let index = self
            .last
            .filter(|&last| self.list[last as usize].id == id)
            .unwrap_or_else(|| {
                *self.index.entry(folded(id).into()).or_insert_with(|| {
                    self.list.push(Participant {
                        id: id.to_owned(),
                        ..Participant::default()
                    });
                    self.first_source.push(source);
                    self.list.len() as u32 - 1
                })
            });
        self.last = Some(index);
        let person = &mut self.list[index as usize];
        if let Some(status) = row.given(columns.session_status) {
            // An export made during a session says unfinished, and a later one finished.
            person.finished = person
                .finished
                .max(Some(status.eq_ignore_ascii_case("finished")));
        }
        // A second input that holds this person holds copies of their rows.
        if let Some(passed) = row
            .flag(columns.attention_passed)?
            .filter(|_| self.first_source[index as usize] == source)
        {
            person.attention_checks += 1;
            person.failed_attention += u32::from(!passed);
        }
        for (&question, (name, column)) in self.asked.iter().zip(&columns.background) {
            let Some(answer) = row.given(*column) else {
                continue;
            };
            match person.answer(question) {
                Some(known)
                    if known == answer
                        || selected != Some(name)
                        || folded(known) == folded(answer) => {}
                Some(known) => {
                    let fault =
                        format!("but an earlier row of {} has {}", quoted(id), quoted(known));
                    return Err(row.bad_cell(*column, &fault, "A report is split by something that is the same in all of a participant's rows."));
                }
                None => {
                    let answer = self
                        .answers
                        .entry((question, folded(answer).into_owned()))
                        .or_insert_with(|| answer.into());
                    if person.background.len() <= question {
                        person.background.resize(question + 1, None);
                    }
                    person.background[question] = Some(Arc::clone(answer));
                }
            }
        }
        Ok(index)
    }

    /// The participants in order of id, and the new index of each, so that row order changes no result.
    pub(super) fn sorted(self) -> (Vec<Participant>, Vec<u32>) {
        let Self {
            mut list, index, ..
        } = self;
        let mut order: Vec<(Box<str>, u32)> = index.into_iter().collect();
        order.sort_unstable();
        let mut new_index = vec![0; list.len()];
        let people = order.iter().zip(0..).map(|(&(_, old), new)| {
            new_index[old as usize] = new;
            std::mem::take(&mut list[old as usize])
        });
        (people.collect(), new_index)
    }
}
