//! The trials, levels and lists of options met so far. Each spelling is parsed once.

use std::collections::{BTreeMap, HashMap};

use shoal_base::Problem;
use shoal_base::problem::suggest;

use super::Trial;
use super::columns::Columns;
use crate::kinds::{Analysis, Kind};
use crate::tables::cell::{Row, quoted};
use crate::tables::label::{Condition, Level, folded};
use crate::tables::{MAX_LEVELS, MAX_TRIALS};

pub(in crate::tables) fn too_many(row: &Row<'_>) -> Problem {
    let cause = format!(
        "the table passes a limit: {MAX_LEVELS} levels in a block, and {MAX_TRIALS} conditions in all"
    );
    row.problem(
        cause,
        "Check that each column holds what its name says, or report on fewer blocks at a time.",
    )
}

#[derive(Default)]
pub(super) struct Trials {
    pub(super) list: Vec<Trial>,
    pub(super) levels: Vec<Level>,
    pub(super) layouts: Vec<Vec<u32>>,
    /// The trials of each block.
    blocks: HashMap<String, BTreeMap<Condition, u32>>,
    level_index: BTreeMap<Level, u32>,
    layout_index: HashMap<Vec<u32>, u32>,
    spelt: Spellings,
}

/// What each text of the current input has turned out to mean.
#[derive(Default)]
struct Spellings {
    trials: HashMap<String, u32>,
    levels: HashMap<String, u32>,
    layouts: HashMap<String, u32>,
    key: String,
}

impl Trials {
    pub(super) fn begin(&mut self) {
        self.spelt = Spellings::default();
    }

    pub(super) fn trial(&mut self, row: &Row<'_>, columns: &Columns) -> Result<u32, Problem> {
        self.spelt.key.clear();
        for column in [
            columns.block,
            columns.factor,
            columns.kind,
            columns.condition,
            columns.scale_points,
        ] {
            self.spelt.key.push_str(row.text(column));
            self.spelt.key.push('\0');
        }
        if let Some(&known) = self.spelt.trials.get(&self.spelt.key) {
            return Ok(known);
        }
        let trial = self.new_spelling(row, columns)?;
        self.spelt.trials.insert(self.spelt.key.clone(), trial);
        Ok(trial)
    }

    fn new_spelling(&mut self, row: &Row<'_>, columns: &Columns) -> Result<u32, Problem> {
        let factor = row.label(columns.factor)?;
        let block = row.optional_label(columns.block)?.unwrap_or(factor);
        let kind = row.given(columns.kind).map_or(Ok(Kind::Choice), |name| {
            Kind::from_name(&folded(name)).ok_or_else(|| {
                row.bad_cell(
                    columns.kind,
                    "which is no kind of trial",
                    suggest(name, Kind::ALL.map(Kind::name)),
                )
            })
        })?;
        let scale_points = match row.count(columns.scale_points)? {
            _ if kind.analysis() != Analysis::Ratings => None,
            Some(points @ 2..=101) => Some(points as u8),
            Some(_) => {
                return Err(row.bad_cell(
                    columns.scale_points,
                    "but a scale has 2 to 101 points",
                    "Correct it.",
                ));
            }
            None => None,
        };
        let mut trial = Trial {
            block: block.to_owned(),
            factor: factor.to_owned(),
            kind,
            condition: row.condition(columns.condition)?,
            scale_points,
        };
        let conditions = self.blocks.entry(folded(block).into_owned()).or_default();
        if let Some(first) = conditions
            .values()
            .next()
            .map(|&index| &self.list[index as usize])
        {
            if folded(&first.factor) != folded(factor)
                || first.kind != kind
                || first.scale_points != scale_points
            {
                let cause = format!(
                    "an earlier row of the block {} has another `factor`, `kind` or `scale_points`",
                    quoted(block)
                );
                return Err(row.problem(
                    cause,
                    "Correct the row, or give its trials a name of their own in a `block` column.",
                ));
            }
            (trial.block, trial.factor) = (first.block.clone(), first.factor.clone());
        }
        let index = *conditions
            .entry(trial.condition.clone())
            .or_insert(self.list.len() as u32);
        if index as usize == self.list.len() {
            self.list.push(trial);
        }
        if self.list.len() > MAX_TRIALS {
            return Err(too_many(row));
        }
        Ok(index)
    }

    fn level(&mut self, row: &Row<'_>, text: &str) -> u32 {
        if let Some(&known) = self.spelt.levels.get(text) {
            return known;
        }
        let level = Level::parse(text, row.header.decimals);
        let index = *self
            .level_index
            .entry(level.clone())
            .or_insert(self.levels.len() as u32);
        if index as usize == self.levels.len() {
            self.levels.push(level);
        }
        self.spelt.levels.insert(text.to_owned(), index);
        index
    }

    pub(super) fn layout(&mut self, row: &Row<'_>, columns: &Columns) -> Result<u32, Problem> {
        let text = row.text(columns.options);
        if let Some(&known) = self.spelt.layouts.get(text) {
            return Ok(known);
        }
        if text.is_empty() {
            return Err(row.empty_cell(columns.options));
        }
        let mut layout = Vec::new();
        for option in text.split('|').map(str::trim) {
            let level = self.level(row, row.short(columns.options, option)?);
            if option.is_empty() || layout.contains(&level) {
                let fault = if option.is_empty() {
                    "which has an empty entry".into()
                } else {
                    format!("which lists {option} twice")
                };
                return Err(row.bad_cell(
                    columns.options,
                    &fault,
                    "List each level that was shown once, as in 20|40|60.",
                ));
            }
            layout.push(level);
            if layout.len() > MAX_LEVELS || self.levels.len() > MAX_LEVELS * MAX_TRIALS {
                return Err(too_many(row));
            }
        }
        let index = *self
            .layout_index
            .entry(layout.clone())
            .or_insert(self.layouts.len() as u32);
        if index as usize == self.layouts.len() {
            self.layouts.push(layout);
        }
        self.spelt.layouts.insert(text.to_owned(), index);
        Ok(index)
    }

    /// Where the row's choice stands among its options.
    pub(super) fn position(
        &mut self,
        row: &Row<'_>,
        columns: &Columns,
        layout: u32,
    ) -> Result<u8, Problem> {
        let choice = self.level(row, row.label(columns.choice)?);
        let position = self.layouts[layout as usize]
            .iter()
            .position(|&level| level == choice);
        position.map(|position| position as u8).ok_or_else(|| {
            let fault = format!("which is not among the options {}", quoted(row.text(columns.options)));
            row.bad_cell(columns.choice, &fault, "Write the level that was chosen, not its position, and separate the options with |.")
        })
    }
}
