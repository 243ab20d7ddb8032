//! Declared exclusion rules are the declared rules.

use crate::support::{Lab, SMALL_BLOCK};

const FIRST: &str = "results/test/sessions/P001";
const DECLARED: &str = "declared before the first session";

/// One participant under a rule of 1 ms, then two under one of 2 ms.
fn with_changed_rules() -> Lab {
    let lab = Lab::new();
    lab.study(&format!(
        "[exclude]\nmin_response_ms = 1\n{SMALL_BLOCK}\nmin_view_seconds = 0"
    ));
    lab.collect(1);
    lab.edit("experiment.toml", "ms = 1", "ms = 2");
    lab.collect(2);
    lab
}

fn report(lab: &Lab, args: &[&str]) -> String {
    lab.ok(&[&["report", "--full"], args].concat())
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn missing_texts_do_not_drop_them() {
    let lab = with_changed_rules();
    for id in ["P001", "P002", "P003"] {
        lab.delete(&format!("results/test/sessions/{id}/consent.md"));
    }
    let text = report(&lab, &[]);
    assert!(
        text.contains(DECLARED) && text.contains("faster than 1 ms") && text.contains("Williams")
    );
}

#[test]
fn an_edited_or_broken_copy_is_never_called_declared_and_never_passed_over() {
    for damage in ["ms = 5", "ms = = 1"] {
        let lab = with_changed_rules();
        lab.write("first.toml", lab.read(&format!("{FIRST}/experiment.toml")));
        lab.edit(&format!("{FIRST}/experiment.toml"), "ms = 1", damage);
        assert!(
            lab.fails(1, &["report"])
                .contains("declared exclusion rules")
        );
        assert!(!report(&lab, &["--experiment", "experiment.toml"]).contains(DECLARED));
        assert!(report(&lab, &["--experiment", "first.toml"]).contains(DECLARED));
    }
}

#[test]
fn a_clock_that_was_set_back_does_not_make_a_later_rule_the_first() {
    let lab = with_changed_rules();
    let edit_header = |id: &str, change: &dyn Fn(&mut serde_json::Value)| {
        let path = format!("results/test/sessions/{id}/session.json");
        let mut header = serde_json::from_str(&lab.read(&path)).unwrap();
        change(&mut header);
        lab.write(&path, header.to_string());
    };
    edit_header("P002", &|header| {
        header["consent_time"] = "2001-01-01T00:00:00Z".into()
    });
    let text = report(&lab, &[]);
    assert!(
        text.contains(DECLARED) && text.contains("faster than 1 ms"),
        "{text}"
    );

    // Format 1 had only the ids to go by.
    for id in ["P001", "P002", "P003"] {
        edit_header(id, &|header| {
            drop(header.as_object_mut().unwrap().remove("sequence"))
        });
    }
    let text = report(&lab, &[]);
    assert!(
        !text.contains(DECLARED)
            && text.contains("faster than 1 ms")
            && text.contains("which of the two came first")
    );
}

#[test]
fn attention_checks_count_once_from_every_input_in_any_order() {
    let lab = Lab::new();
    lab.study(&format!(
        "[exclude]\nmax_failed_attention = 0\n{SMALL_BLOCK}"
    ));
    let early = "participant,factor,options,choice,role,attention_passed,repeat\nA,s,1|2,1,trial,,1\nB,s,2|1,1,trial,,1\nA,a,x|y,x,attention,true,1\n";
    lab.write("early.csv", early);
    lab.write("late.csv", format!("{early}A,a,x|y,y,attention,false,2\n"));
    for inputs in [["early.csv", "late.csv"], ["late.csv", "early.csv"]] {
        let json = lab.json(
            &[
                &[
                    "report",
                    "--format",
                    "json",
                    "--experiment",
                    "experiment.toml",
                ],
                &inputs[..],
            ]
            .concat(),
        );
        assert_eq!(
            json["exclusions"]["rules"][0]["participants"],
            serde_json::json!(["A"])
        );
        assert_eq!(json["quality"]["attention"]["checks"], 2);
    }
}

#[test]
fn an_even_but_low_frame_rate_is_flagged_and_can_be_excluded() {
    let lab = Lab::new();
    lab.study(&format!("[exclude]\nmin_frame_rate = 30\n{SMALL_BLOCK}"));
    lab.write("v.csv", "participant,factor,options,choice,frames_shown,late_frames,response_ms\nA,s,1|2,1,170,0,10000\nB,s,2|1,1,600,0,10000\n");
    let json = lab.json(&[
        "report",
        "v.csv",
        "--format",
        "json",
        "--experiment",
        "experiment.toml",
    ]);
    assert_eq!(
        (
            &json["quality"]["display"]["low_frame_rate"],
            &json["votes"]
        ),
        (&1.into(), &1.into())
    );
}

#[test]
fn a_phone_that_saves_power_is_not_flagged_for_a_frame_or_two_under_30_a_second() {
    let lab = Lab::new();
    lab.write("v.csv", "participant,factor,options,choice,frames_shown,late_frames,response_ms\nA,s,1|2,1,298,0,10000\nB,s,2|1,1,301,0,10000\nC,s,2|1,1,260,0,10000\n");
    let json = lab.json(&["report", "v.csv", "--format", "json"]);
    assert_eq!(json["quality"]["display"]["low_frame_rate"], 1);
}

#[test]
fn a_later_rule_is_not_called_declared_once_the_first_session_is_gone() {
    let lab = with_changed_rules();
    lab.ok(&["withdraw", "P001", "--yes"]);
    lab.collect(1);
    lab.ok(&["withdraw", "P002", "--yes"]);
    assert!(!report(&lab, &[]).contains(DECLARED));

    let unchanged = Lab::new();
    unchanged.study(&format!(
        "[exclude]\nmin_response_ms = 1\n{SMALL_BLOCK}\nmin_view_seconds = 0"
    ));
    unchanged.collect(3);
    unchanged.ok(&["withdraw", "P001", "--yes"]);
    assert!(report(&unchanged, &[]).contains(DECLARED));
}
