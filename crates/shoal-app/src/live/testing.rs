//! A [`Program`] in a window that exists only in memory, at 60 frames a second.

use std::time::Duration;

use egui_kittest::Harness;

use crate::theme;
use crate::window::{Frame, Program};

pub(crate) type Window<P> = Harness<'static, P>;

pub(crate) fn window<P: Program>(program: P) -> Window<P> {
    let show = move |ui: &mut egui::Ui, program: &mut P| {
        if !theme::follow(ui.ctx(), program.wishes().style) {
            return;
        }
        ui.set_style(ui.ctx().global_style());
        program.update(&Frame {
            elapsed: Duration::from_secs(1) / 60,
            ..Frame::default()
        });
        program.ui(ui);
    };
    let mut window = Harness::builder()
        .with_size([1280.0, 720.0])
        .with_step_dt(1.0 / 60.0)
        .build_ui_state(show, program);
    window.run_steps(2);
    window
}
