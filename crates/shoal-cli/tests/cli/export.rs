//! `shoal export`.

use calamine::{Data, Reader, Xlsx, open_workbook};
use shoal_session::Event;

use crate::support::{Lab, SMALL_BLOCK, rows};

const TYPED: [&str; 3] = ["=1+1", "she said \"ja\", then\nleft; å", "007"];

fn with_typed_answers() -> Lab {
    let lab = Lab::new();
    lab.study(&format!(
        "[[question]]\nid = \"remark\"\nprompt = \"Anything else?\"\n{}",
        SMALL_BLOCK.replace("60", "60.5")
    ));
    lab.edit("experiment.toml", "\"test\"", "\"fisk å-2\"");
    lab.collect_with(TYPED.map(|text| Some(Event::Type(text.into()))));
    lab
}

#[test]
fn csv_joins_in_the_background_and_keeps_typed_text_as_text() {
    let votes = rows(&with_typed_answers().ok(&["export"]));
    let remarks: Vec<_> = votes
        .iter()
        .step_by(3)
        .map(|vote| vote["background_remark"].as_str())
        .collect();
    assert_eq!(remarks, ["'=1+1", TYPED[1], "007"]);
    assert!(votes.iter().all(|vote| vote["simulated"] == "false"
        && vote["seed"].len() <= 15
        && vote["timestamp"].as_bytes()[10] == b'T'));
}

#[test]
fn xlsx_has_typed_cells_and_describes_every_column() {
    let lab = with_typed_answers();
    lab.ok(&["export", "-o", "min mapp/röster.XLSX"]);
    let mut workbook: Xlsx<_> = open_workbook(lab.path("min mapp/röster.XLSX")).unwrap();
    assert_eq!(
        workbook.sheet_names(),
        ["votes", "participants", "dictionary"]
    );
    assert!(workbook.worksheet_formula("votes").unwrap().is_empty());
    let [votes, participants, dictionary] =
        ["votes", "participants", "dictionary"].map(|name| workbook.worksheet_range(name).unwrap());
    let column = |sheet: &calamine::Range<Data>, name: &str| {
        let place = sheet
            .headers()
            .unwrap()
            .iter()
            .position(|header| header == name)
            .unwrap();
        sheet
            .rows()
            .skip(1)
            .map(|row| row[place].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        column(&participants, "background_remark"),
        TYPED.map(|text| Data::String(text.into()))
    );
    let in_csv = rows(&lab.ok(&["export"]));
    for name in ["choice", "seed"] {
        assert_eq!(
            column(&votes, name),
            in_csv
                .iter()
                .map(|vote| Data::Float(vote[name].parse().unwrap()))
                .collect::<Vec<_>>()
        );
    }
    let described: Vec<_> = column(&dictionary, "column")
        .iter()
        .map(Data::to_string)
        .collect();
    assert_eq!(
        described,
        [votes.headers().unwrap(), participants.headers().unwrap()].concat()
    );
    assert!(!column(&dictionary, "description").contains(&Data::Empty));
}

#[test]
fn psych_ds_lists_every_column_under_a_plain_name() {
    let lab = with_typed_answers();
    lab.fails(2, &["export", "--format", "psych-ds"]);
    lab.ok(&["export", "--format", "psych-ds", "-o", "set"]);
    let description: serde_json::Value =
        serde_json::from_str(&lab.read("set/dataset_description.json")).unwrap();
    let listed: Vec<_> = description["variableMeasured"]
        .as_array()
        .unwrap()
        .iter()
        .map(|variable| variable["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        lab.read("set/data/study-fiska2_data.csv")
            .lines()
            .next()
            .unwrap(),
        listed.join(",")
    );
    assert_eq!(
        (
            description["@type"].as_str(),
            description["@context"].as_str()
        ),
        (Some("Dataset"), Some("https://schema.org/"))
    );
    lab.write("theirs/dataset_description.json", "{}");
    lab.fails(1, &["export", "--format", "psych-ds", "-o", "theirs"]);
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
