//! What the server refuses, and what it hands out.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Person, RECRUITER, Server, agent, column, study, study_with_wait};
use crate::support::Lab;

#[test]
fn a_record_that_the_session_cannot_have_made_is_refused() {
    let lab = study_with_wait(
        "[[question]]\nid = \"q\"\nprompt = \"?\"\noptions = [\"No\", \"Yes\"]\nrequired = true",
        1,
    );
    let server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, None);
    let status = |request: &Value, path: &str, value: Value| {
        let mut forged = request.clone();
        *forged
            .pointer_mut(&path.replace('~', "/action/Save"))
            .unwrap() = value;
        server.post(&forged.to_string()).0
    };
    let reply = person.save(&server, 1).act().request();
    assert_eq!(status(&reply, "~/record/Reply/answer", json!("Maybe")), 422);
    assert_eq!(status(&reply, "~/record", json!("Consent")), 422);
    let vote = person.save(&server, 1).act().request();
    assert_eq!(status(&vote, "~/record/Answer/selected", json!(3)), 422);
    assert_eq!(status(&vote, "~/answers", json!(2)), 409);
    assert_eq!(status(&vote, "/key", json!("0".repeat(32))), 409);
    assert_eq!(status(&vote, "/key", json!("WEB001")), 400);
    assert_eq!(status(&vote, "/is_simulated", json!(true)), 403);
    assert_eq!(
        status(&vote, "/recruiter_id", json!("x".repeat(17_000))),
        413
    );
    assert!(column(&lab, "choice").is_empty());
    assert_eq!(person.send(&server), shoal_web::Outcome::Done);

    // All at once, so that a slow machine cannot spread them over many seconds.
    let body = json!({ "key": "1".repeat(32), "recruiter_id": null, "is_simulated": false, "action": { "Save": { "answers": 0, "record": "Left" } } }).to_string();
    let request = |last| {
        format!(
            "POST /api HTTP/1.1\r\nHost: x\r\n{last}Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
    };
    let (mut stream, mut replies) = (
        TcpStream::connect(server.url.split('/').nth(2).unwrap()).unwrap(),
        String::new(),
    );
    stream
        .write_all((request("").repeat(200) + &request("Connection: close\r\n")).as_bytes())
        .unwrap();
    stream.read_to_string(&mut replies).unwrap();
    assert!(replies.starts_with("HTTP/1.1 409") && replies.contains("HTTP/1.1 429"));
}

#[test]
fn a_vote_that_comes_too_soon_is_kept_by_the_page_and_a_pilot_may_hurry() {
    let lab = study_with_wait("", 600);
    let server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, None);
    let vote = person.save(&server, 1).act().request();
    let (status, reply) = server.post(&vote.to_string());
    assert_eq!(
        (status, person.client.receive(status, &reply)),
        (425, shoal_web::Outcome::Failed)
    );
    assert!(person.request() == vote && column(&lab, "choice").is_empty());

    let server = server.restart(&lab, &["--simulated"]);
    let summary = lab.ok(&["pilot", "--url", &server.url, "--participants", "2"]);
    assert!(summary.starts_with("2 simulated participants finished"));
}

#[test]
fn the_experimenter_s_page_needs_its_secret_and_keeps_text_as_text() {
    let lab = study(&format!("title = \"<b>Fish</b>\"\n{RECRUITER}"));
    let server = Server::start(&lab, &[]);
    assert!(
        server
            .get(&format!("{}report.html", server.dashboard))
            .1
            .contains("nobody to report on yet")
    );
    Person::arrive(&lab, &server, Some("private-id")).save(&server, 4);
    let (before, server) = (server.dashboard.clone(), server.restart(&lab, &[]));
    assert_eq!(server.dashboard, before);
    for name in ["", "votes.csv", "votes.xlsx", "report.html", "report.docx"] {
        let (status, content) = server.get(&format!("{}{name}", server.dashboard));
        assert!(
            status == 200 && !content.contains("<b>Fish") && !content.contains("private-id"),
            "{name}"
        );
        assert_eq!(
            server
                .get(&format!(
                    "{}experimenter/{}/{name}",
                    server.url,
                    "0".repeat(32)
                ))
                .0,
            404
        );
    }
    assert_eq!(
        server.get(&format!("{}votes.csv", server.dashboard)).1,
        lab.ok(&["export"])
    );
    for path in [
        "private/test/experimenter-secret",
        "reel/..%2Fprivate%2Ftest%2Fexperimenter-secret",
        "experiment.toml",
    ] {
        assert_eq!(
            server.get(&format!("{}{path}", server.url)).0,
            404,
            "{path}"
        );
    }
    assert!(!server.get(&server.url).1.contains("Fish"));
}

