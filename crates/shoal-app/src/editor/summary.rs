//! What the study amounts to, and every problem with the way to its page.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use shoal_base::text::count;
use shoal_base::{Cause, distinct};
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
            self.problems(ui, page);
            self.outline(ui);
        });
    }

    fn other_design(&mut self, ui: &mut Ui) {
        let Some((sessions, before)) = &self.review.other_design else {
            return;
        };
        let sessions = count(*sessions, "stored session");
        ui.label(format!("{sessions} used a different design."));
        study::changes(ui, before, self.draft.source_text(), 70.0);
        self.edit_button(ui, "Go back to their file", Edit::Source(before.clone()));
        ui.separator();
    }

    /// By page. Those of other pages show once a click has led there.
    fn problems(&mut self, ui: &mut Ui, current: Page) {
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
        let page_of = |finding: &Finding| Page::of(&finding.address, self.source);
        let pages = distinct(Vec::from_iter(self.review.findings.iter().map(page_of)));
        for page in pages {
            let own = self
                .review
                .findings
                .iter()
                .filter(|finding| page_of(finding) == page);
            let own = Vec::from_iter(own);
            let has_error = own.iter().any(|finding| finding.is_error);
            let is_open = page == current || has_error;
            let mark = if is_open { "" } else { " …" };
            let heading = format!("{} ({}){mark}", page.name(self.source), own.len());
            let mut lines = vec![(
                RichText::new(heading)
                    .small()
                    .color(if has_error { ERROR } else { WARNING }),
                Vec::new(),
            )];
            lines.extend(is_open.then(|| grouped(&own)).into_iter().flatten());
            for (text, others) in lines {
                let mut line = (ui.add(Label::new(text).sense(Sense::click())))
                    .on_hover_cursor(egui::CursorIcon::PointingHand);
                if !others.is_empty() {
                    line = line.on_hover_text(others.join("\n"));
                }
                self.actions
                    .extend(line.clicked().then_some(Action::Show(page)));
            }
        }
    }

    fn outline(&self, ui: &mut Ui) {
        let Some(outline) = &self.review.outline else {
            return;
        };
        ui.separator();
        let [power, assumed] = shoal_report::power::summary_in_window(&self.review.power);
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
        if !assumed.is_empty() {
            ui.collapsing(RichText::new("More about power").small(), |ui| {
                ui.label(RichText::new(assumed).small())
            });
        }
    }
}

/// One line for all that have the same next step, with the sentences that it stands for besides its own.
fn grouped(findings: &[&Finding]) -> Vec<(RichText, Vec<String>)> {
    let kind = |finding: &Finding| (finding.is_error, finding.problem.next_step.to_string());
    let line = |own: (bool, String)| {
        let alike = Vec::from_iter(findings.iter().filter(|finding| kind(finding) == own));
        let mut sentences = alike.iter().map(|finding| wording::sentence(finding));
        let first = sentences.next().unwrap_or_default();
        let text = match (&alike[0].problem.cause, alike.len()) {
            (Cause::Blank(_), blanks) => format!("{} to fill in.", count(blanks, "blank")),
            (_, 1) => first,
            (_, all) => format!("{first} ({} more like it)", all - 1),
        };
        (RichText::new(text).small(), sentences.collect())
    };
    let kinds = distinct(Vec::from_iter(findings.iter().map(|finding| kind(finding))));
    kinds.into_iter().map(line).collect()
}
