//! Forms for the experiment file and its texts. The file stays the truth: see `shoal-draft`.

mod action;
mod fitting;
mod form;
mod intake;
mod list;
mod measures;
mod page;
mod pages;
mod pilot;
mod preview;
mod screen;
mod settings;
mod summary;
#[cfg(test)]
mod tests;
mod wording;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use action::{Action, Pick};
use fitting::Fitting;
use intake::Intake;
use measures::Comparison;
use page::Page;
use pilot::Pilot;
use preview::Preview;
use shoal_base::Problem;
use shoal_draft::{Address, Draft, Edit, Review, Reviewer, Snapshot, Value};
use shoal_files::memo::Stamp;
use shoal_files::paths;
use shoal_server::local::{LocalPage, Presentation, Purpose};
use shoal_session::PlannedTrial;
use shoal_store::folder::Store;
use shoal_study::experiment::Experiment;

use crate::browser;
use crate::files::Picker;
use crate::flow::Flow;
use crate::job::Job;
use crate::preferences::PreferenceFile;
use crate::report;
use crate::session::TryOut;
use crate::window::{Frame, Program, Wishes};

const LOOK_EVERY: Duration = Duration::from_secs(1);

/// Each with where to go afterwards.
#[derive(Clone)]
enum Question {
    Unsaved(Flow),
    SecondDesign(String, Flow),
}

pub(crate) struct Editor {
    draft: Draft,
    page: Page,
    reviewer: Arc<Mutex<Reviewer>>,
    reviewing: Job<Review>,
    /// What the latest review is of, or will be.
    reviewed: Option<Snapshot>,
    review: Review,
    /// What waits for a review of the draft as it is now.
    waiting: Vec<Action>,
    /// Where to go, once the field that is being typed in has been taken.
    leaving: Option<Flow>,
    preview: Preview,
    comparison: Comparison,
    try_out: Option<TryOut>,
    /// A try-out that has videos.
    page_of_try_out: Option<LocalPage>,
    intake: Intake,
    /// Of the stimuli's files, when the latest review began.
    stamps: Vec<Option<Stamp>>,
    pilot: Option<Pilot>,
    fitting: Option<Fitting>,
    question: Option<Question>,
    notice: Option<Result<String, Problem>>,
    picker: Picker<Pick>,
    picked: Option<(Pick, PathBuf)>,
    preferences: PreferenceFile,
    actions: Vec<Action>,
    /// Rises when the file changes under the fields, which then forget what was being typed.
    generation: u64,
    focus: Option<egui::Id>,
    since_look: Duration,
}

impl Editor {
    /// `results` is a folder that the command line gave the study.
    pub(crate) fn open(
        path: &Path,
        results: Option<PathBuf>,
        preferences: PreferenceFile,
    ) -> Result<Self, Problem> {
        let draft = Draft::open(path)?;
        let own = paths::resolve(paths::parent(draft.path())).join("results");
        let remembered = preferences.read();
        let chosen = remembered
            .iter()
            .flat_map(|remembered| remembered.results.clone())
            .filter(|(usual, _)| usual.starts_with(&own));
        let reviewer = Reviewer::new(chosen.map(|(_, chosen)| chosen).chain(results).collect());
        let editor = Self {
            draft,
            page: Page::Study,
            reviewer: Arc::new(Mutex::new(reviewer)),
            reviewing: Job::default(),
            reviewed: None,
            review: Review::default(),
            waiting: Vec::new(),
            leaving: None,
            preview: Preview::default(),
            comparison: Comparison::default(),
            try_out: None,
            page_of_try_out: None,
            intake: Intake::default(),
            stamps: Vec::new(),
            pilot: None,
            fitting: None,
            question: None,
            notice: remembered.err().map(Err),
            picker: Picker::new(preferences.clone()),
            picked: None,
            preferences,
            actions: Vec::new(),
            generation: 0,
            focus: None,
            since_look: Duration::ZERO,
        };
        editor.note_recent();
        Ok(editor)
    }