#[test]
fn the_thesis_takes_at_most_350_kb_before_its_first_screen() {
    let lab = Lab::new();
    lab.ok(&["init"]);
    lab.fill_blanks();
    let server = Server::start(&lab, &[]);
    let page = agent().get(&server.url).call().unwrap();
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'") && !policy.contains("'unsafe-"),
        "{policy}"
    );
    // With its headers, as it crosses the network.
    let size = |start: &str, body: &str| {
        let (mut stream, mut reply) = (
            TcpStream::connect(server.url.split('/').nth(2).unwrap()).unwrap(),
            Vec::new(),
        );
        write!(stream, "{start} HTTP/1.1\r\nHost: x\r\nAccept-Encoding: gzip\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_end(&mut reply).unwrap();
        assert!(reply.starts_with(b"HTTP/1.1 200"), "{start}");
        reply.len()
    };
    let names = shoal_web::files::SCRIPTS
        .iter()
        .map(|&(name, _)| name)
        .chain(["", "style.css", "shoal.wasm"]);
    let open = shoal_web::Client::new("0".repeat(32), None, false, None)
        .request(None)
        .unwrap();
    let total = names
        .map(|name| size(&format!("GET /{name}"), ""))
        .sum::<usize>()
        + size("POST /api", &open.body);
    println!("{total} bytes");
    assert!(total <= 350_000, "{total}");
}

#[test]
fn mistakes_at_the_start_are_named() {
    let lab = study("");
    let server = Server::start(&lab, &[]);
    let address = server.url.split('/').nth(2).unwrap();
    for (args, words) in [
        (&["serve", "--listen", address][..], "name another"),
        (&["serve", "--listen", "8080"], "--listen 127.0.0.1:8080"),
        (
            &["serve", "--listen", "127.0.0.1:0"],
            "another `shoal serve`",
        ),
        (
            &[
                "serve",
                "--listen",
                "127.0.0.1:0",
                "--simulated",
                "--results",
                "results/test",
            ],
            "real",
        ),
        (&["pilot", "--url", &server.url], "kept apart"),
        (
            &["pilot", "--url", &format!("{}elsewhere", server.url)],
            "no study's link",
        ),
        (
            &["pilot", "--url", &server.url.replace("http", "https")],
            "only an http://",
        ),
    ] {
        let error = lab.fails(1, args);
        assert!(error.contains(words), "{args:?}: {error}");
    }
    for (line, words) in [
        ("finish_url = \"javascript:alert(1)\"", "not a web address"),
        (
            "finish_url = \"https://recruiter.example/?survey_code=XXXX\"",
            "Write {id}",
        ),
        (
            "leave_url = \"https://recruiter.example/?id={id}\"",
            "id_parameter",
        ),
        ("id_parameter = \"{{%PROLIFIC_PID%}}\"", "one word"),
        ("idle_minutes = 0", "idle_minutes"),
    ] {
        let error = study(&format!("[online]\n{line}")).fails(1, &["check"]);
        assert!(error.contains(words) && error.contains("line 7"), "{error}");
    }
    let design = |rest: &str| {
        shoal_study::experiment::Experiment::load(&study(rest).path(""))
            .unwrap()
            .design()
    };
    assert_eq!(
        design(""),
        design(&format!("{RECRUITER}\nfullscreen = true"))
    );
}
