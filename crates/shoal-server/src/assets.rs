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
use maud::{DOCTYPE, PreEscaped, html};
use shoal_base::digest;
use shoal_session::{Word, paragraphs};
use shoal_store::folder::Mode;
use shoal_study::experiment::Experiment;
use shoal_web::files;
use unicode_bidi::{BidiClass, bidi_class};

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

/// Whom a page is for.
#[derive(Clone, Copy)]
pub(crate) enum Audience {
    /// Anyone with the link.
    Online(Mode),
    /// One person at this computer.
    Local,
}

/// The files by name. The page itself has none.
pub(crate) fn assets(
    experiment: &Experiment,
    audience: Audience,
    needs_depth: bool,
) -> HashMap<&'static str, Asset> {
    let depth_scripts = if needs_depth {
        files::DEPTH_SCRIPTS
    } else {
        &[]
    };
    let text = |media_type, text: String| Content::new(media_type, text, Compression::best());
    let scripts = (files::SCRIPTS.iter().chain(depth_scripts))
        .map(|&(name, script)| (name, text("text/javascript; charset=utf-8", script.into())));
    let wasm = Content::from_gzip("application/wasm", files::WASM);
    let others = [
        ("", text(HTML, page(experiment, audience, depth_scripts))),
        ("style.css", text("text/css; charset=utf-8", files::style())),
        ("shoal.wasm", wasm),
    ];
    (scripts.chain(others))
        .map(|(name, content)| (name, Asset::new(content)))
        .collect()
}

/// Whether most of its letters are of a script such as Hebrew or Arabic.
fn is_right_to_left(markdown: &str) -> bool {
    let text: String = paragraphs(markdown)
        .into_iter()
        .flat_map(|paragraph| paragraph.spans)
        .map(|span| span.text)
        .collect();
    let letters = text.chars().filter(|c| c.is_alphabetic());
    let leftward = (letters.clone())
        .filter(|&letter| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL));
    2 * leftward.count() > letters.count()
}

/// The study's title is for the experimenter, and could give its aim away. So the introduction's heading stands in.
fn page(experiment: &Experiment, audience: Audience, depth_scripts: &[(&str, &str)]) -> String {
    let (words, introduction) = (&experiment.words, &experiment.texts.introduction);
    let heading = paragraphs(introduction).into_iter().next();
    let spans = heading.unwrap_or_default().spans;
    let letters = spans.iter().flat_map(|span| span.text.chars());
    let title: String = letters.take(80).collect();
    let is_english = words.in_study_language(Word::Loading).is_some()
        && words.get(Word::Continue) == Word::Continue.default_text();
    let stated = experiment.online.language.as_deref();
    let language = stated.or(is_english.then_some("en"));
    let scope = match audience {
        Audience::Online(mode) => Some(digest::code(
            's',
            format!("{} {mode:?}", experiment.study.id).as_bytes(),
        )),
        Audience::Local => None,
    };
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
                script { (PreEscaped(files::BOOT_SCRIPT)) }
                link rel="stylesheet" href="style.css" data-own;
                @for (name, _) in files::SCRIPTS[1..].iter().chain(depth_scripts) { link rel="modulepreload" href=(name) data-own; }
                script type="module" src=(files::SCRIPTS[0].0) data-own {}
            }
            body data-depth[!depth_scripts.is_empty()] data-local[scope.is_none()] data-scope=[scope] data-id-parameter=[&experiment.online.id_parameter] data-unsupported=(words.get(Word::Unsupported)) data-stopped=(words.get(Word::Stopped)) {
                main { p #loading dir="auto" { (words.get(Word::Loading)) } noscript { p dir="auto" { (words.get(Word::Unsupported)) } } }
            }
        }
    };
    page.into_string()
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

    #[test]
    fn a_text_runs_the_way_that_most_of_its_letters_do() {
        for (markdown, expected) in [
            ("# Shoal\n\nברוכים הבאים למחקר", true),
            ("مرحبا بكم في KTH", true),
            ("𞤀𞤣𞤤𞤢𞤥", true),
            ("שלום means hello", false),
            ("ようこそ", false),
            ("2017", false),
        ] {
            assert_eq!(is_right_to_left(markdown), expected, "{markdown}");
        }
    }
}