    fn note_recent(&self) {
        self.preferences
            .note_recent(self.draft.path(), &self.title());
    }

    fn study(&self, key: &str) -> Option<String> {
        self.draft.source()?.text(&Address::of("study").key(key))
    }

    fn title(&self) -> String {
        self.study("title")
            .or(self.study("id"))
            .unwrap_or_else(|| paths::name(self.draft.path()))
    }

    fn edit(&mut self, edit: &Edit) {
        self.draft.apply(edit);
        self.notice = None;
        let added = self.draft.source().and_then(|source| match edit {
            Edit::AddBlock => Page::blocks(source).pop(),
            Edit::AddQuestion => Page::questions(source).pop(),
            Edit::AddStimulus | Edit::AddFitted(..) => Page::stimuli(source).pop(),
            _ => None,
        });
        self.page = added.unwrap_or(self.page);
    }

    fn pick(&mut self, pick: Pick) {
        match &pick {
            Pick::Files {
                is_folder: true, ..
            } => self
                .picker
                .pick_folder(pick, "A folder of videos, images or tracks"),
            Pick::Files { replaces, .. } => {
                let sorts = self.sorts_for(replaces.as_deref());
                let extensions = Vec::from_iter(
                    sorts
                        .into_iter()
                        .flat_map(|sort| sort.extensions())
                        .copied(),
                );
                self.picker
                    .pick_file(pick, "A video, an image or tracks", &extensions)
            }
            Pick::Font => self.picker.pick_file(pick, "A font", &["ttf", "otf"]),
            Pick::Backup => self
                .picker
                .pick_folder(pick, "A folder for backups, best on another drive"),
        }
    }

    fn picked(&mut self, pick: Pick, path: &Path) {
        let (study, written) = (Address::of("study"), self.draft.written_path(path));
        let edit = match pick {
            Pick::Files { replaces, .. } => return self.take_chosen(path.to_owned(), replaces),
            Pick::Font => Edit::Set(study.key("font"), written.into()),
            Pick::Backup => {
                let key = study.key("backups");
                let own = format!("{}-backup", self.study("id").unwrap_or_default());
                let listed = self.draft.source().map(|source| source.list(&key));
                let mut all = listed.unwrap_or_default();
                let place = Store::place_in(path, own.as_ref());
                let folder = self.draft.written_path(&place);
                all.extend(Some(folder).filter(|folder| !all.contains(folder)));
                Edit::Set(key, Value::from_iter(all))
            }
        };
        self.draft.end_gesture();
        self.edit(&edit);
    }

    fn carry_out(&mut self, action: Action) -> Flow {
        match action {
            Action::Edit(edit) => self.edit(&edit),
            Action::Show(page) => self.page = page,
            Action::Pick(pick) => self.pick(pick),
            Action::EndGesture => self.draft.end_gesture(),
            Action::Undo => self.change_under_fields(Draft::undo),
            Action::Redo => self.change_under_fields(Draft::redo),
            Action::KeepMine(keep) => {
                self.change_under_fields(|draft| draft.settle_conflicts(keep))
            }
            Action::Cancel => self.question = None,
            Action::Leave(_) if !self.waiting.is_empty() || self.intake.is_busy() => {
                self.waiting.push(action)
            }
            Action::Leave(then) if !self.draft.is_saved() => {
                self.question = Some(Question::Unsaved(then))
            }
            Action::Leave(then) | Action::Discard(then) => return then,
            Action::SaveAnyway(then) => return self.save(then),
            Action::Fit(_) if self.fitting.is_some() => self.fitting = None,
            Action::Fit(name) => {
                let loaded = self.review.recordings.get(&name);
                self.fitting = loaded.map(|loaded| Fitting::start(name, loaded.footage.clone()));
            }
            Action::Pilot(_) if self.pilot.is_some() => self.pilot = None,
            // Afresh, since sessions and recordings may have changed on disk.
            Action::Save(_) | Action::Try | Action::Pilot(_) | Action::Preregister => {
                self.waiting.push(action);
                (self.reviewed, self.question) = (None, None);
            }
        }
        Flow::Continue
    }

