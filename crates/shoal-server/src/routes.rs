//! Which address does what, and the headers that every reply has.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};
use shoal_web::files;
use shoal_web::protocol::{API, REEL};

use crate::assets::HTML;
use crate::limits::NOTHING_HERE;
use crate::site::Site;
use crate::{api, clips};

static POLICY: LazyLock<String> = LazyLock::new(|| {
    let boot = STANDARD.encode(Sha256::digest(files::BOOT_SCRIPT));
    format!(
        "default-src 'none'; script-src 'self' 'sha256-{boot}' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; img-src data: blob:; media-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    )
});

/// The participants' addresses, and those of `others`.
pub(crate) fn router(site: Arc<Site>, others: Router<Arc<Site>>) -> Router {
    Router::new()
        .route(&format!("/{API}"), post(api::handle))
        .route(&format!("/{REEL}"), post(api::reel))
        .route(&clips::route(), get(clips::handle).post(clips::handle))
        .merge(others)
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
        Some(media_type) if media_type == HTML => POLICY.as_str(),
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
