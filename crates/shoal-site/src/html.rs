//! The page's HTML, and the scripts that it needs.

use maud::{DOCTYPE, PreEscaped, html};
use shoal_base::digest;
use shoal_session::{Word, paragraphs};
use shoal_store::folder::Mode;
use shoal_study::experiment::Experiment;
use shoal_web::files;
use unicode_bidi::{BidiClass, bidi_class};

/// Whom a page is for.
#[derive(Clone, Copy)]
pub enum Audience<'a> {
    /// Anyone with the link to Shoal's own server.
    Online(Mode),
    /// Anyone with the link to a JATOS server, where the scope tells this study from other people's.
    Jatos { scope: &'a str },
    /// One person at this computer.
    Local,
}

/// Each with its name. The first is the one that the page runs.
pub fn scripts(
    audience: Audience<'_>,
    needs_depth: bool,
) -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    let is_on_jatos = matches!(audience, Audience::Jatos { .. });
    (files::SCRIPTS.iter())
        .chain(files::DEPTH_SCRIPTS.iter().filter(move |_| needs_depth))
        .chain(files::JATOS_SCRIPTS.iter().filter(move |_| is_on_jatos))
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
pub fn page(experiment: &Experiment, audience: Audience<'_>, needs_depth: bool) -> String {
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
        Audience::Jatos { scope } => Some(scope.to_owned()),
        Audience::Local => None,
    };
    let is_on_jatos = matches!(audience, Audience::Jatos { .. });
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
                @if is_on_jatos {
                    // The address leads to the participant's run, and JATOS sends no such header.
                    meta name="referrer" content="same-origin";
                    script src="jatos.js" data-own {}
                }
                link rel="stylesheet" href="style.css" data-own;
                @for (name, _) in scripts(audience, needs_depth).skip(1) { link rel="modulepreload" href=(name) data-own; }
                script type="module" src=(files::SCRIPTS[0].0) data-own {}
            }
            body data-depth[needs_depth] data-jatos[is_on_jatos] data-local[scope.is_none()] data-scope=[scope] data-id-parameter=[&experiment.online.id_parameter] data-unsupported=(words.get(Word::Unsupported)) data-stopped=(words.get(Word::Stopped)) {
                main { p #loading dir="auto" { (words.get(Word::Loading)) } noscript { p dir="auto" { (words.get(Word::Unsupported)) } } }
            }
        }
    };
    page.into_string()
}

#[cfg(test)]
mod tests {
    use super::*;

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
