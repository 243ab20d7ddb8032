//! Videos over HTTP: from `shoal serve`, and from the page that the window opens in the lab.

use std::sync::{Arc, Mutex};

use shoal_server::local::{LocalPage, Presentation, Purpose};
use shoal_store::folder::Mode;
use shoal_web::protocol::KEY_HEADER;

use super::*;

fn fetch(server: &Server, path: &str, key: &str, range: &str) -> ureq::http::Response<Vec<u8>> {
    let request = agent().get(format!("{}clip/{path}", server.url));
    let reply = request
        .header(KEY_HEADER, key)
        .header("range", range)
        .call()
        .unwrap();
    reply.map(|mut body| body.read_to_vec().unwrap())
}

#[test]
fn a_clip_goes_only_to_someone_who_has_it_in_ranges_and_with_no_name() {
    let lab = Lab::with_videos("");
    let server = Server::start(&lab, &[]);
    let mut person = Person::arrive(&lab, &server, None);
    assert!(
        fetch(&server, "0/0", &person.key, "bytes=0-")
            .status()
            .is_client_error()
    );
    person.save(&server, 1);
    let told = server.post(&person.opening().to_string()).1;
    assert!(
        ["left", "right", "\"ant", "\"bee", "sha256"]
            .iter()
            .all(|name| !told.contains(&format!("{name}\""))),
        "{told}"
    );

    let sent =
        [0, 1].map(|panel| fetch(&server, &format!("0/{panel}"), &person.key, "bytes=100-199"));
    person.save(&server, 1);
    let vote = &rows(&lab.ok(&["export"]))[0];
    for ((level, file), reply) in vote["options"]
        .split('|')
        .zip(vote["files"].split('|'))
        .zip(sent)
    {
        assert_eq!(reply.status(), 206);
        assert_eq!(
            reply.body()[..],
            std::fs::read(lab.path(level).join(file)).unwrap()[100..200]
        );
        assert!(
            ["etag", "last-modified", "content-disposition"]
                .iter()
                .all(|&name| !reply.headers().contains_key(name))
        );
    }
    for (path, key) in [
        ("1/0", &random_secret().unwrap()),
        ("1/2", &person.key),
        ("9/0", &person.key),
    ] {
        assert!(
            fetch(&server, path, key, "bytes=0-")
                .status()
                .is_client_error(),
            "{path}"
        );
    }
}

#[test]
fn simulated_people_can_try_a_served_video_study() {
    let lab = Lab::with_videos("");
    let server = Server::start(&lab, &["--simulated"]);
    lab.ok(&["pilot", "--url", &server.url, "--participants", "2"]);
    assert_eq!(
        lab.exported_ids(&["--results", "results/test-simulated"])
            .len(),
        2
    );
}

type Station = Arc<Mutex<shoal_store::lab::Lab>>;

fn station(lab: &Lab) -> Station {
    let experiment = Experiment::load(&lab.path("")).unwrap();
    let opened = shoal_store::lab::Lab::open(experiment, &lab.path("results/test"), Mode::Real);
    Arc::new(Mutex::new(opened.unwrap()))
}

/// For the session that the station has begun.
fn hand_over(station: &Station) -> (LocalPage, Server) {
    let held = station.lock().unwrap();
    let presentation = Presentation {
        badge: None,
        fullscreen: false,
    };
    let purpose = Purpose::Lab(Arc::clone(station));
    let page = LocalPage::open(
        held.experiment(),
        held.checkpoint().unwrap(),
        purpose,
        presentation,
    )
    .unwrap();
    let server = Server {
        child: None,
        url: page.url().into(),
        dashboard: String::new(),
    };
    (page, server)
}

