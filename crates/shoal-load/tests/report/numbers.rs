//! Every number in the findings is in the JSON too.

use std::fs;
use std::path::Path;

use serde_json::Value;
use shoal_load::Options;

use crate::support::{ESSAY, THESIS, analyse_all, counts, mixed, quick, to_json, votes};

/// Every number that the JSON holds as a number.
fn collect(value: &Value, numbers: &mut Vec<f64>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, numbers)),
        Value::Object(entries) => entries.values().for_each(|entry| collect(entry, numbers)),
        other => numbers.extend(other.as_f64()),
    }
}

/// The estimates in the findings that no number of the JSON rounds to. An estimate is a number with
/// decimals or a percentage. It may be shown as a percentage of a share, or in seconds.
fn missing(report: &Value) -> Vec<String> {
    // The bounds on a p-value are conventions.
    let mut numbers = vec![0.001, 0.999, 1.0 - report["alpha"].as_f64().unwrap()];
    collect(report, &mut numbers);
    for detection in report["detections"].as_array().into_iter().flatten() {
        let margin = detection["margin"].as_f64().unwrap();
        numbers.extend([0.5 - margin, 0.5 + margin]);
    }
    let list = |key: &str| report[key].as_array().into_iter().flatten();
    // A t is the root of the F that the JSON has.
    let tests = list("conclusions")
        .chain(list("exploratory"))
        .map(|found| &found["test"]);
    numbers.extend(
        tests
            .filter(|test| test["f_df"].is_array())
            .filter_map(|test| Some(test["statistic"].as_f64()?.sqrt())),
    );
    let findings = list("findings")
        .chain(list("conclusions").map(|found| &found["details"]))
        .chain(list("exploratory").flat_map(|found| [&found["sentence"], &found["details"]]));
    let words =
        findings.flat_map(|finding| finding.as_str().unwrap().split([' ', '[', ']', '(', ')']));
    let is_missing = |word: &&str| {
        let digits = word.trim_end_matches('%');
        let decimals = digits.split_once('.').map(|(_, decimals)| decimals.len());
        let Ok(shown) = digits.parse::<f64>() else {
            return false;
        };
        let rounding = 0.5001 * 0.1f64.powi(decimals.unwrap_or(0) as i32);
        let is_shown = |number: &f64| {
            [1.0, 100.0, 0.001]
                .iter()
                .any(|unit| (number * unit - shown).abs() <= rounding)
        };
        (decimals.is_some() || word.ends_with('%')) && !numbers.iter().any(is_shown)
    };
    let words = words.map(|word| word.trim_end_matches(['.', ',', ';', ':']));
    words.filter(is_missing).map(str::to_owned).collect()
}

fn detections() -> String {
    let mut table = "participant,kind,factor,repeat,options,choice,real\n".to_owned();
    for (who, repeat) in (0..14).flat_map(|who| (1..=5).map(move |repeat| (who, repeat))) {
        for (model, right_in_seven) in [("boids", 6), ("zones", 4)] {
            let choice = if (who * 3 + repeat) % 7 < right_in_seven {
                "fish"
            } else {
                model
            };
            let options = if (who + repeat) % 2 == 0 {
                format!("fish|{model}")
            } else {
                format!("{model}|fish")
            };
            table += &format!("P{who},detect,stimulus,{repeat},{options},{choice},fish\n");
        }
    }
    table
}

#[test]
fn every_estimate_in_a_finding_is_in_the_json() {
    let cases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let cases = cases.map(|case| fs::read(case.unwrap().path()).unwrap());
    let tables = [
        THESIS.into(),
        ESSAY.into(),
        counts(&[7, 9, 8]),
        counts(&[1, 1, 0]),
        mixed(["20", "40", "60"]),
        detections(),
    ];
    let mut reports = Vec::from_iter(
        (tables.map(String::into_bytes).into_iter().chain(cases))
            .filter_map(|table| analyse_all(&[&table], &quick()).ok()),
    );
    let by_group = Options {
        by: Some("group".into()),
        ..quick()
    };
    let table = votes(20, |who, condition| Some((who + condition / 2) % 3));
    reports.push(analyse_all(&[table.as_bytes()], &by_group).unwrap());
    assert!(reports.len() > 15, "{}", reports.len());
    for report in reports.iter().map(to_json) {
        assert_eq!(missing(&report), [""; 0], "{:#}", report["findings"]);
    }
}

#[test]
fn the_test_between_simulations_is_in_the_json() {
    let mut report = to_json(&analyse_all(&[detections().as_bytes()], &quick()).unwrap());
    assert_eq!(report["detections_between_levels"][0]["test"]["df"], 1);
    // The check above would notice if it were not.
    report["detections_between_levels"].take();
    for found in report["exploratory"].as_array_mut().unwrap() {
        for key in ["test", "p", "p_adjusted"] {
            found[key].take();
        }
    }
    assert!(!missing(&report).is_empty());
}
