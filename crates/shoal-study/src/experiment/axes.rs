//! A block's `fixed`, `for_each` and `vary`, and the stimulus that each combination of them gives.

use shoal_base::Problem;
use shoal_files::toml_reader::{Item, Section};
use shoal_session::MAX_TRIALS;
use shoal_sim::Value;
use shoal_view::{Matching, StimulusSpec};

use super::Reference;
use super::settings::{self, Assignment};
use super::stimuli::{self, NamedStimulus, STIMULUS};

/// A key with the values that it takes in turn.
pub(super) struct Axis<'a> {
    pub(super) key: &'a str,
    pub(super) values: Vec<Value>,
    pub(super) item: Item<'a>,
}

impl<'a> Axis<'a> {
    pub(super) fn read(
        key: &'a str,
        entries: &[Item<'a>],
        item: Item<'a>,
        read: impl Fn(&Item<'a>) -> Result<Value, Problem>,
    ) -> Result<Self, Problem> {
        if entries.is_empty() || entries.len() > MAX_TRIALS {
            return Err(item.problem(
                format!("the list has {} values", entries.len()),
                format!("List 1 to {MAX_TRIALS} values."),
            ));
        }
        let mut values = Vec::new();
        for entry in entries {
            let value = read(entry)?;
            if values.contains(&value) {
                return Err(entry.problem(format!("{value} is listed twice"), "List each value once, with a point for decimals. To show a trial again, use `repeat`."));
            }
            values.push(value);
        }
        Ok(Self { key, values, item })
    }

    pub(super) fn at(&'a self, index: usize) -> Point<'a> {
        (self, &self.values[index])
    }
}

/// An axis at one of its values.
pub(super) type Point<'a> = (&'a Axis<'a>, &'a Value);

/// What a study's blocks start from.
pub(super) struct Basis<'a> {
    /// `[flock]`, with one value for each key.
    pub(super) flock: Vec<Axis<'a>>,
    pub(super) between: Vec<Axis<'a>>,
    pub(super) stimuli: &'a [NamedStimulus],
    pub(super) matching: Matching,
}

impl Basis<'_> {
    /// Each key of `table` has a list of values.
    pub(super) fn axes<'a>(&self, table: &Section<'a>) -> Result<Vec<Axis<'a>>, Problem> {
        self.read_each(table, Item::list)
    }

    /// Each key of `table` has one value.
    pub(super) fn constants<'a>(&self, table: &Section<'a>) -> Result<Vec<Axis<'a>>, Problem> {
        self.read_each(table, |item| Ok(vec![item.clone()]))
    }

    fn read_each<'a>(
        &self,
        table: &Section<'a>,
        entries: fn(&Item<'a>) -> Result<Vec<Item<'a>>, Problem>,
    ) -> Result<Vec<Axis<'a>>, Problem> {
        let read =
            |key, item| Axis::read(key, &entries(&item)?, item, |entry| self.value(key, entry));
        let axes = table
            .entries()
            .map(|(key, item)| table.go_on(read(key, item)));
        axes.filter_map(Result::transpose).collect()
    }

    pub(super) fn value(&self, key: &str, item: &Item<'_>) -> Result<Value, Problem> {
        if key == STIMULUS {
            return Ok(Value::Word(stimuli::find(self.stimuli, item)?.name.clone()));
        }
        settings::read(key, item)
    }

    /// A named stimulus goes over the block's own settings, but never over those that it varies.
    pub(super) fn stimulus(
        &self,
        shared: &[Point<'_>],
        varied: &[Point<'_>],
        reference: Option<&Reference>,
    ) -> Result<StimulusSpec, Problem> {
        let mut points: Vec<_> = self.flock.iter().map(|axis| axis.at(0)).collect();
        points.extend(shared);
        points.sort_by_key(|(axis, _)| axis.key == STIMULUS);
        let (mut assignments, mut named): (Vec<Assignment<'_>>, _) = (Vec::new(), None);
        for (axis, value) in points.into_iter().chain(varied.iter().copied()) {
            let is_named = |stimulus: &&NamedStimulus| stimulus.name == value.to_string();
            if axis.key == STIMULUS {
                named = self.stimuli.iter().find(is_named);
                let settings = named.iter().flat_map(|named| &named.settings);
                assignments.extend(settings.map(|(key, value)| (key.as_str(), value, &axis.item)));
            } else {
                assignments.push((axis.key, value, &axis.item));
            }
        }
        if let Some(shown) = named
            .filter(|named| named.media.is_some())
            .and_then(NamedStimulus::played)
        {
            return Ok(shown);
        }
        let own = named.and_then(|named| Some(&named.recording.as_ref()?.footage));
        let real = reference
            .filter(|reference| reference.is_passed_for_by(own, self.matching))
            .map(|reference| &reference.footage);
        let mut spec = match own {
            Some(footage) => footage.clone().into(),
            None => settings::stimulus(&assignments, real, self.matching)?,
        };
        if let Some(real) = real {
            spec.disguise_as(real, self.matching);
        }
        Ok(spec)
    }
}

/// Every combination of the axes' values, with the first axis changing slowest.
pub(super) fn cross<'a>(axes: &'a [Axis<'a>]) -> Vec<Vec<Point<'a>>> {
    axes.iter().fold(vec![Vec::new()], |combinations, axis| {
        let extend = |start: Vec<Point<'a>>| {
            axis.values
                .iter()
                .map(move |value| [&start[..], &[(axis, value)]].concat())
        };
        combinations.into_iter().flat_map(extend).collect()
    })
}

/// Such as `amount=50 speed=2`.
pub(super) fn spell(points: &[Point<'_>]) -> String {
    let parts = points
        .iter()
        .map(|(axis, value)| format!("{}={value}", axis.key));
    parts.collect::<Vec<_>>().join(" ")
}
