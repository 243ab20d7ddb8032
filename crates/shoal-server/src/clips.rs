//! Sends a trial's videos and images, a piece at a time, and hears of those that could not be shown.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use shoal_base::Problem;
use shoal_store::folder::{Key, media};
use shoal_store::online::Refusal;
use shoal_view::MediaFile;
use shoal_web::protocol::{CLIP, KEY_HEADER};
use tower_http::services::ServeFile;

use crate::api::{NOT_FROM_THE_PAGE, TOO_FAST, refuse};
use crate::limits::{BUSY, Rejection};
use crate::site::Site;

const LOST: Rejection = (StatusCode::GONE, "This file is missing or damaged.");

pub(crate) fn route() -> String {
    format!("/{CLIP}/{{number}}/{{panel}}")
}

/// The trial and the panel that a request is about.
pub(crate) fn place(request: &Request) -> Result<[usize; 2], Rejection> {
    let mut parts = request
        .uri()
        .path()
        .rsplit('/')
        .map(|part| part.parse().ok());
    let [panel, number] = [(); 2].map(|()| parts.next().flatten());
    Ok([
        number.ok_or(NOT_FROM_THE_PAGE)?,
        panel.ok_or(NOT_FROM_THE_PAGE)?,
    ])
}

/// Carries out a request about this file. `tell` hears what the researcher should know.
pub(crate) async fn respond(
    file: MediaFile,
    request: Request,
    tell: impl FnOnce(Problem),
) -> Response {
    let own = file.clone();
    let path =
        match tokio::task::spawn_blocking(move || media::verified(&own).map(ToOwned::to_owned))
            .await
        {
            Ok(Ok(path)) => path,
            Ok(Err(problem)) => {
                tell(problem);
                return LOST.into_response();
            }
            Err(_) => return BUSY.into_response(),
        };
    if request.method() == Method::POST {
        tell(Problem::new(
            path.display(),
            format!(
                "a browser could not show this copy of `{}`, so that trial took no answer",
                file.name
            ),
            "Open it in a browser. If it fails there too, export it again. Those who have it in their trials cannot finish.",
        ));
        return StatusCode::NO_CONTENT.into_response();
    }
    let Ok(mut response) = ServeFile::new(path).try_call(request).await else {
        return BUSY.into_response();
    };
    // Either would tell one file from another, and in which order they were stored.
    let headers = response.headers_mut();
    headers.remove(header::ETAG);
    headers.remove(header::LAST_MODIFIED);
    headers.insert(
        header::CACHE_CONTROL,
        HeaderValue::from_static("no-store, no-transform"),
    );
    response.map(Body::new)
}

pub(crate) async fn handle(
    State(site): State<Arc<Site>>,
    request: Request,
) -> Result<Response, Rejection> {
    let secret = request
        .headers()
        .get(KEY_HEADER)
        .and_then(|secret| secret.to_str().ok());
    let key = secret.and_then(Key::of_secret).ok_or(NOT_FROM_THE_PAGE)?;
    if site.limits.is_too_fast(&key) {
        return Err(TOO_FAST);
    }
    let ([number, panel], own) = (place(&request)?, Arc::clone(&site));
    let find = move || own.collector.media(&key, number, panel);
    Ok(match site.limits.clips.wait_for(find).await? {
        Ok(file) => respond(file, request, |problem| site.log.add_recurring(problem)).await,
        Err(Refusal::Trouble(problem)) => {
            site.log.add_recurring(problem);
            LOST.into_response()
        }
        Err(refusal) => refuse(&site, refusal),
    })
}
