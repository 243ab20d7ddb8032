//! A model is fitted to one of the study's recordings.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use shoal_base::Problem;
use shoal_draft::{Edit, Review};
use shoal_fit::Fit;
use shoal_view::Footage;

use crate::job::Job;

/// It stops when it is dropped.
pub(super) struct Fitting {
    recording: String,
    footage: Footage,
    job: Job<Result<Fit, Problem>>,
    percent: Arc<AtomicUsize>,
}

impl Fitting {
    pub(super) fn start(recording: String, footage: Footage) -> Self {
        let percent = Arc::new(AtomicUsize::new(0));
        let watched = Arc::downgrade(&percent);
        let progress = move |done: usize, planned: usize| match watched.upgrade() {
            Some(percent) => {
                percent.store(100 * done / planned, Ordering::Relaxed);
                ControlFlow::Continue(())
            }
            None => ControlFlow::Break(()),
        };
        let models = shoal_fit::suitable_models(&footage);
        Self {
            recording,
            footage: footage.clone(),
            job: Job::start(move || shoal_fit::fit(&footage, models, 1, progress)),
            percent,
        }
    }

    pub(super) fn progress(&self) -> String {
        let percent = self.percent.load(Ordering::Relaxed);
        format!("Stop fitting {} ({percent}%)", self.recording)
    }

    /// The edit that adds the model, and what to tell the user.
    pub(super) fn finished(&mut self, review: &Review) -> Option<Result<(Edit, String), Problem>> {
        let now = review.recordings.get(&self.recording);
        if now.map(|loaded| &loaded.footage) != Some(&self.footage) {
            let cause = "it changed during the fit, so no model was added";
            return Some(Err(Problem::new(&self.recording, cause, "Fit it again.")));
        }
        let outcome = |fit: Fit| {
            let (recording, model) = (&self.recording, fit.stimulus.model_name());
            let verdict = fit.verdict();
            let settings = fit.settings().into_iter();
            let settings = settings.map(|(key, value)| (key, Edit::value(&value.to_string())));
            (
                Edit::AddFitted(recording.clone(), settings.collect()),
                format!(
                    "Added the {model} model, fitted to six measures of {recording}. {verdict}"
                ),
            )
        };
        Some(self.job.finished()?.flatten().map(outcome))
    }
}
