//! Plain text for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{plain, unbreakable};
use crate::document::{Document, Item, Section};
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
    blocks.extend(document.findings.first().map(|_| heading("Findings")));
    for finding in &document.findings {
        blocks.push(wrap(&finding.headline, "* ", "  ") + &wrap(&finding.evidence, "  ", "  "));
    }
    let shown = (document.sections.iter()).filter(|section| is_full || !section.is_detail);
    for Section {
        heading: name,
        items,
        ..
    } in shown
    {
        blocks.push(heading(name));
        blocks.extend(items.iter().filter_map(|item| match item {
            Item::Paragraph(text) => Some(wrap(text, "", "")),
            Item::Code(text) => Some(text.clone()),
            Item::Table(found) => Some(table(found, is_full)),
            Item::Chart(_) | Item::Snapshot(_) => None,
        }));
    }
    if !is_full {
        blocks.push(
            "For every statistic and the methods, add --full. For figures, use -o report.html or -o report.docx.\n"
                .into(),
        );
    }
    blocks.join("\n")
}

fn heading(name: &str) -> String {
    format!("{name}\n{}\n", "-".repeat(name.len()))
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
