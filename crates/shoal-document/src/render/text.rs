//! Plain text for a terminal.

use unicode_width::UnicodeWidthStr;

use super::outline::{Block, Extent, Outline};
use super::{plain, unbreakable};
use crate::document::Document;
use crate::table::Table;

const WIDTH: usize = 96;

pub fn render(document: &Document, is_full: bool) -> String {
    let mut blocks: Vec<String> = document
        .banner
        .iter()
        .map(|banner| wrap(banner, "", ""))
        .collect();
    blocks.push(wrap(&document.title, "", "") + &wrap(&document.summary, "", ""));
    blocks.extend(
        document
            .notices
            .iter()
            .map(|notice| wrap(notice, "Note: ", "      ")),
    );
    let extent = match is_full {
        true => Extent::NoFigures,
        false => Extent::Short,
    };
    let bullet = |text: &String| wrap(text, "* ", "  ");
    for block in Outline::of(document, extent).blocks() {
        blocks.push(match block {
            Block::Heading(name) => format!("{name}\n{}\n", "-".repeat(name.len())),
            Block::Subheading(name) => wrap(&format!("{name}:"), "", ""),
            Block::Finding(finding) => {
                bullet(&finding.headline) + &wrap(&finding.evidence, "  ", "  ")
            }
            Block::Paragraph(text) => wrap(text, "", ""),
            Block::List(entries) => entries.iter().map(bullet).collect(),
            Block::Code(text) => text.to_owned(),
            Block::Table(_, found) => table(found, is_full),
            Block::Figure(..) => continue,
        });
    }
    if !is_full {
        blocks.push(
            "For every statistic and the methods, add --full. For figures, use -o report.html or -o report.docx.\n"
                .into(),
        );
    }
    blocks.join("\n")
}

/// Breaks a text into lines.
pub fn wrap(text: &str, first_indent: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for unit in unbreakable(&plain(text)) {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + unit.width() <= WIDTH => {
                *line = format!("{line} {unit}")
            }
            Some(_) => lines.push(format!("{indent}{unit}")),
            None => lines.push(format!("{first_indent}{unit}")),
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn table(table: &Table, is_full: bool) -> String {
    let mut lines = vec![String::new(); table.rows().count() + 1];
    for column in table
        .columns
        .iter()
        .filter(|column| is_full || !column.is_detail)
    {
        let cells: Vec<String> = [&column.heading]
            .into_iter()
            .chain(&column.cells)
            .map(|cell| plain(cell))
            .collect();
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            let padding = " ".repeat(width - cell.width());
            line.extend(if column.is_words {
                ["  ", &cell, &padding]
            } else {
                ["  ", &padding, &cell]
            });
        }
    }
    let mut text = wrap(&table.caption, "", "");
    text.extend(lines.iter().map(|line| format!("{}\n", line.trim_end())));
    text.extend(
        table
            .notes
            .iter()
            .filter(|note| is_full || !note.is_detail)
            .map(|note| wrap(&note.text, "  ", "    ")),
    );
    text
}
