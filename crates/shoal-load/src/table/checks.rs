//! What can only be checked once every row is read.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use shoal_analysis::table::{IndexedVote, VoteTable};
use shoal_base::Problem;
use shoal_base::text::quoted;
use shoal_session::{Exclusion, Screening};
use shoal_tables::MAX_LEVELS;

use super::Selection;

/// The designs that are kept, given where each was first met and whether it is kept.
pub(super) fn designs(
    inputs: &str,
    met: &BTreeMap<String, (String, bool)>,
    selection: &Selection,
) -> Result<Vec<String>, Problem> {
    let name = |design: &str| {
        if design.is_empty() {
            "unstated".to_owned()
        } else {
            design.to_owned()
        }
    };
    let list = || {
        met.iter()
            .take(10)
            .map(|(design, (place, _))| format!("{} (from {place})", name(design)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let kept: Vec<&String> = met
        .iter()
        .filter(|(_, (_, is_kept))| *is_kept)
        .map(|(design, _)| design)
        .collect();
    match (&kept[..], &selection.design) {
        ([], Some(wanted)) => Err(Problem::new(
            inputs,
            format!("no vote has the design `{wanted}`"),
            format!("The designs are: {}.", list()),
        )),
        ([_, _, ..], _) if !selection.pool_designs => Err(Problem::new(
            inputs,
            format!(
                "the votes come from {} unlike designs, whose stimuli, prompts or schedule differ: {}",
                kept.len(),
                list()
            ),
            "Pick one with `shoal report --design ID`, or pool them knowingly with `--pool-designs`.",
        )),
        ([only], _) if only.is_empty() => Ok(Vec::new()),
        _ => Ok(kept.into_iter().map(|design| name(design)).collect()),
    }
}

pub(super) struct Checks<'a> {
    sources: &'a [String],
    begins_with_folder: bool,
    /// For each layout, a number that is equal for the same levels in any order.
    option_sets: Vec<u32>,
    /// For each trial, whether its options are part of what identifies a vote.
    by_options: Vec<bool>,
}

impl<'a> Checks<'a> {
    pub(super) fn new(table: &VoteTable, sources: &'a [String], selection: &Selection) -> Self {
        let mut sets = HashMap::new();
        let number = |layout: &Vec<u32>| {
            let mut levels = layout.clone();
            levels.sort_unstable();
            let next = sets.len() as u32;
            *sets.entry(levels).or_insert(next)
        };
        Self {
            sources,
            begins_with_folder: selection.begins_with_folder,
            option_sets: table.layouts.iter().map(number).collect(),
            by_options: table
                .trials
                .iter()
                .map(|trial| trial.kind.identified_by_options())
                .collect(),
        }
    }

    pub(super) fn run(
        &self,
        table: &mut VoteTable,
        warnings: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        self.options(table)?;
        self.repeats(table, warnings)
    }

    fn place(&self, vote: &IndexedVote) -> String {
        format!("{}, row {}", self.sources[vote.source as usize], vote.row)
    }

    /// Equal shares are only expected of votes that all had the same options.
    fn options(&self, table: &VoteTable) -> Result<(), Problem> {
        let mut first: Vec<Option<&IndexedVote>> = vec![None; table.trials.len()];
        let mut block_levels: HashMap<&str, BTreeSet<u32>> = HashMap::new();
        // A search has new options each time.
        for vote in table
            .votes
            .iter()
            .filter(|vote| !table.trials[vote.trial as usize].kind.draws_its_levels())
        {
            let (trial, layout) = (vote.trial as usize, vote.layout as usize);
            if self.by_options[trial] {
                let levels = block_levels.entry(&table.trials[trial].block).or_default();
                levels.extend(&table.layouts[layout]);
                if levels.len() > MAX_LEVELS {
                    return Err(Problem::new(
                        self.place(vote),
                        format!("the block has more than the limit of {MAX_LEVELS} levels"),
                        "Split it, with a `block` column.",
                    ));
                }
                continue;
            }
            let earlier = *first[trial].get_or_insert(vote);
            if self.option_sets[earlier.layout as usize] != self.option_sets[layout] {
                let options = |vote: &IndexedVote| {
                    let levels: Vec<String> = table.layouts[vote.layout as usize]
                        .iter()
                        .map(|&level| table.levels[level as usize].to_string())
                        .collect();
                    quoted(&levels.join("|"))
                };
                let cause = format!(
                    "the options are {}, but {} offers {} in the same block and condition",
                    options(vote),
                    self.place(earlier),
                    options(earlier)
                );
                let next_step = "Correct the one that is mistyped. If both are right, give each set of options its own `block` or `condition`, or for pairs set `kind` to pair.";
                return Err(Problem::new(self.place(vote), cause, next_step));
            }
        }
        Ok(())
    }

    /// A vote that two inputs hold counts once. Any other repeat is a mistake.
    fn repeats(&self, table: &mut VoteTable, warnings: &mut Vec<Problem>) -> Result<(), Problem> {
        // An older export has no clips, and its votes must still be known as copies.
        let mut by_clip = vec![true; table.trials.len()];
        for vote in table.votes.iter().filter(|vote| vote.clip.is_none()) {
            by_clip[vote.trial as usize] = false;
        }
        // A pair shown again with its sides swapped is another trial, and so is another clip.
        let identity = |vote: &IndexedVote| {
            (
                vote.participant,
                vote.trial,
                vote.repeat,
                self.by_options[vote.trial as usize].then_some(vote.layout),
                vote.clip.filter(|_| by_clip[vote.trial as usize]),
            )
        };
        table
            .votes
            .sort_unstable_by_key(|vote| (identity(vote), vote.source, vote.row));
        for [first, second] in table
            .votes
            .array_windows()
            .filter(|[a, b]| identity(a) == identity(b))
        {
            let same_time = first
                .response_ms
                .zip(second.response_ms)
                .is_none_or(|(a, b)| (a - b).abs() <= 1.0);
            let is_copy = (first.layout, first.position, first.point())
                == (second.layout, second.position, second.point())
                && same_time;
            if first.source != second.source && is_copy {
                continue;
            }
            let trial = &table.trials[first.trial as usize];
            let name = format!("{} {}", trial.block, trial.condition.text());
            let who = quoted(&table.participants[first.participant as usize].id);
            let cause = format!(
                "a repeated vote: {who} already answered {} at {}",
                quoted(name.trim_end()),
                self.place(first)
            );
            let next_step = if first.source == second.source {
                "Remove the duplicate. If the trial was shown twice, number the showings in a `repeat` column."
            } else {
                "The answers differ, so two people may share this id. Give one of them another. If each file is one person, add: --participant-per-file"
            };
            return Err(Problem::new(self.place(second), cause, next_step));
        }
        let before = table.votes.len();
        table.votes.dedup_by(|copy, first| {
            let is_copy = identity(copy) == identity(first);
            if is_copy {
                first.clip = first.clip.or(copy.clip);
            }
            if is_copy && !(self.begins_with_folder && first.source == 0) {
                first.screening = screening_of_copies(first.screening, copy.screening);
            }
            is_copy
        });
        if table.votes.len() < before {
            let cause = format!(
                "{} votes are copies of votes in another input, and count once",
                before - table.votes.len()
            );
            warnings.push(Problem::new(
                self.sources.join(", "),
                cause,
                "If they are other people's votes, give those people ids of their own.",
            ));
        }
        Ok(())
    }
}

/// Exports of two dates may disagree, as when someone has finished since. The rules then decide anew.
fn screening_of_copies(first: Screening, second: Screening) -> Screening {
    let by_hand = Screening::Excluded(Exclusion::ByHand);
    if [first, second].contains(&by_hand) {
        by_hand
    } else if first == second {
        first
    } else {
        Screening::Unscreened
    }
}
