//! Whose session a folder holds. Two people can share an id, but never a session's token.

use std::fmt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use shoal_base::{Problem, digest};
use shoal_session::ParticipantId;

use super::layout::HEADER;
use super::{Store, own_text};

pub(super) fn random_bytes<const N: usize>() -> Result<[u8; N], Problem> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| {
        let cause = error.to_string();
        Problem::new("the system's random numbers", cause, "Try again.")
    })?;
    Ok(bytes)
}

/// Sixteen random hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Token(String);

impl Token {
    pub fn random() -> Result<Self, Problem> {
        let number = u64::from_le_bytes(random_bytes()?);
        Ok(Self(format!("{number:016x}")))
    }

    /// Reads it as `session.json` has it, or as it is shown.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let digits = text.strip_prefix('s').unwrap_or(&text);
        match digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            true => Ok(Self(digits.to_owned())),
            false => Err("a session's token is `s` and 16 hexadecimal digits".into()),
        }
    }

    pub(crate) fn digits(&self) -> &str {
        &self.0
    }
}

/// With a letter in front, so that a spreadsheet keeps it as text.
impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "s{}", self.0)
    }
}

impl TryFrom<String> for Token {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

/// What is kept of the secret with which a browser reaches its own session.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(String);

impl Key {
    /// None unless it is 32 hexadecimal digits.
    pub fn of_secret(secret: &str) -> Option<Self> {
        let is_secret = secret.len() == 32 && secret.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_secret.then(|| Self(digest::sha256(secret.as_bytes())))
    }

    pub(crate) fn sha256(&self) -> &str {
        &self.0
    }

    /// The list of withdrawals has it too, so a key is still known once its session is erased.
    pub fn token(&self) -> Token {
        Token(self.0[..16].to_owned())
    }
}

/// One session, wherever its copies lie.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Identity {
    /// The id that the participant was shown.
    pub participant: ParticipantId,
    /// Tells it from another session under that id.
    #[serde(rename = "session")]
    pub token: Token,
}

impl Identity {
    /// Of the session in `folder`, even if its header is cut short.
    pub(crate) fn read(folder: &Path) -> Option<Self> {
        let start = shoal_files::read::start(&folder.join(HEADER), 512).ok()?;
        // Shoal writes both near the top, so the long rest is seldom read.
        let json = String::from_utf8_lossy(&start);
        let value = |key: &str| {
            let (_, rest) = json.split_once(&format!("\"{key}\": \""))?;
            Some(rest.split_once('"')?.0)
        };
        let at_top = || {
            Some(Self {
                participant: ParticipantId::new(value("participant")?).ok()?,
                token: Token::parse(value("session")?).ok()?,
            })
        };
        at_top().or_else(|| serde_json::from_str(&own_text(&folder.join(HEADER)).ok()?).ok())
    }

    /// Equal for every copy, and names nobody.
    pub(crate) fn key(&self) -> String {
        let text = format!("{} {}", self.token, self.participant.key());
        digest::sha256(text.as_bytes())[..24].to_owned()
    }
}

/// Someone who is to be erased.
#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    /// The id that they were shown.
    pub shown: ParticipantId,
    /// None when no header told which session was theirs.
    pub token: Option<Token>,
}

impl Person {
    pub(crate) fn identity(&self) -> Option<Identity> {
        Some(Identity {
            participant: self.shown.clone(),
            token: self.token.clone()?,
        })
    }
}

impl From<Identity> for Person {
    fn from(identity: Identity) -> Self {
        Self {
            shown: identity.participant,
            token: Some(identity.token),
        }
    }
}

impl Store {
    /// Each folder in `sessions`, and whose it is where its header tells.
    pub(crate) fn identities(&self) -> Result<Vec<(PathBuf, Option<Identity>)>, Problem> {
        let folders = self.session_folders()?.into_par_iter();
        let identify = |folder: PathBuf| {
            let identity = Identity::read(&folder);
            (folder, identity)
        };
        Ok(folders.map(identify).collect())
    }
}
