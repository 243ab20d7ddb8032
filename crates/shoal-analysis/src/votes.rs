//! The analysis of a perceptual study, from the exclusions to the tests.

use std::collections::BTreeSet;

use serde::Serialize;
use shoal_votes::{CountTable, Level, Plan};

use crate::adherence::Adherence;
use crate::blocks::{self, Block};
use crate::clips::{self, ClipResult};
use crate::conclusion::equivalence::{Equivalence, Obstacle};
use crate::conclusion::{Conclusion, Conclusions, Inquiry, Topic};
use crate::context::{Context, Options};
use crate::contrast::Contrast;
use crate::exclusions::{Excluded, Rules};
use crate::flow::Flow;
use crate::groups;
use crate::kinds::{self, AllBlocks};
use crate::quality::Quality;
use crate::sample::Sample;
use crate::search::{ByQuestion, Searches};
use crate::split::Split;
pub use crate::split::{MAX_GROUPS, TooManyGroups};
use crate::study::Study;
use crate::table::VoteTable;
use crate::venues::{Media, Online};

#[derive(Serialize)]
pub struct VoteResults {
    #[serde(flatten)]
    pub sample: Sample,
    #[serde(flatten)]
    pub tests: Tests,
    /// None for a count table.
    #[serde(flatten)]
    pub participation: Option<Participation>,
    pub seed: u64,
    pub resamples: u32,
}

/// What the votes say about the study's questions.
#[derive(Serialize)]
pub struct Tests {
    #[serde(flatten)]
    pub conclusions: Conclusions,
    pub clips: Vec<ClipResult>,
    #[serde(flatten)]
    pub blocks: AllBlocks,
    #[serde(flatten)]
    pub searches: Searches,
    /// Those of the main questions, but for detections.
    pub equivalence: Vec<Equivalence>,
    /// Each block with levels, by the answers to a question.
    pub by: Vec<Contrast>,
    pub searches_by: Vec<ByQuestion>,
}

/// Who took part and how, who is left out, and how far the plan was kept.
#[derive(Serialize)]
pub struct Participation {
    pub online: Option<Online>,
    pub media: Option<Media>,
    /// It is known only where every input is a results folder.
    pub flow: Option<Flow>,
    /// Whether the rows come from Shoal, and so state their rules.
    #[serde(skip)]
    pub is_exported: bool,
    /// The question whose groups go by numbers, because their answers may have been typed.
    #[serde(skip)]
    pub question_with_numbered_groups: Option<String>,
    pub exclusions: Excluded,
    pub quality: Quality,
    #[serde(flatten)]
    pub adherence: Adherence,
}

/// Why votes cannot be analysed.
pub enum Refusal {
    /// The exclusions leave none. If nobody has finished, `unfinished` is the number of people.
    NoVotesLeft {
        excluded: Box<Excluded>,
        unfinished: Option<usize>,
    },
    TooManyGroups(TooManyGroups),
    /// A margin was asked for, and no main question has a difference that it could apply to.
    IdleMargin,
    /// A margin was asked for, and the ends of this block's rating scale are unknown.
    MarginWithoutScale(String),
}

impl Tests {
    fn new(
        table: &VoteTable,
        blocks: &[Block],
        split: Option<&Split>,
        plan: &Plan,
        quality: &Quality,
        context: &Context<'_>,
    ) -> Self {
        let (mut results, searches) = (
            AllBlocks::new(blocks, context),
            Searches::new(table, context),
        );
        let by = split.map_or(Vec::new(), |split| groups::compare(blocks, split, context));
        let by_question = |block| ByQuestion::new(table, block, split?, context);
        let searches_by: Vec<_> = table.blocks().into_iter().filter_map(by_question).collect();
        let requested = (by.iter().map(Conclusion::of_contrast))
            .chain(searches_by.iter().map(Conclusion::of_search_by));
        let against = plan.against.as_deref().map(Level::plain);
        let clips = clips::results(blocks, &table.clips);
        let inquiry = Inquiry {
            clips: &clips,
            table,
            blocks,
            against: against.as_ref(),
            primary: &plan.primary,
            not_looking: &BTreeSet::from_iter(
                quality.not_looking.iter().map(|person| person.index),
            ),
            context,
        };
        let conclusions = inquiry.conclude(
            &results,
            &searches,
            requested.collect(),
            quality
                .position_bias
                .iter()
                .map(Conclusion::of_positions)
                .collect(),
        );
        conclusions.settle(&mut results);
        let has_no_verdict = |found: &&Conclusion| !matches!(found.topic, Topic::Detection { .. });
        let equivalence = (conclusions.main.iter().filter(has_no_verdict))
            .filter_map(|found| found.equivalence.clone());
        Self {
            equivalence: equivalence.collect(),
            conclusions,
            clips,
            blocks: results,
            searches,
            by,
            searches_by,
        }
    }

