//! Markdown with pipe tables.

use super::outline::{Block, Extent, Outline};
use super::{spans, with_neighbours};
use crate::document::{Document, Finding};
use crate::table::{Column, Table};

pub fn render(document: &Document, chart_folder: Option<&str>) -> String {
    let banner = document.banner.as_deref().map(inline);
    let mut blocks = Vec::from_iter(banner.map(|banner| format!("> **{banner}**")));
    blocks.push(format!("# {}", inline(&document.title)));
    blocks.push(inline(&document.summary));
    for notice in &document.notices {
        blocks.push(format!("> **Note.** {}", inline(notice)));
    }
    let extent = chart_folder.map_or(Extent::NoFigures, |_| Extent::Whole);
    for block in Outline::of(document, extent).blocks() {
        match block {
            Block::Heading(name) => blocks.push(format!("## {name}")),
            Block::Subheading(name) => blocks.push(format!("### {}", inline(name))),
            Block::Finding(Finding { headline, evidence }) => {
                let finding = format!("- **{}** {}", inline(headline), inline(evidence));
                blocks.push(finding.trim_end().into());
            }
            Block::Paragraph(text) => blocks.push(inline(text)),
            Block::List(entries) => {
                let lines = entries.iter().map(|entry| format!("- {}", inline(entry)));
                blocks.push(Vec::from_iter(lines).join("\n"));
            }
            Block::Code(text) => blocks.push(format!("```\n{text}```")),
            Block::Table(number, found) => {
                blocks.push(format!("**Table {number}.** {}", inline(&found.caption)));
                blocks.push(table(found));
                blocks.extend(found.notes.iter().map(|note| inline(&note.text)));
            }
            Block::Figure(number, figure) => {
                let folder = chart_folder.unwrap_or_default();
                let link = link(&format!("{folder}/{}", figure.file_name(number)));
                // Here a lone bracket would end the image. Each is escaped once.
                let title = inline(figure.title).replace("]\\[", "][");
                let title = title.replace('[', "\\[").replace(']', "\\]");
                blocks.push(format!("![{title}]({link})"));
                blocks.push(format!("**Figure {number}.** {}", inline(figure.caption)));
            }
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
