//! Simulated participants who take part through a server's own routes, as a page does.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use shoal_base::Problem;
use shoal_pilot::{Move, Voter, unseen};
use shoal_session::{Event, Record, Screen, Seen, Session};
use shoal_store::folder::random_secret;
use shoal_web::protocol::{API, REEL, Setup, Stage};
use shoal_web::{Client, Outcome};
use ureq::Agent;

/// A server that takes nothing for this long is given up.
const PATIENCE: Duration = Duration::from_secs(120);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
/// At a human pace, they arrive this far apart.
const ARRIVAL_GAP: Duration = Duration::from_millis(40);
const MAX_REPLY_BYTES: u64 = 512 << 20;

/// A server that was started with `--simulated`.
pub struct Target {
    /// It ends in a slash.
    url: String,
    pub setup: Setup,
}

pub struct Crowd<'a> {
    pub voter: &'a Voter,
    pub participants: usize,
    pub at_once: usize,
    /// How many times faster than life. With none, they never wait.
    pub speed: Option<f64>,
    /// Called once the server has confirmed a vote.
    pub voted: &'a (dyn Fn(&Session) + Sync),
    pub left: &'a (dyn Fn() + Sync),
}

impl Crowd<'_> {
    /// Waits as long as this time takes at the crowd's pace.
    fn wait(&self, time: Duration) {
        if let Some(speed) = self.speed {
            thread::sleep(time.div_f64(speed));
        }
    }
}

#[derive(Default)]
pub struct Summary {
    pub finished: usize,
    pub turned_away: usize,
    /// The most who had consented and not finished.
    pub most_at_once: usize,
    pub retries: usize,
    /// From the first try to the confirmation, in ascending order.
    pub saves: Vec<Duration>,
    pub consents: Vec<Duration>,
}

/// One for each person, as each has a browser. It never goes through a proxy.
fn agent() -> Agent {
    Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .max_redirects(0)
        .timeout_global(Some(REQUEST_TIMEOUT))
        .input_buffer_size(16 << 10)
        .output_buffer_size(16 << 10)
        .build()
        .into()
}

/// Returns the reply's status and body.
fn post(agent: &Agent, url: String, body: String) -> Result<(u16, Vec<u8>), ureq::Error> {
    let mut reply = agent.post(url).send(body)?;
    let status = reply.status().as_u16();
    let body = reply.body_mut().with_config().limit(MAX_REPLY_BYTES);
    Ok((status, body.read_to_vec()?))
}

fn client() -> Result<Client, Problem> {
    let id = format!("simulated-{:.12}", random_secret()?);
    Ok(Client::new(random_secret()?, Some(id), true, None))
}

/// `witness` is the tick and hash of the first frame of the trial's reel, if it has one.
fn seen(session: &Session, witness: Option<(u64, u64)>) -> Seen {
    let mut seen = unseen(session);
    if let Some(witness) = witness {
        (seen.hash_tick, seen.state_hash) = witness;
    }
    seen
}

impl Target {
    /// Fails unless a Shoal that takes simulated participants answers there.
    pub fn open(url: &str) -> Result<Self, Problem> {
        let problem = |cause: String, next_step: &str| Problem::new(url, cause, next_step);
        if !url.starts_with("http://") {
            return Err(problem(
                "a pilot takes only an http:// address".into(),
                "Run it on the server itself, with the link that `shoal serve --simulated` prints.",
            ));
        }
        let path = url.split(['?', '#']).next().unwrap_or(url);
        let base = format!("{}/", path.trim_end_matches('/'));
        let mut client = client()?;
        let request = client.request(None);
        let body = request.map(|outgoing| outgoing.body).unwrap_or_default();
        let start_it = "Start `shoal serve --simulated`, and give the link that it prints.";
        let (status, reply) = post(&agent(), format!("{base}{API}"), body)
            .map_err(|error| problem(format!("nothing answers here: {error}"), start_it))?;
        client.receive(status, &String::from_utf8_lossy(&reply));
        match client.state() {
            Some(state) if state.setup.is_simulated => Ok(Self {
                url: base,
                setup: state.setup.clone(),
            }),
            Some(_) => Err(problem(
                "this server collects people's votes, and simulated ones are kept apart".into(),
                start_it,
            )),
            None => Err(problem(
                format!("this is no study's link (status {status})"),
                start_it,
            )),
        }
    }

