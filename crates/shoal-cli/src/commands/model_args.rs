//! The arguments that the commands which run a model have in common.

use std::str::FromStr;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use shoal_base::Problem;
use shoal_base::problem::suggest;
use shoal_sim::{ParamError, Setting, Value};
use shoal_view::{MODEL, StimulusSpec};

use crate::console::{self, Failure, Outcome};

/// One `--set KEY=VALUE`.
#[derive(Clone)]
pub(crate) struct Assignment {
    pub(crate) key: String,
    value: Value,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text
            .split_once('=')
            .ok_or("write KEY=VALUE, as in separation=60")?;
        Ok(Self {
            key: key.trim().to_owned(),
            value: Value::parse(value.trim().trim_matches('"')),
        })
    }
}

impl Assignment {
    fn refuse<T>(&self, cause: &str, next_step: &str) -> Result<T, Failure> {
        let place = format!("--set {}={}", self.key, self.value);
        console::misuse(place, cause, next_step)
    }
}

/// Hands each assignment to `set`, and words its refusal. `known` is the model's settings.
pub(crate) fn assign(
    assignments: &[Assignment],
    known: &[Setting],
    mut set: impl FnMut(&str, &Value) -> Result<(), ParamError>,
) -> Outcome {
    for (index, assignment @ Assignment { key, .. }) in assignments.iter().enumerate() {
        if (assignments[index + 1..].iter()).any(|later| later.key == *key) {
            let cause = format!("this changes nothing, since `{key}` is set again");
            return assignment.refuse(&cause, "Keep only one of the two.");
        }
    }
    for assignment @ Assignment { key, value } in assignments {
        let Err(error) = set(key, value) else {
            continue;
        };
        let next_step = match error {
            ParamError::UnknownKey(_) => &suggest(key, known.iter().map(Setting::key)),
            _ if value.to_string().contains(',') => "Give one value, with a point for decimals.",
            _ => "Use a value that it allows.",
        };
        return assignment.refuse(&error.to_string(), next_step);
    }
    Ok(())
}

/// The default stimulus with the assignments made, each of which must change it.
pub(crate) fn one_stimulus(assignments: &[Assignment]) -> Result<StimulusSpec, Failure> {
    let stimulus = stimulus_with(StimulusSpec::default(), assignments)?;
    refuse_idle(assignments, std::slice::from_ref(&stimulus))?;
    Ok(stimulus)
}

/// Each assignment must change one of the panels that it was made to.
pub(crate) fn refuse_idle(assignments: &[Assignment], panels: &[StimulusSpec]) -> Outcome {
    for assignment @ Assignment { key, .. } in assignments {
        let models = panels.iter().filter_map(StimulusSpec::model);
        let reasons: Option<Vec<_>> = models.map(|model| model.idle(key)).collect();
        let (reason, next_step) = match reasons.as_deref() {
            None => continue,
            Some([]) => ("a recording plays as it is", "Leave it out.".into()),
            Some([idle, ..]) => (
                idle.reason,
                format!("Set {}, or leave it out.", idle.remedy),
            ),
        };
        let cause = format!("`{key}` changes nothing, since {reason}");
        return assignment.refuse(&cause, &next_step);
    }
    Ok(())
}

/// `stimulus` with the assignments made.
pub(crate) fn stimulus_with(
    mut stimulus: StimulusSpec,
    assignments: &[Assignment],
) -> Result<StimulusSpec, Failure> {
    // The model first, since it decides what the other keys mean.
    for is_model in [true, false] {
        let mut own = assignments.to_vec();
        own.retain(|assignment| (assignment.key == MODEL) == is_model);
        let is_foreign = |key: &str| !stimulus.has(key) && StimulusSpec::is_setting(key);
        if let Some(assignment) = own.iter().find(|assignment| is_foreign(&assignment.key)) {
            let key = &assignment.key;
            let owner = StimulusSpec::models().find(|model| model.has(key));
            let owner = owner.unwrap_or_default().model_name();
            let cause = format!("the {} model has no setting `{key}`", stimulus.model_name());
            return assignment.refuse(
                &cause,
                &format!("Leave it out, or use --set model={owner}."),
            );
        }
        let model = stimulus.model_name();
        assign(&own, stimulus.settings(), |key, value| {
            stimulus.set(key, value)
        })?;
        if stimulus.model_name() != model {
            stimulus.match_again();
        }
    }
    Ok(stimulus)
}

pub(crate) fn named<T: Copy>(all: &[(&str, T)], name: Option<&str>) -> Option<T> {
    all.iter()
        .find(|&&(known, _)| Some(known) == name)
        .map(|&(_, value)| value)
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

/// The version of the JSON output.
pub(crate) const JSON_FORMAT: u32 = 1;

pub(crate) fn settings_json(settings: Vec<(&str, Value)>) -> serde_json::Value {
    let entry = |(key, value): (&str, Value)| {
        let value = match value {
            Value::Number(number) if number.fract() == 0.0 => json!(number as i64),
            Value::Number(number) => json!(number),
            Value::Flag(flag) => json!(flag),
            Value::Word(word) => json!(word),
        };
        (key.to_owned(), value)
    };
    settings.into_iter().map(entry).collect()
}

/// Prints each setting with its default, range and meaning.
pub(crate) fn list_settings(
    settings: &[Setting],
    default: impl Fn(&str) -> Option<Value>,
) -> Outcome {
    console::print_lines(settings.iter().filter_map(|setting| {
        let (key, kind, help) = (setting.key(), setting.kind(), setting.help());
        Some(format!("{key} = {}  ({kind})\n    {help}", default(key)?))
    }))
}

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Threads {
    /// Runs `work` in a pool of that many threads.
    pub(crate) fn install<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send,
    ) -> Result<T, Problem> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build()
            .map_err(|error| {
                let cause = format!("cannot start them: {error}");
                Problem::new("--threads", cause, "Use fewer.")
            })?
            .install(work)
    }
}

/// A bar on standard error, when that is a terminal. It goes when dropped.
pub(crate) fn progress(length: u64, what: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(what)
        .with_finish(ProgressFinish::AndClear)
}
