//! The first screen, for someone who has named no study.

mod failure;
mod new_study;
mod pictures;

use std::sync::mpsc::Receiver;

use egui::{
    CentralPanel, ColorImage, Label, Panel, RichText, ScrollArea, Sense, TextureHandle, Ui,
    UiBuilder, vec2,
};
pub(crate) use failure::Failure;
use new_study::{Answer, NewStudy};
use shoal_base::Problem;
use shoal_files::paths;
use shoal_study::experiment::templates::{Start, TEMPLATES, Template};

use crate::files::{Picker, show_button};
use crate::flow::Flow;
use crate::preferences::{PreferenceFile, Recent};
use crate::theme;
use crate::ui::widgets;
use crate::window::{Frame, Program, Wishes};

const CARD_WIDTH: f32 = 200.0;

enum Purpose {
    Study,
    Place,
}

pub(crate) struct Home {
    preferences: PreferenceFile,
    /// With whether each is there.
    recent: Result<Vec<(Recent, bool)>, Problem>,
    drawing: Receiver<Option<ColorImage>>,
    pictures: Vec<Option<TextureHandle>>,
    picker: Picker<Purpose>,
    new_study: Option<NewStudy>,
    flow: Option<Flow>,
}

/// A box that is one button.
fn card(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) -> bool {
    let card = ui.scope_builder(UiBuilder::new().id_salt(name).sense(Sense::click()), |ui| {
        let visuals = *ui.style().interact(&ui.response());
        egui::Frame::new()
            .fill(theme::SURFACE)
            .stroke(visuals.bg_stroke)
            .corner_radius(theme::ROUNDING)
            .inner_margin(8)
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing.y = 3.0;
                content(ui);
            });
    });
    widgets::name_button(&card.response, true, name);
    widgets::show_focus(ui, card.response)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}

fn recent_studies(preferences: &PreferenceFile) -> Result<Vec<(Recent, bool)>, Problem> {
    let look_for = |recent: Recent| {
        let is_there = recent.file.is_file();
        (recent, is_there)
    };
    let recent = preferences.read()?.recent;
    Ok(recent.into_iter().map(look_for).collect())
}

impl Home {
    pub(crate) fn new(preferences: PreferenceFile) -> Self {
        Self {
            recent: recent_studies(&preferences),
            drawing: pictures::draw_all(),
            pictures: Vec::new(),
            picker: Picker::new(preferences.clone()),
            new_study: None,
            flow: None,
            preferences,
        }
    }

    fn go_if(&mut self, happened: bool, flow: Flow) {
        self.flow = self.flow.take().or(happened.then_some(flow));
    }

