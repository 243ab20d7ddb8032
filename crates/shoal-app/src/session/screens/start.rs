//! The experimenter's screen, before and between participants.

use egui::{Align, Layout, RichText, Ui};
use shoal_base::text::count;
use shoal_session::Word;
use shoal_store::folder::{Mode, SAME_DRIVE};
use shoal_store::lab::{Lab, SessionSummary};

use super::trouble::folder_field;
use crate::session::Action;
use crate::session::experimenter::{ExperimenterState, Request};
use crate::session::outputs::Output;
use crate::theme::{self, ERROR, MUTED, SUCCESS, TEXT, WARNING};
use crate::ui::page::{COLUMN_WIDTH, page};
use crate::ui::widgets;

struct Start<'a> {
    lab: &'a Lab,
    experimenter: &'a mut ExperimenterState,
    actions: Vec<Action>,
}

pub(in crate::session) fn show(
    ui: &mut Ui,
    lab: &Lab,
    experimenter: &mut ExperimenterState,
    actions: &mut Vec<Action>,
) {
    let mut start = Start {
        lab,
        experimenter,
        actions: Vec::new(),
    };
    ui.push_id("start", |ui| {
        page(
            ui,
            COLUMN_WIDTH,
            Word::MoreBelow.default_text(),
            &mut start,
            |ui, start| start.body(ui),
            |ui, start| start.controls(ui),
        )
    });
    if start.experimenter.takes_input() {
        actions.append(&mut start.actions);
    }
}

