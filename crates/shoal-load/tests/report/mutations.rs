//! Damaged tables give a message or a sound report, and never a panic.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use shoal_load::Options;
use shoal_report::{Format, render};

use crate::support::*;

const CELLS: [&str; 20] = [
    "",
    "0",
    "1",
    "2",
    "20",
    "-1",
    "0.5",
    "1e18",
    "1e-320",
    "999999999999",
    "x",
    "\"",
    "a|b",
    "20|60",
    "=",
    "a=1 b=2",
    "pair",
    "rating",
    "false",
    "\n",
];

fn samples() -> [String; 5] {
    let runs = "initial_infected,separation,recovery,replicate,time_ms,outcome,boids,ever_infected,peak_infected,curve_step_ms,curve
1,100,false,1,900,all_infected,20,20,20,500,1|5|20\n1,100,false,2,,unfinished,20,2,2,500,1|2\n1,200,true,1,,died_out,20,2,1,500,1|2\n1,200,true,2,700,all_infected,20,20,9,500,1|20\n";
    let head = |table: &str, rows| {
        table
            .lines()
            .take(rows)
            .map(|line| format!("{line}\n"))
            .collect()
    };
    [
        votes(3, |who, condition| Some((who + condition) % 2)),
        head(&mixed(["20", "60", "100"]), 29),
        head(THESIS, 11),
        head(ESSAY, 40),
        runs.into(),
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2017), failure_persistence: None, ..Config::default() })]

    #[test]
    fn changed_cells_and_lost_rows(sample in 0usize..5, edits in prop::collection::vec(any::<[Index; 3]>(), 0..3), lost in prop::collection::vec(any::<Index>(), 0..25)) {
        let table = &samples()[sample];
        let mut rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
        for [row, column, cell] in edits {
            let row: &mut Vec<&str> = row.get_mut(&mut rows);
 *column.get_mut(row) = CELLS[cell.index(CELLS.len())];
        }
        for row in lost.iter().take(rows.len() - 2) {
            rows.remove(1 + row.index(rows.len() - 1));
        }
        let text: String = rows.iter().map(|row| row.join(",") + "\n").collect();
        let options = Options { resamples: Some(19), by: ["group", "games"].get(sample).map(|&question| question.into()), ..Options::default() };
        match analyse_all(&[text.as_bytes()], &options) {
            Err(problem) => prop_assert!(problem.place.to_string().contains("1.csv") && !problem.next_step.to_string().is_empty()),
            Ok(analysis) => {
                for format in [Format::Text, Format::Json, Format::Html, Format::Markdown, Format::Latex] {
                    let report = render(&analysis, format);
                    prop_assert!(!report.contains("NaN") && !report.contains("inf\"") && !report.contains(" inf "), "{text}\n{report}");
                }
            }
        }
    }
}
