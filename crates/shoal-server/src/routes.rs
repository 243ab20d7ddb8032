//! Which address does what, and the headers that every reply has.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use shoal_web::protocol::{API, REEL};

use crate::assets::HTML;
use crate::site::Site;
use crate::{api, dashboard};

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub(crate) fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route(&format!("/{API}"), post(api::handle))
        .route(&format!("/{REEL}"), post(api::reel))
        .merge(dashboard::router())
        .fallback(get(file))
        .layer(map_response(secure))
        .with_state(site)
}

async fn file(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    let found = site.assets.get(uri.path().trim_start_matches('/'));
    found.map_or(
        (StatusCode::NOT_FOUND, "There is nothing at this address.").into_response(),
        |asset| asset.respond(&headers),
    )
}

async fn secure(mut response: Response) -> Response {
    let is_page = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind == HTML);
    for (name, value) in [
        (
            header::CONTENT_SECURITY_POLICY,
            if is_page {
                POLICY
            } else {
                "default-src 'none'"
            },
        ),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The address may hold a recruiter's id, or the experimenter's secret.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}
