//! `--by` in a search.

use rayon::prelude::*;
use serde_json::{Value, json};
use shoal_tables::Condition;

use super::comparison::Comparison;
use super::optimum::Optimum;
use super::votes::Votes;
use crate::alpha::Alpha;
use crate::analysis::Part;
use crate::conclusion::Conclusion;
use crate::document::Document;
use crate::json::{self, Object};
use crate::votes::dataset::VoteTable;
use crate::votes::split::Split;
use crate::votes::trend::{self, Trend};
use crate::votes::{Context, prose};

enum Test {
    Groups(Comparison),
    Trend(Trend),
}

struct ByQuestion {
    alpha: Alpha,
    question: String,
    searches: Vec<(Optimum, Test)>,
}

pub(in crate::votes) fn compare(
    table: &VoteTable,
    split: Option<&Split>,
    context: &Context<'_>,
) -> Box<dyn Part> {
    let compare = |block: &str| {
        let (split, votes) = (split?, Votes::of(table, block)?);
        let overall = votes.optimum(None, |_| true, context)?;
        let each = overall.estimates.pseudo_values.iter();
        let answers = each.flat_map(|(who, own)| {
            own.iter()
                .enumerate()
                .map(|(setting, share)| (*who, setting, 100.0 * share))
        });
        let scores = votes.ranges.iter().map(|range| {
            format!(
                "the best {} (as a percentage of its range)",
                prose::setting(&range.key)
            )
        });
        let side = |(group, name): (usize, &String)| {
            let mut side = votes.optimum(
                Some(Condition::plain(name)),
                |vote| split.group_of[vote.participant as usize] == Some(group),
                context,
            )?;
            side.name.labelled_condition = Some(name.clone());
            Some(side)
        };
        let test = match Trend::new(scores.collect(), answers, split, context) {
            Some(trend) => Test::Trend(trend),
            None => Test::Groups(Comparison::new(
                &split.question,
                split
                    .names
                    .par_iter()
                    .enumerate()
                    .filter_map(side)
                    .collect(),
            )),
        };
        Some((overall, test))
    };
    Box::new(ByQuestion {
        alpha: context.alpha,
        question: split.map_or(String::new(), |split| split.question.clone()),
        searches: table.blocks().into_iter().filter_map(compare).collect(),
    })
}

impl Part for ByQuestion {
    fn conclusions(&self) -> Vec<Conclusion> {
        let conclude = |(overall, test): &(Optimum, Test)| match test {
            Test::Groups(comparison) => comparison.conclusion(overall, self.alpha),
            Test::Trend(trend) => trend.conclusion(&overall.name, &self.question, self.alpha),
        };
        self.searches.iter().map(conclude).collect()
    }

    fn json(&self, report: &mut Object) {
        let entry = |(overall, test): &(Optimum, Test)| match test {
            Test::Groups(comparison) => comparison.json(overall),
            Test::Trend(trend) => json::merged([
                json!({ "block": overall.name.block, "by": self.question }),
                trend.json(),
            ]),
        };
        report.insert(
            "searches_by".into(),
            self.searches.iter().map(entry).collect::<Value>(),
        );
    }

    fn write(&self, document: &mut Document) {
        for (overall, test) in &self.searches {
            match test {
                Test::Groups(comparison) => comparison.write(overall, self.alpha, document),
                Test::Trend(trend) => trend.find(
                    &overall.name.subject(),
                    &self.question,
                    self.alpha,
                    document,
                ),
            }
        }
        let methods = self.searches.first().map(|(_, test)| match test {
            Test::Groups(_) => format!("In a search, those who gave each answer to {} were fitted apart, and their optima compared by Wald tests.", self.question),
            Test::Trend(_) => "In a search, a participant's scores for the trend were their jackknife pseudo-values of the optimum.".into(),
        });
        let general = trend::methods(&self.question);
        if self
            .searches
            .iter()
            .any(|one| matches!(one.1, Test::Trend(_)))
            && !document.methods.contains(&general)
        {
            document.methods.push(general);
        }
        document.methods.extend(methods);
    }
}
