//! Where one world lies on screen.

use egui::{Pos2, vec2};
use shoal_view::PanelLayout;

use crate::ui::panels::to_egui;

pub(super) struct Map {
    corner: Pos2,
    pub(super) scale: f32,
}

impl Map {
    pub(super) fn new(layout: &PanelLayout, world: (f32, f32)) -> Self {
        Self {
            corner: to_egui(layout.world_rect(world)).min,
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