    pub fn run(&self, crowd: &Crowd<'_>) -> Result<Summary, Problem> {
        let started = AtomicUsize::new(0);
        let present = AtomicUsize::new(0);
        let has_failed = AtomicBool::new(false);
        let one_after_another = |place: usize| {
            crowd.wait(ARRIVAL_GAP.mul_f64(place as f64));
            let mut summary = Summary::default();
            while !has_failed.load(SeqCst) && started.fetch_add(1, SeqCst) < crowd.participants {
                self.take_part(crowd, &present, &mut summary)
                    .inspect_err(|_| has_failed.store(true, SeqCst))?;
                (crowd.left)();
            }
            Ok::<_, Problem>(summary)
        };
        let mut all = Summary::default();
        thread::scope(|scope| {
            let failed = |cause: String| Problem::new("--at-once", cause, "Ask for fewer.");
            let start = |place| {
                thread::Builder::new().spawn_scoped(scope, move || one_after_another(place))
            };
            let threads: Vec<_> = (0..crowd.at_once.min(crowd.participants))
                .map(start)
                .collect();
            for thread in threads {
                let own = thread
                    .map_err(|error| failed(format!("cannot start so many: {error}")))?
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                all.finished += own.finished;
                all.turned_away += own.turned_away;
                all.retries += own.retries;
                all.most_at_once = all.most_at_once.max(own.most_at_once);
                all.saves.extend(own.saves);
                all.consents.extend(own.consents);
            }
            Ok::<_, Problem>(())
        })?;
        all.saves.sort_unstable();
        all.consents.sort_unstable();
        Ok(all)
    }

    fn take_part(
        &self,
        crowd: &Crowd<'_>,
        present: &AtomicUsize,
        summary: &mut Summary,
    ) -> Result<(), Problem> {
        let (agent, mut client) = (agent(), client()?);
        self.exchange(&agent, &mut client, summary)?;
        loop {
            if let Some(Stage::TurnedAway { .. }) = client.state().map(|state| &state.stage) {
                summary.turned_away += 1;
                return Ok(());
            }
            let witness = client.reel().map(|reel| reel.witness(&reel.stage()));
            let session = client.session_mut();
            let Some(session) = session.filter(|session| session.screen() != Screen::Done) else {
                break;
            };
            match crowd.voter.next_move(session) {
                Move::Wait(time) => {
                    crowd.wait(time);
                    session.handle(Event::StimulusReady);
                    session.advance(time, None);
                }
                Move::Send(event) => session.handle(event),
                Move::Confirm => session.handle(Event::Confirm(seen(session, witness))),
            }
            let Some(record) = session.unsaved().cloned() else {
                continue;
            };
            let time = self.exchange(&agent, &mut client, summary)?;
            match (record, client.state()) {
                (Record::Consent, Some(state)) if matches!(state.stage, Stage::Admitted) => {
                    summary.most_at_once =
                        summary.most_at_once.max(present.fetch_add(1, SeqCst) + 1);
                    summary.consents.push(time);
                }
                (Record::Answer(_), Some(state)) => {
                    (crowd.voted)(&state.session);
                    summary.saves.push(time);
                }
                (Record::Reply(_), _) => summary.saves.push(time),
                _ => {}
            }
        }
        present.fetch_sub(1, SeqCst);
        summary.finished += 1;
        Ok(())
    }

    /// Sends what is due until the server has it, and fetches any reel that is then needed.
    fn exchange(
        &self,
        agent: &Agent,
        client: &mut Client,
        summary: &mut Summary,
    ) -> Result<Duration, Problem> {
        let start = Instant::now();
        let give_up =
            |what: String| Problem::new(&self.url, what, "See what `shoal serve` has printed.");
        while let Some(outgoing) = client.request(None) {
            thread::sleep(Duration::from_millis(outgoing.delay_ms.into()));
            let (status, reply) = post(agent, format!("{}{API}", self.url), outgoing.body)
                .unwrap_or_else(|error| (0, error.to_string().into()));
            let reply = String::from_utf8_lossy(&reply);
            match client.receive(status, &reply) {
                Outcome::Done => {}
                Outcome::Failed if start.elapsed() < PATIENCE => summary.retries += 1,
                Outcome::Failed => {
                    return Err(give_up(format!(
                        "the server has taken nothing for {} s ({reply:.200})",
                        PATIENCE.as_secs()
                    )));
                }
                // A page would go back to the stored state, which would hide a lost vote.
                Outcome::Refused => {
                    return Err(give_up(format!(
                        "the server does not have the session as it had confirmed it ({reply:.200})"
                    )));
                }
            }
        }
        let confirmed = start.elapsed();
        while let Some(order) = client.reel_order() {
            let (status, bytes) =
                post(agent, format!("{}{REEL}", self.url), order.body).unwrap_or_default();
            match client.receive_reel(order.number, status, &bytes) {
                Outcome::Done => {}
                Outcome::Failed if start.elapsed() < PATIENCE => {
                    thread::sleep(Duration::from_secs(1));
                }
                Outcome::Failed | Outcome::Refused => {
                    return Err(give_up(format!(
                        "a trial's panels cannot be fetched (status {status})"
                    )));
                }
            }
        }
        Ok(confirmed)
    }
}
