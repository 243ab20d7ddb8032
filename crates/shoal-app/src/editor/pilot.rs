//! Simulated participants take the draft, and their report opens.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use shoal_base::{Problem, distinct};
use shoal_pilot::{self as pilot, Peaks, Preference, Voter};
use shoal_session::Kind;
use shoal_store::folder::{Mode, exports_folder};
use shoal_store::lab::Lab;
use shoal_store::results::pilot_folder;
use shoal_study::experiment::{Experiment, Group};

use crate::job::Job;
use crate::report;

/// More would take minutes.
const MOST_PARTICIPANTS: usize = 300;

/// Effects that a pilot can plant in this study: each in words, and as `--prefer` spells it.
pub(super) fn effects(experiment: &Experiment) -> Vec<(String, String)> {
    let mut effects = Vec::new();
    for block in experiment.asked_blocks() {
        if block.real.is_some() {
            let groups = experiment
                .groups
                .iter()
                .map(Group::name)
                .filter(|name| !name.is_empty() && !name.contains(' '));
            effects.push((
                "People are right 70% of the time".into(),
                "correct=0.7".into(),
            ));
            effects.extend(groups.map(|group| {
                (
                    format!("Only the group {group} is right 70% of the time"),
                    format!("correct=0.7@{group}"),
                )
            }));
        } else if let Some(search) = &block.search {
            let best = search.spell(&search.values(&vec![0.35; search.ranges.len()]));
            effects.push((format!("The best is {best}"), best.replace(' ', ",")));
        } else {
            effects.extend(block.levels.iter().map(|level| {
                let words = match block.kind == Kind::YesNo && level.as_number().is_some() {
                    true => format!("People say yes from {} {level}", block.factor),
                    false => format!("People favour {} {level}", block.factor),
                };
                (words, format!("{}={level}", block.factor))
            }));
        }
    }
    distinct(effects)
}

/// It stops when it is dropped.
pub(super) struct Pilot {
    job: Job<Result<String, Problem>>,
    done: Arc<AtomicUsize>,
    participants: usize,
}

impl Pilot {
    pub(super) fn start(experiment: &Experiment, planted: Option<String>) -> Self {
        let (mut experiment, done) = (experiment.clone(), Arc::new(AtomicUsize::new(0)));
        let planned = experiment.plan.participants;
        let participants = MOST_PARTICIPANTS.min(planned.unwrap_or(pilot::USUAL_PARTICIPANTS));
        let counter = Arc::downgrade(&done);
        let run = move || {
            let preference = match &planted {
                Some(effect) => Preference::Peaks(Peaks::read(effect, &experiment)?),
                None => Preference::thesis(),
            };
            let exports = exports_folder(&pilot_folder(&experiment));
            let taste = match (planted, preference.uncovered(&experiment).len()) {
                (Some(effect), _) => {
                    format!("The planted effect was {effect}, and all other answers were random")
                }
                (None, 0) => "They chose as the thesis' participants did".into(),
                (None, _) => {
                    "They mostly guessed, except in any block that is like the thesis'".into()
                }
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
