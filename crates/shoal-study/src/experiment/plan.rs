//! Reads `[plan]`.

use shoal_base::Problem;
use shoal_files::toml_reader::{Document, Item, Section};
use shoal_votes::Plan;

use super::{block, keys};

/// The plan of an experiment file, whatever is wrong with its other sections.
pub fn plan_of_source(name: &str, source: &str) -> Result<Plan, Problem> {
    let document = Document::parse(name, source)?;
    read(&document.root().section("plan")?, None)
}

/// Where the ids of the `blocks` are known, the primary block must be one of them.
pub(super) fn read(table: &Section<'_>, blocks: Option<&[String]>) -> Result<Plan, Problem> {
    let primary = |item: &Item<'_>| {
        blocks.map(|ids| block::find(ids, item)).transpose()?;
        Ok(item.text()?.trim().to_owned())
    };
    table.allow(&keys::names(keys::PLAN))?;
    let hypothesis = table
        .optional("hypothesis", Item::text)?
        .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    Ok(Plan {
        participants: keys::PARTICIPANTS.whole(table)?.map(|count| count as usize),
        primary: table.optional("primary", primary)?,
        margin: keys::MARGIN.number(table)?,
        hypothesis: hypothesis.filter(|text| !text.is_empty()),
    })
}
