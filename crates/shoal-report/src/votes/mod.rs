//! The analysis of a perceptual study. Each kind of trial has one module, named in [`module`].

mod adherence;
mod blocks;
mod choice;
mod contrast;
pub(crate) mod dataset;
mod detect;
mod emphasis;
mod equivalence;
mod exclusions;
mod figure;
mod flow;
mod groups;
mod holm;
mod labels;
mod lead;
mod measures;
mod media;
mod models;
mod name;
mod overview;
mod pair;
pub(crate) mod preregistration;
mod procedure;
mod prose;
mod quality;
mod questions;
mod rating;
mod search;
mod settings;
mod split;
mod stimuli;
mod trend;
mod venues;

use shoal_base::Problem;
use shoal_session::{Kind, Question};
use shoal_stats::Resampling;
use shoal_store::results::Results;
use shoal_study::experiment::Experiment;
use shoal_tables::{Condition, CountTable};

use self::adherence::Adherence;
use self::blocks::Block;
use self::contrast::Measure;
use self::emphasis::Marked;
use self::equivalence::Equivalence;
use self::exclusions::{Excluded, Rules};
use self::labels::Labels;
use self::overview::Overview;
use self::procedure::Collection;
use self::split::Split;
use crate::alpha::Alpha;
use crate::analysis::{Analysis, Options, Part};
use crate::conclusion::Conclusion;
use crate::votes::dataset::{StudyColumns, VoteTable};

/// With more tables than this, resampling is kept for the smallest samples.
const MANY_TABLES: usize = 50;
/// Then the tables share this many draws of a level's count, which take a few seconds.
const MAX_DRAWS: usize = 40_000_000;
/// With fewer people, no value is recommended and no level is called good or poor.
const FEWEST_PEOPLE: usize = 6;

/// How one kind of answer is analysed.
struct Module {
    /// Given all the blocks of its kind, which may be none.
    analyse: fn(&[&Block], &Context<'_>) -> Box<dyn Part>,
    /// What conditions and groups are compared by.
    measure: &'static Measure,
}

/// None for a search, which has no levels, and is analysed by [`search`].
fn module(kind: Kind) -> Option<Module> {
    Some(match kind {
        Kind::Search => return None,
        Kind::Choice => Module {
            analyse: choice::analyse,
            measure: &choice::MEASURE,
        },
        Kind::Rating => Module {
            analyse: rating::analyse,
            measure: &rating::MEASURE,
        },
        Kind::Pair => Module {
            analyse: pair::analyse,
            measure: &pair::MEASURE,
        },
        Kind::Detect => Module {
            analyse: detect::analyse,
            measure: &detect::MEASURE,
        },
    })
}

/// What every analysis is given.
struct Context<'a> {
    alpha: Alpha,
    resampling: Resampling,
    /// As they were asked, where that is known.
    questions: &'a [Question],
    /// What a folder or an export says of its study.
    columns: &'a StudyColumns,
    labels: &'a Labels,
    /// Whether what participants typed may be printed.
    typed_answers: bool,
    /// False when votes come from totals, and each has a made-up participant.
    has_people: bool,
    /// The smallest difference of interest, where one is stated.
    margin: Option<f64>,
}

fn resampling(blocks: &[Block], options: &Options) -> Resampling {
    let resampling = options.resampling();
    let trials = || blocks.iter().flat_map(|block| &block.trials);
    if trials().count() <= MANY_TABLES {
        return resampling;
    }
    let cells: usize = trials().map(|trial| trial.levels.len()).sum();
    let affordable = (MAX_DRAWS / cells).max(199) as u32;
    let resamples = options
        .resamples
        .unwrap_or(resampling.resamples().min(affordable));
    resampling
        .with_large_sample_above(50)
        .with_resamples(resamples)
}

fn conclusions(parts: &[Box<dyn Part>]) -> Vec<Conclusion> {
    parts.iter().flat_map(|part| part.conclusions()).collect()
}

impl<'a> Context<'a> {
    fn new(
        blocks: &[Block],
        options: &Options,
        columns: &'a StudyColumns,
        labels: &'a Labels,
    ) -> Self {
        Self {
            alpha: Alpha(options.alpha),
            resampling: resampling(blocks, options),
            questions: &[],
            columns,
            labels,
            typed_answers: options.typed_answers,
            has_people: true,
            margin: options.margin,
        }
    }

