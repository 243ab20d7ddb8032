//! What is said of each pattern of right and wrong answers.

use shoal_load::Options;

use crate::support::*;

/// Each person answers ten times, and gets `right` of them right.
fn table(people: usize, right: impl Fn(usize) -> usize) -> String {
    let row = |(who, trial): (usize, usize)| {
        let options = ["fish|mine", "mine|fish"][(who + trial) % 2];
        format!(
            "P{who},detect,{},{options},{},fish\n",
            trial + 1,
            if trial < right(who) { "fish" } else { "mine" }
        )
    };
    let rows = (0..people).flat_map(|who| (0..10).map(move |trial| (who, trial)));
    format!(
        "participant,kind,repeat,options,choice,real\n{}",
        rows.map(row).collect::<String>()
    )
}

#[test]
fn each_pattern_gets_its_own_verdict() {
    for (table, verdict, phrase) in [
        (
            table(20, |who| 7 + who % 3),
            "told_apart",
            "People told “mine” from the recording;",
        ),
        (
            table(20, |who| 1 + who % 3),
            "taken_for_real",
            "mostly picked “mine” as the real one",
        ),
        (
            table(20, |who| 1 + 8 * (who % 2)),
            "split",
            "people spotted “mine” more often than others",
        ),
        (
            table(40, |who| 4 + who % 3),
            "not_told_apart",
            "could not be told apart from the recording",
        ),
        (
            table(7, |who| 4 + who % 3),
            "undecided",
            "does not prove that there is no difference",
        ),
        (table(20, |_| 10), "told_apart", "right 100% of the time"),
        (
            table(20, |_| 8).replace("mine|fish", "fish|mine"),
            "undecided",
            "cannot be told from a habit of side",
        ),
    ] {
        let report = json(table);
        assert_eq!(
            (
                &report["detections"][0]["level"],
                &report["detections"][0]["verdict"]
            ),
            (&"mine".into(), &verdict.into())
        );
        assert_says(&words(&report), &[phrase]);
    }
}

#[test]
fn a_narrower_margin_takes_more_evidence_and_a_contradiction_is_refused() {
    let guessers = table(40, |who| 4 + who % 3);
    let narrow = to_json(
        &analyse_all(
            &[guessers.as_bytes()],
            &Options {
                margin: Some(0.02),
                ..quick()
            },
        )
        .unwrap(),
    );
    assert_says(&words(&narrow), &["undecided", "48% to 52%"]);
    let wrong = "participant,kind,options,choice,real,correct\nA,detect,fish|mine,mine,fish,true\n";
    assert_says(
        &analyse_all(&[wrong.as_bytes()], &quick())
            .unwrap_err()
            .to_string(),
        &["row 2", "contradicts"],
    );
}

#[test]
fn a_few_experts_are_not_said_to_disagree() {
    // Four are always right, and nobody is wrong more often than a guesser would be.
    let report = json(table(
        20,
        |who| if who < 4 { 10 } else { [3, 7, 4, 5][who % 4] },
    ));
    assert_eq!(report["detections"][0]["verdict"], "split");
    assert!(!words(&report).contains("disagreed"), "{}", words(&report));
}

#[test]
fn a_pooled_verdict_says_that_it_is_an_average() {
    let under = |amount: usize, right: usize| {
        let table = table(40, |who| right + who % 3);
        let rows = table
            .lines()
            .skip(1)
            .map(|row| format!("{row},amount={amount}\n"));
        rows.collect::<String>()
    };
    let head = "participant,kind,repeat,options,choice,real,condition\n";
    let report = json(format!("{head}{}{}", under(5, 7), under(50, 1)));
    assert_eq!(
        report["detections_by_condition"][0]["verdict"],
        "told_apart"
    );
    assert_says(
        &words(&report),
        &[
            "50% of the time over all conditions",
            "80 for 5 fish and 20 for 50 fish",
        ],
    );
}
