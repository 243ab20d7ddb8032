//! Tables on which a headline is easily wrong.

use serde_json::{Value, json};
use shoal_report::Options;

use crate::support::*;

fn report(name: &str) -> Value {
    case(&format!("{name}.csv"), &Options::default())
}

#[test]
fn each_finding_says_what_is_so() {
    for (name, phrases) in [
        (
            "log-levels",
            &["Flock size: 50 was preferred", "about 50 fish"][..],
        ),
        ("plateau", &["no value is recommended", "plateau"]),
        (
            "two-camps-at-ends",
            &["no value is recommended", "two camps"],
        ),
        (
            "pooled-value-nobody-prefers",
            &["Separation, 5 fish", "Separation, 100 fish"],
        ),
        (
            "three-people-zero-width",
            &["too early", "smallest possible p is .25"],
        ),
        (
            "fixed-layout",
            &["level and place are confounded; no value is recommended"],
        ),
        (
            "two-levels-contradiction",
            &["no clear preference", "exact p = .077"],
        ),
        ("heavy-voter", &["40 got 76% of a participant's votes"]),
        (
            "ratings-winner-untested",
            &["no clear winner", "did not clearly beat the runner-up, 40"],
        ),
        (
            "ratings-missing-reversal",
            &["40 was rated highest", "adjusted"],
        ),
        ("ratings-two-people", &["too few people"]),
        (
            "factorial-ratings",
            &[
                "was separation 60, alignment 100, speed 2.5",
                "M = 6.20",
                "depend on alignment",
                "depend on speed",
            ],
        ),
        ("few-observers", &["smallest possible p is .0625"]),
        ("rating-missing-code", &["row 6: the rating 99"]),
    ] {
        assert_says(&words(&report(name)), phrases);
    }
}

#[test]
fn the_numbers_agree_with_the_words() {
    let recommended = |report: Value| {
        report["tables"]
            .as_array()
            .unwrap()
            .iter()
            .map(|table| {
                table["recommended"]
                    .as_f64()
                    .map(|value| (value / 20.0).round() * 20.0)
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        recommended(report("pooled-value-nobody-prefers")),
        [Some(40.0), Some(80.0), None]
    );
    let two = &report("two-levels-contradiction")["tables"][0];
    assert_eq!(
        (&two["significant"], &two["lead"]["p"]),
        (&json!(false), &two["p_exact"])
    );
    assert!(report("ratings-two-people")["ratings"][0]["means"][1]["low"].is_null());
    let by_group = case(
        "by-small-group-few-votes.csv",
        &Options {
            by: Some("g".into()),
            ..Options::default()
        },
    );
    assert_says(&words(&by_group), &["no clear difference by g"]);
    for (name, means, skipped) in [
        ("rating-missing-code", [10.0 / 7.0, 3.75], 1),
        ("rating-blank", [10.0 / 7.0, 3.75], 1),
        ("rating-from-zero", [0.5, 2.75], 0),
    ] {
        let found = report(name);
        assert_eq!(found["skipped"], skipped);
        (0..2).for_each(|level| {
            assert_close(
                &found["ratings"][0]["means"][level]["estimate"],
                means[level],
            )
        });
    }
}

#[test]
fn each_crossed_setting_of_a_choice_gets_its_own_test() {
    let mut table = "participant,factor,condition,options,choice\n".to_owned();
    for (who, amount, speed) in
        (0..20).flat_map(|who| [(who, 5, 1), (who, 5, 2), (who, 50, 1), (who, 50, 2)])
    {
        let options = ["20|40|60", "40|60|20", "60|20|40"][who % 3];
        table += &format!(
            "P{who},separation,amount={amount} speed={speed},{options},{}\n",
            20 * (speed + who % 2)
        );
    }
    assert_says(
        &words(&json(table)),
        &[
            "the preference depends on speed",
            "no clear dependence on flock size",
        ],
    );
}
