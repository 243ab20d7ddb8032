//! A scale's points as a row of boxes.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Align2, Galley, Rect, Stroke, StrokeKind, Ui, pos2, vec2};

use super::panels::Mark;
use crate::theme::{self, ACCENT, BACKGROUND, EDGE, MUTED, SURFACE, TEXT};

const MAX_PITCH: f32 = 180.0;
/// Of a box's height, for its number.
const NUMBER_ROOM: f32 = 34.0;

/// A scale that fits the room it is given.
pub(crate) struct Scale<'a> {
    labels: &'a [String],
    pitch: f32,
    /// One size for all labels, so that none stands out.
    size: f32,
}

impl<'a> Scale<'a> {
    pub(crate) fn new(ui: &Ui, labels: &'a [String], room: egui::Vec2) -> Self {
        let with_size = |size| Self {
            labels,
            pitch: (room.x / labels.len() as f32).min(MAX_PITCH),
            size,
        };
        let fits = |scale: &Self| {
            let width = |word: &str| {
                let font = theme::regular(scale.size);
                let galley = ui.painter().layout_no_wrap(word.to_owned(), font, TEXT);
                galley.size().x
            };
            // Scripts without spaces can break anywhere.
            let mut words = labels
                .iter()
                .flat_map(|label| label.split([' ', '-']))
                .filter(|word| word.chars().all(|c| c < '\u{2e80}'));
            scale.height(ui) <= room.y && words.all(|word| width(word) <= scale.label_width())
        };
        let scales = [15.0, 14.0, 13.0, 12.0, 11.0, 10.0].map(with_size);
        scales.into_iter().find(fits).unwrap_or(with_size(9.0))
    }

    fn label_width(&self) -> f32 {
        self.pitch - 18.0
    }

    fn galley(&self, ui: &Ui, label: &str) -> Arc<Galley> {
        let (font, width) = (theme::regular(self.size), self.label_width());
        let mut job = LayoutJob::simple(label.to_owned(), font, egui::Color32::PLACEHOLDER, width);
        job.halign = Align::Center;
        ui.painter().layout_job(job)
    }

    /// The least that holds every label.
    pub(crate) fn height(&self, ui: &Ui) -> f32 {
        let galleys = self.labels.iter().map(|label| self.galley(ui, label));
        galleys.map(|galley| galley.size().y).fold(0.0, f32::max) + NUMBER_ROOM + 4.0
    }

    /// `target` makes a box take clicks, given its place and name, and says how it is marked.
    pub(crate) fn show(
        &self,
        ui: &Ui,
        area: Rect,
        is_open: bool,
        mut target: impl FnMut(Rect, usize, &str) -> Mark,
    ) {
        let left = area.center().x - 0.5 * self.pitch * self.labels.len() as f32;
        let painter = ui.painter();
        for (point, label) in self.labels.iter().enumerate() {
            let corner = pos2(left + self.pitch * point as f32, area.top());
            let cell = Rect::from_min_size(corner, vec2(self.pitch, area.height()));
            let rect = cell.shrink2(vec2(5.0, 2.0));
            let name = format!("{} {label}", point + 1);
            let (fill, edge, ink) = match target(rect, point, name.trim()) {
                Mark::Selected => (ACCENT, ACCENT, BACKGROUND),
                Mark::Hovered => (SURFACE, TEXT, TEXT),
                Mark::Plain => (SURFACE, EDGE, if is_open { TEXT } else { MUTED }),
            };
            let edge = Stroke::new(1.0, edge);
            painter.rect(rect, theme::ROUNDING, fill, edge, StrokeKind::Inside);
            let top = rect.center_top() + vec2(0.0, 10.0);
            let font = theme::strong(theme::BODY_SIZE);
            painter.text(top, Align2::CENTER_TOP, point + 1, font, ink);
            let galley = self.galley(ui, label);
            let label_top = rect.center().y + 13.0 - galley.size().y / 2.0;
            painter.galley(pos2(rect.center().x, label_top), galley, ink);
        }
    }
}
