//! `--by`: the participants, sorted by their answer to one question.

use std::collections::BTreeSet;

use shoal_base::Problem;

use super::Context;
use super::dataset::VoteTable;
use super::questions::{self, in_order};

const MAX_GROUPS: usize = 100;
/// Numbers with more different values are shown in this many bands.
const BANDS: usize = 3;

pub(super) struct Split {
    pub(super) question: String,
    pub(super) names: Vec<String>,
    /// For each participant, an index of the names.
    pub(super) group_of: Vec<Option<usize>>,
    /// Each participant's answer, where the answers are numbers. The groups are then bands, and only shown.
    pub(super) numbers: Option<Vec<f64>>,
    pub(super) unanswered: usize,
    /// Whether some groups go by a number, because their answer may have been typed.
    has_numbered_groups: bool,
}

impl Split {
    pub(super) fn of(
        inputs: &str,
        table: &VoteTable,
        context: &Context<'_>,
    ) -> Result<Option<Self>, Problem> {
        let Some(question) = table.selected_question else {
            return Ok(None);
        };
        let (id, given) = (
            &table.questions[question],
            table.voters().map(|person| person.answer(question)),
        );
        let (form, answers) = (
            questions::form(id, false, context),
            given.clone().flatten().collect::<Vec<_>>(),
        );
        let each = || {
            table
                .participants
                .iter()
                .map(|person| person.answer(question))
        };
        let by_person: Vec<_> = (0..).zip(answers.iter().copied()).collect();
        let typed = questions::withheld(id, false, &by_person, context);
        let mut split = Self {
            has_numbered_groups: !typed.is_empty(),
            question: id.clone(),
            names: Vec::new(),
            group_of: Vec::new(),
            numbers: None,
            unanswered: given.filter(Option::is_none).count(),
        };
        if let Some(numbers) = questions::numbers(&answers, form) {
            let bands = bands(numbers);
            let numbers: Vec<_> = each()
                .map(|answer| answer.and_then(questions::number))
                .collect();
            split.group_of = numbers
                .iter()
                .map(|number| {
                    bands
                        .iter()
                        .position(|band| number.is_some_and(|number| number <= band.1))
                })
                .collect();
            split.names = bands
                .iter()
                .zip(1..)
                .map(|((low, high), number)| {
                    if !typed.is_empty() {
                        format!("band {number}")
                    } else if low == high {
                        low.to_string()
                    } else {
                        format!("{low} to {high}")
                    }
                })
                .collect();
            split.numbers = Some(numbers.into_iter().map(Option::unwrap_or_default).collect());
            return Ok(Some(split));
        }
        split.names = in_order(BTreeSet::from_iter(answers), form);
        (split.names).sort_by_cached_key(|name| {
            context
                .columns
                .option_number(id, name)
                .unwrap_or(usize::MAX)
        });
        if split.names.len() > MAX_GROUPS {
            return Err(Problem::new(
                inputs,
                format!(
                    "`{id}` has {} different answers, and the limit is {MAX_GROUPS}",
                    split.names.len()
                ),
                "Export the votes, add a column that puts the answers into a few bands, and split by that.",
            ));
        }
        split.group_of = each()
            .map(|answer| split.names.iter().position(|name| Some(&**name) == answer))
            .collect();
        let typed_names = split
            .names
            .iter_mut()
            .filter(|name| typed.contains(name.as_str()));
        for (name, number) in typed_names.zip(1..) {
            *name = format!("answer {number}");
        }
        Ok(Some(split))
    }

    pub(super) fn notice(&self) -> Option<String> {
        self.has_numbered_groups.then(|| {
            format!(
                "Groups of {} go by a number where their answer may have been typed. The option --typed-answers prints it.",
                self.question
            )
        })
    }
}

/// The lowest and highest of each. They hold about as many people each.
fn bands(mut numbers: Vec<f64>) -> Vec<(f64, f64)> {
    numbers.sort_by(f64::total_cmp);
    let (mut bands, mut below) = (Vec::<(usize, f64, f64)>::new(), 0);
    for same in numbers.chunk_by(|a, b| a == b) {
        let band = BANDS * (2 * below + same.len()) / (2 * numbers.len());
        match bands.last_mut().filter(|last| last.0 == band) {
            Some(last) => last.2 = same[0],
            None => bands.push((band, same[0], same[0])),
        }
        below += same.len();
    }
    bands
        .into_iter()
        .map(|(_, low, high)| (low, high))
        .collect()
}
