//! A page's requests: open, consent and save.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::State as Shared;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response as Reply};
use flate2::Compression;
use shoal_session::{Browser, Ending, Position, Word};
use shoal_store::folder::{DisplayInfo, Key};
use shoal_store::online::{RecruiterId, Refusal};
use shoal_study::experiment::ReturnLink;
use shoal_web::protocol::{
    Action, Display, NOT_IN_SCHEDULE, OUT_OF_STEP, Request, Response, Stage, State,
};

use crate::assets::Asset;
use crate::limits::{MAX_BODY_BYTES, READ_TIMEOUT};
use crate::site::Site;

pub(crate) async fn handle(
    Shared(site): Shared<Arc<Site>>,
    headers: HeaderMap,
    body: Body,
) -> Reply {
    let Ok(body) = tokio::time::timeout(READ_TIMEOUT, to_bytes(body, MAX_BODY_BYTES)).await else {
        return StatusCode::REQUEST_TIMEOUT.into_response();
    };
    let Ok(body) = body else {
        return (StatusCode::PAYLOAD_TOO_LARGE, "The request is too large.").into_response();
    };
    let request = serde_json::from_slice::<Request>(&body).ok();
    let Some((key, request)) =
        request.and_then(|request| Some((Key::of_secret(&request.key)?, request)))
    else {
        return (
            StatusCode::BAD_REQUEST,
            "This is not a request from the study's page.",
        )
            .into_response();
    };
    if request.is_simulated
        && !site.setup.is_simulated
        && !matches!(request.action, Action::Open { .. })
    {
        return (
            StatusCode::FORBIDDEN,
            "This server takes no simulated participants.",
        )
            .into_response();
    }
    if site.limits.is_too_fast(&key) {
        return (
            StatusCode::TOO_MANY_REQUESTS,
            "Too many requests. Try again in a second.",
        )
            .into_response();
    }
    let lane = if site.collector.knows(&key) {
        &site.limits.participants
    } else {
        &site.limits.newcomers
    };
    let site = Arc::clone(&site);
    lane.run(move || match answer(&site, &key, request) {
        Ok(response) => {
            let json = serde_json::to_vec(&response).unwrap_or_default();
            let mut reply =
                Asset::new("application/json", json, Compression::fast()).respond(&headers);
            reply
                .headers_mut()
                .insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
            reply
        }
        Err(Refusal::Trouble(problem)) => {
            site.log.add_recurring(problem);
            (
                StatusCode::SERVICE_UNAVAILABLE,
                "The server cannot save just now.",
            )
                .into_response()
        }
        Err(Refusal::NotInSchedule) => {
            (code(NOT_IN_SCHEDULE), "The session does not ask for this.").into_response()
        }
        Err(_) => (
            code(OUT_OF_STEP),
            "The stored session is elsewhere. Open it again.",
        )
            .into_response(),
    })
    .await
}

fn code(number: u16) -> StatusCode {
    StatusCode::from_u16(number).unwrap_or(StatusCode::BAD_REQUEST)
}

fn answer(site: &Site, key: &Key, request: Request) -> Result<Response, Refusal> {
    let (collector, online) = (&site.collector, &site.collector.experiment().online);
    let given = online
        .id_parameter
        .as_ref()
        .and(request.recruiter_id.as_deref());
    // A participant's own link has no id in it.
    let id = collector
        .recruiter_id(key)
        .or(given.and_then(RecruiterId::new));
    let link =
        |link: &Option<ReturnLink>| link.as_ref()?.with_id(id.as_ref().map(RecruiterId::as_str));
    let link_after = |ending| {
        link(if ending == Ending::Finished {
            &online.finish_url
        } else {
            &online.leave_url
        })
    };
    let found = match request.action {
        Action::Save { answers, record } => {
            let ending = collector.save(key, answers, &record)?;
            return Ok(Response::Saved {
                return_link: ending.and_then(link_after),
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
        Action::Consent { display, .. } => collector
            .admit(key, id.as_ref(), display.map(stored_display).as_ref())
            .map(Some),
    };
    let state = |stage, session, return_link| {
        Response::State(Box::new(State {
            stage,
            session,
            return_link,
            setup: site.setup.clone(),
        }))
    };
    let (title, text, return_link) = match found {
        Ok(Some(session)) => {
            let return_link = if let Position::Ended(ending) = session.position {
                link_after(ending)
            } else {
                None
            };
            return Ok(state(Stage::Admitted, session, return_link));
        }
        Ok(None) => {
            let session = collector.without_session(Position::BeforeConsent)?;
            return Ok(state(
                Stage::Invited(site.invitation.clone()),
                session,
                link(&online.decline_url),
            ));
        }
        Err(Refusal::Full) => (Word::FullTitle, Word::FullText, link(&online.full_url)),
        Err(Refusal::NoRecruiterId) => (Word::LinkTitle, Word::NoIdText, None),
        Err(Refusal::UsedRecruiterId) => (Word::LinkTitle, Word::UsedIdText, None),
        Err(other) => return Err(other),
    };
    Ok(state(
        Stage::TurnedAway { title, text },
        collector.without_session(Position::Ended(Ending::NothingStored))?,
        return_link,
    ))
}

/// Numbers are kept finite, since JSON could not be read back otherwise.
fn stored_display(display: Display) -> DisplayInfo {
    DisplayInfo {
        window_px: display.window_px,
        screen_px: Some(display.screen_px),
        scale_factor: display.scale_factor.clamp(0.0, 100.0),
        fullscreen: display.fullscreen,
        measured_refresh_hz: display.refresh_hz.map(|rate| rate.clamp(0.0, 10_000.0)),
        browser: Some(Browser {
            pixels_per_cm: display
                .browser
                .pixels_per_cm
                .map(|pixels| pixels.clamp(0.0, 10_000.0)),
            ..display.browser
        }),
        ..DisplayInfo::default()
    }
}
