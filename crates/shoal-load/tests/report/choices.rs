//! Choice trials, from counts and from votes.

use serde_json::json;
use shoal_load::Options;
use shoal_report::{Format, render};

use crate::support::*;

#[test]
fn the_thesis_tables_have_scipys_values() {
    let report = json(THESIS);
    let tables = report["tables"].as_array().unwrap();
    assert_eq!(
        tables
            .iter()
            .map(|table| table["pooled"] == true)
            .collect::<Vec<_>>(),
        [false, false, false, true].repeat(2)
    );
    assert_eq!(
        (&tables[1]["levels"], &tables[1]["observed"]),
        (&json!([20, 40, 60, 80, 100]), &json!([0, 5, 16, 9, 1]))
    );
    for (key, wanted) in [
        ("p", 1.539_740_500_737_463_8e-5),
        ("p_exact", 4.958_812_410_724_56e-6),
        ("p_holm", 9.238_443_004_424_783e-5),
        ("p_g", 2.728_280_749_481_988e-6),
        ("cohen_w", 0.942_686_399_754_997_2),
    ] {
        assert_close(&tables[1][key], wanted);
    }
    assert_close(&tables[0]["shares"][1]["low"], 0.237_331_014_203_802_54);
    assert_close(
        &tables[0]["shares_simultaneous"][1]["low"],
        0.201_518_820_690_484_4,
    );
    assert_close(&tables[3]["p"], 1.337_408_745_522_936_5e-11);
    assert!(tables[3]["p_holm"].is_null() && tables[3]["p_participant"].is_null());
    assert!((55.0..65.0).contains(&tables[3]["recommended"].as_f64().unwrap()));
    assert!(tables[7]["recommended"].is_null());
    assert_close(
        &report["dependence"][0]["test"]["p"],
        0.012_692_760_727_340_912,
    );
    assert_close(
        &report["dependence"][0]["fisher"]["p"],
        0.012_409_600_317_948_738,
    );
    assert_says(
        &words(&report),
        &[
            "assume independent votes",
            "3.1 to 4.2 body diameters",
            "does not rule out a level that would get up to 50% of the votes",
        ],
    );
    assert!(!render(&analysis(THESIS), Format::Markdown).contains("no effect"));
}

#[test]
fn consistent_voters_get_their_verdict_by_participant() {
    // Seven, three and two people, each of whom never wavers.
    let report = json(votes(12, |who, _| {
        Some([0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2][who])
    }));
    let pooled = &report["tables"][3];
    assert_close(&pooled["chi2"], 10.5);
    assert!(pooled["p"].as_f64() < Some(0.01) && pooled["p_participant"].as_f64() > Some(0.2));
    assert_eq!(
        (&pooled["significant"], &pooled["verdict_from"]),
        (&json!(false), &json!("p_participant"))
    );
    assert!(
        pooled["shares"][0]["low"].as_f64().unwrap()
            < pooled["shares_wilson"][0]["low"].as_f64().unwrap() - 0.08
    );
}

#[test]
fn repeats_within_one_trial_are_not_independent() {
    let rows: String = (0..30)
        .map(|vote| format!("P{},speed,{},1|2,1\n", vote % 2, vote / 2 + 1))
        .collect();
    let table = &json(format!("participant,factor,repeat,options,choice\n{rows}"))["tables"][0];
    assert_eq!(
        (&table["n"], &table["participants"], &table["significant"]),
        (&json!(30), &json!(2), &json!(false))
    );
    assert!((table["p_participant"].as_f64().unwrap() - 0.5).abs() < 0.02);
}

#[test]
fn a_shift_with_flock_size_is_found_within_and_between_participants() {
    let within = json(votes(12, |_, condition| Some(condition)));
    let between = json(votes(24, |who, condition| {
        (who % 3 == condition).then_some(condition)
    }));
    for (report, tested) in [
        (within, "within_participants"),
        (between, "between_participants"),
    ] {
        assert_eq!(report["dependence"][0]["tested"], tested);
        assert_eq!(
            report["dependence"][0]["mean_choices"],
            json!([20.0, 40.0, 60.0])
        );
        assert_says(
            &words(&report),
            &["the answers depended on flock size", "rose with flock size"],
        );
    }
}

