//! Who counts in a table, and whether leaving people out decides a conclusion.

use serde_json::{Value, json};
use shoal_load::Options;
use shoal_report::{Format, render};

use crate::support::{analyse_all, analysis, assert_says, json, quick, to_json, words};

const HEADER: &str = "participant,factor,repeat,options,choice,session_status";

/// People with one status, who each pick `level` so many times. `rest` ends each row.
fn people(name: &str, count: usize, votes: usize, level: u32, rest: &str) -> String {
    let row = |(who, repeat): (usize, usize)| {
        let options = ["20|40|60", "40|60|20", "60|20|40"][(who + repeat) % 3];
        format!("{name}{who},separation,{repeat},{options},{level},{rest}\n")
    };
    let all = (0..count).flat_map(|who| (1..=votes).map(move |repeat| (who, repeat)));
    all.map(row).collect()
}

/// Twelve finishers who like 40, and some who left after one vote.
fn with_dropouts(count: usize, level: u32) -> String {
    let finishers = people("F", 12, 4, 40, "finished");
    format!(
        "{HEADER}\n{finishers}{}",
        people("D", count, 1, level, "unfinished")
    )
}

fn including_unfinished() -> Options {
    Options {
        include_unfinished: true,
        ..Options::default()
    }
}

#[test]
fn dropouts_do_not_decide_the_finding_and_every_format_says_that_they_would() {
    let table = with_dropouts(40, 20);
    let report = json(&table);
    let rule = &report["exclusions"]["rules"][0];
    assert_eq!(report["tables"][0]["observed"], json!([0, 48, 0]));
    assert_eq!(
        [
            &rule["rule"],
            &rule["votes"],
            &rule["basis"],
            &rule["changes_conclusion"]
        ],
        [
            &json!("unfinished"),
            &json!(40),
            &json!("default"),
            &json!(true)
        ]
    );
    assert_eq!(report["exclusions"]["post_hoc"], false);
    let analysis = analysis(&table);
    for format in [
        Format::Text,
        Format::Html,
        Format::Markdown,
        Format::Latex,
        Format::Json,
    ] {
        let text = Vec::from_iter(render(&analysis, format).split_whitespace()).join(" ");
        assert_says(
            &text,
            &[
                "40 participants who did not finish",
                "would change 1 conclusion: for separation, the preferred level would go from",
                "a clear win for 20",
            ],
        );
    }
    let everyone = to_json(&analyse_all(&[table.as_bytes()], &including_unfinished()).unwrap());
    assert_eq!(everyone["tables"][0]["observed"], json!([40, 48, 0]));
    assert_says(
        &words(&everyone),
        &["people chose 20 most often", "post hoc"],
    );
}

#[test]
fn dropouts_who_agree_change_the_numbers_and_no_conclusion() {
    let report = json(with_dropouts(5, 40));
    assert_eq!(report["exclusions"]["rules"][0]["changes"], json!([]));
    assert_says(
        &words(&report),
        &["Including them would change no main conclusion."],
    );
}

#[test]
fn dropouts_who_would_undo_or_make_a_finding_are_noticed_in_each_kind() {
    // Who answers, what they are shown, and which of the two levels they favour.
    let row = |kind: &str, who: usize, status: &str, favourite: &str| {
        let options = ["a|b", "b|a"][who % 2];
        let rating = |level| {
            format!(
                "{status}{who},rating,{level},{level},{},,{status}\n",
                1 + 4 * u8::from(level == favourite)
            )
        };
        match kind {
            "rating" => rating("a") + &rating("b"),
            _ => format!("{status}{who},{kind},{options},{favourite},,a,{status}\n"),
        }
    };
    for kind in ["choice", "pair", "rating", "detect"] {
        let changes = |finishers: usize, dropouts: usize, favourite: &str| {
            let mut table =
                "participant,kind,options,choice,rating,real,session_status\n".to_owned();
            table.extend((0..finishers).map(|who| row(kind, who, "finished", "a")));
            table.extend((0..dropouts).map(|who| row(kind, who, "left", favourite)));
            json(table)["exclusions"]["rules"][0]["changes_conclusion"].clone()
        };
        assert_eq!(
            changes(12, 12, "b"),
            true,
            "{kind}: 12 to 0 would become 12 to 12"
        );
        assert_eq!(
            changes(2, 12, "a"),
            true,
            "{kind}: 2 to 0 would become 14 to 0"
        );
        assert_eq!(
            changes(12, 2, "a"),
            false,
            "{kind}: 12 to 0 would become 14 to 0"
        );
    }
}

