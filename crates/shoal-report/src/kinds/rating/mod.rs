//! Ratings in words, tables and charts.

mod cells;
mod levels;

use shoal_analysis::kinds::BlockResults;
use shoal_analysis::kinds::rating::Rated;
use shoal_analysis::{Alpha, FEWEST_PEOPLE};

use self::levels::is_adjusted;
use super::{KindWords, Words, contrast};
use crate::apa::AlphaWords;
use crate::paper::Paper;
use crate::{figure, prose};

impl KindWords for Rated {
    const WORDS: Words = Words {
        measure: "mean rating",
        unit: "scale points",
        factor: 1.0,
        decimals: 2,
        score: "the rating of",
        between_groups: "between two groups in any level's mean, as a share of the scale,",
        between_levels: "between two levels' means, as a share of the scale,",
    };

    fn write_block(block: &BlockResults<Self>, overall: &Self, paper: &mut Paper) {
        let alpha = paper.alpha;
        match block.disagreement() {
            Some(contrast) => contrast::find_disagreement(contrast, &Self::WORDS, paper),
            None => levels::find(overall, alpha, paper),
        }
        let cells = block.of_block.as_ref();
        if let Some(cells) = cells {
            cells::find(cells, overall, paper);
        }
        let mut find = |contrast, cells| match cells {
            Some(cells) => cells::find_interaction(cells, contrast, paper),
            None => contrast::find(contrast, &Self::WORDS, paper),
        };
        block
            .by_setting
            .iter()
            .for_each(|contrast| find(contrast, cells));
        let is_said = block.conditions_disagree
            || block
                .by_setting
                .iter()
                .any(|contrast| contrast.differs(alpha));
        if let Some(contrast) = block.contrast.as_ref().filter(|_| !is_said) {
            find(
                contrast,
                cells.filter(|cells| cells.effects.iter().any(|effect| effect.test.is_some())),
            );
        }
        let adjusted = if block.each.iter().any(is_adjusted) {
            ", adjusted for its raters"
        } else {
            ""
        };
        let caption = format!(
            "Each level's mean rating{adjusted}, with {} over participants.",
            alpha.ci()
        );
        (paper.results)
            .extend(figure::of_block(&block.each, levels::panel, &caption).map(Into::into));
        paper
            .summary_rows
            .extend(block.each.iter().map(levels::summary_row));
        (paper.tables).extend(
            block
                .each
                .iter()
                .map(|rated| levels::table(rated, alpha).into()),
        );
        for contrast in block.contrasts() {
            paper
                .further
                .push(contrast::table(contrast, &Self::WORDS, alpha).into());
        }
    }

    fn methods(blocks: &[BlockResults<Self>], _alpha: Alpha) -> Vec<String> {
        let any =
            |holds: fn(&Rated) -> bool| blocks.iter().flat_map(|block| &block.each).any(holds);
        let cells = || blocks.iter().flat_map(|block| &block.of_block);
        let tested = |is_between| {
            (cells().flat_map(|cells| &cells.effects))
                .any(|effect| effect.test.is_some() && effect.is_between == is_between)
        };
        let sentences = prose::those_that_hold(&[
            (
                true,
                "Each participant's ratings of a level were averaged, and the means have t intervals over participants.",
            ),
            (
                any(is_adjusted),
                "Where ratings were missing, the means were adjusted for the rater by least squares.",
            ),
            (
                any(|rated| rated.test.is_some() && !rated.is_between),
                "Levels were compared with Friedman's test, whose p-value came from permuting each participant's ratings.",
            ),
            (
                any(|rated| rated.test.is_some() && rated.is_between),
                "Where hardly anyone rated two levels, they were compared with the Kruskal-Wallis test, and the highest with each other by Welch's test.",
            ),
            (
                any(|rated| rated.ranking.lead.is_some() && !rated.is_between),
                "The highest level was compared with each other by reversing each participant's part in the difference at random.",
            ),
            (
                cells().next().is_some(),
                "The highest combination of level and condition was compared with the others in the same way.",
            ),
            (
                any(|rated| rated.scale.is_some() && rated.participants >= FEWEST_PEOPLE),
                "The highest mean was compared with the scale's midpoint by an interval with Bonferroni's correction.",
            ),
            (
                tested(false),
                "A crossed setting that varied within participants got Friedman's test, with the others held equal.",
            ),
            (
                tested(true),
                "A setting that varied between participants got the Kruskal-Wallis test, with the others held equal.",
            ),
        ]);
        [sentences, contrast::methods(blocks, None)].concat()
    }
}
