//! `shoal serve` on loopback, and people who use it as a page does.

mod clips;
mod experimenter;
mod guards;
mod load;
mod places;
mod returning;
mod saving;
mod secrets;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;
use shoal_pilot::{Move, Preference, Voter, unseen};
use shoal_session::{Event, Screen, Session, Word};
use shoal_store::folder::random_secret;
use shoal_study::experiment::Experiment;
use shoal_web::protocol::{Stage, State, TOO_SOON};
use shoal_web::{Client, Outcome};

use crate::support::{Lab, SMALL_BLOCK, rows};

/// Two trials after the practice, and so three answers. `rest` goes on from `[study]`.
fn study(rest: &str) -> Lab {
    study_with_wait(rest, 0)
}

fn study_with_wait(rest: &str, seconds: u32) -> Lab {
    let lab = Lab::new();
    lab.study(&format!(
        "{rest}\n{SMALL_BLOCK}\nmin_view_seconds = {seconds}"
    ));
    lab
}

const RECRUITER: &str = "[online]\nid_parameter = \"PID\"\nfinish_url = \"https://recruiter.example/done?cc=CODE&id={id}\"\nfull_url = \"https://recruiter.example/full\"";

struct Server {
    /// None for a page that this process serves, as the window does.
    child: Option<Child>,
    url: String,
    dashboard: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .build()
        .into()
}

fn read(reply: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> (u16, String) {
    let mut reply = reply.unwrap();
    (
        reply.status().as_u16(),
        String::from_utf8_lossy(&reply.body_mut().read_to_vec().unwrap()).into(),
    )
}

impl Server {
    fn start(lab: &Lab, args: &[&str]) -> Self {
        Self::start_at(lab, "127.0.0.1:0", args)
    }

    fn start_at(lab: &Lab, address: &str, args: &[&str]) -> Self {
        let mut command = lab.command(&[&["serve", "--listen", address], args].concat());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let [url, dashboard] = [(); 2].map(|()| {
            lines
                .next()
                .unwrap()
                .unwrap()
                .split([' ', '?'])
                .find(|word| word.starts_with("http"))
                .unwrap()
                .to_owned()
        });
        Self {
            child: Some(child),
            url,
            dashboard,
        }
    }

    /// Kills it, and starts it again at the same address.
    fn restart(self, lab: &Lab, args: &[&str]) -> Self {
        let address = self.url.split('/').nth(2).unwrap().to_owned();
        drop(self);
        Self::start_at(lab, &address, args)
    }

    /// As a service manager would.
    #[cfg(unix)]
    fn stop(mut self) {
        let child = self.child.as_mut().unwrap();
        std::process::Command::new("kill")
            .arg(child.id().to_string())
            .status()
            .unwrap();
        assert!(child.wait().unwrap().success());
    }

    fn get(&self, url: &str) -> (u16, String) {
        read(agent().get(url).call())
    }

    fn post(&self, body: &str) -> (u16, String) {
        read(agent().post(format!("{}api", self.url)).send(body))
    }
}

struct Person {
    key: String,
    id: Option<String>,
    client: Client,
    voter: Voter,
    failures: usize,
}

impl Person {
    /// Opens the link.
    fn arrive(lab: &Lab, server: &Server, id: Option<&str>) -> Self {
        let (key, id) = (random_secret().unwrap(), id.map(str::to_owned));
        let voter = Voter::new(
            Preference::Uniform,
            1,
            &Experiment::load(&lab.path("")).unwrap(),
        );
        let mut person = Self {
            client: Client::new(key.clone(), id.clone(), false, None),
            key,
            id,
            voter,
            failures: 0,
        };
        person.reload(server);
        person
    }

    fn reload(&mut self, server: &Server) {
        self.client = Client::new(self.key.clone(), self.id.clone(), false, None);
        while self.send(server) == Outcome::Failed {
            self.back_off();
        }
    }

    /// Waits as a page does after a failure.
    fn back_off(&mut self) {
        self.failures += 1;
        assert!(self.failures < 60, "the server takes nothing");
        let delay = self.client.request(None).unwrap().delay_ms;
        std::thread::sleep(Duration::from_millis(delay.into()));
    }

    /// The first request of a page that has this person's key.
    fn opening(&self) -> Value {
        let client = Client::new(self.key.clone(), self.id.clone(), false, None);
        serde_json::from_str(&client.request(None).unwrap().body).unwrap()
    }

    fn state(&self) -> &State {
        self.client.state().unwrap()
    }

    fn session(&mut self) -> &mut Session {
        self.client.session_mut().unwrap()
    }

    fn turned_away(&self) -> Option<Word> {
        if let Stage::TurnedAway { text, .. } = self.state().stage {
            Some(text)
        } else {
            None
        }
    }

    fn request(&self) -> Value {
        serde_json::from_str(&self.client.request(None).unwrap().body).unwrap()
    }

    fn send(&mut self, server: &Server) -> Outcome {
        let (status, body) = server.post(&self.request().to_string());
        if status == 429 || status == TOO_SOON {
            std::thread::sleep(Duration::from_millis(200));
            return self.send(server);
        }
        let outcome = self.client.receive(status, &body);
        while let Some(order) = self.client.reel_order() {
            let request = agent().post(format!("{}reel", server.url));
            let mut reply = request.send(order.body).unwrap();
            let (status, bytes) = (reply.status(), reply.body_mut().read_to_vec().unwrap());
            if status == 429 {
                std::thread::sleep(Duration::from_millis(200));
                continue;
            }
            let taken = (self.client).receive_reel(order.number, status.as_u16(), &bytes);
            assert_eq!(taken, Outcome::Done);
        }
        outcome
    }

    /// Goes on until there is something to save.
    fn act(&mut self) -> &mut Self {
        let reel = self.client.reel().cloned();
        let session = self.client.session_mut().unwrap();
        while session.unsaved().is_none() {
            assert_ne!(session.screen(), Screen::Done);
            match self.voter.next_move(session) {
                Move::Wait(time) => {
                    session.handle(Event::StimulusReady);
                    session.advance(time, None);
                }
                Move::Send(event) => session.handle(event),
                Move::Confirm => {
                    let mut seen = unseen(session);
                    if let Some(reel) = &reel {
                        let mut stage = reel.stage();
                        stage.run_to(seen.end_tick);
                        (seen.hash_tick, seen.state_hash) = reel.witness(&stage);
                    }
                    session.handle(Event::Confirm(seen));
                }
            }
        }
        self
    }

    /// Saves so many records, of which consent is the first.
    fn save(&mut self, server: &Server, records: usize) -> &mut Self {
        (0..records).for_each(|_| assert_eq!(self.act().send(server), Outcome::Done));
        self
    }

    fn leave(&mut self, server: &Server, keep: bool) {
        for event in [Event::AskToLeave, Event::Leave { keep }] {
            self.session().handle(event);
            self.session().advance(Duration::from_secs(1), None);
        }
        assert_eq!(self.send(server), Outcome::Done);
    }
}

/// One column of the export.
fn column(lab: &Lab, name: &str) -> Vec<String> {
    rows(&lab.ok(&["export"]))
        .into_iter()
        .map(|vote| vote[name].clone())
        .collect()
}

/// The files under a folder that hold this text.
fn holders(folder: &std::path::Path, text: &str) -> usize {
    let holds = |path: &std::path::PathBuf| match path.is_dir() {
        true => holders(path, text),
        false => usize::from(String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains(text)),
    };
    shoal_files::paths::entries(folder).iter().map(holds).sum()
}