    fn analyse_blocks<'b>(
        &self,
        blocks: impl Iterator<Item = &'b Block> + Clone,
    ) -> Vec<Box<dyn Part>> {
        let run = |kind| {
            let own: Vec<&Block> = blocks.clone().filter(|block| block.kind == kind).collect();
            Some((module(kind)?.analyse)(&own, self))
        };
        Kind::ALL.into_iter().filter_map(run).collect()
    }

    /// A primary block comes first, and its tests are not corrected for the others'.
    fn analyse_votes(
        &self,
        table: &VoteTable,
        blocks: &[Block],
        split: Option<&Split>,
        adherence: &Adherence,
        margin: Option<f64>,
    ) -> Vec<Box<dyn Part>> {
        let analyse = |ids: &[&str]| {
            let mut parts =
                self.analyse_blocks(blocks.iter().filter(|block| ids.contains(&block.id())));
            parts.push(search::analyse(table, ids, self));
            parts
        };
        let (primary, others): (Vec<_>, Vec<_>) = table
            .blocks()
            .into_iter()
            .partition(|id| Some(*id) == adherence.primary.as_deref());
        let mut rest = analyse(&others);
        rest.push(Box::new(groups::analyse(split, blocks, self)));
        rest.push(search::compare(table, split, self));
        let Some(id) = &adherence.primary else {
            return rest;
        };
        let group = Condition::plain(table.voters().next().map_or("", |person| &person.group));
        let between = group.settings().iter().map(|one| prose::setting(&one.0));
        let (mut first, block) = (
            analyse(&primary),
            blocks.iter().find(|block| block.id() == id),
        );
        first.extend(margin.map(|margin| {
            Box::new(Equivalence::new(id, block, table, margin, self)) as Box<dyn Part>
        }));
        vec![
            Box::new(Marked {
                label: "Primary",
                leading: between.collect(),
                parts: first,
            }),
            Box::new(Marked {
                label: "Exploratory",
                leading: Vec::new(),
                parts: rest,
            }),
        ]
    }
}

