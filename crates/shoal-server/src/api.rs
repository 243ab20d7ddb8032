//! A page's requests: open, consent, save, and fetch a reel.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::State as Shared;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response as Reply};
use flate2::Compression;
use serde::de::DeserializeOwned;
use shoal_session::{Checkpoint, Ending, Position, Word, reel_labels};
use shoal_site::stored_display;
use shoal_store::clock;
use shoal_store::folder::Key;
use shoal_store::online::{RecruiterId, Refusal};
use shoal_study::experiment::ReturnLink;
use shoal_web::protocol::{
    Action, NOT_IN_SCHEDULE, OUT_OF_STEP, ReelRequest, Request, Response, ShownId, Stage, State,
    TOO_SOON,
};
use tokio::time::Instant;

use crate::assets::Content;
use crate::bursts;
use crate::limits::{BUSY, Rejection, read_body};
use crate::site::Site;

/// A model takes longer to film than a recording, so a reel is held back to a multiple of this.
const REEL_BEAT: Duration = Duration::from_millis(250);
pub(crate) const NOT_FROM_THE_PAGE: Rejection = (
    StatusCode::BAD_REQUEST,
    "This is not a request from the study's page.",
);
pub(crate) const TOO_FAST: Rejection = (
    StatusCode::TOO_MANY_REQUESTS,
    "Too many requests. Try again in a second.",
);

/// Also counts it against its key's limit.
async fn read_request<T: DeserializeOwned>(
    site: &Site,
    body: Body,
    secret_of: fn(&T) -> &String,
) -> Result<(Key, T), Rejection> {
    let request = serde_json::from_slice(&read_body(body).await?).map_err(|_| NOT_FROM_THE_PAGE)?;
    let key = Key::of_secret(secret_of(&request)).ok_or(NOT_FROM_THE_PAGE)?;
    if site.limits.is_too_fast(&key) {
        return Err(TOO_FAST);
    }
    Ok((key, request))
}

pub(crate) async fn handle(
    Shared(site): Shared<Arc<Site>>,
    Extension(peer): Extension<IpAddr>,
    headers: HeaderMap,
    body: Body,
) -> Result<Reply, Rejection> {
    let (key, request) = read_request(&site, body, |request: &Request| &request.key).await?;
    let only_opens = matches!(request.action, Action::Open { .. });
    if request.is_simulated && !site.setup.is_simulated && !only_opens {
        let text = "This server takes no simulated participants.";
        return Err((StatusCode::FORBIDDEN, text));
    }
    let lane = if site.collector.knows(&key) {
        &site.limits.participants
    } else {
        &site.limits.newcomers
    };
    let site = Arc::clone(&site);
    let origin = bursts::origin(peer, &headers);
    let respond = move || match answer(&site, &key, request, origin) {
        Ok(response) => {
            let json = serde_json::to_vec(&response).unwrap_or_default();
            Content::new("application/json", json, Compression::fast()).respond(&headers)
        }
        Err(refusal) => refuse(&site, refusal),
    };
    Ok(lane.run(respond).await)
}

/// It is never compressed, since its size would then tell how smooth the motion is.
pub(crate) async fn reel(Shared(site): Shared<Arc<Site>>, body: Body) -> Result<Reply, Rejection> {
    let (key, request) = read_request(&site, body, |request: &ReelRequest| &request.key).await?;
    let own = Arc::clone(&site);
    let film = move || match own.collector.reel(&key, request.number) {
        Ok(bytes) => match own.limits.unsent_reels.hold(bytes) {
            Some(body) => {
                ([(header::CACHE_CONTROL, "no-store, no-transform")], body).into_response()
            }
            None => BUSY.into_response(),
        },
        Err(refusal) => refuse(&own, refusal),
    };
    let asked = Instant::now();
    let reply = site.limits.reels.wait_for(film).await?;
    if !site.setup.is_simulated {
        let beats = asked.elapsed().div_duration_f64(REEL_BEAT).ceil();
        tokio::time::sleep_until(asked + REEL_BEAT.mul_f64(beats)).await;
    }
    Ok(reply)
}

pub(crate) fn refuse(site: &Site, refusal: Refusal) -> Reply {
    if let Refusal::Trouble(problem) = &refusal {
        site.log.add_recurring(problem.clone());
    }
    rejection(&refusal).into_response()
}

