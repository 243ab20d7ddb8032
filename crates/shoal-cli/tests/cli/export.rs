//! `shoal export`.

use crate::support::{Lab, SMALL_BLOCK, rows};

#[test]
fn the_format_follows_the_flag_or_the_name_in_any_letter_case() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    lab.collect(1);
    lab.ok(&["export", "-o", "min mapp/röster.XLSX"]);
    assert!(
        std::fs::read(lab.path("min mapp/röster.XLSX"))
            .unwrap()
            .starts_with(b"PK")
    );
    lab.fails(2, &["export", "--format", "psych-ds"]);
    lab.ok(&["export", "--format", "psych-ds", "-o", "set"]);
    assert!(lab.has("set/dataset_description.json"));
}

#[test]
fn an_export_cannot_overwrite_collected_data() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    lab.collect(1);
    let before = lab.read("results/test/sessions/P001/votes.csv");
    for target in [
        "results/test/sessions/P001/votes.csv",
        "results/test/../test/withdrawn.csv",
        "results/test/new/../sessions/P001/votes.csv",
        "experiment.toml",
    ] {
        lab.fails(1, &["export", "-o", target]);
    }
    assert_eq!(lab.read("results/test/sessions/P001/votes.csv"), before);
}

#[test]
fn the_analysed_rows_are_those_of_the_report_and_an_answer_of_na_is_an_answer() {
    let lab = Lab::new();
    lab.study(&format!(
        "[schedule]\nattention_checks = 1\n[exclude]\nmax_response_ms = 17000\n[[question]]\nid = \"region\"\nprompt = \"?\"\noptions = [\"NA\", \"EU\"]\n{}",
        crate::support::SMALL_BLOCK
    ));
    lab.ok(&["pilot", "--participants", "20", "--results", "p"]);
    lab.ok(&["export", "--results", "p", "--analysed", "-o", "kept.csv"]);
    let (kept, report) = (
        rows(&lab.read("kept.csv")),
        lab.json(&["report", "p", "--format", "json"]),
    );
    assert!(kept.len() < 40 && kept.iter().all(|vote| vote["role"] == "trial"));
    let again = lab.json(&["report", "kept.csv", "--format", "json"]);
    assert_eq!(
        (&again["tables"], &again["background"]),
        (&report["tables"], &report["background"])
    );
    assert!(again["background"]["region"]["NA"].as_u64() > Some(0));
}
