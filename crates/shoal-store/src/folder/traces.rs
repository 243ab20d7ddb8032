//! Searches a folder for all that may hold one person, and tells what Shoal wrote from the rest.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use shoal_base::name::fold;
use shoal_base::text;
use shoal_files::disk::TEMPORARY_PREFIX;
use shoal_files::paths::{self, resolve};
use shoal_files::read;
use shoal_session::ParticipantId;

use super::header::parse_event;
use super::identity::timed_lines;
use super::session_erasure::has_votes_of_others;
use super::{Identity, MAX_FILE_BYTES, layout, recordings};

/// Data and archives that Shoal cannot look into.
const CLOSED_FORMATS: [&str; 20] = [
    "7z", "bz2", "db", "dmg", "doc", "dta", "feather", "gz", "jasp", "mat", "parquet", "pdf",
    "rar", "rdata", "rds", "sav", "tgz", "xls", "xz", "zst",
];
const MAX_ZIP_DEPTH: usize = 3;

/// What a person is recognised by.
pub(super) struct Marks {
    /// None when no header told which session was theirs.
    pub(super) identity: Option<Identity>,
    /// The id that they were shown, and the one that they go by.
    pub(super) ids: Vec<ParticipantId>,
    pub(super) lines: HashSet<String>,
}

/// Why a file or folder may hold a person.
#[derive(Debug, thiserror::Error)]
pub(super) enum Reason {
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
    #[error("{0}")]
    Unreadable(String),
}

impl Reason {
    pub(super) fn points_to_them(&self) -> bool {
        matches!(self, Self::IdInPath | Self::IdInText | Self::Answers)
    }
}

/// What a search found.
#[derive(Default)]
pub(super) struct Traces {
    /// Copies of their session, whole or in part.
    pub(super) sessions: Vec<PathBuf>,
    /// Left behind by a write that was cut short.
    pub(super) temporary: Vec<PathBuf>,
    /// Other files that may hold them, each with the reason.
    pub(super) files: Vec<(PathBuf, Reason)>,
    /// Other sessions under their id.
    pub(super) namesakes: Vec<(PathBuf, Identity)>,
}

impl Marks {
    /// The id that they go by.
    pub(super) fn id(&self) -> &ParticipantId {
        &self.ids[self.ids.len() - 1]
    }

