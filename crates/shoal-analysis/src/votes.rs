//! The analysis of a perceptual study, from the exclusions to the tests.

use serde::Serialize;
use shoal_votes::CountTable;

use crate::adherence::Adherence;
use crate::alpha::Alpha;
use crate::blocks::{self, Block};
use crate::conclusion::Conclusion;
use crate::context::{Context, Options};
use crate::contrast::Contrast;
use crate::equivalence::Equivalence;
use crate::exclusions::{Excluded, Rules};
use crate::flow::Flow;
use crate::groups;
use crate::kinds::AllBlocks;
use crate::quality::Quality;
use crate::sample::Sample;
use crate::search::{ByQuestion, Searches};
use crate::split::Split;
pub use crate::split::{MAX_GROUPS, TooManyGroups};
use crate::study::Study;
use crate::table::{StudyColumns, VoteTable};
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
    pub blocks: AllBlocks,
    #[serde(flatten)]
    pub searches: Searches,
    /// It has one entry at most, for a primary block with a margin.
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
}

impl Tests {
    fn of_blocks(blocks: AllBlocks) -> Self {
        Self {
            blocks,
            searches: Searches::default(),
            equivalence: Vec::new(),
            by: Vec::new(),
            searches_by: Vec::new(),
        }
    }

    /// `margin` is for the primary block's test of equivalence.
    fn new(
        table: &VoteTable,
        blocks: &[Block],
        split: Option<&Split>,
        primary: Option<&str>,
        margin: Option<f64>,
        context: &Context<'_>,
    ) -> Self {
        let equivalence = (primary.zip(margin))
            .and_then(|(id, margin)| Equivalence::new(id, blocks, table, margin, context));
        let by_question = |block| ByQuestion::new(table, block, split?, context);
        Self {
            blocks: AllBlocks::new(blocks, primary, context),
            searches: Searches::new(table, primary, context),
            equivalence: Vec::from_iter(equivalence),
            by: split.map_or(Vec::new(), |split| groups::compare(blocks, split, context)),
            searches_by: table.blocks().into_iter().filter_map(by_question).collect(),
        }
    }

    fn conclusions(&self, alpha: Alpha) -> Vec<Conclusion> {
        let of_family = |is_primary| {
            let searches = self.searches.family(is_primary);
            (self.blocks.conclusions(is_primary, alpha).into_iter())
                .chain(searches.flat_map(move |search| search.conclusions(alpha)))
        };
        of_family(true)
            .chain(self.equivalence.iter().map(Equivalence::conclusion))
            .chain(of_family(false))
            .chain(self.by.iter().map(|contrast| contrast.conclusion(alpha)))
            .chain(self.searches_by.iter().map(|by| by.conclusion(alpha)))
            .collect()
    }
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
    let (primary, margin) = (adherence.primary(), options.margin.or(adherence.margin));
    let blocks = blocks::of_votes(&table);
    let context = Context {
        has_people: table.has_people,
        questions: &study.questions,
        margin: margin.or(replacement.and_then(|file| file.plan.margin)),
        ..Context::new(&blocks, options, &table.study)
    };
    quality.test_positions(&table, &context);
    let split = Split::of(&table, &context).map_err(Refusal::TooManyGroups)?;
    let tests = Tests::new(&table, &blocks, split.as_ref(), primary, margin, &context);
    excluded.try_including(&table, &tests.conclusions(context.alpha), |table| {
        let blocks = blocks::of_votes(table);
        let context = context.for_blocks(&blocks, options);
        let split = Split::of(table, &context).ok().flatten();
        Tests::new(table, &blocks, split.as_ref(), primary, margin, &context)
            .conclusions(context.alpha)
    });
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
    let (blocks, columns) = (blocks::of_counts(table), StudyColumns::default());
    let context = Context::new(&blocks, options, &columns);
    VoteResults {
        sample: Sample::of_counts(&blocks),
        tests: Tests::of_blocks(AllBlocks::new(&blocks, None, &context)),
        participation: None,
        seed: context.resampling.seed(),
        resamples: context.resampling.resamples(),
    }
}
