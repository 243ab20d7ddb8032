//! `--by`: do people with another background answer differently?

use rayon::prelude::*;
use serde_json::{Value, json};

use super::blocks::{Answer, Block, Trial};
use super::contrast::{Contrast, Unit};
use super::split::Split;
use super::trend::{self, Trend};
use super::{Context, module};
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::Conclusion;
use crate::document::Document;
use crate::document::number::counted;
use crate::json::{self, Object};

pub(super) struct Groups {
    alpha: Alpha,
    question: String,
    unanswered: usize,
    /// Where the answers are numbers, the trend is what is tested.
    contrasts: Vec<(Contrast, Option<Trend>)>,
}

pub(super) fn analyse(split: Option<&Split>, blocks: &[Block], context: &Context<'_>) -> Groups {
    let compare = |(block, trial): (&Block, &Trial)| {
        let (split, measure) = (split?, module(block.kind)?.measure);
        let group_of = &split.group_of;
        let sides = Contrast::sides(
            trial,
            measure,
            &split.names,
            |answer| group_of[answer.who()],
            context,
        );
        let answered: Vec<Answer> = trial
            .answers
            .iter()
            .copied()
            .filter(|answer| group_of[answer.who()].is_some())
            .collect();
        let trend = Trend::of_trial(block.kind, trial, split, context);
        let test = match trend {
            Some(_) => None,
            None => {
                (measure.group_test)(trial, &answered, &|who| group_of[who].unwrap_or(0), context)
                    .ok()
            }
        };
        Some((
            Contrast::new(
                trial,
                measure,
                split.question.clone(),
                sides,
                test,
                Unit::BetweenParticipants,
            ),
            trend,
        ))
    };
    let trials: Vec<(&Block, &Trial)> = blocks
        .iter()
        .flat_map(|block| block.overall().iter().map(move |trial| (block, trial)))
        .collect();
    let mut contrasts: Vec<_> = trials.into_par_iter().filter_map(compare).collect();
    Contrast::adjust(contrasts.iter_mut().map(|one| &mut one.0));
    Trend::adjust(contrasts.iter_mut().flat_map(|one| &mut one.1));
    Groups {
        alpha: context.alpha,
        question: split.map_or(String::new(), |split| split.question.clone()),
        unanswered: split.map_or(0, |split| split.unanswered),
        contrasts,
    }
}

impl Part for Groups {
    fn conclusions(&self) -> Vec<Conclusion> {
        let conclude = |(contrast, trend): &(Contrast, Option<Trend>)| match trend {
            Some(trend) => trend.conclusion(&contrast.name, &self.question, self.alpha),
            None => contrast.conclusion(self.alpha),
        };
        self.contrasts.iter().map(conclude).collect()
    }

    fn json(&self, report: &mut Object) {
        let entry = |(contrast, trend): &(Contrast, Option<Trend>)| {
            json::merged(
                [contrast.json(), json!({ "unanswered": self.unanswered })]
                    .into_iter()
                    .chain(trend.as_ref().map(Trend::json)),
            )
        };
        report.insert(
            "by".into(),
            self.contrasts.iter().map(entry).collect::<Value>(),
        );
    }

    fn write(&self, document: &mut Document) {
        let (question, Some((_, trend))) = (&self.question, self.contrasts.first()) else {
            return;
        };
        let left_out = (self.unanswered > 0).then(|| {
            format!(
                "Left out: {} who did not answer {question}.",
                counted(self.unanswered, "participant")
            )
        });
        for (contrast, trend) in &self.contrasts {
            match trend {
                Some(trend) => trend.find(&contrast.name.subject(), question, self.alpha, document),
                None => contrast.find(self.alpha, document),
            }
            if !contrast.sides.is_empty() {
                document
                    .tables
                    .push(contrast.table(self.alpha).note(left_out.clone()).into());
            }
        }
        document.methods.push(match trend {
            Some(_) => trend::methods(question),
            None => format!("Participants were grouped by their answer to {question}. Each was reduced to one profile over the levels, and the groups were compared by the sum of squares between them. The p-value is the largest from permuting whole participants, from a wild bootstrap that keeps each person's own noise, and, where people gave unequal numbers of answers, from dealing the answers out anew."),
        });
    }
}
