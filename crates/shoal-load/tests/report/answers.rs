//! Sliders, graded pairs and yes-no answers, from tables to conclusions.

use serde_json::Value;
use shoal_load::Options;

use crate::support::{analyse_all, assert_says, case, columns, described, json, to_json, words};

fn assert_near(found: &Value, wanted: f64, tolerance: f64) {
    assert!(
        found
            .as_f64()
            .is_some_and(|found| (found - wanted).abs() < tolerance),
        "{found} is not {wanted}"
    );
}

fn table(header: &str, people: usize, rows: impl Fn(usize) -> Vec<String>) -> String {
    let rows = (0..people).flat_map(|who| {
        rows(who)
            .into_iter()
            .map(move |row| format!("P{who},{row}\n"))
    });
    format!("participant,{header}\n{}", String::from_iter(rows))
}

/// Each person gives ten answers about a level, of which so many are yes.
fn yes_rows(level: &str, yes: usize, rest: &str) -> Vec<String> {
    Vec::from_iter((0..10).map(|nth| {
        format!(
            "{},{level},{}{rest}",
            nth + 1,
            if nth < yes { "yes" } else { "no" }
        )
    }))
}

#[test]
fn ties_are_data_and_give_the_fit_of_ordinal() {
    // The table marks its ties as not analysed.
    let without = case("pairs-ties.csv", &Options::default());
    assert_eq!(without["pairs"][0]["n"], 218);
    assert_says(&without["warnings"].to_string(), &["the ties are left out"]);
    let report = case("pairs-ties.csv", &columns(&["ignore=analysed"]));
    let (pairs, values) = (
        &report["pairs"][0],
        &report["pairs"][0]["bradley_terry"]["values"],
    );
    assert_eq!(
        (&pairs["n"], &pairs["grades"]["ties"]),
        (&288.into(), &70.into())
    );
    // The first is clm(y ~ b40 + b60 + b80, threshold = "symmetric2"), and the second clmm with random people.
    for (level, fixed, mixed) in [
        (1, 0.8732172099, 0.906),
        (2, 1.3344222196, 1.392),
        (3, 0.2843842185, 0.267),
    ] {
        let lead = Value::from(values[level].as_f64().unwrap() - values[0].as_f64().unwrap());
        assert_near(&lead, fixed, 1e-6);
        assert_near(&lead, mixed, 0.07);
    }
    assert_near(&pairs["grades"]["cuts"][0], 0.5812376820, 1e-6);
    assert_says(
        &words(&report),
        &["if people had to choose, and 24% of all answers were ties"],
    );
}

#[test]
fn every_way_to_write_graded_pairs_gives_one_result() {
    // The steps towards b.
    let steps = |who: usize, is_swapped: bool| {
        [2, 1, 1, 0, 0, -1, 2, -2, 1][(who + 4 * usize::from(is_swapped)) % 9]
    };
    let write = |header: &str, row: &dyn Fn(&str, &str, i32) -> String| {
        table(header, 20, |who| {
            vec![
                row("a", "b", steps(who, false)),
                row("b", "a", -steps(who, true)),
            ]
        })
    };
    let chosen = |left: &str, right: &str, steps: i32| {
        [left, "", right][(steps.signum() + 1) as usize].to_owned()
    };
    let scale = |text: String, options: Options| {
        to_json(&analyse_all(&[text.as_bytes()], &options).unwrap())["pairs"][0]["bradley_terry"]
            .clone()
    };
    let plain = Options::default;
    let wanted = scale(
        write("kind,options,choice,preference", &|left, right, steps| {
            format!("pair,{left}|{right},{},{steps}", chosen(left, right, steps))
        }),
        plain(),
    );
    assert!(wanted["values"][1].as_f64().unwrap() > 0.2);
    let points = described(
        columns(&["first=left", "second=right", "choice=response"]),
        |table| table.options = Some("1|2|3|4|5".into()),
    );
    for found in [
        scale(
            write("options,preference", &|left, right, steps| {
                format!("{left}|{right},{steps}")
            }),
            plain(),
        ),
        scale(
            write("left,right,grade", &|left, right, steps| {
                format!("{left},{right},{steps:+}")
            }),
            columns(&["first=left", "second=right", "preference=grade"]),
        ),
        scale(
            write("left,right,response", &|left, right, steps| {
                format!("{left},{right},{}", steps + 3)
            }),
            points,
        ),
    ] {
        assert_eq!(found, wanted);
    }
    let in_words = |left: &str, right: &str, steps: i32| {
        format!(
            "{left},{right},{}",
            ["left", "No difference", "right"][(steps.signum() + 1) as usize]
        )
    };
    assert_eq!(
        scale(write("first,second,choice", &in_words), plain()),
        scale(
            write("options,preference", &|left, right, steps| format!(
                "{left}|{right},{}",
                steps.signum()
            )),
            plain()
        ),
    );
    let unsigned = write("kind,options,choice,preference", &|left, right, steps| {
        format!(
            "pair,{left}|{right},{},{}",
            chosen(left, right, steps),
            steps.abs()
        )
    });
    assert_says(
        &analyse_all(&[unsigned.as_bytes()], &plain())
            .err()
            .unwrap()
            .to_string(),
        &["contradicts `choice`", "ignore=preference"],
    );
}

