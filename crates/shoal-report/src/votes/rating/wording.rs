//! Ratings in words, tables and charts.

use super::cells::Cells;
use super::{Rated, RatingBlock};
use crate::alpha::Alpha;
use crate::document::chart::Mark;
use crate::document::number::{self, counted, two_places};
use crate::document::{Chart, Document, SummaryRow, Table, apa};
use crate::estimate::{self, Estimate};
use crate::votes::figure::{self, LevelAxis};
use crate::votes::{FEWEST_PEOPLE, contrast, prose};

/// A longer scale gets no column or colour for each point.
const MAX_POINTS_SHOWN: usize = 11;

impl Rated {
    /// `4 (Very)`.
    fn point_name(&self, index: usize) -> String {
        match self.labels.get(index).filter(|label| !label.is_empty()) {
            Some(label) => format!("{} ({label})", self.points[index]),
            None => self.points[index].to_string(),
        }
    }

    /// Whether missing ratings make the adjusted means differ from the plain ones.
    fn is_adjusted(&self) -> bool {
        let pairs = self.means.iter().zip(&self.ranking.means);
        pairs
            .filter_map(|(plain, adjusted)| plain.zip(*adjusted))
            .any(|(plain, adjusted)| (plain.value - adjusted.value).abs() > 1e-6)
    }

    pub(super) fn mean_on_scale(&self, mean: Estimate, alpha: Alpha) -> String {
        let scale = self.scale.map(|_| {
            format!(
                " on the scale from {} to {}",
                self.point_name(0),
                self.point_name(self.points.len() - 1)
            )
        });
        format!(
            "{}{}{}",
            apa::equals("M", two_places(mean.value)),
            apa::and_interval(mean, alpha, two_places),
            scale.unwrap_or_default()
        )
    }

    /// Whether the best is good in itself.
    pub(super) fn against_midpoint(&self, best: Option<Estimate>) -> Option<String> {
        let middle = self.scale.map(|(low, high)| low.midpoint(high))?;
        if self.participants < FEWEST_PEOPLE {
            return Some(
                "There are too few people to compare that with the scale's midpoint.".into(),
            );
        }
        let interval = best?.interval?;
        Some(if interval.low > middle {
            format!(
                "Its mean is clearly above the scale's midpoint of {middle}, so it was judged well in itself."
            )
        } else if interval.high < middle {
            format!(
                "Its mean is clearly below the scale's midpoint of {middle}, so even the best level was judged poorly."
            )
        } else {
            format!(
                "Its mean is not clearly above the scale's midpoint of {middle}, so it may be only the best of those shown."
            )
        })
    }

    fn statistic(&self) -> Option<String> {
        let test = self.test?;
        let size = self
            .kendall_w
            .map(|w| format!(", Kendall's {}", apa::equals("W", apa::bounded(w, 2))));
        let name = if self.is_between {
            "Kruskal-Wallis"
        } else {
            "Friedman's"
        };
        Some(format!(
            "{name} {}{}",
            apa::chi_square(test, self.participants as u64),
            size.unwrap_or_default()
        ))
    }

