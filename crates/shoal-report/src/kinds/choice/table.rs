//! Observed against expected, as a table and a chart.

use shoal_analysis::kinds::choice::{Basis, Tally};
use shoal_analysis::{Alpha, Estimate};
use shoal_document::chart::Mark;
use shoal_document::{Chart, Table};

use crate::apa::{self, AlphaWords, HolmWords};
use crate::figure::plotted;
use crate::names::NameWords;
use crate::number::{self, counted, percent, two_places};

pub(super) fn of(tally: &Tally, alpha: Alpha) -> Table {
    let limits = |share| {
        number::limits(Some(Estimate::from(share)), |share| {
            number::fixed(100.0 * share, 1)
        })
    };
    let voters = tally
        .participants
        .map(|people| format!(" from {}", counted(people, "participant")));
    let pearson = tally.pearson;
    let as_in_the_thesis = tally.has_repeats().then(|| {
        format!(
            "Counting the votes as independent, which they are not, would give {}, {}.",
            apa::chi_square(pearson, tally.n),
            apa::p(pearson.p)
        )
    });
    Table::new(format!(
        "{}: {}{}",
        tally.name.title(),
        counted(tally.n, "vote"),
        voters.unwrap_or_default()
    ))
    .words("Level", &tally.levels)
    .numbers("Observed", &tally.observed)
    .numbers(
        "Expected",
        tally
            .expected
            .iter()
            .map(|&expected| expected_count(expected)),
    )
    .numbers(
        "Share",
        tally.shares.iter().map(|share| percent(share.estimate)),
    )
    .numbers(alpha.ci(), tally.shares.iter().copied().map(limits))
    .details(
        "Simultaneous",
        tally.shares_simultaneous.iter().copied().map(limits),
    )
    .details("Residual", tally.residuals.iter().copied().map(two_places))
    .note(format!(
        "{}{}.",
        super::findings::evidence(tally),
        tally.verdict_holm.suffix()
    ))
    .note(tally.is_reweighted.then(|| {
        "People gave unequal numbers of votes. Each weighs the same in the shares and the test."
            .to_owned()
    }))
    .detail_note(as_in_the_thesis)
    .note(caution(tally))
    .note(verdict(tally, alpha))
    .with_chart(chart(tally, alpha))
}

fn expected_count(expected: f64) -> String {
    number::trimmed(expected, number::decimals_for(expected, 2).max(2))
}

fn caution(tally: &Tally) -> Option<String> {
    let smallest = tally.smallest_expected();
    let remedy = match tally.basis {
        Basis::Participants => return None,
        Basis::Exact => ", so the verdict uses the exact test",
        Basis::Pearson => "",
    };
    tally.has_small_expected.then(|| format!(
        "Warning: an expected count is small ({}, below 5), which makes the chi-square test rough{remedy}.",
        expected_count(smallest)
    ))
}

fn verdict(tally: &Tally, alpha: Alpha) -> String {
    let basis = match tally.basis {
        Basis::Participants => ", by participant",
        _ if tally.assumes_independence => ", assuming independent votes",
        _ => "",
    };
    let meaning = match tally.is_significant {
        true if tally.verdict_holm.survives(alpha) == Some(false) => {
            return format!(
                "{}{basis}, but not after Holm's correction.",
                apa::verdict(true, alpha)
            );
        }
        true if tally.is_weighted => "the votes differ from the expected shares".into(),
        true => "the votes were not evenly spread".to_owned(),
        false => match tally.limit.w_ruled_out {
            Some(w) => format!(
                "effects above {} are ruled out",
                apa::equals("w", number::significant(w, 2))
            ),
            None => "too few votes to rule out an effect of any size".into(),
        },
    };
    format!(
        "{}{basis}: {meaning}.",
        apa::verdict(tally.is_significant, alpha)
    )
}

fn chart(tally: &Tally, alpha: Alpha) -> Chart {
    let votes = tally.n as f64;
    let over = if tally.has_repeats() {
        " over participants"
    } else {
        ""
    };
    Chart::new(tally.name.title(), tally.name.axis(), "Votes")
        .over(&tally.levels)
        .covering((0.0, 4.0))
        .with(
            "Observed",
            Mark::Bar,
            tally
                .shares
                .iter()
                .zip(&tally.observed)
                .map(|(share, &count)| {
                    Some(match tally.is_reweighted {
                        true => (count as f64).into(),
                        false => plotted(share.map(|share| share * votes)),
                    })
                }),
        )
        .with_values("Expected", Mark::Reference, tally.expected.iter().copied())
        .captioned(format!(
            "Observed votes{}, against those expected by chance.",
            if tally.is_reweighted {
                String::new()
            } else {
                format!(" with {}{over}", alpha.ci())
            }
        ))
}
