//! Keys that change nothing. A study is not run with one, and its results open all the same.

mod sections;
mod settings;

use std::path::PathBuf;

use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::{Item, Section};
use shoal_view::Matching;

use super::{Experiment, keys};

/// Where results go unless the user names another folder.
const RESULTS: &str = "results";

#[derive(Clone, Debug)]
pub struct IdleKey {
    pub problem: Problem,
    /// Whether the study compares its values, so that a reader of the results must be told.
    pub is_compared: bool,
    /// Whether taking it out may change the design's fingerprint, the declared rules or the plan.
    is_on_record: bool,
}

impl IdleKey {
    /// One whose values the study does not compare.
    fn new(problem: Problem, is_on_record: bool) -> Self {
        Self {
            problem,
            is_compared: false,
            is_on_record,
        }
    }
}

fn changes_nothing(key: &str, item: &Item<'_>, reason: &str, remedy: impl Into<Remedy>) -> Problem {
    item.problem(format!("`{key}` changes nothing, since {reason}"), remedy)
}

pub(super) fn keys(root: &Section<'_>, study: &Experiment) -> Result<Vec<IdleKey>, Problem> {
    let mut found = settings::find(root, study)?;
    found.extend(sections::find(root, study)?);
    let has_use = study.depends_on_matching() || found.iter().any(|idle| idle.is_on_record);
    let key = keys::KEEP_OLD_STIMULI.name;
    let stated = root.section("study")?.get(key);
    if let Some(item) = stated.filter(|_| study.matching == Matching::Old && !has_use) {
        let reason = "no update of Shoal has changed this study's stimuli";
        let problem = changes_nothing(key, &item, reason, "Remove it.");
        found.push(IdleKey::new(problem, false));
    }
    Ok(found)
}

impl Experiment {
    fn lets_stand(&self, idle: &IdleKey) -> bool {
        idle.is_on_record && self.matching == Matching::Old
    }

    /// The idle keys that `keep_old_stimuli` lets stand, since a running study's sessions have them.
    pub(crate) fn idle_warnings(&self) -> Vec<Problem> {
        let standing = self.idle_keys.iter().filter(|idle| self.lets_stand(idle));
        let next_step = "Remove it when you start a new design.";
        let warning = |idle: &IdleKey| idle.problem.clone().instead(next_step);
        standing.map(warning).collect()
    }

    /// The idle keys that keep it from being run.
    pub(super) fn refusals(&self) -> Vec<Problem> {
        let results = |path: &PathBuf| path.with_file_name(RESULTS).join(&self.study.id);
        let has_results = self.path.iter().any(|path| results(path).is_dir());
        let refusal = |idle: &IdleKey| {
            let mut problem = idle.problem.clone();
            if idle.is_on_record && has_results {
                problem = problem.then("If you have already collected sessions with it, leave it as it is, and add keep_old_stimuli = true under [study].");
            }
            problem
        };
        let refused = self.idle_keys.iter().filter(|idle| !self.lets_stand(idle));
        refused.map(refusal).collect()
    }

    pub(super) fn without_idle_keys(self) -> Result<Self, Problem> {
        self.refusals().into_iter().next().map_or(Ok(self), Err)
    }
}
