//! The strip above every participant's screen: how far they are, and the way out.

use egui::{Align, Align2, Button, Key, Layout, Rect, RichText, Sense, Ui, pos2, vec2};
use shoal_session::{Cover, Event, Screen, Session, Word};
use shoal_view::trial_screen::HEADER_HEIGHT;

use crate::session::action::Action;
use crate::theme::{self, ACCENT, EDGE, MUTED, SMALL_SIZE, WARNING};
use crate::ui::{pressed, widgets};

const MARGIN: f32 = 20.0;
const BAR_WIDTH: f32 = 110.0;

pub(super) fn show(ui: &mut Ui, session: &Session, badge: Option<&str>, actions: &mut Vec<Action>) {
    let words = &session.script().words;
    let window = ui.max_rect();
    let is_leaving = matches!(session.cover(), Some(Cover::Leaving { .. }));
    let has_stand_in = session
        .trial()
        .is_some_and(|trial| shoal_session::block_has_stand_in(session.trials(), trial));
    if let Some(badge) = badge.or(has_stand_in.then(|| words.get(Word::StandIn))) {
        let corner = window.left_bottom() + vec2(MARGIN, -6.0);
        let (painter, font) = (ui.painter(), theme::regular(13.0));
        painter.text(corner, Align2::LEFT_BOTTOM, badge, font, WARNING);
    }
    let strip = Rect::from_min_size(window.min, vec2(window.width(), HEADER_HEIGHT))
        .shrink2(vec2(MARGIN, 0.0));
    if session.screen() == Screen::Trial && session.cover().is_none() {
        progress(ui, strip, session);
    }
    if session.can_leave() && !is_leaving {
        let mut ui = widgets::within(ui, strip, Layout::right_to_left(Align::Center));
        // Esc is its key, so it stays out of Tab's way. The fixation screen keeps it, unseen.
        let label = RichText::new(words.get(Word::Leave)).size(SMALL_SIZE);
        let leave = Button::new(label.color(MUTED))
            .frame(false)
            .sense(Sense::CLICK);
        let is_blank = session.screen() == Screen::Fixation && session.cover().is_none();
        let leave = (!is_blank).then(|| {
            ui.add(leave)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
        });
        if leave.is_some_and(|leave| leave.clicked()) || pressed(&ui, Key::Escape) {
            actions.push(Action::Send(Event::AskToLeave));
        }
    }
}

fn progress(ui: &mut Ui, strip: Rect, session: &Session) {
    let mut ui = widgets::within(ui, strip, Layout::left_to_right(Align::Center));
    let text = RichText::new(session.progress_text());
    if !session.trial().is_some_and(|trial| trial.role.is_counted()) {
        ui.label(text.font(theme::strong(SMALL_SIZE)).color(ACCENT));
        return;
    }
    let (answered, total) = session.progress();
    let text = ui.label(text.size(SMALL_SIZE).color(MUTED));
    let corner = pos2(text.rect.right() + 12.0, strip.center().y - 2.0);
    for (width, colour) in [
        (BAR_WIDTH, EDGE),
        (BAR_WIDTH * (answered + 1) as f32 / total as f32, MUTED),
    ] {
        ui.painter()
            .rect_filled(Rect::from_min_size(corner, vec2(width, 4.0)), 2.0, colour);
    }
}
