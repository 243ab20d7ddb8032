//! A scale's points as a row of boxes.

use egui::text::LayoutJob;
use egui::{Align, Align2, Rect, Stroke, StrokeKind, Ui, pos2, vec2};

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
                ui.painter()
                    .layout_no_wrap(word.to_owned(), theme::regular(scale.size), TEXT)
                    .size()
                    .x
            };
            // Scripts without spaces can break anywhere.
            let mut words = labels
                .iter()
                .flat_map(|label| label.split([' ', '-']))
                .filter(|word| word.chars().all(|c| c < '\u{2e80}'));
            scale.height(ui) <= room.y && words.all(|word| width(word) <= scale.label_width())
        };
        [15.0, 14.0, 13.0, 12.0, 11.0, 10.0]
            .map(with_size)
            .into_iter()
            .find(fits)
            .unwrap_or(with_size(9.0))
    }

    fn label_width(&self) -> f32 {
        self.pitch - 18.0
    }

    fn job(&self, label: &str) -> LayoutJob {
        LayoutJob {
            halign: Align::Center,
            ..LayoutJob::simple(
                label.to_owned(),
                theme::regular(self.size),
                egui::Color32::PLACEHOLDER,
                self.label_width(),
            )
        }
    }

    /// The least that holds every label.
    pub(crate) fn height(&self, ui: &Ui) -> f32 {
        let heights = self
            .labels
            .iter()
            .map(|label| ui.painter().layout_job(self.job(label)).size().y);
        heights.fold(0.0, f32::max) + NUMBER_ROOM + 4.0
    }

    /// `target` makes a box take clicks, given its place and name, and says how it is marked.
    pub(crate) fn show(
        &self,
        ui: &Ui,
        area: Rect,
        is_open: bool,
        mut target: impl FnMut(Rect, usize, &str) -> Mark,
    ) {
        let (left, painter) = (
            area.center().x - 0.5 * self.pitch * self.labels.len() as f32,
            ui.painter(),
        );
        for (point, label) in self.labels.iter().enumerate() {
            let rect = Rect::from_min_size(
                pos2(left + self.pitch * point as f32, area.top()),
                vec2(self.pitch, area.height()),
            )
            .shrink2(vec2(5.0, 2.0));
            let (fill, edge, ink) =
                match target(rect, point, format!("{} {label}", point + 1).trim()) {
                    Mark::Selected => (ACCENT, ACCENT, BACKGROUND),
                    Mark::Hovered => (SURFACE, TEXT, TEXT),
                    Mark::Plain => (SURFACE, EDGE, if is_open { TEXT } else { MUTED }),
                };
            painter.rect(
                rect,
                theme::ROUNDING,
                fill,
                Stroke::new(1.0, edge),
                StrokeKind::Inside,
            );
            painter.text(
                rect.center_top() + vec2(0.0, 10.0),
                Align2::CENTER_TOP,
                point + 1,
                theme::strong(theme::BODY_SIZE),
                ink,
            );
            let galley = painter.layout_job(self.job(label));
            painter.galley(
                pos2(
                    rect.center().x,
                    rect.center().y + 13.0 - galley.size().y / 2.0,
                ),
                galley,
                ink,
            );
        }
    }
}
