//! The formats of a report.

use std::path::Path;

use shoal_document::render::{self, docx, html, latex, markdown, text};

use crate::json;
use crate::report::Report;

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
    /// A paper with booktabs tables and TikZ figures.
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
pub fn render(report: &Report, format: Format) -> String {
    render_with(report, format, &Layout::default())
}

pub fn render_with(report: &Report, format: Format, layout: &Layout) -> String {
    let document = &report.document;
    match format {
        Format::Text => text::render(document, layout.full),
        Format::Html => html::render(document),
        Format::Markdown => markdown::render(document, layout.chart_folder.as_deref()),
        Format::Latex => latex::render(document),
        Format::Json => json::of_report(report),
    }
}

pub fn word_document(report: &Report) -> std::io::Result<Vec<u8>> {
    docx::render(&report.document)
}

/// Each figure as a file name and an SVG document.
pub fn charts(report: &Report) -> Vec<(String, String)> {
    render::charts(&report.document)
}
