//! The study file.

use std::path::Path;

use shoal_base::Problem;
use shoal_base::problem::suggest;
use shoal_files::read;
use shoal_files::toml_reader::{Document, Item};
use shoal_sim::{EpidemicParams, ParamError, Setting, Value};

use super::{MAX_RUNS, Sweep};

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;
const MAX_VALUES: usize = 1000;
const DEFAULT_REPLICATES: u64 = 6;
const DEFAULT_SEED: u64 = 2025;

macro_rules! examples {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../studies/", $name, ".toml")))),*] };
}

/// The built-in studies, by name. The first is the default.
pub const EXAMPLES: [(&str, &str); 6] = examples!(
    "essay",
    "fine",
    "sensitivity",
    "recovery",
    "masks",
    "quarantine"
);

impl Sweep {
    /// The file of that name, else the built-in study of that name; by default, the essay's.
    pub fn find(study: Option<&Path>) -> Result<Self, Problem> {
        let path = study.unwrap_or(Path::new(EXAMPLES[0].0));
        let built_in = EXAMPLES.iter().find(|(name, _)| path == Path::new(name));
        let name = path.display().to_string();
        match built_in {
            Some((_, source)) if study.is_none() || !path.is_file() => {
                Self::parse(&format!("the built-in study `{name}`"), source)
            }
            _ if path.extension().is_none() && !path.exists() => Err(Problem::new(
                &name,
                "there is no such file, and no built-in study of that name",
                suggest(&name, EXAMPLES.map(|(name, _)| name)),
            )),
            _ => Self::parse(&name, &read::text(path, MAX_BYTES)?),
        }
    }

    pub(crate) fn parse(name: &str, source: &str) -> Result<Self, Problem> {
        let document = Document::parse(name, source)?;
        let root = document.root();
        root.check_format(FORMAT)?;
        for (key, item) in root.entries() {
            if key == "trial" {
                return Err(item.problem("this is an experiment file", "Run it with `shoal run`."));
            }
            if EpidemicParams::default().get(key).is_some() {
                return Err(item.problem(
                    format!("`{key}` is a setting of the model"),
                    "Move it under [epidemic], or list its values under [sweep].",
                ));
            }
        }
        root.allow(&["format", "replicates", "seed", "epidemic", "sweep"])?;

        let (fixed, swept) = (root.section("epidemic")?, root.section("sweep")?);
        let mut base = EpidemicParams::default();
        for (key, item) in fixed.entries() {
            apply(&mut base, key, &item)?;
        }
        let mut axes = Vec::new();
        for (key, item) in swept.entries() {
            if fixed.get(key).is_some() {
                return Err(item.problem(
                    format!("`{key}` is set twice"),
                    "Keep it in only one of [epidemic] and [sweep].",
                ));
            }
            axes.push((key.to_owned(), values(key, &item)?));
        }
        let entries = fixed.entries().chain(swept.entries());
        let written = entries.map(|(key, item)| (key.to_owned(), item.place()));
        let replicates = root.optional("replicates", |item| item.whole(1..=MAX_RUNS.into()))?;
        Ok(Self {
            name: name.to_owned(),
            replicates: replicates.unwrap_or(DEFAULT_REPLICATES) as u32,
            seed: root
                .optional("seed", |item| item.whole(0..=u64::MAX))?
                .unwrap_or(DEFAULT_SEED),
            base,
            axes,
            written: written.collect(),
        })
    }
}

fn values(key: &str, list: &Item<'_>) -> Result<Vec<Value>, Problem> {
    check_key(key, list)?;
    let items = list.list()?;
    if !(1..=MAX_VALUES).contains(&items.len()) {
        return Err(list.problem(
            format!("the list has {} values", items.len()),
            format!("List 1 to {MAX_VALUES} values."),
        ));
    }
    let mut values = Vec::new();
    for item in items {
        let value = apply(&mut EpidemicParams::default(), key, &item)?;
        if values.contains(&value) {
            return Err(item.problem(
                format!("{value} is listed twice"),
                "List each value once, with a point for decimals.",
            ));
        }
        values.push(value);
    }
    Ok(values)
}

fn check_key(key: &str, item: &Item<'_>) -> Result<(), Problem> {
    let cause = ParamError::UnknownKey(key.to_owned()).to_string();
    let known = EpidemicParams::settings().iter().map(Setting::key);
    let next_step = match key {
        _ if EpidemicParams::default().get(key).is_some() => return Ok(()),
        "replicates" | "seed" => "Move this line to the top, above the first [heading].".into(),
        _ => suggest(key, known),
    };
    Err(item.problem(cause, next_step))
}

fn apply(params: &mut EpidemicParams, key: &str, item: &Item<'_>) -> Result<Value, Problem> {
    check_key(key, item)?;
    let value = item.setting()?;
    let next_step = "Use a value that it allows, without quotes.";
    let refuse = |error: ParamError| item.problem(error.to_string(), next_step);
    params.set(key, &value).map_err(refuse)?;
    Ok(value)
}
