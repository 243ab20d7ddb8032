//! `[[trial]]` blocks, and the trials they stand for.

use shoal_base::Problem;
use shoal_base::problem::suggest;
use shoal_files::toml_reader::{Item, Section};
use shoal_sim::{FlockParams, Value};

use super::{Display, sections};
use crate::kinds::{Kind, Response};
use crate::schedule::ATTENTION_BLOCK;

/// Of one participant. The report takes as many conditions.
pub(crate) const MAX_TRIALS: usize = 2_000;
const MAX_BOIDS_ON_SCREEN: usize = 100_000;
const COMMON_KEYS: [&str; 9] = [
    "id",
    "kind",
    "prompt",
    "vary",
    "fixed",
    "for_each",
    "repeat",
    "min_view_seconds",
    "rest_before",
];

/// One `[[trial]]`: a factor compared under each of some conditions.
#[derive(Clone, Debug)]
pub struct Block {
    /// Unique in the study.
    pub id: String,
    /// What its trials ask.
    pub kind: Kind,
    /// The question above the panels.
    pub prompt: String,
    /// The varied flock key.
    pub factor: String,
    /// Its values, in the file's order.
    pub levels: Vec<Value>,
    /// Each combination of the crossed keys, such as `amount=50`; one empty text when there are none.
    pub conditions: Vec<String>,
    /// What the participant selects.
    pub response: Response,
    /// How often each trial is shown, with a fresh seed.
    pub repeat: usize,
    /// No answer is taken earlier.
    pub min_view_seconds: f64,
    /// Whether a rest is offered before it.
    pub rest_before: bool,
}

/// One trial before it is arranged for a participant.
#[derive(Clone, Debug)]
pub struct TrialSpec {
    /// The id of its block.
    pub block: String,
    /// The crossed keys, such as `amount=50`.
    pub condition: String,
    /// Which showing this is, from 1.
    pub repeat: usize,
    /// In the file's order.
    pub panels: Vec<Panel>,
}

/// One flock of a trial.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The factor's value here.
    pub level: Value,
    /// All its settings.
    pub params: FlockParams,
}

/// A flock key with the values it takes in turn.
struct Axis<'a> {
    key: &'a str,
    values: Vec<Value>,
    item: Item<'a>,
}

pub(super) fn read_all(
    root: &Section<'_>,
    display: &Display,
) -> Result<(Vec<Block>, Vec<TrialSpec>), Problem> {
    let mut defaults = FlockParams::default();
    apply_all(&mut defaults, &root.section("flock")?)?;
    let (mut blocks, mut trials) = (Vec::<Block>::new(), Vec::new());
    for table in root.each("trial", Item::table)? {
        let block = read(&table, &defaults, display, &mut trials)?;
        if block.id == ATTENTION_BLOCK
            || blocks
                .iter()
                .any(|other| other.id.to_lowercase() == block.id.to_lowercase())
        {
            return Err(table.problem(
                format!("the block id `{}` is taken", block.id),
                "Give this block its own, as in: id = \"second-part\"",
            ));
        }
        blocks.push(block);
    }
    if blocks.is_empty() {
        return Err(root.problem(
            "the study has no trials",
            "Add a [[trial]] block with a `prompt` and `vary`; `shoal init` writes an example.",
        ));
    }
    Ok((blocks, trials))
}

fn read(
    table: &Section<'_>,
    defaults: &FlockParams,
    display: &Display,
    trials: &mut Vec<TrialSpec>,
) -> Result<Block, Problem> {
    let kind = read_kind(table)?;
    let varied = read_factor(table, kind)?;
    let crossed = read_axes(&table.section("for_each")?)?;
    let fixed = table.section("fixed")?;
    let mut keys: Vec<&str> = fixed.entries().map(|(key, _)| key).collect();
    for axis in crossed.iter().chain([&varied]) {
        if keys.contains(&axis.key) {
            return Err(axis.item.problem(
                format!("this block sets `{}` twice", axis.key),
                "Keep it in only one of `vary`, `fixed` and `for_each`.",
            ));
        }
        keys.push(axis.key);
    }
    let mut base = defaults.clone();
    apply_all(&mut base, &fixed)?;

    let screens = (kind.declaration().screens)(table, varied.values.len())?;
    let repeat = table
        .optional("repeat", |item| item.whole(1..=MAX_TRIALS as u64))?
        .unwrap_or(1) as usize;
    let count = crossed
        .iter()
        .fold(repeat * screens.levels.len(), |count, axis| {
            count.saturating_mul(axis.values.len())
        });
    if count.saturating_add(trials.len()) > MAX_TRIALS {
        return Err(table.problem(
            format!("the study asks for more than {MAX_TRIALS} trials of each participant"),
            "Use fewer conditions, levels or repeats.",
        ));
    }

    let id = table
        .optional("id", sections::name)?
        .unwrap_or_else(|| varied.key.to_owned());
    let conditions = cross(&crossed, base)?;
    for repeat in 1..=repeat {
        for (condition, params) in &conditions {
            for shown in &screens.levels {
                let panels = panels(&varied, shown, params)?;
                trials.push(TrialSpec {
                    block: id.clone(),
                    condition: condition.clone(),
                    repeat,
                    panels,
                });
            }
        }
    }
    let prompt = table.require(
        "prompt",
        "prompt = \"Which school moves most like real fish?\"",
    )?;
    if prompt.text()?.trim().is_empty() {
        return Err(prompt.problem(
            "the prompt is empty",
            "Write the question that the participant answers.",
        ));
    }
    Ok(Block {
        id,
        kind,
        prompt: prompt.text()?.to_owned(),
        factor: varied.key.to_owned(),
        levels: varied.values,
        conditions: conditions
            .into_iter()
            .map(|(condition, _)| condition)
            .collect(),
        response: screens.response,
        repeat,
        min_view_seconds: table
            .optional("min_view_seconds", sections::view_seconds)?
            .unwrap_or(display.min_view_seconds),
        rest_before: table.optional("rest_before", Item::flag)?.unwrap_or(false),
    })
}

