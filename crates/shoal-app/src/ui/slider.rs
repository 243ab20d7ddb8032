//! A slider from 0 to 100, which has no handle until it is set, so that it suggests no value.

use egui::{
    Align2, CursorIcon, EventFilter, Id, Key, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use shoal_session::{Event, SLIDER_MAX};

use super::pressed;
use crate::theme::{self, ACCENT, BACKGROUND, EDGE, MUTED, TEXT};

const HANDLE_RADIUS: f32 = 15.0;
/// Each key, and how far it moves the handle.
const STEPS: [(Key, i8); 8] = [
    (Key::ArrowLeft, -1),
    (Key::ArrowRight, 1),
    (Key::ArrowDown, -10),
    (Key::ArrowUp, 10),
    (Key::PageDown, -10),
    (Key::PageUp, 10),
    (Key::Home, -100),
    (Key::End, 100),
];

pub(crate) struct Slider<'a> {
    pub(crate) id: Id,
    pub(crate) panel: usize,
    pub(crate) ends: &'a [String; 2],
    pub(crate) value: Option<u8>,
    pub(crate) is_open: bool,
    /// Whether a key moves it while no control has the focus.
    pub(crate) is_next: bool,
}

impl Slider<'_> {
    /// Returns what the participant did to it.
    pub(crate) fn show(&self, ui: &Ui, area: Rect) -> Vec<Event> {
        let line = Rect::from_center_size(
            pos2(area.center().x, area.top() + HANDLE_RADIUS + 2.0),
            vec2(area.width() - 2.0 * HANDLE_RADIUS, 6.0),
        );
        let sense = if self.is_open {
            Sense::click_and_drag()
        } else {
            Sense::hover()
        };
        let response = ui.interact(line.expand(HANDLE_RADIUS), self.id, sense);
        let name = format!("{}: {} to {}", self.panel + 1, self.ends[0], self.ends[1]);
        response.widget_info(|| WidgetInfo {
            value: self.value.map(f64::from),
            ..WidgetInfo::slider(self.is_open, 0.0, &name)
        });
        let (panel, mut events) = (self.panel, Vec::new());
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| self.is_open) {
            let share = ((pointer.x - line.left()) / line.width()).clamp(0.0, 1.0);
            events.push(Event::Slide {
                panel,
                to: (share * f32::from(SLIDER_MAX)).round() as u8,
            });
        }
        if self.is_open && (response.has_focus() || self.is_next && super::is_focus_free(ui)) {
            let steps = STEPS.into_iter().filter(|&(key, _)| pressed(ui, key));
            events.extend(steps.map(|(_, by)| Event::Nudge { panel, by }));
        }
        if !events.is_empty() {
            response.request_focus();
            // Or the same arrow would also carry the focus off to a neighbour.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let arrows = EventFilter {
            horizontal_arrows: true,
            vertical_arrows: true,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(self.id, arrows));
        if self.is_open && response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        self.paint(ui, area, line, response.has_focus());
        events
    }

    fn paint(&self, ui: &Ui, area: Rect, line: Rect, has_focus: bool) {
        let (painter, ink) = (ui.painter(), if self.is_open { TEXT } else { MUTED });
        painter.rect_filled(line, 3.0, if self.is_open { MUTED } else { EDGE });
        if has_focus {
            painter.rect_stroke(
                line.expand(3.0),
                6.0,
                Stroke::new(1.5, TEXT),
                egui::StrokeKind::Outside,
            );
        }
        for (end, align) in self.ends.iter().zip([Align2::LEFT_TOP, Align2::RIGHT_TOP]) {
            let room = area
                .with_min_y(line.center().y + HANDLE_RADIUS + 1.0)
                .shrink2(vec2(4.0, 0.0));
            let mut job = egui::text::LayoutJob::simple(
                end.clone(),
                theme::regular(13.0),
                ink,
                0.48 * room.width(),
            );
            (job.halign, job.wrap.max_rows) = (align.x(), 2);
            painter.galley(align.pos_in_rect(&room), painter.layout_job(job), ink);
        }
        if let Some(value) = self.value {
            let middle = pos2(
                line.left() + line.width() * f32::from(value) / f32::from(SLIDER_MAX),
                line.center().y,
            );
            painter.circle_filled(middle, HANDLE_RADIUS, ACCENT);
            painter.text(
                middle,
                Align2::CENTER_CENTER,
                value,
                theme::strong(13.0),
                BACKGROUND,
            );
        }
    }
}
