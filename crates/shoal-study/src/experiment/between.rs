//! `[between]`: the groups that participants are dealt into.

use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_base::problem::suggest;
use shoal_files::toml_reader::{Item, Section};
use shoal_sim::Value;
use shoal_view::{BoidShape, Look};

use super::axes::{Axis, Basis, cross};
use super::{keys, look};

/// The one key of `[display]` that groups can differ in.
pub const SHAPE: &str = "shape";
/// The `training` of a group that sees no watch block of its own.
pub const NO_TRAINING: &str = "none";
const MAX_GROUPS: usize = 100;

/// One combination of `[between]`. A study without that has one group, with no settings.
#[derive(Clone, Debug)]
pub struct Group {
    pub settings: Vec<(String, String)>,
    pub shape: BoidShape,
}

impl Group {
    /// Such as `shape=disc`.
    pub fn name(&self) -> String {
        Self::spell(&self.settings)
    }

    pub fn spell(settings: &[(String, String)]) -> String {
        let parts = settings.iter().map(|(key, value)| format!("{key}={value}"));
        Vec::from_iter(parts).join(" ")
    }

    /// Whether its `training` is the block with this id.
    pub fn is_trained_by(&self, block: &str) -> bool {
        let is_it =
            |(key, id): &(String, String)| key == keys::TRAINING.name && fold(id) == fold(block);
        self.settings.iter().any(is_it)
    }

    /// How it is shown a block.
    pub fn look(&self, look: Look) -> Look {
        Look {
            shape: self.shape,
            ..look
        }
    }
}

pub(super) fn axes<'a>(table: &Section<'a>, basis: &Basis<'_>) -> Result<Vec<Axis<'a>>, Problem> {
    let (mut axes, mut groups) = (Vec::new(), 1);
    for (key, item) in table.entries() {
        let read = |entry: &Item<'_>| match key {
            SHAPE => {
                let (name, _) = BoidShape::NAMED[look::shape(entry)? as usize];
                Ok(Value::Word(name.into()))
            }
            _ if key == keys::TRAINING.name => Ok(Value::Word(entry.setting()?.to_string())),
            _ => basis.value(key, entry),
        };
        let axis = item
            .list()
            .and_then(|list| Axis::read(key, &list, item, read));
        let Some(axis) = table.go_on(axis)? else {
            continue;
        };
        groups *= axis.values.len();
        if axis.values.len() == 1 {
            table.go_on::<()>(Err(axis.item.problem(
                "groups need at least two values, and this list has one",
                match key == keys::TRAINING.name {
                    true => "Add \"none\" to the list. Or remove the key, and everyone sees the examples.",
                    false => "List a value for each group, or move it to [flock] or [display].",
                },
            )))?;
        }
        if groups > MAX_GROUPS {
            return Err(axis.item.problem(
                format!("this makes more than {MAX_GROUPS} groups"),
                "List fewer values.",
            ));
        }
        axes.push(axis);
    }
    Ok(axes)
}

/// Each value of `training` must be the id of a `watched` block, or none.
pub(super) fn check_training<'a>(
    axes: &[Axis<'_>],
    watched: impl Iterator<Item = &'a str>,
) -> Result<(), Problem> {
    let Some(axis) = axes.iter().find(|axis| axis.key == keys::TRAINING.name) else {
        return Ok(());
    };
    let known = Vec::from_iter(watched.chain([NO_TRAINING]));
    let mut listed = Vec::new();
    for value in axis.values.iter().map(Value::to_string) {
        let Some(id) = known.iter().find(|id| fold(id) == fold(&value)) else {
            let next_step = match known[..] {
                [_] => "Add a block with kind = \"watch\", and list its id here.".into(),
                _ => suggest(&value, known.iter().copied()),
            };
            return Err(axis
                .item
                .problem(format!("no watch block has the id \"{value}\""), next_step));
        };
        if listed.contains(&id) {
            return Err(axis
                .item
                .problem(format!("\"{id}\" is listed twice"), "Remove one."));
        }
        listed.push(id);
    }
    Ok(())
}

/// In the order of [`cross`].
pub(super) fn groups(axes: &[Axis<'_>], usual: BoidShape) -> Vec<Group> {
    let group = |points: Vec<(&Axis<'_>, &Value)>| {
        let settings: Vec<_> = points
            .iter()
            .map(|(axis, value)| (axis.key.to_owned(), value.to_string()))
            .collect();
        let is_own = |name: &str| settings.contains(&(SHAPE.into(), name.into()));
        let own = BoidShape::NAMED.into_iter().find(|(name, _)| is_own(name));
        Group {
            shape: own.map_or(usual, |(_, shape)| shape),
            settings,
        }
    };
    cross(axes).into_iter().map(group).collect()
}
