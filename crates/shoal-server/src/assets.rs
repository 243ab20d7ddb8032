//! The page's files, compressed once.

use std::collections::HashMap;
use std::io::{Read, Write};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use headers::{HeaderMapExt, IfNoneMatch};
use shoal_base::digest;
use shoal_site::html::{Audience, page, scripts};
use shoal_study::experiment::Experiment;
use shoal_web::files;

pub(crate) const HTML: &str = "text/html; charset=utf-8";

/// Whether `Accept-Encoding` allows gzip, by name or else by `*`. `tower-http` only tells that to its
/// own layer, which would compress the wasm again for every visitor.
fn accepts_gzip(request: &HeaderMap) -> bool {
    let lines = request.get_all(header::ACCEPT_ENCODING).iter();
    let lines: Vec<_> = lines.flat_map(|line| line.to_str()).collect();
    let list = lines.join(",").to_ascii_lowercase();
    let weight = |wanted: &str| {
        list.split(',').find_map(|coding| {
            let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
            let weight = weight.trim().trim_start_matches("q=").parse();
            (name.trim() == wanted).then_some(weight.unwrap_or(0.0))
        })
    };
    weight("gzip")
        .or(weight("*"))
        .is_some_and(|weight: f32| weight > 0.0)
}

/// The body of a reply, both as it is and compressed.
pub(crate) struct Content {
    media_type: &'static str,
    plain: Bytes,
    gzipped: Option<Bytes>,
}

impl Content {
    pub(crate) fn new(
        media_type: &'static str,
        plain: impl Into<Bytes>,
        effort: Compression,
    ) -> Self {
        let (plain, mut encoder) = (plain.into(), GzEncoder::new(Vec::new(), effort));
        let gzipped = encoder.write_all(&plain).and_then(|()| encoder.finish());
        Self {
            media_type,
            plain,
            gzipped: gzipped.ok().map(Bytes::from),
        }
    }

    fn from_gzip(media_type: &'static str, gzipped: &'static [u8]) -> Self {
        let mut plain = Vec::new();
        GzDecoder::new(gzipped)
            .read_to_end(&mut plain)
            .expect("the built-in file is sound");
        Self {
            media_type,
            plain: plain.into(),
            gzipped: Some(gzipped.into()),
        }
    }

    pub(crate) fn respond(&self, request: &HeaderMap) -> Response {
        let gzipped = self.gzipped.as_ref().filter(|_| accepts_gzip(request));
        let encoding = gzipped.map(|_| [(header::CONTENT_ENCODING, "gzip")]);
        let body = gzipped.unwrap_or(&self.plain).clone();
        ([(header::CONTENT_TYPE, self.media_type)], encoding, body).into_response()
    }
}

/// A file of the page. A browser may keep it, but must ask whether it has changed.
pub(crate) struct Asset {
    content: Content,
    tag: String,
}

impl Asset {
    fn new(content: Content) -> Self {
        let tag = format!("W/\"{}\"", digest::code('e', &content.plain));
        Self { content, tag }
    }

    pub(crate) fn respond(&self, request: &HeaderMap) -> Response {
        let headers = [
            // The type decides the security policy, and that of a 304 replaces the one that was kept.
            (header::CONTENT_TYPE, self.content.media_type),
            (header::ETAG, self.tag.as_str()),
            (header::VARY, "accept-encoding"),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        let condition = request
            .typed_get::<IfNoneMatch>()
            .zip(self.tag.parse().ok());
        if condition.is_some_and(|(kept, tag)| !kept.precondition_passes(&tag)) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        (headers, self.content.respond(request)).into_response()
    }
}

/// The files by name. The page itself has none.
pub(crate) fn assets(
    experiment: &Experiment,
    audience: Audience<'_>,
    needs_depth: bool,
) -> HashMap<&'static str, Asset> {
    let text = |media_type, text: String| Content::new(media_type, text, Compression::best());
    let scripts = scripts(audience, needs_depth)
        .map(|&(name, script)| (name, text("text/javascript; charset=utf-8", script.into())));
    let wasm = Content::from_gzip("application/wasm", files::WASM);
    let others = [
        ("", text(HTML, page(experiment, audience, needs_depth))),
        ("style.css", text("text/css; charset=utf-8", files::style())),
        ("shoal.wasm", wasm),
    ];
    (scripts.chain(others))
        .map(|(name, content)| (name, Asset::new(content)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respond(asset: &Asset, name: header::HeaderName, lines: &[&str]) -> Response {
        let lines = lines
            .iter()
            .map(|line| (name.clone(), line.parse().unwrap()));
        asset.respond(&lines.collect())
    }

    fn asset() -> Asset {
        Asset::new(Content::new(HTML, "A page", Compression::fast()))
    }

    /// The cases follow RFC 9110, section 12.5.3.
    #[test]
    fn gzip_is_sent_only_to_a_client_that_takes_it() {
        for (lines, is_gzipped) in [
            (&["gzip, deflate, br"][..], true),
            (&["br;q=1.0, GZIP ; Q=0.5"], true),
            (&["br", "gzip"], true),
            (&["*"], true),
            (&["*;q=0, gzip"], true),
            (&["gzip;q=0"], false),
            (&["*, gzip; q=0.000"], false),
            (&["*;q=0"], false),
            (&["notgzip"], false),
            (&[""], false),
            (&[], false),
        ] {
            let reply = respond(&asset(), header::ACCEPT_ENCODING, lines);
            let encoding = reply.headers().get(header::CONTENT_ENCODING);
            assert_eq!(encoding.is_some(), is_gzipped, "{lines:?}");
        }
    }

    /// The cases follow RFC 9110, section 13.1.2.
    #[test]
    fn a_file_is_not_sent_again_to_a_client_that_has_it() {
        let asset = asset();
        let first = asset.respond(&HeaderMap::new());
        let tag = first.headers()[header::ETAG].to_str().unwrap();
        for (lines, status) in [
            (&[tag][..], 304),
            (&[tag.trim_start_matches("W/")], 304),
            (&[&format!("\"old\", {tag}")], 304),
            (&["\"old\"", tag], 304),
            (&["*"], 304),
            (&["\"old\", W/\"older\""], 200),
            (&["no tag"], 200),
            (&[], 200),
        ] {
            let reply = respond(&asset, header::IF_NONE_MATCH, lines);
            assert_eq!(reply.status(), status, "{lines:?}");
            assert_eq!(reply.headers()[header::CONTENT_TYPE], HTML);
        }
    }
}
