//! The study and the trials as a stored session has them. They need none of the study's own files.

use std::path::Path;

use shoal_base::Problem;
use shoal_files::paths;
use shoal_session::{PlannedTrial, Script};
use shoal_study::experiment::templates::blanks;
use shoal_study::experiment::{
    DEFAULT_FILE, Exclusions, Experiment, FileReaders, TextReader, plan_of_source, rules_of_source,
};
use shoal_study::recordings::{Loaded, TrackFiles};
use shoal_view::{Clip, Footage};

use super::layout::HEADER;
use super::{Mode, RESTORE, StoredSession, media, recordings};

impl StoredSession {
    fn results_folder(&self) -> &Path {
        paths::parent(paths::parent(&self.folder))
    }

    pub(crate) fn with_tracks(&self, footage: &Footage) -> Result<Footage, Problem> {
        recordings::load(self.results_folder(), footage)
    }

    fn parse(
        &self,
        source: String,
        texts: TextReader<'_>,
        footage: impl Fn(&Footage) -> Result<Footage, Problem>,
    ) -> Result<Experiment, Problem> {
        let lacking = || Problem::new(self.place(HEADER), "it lacks this stimulus", RESTORE);
        let load = |name: &str, files: TrackFiles| {
            let stored = self.header.recordings.get(name).ok_or_else(lacking)?;
            let name = |clip: &Clip| self.header.clip_names.get(&clip.sha256).cloned();
            let stored_names = || stored.clips.iter().map(name).collect();
            Ok(Loaded {
                footage: footage(stored)?,
                files: files
                    .one_for_each(stored.clips.len())
                    .or_else(stored_names)
                    .unwrap_or_default(),
                facts: Vec::new(),
                warnings: Vec::new(),
            })
        };
        let load_media = |name: &str, _| {
            let stored = self
                .header
                .media
                .get(name)
                .filter(|files| !files.is_empty());
            let mut files = stored.ok_or_else(lacking)?.clone();
            (files.iter_mut()).for_each(|file| media::locate(self.results_folder(), file));
            Ok(files)
        };
        let files = FileReaders {
            tracks: &load,
            media: &load_media,
        };
        let study = Experiment::parse(&self.place(DEFAULT_FILE).to_string(), source, texts, files)?;
        Ok(study.as_shown_in(&self.header.design))
    }

    /// The study as this participant met it.
    pub fn experiment(&self) -> Result<Experiment, Problem> {
        let read = |key: &str, _: &Path| self.kept_text(&format!("{key}.md"));
        let source = self.kept_text(DEFAULT_FILE)?;
        let mut experiment = self.parse(source, &read, |footage| self.with_tracks(footage))?;
        experiment.path = Some(self.folder.join(DEFAULT_FILE));
        Ok(experiment)
    }

    /// What it says and asks in a browser. This loads no recording.
    pub(crate) fn browser_script(&self) -> Result<Script, Problem> {
        let read = |key: &str, _: &Path| self.kept_text(&format!("{key}.md"));
        let source = self.kept_text(DEFAULT_FILE)?;
        let experiment = self.parse(source, &read, |footage| Ok(footage.clone()))?;
        Ok(experiment.in_a_browser().script())
    }

    /// Its trials and questions, even if texts or recordings are lost. None if the stored file is damaged.
    pub(crate) fn experiment_without_texts(&self) -> Option<Experiment> {
        let footage = |stored: &Footage| self.with_tracks(stored).or_else(|_| Ok(stored.clone()));
        let source = self.verified_text(DEFAULT_FILE)?;
        self.parse(source, &|key, _| Ok(key.into()), footage).ok()
    }

    /// The number of people that its copy of the file plans for.
    pub fn planned_participants(&self) -> Option<usize> {
        let source = self.verified_text(DEFAULT_FILE)?;
        plan_of_source(DEFAULT_FILE, &source).ok()?.participants
    }

    /// A session goes on under the texts that it began with, and an earlier Shoal let those have blanks.
    pub fn check_consent(&self) -> Result<(), Problem> {
        if self.header.mode != Mode::Real || blanks::find(&self.kept_text("consent.md")?).is_empty()
        {
            return Ok(());
        }
        Err(Problem::new(
            self.id.to_string(),
            "they agreed to a consent text with blanks, so no more votes are taken from them",
            "Abandon the session, which keeps its votes, or withdraw it.",
        ))
    }

    /// The exclusion rules in its copy of the file.
    pub fn declared_exclusions(&self) -> Option<Exclusions> {
        rules_of_source(DEFAULT_FILE, &self.verified_text(DEFAULT_FILE)?).ok()
    }

    /// Its trials, ready to be shown.
    pub(crate) fn playable_trials(&self) -> Result<Vec<PlannedTrial>, Problem> {
        self.check_stimuli()?;
        let loaded = (self.header.recordings.values()).map(|footage| self.with_tracks(footage));
        let loaded = loaded.collect::<Result<Vec<_>, _>>()?;
        let mut trials = self.header.trials.clone();
        let panels = trials.iter_mut().flat_map(|trial| &mut trial.panels);
        for footage in panels.flat_map(|panel| panel.stimulus.footage_mut()) {
            if let Some(with_tracks) = loaded.iter().find(|known| *known == footage) {
                footage.clone_from(with_tracks);
            }
        }
        media::locate_in_trials(self.results_folder(), &mut trials);
        trials.iter().try_for_each(PlannedTrial::check)?;
        Ok(trials)
    }
}
