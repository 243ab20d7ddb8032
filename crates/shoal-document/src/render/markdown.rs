//! Markdown with pipe tables.

use super::figure::Figure;
use super::{spans, with_neighbours};
use crate::document::{Document, Finding, Item, Section};
use crate::table::{Column, Table};

pub fn render(document: &Document, chart_folder: Option<&str>) -> String {
    let banner = document.banner.as_deref().map(inline);
    let mut blocks = Vec::from_iter(banner.map(|banner| format!("> **{banner}**")));
    blocks.push(format!("# {}", inline(&document.title)));
    blocks.push(inline(&document.summary));
    for notice in &document.notices {
        blocks.push(format!("> **Note.** {}", inline(notice)));
    }
    blocks.extend(document.findings.first().map(|_| "## Findings".into()));
    for Finding { headline, evidence } in &document.findings {
        blocks.push(format!("- **{}** {}", inline(headline), inline(evidence)));
    }
    let (mut tables, mut charts) = (0, 0);
    let mut figure = |item: &Item| {
        let (folder, figure) = (chart_folder?, Figure::of(item, document)?);
        charts += 1;
        let link = link(&format!("{folder}/{}", figure.file_name(charts)));
        // Here a lone bracket would end the image. Each is escaped once.
        let title = inline(figure.title).replace("]\\[", "][");
        Some(format!(
            "![{}]({link})\n\n**Figure {charts}.** {}",
            title.replace('[', "\\[").replace(']', "\\]"),
            inline(figure.caption)
        ))
    };
    for Section { heading, items, .. } in &document.sections {
        blocks.push(format!("## {heading}"));
        for item in items {
            match item {
                Item::Paragraph(text) => blocks.push(inline(text)),
                Item::Code(text) => blocks.push(format!("```\n{text}```")),
                Item::Chart(_) | Item::Snapshot(_) => {}
                Item::Table(found) => {
                    tables += 1;
                    blocks.push(format!("**Table {tables}.** {}", inline(&found.caption)));
                    blocks.push(table(found));
                    blocks.extend(found.notes.iter().map(|note| inline(&note.text)));
                }
            }
            blocks.extend(figure(item));
        }
    }
    blocks.join("\n\n") + "\n"
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let (headings, rows) = table.lines(inline);
    let alignment = |column: &Column| if column.is_words { ":--" } else { "--:" }.into();
    let alignments = table.columns.iter().map(alignment).collect();
    let lines = Vec::from_iter([headings, alignments].into_iter().chain(rows).map(line));
    lines.join("\n")
}

fn inline(text: &str) -> String {
    let span = |(is_italic, text): (bool, String)| {
        if is_italic {
            format!("*{}*", escape(&text))
        } else {
            escape(&text)
        }
    };
    let text: String = spans(text).map(span).collect();
    // At the start of a line, these would begin a list.
    let marker = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered =
        marker.len() < text.len() && (marker.starts_with(". ") || marker.starts_with(") "));
    if is_numbered || text.starts_with("- ") || text.starts_with("+ ") || text.starts_with("--") {
        return format!("{}\\{marker}", &text[..text.len() - marker.len()]);
    }
    text
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for [previous, c, next] in with_neighbours(text) {
        match c {
            '<' if next != ' ' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '>' if previous != ' ' || escaped.is_empty() => escaped.push_str("&gt;"),
            '\\' | '`' | '*' | '|' | '#' | '~' | '$' | '^' => escaped.extend(['\\', c]),
            '_' if !(previous.is_alphanumeric() && next.is_alphanumeric()) => {
                escaped.push_str("\\_")
            }
            // Brackets alone are text. These would make them a link or its definition.
            '(' | ':' | '[' | '{' if previous == ']' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn link(path: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/.-_:".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    path.bytes().map(encode).collect()
}
