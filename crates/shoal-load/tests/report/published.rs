//! The two sources' tables, recomputed.

use shoal_load::reproduce;
use shoal_study::published::{ESSAY_RUNS, File, THESIS_COUNTS};

fn altered((name, text): File, from: &str, to: &str) -> File {
    assert!(text.contains(from));
    (name, text.replacen(from, to, 1).leak())
}

#[test]
fn every_printed_value_is_checked_and_matches() {
    // The thesis has 8 figures and the essay 15 rows, each with two values.
    let text = reproduce(THESIS_COUNTS, ESSAY_RUNS).unwrap().text();
    assert!(text.ends_with("All 46 printed values match.\n"), "{text}");
}

#[test]
fn one_changed_datum_is_a_mismatch() {
    // It changes its own figure and the pooled one, each with an expected count and a p-value.
    let vote = altered(THESIS_COUNTS, "amount=5,40,12", "amount=5,40,13");
    assert_eq!(reproduce(vote, ESSAY_RUNS).unwrap().mismatches, 4);
    let time = reproduce(THESIS_COUNTS, altered(ESSAY_RUNS, "23595", "23695")).unwrap();
    assert_eq!(time.mismatches, 1);
    assert!(time.text().contains("MISMATCH"));
}
