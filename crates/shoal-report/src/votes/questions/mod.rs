//! What people answered to each question.

mod typed;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use shoal_session::{Form, Kind, Question, SEPARATOR, When};
use shoal_stats::interval::standard_deviation;
use shoal_tables::Level;

pub(super) use self::typed::withheld;
use super::Context;
use super::dataset::{IndexedVote, VoteTable};
use crate::estimate::Estimate;
use crate::json::{self, Object};

/// More different answers are not listed in a sentence.
const MAX_IN_SENTENCE: usize = 12;
/// Where the question's type is unknown, this few different numbers are taken for codes.
const MAX_CODES: usize = 4;

/// As the study asked it, where that is known.
fn find<'a>(id: &str, is_about_trials: bool, context: &Context<'a>) -> Option<&'a Question> {
    context
        .questions
        .iter()
        .find(|one| one.id.eq_ignore_ascii_case(id) && one.is_about_trials() == is_about_trials)
}

/// A question's type, as the study or else an export has it.
pub(super) fn form<'a>(id: &str, is_about_trials: bool, context: &Context<'a>) -> Option<&'a Form> {
    let asked = find(id, is_about_trials, context).map(|question| &question.form);
    asked.or(context.columns.form(id, is_about_trials))
}

pub(super) fn number(answer: &str) -> Option<f64> {
    shoal_session::typed_number(answer).filter(|number| number.abs() < 1e100)
}

/// None unless the answers are quantities.
pub(super) fn numbers(answers: &[&str], form: Option<&Form>) -> Option<Vec<f64>> {
    let is_quantity = match form {
        Some(Form::Text) | None => BTreeSet::from_iter(answers).len() > MAX_CODES,
        Some(form) => form.is_numeric() && !answers.is_empty(),
    };
    answers
        .iter()
        .map(|answer| number(answer))
        .collect::<Option<_>>()
        .filter(|_| is_quantity)
}

/// As the question listed them, else numbers ascending, else by the alphabet.
pub(super) fn in_order(answers: BTreeSet<&str>, form: Option<&Form>) -> Vec<String> {
    let options = form
        .filter(|form| !form.is_numeric())
        .map_or(&[][..], Form::options);
    let place = |answer: &str| {
        options
            .iter()
            .position(|option| option == answer)
            .map_or(number(answer).unwrap_or(f64::MAX), |place| place as f64)
    };
    let mut names: Vec<&str> = answers.into_iter().collect();
    names.sort_by(|a, b| place(a).total_cmp(&place(b)));
    names.into_iter().map(str::to_owned).collect()
}

/// A participant, what they did in the trial, and their answer.
type Given<'a> = (u32, Option<Level>, &'a str);

struct Summary {
    id: String,
    question: Option<Question>,
    form: Option<Form>,
    is_about_trials: bool,
    /// People or trials.
    asked: usize,
    answered: usize,
    /// How many of the answers are left out of what follows, because they may have been typed.
    withheld: usize,
    /// How often each whole answer was given.
    whole: Vec<(String, usize)>,
    /// The same for each option, where several can be selected, and for those that nobody chose.
    counts: Vec<(String, usize)>,
    /// Of each person's mean, with its standard deviation; and the lowest and highest answer.
    numbers: Option<(Estimate, Option<f64>, [f64; 2])>,
    /// The number of answers and their mean, by what was done in the trial.
    by_vote: Vec<(Level, usize, Option<Estimate>)>,
}

fn tally<'a>(
    answers: impl Iterator<Item = &'a str>,
    offered: &'a [String],
    form: Option<&Form>,
) -> Vec<(String, usize)> {
    let mut counts: BTreeMap<&str, usize> =
        offered.iter().map(|option| (option.as_str(), 0)).collect();
    answers.for_each(|answer| *counts.entry(answer).or_default() += 1);
    in_order(counts.keys().copied().collect(), form)
        .into_iter()
        .map(|answer| (answer.clone(), counts[&*answer]))
        .collect()
}

fn personal_means<'a>(given: impl Iterator<Item = &'a Given<'a>>) -> Vec<f64> {
    let given: Vec<_> = given.collect();
    given
        .chunk_by(|a, b| a.0 == b.0)
        .map(|own| own.iter().filter_map(|one| number(one.2)).sum::<f64>() / own.len() as f64)
        .collect()
}

