//! What participants typed stays out of a report unless it is asked for.

use serde_json::json;
use shoal_load::Options;
use shoal_report::{Format, Layout, charts, render_with};

use crate::support::{analyse_all, quick, to_json};

/// Every format and chart, and the warnings.
fn everything(table: &str, by: Option<&str>, typed_answers: bool) -> String {
    let options = Options {
        by: by.map(str::to_owned),
        typed_answers,
        ..quick()
    };
    let analysis = analyse_all(&[table.as_bytes()], &options).unwrap();
    let layout = Layout {
        full: true,
        ..Layout::default()
    };
    let formats = [
        Format::Text,
        Format::Json,
        Format::Html,
        Format::Markdown,
        Format::Latex,
    ];
    let reports = formats.map(|format| render_with(&analysis, format, &layout));
    format!(
        "{reports:?} {:?} {:?}",
        charts(&analysis),
        analysis.warnings
    )
}

/// Twelve people, with one further column.
fn table(column: &str, types: &str, answer: impl Fn(usize) -> String) -> String {
    let row = |who| {
        format!(
            "P{who},{},a,{},{types}\n",
            ["a|b", "b|a"][who % 2],
            answer(who)
        )
    };
    format!(
        "participant,options,choice,{column},question_types\n{}",
        String::from_iter((0..12).map(row))
    )
}

#[test]
fn no_way_in_prints_them_unasked() {
    let other = |who| {
        if who == 3 {
            "Other: Secretson"
        } else {
            "Student"
        }
        .to_owned()
    };
    let several = |who| if who == 3 { "Speed|Secretson" } else { "Speed" }.to_owned();
    let alike = |who: usize| ["Secretson", "nothing"][who % 2].to_owned();
    let telephone = |who| format!("7012345{who:02}");
    let short_number = |who| format!("{}", 7012 + who);
    let cases = [
        (table("background_q", "", other), Some("q"), "Secretson"),
        (table("background_q", "", several), Some("q"), "Secretson"),
        (
            table("background_q", "background_q=text", alike),
            Some("q"),
            "Secretson",
        ),
        (table("background_q", "", telephone), Some("q"), "701234500"),
        (
            table("background_q", "background_q=text", short_number),
            Some("q"),
            "7012 to",
        ),
        (table("asked_q", "", other), None, "Secretson"),
        (table("asked_q", "asked_q=text", alike), None, "Secretson"),
    ];
    for (table, by, secret) in cases {
        for by in [None, by] {
            let unasked = everything(&table, by, false);
            assert!(
                !unasked.contains(secret) && unasked.contains("--typed-answers"),
                "{by:?}\n{table}"
            );
            assert!(
                everything(&table, by, true).contains(secret),
                "{by:?}\n{table}"
            );
        }
    }
    assert!(!everything(&table("job", "", other), Some("job"), false).contains("Secretson"));
}

#[test]
fn options_and_quantities_are_still_reported() {
    let question = |table: String| {
        to_json(&analyse_all(&[table.as_bytes()], &quick()).unwrap())["questions"][0].clone()
    };
    let gender = |who| if who == 0 { "Non-binary" } else { "Woman" }.to_owned();
    let selected = question(table("background_q", "background_q=choice", gender));
    assert_eq!(selected["counts"], json!({ "Non-binary": 1, "Woman": 11 }));
    let unknown = question(table("background_q", "", gender));
    assert_eq!(
        [
            &unknown["counts"],
            &unknown["answered"],
            &unknown["withheld"]
        ],
        [&json!({ "Woman": 11 }), &json!(12), &json!(1)]
    );
    let age = question(table("background_q", "", |who| (20 + who).to_string()));
    assert_eq!(age["mean"]["estimate"], 25.5);
}