    fn change_under_fields(&mut self, change: impl FnOnce(&mut Draft)) {
        change(&mut self.draft);
        (self.generation, self.notice) = (self.generation + 1, None);
    }

    fn carry_out_reviewed(&mut self, action: Action) -> Flow {
        let review = &self.review;
        let experiment = review.experiment.clone().filter(|_| review.can_run());
        match (action, experiment) {
            (Action::Save(then), _) if self.draft.is_saved() => return then,
            (Action::Save(then), _) => match self.review.split.clone() {
                Some(why) => self.question = Some(Question::SecondDesign(why, then)),
                None => return self.save(then),
            },
            (Action::Leave(then), _) if self.question.is_none() => {
                return self.carry_out(Action::Leave(then));
            }
            (Action::Try, Some(experiment)) => self.start_try_out(&experiment),
            (Action::Preregister, Some(experiment)) if self.draft.is_saved() => {
                self.notice = Some(report::preregister(
                    &experiment,
                    paths::parent(self.draft.path()),
                ))
            }
            (Action::Pilot(planted), Some(experiment)) if self.pilot.is_none() => {
                (self.pilot, self.notice) = (Some(Pilot::start(&experiment, planted)), None)
            }
            _ => {}
        }
        Flow::Continue
    }

    fn start_try_out(&mut self, experiment: &Experiment) {
        let trials = matches!(self.page, Page::Block(_)).then(|| self.preview.trials());
        let session = TryOut::session(experiment, trials);
        if !session.trials.iter().any(PlannedTrial::has_video) {
            self.try_out = Some(TryOut::new(experiment, session));
            return;
        }
        let presentation = Presentation {
            badge: Some("A try-out: nothing is stored".into()),
            fullscreen: false,
        };
        self.notice = Some(
            browser::open(experiment, session, Purpose::TryOut, presentation).map(|page| {
                let url = self.page_of_try_out.insert(page).url();
                format!("Videos need a browser, so the try-out has opened there: {url}")
            }),
        );
    }

    fn save(&mut self, then: Flow) -> Flow {
        self.question = None;
        self.look_at_disk();
        self.notice = self.draft.save().err().map(Err);
        if self.notice.is_some() {
            return Flow::Continue;
        }
        self.note_recent();
        then
    }

    fn look_at_disk(&mut self) {
        self.since_look = Duration::ZERO;
        self.reviewed
            .take_if(|_| self.draft.stamps() != self.stamps);
        let problems = self
            .page_of_try_out
            .iter()
            .flat_map(|page| page.progress().problems);
        if let Some(problem) = problems.last() {
            self.notice = Some(Err(problem));
        }
        let loaded = self.draft.look_at_disk();
        let loaded = Vec::from_iter(loaded.iter().map(|file| paths::name(file)));
        if !loaded.is_empty() {
            self.generation += 1;
            let files = loaded.join(" and ");
            let text = format!("Loaded {files}, which another program changed.");
            self.notice = Some(Ok(text));
        }
    }

    fn keep_fitting(&mut self) {
        // The model is added only to a file that has been reviewed as it now stands.
        let fitting = self
            .fitting
            .as_mut()
            .filter(|_| !self.reviewing.is_running());
        let Some(outcome) = fitting.and_then(|fitting| fitting.finished(&self.review)) else {
            return;
        };
        self.fitting = None;
        self.notice = Some(outcome.map(|(edit, words)| {
            self.draft.end_gesture();
            self.edit(&edit);
            words
        }));
    }

