//! The trials, levels and lists of options met so far.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use shoal_analysis::table::Trial;
use shoal_base::Problem;
use shoal_base::text::quoted;
use shoal_session::{Kind, MAX_TRIALS, Vote};
use shoal_study::experiment::Group;
use shoal_tables::{MAX_LEVELS, too_many};
use shoal_votes::{Condition, Level, folded};

#[derive(Default)]
pub(super) struct Trials {
    pub(super) list: Vec<Trial>,
    pub(super) levels: Vec<Level>,
    pub(super) layouts: Vec<Vec<u32>>,
    /// The trials of each block.
    blocks: HashMap<String, BTreeMap<Condition, u32>>,
    level_index: BTreeMap<Level, u32>,
    layout_index: HashMap<Vec<u32>, u32>,
    /// What each spelling has turned out to mean.
    spelt_trials: HashMap<String, u32>,
    spelt_layouts: HashMap<Vec<String>, u32>,
    key: String,
}

/// The real level, where it is judged as the others are.
fn real_among_levels(vote: &Vote) -> Option<&str> {
    (vote.kind == Kind::RealOrNot).then_some(&vote.real)
}

impl Trials {
    pub(super) fn trial(
        &mut self,
        vote: &Vote,
        place: impl Fn() -> String,
    ) -> Result<u32, Problem> {
        self.key.clear();
        let real = real_among_levels(vote).unwrap_or_default();
        for part in [
            &vote.block,
            &vote.factor,
            &vote.condition,
            vote.kind.name(),
            real,
        ] {
            self.key.extend([part, "\0"]);
        }
        vote.between
            .iter()
            .for_each(|(key, value)| self.key.extend([key, "=", value, "\0"]));
        if let Some(points) = vote.scale_points {
            let _ = write!(self.key, "{points}");
        }
        if let Some(&known) = self.spelt_trials.get(&self.key) {
            return Ok(known);
        }
        let trial = self.new_spelling(vote, place)?;
        self.spelt_trials.insert(self.key.clone(), trial);
        Ok(trial)
    }

    fn new_spelling(&mut self, vote: &Vote, place: impl Fn() -> String) -> Result<u32, Problem> {
        let condition = match Group::spell(&vote.between) {
            group if group.is_empty() => vote.condition.clone(),
            group if vote.condition.is_empty() || vote.condition.contains('=') => {
                format!("{} {group}", vote.condition)
            }
            group => format!("condition={} {group}", vote.condition),
        };
        let mut trial = Trial {
            block: vote.block.clone(),
            factor: vote.factor.clone(),
            kind: vote.kind,
            condition: Condition::plain(condition.trim_start()),
            scale_points: vote.scale_points.map(|points| points as u8),
            first_shown: u64::MAX,
            scale: None,
            real: real_among_levels(vote).map(Level::plain),
            has_stand_in: false,
            ranges: vote.ranges.clone(),
            constants: if vote.kind.draws_its_levels() {
                vote.settings.clone()
            } else {
                Vec::new()
            },
        };
        let conditions = self
            .blocks
            .entry(folded(&vote.block).into_owned())
            .or_default();
        if let Some(first) = conditions
            .values()
            .next()
            .map(|&index| &self.list[index as usize])
        {
            if folded(&first.factor) != folded(&trial.factor)
                || (first.kind, first.scale_points) != (trial.kind, trial.scale_points)
            {
                let block = quoted(&trial.block);
                return Err(Problem::new(
                    place(),
                    format!(
                        "an earlier row of the block {block} has another `factor`, `kind` or `scale_points`"
                    ),
                    "Correct the row, or give its trials a name of their own in a `block` column.",
                ));
            }
            if first.real != trial.real {
                return Err(Problem::new(
                    place(),
                    format!(
                        "an earlier row of the block {} names another level as `real`",
                        quoted(&trial.block)
                    ),
                    "Give all the real trials one level, and their files in a `clip` column.",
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
            return Err(too_many(place()));
        }
        Ok(index)
    }

    fn level(&mut self, text: &str) -> u32 {
        let level = Level::plain(text);
        let index = *self
            .level_index
            .entry(level.clone())
            .or_insert(self.levels.len() as u32);
        if index as usize == self.levels.len() {
            self.levels.push(level);
        }
        index
    }

    pub(super) fn layout(
        &mut self,
        options: &[String],
        place: impl Fn() -> String,
    ) -> Result<u32, Problem> {
        if let Some(&known) = self.spelt_layouts.get(options) {
            return Ok(known);
        }
        let layout: Vec<u32> = options.iter().map(|text| self.level(text)).collect();
        if self.levels.len() > MAX_LEVELS * MAX_TRIALS {
            return Err(too_many(place()));
        }
        let index = *self
            .layout_index
            .entry(layout.clone())
            .or_insert(self.layouts.len() as u32);
        if index as usize == self.layouts.len() {
            self.layouts.push(layout);
        }
        self.spelt_layouts.insert(options.to_vec(), index);
        Ok(index)
    }
}
