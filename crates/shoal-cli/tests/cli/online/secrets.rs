//! Nothing that a page receives tells a right answer before it is given.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use shoal_session::{Notice, Screen};
use shoal_web::Outcome;

use super::{Person, Server, agent, column};
use crate::support::Lab;

const STUDY: &str = r#"
[display]
min_view_seconds = 0
[schedule]
attention_checks = 1
[stimulus.minnows]
tracks = "tracks/simulated-stand-in.csv"
[stimulus.steered]
model = "burst-coast"
[[trial]]
id = "a"
kind = "detect"
prompt = "?"
real = "minnows"
vary = { stimulus = ["steered"] }
repeat = 4
clip_seconds = 2
feedback = true
[[trial]]
id = "b"
kind = "pair"
prompt = "?"
vary = { stimulus = ["minnows", "steered"] }
repeat = 2
clip_seconds = 2
[[trial]]
id = "c"
prompt = "?"
vary = { stimulus = ["minnows", "steered"] }
repeat = 2
clip_seconds = 2
[[trial]]
id = "d"
kind = "rating"
prompt = "?"
vary = { stimulus = ["minnows", "steered"] }
scale = ["No", "", "Yes"]
clip_seconds = 2
"#;

fn study() -> Lab {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "turing"]);
    lab.study(STUDY);
    lab
}

#[test]
fn the_trials_of_a_block_look_alike_whichever_panel_is_real() {
    let lab = study();
    let server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, None);
    let invitation = server.post(&person.opening().to_string()).1;
    let consent = server.post(&person.act().request().to_string()).1;
    // A real server tells a pilot no more than anybody else.
    let mut as_pilot = person.opening();
    as_pilot["is_simulated"] = json!(true);
    let resumption = server.post(&as_pilot.to_string()).1;
    for reply in [&invitation, &consent, &resumption] {
        for telling in [
            "minnows",
            "steered",
            "burst-coast",
            "sha256",
            "scattered",
            "WEB001",
        ] {
            assert!(!reply.contains(telling), "{telling}: {reply}");
        }
    }

    let state: Value = serde_json::from_str(&consent).unwrap();
    let trials = state["State"]["session"]["trials"].as_array().unwrap();
    let mut looks = BTreeSet::new();
    person.send(&server);
    for (number, trial) in trials.iter().enumerate() {
        if trial["role"] != "attention" {
            let request = json!({ "key": person.key, "number": number }).to_string();
            let mut reply = (agent().post(format!("{}reel", server.url)).send(request)).unwrap();
            let mut headers = reply.headers().clone();
            headers.remove("date");
            assert!(reply.status() == 200 && !headers.contains_key("content-encoding"));
            let length = reply.body_mut().read_to_vec().unwrap().len();
            let panels = trial["panels"].as_array().unwrap();
            assert!(panels.iter().all(|panel| *panel == panels[0]), "{trial}");
            let (mut trial, label) = (trial.clone(), &state["State"]["reels"][number]);
            trial["index"].take();
            looks.insert(format!("{trial} {label} {headers:?} {length}"));
        }
        person.save(&server, 1);
    }
    // One for each block and its practice, though the recording has stood on both sides and alone.
    let blocks: BTreeSet<_> = column(&lab, "block").into_iter().collect();
    assert_eq!(looks.len(), blocks.len() - 1, "{looks:#?}");
    let options = column(&lab, "options");
    for layout in ["minnows|steered", "steered|minnows", "minnows", "steered"] {
        assert!(options.iter().any(|shown| shown == layout), "{options:?}");
    }
    assert_eq!(person.session().participant().as_str(), "WEB001");
    for index in column(&lab, "trial_index") {
        lab.ok(&["replay", "WEB001", &index, "--check"]);
    }
}

#[test]
fn feedback_comes_with_the_stored_answer_and_a_reel_only_to_its_owner() {
    let lab = study();
    let server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, None);
    let status = |key: &str, number: usize| {
        let request = json!({ "key": key, "number": number }).to_string();
        let reply = agent().post(format!("{}reel", server.url)).send(request);
        reply.unwrap().status().as_u16()
    };
    assert_eq!(status(&person.key, 0), 409);
    person.save(&server, 1);
    assert_eq!(
        [0, 1, 2].map(|number| status(&person.key, number)),
        [200, 200, 409]
    );
    for trial in 0..4 {
        assert_eq!(person.session().trial().unwrap().real_panel(), None);
        // The reply to a vote that is sent again says the same.
        server.post(&person.act().request().to_string());
        assert_eq!(person.send(&server), Outcome::Done);
        let feedback = Notice::Feedback {
            real: usize::from(column(&lab, "options")[trial] == "steered|minnows"),
            is_correct: column(&lab, "choice")[trial] == "minnows",
        };
        assert_eq!(person.session().screen(), Screen::Notice(feedback));
    }
}
