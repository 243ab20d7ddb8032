//! Observed against expected, as a table and a chart.

use super::tally::{Basis, SMALL_EXPECTED, Tally};
use crate::alpha::Alpha;
use crate::document::chart::Mark;
use crate::document::number::{self, counted, percent, two_places};
use crate::document::{Chart, Table, apa};
use crate::estimate::Estimate;

pub(super) fn of(tally: &Tally, alpha: Alpha) -> Table {
    let limits = |share| {
        number::limits(Some(Estimate::from(share)), |share| {
            number::fixed(100.0 * share, 1)
        })
    };
    let voters = tally
        .participants
        .map(|people| format!(" from {}", counted(people, "participant")));
    let pearson = tally.fit.pearson();
    let as_in_the_thesis = tally.has_repeats().then(|| {
        format!(
            "Counting the votes as independent, which they are not, would give {}, {}.",
            apa::chi_square(pearson, tally.fit.n()),
            apa::p(pearson.p)
        )
    });
    Table::new(format!(
        "{}: {}{}",
        tally.name.title(),
        counted(tally.fit.n(), "vote"),
        voters.unwrap_or_default()
    ))
    .words("Level", &tally.levels)
    .numbers("Observed", &tally.observed)
    .numbers(
        "Expected",
        tally
            .fit
            .expected()
            .iter()
            .map(|&expected| expected_count(expected)),
    )
    .numbers(
        "Share",
        tally
            .shares
            .each
            .iter()
            .map(|share| percent(share.estimate)),
    )
    .numbers(alpha.ci(), tally.shares.each.iter().copied().map(limits))
    .details(
        "Simultaneous",
        tally.shares.simultaneous.iter().copied().map(limits),
    )
    .details(
        "Residual",
        tally.fit.residuals().into_iter().map(two_places),
    )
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
    (smallest < SMALL_EXPECTED).then(|| format!(
        "Warning: an expected count is small ({}, below 5), which makes the chi-square test rough{remedy}.",
        expected_count(smallest)
    ))
}

fn verdict(tally: &Tally, alpha: Alpha) -> String {
    let basis = match tally.basis {
        Basis::Participants => ", by participant",
        _ if tally.assumes_independence() => ", assuming independent votes",
        _ => "",
    };
    let meaning = match &tally.limit {
        None if tally.verdict_holm.survives(alpha) == Some(false) => {
            return format!(
                "{}{basis}, but not after Holm's correction.",
                apa::verdict(true, alpha)
            );
        }
        None if tally.is_weighted => "the votes differ from the expected shares".into(),
        None => "the votes were not evenly spread".to_owned(),
        Some(limit) => match limit.w {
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
    let votes = tally.fit.n() as f64;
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
                .each
                .iter()
                .zip(&tally.observed)
                .map(|(share, &count)| {
                    Some(match tally.is_reweighted {
                        true => (count as f64).into(),
                        false => share.map(|share| share * votes).into(),
                    })
                }),
        )
        .with_values(
            "Expected",
            Mark::Reference,
            tally.fit.expected().iter().copied(),
        )
        .captioned(format!(
            "Observed votes{}, against those expected by chance.",
            if tally.is_reweighted {
                String::new()
            } else {
                format!(" with {}{over}", alpha.ci())
            }
        ))
}