/// Analyses each participant's votes. `inputs` names them in messages.
pub(crate) fn analyse(
    inputs: &str,
    mut table: VoteTable,
    results: Option<&Results>,
    replacement: Option<Experiment>,
    options: &Options,
) -> Result<Analysis, Problem> {
    let mut warnings = Vec::new();
    let replacement = replacement.map(|study| match &table.designs[..] {
        [design] => study.as_shown_in(design),
        _ => study,
    });
    let collection = results.and_then(|results| Collection::of(results, &table));
    let declared =
        match results.map(|results| results.declared_rules(&table.designs, replacement.as_ref())) {
            // With rules to stand in for them, unknown ones only make those post hoc.
            Some(Err(problem)) if replacement.is_none() => return Err(problem),
            found => found.and_then(|found| found.ok().flatten()),
        };
    if declared
        .as_ref()
        .is_some_and(|declared| !declared.later.is_empty())
    {
        warnings.push(Problem::new(
            inputs,
            "the exclusion rules changed after the first session",
            "The rules of each design's first session count as declared. To apply the later ones, labelled post hoc, add --experiment FILE.",
        ));
    }
    let experiment = collection.as_ref().map(|collection| &collection.experiment);
    let mut quality = quality::Quality::of_all_votes(&table);
    let other_rules = replacement.as_ref().map(|study| &study.exclusions);
    let rules = Rules::choose(
        &table,
        declared.as_ref(),
        other_rules,
        options.include_unfinished,
    );
    warnings.extend(exclusions::idle_rules(&table, &rules, results.is_some()));
    let mut excluded = Excluded::apply(&mut table, &rules);
    if table.votes.is_empty() {
        return Err(excluded.refusal(inputs, &table));
    }

    let listed = experiment
        .or(replacement.as_ref())
        .map(|study| study.blocks.iter().map(|block| block.id.as_str()).collect());
    let mut adherence = Adherence::of(
        &table,
        &listed.unwrap_or(table.blocks()),
        results,
        replacement.as_ref(),
        options,
    );
    adherence.depart_if(
        declared
            .as_ref()
            .is_some_and(|declared| !declared.later.is_empty()),
        "The exclusion rules changed after the first session.",
    );
    for clause in results.map(Results::changed_questions).unwrap_or_default() {
        let sentence = format!("T{}.", &clause[1..]);
        adherence.depart_if(true, &sentence);
        table.notices.push(sentence);
    }
    for sentence in excluded.departures(declared.is_some() || !table.study.rules.is_empty()) {
        adherence.depart_if(true, &sentence);
    }

    let mut blocks = blocks::of_votes(&table);
    let studies: Vec<_> = replacement
        .iter()
        .filter(|one| table.designs.iter().all(|design| *design == one.design()))
        .chain(experiment)
        .collect();
    if replacement.as_ref().is_some_and(|one| {
        !one.stimuli.is_empty() && table.designs.iter().any(|design| *design != one.design())
    }) {
        warnings.push(Problem::new(
            "--experiment",
            "this file has another design than the votes, so its labels are not used",
            "Name the file as it was when the votes were given.",
        ));
    }
    let labels = Labels::new(&table.study, &studies);
    labels.apply(&mut blocks);
    // A file's settings are only those that were shown if it has the votes' design.
    let shown = studies
        .iter()
        .copied()
        .find(|study| table.designs == [study.design()]);
    let questions = results
        .map(Results::questions)
        .or(replacement.as_ref().map(|study| study.questions.clone()))
        .unwrap_or_default();
    let margin = options.margin.or(adherence.plan.margin);
    let context = Context {
        has_people: table.has_people,
        questions: &questions,
        margin: margin.or(replacement.as_ref().and_then(|study| study.plan.margin)),
        ..Context::new(&blocks, options, &table.study, &labels)
    };
    quality.test_positions(&table, &context);
    let split = Split::of(inputs, &table, &context)?;
    table.notices.extend(split.as_ref().and_then(Split::notice));
    let mut parts: Vec<Box<dyn Part>> = vec![Box::new(Overview::of_votes(
        &table,
        &blocks,
        collection.as_ref(),
        &context,
    ))];
    parts.push(Box::new(venues::Venues::of(&table)));
    parts.push(Box::new(media::Media::of(&table)));
    let analysed = context.analyse_votes(&table, &blocks, split.as_ref(), &adherence, margin);
    excluded.try_including(&table, &conclusions(&analysed), |table| {
        let mut blocks = blocks::of_votes(table);
        labels.apply(&mut blocks);
        let context = Context {
            resampling: resampling(&blocks, options),
            ..context
        };
        let split = Split::of(inputs, table, &context).ok().flatten();
        conclusions(&context.analyse_votes(table, &blocks, split.as_ref(), &adherence, margin))
    });
    let interim = if adherence.is_interim() {
        "Interim report: "
    } else {
        ""
    };

    parts.push(Box::new(settings::Settings::of(shown, &studies)));
    let mut known = results.map(Results::designs).unwrap_or_default();
    known.retain(|(design, _)| table.designs.contains(design));
    if known.is_empty() {
        known.extend(studies.last().map(|&study| (study.design(), study)));
    }
    parts.push(Box::new(stimuli::Stimuli::of(
        &table, shown, &studies, &known,
    )));
    parts.push(Box::new(measures::Motion::of(shown, &studies)));
    parts.push(Box::new(flow::Flow::of(&table, results, &excluded)));
    parts.push(Box::new(excluded));
    parts.extend(analysed);
    parts.extend([
        Box::new(quality) as Box<dyn Part>,
        Box::new(adherence),
        Box::new(overview::Reproducibility::of(&context)),
    ]);
    let title = match (experiment, &table.studies[..]) {
        (Some(experiment), _) => experiment.study.title.clone(),
        (None, [study]) => format!("Results of {study}"),
        _ => "Results of the vote".into(),
    };
    Ok(Analysis {
        title: format!("{interim}{title}"),
        simulated: table.simulated,
        alpha: context.alpha,
        parts,
        warnings,
        declared_exclusions: declared.map(|declared| declared.first),
    })
}

/// Analyses totals.
pub(crate) fn analyse_counts(table: CountTable, options: &Options) -> Analysis {
    let simulated = table.simulated;
    let blocks = blocks::of_counts(table);
    let (columns, labels) = Default::default();
    let context = Context::new(&blocks, options, &columns, &labels);
    let mut parts: Vec<Box<dyn Part>> = vec![Box::new(Overview::of_counts(&blocks, simulated))];
    parts.extend(context.analyse_blocks(blocks.iter()));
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
