//! How choices depend on the condition, in words.

use shoal_analysis::Alpha;
use shoal_analysis::contrast::{ChoiceContrast, Contrast, Trend, Unit};
use shoal_analysis::kinds::choice::Tally;
use shoal_document::{Table, series};

use super::peak_table::decimals;
use crate::apa::{self, AlphaWords, HolmWords};
use crate::kinds::{KindWords, contrast};
use crate::names::NameWords;
use crate::number::{fixed, significant, two_places};
use crate::paper::Paper;
use crate::prose;

fn evidence(contrast: &Contrast, choices: &ChoiceContrast) -> Option<String> {
    let (pearson, cramers_v) = (choices.pearson?, apa::bounded(choices.cramers_v?, 2));
    let size = format!("Cramér's {}", apa::equals("V", cramers_v));
    let Some(fisher) = choices.fisher else {
        return Some(format!("{}, {size}", contrast::evidence(contrast)?));
    };
    let exact = match choices.is_sparse {
        true => format!(
            "; with small expected counts, the exact test decides: {}",
            apa::p(fisher)
        ),
        false => String::new(),
    };
    Some(format!(
        "{}, {}, {size}{exact}",
        apa::chi_square(pearson, choices.n),
        apa::p(pearson.p)
    ))
}

pub(super) fn find(contrast: &Contrast, paper: &mut Paper) {
    let Some(choices) = &contrast.choices else {
        return;
    };
    let Some(evidence) = evidence(contrast, choices) else {
        return;
    };
    let alpha = paper.alpha;
    let (differs, has_trend) = (contrast.differs(alpha), contrast.has_trend(alpha));
    let verb = if differs {
        "differed"
    } else {
        "did not differ"
    };
    let mut sentences = vec![format!("The conditions {verb} significantly ({evidence}).")];
    sentences.extend(contrast.holm.caution(alpha).filter(|_| differs));
    if differs || has_trend {
        let means = (choices.mean_choices.iter().zip(&contrast.sides)).map(|(mean, side)| {
            let value = fixed(mean.value, decimals(&contrast.levels, mean.peak));
            format!("{value} with {}", contrast::side_title(side))
        });
        sentences.push(match choices.mean_choices.is_empty() {
            true => contrast::leaders(contrast, &Tally::WORDS),
            false => format!("The mean choice was {}.", series(means)),
        });
    }
    sentences.extend(choices.trends.iter().map(|trend| sentence(trend, alpha)));
    if !differs {
        sentences.push(contrast::limit(contrast, &Tally::WORDS));
    }
    if contrast.unit == Unit::IndependentVotes {
        sentences.push("This assumes independent votes.".into());
    }
    let is_confounded = choices.is_confounded && (differs || has_trend);
    if is_confounded {
        sentences.push("Each condition had its own fixed layout, so a habit of place would give such a difference too.".into());
    }
    let headline = match (differs, has_trend) {
        _ if is_confounded => "the votes differ, but the layout is confounded with",
        (true, _) if contrast.holm.survives(alpha) == Some(false) => "the preference may depend on",
        (true, _) => "the preference depends on",
        // The tests for a trend are not corrected for their number.
        (false, true) => "the chosen value may have a trend with",
        (false, false) => "no clear dependence on",
    };
    let (subject, by) = (contrast.name.subject(), prose::by(&contrast.by));
    paper.find_dependence(
        &contrast.by,
        format!("{subject}: {headline} {by}."),
        &sentences,
    );
}

pub(super) fn table(contrast: &Contrast, alpha: Alpha) -> Table {
    let mut table = contrast::table(contrast, &Tally::WORDS, alpha);
    let Some(choices) = &contrast.choices else {
        return table;
    };
    table = table.note(
        choices
            .pearson
            .zip(choices.fisher)
            .map(|(pearson, fisher)| {
                format!(
                    "Assuming independent votes: {}, {}; Fisher-Freeman-Halton {}.",
                    apa::chi_square(pearson, choices.n),
                    apa::p(pearson.p),
                    apa::p_and_method(fisher)
                )
            }),
    );
    for trend in &choices.trends {
        table = table.note(format!(
            "Linear trend with {}: slope {}, {}.",
            prose::setting(&trend.key),
            significant(trend.slope, 2),
            apa::p_and_method(trend.p)
        ));
    }
    table
}

fn sentence(trend: &Trend, alpha: Alpha) -> String {
    let show = |slope: f64| {
        if slope.abs() < 1e-12 {
            two_places(0.0)
        } else {
            significant(slope, 2)
        }
    };
    let interval = (trend.low.zip(trend.high)).map_or(String::new(), |(low, high)| {
        format!(", {} [{}, {}]", alpha.ci(), show(low), show(high))
    });
    let direction = match alpha.rejects(trend.p) {
        true if trend.slope > 0.0 => "The chosen value rose",
        true => "The chosen value fell",
        false => "There was no clear trend",
    };
    let each = if trend.key == "amount" {
        "fish"
    } else {
        "unit"
    };
    format!(
        "{direction} with {} (slope {} per {each}{interval}, {}).",
        prose::setting(&trend.key),
        show(trend.slope),
        apa::p(trend.p)
    )
}