pub(crate) fn rejection(refusal: &Refusal) -> Rejection {
    match refusal {
        Refusal::Trouble(_) => {
            let text = "The server cannot save just now.";
            (StatusCode::SERVICE_UNAVAILABLE, text)
        }
        Refusal::NotInSchedule => (code(NOT_IN_SCHEDULE), "The session does not ask for this."),
        Refusal::TooSoon => (
            code(TOO_SOON),
            "The trial's wait has not passed. Send this again when it has.",
        ),
        Refusal::OutOfStep
        | Refusal::Full
        | Refusal::NoRecruiterId
        | Refusal::UsedRecruiterId
        | Refusal::SpentRecruiterId { .. } => (
            code(OUT_OF_STEP),
            "The stored session is elsewhere. Open it again.",
        ),
    }
}

fn code(number: u16) -> StatusCode {
    StatusCode::from_u16(number).unwrap_or(StatusCode::BAD_REQUEST)
}

fn answer(
    site: &Site,
    key: &Key,
    request: Request,
    origin: Option<IpAddr>,
) -> Result<Response, Refusal> {
    let (collector, online) = (&site.collector, &site.collector.experiment().online);
    let given = request.recruiter_id.as_deref();
    let given = given.filter(|_| online.id_parameter.is_some());
    // A participant's own link has no id in it.
    let id = collector
        .recruiter_id(key)
        .or(given.and_then(RecruiterId::new));
    let link =
        |link: &Option<ReturnLink>| link.as_ref()?.with_id(id.as_ref().map(RecruiterId::as_str));
    let way_back = |has_finished| match has_finished {
        true => link(&online.finish_url),
        false => link(&online.leave_url),
    };
    let link_after = |ending| {
        way_back(match ending {
            Ending::Finished => true,
            Ending::Erased | Ending::PartlyErased => collector.had_finished_when_erased(key),
            Ending::Kept | Ending::NothingStored => false,
        })
    };
    let found = match request.action {
        Action::Save { answers, record } => {
            let saved = collector.save(key, answers, &record)?;
            return Ok(Response::Saved {
                return_link: saved.ending.and_then(link_after),
                participant: saved.ending.map(|_| ShownId(saved.participant)),
                real_panel: saved.real_panel,
                // The researcher may have downloaded an export.
                has_erased_all: false,
            });
        }
        Action::Open { display } => {
            match collector.come_back(key, id.as_ref(), display.map(stored_display).as_ref())? {
                None => collector.has_place_for(id.as_ref()).map(|()| None),
                stored => Ok(stored),
            }
        }
        // The server has been started again with other texts, which this person has not read.
        Action::Consent { version, .. } if version != site.invitation.version => {
            return Err(Refusal::OutOfStep);
        }
        Action::Consent { display, .. } => {
            let is_new = !collector.knows(key);
            let admitted = collector.admit(key, id.as_ref(), display.map(stored_display).as_ref());
            if is_new
                && collector.knows(key)
                && let Ok(session) = &admitted
            {
                site.bursts.note(origin, &session.participant, clock::now());
            }
            admitted.map(Some)
        }
    };
    // Simulated participants have a planted taste, and need the levels to follow it.
    let is_pilot = request.is_simulated && site.setup.is_simulated;
    let state = |stage, mut session: Checkpoint, return_link| {
        if matches!(session.position, Position::Ended(_)) {
            session.trials.clear();
        }
        let reels = reel_labels(&session.trials);
        if !is_pilot {
            session.conceal(&reels);
        }
        Response::State(Box::new(State {
            stage,
            session,
            reels,
            return_link,
            setup: site.setup.clone(),
        }))
    };
    let (title, text, return_link) = match found {
        Ok(Some(session)) => {
            let return_link = match session.position {
                Position::Ended(ending) => link_after(ending),
                _ => None,
            };
            return Ok(state(Stage::Admitted, session, return_link));
        }
        Ok(None) => {
            let session = collector.without_session(Position::BeforeConsent);
            let stage = Stage::Invited(site.invitation.clone());
            return Ok(state(stage, session, link(&online.decline_url)));
        }
        Err(Refusal::Full) => (Word::FullTitle, Word::FullText, link(&online.full_url)),
        Err(Refusal::NoRecruiterId) => (Word::LinkTitle, Word::NoIdText, None),
        Err(Refusal::UsedRecruiterId) => (Word::LinkTitle, Word::UsedIdText, None),
        Err(Refusal::SpentRecruiterId { had_finished }) => (
            Word::ThanksTitle,
            Word::TakenPartText,
            way_back(had_finished),
        ),
        Err(other) => return Err(other),
    };
    let stage = Stage::TurnedAway { title, text };
    let session = collector.without_session(Position::Ended(Ending::NothingStored));
    Ok(state(stage, session, return_link))
}
