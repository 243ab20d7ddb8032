//! The page's files, compressed once.

use std::collections::HashMap;
use std::io::{Read, Write};

use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use maud::{DOCTYPE, html};
use shoal_base::digest;
use shoal_session::{Word, paragraphs};
use shoal_store::folder::Mode;
use shoal_study::experiment::Experiment;
use shoal_web::files;

pub(crate) const HTML: &str = "text/html; charset=utf-8";

#[derive(Clone)]
pub(crate) struct Asset {
    media_type: &'static str,
    plain: Bytes,
    gzipped: Option<Bytes>,
    tag: String,
}

impl Asset {
    pub(crate) fn new(
        media_type: &'static str,
        content: impl Into<Bytes>,
        effort: Compression,
    ) -> Self {
        let (plain, mut encoder) = (content.into(), GzEncoder::new(Vec::new(), effort));
        let gzipped = encoder
            .write_all(&plain)
            .and_then(|()| encoder.finish())
            .ok()
            .map(Bytes::from);
        Self {
            media_type,
            tag: format!("W/\"{}\"", digest::code('e', &plain)),
            plain,
            gzipped,
        }
    }

    fn from_gzip(media_type: &'static str, gzipped: &'static [u8]) -> Self {
        let mut plain = Vec::new();
        GzDecoder::new(gzipped)
            .read_to_end(&mut plain)
            .expect("the built-in file is sound");
        Self {
            gzipped: Some(gzipped.into()),
            ..Self::new(media_type, plain, Compression::none())
        }
    }

    pub(crate) fn respond(&self, request: &HeaderMap) -> Response {
        let asked = |name| {
            request
                .get(name)
                .and_then(|value| value.to_str().ok())
                .unwrap_or_default()
        };
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::ETAG, &self.tag),
            (header::VARY, "accept-encoding"),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        match &self.gzipped {
            _ if asked(header::IF_NONE_MATCH) == self.tag => {
                (StatusCode::NOT_MODIFIED, headers).into_response()
            }
            Some(gzipped) if asked(header::ACCEPT_ENCODING).contains("gzip") => (
                headers,
                [(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"))],
                gzipped.clone(),
            )
                .into_response(),
            _ => (headers, self.plain.clone()).into_response(),
        }
    }
}

pub(crate) struct Assets {
    /// By name. The page itself has none.
    pub(crate) files: HashMap<&'static str, Asset>,
}

impl Assets {
    pub(crate) fn new(experiment: &Experiment, mode: Mode, needs_depth: bool) -> Self {
        let (more, wasm) = if needs_depth {
            (files::DEPTH_SCRIPTS, files::DEPTH_WASM)
        } else {
            (&[][..], files::WASM)
        };
        let scripts = files::SCRIPTS.iter().chain(more).map(|&(name, script)| {
            (
                name,
                "text/javascript; charset=utf-8",
                Bytes::from(files::without_comments(script)),
            )
        });
        let others = [
            ("", HTML, page(experiment, mode, more).into()),
            (
                "style.css",
                "text/css; charset=utf-8",
                files::style().into(),
            ),
        ];
        let compressed = scripts.chain(others).map(|(name, media_type, bytes)| {
            (name, Asset::new(media_type, bytes, Compression::best()))
        });
        Self {
            files: compressed
                .chain([(wasm.0, Asset::from_gzip("application/wasm", wasm.1))])
                .collect(),
        }
    }
}

/// Whether most of its letters are of a script such as Hebrew or Arabic.
fn is_right_to_left(markdown: &str) -> bool {
    let text: String = paragraphs(markdown)
        .into_iter()
        .flat_map(|paragraph| paragraph.spans)
        .map(|span| span.text)
        .collect();
    let letters = text.chars().filter(|c| c.is_alphabetic());
    let leftward = letters.clone().filter(
        |c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}'),
    );
    2 * leftward.count() > letters.count()
}

/// The study's title is for the experimenter, and could give its aim away. So the introduction's heading stands in.
fn page(experiment: &Experiment, mode: Mode, depth_scripts: &[(&str, &str)]) -> String {
    let (words, introduction) = (&experiment.words, &experiment.texts.introduction);
    let heading = paragraphs(introduction)
        .into_iter()
        .take(1)
        .flat_map(|paragraph| paragraph.spans);
    let title: String = heading
        .flat_map(|span| span.text.chars().collect::<Vec<_>>())
        .take(80)
        .collect();
    let is_english = words.in_study_language(Word::Loading).is_some()
        && words.get(Word::Continue) == Word::Continue.default_text();
    let language = experiment
        .online
        .language
        .as_deref()
        .or(is_english.then_some("en"));
    let scope = digest::code('s', format!("{} {mode:?}", experiment.study.id).as_bytes());
    let page = html! {
        (DOCTYPE)
        html lang=[language] dir=(if is_right_to_left(introduction) { "rtl" } else { "ltr" }) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="robots" content="noindex";
                // A browser's translation would change the consent form and the prompts.
                meta name="google" content="notranslate";
                title { (title) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="style.css";
                @for (name, _) in files::SCRIPTS[1..].iter().chain(depth_scripts) { link rel="modulepreload" href=(name); }
                script type="module" src=(files::SCRIPTS[0].0) {}
            }
            body data-depth[!depth_scripts.is_empty()] data-scope=(scope) data-id-parameter=[&experiment.online.id_parameter] data-unsupported=(words.get(Word::Unsupported)) data-stopped=(words.get(Word::Stopped)) {
                main { p #loading dir="auto" { (words.get(Word::Loading)) } noscript { p dir="auto" { (words.get(Word::Unsupported)) } } }
            }
        }
    };
    page.into_string()
}
