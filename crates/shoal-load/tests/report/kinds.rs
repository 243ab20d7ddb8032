//! Ratings, pairs, and studies that mix kinds.

use serde_json::json;
use shoal_load::Options;

use crate::support::*;

/// One answer from each of as many people as `wins` adds up to.
fn pairs<const N: usize>(wins: [[usize; N]; N]) -> String {
    let answers = (0..N * N)
        .flat_map(|cell| std::iter::repeat_n((cell / N, cell % N), wins[cell / N][cell % N]));
    let rows = answers.enumerate().map(|(who, (winner, loser))| {
        let [left, right] = [[winner, loser], [loser, winner]][who % 2];
        format!("P{who},pair,speed,{left}|{right},{winner}\n")
    });
    format!(
        "participant,kind,factor,options,choice\n{}",
        rows.collect::<String>()
    )
}

#[test]
fn scales_have_the_reference_values_and_make_no_goodness_of_fit_table() {
    let report = json(pairs([
        [0, 6, 9, 4],
        [2, 0, 5, 11],
        [1, 4, 0, 3],
        [1, 2, 3, 0],
    ]));
    assert_eq!(report["tables"], json!([]));
    let scaled = &report["pairs"][0];
    assert_close(&scaled["bradley_terry"]["values"][0], 1.261_132_376_816_83);
    assert_close(
        &scaled["bradley_terry"]["intervals"][0]["high"],
        1.261_132_376_816_83 + 1.959_963_984_540_054 * 0.424_640_848_817_223_2,
    );
    assert_close(&scaled["thurstone"]["values"][3], -0.564_032_156_821_57);
    assert_close(
        &scaled["thurstone"]["standard_errors"][3],
        0.220_760_890_745_641_34,
    );
}

#[test]
fn an_unbeaten_level_and_a_disconnected_design_are_explained() {
    let unbeaten = json(pairs([[0, 12, 12], [0, 0, 7], [0, 5, 0]]));
    assert_says(
        &words(&unbeaten),
        &["0 beat the runner-up", "0 never lost", "Half a win"],
    );
    let apart = json(pairs([
        [0, 19, 0, 0],
        [1, 0, 0, 0],
        [0, 0, 0, 4],
        [0, 0, 16, 0],
    ]));
    assert_eq!(
        (
            &apart["pairs"][0]["components"],
            &apart["pairs"][0]["highest"]
        ),
        (&json!([0, 0, 1, 1]), &json!(null))
    );
    assert_says(
        &words(&apart),
        &["disconnected", "people preferred some levels to others."],
    );
}

fn ratings(scores: &[[u8; 4]], repeats: usize) -> String {
    let mut table =
        "participant,kind,factor,repeat,options,choice,rating,scale_points\n".to_owned();
    for (who, own) in scores.iter().enumerate() {
        for (level, score) in own.iter().enumerate() {
            table.extend(
                (1..=repeats).map(|repeat| {
                    format!("P{who},rating,speed,{repeat},{level},{level},{score},5\n")
                }),
            );
        }
    }
    table
}

#[test]
fn ratings_match_r_and_repeats_add_no_certainty() {
    let scores = [
        [3, 4, 5, 2],
        [2, 2, 4, 1],
        [4, 5, 5, 3],
        [1, 3, 2, 2],
        [3, 3, 4, 4],
        [2, 5, 4, 1],
    ];
    let (once, often) = (json(ratings(&scores, 1)), json(ratings(&scores, 10)));
    let rated = &once["ratings"][0];
    assert_eq!(rated["distribution"][2], json!([0, 1, 0, 3, 2]));
    // These are from R's `anova.mlm`, and Friedman's statistic from SciPy.
    assert_close(&rated["test"]["statistic"], 6.25);
    assert!((rated["test"]["f_df"][0].as_f64().unwrap() - 3.0 * 0.6444).abs() < 3e-4);
    assert!((rated["test"]["p"].as_f64().unwrap() - 0.018_691_546).abs() < 1e-7);
    assert_close(&rated["kendall_w"], 9.109_090_909_090_918 / 18.0);
    // The mean is 4, the variance 1.2, and t on five degrees of freedom 2.5706.
    assert_close(
        &rated["means"][2]["low"],
        4.0 - 2.570_581_835_636_314 * 0.2f64.sqrt(),
    );
    assert_eq!(
        (&often["ratings"][0]["means"], &often["ratings"][0]["test"]),
        (&rated["means"], &rated["test"])
    );
}

#[test]
fn the_best_level_is_judged_against_the_scale() {
    let with_top = |low: u8| {
        ratings(
            &(0..16)
                .map(|who| [1, low + u8::from(who % 4 == 0), 1, 1])
                .collect::<Vec<_>>(),
            1,
        )
    };
    assert_says(
        &words(&json(with_top(4))),
        &["people rated 1 highest", "clearly above the middle"],
    );
    assert_says(
        &words(&json(with_top(2))),
        &["The best mean is clearly below the middle"],
    );
}

#[test]
fn a_mixed_study_has_each_analysis_and_can_be_split() {
    let options = Options {
        by: Some("games".into()),
        ..quick()
    };
    let report = to_json(&analyse_all(&[mixed(["20", "60", "100"]).as_bytes()], &options).unwrap());
    assert_eq!(
        ["tables", "ratings", "pairs", "by"].map(|key| report[key].as_array().unwrap().len()),
        [3; 4]
    );
    assert_eq!(
        [
            &report["tables"][2]["lead"]["winner"],
            &report["ratings"][2]["highest"],
            &report["pairs"][2]["highest"]
        ],
        [60; 3]
    );
    assert_eq!(
        ["dependence", "ratings_dependence", "pairs_dependence"]
            .map(|key| &report[key][0]["tested"]),
        ["within_participants"; 3]
    );
}

#[test]
fn a_favourite_that_moves_with_the_condition_is_found_by_each_kind() {
    let study = |people: usize, repeats: usize| {
        let mut table =
            "participant,block,kind,factor,condition,repeat,options,choice,rating\n".to_owned();
        for (who, repeat) in
            (0..people).flat_map(|who| (1..=repeats).map(move |repeat| (who, repeat)))
        {
            for (amount, best, other) in [(5, 20, 40), (50, 40, 20)] {
                let rows = [
                    ("choice", "20|40".into(), best, ""),
                    ("pair", "20|40".into(), best, ""),
                    ("rating", best.to_string(), best, "5"),
                    ("rating", other.to_string(), other, "1"),
                ];
                table.extend(rows.map(|(kind, options, choice, rating)| format!("P{who},{kind},{kind},separation,amount={amount},{repeat},{options},{choice},{rating}\n")));
            }
        }
        let report = json(table);
        let tests = ["dependence", "ratings_dependence", "pairs_dependence"]
            .map(|key| &report[key][0]["test"]);
        tests
            .into_iter()
            .chain([&report["dependence"][0]["trends"][0]])
            .map(|test| test["p"].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    assert!(study(16, 1).iter().all(|&p| p < 0.001));
    // Two people agree by chance half the time, however often they answer.
    assert!(study(2, 20).iter().all(|p| (p - 0.5).abs() < 0.02));
}
