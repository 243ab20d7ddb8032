//! Participant ids.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use shoal_base::Problem;
use shoal_base::name::{NAME_RULE, fold, safe_name};

/// A pseudonym that is safe as a folder name on every system.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ParticipantId(String);

impl ParticipantId {
    /// Stands in where a page has no id to show.
    pub fn visitor() -> Self {
        Self("visitor".into())
    }

    /// Checks a typed id.
    pub fn new(text: &str) -> Result<Self, Problem> {
        let shown: String = text.chars().take(60).collect();
        safe_name(text)
            .map(Self)
            .map_err(|cause| Problem::new(format!("participant id \"{shown}\""), cause, NAME_RULE))
    }

    /// For one that comes from the server. Checking it again would put Unicode's tables into the wasm.
    pub fn already_checked<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self)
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