#[test]
fn people_who_only_tie_show_no_preference_and_no_liking_for_a_side() {
    let report = json(table("options,preference", 20, |_| {
        vec!["a|b,0".into(), "b|a,0".into()]
    }));
    assert_eq!(report["conclusions"][0]["claim"], "undecided");
    assert_eq!(report["quality"]["position_bias"], serde_json::json!([]));
}

#[test]
fn a_slider_runs_from_0_to_100_though_nobody_chose_either() {
    let rows =
        |who: usize| {
            Vec::from_iter([("a", 30), ("b", 89)].map(|(level, mean)| {
                format!("rating,a|b,{level},{},101", mean + (who * mean) % 11)
            }))
        };
    let report = json(table("kind,options,choice,rating,scale_points", 12, rows));
    assert_eq!(
        (&report["ratings"][0]["scale"], &report["ratings"][0]["n"]),
        (&serde_json::json!([0.0, 100.0]), &24.into())
    );
}

#[test]
fn hits_and_false_alarms_give_d_prime_and_the_criterion() {
    let rows = |who: usize| {
        [
            yes_rows("fish", 7 + 2 * (who % 2), ",fish"),
            yes_rows("mine", 3 + 2 * (who / 2 % 2), ",fish"),
        ]
        .concat()
    };
    let report = json(table("repeat,level,answer,real", 20, rows));
    let found = &report["yes_no"][0];
    // z(0.8) is 0.841621, and z(0.4) is -0.253347.
    assert_near(&found["d_prime"]["estimate"], 1.094968, 1e-5);
    assert_near(&found["criterion"]["estimate"], -0.294137, 1e-5);
    assert_near(&found["shares"][1]["estimate"], 0.4, 1e-9);
    assert_says(
        &words(&report),
        &[
            "told “mine” from the recording; the answers were right 70%",
            "leant towards “real”",
        ],
    );
}

#[test]
fn training_that_only_makes_people_say_yes_more_is_no_effect() {
    let by_group = |trained: [usize; 2]| {
        let rows = |who: usize| {
            let (group, [hits, alarms]) = if who.is_multiple_of(2) {
                ("none", [3, 3])
            } else {
                ("examples", trained)
            };
            let rest = format!(",fish,{group}");
            [
                yes_rows("fish", hits + who / 2 % 2, &rest),
                yes_rows("mine", alarms + who / 4 % 2, &rest),
            ]
            .concat()
        };
        let report = json(table("repeat,level,answer,real,between_training", 40, rows));
        assert_eq!(report["conclusions"][0]["about"], "dependence");
        report["conclusions"][0]["claim"].clone()
    };
    assert_eq!(by_group([8, 8]), "undecided");
    assert_eq!(by_group([6, 1]), "effect");
}

