//! `[between]`: the groups that participants are dealt into.

use shoal_base::Problem;
use shoal_files::toml_reader::{Item, Section};
use shoal_sim::Value;
use shoal_view::{BoidShape, Look};

use super::axes::{Axis, Basis, cross};
use super::look;

/// The one key of `[display]` that groups can differ in.
pub const SHAPE: &str = "shape";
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
                "one value makes no groups",
                "List a value for each group, or move it to [flock] or [display].",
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
