//! A chart or a picture, ready for any format.

use super::drawing::Drawing;
use super::{plain, plot, snapshot};
use crate::document::{Document, Item};

pub(super) struct Figure<'a> {
    pub(super) title: &'a str,
    pub(super) caption: &'a str,
    pub(super) drawing: Drawing,
}

impl<'a> Figure<'a> {
    /// The item itself, or a table's chart.
    pub(super) fn of(item: &'a Item, document: &Document) -> Option<Self> {
        let chart = match item {
            Item::Heading(_) | Item::Paragraph(_) | Item::List(_) | Item::Code(_) => return None,
            Item::Snapshot(picture) => {
                return Some(Self {
                    title: &picture.title,
                    caption: &picture.caption,
                    drawing: snapshot::draw(picture)?,
                });
            }
            Item::Table(table) => table.chart.as_deref()?,
            Item::Chart(chart) => chart,
        };
        Some(Self {
            title: &chart.title,
            caption: &chart.caption,
            drawing: plot::draw(chart, document.stamp),
        })
    }

    /// A name that is safe on every system, for the figure with this number.
    pub(super) fn file_name(&self, number: usize) -> String {
        format!("figure-{number:02}-{}", slug(self.title))
            .trim_end_matches('-')
            .to_owned()
            + ".svg"
    }
}

pub(super) fn slug(title: &str) -> String {
    let title = plain(title).to_lowercase();
    let words = title
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(60)
        .collect()
}
