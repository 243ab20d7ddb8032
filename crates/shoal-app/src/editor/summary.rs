//! What the study amounts to, and every problem with the way to its page.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use shoal_base::Cause;
use shoal_base::text::count;
use shoal_draft::{Edit, Finding};

use super::action::Action;
use super::form::Form;
use super::page::Page;
use super::wording;
use crate::theme::{ERROR, SUCCESS, WARNING};
use crate::ui::{study, widgets};

impl Form<'_> {
    pub(super) fn summary(&mut self, ui: &mut Ui, page: Page) {
        let review = self.review;
        let area = ScrollArea::vertical().id_salt("summary").auto_shrink(false);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.spacing_mut().interact_size.y = 0.0;
            if let Some(split) = &review.split {
                ui.colored_label(WARNING, split);
            }
            // Once the design has been said yes to, the way back is only for whoever looks for it.
            if review.split.is_some() || page == Page::File {
                self.other_design(ui);
            }
            self.problems(ui);
            self.outline(ui);
        });
    }

    fn other_design(&mut self, ui: &mut Ui) {
        let Some((sessions, before)) = &self.review.other_design else {
            return;
        };
        let sessions = count(*sessions, "stored session");
        ui.label(format!("{sessions} had another design."));
        study::changes(ui, before, self.draft.source_text(), 70.0);
        self.edit_button(ui, "Go back to their file", Edit::Source(before.clone()));
        ui.separator();
    }

    fn problems(&mut self, ui: &mut Ui) {
        let findings = self.review.findings.iter();
        let (errors, warnings): (Vec<_>, Vec<_>) = findings.partition(|finding| finding.is_error);
        let (text, colour) = match (errors.len(), warnings.len()) {
            (0, 0) if self.review.outline.is_none() => return,
            (0, 0) => ("No problems found".into(), SUCCESS),
            (0, warnings) => (count(warnings, "warning"), WARNING),
            (errors, _) => (
                format!("{}: the study cannot run", count(errors, "error")),
                ERROR,
            ),
        };
        ui.label(widgets::strong_text(ui, &text).color(colour));
        let is_blank = |finding: &Finding| matches!(finding.problem.cause, Cause::Blank(_));
        let mut seen = Vec::new();
        for finding in errors.into_iter().chain(warnings.iter().copied()) {
            let page = Page::of(&finding.address, self.source);
            let blanks = warnings
                .iter()
                .filter(|other| is_blank(other) && other.address == finding.address)
                .count();
            // One line for a text's blanks, which would push the rest out of view.
            let sentence = match is_blank(finding) {
                true if seen.contains(&page) => continue,
                true => {
                    seen.push(page);
                    format!("{} to fill in.", count(blanks, "blank"))
                }
                false => wording::sentence(finding),
            };
            let line = RichText::new(format!("{}: {sentence}", page.name(self.source))).small();
            let line = ui
                .add(Label::new(line).sense(Sense::click()))
                .on_hover_cursor(egui::CursorIcon::PointingHand);
            self.act_if(line.clicked(), Action::Show(page));
        }
    }

    fn outline(&self, ui: &mut Ui) {
        let Some(outline) = &self.review.outline else {
            return;
        };
        ui.separator();
        let power = shoal_report::power::summary_in_window(&self.review.power);
        for (name, text) in [
            ("Session", &outline.session),
            ("Duration", &outline.duration),
            ("Balance", &outline.balance),
            ("Power", &power),
        ] {
            widgets::beside(ui, RichText::new(name).small().weak(), 54.0, |ui, _| {
                ui.add_space(3.0);
                ui.label(RichText::new(text).small());
            });
        }
    }
}
