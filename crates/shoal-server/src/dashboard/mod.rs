//! The experimenter's page and its downloads, behind a secret in the address.

mod page;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use shoal_base::{Problem, digest};
use shoal_report::{Format, Options};
use shoal_store::export;
use shoal_store::results::Results;

use crate::assets::HTML;
use crate::site::Site;

/// Both pages have their style inside them, and no script.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) fn path(secret: &str) -> String {
    format!("experimenter/{secret}/")
}

pub(crate) fn router() -> Router<Arc<Site>> {
    Router::new()
        .route(
            "/experimenter/{secret}",
            get(async |Path(secret): Path<String>| {
                Redirect::to(&format!(
                    "./{}/",
                    secret.replace(|c: char| !c.is_ascii_alphanumeric(), "")
                ))
            }),
        )
        .route(
            "/experimenter/{secret}/",
            get(|site, Path(secret)| handle(site, Path((secret, String::new())))),
        )
        .route("/experimenter/{secret}/{name}", get(handle))
}

async fn handle(
    State(site): State<Arc<Site>>,
    Path((secret, name)): Path<(String, String)>,
) -> Response {
    // Digests are compared, so that the time taken tells nothing.
    if digest::sha256(secret.as_bytes()) != digest::sha256(site.secret.as_bytes()) {
        return (StatusCode::NOT_FOUND, "There is nothing at this address.").into_response();
    }
    let own = Arc::clone(&site);
    let respond = move || match file(&own, &name) {
        Ok(None) => StatusCode::NOT_FOUND.into_response(),
        Ok(Some((HTML, page))) => (
            [
                (header::CONTENT_TYPE, HTML),
                (header::CONTENT_SECURITY_POLICY, POLICY),
            ],
            page,
        )
            .into_response(),
        Ok(Some((media_type, bytes))) => {
            let simulated = if own.setup.is_simulated {
                "simulated-"
            } else {
                ""
            };
            (
                [
                    (header::CONTENT_TYPE, media_type),
                    (
                        header::CONTENT_DISPOSITION,
                        &format!("attachment; filename=\"{simulated}{name}\""),
                    ),
                ],
                bytes,
            )
                .into_response()
        }
        Err(problem) => (StatusCode::CONFLICT, problem.to_string()).into_response(),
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
        shoal_report::analyse(&folders, &options)
    };
    Ok(Some(match name {
        "" => (HTML, page::page(site)?.into()),
        "votes.csv" => (
            "text/csv; charset=utf-8",
            export::votes(&Results::open(&folders)?).to_csv().into(),
        ),
        "votes.xlsx" => (
            "application/octet-stream",
            export::xlsx(&Results::open(&folders)?)?,
        ),
        "report.html" => (HTML, shoal_report::render(&analyse()?, Format::Html).into()),
        "report.docx" => (
            "application/octet-stream",
            shoal_report::word_document(&analyse()?)
                .map_err(|error| Problem::io(name.as_ref(), "make the report", &error))?,
        ),
        _ => return Ok(None),
    }))
}
