//! Searches a folder for all that may hold one person, and tells what Shoal wrote from the rest.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use shoal_base::digest;
use shoal_base::name::fold;
use shoal_files::disk::TEMPORARY_PREFIX;
use shoal_files::paths::{self, resolve};
use shoal_files::{encoding, read};
use shoal_session::ParticipantId;

use super::deletion::has_votes_of_others;
use super::layout::{LOCKS, MARKER, OUTPUTS, STATIONS};
use super::lines::{has_event_of, holds_events_of, timed_lines};
use super::{Identity, MAX_FILE_BYTES, Person, Store, Token, layout, media, recordings};

/// Data and archives that Shoal cannot look into.
const CLOSED_FORMATS: [&str; 16] = [
    "7z", "bz2", "dta", "feather", "gz", "jasp", "mat", "parquet", "rar", "rdata", "rds", "sav",
    "tgz", "xls", "xz", "zst",
];
/// It cannot look into these either, but they seldom hold votes.
const CLOSED_DOCUMENTS: [&str; 4] = ["db", "dmg", "doc", "pdf"];
const MAX_ZIP_DEPTH: usize = 3;

/// What a person is recognised by.
pub(crate) struct Marks {
    pub(crate) person: Person,
    /// The id that they go by.
    pub(crate) id: ParticipantId,
    lines: HashSet<u64>,
    /// The hashes of the outputs that hold them, by their length.
    outputs: HashMap<u64, Vec<String>>,
}

/// Why a file or folder may hold a person.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Reason {
    #[error("it is an export or a report that holds them")]
    UnchangedOutput,
    #[error("it has their rows, or their session's token")]
    Rows,
    #[error("it is a copy of their session")]
    Session,
    #[error("its path has their id")]
    IdInPath,
    #[error("it has their id")]
    IdInText,
    #[error("it has their answers to questions")]
    Answers,
    #[error("it has someone's background answers")]
    BackgroundAnswers,
    #[error("it is a link to something that cannot be reached")]
    BrokenLink,
    #[error("Shoal cannot look inside it")]
    Closed,
    #[error("Shoal cannot look inside it")]
    ClosedDocument,
    #[error("{0}")]
    Unreadable(String),
}

/// How surely a reason points to them. Among a user's own files, an id may be there by chance, and a
/// document that cannot be searched says nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    None,
    Hint,
    Proof,
}

impl Reason {
    pub(crate) fn evidence(&self) -> Evidence {
        match self {
            Self::UnchangedOutput | Self::Rows | Self::Session | Self::Answers => Evidence::Proof,
            Self::IdInPath | Self::IdInText | Self::Closed => Evidence::Hint,
            Self::BackgroundAnswers
            | Self::BrokenLink
            | Self::ClosedDocument
            | Self::Unreadable(_) => Evidence::None,
        }
    }
}

/// What a search found.
#[derive(Default)]
pub(crate) struct Traces {
    /// Copies of their session, whole or in part.
    pub(crate) sessions: Vec<PathBuf>,
    /// Left behind by a write that was cut short.
    pub(crate) temporary: Vec<PathBuf>,
    /// Other files that may hold them, each with the reason.
    pub(crate) files: Vec<(PathBuf, Reason)>,
    /// It stopped before it had looked at everything.
    pub(crate) is_cut_short: bool,
    /// Other sessions under their id.
    pub(crate) namesakes: Vec<(PathBuf, Identity)>,
}

