//! Tables on which a headline is easily wrong.

use serde_json::{Value, json};
use shoal_load::Options;

use crate::support::*;

fn report(name: &str) -> Value {
    case(&format!("{name}.csv"), &Options::default())
}

#[test]
fn each_finding_says_what_is_so() {
    for (name, phrases) in [
        (
            "log-levels",
            &[
                "Flock size: people chose 50 most often",
                "between 13 and 383",
            ][..],
        ),
        ("plateau", &["is not estimated", "plateau"]),
        ("two-camps-at-ends", &["is not estimated", "two camps"]),
        (
            "pooled-value-nobody-prefers",
            &["Separation, 5 fish", "Separation, 100 fish"],
        ),
        (
            "three-people-zero-width",
            &["No conclusions can be drawn", "smallest possible p is .25"],
        ),
        (
            "fixed-layout",
            &["a liking for a level cannot be told from a liking for a place"],
        ),
        (
            "two-levels-contradiction",
            &[
                "no clear preference",
                "exact multinomial test gave p = .077",
            ],
        ),
        (
            "heavy-voter",
            &["40 led with 76% of a person's votes on average"],
        ),
        (
            "ratings-winner-untested",
            &[
                "was not clearly ahead of 40",
                "did not clearly beat the runner-up, 40",
            ],
        ),
        (
            "ratings-missing-reversal",
            &["people rated 40 highest", "adjusted"],
        ),
        ("ratings-two-people", &["too few people"]),
        (
            "factorial-ratings",
            &[
                "separation 60 with alignment 100, speed 2.5",
                "a mean of 6.20",
                "mean rating depended on alignment",
                "mean rating depended on speed",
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
            "the answers depended on speed;",
            "no clear difference by flock size",
        ],
    );
}

#[test]
fn a_stray_vote_hardly_moves_the_peak_from_a_near_unanimous_winner() {
    for votes in [[1, 30, 0], [0, 30, 1], [0, 29, 2]] {
        let value = json(counts(&votes))["tables"][0]["recommended"]
            .as_f64()
            .unwrap();
        assert!((value - 40.0).abs() < 3.0, "{votes:?} gave {value}");
    }
}

/// Twenty people rate 20, 40 and 60 under each condition. `rate` is given the three indices.
fn ratings(conditions: &[&str], rate: impl Fn(usize, usize, usize) -> usize) -> String {
    let mut table = "participant,factor,condition,level,rating\n".to_owned();
    for (who, level) in (0..20).flat_map(|who| (0..3).map(move |level| (who, level))) {
        for (index, condition) in conditions.iter().enumerate() {
            table += &format!(
                "P{who},separation,{condition},{},{}\n",
                20 * (level + 1),
                rate(who, index, level)
            );
        }
    }
    words(&json(table))
}

#[test]
fn settings_that_move_together_get_no_effect_of_their_own() {
    let said = ratings(
        &["amount=5 speed=1", "amount=50 speed=2"],
        |who, condition, level| 1 + who % 2 + 2 * condition + level,
    );
    assert_says(
        &said,
        &["were never shown", "depended on flock size or speed"],
    );
    assert!(!said.contains("did not clearly depend"), "{said}");
}

#[test]
fn a_level_that_lost_under_each_condition_is_not_named_for_them_all() {
    let said = ratings(&["amount=5", "amount=50"], |who, condition, level| {
        [[6, 5, 1], [1, 5, 6]][condition][level] + who % 2
    });
    assert_says(
        &said,
        &["not the same ones under every condition", "20 for 5 fish"],
    );
    assert!(!said.contains("rated 40 highest"), "{said}");
}

#[test]
fn a_winner_must_beat_every_level() {
    // The level 20 lies far below, so the levels differ. People disagree on 60, which has the lowest mean of the rest.
    let row = |index: usize| {
        let (who, level) = (index / 4, index % 4);
        let rating = [4 + usize::from(who < 3), 5, if who < 12 { 6 } else { 1 }, 1][level];
        format!("P{who},{},{rating}\n", [30, 40, 60, 20][level])
    };
    let said = words(&json(format!(
        "participant,level,rating\n{}",
        (0..80).map(row).collect::<String>()
    )));
    assert_says(
        &said,
        &[
            "40 was not clearly ahead of 60",
            "but did not clearly beat 60",
        ],
    );
}

#[test]
fn a_habit_of_place_is_not_called_an_effect_of_the_condition() {
    let row = |who| format!("P{who},amount=5,20|40|60,40\nP{who},amount=50,20|60|40,60\n");
    let table = format!(
        "participant,condition,options,choice\n{}",
        (0..20).map(row).collect::<String>()
    );
    assert_says(
        &words(&json(table)),
        &["layout changed together with flock size"],
    );
}

#[test]
fn the_ranks_of_one_level_do_not_make_the_other_the_winner() {
    // 24 of 30 rate 20 higher, by a point. Six rate 40 higher by five, which gives it the higher mean.
    let row = |who| {
        let [slow, fast] = if who < 24 { [4, 3] } else { [2, 7] };
        format!("P{who},20,{slow}\nP{who},40,{fast}\n")
    };
    let table = (0..30).map(row).collect::<String>();
    let said = words(&json(format!("participant,level,rating\n{table}")));
    assert_says(
        &said,
        &["no clear preference", "40 led with a mean of 3.80"],
    );
}

#[test]
fn no_difference_is_ruled_out_for_a_group_of_one() {
    // The one person of the third group lies three points from the others' mean.
    let row = |who: usize| {
        let (group, first, second) = match who {
            40 => ("other", 7, 7),
            _ => (["x", "y"][who % 2], 3 + who % 3, 3 + who / 2 % 3),
        };
        format!("P{who},20,{first},{group}\nP{who},40,{second},{group}\n")
    };
    let table = format!(
        "participant,level,rating,background_age_and_sex\n{}",
        (0..41).map(row).collect::<String>()
    );
    let options = Options {
        by: Some("age_and_sex".into()),
        ..quick()
    };
    let report = to_json(&analyse_all(&[table.as_bytes()], &options).unwrap());
    assert_eq!(
        report["by"][0]["difference_ruled_out"],
        Value::Null,
        "{}",
        words(&report)
    );
    assert_says(&words(&report), &["no clear difference by age and sex"]);
}

#[test]
fn one_settings_effect_does_not_hide_that_of_a_setting_named_like_it() {
    let conditions = [
        "speed=1 speed_variation=0",
        "speed=1 speed_variation=1",
        "speed=2 speed_variation=0",
        "speed=2 speed_variation=1",
    ];
    // Speed lifts every level. Its variation turns their order round, and leaves their mean.
    let said = ratings(&conditions, |who, condition, level| {
        1 + who % 2 + 2 * (condition / 2) + [level, 2 - level][condition % 2]
    });
    assert_says(&said, &["the answers depended on speed variation"]);
}
