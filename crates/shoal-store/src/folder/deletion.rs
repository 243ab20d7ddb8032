//! Deletes one session's folder: what Shoal wrote in it, and nothing of anybody else's.

use std::collections::HashSet;
use std::path::Path;

use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_files::disk;
use shoal_files::paths::{self, resolve};
use shoal_session::ParticipantId;

use super::layout::{self, EVENTS, HEADER, VOTES};
use super::{Identity, Person, journal, own_text};

const SYSTEM_FILES: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "@eaDir"];

/// As when sessions have been merged by hand, or a header was dropped into the wrong folder.
pub(super) fn has_votes_of_others(folder: &Path, id: &ParticipantId) -> bool {
    let files = [VOTES.to_owned(), format!("{VOTES}.damaged")];
    (files
        .iter()
        .flat_map(|name| journal::separate_lines(&folder.join(name))))
    .filter_map(|line| journal::parse_vote_line(1, &line.text)?.into_iter().next())
    .any(|owner| owner != journal::GAP && fold(&owner) != id.key())
}

/// Also deletes what its links lead to. The folder stays while anything else is in it.
pub(crate) fn erase_session(folder: &Path, person: &Person) -> Result<(), Problem> {
    if has_votes_of_others(folder, &person.shown) {
        return Ok(());
    }
    let remove =
        |path: &Path| disk::remove(path).map_err(|error| Problem::io(path, "erase this", &error));
    let target = resolve(folder);
    let mut entries = paths::entries(&target);
    let lines = |path: &Path| (journal::separate_lines(path).into_iter()).map(|line| line.text);
    let own_lines: HashSet<_> = layout::session_files()
        .flat_map(|name| lines(&target.join(name)))
        .collect();
    // Such as a syncing program's conflicted copy.
    let adds_nothing =
        |path: &Path| own_text(path).is_ok() && lines(path).all(|line| own_lines.contains(&line));
    // The header goes last, so that a folder that is half erased is still known as theirs.
    entries.sort_by_key(|path| path.ends_with(HEADER));
    for path in entries {
        let name = paths::name(&path);
        if SYSTEM_FILES.contains(&name.as_str()) || name.starts_with("._") {
            remove(&path)?;
        } else if path.is_dir() {
            if person.token.is_some()
                && Identity::read(&path) == person.identity()
                && !path.is_symlink()
            {
                erase_session(&path, person)?;
            }
        } else if layout::is_session_file(&name) || adds_nothing(&path) {
            // A linked text may be shared with other sessions.
            if [HEADER, VOTES, EVENTS].contains(&name.as_str()) {
                remove(&resolve(&path))?;
            }
            remove(&path)?;
        }
    }
    if paths::entries(&target).is_empty() {
        remove(&target)?;
        remove(folder)?;
    }
    let parent = paths::parent(folder);
    disk::sync_folder(parent).map_err(|error| Problem::io(parent, "write to this folder", &error))
}
