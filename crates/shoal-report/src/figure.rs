//! A block's one figure: a panel for each condition, on shared axes.

use shoal_analysis::clips::ClipResult;
use shoal_analysis::{Estimate, Name};
use shoal_document::Chart;
use shoal_document::chart::{Mark, Value};
use shoal_stats::participants::is_geometric;
use shoal_votes::Level;

use crate::names::NameWords;

/// With more, only the pooled one is drawn.
pub(crate) const MAX_PANELS: usize = 12;

/// An estimate as a height with an error bar.
pub(crate) fn plotted(estimate: impl Into<Estimate>) -> Value {
    let Estimate { value, interval } = estimate.into();
    Value {
        value,
        limits: interval.map(|interval| [interval.low, interval.high]),
    }
}

/// Where the levels stand along x.
pub(crate) struct LevelAxis<'a> {
    levels: &'a [Level],
    values: Option<Vec<f64>>,
    is_logarithmic: bool,
}

impl<'a> LevelAxis<'a> {
    pub(crate) fn new(levels: &'a [Level]) -> Self {
        let values: Option<Vec<f64>> = levels.iter().map(Level::number).collect();
        let values = values.filter(|values| values.len() > 2);
        Self {
            levels,
            is_logarithmic: values.as_deref().is_some_and(is_geometric),
            values,
        }
    }

    pub(crate) fn x(&self, value: f64) -> f64 {
        if self.is_logarithmic {
            value.ln()
        } else {
            value
        }
    }

    /// Evenly spaced over the tested range, as x and the value there.
    pub(crate) fn steps(&self) -> Vec<(f64, f64)> {
        let Some([low, .., high]) = self.values.as_deref() else {
            return Vec::new();
        };
        let (low, high) = (self.x(*low), self.x(*high));
        let steps = (0..=48).map(|step| low + (high - low) * f64::from(step) / 48.0);
        steps
            .map(|x| (x, if self.is_logarithmic { x.exp() } else { x }))
            .collect()
    }

    fn places(&self) -> Vec<f64> {
        match &self.values {
            Some(values) => values.iter().map(|&value| self.x(value)).collect(),
            None => (0..self.levels.len()).map(|index| index as f64).collect(),
        }
    }

    /// A panel with nothing in it yet.
    pub(crate) fn panel(&self, name: &Name, y_label: &str) -> Chart {
        let scale = if self.is_logarithmic {
            ", log scale"
        } else {
            ""
        };
        let mut chart = Chart::new("", name.axis() + scale, y_label);
        chart.title = name.condition_title();
        match self.values {
            Some(_) => {
                chart.ticks = self
                    .places()
                    .into_iter()
                    .zip(self.levels.iter().map(Level::to_string))
                    .collect()
            }
            None => chart = chart.over(self.levels),
        }
        chart
    }

    pub(crate) fn points(
        &self,
        chart: Chart,
        name: &str,
        estimates: impl IntoIterator<Item = Option<Estimate>>,
    ) -> Chart {
        let points = self
            .places()
            .into_iter()
            .zip(estimates)
            .filter_map(|(x, estimate)| Some((x, plotted(estimate?))));
        chart.with_points(name, Mark::Point, points)
    }

    /// Adds a pale dot for each clip of the results with this name. `factor` scales their estimates.
    pub(crate) fn clips(
        &self,
        chart: Chart,
        name: &Name,
        all: &[ClipResult],
        factor: f64,
    ) -> Chart {
        let places = self.places();
        let dot = |own: &ClipResult| {
            let level = self.levels.iter().position(|level| *level == own.level)?;
            Some((places[level], (factor * own.estimate).into()))
        };
        match Vec::from_iter(clips_of(name, all).filter_map(dot)) {
            dots if dots.is_empty() => chart,
            dots => chart.with_points("One clip", Mark::Faint, dots),
        }
    }
}

/// Those of the block under this condition.
pub(crate) fn clips_of<'a>(
    name: &'a Name,
    all: &'a [ClipResult],
) -> impl Iterator<Item = &'a ClipResult> {
    all.iter()
        .filter(|own| (&own.name.block, &own.name.condition) == (&name.block, &name.condition))
}