    fn studies(&mut self, ui: &mut Ui) {
        widgets::title(ui, "Shoal");
        ui.horizontal(|ui| {
            if widgets::accented_button(ui, "Open a study…", true) {
                let title = "Open a study: choose its experiment file";
                self.picker.pick_file(Purpose::Study, title, &["toml"]);
            }
            ui.weak("or drop its folder here");
        });
        ui.add_space(10.0);
        ui.heading("Recent studies");
        let studies = match self.recent.clone() {
            Ok(studies) => studies,
            Err(problem) => {
                widgets::problem(ui, &problem, theme::ERROR);
                if widgets::button(ui, failure::SET_ASIDE) {
                    self.recent = (self.preferences.set_aside())
                        .and_then(|()| recent_studies(&self.preferences));
                }
                return;
            }
        };
        if studies.is_empty() {
            ui.weak("None yet.");
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (recent, is_there) in studies {
                ui.push_id(&recent.file, |ui| self.recent_study(ui, &recent, is_there));
            }
        });
    }

    fn recent_study(&mut self, ui: &mut Ui, Recent { file, title }: &Recent, is_there: bool) {
        let is_opened = card(ui, &format!("Open {title}"), |ui| {
            widgets::strong(ui, title);
            widgets::small(ui, &paths::parent(file).display().to_string(), theme::MUTED);
            ui.add_space(2.0);
            ui.horizontal(|ui| {
                if is_there {
                    self.go_if(widgets::button(ui, "Run"), Flow::Open(Some(file.clone())));
                    self.go_if(widgets::button(ui, "Edit"), Flow::Edit(file.clone()));
                    show_button(ui, "Show folder", paths::parent(file));
                    return;
                }
                ui.colored_label(theme::WARNING, "Not found");
                if widgets::button(ui, "Forget") {
                    self.preferences
                        .update(|all| all.recent.retain(|recent| recent.file != *file));
                    self.recent = recent_studies(&self.preferences);
                }
            });
        });
        self.go_if(is_opened, Flow::Open(Some(file.clone())));
    }

    fn others(&mut self, ui: &mut Ui) {
        let mut offer = |name: &str, about: &str, flow| {
            let is_clicked = card(ui, &format!("Open the {name}"), |ui| {
                widgets::strong(ui, name);
                widgets::small(ui, about, theme::MUTED);
            });
            self.go_if(is_clicked, flow);
        };
        let about = "Take the thesis' study, as a participant would";
        offer("Demonstration", about, Flow::Open(None));
        let about = "Try a flock's settings with sliders";
        offer("Explorer", about, Flow::Explore);
        let about = "See whether keeping apart slows a virus";
        offer("Epidemic", about, Flow::Epidemic);
    }

    fn templates(&mut self, ui: &mut Ui) {
        for start in Start::ALL {
            ui.add_space(8.0);
            widgets::strong(ui, start.heading());
            let own =
                (TEMPLATES.iter().enumerate()).filter(|(_, template)| template.start == start);
            self.cards(ui, &Vec::from_iter(own));
        }
    }

    /// Each template comes with the index of its picture.
    fn cards(&mut self, ui: &mut Ui, templates: &[(usize, &'static Template)]) {
        let columns = ((ui.available_width() / CARD_WIDTH) as usize).max(1);
        for row in templates.chunks(columns) {
            ui.columns(columns, |cells| {
                for (ui, &(index, template)) in cells.iter_mut().zip(row) {
                    let is_picked = card(ui, &format!("New {} study", template.name), |ui| {
                        let [width, height] = pictures::SIZE.map(f32::from);
                        let (_, place) =
                            ui.allocate_space(vec2(1.0, height / width) * ui.available_width());
                        if let Some(Some(picture)) = self.pictures.get(index) {
                            egui::Image::new(picture).paint_at(ui, place);
                        }
                        ui.vertical(|ui| {
                            ui.set_min_height(38.0);
                            let about = Label::new(RichText::new(template.about).size(13.0));
                            ui.add(about.halign(egui::Align::Min));
                        });
                        widgets::small(ui, template.name, theme::MUTED);
                    });
                    if is_picked {
                        self.new_study = Some(NewStudy::new(template, &self.preferences));
                    }
                }
            });
        }
    }

    fn dialogs(&mut self, ui: &Ui) {
        match (self.picker.show(ui.ctx()), &mut self.new_study) {
            (Some((Purpose::Study, file)), _) => self.flow = Some(Flow::Open(Some(file))),
            (Some((Purpose::Place, folder)), Some(new)) => new.place = folder,
            (None, Some(new)) if !self.picker.is_open() => match new.show(ui, &self.preferences) {
                Some(Answer::Cancel) => self.new_study = None,
                Some(Answer::PickPlace) => self
                    .picker
                    .pick_folder(Purpose::Place, "Where the study's folder goes"),
                Some(Answer::Made(file)) => self.flow = Some(Flow::Edit(file)),
                None => {}
            },
            _ => {}
        }
    }
}

impl Program for Home {
    fn update(&mut self, frame: &Frame) -> Flow {
        frame.flow(self.flow.take())
    }

    fn ui(&mut self, ui: &mut Ui) {
        let load = |image| {
            ui.ctx()
                .load_texture("template", image, egui::TextureOptions::LINEAR)
        };
        self.pictures
            .extend(self.drawing.try_iter().map(|image| image.map(load)));
        let frame = theme::bar().inner_margin(18);
        let studies = widgets::fixed(Panel::left("studies"), 380.0);
        studies.frame(frame).show(ui, |ui| {
            let mut below = egui::Frame::new();
            below.inner_margin.top = 10;
            Panel::bottom("others")
                .frame(below)
                .show_separator_line(false)
                .show(ui, |ui| self.others(ui));
            self.studies(ui);
        });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            ui.heading("New study: what do you have?");
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.templates(ui));
        });
        self.dialogs(ui);
    }

    fn wishes(&self) -> Wishes {
        Wishes {
            title: "Shoal".into(),
            ..Wishes::default()
        }
    }

    fn describe(&self) -> String {
        format!("Home pictures={}", self.pictures.iter().flatten().count())
    }
}
