//! Reads `[plan]`.

use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_base::problem::suggest;
use shoal_files::toml_reader::{Document, Item, Section};
use shoal_votes::Plan;

use super::block::{self, Block, Design};
use super::keys;

/// The plan of an experiment file, whatever is wrong with its other sections.
pub fn plan_of_source(name: &str, source: &str) -> Result<Plan, Problem> {
    let document = Document::parse(name, source)?;
    read(&document.root().section("plan")?, None)
}

/// Where the `design` is known, the blocks and levels that the plan names must be in it.
pub(super) fn read(table: &Section<'_>, design: Option<&Design>) -> Result<Plan, Problem> {
    table.allow(&keys::names(keys::PLAN))?;
    let hypothesis = table
        .optional("hypothesis", Item::text)?
        .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let level = |item: &Item<'_>| Ok(item.setting()?.to_string().trim().to_owned());
    let primary = table.optional(keys::PRIMARY.name, |item| primary(item, design))?;
    let plan = Plan {
        participants: keys::PARTICIPANTS.whole(table)?.map(|count| count as usize),
        primary: primary.unwrap_or_default(),
        against: table.optional(keys::AGAINST.name, level)?,
        control: table.optional(keys::CONTROL.name, level)?,
        margin: keys::MARGIN.number(table)?,
        hypothesis: hypothesis.filter(|text| !text.is_empty()),
    };
    // A block that could not be read may have the level.
    let is_whole =
        |design: &&Design| !design.ids.is_empty() && design.blocks.len() == design.ids.len();
    if let Some(Design { blocks, .. }) = design.filter(is_whole) {
        if let Some((item, name)) = table.get(keys::AGAINST.name).zip(plan.against.as_ref()) {
            table.go_on(check_against(&item, name, &plan, blocks))?;
        }
        if let Some((item, name)) = table.get(keys::CONTROL.name).zip(plan.control.as_ref()) {
            table.go_on(check_control(&item, name, &plan, blocks))?;
        }
    }
    Ok(plan)
}

/// One id, or a list of them.
fn primary(item: &Item<'_>, design: Option<&Design>) -> Result<Vec<String>, Problem> {
    let mut ids = Vec::<String>::new();
    for entry in item.list().unwrap_or_else(|_| vec![item.clone()]) {
        design
            .map(|design| block::find(&design.ids, &entry))
            .transpose()?;
        let id = entry.text()?.trim();
        let is_watched = |block: &Block| !block.is_asked() && fold(&block.id) == fold(id);
        if design.is_some_and(|design| design.blocks.iter().any(is_watched)) {
            return Err(entry.problem(
                format!("the block \"{id}\" only shows examples, so it has no answers to test"),
                "Name the block in which people answer.",
            ));
        }
        if ids.iter().any(|listed| fold(listed) == fold(id)) {
            return Err(entry.problem(format!("\"{id}\" is listed twice"), "Remove one."));
        }
        ids.push(id.to_owned());
    }
    if ids.is_empty() {
        return Err(item.problem("the list is empty", "Name a block, or remove `primary`."));
    }
    Ok(ids)
}

/// The names of a block's levels. A search draws its own, and examples get no votes, so those have none.
fn levels(block: &Block) -> impl Iterator<Item = String> {
    let levels = block
        .levels
        .iter()
        .filter(|_| block.search.is_none() && block.is_asked());
    levels.map(ToString::to_string)
}

fn check_against(
    item: &Item<'_>,
    name: &str,
    plan: &Plan,
    blocks: &[Block],
) -> Result<(), Problem> {
    let ids = Vec::from_iter(blocks.iter().map(|block| block.id.as_str()));
    let main = plan.main_among(&ids);
    let shown = |block: &Block| {
        let real = block.real.as_ref().map(|real| real.name.clone());
        Vec::from_iter(levels(block).chain(real))
    };
    let has_it = |block: &&Block| shown(block).iter().any(|level| plan.is_against(level));
    let is_main = |block: &&Block| main.contains(&block.id.as_str());
    if blocks.iter().filter(is_main).any(|block| has_it(&block)) {
        return Ok(());
    }
    let mut known = Vec::new();
    for level in blocks.iter().filter(is_main).flat_map(shown) {
        if !known.contains(&level) {
            known.push(level);
        }
    }
    let next_step = match blocks.iter().find(has_it) {
        Some(Block { id, .. }) => {
            format!("The block `{id}` has it. Add that block to `primary`, or name another level.")
        }
        None if known.is_empty() => "A search has no levels, so remove `against`.".into(),
        None => suggest(name, known.iter().map(String::as_str)),
    };
    let which = if plan.primary.is_empty() {
        ""
    } else {
        "primary "
    };
    Err(item.problem(
        format!("no {which}block has the level \"{name}\""),
        next_step,
    ))
}

fn check_control(
    item: &Item<'_>,
    name: &str,
    plan: &Plan,
    blocks: &[Block],
) -> Result<(), Problem> {
    let detections = blocks.iter().filter(|block| block.real.is_some());
    let simulations = Vec::from_iter(detections.flat_map(levels));
    if !simulations.iter().any(|level| plan.is_control(level)) {
        let next_step = match simulations.is_empty() {
            true => "No block has `real`, so remove `control`.".into(),
            false => suggest(name, simulations.iter().map(String::as_str)),
        };
        let cause = format!("no block with `real` has \"{name}\" among the levels in its `vary`");
        return Err(item.problem(cause, next_step));
    }
    if simulations.iter().all(|level| plan.is_control(level)) {
        return Err(item.problem(
            format!("\"{name}\" is the only simulation, so nothing would be left to test"),
            "Add your own simulation to `vary`, or remove `control`.",
        ));
    }
    if plan.is_against(name) {
        return Err(item.problem(
            format!(
                "`against` names \"{name}\" too, but the control cannot be part of a main question"
            ),
            "Name another level in `against`, or remove one of the two.",
        ));
    }
    Ok(())
}