    pub(super) fn find(&self, alpha: Alpha, document: &mut Document) {
        let Some(mean) = self.ranking.means[self.ranking.top] else {
            return;
        };
        let (top, lead) = (&self.levels[self.ranking.top], self.ranking.lead);
        let name = prose::level(top);
        let floor = prose::same_order(self.participants, self.levels.len());
        let out_of_reach =
            prose::out_of_reach(self.participants, floor, alpha).filter(|_| !self.is_between);
        let (mut sentences, mut race) = (Vec::new(), None);
        let headline = match self.test.zip(self.statistic()) {
            Some((test, statistic)) if alpha.rejects(test.p) => {
                sentences.push(format!(
                    "The ratings differed between the levels, {statistic}, {}.",
                    apa::p(test.p)
                ));
                let caution = self.holm.caution(alpha);
                let is_sure = caution.is_none();
                sentences.extend(caution);
                race = lead.filter(|_| self.levels.len() > 2);
                match lead.is_some_and(|lead| alpha.rejects(lead.p)) {
                    _ if !is_sure => format!("the ratings may differ, with {name} in the lead"),
                    true => format!("{name} was rated highest"),
                    false => "the ratings differed, with no clear winner".into(),
                }
            }
            Some(_) if out_of_reach.is_some() => {
                sentences.extend(out_of_reach);
                "there are too few people to compare the levels' ratings".into()
            }
            Some((test, statistic)) => {
                sentences.push(format!(
                    "The ratings did not differ significantly, {statistic}, {}.",
                    apa::p(test.p)
                ));
                sentences.push(match self.difference_ruled_out.filter(|&gap| gap > 0.0) {
                    Some(gap) => format!("The data rules out only differences above {} scale points between two levels.", two_places(gap)),
                    None => prose::UNBOUNDED.into(),
                });
                "no clear difference between the levels' ratings".into()
            }
            None if self.levels.len() > 1 => "the levels' ratings cannot be compared".into(),
            None => format!("{name} was rated {}", two_places(mean.value)),
        };
        let highest = if self.levels.len() > 1 {
            "the highest mean, "
        } else {
            ""
        };
        sentences.push(format!(
            "{} had {highest}{}.",
            prose::the_level(top),
            self.mean_on_scale(mean, alpha)
        ));
        let people = (!self.is_between).then_some(self.participants);
        sentences.extend(race.map(|lead| {
            format!(
                "It {}",
                lead.clause(|level| prose::level(&self.levels[level]), people, alpha)
            )
        }));
        // Over several conditions, it is the best combination that is set against the midpoint.
        if !self.name.is_pooled() {
            sentences.extend(self.against_midpoint(self.ranking.top_mean));
        }
        if self.is_adjusted() {
            sentences.push("Some ratings are missing, so the means are adjusted for how generous each level's raters were.".into());
        }
        let over = if self.name.is_pooled() {
            "averaged over the conditions, "
        } else {
            ""
        };
        document.find(
            format!("{}: {over}{headline}.", self.name.subject()),
            &sentences,
        );
    }

    pub(super) fn table(&self, alpha: Alpha) -> Table {
        let answers: u64 = self.distribution.iter().flatten().sum();
        let mut table = Table::new(format!(
            "{}: {} from {}",
            self.name.title(),
            counted(answers, "rating"),
            counted(self.participants, "participant")
        ))
        .words("Level", &self.levels);
        let is_short = self.points.len() <= MAX_POINTS_SHOWN;
        for point in (0..self.points.len()).filter(|_| is_short) {
            table = table.numbers(
                format!("Rated {}", self.points[point]),
                self.distribution.iter().map(|counts| counts[point]),
            );
        }
        let holm = self.holm.suffix();
        table = table
            .numbers("People", &self.raters)
            .numbers(
                "Mean",
                self.means
                    .iter()
                    .map(|&mean| number::value(mean, two_places)),
            )
            .numbers(
                alpha.ci(),
                self.means
                    .iter()
                    .map(|&mean| number::limits(mean, two_places)),
            );
        if self.is_adjusted() {
            table = table.numbers(
                "Adjusted for the rater",
                self.ranking
                    .means
                    .iter()
                    .map(|&mean| number::with_limits(mean, two_places)),
            );
        }
        table
            .note(self.test.zip(self.statistic()).map(|(test, statistic)| {
                format!("{statistic}, {}{holm}.", apa::p_and_method(test.p))
            }))
            .note(
                self.test
                    .map(|test| format!("{}.", apa::verdict(alpha.rejects(test.p), alpha))),
            )
            .with_chart(is_short.then(|| self.chart_of_distribution()))
    }

    fn chart_of_distribution(&self) -> Chart {
        let chart = Chart::new(self.name.title(), self.name.axis(), "Share of ratings (%)")
            .over(&self.levels)
            .covering((0.0, 100.0));
        let add = |chart: Chart, point: usize| {
            let shares = self.distribution.iter().map(|counts| {
                100.0 * counts[point] as f64 / counts.iter().sum::<u64>().max(1) as f64
            });
            chart.with_values(self.point_name(point), Mark::Stacked, shares)
        };
        (0..self.points.len())
            .fold(chart, add)
            .captioned("How each level was rated. Darker is higher on the scale.")
    }

