//! Observed against expected, as a table and a chart.

use shoal_stats::Method;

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
    let (pearson, g) = (tally.fit.pearson(), tally.fit.g_test());
    let label = if tally.has_repeats() {
        "Counting the votes as independent, which they are not: "
    } else {
        ""
    };
    let holm = if tally.has_repeats() {
        String::new()
    } else {
        tally.pearson_holm.suffix()
    };
    let exact = match tally.exact.method() {
        Method::Exact => format!("exact {}", apa::precise_p(tally.exact.value())),
        _ => format!("multinomial {}", apa::p_and_method(tally.exact)),
    };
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
        "{label}{}, {}; {exact}{}; {}.",
        apa::chi_square(pearson, tally.fit.n()),
        apa::precise_p(pearson.p.value()),
        holm,
        apa::equals("w", two_places(tally.fit.cohen_w())),
    ))
    .detail_note(format!(
        "{}({}) = {}, {}.",
        apa::symbol("G"),
        g.df,
        two_places(g.statistic),
        apa::precise_p(g.p.value())
    ))
    .note(by_participant(tally))
    .note(caution(tally, alpha))
    .note(verdict(tally, alpha))
    .with_chart(chart(tally, alpha))
}

fn expected_count(expected: f64) -> String {
    number::trimmed(expected, number::decimals_for(expected, 2).max(2))
}

fn by_participant(tally: &Tally) -> Option<String> {
    let test = tally.by_participant?;
    let holm = tally.verdict_holm.suffix();
    let intervals = tally.shares.method.map(|method| match method {
        Method::MonteCarlo(_) => " The intervals come from a bootstrap over participants.",
        _ => " The intervals are over participants too.",
    });
    Some(format!(
        "By participant: {}{}.{}",
        apa::p_and_method(test.p),
        holm,
        intervals.unwrap_or_default()
    ))
}

fn caution(tally: &Tally, alpha: Alpha) -> Option<String> {
    let smallest = tally.smallest_expected();
    if smallest < SMALL_EXPECTED {
        let remedy = if tally.basis == Basis::Exact {
            ", so the verdict uses the exact test"
        } else {
            ""
        };
        return Some(format!(
            "Warning: an expected count is small ({}, below 5), which makes the chi-square test rough{remedy}.",
            expected_count(smallest)
        ));
    }
    let disagrees =
        tally.basis == Basis::Pearson && alpha.rejects(tally.exact) != tally.is_significant;
    disagrees.then(|| {
        "Warning: the exact test gives the other verdict, so this result is borderline.".into()
    })
}

fn verdict(tally: &Tally, alpha: Alpha) -> String {
    let basis = match tally.basis {
        Basis::Participants => ", by participant",
        _ if tally.assumes_independence() => ", assuming independent votes",
        _ => "",
    };
    let meaning = match &tally.limit {
        None if tally.verdict_holm.survives(alpha) == Some(false) => {
            "but not after Holm's correction".into()
        }
        None if tally.is_weighted => "the votes differ from the expected shares".into(),
        None => "some levels were preferred".to_owned(),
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
                .map(|share| Some(share.map(|share| share * votes).into())),
        )
        .with_values(
            "Expected",
            Mark::Reference,
            tally.fit.expected().iter().copied(),
        )
        .captioned(format!(
            "Observed votes with {}{over}, against those expected by chance.",
            alpha.ci()
        ))
}
