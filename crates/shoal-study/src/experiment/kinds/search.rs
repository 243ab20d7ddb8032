//! Panels that differ in several settings at once, within ranges; the participant picks one.

use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::{Item, Section};
use shoal_session::Range;
use shoal_sim::{SettingKind, Value};
use shoal_stats::search::MAX_SETTINGS;
use shoal_view::StimulusSpec;

use super::{BlockRules, Varies};
use crate::experiment::axes::Axis;
use crate::experiment::{keys, settings};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["search", "panels", "adapt"],
    varies: Varies::Ranges,
    screens: super::choice::screens,
};

#[derive(Clone, Debug)]
pub struct Search {
    pub ranges: Vec<Range>,
    /// Whether half the trials are placed by what earlier participants chose.
    pub adapts: bool,
}

impl Search {
    /// The values that are shown for a point, given as shares of the ranges.
    pub fn values(&self, point: &[f64]) -> Vec<f64> {
        let value = |(range, &share): (&Range, &f64)| match is_whole(&range.key) {
            true => range.value(share).round(),
            false => range.rounded(range.value(share)),
        };
        self.ranges.iter().zip(point).map(value).collect()
    }

    /// Such as `separation=34 speed=2.1`.
    pub fn spell(&self, values: &[f64]) -> String {
        let part = |(range, &value): (&Range, _)| format!("{}={}", range.key, Value::Number(value));
        Vec::from_iter(self.ranges.iter().zip(values).map(part)).join(" ")
    }

    /// One of the block's own stimuli, changed to these [`Self::values`].
    pub fn stimulus(&self, example: &StimulusSpec, values: &[f64]) -> StimulusSpec {
        let mut stimulus = example.clone();
        let settings = self.ranges.iter().zip(values);
        for (range, &value) in settings.filter(|(range, _)| example.has(&range.key)) {
            stimulus
                .set(&range.key, &Value::Number(value))
                .expect("it took both ends of the range when the file was read");
        }
        stimulus
    }
}

/// Whether some model takes only whole numbers for it.
pub fn is_whole(key: &str) -> bool {
    let mut all = StimulusSpec::models().flat_map(|model| model.settings());
    all.any(|setting| setting.key() == key && matches!(setting.kind(), SettingKind::Integer { .. }))
}

/// With an axis for each setting. Together they run from the lowest corner to the highest, and make an example trial.
pub(in crate::experiment) fn read<'a>(
    block: &Section<'a>,
) -> Result<(Search, Vec<Axis<'a>>), Problem> {
    if let Some(item) = block.get("vary") {
        return Err(item.problem(
            "a search takes ranges, not a list of levels",
            Remedy::syntax("Write it as in: search = { separation = [20, 100] }"),
        ));
    }
    let item = block.require(
        "search",
        "search = { separation = [20, 100], speed = [1, 4] }",
    )?;
    let entries: Vec<_> = item.table()?.entries().collect();
    if !(1..=MAX_SETTINGS).contains(&entries.len()) {
        return Err(item.problem(
            format!(
                "a search takes 1 to {MAX_SETTINGS} settings, and this has {}",
                entries.len()
            ),
            "Keep those that matter most, and put any others in `fixed`.",
        ));
    }
    let ranges: Vec<_> = entries.iter().map(|(key, item)| range(key, item)).collect();
    ranges
        .iter()
        .try_for_each(|range| block.go_on(range.clone()).map(drop))?;
    let search = Search {
        ranges: ranges.into_iter().collect::<Result<_, _>>()?,
        adapts: keys::ADAPT.flag(block)?,
    };
    let panels = keys::PANELS.whole(block)?.unwrap_or_default();
    let distinct = |range: &Range| match is_whole(&range.key) {
        true => range.high - range.low + 1.0,
        false => f64::MAX,
    };
    let combinations: f64 = search.ranges.iter().map(distinct).product();
    if combinations < panels as f64 {
        return Err(item.problem(
            format!(
                "the ranges hold {combinations} combinations, too few for {panels} different panels"
            ),
            "Widen a range, or lower `panels`.",
        ));
    }
    let diagonal: Vec<_> = (0..panels)
        .map(|panel| search.values(&vec![panel as f64 / (panels - 1) as f64; entries.len()]))
        .collect();
    let axis = |(index, (key, item)): (usize, (&'a str, Item<'a>))| {
        let range = &search.ranges[index];
        let mut values: Vec<_> = diagonal.iter().map(|values| values[index]).collect();
        (values[0], values[panels as usize - 1]) = (range.low, range.high);
        Axis {
            key,
            values: values.into_iter().map(Value::Number).collect(),
            item,
        }
    };
    let axes = entries.into_iter().enumerate().map(axis).collect();
    Ok((search, axes))
}

fn range(key: &str, item: &Item<'_>) -> Result<Range, Problem> {
    let example = || Remedy::example("Give the lowest and the highest value", "speed = [1, 4]");
    let not_numbers = || {
        item.problem(
            format!("a search varies numbers, and `{key}` is not a number"),
            "Put it in `for_each` or [between], to search under each of its values.",
        )
    };
    if key == crate::experiment::STIMULUS {
        return Err(not_numbers());
    }
    let mut ends = Vec::new();
    for end in item.list()? {
        let value = settings::read(key, &end)?;
        ends.push(value.as_number().ok_or_else(not_numbers)?);
    }
    match ends[..] {
        [low, high] if high - low >= 1e-6 => Ok(Range {
            key: key.to_owned(),
            low,
            high,
        }),
        [_, _] => Err(item.problem("the second value is not above the first", example())),
        _ => Err(item.problem(
            format!("a range has two ends, and this has {}", ends.len()),
            example(),
        )),
    }
}
