//! A stage's flocks in their panels. One layout serves both drawing and clicks.

use egui::{Align2, Rect, Stroke, StrokeKind, Ui, pos2, vec2};
use shoal_view::scene::Surroundings;
use shoal_view::{PanelLayout, Stage, layout};

use crate::theme::{self, ACCENT, BACKGROUND, EDGE, MUTED, PANEL, TEXT};
use crate::window::{paint_scene, paint_sprites};

pub(crate) fn to_egui(rect: shoal_view::Rect) -> Rect {
    Rect::from_min_size(pos2(rect.x, rect.y), vec2(rect.width, rect.height))
}

pub(crate) fn from_egui(rect: Rect) -> shoal_view::Rect {
    shoal_view::Rect::new(rect.left(), rect.top(), rect.width(), rect.height())
}

/// An empty panel, with its edge outside `frame`.
pub(crate) fn backdrop(ui: &Ui, frame: Rect) {
    let (painter, edge) = (ui.painter(), Stroke::new(1.0, EDGE));
    painter.rect(frame, 0.0, PANEL, edge, StrokeKind::Outside);
}

/// Draws every flock in `area`, and returns where each is.
pub(crate) fn flocks(ui: &Ui, area: Rect, stage: &Stage) -> Vec<PanelLayout> {
    let layouts = layout::panels(from_egui(area), &stage.worlds());
    for layout in &layouts {
        backdrop(ui, to_egui(layout.frame));
    }
    for (panel, layout) in layouts.iter().enumerate() {
        if let Some(scene) = stage.scene(panel, Surroundings::SCREEN) {
            paint_scene(ui.painter(), to_egui(layout.frame), scene);
            continue;
        }
        let mut sprites = Vec::new();
        stage.sprites(panel, layout, &mut sprites);
        paint_sprites(ui.painter(), to_egui(layout.frame), sprites);
    }
    layouts
}

/// How a panel is marked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Plain,
    Hovered,
    Selected,
}

impl Mark {
    pub(crate) fn of(is_selected: bool, is_hovered: bool) -> Self {
        match (is_selected, is_hovered) {
            (true, _) => Self::Selected,
            (false, true) => Self::Hovered,
            (false, false) => Self::Plain,
        }
    }
}

/// A panel's number and outline. A selection changes shape as well as colour.
pub(crate) fn mark(ui: &Ui, layout: &PanelLayout, number: usize, mark: Mark) {
    let (frame, label) = (to_egui(layout.frame), to_egui(layout.label));
    let (painter, mut ink) = (ui.painter(), TEXT);
    if mark == Mark::Hovered {
        painter.rect_stroke(frame, 0.0, Stroke::new(2.0, MUTED), StrokeKind::Outside);
    } else if mark == Mark::Selected {
        painter.rect_stroke(frame, 0.0, Stroke::new(4.0, ACCENT), StrokeKind::Outside);
        let across = label.center().x - 28.0..=label.center().x + 28.0;
        let tab = Rect::from_x_y_ranges(across, frame.bottom()..=label.bottom() + 1.0);
        let mut corners = theme::ROUNDING;
        (corners.nw, corners.ne) = (0, 0);
        painter.rect_filled(tab, corners, ACCENT);
        ink = BACKGROUND;
    }
    let middle = label.center() - vec2(0.0, 1.0);
    let font = theme::strong(theme::BODY_SIZE);
    painter.text(middle, Align2::CENTER_CENTER, number, font, ink);
}
