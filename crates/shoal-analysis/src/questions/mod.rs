//! What people answered to each question.

mod typed;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use shoal_stats::interval::standard_deviation;
use shoal_votes::{Form, Level, Question, SEPARATOR, When};

pub(crate) use self::typed::withheld;
use crate::context::Context;
use crate::estimate::Estimate;
use crate::json::Keyed;
use crate::kinds::KindAnalysis;
use crate::table::{IndexedVote, VoteTable};
use crate::with_analysis;

/// With more different answers, a question does not describe the sample in few words.
pub const MAX_BRIEF_ANSWERS: usize = 12;
/// Where the question's type is unknown, this few different numbers are taken for codes.
const MAX_CODES: usize = 4;

/// As the study asked it, where that is known.
fn find<'a>(id: &str, is_about_trials: bool, context: &Context<'a>) -> Option<&'a Question> {
    context.questions.iter().find(|question| {
        question.id.eq_ignore_ascii_case(id) && question.is_about_trials() == is_about_trials
    })
}

/// A question's type, as the study or else an export has it.
pub(crate) fn form<'a>(id: &str, is_about_trials: bool, context: &Context<'a>) -> Option<&'a Form> {
    let asked = find(id, is_about_trials, context).map(|question| &question.form);
    asked.or(context.columns.form(id, is_about_trials))
}

pub(crate) fn number(answer: &str) -> Option<f64> {
    shoal_votes::typed_number(answer).filter(|number| number.abs() < 1e100)
}

/// None unless the answers are quantities.
pub(crate) fn numbers(answers: &[&str], form: Option<&Form>) -> Option<Vec<f64>> {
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
pub(crate) fn in_order(answers: BTreeSet<&str>, form: Option<&Form>) -> Vec<String> {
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

#[derive(Default, Serialize)]
pub struct Questions {
    /// How often each whole answer was given, for the background questions that have few.
    background: Keyed<Keyed<usize>>,
    #[serde(rename = "questions")]
    pub summaries: Vec<Summary>,
}

#[derive(Serialize)]
pub struct Summary {
    pub id: String,
    #[serde(skip)]
    pub question: Option<Question>,
    #[serde(skip)]
    pub form: Option<Form>,
    #[serde(rename = "about_trials")]
    pub is_about_trials: bool,
    /// A number of people, or of trials.
    pub asked: usize,
    pub answered: usize,
    /// How many of the answers are left out of what follows, because they may have been typed.
    pub withheld: usize,
    /// How often each whole answer was given.
    #[serde(skip)]
    whole: Keyed<usize>,
    /// The same for each option, where several can be selected, and for those that nobody chose.
    pub counts: Keyed<usize>,
    /// The mean of each person's mean, where the answers are quantities.
    pub mean: Option<Estimate>,
    pub sd: Option<f64>,
    /// The lowest and the highest answer.
    pub range: Option<[f64; 2]>,
    pub by_vote: Vec<ByVote>,
}

/// The answers after trials with one outcome.
#[derive(Serialize)]
pub struct ByVote {
    pub vote: Level,
    pub n: usize,
    pub mean: Option<Estimate>,
}

#[derive(Clone)]
struct Given<'a> {
    participant: u32,
    /// What they did in the trial, for a question about one.
    vote: Option<Level>,
    answer: &'a str,
}

fn tally<'a>(
    answers: impl Iterator<Item = &'a str>,
    offered: &'a [String],
    form: Option<&Form>,
) -> Keyed<usize> {
    let mut counts: BTreeMap<&str, usize> =
        offered.iter().map(|option| (option.as_str(), 0)).collect();
    answers.for_each(|answer| *counts.entry(answer).or_default() += 1);
    in_order(counts.keys().copied().collect(), form)
        .into_iter()
        .map(|answer| (answer.clone(), counts[&*answer]))
        .collect()
}

