//! Edits, and all that they leave alone.

use proptest::prelude::*;
use shoal_draft::{Edit, Task};
use shoal_study::experiment::templates::TEMPLATES;

use crate::{Study, at};

/// The lines that are only in the first, and those only in the second.
fn difference<'a>(before: &'a str, after: &'a str) -> [Vec<&'a str>; 2] {
    [(before, after), (after, before)].map(|(own, other)| {
        let mut others: Vec<_> = other.lines().collect();
        own.lines()
            .filter(|line| {
                others
                    .iter()
                    .position(|one| one == line)
                    .map(|found| others.remove(found))
                    .is_none()
            })
            .collect()
    })
}

#[test]
fn an_edit_changes_its_own_line_and_no_other() {
    let remove = |address| Edit::Remove(at(address));
    let cases: [(Edit, &[&str], &[&str]); 9] = [
        (
            Edit::Set(at("study/seed"), 7.into()),
            &["seed = 2017                  # every participant's own flocks derive from this"],
            &["seed = 7                  # every participant's own flocks derive from this"],
        ),
        (
            Edit::Set(at("display/min_view_seconds"), Edit::value("15")),
            &[],
            &[],
        ),
        (
            Edit::Set(at("exclude/max_late_frame_share"), 0.2.into()),
            &[],
            &["max_late_frame_share = 0.2"],
        ),
        (
            Edit::Set(at("online/idle_minutes"), 45.into()),
            &[],
            &["", "[online]", "idle_minutes = 45"],
        ),
        (
            Edit::Set(at("trial/1/fixed/speed"), Edit::value("2.5")),
            &["fixed = { separation = 40 }"],
            &["fixed = { separation = 40, speed = 2.5 }"],
        ),
        (
            remove("trial/0/fixed/cohesion"),
            &["fixed = { cohesion = 200 }"],
            &[],
        ),
        (
            remove("display/shape"),
            &[r#"shape = "disc"               # or "fish""#],
            &[r#"# shape = "disc"               # or "fish""#],
        ),
        (
            remove("question/1/options/0"),
            &[r#"options = ["Woman", "Man", "Non-binary", "Another"]"#],
            &[r#"options = ["Man", "Non-binary", "Another"]"#],
        ),
        (
            Edit::Vary(1, "speed".into()),
            &["vary = { cohesion = [50, 70, 100] }              # how far boids see"],
            &["vary = { speed = [1.25, 2.5, 5] }              # how far boids see"],
        ),
    ];
    for (edit, gone, new) in cases {
        let mut study = Study::new("thesis");
        study.edit(edit.clone());
        assert_eq!(
            difference(TEMPLATES[0].source, study.draft.source_text()),
            [gone, new],
            "{edit:?}"
        );
        assert_eq!(study.errors(), [""; 0]);
    }
}

#[test]
fn a_table_that_goes_or_moves_takes_its_own_comments_and_leaves_the_others() {
    let head = "format = 1\n[exclude]\n# unfinished = true\n\n";
    let (first, second) = (
        "# About a.\n[[trial]]\nid = \"a\"\n[trial.vary]\nspeed = [1, 2]\n",
        "# About b.\n[[trial]]\nid = \"b\" # short\n",
    );
    let edited = |edit| {
        let mut study = Study::new("thesis");
        study
            .edit(Edit::Source(format!("{head}{first}\n{second}")))
            .edit(edit);
        study.draft.source_text().to_owned()
    };
    assert_eq!(
        edited(Edit::MoveDown("trial", 0)),
        format!("{head}{second}\n{first}")
    );
    assert_eq!(
        edited(Edit::Remove(at("trial/0"))),
        format!("{head}{second}")
    );
    assert_eq!(
        edited(Edit::Remove(at("trial/1"))),
        format!("{head}{first}")
    );
}

#[test]
fn typing_is_one_step_and_a_field_that_is_cleared_on_the_way_keeps_its_place() {
    let (mut study, seed) = (Study::new("thesis"), at("study/seed"));
    for edit in [
        Edit::Set(seed.clone(), 201.into()),
        Edit::Remove(seed.clone()),
        Edit::Set(seed.clone(), 9.into()),
        Edit::Set(seed, 99.into()),
    ] {
        study.draft.apply(&edit);
    }
    let typed = TEMPLATES[0].source.replace("seed = 2017", "seed = 99");
    assert_eq!(study.draft.source_text(), typed);
    study.draft.undo();
    assert!(study.draft.is_saved() && !study.draft.can_undo());
    study.draft.redo();
    assert_eq!(study.draft.source_text(), typed);
}

#[test]
fn what_names_a_stimulus_or_a_block_follows_it() {
    let mut study = Study::new("turing");
    study
        .edit(Edit::RenameStimulus(0, "stand in 2.0".into()))
        .edit(Edit::RenameStimulus(1, "tetra".into()))
        .edit(Edit::RemoveStimulus(2));
    let experiment = study.review().experiment.unwrap();
    assert_eq!(
        (
            &experiment.blocks[0].real.as_ref().unwrap().name[..],
            experiment.blocks[0].levels[0].to_string()
        ),
        ("stand in 2.0", "boids".into())
    );
    assert!(
        study
            .draft
            .source_text()
            .contains("ground_truth\n[stimulus.\"stand in 2.0\"]\nlabel")
    );

    study
        .set("plan/against", "boids")
        .edit(Edit::RenameStimulus(1, "mine".into()))
        .edit(Edit::RenameStimulus(2, "fake".into()))
        .edit(Edit::Set(at("plan/primary"), Edit::values("turing")))
        .edit(Edit::RenameBlock(0, "test".into()));
    let plan = study.review().experiment.unwrap().plan.clone();
    assert_eq!(plan.primary, ["test"]);
    assert!(plan.is_against("mine") && plan.is_control("fake"));

    let mut study = Study::new("search");
    study.edit(Edit::RenameBlock(0, "best".into()));
    assert_eq!(study.review().experiment.unwrap().plan.primary, ["best"]);
    let mut study = Study::new("groups");
    study.edit(Edit::Vary(0, "speed".into()));
    assert_eq!(study.review().experiment.unwrap().plan.primary, ["speed"]);
}

#[test]
fn any_kind_of_block_or_question_turns_into_any_other_that_runs() {
    let mut study = Study::new("turing");
    // Only a detect block has a use for this study's control, and its margin is meant for one.
    study
        .edit(Edit::Remove(at("plan/control")))
        .edit(Edit::Remove(at("plan/margin")))
        .edit(Edit::AddBlock)
        .edit(Edit::AddQuestion)
        .set("question/0/prompt", "Why?");
    for (from, to) in Task::ALL
        .into_iter()
        .flat_map(|from| Task::ALL.map(|to| (from, to)))
    {
        study
            .edit(Edit::SetTask(0, from))
            .edit(Edit::SetTask(0, to));
        assert_eq!(
            study.review().experiment.map(|one| one.blocks[0].kind),
            Some(to.kind()),
            "{from:?} {:?}",
            study.errors()
        );
    }
    let types = ["choice", "several", "scale", "number", "text"];
    for (from, to) in types
        .into_iter()
        .flat_map(|from| types.map(|to| (from, to)))
    {
        study
            .edit(Edit::SetType(0, from))
            .edit(Edit::SetType(0, to));
        assert_eq!(
            (
                study.errors(),
                study.draft.source().unwrap().question_type(0)
            ),
            (vec![], to.into())
        );
    }
}

#[test]
fn every_setting_can_be_varied_from_its_example_levels() {
    for model in shoal_view::StimulusSpec::models() {
        let mut study = Study::new("ratings");
        let trial = "[[trial]]\nkind = \"rating\"\nscale = [\"a\", \"b\"]\nprompt = \"?\"\n";
        let head = study
            .draft
            .source_text()
            .split("[[trial]]")
            .next()
            .unwrap()
            .split("[flock]")
            .next()
            .unwrap()
            .to_owned();
        study
            .edit(Edit::Source(head + trial))
            .set("flock/model", model.model_name());
        for setting in model.settings() {
            let errors = study.edit(Edit::Vary(0, setting.key().into())).errors();
            match setting.key() {
                "max_pitch" => assert!(errors[0].contains("the world is flat"), "{errors:?}"),
                _ => assert_eq!(errors, [""; 0]),
            }
        }
    }
}

fn edits() -> impl Strategy<Value = Edit> {
    let places = [
        "study/title",
        "flock/speed",
        "display/zoom",
        "trial/0/fixed/amount",
        "trial/1/repeat",
        "trial/0",
        "question/0",
        "question/1/options",
        "stimulus/mine/speed",
        "online/words/finish",
        "between/shape",
    ];
    let (place, index, word) = (
        prop::sample::select(places.to_vec()).prop_map(at),
        0..3_usize,
        "[a-c#\"\\\\\\n.å ]{0,4}",
    );
    prop_oneof![
        (
            place
                .clone()
                .prop_filter("a key", |place| place.keys().count() > 1),
            word
        )
            .prop_map(|(place, text)| Edit::Set(place, text.into())),
        place.prop_map(Edit::Remove),
        (index.clone(), word).prop_map(|(index, name)| Edit::RenameStimulus(index, name)),
        (index.clone(), prop::sample::select(Task::ALL.to_vec()))
            .prop_map(|(index, kind)| Edit::SetTask(index, kind)),
        index.clone().prop_map(Edit::RemoveStimulus),
        index.prop_map(|index| Edit::MoveDown("trial", index)),
        prop::sample::select(vec![
            Edit::AddBlock,
            Edit::AddQuestion,
            Edit::AddStimulus,
            Edit::MoveDown("question", 0)
        ]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: prop::test_runner::RngSeed::Fixed(18), failure_persistence: None, ..Default::default() })]

    /// By a second parser.
    #[test]
    fn any_edits_leave_toml_that_holds_what_was_set_and_undo_gives_back_each_byte(
        template in prop::sample::select(vec!["thesis", "presets", "search", "swedish", "mixed"]),
        edits in prop::collection::vec(edits(), 1..12),
    ) {
        let mut study = Study::new(template);
        for edit in edits {
            let before: toml::Value = toml::from_str(study.draft.source_text()).unwrap();
            let after: toml::Value = toml::from_str(study.edit(edit.clone()).draft.source_text()).unwrap();
            prop_assert!(study.draft.source_text().starts_with('#'));
            if let Edit::Set(place, value) = &edit && !place.is_within(&at("trial")) && !place.is_within(&at("question")) {
                prop_assert_eq!(place.keys().fold(&after, |table, key| &table[key]).as_str(), value.as_str());
                prop_assert_eq!((before.get("trial"), before.get("question")), (after.get("trial"), after.get("question")));
            }
            let review = study.review();
            prop_assert_eq!(review.experiment.is_none(), review.findings.iter().any(|one| one.is_error));
        }
        while study.draft.can_undo() {
            study.draft.undo();
        }
        prop_assert!(study.draft.is_saved());
    }
}

#[test]
fn captions_stay_with_their_levels() {
    let mut study = Study::new("crowds");
    let mut captions_of = |levels: &str| {
        study.edit(Edit::Set(at("trial/0/vary/stimulus"), Edit::values(levels)));
        study.draft.source().unwrap().list(&at("trial/0/captions"))
    };
    assert_eq!(
        captions_of("my-examples, real-examples"),
        ["A simulated crowd", "A real crowd"]
    );
    assert_eq!(
        captions_of("mine, real-examples"),
        ["A simulated crowd", "A real crowd"]
    );
    assert_eq!(captions_of("real-examples"), ["A real crowd"]);
    assert_eq!(
        captions_of("real-examples, my-examples"),
        ["A real crowd", ""]
    );
}

#[test]
fn a_fitted_model_joins_the_blocks_that_it_suits() {
    for (template, recording, joined) in [
        ("mine", "mine", [true, false]),
        ("mine", "real-stand-in", [false, true]),
        ("crowds", "real-examples", [false, false]),
        ("crowds", "real-stand-in", [false, true]),
    ] {
        let mut study = Study::new(template);
        let settings = vec![("model", "burst-coast".into())];
        study.edit(Edit::AddFitted(recording.into(), settings));
        assert_eq!(study.errors(), [""; 0], "{recording} of {template}");
        let experiment = study.review().experiment.unwrap();
        let has_it = (experiment.blocks.iter())
            .map(|block| (block.levels.iter()).any(|level| level.to_string() == "fitted"));
        assert_eq!(Vec::from_iter(has_it), joined, "{recording} of {template}");
    }
}
