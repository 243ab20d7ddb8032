//! How each kind of trial is analysed. A search has no levels, and is analysed in [`crate::search`].

pub mod choice;
mod conditions;
pub mod detect;
pub mod pair;
pub mod rating;
pub mod real_or_not;
pub mod yes_no;

use rayon::prelude::*;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use shoal_stats::participants::{LevelFit, condition_score_test};
use shoal_stats::{Error, Interval, PValue, Test};
use shoal_votes::{Kind, Level};

pub(crate) use self::conditions::{over_clips, sides};
use crate::alpha::Alpha;
use crate::blocks::{Answer, Block, Trial};
use crate::context::Context;
use crate::contrast::{Contrast, Score, Scores};
use crate::estimate::{self, Estimate};
use crate::json::AnyTest;
use crate::lead::Lead;
use crate::name::Name;
use crate::table::IndexedVote;

/// Evaluates an expression with a name for the [`KindAnalysis`] of a kind. It gives `None` for a search,
/// and for examples, which have no votes.
#[macro_export]
macro_rules! with_analysis {
    ($kind:expr, $analysis:ident => $body:expr) => {{
        use $crate::kinds::{choice, detect, pair, rating, real_or_not, yes_no};
        match $kind {
            $crate::Kind::Choice => Some({
                type $analysis = choice::Tally;
                $body
            }),
            $crate::Kind::Rating => Some({
                type $analysis = rating::Rated;
                $body
            }),
            $crate::Kind::Pair => Some({
                type $analysis = pair::Scaled;
                $body
            }),
            $crate::Kind::Detect => Some({
                type $analysis = detect::Detections;
                $body
            }),
            $crate::Kind::YesNo => Some({
                type $analysis = yes_no::YesShares;
                $body
            }),
            $crate::Kind::RealOrNot => Some({
                type $analysis = real_or_not::Sensitivities;
                $body
            }),
            $crate::Kind::Search | $crate::Kind::Watch => None,
        }
    }};
}

/// What a kind of trial finds under one condition or under all, and how it gets there.
pub trait KindAnalysis: Sized + Send + Sync {
    const KIND: Kind;
    /// Starts the JSON keys of its comparisons of conditions.
    const JSON_PREFIX: &str;
    /// Whether a crossed setting gets a test of its own even when it is the only one.
    const TESTS_EACH_SETTING: bool = false;
    /// What [`Self::difference`] is between levels that are alike.
    const NO_DIFFERENCE: f64 = 0.0;
    /// It turns a score into the unit that is reported, such as a percentage.
    const SCORE_FACTOR: f64;
    /// What it finds about a block as a whole.
    type OfBlock: Send + Sync;

    /// Where its results are kept.
    fn blocks(all: &AllBlocks) -> &Blocks<Self>;

    /// Changes a trial before anything is computed from it.
    fn prepare(_trial: &mut Trial) {}

