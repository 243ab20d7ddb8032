//! What the start screen asks for in place of the next participant's id.

use egui::{Id, Ui};
use shoal_base::text::count;
use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::blanks::{self, Blank};

use super::problems::for_the_editor;
use crate::flow::Flow;
use crate::session::action::Request;
use crate::session::experimenter::{Blanks, Hold};
use crate::theme::{MUTED, WARNING};
use crate::ui::{study, widgets};

/// With `takes_focus`, Enter then presses a button that commits to nothing, if there is one.
pub(super) fn show(
    ui: &mut Ui,
    hold: &Hold,
    experiment: &Experiment,
    takes_focus: bool,
) -> Option<Request> {
    let file = experiment.path.clone()?;
    let mut request = None;
    match hold {
        Hold::Blanks(blanks) => {
            ui.heading("The study's texts have blanks");
            ui.label("Fill them in before you collect real data. You can run a demonstration now, and its answers are stored separately.");
            ui.horizontal(|ui| {
                let start = ui.add(widgets::accented(ui, "Start a demonstration", true));
                if takes_focus {
                    start.request_focus();
                }
                let starts_session = widgets::show_focus(ui, start).clicked();
                let looks =
                    blanks.has_demonstration && widgets::button(ui, "Earlier demonstrations");
                request = (starts_session || looks).then_some(Request::Leave(Flow::Demonstrate {
                    file,
                    starts_session,
                }));
            });
            ui.separator();
            request = fields(ui, blanks, experiment)
                .map(Request::FillBlanks)
                .or(request);
        }
        Hold::NewDesign {
            new,
            earlier_source,
        } => {
            ui.heading("Collect with a new design?");
            ui.label(format!(
                "The stimuli, prompts or schedule differ from those of {}. The new design would get a separate report, and the count towards your planned participants would restart at 0.",
                count(new.earlier_sessions, "earlier session")
            ));
            if new.is_from_update {
                ui.label("Shoal now matches models to recordings more fully, so the comparison is fairer than the one that earlier participants saw.");
            } else if let Some(before) = earlier_source {
                study::changes(ui, before, &experiment.source, 150.0);
            }
            ui.horizontal(|ui| {
                let (label, way_back) = match new.is_from_update {
                    true => ("Keep the old stimuli", Request::KeepOldStimuli),
                    false => ("Go back in the editor", Request::Leave(Flow::Edit(file))),
                };
                request = widgets::accented_button(ui, label, true).then_some(way_back);
                if widgets::button(ui, "Use the new design") {
                    request = Some(Request::AcceptDesign);
                }
            });
        }
    }
    request
}

/// Returns what is typed for each text, once it is to be saved.
fn fields(ui: &mut Ui, held: &Blanks, experiment: &Experiment) -> Option<Vec<Vec<String>>> {
    ui.spacing_mut().item_spacing.y = 4.0;
    // What is typed outlasts a demonstration, and is dropped once the text has changed.
    let id = |key: &str, text: &str, blank: &Blank| {
        Id::new((&experiment.path, key, text, blank.range.start))
    };
    let found = Vec::from_iter(
        held.texts
            .iter()
            .map(|(key, text)| (key, text, blanks::find_with_filled(text))),
    );
    let (mut answers, mut is_changed, mut saves) = (Vec::new(), false, false);
    for (key, text, own) in &found {
        let typed = Vec::from_iter(
            own.iter()
                .map(|blank| study::typed(ui, id(key, text, blank), blank)),
        );
        is_changed |= blanks::fill(text, typed.iter().map(String::as_str)) != **text;
        answers.push(typed);
    }
    // Above the fields, which may run out of view.
    if answers.iter().any(|typed| !typed.is_empty()) {
        let save = ui.add_enabled(is_changed, egui::Button::new("Save the texts"));
        saves = widgets::show_focus(ui, save).clicked();
        widgets::small(ui, &format!("A session takes {}.", held.duration), MUTED);
    }
    for (key, text, own) in found.iter().filter(|(.., own)| !own.is_empty()) {
        ui.add_space(4.0);
        widgets::strong(ui, &format!("In the {key} text"));
        for blank in own {
            study::blank(ui, id(key, text, blank), text, blank);
        }
    }
    for blank in &held.in_file {
        let blank = for_the_editor(blank, experiment).instead("Replace it under Edit study.");
        widgets::problem(ui, &blank, WARNING);
    }
    saves.then_some(answers)
}
