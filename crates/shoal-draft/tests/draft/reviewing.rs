//! Every problem at once and at its field, and the warning of a second design.

use shoal_draft::{Edit, Reviewer};
use shoal_pilot::{Preference, Voter};
use shoal_store::folder::Mode;
use shoal_store::lab::Lab;
use shoal_store::results::default_folder;
use shoal_study::experiment::Experiment;
use shoal_study::experiment::keys::{self, Takes};

use crate::{Study, at};

#[test]
fn each_fault_is_found_at_its_own_field_whatever_else_is_wrong() {
    let faults = [
        ("study/id", "a/b"),
        ("study/min_age", "old"),
        ("study/consent", "none.md"),
        ("display/zoom", "0"),
        ("display/zom", "2"),
        ("flock/speed", "-1"),
        ("flock/width", "wide"),
        ("stimulus/my.fish/speed", "fast"),
        ("stimulus/real/tracks", "none.csv"),
        ("between/edges", "round, square"),
        ("trial/0/prompt", ""),
        ("trial/0/repeat", "0"),
        ("trial/0/fixed/cohesion", "-5"),
        ("trial/0/vary/separation", "20, 20"),
        ("trial/1/for_each/amount", "5, 0"),
        ("question/1/id", "no way"),
        ("question/2/when", "never"),
        ("plan/margin", "5"),
        ("words/finish", ""),
        ("online/vr", "yes"),
    ];
    let mut study = Study::new("thesis");
    // Sound, though what they name is not.
    study
        .set("plan/primary", "separation")
        .set("trial/1/fixed/stimulus", "my.fish")
        .set("online/tank_width_m", "1")
        .set("online/vr", "off")
        .set("stimulus/my.fish/speed", "1");
    for (count, (address, typed)) in faults.into_iter().enumerate() {
        let findings = study.set(address, typed).review().findings;
        assert_eq!(findings.len(), count + 1, "{findings:#?}");
        assert!(
            faults[..=count].iter().all(|(address, _)| findings
                .iter()
                .any(|one| one.is_error && one.address == at(address))),
            "{findings:#?}"
        );
    }
    study.edit(Edit::Remove(at("question/0/prompt")));
    assert!(
        study
            .review()
            .findings
            .iter()
            .any(|one| one.address == at("question/0/prompt"))
    );
}

#[test]
fn warnings_have_their_places_too() {
    let mut study = Study::new("groups");
    study
        .set("plan/participants", "31")
        .set("trial/0/vary/separation", "5, 30")
        .edit(Edit::AddStimulus)
        .set("question/1/prompt", "");
    let mut places: Vec<_> = study
        .review()
        .findings
        .into_iter()
        .map(|one| one.address)
        .collect();
    places.dedup();
    assert_eq!(
        places,
        [
            "study/consent",
            "study/debrief",
            "trial/0",
            "stimulus/mine",
            "question/1",
            "plan/participants"
        ]
        .map(at)
    );
}

#[test]
fn the_parser_takes_each_declared_word_and_limit_and_refuses_what_lies_beyond() {
    let tables = [
        ("study", keys::STUDY),
        ("trial/0", keys::TRIAL),
        ("display", keys::DISPLAY),
        ("schedule", keys::SCHEDULE),
        ("plan", keys::PLAN),
        ("exclude", keys::EXCLUDE),
        ("station", keys::STATION),
        ("online", keys::ONLINE),
    ];
    let mut study = Study::new("thesis");
    study
        .set("display/min_view_seconds", "0")
        .set("online/vr", "off")
        .set("display/screen_width_cm", "50")
        .set("display/viewing_distance_cm", "50");
    for (table, key) in tables
        .into_iter()
        .flat_map(|(table, keys)| keys.iter().map(move |key| (table, key)))
    {
        let values = match &key.takes {
            Takes::Word(words, _) => words
                .iter()
                .map(|word| (word.to_string(), true))
                .chain([("other".into(), false)])
                .collect(),
            Takes::Number(range, _) => vec![
                (range.start().to_string(), true),
                (range.end().to_string(), true),
                ((range.end() + 1.0).to_string(), false),
            ],
            Takes::Whole(range, _) => vec![(range.start().to_string(), true), ("-1".into(), false)],
            Takes::Flag(_) => vec![("true".into(), true), ("1".into(), false)],
            Takes::Text(_) | Takes::Lines(_) | Takes::Own(_) => continue,
        };
        for (typed, is_allowed) in values {
            let (address, before) = (
                format!("{table}/{}", key.name),
                study.draft.source_text().to_owned(),
            );
            let mut findings = study.set(&address, &typed).review().findings;
            // A sound value may still have no use in this study.
            findings.retain(|finding| {
                !finding
                    .problem
                    .cause
                    .to_string()
                    .contains("changes nothing")
            });
            assert_eq!(
                findings
                    .iter()
                    .any(|one| one.is_error && one.address == at(&address)),
                !is_allowed,
                "{address} = {typed}"
            );
            study.edit(Edit::Source(before));
        }
    }
}

#[test]
fn once_someone_has_come_only_a_change_of_design_or_id_is_warned_of() {
    let (mut study, mut reviewer) = (Study::new("ratings"), Reviewer::default());
    let mut split = |study: &mut Study, address, typed| {
        let split = reviewer
            .review(study.set(address, typed).draft.snapshot())
            .split;
        study.draft.undo();
        split.unwrap_or_default()
    };
    assert_eq!(split(&mut study, "study/seed", "5"), "");
    let experiment = Experiment::load(study.folder.path()).unwrap();
    let mut lab = Lab::open(experiment.clone(), &default_folder(&experiment), Mode::Real).unwrap();
    Voter::new(Preference::Uniform, 1, &experiment)
        .take_part(&mut lab, |_| {})
        .unwrap();
    assert!(split(&mut study, "study/seed", "5").contains("second design"));
    assert!(split(&mut study, "trial/0/prompt", "Real?").contains("1 stored session"));
    assert!(split(&mut study, "study/id", "other").contains("new results folder"));
    assert_eq!(
        split(&mut study, "study/title", "Better") + &split(&mut study, "plan/participants", "9"),
        ""
    );
    let mut accepted = experiment.clone();
    accepted.study.seed = 5;
    lab.copies().store.accept_design(&accepted).unwrap();
    assert_eq!(split(&mut study, "study/seed", "5"), "");
    assert!(split(&mut study, "study/seed", "6").contains("second design"));
}
