//! What a researcher should know of a study before the first participant.

use std::path::PathBuf;

use shoal_base::text::count;
use shoal_base::{Cause, Problem};
use shoal_files::paths;
use shoal_session::{Question, Role};

use crate::experiment::{Arrangement, Experiment};
use crate::legibility;
use crate::schedule::Cycle;
pub use crate::schedule::{example_session, example_trials};

/// Allowed for reading the texts, and for answering one trial after its wait.
const READING_SECONDS: f64 = 180.0;
const ANSWERING_SECONDS: f64 = 8.0;

/// Each is a phrase.
#[derive(Clone, Debug)]
pub struct Outline {
    pub session: String,
    pub duration: String,
    pub balance: String,
}

impl Outline {
    pub fn of(experiment: &Experiment) -> Self {
        // Groups may differ in their examples, and people must be told of the longest session.
        let sessions = (1..=experiment.groups.len()).map(|slot| example_session(experiment, slot));
        let plan = sessions.rev().max_by_key(Vec::len).unwrap_or_default();
        let with_role = |role| plan.iter().filter(|trial| trial.role == role).count();
        let extras = [
            (Role::Example, "example"),
            (Role::Practice, "practice trial"),
            (Role::Attention, "attention check"),
        ];
        let extras: String = extras
            .into_iter()
            .filter(|&(role, _)| with_role(role) > 0)
            .map(|(role, name)| format!(", {}", count(with_role(role), name)))
            .collect();
        let viewing: f64 = plan
            .iter()
            .map(|trial| trial.min_view_seconds + experiment.display.fixation_seconds)
            .sum();
        let times_asked = |question: &Question| {
            let blocks = plan.iter().map(|trial| trial.block_id());
            match question.is_about_trials() {
                true => blocks.filter(|block| question.follows(block)).count(),
                false => 1,
            }
        };
        let asked: usize = experiment.questions.iter().map(times_asked).sum();
        let minutes =
            (viewing + READING_SECONDS + ANSWERING_SECONDS * (plan.len() + asked) as f64) / 60.0;
        Self {
            session: format!("{}{extras}", count(with_role(Role::Trial), "trial")),
            duration: format!(
                "about {} with reading and answering; {viewing:.0} s is required viewing",
                count(minutes.ceil() as usize, "minute")
            ),
            balance: balance(experiment),
        }
    }
}

/// All that is legal in it but probably not wanted. Fails if its font is unreadable.
pub fn warnings(experiment: &Experiment) -> Result<Vec<Problem>, Problem> {
    Ok([
        experiment.unfilled_blanks(),
        experiment.design_warnings(),
        experiment.idle_warnings(),
        legibility::warnings(experiment)?,
        foreign_backups(experiment),
    ]
    .concat())
}

fn foreign_backups(experiment: &Experiment) -> Vec<Problem> {
    let backups = experiment.study.backups.iter();
    let foreign = backups.filter(|backup| paths::is_foreign(backup));
    let warning = |backup: &PathBuf| {
        Problem::new(
            experiment.place().key("study", "backups"),
            Cause::AboutFile(format!(
                "{} cannot be reached: this system has no such path",
                backup.display()
            )),
            "If this computer is to collect, name a folder that it can reach.",
        )
    };
    foreign.map(warning).collect()
}

fn balance(experiment: &Experiment) -> String {
    let (cycle, schedule) = (Cycle::of(experiment), &experiment.schedule);
    let part = |name: &str, arrangement: Arrangement, every: usize| match every {
        1 => format!("{name} {}", arrangement.name()),
        _ => format!("{name} balanced every {every}"),
    };
    let positions = match experiment.laid_out_trials().next() {
        Some(_) => part("positions", schedule.positions, cycle.positions),
        None => part("positions", Arrangement::Random, 1),
    };
    let mut order = part("trial order", experiment.trial_order(), cycle.order);
    if cycle.clips > 1 {
        order += &format!(", clips balanced every {}", cycle.clips);
    }
    let parts = match experiment.groups.len() {
        1 => format!("{positions}, {order}"),
        _ => format!("within each group: {positions}, {order}"),
    };
    match cycle.participants().saturating_mul(experiment.groups.len()) {
        1 => format!("needs no set number of participants ({parts})"),
        participants => format!("one full cycle takes {participants} participants ({parts})"),
    }
}
