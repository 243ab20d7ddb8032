//! The names in a results folder.

use std::path::Path;

use shoal_files::disk::TEMPORARY_PREFIX;
use shoal_files::paths;

/// Which study the folder is for, whether its votes are real, and where it is copied.
pub(crate) const MARKER: &str = "shoal-results.json";
pub(crate) const WITHDRAWN: &str = "withdrawn.csv";
pub(crate) const RENUMBERED: &str = "renumbered.csv";
pub(crate) const EXCLUDED: &str = "excluded.csv";
/// Withdrawals come last, since they take their people off the other lists.
pub(crate) const LISTS: [&str; 3] = [RENUMBERED, EXCLUDED, WITHDRAWN];
/// A folder for each participant.
pub(crate) const SESSIONS: &str = "sessions";
/// In a backup, a file for each results folder that copies to it.
pub(crate) const STATIONS: &str = "stations";
/// The damaged files that a restore replaced.
pub(crate) const SET_ASIDE: &str = "set-aside";
/// Each recording that a session plays, named by its checksum.
pub(crate) const RECORDINGS: &str = "recordings";
/// Each video and image that the study shows, likewise.
pub(crate) const MEDIA: &str = "media";
/// A record of each export and report.
pub(crate) const OUTPUTS: &str = "outputs";
/// Starts the name of the empty file that stands for an unfinished erasure.
pub(crate) const ERASING_PREFIX: &str = "erasing-";
/// What must not be shared with the votes. Formats 1 and 2 had it inside the results folder.
pub(crate) const PRIVATE: &str = "private";
/// The new design that the experimenter last agreed to.
pub(crate) const ACCEPTED_DESIGN: &str = "accepted-design";
/// Each version of the study that has been packed for JATOS.
pub(crate) const JATOS: &str = "jatos";
/// In that folder.
pub(crate) const JATOS_SECRET: &str = "secret";
pub(crate) const LOCKS: &str = ".locks";
pub(crate) const OWN_ENTRIES: [&str; 14] = [
    JATOS,
    MARKER,
    WITHDRAWN,
    EXCLUDED,
    RENUMBERED,
    SESSIONS,
    STATIONS,
    SET_ASIDE,
    RECORDINGS,
    MEDIA,
    OUTPUTS,
    PRIVATE,
    LOCKS,
    ACCEPTED_DESIGN,
];

pub(crate) const HEADER: &str = "session.json";
pub(crate) const VOTES: &str = "votes.csv";
pub(crate) const EVENTS: &str = "events.jsonl";
/// Stands beside the events of a session that ended early, so that their loss is noticed.
pub(crate) const ENDED_EARLY: &str = "ended-early";

pub(crate) const TEXTS: [&str; 4] = [
    "experiment.toml",
    "introduction.md",
    "consent.md",
    "debrief.md",
];

pub(crate) fn session_files() -> impl Iterator<Item = &'static str> {
    [HEADER, VOTES, EVENTS, ENDED_EARLY]
        .into_iter()
        .chain(TEXTS)
}

/// One of those, a torn or damaged part of one, or one that was being written.
pub(crate) fn is_session_file(name: &str) -> bool {
    let is_it = |own: &str| {
        (name.strip_prefix(own))
            .is_some_and(|rest| ["", ".damaged"].contains(&rest) || rest.starts_with(".torn-"))
    };
    session_files().any(is_it) || name.starts_with(TEMPORARY_PREFIX)
}

/// How deep a session is looked for in a folder that someone has made among them.
const MAX_DEPTH: usize = 8;

pub(crate) fn is_results_folder(folder: &Path) -> bool {
    folder.join(MARKER).exists() || folder.join(SESSIONS).is_dir()
}

/// False for what systems and people leave among sessions, such as `@eaDir` or `New folder`.
pub(crate) fn holds_session_data(folder: &Path) -> bool {
    fn search(folder: &Path, depth: usize) -> bool {
        paths::entries(folder)
            .iter()
            .any(|path| match path.is_dir() {
                true => depth < MAX_DEPTH && search(path, depth + 1),
                false => [HEADER, VOTES, EVENTS].contains(&paths::name(path).as_str()),
            })
    }
    // A folder that cannot be listed, or a broken link, may hold anything.
    std::fs::read_dir(folder).is_err() || search(folder, 0)
}
