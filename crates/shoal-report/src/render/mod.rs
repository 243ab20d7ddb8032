//! One file for each format. None of them computes a statistic.

mod docx;
mod drawing;
mod figure;
mod html;
mod labels;
mod latex;
mod markdown;
mod plot;
mod png;
mod snapshot;
mod svg;
pub(crate) mod text;

use std::path::Path;

use serde_json::json;
use shoal_base::text::printable;

use crate::document::apa::ITALIC;
use crate::{Analysis, json};

/// What a report is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For a terminal.
    Text,
    /// For scripts.
    Json,
    /// One self-contained page, with charts.
    Html,
    /// With pipe tables.
    Markdown,
    /// A document with booktabs tables and TikZ figures.
    Latex,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "json" => Some(Self::Json),
            "html" | "htm" => Some(Self::Html),
            "md" | "markdown" => Some(Self::Markdown),
            "tex" | "latex" => Some(Self::Latex),
            _ => None,
        }
    }
}

/// Choices that bear on one format each.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Text: every table and the methods, as in the other formats.
    pub full: bool,
    /// Markdown: the folder of the [`charts`], as a path from the report, to link them.
    pub chart_folder: Option<String>,
}

/// The report, with the default layout.
pub fn render(analysis: &Analysis, format: Format) -> String {
    render_with(analysis, format, &Layout::default())
}

/// The report.
pub fn render_with(analysis: &Analysis, format: Format, layout: &Layout) -> String {
    let document = analysis.document();
    match format {
        Format::Text => text::render(&document, layout.full),
        Format::Html => html::render(&document),
        Format::Markdown => markdown::render(&document, layout.chart_folder.as_deref()),
        Format::Latex => latex::render(&document),
        Format::Json => {
            let mut report = json::Object::new();
            json::extend(
                &mut report,
                json!({ "format": json::FORMAT, "simulated": analysis.simulated, "alpha": analysis.alpha.0, "tables": [] }),
            );
            analysis
                .parts
                .iter()
                .for_each(|part| part.json(&mut report));
            let findings = document
                .findings
                .iter()
                .map(|finding| plain(&format!("{} {}", finding.headline, finding.evidence)));
            let warnings = analysis.warnings.iter().map(shoal_base::Problem::headline);
            json::extend(
                &mut report,
                json!({
                    "notices": document.banner.iter().chain(&document.notices).map(|notice| plain(notice)).collect::<Vec<_>>(),
                    "findings": findings.collect::<Vec<_>>(),
                    "warnings": warnings.collect::<Vec<_>>(),
                }),
            );
            json::to_text(&report.into())
        }
    }
}

/// The report as a Word document.
pub fn word_document(analysis: &Analysis) -> std::io::Result<Vec<u8>> {
    docx::render(&analysis.document())
}

/// Each figure as a file name and an SVG document.
pub fn charts(analysis: &Analysis) -> Vec<(String, String)> {
    let document = analysis.document();
    let sections = document.sections(true);
    let figures = sections
        .iter()
        .flat_map(|section| &section.1)
        .filter_map(|item| figure::Figure::of(item, &document));
    (1..)
        .zip(figures)
        .map(|(number, figure)| (figure.file_name(number), svg::file(&figure)))
        .collect()
}

/// The pieces of a text on one line, and whether each is in italics.
fn spans(text: &str) -> impl Iterator<Item = (bool, String)> {
    let pieces = text
        .split(ITALIC)
        .enumerate()
        .filter(|piece| !piece.1.is_empty());
    pieces.map(|(index, piece)| {
        let one_line = piece
            .replace(['\n', '\t', '\u{2028}', '\u{2029}'], " ")
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        (index % 2 == 1, printable(&one_line).into_owned())
    })
}

/// A text on one line, with no italics.
fn plain(text: &str) -> String {
    spans(text).map(|span| span.1).collect()
}

/// A text's words, with a statistic such as `p = .013` or `[1, 2]` kept as one.
fn unbreakable(text: &str) -> Vec<String> {
    let mut units: Vec<String> = Vec::new();
    let mut is_glued = false;
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        let is_relation = matches!(word, "=" | "<" | ">");
        match units.last_mut().filter(|_| is_glued || is_relation) {
            Some(unit) => unit.extend([" ", word]),
            None => units.push(word.to_owned()),
        }
        let opens_list =
            word.starts_with('[') || word.find('(').is_some_and(|at| at > 0) && !word.contains(')');
        is_glued = is_relation || opens_list && word.ends_with(',');
    }
    units
}
