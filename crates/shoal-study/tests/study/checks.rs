//! What is said of a study before anyone takes it.

use std::collections::BTreeSet;

use shoal_session::Kind;
use shoal_study::experiment::keys::{self, Takes};

use crate::support::{SMALL, Study};

#[test]
fn vr_is_checked_before_anyone_comes() {
    let trial = "[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 30, 40, 50, 60] }";
    let study = |online: &str| Study::new(&format!("[online]\n{online}\n{trial}"));
    study("vr = true").assert_refused("offer");
    study("tank_width_m = 1").assert_refused("which the study does not use");
    study("vr = \"offer\"\ntank_width_m = 3")
        .assert_refused("5 tanks of 3 m do not fit round someone at 1.5 m");
    let warnings = study("vr = \"offer\"").warnings();
    assert!(warnings.contains("a headset shows only flat pictures"));
}

#[test]
fn broken_regimes_and_missing_glyphs_are_warned_of() {
    let warnings =
        Study::new("[[trial]]\nprompt = \"Vilket är 魚?\"\nvary = { separation = [10, 300] }")
            .warnings();
    assert!(
        ["above cohesion", "under 20", "魚 (U+9B5A)"]
            .iter()
            .all(|said| warnings.contains(said))
            && !warnings.contains("U+00E4"),
        "{warnings}"
    );
}

#[test]
fn a_blank_stops_collection_wherever_a_participant_would_read_it_and_nowhere_else() {
    for (section, is_read) in [
        ("title = \"[FILL IN]\"", true),
        ("[words]\nyour_id_note = \"Write to [FILL IN]\"", true),
        (
            "[online.words]\nyour_id_note = \"Write to [FILL IN]\"",
            true,
        ),
        (
            "[[question]]\nid = \"q\"\nprompt = \"?\"\noptions = [\"A\", \"[FILL IN]\"]",
            true,
        ),
        (
            "[[trial]]\nprompt = \"[FILL IN]\"\nvary = { speed = [1, 2] }",
            true,
        ),
        ("# Replace each [FILL IN].", false),
        ("[plan]\nhypothesis = \"[FILL IN]\"", false),
    ] {
        let study = Study::new(&format!("{section}\n{SMALL}"));
        let refusal = study.load().unwrap().check_filled_in().err();
        assert_eq!(
            refusal.map(|problem| problem.to_string().contains("would read 1 blank,")),
            is_read.then_some(true),
            "{section}"
        );
    }
}

#[test]
fn the_key_kind_offers_every_kind() {
    let Takes::Word(words, _) = keys::KIND.takes else {
        panic!("`kind` takes a word");
    };
    let names = BTreeSet::from_iter(Kind::ALL.iter().map(|kind| kind.name()));
    assert_eq!(BTreeSet::from_iter(words.iter().copied()), names);
}

#[test]
fn an_animal_is_ten_pixels_long_in_every_template_but_the_thesis_and_its_translation() {
    let mut small = Vec::new();
    for template in &shoal_study::experiment::templates::TEMPLATES {
        let folder = tempfile::tempdir().unwrap();
        template.write(folder.path()).unwrap();
        let experiment = shoal_study::experiment::Experiment::load(folder.path()).unwrap();
        let trials = shoal_study::schedule::example_trials(&experiment);
        let pixels = trials.filter_map(|trial| shoal_study::legibility::animal_pixels(&trial));
        small.extend(
            (pixels.reduce(f32::min))
                .filter(|&least| least < 10.0)
                .map(|least| (template.name, least)),
        );
    }
    assert_eq!(
        Vec::from_iter(small.iter().map(|one| one.0)),
        ["thesis", "swedish"],
        "{small:?}"
    );
}

#[test]
fn animals_under_six_pixels_are_warned_of() {
    let study = Study::new("");
    for (zoom, is_speck) in [(1, true), (3, false)] {
        study.rewrite(&format!(
            "[display]\nzoom = {zoom}\ncamera = \"follow\"\n[[trial]]\nprompt = \"?\"\nvary = {{ speed = [1, 2, 3, 4, 5] }}"
        ));
        assert_eq!(
            study.warnings().contains("pixels long"),
            is_speck,
            "{}",
            study.warnings()
        );
    }
}
