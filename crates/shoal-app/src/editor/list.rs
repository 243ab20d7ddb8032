//! The list of pages, each marked with its worst problem.

use egui::{Button, ScrollArea, Ui};
use shoal_draft::Edit;

use super::action::{Action, Pick};
use super::form::Form;
use super::page::Page;
use crate::theme::{ACCENT, ERROR, MUTED, WARNING};
use crate::ui::widgets;

impl Form<'_> {
    pub(super) fn list(&mut self, ui: &mut Ui, current: Page) {
        let source = self.source;
        let findings = self.review.findings.iter();
        let marks = findings.map(|finding| (Page::of(&finding.address, source), finding.is_error));
        let marks = Vec::from_iter(marks);
        let groups = [
            (
                "Study",
                vec![Page::Study, Page::Text(0), Page::Text(1), Page::Text(2)],
                vec![],
            ),
            (
                "Stimuli",
                [vec![Page::Flock], Page::stimuli(source)].concat(),
                vec![
                    ("+ Model", Action::Edit(Edit::AddStimulus)),
                    (
                        "+ File",
                        Action::Pick(Pick::Files {
                            replaces: None,
                            is_folder: false,
                        }),
                    ),
                    (
                        "+ Folder",
                        Action::Pick(Pick::Files {
                            replaces: None,
                            is_folder: true,
                        }),
                    ),
                ],
            ),
            (
                "Blocks of trials",
                Page::blocks(source),
                vec![("+ Block", Action::Edit(Edit::AddBlock))],
            ),
            (
                "Questions",
                Page::questions(source),
                vec![("+ Question", Action::Edit(Edit::AddQuestion))],
            ),
            (
                "Design",
                vec![
                    Page::Groups,
                    Page::Display,
                    Page::Schedule,
                    Page::Plan,
                    Page::Exclusions,
                ],
                vec![],
            ),
            (
                "Running it",
                vec![Page::Backups, Page::Online, Page::Words, Page::File],
                vec![],
            ),
        ];
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let spacing = ui.spacing_mut();
            spacing.item_spacing = egui::vec2(2.0, 0.0);
            spacing.button_padding = egui::vec2(7.0, 1.0);
            spacing.interact_size.y = 20.0;
            for (group, pages, additions) in groups {
                widgets::small(ui, group, MUTED);
                for page in pages {
                    let name = (page.name(source), egui::Atom::grow());
                    let entry = Button::selectable(page == current, name).truncate();
                    let entry = ui.add(entry.min_size(egui::vec2(ui.available_width(), 0.0)));
                    let centre = entry.rect.right_center() - egui::vec2(10.0, 0.0);
                    // An error differs from a warning by shape too.
                    if marks.contains(&(page, true)) {
                        ui.painter().circle_filled(centre, 4.5, ERROR);
                    } else if marks.contains(&(page, false)) {
                        ui.painter().circle_stroke(centre, 3.5, (1.5, WARNING));
                    }
                    self.act_if(entry.clicked(), Action::Show(page));
                }
                if !additions.is_empty() {
                    ui.horizontal(|ui| {
                        for (label, action) in additions {
                            let button = Button::new(egui::RichText::new(label).color(ACCENT));
                            self.act_if(
                                ui.add(button.frame_when_inactive(false)).clicked(),
                                action,
                            );
                        }
                    });
                }
                ui.add_space(7.0);
            }
        });
    }
}