fn personal_means<'a>(given: impl Iterator<Item = &'a Given<'a>>) -> Vec<f64> {
    let mean = |own: &[&Given<'_>]| {
        own.iter()
            .filter_map(|given| number(given.answer))
            .sum::<f64>()
            / own.len() as f64
    };
    Vec::from_iter(given)
        .chunk_by(|a, b| a.participant == b.participant)
        .map(mean)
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
            .map(|given| (given.participant, given.answer))
            .collect();
        let (typed, answered) = (
            withheld(id, is_about_trials, &by_person, context),
            given.len(),
        );
        let printable = given.iter().filter(|given| !typed.contains(given.answer));
        let given: Vec<_> = printable.cloned().collect();
        let (form, answers) = (
            form(id, is_about_trials, context),
            given.iter().map(|given| given.answer).collect::<Vec<_>>(),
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
            .flat_map(|given| &given.vote)
            .collect();
        let by_vote = |vote: &Level| {
            let own = || {
                given
                    .iter()
                    .filter(|given| given.vote.as_ref() == Some(vote))
            };
            ByVote {
                vote: vote.clone(),
                n: own().count(),
                mean: Estimate::mean(&personal_means(own()), context.alpha, limits),
            }
        };
        let values = values.unwrap_or_default();
        let end = |pick: fn(f64, f64) -> f64| values.iter().copied().reduce(pick);
        let means = if values.is_empty() { &[][..] } else { &means };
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
            mean: Estimate::mean(means, context.alpha, limits),
            sd: standard_deviation(means).ok(),
            range: end(f64::min).zip(end(f64::max)).map(Into::into),
        }
    }

    fn of_background(question: usize, table: &VoteTable, context: &Context<'_>) -> Self {
        let given = (table.voters().zip(0..)).filter_map(|(person, participant)| {
            Some(Given {
                participant,
                vote: None,
                answer: person.answer(question)?,
            })
        });
        let (id, asked) = (&table.questions[question], table.voters().count());
        Self::new(id, false, asked, &Vec::from_iter(given), context)
    }

    fn of_trials(id: &str, table: &VoteTable, context: &Context<'_>) -> Self {
        let answer = |vote: &IndexedVote| {
            let mut asked = table.asked[vote.asked? as usize].iter();
            let (_, answer) =
                asked.find(|(question, answer)| question == id && !answer.is_empty())?;
            Some(answer.as_str())
        };
        let answered = || {
            table
                .votes
                .iter()
                .filter_map(|vote| Some((vote, answer(vote)?)))
        };
        let mut blocks =
            BTreeSet::from_iter(answered().map(|(vote, _)| &table.trial_of(vote).block));
        if let Some(When::EachTrialOf(own)) = find(id, true, context).map(|question| &question.when)
        {
            blocks.insert(own);
        }
        let given = answered().map(|(vote, answer)| Given {
            participant: vote.participant,
            vote: outcome(vote, table).filter(|_| vote.slider.is_none()),
            answer,
        });
        let asked = (table.votes.iter()).filter(|vote| {
            blocks.contains(&table.trial_of(vote).block) && vote.slider.unwrap_or(0) == 0
        });
        Self::new(id, true, asked.count(), &Vec::from_iter(given), context)
    }
}

/// The level that was chosen or rated, or whether the answer was right.
fn outcome(vote: &IndexedVote, table: &VoteTable) -> Option<Level> {
    let level = table.layouts[vote.layout as usize][usize::from(vote.position)];
    let chosen = table.labelled(&table.levels[level as usize]);
    with_analysis!(table.trial_of(vote).kind, K => K::outcome_of_vote(chosen, vote))?
}

impl Questions {
    pub(crate) fn of(table: &VoteTable, context: &Context<'_>) -> Self {
        let declared = context
            .questions
            .iter()
            .filter(|question| question.is_about_trials());
        let answered = table.asked.iter().flatten().map(|(id, _)| id);
        let about_trials =
            BTreeSet::from_iter(answered.chain(declared.map(|question| &question.id)));
        let mut summaries: Vec<_> = (0..table.questions.len())
            .map(|question| Summary::of_background(question, table, context))
            .chain(
                about_trials
                    .into_iter()
                    .map(|id| Summary::of_trials(id, table, context)),
            )
            .collect();
        summaries.sort_by_cached_key(|summary| {
            let place = (context.questions.iter())
                .position(|question| Some(question) == summary.question.as_ref());
            (place, summary.id.clone())
        });
        let brief = (summaries.iter()).filter(|summary| {
            !summary.is_about_trials && (1..=MAX_BRIEF_ANSWERS).contains(&summary.whole.len())
        });
        Self {
            background: brief
                .map(|summary| (summary.id.clone(), summary.whole.clone()))
                .collect(),
            summaries,
        }
    }
}
