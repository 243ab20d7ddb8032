//! The test of equivalence, in words.

use shoal_analysis::equivalence::{Between, Equivalence, Unbounded};

use crate::apa::AlphaWords;
use crate::kinds;
use crate::names::NameWords;
use crate::number::trimmed;
use crate::paper::Paper;

pub(crate) fn write(test: &Equivalence, paper: &mut Paper) {
    let (ci, points) = (test.alpha.ci(), |share: f64| {
        format!("{} points", trimmed(100.0 * share, 1))
    });
    let (sides, what) = match (test.of, kinds::words(test.kind)) {
        (Between::Groups, Some(words)) => ("the groups", words.between_groups),
        (Between::Levels, Some(words)) => ("the levels", words.between_levels),
        (_, None) => (
            "the groups",
            "between two groups' best values, as a share of the range,",
        ),
    };
    let bounded = (test.largest_difference).map(|largest| {
        format!(
            "The largest difference {what} that the {ci}s allow is {}.",
            points(largest.min(1.0))
        )
    });
    let unbounded = test.unbounded.map(|why| match why {
        Unbounded::TooFewPeople => "There are too few participants to bound the difference.",
        Unbounded::NoBestValue => "The difference cannot be bounded while a group's best value is unclear, fits badly or may lie beyond its range.",
    });
    let mut sentences = Vec::from_iter(bounded.or(unbounded.map(str::to_owned)));
    if test.holds {
        sentences.push("A difference that small can still be significant.".into());
    }
    let verb = if test.holds {
        "are"
    } else {
        "are not shown to be"
    };
    paper.find(
        format!(
            "{}: {sides} {verb} equivalent within the margin of {}.",
            test.name.block_title(),
            points(test.margin)
        ),
        &sentences,
    );
    paper.method(format!("Equivalence was tested by two one-sided tests: it holds when the {ci} of every difference lies within the margin, under each condition."));
}