    /// Looks through `root`, following links, but not into the folders `skipped`.
    pub(super) fn search(&self, root: &Path, skipped: &[PathBuf], max_entries: usize) -> Traces {
        let mut traces = Traces::default();
        let mut seen: HashSet<_> = skipped.iter().map(|folder| resolve(folder)).collect();
        let mut open = VecDeque::from([root.to_owned()]);
        for _ in 0..max_entries {
            let Some(path) = open.pop_front() else { break };
            let relative = path.strip_prefix(paths::parent(root)).unwrap_or(&path);
            if is_temporary(&path) {
                traces.temporary.push(path);
            } else if !path.is_dir() {
                let reason = self.why_file_may_hold_them(&path, relative);
                traces.files.extend(reason.map(|reason| (path, reason)));
            } else if self.is_their_session(&path) && path != root {
                traces.sessions.push(path);
            } else if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
                continue;
            } else if let Err(error) = fs::read_dir(&path) {
                traces.files.push((
                    path,
                    Reason::Unreadable(format!("it cannot be listed ({error})")),
                ));
            } else {
                open.extend(self.entries_to_search(&path, &mut traces));
            }
        }
        traces
    }

    /// Leaves out Shoal's own lists, and the files that are certainly someone else's.
    fn entries_to_search(&self, folder: &Path, traces: &mut Traces) -> Vec<PathBuf> {
        let other = Identity::read(folder).filter(|found| !self.is(found));
        let mut passed = vec![];
        if let Some(other) = other {
            passed.extend(layout::SESSION_FILES);
            // Someone's rows may have been pasted into another's file.
            if has_votes_of_others(folder, std::slice::from_ref(&other.participant)) {
                passed.retain(|&name| name != layout::VOTES);
            }
            if self
                .ids
                .iter()
                .any(|id| id.key() == other.participant.key())
            {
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
            passed.extend([
                layout::MARKER,
                layout::WITHDRAWN,
                layout::RENUMBERED,
                layout::EXCLUDED,
            ]);
            passed.extend([layout::STATIONS, layout::LOCKS]);
        }
        let mut entries = paths::entries(folder);
        entries.retain(|path| !passed.contains(&paths::name(path).as_str()));
        entries
    }

    fn is(&self, identity: &Identity) -> bool {
        (self.identity.as_ref()).is_some_and(|own| own.key() == identity.key())
    }

    /// A folder of someone's own, into which a session's files were dropped, is not one.
    fn is_their_session(&self, folder: &Path) -> bool {
        let is_placed_as_one = || {
            self.are_named_in(&paths::name(folder))
                || fold(&paths::name(paths::parent(folder))).starts_with(layout::SESSIONS)
        };
        let holds_their_data = match Identity::read(folder) {
            Some(identity) => self.is(&identity),
            None => !self.lines.is_disjoint(&timed_lines(folder)),
        };
        holds_their_data && is_placed_as_one() && !has_votes_of_others(folder, &self.ids)
    }

    fn why_file_may_hold_them(&self, path: &Path, relative: &Path) -> Option<Reason> {
        let name = fold(&paths::name(path));
        let is_named = self.are_named_in(&relative.to_string_lossy());
        match path.metadata() {
            Err(_) if path.is_symlink() => {
                return is_named.then_some(Reason::BrokenLink);
            }
            Ok(found) if !found.is_file() || found.len() == 0 => return None,
            // Its numbers would match an id that is one.
            _ if recordings::is_recording(path) => return None,
            _ if is_named => return Some(Reason::IdInPath),
            _ => {}
        }
        let extension = name.rsplit('.').next().unwrap_or_default();
        if CLOSED_FORMATS.contains(&extension) {
            return Some(Reason::Closed);
        }
        let mut start = Vec::new();
        let peeked = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
        if peeked.is_ok() && !is_searchable(&start, extension) {
            return None;
        }
        match read::bytes(path, MAX_FILE_BYTES) {
            Ok(bytes) => self.why_bytes_may_hold_them(&bytes, 0),
            Err(problem) => Some(Reason::Unreadable(problem.cause)),
        }
    }

    pub(super) fn why_bytes_may_hold_them(&self, bytes: &[u8], depth: usize) -> Option<Reason> {
        if !bytes.starts_with(b"PK\x03\x04") {
            let text = text::decode(bytes);
            return if self.are_named_in(&text) {
                Some(Reason::IdInText)
            } else if self.have_events_in(&text) {
                Some(Reason::Answers)
            } else {
                // Background answers are stored with no id beside them.
                (depth == 0 && text.contains("\"event\":\"background\""))
                    .then_some(Reason::BackgroundAnswers)
            };
        }
        let Some(mut archive) = zip::ZipArchive::new(Cursor::new(bytes))
            .ok()
            .filter(|_| depth < MAX_ZIP_DEPTH)
        else {
            return Some(Reason::Closed);
        };
        let mut room = 4 * MAX_FILE_BYTES;
        (0..archive.len()).find_map(|index| {
            let Ok(entry) = archive.by_index(index) else {
                return Some(Reason::Closed);
            };
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let mut unpacked = Vec::new();
            if entry.take(room).read_to_end(&mut unpacked).is_err() || unpacked.len() as u64 == room
            {
                return Some(Reason::Closed);
            }
            room -= unpacked.len() as u64;
            let file = name.rsplit('/').next().unwrap_or_default();
            // A worksheet's cell references look like ids, and its text stands elsewhere or in tags.
            if name.starts_with("xl/") && name.ends_with(".xml") {
                unpacked = without_tags(&unpacked);
            }
            if self.are_named_in(&name) {
                Some(Reason::IdInText)
            } else if [layout::WITHDRAWN, layout::RENUMBERED].contains(&file) {
                None
            } else if CLOSED_FORMATS
                .iter()
                .any(|end| file.ends_with(&format!(".{end}")))
            {
                Some(Reason::Closed)
            } else if is_searchable(&unpacked[..unpacked.len().min(4096)], "") {
                self.why_bytes_may_hold_them(&unpacked, depth + 1)
            } else {
                None
            }
        })
    }

    /// An event names nobody, but its checksum covers the session's token.
    fn have_events_in(&self, text: &str) -> bool {
        self.identity.as_ref().is_some_and(|own| {
            let mut lines = text.lines().enumerate();
            lines.any(|(index, line)| {
                line.starts_with('{') && parse_event(&own.token, true, index, line).is_some()
            })
        })
    }

    /// By their token, or by an id as a word of its own, so that P001 is not found in P0012.
    fn are_named_in(&self, text: &str) -> bool {
        if (self.identity.as_ref()).is_some_and(|own| text.contains(own.token.digits())) {
            return true;
        }
        let text = if text.is_ascii() {
            text.to_ascii_lowercase()
        } else {
            fold(text)
        };
        self.ids.iter().map(ParticipantId::key).any(|id| {
            text.match_indices(&id).any(|(start, _)| {
                !text[..start].ends_with(char::is_alphanumeric)
                    && !text[start + id.len()..].starts_with(char::is_alphanumeric)
            })
        })
    }
}

/// Pictures, films and programs hold any short id by chance, and no votes.
fn is_searchable(start: &[u8], extension: &str) -> bool {
    start.starts_with(b"PK\x03\x04") || extension == "tar" || !text::decode(start).contains('\0')
}

fn without_tags(xml: &[u8]) -> Vec<u8> {
    let parts = xml.split(|&byte| byte == b'<');
    let texts = parts.filter_map(|part| part.splitn(2, |&byte| byte == b'>').nth(1));
    texts.collect::<Vec<_>>().join(&b' ')
}

/// Named as Shoal names the file or folder that it is about to rename.
pub(super) fn is_temporary(path: &Path) -> bool {
    paths::name(path)
        .strip_prefix(TEMPORARY_PREFIX)
        .is_some_and(|rest| match path.is_dir() {
            true => rest == "session",
            false => rest.len() == 6 && rest.bytes().all(|c| c.is_ascii_alphanumeric()),
        })
}
