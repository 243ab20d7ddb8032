//! A trial's prompt, panels and selection.

use egui::{
    Align, CursorIcon, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, WidgetInfo,
    WidgetType,
};
use shoal_session::PlannedTrial;
use shoal_view::trial_screen::{self, PROMPT_SIZE, TrialScreen};
use shoal_view::{PanelLayout, Stage};

use super::panels::{self, Mark, from_egui, to_egui};
use super::scale::Scale;
use crate::theme::{self, TEXT};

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
    pub(crate) clicked: Option<usize>,
    pub(crate) layouts: Vec<PanelLayout>,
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

    pub(crate) fn screen(&self, ui: &Ui) -> TrialScreen {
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
