//! Where one world lies on screen.

use egui::{Pos2, vec2};
use shoal_view::PanelLayout;

pub(super) struct Map {
    corner: Pos2,
    pub(super) scale: f32,
}

impl Map {
    /// `centre` is the point of the world in the middle of the panel.
    pub(super) fn new(layout: &PanelLayout, [x, y]: [f32; 2]) -> Self {
        Self {
            corner: Pos2::from(layout.frame.centre()) - vec2(x, y) * layout.scale,
            scale: layout.scale,
        }
    }

    pub(super) fn on_screen(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.corner + vec2(x, y) * self.scale
    }

    pub(super) fn in_world(&self, point: Pos2) -> [f32; 2] {
        ((point - self.corner) / self.scale).into()
    }
}
