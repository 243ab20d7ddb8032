//! Ratings in words, tables and charts.

use super::Rated;
use crate::alpha::Alpha;
use crate::document::chart::Mark;
use crate::document::number::{self, counted, two_places};
use crate::document::{Chart, Document, Table, apa, list};
use crate::estimate;

/// A longer scale gets no column or colour for each point.
const MAX_POINTS_SHOWN: usize = 11;

impl Rated {
    fn points(&self) -> usize {
        self.distribution.first().map_or(0, Vec::len)
    }

    /// `4 (Very)`.
    fn point_name(&self, point: usize) -> String {
        match self.labels.get(point - 1).filter(|label| !label.is_empty()) {
            Some(label) => format!("{point} ({label})"),
            None => point.to_string(),
        }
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
        let Some(mean) = self.means[self.top] else {
            return;
        };
        let top = &self.levels[self.top];
        let scale = self.scale_points.map(|points| {
            format!(
                " on the scale from {} to {}",
                self.point_name(1),
                self.point_name(points.into())
            )
        });
        let mut sentences = Vec::new();
        let headline = match self.test.zip(self.statistic()) {
            Some((test, statistic)) if alpha.rejects(test.p) => {
                sentences.push(format!(
                    "The ratings differed between the levels, {statistic}, {}.",
                    apa::p(test.p)
                ));
                sentences.extend(self.holm.caution(alpha));
                let highest = estimate::highest(&self.means);
                format!(
                    "{} {} rated highest",
                    list(highest.iter().map(|&level| &self.levels[level])),
                    if highest.len() == 1 { "was" } else { "were" }
                )
            }
            Some((test, statistic)) => {
                sentences.push(format!(
                    "The ratings did not differ significantly, {statistic}, {}.",
                    apa::p(test.p)
                ));
                sentences.push(match self.difference_ruled_out.filter(|&gap| gap > 0.0) {
                    Some(gap) => format!("The data rules out only differences above {} scale points between two levels.", two_places(gap)),
                    None => "The data is too little or too uniform to say how large a difference it rules out.".into(),
                });
                "no clear difference between the levels' ratings".into()
            }
            None => format!("{top} was rated {}", two_places(mean.value)),
        };
        sentences.push(format!(
            "The level {top} had {}{}{}.",
            apa::equals("M", two_places(mean.value)),
            apa::and_interval(mean, alpha, two_places),
            scale.unwrap_or_default()
        ));
        if let (Some(points), Some(interval)) = (
            self.scale_points,
            self.top_mean.and_then(|mean| mean.interval),
        ) {
            let middle = f64::from(points).midpoint(1.0);
            sentences.push(if interval.low > middle {
                format!("That is clearly above the scale's midpoint of {middle}, so it was judged well in itself.")
            } else if interval.high < middle {
                format!("That is clearly below the scale's midpoint of {middle}, so even the best level was judged poorly.")
            } else {
                format!("That is not clearly above the scale's midpoint of {middle}, so it may be only the best of those shown.")
            });
        }
        document.find(format!("{}: {headline}.", self.name.subject()), &sentences);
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
        let is_short = self.points() <= MAX_POINTS_SHOWN;
        for point in (0..self.points()).filter(|_| is_short) {
            table = table.numbers(
                format!("Rated {}", point + 1),
                self.distribution.iter().map(|counts| counts[point]),
            );
        }
        let holm = self.holm.suffix();
        table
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
            )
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
            chart.with_values(self.point_name(point + 1), Mark::Stacked, shares)
        };
        (0..self.points())
            .fold(chart, add)
            .captioned("How each level was rated. Darker is higher on the scale.")
    }

    pub(super) fn chart_of_means(&self, alpha: Alpha) -> Chart {
        let chart = Chart::new(
            format!("{}: mean rating", self.name.subject()),
            self.name.axis(),
            "Mean rating",
        )
        .over(&self.levels)
        .covering((1.0, self.points() as f64))
        .with("Mean", Mark::Point, self.means.iter().copied())
        .captioned(format!(
            "Each level's mean rating, with {} over participants.",
            alpha.ci()
        ));
        match self.scale_points {
            Some(points) => chart.with_values(
                "Midpoint of the scale",
                Mark::Reference,
                self.levels.iter().map(|_| f64::from(points).midpoint(1.0)),
            ),
            None => chart,
        }
    }
}

pub(super) fn methods<'a>(mut rated: impl Iterator<Item = &'a Rated>) -> String {
    let between = if rated.any(|rated| rated.is_between && rated.test.is_some()) {
        " Where nobody rated two levels, the Kruskal-Wallis test was used."
    } else {
        ""
    };
    format!(
        "Each participant's ratings of a level were averaged, and the means have t intervals over participants. The levels were compared with Friedman's test, whose p-value came from permuting each participant's ratings.{between} The highest level was compared with the scale's midpoint by an interval with Bonferroni's correction for the number of levels. Any conditions were compared by permuting them within each participant."
    )
}
