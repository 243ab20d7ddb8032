//! The plotting area, its scales and its labels.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{INK, LETTER, WIDTH, px, shortened};
use crate::document::Chart;
use crate::document::number::trimmed;

const PLOT_HEIGHT: f64 = 200.0;
const RIGHT: f64 = WIDTH - 14.0;
const MAX_CATEGORY_LETTERS: usize = 18;

/// A range of values with labelled ticks.
struct Axis {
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

    fn of_categories(names: &[String]) -> Self {
        let every = names.len().div_ceil(24);
        let ticks = names
            .iter()
            .enumerate()
            .step_by(every)
            .map(|(index, name)| (index as f64, shortened(name, MAX_CATEGORY_LETTERS)));
        Self {
            low: -0.5,
            high: names.len() as f64 - 0.5,
            ticks: ticks.collect(),
        }
    }

    fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    fn widest_label(&self) -> f64 {
        LETTER
            * self
                .ticks
                .iter()
                .map(|tick| tick.1.width())
                .max()
                .unwrap_or(0) as f64
    }
}

pub(super) struct Frame {
    x: Axis,
    y: Axis,
    left: f64,
    top: f64,
}

impl Frame {
    pub(super) fn new(chart: &Chart, top: f64) -> Self {
        let points = || chart.series.iter().flat_map(|series| &series.points);
        let heights = points().flat_map(|(_, estimate)| {
            estimate.interval.map_or([estimate.value; 2], |interval| {
                [interval.low, interval.high]
            })
        });
        let y = Axis::covering(heights.chain(chart.y_range.into_iter().flat_map(<[f64; 2]>::from)));
        let x = if chart.categories.is_empty() {
            let mut x = Axis::covering(points().map(|point| point.0));
            let margin = (x.high - x.low) * 0.04;
            (x.low, x.high) = (x.low - margin, x.high + margin);
            x
        } else {
            Axis::of_categories(&chart.categories)
        };
        Self {
            left: 34.0 + y.widest_label(),
            x,
            y,
            top,
        }
    }

    pub(super) fn x(&self, value: f64) -> f64 {
        px(self.left + self.x.share(value) * (RIGHT - self.left))
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        px(self.bottom() - self.y.share(value) * PLOT_HEIGHT)
    }

    /// The room of one category.
    pub(super) fn band(&self) -> f64 {
        (RIGHT - self.left) / (self.x.high - self.x.low)
    }

    fn bottom(&self) -> f64 {
        self.top + PLOT_HEIGHT
    }

    fn is_slanted(&self) -> bool {
        self.x.widest_label() + 4.0 > (RIGHT - self.left) / self.x.ticks.len() as f64
    }

    pub(super) fn page_height(&self) -> f64 {
        (self.bottom()
            + 46.0
            + if self.is_slanted() {
                0.65 * self.x.widest_label()
            } else {
                0.0
            })
        .round()
    }

    pub(super) fn grid(&self) -> Markup {
        html! {
            @for (value, label) in &self.y.ticks {
                @let y = self.y(*value);
                line x1=(self.left) x2=(RIGHT) y1=(y) y2=(y) stroke=(if *value == 0.0 { "#9aa5b1" } else { "#e3e7eb" }) {}
                text x=(self.left - 6.0) y=(px(y + 4.5)) text-anchor="end" { (label) }
            }
        }
    }

    pub(super) fn labels(&self, chart: &Chart) -> Markup {
        let bottom = self.bottom();
        html! {
            line x1=(self.left) x2=(RIGHT) y1=(bottom) y2=(bottom) stroke=(INK) {}
            @for (value, label) in &self.x.ticks {
                @let x = self.x(*value);
                line x1=(x) x2=(x) y1=(bottom) y2=(bottom + 4.0) stroke=(INK) {}
                @if self.is_slanted() {
                    text transform={ "translate(" (px(x + 4.0)) " " (bottom + 14.0) ") rotate(-45)" } text-anchor="end" { (label) }
                } @else {
                    text x=(x) y=(bottom + 18.0) text-anchor="middle" { (label) }
                }
            }
            text x=(px(self.left.midpoint(RIGHT))) y=(self.page_height() - 8.0) text-anchor="middle" { (shortened(&chart.x_label, 40)) }
            text transform={ "translate(15 " (self.top + PLOT_HEIGHT / 2.0) ") rotate(-90)" } text-anchor="middle" { (shortened(&chart.y_label, 34)) }
        }
    }
}
