//! A study's Markdown, set as running text.

use egui::text::{LayoutJob, TextFormat};
use egui::{Label, Ui};
use shoal_session::{BLANK, Paragraph, ParagraphStyle};

use crate::theme::{self, BODY_SIZE, HEADING_SIZE, LINE_HEIGHT, TEXT, TITLE_SIZE, WARNING};

pub(crate) fn show(ui: &mut Ui, paragraphs: &[Paragraph], scale: f32) {
    for paragraph in paragraphs {
        let label = Label::new(layout(paragraph, scale)).wrap();
        if let ParagraphStyle::Item(mark) = &paragraph.style {
            ui.horizontal_top(|ui| {
                ui.add_space(8.0);
                super::widgets::body(ui, mark);
                ui.add(label);
            });
        } else {
            ui.add(label);
        }
    }
}

fn layout(paragraph: &Paragraph, scale: f32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for span in &paragraph.spans {
        let (font_id, line_height) = match paragraph.style {
            ParagraphStyle::Title => (theme::strong(TITLE_SIZE), 1.35 * TITLE_SIZE),
            ParagraphStyle::Heading => (theme::strong(HEADING_SIZE), 1.35 * HEADING_SIZE),
            _ if span.strong => (theme::strong(BODY_SIZE), LINE_HEIGHT),
            _ => (theme::regular(BODY_SIZE), LINE_HEIGHT),
        };
        let mut append = |text: &str, color| {
            let font = egui::FontId::new(scale * font_id.size, font_id.family.clone());
            let mut format = TextFormat::simple(font, color);
            format.line_height = Some(scale * line_height);
            job.append(text, 0.0, format);
        };
        // What the lab has yet to fill in stands out.
        let mut rest = span.text.as_str();
        while let Some(start) = rest.find(BLANK) {
            let end = rest[start..]
                .find(']')
                .map_or(rest.len(), |end| start + end + 1);
            append(&rest[..start], TEXT);
            append(&rest[start..end], WARNING);
            rest = &rest[end..];
        }
        append(rest, TEXT);
    }
    job
}
