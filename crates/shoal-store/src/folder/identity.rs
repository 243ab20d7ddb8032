//! Whose session a folder holds. Two people can share an id, but never a session's token.

use std::collections::HashSet;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shoal_base::{Problem, digest};
use shoal_files::read;
use shoal_session::ParticipantId;

use super::layout::{EVENTS, HEADER, VOTES};
use super::{MAX_FILE_BYTES, Store, journal};

/// Sixteen random hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Token(String);

impl Token {
    pub(crate) fn random() -> Self {
        let number = RandomState::new().hash_one(SystemTime::now());
        Self(format!("{number:016x}"))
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

impl From<Token> for String {
    fn from(token: Token) -> Self {
        token.0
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
    pub(crate) fn token(&self) -> Token {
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
        let json = read::text(&folder.join(HEADER), MAX_FILE_BYTES).ok()?;
        let value = |key: &str| {
            let (_, rest) = json.split_once(&format!("\"{key}\": \""))?;
            Some(rest.split_once('"')?.0)
        };
        serde_json::from_str(&json).ok().or_else(|| {
            Some(Self {
                participant: ParticipantId::new(value("participant")?).ok()?,
                token: Token::parse(value("session")?).ok()?,
            })
        })
    }

    /// Equal for every copy, and names nobody.
    pub(crate) fn key(&self) -> String {
        let text = format!("{} {}", self.token, self.participant.key());
        digest::sha256(text.as_bytes())[..24].to_owned()
    }
}

/// The whole votes and events in a folder. Each holds a time to the millisecond, so a folder that
/// has lost its header can be matched by them.
pub(crate) fn timed_lines(folder: &Path) -> HashSet<String> {
    let read = |name| read::text(&folder.join(name), MAX_FILE_BYTES).unwrap_or_default();
    let (votes, events) = (read(VOTES), read(EVENTS));
    let votes = votes.lines();
    let events = events.lines().filter(|line| line.ends_with('}'));
    votes
        .filter(|line| journal::parse_vote_line(1, line).is_some())
        .chain(events)
        .map(str::to_owned)
        .collect()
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