#[test]
fn dropouts_who_would_swap_the_winners_of_two_conditions_are_noticed() {
    for kind in ["choice", "pair", "rating"] {
        let mut table =
            "participant,kind,condition,options,choice,rating,session_status\n".to_owned();
        for (status, count, favourites) in [("finished", 16, ["a", "b"]), ("left", 60, ["b", "a"])]
        {
            for (who, (amount, favourite)) in (0..count).flat_map(|who| {
                [5, 50]
                    .into_iter()
                    .zip(favourites)
                    .map(move |liked| (who, liked))
            }) {
                let start = format!("{status}{who},{kind},amount={amount}");
                let rating = |level| {
                    let points = 1 + who % 2 + 3 * usize::from(level == favourite);
                    format!("{start},{level},{level},{points},{status}\n")
                };
                table += &match kind {
                    "rating" => rating("a") + &rating("b"),
                    _ => format!(
                        "{start},{},{favourite},,{status}\n",
                        ["a|b", "b|a"][who % 2]
                    ),
                };
            }
        }
        assert_says(
            &render(&analysis(&table), Format::Html),
            &[
                "conclusions, which are listed under Data quality.",
                "What would change with the participants who did not finish",
            ],
        );
        assert_says(
            &json(table)["exclusions"]["rules"][0]["changes"].to_string(),
            &[
                "5 fish",
                "50 fish",
                "a clear win for “a”",
                "a clear win for “b”",
            ],
        );
    }
}

#[test]
fn with_no_status_nobody_is_guessed_to_be_unfinished() {
    let table = format!(
        "{HEADER}\n{}{}",
        people("A", 19, 4, 40, ""),
        people("B", 1, 5, 20, "")
    );
    let report = json(table);
    assert_eq!(
        (&report["participants"], &report["exclusions"]["rules"]),
        (&json!(20), &json!([]))
    );
}

#[test]
fn other_words_for_a_status_are_read_or_refused_and_never_guessed() {
    let table = |status| {
        format!(
            "{HEADER}\n{}{}",
            people("A", 3, 1, 40, "Completed"),
            people("B", 2, 1, 20, status)
        )
    };
    assert_eq!(json(table("incomplete"))["participants"], 3);
    let problem = analyse_all(&[table("pending").as_bytes()], &quick()).unwrap_err();
    assert_says(
        &problem.to_string(),
        &["row 5", "pending", "Write finished or unfinished"],
    );
}

#[test]
fn with_nobody_finished_the_refusal_says_so_and_its_advice_works() {
    let table = format!("{HEADER}\n{}", people("D", 3, 1, 20, "unfinished"));
    let problem = analyse_all(&[table.as_bytes()], &quick()).unwrap_err();
    assert_says(
        &problem.to_string(),
        &[
            "nobody has finished yet",
            "3 participants",
            "--include-unfinished",
        ],
    );
    let report = to_json(&analyse_all(&[table.as_bytes()], &including_unfinished()).unwrap());
    assert_eq!(report["participants"], 3);
}

#[test]
fn the_excluded_column_decides_and_no_mark_in_it_is_passed_over() {
    let table = |cells: &str| {
        let rows = people("F", 3, 1, 40, "finished,true,") + &people("D", 2, 1, 20, cells);
        format!("{HEADER},analysed,excluded\n{rows}")
    };
    let report = |cells: &str| -> Value { json(table(cells)) };
    for mark in ["TRUE", "yes", "1"] {
        assert_eq!(report(&format!("finished,true,{mark}"))["participants"], 3);
    }
    let refusal = analyse_all(&[table("finished,true,bot").as_bytes()], &quick()).err();
    assert_says(
        &refusal.unwrap().to_string(),
        &["excluded", "bot", "by_hand"],
    );
    assert_eq!(report("unfinished,true,")["participants"], 5);
    assert_eq!(report("unfinished,true,no")["participants"], 3);
    assert_eq!(report("finished,true,no")["participants"], 5);
    let by_hand = report("finished,false,by_hand");
    assert_eq!(
        (&by_hand["participants"], &by_hand["unanalysed_rows"]),
        (&json!(3), &json!(0))
    );
    assert_eq!(by_hand["exclusions"]["post_hoc"], true);
}

#[test]
fn someone_who_finished_between_two_exports_counts_in_full_in_either_order() {
    let export = |votes, rest| {
        format!(
            "{HEADER},analysed,excluded\n{}",
            people("P", 1, votes, 40, rest)
        )
    };
    let (early, late) = (
        export(2, "unfinished,false,unfinished"),
        export(4, "finished,true,"),
    );
    for files in [[&early, &late], [&late, &early]] {
        let report = to_json(&analyse_all(&files.map(String::as_bytes), &quick()).unwrap());
        assert_eq!(report["votes"], 4);
    }
}

#[test]
fn a_trial_marked_as_not_analysed_is_never_called_practice() {
    let table = |role: &str| {
        let rows = people("F", 3, 2, 40, "finished,true,trial");
        format!(
            "{HEADER},analysed,{role}\n{}",
            rows.replacen("true", "FALSE", 1)
        )
    };
    let report = json(table("role"));
    assert_eq!(
        [
            &report["votes"],
            &report["participants"],
            &report["unanalysed_rows"]
        ],
        [5, 3, 0]
    );
    assert_says(
        &words(&report),
        &["1 vote of 1 participant, set aside by hand"],
    );
    let text = render(&analysis(table("remark")), Format::Markdown);
    assert_says(
        &text,
        &["The table marks 1 more row as not to be analysed."],
    );
}
