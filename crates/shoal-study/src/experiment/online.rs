//! `[online]`: what `shoal serve` needs besides the study. None of it enters the design's fingerprint.

use std::time::Duration;

use shoal_base::problem::Part;
use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::{Item, Section};
use shoal_session::{Word, Words};

use super::block::Design;
use super::{Experiment, Vr, keys, sections};

const WORDS_OF_FILES: [Word; 7] = [
    Word::NoVideoTitle,
    Word::NoVideoText,
    Word::ClipsLoadingTitle,
    Word::ClipsLoadingText,
    Word::ClipFailedTitle,
    Word::ClipFailedText,
    Word::TryAgain,
];

/// Stands for the recruiter's id in a return link.
const ID_BLANK: &str = "{id}";

/// How the stock consent texts open their paragraph on what is stored.
const STORAGE_HEADINGS: [&str; 2] = ["**What we store.**", "**Vad vi sparar.**"];

#[derive(Clone, Debug)]
pub struct Online {
    /// The part of the link in which a recruiter puts its id for a person.
    pub id_parameter: Option<String>,
    pub finish_url: Option<ReturnLink>,
    pub leave_url: Option<ReturnLink>,
    pub decline_url: Option<ReturnLink>,
    pub full_url: Option<ReturnLink>,
    /// An unfinished session gives up its slot after this long without an answer.
    pub idle: Duration,
    /// As in `sv`, for screen readers.
    pub language: Option<String>,
    pub fullscreen: bool,
    /// In CSS pixels.
    pub min_panel_size: f32,
    /// Set by a bank card.
    pub panel_width_cm: Option<f32>,
    pub vr: Option<Vr>,
    /// They go before those of `[words]`.
    words: Words,
}

/// Where someone goes back to.
#[derive(Clone, Debug)]
pub struct ReturnLink(String);

impl ReturnLink {
    /// None if it needs an id, and there is none.
    pub fn with_id(&self, id: Option<&str>) -> Option<String> {
        match self.0.contains(ID_BLANK) {
            true => Some(self.0.replace(ID_BLANK, id?)),
            false => Some(self.0.clone()),
        }
    }

    /// With its blank, for a page that fills it in.
    pub fn as_written(&self) -> &str {
        &self.0
    }

    fn read(item: &Item<'_>, has_id: bool) -> Result<Self, Problem> {
        let link = item.text()?.trim();
        let rest = ["https://", "http://"]
            .iter()
            .find_map(|scheme| link.strip_prefix(scheme));
        if !rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
            || link.contains(char::is_whitespace)
        {
            return Err(item.problem(
                "this is not a web address",
                "Paste the recruiter's whole link, from https:// on.",
            ));
        }
        if link.replace(ID_BLANK, "").contains(['{', '}']) || link.contains("=XXXX") {
            return Err(item.problem(
                "this link has a blank that Shoal cannot fill",
                "Write {id} where the participant's id belongs.",
            ));
        }
        if link.contains(ID_BLANK) && !has_id {
            return Err(item.problem(
                "there is no id to put into this link",
                "Set `id_parameter` to the name that the id has in the recruiter's link.",
            ));
        }
        Ok(Self(link.to_owned()))
    }
}

impl Online {
    pub(super) fn read(table: &Section<'_>, design: &Design) -> Result<Self, Problem> {
        table.allow(&[keys::names(keys::ONLINE), vec!["words"]].concat())?;
        let word = |key: &str, example: &str| {
            table.optional(key, |item| {
                let text = item.text()?.trim();
                let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
                match text.chars().all(is_plain) && !text.is_empty() {
                    true => Ok(text.to_owned()),
                    false => Err(item.problem(
                        "this must be one word, of letters, digits, - and _",
                        Remedy::syntax(format!("Write it as in: {key} = \"{example}\"")),
                    )),
                }
            })
        };
        let id_parameter = word("id_parameter", "PROLIFIC_PID")?;
        let has_id = table.get("id_parameter").is_some();
        let link = |key: &str| table.optional(key, |item| ReturnLink::read(item, has_id));
        Ok(Self {
            finish_url: link("finish_url")?,
            leave_url: link("leave_url")?,
            decline_url: link("decline_url")?,
            full_url: link("full_url")?,
            id_parameter,
            vr: table.go_on(Vr::read(table, design))?.flatten(),
            words: sections::words(&table.section("words")?)?,
            idle: Duration::from_secs_f64(
                60.0 * keys::IDLE_MINUTES.number(table)?.unwrap_or_default(),
            ),
            language: word("language", "sv")?,
            fullscreen: keys::FULLSCREEN.flag(table)?,
            min_panel_size: keys::MIN_PANEL_SIZE.number(table)?.unwrap_or_default() as f32,
            panel_width_cm: keys::PANEL_WIDTH_CM.number(table)?.map(|cm| cm as f32),
        })
    }
}

impl Experiment {
    /// With the words that a browser shows.
    pub fn in_a_browser(mut self) -> Self {
        self.words = self.shown_words().in_a_browser(&self.online.words);
        self
    }

    /// With the words that are true on a JATOS server, in place of those for Shoal's own.
    pub fn on_jatos(self) -> Self {
        let mut study = self.in_a_browser();
        let words = &mut study.words;
        let before = words.clone();
        if !before.get(Word::StoredOnline).trim().is_empty()
            || before.is_replaced(Word::StoredOnJatos)
        {
            words.replace(Word::StoredOnline, before.get(Word::StoredOnJatos));
        }
        words.replace(Word::PartlyErased, before.get(Word::ErasedOnJatos));
        let [untrue, instead] =
            [Word::NothingStored, Word::NothingStoredOnJatos].map(|word| before.get(word));
        for word in [Word::NothingStored, Word::LeaveEarlyText, Word::FullText] {
            words.replace(word, &before.get(word).replace(untrue, instead));
        }
        study
    }

