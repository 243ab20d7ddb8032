//! How choices depend on the condition, in words.

use shoal_analysis::Alpha;
use shoal_analysis::conclusion::{Claim, Conclusion};
use shoal_analysis::contrast::{Contrast, Trend};
use shoal_analysis::kinds::choice::Tally;
use shoal_document::{Table, series};

use super::peak_table::decimals;
use crate::apa::{self, AlphaWords};
use crate::kinds::{KindWords, contrast};
use crate::number::{fixed, significant, two_places};
use crate::prose;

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
    let means = (choices.mean_choices.iter().zip(&contrast.sides)).map(|(mean, side)| {
        let value = fixed(mean.value, decimals(&contrast.levels, mean.peak));
        format!("{value} with {}", contrast::side_title(side))
    });
    table = table.note(
        choices
            .mean_choices
            .first()
            .map(|_| format!("The mean choice was {}.", series(means))),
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

pub(crate) fn trend(found: &Conclusion, trend: &Trend, alpha: Alpha) -> String {
    let show = |slope: f64| {
        if slope.abs() < 1e-12 {
            two_places(0.0)
        } else {
            significant(slope, 2)
        }
    };
    let interval = (trend.low.zip(trend.high))
        .map(|(low, high)| format!(" ({} {} to {})", alpha.ci(), show(low), show(high)));
    let direction = match found.claim {
        _ if found.is_confounded => "the layout changed too, so no trend can be tested",
        Claim::Effect if trend.slope > 0.0 => "the chosen value rose",
        Claim::Effect => "the chosen value fell",
        Claim::Equivalent | Claim::Undecided => "the chosen value showed no clear trend",
    };
    let each = if trend.key == "amount" {
        "fish"
    } else {
        "unit"
    };
    format!(
        "{direction} with {}; the mean choice changed by {} for each added {each}{}",
        prose::setting(&trend.key),
        show(trend.slope),
        interval.unwrap_or_default()
    )
}
