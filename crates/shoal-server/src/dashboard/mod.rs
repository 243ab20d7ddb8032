//! The experimenter's page and its downloads, behind a secret in the address.

mod page;
mod people;
pub(crate) mod standing;

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use shoal_base::{Problem, digest};
use shoal_export as export;
use shoal_load::Options;
use shoal_report::Format;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::results::Results;

use crate::assets::HTML;
use crate::limits::{NOTHING_HERE, Rejection, read_body};
use crate::site::Site;

/// The pages have their style inside them, and no script.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

const PAGE_HEADERS: [(header::HeaderName, &str); 2] = [
    (header::CONTENT_TYPE, HTML),
    (header::CONTENT_SECURITY_POLICY, POLICY),
];

pub(crate) fn path(secret: &str) -> String {
    format!("experimenter/{secret}/")
}

pub(crate) fn router() -> Router<Arc<Site>> {
    let add_slash = async |Path(secret): Path<String>| {
        let secret = secret.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        Redirect::to(&format!("./{secret}/"))
    };
    let page = |site, Path(secret)| handle(site, Path((secret, String::new())));
    Router::new()
        .route("/experimenter/{secret}", get(add_slash))
        .route("/experimenter/{secret}/", get(page))
        .route("/experimenter/{secret}/{name}", get(handle).post(change))
}

/// Digests are compared, so that the time taken tells nothing.
fn is_secret(site: &Site, given: &str) -> bool {
    digest::sha256(given.as_bytes()) == digest::sha256(site.secret.as_bytes())
}

fn refuse(site: &Site, problem: &Problem) -> Response {
    let page = page::refusal(site, problem);
    (StatusCode::CONFLICT, PAGE_HEADERS, page).into_response()
}

/// Takes a form, and leads back to the page, so that a reload does not send it again.
async fn change(
    State(site): State<Arc<Site>>,
    Path((secret, name)): Path<(String, String)>,
    body: Body,
) -> Result<Response, Rejection> {
    if !is_secret(&site, &secret) || name != people::EXCLUDE {
        return Err(NOTHING_HERE);
    }
    let form = read_body(body).await?;
    let own = Arc::clone(&site);
    let respond = move || match people::exclude(&own, &form) {
        Ok(()) => Redirect::to("./#excluded").into_response(),
        Err(problem) => refuse(&own, &problem),
    };
    Ok(site.limits.experimenter.run(respond).await)
}

async fn handle(
    State(site): State<Arc<Site>>,
    Path((secret, name)): Path<(String, String)>,
) -> Response {
    if !is_secret(&site, &secret) {
        return NOTHING_HERE.into_response();
    }
    let own = Arc::clone(&site);
    let respond = move || match file(&own, &name) {
        Ok(None) => StatusCode::NOT_FOUND.into_response(),
        Ok(Some((HTML, page))) => (PAGE_HEADERS, page).into_response(),
        Ok(Some((media_type, bytes))) => {
            let disposition = match own.setup.is_simulated {
                true => format!("attachment; filename=\"simulated-{name}\""),
                false => format!("attachment; filename=\"{name}\""),
            };
            let headers = [
                (header::CONTENT_TYPE, media_type),
                (header::CONTENT_DISPOSITION, &disposition),
            ];
            (headers, bytes).into_response()
        }
        Err(problem) => refuse(&own, &problem),
    };
    site.limits.experimenter.run(respond).await
}

/// Its media type and content.
fn file(site: &Site, name: &str) -> Result<Option<(&'static str, Vec<u8>)>, Problem> {
    let folders = [site.collector.store().folder().to_owned()];
    let analyse = || {
        let options = Options {
            design: Some(site.setup.design.clone()),
            plan_now: Some(site.collector.experiment().plan.clone()),
            ..Options::default()
        };
        shoal_load::report(&folders, &options).map_err(|problem| page::why_no_report(site, problem))
    };
    if name.is_empty() {
        return Ok(Some((HTML, page::page(site)?.into())));
    }
    let origin = Origin::of(&folders);
    let (media_type, kind, bytes): (_, _, Vec<u8>) = match name {
        "votes.csv" => (
            "text/csv; charset=utf-8",
            OutputKind::VoteTable,
            export::votes(&Results::open(&folders)?).to_csv().into(),
        ),
        "votes.xlsx" => (
            "application/octet-stream",
            OutputKind::Workbook,
            export::xlsx(&Results::open(&folders)?)?,
        ),
        "report.html" => (
            HTML,
            OutputKind::Report,
            shoal_report::render(&analyse()?, Format::Html).into(),
        ),
        "report.docx" => (
            "application/octet-stream",
            OutputKind::Report,
            shoal_report::word_document(&analyse()?)
                .map_err(|error| Problem::io(name.as_ref(), "make the report", &error))?,
        ),
        _ => return Ok(None),
    };
    // A withdrawal can then tell of the download.
    if let Some(warning) = origin.record(None, &bytes, kind)? {
        site.log.add_recurring(warning);
    }
    Ok(Some((media_type, bytes)))
}
