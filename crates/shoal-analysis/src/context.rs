//! How to analyse, and what each part of an analysis is given.

use shoal_stats::Resampling;
use shoal_votes::{Level, Question};

use crate::alpha::Alpha;
use crate::blocks::Block;
use crate::table::StudyColumns;

/// With fewer people, no value is recommended and no level is called good or poor.
pub const FEWEST_PEOPLE: usize = 6;
/// With more tables than this, resampling is kept for the smallest samples.
const MANY_TABLES: usize = 50;
/// Then the tables share this many draws of a level's count, which take a few seconds.
const MAX_DRAWS: usize = 40_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub alpha: Alpha,
    /// Seeds the permutations and bootstraps.
    pub seed: u64,
    /// How many of them there are. The default is 9,999, or more for a small `alpha`.
    pub resamples: Option<u32>,
    /// Analyses those who did not finish too, whatever the rules say.
    pub include_unfinished: bool,
    /// Keeps what participants typed in the results.
    pub typed_answers: bool,
    /// The smallest difference of interest. The default is the plan's.
    pub margin: Option<f64>,
}

impl Options {
    fn resampling(&self, blocks: &[Block]) -> Resampling {
        // This is enough for a p-value to fall well below alpha.
        let enough = (100.0 / self.alpha.level)
            .clamp(10_000.0, 1_000_000.0)
            .round() as u32
            - 1;
        let resampling = Resampling::default().with_seed(self.seed);
        let trials = || blocks.iter().flat_map(|block| &block.trials);
        if trials().count() <= MANY_TABLES {
            return resampling.with_resamples(self.resamples.unwrap_or(enough));
        }
        let cells: usize = trials().map(|trial| trial.levels.len()).sum();
        let affordable = (MAX_DRAWS / cells).max(199) as u32;
        resampling
            .with_large_sample_above(50)
            .with_resamples(self.resamples.unwrap_or(enough.min(affordable)))
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(crate) alpha: Alpha,
    pub(crate) resampling: Resampling,
    /// The questions as they were asked, where that is known.
    pub(crate) questions: &'a [Question],
    /// What a folder or an export says of its study.
    pub(crate) columns: &'a StudyColumns,
    /// Whether what participants typed may be printed.
    pub(crate) typed_answers: bool,
    /// False when votes come from totals, and each has a made-up participant.
    pub(crate) has_people: bool,
    /// The smallest difference of interest, where one is stated.
    pub(crate) margin: Option<f64>,
    /// The simulation that is plainly fake.
    pub(crate) control: Option<&'a Level>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(blocks: &[Block], options: &Options, columns: &'a StudyColumns) -> Self {
        Self {
            alpha: options.alpha,
            resampling: options.resampling(blocks),
            questions: &[],
            columns,
            typed_answers: options.typed_answers,
            has_people: true,
            margin: options.margin,
            control: None,
        }
    }

    /// The same, with as many resamples as these other blocks can afford.
    pub(crate) fn for_blocks(self, blocks: &[Block], options: &Options) -> Self {
        Self {
            resampling: options.resampling(blocks),
            ..self
        }
    }
}
