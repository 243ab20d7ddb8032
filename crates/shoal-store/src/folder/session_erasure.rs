//! Deletes one session's folder: what Shoal wrote in it, and nothing of anybody else's.

use std::collections::HashSet;
use std::path::Path;
use std::slice;

use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_files::paths::{self, resolve};
use shoal_files::{disk, read};
use shoal_session::ParticipantId;

use super::layout::{self, EVENTS, HEADER, VOTES};
use super::{Identity, MAX_FILE_BYTES, journal};

const SYSTEM_FILES: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "@eaDir"];

/// As when sessions have been merged by hand, or a header was dropped into the wrong folder.
pub(super) fn has_votes_of_others(folder: &Path, ids: &[ParticipantId]) -> bool {
    let votes = read::text(&folder.join(VOTES), MAX_FILE_BYTES).unwrap_or_default();
    (votes.lines())
        .filter_map(|line| journal::parse_vote_line(1, line)?.into_iter().next())
        .any(|owner| ids.iter().all(|id| id.key() != fold(&owner)))
}

/// Also deletes what its links lead to. The folder stays while anything else is in it.
pub(super) fn erase_session(folder: &Path, identity: Option<&Identity>) -> Result<(), Problem> {
    if identity.is_some_and(|one| has_votes_of_others(folder, slice::from_ref(&one.participant))) {
        return Ok(());
    }
    let remove =
        |path: &Path| disk::remove(path).map_err(|error| Problem::io(path, "erase this", &error));
    let target = resolve(folder);
    let mut entries = paths::entries(&target);
    let text = |path: &Path| read::text(path, MAX_FILE_BYTES).ok();
    let own: Vec<_> = (layout::SESSION_FILES.iter())
        .filter_map(|name| text(&target.join(name)))
        .collect();
    let own_lines: HashSet<_> = own.iter().flat_map(|file| file.lines()).collect();
    // Such as a syncing program's conflicted copy.
    let adds_nothing = |path: &Path| {
        text(path).is_some_and(|copy| copy.lines().all(|line| own_lines.contains(line)))
    };
    // The header goes last, so that a folder that is half erased is still known as theirs.
    entries.sort_by_key(|path| path.ends_with(HEADER));
    for path in entries {
        let name = paths::name(&path);
        if SYSTEM_FILES.contains(&name.as_str()) || name.starts_with("._") {
            remove(&path)?;
        } else if path.is_dir() {
            if identity.is_some()
                && Identity::read(&path).as_ref() == identity
                && !path.is_symlink()
            {
                erase_session(&path, identity)?;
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
