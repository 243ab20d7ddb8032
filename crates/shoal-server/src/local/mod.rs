//! The participant's page for one session on this computer, which is how the window shows videos.
//! It listens on the loopback address, under a secret path, until it is dropped.

mod sitting;

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::de::DeserializeOwned;
use shoal_base::Problem;
use shoal_session::{Checkpoint, PlannedTrial};
use shoal_site::html::Audience;
use shoal_site::invitation;
use shoal_store::folder::{Mode, Token};
use shoal_store::lab::{Lab, lock};
use shoal_study::experiment::Experiment;
use shoal_web::protocol::{self, API, DONE, Invitation, REEL, ReelRequest, Setup};
pub use sitting::Progress;
use sitting::Sitting;
use tokio::runtime::Runtime;

use crate::api::{NOT_FROM_THE_PAGE, rejection};
use crate::assets::{Asset, assets};
use crate::limits::{BUSY, NOTHING_HERE, Rejection, read_body};
use crate::{clips, listener, routes};

/// What becomes of the answers.
#[derive(Clone)]
pub enum Purpose {
    /// The lab saves them in its session.
    Lab(Arc<Mutex<Lab>>),
    /// They are forgotten.
    TryOut,
    /// An answer only shows the trial again.
    Replay,
}

/// How the page is to look.
pub struct Presentation {
    /// Says that it is no real session.
    pub badge: Option<String>,
    pub fullscreen: bool,
}

struct Shared {
    assets: HashMap<&'static str, Asset>,
    trials: Vec<PlannedTrial>,
    sitting: Mutex<Sitting>,
    /// Apart from the sitting, since the window reads it while it holds the lab, which a save waits for.
    progress: Mutex<Progress>,
}

pub struct LocalPage {
    url: String,
    shared: Arc<Shared>,
    runtime: Option<Runtime>,
}

impl LocalPage {
    /// The session's trials must have their files and tracks at hand.
    pub fn open(
        experiment: &Experiment,
        session: Checkpoint,
        purpose: Purpose,
        presentation: Presentation,
    ) -> Result<Self, Problem> {
        let trials = session.trials.clone();
        let needs_webgl = trials.iter().any(PlannedTrial::has_depth);
        let setup = Setup {
            badge: presentation.badge,
            is_local: true,
            codec_types: invitation::codec_types(trials.iter().flat_map(PlannedTrial::media)),
            fullscreen: presentation.fullscreen,
            panel_width_cm: None,
            needs_webgl,
            tanks: None,
            requires_vr: false,
            ..invitation::setup(experiment, Mode::Real)
        };
        let invitation = Invitation {
            version: String::new(),
            layouts: invitation::layouts(experiment, trials.clone())?,
        };
        let sitting = Sitting::new(session, purpose, setup, invitation);
        let shared = Arc::new(Shared {
            assets: assets(experiment, Audience::Local, needs_webgl),
            trials,
            progress: Mutex::new(sitting.progress(Progress::default())),
            sitting: Mutex::new(sitting),
        });
        let secret = format!("/{}/", Token::random()?);
        let serve = || {
            let runtime = tokio::runtime::Builder::new_multi_thread()
                .worker_threads(1)
                .enable_all()
                .build()?;
            let socket = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
            let url = format!("http://{}{secret}", socket.local_addr()?);
            runtime.spawn(listener::accept(
                socket,
                router(&secret, Arc::clone(&shared)),
            ));
            Ok::<_, io::Error>((url, Some(runtime)))
        };
        let (url, runtime) = serve().map_err(|error| {
            let next_step =
                "Let Shoal use this computer's own address, 127.0.0.1, in the firewall.";
            Problem::new(
                "the browser's page",
                format!("it cannot be served: {error}"),
                next_step,
            )
        })?;
        Ok(Self {
            url,
            shared,
            runtime,
        })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn progress(&self) -> Progress {
        lock(&self.shared.progress).clone()
    }
}

impl Drop for LocalPage {
    fn drop(&mut self) {
        // A request may be waiting for the lab, which the window may hold. It must then find that it is too late.
        lock(&self.shared.progress).is_closed = true;
        self.runtime
            .take()
            .into_iter()
            .for_each(Runtime::shutdown_background);
    }
}

fn router(secret: &str, shared: Arc<Shared>) -> Router {
    let under = |path: &str| format!("{secret}{}", path.trim_start_matches('/'));
    Router::new()
        .route(&under(API), post(api))
        .route(&under(REEL), post(reel))
        .route(&under(&clips::route()), get(clip).post(clip))
        .route(&under(DONE), post(done))
        .route(secret, get(file))
        .route(&under("{name}"), get(file))
        .layer(map_response(routes::secure))
        .with_state(shared)
}

async fn file(State(shared): State<Arc<Shared>>, uri: Uri, headers: HeaderMap) -> Response {
    let asset = uri
        .path()
        .rsplit('/')
        .next()
        .and_then(|name| shared.assets.get(name));
    asset.map_or(NOTHING_HERE.into_response(), |asset| {
        asset.respond(&headers)
    })
}

async fn read<T: DeserializeOwned>(body: Body) -> Result<T, Rejection> {
    serde_json::from_slice(&read_body(body).await?).map_err(|_| NOT_FROM_THE_PAGE)
}

async fn api(State(shared): State<Arc<Shared>>, body: Body) -> Result<Vec<u8>, Rejection> {
    let request: protocol::Request = read(body).await?;
    let answer = move || {
        let mut sitting = lock(&shared.sitting);
        let response = sitting.answer(request.action, &|| lock(&shared.progress).is_closed);
        let mut progress = lock(&shared.progress);
        *progress = sitting.progress(progress.clone());
        response.map_err(|refusal| rejection(&refusal))
    };
    let response = tokio::task::spawn_blocking(answer)
        .await
        .map_err(|_| BUSY)??;
    Ok(serde_json::to_vec(&response).unwrap_or_default())
}

async fn reel(State(shared): State<Arc<Shared>>, body: Body) -> Result<Vec<u8>, Rejection> {
    let ReelRequest { number, .. } = read(body).await?;
    let film = move || {
        let filmed = shared.trials.get(number).ok_or(NOTHING_HERE)?.film();
        filmed.map_err(|problem| {
            lock(&shared.progress).note(problem);
            BUSY
        })
    };
    tokio::task::spawn_blocking(film).await.map_err(|_| BUSY)?
}

async fn clip(State(shared): State<Arc<Shared>>, request: Request) -> Result<Response, Rejection> {
    let [number, panel] = clips::place(&request)?;
    let panel = shared
        .trials
        .get(number)
        .and_then(|trial| trial.panels.get(panel));
    let file = panel
        .and_then(|panel| panel.stimulus.media())
        .ok_or(NOTHING_HERE)?;
    Ok(clips::respond(file.clone(), request, |problem| {
        lock(&shared.progress).note(problem)
    })
    .await)
}

async fn done(State(shared): State<Arc<Shared>>) -> StatusCode {
    lock(&shared.progress).is_done = true;
    StatusCode::NO_CONTENT
}
