//! How each kind of trial is worded.

pub(crate) mod choice;
mod clips;
pub(crate) mod contrast;
mod detect;
mod pair;
pub(crate) mod rating;
pub(crate) mod real_or_not;
pub(crate) mod yes_no;

use std::collections::BTreeSet;

use shoal_analysis::clips::ClipResult;
use shoal_analysis::conclusion::{Conclusion, Preference};
use shoal_analysis::kinds::{BlockResults, KindAnalysis};
use shoal_analysis::votes::Tests;
use shoal_analysis::{Alpha, Estimate, Kind, with_analysis};
use shoal_document::{Chart, Item};

use crate::figure::{self, MAX_PANELS};
use crate::names::NameWords;
use crate::paper::Paper;
use crate::references::References;

/// A longer scale gets no column or colour for each point.
const MAX_POINTS_SHOWN: usize = 11;

pub(crate) trait KindWords: KindAnalysis {
    const WORDS: Words;
    /// Whether a clip's own result is on the scale of the figure.
    const PLOTS_CLIPS: bool = true;

    /// The statistics behind a conclusion about these results, as sentences.
    fn details(&self, found: &Conclusion, alpha: Alpha) -> Vec<String>;

    /// These results as one panel of a figure. It picks its own from all the study's `clips`.
    fn panel(&self, clips: &[ClipResult]) -> Chart;

    /// What a caption must add to the legend of such panels.
    fn marks(_shown: &[&Self]) -> String {
        String::new()
    }

    /// Adds a block's tables to the appendices. `overall` is its pooled results, or else its last.
    fn write_tables(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper);

    /// The sentences that say how these blocks were analysed.
    fn methods(blocks: &[BlockResults<Self>], references: &References) -> Vec<String>;
}

/// What the parts of a report that serve every kind need to say about one.
pub(crate) struct Words {
    /// What it estimates of each level, as in "share of votes (%)".
    pub(crate) measure: &'static str,
    /// What a difference in that is counted in.
    pub(crate) unit: &'static str,
    /// It turns an estimate into that unit.
    pub(crate) factor: f64,
    pub(crate) decimals: usize,
    /// It goes before a level to name that level's score in a trend.
    pub(crate) score: &'static str,
    /// What a clip's own result is.
    pub(crate) clip_measure: &'static str,
    /// Writes that, or a conclusion's estimate.
    pub(crate) show: fn(f64) -> String,
    /// Writes the estimate of one level against another.
    pub(crate) show_gap: fn(f64) -> String,
    /// It follows a margin's number.
    pub(crate) margin_unit: &'static str,
    /// What a margin among the levels is measured from, unless that is another level.
    pub(crate) margin_from: &'static str,
    /// Says that this level beat all the others.
    pub(crate) won: fn(&str) -> String,
    /// Says that the first level beat the second.
    pub(crate) beat: fn(&str, &str) -> String,
    /// Says that the levels differed.
    pub(crate) differed: &'static str,
    /// The highest level's result. It goes on from "with".
    pub(crate) standing: fn(Estimate, &Preference, Alpha) -> String,
    /// Says how the first level did against the second.
    pub(crate) gap: fn(&str, &str, Estimate, Alpha) -> String,
}

/// None for a search, and for examples.
pub(crate) fn words(kind: Kind) -> Option<Words> {
    with_analysis!(kind, K => K::WORDS)
}

/// For a figure of these results.
pub(crate) fn caption<K: KindWords>(shown: &[&K], clips: &[ClipResult], alpha: Alpha) -> String {
    let has_clips = shown
        .iter()
        .any(|found| figure::clips_of(found.name(), clips).next().is_some());
    let dots = if has_clips && K::PLOTS_CLIPS {
        " Each pale dot is one clip."
    } else {
        ""
    };
    format!(
        "Bars are {} confidence intervals (CI).{}{dots}",
        crate::number::exact_percent(alpha.confidence()),
        K::marks(shown)
    )
}

/// Adds every block's figure, tables and methods. The first screen has a figure of the blocks in `shown`.
pub(crate) fn write(tests: &Tests, shown: &BTreeSet<&str>, paper: &mut Paper) {
    for kind in Kind::ALL {
        with_analysis!(kind, K => write_blocks(&K::blocks(&tests.blocks).list, tests, shown, paper));
    }
}

fn write_blocks<K: KindWords>(
    blocks: &[BlockResults<K>],
    tests: &Tests,
    shown: &BTreeSet<&str>,
    paper: &mut Paper,
) {
    let (alpha, main) = (
        paper.alpha,
        BTreeSet::from_iter(tests.conclusions.main.iter().map(|found| &found.name.block)),
    );
    for block in blocks {
        let Some(overall) = block.each.last() else {
            continue;
        };
        let id = &overall.name().block;
        let is_new = block.each.len() > 1 || !shown.contains(id.as_str());
        let chart = is_new
            .then(|| figure_of_block(&block.each, &tests.clips, alpha))
            .flatten();
        let tables = (block.each.iter()).filter_map(|found| {
            clips::table(
                &Vec::from_iter(figure::clips_of(found.name(), &tests.clips)),
                &K::WORDS,
            )
        });
        let section = if main.contains(id) {
            &mut paper.results
        } else {
            &mut paper.exploratory
        };
        section.extend(
            chart
                .map(Item::from)
                .into_iter()
                .chain(tables.map(Item::from)),
        );
        K::write_tables(block, overall, paper);
    }
    if !blocks.is_empty() {
        let mut sentences = K::methods(blocks, &paper.references);
        sentences.extend(contrast::methods(blocks));
        paper.methods.push(sentences);
    }
}

/// `each` are the conditions, and then the pooled one if there is one.
fn figure_of_block<K: KindWords>(each: &[K], clips: &[ClipResult], alpha: Alpha) -> Option<Chart> {
    let last = each.last()?;
    let (shown, note) = match each.len() {
        ..=MAX_PANELS => (each, String::new()),
        all if last.name().is_pooled() => (
            &each[all - 1..],
            format!(" The {} conditions are pooled.", all - 1),
        ),
        all => (
            &each[..MAX_PANELS],
            format!(" These are the first {MAX_PANELS} of {all} conditions."),
        ),
    };
    let mut panels: Vec<Chart> = shown.iter().map(|found| found.panel(clips)).collect();
    let caption = caption(&Vec::from_iter(shown), clips, alpha);
    if let [only] = &mut panels[..] {
        only.title.clear();
    }
    Some(Chart::of_panels(last.name().block_title(), panels).captioned(format!("{caption}{note}")))
}
