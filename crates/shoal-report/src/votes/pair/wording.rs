//! Scales in words, tables and charts.

use shoal_stats::participants::smallest_reversal_p;

use super::{Scaled, estimates};
use crate::alpha::Alpha;
use crate::document::chart::Mark;
use crate::document::number::{self, NONE, counted, two_places, whole_percent};
use crate::document::{Chart, Document, SummaryRow, Table, apa, list};
use crate::estimate;
use crate::votes::figure::{self, LevelAxis};
use crate::votes::prose;

pub(super) const METHODS: &str = "Paired comparisons were scaled by maximum likelihood under the Bradley-Terry model and Thurstone's case V, each centred on zero. Their t intervals use standard errors from a bootstrap over participants (a sandwich estimate in large samples), and are never narrower than for independent answers. Any preference was tested by reversing each participant's answers as a whole, at random, and the highest level was compared with each other in the same way, with each person weighing the same.";

impl Scaled {
    fn won(&self, level: usize) -> u64 {
        self.wins[level].iter().sum()
    }

    fn lost(&self, level: usize) -> u64 {
        self.wins.iter().map(|row| row[level]).sum()
    }

    fn names(&self, levels: &[usize]) -> String {
        list(
            levels
                .iter()
                .map(|&level| prose::level(&self.levels[level])),
        )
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
        let over = self
            .participants
            .map_or("independent answers".into(), |people| {
                counted(people, "participant")
            });
        let evidence = format!("permutation test over {over}, {}", apa::p(self.test.p));
        let out_of_reach = self
            .participants
            .and_then(|people| prose::out_of_reach(people, smallest_reversal_p(people), alpha));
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
                        prose::level(&self.levels[level]),
                        whole_percent(self.chances[level])
                    )
                };
                let last = ranking
                    .last()
                    .filter(|&&last| last != next)
                    .map(|&last| format!(", and {}", against(last)));
                sentences.push(format!(
                    "From the highest, the order is {}. {} has a Bradley-Terry value of {}{}, by which it is preferred {} of pairs{}.",
                    self.names(ranking),
prose::the_level(&self.levels[top]),
                    two_places(value.value),
                    apa::and_interval(value, alpha, two_places),
                    against(next),
                    last.unwrap_or_default(),
                ));
            }
            self.headline(alpha, &mut sentences)
        } else if let Some(sentence) = out_of_reach {
            sentences.push(sentence);
            sentences.extend(self.rankings.iter().map(|ranking| {
                format!(
                    "So far the order, from the highest, is {}.",
                    self.names(ranking)
                )
            }));
            "there are too few people to test for a preference".into()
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
        let over = if self.name.is_pooled() {
            "over all conditions, "
        } else {
            ""
        };
        document.find(
            format!("{}: {over}{headline}.", self.name.subject()),
            &sentences,
        );
    }

    /// For levels that differ. Adds how the highest did against the next.
    fn headline(&self, alpha: Alpha, sentences: &mut Vec<String>) -> String {
        let Some(lead) = self.lead else {
            return "some levels were preferred, with no single highest".into();
        };
        let (name, the_winner) = (
            prose::level(&self.levels[lead.winner]),
            prose::the_level(&self.levels[lead.winner]),
        );
        if self.rankings[0][0] != lead.winner {
            sentences.push(format!("That scale counts every answer. With each person weighing the same, {name} is highest."));
        }
        if self.levels.len() > 2 {
            sentences.push(format!(
                "{the_winner} {}",
                lead.clause(
                    |level| prose::level(&self.levels[level]),
                    self.participants,
                    alpha
                )
            ));
        }
        if self.is_confounded {
            sentences.push(format!("{the_winner} {}.", prose::CONFOUNDED));
            format!("{name} won most often, but level and place are confounded")
        } else if self.holm.survives(alpha) == Some(false) {
            format!("there may be a preference, with {name} in the lead")
        } else if alpha.rejects(lead.p) {
            format!("{name} stands highest on the scale")
        } else {
            "some levels were preferred, with no clear winner".into()
        }
    }

    fn panel(&self) -> Chart {
        let axis = LevelAxis::new(&self.levels);
        axis.points(
            axis.panel(&self.name, "Bradley-Terry value"),
            "Value",
            estimates(&self.bradley_terry),
        )
    }

    fn summary_row(&self) -> SummaryRow {
        let values = estimates(&self.bradley_terry);
        let highest = if self.rankings.len() == 1 {
            estimate::highest(&values)
        } else {
            Vec::new()
        };
        SummaryRow {
            answers: number::grouped(self.wins.iter().flatten().sum()),
            highest: highest
                .iter()
                .map(|&level| self.levels[level].to_string())
                .collect(),
            estimate: highest.first().map_or(NONE.into(), |&top| {
                apa::equals("BT", number::with_limits(values[top], two_places))
            }),
            statistic: NONE.into(),
            p: Some(self.test.p),
            test: if self.participants.is_some() {
                "a permutation test over participants"
            } else {
                "a permutation test of independent answers"
            },
            ..self.name.summary_row()
        }
    }

    pub(super) fn table(&self, alpha: Alpha) -> Table {
        let levels = 0..self.levels.len();
        let answers: u64 = self.wins.iter().flatten().sum();
        let mut table = Table::new(format!(
            "{}: {}{}",
            self.name.title(),
            counted(answers, "comparison"),
            self.participants
                .map(|people| format!(" from {}", counted(people, "participant")))
                .unwrap_or_default()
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
                "Any preference: {}{holm}.",
                apa::p_and_method(self.test.p)
            ))
            .note(
                self.bradley_terry
                    .method
                    .filter(|_| self.participants.is_some())
                    .map(|method| {
                        format!(
                            "The intervals are over participants ({}).",
                            apa::method(method)
                        )
                    }),
            )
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

/// A block's figure, and its rows of the table of results.
pub(super) fn summarise(scaled: &[Scaled], alpha: Alpha, document: &mut Document) {
    let caption = format!(
        "Each level's Bradley-Terry (BT) value, with {}. Higher is more preferred.",
        alpha.ci()
    );
    document
        .results
        .extend(figure::of_block(scaled, |one| &one.name, Scaled::panel, &caption).map(Into::into));
    document
        .summary_rows
        .extend(scaled.iter().map(Scaled::summary_row));
}
