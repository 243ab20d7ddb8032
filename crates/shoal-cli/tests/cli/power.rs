use serde_json::Value;
use shoal_study::experiment::templates::{TEMPLATES, Template};

use crate::support::Lab;

fn results(lab: &Lab, args: &[&str]) -> Vec<Value> {
    lab.json(&[&["power", "--format", "json"], args].concat())["results"]
        .as_array()
        .unwrap()
        .clone()
}

fn needed(lab: &Lab, args: &[&str]) -> Vec<Option<u64>> {
    results(lab, args)
        .iter()
        .map(|result| result["n_required"].as_u64())
        .collect()
}

/// The sizes are SciPy's. `shoal-load` checks those of whole studies by simulation.
#[test]
fn gives_the_participants_needed() {
    let lab = Lab::new();
    let of_five = |w| needed(&lab, &["--levels", "5", "--effect", w]);
    assert_eq!(
        ["0.1", "0.3", "0.5"].map(of_five).concat(),
        [1194, 133, 48].map(Some)
    );
    assert_eq!(needed(&lab, &["--shares", "8,16,7"]), [Some(64)]);
    assert_eq!(
        needed(
            &lab,
            &[
                "--levels", "3", "--effect", "0.3", "--alpha", "1%", "--power", "0,95"
            ]
        ),
        [Some(230)]
    );
    assert_eq!(needed(&lab, &["--shares", "1,1,1"]), [None]);
    let for_peak = |margin| {
        results(&lab, &["--precision", margin])[0]["n_for_peak"]
            .as_u64()
            .unwrap()
    };
    assert!(for_peak("12") > for_peak("16"));
}

#[test]
fn plans_the_main_questions_in_the_studys_own_terms() {
    let lab = Lab::new();
    let plan = lab.json(&["power", "--format", "json"]);
    assert!(
        plan["main_questions"] == 2
            && plan["alpha_per_question"] == 0.025
            && plan["participants"] == 31
    );
    let middle = &plan["results"][1];
    assert!(middle["best"] == 0.35 && middle["chance"] == 0.2 && middle["repeats"] == 3);
    // Cohen's w of one share of 35% beside four of 16.25%.
    assert!((middle["effect"].as_f64().unwrap() - 0.375).abs() < 1e-12);
    assert!(middle["n_uncorrected"].as_u64() < middle["n_required"].as_u64());
    assert_eq!(
        needed(&lab, &["--expect", "35%"])[0],
        middle["n_required"].as_u64()
    );
    assert_eq!(
        needed(&lab, &["--effect", "0.375"])[0],
        middle["n_required"].as_u64()
    );
    for command in ["power", "check", "plan"] {
        let text = Vec::from_iter(lab.ok(&[command]).split_whitespace()).join(" ");
        assert!(
            text.contains("the best level gets 35% of the votes, where chance gives 20%"),
            "{text}"
        );
        assert!(text.contains("without the correction") && !text.contains("medium"));
    }
    lab.ok(&["init", "study", "--template", "ratings"]);
    assert_eq!(
        needed(&lab, &["study", "--expect-points", "1"]),
        [needed(&lab, &["study"])[2]]
    );
}

#[test]
fn counts_the_recordings() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "turing"]);
    let with_spread =
        |logits| results(&lab, &["--expect", "65%", "--clip-spread", logits]).remove(0);
    assert!(with_spread("0")["n_required"].as_u64() < with_spread("0.5")["n_required"].as_u64());
    let too_few = with_spread("1.5");
    assert!(
        too_few["n_required"].is_null()
            && too_few["clips_required"].as_u64() > too_few["clips"].as_u64()
    );
    let text = lab.ok(&["power", "--expect", "65%", "--clip-spread", "1.5"]);
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(text.contains(&format!(
        "It takes at least {} clips",
        too_few["clips_required"]
    )));
}

/// The thesis' study plans the thesis' own number instead.
#[test]
fn each_template_plans_enough_people_for_the_effect_that_check_speaks_of() {
    let lab = Lab::new();
    for Template { name, .. } in TEMPLATES {
        lab.ok(&["init", name, "--template", name]);
        let plan = lab.json(&["power", name, "--format", "json"]);
        let planned = plan["participants"].as_u64().unwrap();
        if ["thesis", "swedish"].contains(&name) {
            assert_eq!(planned, 31);
            continue;
        }
        for effects in plan["results"].as_array().unwrap().chunks(3) {
            assert!(effects[1]["power"].as_f64().unwrap() >= 0.8, "{name}");
            assert!(
                effects[1]["n_for_margin"].as_u64() <= Some(planned),
                "{name}"
            );
        }
    }
}

#[test]
fn gives_the_power_at_a_sample_size() {
    let lab = Lab::new();
    let args = ["--levels", "3", "--effect", "0.3", "--participants", "31"];
    assert!(
        (results(&lab, &args)[0]["power"].as_f64().unwrap() - 0.301_391_816_357_131_3).abs() < 1e-9
    );
    assert!(lab.ok(&[&["power"], &args[..]].concat()).contains("30%"));
}

#[test]
fn wrong_usage_exits_2() {
    for args in [
        ["--shares", "5"],
        ["--shares", "0,0"],
        ["--power", "80"],
        ["--power", "0.01"],
        ["--effect", "nan"],
        ["--levels", "1"],
        ["--expect", "65"],
        ["--expect", "10%"],
        ["--expect-points", "1"],
        ["--clip-spread", "9"],
    ] {
        assert!(
            Lab::new()
                .fails(2, &[&["power"], &args[..]].concat())
                .contains(args[0])
        );
    }
}
