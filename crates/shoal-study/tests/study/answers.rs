//! Blocks with sliders, grades, yes or no, and examples.

use std::collections::BTreeSet;

use shoal_session::{PlannedTrial, Response, Role, reel_labels};
use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::{TEMPLATES, Template};
use shoal_study::{outline, schedule};

use crate::support::{Study, id};

const LEVELS: &str = "[[trial]]\nprompt = 'How?'\nvary = { separation = [20, 40, 60] }\n";

fn crowds(edits: &[(&str, &str)]) -> Experiment {
    let template = TEMPLATES
        .iter()
        .find(|known| known.name == "crowds")
        .unwrap();
    let edit = |source: String, (old, new): &(&str, &str)| {
        assert!(source.contains(old), "{old}");
        source.replacen(old, new, 1)
    };
    let source = edits.iter().fold(template.source.to_owned(), edit).leak();
    Template {
        source,
        ..*template
    }
    .experiment()
    .unwrap()
}

fn session(experiment: &Experiment, slot: usize) -> Vec<PlannedTrial> {
    schedule::plan(experiment, &id(&format!("P{slot}")), slot)
}

#[test]
fn each_mistake_is_refused_at_its_line() {
    let slider = "kind = 'rating'\nslider = ['No', 'Yes']\n";
    let watch = format!("{LEVELS}{LEVELS}id = 'look'\nkind = 'watch'\n");
    for (rest, phrase) in [
        (format!("{LEVELS}{slider}scale = ['a', 'b']"), "has both"),
        (
            format!("{LEVELS}kind = 'pair'\nscale = ['Left', 'Right', 'No difference']"),
            "counts as a tie",
        ),
        (
            format!("{LEVELS}kind = 'pair'\nscale = ['Right', 'Same', 'Left']"),
            "counts for the left",
        ),
        (format!("{LEVELS}kind = 'slider'"), "slider = ["),
        (
            format!("{watch}[[question]]\nid = 'why'\nprompt = '?'\nwhen = 'look'"),
            "only shows examples",
        ),
        (
            format!("{LEVELS}kind = 'rating'\nslider = ['a', 'b', 'c']"),
            "two ends",
        ),
        (
            format!("{LEVELS}kind = 'rating'\nscale = ['a', 'b']\ntogether = true"),
            "each rated on a slider",
        ),
        (
            format!("{LEVELS}{slider}[online]\nvr = 'offer'"),
            "cannot be set in VR",
        ),
        (
            format!("{LEVELS}slider = ['a', 'b']"),
            "belongs to rating trials",
        ),
        (
            format!("{LEVELS}kind = 'yes-no'\nfeedback = true"),
            "needs `real`",
        ),
        (
            format!("{LEVELS}kind = 'yes-no'\nyes = 'No'"),
            "two different labels",
        ),
        (format!("{watch}captions = ['One']"), "each of the 3 levels"),
        (
            format!("{watch}[between]\ntraining = ['none', 'lok']"),
            "`look`",
        ),
        (
            format!("{LEVELS}[between]\ntraining = [true, false]"),
            "kind = \"watch\"",
        ),
        (
            format!("{watch}[plan]\nprimary = 'look'"),
            "no answers to test",
        ),
    ] {
        Study::new(&rest).assert_refused(phrase);
    }
    let only_examples = Study::new(&format!("{LEVELS}kind = 'watch'")).load();
    assert!(
        only_examples
            .unwrap_err()
            .to_string()
            .contains("asks nothing")
    );
}

#[test]
fn half_the_trials_are_real_in_an_order_that_cannot_be_learnt() {
    let experiment = crowds(&[
        (
            "stimulus = [\"mine\"]",
            "stimulus = ['real-stand-in', 'mine', 'other']",
        ),
        ("[[trial]]", "[stimulus.other]\nspeed = 1\n[[trial]]"),
    ]);
    let mut orders = BTreeSet::new();
    for slot in 1..=20 {
        let mut trials = session(&experiment, slot);
        let labels = reel_labels(&trials);
        let asked = (trials.iter().zip(labels)).filter(|(trial, _)| trial.role == Role::Trial);
        // A page must not be able to tell the two sorts apart.
        assert!(
            asked
                .map(|(_, label)| label)
                .all(|label| label.is_some_and(|label| label.has_stand_in))
        );
        trials.retain(|trial| trial.role == Role::Trial);
        let are_real = Vec::from_iter(trials.iter().map(|trial| trial.real_panel().is_some()));
        assert_eq!(
            (
                are_real.len(),
                are_real.iter().filter(|&&is_real| is_real).count()
            ),
            (48, 24)
        );
        assert_eq!(
            BTreeSet::from_iter(trials.iter().map(|trial| (trial.options(), trial.repeat))).len(),
            48
        );
        assert!(
            are_real
                .chunks(4)
                .any(|round| round.iter().filter(|&&is_real| is_real).count() != 2)
        );
        orders.insert(are_real);
    }
    assert_eq!(orders.len(), 20);
}

