//! A trial's prompt, panels and selection.

use egui::{Align, CursorIcon, Label, Layout, Rect, RichText, Sense, Ui, WidgetInfo, WidgetType};
use shoal_session::{Answer, Event, PlannedTrial, Response};
use shoal_view::trial_screen::{self, PROMPT_SIZE, TrialScreen};
use shoal_view::{PanelLayout, Stage};

use super::panels::{self, Mark, from_egui, to_egui};
use super::scale::Scale;
use super::slider::Slider;
use super::{digits_pressed, widgets};
use crate::theme::{self, TEXT};

/// The stimulus and its selection, drawn alike in a session and in a replay.
pub(crate) struct TrialView<'a> {
    pub(crate) trial: &'a PlannedTrial,
    pub(crate) stage: &'a Stage,
    pub(crate) selected: Option<&'a Answer>,
    /// Whether clicks are taken.
    pub(crate) open: bool,
}

pub(crate) struct Shown {
    /// Left free for the caller.
    pub(crate) footer: Rect,
    /// What the participant did with the controls.
    pub(crate) events: Vec<Event>,
    pub(crate) layouts: Vec<PanelLayout>,
}

impl TrialView<'_> {
    pub(crate) fn show(&self, ui: &mut Ui) -> Shown {
        let screen = self.screen(ui);
        self.prompt(ui);
        let layouts = screen.panels;
        panels::flocks_at(ui, &layouts, self.stage);
        let selections = |clicked: Option<Answer>| {
            let indices = clicked.and_then(|answer| answer.index()).into_iter();
            Vec::from_iter(indices.chain(digits_pressed(ui)).map(Event::Select))
        };
        let events = match &self.trial.response {
            Response::Panel => selections(self.numbered(ui, &layouts)),
            Response::Scale(labels) => selections(self.scale(ui, to_egui(screen.scale), labels)),
            Response::Slider { ends, .. } => self.sliders(ui, &layouts, ends),
            Response::Captions(captions) => {
                for (layout, caption) in layouts.iter().zip(captions) {
                    let text = RichText::new(caption).font(theme::strong(theme::BODY_SIZE));
                    ui.put(to_egui(layout.label), Label::new(text).selectable(false));
                }
                Vec::new()
            }
        };
        Shown {
            footer: to_egui(screen.footer),
            events,
            layouts,
        }
    }

    pub(crate) fn screen(&self, ui: &Ui) -> TrialScreen {
        let window = from_egui(ui.max_rect());
        let width = trial_screen::prompt_room(window).width;
        let (text, font) = (self.trial.prompt.clone(), theme::strong(PROMPT_SIZE));
        let prompt = ui.painter().layout(text, font, TEXT, width);
        TrialScreen::new(
            window,
            prompt.size().y,
            self.trial.response.room(),
            &self.stage.worlds(),
        )
    }

    fn prompt(&self, ui: &mut Ui) {
        let room = to_egui(trial_screen::prompt_room(from_egui(ui.max_rect())));
        widgets::within(ui, room, Layout::top_down(Align::Center))
            .label(RichText::new(&self.trial.prompt).font(theme::strong(PROMPT_SIZE)));
    }

    /// Returns the answer if it was clicked, and how to mark it.
    /// Its id holds the trial's seed, so a press carried over from an earlier trial is no click.
    fn target(&self, ui: &Ui, rect: Rect, answer: Answer, name: &str) -> (Option<Answer>, Mark) {
        let sense = match self.open {
            true => Sense::CLICK,
            false => Sense::hover(),
        };
        let response = ui.interact(rect, ui.id().with((self.trial.seed, &answer)), sense);
        let is_selected = self.selected == Some(&answer);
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
        let mark = Mark::of(is_selected, is_hovered);
        (response.clicked().then_some(answer), mark)
    }

    fn numbered(&self, ui: &Ui, layouts: &[PanelLayout]) -> Option<Answer> {
        let mut clicked = None;
        for (panel, layout) in layouts.iter().enumerate() {
            let area = to_egui(layout.frame).union(to_egui(layout.label));
            let name = (panel + 1).to_string();
            let (click, mark) = self.target(ui, area, Answer::Panel(panel), &name);
            panels::mark(ui, layout, panel + 1, mark);
            clicked = clicked.or(click);
        }
        clicked
    }

    /// A digit gives that panel's slider the focus.
    fn sliders(&self, ui: &Ui, layouts: &[PanelLayout], ends: &[String; 2]) -> Vec<Event> {
        let id = |panel: usize| ui.id().with((self.trial.seed, panel));
        let value = |panel: usize| self.selected?.slider(panel);
        let next = (0..layouts.len()).find(|&panel| value(panel).is_none());
        if let Some(panel) = digits_pressed(ui)
            .pop()
            .filter(|&panel| self.open && panel < layouts.len())
        {
            ui.memory_mut(|memory| memory.request_focus(id(panel)));
        }
        let show = |(panel, layout): (usize, &PanelLayout)| {
            let slider = Slider {
                id: id(panel),
                panel,
                ends,
                value: value(panel),
                is_open: self.open,
                is_next: panel == next.unwrap_or(0),
            };
            slider.show(ui, to_egui(layout.label))
        };
        layouts.iter().enumerate().flat_map(show).collect()
    }

    fn scale(&self, ui: &Ui, area: Rect, labels: &[String]) -> Option<Answer> {
        let mut clicked: Option<Answer> = None;
        Scale::new(ui, labels, area.size()).show(ui, area, self.open, |rect, point, name| {
            let (click, mark) = self.target(ui, rect, Answer::Point(point), name);
            clicked = clicked.take().or(click);
            mark
        });
        clicked
    }
}
