//! A [`Program`] in a window that exists only in memory, at 60 frames a second.

use std::time::Duration;

use egui_kittest::Harness;

use crate::theme;
use crate::window::{Frame, Program};

pub(crate) type Window<P> = Harness<'static, P>;

pub(crate) fn window<P: Program>(program: P) -> Window<P> {
    let mut themed = false;
    let show = move |ui: &mut egui::Ui, program: &mut P| {
        // Fonts take effect from the next pass.
        if !std::mem::replace(&mut themed, true) {
            return theme::install(ui.ctx(), None);
        }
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
