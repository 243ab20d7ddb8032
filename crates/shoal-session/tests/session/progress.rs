//! Which records a server takes from a page.

use serde_json::json;
use shoal_session::{Form, Progress, Question, Record, Reply, When};

use crate::support::{choice, question, texts};

/// A vote as a browser keeps it until the server has it.
fn held_vote() -> serde_json::Value {
    let seconds = |secs: u64| json!({ "secs": secs, "nanos": 0 });
    json!({ "Answer": {
        "selected": 2,
        "viewing": {
            "stimulus": seconds(2), "elapsed": seconds(2), "paused": seconds(0),
            "frames": null, "focus_losses": 0, "resizes": 0, "last_loss": null,
        },
        "seen": { "end_tick": 120, "hash_tick": 120, "state_hash": 5, "size": null, "tanks": null },
    }})
}

fn allows(questions: &[Question], record: &Record) -> bool {
    let progress = Progress {
        questions,
        trials: &[choice()],
        answered: 0,
        replies: &[],
    };
    progress.allows(record)
}

#[test]
fn a_vote_that_a_browser_holds_keeps_its_form() {
    let record: Record = serde_json::from_value(held_vote()).unwrap();
    assert_eq!(json!(record), held_vote());
    assert!(allows(&[], &record));
}

#[test]
fn a_vote_that_the_session_cannot_have_made_is_refused() {
    for (path, value) in [
        ("selected", json!(3)),
        ("viewing/stimulus/secs", json!(0)),
        ("viewing/stimulus/secs", json!(u64::MAX)),
        ("seen/end_tick", json!(u64::MAX)),
        ("seen/hash_tick", json!(u64::MAX)),
        ("seen/size", json!({ "panel": [1e39, 1], "boid": 1 })),
    ] {
        let mut forged = held_vote();
        *forged.pointer_mut(&format!("/Answer/{path}")).unwrap() = value;
        assert!(
            !allows(&[], &serde_json::from_value(forged).unwrap()),
            "{path}"
        );
    }
}

#[test]
fn only_a_reply_that_the_question_offers_is_taken_and_no_vote_before_it() {
    let questions = [Question {
        is_required: true,
        ..question("games", When::Before, Form::Choice(texts(&["No", "Yes"])))
    }];
    for (id, answer, is_allowed) in [
        ("games", "Yes", true),
        ("games", "Maybe", false),
        ("games", "", false),
        ("games", "No|Yes", false),
        ("other", "Yes", false),
    ] {
        let reply = Record::Reply(Reply {
            is_pasted: false,
            question: id.into(),
            trial: None,
            answer: answer.into(),
        });
        assert_eq!(allows(&questions, &reply), is_allowed, "{id} {answer}");
    }
    assert!(!allows(&questions, &Record::Consent));
    assert!(!allows(
        &questions,
        &serde_json::from_value(held_vote()).unwrap()
    ));
}
