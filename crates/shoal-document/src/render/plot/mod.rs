//! Lays a chart out. Series differ in marker or dash as well as in colour.

mod axes;
mod marks;

use unicode_width::UnicodeWidthStr;

use self::axes::{Axis, Frame, PLOT_HEIGHT};
use super::drawing::{Anchor, Drawing, NARROW_WIDTH, Room, Text};
use super::labels::{LETTER, LINE, shortened, title, wrapped};
use crate::chart::Chart;

const WIDTH: f64 = 460.0;
const WIDTH_OF_PANELS: f64 = 760.0;
const GAP: f64 = 14.0;

/// `stamp` is written in a corner.
pub(super) fn draw(chart: &Chart, stamp: Option<&str>, room: Room) -> Drawing {
    let panels = if chart.panels.is_empty() {
        std::slice::from_ref(chart)
    } else {
        &chart.panels
    };
    let widest_word = |panel: &Chart| {
        panel
            .categories
            .iter()
            .flat_map(|name| name.split_inclusive([' ', '-']))
            .map(|word| word.trim_end().width())
            .max()
    };
    let needed = |panel: &Chart| {
        panel.categories.len() * (1 + widest_word(panel).unwrap_or(0)) + 3 * panel.ticks.len()
    };
    let letters = panels.iter().map(needed).max().unwrap_or(0).max(1);
    let (width, most_columns) = match room {
        Room::Narrow => (NARROW_WIDTH, (40 / letters).clamp(1, 2)),
        Room::Page if panels.len() == 1 => (WIDTH, 1),
        Room::Page => (WIDTH_OF_PANELS, (88 / letters).clamp(2, 4)),
    };
    let columns = panels.len().div_ceil(panels.len().div_ceil(most_columns));
    let mut drawing = Drawing {
        width,
        ..Drawing::default()
    };
    let below_title = title(&mut drawing, &chart.title);
    let mut y = legend(&mut drawing, panels, below_title + LINE);

    let y_axis = Axis::of_heights(panels);
    let left = 34.0 + y_axis.widest_label();
    let width = (drawing.width - left) / columns as f64 - GAP;
    let top = y;
    let mut bottom = y;
    for (place, row) in panels.chunks(columns).enumerate() {
        if place > 0 {
            y += GAP;
        }
        let titles: Vec<_> = row
            .iter()
            .map(|panel| wrapped(&panel.title, (width / LETTER) as usize, 3))
            .collect();
        let title_lines = if chart.panels.is_empty() {
            0
        } else {
            titles.iter().map(Vec::len).max().unwrap_or(0)
        };
        let plot_top = y + LINE * title_lines as f64;
        for (column, (panel, title)) in row.iter().zip(titles).enumerate() {
            let start = left + column as f64 * (width + GAP);
            for (index, line) in title.into_iter().take(title_lines).enumerate() {
                let at = [
                    start + width / 2.0,
                    plot_top - LINE * (title_lines - index - 1) as f64 - 7.0,
                ];
                drawing.write(Text::new(line, at, Anchor::Middle));
            }
            let frame = Frame::new(panel, &y_axis, [start, plot_top], width);
            marks::behind_grid(&mut drawing, panel, &frame);
            frame.grid(&mut drawing, column == 0);
            marks::all(&mut drawing, panel, &frame);
            y = y.max(frame.x_labels(&mut drawing) + 8.0);
        }
        bottom = plot_top + PLOT_HEIGHT;
    }
    let mut below = y + LINE - 4.0;
    let (x_label, middle) = (
        shortened(&chart.x_label, 40),
        left.midpoint(drawing.width - GAP),
    );
    let x_label_start = middle - LETTER * x_label.width() as f64 / 2.0;
    drawing.write(Text::new(x_label, [middle, below], Anchor::Middle));
    drawing.write(Text {
        angle: 90.0,
        ..Text::new(
            shortened(&chart.y_label, 34),
            [15.0, top.midpoint(bottom)],
            Anchor::Middle,
        )
    });
    if let Some(stamp) = stamp {
        if x_label_start < LETTER * (stamp.width() + 2) as f64 {
            below += LINE;
        }
        drawing.write(Text {
            is_bold: true,
            colour: [0x8a, 0x5a, 0],
            ..Text::new(stamp, [4.0, below], Anchor::Start)
        });
    }
    drawing.height = (below + 8.0).round();
    drawing
}

/// Keys that flow from left to right. Returns the y below them.
fn legend(drawing: &mut Drawing, panels: &[Chart], mut y: f64) -> f64 {
    let mut keys: Vec<(&Chart, usize)> = Vec::new();
    for panel in panels {
        for (index, series) in panel.series.iter().enumerate() {
            if keys
                .iter()
                .all(|(other, at)| other.series[*at].name != series.name)
            {
                keys.push((panel, index));
            }
        }
    }
    if keys.len() < 2 {
        return y;
    }
    let mut x = 4.0;
    for (panel, index) in keys {
        let name = shortened(
            &panel.series[index].name,
            ((drawing.width - 36.0) / LETTER) as usize,
        );
        let width = 44.0 + LETTER * name.width() as f64;
        if x > 4.0 && x + width > drawing.width + 10.0 {
            (x, y) = (4.0, y + LINE + 2.0);
        }
        marks::key(drawing, panel, index, [x, y - 4.0]);
        drawing.write(Text::new(name, [x + 29.0, y], Anchor::Start));
        x += width;
    }
    y + LINE + 2.0
}
