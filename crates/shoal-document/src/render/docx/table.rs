//! A table in Word, with rules above, below and under the headings, as APA has it.

use maud::{Markup, html};

use super::text::{paragraph, runs};
use crate::render::plain;
use crate::table::{Column, Table};

/// In twentieths of a point: an A4 page within its margins.
const TEXT_WIDTH: usize = 9_298;
/// Word has no wider table.
const MAX_COLUMNS: usize = 63;
/// A longer table may run over pages.
const MAX_ROWS_KEPT_TOGETHER: usize = 29;

/// One that is too wide comes in parts, which each repeat the first column.
pub(super) fn write(table: &Table) -> Markup {
    let (first, rest) = table.columns.split_at(1);
    let notes = Vec::from_iter(table.notes.iter().map(|note| note.text.as_str())).join(" ");
    let parts = rest
        .chunks(MAX_COLUMNS - 1)
        .chain(rest.is_empty().then_some(rest));
    html! {
        @for part in parts {
            (grid(&Vec::from_iter(first.iter().chain(part))))
            // Word joins tables that have nothing between them.
            (paragraph("TableNote", "", &notes))
        }
    }
}

/// The schema fixes the order of the elements within each set of properties.
fn grid(columns: &[&Column]) -> Markup {
    let (widths, height) = (widths(columns), columns[0].cells.len());
    // The headings are the row with no index.
    let row = |index: Option<usize>| {
        html! {
            w:tr {
                w:trPr { w:cantSplit {} @if index.is_none() { w:tblHeader {} } }
                @for (column, width) in columns.iter().zip(&widths) {
                    @let text = index.map_or(Some(&column.heading), |index| column.cells.get(index));
                    w:tc {
                        w:tcPr {
                            w:tcW w:w=(width) w:type="dxa" {}
                            @if index.is_none() { w:tcBorders { w:bottom w:val="single" w:sz="4" {} } w:vAlign w:val="bottom" {} }
                        }
                        w:p {
                            w:pPr {
                                w:pStyle w:val="TableText" {}
                                @if height <= MAX_ROWS_KEPT_TOGETHER { w:keepNext {} }
                                @if !column.is_words { w:jc w:val="right" {} }
                            }
                            (runs(text.map_or("", String::as_str), index.is_none()))
                        }
                    }
                }
            }
        }
    };
    html! {
        w:tbl {
            w:tblPr {
                w:tblW w:w=(widths.iter().sum::<usize>()) w:type="dxa" {}
                w:tblBorders { w:top w:val="single" w:sz="8" {} w:bottom w:val="single" w:sz="8" {} }
                w:tblLayout w:type="fixed" {}
                w:tblCellMar { w:left w:w="60" w:type="dxa" {} w:right w:w="60" w:type="dxa" {} }
            }
            w:tblGrid { @for width in &widths { w:gridCol w:w=(width) {} } }
            (row(None))
            @for index in 0..height { (row(Some(index))) }
        }
    }
}

/// Each column gets room for its longest word, and what is left goes to those whose cells would wrap.
fn widths(columns: &[&Column]) -> Vec<usize> {
    let width = |text: &str| 160 + 88 * plain(text).chars().count().min(40);
    let needs = |column: &&Column| {
        let texts = column.cells.iter().chain([&column.heading]);
        let words = texts.flat_map(|text| text.split(' '));
        let least = words.map(|word| width(word) + 100).max().unwrap_or(0);
        let cells = column.cells.iter().map(|cell| width(cell));
        (least, cells.fold(least, usize::max))
    };
    let needs: Vec<(usize, usize)> = columns.iter().map(needs).collect();
    let least: usize = needs.iter().map(|(least, _)| least).sum();
    let most: usize = needs.iter().map(|(_, most)| most).sum();
    let share =
        |&(own_least, own_most): &(usize, usize)| match (least < TEXT_WIDTH, most <= TEXT_WIDTH) {
            (_, true) => own_most * TEXT_WIDTH / most.max(TEXT_WIDTH * 3 / 4),
            (true, _) => own_least + (own_most - own_least) * (TEXT_WIDTH - least) / (most - least),
            (false, _) => own_least * TEXT_WIDTH / least,
        };
    needs.iter().map(share).collect()
}
