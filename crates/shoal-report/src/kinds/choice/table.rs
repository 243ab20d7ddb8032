//! Observed against expected, as a table and a chart.

use shoal_analysis::Alpha;
use shoal_analysis::kinds::choice::{Basis, Tally};
use shoal_document::chart::Mark;
use shoal_document::{Chart, Rows, Table};
use shoal_stats::Interval;

use crate::apa::{self, AlphaWords, HolmWords};
use crate::figure::plotted;
use crate::names::NameWords;
use crate::number::{self, counted, percent, two_places};

pub(super) fn of(tally: &Tally, alpha: Alpha) -> Table {
    let limits = |share: Interval| {
        number::limits(Some(share.into()), |share| number::fixed(100.0 * share, 1))
    };
    let (title, holm) = (tally.name.title(), tally.verdict_holm.suffix());
    let votes = number::from_people(counted(tally.n, "vote"), tally.participants);
    let mut rows = Rows::new(format!("{title}: {votes}"), 0..tally.levels.len());
    rows.words("Level", |level| &tally.levels[level]);
    rows.numbers("Observed", |level| tally.observed[level]);
    rows.numbers("Expected", |level| expected_count(tally.expected[level]));
    rows.numbers("Share", |level| percent(tally.shares[level].estimate));
    rows.numbers(alpha.ci(), |level| limits(tally.shares[level]));
    let simultaneous = &tally.shares_simultaneous;
    rows.details("Simultaneous", |level| limits(simultaneous[level]));
    rows.details("Residual", |level| two_places(tally.residuals[level]));
    let as_in_the_thesis = format!(
        "Counting the votes as independent, which they are not, would give {}, {}.",
        apa::chi_square(tally.pearson, tally.n),
        apa::p(tally.pearson.p)
    );
    let weights =
        "People gave unequal numbers of votes. Each weighs the same in the shares and the test.";
    rows.table()
        .note(format!("{}{holm}.", evidence(tally)))
        .note(tally.is_reweighted.then(|| weights.into()))
        .detail_note(tally.has_repeats().then_some(as_in_the_thesis))
        .note(caution(tally))
        .note(verdict(tally, alpha))
        .with_chart(chart(tally, alpha))
}

/// The deciding test, with the effect size.
fn evidence(tally: &Tally) -> String {
    let chi_square = apa::chi_square(tally.pearson, tally.n);
    let (p, w) = (
        apa::p(tally.deciding_p()),
        apa::equals("w", two_places(tally.w)),
    );
    let people = counted(tally.participants.unwrap_or(0), "participant");
    match tally.basis {
        // The totals' chi-square would be that of the heavy voters.
        Basis::Participants if tally.is_reweighted => {
            format!("{w}, with {p} from a permutation test over {people}")
        }
        Basis::Participants => {
            format!("{chi_square}, {w}, with {p} from a permutation test over {people}")
        }
        Basis::Fit => format!(
            "{chi_square}, {w}, with {p} from a test that allows for the clips or the places on screen"
        ),
        Basis::Exact => format!("{chi_square}, exact {p}, {w}"),
        Basis::Pearson => format!("{chi_square}, {p}, {w}"),
    }
}

fn expected_count(expected: f64) -> String {
    number::trimmed(expected, number::decimals_for(expected, 2).max(2))
}

fn caution(tally: &Tally) -> Option<String> {
    let smallest = tally.smallest_expected();
    let remedy = match tally.basis {
        Basis::Participants | Basis::Fit => return None,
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
        false if tally.basis == Basis::Fit => "the intervals show what is still possible".into(),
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
    let bar = |(share, &count): (&Interval, &u64)| match tally.is_reweighted {
        true => Some((count as f64).into()),
        false => Some(plotted(share.map(|share| share * tally.n as f64))),
    };
    let bars = tally.shares.iter().zip(&tally.observed).map(bar);
    let intervals = match tally.has_repeats() {
        _ if tally.is_reweighted => String::new(),
        true => format!(" with {} over participants", alpha.ci()),
        false => format!(" with {}", alpha.ci()),
    };
    let caption = format!("Observed votes{intervals}, against those expected by chance.");
    Chart::new(tally.name.title(), tally.name.axis(), "Votes")
        .over(&tally.levels)
        .covering((0.0, 4.0))
        .with("Observed", Mark::Bar, bars)
        .with_values("Expected", Mark::Reference, tally.expected.iter().copied())
        .captioned(caption)
}
