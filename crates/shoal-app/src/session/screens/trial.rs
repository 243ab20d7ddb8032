//! A trial: the prompt, the flocks, and the wait or the answer.

use egui::{
    Align, CursorIcon, Key, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, WidgetInfo,
    WidgetType, pos2, vec2,
};
use shoal_session::{Cover, DrawnSize, Event, PlannedTrial, Word};
use shoal_view::trial_screen::{self, PROMPT_SIZE, TrialScreen};
use shoal_view::{PanelLayout, Stage};

use super::View;
use crate::session::Action;
use crate::theme::{self, ACCENT, EDGE, MUTED, TEXT};
use crate::ui::panels::{self, Mark, from_egui, to_egui};
use crate::ui::scale::Scale;
use crate::ui::{digits_pressed, pressed, widgets};

/// The stimulus and its selection, drawn alike in a session and in a replay.
pub(crate) struct TrialView<'a> {
    pub(crate) trial: &'a PlannedTrial,
    pub(crate) stage: &'a Stage,
    pub(crate) selected: Option<usize>,
    /// Whether clicks are taken.
    pub(crate) open: bool,
}

pub(crate) struct Shown {
    /// Left free for the caller.
    pub(crate) footer: Rect,
    clicked: Option<usize>,
    layouts: Vec<PanelLayout>,
}

impl TrialView<'_> {
    pub(crate) fn show(&self, ui: &mut Ui) -> Shown {
        let screen = self.screen(ui);
        self.prompt(ui);
        let area = to_egui(screen.area);
        let (layouts, clicked) = match &self.trial.response {
            shoal_session::Response::Panel => {
                let layouts = panels::flocks(ui, area, self.stage);
                let clicked = self.numbered(ui, &layouts);
                (layouts, clicked)
            }
            shoal_session::Response::Scale(labels) => (
                panels::flocks(ui, area, self.stage),
                self.scale(ui, to_egui(screen.scale), labels),
            ),
        };
        Shown {
            footer: to_egui(screen.footer),
            clicked,
            layouts,
        }
    }

    fn screen(&self, ui: &Ui) -> TrialScreen {
        let window = from_egui(ui.max_rect());
        let width = trial_screen::prompt_room(window).width;
        let prompt = (ui.painter()).layout(
            self.trial.prompt.clone(),
            theme::strong(PROMPT_SIZE),
            TEXT,
            width,
        );
        let has_scale = matches!(self.trial.response, shoal_session::Response::Scale(_));
        TrialScreen::new(window, prompt.size().y, has_scale, &self.stage.worlds())
    }

    fn prompt(&self, ui: &mut Ui) {
        let room = to_egui(trial_screen::prompt_room(from_egui(ui.max_rect())));
        ui.new_child(
            UiBuilder::new()
                .max_rect(room)
                .layout(Layout::top_down(Align::Center)),
        )
        .label(RichText::new(&self.trial.prompt).font(theme::strong(PROMPT_SIZE)));
    }

    /// Its id holds the trial's seed, so a press carried over from an earlier trial is no click.
    fn target(&self, ui: &Ui, rect: Rect, answer: usize, name: &str) -> (Response, Mark) {
        let response = ui.interact(
            rect,
            ui.id().with((self.trial.seed, answer)),
            if self.open {
                Sense::CLICK
            } else {
                Sense::hover()
            },
        );
        let is_selected = self.selected == Some(answer);
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::RadioButton, self.open, is_selected, name)
        });
        // A pointer that merely rests on a panel must not draw the eye to it.
        let is_hovered = self.open
            && response.hovered()
            && ui.input(|input| input.pointer.time_since_last_movement() < 1.5);
        if is_hovered {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        (
            response,
            if is_selected {
                Mark::Selected
            } else if is_hovered {
                Mark::Hovered
            } else {
                Mark::Plain
            },
        )
    }

    fn numbered(&self, ui: &Ui, layouts: &[PanelLayout]) -> Option<usize> {
        let mut clicked = None;
        for (panel, layout) in layouts.iter().enumerate() {
            let (response, mark) = self.target(
                ui,
                to_egui(layout.frame).union(to_egui(layout.label)),
                panel,
                &(panel + 1).to_string(),
            );
            panels::mark(ui, layout, panel + 1, mark);
            clicked = clicked.or(response.clicked().then_some(panel));
        }
        clicked
    }

    fn scale(&self, ui: &Ui, area: Rect, labels: &[String]) -> Option<usize> {
        let mut clicked = None;
        Scale::new(ui, labels, area.size()).show(ui, area, self.open, |rect, point, name| {
            let (response, mark) = self.target(ui, rect, point, name);
            clicked = clicked.or(response.clicked().then_some(point));
            mark
        });
        clicked
    }
}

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
        ui.place(
            to_egui(layout.frame),
            egui::Label::new(note).selectable(false),
        );
    }
    if open {
        for answer in shown.clicked.into_iter().chain(digits_pressed(ui)) {
            view.send(Event::Select(answer));
        }
        answer(ui, view, shown.footer);
    } else {
        wait(ui, view, shown.footer, trial.min_view_seconds);
    }
    let panel = trial.panel_of(session.selected().unwrap_or(0));
    let (layout, pixels) = (shown.layouts.get(panel)?, ui.pixels_per_point());
    let boid = trial.body_length(panel) * layout.scale;
    Some(DrawnSize {
        panel: [layout.frame.width * pixels, layout.frame.height * pixels],
        boid: boid * pixels,
    })
}

fn wait(ui: &mut Ui, view: &View<'_>, footer: Rect, total_seconds: f64) {
    let left = view.session.wait().as_secs_f64();
    let text = view.session.trial_hint();
    ui.put(
        footer.with_max_y(footer.top() + 38.0),
        egui::Label::new(RichText::new(text).color(MUTED)),
    );
    let bar = Rect::from_center_size(
        pos2(footer.center().x, footer.top() + 44.0),
        vec2(420.0, 5.0),
    );
    ui.painter().rect_filled(bar, 2.5, EDGE);
    ui.painter().rect_filled(
        bar.with_max_x(bar.right() - bar.width() * (left / total_seconds) as f32),
        2.5,
        ACCENT,
    );
}

fn answer(ui: &mut Ui, view: &mut View<'_>, footer: Rect) {
    let selected = view.session.selected();
    let text = view.session.trial_hint();
    // The button stays where it is, whatever the text beside it says.
    let (left, right) = footer
        .with_max_y(footer.bottom() - 8.0)
        .split_left_right_at_x(footer.center().x + 110.0);
    ui.new_child(
        UiBuilder::new()
            .max_rect(left.shrink2(vec2(20.0, 0.0)))
            .layout(Layout::right_to_left(Align::Center)),
    )
    .label(text);
    let mut ui = ui.new_child(
        UiBuilder::new()
            .id_salt(view.session.answered())
            .max_rect(right)
            .layout(Layout::left_to_right(Align::Center)),
    );
    let button =
        widgets::accented(view.word(Word::Confirm), selected.is_some()).sense(Sense::CLICK);
    if ui.add_enabled(selected.is_some(), button).clicked() || pressed(&ui, Key::Enter) {
        view.actions.push(Action::Confirm);
    }
}

/// The blank between trials.
pub(super) fn fixation(ui: &Ui) {
    for size in [vec2(28.0, 3.0), vec2(3.0, 28.0)] {
        ui.painter().rect_filled(
            Rect::from_center_size(ui.max_rect().center(), size),
            0.0,
            TEXT,
        );
    }
}