#[test]
fn two_camps_are_not_taken_for_people_who_cannot_tell() {
    let claim = |apart: usize| {
        let rows = |who: usize| {
            let lead = if who.is_multiple_of(2) {
                5 + apart
            } else {
                5 - apart
            };
            [
                yes_rows("fish", lead, ",fish"),
                yes_rows("mine", 10 - lead, ",fish"),
            ]
            .concat()
        };
        json(table("repeat,level,answer,real", 200, rows))["conclusions"][0]["claim"].clone()
    };
    assert_eq!([claim(0), claim(3)], ["equivalent", "undecided"]);
}

#[test]
fn a_threshold_is_named_only_where_the_answers_have_one() {
    for (yes, phrase) in [
        (
            [0, 2, 5, 8, 10],
            "mostly answered yes when cohesion was above 60",
        ),
        (
            [10, 8, 5, 2, 0],
            "mostly answered yes when cohesion was below 60",
        ),
        (
            [1, 6, 9, 6, 1],
            "did not rise or fall steadily, so there is no one threshold; it was highest at 60",
        ),
        ([0, 0, 1, 2, 3], "did not clearly pass 50%"),
        ([0, 2, 4, 5, 5], "did not clearly pass 50%"),
        ([0, 3, 4, 4, 4], "did not clearly pass 50%"),
        ([5, 5, 5, 5, 5], "did not clearly change with cohesion"),
    ] {
        let rows = |_| {
            (20..)
                .step_by(20)
                .zip(yes)
                .flat_map(|(level, yes)| yes_rows(&level.to_string(), yes, ""))
                .collect()
        };
        let text = table("repeat,cohesion,swarm", 20, rows);
        let report = to_json(
            &analyse_all(
                &[text.as_bytes()],
                &columns(&["level=cohesion", "answer=swarm"]),
            )
            .unwrap(),
        );
        assert_says(&words(&report), &[phrase]);
        assert_eq!(
            report["yes_no"][0]["threshold"].is_null(),
            !phrase.contains("mostly")
        );
    }
}

#[test]
fn a_preference_that_is_not_centred_is_never_read_as_steps() {
    // Nine in ten prefer a, on whichever side it stands. The codes are for the left and the right.
    let coded = |[left, right]: [u8; 2]| {
        table("first,second,preference", 30, |who| {
            let [first, second] = if who % 10 == 0 {
                [right, left]
            } else {
                [left, right]
            };
            vec![format!("a,b,{first}"), format!("b,a,{second}")]
        })
    };
    let wins = |text: String, options: Option<&str>| {
        let options = described(Options::default(), |table| {
            table.options = options.map(Into::into)
        });
        analyse_all(&[text.as_bytes()], &options)
            .map(|report| to_json(&report)["pairs"][0]["wins"].to_string())
    };
    assert_eq!(wins(coded([1, 2]), None).unwrap(), "[[0,54],[6,0]]");
    for (codes, options) in [([0, 1], "0|1"), ([1, 5], "1|2|3|4|5")] {
        assert_says(
            &wins(coded(codes), None).unwrap_err().to_string(),
            &["--options"],
        );
        assert_eq!(wins(coded(codes), Some(options)).unwrap(), "[[0,54],[6,0]]");
    }
    let own_form = table("options,preference", 9, |_| vec!["a|b,2".into()]);
    assert_says(
        &wins(own_form, None).unwrap_err().to_string(),
        &["no negative number"],
    );

    let levels = table("first,second,choice", 9, |_| {
        Vec::from(["20,40,40", "60,40,40", "20,60,60"].map(String::from))
    });
    assert_eq!(
        wins(levels, Some("20|40|60")).unwrap(),
        "[[0,0,0],[9,0,9],[9,0,0]]"
    );
}

#[test]
fn groups_are_compared_by_their_thresholds() {
    let text = table("repeat,level,answer,between_shape", 24, |who| {
        let (shape, yes) = [
            ("disc", [0, 2, 5, 8, 10, 10]),
            ("fish", [0, 0, 2, 5, 8, 10]),
        ][who % 2];
        let rows =
            |(level, yes): (usize, usize)| yes_rows(&level.to_string(), yes, &format!(",{shape}"));
        Vec::from_iter((1..).zip(yes).flat_map(rows))
    });
    let report = to_json(&analyse_all(&[text.as_bytes()], &Options::default()).unwrap());
    assert_says(
        &words(&report),
        &["the threshold was 3", "for shape disc and 4"],
    );
}

