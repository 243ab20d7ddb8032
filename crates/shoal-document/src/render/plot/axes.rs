//! The plotting area, its scales and its labels.

use unicode_width::UnicodeWidthStr;

use crate::chart::Chart;
use crate::chart::Mark;
use crate::number::trimmed;
use crate::render::drawing::{Anchor, Drawing, INK, Point, Stroke, Text};
use crate::render::labels::{LETTER, LINE, shortened, wrapped};

pub(super) const PLOT_HEIGHT: f64 = 190.0;
const MAX_LABEL_LINES: usize = 5;

/// A range of values with labelled ticks.
pub(super) struct Axis {
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Covers the values, with ticks at 1, 2 or 5 times a power of ten.
    fn covering(values: impl Iterator<Item = f64>) -> Self {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = match values
            .filter(|value| value.is_finite())
            .fold((f64::MAX, f64::MIN), widen)
        {
            (low, high) if high - low > 1e-9 * high.abs().max(1e-3) => (low, high),
            (only, high) if only <= high => (
                only - only.abs().max(2.0) / 2.0,
                only + only.abs().max(2.0) / 2.0,
            ),
            _ => (0.0, 1.0),
        };
        let rough = (high - low) / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = power
            * [1.0, 2.0, 5.0]
                .into_iter()
                .find(|multiple| multiple * power >= rough * 0.999)
                .unwrap_or(10.0);
        let (first, last) = (
            (low / step + 1e-6).floor() as i64,
            (high / step - 1e-6).ceil() as i64,
        );
        let label = |value: f64| {
            if step >= 1e6 && value != 0.0 {
                format!("{value:e}")
            } else {
                trimmed(value, 12)
            }
        };
        let ticks = (first..=last)
            .map(|index| index as f64 * step)
            .map(|value| (value, label(value)))
            .collect();
        Self {
            low: first as f64 * step,
            high: last as f64 * step,
            ticks,
        }
    }

    /// From the first of these ticks to the last, if there are two.
    fn of_ticks(ticks: &[(f64, String)]) -> Option<Self> {
        let &[(low, _), .., (high, _)] = ticks else {
            return None;
        };
        let ticks = ticks.to_vec();
        Some(Self { low, high, ticks })
    }

    /// Covers every panel.
    pub(super) fn of_heights(panels: &[Chart]) -> Self {
        let series = panels.iter().flat_map(|panel| &panel.series);
        let limits = series
            .filter(|series| series.mark != Mark::Band)
            .flat_map(|series| &series.points)
            .flat_map(|(_, height)| height.limits.unwrap_or([height.value; 2]));
        let ranges = panels.iter().flat_map(|panel| panel.y_range);
        let own = panels
            .first()
            .and_then(|first| Self::of_ticks(&first.y_ticks));
        own.unwrap_or_else(|| Self::covering(limits.chain(ranges.flat_map(<[f64; 2]>::from))))
    }

    fn of_positions(chart: &Chart) -> Self {
        if !chart.categories.is_empty() {
            return Self::of_categories(&chart.categories);
        }
        let points = (chart.series.iter())
            .filter(|series| !matches!(series.mark, Mark::Level | Mark::Margin))
            .flat_map(|series| &series.points);
        let axis =
            Self::of_ticks(&chart.ticks).unwrap_or_else(|| Self::covering(points.map(|&(x, _)| x)));
        let margin = (axis.high - axis.low)
            * if chart.ticks.is_empty() || !chart.y_ticks.is_empty() {
                0.04
            } else {
                0.08
            };
        Self {
            low: axis.low - margin,
            high: axis.high + margin,
            ..axis
        }
    }

    fn of_categories(names: &[String]) -> Self {
        let every = names.len().div_ceil(24);
        let ticks = names
            .iter()
            .enumerate()
            .step_by(every)
            .map(|(index, name)| (index as f64, name.clone()));
        Self {
            low: -0.5,
            high: names.len() as f64 - 0.5,
            ticks: ticks.collect(),
        }
    }

    fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub(super) fn widest_label(&self) -> f64 {
        LETTER
            * self
                .ticks
                .iter()
                .map(|(_, label)| label.width())
                .max()
                .unwrap_or(0) as f64
    }
}

pub(super) struct Frame<'a> {
    x: Axis,
    y: &'a Axis,
    has_categories: bool,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
}

impl<'a> Frame<'a> {
    pub(super) fn new(chart: &Chart, y: &'a Axis, [left, top]: Point, width: f64) -> Self {
        Self {
            x: Axis::of_positions(chart),
            y,
            has_categories: !chart.categories.is_empty(),
            left,
            right: left + width,
            top,
            bottom: top + PLOT_HEIGHT,
        }
    }

    pub(super) fn x(&self, value: f64) -> f64 {
        self.left + self.x.share(value) * (self.right - self.left)
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        self.bottom - self.y.share(value) * PLOT_HEIGHT
    }

    /// The room of one category.
    pub(super) fn band(&self) -> f64 {
        (self.right - self.left) / (self.x.high - self.x.low)
    }

    pub(super) fn grid(&self, drawing: &mut Drawing, is_labelled: bool) {
        for (value, label) in &self.y.ticks {
            let (y, grey) = (
                self.y(*value),
                if *value == 0.0 {
                    [0x9a, 0xa5, 0xb1]
                } else {
                    [0xe3, 0xe7, 0xeb]
                },
            );
            drawing.line([[self.left, y], [self.right, y]], Stroke::solid(grey, 1.0));
            if is_labelled {
                drawing.write(Text::new(label, [self.left - 6.0, y + 4.5], Anchor::End));
            }
        }
    }

    /// Returns the y below them.
    pub(super) fn x_labels(&self, drawing: &mut Drawing) -> f64 {
        let (ink, bottom) = (Stroke::solid(INK, 1.0), self.bottom);
        drawing.line([[self.left, bottom], [self.right, bottom]], ink);
        let letters = ((self.right - self.left) / self.x.ticks.len() as f64 / LETTER) as usize;
        let words = self
            .x
            .ticks
            .iter()
            .flat_map(|(_, label)| label.split_inclusive([' ', '-']));
        let is_slanted = self.has_categories
            && words
                .map(|word| word.trim_end().width())
                .any(|width| width > letters);
        let (mut lowest, mut free_from) = (bottom + 18.0, f64::MIN);
        for (value, label) in &self.x.ticks {
            let x = self.x(*value);
            drawing.line([[x, bottom], [x, bottom + 4.0]], ink);
            let half = LETTER * label.width() as f64 / 2.0;
            if is_slanted {
                // It must end inside the picture.
                let label = shortened(label, ((x / (0.71 * LETTER)) as usize).clamp(4, 30));
                lowest = lowest.max(bottom + 18.0 + 0.71 * LETTER * label.width() as f64);
                drawing.write(Text {
                    angle: 45.0,
                    ..Text::new(label, [x + 4.0, bottom + 14.0], Anchor::End)
                });
            } else if self.has_categories {
                for (index, line) in wrapped(label, letters, MAX_LABEL_LINES)
                    .into_iter()
                    .enumerate()
                {
                    let y = bottom + 18.0 + LINE * index as f64;
                    lowest = lowest.max(y);
                    drawing.write(Text::new(line, [x, y], Anchor::Middle));
                }
            } else if x - half >= free_from {
                free_from = x + half + 3.0;
                drawing.write(Text::new(label, [x, bottom + 18.0], Anchor::Middle));
            }
        }
        lowest
    }
}