fn read_kind(table: &Section<'_>) -> Result<Kind, Problem> {
    let kind = table
        .optional("kind", |item| {
            item.one_of(&Kind::ALL.map(|kind| (kind.name(), kind)))
        })?
        .unwrap_or(Kind::Choice);
    let own = kind.declaration().settings;
    for (key, item) in table.entries().filter(|(key, _)| !own.contains(key)) {
        if let Some(owner) = Kind::ALL
            .into_iter()
            .find(|other| other.declaration().settings.contains(&key))
        {
            let owner = owner.name();
            return Err(item.problem(
                format!("`{key}` belongs to {owner} trials"),
                format!("Add kind = \"{owner}\" to the block, or remove `{key}`."),
            ));
        }
        if FlockParams::default().get(key).is_some() {
            return Err(item.problem(
                format!("`{key}` is a flock setting"),
                format!("Put it inside `fixed`, as in: fixed = {{ {key} = ... }}"),
            ));
        }
    }
    table.allow(&[&COMMON_KEYS, own].concat())?;
    Ok(kind)
}

fn read_factor<'a>(table: &Section<'a>, kind: Kind) -> Result<Axis<'a>, Problem> {
    let vary = table.require("vary", "vary = { separation = [20, 60, 100] }")?;
    let Ok([axis]) = <[Axis<'_>; 1]>::try_from(read_axes(&vary.table()?)?) else {
        return Err(vary.problem(
            "a block varies exactly one setting",
            "Keep one here, and move any others to `for_each` or a block of their own.",
        ));
    };
    let allowed = &kind.declaration().levels;
    if !allowed.contains(&axis.values.len()) {
        let cause = format!(
            "a {} block takes {} to {} levels, and this has {}",
            kind.name(),
            allowed.start(),
            allowed.end(),
            axis.values.len()
        );
        return Err(axis.item.problem(cause, "Change the list of levels."));
    }
    Ok(axis)
}

fn read_axes<'a>(table: &Section<'a>) -> Result<Vec<Axis<'a>>, Problem> {
    let read_axis = |(key, item): (&'a str, Item<'a>)| {
        let entries = item.list()?;
        if entries.is_empty() || entries.len() > MAX_TRIALS {
            return Err(item.problem(
                format!("the list has {} values", entries.len()),
                format!("List 1 to {MAX_TRIALS} values."),
            ));
        }
        let (mut values, mut flocks) = (Vec::new(), Vec::new());
        for entry in entries {
            let (value, mut flock) = (entry.setting()?, FlockParams::default());
            apply(&mut flock, key, &value, &entry)?;
            if flocks.contains(&flock) {
                return Err(entry.problem(format!("{value} is listed twice"), "List each value once, with a point for decimals. To show a trial again, use `repeat`."));
            }
            // The model's own spelling, so that "60", 60 and 60.0 are one level.
            values.push(flock.get(key).unwrap_or(value));
            flocks.push(flock);
        }
        Ok(Axis { key, values, item })
    };
    table.entries().map(read_axis).collect()
}

/// Every combination of the axes' values, with the first axis changing slowest.
fn cross(axes: &[Axis<'_>], base: FlockParams) -> Result<Vec<(String, FlockParams)>, Problem> {
    let mut combinations = vec![(String::new(), base)];
    for axis in axes {
        for (label, params) in std::mem::take(&mut combinations) {
            for value in &axis.values {
                let mut params = params.clone();
                apply(&mut params, axis.key, value, &axis.item)?;
                combinations.push((
                    format!("{label} {}={value}", axis.key)
                        .trim_start()
                        .to_owned(),
                    params,
                ));
            }
        }
    }
    Ok(combinations)
}

fn panels(varied: &Axis<'_>, shown: &[usize], base: &FlockParams) -> Result<Vec<Panel>, Problem> {
    let mut panels = Vec::new();
    for &index in shown {
        let mut panel = Panel {
            level: varied.values[index].clone(),
            params: base.clone(),
        };
        apply(&mut panel.params, varied.key, &panel.level, &varied.item)?;
        panels.push(panel);
    }
    let boids: usize = panels.iter().map(|panel| panel.params.amount()).sum();
    if boids > MAX_BOIDS_ON_SCREEN {
        return Err(varied.item.problem(
            format!(
                "a trial would show {boids} boids at once, and the limit is {MAX_BOIDS_ON_SCREEN}"
            ),
            "Lower `amount`.",
        ));
    }
    Ok(panels)
}

fn apply_all(params: &mut FlockParams, table: &Section<'_>) -> Result<(), Problem> {
    table
        .entries()
        .try_for_each(|(key, item)| apply(params, key, &item.setting()?, &item))
}

fn apply(
    params: &mut FlockParams,
    key: &str,
    value: &Value,
    item: &Item<'_>,
) -> Result<(), Problem> {
    if params.get(key).is_none() {
        let known = FlockParams::settings().iter().map(|setting| setting.key());
        return Err(item.problem(
            format!("unknown flock setting `{key}`"),
            suggest(key, known),
        ));
    }
    params
        .set(key, value)
        .map_err(|error| item.problem(error.to_string(), "Use a value that it allows."))
}
