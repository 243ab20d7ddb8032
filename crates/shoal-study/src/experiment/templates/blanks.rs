//! The parts of a template that the lab must fill in before it takes a real vote.

use std::collections::HashSet;
use std::ops::Range;

use shoal_base::problem::Part;
use shoal_base::text::count;
use shoal_base::{Cause, Place, Problem, distinct};
use shoal_session::{BLANK, paragraphs};

use super::texts::TEXTS;
use crate::experiment::Experiment;

/// Unicode reserves this character for use inside a program.
const MARK: char = '\u{FDD0}';
const MAX_WANTED_CHARACTERS: usize = 100;

/// One `[FILL IN: ...]` in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blank {
    /// Its bytes in the text, with the brackets.
    pub range: Range<usize>,
    /// What it asks for.
    pub wanted: String,
    /// What stands in its place, once it has been filled in.
    pub answer: Option<String>,
}

impl Blank {
    /// The sentence of `markdown` that it stands in, as it would read with this answer.
    pub fn sentence(&self, markdown: &str, answer: &str) -> String {
        let (before, after) = (&markdown[..self.range.start], &markdown[self.range.end..]);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let start = before.rfind(". ").map_or(0, |stop| stop + 2);
        let after = after.split('\n').next().unwrap_or_default();
        let end = after.find(". ").map_or(after.len(), |stop| stop + 1);
        let answer = Some(fitted(answer, after)).filter(|answer| !answer.is_empty());
        let parts = [&before[start..], answer.unwrap_or("___"), &after[..end]];
        parts.concat().replace("**", "")
    }
}

/// An answer without the word or the full stop that follows its blank anyway, as in "5 minutes."
fn fitted<'a>(answer: &'a str, after: &str) -> &'a str {
    let mut answer = answer.trim();
    let next = after.split_inclusive('.').next().unwrap_or_default();
    if let Some(words) = next.strip_suffix('.') {
        answer = answer.strip_suffix('.').unwrap_or(answer);
        if words.starts_with(' ') {
            answer = answer.strip_suffix(words).unwrap_or(answer);
        }
    }
    answer
}

/// The blanks that are left, and those of Shoal's own texts that have been filled in, as far as the
/// words around them are unchanged.
pub fn find_with_filled(markdown: &str) -> Vec<Blank> {
    let mut blanks = find(markdown);
    for stock in TEXTS.iter().flat_map(|(_, text)| text.lines()) {
        let [blank] = &in_plain_text(stock)[..] else {
            continue;
        };
        let (before, after) = (&stock[..blank.range.start], &stock[blank.range.end..]);
        let Some(start) = markdown.find(before).map(|place| place + before.len()) else {
            continue;
        };
        let line = markdown[start..].lines().next().unwrap_or_default();
        let Some(answer) = line.strip_suffix(after) else {
            continue;
        };
        let range = start..start + answer.len();
        let overlaps =
            |other: &Blank| other.range.start <= range.end && range.start <= other.range.end;
        if !blanks.iter().any(overlaps) {
            blanks.push(Blank {
                range,
                wanted: blank.wanted.clone(),
                answer: Some(answer.to_owned()),
            });
        }
    }
    blanks.sort_by_key(|blank| blank.range.start);
    blanks
}

/// The blanks that a reader of this Markdown sees. One in a comment is not shown.
pub fn find(markdown: &str) -> Vec<Blank> {
    let all = in_plain_text(markdown);
    if all.is_empty() {
        return all;
    }
    // Each is numbered, and the numbers that survive the typesetting are those in view.
    let (mut marked, mut copied) = (String::new(), 0);
    for (index, blank) in all.iter().enumerate() {
        let inside = blank.range.start + 1;
        marked += &markdown[copied..inside].replace(MARK, "");
        marked += &format!("{MARK}{index}{MARK}");
        copied = inside;
    }
    marked += &markdown[copied..].replace(MARK, "");
    let shown = shown_text(&marked);
    let numbers = shown.split(MARK).skip(1).step_by(2);
    let in_view: HashSet<usize> = numbers.flat_map(str::parse).collect();
    let numbered = all.into_iter().enumerate();
    numbered
        .filter_map(|(index, blank)| in_view.contains(&index).then_some(blank))
        .collect()
}

