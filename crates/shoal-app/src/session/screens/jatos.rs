//! The way from the start screen to a JATOS server, and back.

use egui::{Button, Ui};
use shoal_store::folder::Mode;

use crate::session::action::Request;
use crate::session::experimenter::{ExperimenterState, Pick};
use crate::theme::WARNING;
use crate::ui::widgets;

pub(super) fn show(ui: &Ui, mode: Mode, experimenter: &mut ExperimenterState) -> Option<Request> {
    let (mut packs, mut imports, mut closes) = (false, false, false);
    let is_dismissed = widgets::dialog(ui, "Run the study on JATOS", |ui| {
        ui.label("JATOS is a study server that many universities run, and MindProbe is a free one. It gives you a link to post, and your computer can be off meanwhile.");
        ui.label("1. Pack the study. In JATOS, import that file as a study, and try it with Run. Then give out its General Multiple link, where each visit takes a real place.");
        if mode != Mode::Real {
            ui.colored_label(
                WARNING,
                "You are not collecting real data here, so the answers will count as simulated.",
            );
        }
        let is_held = experimenter.hold.is_some();
        let pack = ui.add_enabled(!is_held, Button::new("Pack for JATOS"));
        packs = widgets::show_focus(ui, pack).clicked();
        if is_held {
            ui.colored_label(
                WARNING,
                "First answer the question on the left of the start screen.",
            );
        }
        ui.label("2. On the study's Results page in JATOS, select all and export a JATOS Results Archive. Import it here as often as you like. No answer is counted twice.");
        ui.horizontal(|ui| {
            imports = widgets::button(ui, "Import results…");
            closes = widgets::button(ui, "Close");
        });
    });
    if imports {
        let title = "The results that JATOS has exported";
        (experimenter.picker).pick_file(Pick::JatosResults, title, &["jrzip", "zip", "txt"]);
    }
    experimenter.shows_jatos = !(packs || imports || closes || is_dismissed);
    packs.then_some(Request::PackForJatos)
}
