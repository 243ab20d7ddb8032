//! The strip above every participant's screen: how far they are, and the way out.

use egui::{Align, Align2, Button, Key, Layout, Rect, RichText, Sense, Ui, UiBuilder, pos2, vec2};
use shoal_session::{Cover, Event, Role, Screen, Session, Word};
use shoal_view::trial_screen::HEADER_HEIGHT;

use crate::session::action::Action;
use crate::theme::{self, ACCENT, EDGE, MUTED, SMALL_SIZE, WARNING};
use crate::ui::pressed;

const MARGIN: f32 = 20.0;
const BAR_WIDTH: f32 = 110.0;

pub(super) fn show(ui: &mut Ui, session: &Session, badge: Option<&str>, actions: &mut Vec<Action>) {
    let words = &session.script().words;
    let (window, is_leaving) = (
        ui.max_rect(),
        matches!(session.cover(), Some(Cover::Leaving { .. })),
    );
    let has_stand_in = session
        .trial()
        .is_some_and(|trial| trial.has_stand_in() == Some(true));
    if let Some(badge) = badge.or(has_stand_in.then(|| words.get(Word::StandIn))) {
        ui.painter().text(
            window.left_bottom() + vec2(MARGIN, -6.0),
            Align2::LEFT_BOTTOM,
            badge,
            theme::regular(13.0),
            WARNING,
        );
    }
    let strip = Rect::from_min_size(window.min, vec2(window.width(), HEADER_HEIGHT))
        .shrink2(vec2(MARGIN, 0.0));
    if session.screen() == Screen::Trial && session.cover().is_none() {
        progress(ui, strip, session);
    }
    if session.can_leave() && !is_leaving {
        let mut ui = ui.new_child(
            UiBuilder::new()
                .max_rect(strip)
                .layout(Layout::right_to_left(Align::Center)),
        );
        // Esc is its key, so it stays out of Tab's way. The fixation screen keeps it, unseen.
        let leave = Button::new(
            RichText::new(words.get(Word::Leave))
                .size(SMALL_SIZE)
                .color(MUTED),
        )
        .frame(false)
        .sense(Sense::CLICK);
        let is_blank = session.screen() == Screen::Fixation && session.cover().is_none();
        if (!is_blank
            && ui
                .add(leave)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked())
            || pressed(&ui, Key::Escape)
        {
            actions.push(Action::Send(Event::AskToLeave));
        }
    }
}

fn progress(ui: &mut Ui, strip: Rect, session: &Session) {
    let mut ui = ui.new_child(
        UiBuilder::new()
            .max_rect(strip)
            .layout(Layout::left_to_right(Align::Center)),
    );
    if session
        .trial()
        .is_some_and(|trial| trial.role == Role::Practice)
    {
        ui.label(
            RichText::new(session.progress_text())
                .font(theme::strong(SMALL_SIZE))
                .color(ACCENT),
        );
        return;
    }
    let (answered, total) = session.progress();
    let text = ui.label(
        RichText::new(session.progress_text())
            .size(SMALL_SIZE)
            .color(MUTED),
    );
    let corner = pos2(text.rect.right() + 12.0, strip.center().y - 2.0);
    for (width, colour) in [
        (BAR_WIDTH, EDGE),
        (BAR_WIDTH * (answered + 1) as f32 / total as f32, MUTED),
    ] {
        ui.painter()
            .rect_filled(Rect::from_min_size(corner, vec2(width, 4.0)), 2.0, colour);
    }
}
