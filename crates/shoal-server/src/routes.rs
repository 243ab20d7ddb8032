//! Which address does what, and the headers that every reply has.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use shoal_web::protocol::{API, REEL};

use crate::assets::HTML;
use crate::limits::NOTHING_HERE;
use crate::site::Site;
use crate::{api, clips, dashboard};

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; img-src data: blob:; media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub(crate) fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route(&format!("/{API}"), post(api::handle))
        .route(&format!("/{REEL}"), post(api::reel))
        .route(&clips::route(), get(clips::handle).post(clips::handle))
        .merge(dashboard::router())
        .fallback(get(file))
        .layer(map_response(secure))
        .with_state(site)
}

async fn file(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    match site.assets.get(uri.path().trim_start_matches('/')) {
        Some(asset) => asset.respond(&headers),
        None => NOTHING_HERE.into_response(),
    }
}

pub(crate) async fn secure(mut response: Response) -> Response {
    let headers = response.headers_mut();
    let policy = match headers.get(header::CONTENT_TYPE) {
        Some(media_type) if media_type == HTML => POLICY,
        _ => "default-src 'none'",
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The address may hold a recruiter's id, or the experimenter's secret.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        headers
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}
