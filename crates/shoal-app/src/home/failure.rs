//! Why a study did not open, and the ways on from there.

use std::path::PathBuf;

use egui::{CentralPanel, ScrollArea, Ui};
use shoal_base::Problem;
use shoal_files::paths;
use shoal_store::folder::Store;
use shoal_store::results::{default_folder, default_mode};
use shoal_study::experiment::Experiment;

use crate::files::{Picker, show_button};
use crate::flow::Flow;
use crate::preferences::PreferenceFile;
use crate::session::Opening;
use crate::theme::{self, ERROR};
use crate::ui::widgets;
use crate::window::{Frame, Program, Wishes};

pub(super) const SET_ASIDE: &str = "Set it aside";

pub(crate) struct Failure {
    pub(crate) problems: Vec<Problem>,
    again: Option<Flow>,
    file: Option<PathBuf>,
    /// The study, where it is its usual results folder that fails.
    homeless: Option<Box<Experiment>>,
    /// Whether it is the file of preferences that fails.
    lacks_preferences: bool,
    picker: Picker<()>,
    preferences: PreferenceFile,
    flow: Option<Flow>,
}

impl Failure {
    pub(crate) fn new(
        problems: Vec<Problem>,
        opening: Option<&Opening>,
        preferences: PreferenceFile,
    ) -> Self {
        let file = opening.and_then(Opening::file);
        let lacks_folder = |experiment: &Experiment| {
            let folder = default_folder(experiment);
            let absolute = paths::absolute(&folder);
            let mut places = problems.iter().map(|problem| &problem.place);
            places.any(|place| place.is_in(&folder) || place.is_in(&absolute))
        };
        let experiment = file.as_ref().and_then(|file| Experiment::load(file).ok());
        Self {
            homeless: experiment.filter(lacks_folder).map(Box::new),
            lacks_preferences: (preferences.read()).is_err_and(|own| problems.contains(&own)),
            again: opening.map(|opening| Flow::Open(opening.path.clone())),
            picker: Picker::new(preferences.clone()),
            problems,
            file,
            preferences,
            flow: None,
        }
    }

    fn try_again_after(&mut self, remedy: Result<(), Problem>) {
        match remedy {
            Ok(()) => self.flow.clone_from(&self.again),
            Err(problem) => self.problems = vec![problem],
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        if self.lacks_preferences {
            if widgets::accented_button(ui, SET_ASIDE, true) {
                self.try_again_after(self.preferences.set_aside());
            }
            let file = self.preferences.0.clone().unwrap_or_default();
            show_button(ui, "Show folder", paths::parent(&file));
        } else if let Some(file) = &self.file {
            if self.homeless.is_some()
                && widgets::accented_button(ui, "Choose a results folder…", true)
            {
                self.picker
                    .pick_folder((), "A folder for this study's results");
            }
            let is_pressed = match self.homeless {
                Some(_) => widgets::button(ui, "Edit study"),
                None => widgets::accented_button(ui, "Edit study", true),
            };
            if is_pressed {
                self.flow.get_or_insert(Flow::Edit(file.clone()));
            }
            show_button(ui, "Show folder", paths::parent(file));
        }
        if self.again.is_some() && widgets::button(ui, "Try again") {
            self.flow.clone_from(&self.again);
        }
    }

    fn use_folder(&self, experiment: &Experiment, chosen: &std::path::Path) -> Result<(), Problem> {
        let usual = default_folder(experiment);
        let folder = Store::place_in(chosen, &usual);
        Store::create(&folder, &experiment.study.id, default_mode(experiment))?;
        // So that commands in a terminal find it.
        std::env::home_dir()
            .map(|home| shoal_store::copies::moves::note(&home, &usual, &folder))
            .transpose()?;
        let is_kept = self.preferences.note_results(&usual, &folder);
        let forgotten = || {
            Problem::new(
                folder.display(),
                "Shoal cannot remember this choice",
                "Copy the study to a folder that you can write to.",
            )
        };
        is_kept.then_some(()).ok_or_else(forgotten)
    }
}

impl Program for Failure {
    fn update(&mut self, frame: &Frame) -> Flow {
        frame.flow(self.flow.take())
    }

    fn ui(&mut self, ui: &mut Ui) {
        if widgets::top_bar(ui, "This could not be opened", |_| {}) {
            self.flow = Some(Flow::Home);
        }
        let frame = theme::bar().inner_margin(32);
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 16.0;
            let area = ScrollArea::vertical().max_height(ui.available_height() - 60.0);
            area.show(ui, |ui| {
                ui.set_max_width(900.0);
                for problem in &self.problems {
                    widgets::problem(ui, problem, ERROR);
                }
            });
            ui.horizontal(|ui| self.buttons(ui));
        });
        if let Some((((), folder), experiment)) =
            self.picker.show(ui.ctx()).zip(self.homeless.as_ref())
        {
            self.try_again_after(self.use_folder(experiment, &folder));
        }
    }

    fn wishes(&self) -> Wishes {
        Wishes::titled("cannot open")
    }

    fn describe(&self) -> String {
        format!("Failure problems={}", self.problems.len())
    }
}
