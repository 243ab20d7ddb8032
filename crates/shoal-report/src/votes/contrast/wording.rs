//! A contrast in words, a table and a chart.

use super::{Contrast, Side, Unit};
use crate::alpha::Alpha;
use crate::document::chart::{MAX_SERIES, Mark};
use crate::document::{Chart, Document, Table, apa, number, series};
use crate::estimate;
use crate::votes::prose;
use shoal_tables::Level;

/// More columns than this do not fit a page, so the table is turned.
const MAX_COLUMNS: usize = 5;

/// How conditions were compared. `within` says it for those that the same people met.
pub(in crate::votes) fn methods<'a>(
    contrasts: impl Iterator<Item = &'a Contrast>,
    within: Option<&str>,
) -> String {
    let units: Vec<Unit> = contrasts
        .filter(|one| one.test.is_some())
        .map(|one| one.unit)
        .collect();
    prose::those_that_hold(&[
        (
            units.contains(&Unit::WithinParticipants),
            within.unwrap_or("Conditions were compared by permuting them within each participant."),
        ),
        (
            units.contains(&Unit::BetweenParticipants),
            "Where each person met one condition, whole participants were permuted between conditions.",
        ),
        (
            units.contains(&Unit::Mixed),
            "Where each group met several conditions, they were permuted within participants, and whole participants between groups, with Bonferroni's correction for the two tests.",
        ),
    ])
}

impl Contrast {
    fn show(&self, value: f64) -> String {
        number::fixed(value * self.measure.factor, self.measure.decimals)
    }