#[test]
fn a_value_is_recommended_only_for_one_significant_peak_inside_the_range() {
    for (votes, reason) in [
        (&[5, 7, 9, 6, 4][..], "uniform voting was not rejected"),
        (&[1, 2, 5, 12, 30], "no peak inside the tested range"),
        (&[30, 5, 1, 5, 25], "two camps"),
        (&[1, 30, 2, 30, 1], "two camps"),
        (&[2, 20, 24, 24, 22], "plateau"),
    ] {
        let report = json(counts(votes));
        assert!(report["tables"][0]["recommended"].is_null());
        assert_says(
            report["tables"][0]["not_recommended_because"]
                .as_str()
                .unwrap(),
            &[reason],
        );
        assert!(!words(&report).contains("places the best value"));
    }
    let symmetric = json(counts(&[2, 10, 30, 10, 2]))["tables"][0]["recommended"].as_f64();
    assert!((symmetric.unwrap() - 60.0).abs() < 1e-5);
    assert_says(
        &words(&json(counts(&[2, 20, 22, 2]))),
        &["did not clearly beat the runner-up, 40"],
    );
    let of_words = json("factor,level,votes\nedges,walls,30\nedges,wrap,2\nedges,none,1\n");
    assert_says(&words(&of_words), &["people chose “walls” most often"]);
    assert_eq!(
        of_words["tables"][0]["not_recommended_because"],
        "the levels are not numbers"
    );
}

#[test]
fn small_expected_counts_warn_and_hand_the_verdict_to_the_exact_test() {
    let analysis = analysis(counts(&[4, 0]));
    let table = &to_json(&analysis)["tables"][0];
    assert!(table["p"].as_f64() < Some(0.05));
    assert_close(&table["p_exact"], 0.125);
    assert_eq!(table["significant"], false);
    assert_says(
        &render(&analysis, Format::Text),
        &["expected count is small"],
    );
}

#[test]
fn weights_set_the_expected_shares() {
    let table = &json("factor;level;votes;weight\nside;a;14;75%\nside;b;17;0,25\n")["tables"][0];
    assert_eq!(table["expected"], json!([23.25, 7.75]));
    assert_close(&table["p_exact"], 0.000_500_454_223_368_146_5);
}

#[test]
fn a_tail_that_underflows_is_a_bound_and_never_zero() {
    let analysis = analysis(counts(&[1_000_000, 0, 0]));
    let table = &to_json(&analysis)["tables"][0];
    assert_eq!(
        (&table["p"], &table["p_is_bound"], &table["p_exact_method"]),
        (&json!(1e-300), &json!(true), &json!("large_sample"))
    );
    assert_close(&table["log10_p"], -434_294.481_903_251_84);
    assert_says(&render(&analysis, Format::Text), &["p < .001"]);
    assert_close(
        &json(counts(&[1373, 0]))["tables"][0]["p"],
        1.547_487_784_729_639_4e-300,
    );
    assert_eq!(
        json(counts(&[1_000_000_000_000, 999_999_999_999, 3]))["tables"][0]["n"],
        2_000_000_000_002u64
    );
}

#[test]
fn one_participant_rules_nothing_out() {
    let report = json(votes(1, |_, _| Some(1)));
    assert_eq!(report["tables"][3]["observed"], json!([0, 3, 0]));
    assert_says(&words(&report), &["cannot reach significance"]);
}

#[test]
fn conditions_with_other_levels_are_not_pooled() {
    let report = json(THESIS.replace("separation,amount=50,20,0\n", ""));
    assert_eq!(report["tables"].as_array().unwrap().len(), 7);
    assert_says(
        &words(&report),
        &["has no row for the level 20", "neither pooled nor compared"],
    );
}

#[test]
fn groups_are_compared_by_participant() {
    let by_group = |table: String| {
        to_json(
            &analyse_all(
                &[table.as_bytes()],
                &Options {
                    by: Some("Group".into()),
                    ..Options::default()
                },
            )
            .unwrap(),
        )
    };
    // Two people against two: 2 of the 6 ways to split them are as extreme, whatever they vote.
    let few = by_group(votes(4, |who, _| Some(who % 2)));
    assert!((few["by"][0]["test"]["p"].as_f64().unwrap() - 1.0 / 3.0).abs() < 0.02);
    let many = by_group(votes(21, |who, _| Some(who % 2)).replace("17000.5,x", "17000.5,"));
    assert_eq!(
        (
            &many["by"][0]["groups"][0]["participants"],
            &many["by"][0]["unanswered"]
        ),
        (&json!(10), &json!(1))
    );
    assert_says(
        &words(&many),
        &["the answers depended on group", "20 for x and 40 for y"],
    );
}

#[test]
fn position_bias_is_found_unless_the_layout_hides_it() {
    let leftmost = json(votes(12, |who, condition| Some((who + condition) % 3)));
    assert_eq!(
        leftmost["quality"]["position_bias"][0]["votes"],
        json!([36, 0, 0])
    );
    assert_says(
        &words(&leftmost),
        &["With 3 panels, some places on screen drew more votes"],
    );
    let fixed = json(
        votes(12, |_, _| Some(0))
            .replace("40|60|20", "20|40|60")
            .replace("60|20|40", "20|40|60"),
    );
    assert_eq!(
        (
            &fixed["quality"]["position_bias"],
            &fixed["quality"]["fixed_layouts"]
        ),
        (&json!([]), &json!(3))
    );
}
