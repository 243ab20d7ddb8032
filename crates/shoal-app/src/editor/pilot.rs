//! Simulated participants take the draft, and their report opens.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use shoal_base::Problem;
use shoal_pilot::{self as pilot, Preference, Voter};
use shoal_store::folder::{Mode, exports_folder};
use shoal_store::lab::Lab;
use shoal_store::results::pilot_folder;
use shoal_study::experiment::Experiment;

use crate::job::Job;
use crate::report;

/// More would take minutes.
const MOST_PARTICIPANTS: usize = 300;

/// It stops when it is dropped.
pub(super) struct Pilot {
    job: Job<Result<String, Problem>>,
    done: Arc<AtomicUsize>,
    participants: usize,
}

impl Pilot {
    pub(super) fn start(experiment: &Experiment) -> Self {
        let (mut experiment, done) = (experiment.clone(), Arc::new(AtomicUsize::new(0)));
        let planned = experiment.plan.participants;
        let participants = MOST_PARTICIPANTS.min(planned.unwrap_or(pilot::USUAL_PARTICIPANTS));
        let counter = Arc::downgrade(&done);
        let run = move || {
            let preference = Preference::thesis();
            let exports = exports_folder(&pilot_folder(&experiment));
            let taste = match preference.uncovered(&experiment).len() {
                0 => "They choose as the thesis' participants did",
                _ => "Where the thesis has no figures, they answer at random",
            };
            let voter = Voter::new(preference, 1, &experiment);
            // Apart from the pilots that the user has kept.
            let scratch = tempfile::tempdir()
                .map_err(|error| Problem::io(&std::env::temp_dir(), "make a folder", &error))?;
            let folder = scratch.path().join("simulated");
            experiment.station.prefix = pilot::ID_PREFIX.into();
            let mut lab = Lab::open(experiment, &folder, Mode::Simulated)?;
            for _ in 0..participants {
                voter.take_part(&mut lab, |_| {})?;
                let Some(done) = counter.upgrade() else {
                    return Ok(String::new());
                };
                done.fetch_add(1, Ordering::Relaxed);
            }
            let written = report::write_and_open(&[folder], None, &exports, false)?.sentence;
            Ok(format!(
                "The pilot had {participants} simulated participants. {taste}. {written}"
            ))
        };
        Self {
            job: Job::start(run),
            done,
            participants,
        }
    }

    pub(super) fn progress(&self) -> String {
        let done = self.done.load(Ordering::Relaxed);
        format!("Stop the pilot ({done} of {})", self.participants)
    }

    pub(super) fn finished(&mut self) -> Option<Result<String, Problem>> {
        self.job.finished().map(Result::flatten)
    }
}