/// What a reader of this Markdown sees, with nothing between its paragraphs.
pub(in crate::experiment) fn shown_text(markdown: &str) -> String {
    let spans = paragraphs(markdown).into_iter().flat_map(|part| part.spans);
    spans.map(|span| span.text).collect()
}

/// The text with each of [`find_with_filled`] replaced by its answer, in order. One with no answer is a blank.
pub fn fill<'a>(markdown: &str, answers: impl IntoIterator<Item = &'a str>) -> String {
    let (mut filled, mut copied) = (String::new(), 0);
    for (blank, answer) in find_with_filled(markdown).into_iter().zip(answers) {
        let words = match fitted(answer, &markdown[blank.range.end..]) {
            _ if answer == blank.answer.as_deref().unwrap_or_default() => continue,
            "" if blank.answer.is_none() => continue,
            "" => &format!("{BLANK}: {}]", blank.wanted),
            words => words,
        };
        filled += &markdown[copied..blank.range.start];
        filled += words;
        copied = blank.range.end;
    }
    filled + &markdown[copied..]
}

fn in_plain_text(text: &str) -> Vec<Blank> {
    // An editor may have wrapped the line between the two words.
    let (first_word, second_word) = BLANK.split_once(' ').unwrap_or((BLANK, ""));
    // Its bytes lie where the text's do.
    let capitals = text.to_ascii_uppercase();
    let blank_at = |(start, _): (usize, &str)| {
        let after = capitals[start + first_word.len()..].trim_start();
        let after = after.strip_prefix(second_word)?;
        let (opening, rest) = text[start..].split_at(text.len() - after.len() - start);
        // In small letters it may be ordinary words, as in a link to "fill in the form".
        if opening.contains(char::is_lowercase) && !rest.trim_start().starts_with([':', ']']) {
            return None;
        }
        let own = &rest[..after.find(first_word).unwrap_or(rest.len())];
        let own = own.split("\n\n").next().unwrap_or_default();
        // One that has lost its bracket ends with its line, so that filling it takes nothing else.
        let (wanted, length) = match own.split_once(']') {
            Some((wanted, _)) if !wanted.contains('[') => (wanted, wanted.len() + 1),
            _ => {
                let line = own.lines().next().unwrap_or_default();
                (line, line.len())
            }
        };
        let words = Vec::from_iter(wanted.trim_start_matches(':').split_whitespace());
        let wanted = words.join(" ");
        Some(Blank {
            range: start..text.len() - rest.len() + length,
            wanted: wanted.chars().take(MAX_WANTED_CHARACTERS).collect(),
            answer: None,
        })
    };
    capitals
        .match_indices(first_word)
        .filter_map(blank_at)
        .collect()
}

fn unfilled(place: Place, blank: &Blank) -> Problem {
    let colon = if blank.wanted.is_empty() { "" } else { ": " };
    Problem::new(
        place,
        Cause::Blank(format!("{BLANK}{colon}{}]", blank.wanted)),
        "Replace it. No real vote is taken until then.",
    )
}

impl Experiment {
    /// One warning for each blank in anything that participants read.
    pub fn unfilled_blanks(&self) -> Vec<Problem> {
        let (mut warnings, mut files) = (Vec::new(), HashSet::new());
        for ((_, text), file) in self.texts.named().into_iter().zip(&self.texts.files) {
            if !files.insert(file) {
                continue;
            }
            for blank in find(text) {
                let line = text[..blank.range.start].matches('\n').count() + 1;
                warnings.push(unfilled(Place::file(file).at(Part::Line(line)), &blank));
            }
        }
        warnings.extend(self.blanks_in_file());
        warnings
    }