impl Start<'_> {
    fn ask_if(&mut self, happened: bool, request: Request) {
        if happened {
            self.actions.push(Action::Request(request));
        }
    }

    fn body(&mut self, ui: &mut Ui) {
        let study = &self.lab.experiment().study;
        widgets::small(ui, "Shoal: for the experimenter", MUTED);
        widgets::title(ui, &study.title);
        match self.lab.mode() {
            Mode::Real => {}
            Mode::Demonstration => widgets::small(
                ui,
                "This is a demonstration of the built-in study, stored apart. `shoal init` writes a study of your own.",
                WARNING,
            ),
            Mode::Simulated => {
                widgets::small(ui, "This is a pilot with simulated participants.", WARNING)
            }
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            fact(
                ui,
                "Study",
                &format!(
                    "{}, {} finished",
                    study.id,
                    count(self.experimenter.overview.finished, "participant")
                ),
                TEXT,
            );
            self.target(ui);
            fact(
                ui,
                "Results",
                &self.lab.folder().display().to_string(),
                TEXT,
            );
            self.backups(ui);
        });
        for erasure in self.lab.erasures() {
            let remaining = erasure.remaining();
            widgets::card(ui, |ui| {
                widgets::small(
                    ui,
                    &erasure.summary(),
                    if remaining.is_empty() { TEXT } else { ERROR },
                );
                remaining
                    .iter()
                    .for_each(|place| widgets::problem(ui, place, WARNING));
            });
        }
        for summary in self.experimenter.overview.resumable.clone() {
            widgets::card(ui, |ui| self.interrupted(ui, &summary));
        }
        for warning in self
            .experimenter
            .overview
            .warnings
            .iter()
            .chain(&self.experimenter.advice)
            .chain(&self.experimenter.display_warnings)
        {
            widgets::problem(ui, warning, WARNING);
        }
    }

    fn target(&self, ui: &mut Ui) {
        let (plan, finished) = (
            &self.lab.experiment().plan,
            self.experimenter.overview.finished_in_design,
        );
        let Some((planned, text)) =
            plan.progress(self.experimenter.overview.declared_participants, finished)
        else {
            return;
        };
        fact(
            ui,
            "Plan",
            &text,
            if finished < planned { TEXT } else { WARNING },
        );
        let bar = egui::ProgressBar::new(finished as f32 / planned as f32)
            .desired_height(6.0)
            .fill(crate::theme::ACCENT);
        ui.add_space(4.0);
        ui.add(bar);
        ui.add_space(4.0);
    }

    fn backups(&self, ui: &mut Ui) {
        let backups = self.lab.backups();
        if backups.is_empty() && self.lab.mode() == Mode::Real {
            fact(
                ui,
                "Backup",
                "None. Name a folder under `backups` in the experiment file.",
                MUTED,
            );
        }
        for backup in backups {
            let folder = backup.folder.display();
            match backup.failure {
                Some(problem) => {
                    let place = match problem.place == folder.to_string() {
                        true => String::new(),
                        false => format!(" at {}", problem.place),
                    };
                    let text = format!(
                        "{folder} is failing{place}: {}.\n{} Sessions can go on, and it catches up later.",
                        problem.cause, problem.next_step
                    );
                    fact(ui, "Backup", &text, WARNING);
                }
                None if backup.busy => fact(
                    ui,
                    "Backup",
                    &format!("{folder} is being brought up to date"),
                    MUTED,
                ),
                None if backup.on_same_drive => fact(
                    ui,
                    "Backup",
                    &format!("{folder} is up to date, but {SAME_DRIVE}"),
                    WARNING,
                ),
                None => fact(ui, "Backup", &format!("{folder} is up to date"), SUCCESS),
            }
        }
    }

    fn interrupted(&mut self, ui: &mut Ui, summary: &SessionSummary) {
        let id = &summary.participant;
        if self.experimenter.abandoning.as_ref() == Some(id) {
            ui.label(format!(
                "Give up {id}? The votes stay, but the session cannot be resumed."
            ));
            ui.horizontal_wrapped(|ui| {
                if widgets::button(ui, "No") {
                    self.experimenter.abandoning = None;
                }
                self.ask_if(
                    widgets::button(ui, "Yes, mark as abandoned"),
                    Request::Abandon(id.clone()),
                );
            });
            return;
        }
        let when = summary.last_active.format("%-d %b at %H:%M");
        ui.label(match summary.answered == summary.planned {
            true => format!("{id} was interrupted on {when}, during the last questions."),
            false => format!(
                "{id} was interrupted on {when}, with {} of {} answered.",
                summary.answered,
                count(summary.planned, "trial")
            ),
        });
        ui.horizontal_wrapped(|ui| {
            self.ask_if(
                widgets::button(ui, &format!("Resume {id}")),
                Request::Resume(id.clone()),
            );
            if widgets::button(ui, "Mark as abandoned") {
                self.experimenter.abandoning = Some(id.clone());
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui) {
        let label = widgets::strong(ui, "Next participant's id (never a name)");
        ui.horizontal(|ui| {
            let field =
                widgets::text_field(ui, &mut self.experimenter.id, 240.0).labelled_by(label.id);
            let entered = field.lost_focus() && crate::ui::pressed(ui, egui::Key::Enter);
            if !self.experimenter.focused_id && self.experimenter.takes_input() {
                self.experimenter.focused_id = true;
                field.request_focus();
            }
            let (text, request) = match self.experimenter.typed_resumable() {
                Some(id) => ("Resume session", Request::Resume(id.clone())),
                None => (
                    "Start session",
                    Request::Begin(self.experimenter.id.clone()),
                ),
            };
            let button = ui.add(widgets::accented(text, true));
            self.ask_if(
                widgets::show_focus(ui, button).clicked() || entered,
                request,
            );
        });
        self.experimenter
            .error
            .iter()
            .for_each(|error| widgets::problem(ui, error, ERROR));
        ui.add_space(4.0);
        ui.separator();
        ui.add_space(4.0);
        self.tools(ui);
    }

    fn tools(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.style_mut().override_font_id = Some(theme::regular(theme::SMALL_SIZE));
            ui.add_enabled_ui(self.experimenter.job.is_none(), |ui| {
                self.ask_if(
                    widgets::button(ui, "Export votes"),
                    Request::Write(Output::Export),
                );
                self.ask_if(
                    widgets::button(ui, "Open report"),
                    Request::Write(Output::Report),
                );
            });
            self.experimenter.choosing_folder ^= widgets::button(ui, "Change results folder");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.ask_if(widgets::button(ui, "Quit"), Request::Quit)
            });
        });
        if self.experimenter.choosing_folder {
            folder_field(ui, &mut self.experimenter.folder, &mut self.actions);
        }
        self.experimenter
            .message
            .iter()
            .for_each(|message| widgets::small(ui, message, SUCCESS));
    }
}

fn fact(ui: &mut Ui, name: &str, value: &str, colour: egui::Color32) {
    ui.horizontal_top(|ui| {
        let start = ui.cursor().left();
        widgets::small(ui, name, MUTED);
        ui.add_space((start + 76.0 - ui.cursor().left()).max(0.0));
        ui.add(egui::Label::new(RichText::new(value).size(theme::SMALL_SIZE).color(colour)).wrap());
    });
}