#[test]
fn a_question_after_several_sliders_is_about_the_trial_and_no_level() {
    let header =
        "exclusion_rules,kind,role,trial_index,options,choice,rating,scale_points,asked_sure";
    let text = table(header, 8, |who| {
        let rows = |role: &str, index: u8| {
            [
                format!("default,rating,{role},{index},a|b,a,20,101,{}", who % 3),
                format!("default,rating,{role},{index},a|b,b,{},101,", 60 + who),
            ]
        };
        [rows("practice", 0), rows("trial", 1)].concat()
    });
    let report = analyse_all(&[text.as_bytes()], &Options::default()).unwrap();
    let question = &to_json(&report)["questions"][0];
    assert_eq!([&question["asked"], &question["answered"]], [8, 8]);
    assert_eq!(question["by_vote"], Value::Array(Vec::new()));
    let methods = shoal_report::render(&report, shoal_report::Format::Markdown);
    assert_says(
        &String::from_utf8_lossy(methods.as_ref()),
        &["leaves out 8 practice"],
    );
}

#[test]
fn yes_and_no_may_be_any_two_words_and_numbers_are_asked_about() {
    let says_yes = |who: usize, level: usize| who % 5 < 1 + 3 * level;
    let long = |words: [&str; 2]| {
        table("level,answer", 10, |who| {
            Vec::from_iter((0..2).map(|level| {
                format!(
                    "{},{}",
                    ["fake", "true one"][level],
                    words[usize::from(!says_yes(who, level))]
                )
            }))
        })
    };
    let found = |text: String, roles: &[&str], words: Option<&str>| {
        let options = described(columns(roles), |table| {
            (table.options, table.real) = (words.map(Into::into), Some("true one".into()))
        });
        analyse_all(&[text.as_bytes()], &options)
            .map(|report| to_json(&report)["yes_no"][0].clone())
    };
    let wanted = found(long(["Yes", "NO"]), &[], None).unwrap();
    // z(0.8) - z(0.2)
    assert_near(&wanted["d_prime"]["estimate"], 1.6832, 1e-4);
    for words in [["0", "1"], ["1", "2"], ["f", "j"], ["Real", "Fake"]] {
        let flag = words.join("|");
        assert_says(
            &found(long(words), &[], None).unwrap_err().to_string(),
            &[&flag],
        );
        assert_eq!(found(long(words), &[], Some(&flag)).unwrap(), wanted);
    }
    let wide = table("Real? [fake],Real? [true one]", 10, |who| {
        vec![format!("{},{}", says_yes(who, 0), says_yes(who, 1))]
    });
    assert_eq!(
        found(wide, &["answer=Real?*"], None).unwrap()["d_prime"],
        wanted["d_prime"]
    );
}

#[test]
fn the_control_has_no_say_in_whether_groups_differ() {
    let rows = |who: usize| {
        let rest = format!(",real,fake,{}", ["none", "examples"][who % 2]);
        let own = 4 + who / 2 % 3;
        [
            yes_rows("real", own, &rest),
            yes_rows("mine", own - 1 + who / 6 % 3, &rest),
            yes_rows("fake", 8 * (who % 2), &rest),
        ]
        .concat()
    };
    let header = "repeat,level,answer,real,plan_control,between_training,exclusion_rules";
    let text = table(header, 36, |who| {
        Vec::from_iter(rows(who).into_iter().map(|row| row + ",default"))
    });
    let report = json(text);
    let conclusions = report["conclusions"].as_array().unwrap();
    let of_groups = conclusions
        .iter()
        .find(|one| one["about"] == "dependence")
        .unwrap();
    assert_eq!(of_groups["claim"], "undecided", "{of_groups}");
}

#[test]
fn twenty_people_who_are_always_right_do_not_show_that_everyone_is() {
    let report = json(table("repeat,level,answer,real", 20, |_| {
        [yes_rows("real", 10, ",real"), yes_rows("mine", 0, ",real")].concat()
    }));
    // Clopper and Pearson's limit for 20 of 20 is 0.8316, and the others would guess.
    assert_near(&report["yes_no"][0]["correct"]["low"], 0.9158, 1e-4);
}
