//! What the study amounts to, and every problem with the way to its page.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use shoal_base::text::count;

use super::action::Action;
use super::form::Form;
use super::page::Page;
use super::wording;
use crate::theme::{ERROR, SUCCESS, WARNING};
use crate::ui::widgets;

impl Form<'_> {
    pub(super) fn summary(&mut self, ui: &mut Ui) {
        let review = self.review;
        let (errors, mut warnings): (Vec<_>, Vec<_>) =
            review.findings.iter().partition(|one| one.is_error);
        // A new study has several, which would push the others out of view.
        warnings.sort_by_key(|one| one.problem.cause.starts_with(shoal_session::BLANK));
        ScrollArea::vertical()
            .id_salt("summary")
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                ui.spacing_mut().interact_size.y = 0.0;
                review
                    .split
                    .iter()
                    .for_each(|split| drop(ui.colored_label(WARNING, split)));
                if let Some(outline) = &review.outline {
                    let power = review
                        .power
                        .replace(" (`shoal power` has more)", "")
                        .replace('`', "")
                        .replace("\n  ", "\n");
                    for (name, text) in [
                        ("Session", &outline.session),
                        ("Duration", &outline.duration),
                        ("Balance", &outline.balance),
                        ("Power", &power),
                    ] {
                        widgets::beside(ui, RichText::new(name).small().weak(), 54.0, |ui, _| {
                            ui.add_space(3.0);
                            ui.label(RichText::new(text.trim_end()).small());
                        });
                    }
                    ui.separator();
                }
                let (text, colour) = match (errors.len(), warnings.len()) {
                    (0, 0) if review.outline.is_none() => return,
                    (0, 0) => ("No problems found".into(), SUCCESS),
                    (0, warnings) => (count(warnings, "warning"), WARNING),
                    (errors, _) => (
                        format!("{}: the study cannot run", count(errors, "error")),
                        ERROR,
                    ),
                };
                ui.label(widgets::strong_text(ui, &text).color(colour));
                for finding in errors.into_iter().chain(warnings) {
                    let page = Page::of(&finding.address, self.source);
                    let line = RichText::new(format!(
                        "{}: {}",
                        page.name(self.source),
                        wording::sentence(finding)
                    ))
                    .small();
                    let line = ui
                        .add(Label::new(line).sense(Sense::click()))
                        .on_hover_cursor(egui::CursorIcon::PointingHand);
                    self.actions
                        .extend(line.clicked().then_some(Action::Show(page)));
                }
            });
    }
}
