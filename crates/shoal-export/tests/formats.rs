//! Each format of the export, read back as another program would.
#![expect(clippy::unwrap_used, reason = "a failed step should fail its test")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use shoal_pilot::{Move, Preference, Voter};
use shoal_session::{Event, Screen};
use shoal_store::folder::Mode;
use shoal_store::lab::Lab;
use shoal_store::origin::Origin;
use shoal_store::results::Results;
use shoal_study::experiment::Experiment;
use tempfile::TempDir;

const TYPED: [&str; 3] = ["=1+1", "she said \"ja\", then\nleft; å", "007"];
const STUDY: &str = r#"format = 1
[study]
id = "fisk å-2"
introduction = "text.md"
consent = "text.md"
[[question]]
id = "remark"
prompt = "Anything else?"
[[trial]]
prompt = "?"
vary = { separation = [20, 40, 60.5] }
for_each = { amount = [3, 4] }
"#;

/// The results are in the folder's `data`.
fn with_typed_answers() -> (TempDir, Results) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("text.md"), "# Words").unwrap();
    fs::write(folder.path().join("experiment.toml"), STUDY).unwrap();
    let (experiment, data) = (
        Experiment::load(folder.path()).unwrap(),
        folder.path().join("data"),
    );
    let mut lab = Lab::open(experiment, &data, Mode::Real).unwrap();
    for text in TYPED {
        let mut typing = Some(Event::Type(text.into()));
        lab.begin(None).unwrap();
        while let Some(session) = lab.session() {
            let is_asked = session.screen() == Screen::Question(0) && session.takes_input();
            let usual = Voter::new(Preference::Uniform, 1, lab.experiment()).next_move(session);
            typing
                .take_if(|_| is_asked)
                .map_or(usual, Move::Send)
                .make_unseen(&mut lab);
        }
    }
    (folder, Results::open(&[data]).unwrap())
}

/// The rows of the CSV, each by column name.
fn rows(results: &Results) -> Vec<BTreeMap<String, String>> {
    let table = shoal_export::votes(results).to_csv();
    csv::Reader::from_reader(table.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn csv_joins_in_the_background_and_keeps_typed_text_as_text() {
    let (_folder, results) = with_typed_answers();
    let votes = rows(&results);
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
    let (_folder, results) = with_typed_answers();
    let mut workbook = Xlsx::new(Cursor::new(shoal_export::xlsx(&results).unwrap())).unwrap();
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
    let in_csv = rows(&results);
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
    let (folder, results) = with_typed_answers();
    let path = |name: &str| folder.path().join(name);
    let read = |name: &str| fs::read_to_string(path(name)).unwrap();
    let write = |name: &str| {
        shoal_export::write_psych_ds(&results, &Origin::of(&[path("data")]), &path(name))
    };
    assert_eq!(write("set"), Ok(None));
    let description: serde_json::Value =
        serde_json::from_str(&read("set/dataset_description.json")).unwrap();
    let listed: Vec<_> = description["variableMeasured"]
        .as_array()
        .unwrap()
        .iter()
        .map(|variable| variable["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        read("set/data/study-fiska2_data.csv")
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
    fs::create_dir(path("theirs")).unwrap();
    fs::write(path("theirs/dataset_description.json"), "{}").unwrap();
    assert!(write("theirs").is_err());
}
