//! `--by`: the participants, sorted by their answer to one question.

use std::collections::{BTreeMap, BTreeSet};

use crate::context::Context;
use crate::questions::{self, in_order};
use crate::table::VoteTable;

pub const MAX_GROUPS: usize = 100;
/// Numbers with more different values are shown in this many bands.
const BANDS: usize = 3;

/// A question has more than [`MAX_GROUPS`] different answers.
#[derive(Debug)]
pub struct TooManyGroups {
    pub question: String,
    pub answers: usize,
}

pub(crate) struct Split {
    pub(crate) question: String,
    pub(crate) names: Vec<String>,
    /// For each participant, an index of the names.
    pub(crate) group_of: Vec<Option<usize>>,
    /// Each participant's answer, where the answers are numbers. The groups are then bands, and only shown.
    pub(crate) numbers: Option<Vec<Option<f64>>>,
    pub(crate) unanswered: usize,
    /// Whether some groups go by a number, because their answer may have been typed.
    pub(crate) has_numbered_groups: bool,
}

impl Split {
    pub(crate) fn of(
        table: &VoteTable,
        context: &Context<'_>,
    ) -> Result<Option<Self>, TooManyGroups> {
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
                        .position(|&(_, high)| number.is_some_and(|number| number <= high))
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
            split.numbers = Some(numbers);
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
            return Err(TooManyGroups {
                question: id.clone(),
                answers: split.names.len(),
            });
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
}

/// The lowest and the highest number of each band. The bands hold about as many people each.
fn bands(mut numbers: Vec<f64>) -> Vec<(f64, f64)> {
    numbers.sort_by(f64::total_cmp);
    let (mut bands, mut below) = (BTreeMap::new(), 0);
    for same in numbers.chunk_by(|a, b| a == b) {
        let band = BANDS * (2 * below + same.len()) / (2 * numbers.len());
        let (_, high) = bands.entry(band).or_insert((same[0], same[0]));
        *high = same[0];
        below += same.len();
    }
    bands.into_values().collect()
}
