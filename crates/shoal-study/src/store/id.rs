//! Participant ids, and other names that become folder names.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::Problem;

const MAX_CHARACTERS: usize = 48;
pub(crate) const NAME_RULE: &str =
    "Use up to 48 letters, digits, spaces, dots, - and _, starting with a letter or digit.";

/// A pseudonym that is safe as a folder name on every system.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ParticipantId(String);

impl ParticipantId {
    /// Checks a typed id.
    pub fn new(text: &str) -> Result<Self, Problem> {
        let shown: String = text.chars().take(60).collect();
        safe_name(text)
            .map(Self)
            .map_err(|cause| Problem::new(format!("participant id \"{shown}\""), cause, NAME_RULE))
    }

    /// The same for every spelling that a file system or a person would take for this id.
    pub fn key(&self) -> String {
        fold(&self.0)
    }

    /// As it was typed.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ParticipantId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl TryFrom<String> for ParticipantId {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        Self::new(&text)
    }
}

impl From<ParticipantId> for String {
    fn from(id: ParticipantId) -> Self {
        id.0
    }
}

/// Ignores letter case, and how an accent is encoded.
pub(crate) fn fold(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .to_uppercase()
        .to_lowercase()
        .nfc()
        .collect()
}

/// The name in its normal form, or why it cannot be one.
pub(crate) fn safe_name(text: &str) -> Result<String, String> {
    let name: String = text.trim().nfc().collect();
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim()
        .to_uppercase();
    let is_device = matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL")
        || (stem.chars().count() == 4
            && (stem.starts_with("COM") || stem.starts_with("LPT"))
            && stem.ends_with(char::is_numeric));
    if let Some(odd) = name
        .chars()
        .find(|&c| !c.is_alphanumeric() && !is_combining_mark(c) && !" .-_".contains(c))
    {
        Err(format!("it holds the character {odd:?}"))
    } else if name.is_empty() {
        Err("it is empty".into())
    } else if name.chars().count() > MAX_CHARACTERS {
        Err("it is too long".into())
    } else if !name.starts_with(char::is_alphanumeric) || name.ends_with('.') {
        Err("it starts or ends with punctuation".into())
    } else if is_device {
        Err(format!("Windows reserves the name {stem}"))
    } else {
        Ok(name)
    }
}

/// A station's prefix, which must leave room for a number.
pub fn prefix(text: &str) -> Result<String, String> {
    safe_name(&format!("{}000000", text.trim())).map(|_| text.trim().nfc().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_cannot_leave_its_folder_or_upset_a_file_system() {
        let long = "x".repeat(49);
        for id in [
            "",
            " ",
            "..",
            "../P1",
            "a/b",
            "a\\b",
            "C:x",
            "/etc",
            ".hidden",
            "end.",
            "nul",
            "COM1.txt",
            "=1+1",
            "a\nb",
            "a\u{1b}[2J",
            &long,
        ] {
            assert!(ParticipantId::new(id).is_err(), "{id:?}");
        }
    }

    #[test]
    fn spellings_of_one_id_share_a_key() {
        let key = |id| ParticipantId::new(id).unwrap().key();
        for (a, b) in [
            ("p001", "P001"),
            ("Åsa 7", "a\u{30a}SA 7 "),
            ("straße", "STRASSE"),
            ("ΟΔΟΣ", "οδοσ"),
        ] {
            assert_eq!(key(a), key(b));
        }
        assert_ne!(key("Asa"), key("Åsa"));
    }
}