#[test]
fn only_the_trained_group_sees_the_examples_and_all_else_is_alike() {
    let experiment = crowds(&[(
        "[display]",
        "[schedule]\nattention_checks = 2\nrest_every = 10\n[display]",
    )]);
    let [mut first, mut second] = [1, 2].map(|slot| session(&experiment, slot));
    if first.len() < second.len() {
        std::mem::swap(&mut first, &mut second);
    }
    let examples = Vec::from_iter(first.drain(..3));
    assert_eq!(
        [&examples[0], &second[0]].map(|trial| &*trial.between[0].1),
        ["examples", "none"]
    );
    for example in examples {
        assert_eq!(
            (example.role, example.options()),
            (
                Role::Example,
                vec!["real-examples".into(), "my-examples".into()]
            )
        );
        assert_eq!(
            example.response,
            Response::Captions(vec!["A real crowd".into(), "A simulated crowd".into()])
        );
    }
    let shape = |trials: &[PlannedTrial]| {
        Vec::from_iter(trials.iter().map(|trial| (trial.role, trial.rest_before)))
    };
    assert_eq!(shape(&first), shape(&second));
}

#[test]
fn an_example_alone_has_its_own_caption_which_by_default_is_its_label() {
    let experiment = crowds(&[
        ("training = [\"none\", \"examples\"]", ""),
        ("together = true", ""),
        ("captions =", "#"),
    ]);
    let shown = session(&experiment, 1).into_iter().take(2);
    let captions = Vec::from_iter(shown.map(|trial| trial.response.labels().unwrap().concat()));
    assert_eq!(
        captions,
        [
            "Stand-ins for real examples",
            "Stand-ins for simulated examples"
        ]
    );
}

#[test]
fn examples_that_give_the_answers_away_are_named() {
    let says_so = |experiment: Experiment| {
        let warnings = outline::warnings(&experiment).unwrap();
        warnings
            .iter()
            .any(|warning| warning.to_string().contains("answer from memory"))
    };
    assert!(!says_so(crowds(&[])));
    assert!(says_so(crowds(&[(
        "[\"real-examples\", \"my-examples\"]",
        "['real-stand-in', 'my-examples']"
    )])));
}

#[test]
fn half_the_people_practise_on_a_real_trial() {
    let study = crowds(&[]);
    let is_real = |slot: &usize| {
        let trials = session(&study, *slot);
        let practice = trials.iter().find(|trial| trial.role == Role::Practice);
        practice.unwrap().real_panel().is_some()
    };
    assert_eq!((1..=8).filter(is_real).count(), 4);
}

#[test]
fn labels_that_would_be_scored_backwards_and_training_that_comes_too_late_are_refused() {
    let refusal = |old: &str, new: &str| {
        let template = TEMPLATES
            .iter()
            .find(|known| known.name == "crowds")
            .unwrap();
        let source = template.source.replacen(old, new, 1).leak();
        Template {
            source,
            ..*template
        }
        .experiment()
        .unwrap_err()
        .to_string()
    };
    assert!(
        refusal("repeat = 12", "yes = 'Simulated'\nno = 'Real'").contains("Swap the two labels")
    );
    crowds(&[("repeat = 12", "yes = 'Yes'\nno = \"Doesn't look real\"")]);
    let late = format!(
        "[between]\ntraining = ['none', 'look']\n{LEVELS}{LEVELS}id = 'look'\nkind = 'watch'"
    );
    let refused = Study::new(&late).load().unwrap_err().to_string();
    assert!(refused.contains("cannot affect any answer"), "{refused}");
}

#[test]
fn a_person_sees_each_recording_before_any_comes_back() {
    let study = crowds(&[("[display]", "[schedule]\npractice = false\n[display]")]);
    for slot in 1..=4 {
        let trials = session(&study, slot);
        let file = |trial: &PlannedTrial| {
            let stimulus = &trial.panels[0].stimulus;
            let stretch = shoal_view::stretch_shown(
                stimulus.recording().unwrap(),
                stimulus.disguise(),
                trial.seed,
                &trial.look,
            );
            stretch.unwrap().clip.sha256.clone()
        };
        let asked = trials.iter().filter(|trial| trial.role == Role::Trial);
        assert_eq!(BTreeSet::from_iter(asked.map(file)).len(), 24);
    }
}