impl Summary {
    /// `given` is in order of participant.
    fn new(
        id: &str,
        is_about_trials: bool,
        asked: usize,
        given: &[Given<'_>],
        context: &Context<'_>,
    ) -> Self {
        let question = find(id, is_about_trials, context);
        let by_person: Vec<_> = given
            .iter()
            .map(|&(person, _, answer)| (person, answer))
            .collect();
        let (typed, answered) = (
            withheld(id, is_about_trials, &by_person, context),
            given.len(),
        );
        let printable = given
            .iter()
            .filter(|(_, _, answer)| !typed.contains(answer));
        let given: Vec<_> = printable.cloned().collect();
        let (form, answers) = (
            form(id, is_about_trials, context),
            given.iter().map(|one| one.2).collect::<Vec<_>>(),
        );
        let (offered, limits) = match form {
            Some(Form::Scale(labels)) => (
                (1..=labels.len()).map(|point| point.to_string()).collect(),
                (1.0, labels.len() as f64),
            ),
            Some(Form::Number { min, max }) => (
                Vec::new(),
                (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)),
            ),
            _ => (
                form.map_or(Vec::new(), |form| form.options().to_vec()),
                (f64::MIN, f64::MAX),
            ),
        };
        let is_several = matches!(form, Some(Form::Several(_)) | None);
        let (values, means) = (numbers(&answers, form), personal_means(given.iter()));
        // pandas writes a 3 as 3.0.
        let spelt: Vec<String> = values.iter().flatten().map(f64::to_string).collect();
        let parts: Vec<&str> = match values {
            Some(_) => spelt.iter().map(String::as_str).collect(),
            None => answers
                .iter()
                .flat_map(|answer| {
                    answer.splitn(if is_several { usize::MAX } else { 1 }, SEPARATOR)
                })
                .collect(),
        };
        let votes: BTreeSet<&Level> = given
            .iter()
            .filter(|_| values.is_some())
            .flat_map(|one| &one.1)
            .collect();
        let by_vote = |vote: &Level| {
            let own = || given.iter().filter(|one| one.1.as_ref() == Some(vote));
            (
                vote.clone(),
                own().count(),
                Estimate::mean(&personal_means(own()), context.alpha, limits),
            )
        };
        let ends = |values: Vec<f64>| {
            [f64::min, f64::max].map(|pick| values.iter().copied().fold(values[0], pick))
        };
        Self {
            id: id.to_owned(),
            question: question.cloned(),
            is_about_trials,
            asked,
            form: form.cloned(),
            answered,
            withheld: answered - given.len(),
            whole: tally(answers.iter().copied(), &[], form),
            counts: tally(parts.into_iter(), &offered, form),
            by_vote: votes.into_iter().map(by_vote).collect(),
            numbers: values.and_then(|values| {
                Some((
                    Estimate::mean(&means, context.alpha, limits)?,
                    standard_deviation(&means).ok(),
                    ends(values),
                ))
            }),
        }
    }

    fn json(&self) -> Value {
        json!({
            "id": self.id,
            "about_trials": self.is_about_trials,
            "asked": self.asked,
            "answered": self.answered,
            "withheld": self.withheld,
            "counts": self.counts.iter().cloned().collect::<Value>(),
            "mean": self.numbers.map(|numbers| numbers.0.json()),
            "by_vote": self.by_vote.iter().map(|(vote, n, mean)| json!({ "vote": vote, "n": n, "mean": mean.map(Estimate::json) })).collect::<Value>(),
        })
    }
}

/// The level that was chosen or rated, or whether the answer was right.
fn vote_of(vote: &IndexedVote, table: &VoteTable, context: &Context<'_>) -> Option<Level> {
    let level =
        &table.levels[table.layouts[vote.layout as usize][usize::from(vote.position)] as usize];
    let trial = &table.trials[vote.trial as usize];
    match trial.kind {
        Kind::Choice | Kind::Pair | Kind::Rating => {
            let name = level.to_string();
            Some(match context.labels.of_stimulus(&name) {
                Some(label) => Level::Labelled { name, label },
                None => level.clone(),
            })
        }
        Kind::Detect => vote
            .correct
            .map(|is_right| Level::plain(if is_right { "right" } else { "wrong" })),
        Kind::Search => None,
    }
}

#[derive(Default)]
pub(super) struct Questions(Vec<Summary>);

impl Questions {
    pub(super) fn of(table: &VoteTable, context: &Context<'_>) -> Self {
        let mut all = Vec::new();
        for (question, id) in table.questions.iter().enumerate() {
            let given: Vec<_> = table
                .voters()
                .zip(0..)
                .filter_map(|(person, who)| Some((who, None, person.answer(question)?)))
                .collect();
            all.push(Summary::new(
                id,
                false,
                table.voters().count(),
                &given,
                context,
            ));
        }
        let declared = context
            .questions
            .iter()
            .filter(|one| one.is_about_trials())
            .map(|one| one.id.as_str());
        let ids: BTreeSet<&str> = table
            .asked
            .iter()
            .flatten()
            .map(|one| one.0.as_str())
            .chain(declared)
            .collect();
        for id in ids {
            let block = |vote: &IndexedVote| table.trials[vote.trial as usize].block.as_str();
            let answer = |vote: &IndexedVote| {
                table.asked[vote.asked? as usize]
                    .iter()
                    .find(|one| one.0 == id && !one.1.is_empty())
            };
            let mut blocks: BTreeSet<&str> = table
                .votes
                .iter()
                .filter(|vote| answer(vote).is_some())
                .map(block)
                .collect();
            if let Some(When::EachTrialOf(own)) = find(id, true, context).map(|one| &one.when) {
                blocks.insert(own);
            }
            let given: Vec<_> = table
                .votes
                .iter()
                .filter_map(|vote| {
                    Some((
                        vote.participant,
                        vote_of(vote, table, context),
                        answer(vote)?.1.as_str(),
                    ))
                })
                .collect();
            all.push(Summary::new(
                id,
                true,
                table
                    .votes
                    .iter()
                    .filter(|vote| blocks.contains(block(vote)))
                    .count(),
                &given,
                context,
            ));
        }
        all.sort_by(|a, b| a.id.cmp(&b.id));
        all.sort_by_key(|summary| {
            context
                .questions
                .iter()
                .position(|one| Some(one) == summary.question.as_ref())
        });
        Self(all)
    }

    pub(super) fn json(&self, report: &mut Object) {
        let short = self
            .0
            .iter()
            .filter(|one| !one.is_about_trials && (1..=MAX_IN_SENTENCE).contains(&one.whole.len()));
        let background: Value = short
            .map(|one| (one.id.clone(), one.whole.iter().cloned().collect::<Value>()))
            .collect();
        json::extend(
            report,
            json!({ "background": background, "questions": self.0.iter().map(Summary::json).collect::<Value>() }),
        );
    }
}