    /// A margin that was asked for must have been used.
    fn check_margin(&self) -> Result<(), Refusal> {
        let main = &self.conclusions.main;
        let lacks_scale = |found: &&Conclusion| {
            (found.equivalence.as_ref())
                .is_some_and(|test| matches!(test.obstacle, Some(Obstacle::NoScale)))
        };
        match main.iter().find(lacks_scale) {
            Some(found) => Err(Refusal::MarginWithoutScale(found.name.block.clone())),
            None if main.iter().all(|found| found.equivalence.is_none()) => {
                Err(Refusal::IdleMargin)
            }
            None => Ok(()),
        }
    }
}

fn blocks_of(table: &VoteTable) -> Vec<Block> {
    let mut blocks = blocks::of_votes(table);
    kinds::prepare(&mut blocks);
    blocks
}

pub(crate) fn analyse(
    mut table: VoteTable,
    study: &Study,
    options: &Options,
) -> Result<VoteResults, Refusal> {
    let mut quality = Quality::of_all_votes(&table);
    let replacement = study.replacement.as_ref();
    let rules = Rules::choose(
        &table,
        study.declared_rules(),
        replacement.map(|file| &file.rules),
        options.include_unfinished,
    );
    let mut excluded = Excluded::apply(&mut table, &rules, study.folder.is_some());
    if table.votes.is_empty() {
        let is_nobody_finished =
            (table.participants.iter()).all(|person| person.finished == Some(false));
        return Err(Refusal::NoVotesLeft {
            excluded: excluded.into(),
            unfinished: is_nobody_finished.then_some(table.participants.len()),
        });
    }
    let adherence = Adherence::of(&table, study, &excluded, options);
    let (plan, blocks) = (&adherence.followed, blocks_of(&table));
    let control = plan.control.as_deref().map(Level::plain);
    let context = Context {
        has_people: table.has_people,
        questions: &study.questions,
        margin: (options.margin.or(plan.margin)).or(replacement.and_then(|file| file.plan.margin)),
        control: control.as_ref(),
        ..Context::new(&blocks, options, &table.study)
    };
    quality.judge_answers(&table, &context);
    let split = Split::of(&table, &context).map_err(Refusal::TooManyGroups)?;
    let tests = Tests::new(&table, &blocks, split.as_ref(), plan, &quality, &context);
    if options.margin.is_some() {
        tests.check_margin()?;
    }
    excluded.try_including(
        &table,
        &tests.conclusions.decisive(),
        context.alpha,
        |table| {
            let (blocks, mut quality) = (blocks_of(table), Quality::default());
            let context = context.for_blocks(&blocks, options);
            quality.judge_answers(table, &context);
            Tests::new(table, &blocks, None, plan, &quality, &context)
                .conclusions
                .decisive()
        },
    );
    let folder = study.folder.as_ref().filter(|_| table.is_of_folders_alone);
    Ok(VoteResults {
        sample: Sample::of_votes(&table, &blocks, &context),
        tests,
        participation: Some(Participation {
            online: Online::of(&table),
            media: Media::of(&table),
            flow: folder.map(|folder| Flow::of(&table, folder, &excluded)),
            is_exported: !table.study.rules.is_empty(),
            question_with_numbered_groups: (split.filter(|split| split.has_numbered_groups))
                .map(|split| split.question),
            exclusions: excluded,
            quality,
            adherence,
        }),
        seed: context.resampling.seed(),
        resamples: context.resampling.resamples(),
    })
}

pub(crate) fn analyse_counts(table: CountTable, options: &Options) -> VoteResults {
    let (blocks, no_votes) = (blocks::of_counts(table), VoteTable::default());
    let context = Context::new(&blocks, options, &no_votes.study);
    VoteResults {
        sample: Sample::of_counts(&blocks),
        tests: Tests::new(
            &no_votes,
            &blocks,
            None,
            &Plan::default(),
            &Quality::default(),
            &context,
        ),
        participation: None,
        seed: context.resampling.seed(),
        resamples: context.resampling.resamples(),
    }
}