impl Marks {
    /// Take them before anything is erased. The first of `stores` is the results folder.
    pub(crate) fn new<'a>(
        person: &Person,
        id: &ParticipantId,
        stores: impl Iterator<Item = &'a Store>,
        outputs: HashMap<u64, Vec<String>>,
    ) -> Self {
        let mut marks = Self {
            person: person.clone(),
            id: id.clone(),
            lines: HashSet::new(),
            outputs,
        };
        for (index, store) in stores.enumerate() {
            let copies = person.identity().map(|identity| store.copies_of(&identity));
            let headerless = store.unidentified_folder(id).ok().flatten();
            let headerless = headerless.filter(|_| index == 0 && person.token.is_none());
            let copies = copies.and_then(Result::ok).unwrap_or_default();
            for folder in copies.iter().chain(&headerless) {
                marks.lines.extend(timed_lines(folder));
            }
        }
        marks
    }

    fn ids(&self) -> [String; 2] {
        [self.person.shown.key(), self.id.key()]
    }

    /// Looks through `root`, following links, but not into the folders `skipped`.
    pub(crate) fn search(&self, root: &Path, skipped: &[PathBuf], max_entries: usize) -> Traces {
        let mut traces = Traces::default();
        let mut seen: HashSet<_> = skipped.iter().map(|folder| resolve(folder)).collect();
        let mut open = VecDeque::from([root.to_owned()]);
        for _ in 0..max_entries {
            let Some(path) = open.pop_front() else { break };
            let relative = path.strip_prefix(paths::parent(root)).unwrap_or(&path);
            if is_temporary(&path) {
                traces.temporary.push(path);
            } else if !path.is_dir() {
                let reason = self.why_path_may_hold_them(&path, relative);
                traces.files.extend(reason.map(|reason| (path, reason)));
            } else if self.is_their_session(&path) && path != root {
                traces.sessions.push(path);
            } else if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
                continue;
            } else if let Err(error) = fs::read_dir(&path) {
                let reason = Reason::Unreadable(format!("it cannot be listed ({error})"));
                traces.files.push((path, reason));
            } else {
                open.extend(self.entries_to_search(&path, &mut traces));
            }
        }
        traces.is_cut_short = !open.is_empty();
        traces
    }

    /// Leaves out Shoal's own lists, and the files that are certainly someone else's.
    fn entries_to_search(&self, folder: &Path, traces: &mut Traces) -> Vec<PathBuf> {
        let other = Identity::read(folder).filter(|found| !self.is(found));
        let mut passed = vec![];
        if let Some(other) = other {
            passed.extend(layout::session_files());
            // Someone's rows may have been pasted into another's file.
            if has_votes_of_others(folder, &other.participant) {
                passed.retain(|&name| name != layout::VOTES);
            }
            if self.ids().contains(&other.participant.key()) {
                traces.namesakes.push((folder.to_owned(), other));
                let mut entries = paths::entries(folder);
                let has_their_lines = !self.lines.is_disjoint(&timed_lines(folder));
                entries.retain(|path| {
                    !layout::is_session_file(&paths::name(path))
                        || (has_their_lines && path.ends_with(layout::VOTES))
                });
                return entries;
            }
        } else if layout::is_results_folder(folder) {
            passed.extend(layout::LISTS);
            passed.extend([MARKER, STATIONS, OUTPUTS, LOCKS]);
        }
        let mut entries = paths::entries(folder);
        entries.retain(|path| !passed.contains(&paths::name(path).as_str()));
        entries
    }

    fn is(&self, identity: &Identity) -> bool {
        self.person.token.as_ref() == Some(&identity.token)
            && self.person.shown.key() == identity.participant.key()
    }

    /// A folder of someone's own, into which a session's files were dropped, is not one.
    fn is_their_session(&self, folder: &Path) -> bool {
        let is_placed_as_one = || {
            self.are_named_in(&paths::name(folder))
                || fold(&paths::name(paths::parent(folder))).starts_with(layout::SESSIONS)
        };
        let holds_their_data = match Identity::read(folder) {
            Some(identity) => self.is(&identity),
            // What a crash left of one that was being erased.
            None if !layout::holds_session_data(folder) => {
                paths::parent(folder).ends_with(layout::SESSIONS)
                    && fold(&paths::name(folder)) == self.id.key()
            }
            None => {
                !self.lines.is_disjoint(&timed_lines(folder))
                    || (self.person.token.iter()).any(|token| holds_events_of(folder, token))
            }
        };
        holds_their_data && is_placed_as_one() && !has_votes_of_others(folder, &self.person.shown)
    }

    pub(crate) fn why_file_may_hold_them(&self, path: &Path) -> Option<Reason> {
        self.why_path_may_hold_them(path, paths::name(path).as_ref())
    }

    fn why_path_may_hold_them(&self, path: &Path, relative: &Path) -> Option<Reason> {
        let in_path = match self.why_text_may_hold_them(&relative.to_string_lossy()) {
            Some(Reason::IdInText) => Some(Reason::IdInPath),
            other => other,
        };
        let length = match path.metadata() {
            Err(_) if path.is_symlink() => return in_path.map(|_| Reason::BrokenLink),
            Ok(found) if !found.is_file() || found.len() == 0 => return None,
            // Its numbers would match an id that is one.
            _ if recordings::is_recording(path) || media::is_media(path) => return None,
            found => found.map_or(0, |found| found.len()),
        };
        let name = fold(&paths::name(path));
        let extension = name.rsplit('.').next().unwrap_or_default();
        if let Some(closed) = why_closed(&name) {
            return in_path.or(Some(closed));
        }
        if read::start(path, 4096).is_ok_and(|start| !is_searchable(&start, extension)) {
            return in_path;
        }
        let is_output = |bytes: &[u8]| {
            self.outputs
                .get(&length)
                .is_some_and(|hashes| hashes.contains(&digest::sha256(bytes)))
        };
        let in_content = match read::bytes(path, MAX_FILE_BYTES) {
            Ok(bytes) if is_output(&bytes) => Some(Reason::UnchangedOutput),
            Ok(bytes) => search_bytes(&bytes, 0, &|text| self.why_text_may_hold_them(text)),
            Err(problem) => Some(Reason::Unreadable(problem.cause.to_string())),
        };
        in_path
            .into_iter()
            .chain(in_content)
            .max_by_key(Reason::evidence)
    }

    fn why_text_may_hold_them(&self, text: &str) -> Option<Reason> {
        let token = self.person.token.as_ref();
        if token.is_some_and(|token| text.contains(token.digits())) {
            Some(Reason::Rows)
        } else if self.are_named_in(text) {
            // A table that has tokens, and not theirs, is of a namesake.
            let header = text.lines().next().unwrap_or_default();
            let is_table = header.contains("participant") && header.contains("choice");
            match is_table && (token.is_none() || !header.contains("session_token")) {
                true => Some(Reason::Rows),
                false => Some(Reason::IdInText),
            }
        } else if token.is_some_and(|token| has_event_of(token, text.lines())) {
            Some(Reason::Answers)
        } else {
            // Format 1 stored background answers with nothing to tell whose they are.
            text.contains("\"event\":\"background\"")
                .then_some(Reason::BackgroundAnswers)
        }
    }

    /// By an id as a word of its own, so that P001 is not found in P0012.
    fn are_named_in(&self, text: &str) -> bool {
        let text = if text.is_ascii() {
            text.to_ascii_lowercase()
        } else {
            fold(text)
        };
        self.ids().iter().any(|id| {
            text.match_indices(id).any(|(start, _)| {
                !text[..start].ends_with(char::is_alphanumeric)
                    && !text[start + id.len()..].starts_with(char::is_alphanumeric)
            })
        })
    }
}

