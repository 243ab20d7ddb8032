//! Scales in words, tables and charts.

use super::{Scaled, estimates};
use crate::alpha::Alpha;
use crate::document::chart::Mark;
use crate::document::number::{self, NONE, counted, two_places, whole_percent};
use crate::document::{Chart, Document, Table, apa, list};
use crate::estimate;

pub(super) const METHODS: &str = "Paired comparisons were scaled by maximum likelihood under the Bradley-Terry model and Thurstone's case V, each centred on zero. Their t intervals use standard errors from a bootstrap over participants (a sandwich estimate in large samples), and are never narrower than for independent answers. Any preference was tested by reversing each participant's answers as a whole, at random. Any conditions were compared by permuting them within each participant.";

impl Scaled {
    fn won(&self, level: usize) -> u64 {
        self.wins[level].iter().sum()
    }

    fn lost(&self, level: usize) -> u64 {
        self.wins.iter().map(|row| row[level]).sum()
    }

    fn names(&self, levels: &[usize]) -> String {
        list(levels.iter().map(|&level| &self.levels[level]))
    }

    fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        if self.rankings.len() > 1 {
            let sets: Vec<String> = self
                .rankings
                .iter()
                .map(|set| format!("({})", self.names(set)))
                .collect();
            cautions.push(format!("The design is disconnected: no pair links the sets {}, so each has a scale of its own, and values from different sets cannot be compared.", list(sets)));
        }
        if self.bradley_terry.scale.is_smoothed {
            let that = |never: &dyn Fn(usize) -> u64, what: &str| {
                let levels: Vec<usize> = (0..self.levels.len())
                    .filter(|&level| never(level) == 0)
                    .collect();
                (!levels.is_empty()).then(|| format!("{} never {what}", self.names(&levels)))
            };
            let causes: Vec<String> = [
                that(&|level| self.lost(level), "lost"),
                that(&|level| self.won(level), "won"),
            ]
            .into_iter()
            .flatten()
            .collect();
            let cause = if causes.is_empty() {
                "some levels never lost to the rest".into()
            } else {
                causes.join(", and ")
            };
            cautions.push(format!("Because {cause}, no finite scale fits best. Half a win was added to each side of each pair, so the true distances may be larger."));
        }
        cautions
    }

    pub(super) fn find(&self, alpha: Alpha, document: &mut Document) {
        let evidence = format!(
            "permutation test over {}, {}",
            counted(self.participants, "participant"),
            apa::p(self.test.p)
        );
        let values = estimates(&self.bradley_terry);
        let mut sentences = Vec::new();
        let headline = if alpha.rejects(self.test.p) {
            sentences.push(format!(
                "The levels were not preferred equally ({evidence})."
            ));
            sentences.extend(self.holm.caution(alpha));
            for ranking in &self.rankings {
                let [top, next, ..] = ranking[..] else {
                    continue;
                };
                let Some(value) = values[top] else { continue };
                let against = |level: usize| {
                    format!(
                        "to {} in {}",
                        self.levels[level],
                        whole_percent(self.chances[level])
                    )
                };
                let last = ranking
                    .last()
                    .filter(|&&last| last != next)
                    .map(|&last| format!(", and {}", against(last)));
                sentences.push(format!(
                    "From the highest, the order is {}. The level {} has a Bradley-Terry value of {}{}, by which it is preferred {} of pairs{}.",
                    self.names(ranking),
                    self.levels[top],
                    two_places(value.value),
                    apa::and_interval(value, alpha, two_places),
                    against(next),
                    last.unwrap_or_default(),
                ));
            }
            match &estimate::highest(&values)[..] {
                [top] if self.rankings.len() == 1 => {
                    format!("{} stands highest on the scale", self.levels[*top])
                }
                _ => "some levels were preferred, with no single highest".into(),
            }
        } else {
            sentences.push(format!(
                "The levels did not differ significantly ({evidence})."
            ));
            sentences.push(match self.chance_ruled_out.filter(|&chance| chance < 0.995) {
                Some(chance) => format!("The data rules out only that one level is preferred to another in over {} of pairs.", whole_percent(chance)),
                None => "There are too few participants to rule out a preference of any size.".into(),
            });
            "no clear preference between the levels".into()
        };
        sentences.extend(self.cautions());
        document.find(format!("{}: {headline}.", self.name.subject()), &sentences);
    }

    pub(super) fn table(&self, alpha: Alpha) -> Table {
        let levels = 0..self.levels.len();
        let answers: u64 = self.wins.iter().flatten().sum();
        let mut table = Table::new(format!(
            "{}: {} from {}",
            self.name.title(),
            counted(answers, "comparison"),
            counted(self.participants, "participant")
        ))
        .words("Level", &self.levels)
        .numbers("Won", levels.clone().map(|level| self.won(level)))
        .numbers("Lost", levels.map(|level| self.lost(level)));
        if self.rankings.len() > 1 {
            table = table.numbers(
                "Set",
                self.bradley_terry
                    .scale
                    .components
                    .iter()
                    .map(|set| set + 1),
            );
        }
        let mut chart =
            Chart::new(self.name.title(), self.name.axis(), "Scale value").over(&self.levels);
        for (name, fitted) in [
            ("Bradley-Terry", &self.bradley_terry),
            ("Thurstone", &self.thurstone),
        ] {
            let values = estimates(fitted);
            table = table
                .numbers(
                    name,
                    values.iter().map(|&value| number::value(value, two_places)),
                )
                .numbers(
                    alpha.ci(),
                    values
                        .iter()
                        .map(|&value| number::limits(value, two_places)),
                );
            chart = chart.with(name, Mark::Point, values);
        }
        let holm = self.holm.suffix();
        let table = table
            .note(format!(
                "Any preference, by participant: {}{holm}.",
                apa::p_and_method(self.test.p)
            ))
            .note(self.bradley_terry.method.map(|method| {
                format!(
                    "The intervals are over participants ({}).",
                    apa::method(method)
                )
            }))
            .with_chart(chart.captioned(format!(
                "Each level's place on the two scales, with {}. Higher is more preferred.",
                alpha.ci()
            )));
        self.cautions()
            .into_iter()
            .fold(table, Table::note)
            .note(format!(
                "{}.",
                apa::verdict(alpha.rejects(self.test.p), alpha)
            ))
    }

    pub(super) fn table_of_wins(&self) -> Table {
        let table = Table::new(format!(
            "{}: how often the row's level was preferred to the column's",
            self.name.title()
        ))
        .words("Level", &self.levels);
        let cell = |winner: usize, loser: usize| match self.wins[winner][loser] {
            0 if self.wins[loser][winner] == 0 => NONE.into(),
            wins => wins.to_string(),
        };
        let levels = 0..self.levels.len();
        levels.clone().fold(table, |table, loser| {
            table.numbers(
                &self.levels[loser],
                levels.clone().map(|winner| cell(winner, loser)),
            )
        })
    }
}
