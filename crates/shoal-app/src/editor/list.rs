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
        let marks: Vec<_> = self
            .review
            .findings
            .iter()
            .map(|one| (Page::of(&one.address, source), one.is_error))
            .collect();
        let tracks = |is_folder| {
            Action::Pick(Pick::Tracks {
                key: None,
                is_folder,
            })
        };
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
                    ("+ Stimulus", Action::Edit(Edit::AddStimulus)),
                    ("+ Recording", tracks(false)),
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
            (
                spacing.item_spacing,
                spacing.button_padding,
                spacing.interact_size.y,
            ) = (egui::vec2(2.0, 0.0), egui::vec2(7.0, 1.0), 20.0);
            for (group, pages, additions) in groups {
                widgets::small(ui, group, MUTED);
                for page in pages {
                    let entry = Button::selectable(
                        page == current,
                        (page.name(source), egui::Atom::grow()),
                    )
                    .truncate();
                    let entry = ui.add(entry.min_size(egui::vec2(ui.available_width(), 0.0)));
                    if let Some(is_error) = marks
                        .iter()
                        .filter(|mark| mark.0 == page)
                        .map(|mark| mark.1)
                        .max()
                    {
                        let (centre, painter) = (
                            entry.rect.right_center() - egui::vec2(10.0, 0.0),
                            ui.painter(),
                        );
                        // By shape too.
                        match is_error {
                            true => painter.circle_filled(centre, 4.5, ERROR),
                            false => painter.circle_stroke(centre, 3.5, (1.5, WARNING)),
                        };
                    }
                    self.actions
                        .extend(entry.clicked().then_some(Action::Show(page)));
                }
                if additions.is_empty() {
                    ui.add_space(7.0);
                    continue;
                }
                ui.horizontal(|ui| {
                    for (label, action) in additions {
                        let button = Button::new(egui::RichText::new(label).color(ACCENT))
                            .frame_when_inactive(false);
                        self.actions
                            .extend(ui.add(button).clicked().then_some(action));
                    }
                });
                ui.add_space(7.0);
            }
        });
    }
}
