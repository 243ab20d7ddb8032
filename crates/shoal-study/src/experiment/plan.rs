//! `[plan]`: what the researcher commits to before collecting.

use shoal_base::Problem;
use shoal_files::toml_reader::{Document, Item, Section};

use super::{block, keys};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// Collection stops when this many have finished and will be analysed.
    pub participants: Option<usize>,
    /// The id of the block that carries the main hypothesis.
    pub primary: Option<String>,
    /// The smallest difference of interest, as a share.
    pub margin: Option<f64>,
    pub hypothesis: Option<String>,
}

impl Plan {
    pub const DEFAULT_MARGIN: f64 = 0.1;

    /// That of an experiment file, whatever is wrong with its other sections.
    pub fn of_source(name: &str, source: &str) -> Result<Self, Problem> {
        Self::read(
            &Document::parse(name, source)?.root().section("plan")?,
            |item| Ok(item.text()?.trim().to_owned()),
        )
    }

    pub(super) fn read_for(table: &Section<'_>, blocks: &[String]) -> Result<Self, Problem> {
        Self::read(table, |item| {
            block::find(blocks, item)
                .and(item.text())
                .map(|id| id.trim().to_owned())
        })
    }

    fn read(
        table: &Section<'_>,
        primary: impl FnOnce(&Item<'_>) -> Result<String, Problem>,
    ) -> Result<Self, Problem> {
        table.allow(&keys::names(keys::PLAN))?;
        let hypothesis = table
            .optional("hypothesis", Item::text)?
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        Ok(Self {
            participants: keys::PARTICIPANTS.whole(table)?.map(|count| count as usize),
            primary: table.optional("primary", primary)?,
            margin: keys::MARGIN.number(table)?,
            hypothesis: hypothesis.filter(|text| !text.is_empty()),
        })
    }

    /// The target, and how far collection has come in one results folder. None with no target.
    /// The number that the first session has `declared` comes before this one, as in the report.
    /// `counted` people have finished and are not excluded.
    pub fn progress(&self, declared: Option<usize>, counted: usize) -> Option<(usize, String)> {
        let planned = declared.or(self.participants)?;
        let mut text = match planned.checked_sub(counted) {
            Some(0) => {
                format!(
                    "All {planned} have finished and will be analysed. Stop here: more would depart from the plan."
                )
            }
            Some(left) => {
                format!(
                    "{counted} of {planned} have finished in this folder and will be analysed, with {left} to go."
                )
            }
            None => format!(
                "{counted} have finished and will be analysed, which is more than the planned {planned}."
            ),
        };
        if self.participants != Some(planned) {
            text += " That is the first session's plan, which the report goes by. The file has changed since.";
        }
        Some((planned, text))
    }

    /// Which of a study's blocks is primary. The only one of a planned study needs no naming.
    pub fn primary_among<'a>(&self, blocks: &[&'a str]) -> Option<&'a str> {
        match (&self.primary, blocks) {
            (Some(id), _) => blocks
                .iter()
                .copied()
                .find(|one| shoal_base::name::fold(one) == shoal_base::name::fold(id)),
            (None, [only]) => self.participants.map(|_| *only),
            (None, _) => None,
        }
    }
}
