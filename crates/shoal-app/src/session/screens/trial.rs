//! A trial: the prompt, the flocks, and the wait or the answer.

use egui::{Align, Key, Layout, Rect, RichText, Sense, Ui, UiBuilder, pos2, vec2};
use shoal_session::{Cover, DrawnSize, Event, Word};
use shoal_view::Stage;

use super::View;
use crate::session::action::Action;
use crate::theme::{ACCENT, EDGE, MUTED, TEXT};
use crate::ui::panels::to_egui;
use crate::ui::trial::TrialView;
use crate::ui::{pressed, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, stage: &Stage) -> Option<DrawnSize> {
    let (session, trial) = (view.session, view.session.trial()?);
    let open = session.wait().is_zero();
    let trial_view = TrialView {
        trial,
        stage,
        selected: session.selected(),
        open,
    };
    let fit = trial_view.screen(ui).panels_fit(ui.pixels_per_point());
    let is_covered = session.cover() == Some(Cover::TooSmall);
    if fit == is_covered {
        view.send(Event::PanelsFit(fit));
    }
    if !fit || is_covered {
        return None;
    }
    let shown = trial_view.show(ui);
    for layout in shown.layouts.iter().filter(|_| stage.has_ended()) {
        let note = RichText::new(view.word(Word::ClipEnded)).color(MUTED);
        let note = egui::Label::new(note).selectable(false);
        ui.place(to_egui(layout.frame), note);
    }
    if open {
        shown.events.into_iter().for_each(|event| view.send(event));
        answer(ui, view, shown.footer);
    } else {
        wait(ui, view, shown.footer, trial.min_view_seconds);
    }
    let panel = (session.selected().and_then(|answer| trial.panel_of(answer))).unwrap_or(0);
    let (layout, pixels) = (shown.layouts.get(panel)?, ui.pixels_per_point());
    let boid = trial.body_length(panel) * layout.scale;
    Some(DrawnSize {
        panel: [layout.frame.width * pixels, layout.frame.height * pixels],
        boid: boid * pixels,
    })
}

fn wait(ui: &mut Ui, view: &View<'_>, footer: Rect, total_seconds: f64) {
    let left = view.session.wait().as_secs_f64();
    let hint = egui::Label::new(RichText::new(view.session.trial_hint()).color(MUTED));
    ui.put(footer.with_max_y(footer.top() + 38.0), hint);
    let middle = pos2(footer.center().x, footer.top() + 44.0);
    let bar = Rect::from_center_size(middle, vec2(420.0, 5.0));
    let watched = bar.with_max_x(bar.right() - bar.width() * (left / total_seconds) as f32);
    ui.painter().rect_filled(bar, 2.5, EDGE);
    ui.painter().rect_filled(watched, 2.5, ACCENT);
}

fn answer(ui: &mut Ui, view: &mut View<'_>, footer: Rect) {
    let can_confirm = view.session.complete_answer().is_some();
    let text = view.session.trial_hint();
    // The button stays where it is, whatever the text beside it says.
    let (left, right) = footer
        .with_max_y(footer.bottom() - 8.0)
        .split_left_right_at_x(footer.center().x + 110.0);
    let left = left.shrink2(vec2(20.0, 0.0));
    widgets::within(ui, left, Layout::right_to_left(Align::Center)).label(text);
    let mut ui = ui.new_child(
        UiBuilder::new()
            .id_salt(view.session.answered())
            .max_rect(right)
            .layout(Layout::left_to_right(Align::Center)),
    );
    let button =
        widgets::accented(&ui, &view.session.confirm_text(), can_confirm).sense(Sense::CLICK);
    if ui.add_enabled(can_confirm, button).clicked() || pressed(&ui, Key::Enter) {
        view.actions.push(Action::Confirm);
    }
}

/// The blank between trials.
pub(super) fn fixation(ui: &Ui) {
    for size in [vec2(28.0, 3.0), vec2(3.0, 28.0)] {
        let stroke = Rect::from_center_size(ui.max_rect().center(), size);
        ui.painter().rect_filled(stroke, 0.0, TEXT);
    }
}