    fn panel(&self) -> Chart {
        let axis = LevelAxis::new(&self.levels);
        let mut chart = axis.panel(&self.name, "Mean rating").covering(self.scale);
        if let Some((low, high)) = self.scale {
            chart = chart.with_values("Midpoint of the scale", Mark::Level, [low.midpoint(high)]);
        }
        axis.points(chart, "Mean", self.ranking.means.iter().copied())
    }

    fn summary_row(&self) -> SummaryRow {
        let highest = estimate::highest(&self.ranking.means).into_iter();
        SummaryRow {
            answers: number::grouped(self.distribution.iter().flatten().sum()),
            highest: highest
                .map(|level| self.levels[level].to_string())
                .collect(),
            estimate: apa::equals(
                "M",
                number::with_limits(self.ranking.means[self.ranking.top], two_places),
            ),
            statistic: self.test.map_or(number::NONE.into(), |test| {
                format!("χ²({}) = {}", test.df, two_places(test.statistic))
            }),
            p: self.test.map(|test| test.p),
            test: if self.is_between {
                "the Kruskal-Wallis test"
            } else {
                "Friedman's test"
            },
            ..self.name.summary_row()
        }
    }
}

/// A block's figure, and its rows of the table of results.
pub(super) fn summarise(rated: &[Rated], alpha: Alpha, document: &mut Document) {
    let adjusted = if rated.iter().any(Rated::is_adjusted) {
        ", adjusted for its raters"
    } else {
        ""
    };
    let caption = format!(
        "Each level's mean rating{adjusted}, with {} over participants.",
        alpha.ci()
    );
    document
        .results
        .extend(figure::of_block(rated, |one| &one.name, Rated::panel, &caption).map(Into::into));
    document
        .summary_rows
        .extend(rated.iter().map(Rated::summary_row));
}

pub(super) fn methods(blocks: &[RatingBlock]) -> String {
    let any = |holds: fn(&Rated) -> bool| blocks.iter().flat_map(|block| &block.rated).any(holds);
    let cells: Vec<&Cells> = blocks.iter().flat_map(|block| &block.cells).collect();
    let tested = |is_between| {
        cells
            .iter()
            .flat_map(|cells| cells.tests())
            .any(|one| one == is_between)
    };
    let contrasts = blocks
        .iter()
        .flat_map(|block| block.contrast.iter().chain(&block.by_setting));
    prose::those_that_hold(&[
        (
            true,
            "Each participant's ratings of a level were averaged, and the means have t intervals over participants.",
        ),
        (
            any(Rated::is_adjusted),
            "Where ratings were missing, the means were adjusted for the rater by least squares.",
        ),
        (
            any(|one| one.test.is_some() && !one.is_between),
            "Levels were compared with Friedman's test, whose p-value came from permuting each participant's ratings.",
        ),
        (
            any(|one| one.test.is_some() && one.is_between),
            "Where hardly anyone rated two levels, they were compared with the Kruskal-Wallis test, and the highest with each other by Welch's test.",
        ),
        (
            any(|one| one.ranking.lead.is_some() && !one.is_between),
            "The highest level was compared with each other by reversing each participant's part in the difference at random.",
        ),
        (
            !cells.is_empty(),
            "The highest combination of level and condition was compared with the others in the same way.",
        ),
        (
            any(|one| one.scale.is_some() && one.participants >= FEWEST_PEOPLE),
            "The highest mean was compared with the scale's midpoint by an interval with Bonferroni's correction.",
        ),
        (
            tested(false),
            "A crossed setting that varied within participants got Friedman's test, with the others held equal.",
        ),
        (
            tested(true),
            "A setting that varied between participants got the Kruskal-Wallis test, with the others held equal.",
        ),
        (true, &contrast::methods(contrasts, None)),
    ])
}