#[test]
fn a_session_in_the_lab_s_browser_is_a_lab_session_through_a_reload_and_a_stop() {
    let lab = Lab::with_videos("backups = [\"usb\"]");
    let station = station(&lab);
    station.lock().unwrap().begin(None).unwrap();
    let (page, server) = hand_over(&station);
    assert!(server.url.starts_with("http://127.0.0.1:"));
    let root = server.url.trim_end_matches('/').rsplit_once('/').unwrap().0;
    assert_eq!(
        [server.get(&server.url).0, server.get(&format!("{root}/")).0],
        [200, 404]
    );

    let mut person = Person::arrive(&lab, &server, None);
    person.save(&server, 1).act();
    // The first reply was lost.
    let answer = person.request().to_string();
    assert_eq!([server.post(&answer).0, server.post(&answer).0], [200, 200]);
    person.reload(&server);
    assert_eq!(
        (person.session().answered(), page.progress().trials),
        (1, (1, 2))
    );
    drop(page);

    station.lock().unwrap().stop();
    station
        .lock()
        .unwrap()
        .resume(&shoal_session::ParticipantId::new("P001").unwrap())
        .unwrap();
    let (page, server) = hand_over(&station);
    Person::arrive(&lab, &server, None).save(&server, 1);
    assert!(page.progress().is_over);
    drop(page);
    station.lock().unwrap().stop();
    station
        .lock()
        .unwrap()
        .wait_for_backups(Duration::from_secs(120));
    for folder in ["results/test", "usb"] {
        let votes = rows(&lab.ok(&["export", "--results", folder]));
        let facts = votes.iter().map(|vote| {
            ["participant", "venue", "session_status", "trial_index"].map(|name| &vote[name][..])
        });
        assert_eq!(
            Vec::from_iter(facts),
            [
                ["P001", "lab", "finished", "1"],
                ["P001", "lab", "finished", "2"]
            ]
        );
    }
}

#[test]
fn someone_who_leaves_the_lab_s_browser_and_erases_leaves_no_vote() {
    let lab = Lab::with_videos("");
    let station = station(&lab);
    station.lock().unwrap().begin(None).unwrap();
    let (_page, server) = hand_over(&station);
    let mut person = Person::arrive(&lab, &server, None);
    person.save(&server, 2);
    assert_eq!(
        holders(&lab.path("results/test/sessions"), "ant|bee")
            + holders(&lab.path("results/test/sessions"), "bee|ant"),
        1
    );
    person.leave(&server, false);
    assert_eq!(holders(&lab.path("results/test/sessions"), "bee"), 0);
}

#[test]
fn an_answer_that_the_lab_cannot_write_is_held_until_it_can() {
    let lab = Lab::with_videos("");
    let station = station(&lab);
    station.lock().unwrap().begin(None).unwrap();
    let (_page, server) = hand_over(&station);
    let mut person = Person::arrive(&lab, &server, None);
    person.save(&server, 1);
    lab.rename("results", "unplugged");
    lab.write("results", "");
    assert_eq!(person.act().send(&server), Outcome::Failed);
    lab.delete("results");
    lab.rename("unplugged", "results");
    station.lock().unwrap().retry();
    assert_eq!(person.send(&server), Outcome::Done);
    person.save(&server, 1);
    assert_eq!(column(&lab, "trial_index"), ["1", "2"]);
}

#[test]
#[cfg(all(feature = "gui", target_os = "linux"))]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_window_hands_each_session_with_videos_to_a_page_and_takes_it_back() {
    let (lab, desktop) = (Lab::with_videos(""), crate::window::Desktop::new(1280, 720));
    // With no PATH, it finds no browser to start.
    let mut app = desktop.launch_with(&lab, &["run"], &[("PATH", "")]);
    for _ in 0..2 {
        app.wait_for("Start ready");
        app.keys(&["Return"]);
        app.wait_for("InBrowser");
        let url = app.showing().split(' ').nth(1).unwrap().into();
        let server = Server {
            child: None,
            url,
            dashboard: String::new(),
        };
        Person::arrive(&lab, &server, None).save(&server, 3);
        app.wait_to_read("has reached the last screen");
        app.press("End the session");
    }
    app.wait_to_read("2 finished");
    assert_eq!(
        column(&lab, "participant"),
        ["P001", "P001", "P002", "P002"]
    );
    assert_eq!(column(&lab, "venue"), ["lab"; 4]);
}