    /// Those of them that are in the experiment file itself, such as in a prompt.
    pub fn blanks_in_file(&self) -> Vec<Problem> {
        let mut warnings = Vec::new();
        let in_a_browser = self.clone().in_a_browser().visible_phrases();
        for (place, phrase) in self.visible_phrases().into_iter().chain(in_a_browser) {
            let blanks = in_plain_text(&phrase).into_iter();
            warnings.extend(blanks.map(|blank| unfilled(place.clone(), &blank)));
        }
        distinct(warnings)
    }

    /// Fails while participants would read a blank, and says where each is.
    pub fn check_filled_in(&self) -> Result<(), Problem> {
        let blanks = self.unfilled_blanks();
        if blanks.is_empty() {
            return Ok(());
        }
        let lines = blanks
            .iter()
            .map(|blank| format!("\n    {}", blank.headline()));
        Err(Problem::new(
            self.place(),
            format!(
                "participants would read {}, so no real vote is taken{}",
                count(blanks.len(), "blank"),
                String::from_iter(lines)
            ),
            "Replace each with your own words.",
        ))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn a_blank_is_what_a_reader_would_see_as_one() {
        for (text, wanted) in [
            ("Ask [FILL IN: a name].", &["a name"][..]),
            ("# [FILL IN]\n\n- **[FILL IN: å]**", &["", "å"]),
            ("Ask [FILL\nIN: a\n  name].", &["a name"]),
            ("[FILL IN: a link](https://lab.example)", &["a link"]),
            ("[FILL IN: a [FILL IN: b]", &["a", "b"]),
            ("<!-- Replace each [FILL IN].\n\n[FILL IN] -->\nDone.", &[]),
            ("A <!-- [FILL IN: a] --> [FILL IN: b]", &["b"]),
            ("[fill in: Åke's name] ß [Fill In]", &["Åke's name", ""]),
            ("Please [fill in the form](https://lab.example).", &[]),
        ] {
            let found = Vec::from_iter(find(text).into_iter().map(|blank| blank.wanted));
            assert_eq!(found, wanted, "{text}");
        }
    }

    #[test]
    fn a_blank_with_no_closing_bracket_takes_no_other_paragraph_with_it() {
        assert_eq!(
            fill("Ask [FILL IN: who\n\nSee [this](x).", ["Åke"]),
            "Ask Åke\n\nSee [this](x)."
        );
        assert_eq!(
            fill("Ask [FILL IN: who\nSee [this](x).", ["Åke"]),
            "Ask Åke\nSee [this](x)."
        );
    }

    #[test]
    fn a_filled_blank_reads_as_a_sentence_and_can_be_changed_or_emptied() {
        let (_, stock) = TEXTS[1];
        let filled = fill(stock, ["Åke at KTH.", "5 minutes.", "a year", "Board 7"]);
        for sentence in [
            "is run by Åke at KTH.\n",
            "for about 5 minutes. If",
            "We keep this for a year. We may",
            "** Board 7.\n",
        ] {
            assert!(filled.contains(sentence), "{sentence}");
        }
        let blanks = find_with_filled(&filled);
        let answers = Vec::from_iter(blanks.iter().flat_map(|blank| blank.answer.as_deref()));
        assert_eq!(answers, ["Åke at KTH", "5", "a year", "Board 7"]);
        assert_eq!(
            blanks[2].sentence(&filled, "ever"),
            "We keep this for ever."
        );
        assert_eq!(fill(&filled, answers), filled);
        assert_eq!(fill(&filled, [""; 4]), stock);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(2017), failure_persistence: None, ..Config::default() })]

        #[test]
        fn filling_changes_the_answered_blanks_and_nothing_else(
            parts in prop::collection::vec(("[a-zå.,*\n]{0,12}", "[a-zö]{0,4}"), 0..6),
        ) {
            let (mut text, mut expected) = (String::new(), String::new());
            for (prose, answer) in &parts {
                let blank = "[FILL IN: this]";
                text += &format!("{prose} x {blank}");
                expected += &format!("{prose} x {}", if answer.is_empty() { blank } else { answer });
            }
            let answers = parts.iter().map(|(_, answer)| answer.as_str());
            prop_assert_eq!(fill(&text, answers), expected);
        }
    }
}