    fn new(trial: &Trial, context: &Context<'_>) -> Result<Self, Error>;

    fn name(&self) -> &Name;

    /// Compares the conditions. `each` is empty for a block that pools its other keys.
    fn contrast(block: &Block, _each: &[Self], context: &Context<'_>) -> Option<Contrast> {
        conditions::contrast::<Self>(block, context)
    }

    /// Whether conditions that differ have such different winners that none can be named for all.
    fn conditions_disagree(each: &[Self], alpha: Alpha) -> bool;

    /// Looks at the whole block, which may change what holds under each condition.
    fn of_block(
        block: &Block,
        each: &mut [Self],
        conditions_disagree: bool,
        context: &Context<'_>,
    ) -> Self::OfBlock;

    /// Fills in the JSON's `p_holm`, which corrects among the like tests of these blocks.
    fn correct(family: &mut [BlockResults<Self>]);

    /// The levels' values in some of a trial's answers, over people and clips. By default they are shares.
    fn fit(trial: &Trial, answers: &[Answer]) -> Result<LevelFit, Error> {
        let hits = answers.iter().flat_map(|answer| {
            let scores = Self::scores_of(*answer, trial.levels.len()).into_iter();
            scores.map(|(level, score)| {
                (
                    answer.source(),
                    level.into(),
                    trial.modelled_place(answer, level),
                    score > 0.5,
                )
            })
        });
        LevelFit::of_shares(trial.levels.len(), trial.modelled_places(), hits)
    }

    /// The fits by which to compare any two levels.
    fn fits(trial: &Trial) -> Fits {
        Fits([
            Self::fit_without_clips(trial),
            Self::fit(trial, &trial.answers).ok(),
        ])
    }

    /// None unless the trial has both shared clips and many answers about none.
    fn fit_without_clips(trial: &Trial) -> Option<LevelFit> {
        let answers = trial
            .answers
            .iter()
            .filter(|answer| trial.shares_clips && answer.clip.is_none());
        let answers = Vec::from_iter(answers.copied());
        (5 * answers.len() >= trial.answers.len()).then(|| Self::fit(trial, &answers).ok())?
    }

    /// Whether the levels of each set differ in `fit`, or else clearly do among the answers about no clip.
    fn test_of_levels(trial: &Trial, fit: &LevelFit, sets: &[Vec<usize>]) -> Option<AnyTest> {
        let overall = fit.test_equal(sets).ok()?;
        let without_clips =
            Self::fit_without_clips(trial).and_then(|fit| fit.test_equal(sets).ok());
        Some(
            without_clips
                .map_or(overall, |other| overall.either(other))
                .into(),
        )
    }

    /// How often each level beat each other, if levels meet in twos.
    fn wins(_trial: &Trial) -> Option<Vec<Vec<u64>>> {
        None
    }

    /// The score that a level gets by chance among so many levels, if there is one.
    fn chance(levels: usize) -> Option<f64>;

    /// How a level does against a rival, in the unit that is reported.
    fn difference(fit: &LevelFit, level: usize, rival: usize, alpha: Alpha) -> Estimate {
        Estimate::of_difference(fit, level, rival, alpha)
    }

    /// Adds its lists to the JSON, unless [`AllBlocks`] joins them with another kind's.
    fn serialize_lists<M: SerializeMap>(
        _blocks: &Blocks<Self>,
        _json: &mut M,
    ) -> Result<(), M::Error> {
        Ok(())
    }

    /// What some of a trial's answers say about each level but a real one. Conditions and groups are compared by it.
    fn estimates(trial: &Trial, answers: &[Answer], context: &Context<'_>)
    -> Vec<Option<Estimate>>;

    /// Permutes whole participants between groups.
    fn group_test(
        trial: &Trial,
        group_of: &dyn Fn(usize) -> usize,
        context: &Context<'_>,
    ) -> Result<Test, Error> {
        rating::ratings(trial, &trial.answers)?.group_test(group_of, &context.resampling)
    }

    /// The level at which half of these answers are yes, for a kind that has one.
    fn threshold_of(
        _trial: &Trial,
        _answers: &[Answer],
        _: &Context<'_>,
    ) -> Option<shoal_stats::Interval> {
        None
    }

    /// The score that one answer gives each level that it bears on, of so many levels.
    fn scores_of(answer: Answer, levels: usize) -> impl IntoIterator<Item = (u8, f64)>;

    /// Permutes the conditions within each participant.
    fn condition_test(
        pooled: &Trial,
        conditions: usize,
        context: &Context<'_>,
    ) -> Result<Test, Error> {
        let scores = all_scores::<Self>(pooled)
            .map(|(answer, level, score)| (answer.who(), answer.condition.into(), level, score));
        condition_score_test(conditions, pooled.levels.len(), scores, &context.resampling)
    }

    /// Whether so many sides differ, by a fit that has a value for each level on each side.
    fn test_of_sides(trial: &Trial, fit: &LevelFit, sides: usize) -> Option<PValue> {
        let of_level = |level: usize| Vec::from_iter(level * sides..(level + 1) * sides);
        let sets = Vec::from_iter((0..trial.levels.len()).map(of_level));
        Some(fit.test_equal(&sets).ok()?.p)
    }

    /// What is tested for a trend with a question's numeric answer.
    fn scores(trial: &Trial) -> Scores {
        scores_by_level::<Self>(trial)
    }

    /// All that would be zero if the levels were alike, in the unit of the fit. None if one has no interval.
    fn departures(trial: &Trial, context: &Context<'_>) -> Option<Vec<Interval>> {
        let levels = Vec::from_iter(0..trial.levels.len());
        let fit = Self::fit(trial, &trial.answers).ok()?;
        fit.differences(&levels, context.alpha.confidence()).ok()
    }

    /// A difference in the unit of the estimates as a share, which is what a margin is.
    fn as_share(trial: &Trial, difference: f64) -> Option<f64>;

    /// What the answers to a question about a trial are grouped by.
    fn outcome_of_vote(chosen: Level, vote: &IndexedVote) -> Option<Level> {
        Some(if vote.is_tie() {
            Level::plain("tie")
        } else {
            chosen
        })
    }
}

/// That of the answers about no clip, and that of all.
pub struct Fits([Option<LevelFit>; 2]);

impl Fits {
    /// Trials that show no clip need no allowance for the few clips of others.
    pub(crate) fn between(&self, level: usize, rival: usize) -> Option<&LevelFit> {
        (self.0.iter().flatten()).find(|fit| fit.can_compare(level, rival))
    }
}

/// Each answer, with a level that it bears on and the score that it gives that level.
fn all_scores<K: KindAnalysis>(trial: &Trial) -> impl Iterator<Item = (Answer, usize, f64)> {
    trial.answers.iter().flat_map(|&answer| {
        let scores = K::scores_of(answer, trial.levels.len()).into_iter();
        scores.map(move |(level, score)| (answer, level.into(), score))
    })
}

/// Each level's value in some of a trial's answers, over people and clips, and within the `possible` ones.
fn estimates_of_fit<K: KindAnalysis>(
    trial: &Trial,
    answers: &[Answer],
    alpha: Alpha,
    possible: (f64, f64),
) -> Vec<Option<Estimate>> {
    K::fit(trial, answers).map_or(vec![None; trial.levels.len()], |fit| {
        estimate::all_of_fit(&fit, alpha, possible)
    })
}

fn scores_by_level<K: KindAnalysis>(trial: &Trial) -> Scores {
    let levels = trial.levels.iter().cloned().map(Score::Level);
    let scaled =
        |(answer, level, score): (Answer, _, f64)| (answer.who(), level, K::SCORE_FACTOR * score);
    (
        levels.collect(),
        all_scores::<K>(trial).map(scaled).collect(),
    )
}

/// What is found in one block.
pub struct BlockResults<K: KindAnalysis> {
    /// Each condition's results, then the pooled ones if the conditions can be added up.
    pub each: Vec<K>,
    pub contrast: Option<Contrast>,
    /// Where several settings are crossed, the contrast by each of them.
    pub by_setting: Vec<Contrast>,
    pub conditions_disagree: bool,
    pub of_block: K::OfBlock,
}

fn under_each_condition<K: KindAnalysis>(block: &Block, context: &Context<'_>) -> Vec<K> {
    // The readers let through only trials that can be analysed.
    let analyse = |trial| K::new(trial, context).ok();
    block.all().into_par_iter().filter_map(analyse).collect()
}

impl<K: KindAnalysis> BlockResults<K> {
    fn new(block: &Block, context: &Context<'_>) -> Self {
        let mut each = under_each_condition(block, context);
        let contrast = K::contrast(block, &each, context);
        let conditions_disagree = contrast.as_ref().is_some_and(|contrast| {
            contrast.differs(context.alpha) && K::conditions_disagree(&each, context.alpha)
        });
        let by_key = block.by_each_key().into_iter();
        Self {
            of_block: K::of_block(block, &mut each, conditions_disagree, context),
            by_setting: by_key
                .filter_map(|by_key| K::contrast(&by_key, &[], context))
                .collect(),
            each,
            contrast,
            conditions_disagree,
        }
    }

    pub fn pooled(&self) -> Option<&K> {
        self.each.last().filter(|last| last.name().is_pooled())
    }

    pub fn conditions(&self) -> &[K] {
        &self.each[..self.each.len() - usize::from(self.pooled().is_some())]
    }

    /// The results under one condition, or under all.
    pub fn under(&self, name: &Name) -> Option<&K> {
        self.each
            .iter()
            .find(|found| found.name().condition == name.condition)
    }

    pub fn contrasts(&self) -> impl Iterator<Item = &Contrast> {
        self.contrast.iter().chain(&self.by_setting)
    }
}

/// The results under each condition of a family of blocks, with no pooled ones.
fn unpooled<K: KindAnalysis>(family: &mut [BlockResults<K>]) -> impl Iterator<Item = &mut K> {
    let all = family.iter_mut().flat_map(|block| &mut block.each);
    all.filter(|results| !results.name().is_pooled())
}

/// Whether any of the leads has a clear winner other than the `leader` over all conditions.
fn has_other_winner<'a>(
    leads: impl Iterator<Item = &'a Lead>,
    leader: Option<&Level>,
    alpha: Alpha,
) -> bool {
    leads
        .filter_map(|lead| lead.clear_winner(alpha))
        .any(|winner| Some(winner) != leader)
}

/// All the blocks of one kind.
pub struct Blocks<K: KindAnalysis> {
    pub list: Vec<BlockResults<K>>,
}

impl<K: KindAnalysis> Blocks<K> {
    fn new(blocks: &[Block], context: &Context<'_>) -> Self {
        let own = blocks.par_iter().filter(|block| block.kind == K::KIND);
        let mut list: Vec<_> = own.map(|block| BlockResults::new(block, context)).collect();
        K::correct(&mut list);
        Contrast::adjust(list.iter_mut().flat_map(|block| &mut block.contrast));
        Contrast::adjust(list.iter_mut().flat_map(|block| &mut block.by_setting));
        Self { list }
    }

