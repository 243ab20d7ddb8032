//! Does a search's optimum differ between conditions or groups?

use serde_json::{Value, json};
use shoal_stats::PValue;
use shoal_stats::search::Estimates;

use super::optimum::Optimum;
use crate::alpha::Alpha;
use crate::conclusion::{Conclusion, Outcome, Topic};
use crate::document::{Document, Table, apa, list, series};
use crate::json;
use crate::votes::holm::Holm;
use crate::votes::prose;

/// The optimum under each value of a crossed key, or in each group of `--by`.
pub(super) struct Comparison {
    by: String,
    sides: Vec<Optimum>,
    /// For each setting that has a best value on two sides.
    tests: Vec<(usize, PValue, Holm)>,
}

impl Comparison {
    pub(super) fn new(by: &str, sides: Vec<Optimum>) -> Self {
        let test = |setting: usize| {
            let clear = sides
                .iter()
                .filter(|side| side.is_found() && side.matters(setting));
            let all: Vec<_> = clear.map(|side| &side.estimates).collect();
            Some((
                setting,
                Estimates::difference(&all, setting).ok()?,
                Holm::default(),
            ))
        };
        let settings = sides.first().map_or(0, |side| side.ranges.len());
        let mut tests: Vec<_> = (0..settings).filter_map(test).collect();
        Holm::adjust(tests.iter_mut().map(|(_, p, holm)| (*p, holm)));
        Self {
            by: by.to_owned(),
            tests,
            sides,
        }
    }

    pub(super) fn differing(&self, alpha: Alpha) -> impl Iterator<Item = usize> {
        self.tests
            .iter()
            .filter(move |test| test.2.survives(alpha) == Some(true))
            .map(|test| test.0)
    }

    pub(super) fn conclusion(&self, overall: &Optimum, alpha: Alpha) -> Conclusion {
        let outcome = match self.differing(alpha).next() {
            Some(_) => Outcome::Effect,
            None => Outcome::Undecided,
        };
        overall
            .name
            .conclude(Topic::Dependence(prose::setting(&self.by)), outcome)
    }

    pub(super) fn json(&self, overall: &Optimum) -> Value {
        let test = |(setting, p, holm): &(usize, PValue, Holm)| {
            (
                overall.ranges[*setting].key.clone(),
                json::merged([json::p(*p), json!({ "p_holm": holm.json() })]),
            )
        };
        json!({
            "block": overall.name.block,
            "by": self.by,
            "groups": self.sides.iter().map(Optimum::json).collect::<Value>(),
            "tests": self.tests.iter().map(test).collect::<Value>(),
        })
    }

    pub(super) fn write(&self, overall: &Optimum, alpha: Alpha, document: &mut Document) {
        let (subject, by) = (
            overall.name.subject(),
            prose::setting(&self.by).replace('_', " "),
        );
        let differing: Vec<usize> = self.differing(alpha).collect();
        let tests = self.tests.iter().map(|&(setting, p, holm)| {
            format!(
                "{} ({}{})",
                overall.setting(setting),
                apa::p(p),
                holm.suffix()
            )
        });
        let mut sentences = vec![format!(
            "The best values were compared for {}.",
            list(tests)
        )];
        for &setting in &differing {
            let sides = self.sides.iter().map(|side| {
                format!(
                    "{} with {}",
                    side.best(setting),
                    side.name.condition_title()
                )
            });
            sentences.push(format!(
                "The best {} was {}.",
                overall.setting(setting),
                series(sides)
            ));
        }
        let headline = if self.tests.is_empty() {
            sentences = vec!["That takes a clear best value on each of two sides.".into()];
            format!("the best values cannot be compared by {by}")
        } else if differing.is_empty() {
            sentences.push(
                "That does not show them to be the same: the table has each one's interval.".into(),
            );
            format!("no clear difference by {by}")
        } else {
            format!(
                "the best {} depends on {by}",
                list(differing.iter().map(|&setting| overall.setting(setting)))
            )
        };
        document.find_dependence(&by, format!("{subject}: {headline}."), &sentences);
        if !self.sides.is_empty() {
            document
                .results
                .push(table_of_sides(overall, &by, &self.sides, alpha).into());
        }
    }
}

fn table_of_sides(overall: &Optimum, by: &str, sides: &[Optimum], alpha: Alpha) -> Table {
    let table = Table::new(format!(
        "{}: the best values by {by}, with {}",
        overall.name.subject(),
        alpha.ci()
    ))
    .words(by, sides.iter().map(|side| side.name.condition_title()))
    .numbers(
        "People",
        sides.iter().map(|side| side.estimates.participants),
    );
    (0..overall.ranges.len()).fold(table, |table, setting| {
        table.numbers(
            overall.setting(setting),
            sides.iter().map(|side| side.best(setting)),
        )
    })
}
