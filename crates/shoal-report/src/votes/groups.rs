//! `--by`: do people with another background answer differently?

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_base::Problem;

use super::blocks::{Answer, Block, Trial};
use super::contrast::{Contrast, Unit};
use super::dataset::VoteTable;
use super::{Context, module};
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::document::Document;
use crate::document::number::counted;
use crate::json::{self, Object};

const MAX_GROUPS: usize = 100;

pub(super) struct Groups {
    alpha: Alpha,
    question: Option<String>,
    unanswered: usize,
    contrasts: Vec<Contrast>,
}

pub(super) fn analyse(
    inputs: &str,
    table: &VoteTable,
    blocks: &[Block],
    context: &Context<'_>,
) -> Result<Groups, Problem> {
    let mut groups = Groups {
        alpha: context.alpha,
        question: None,
        unanswered: 0,
        contrasts: Vec::new(),
    };
    let Some(question) = table.selected_question else {
        return Ok(groups);
    };
    let id = &table.questions[question];
    let answers = table.voters().map(|person| person.answer(question));
    groups.unanswered = answers.clone().filter(Option::is_none).count();
    let names = in_order(answers.flatten().collect(), id, context);
    if names.len() > MAX_GROUPS {
        let cause = format!(
            "`{id}` has {} different answers, and the limit is {MAX_GROUPS}",
            names.len()
        );
        return Err(Problem::new(
            inputs,
            cause,
            "Export the votes, add a column that puts the answers into a few bands, and split by that.",
        ));
    }
    let group_of: Vec<Option<usize>> = table
        .participants
        .iter()
        .map(|person| {
            names
                .iter()
                .position(|name| Some(&**name) == person.answer(question))
        })
        .collect();
    let compare = |(block, trial): (&Block, &Trial)| {
        let measure = module(block.kind).measure;
        let sides = Contrast::sides(
            trial,
            measure,
            &names,
            |answer| group_of[answer.who()],
            context,
        );
        let answered: Vec<Answer> = trial
            .answers
            .iter()
            .copied()
            .filter(|answer| group_of[answer.who()].is_some())
            .collect();
        let test =
            (measure.group_test)(trial, &answered, &|who| group_of[who].unwrap_or(0), context);
        Contrast::new(
            trial,
            measure,
            id.clone(),
            sides,
            test.ok(),
            Unit::BetweenParticipants,
        )
    };
    let trials: Vec<(&Block, &Trial)> = blocks
        .iter()
        .flat_map(|block| block.overall().iter().map(move |trial| (block, trial)))
        .collect();
    groups.contrasts = trials.into_par_iter().map(compare).collect();
    Contrast::adjust(groups.contrasts.iter_mut());
    groups.question = Some(id.clone());
    Ok(groups)
}

/// As the question listed them, else numbers ascending, else by the alphabet.
pub(super) fn in_order(
    answers: BTreeSet<&str>,
    question: &str,
    context: &Context<'_>,
) -> Vec<String> {
    let asked = context.experiment.and_then(|experiment| {
        experiment
            .questions
            .iter()
            .find(|asked| asked.id.eq_ignore_ascii_case(question))
    });
    let place = |answer: &str| match asked
        .and_then(|asked| asked.options.iter().position(|option| option == answer))
    {
        Some(place) => place as f64,
        None => answer.parse().unwrap_or(f64::MAX),
    };
    let mut names: Vec<&str> = answers.into_iter().collect();
    names.sort_by(|a, b| place(a).total_cmp(&place(b)));
    names.into_iter().map(str::to_owned).collect()
}

impl Part for Groups {
    fn json(&self, report: &mut Object) {
        let entry = |contrast: &Contrast| {
            json::merged([contrast.json(), json!({ "unanswered": self.unanswered })])
        };
        report.insert(
            "by".into(),
            self.contrasts.iter().map(entry).collect::<Value>(),
        );
    }

    fn write(&self, document: &mut Document) {
        let Some(question) = &self.question else {
            return;
        };
        let left_out = (self.unanswered > 0).then(|| {
            format!(
                "Left out: {} who did not answer {question}.",
                counted(self.unanswered, "participant")
            )
        });
        for contrast in &self.contrasts {
            contrast.find(self.alpha, document);
            if !contrast.sides.is_empty() {
                document
                    .tables
                    .push(contrast.table(self.alpha).note(left_out.clone()).into());
            }
        }
        document.methods.push(format!(
            "Participants were grouped by their answer to {question}. Each was reduced to one profile over the levels, and the groups were compared by the sum of squares between them. The p-value is the largest from permuting whole participants, from a wild bootstrap that keeps each person's own noise, and, where people gave unequal numbers of answers, from dealing the answers out anew."
        ));
    }
}