    /// What a page on a JATOS server would say, or fail to say, that the study may not intend.
    pub fn jatos_warnings(&self) -> Vec<Problem> {
        let shown = self.clone().on_jatos().words;
        let is_silent = shown.get(Word::StoredOnline).trim().is_empty();
        let silence = (is_silent && !shown.is_replaced(Word::StoredOnJatos)).then(|| {
            Problem::new(
                self.place().at(Part::Section("online.words")),
                "`stored_online` is empty, so Shoal does not tell participants that JATOS sets cookies",
                "Say so in your consent text, and set stored_on_jatos = \"\" there.",
            )
        });
        let own = [
            Word::StoredOnJatos,
            Word::NothingStoredOnJatos,
            Word::ErasedOnJatos,
        ];
        let mut warnings = self.browser_warnings();
        warnings.extend(
            self.untranslated(own.into_iter())
                .into_iter()
                .chain(silence),
        );
        warnings
    }

    /// With a consent text that also says what is stored online. Call it after [`Self::in_a_browser`].
    pub fn with_online_consent(mut self) -> Self {
        let added: String = (self.online_consent_words(&self.words))
            .map(|word| format!("\n\n{}", self.words.get(word)))
            .collect();
        let place = self.place_for_online_consent();
        self.texts.consent.insert_str(place, &added);
        self
    }

    /// A text that was approved word for word leaves them empty.
    fn online_consent_words(&self, words: &Words) -> impl Iterator<Item = Word> {
        let has_id = self.online.id_parameter.is_some();
        [Word::StoredOnline]
            .into_iter()
            .chain(has_id.then_some(Word::StoredRecruiterId))
            .filter(|&word| !words.get(word).trim().is_empty())
    }

    /// After the stock paragraph on what is stored, or else at the end.
    fn place_for_online_consent(&self) -> usize {
        let text = self.texts.consent.trim_end();
        let Some(start) = STORAGE_HEADINGS.iter().find_map(|stock| text.find(stock)) else {
            return text.len();
        };
        let paragraph = text[start..]
            .split_inclusive('\n')
            .take_while(|line| !line.trim().is_empty());
        let end = start + paragraph.map(str::len).sum::<usize>();
        text[..end].trim_end().len()
    }

    /// What a browser would show that the study may not intend.
    pub fn browser_warnings(&self) -> Vec<Problem> {
        let warnings = [self.lab_words(), self.untranslated_words()];
        warnings.into_iter().flatten().collect()
    }

    /// A warning, if a study in another language lacks words that a browser cannot do without.
    fn untranslated_words(&self) -> Option<Problem> {
        let words = self.words.clone().in_a_browser(&self.online.words);
        let in_consent = self.online_consent_words(&words);
        let needed = [
            Word::ClaimTitle,
            Word::ClaimText,
            Word::ClaimLinkText,
            Word::Claim,
            Word::ClaimUnfinished,
            Word::ClaimProgress,
            Word::ClaimEnded,
            Word::ClaimUnfinishedText,
            Word::AlreadyFinished,
            Word::AlreadyFinishedText,
            Word::BegunText,
            Word::CopyLink,
            Word::LinkCopied,
            Word::TakenPartText,
            Word::DisownedText,
            Word::DamagedLinkText,
        ];
        // With videos, these are among the study's own warnings.
        let has_only_images = self.shown_files().next().is_some() && !self.has_video();
        let of_files = WORDS_OF_FILES.into_iter().filter(|_| has_only_images);
        self.untranslated(in_consent.chain(needed).chain(of_files))
    }

    /// The same for what a browser says of videos, which it does in the lab too.
    pub(super) fn untranslated_video_words(&self) -> Option<Problem> {
        self.untranslated(WORDS_OF_FILES.into_iter().filter(|_| self.has_video()))
    }

    fn untranslated(&self, needed: impl Iterator<Item = Word>) -> Option<Problem> {
        let words = self.words.clone().in_a_browser(&self.online.words);
        let lacking = needed
            .filter(|&word| words.in_study_language(word).is_none())
            .map(Word::key);
        let keys = lacking.collect::<Vec<_>>().join(", ");
        (!keys.is_empty()).then(|| {
            Problem::new(
                self.place().at(Part::Section("words")),
                format!(
                    "these words have no translation, so a browser shows them in English: {keys}"
                ),
                "Add your translations of them. The template `swedish` has every word.",
            )
        })
    }

    /// A warning, if words that speak of the lab are replaced for it and not for a browser.
    fn lab_words(&self) -> Option<Problem> {
        let of_lab = [
            Word::TooSmallText,
            Word::NothingStored,
            Word::PartlyErased,
            Word::YourIdNote,
        ];
        let lacking = of_lab
            .into_iter()
            .filter(|&word| self.words.is_replaced(word) && !self.online.words.is_replaced(word));
        let keys = lacking.map(Word::key).collect::<Vec<_>>().join(", ");
        let cause = format!(
            "your wording of these may refer to the lab, but online participants see it too: {keys}"
        );
        (!keys.is_empty()).then(|| {
            Problem::new(
                self.place().at(Part::Section("words")),
                cause,
                "Write versions for online participants under [online.words].",
            )
        })
    }
}
