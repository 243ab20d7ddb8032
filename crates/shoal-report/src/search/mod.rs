//! Searches in words, tables and charts.

mod charts;
mod optimum;
mod stimulus;

use std::collections::BTreeSet;

use shoal_analysis::search::{Comparison, Search, Searches};
use shoal_document::{Rows, list, series};

use crate::apa::{self, AlphaWords, HolmWords};
use crate::names::NameWords;
use crate::paper::Paper;
use crate::prose;

/// With more conditions that disagree, only the table has them.
const MAX_FINDINGS: usize = 8;

/// Writes the primary search, or else all the others.
pub(crate) fn write(searches: &Searches, is_primary: bool, paper: &mut Paper) {
    let searches = Vec::from_iter(searches.family(is_primary));
    for search in &searches {
        if !search.conditions_disagree {
            optimum::write(&search.overall, paper);
        }
        for comparison in &search.by_setting {
            write_comparison(comparison, paper);
        }
        if search.conditions_disagree {
            for condition in search.conditions.iter().take(MAX_FINDINGS) {
                optimum::write(condition, paper);
            }
        }
        if search.settling.len() > 1 {
            paper.results.push(charts::settling(search).into());
        }
    }
    if !searches.is_empty() {
        paper.methods.push(methods(&searches));
    }
}

pub(crate) fn write_comparison(comparison: &Comparison, paper: &mut Paper) {
    let (subject, by) = (comparison.name.subject(), prose::by(&comparison.by));
    let differing = Vec::from_iter(comparison.differing(paper.alpha));
    let tests = (comparison.tests.iter()).map(|(key, test)| {
        format!(
            "{} ({}{})",
            prose::setting(key),
            apa::p(test.p),
            test.holm.suffix()
        )
    });
    let mut sentences = vec![format!(
        "The best values were compared for {}.",
        list(tests)
    )];
    for (key, test) in &differing {
        let sides = comparison.sides.iter().map(|side| {
            format!(
                "{} with {}",
                optimum::best(side.settings.value(test.index)),
                side.name.condition_title()
            )
        });
        sentences.push(format!(
            "The best {} was {}.",
            prose::setting(key),
            series(sides)
        ));
    }
    let headline = if comparison.tests.is_empty() {
        sentences = vec!["That takes a clear best value on each of two sides.".into()];
        format!("the best values cannot be compared by {by}")
    } else if differing.is_empty() {
        sentences.push(
            "That does not show them to be the same: the table has each one's interval.".into(),
        );
        format!("no clear difference by {by}")
    } else {
        let settings = list(differing.iter().map(|(key, _)| prose::setting(key)));
        format!("the best {settings} depends on {by}")
    };
    paper.find_dependence(
        &comparison.by,
        format!("{subject}: {headline}."),
        &sentences,
    );
    let (sides, Some(first)) = (&comparison.sides, comparison.sides.first()) else {
        return;
    };
    let ci = paper.alpha.ci();
    let caption = format!("{subject}: the best values by {by}, with {ci}");
    let mut rows = Rows::new(caption, sides);
    rows.words(by, |side| side.name.condition_title());
    rows.numbers("People", |side| side.participants);
    for (index, (key, _)) in first.settings.iter().enumerate() {
        let heading = prose::setting(key);
        rows.numbers(heading, |side| optimum::best(side.settings.value(index)));
    }
    paper.results.push(rows.table().into());
}

fn methods(searches: &[&Search]) -> Vec<String> {
    let settings = searches
        .iter()
        .flat_map(|search| search.overall.settings.values());
    let logarithmic: BTreeSet<_> = settings
        .map(|setting| &setting.range)
        .filter(|range| range.is_logarithmic())
        .map(|range| prose::setting(&range.key))
        .collect();
    prose::those_that_hold(&[
        (
            true,
            "Search trials were fitted with a multinomial logit model with 5% lapses, in which a panel's utility falls from one optimum as a quadratic form on axes that may bend. The estimate is the posterior mode under weak normal priors.",
        ),
        (
            !logarithmic.is_empty(),
            &format!("The axis was logarithmic for {}.", list(&logarithmic)),
        ),
        (
            true,
            "Its intervals come from a one-step jackknife over participants. Each setting's effect, and any misfit along it, had a score test over participants, and each trade-off a Wald test, all with Holm's correction. Where a setting had no clear effect, its interval is its whole range.",
        ),
        (
            searches.iter().any(|search| !search.by_setting.is_empty()),
            "Conditions and groups were fitted apart, and their optima compared by Wald tests that take them as independent.",
        ),
    ])
}