/// The sessions' tokens that stand in a text, a workbook or an archive.
pub(crate) fn tokens_in(bytes: &[u8]) -> HashSet<Token> {
    let tokens = RefCell::new(HashSet::new());
    search_bytes(bytes, 0, &|text| {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        let likely = words.filter(|word| word.len() == 17 && word.starts_with('s'));
        tokens.borrow_mut().extend(likely.flat_map(Token::parse));
        None
    });
    tokens.into_inner()
}

/// Hands `judge` the text, or that of each file in an archive, and returns its weightiest reason.
fn search_bytes(
    bytes: &[u8],
    depth: usize,
    judge: &dyn Fn(&str) -> Option<Reason>,
) -> Option<Reason> {
    if !bytes.starts_with(b"PK\x03\x04") {
        // As UTF-8 too, since one bad byte makes it read as another encoding.
        let damaged = str::from_utf8(bytes)
            .is_err()
            .then(|| String::from_utf8_lossy(bytes));
        return judge(&encoding::decode(bytes)).or_else(|| judge(&damaged?));
    }
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).ok();
    let Some(mut archive) = archive.filter(|_| depth < MAX_ZIP_DEPTH) else {
        return Some(Reason::Closed);
    };
    let mut room = 4 * MAX_FILE_BYTES;
    let reasons = (0..archive.len()).filter_map(|index| {
        let Ok(entry) = archive.by_index(index) else {
            return Some(Reason::Closed);
        };
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let mut unpacked = Vec::new();
        let is_read = entry.take(room).read_to_end(&mut unpacked).is_ok();
        room -= unpacked.len() as u64;
        if !is_read || room == 0 {
            return Some(Reason::Closed);
        }
        let file = name.rsplit('/').next().unwrap_or_default();
        // A worksheet's cell references look like ids, and its text stands elsewhere or in tags.
        if name.starts_with("xl/") && name.ends_with(".xml") {
            unpacked = without_tags(&unpacked);
        }
        let inside = if layout::LISTS.contains(&file) {
            None
        } else if let Some(closed) = why_closed(file) {
            Some(closed)
        } else if is_searchable(&unpacked[..unpacked.len().min(4096)], "") {
            search_bytes(&unpacked, depth + 1, judge)
                .filter(|reason| !matches!(reason, Reason::BackgroundAnswers))
        } else {
            None
        };
        judge(&name)
            .into_iter()
            .chain(inside)
            .max_by_key(Reason::evidence)
    });
    reasons.max_by_key(Reason::evidence)
}

fn why_closed(name: &str) -> Option<Reason> {
    let (_, extension) = name.rsplit_once('.')?;
    if CLOSED_FORMATS.contains(&extension) {
        return Some(Reason::Closed);
    }
    (CLOSED_DOCUMENTS.contains(&extension)).then_some(Reason::ClosedDocument)
}

/// Pictures, films and programs hold any short id by chance, and no votes.
fn is_searchable(start: &[u8], extension: &str) -> bool {
    start.starts_with(b"PK\x03\x04")
        || extension == "tar"
        || !encoding::decode(start).contains('\0')
}

fn without_tags(xml: &[u8]) -> Vec<u8> {
    let parts = xml.split(|&byte| byte == b'<');
    let texts = parts.filter_map(|part| part.splitn(2, |&byte| byte == b'>').nth(1));
    texts.collect::<Vec<_>>().join(&b' ')
}

/// Named as Shoal names the file or folder that it is about to rename.
pub(crate) fn is_temporary(path: &Path) -> bool {
    paths::name(path)
        .strip_prefix(TEMPORARY_PREFIX)
        .is_some_and(|rest| match path.is_dir() {
            true => rest == "session",
            false => rest.len() == 6 && rest.bytes().all(|c| c.is_ascii_alphanumeric()),
        })
}
