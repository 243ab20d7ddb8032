//! What the window shows while a study opens, which takes long if it has large videos to check and store.

use egui::{CentralPanel, Ui};

use crate::flow::Flow;
use crate::theme;
use crate::ui::widgets;
use crate::window::{Frame, Program, Wishes};

pub(crate) struct Waiting;

impl Program for Waiting {
    fn update(&mut self, _: &Frame) -> Flow {
        Flow::Continue
    }

    fn ui(&mut self, ui: &mut Ui) {
        let frame = theme::bar().inner_margin(32);
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spinner();
                widgets::body(ui, "Opening the study, and checking its files…");
            });
        });
    }

    fn wishes(&self) -> Wishes {
        Wishes::titled("opening")
    }

    fn describe(&self) -> String {
        "Opening".into()
    }
}