    /// True when the review is of the draft as it is now.
    fn keep_reviewing(&mut self) -> bool {
        if let Some(review) = self.reviewing.finished() {
            self.review = review
                .map_err(|problem| self.notice = Some(Err(problem)))
                .unwrap_or_default();
            self.preview.select(self.page, &self.review);
        }
        if !self.reviewing.is_running() && self.reviewed.as_ref() != Some(self.draft.snapshot()) {
            let (reviewer, snapshot) = (self.reviewer.clone(), self.draft.snapshot().clone());
            (self.reviewed, self.stamps) = (Some(snapshot.clone()), self.draft.stamps());
            self.reviewing = Job::start(move || {
                let mut reviewer = reviewer.lock().unwrap_or_else(PoisonError::into_inner);
                reviewer.review(&snapshot)
            });
        }
        !self.reviewing.is_running() && !self.intake.is_busy()
    }
}

impl Program for Editor {
    fn update(&mut self, frame: &Frame) -> Flow {
        self.try_out
            .take_if(|try_out| try_out.update(frame) == Flow::Quit);
        if self.try_out.is_some() {
            return Flow::Continue;
        }
        let (page, actions) = (self.page, std::mem::take(&mut self.actions));
        match frame.dropped.last() {
            Some(last) if !intake::is_study(last) => self.take_dropped(&frame.dropped),
            _ => self.leaving = frame.flow(self.leaving.take()).away(),
        }
        if let Some((pick, path)) = self.picked.take() {
            self.picked(pick, &path);
        }
        self.keep_taking();
        self.keep_fitting();
        // What was asked for a frame ago comes after the edits that its click brought about.
        let waited = !self.waiting.is_empty();
        let mut flows = Vec::from_iter(actions.into_iter().map(|action| self.carry_out(action)));
        self.since_look += frame.elapsed;
        if self.since_look >= LOOK_EVERY {
            self.look_at_disk();
        }
        let source = self.draft.source();
        self.page = source.map_or(Page::File, |source| self.page.or_nearest(source));
        if self.page != page {
            self.preview.select(self.page, &self.review);
        }
        let is_reviewed = self.keep_reviewing();
        if waited && is_reviewed {
            let waiting = std::mem::take(&mut self.waiting).into_iter();
            flows.extend(waiting.map(|action| self.carry_out_reviewed(action)));
        }
        if let Some(outcome) = self.pilot.as_mut().and_then(Pilot::finished) {
            (self.pilot, self.notice) = (None, Some(outcome));
        }
        if let Some(source) = self.draft.source() {
            self.preview
                .update(frame.elapsed, self.page, source, &self.review);
            self.comparison.update(self.page, source, &self.review);
        }
        let away = flows.into_iter().find_map(Flow::away);
        away.unwrap_or(Flow::Continue)
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        match &mut self.try_out {
            Some(try_out) => try_out.ui(ui),
            None => screen::show(ui, self),
        }
    }

    fn wishes(&self) -> Wishes {
        match &self.try_out {
            Some(try_out) => try_out.wishes(),
            None if self.draft.is_saved() => Wishes::titled(&format!("editing {}", self.title())),
            None => Wishes::titled(&format!("editing {} (not saved)", self.title())),
        }
    }

    fn describe(&self) -> String {
        let is_busy = self.reviewing.is_running()
            || !self.waiting.is_empty()
            || self.pilot.is_some()
            || self.fitting.is_some()
            || self.intake.is_busy();
        let state = [
            ("working", is_busy),
            ("ready", !is_busy),
            ("saved", self.draft.is_saved()),
            ("playing", self.preview.is_playing()),
            ("valid", !self.review.has_errors()),
        ];
        let state = Vec::from_iter(
            state
                .iter()
                .filter_map(|&(word, holds)| holds.then_some(word)),
        );
        match &self.try_out {
            Some(try_out) => try_out.describe(),
            None => {
                let url = self.page_of_try_out.as_ref().map(LocalPage::url);
                format!(
                    "Editor {:?} {}",
                    self.page,
                    [state, Vec::from_iter(url)].concat().join(" ")
                )
            }
        }
    }
}
