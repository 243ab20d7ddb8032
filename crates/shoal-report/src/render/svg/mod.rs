//! Charts as SVG. Series differ in marker or dash as well as in colour.

mod axes;
mod marks;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use self::axes::Frame;
use super::plain;
use crate::document::Chart;

const WIDTH: f64 = 460.0;
const INK: &str = "#1c2530";
/// The width of an average letter at the font's size.
const LETTER: f64 = 7.6;
const LINE: f64 = 18.0;

/// A name that is safe on every system.
pub(super) fn file_name(index: usize, chart: &Chart) -> String {
    let title = plain(&chart.title).to_lowercase();
    let words: Vec<&str> = title
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let slug: String = words.join("-").chars().take(60).collect();
    format!("figure-{:02}-{slug}", index + 1)
        .trim_end_matches('-')
        .to_owned()
        + ".svg"
}

/// A file of its own. `stamp` is written in a corner.
pub(super) fn file(chart: &Chart, stamp: Option<&str>) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
        draw(chart, stamp).into_string()
    )
}

pub(super) fn draw(chart: &Chart, stamp: Option<&str>) -> Markup {
    let title = lines(&chart.title, 56);
    let (legend, top) = legend(chart, LINE * (title.len() as f64 + 1.0));
    let frame = Frame::new(chart, top);
    let height = frame.page_height();
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(WIDTH) height=(height) viewBox={ "0 0 " (WIDTH) " " (height) }
            font-family="Helvetica, Arial, sans-serif" font-size="13" fill=(INK) {
            title { @if let Some(stamp) = stamp { (stamp) ": " } (plain(&chart.title)) }
            desc { (plain(&chart.caption)) }
            rect width=(WIDTH) height=(height) fill="#fff" {}
            @for (index, line) in title.iter().enumerate() {
                text x="4" y=(LINE * (index as f64 + 1.0) - 2.0) font-size="14" font-weight="bold" { (line) }
            }
            (legend)
            (frame.grid())
            (marks::all(chart, &frame))
            (frame.labels(chart))
            @if let Some(stamp) = stamp { text x="4" y=(height - 6.0) font-size="11" font-weight="bold" fill="#8a5a00" { (stamp) } }
        }
    }
}

/// Keys that flow from left to right, and the y below them.
fn legend(chart: &Chart, mut y: f64) -> (Markup, f64) {
    if chart.series.len() < 2 {
        return (html! {}, y - 4.0);
    }
    let mut x = 4.0;
    let mut keys = Vec::new();
    for (index, series) in chart.series.iter().enumerate() {
        let name = shortened(&series.name, 52);
        let width = 44.0 + LETTER * name.width() as f64;
        if x > 4.0 && x + width > WIDTH + 10.0 {
            (x, y) = (4.0, y + LINE);
        }
        keys.push(
            html! { (marks::key(chart, index, x, y - 4.0)) text x=(x + 29.0) y=(y) { (name) } },
        );
        x += width;
    }
    (html! { @for key in keys { (key) } }, y + 16.0)
}

fn shortened(text: &str, most: usize) -> String {
    let text = plain(text);
    if text.width() <= most {
        return text;
    }
    let mut start = String::new();
    for c in text.chars() {
        if start.width() + 1 >= most {
            break;
        }
        start.push(c);
    }
    start + "…"
}

/// At most two lines.
fn lines(text: &str, most: usize) -> Vec<String> {
    let text = plain(text);
    let split = text
        .match_indices(' ')
        .map(|space| space.0)
        .rfind(|&at| text[..at].width() <= most);
    match split.filter(|_| text.width() > most) {
        Some(at) => vec![text[..at].to_owned(), shortened(&text[at + 1..], most)],
        None => vec![shortened(&text, most)],
    }
}

/// A coordinate, to a tenth of a pixel.
fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