    pub(in crate::votes) fn test_name(&self) -> &'static str {
        [
            "permutation test within participants",
            "permutation test between participants",
            "test of independence",
            "pair of permutation tests, within and between participants",
        ][self.unit as usize]
    }

    /// `permutation test within participants, p = .013`.
    pub(in crate::votes) fn evidence(&self) -> Option<String> {
        self.test
            .map(|test| format!("{}, {}", self.test_name(), apa::p(test.p)))
    }

    /// Names each side's highest level, or gives its estimate for the only one.
    pub(in crate::votes) fn leaders(&self) -> String {
        if self.levels.len() == 1 {
            let own = |side: &Side| {
                let value = number::value(side.estimates[0], |value| self.show(value));
                format!("{value} for {}", side.title)
            };
            let each = series(self.sides.iter().map(own));
            return format!("The {} was {each}.", self.measure.name);
        }
        let leader = |side: &Side| {
            format!(
                "{} for {}",
                estimate::highest(&side.estimates)
                    .iter()
                    .map(|&level| self.levels[level].to_string())
                    .collect::<Vec<_>>()
                    .join(" or "),
                side.title
            )
        };
        format!(
            "The highest level was {}.",
            series(self.sides.iter().map(leader))
        )
    }

    /// What a null result leaves open.
    pub(in crate::votes) fn limit(&self, alpha: Alpha) -> String {
        if let Some(sentence) = self
            .floor()
            .and_then(|(people, floor)| prose::out_of_reach(people, floor, alpha))
        {
            return sentence;
        }
        let mut sizes: Vec<usize> = self
            .sides
            .iter()
            .filter_map(|side| side.participants)
            .collect();
        sizes.sort_unstable();
        if let (Unit::BetweenParticipants, [.., second @ ..=4, _]) = (self.unit, &sizes[..]) {
            return format!(
                "With only {} on one side, a difference cannot be told from their own noise, so this test can hardly find one.",
                number::counted(*second, "participant")
            );
        }
        match self.difference_ruled_out {
            // Shares cannot differ by more than 100 points anyway.
            Some(gap) if gap * self.measure.factor >= 99.5 => {
                "There are too few participants to rule out a difference of any size.".into()
            }
            Some(gap) => format!(
                "The data rules out only differences above {} {} at any one level{}.",
                self.show(gap),
                self.measure.unit,
                if self.pools_other_keys {
                    ", on average over the other conditions"
                } else {
                    ""
                }
            ),
            None => prose::UNBOUNDED.into(),
        }
    }

    /// Whether the sides differ, and one has a clear winner other than the `leader` of them all.
    pub(in crate::votes) fn contradicts<'a>(
        &self,
        leader: Option<&Level>,
        winners: impl Iterator<Item = Option<&'a Level>>,
        alpha: Alpha,
    ) -> bool {
        self.test.is_some_and(|test| alpha.rejects(test.p))
            && winners.flatten().any(|winner| Some(winner) != leader)
    }

    pub(in crate::votes) fn find_disagreement(&self, document: &mut Document) {
        let differed = self
            .evidence()
            .map(|evidence| format!("The conditions differed ({evidence})."));
        document.find_dependence(
            &self.by_title,
            format!(
                "{}: which level is best depends on {}, so none is named for all conditions.",
                self.name.subject(),
                self.by_title
            ),
            &differed
                .into_iter()
                .chain([self.leaders()])
                .collect::<Vec<_>>(),
        );
    }

    /// Says whether the answers depend on what the sides differ in.
    pub(in crate::votes) fn find(&self, alpha: Alpha, document: &mut Document) {
        let (subject, by) = (self.name.subject(), &self.by_title);
        let (Some(test), Some(evidence)) = (self.test, self.evidence()) else {
            return document.find_dependence(
                &self.by_title,
                format!("{subject}: the answers cannot be compared by {by}."),
                &["There are too few participants on two sides of it.".into()],
            );
        };
        if alpha.rejects(test.p) {
            let sentences = [format!("They differed ({evidence})."), self.leaders()]
                .into_iter()
                .chain(self.holm.caution(alpha));
            document.find_dependence(
                &self.by_title,
                format!(
                    "{subject}: the answers {} on {by}.",
                    if self.holm.survives(alpha) == Some(false) {
                        "may depend"
                    } else {
                        "depend"
                    }
                ),
                &sentences.collect::<Vec<_>>(),
            );
        } else {
            document.find_dependence(
                &self.by_title,
                format!("{subject}: no clear difference by {by}."),
                &[
                    format!("The difference was not significant ({evidence})."),
                    self.limit(alpha),
                ],
            );
        }
    }

    pub(in crate::votes) fn table(&self, alpha: Alpha) -> Table {
        let cell = |side: &Side, level: usize| {
            number::with_limits(side.estimates[level], |value| self.show(value))
        };
        let heading = |side: &Side| match side.participants {
            Some(count) => format!("{} ({})", side.title, apa::equals("n", count)),
            None => side.title.clone(),
        };
        let table = Table::new(format!(
            "{} by {}: {}, with {}",
            self.name.subject(),
            self.by_title,
            self.measure.name,
            alpha.ci()
        ));
        let levels = 0..self.levels.len();
        let table = if self.sides.len() <= MAX_COLUMNS.max(levels.len()) {
            let start = table.words(prose::setting(&self.name.factor), &self.levels);
            self.sides.iter().fold(start, |table, side| {
                table.numbers(heading(side), levels.clone().map(|level| cell(side, level)))
            })
        } else {
            let start = table.words(&self.by_title, self.sides.iter().map(heading));
            levels.fold(start, |table, level| {
                table.numbers(
                    &self.levels[level],
                    self.sides.iter().map(|side| cell(side, level)),
                )
            })
        };
        let tested = self.test.filter(|_| self.unit != Unit::IndependentVotes);
        table
            .note(tested.map(|test| {
                format!(
                    "Any difference, by a {}: {}{}.",
                    self.test_name(),
                    apa::p_and_method(test.p),
                    self.holm.suffix()
                )
            }))
            .with_chart(self.chart(alpha))
    }

    fn chart(&self, alpha: Alpha) -> Option<Chart> {
        let chart = Chart::new(
            format!("{} by {}", self.name.subject(), self.by_title),
            self.name.axis(),
            self.measure.name,
        )
        .over(&self.levels)
        .captioned(format!(
            "Each level's {}, by {}, with {}.",
            self.measure.name,
            self.by_title,
            alpha.ci()
        ));
        let mark = if self.levels.iter().all(|level| level.number().is_some()) {
            Mark::Line
        } else {
            Mark::Point
        };
        let add = |chart: Chart, side: &Side| {
            chart.with(
                &side.title,
                mark,
                side.estimates
                    .iter()
                    .map(|estimate| estimate.map(|it| it.map(|value| value * self.measure.factor))),
            )
        };
        (self.sides.len() <= MAX_SERIES).then(|| self.sides.iter().fold(chart, add))
    }
}
