//! A chart as data.

use std::fmt::Display;

use crate::estimate::Estimate;

/// More series than this cannot be told apart.
pub(crate) const MAX_SERIES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub(crate) title: String,
    /// Says what the marks mean.
    pub(crate) caption: String,
    pub(crate) x_label: String,
    pub(crate) y_label: String,
    /// Names for the positions 0, 1, 2 and so on. With none, x is a number.
    pub(crate) categories: Vec<String>,
    /// The y axis covers this range, and all the data.
    pub(crate) y_range: Option<(f64, f64)>,
    pub(crate) series: Vec<Series>,
    /// Where a numeric x axis is labelled, and how. With none, at round numbers.
    pub(crate) ticks: Vec<(f64, String)>,
    pub(crate) y_ticks: Vec<(f64, String)>,
    /// Small charts on shared axes, which stand in for the series.
    pub(crate) panels: Vec<Chart>,
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) mark: Mark,
    pub(crate) points: Vec<(f64, Estimate)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Bar,
    /// A bar on top of those of the earlier series.
    Stacked,
    /// A dashed level across each category.
    Reference,
    /// Markers, joined.
    Line,
    /// Markers alone.
    Point,
    /// A line alone.
    Curve,
    /// A line that is fitted to the markers, in their colour.
    Fit,
    /// One thin dashed level across the chart.
    Level,
    /// Shading between two x.
    Band,
    /// A filled outline, darker than the one before.
    Region,
}

impl Chart {
    pub(crate) fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self {
            title: super::capitalised(title.into()),
            caption: String::new(),
            x_label: super::capitalised(x_label.into()),
            y_label: super::capitalised(y_label.into()),
            categories: Vec::new(),
            y_range: None,
            series: Vec::new(),
            ticks: Vec::new(),
            y_ticks: Vec::new(),
            panels: Vec::new(),
        }
    }

    pub(crate) fn of_panels(title: String, panels: Vec<Chart>) -> Self {
        let (x_label, y_label) = panels
            .first()
            .map(|one| (one.x_label.clone(), one.y_label.clone()))
            .unwrap_or_default();
        Self {
            panels,
            ..Self::new(title, x_label, y_label)
        }
    }

    pub(crate) fn over(self, categories: impl IntoIterator<Item = impl Display>) -> Self {
        Self {
            categories: categories
                .into_iter()
                .map(|name| name.to_string())
                .collect(),
            ..self
        }
    }

    pub(crate) fn captioned(self, caption: impl Into<String>) -> Self {
        Self {
            caption: caption.into(),
            ..self
        }
    }

    pub(crate) fn covering(self, y_range: impl Into<Option<(f64, f64)>>) -> Self {
        Self {
            y_range: y_range.into(),
            ..self
        }
    }

    /// Adds a series with one estimate, or none, for each category.
    pub(crate) fn with(
        self,
        name: impl Display,
        mark: Mark,
        estimates: impl IntoIterator<Item = Option<Estimate>>,
    ) -> Self {
        let points = estimates
            .into_iter()
            .enumerate()
            .filter_map(|(index, estimate)| Some((index as f64, estimate?)));
        self.with_points(name, mark, points)
    }

    /// Adds a series of plain values, one for each category.
    pub(crate) fn with_values(
        self,
        name: impl Display,
        mark: Mark,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        self.with(
            name,
            mark,
            values.into_iter().map(|value| Some(value.into())),
        )
    }

    pub(crate) fn with_points(
        mut self,
        name: impl Display,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, Estimate)>,
    ) -> Self {
        let points = points
            .into_iter()
            .filter(|point| point.1.value.is_finite())
            .collect();
        self.series.push(Series {
            name: name.to_string(),
            mark,
            points,
        });
        self
    }
}
