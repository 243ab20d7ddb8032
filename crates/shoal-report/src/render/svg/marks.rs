//! Bars, lines, markers and error bars.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::axes::Frame;
use super::{INK, px};
use crate::document::Chart;
use crate::document::chart::{MAX_SERIES, Mark};
use crate::estimate::Estimate;

/// The Okabe-Ito colours, which stay apart in each common kind of colour blindness.
const COLOURS: [&str; MAX_SERIES] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c8c",
];
const DASHES: [&str; MAX_SERIES] = [
    "none",
    "7 3",
    "2 3",
    "9 3 2 3",
    "12 4",
    "4 4",
    "1 2",
    "7 2 2 2 2 2",
];
/// A circle, a square, a triangle and a diamond, each around the origin. The later series' are hollow.
const MARKERS: [&str; 4] = [
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-3.5-3.5h7v7h-7z",
    "M0-4.5L4.5 3.5h-9z",
    "M0-5L4.5 0L0 5L-4.5 0z",
];
const BAR: &str = "#7fb8dc";

pub(super) fn all(chart: &Chart, frame: &Frame) -> Markup {
    let mut stacks = BTreeMap::new();
    html! { @for index in 0..chart.series.len() { (series(chart, index, frame, &mut stacks)) } }
}

fn series(chart: &Chart, index: usize, frame: &Frame, stacks: &mut BTreeMap<u64, f64>) -> Markup {
    let series = &chart.series[index];
    let half = px((frame.band() * 0.33).min(36.0));
    let bar = |x: f64, from: f64, to: f64, fill: &str| {
        html! { rect x=(px(frame.x(x) - half)) y=(frame.y(to)) width=(px(2.0 * half)) height=(px(frame.y(from) - frame.y(to))) fill=(fill) stroke="#fff" stroke-width="0.8" {} }
    };
    // Side by side, so that their error bars do not hide each other.
    let dodge = if series.mark == Mark::Curve {
        0.0
    } else {
        6.0 * (index as f64 - (chart.series.len() - 1) as f64 / 2.0)
    };
    let at = |&(x, estimate): &(f64, Estimate)| (px(frame.x(x) + dodge), frame.y(estimate.value));
    html! {
        @match series.mark {
            Mark::Bar => @for (x, estimate) in &series.points {
                (bar(*x, 0.0, estimate.value, BAR))
                (error_bar(frame.x(*x), estimate, frame, INK))
            },
            Mark::Stacked => @for (x, estimate) in &series.points {
                @let below = stacks.get(&x.to_bits()).copied().unwrap_or(0.0);
                @let _ = stacks.insert(x.to_bits(), below + estimate.value);
                (bar(*x, below, below + estimate.value, &shade(index, chart.series.len())))
            },
            Mark::Reference => {
                @let steps: String = series.points.iter().map(|(x, estimate)| format!("M{} {}H{}", frame.x(x - 0.5), frame.y(estimate.value), frame.x(x + 0.5))).collect();
                (reference(&steps))
            },
            Mark::Line | Mark::Point | Mark::Curve => {
                @if series.mark != Mark::Point {
                    @let points: Vec<String> = series.points.iter().map(at).map(|(x, y)| format!("{x} {y}")).collect();
                    @if !points.is_empty() { (line(&format!("M{}", points.join("L")), index)) }
                }
                @if series.mark != Mark::Curve {
                    @for point in &series.points {
                        (error_bar(at(point).0, &point.1, frame, COLOURS[index % MAX_SERIES]))
                        (marker(at(point), index))
                    }
                }
            },
        }
    }
}

/// A series' sample for the legend, 24 wide, starting at `x` and centred on `y`.
pub(super) fn key(chart: &Chart, index: usize, x: f64, y: f64) -> Markup {
    let path = format!("M{x} {y}h24");
    let swatch =
        |fill: &str| html! { rect x=(x + 8.0) y=(y - 6.0) width="16" height="12" fill=(fill) {} };
    html! {
        @match chart.series[index].mark {
            Mark::Bar => (swatch(BAR)),
            Mark::Stacked => (swatch(&shade(index, chart.series.len()))),
            Mark::Reference => (reference(&path)),
            Mark::Curve => (line(&path, index)),
            Mark::Line => { (line(&path, index)) (marker((x + 12.0, y), index)) },
            Mark::Point => (marker((x + 16.0, y), index)),
        }
    }
}

fn reference(path: &str) -> Markup {
    html! { path d=(path) fill="none" stroke=(COLOURS[1]) stroke-width="2" stroke-dasharray="6 4" {} }
}

fn line(path: &str, index: usize) -> Markup {
    html! { path d=(path) fill="none" stroke=(COLOURS[index % MAX_SERIES]) stroke-width="2" stroke-linejoin="round" stroke-dasharray=(DASHES[index % MAX_SERIES]) {} }
}

fn marker((x, y): (f64, f64), index: usize) -> Markup {
    let colour = COLOURS[index % MAX_SERIES];
    let fill = if index < MARKERS.len() {
        colour
    } else {
        "#fff"
    };
    html! { path transform={ "translate(" (x) " " (y) ")" } d=(MARKERS[index % MARKERS.len()]) fill=(fill) stroke=(colour) stroke-width="1.5" {} }
}

fn error_bar(x: f64, estimate: &Estimate, frame: &Frame, colour: &str) -> Markup {
    html! {
        @if let Some(interval) = estimate.interval {
            @let (low, high, left) = (frame.y(interval.low), frame.y(interval.high), px(x - 3.0));
            path d={ "M" (x) " " (low) "V" (high) "M" (left) " " (low) "h6M" (left) " " (high) "h6" } stroke=(colour) stroke-width="1.2" {}
        }
    }
}

/// One hue from light to dark, so that the order shows without colour vision.
fn shade(index: usize, count: usize) -> String {
    let along = index as f64 / (count.max(2) - 1) as f64;
    let mix = |light: f64, dark: f64| (light + (dark - light) * along).round() as u8;
    format!(
        "#{:02x}{:02x}{:02x}",
        mix(214.0, 8.0),
        mix(232.0, 64.0),
        mix(245.0, 120.0)
    )
}
