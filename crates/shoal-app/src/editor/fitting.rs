//! A model is fitted to one of the study's recordings.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use shoal_base::Problem;
use shoal_draft::Edit;
use shoal_fit::Fit;
use shoal_view::Footage;

use crate::job::Job;

/// It stops when it is dropped.
pub(super) struct Fitting {
    recording: String,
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
            job: Job::start(move || shoal_fit::fit(&footage, models, 1, progress)),
            percent,
        }
    }

    pub(super) fn progress(&self) -> String {
        let percent = self.percent.load(Ordering::Relaxed);
        format!("Stop fitting {} ({percent}%)", self.recording)
    }

    /// The edit that adds the model, and what to tell the user.
    pub(super) fn finished(&mut self) -> Option<Result<(Edit, String), Problem>> {
        let outcome = |fit: Fit| {
            let (recording, model) = (&self.recording, fit.stimulus.model_name());
            let verdict = fit.verdict();
            (
                Edit::AddFitted(recording.clone(), fit.settings()),
                format!(
                    "Added the {model} model, fitted to six measures of {recording}. {verdict}"
                ),
            )
        };
        Some(self.job.finished()?.flatten().map(outcome))
    }
}
