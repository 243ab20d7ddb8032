//! Asks what a new study is called and where it goes, and writes it.

use std::path::PathBuf;

use egui::Ui;
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use shoal_base::Problem;
use shoal_base::name::{NAME_RULE, safe_name};
use shoal_draft::{Address, Draft, Edit};
use shoal_files::paths;
use shoal_study::experiment::DEFAULT_FILE;
use shoal_study::experiment::templates::Template;

use crate::preferences::PreferenceFile;
use crate::theme::ERROR;
use crate::ui::widgets;

pub(super) struct NewStudy {
    template: &'static Template,
    name: String,
    pub(super) place: PathBuf,
    problem: Option<Problem>,
    has_had_focus: bool,
}

pub(super) enum Answer {
    Cancel,
    PickPlace,
    Made(PathBuf),
}

impl NewStudy {
    pub(super) fn new(template: &'static Template, preferences: &PreferenceFile) -> Self {
        let documents =
            directories::UserDirs::new().and_then(|user| user.document_dir().map(PathBuf::from));
        let last = preferences.read().ok().and_then(|all| all.studies);
        let mut places = [last, documents].into_iter().flatten();
        let place = places.find(|folder| folder.is_dir());
        let place = place.or(std::env::home_dir()).unwrap_or_default();
        let mut names = (1..).map(|number| format!("{}-study-{number}", template.name));
        Self {
            name: names
                .find(|name| !place.join(name).exists())
                .unwrap_or_default(),
            template,
            place,
            problem: None,
            has_had_focus: false,
        }
    }

    fn write(&self, preferences: &PreferenceFile) -> Result<PathBuf, Problem> {
        let name =
            safe_name(&self.name).map_err(|cause| Problem::new("the name", cause, NAME_RULE))?;
        let folder = self.place.join(&name);
        if !paths::entries(&folder).is_empty() {
            return Err(Problem::new(
                folder.display(),
                "this folder is already in use",
                "Give the study another name.",
            ));
        }
        self.template.write(&folder)?;
        // Two studies with one id could share a backup, and each other's participants.
        let mut draft = Draft::open(&folder)?;
        draft.apply(&Edit::Set(Address::of("study").key("id"), name.into()));
        draft.save()?;
        preferences.update(|all| all.studies = Some(self.place.clone()));
        Ok(folder.join(DEFAULT_FILE))
    }

    pub(super) fn show(&mut self, ui: &Ui, preferences: &PreferenceFile) -> Option<Answer> {
        let (mut answer, mut creates) = (None, false);
        let is_dismissed = widgets::dialog(ui, self.template.about, |ui| {
            ui.weak("The study gets a folder of its own, which will also hold its results.");
            widgets::beside(ui, "Name", 60.0, |ui, label| {
                let field =
                    widgets::text_field(ui, &mut self.name, f32::INFINITY).labelled_by(label);
                self.has_had_focus |= field.has_focus();
                if !self.has_had_focus {
                    field.request_focus();
                    // Typing replaces the suggestion.
                    let mut state = TextEditState::default();
                    let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.name.len()));
                    state.cursor.set_char_range(Some(all));
                    state.store(ui.ctx(), field.id);
                }
                creates = field.lost_focus() && crate::ui::pressed(ui, egui::Key::Enter);
            });
            widgets::beside(ui, "In", 60.0, |ui, _| {
                ui.add_space(3.0);
                ui.label(self.place.display().to_string());
                answer = widgets::button(ui, "Choose another place…").then_some(Answer::PickPlace);
            });
            self.problem
                .iter()
                .for_each(|problem| widgets::problem(ui, problem, ERROR));
            ui.horizontal(|ui| {
                creates |= widgets::accented_button(ui, "Create", true);
                if widgets::button(ui, "Cancel") {
                    answer.get_or_insert(Answer::Cancel);
                }
            });
        });
        match creates.then(|| self.write(preferences)) {
            Some(Ok(file)) => return Some(Answer::Made(file)),
            Some(Err(problem)) => self.problem = Some(problem),
            None => {}
        }
        answer.or(is_dismissed.then_some(Answer::Cancel))
    }
}
