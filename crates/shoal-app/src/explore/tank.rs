//! The flocks, and the pointer over them.

use egui::{Align2, Color32, CursorIcon, Pos2, Sense, Ui, WidgetInfo, WidgetType, vec2};
use shoal_sim::Flock;
use shoal_view::scene::{Surroundings, Water};
use shoal_view::{PanelLayout, layout};

use super::map::Map;
use super::{Explorer, inspector};
use crate::theme;
use crate::ui::panels::{backdrop, from_egui, to_egui};
use crate::window::{paint_scene, paint_sprites};

/// A click this many points from a boid's body still takes it.
const CLICK_REACH: f32 = 18.0;
/// How far a drag of one point turns a 3D view, in radians.
const TURN_PER_POINT: f32 = 0.006;

/// Ties a panel's label to its lines in the plots.
pub(super) fn panel_colour(panel: usize) -> Color32 {
    const COLOURS: [u32; 9] = [
        0x56b4e9, 0xe69f00, 0x4cc9a0, 0xf0e442, 0xcc79a7, 0xe8ecf1, 0xff7a50, 0x8c9eff, 0xa6c84c,
    ];
    let [_, red, green, blue] = COLOURS[panel % COLOURS.len()].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub(super) fn show(ui: &mut Ui, explorer: &mut Explorer) {
    let area = ui.available_rect_before_wrap();
    let worlds = Vec::from_iter(explorer.schools.iter().map(|school| school.flock.view()));
    let layouts = match worlds[..] {
        [world] => vec![PanelLayout::filling(from_egui(area), world)],
        _ => layout::panels(from_egui(area), &worlds),
    };
    let progress = explorer.clock.progress();
    explorer.pointer = None;
    for (panel, (school, layout)) in explorer.schools.iter().zip(&layouts).enumerate() {
        let frame = to_egui(layout.frame);
        let map = Map::new(layout, school.flock.centre(progress).truncate().into());
        backdrop(ui, frame);
        let mut sprites = Vec::new();
        school.flock.sprites(progress, layout, &mut sprites);
        paint_sprites(ui.painter(), frame, sprites);
        if let Some(factor) = explorer.draft.factor()
            && let Some(level) = school.spec.get(factor)
        {
            let (middle, text) = (to_egui(layout.label).center(), format!("{factor} {level}"));
            let (font, colour) = (theme::strong(theme::COMPACT_SIZE), panel_colour(panel));
            ui.painter()
                .text(middle, Align2::CENTER_CENTER, text, font, colour);
        }

        let response = ui.interact(frame, ui.id().with(panel), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Other, true, format!("Panel {}", panel + 1))
        });
        let surroundings = Surroundings::Panel {
            water: Water::BLUE,
            turn: explorer.turn,
        };
        if let Some(scene) = school.flock.scene(progress, surroundings) {
            if let Some(pointer) = response.hover_pos() {
                let at = (pointer - frame.center()) / frame.size() * vec2(2.0, -2.0);
                let point = school.flock.point_under(&scene, progress, at.into());
                explorer.pointer = point.map(|point| (panel, point)).or(explorer.pointer);
            }
            paint_scene(ui.painter(), frame, scene);
            let ([round, up], drag) = (explorer.turn, TURN_PER_POINT * response.drag_delta());
            let [lowest, highest] = Surroundings::TILTS;
            explorer.turn = match response.double_clicked() {
                true => [0.0; 2],
                false => [round - drag.x, (up + drag.y).clamp(lowest, highest)],
            };
            response.on_hover_cursor(if explorer.pointer_is_predator {
                CursorIcon::Crosshair
            } else {
                CursorIcon::Grab
            });
            continue;
        }
        if let Some(pointer) = response.hover_pos() {
            explorer.pointer = Some((panel, map.in_world(pointer)));
            if explorer.pointer_is_predator {
                ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            }
        }
        let Some(flock) = school.flock.flock() else {
            continue;
        };
        if response.clicked()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            explorer.selected = boid_at(flock, &map, pointer).map(|id| (panel, id));
        }
        if let Some((_, id)) = explorer.selected.filter(|&(owner, _)| owner == panel) {
            inspector::show(&ui.painter_at(frame), flock, id, progress, &map);
        }
    }
}

fn boid_at(flock: &Flock, map: &Map, pointer: Pos2) -> Option<u32> {
    let reach = CLICK_REACH + 0.5 * flock.params().boid_diameter() * map.scale;
    let distances = flock
        .boids()
        .map(|boid| (map.on_screen(boid.position).distance(pointer), boid.id));
    distances
        .filter(|&(distance, _)| distance < reach)
        .min_by(|(near, _), (far, _)| near.total_cmp(far))
        .map(|(_, id)| id)
}
