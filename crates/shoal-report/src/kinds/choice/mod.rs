//! Choices in words, tables and charts.

mod dependence;
mod findings;
mod peak_table;
mod summary;
mod table;

use shoal_analysis::Alpha;
use shoal_analysis::contrast::Unit;
use shoal_analysis::kinds::choice::{Obstacle, Tally};
use shoal_analysis::kinds::{BlockResults, KindAnalysis};

use super::{KindWords, Words, contrast};
use crate::apa::AlphaWords;
use crate::paper::Paper;
use crate::prose;

/// Completes "no value is recommended, because".
pub(crate) fn reason(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Weighted => "the expected shares are not equal",
        Obstacle::NotSignificant => "uniform voting was not rejected",
        Obstacle::Words => "the levels are not numbers",
        Obstacle::TwoLevels => "two levels cannot show a peak",
        Obstacle::AtAnEnd => "the votes show no peak inside the tested range",
        Obstacle::NotOnePeak => "the votes form two camps, and no single peak",
        Obstacle::Confounded => "level and place on screen are confounded",
        Obstacle::TooFewPeople => "there are too few people",
        Obstacle::Plateau => {
            "the votes form a plateau: they do not clearly fall on both sides of the highest level"
        }
        Obstacle::AgainstTheWinner => {
            "the fitted curve peaks nearer another level than the clear winner"
        }
        Obstacle::ConditionsDisagree => "the conditions disagree",
    }
}

impl KindWords for Tally {
    const WORDS: Words = Words {
        measure: "share of votes (%)",
        unit: "percentage points",
        factor: 100.0,
        decimals: 0,
        score: "the percentage of votes for",
        between_groups: "between two groups in any level's share of the votes",
        between_levels: "between any level's share of the votes and chance",
    };

    fn write_block(block: &BlockResults<Self>, _overall: &Self, paper: &mut Paper) {
        let (alpha, tallies) = (paper.alpha, &block.each);
        findings::write(block, paper);
        summary::write(tallies, alpha, paper);
        (paper.chi_square_tables)
            .extend(tallies.iter().map(|tally| table::of(tally, alpha).into()));
        for contrast in Self::reported_contrasts(block, alpha) {
            dependence::find(contrast, paper);
        }
        let tables = block
            .contrasts()
            .map(|contrast| dependence::table(contrast, alpha));
        (paper.further).extend(tables.chain(peak_table::of(tallies, alpha)).map(Into::into));
    }

    fn methods(blocks: &[BlockResults<Self>], alpha: Alpha) -> Vec<String> {
        let tallies = || blocks.iter().flat_map(|block| &block.each);
        let any = |holds: fn(&Tally) -> bool| tallies().any(holds);
        let mut contrasts = blocks.iter().flat_map(BlockResults::contrasts);
        let against = if any(|tally| tally.is_weighted) {
            "the expected"
        } else {
            "equal"
        };
        let first = format!(
            "Choices were tested against {against} shares with Pearson's chi-square test at the {} level, with Cohen's w as the effect size. The exact multinomial test decided instead where an expected count was below 5, or there were two levels. Shares have Wilson intervals, and Goodman's simultaneous intervals.",
            alpha.percent()
        );

        let mut sentences = prose::those_that_hold(&[
            (true, &*first),
            (
                tallies().filter(|tally| !tally.name.is_pooled()).count() > 1,
                "Holm's method corrected for the number of trials.",
            ),
            (
                any(Tally::has_repeats),
                "Where one person gave several votes, each person weighed the same, and the verdict came from the larger p-value of two permutation tests: one relabelled the levels within each participant, and one reversed each participant's departure from equal shares. The intervals used each share's effective sample size from a bootstrap over participants.",
            ),
            (
                any(|tally| tally.advice.peak.is_some()),
                "The preferred value is the peak of a bell-shaped choice curve, over the level or its logarithm, of which one side may be up to three times as wide as the other. Its profile-likelihood interval covers all those shapes, at the votes' effective sample size.",
            ),
            (
                any(|tally| tally.advice.lead.is_some() && !tally.has_repeats()),
                "With one vote each, the winner was compared with each other level by the two-sided binomial test.",
            ),
            (
                any(|tally| tally.advice.lead.is_some() && tally.has_repeats()),
                "With several votes each, the winner was compared with each other level by a two-sided test that swaps the two within each participant.",
            ),
        ]);
        let within = "Dependence on the condition, of any kind and as a linear trend, was tested by permuting the conditions within each participant.";
        sentences.extend(contrast::methods(blocks, Some(within)));
        sentences.extend(prose::those_that_hold(&[
            (
                contrasts.any(|contrast| contrast.unit == Unit::IndependentVotes),
                "Dependence on the condition was tested with Pearson's test of independence, the Fisher-Freeman-Halton test and the linear-by-linear test, which all assume independent votes.",
            ),
            (
                any(|tally| !tally.is_significant),
                "For a result that was not significant, the largest w compatible with it is the one-sided upper confidence limit from the noncentral chi-square distribution.",
            ),
        ]));
        sentences
    }
}
