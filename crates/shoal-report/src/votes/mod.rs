//! The analysis of a perceptual study. Each kind of analysis has one module, named in [`module`].

mod blocks;
mod choice;
mod contrast;
mod exclusions;
mod groups;
mod holm;
mod overview;
mod pair;
mod procedure;
mod quality;
mod rating;

use shoal_base::Problem;
use shoal_stats::Resampling;
use shoal_study::experiment::Experiment;
use shoal_study::kinds::{self, Kind};
use shoal_study::results::Results;
use shoal_study::tables::{CountTable, VoteTable};

use self::blocks::Block;
use self::contrast::Measure;
use self::exclusions::Excluded;
use self::overview::Overview;
use self::procedure::Collection;
use crate::analysis::{Alpha, Analysis, Options, Part};

/// With more tables than this, resampling is kept for the smallest samples.
const MANY_TABLES: usize = 50;

/// How one kind of answer is analysed.
struct Module {
    /// Given all the blocks of its kind, which may be none.
    analyse: fn(&[&Block], &Context<'_>) -> Box<dyn Part>,
    /// What conditions and groups are compared by.
    measure: &'static Measure,
}

fn module(analysis: kinds::Analysis) -> Module {
    match analysis {
        kinds::Analysis::GoodnessOfFit => Module {
            analyse: choice::analyse,
            measure: &choice::MEASURE,
        },
        kinds::Analysis::Ratings => Module {
            analyse: rating::analyse,
            measure: &rating::MEASURE,
        },
        kinds::Analysis::PairedComparison => Module {
            analyse: pair::analyse,
            measure: &pair::MEASURE,
        },
    }
}

/// What every analysis is given.
struct Context<'a> {
    alpha: Alpha,
    resampling: Resampling,
    /// The study as it was shown, when the input is a results folder.
    experiment: Option<&'a Experiment>,
}

impl<'a> Context<'a> {
    fn new(blocks: &[Block], options: &Options, experiment: Option<&'a Experiment>) -> Self {
        let mut resampling = options.resampling();
        if blocks.iter().map(|block| block.trials.len()).sum::<usize>() > MANY_TABLES {
            resampling = resampling.with_large_sample_above(50);
        }
        Self {
            alpha: Alpha(options.alpha),
            resampling,
            experiment,
        }
    }

    fn analyse_blocks(&self, blocks: &[Block]) -> Vec<Box<dyn Part>> {
        let mut analyses = Vec::new();
        for analysis in Kind::ALL.map(Kind::analysis) {
            if !analyses.contains(&analysis) {
                analyses.push(analysis);
            }
        }
        let run = |analysis| {
            let own: Vec<&Block> = blocks
                .iter()
                .filter(|block| block.kind.analysis() == analysis)
                .collect();
            (module(analysis).analyse)(&own, self)
        };
        analyses.into_iter().map(run).collect()
    }
}

/// Analyses each participant's votes. `inputs` names them in messages.
pub(crate) fn analyse(
    inputs: &str,
    mut table: VoteTable,
    results: Option<&Results>,
    options: &Options,
) -> Result<Analysis, Problem> {
    let mut warnings = Vec::new();
    let collection = results.and_then(|results| Collection::of(results, &table));
    let replacement = options
        .experiment
        .as_deref()
        .map(Experiment::load)
        .transpose()?;
    let declared =
        match results.map(|results| results.declared_rules(&table.designs, replacement.as_ref())) {
            // With rules to stand in for them, unknown ones only make those post hoc.
            Some(Err(problem)) if replacement.is_none() => return Err(problem),
            found => found.and_then(|found| found.ok().flatten()),
        };
    if declared
        .as_ref()
        .is_some_and(|declared| declared.changed_later)
    {
        warnings.push(Problem::new(
            inputs,
            "the exclusion rules changed after the first session",
            "The first session's rules count as declared. To apply the later ones, labelled post hoc, add --experiment FILE.",
        ));
    }
    let mut quality = quality::Quality::of_all_votes(&table);
    let excluded = Excluded::apply(
        &mut table,
        declared.as_ref(),
        replacement.as_ref(),
        &mut warnings,
    );
    if table.votes.is_empty() {
        return Err(Problem::new(
            inputs,
            format!("the exclusion rules leave no votes: {}", excluded.summary()),
            "Collect more, or apply other rules with --experiment FILE.",
        ));
    }

    let blocks = blocks::of_votes(&table);
    let experiment = collection.as_ref().map(|collection| &collection.experiment);
    let context = Context::new(&blocks, options, experiment);
    quality.test_positions(&table, &context);
    let mut parts: Vec<Box<dyn Part>> = vec![Box::new(Overview::of_votes(
        &table,
        &blocks,
        collection.as_ref(),
        &context,
    ))];
    let analysed = context.analyse_blocks(&blocks);
    let groups = groups::analyse(inputs, &table, &blocks, &context)?;
    parts.push(Box::new(excluded));
    parts.extend(analysed);
    parts.extend([
        Box::new(groups) as Box<dyn Part>,
        Box::new(quality),
        Box::new(overview::Reproducibility::of(&context)),
    ]);
    let title = match (experiment, &table.studies[..]) {
        (Some(experiment), _) => experiment.study.title.clone(),
        (None, [study]) => format!("Results of {study}"),
        _ => "Results of the vote".into(),
    };
    Ok(Analysis {
        title,
        simulated: table.simulated,
        alpha: context.alpha,
        parts,
        warnings,
        declared_exclusions: declared.map(|declared| declared.rules),
    })
}

/// Analyses totals.
pub(crate) fn analyse_counts(table: CountTable, options: &Options) -> Analysis {
    let simulated = table.simulated;
    let blocks = blocks::of_counts(table);
    let context = Context::new(&blocks, options, None);
    let mut parts: Vec<Box<dyn Part>> = vec![Box::new(Overview::of_counts(&blocks, simulated))];
    parts.extend(context.analyse_blocks(&blocks));
    parts.push(Box::new(overview::Reproducibility::of(&context)));
    Analysis {
        title: "Results of the vote".into(),
        simulated,
        alpha: context.alpha,
        parts,
        warnings: Vec::new(),
        declared_exclusions: None,
    }
}
