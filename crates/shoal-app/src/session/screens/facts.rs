//! Where a study's sessions go, and how far it has come.

use egui::{Color32, Ui};
use shoal_base::Place;
use shoal_store::folder::{Mode, SAME_DRIVE};
use shoal_store::lab::{Lab, Overview};

use super::problems::to_forget;
use crate::files::show_button;
use crate::theme::{MUTED, SUCCESS, TEXT, WARNING};
use crate::ui::widgets;

pub(super) const NAME_WIDTH: f32 = 58.0;

fn fact(ui: &mut Ui, name: &str, value: &str, colour: Color32) {
    widgets::beside(ui, egui::RichText::new(name).weak(), NAME_WIDTH, |ui, _| {
        ui.add_space(3.0);
        ui.colored_label(colour, value);
    });
}

/// True when another results folder is asked for.
pub(super) fn show(ui: &mut Ui, lab: &Lab, overview: &Overview) -> bool {
    let (plan, finished) = (&lab.experiment().plan, overview.counted);
    if let Some((planned, text)) = plan.progress(overview.declared_participants, finished)
        && lab.mode() != Mode::Demonstration
    {
        let others = if overview.finished_in_design < overview.finished {
            " Sessions with other designs are not counted."
        } else {
            ""
        };
        let colour = if finished < planned { TEXT } else { WARNING };
        fact(ui, "Plan", &(text + others), colour);
        widgets::beside(ui, "", NAME_WIDTH, |ui, _| {
            widgets::progress(ui, finished, planned)
        });
    }
    fact(ui, "Results", &lab.folder().display().to_string(), TEXT);
    let buttons = |ui: &mut Ui| {
        show_button(ui, "Show folder", lab.folder());
        widgets::button(ui, "Change folder…")
    };
    let wants_another = widgets::beside(ui, "", NAME_WIDTH, |ui, _| ui.horizontal(buttons).inner);
    backups(ui, lab);
    wants_another
}

fn backups(ui: &mut Ui, lab: &Lab) {
    let backups = lab.backups();
    if backups.is_empty() && lab.mode() == Mode::Real {
        let text = "None. Add one under Edit study, Backups.";
        fact(ui, "Backup", text, MUTED);
    }
    for backup in backups {
        let folder = backup.folder.display();
        let (state, colour) = match backup.failure {
            Some(problem) => {
                let place = match problem.place == Place::file(&backup.folder) {
                    true => String::new(),
                    false => format!(" at {}", problem.place),
                };
                let next_step = problem.next_step.worded(|step| match to_forget(step) {
                    Some(_) => String::new(),
                    None => step.to_string(),
                });
                let state = format!(
                    "failing{place}: {}.\n{next_step} You can keep running sessions. The backup will catch up once it works again.",
                    problem.cause,
                );
                (state, WARNING)
            }
            None if backup.busy => ("being brought up to date".into(), MUTED),
            None if backup.on_same_drive => (format!("up to date, but {SAME_DRIVE}"), WARNING),
            None => ("up to date".into(), SUCCESS),
        };
        fact(ui, "Backup", &format!("{folder} is {state}"), colour);
    }
}
