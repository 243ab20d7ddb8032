//! The experimenter's screen, before and between participants.

use egui::{CentralPanel, CollapsingHeader, ComboBox, Panel, RichText, ScrollArea, Ui};
use shoal_base::text::count;
use shoal_base::{Place, Problem};
use shoal_store::folder::Mode;
use shoal_store::lab::Lab;

use super::problems::{for_the_editor, problem};
use super::{attendees, confirmations, facts, hold, jatos};
use crate::files::show_button;
use crate::flow::Flow;
use crate::session::action::{Output, Request};
use crate::session::display_watch::DisplayWatch;
use crate::session::experimenter::{ExperimenterState, Hold, Pick};
use crate::theme::{self, ERROR, SUCCESS, TEXT, WARNING};
use crate::ui::widgets;
use crate::window::Monitor;

pub(in crate::session) struct Start<'a> {
    pub(in crate::session) lab: &'a Lab,
    pub(in crate::session) experimenter: &'a mut ExperimenterState,
    pub(in crate::session) is_windowed: bool,
    pub(in crate::session) display: &'a DisplayWatch,
    pub(in crate::session) requests: Vec<Request>,
}

impl Start<'_> {
    pub(in crate::session) fn show(mut self, ui: &mut Ui) -> Vec<Request> {
        let experiment = self.lab.experiment();
        let title = &experiment.study.title;
        let title = match self.lab.mode() {
            Mode::Real => title.clone(),
            Mode::Demonstration => format!("Demonstration: {title}"),
            Mode::Simulated => format!("Pilot with simulated participants: {title}"),
        };
        let goes_home = widgets::top_bar(ui, &title, |ui| {
            self.ask_if(widgets::button(ui, "Quit"), Request::Leave(Flow::Quit));
            if let Some(path) = &experiment.path {
                let edit = Request::Leave(Flow::Edit(path.clone()));
                self.ask_if(widgets::button(ui, "Edit study"), edit);
                let (file, folder, mode) =
                    (path.clone(), self.lab.folder().to_owned(), self.lab.mode());
                let jatos = ui.add_enabled(
                    !self.experimenter.job.is_running(),
                    egui::Button::new("JATOS…"),
                );
                let jatos = jatos.on_hover_text(
                    "Get a link to post online, from your university's study server or MindProbe",
                );
                self.experimenter.shows_jatos |= widgets::show_focus(ui, jatos).clicked();
                let share = egui::Button::new("Share a link");
                let share = (ui.add_enabled(self.experimenter.hold.is_none(), share))
                    .on_hover_text("People take part in their own browsers, on this network")
                    .on_disabled_hover_text("First answer the question on the left");
                let is_clicked = widgets::show_focus(ui, share).clicked();
                self.ask_if(
                    is_clicked,
                    Request::Leave(Flow::Share { file, folder, mode }),
                );
            }
        });
        self.ask_if(goes_home, Request::Leave(Flow::Home));
        let frame = theme::bar().inner_margin(18);
        let next = widgets::fixed(Panel::left("next"), 450.0);
        next.frame(frame).show(ui, |ui| {
            if self.experimenter.shown_hold().is_none() {
                self.next_participant(ui);
                ui.separator();
            }
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.hold(ui);
                self.state_of_the_lab(ui);
            });
        });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            self.tools(ui);
            ScrollArea::vertical()
                .id_salt("outcome")
                .max_height(260.0)
                .show(ui, |ui| self.outcome(ui));
            ui.separator();
            attendees::show(ui, self.experimenter, &mut self.requests);
        });
        confirmations::show(ui, self.lab, self.experimenter, &mut self.requests);
        if self.experimenter.shows_jatos {
            (self.requests).extend(jatos::show(ui, self.lab.mode(), self.experimenter));
        }
        if let Some((pick, path)) = self.experimenter.picker.show(ui.ctx()) {
            self.requests.push(match pick {
                Pick::ResultsFolder => Request::UseFolder(path),
                Pick::JatosResults => Request::ImportFromJatos(path),
            });
        }
        self.requests
    }

    fn ask_if(&mut self, happened: bool, request: Request) {
        self.requests.extend(happened.then_some(request));
    }

    fn hold(&mut self, ui: &mut Ui) {
        let experimenter = &mut *self.experimenter;
        let Some(held) = experimenter.shown_hold() else {
            return;
        };
        let takes_focus = !experimenter.focused_id && experimenter.takes_input();
        // The margin leaves room for the ring around a button that has the focus.
        let asked = egui::Frame::new().inner_margin(4).show(ui, |ui| {
            // In a study under way, Enter is a habit that must not start a demonstration.
            let is_under_way = !experimenter.overview.attendees.is_empty();
            let offers_enter = takes_focus && !(is_under_way && matches!(held, Hold::Blanks(_)));
            hold::show(ui, held, self.lab.experiment(), offers_enter)
        });
        experimenter.focused_id |= takes_focus;
        self.requests.extend(asked.inner);
        ui.separator();
    }

    fn next_participant(&mut self, ui: &mut Ui) {
        let label = widgets::strong(ui, "Next participant's id (never a name)");
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding = egui::vec2(18.0, 9.0);
            let field =
                widgets::text_field(ui, &mut self.experimenter.id, 240.0).labelled_by(label.id);
            let entered = field.lost_focus() && crate::ui::pressed(ui, egui::Key::Enter);
            if !self.experimenter.focused_id && self.experimenter.takes_input() {
                self.experimenter.focused_id = true;
                field.request_focus();
            }
            let typed = self.experimenter.id.clone();
            let (text, request) = match self.experimenter.typed_resumable() {
                Some(id) => ("Resume session", Request::Resume(id.clone())),
                None => ("Start session", Request::Begin(typed)),
            };
            self.ask_if(widgets::accented_button(ui, text, true) || entered, request);
        });
        ui.add_space(4.0);
        if let Some(used) = self.display.monitor().filter(|_| !self.is_windowed) {
            let name = RichText::new("Monitor").weak();
            widgets::beside(ui, name, facts::NAME_WIDTH, |ui, label| {
                let menu = ComboBox::from_id_salt("monitor")
                    .width(ui.available_width())
                    .truncate()
                    .selected_text(describe(used));
                let menu = menu.show_ui(ui, |ui| {
                    for monitor in &self.display.monitors {
                        let entry = ui.selectable_label(monitor == used, describe(monitor));
                        self.ask_if(entry.clicked(), Request::PickMonitor(monitor.name.clone()));
                    }
                });
                menu.response
                    .labelled_by(label)
                    .on_hover_text("Sessions fill this monitor.");
            });
        }
    }

    fn state_of_the_lab(&mut self, ui: &mut Ui) {
        if self.lab.mode() == Mode::Demonstration {
            let text = "These sessions are stored separately, and do not count as real data.";
            ui.colored_label(WARNING, text);
            match self.lab.experiment().path.clone() {
                Some(file) => self.ask_if(
                    widgets::button(ui, "Fill in the blanks, and collect"),
                    Request::Leave(Flow::Open(Some(file))),
                ),
                None => drop(ui.label("For a study of your own, go Home and pick a template.")),
            }
            ui.add_space(4.0);
        }
        if facts::show(ui, self.lab, &self.experimenter.overview) {
            self.experimenter
                .picker
                .pick_folder(Pick::ResultsFolder, "A folder for this study's results");
        }
        ui.add_space(8.0);
        let mut lost = self.experimenter.forgetting.take();
        let (experimenter, of_display) = (&self.experimenter, self.display.warnings());
        for warning in experimenter
            .missed
            .iter()
            .chain(&experimenter.overview.warnings)
            .chain(&of_display)
        {
            lost = problem(ui, &for_the_editor(warning, self.lab.experiment()), WARNING).or(lost);
            ui.add_space(4.0);
        }
        if !experimenter.advice.is_empty() {
            let heading = format!(
                "{} about the study",
                count(experimenter.advice.len(), "warning")
            );
            let heading = RichText::new(heading).color(WARNING);
            // Many would bury the warnings above, which are about people's data.
            let is_short = experimenter.advice.len() <= 2;
            CollapsingHeader::new(heading)
                .default_open(is_short)
                .show(ui, |ui| {
                    for warning in &experimenter.advice {
                        problem(ui, &for_the_editor(warning, self.lab.experiment()), WARNING);
                    }
                });
        }
        self.experimenter.forgetting = lost;
    }

    fn tools(&mut self, ui: &mut Ui) {
        let overview = &self.experimenter.overview;
        let is_idle = !self.experimenter.job.is_running();
        let finished = overview.finished;
        let has_recruiter = self.lab.experiment().online.id_parameter.is_some();
        let has_votes = overview
            .attendees
            .iter()
            .any(|attendee| attendee.answered > 0);
        ui.horizontal(|ui| {
            ui.heading("Participants");
            ui.weak(format!("{finished} finished"));
            if !is_idle {
                ui.spinner();
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let mut button = |label: &str, help: &str, enabled: bool, request| {
                    let button = ui.add_enabled(enabled && is_idle, egui::Button::new(label));
                    let button = widgets::show_focus(ui, button.on_hover_text(help));
                    self.ask_if(button.clicked(), request);
                };
                let help = "Brings lost and damaged sessions back from the backups";
                button("Restore", help, true, Request::Restore);
                if has_recruiter {
                    let help = "Copies the recruiter's id (such as a Prolific ID) of everyone who finished";
                    button("Ids to pay", help, has_votes, Request::CopyIdsToPay);
                }
                for (label, help, output) in [
                    ("Export votes", "As CSV and Excel", Output::Export),
                    ("Word report", "To paste into a paper", Output::WordReport),
                    ("Open report", "In the browser", Output::Report),
                ] {
                    button(label, help, has_votes, Request::Write(output));
                }
            });
        });
    }

    fn outcome(&mut self, ui: &mut Ui) {
        if let Some(text) = self.experimenter.outcome.copied.take() {
            ui.ctx().copy_text(text);
        }
        let outcome = &self.experimenter.outcome;
        let lost = &mut self.experimenter.forgetting;
        let mut list = |ui: &mut Ui, problems: &[Problem], colour| {
            for listed in problems {
                *lost = problem(ui, listed, colour).or(lost.take());
            }
        };
        let uncleared = outcome.uncleared.as_ref();
        let files = uncleared.map_or(&[][..], |uncleared| &uncleared.files);
        for error in &outcome.errors {
            list(ui, std::slice::from_ref(error), ERROR);
            if let Some(file) = files.iter().find(|file| Place::file(file) == error.place) {
                ui.horizontal(|ui| {
                    show_button(ui, "Show its folder", file);
                    let is_cleared = widgets::button(ui, "I have seen to this file");
                    (self.requests).extend(is_cleared.then(|| Request::NoteCleared(file.clone())));
                });
            }
        }
        let went_well = outcome.errors.is_empty();
        for sentence in &outcome.done {
            ui.colored_label(if went_well { SUCCESS } else { TEXT }, sentence);
        }
        list(ui, &outcome.warnings, WARNING);
        if let Some((label, folder)) = &outcome.folder {
            ui.horizontal(|ui| show_button(ui, label, folder));
        }
        for erasure in self.lab.erasures() {
            let remaining = erasure.remaining();
            ui.colored_label(
                if remaining.is_empty() { TEXT } else { ERROR },
                erasure.summary("press Erase again in their row."),
            );
            list(ui, &remaining, WARNING);
            list(ui, erasure.warnings(), WARNING);
        }
    }
}

fn describe(monitor: &Monitor) -> String {
    let (name, _corner) = monitor.name.rsplit_once(" at ").unwrap_or_default();
    // Windows gives a device's path, such as `\\.\DISPLAY1`.
    let name = name.trim_start_matches(r"\\.\");
    let rate = monitor.refresh_hz.map(|rate| format!(", {rate:.0} Hz"));
    let ([width, height], rate) = (monitor.size, rate.unwrap_or_default());
    let side = match monitor.has_window {
        true => "This one",
        false => "Another",
    };
    format!("{side}: {width} × {height}{rate} ({name})")
}
