//! `[stimulus.NAME]`: settings that stand together as one level.

use shoal_base::Problem;
use shoal_base::name::{NAME_RULE, fold, safe_name};
use shoal_base::problem::suggest;
use shoal_files::toml_reader::{Item, Section};
use shoal_sim::Value;
use shoal_view::StimulusSpec;

/// The key that takes a stimulus' name, wherever a setting can stand in a block.
pub const STIMULUS: &str = "stimulus";
const MAX_LABEL_CHARACTERS: usize = 80;
/// What R, pandas and spreadsheets take for a flag or a missing value.
const RESERVED: [&str; 5] = ["true", "false", "na", "null", "none"];

#[derive(Clone, Debug)]
pub struct NamedStimulus {
    pub name: String,
    /// For the report. Participants never see it, and it is no part of the design.
    pub label: String,
    pub settings: Vec<(String, Value)>,
}

pub(super) fn read_all(root: &Section<'_>) -> Result<Vec<NamedStimulus>, Problem> {
    let mut all: Vec<NamedStimulus> = Vec::new();
    for (name, item) in root.section(STIMULUS)?.entries() {
        let table = item.table().map_err(|_| {
            item.problem(
                "a stimulus needs a name",
                "Head its settings with one, as in: [stimulus.mine]",
            )
        })?;
        let stimulus = read(name, &table)?;
        for other in &all {
            if fold(&other.name) == fold(&stimulus.name)
                || fold(&other.label) == fold(&stimulus.label)
            {
                return Err(table.problem(
                    format!(
                        "a report could not tell this from the stimulus `{}`",
                        other.name
                    ),
                    "Give each its own name and label. Letter case makes no difference.",
                ));
            }
        }
        all.push(stimulus);
    }
    Ok(all)
}

fn read(name: &str, table: &Section<'_>) -> Result<NamedStimulus, Problem> {
    let name = safe_name(name)
        .map_err(|cause| table.problem(format!("this cannot be a name: {cause}"), NAME_RULE))?;
    if !name.contains(char::is_alphabetic)
        || name.parse::<f64>().is_ok()
        || RESERVED.contains(&fold(&name).as_str())
    {
        return Err(table.problem(
            format!("a table would not read `{name}` as a word"),
            format!("Use another name, as in: [stimulus.flock-{name}]"),
        ));
    }
    let models: Vec<_> = StimulusSpec::models()
        .map(|model| (model.model_name(), ()))
        .collect();
    table.optional("model", |item| item.one_of(&models))?;
    let mut settings = Vec::new();
    for (key, item) in table
        .entries()
        .filter(|(key, _)| !["label", "model"].contains(key))
    {
        if item.table().is_ok() {
            return Err(item.problem(
                "a point in a heading starts another table",
                format!("Put the name in quotes: [stimulus.\"{name}.{key}\"]"),
            ));
        }
        let (mut spec, value) = (StimulusSpec::default(), item.setting()?);
        if spec.get(key).is_none() {
            let known = spec.settings().iter().map(|setting| setting.key());
            return Err(item.problem(
                format!("unknown key `{key}`"),
                suggest(key, known.chain(["label", "model"])),
            ));
        }
        apply(&mut spec, key, &value, &item)?;
        settings.push((key.to_owned(), value));
    }
    Ok(NamedStimulus {
        label: table.optional("label", label)?.unwrap_or(name.clone()),
        name,
        settings,
    })
}

fn label(item: &Item<'_>) -> Result<String, Problem> {
    let label = item
        .text()?
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    if !(1..=MAX_LABEL_CHARACTERS).contains(&label.chars().count()) {
        return Err(item.problem(
            format!("a label has 1 to {MAX_LABEL_CHARACTERS} characters"),
            "Write a few words, or leave it out to use the name.",
        ));
    }
    Ok(label)
}

/// The stimulus that `item` names.
pub(super) fn find<'a>(
    all: &'a [NamedStimulus],
    item: &Item<'_>,
) -> Result<&'a NamedStimulus, Problem> {
    let name = item.text()?;
    all.iter()
        .find(|one| fold(&one.name) == fold(name))
        .ok_or_else(|| {
            let next_step = match all.is_empty() {
                true => format!("Add its settings under the heading [stimulus.{name}]."),
                false => suggest(name, all.iter().map(|one| one.name.as_str())),
            };
            item.problem(format!("no stimulus is called \"{name}\""), next_step)
        })
}

/// Changes one setting, which `item` holds.
pub(super) fn apply(
    spec: &mut StimulusSpec,
    key: &str,
    value: &Value,
    item: &Item<'_>,
) -> Result<(), Problem> {
    if spec.get(key).is_none() {
        let known = spec.settings().iter().map(|setting| setting.key());
        return Err(item.problem(
            format!("unknown flock setting `{key}`"),
            suggest(key, known),
        ));
    }
    spec.set(key, value)
        .map_err(|error| item.problem(error.to_string(), "Use a value that it allows."))
}