    /// The block with this id.
    pub fn find(&self, id: &str) -> Option<&BlockResults<K>> {
        (self.list.iter()).find(|block| {
            block
                .each
                .first()
                .is_some_and(|found| found.name().block == id)
        })
    }

    /// Every block's results under each condition and under all.
    pub fn each(&self) -> Vec<&K> {
        self.list.iter().flat_map(|block| &block.each).collect()
    }

    /// The two lists of contrasts in the JSON, each with its key.
    pub fn contrast_lists(&self) -> [(String, Vec<&Contrast>); 2] {
        let overall = self.list.iter().flat_map(|block| &block.contrast);
        let by_setting = self.list.iter().flat_map(|block| &block.by_setting);
        [
            (format!("{}dependence", K::JSON_PREFIX), overall.collect()),
            (
                format!("{}dependence_by_setting", K::JSON_PREFIX),
                by_setting.collect(),
            ),
        ]
    }

    fn serialize_into<M: SerializeMap>(&self, json: &mut M) -> Result<(), M::Error> {
        K::serialize_lists(self, json)?;
        for (key, contrasts) in self.contrast_lists() {
            json.serialize_entry(&key, &contrasts)?;
        }
        Ok(())
    }
}

/// The blocks of every kind that has levels.
pub struct AllBlocks {
    pub choices: Blocks<choice::Tally>,
    pub ratings: Blocks<rating::Rated>,
    pub pairs: Blocks<pair::Scaled>,
    pub detections: Blocks<detect::Detections>,
    pub yes_shares: Blocks<yes_no::YesShares>,
    pub sensitivities: Blocks<real_or_not::Sensitivities>,
}

impl Serialize for AllBlocks {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut json = out.serialize_map(None)?;
        for kind in Kind::ALL {
            with_analysis!(kind, K => K::blocks(self).serialize_into(&mut json)).transpose()?;
        }
        real_or_not::serialize_yes_no(self, &mut json)?;
        json.end()
    }
}

impl AllBlocks {
    pub(crate) fn new(blocks: &[Block], context: &Context<'_>) -> Self {
        Self {
            choices: Blocks::new(blocks, context),
            ratings: Blocks::new(blocks, context),
            pairs: Blocks::new(blocks, context),
            detections: Blocks::new(blocks, context),
            yes_shares: Blocks::new(blocks, context),
            sensitivities: Blocks::new(blocks, context),
        }
    }
}

/// Decides what each block's tests must allow for.
pub(crate) fn prepare(blocks: &mut [Block]) {
    blocks.par_iter_mut().for_each(|block| {
        with_analysis!(block.kind, K => block.trials.iter_mut().chain(&mut block.pooled).for_each(K::prepare));
        with_analysis!(block.kind, K => block.model_places(|trial| {
            K::fit(trial, &trial.answers).is_ok_and(|fit| fit.separates_places())
        }));
    });
}
