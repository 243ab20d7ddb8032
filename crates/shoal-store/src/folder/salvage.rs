//! Puts a session together from every intact line that any copy of it has. Each line shows where it
//! belongs, so one that is lost everywhere leaves a gap, and costs no other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shoal_base::{Problem, digest};
use shoal_files::{disk, paths, read};

use super::files::{CopyState, differs};
use super::header::{Entry, parse_event};
use super::layout::{ENDED_EARLY, EVENTS, HEADER, SET_ASIDE, VOTES};
use super::stored::row_reader;
use super::{
    FolderLock, Header, LoggedEvent, MAX_FILE_BYTES, RESTORE, SessionFiles, Store, StoredSession,
    journal, own_text, parse_versioned, read_versioned, write_inside,
};

/// How many other headers are asked about a bad byte.
const MAX_NEIGHBOURS: usize = 100;
const FINISHED_EVENT: &str = "\"event\":\"finished\"";

/// Whether what is left of a session that cannot be read shows that every trial was answered.
pub(crate) fn has_finishing_line(folder: &Path) -> bool {
    let lines = journal::separate_lines(&folder.join(EVENTS));
    lines.iter().any(|line| line.text.contains(FINISHED_EVENT))
}

pub(crate) struct Salvaged {
    pub(crate) files: SessionFiles,
    /// How many lines no copy has intact, besides those that were gaps already.
    pub(crate) new_gaps: usize,
}

/// A journal's lines by their place. None stands for a gap that an earlier restore left.
#[derive(Default)]
struct Places {
    lines: BTreeMap<usize, Option<String>>,
    /// How many lines are known to have been written.
    length: usize,
}

impl Places {
    /// `place_of` gets a line and the place that follows the last intact one. `is_damaged_line`
    /// tells what is left of a line from rubbish.
    fn gather(
        folders: &[&Path],
        name: &str,
        place_of: impl Fn(&str, usize) -> Option<usize>,
        is_damaged_line: impl Fn(&str) -> bool,
    ) -> Result<Self, Problem> {
        let mut places = Self::default();
        for path in folders.iter().map(|folder| folder.join(name)) {
            let mut next = 0;
            for journal::Line { text, is_torn } in journal::separate_lines(&path) {
                if let Some(place) = place_of(&text, next) {
                    let known = places.lines.entry(place).or_default();
                    if !journal::is_gap(text.as_bytes())
                        && *known.get_or_insert(text.clone()) != text
                    {
                        return Err(differs(&path));
                    }
                    next = place + 1;
                } else if !is_torn && is_damaged_line(&text) {
                    next += 1;
                }
                places.length = places.length.max(next);
            }
        }
        Ok(places)
    }

    fn new_gaps(&self) -> usize {
        (0..self.length)
            .filter(|place| !self.lines.contains_key(place))
            .count()
    }

    fn text(&self, gap: impl Fn(usize) -> String) -> String {
        let line = |place| match self.lines.get(&place) {
            Some(Some(line)) => format!("{line}\n"),
            _ => gap(place),
        };
        (0..self.length).map(line).collect()
    }
}

/// `folders` are copies of one session. Its texts may also come from any of `neighbours`.
pub(crate) fn salvage(folders: &[&Path], neighbours: &[PathBuf]) -> Result<Salvaged, Problem> {
    let (header, header_json) = soundest_header(folders, neighbours)?;
    let token = &header.session;
    let is_lost = |name| folders.iter().all(|folder| !folder.join(name).exists());
    let place_of_event = |line: &str, next| {
        let is_there =
            |&at: &usize| parse_event(token, header.sequence.is_some(), at, line).is_some();
        // Lines may have been removed or added before it.
        let anywhere = 0..next + header.trials.len() + 100;
        [next].into_iter().chain(anywhere).find(is_there)
    };
    let mut events = Places::gather(folders, EVENTS, place_of_event, |line| {
        line.contains("\"event\":") || (line.starts_with("{\"time\"") && line.ends_with('}'))
    })?;
    events.length = events.length.max(usize::from(is_lost(EVENTS)));
    let mut intact_events = events.lines.values().flatten();
    let has_finished = intact_events.any(|line| line.contains(FINISHED_EVENT));

    let columns = columns_of(folders, &header);
    let read_row = row_reader(&header, &columns);
    let place_of_row = |line: &str, next| {
        let cells = journal::parse_vote_line(1, line)?;
        let mut places = [next].into_iter().chain(0..header.trials.len());
        places.find(|&place| journal::is_gap(line.as_bytes()) || read_row(place, &cells).is_some())
    };
    let mut rows = Places::gather(folders, VOTES, place_of_row, |line| {
        let is_long = line.split(',').count() >= columns.len();
        (line.contains(&header.design)
            || (is_long && line.starts_with(header.participant.as_str())))
            && journal::parse_vote_line(1, line).is_none()
    })?;
    rows.length = match has_finished {
        true => header.trials.len(),
        false => rows.length.min(header.trials.len()),
    };
    if is_lost(VOTES) || (rows.lines.is_empty() && rows.length > 1) {
        let cause =
            "none of its rows is here as Shoal wrote it, and no backup that was reached has them";
        let file = folders[0].join(VOTES);
        return Err(Problem::new(file.display(), cause, RESTORE));
    }

    let lost_event = Entry {
        time: header.consent_time,
        event: LoggedEvent::Lost,
    };
    let votes = journal::header_line(&columns) + &rows.text(|_| journal::gap_line());
    let log = events.text(|place| lost_event.line(token, place));
    let mut contents = BTreeMap::from([
        (HEADER.to_owned(), header_json),
        (VOTES.to_owned(), votes.into()),
        (EVENTS.to_owned(), log.into()),
    ]);
    let ended_early = |folder: &&Path| read::bytes(&folder.join(ENDED_EARLY), MAX_FILE_BYTES).ok();
    if let Some(bytes) = folders.iter().find_map(ended_early) {
        contents.insert(ENDED_EARLY.to_owned(), bytes);
    }
    for (name, sha256) in &header.files {
        let places = (folders.iter().copied()).chain(neighbours.iter().map(PathBuf::as_path));
        let mut texts = places.flat_map(|folder| own_text(&folder.join(name)));
        let text = texts.find(|text| digest::sha256(text.as_bytes()) == *sha256);
        if let Some(text) = text.filter(|_| shoal_base::name::safe_name(name).is_ok()) {
            contents.insert(name.clone(), text.into());
        }
    }
    Ok(Salvaged {
        new_gaps: rows.new_gaps() + events.new_gaps(),
        files: SessionFiles {
            identity: header.identity(),
            contents,
        },
    })
}

/// That of a copy whose lines agree with it, or else any that can be read or mended. Also its bytes.
fn soundest_header(
    folders: &[&Path],
    neighbours: &[PathBuf],
) -> Result<(Header, Vec<u8>), Problem> {
    let sound = (folders.iter()).find(|folder| StoredSession::read(folder).is_ok());
    let best_first = sound.into_iter().chain(folders.iter().rev());
    let paths: Vec<_> = best_first.map(|folder| folder.join(HEADER)).collect();
    let intact = |path: &PathBuf| {
        let header = read_versioned(path).ok()?;
        Some((header, read::bytes(path, MAX_FILE_BYTES).ok()?))
    };
    let mended = |path: &PathBuf| {
        let json = mend_bad_byte(path, neighbours)?;
        Some((parse_versioned(path, &json).ok()?, json.into_bytes()))
    };
    match (paths.iter().find_map(intact)).or_else(|| paths.iter().find_map(mended)) {
        Some(found) => Ok(found),
        None => Ok((read_versioned(&folders[0].join(HEADER))?, Vec::new())),
    }
}

/// A header's lines mostly stand in it many times, and in other sessions' too. A byte that is no
/// text is mended when all those agree on it. The rows, and a replay's hashes, then check the result.
fn mend_bad_byte(header: &Path, neighbours: &[PathBuf]) -> Option<String> {
    let mut bytes = read::bytes(header, MAX_FILE_BYTES).ok()?;
    let at = str::from_utf8(&bytes).err()?.valid_up_to();
    let start = bytes[..at].iter().rposition(|&byte| byte == b'\n')?;
    let end = at + 1 + bytes[at + 1..].iter().position(|&byte| byte == b'\n')?;
    let (before, after) = (&bytes[start..at], &bytes[at + 1..=end]);
    let others = neighbours
        .iter()
        .take(MAX_NEIGHBOURS)
        .flat_map(|folder| read::bytes(&folder.join(HEADER), MAX_FILE_BYTES));
    let mut likely = BTreeSet::new();
    for other in others.chain([bytes.clone()]) {
        let alike = other
            .windows(end + 1 - start)
            .filter(|line| line.starts_with(before) && line.ends_with(after));
        likely.extend(alike.map(|line| line[before.len()]).filter(u8::is_ascii));
    }
    bytes[at] = likely.pop_first().filter(|_| likely.is_empty())?;
    String::from_utf8(bytes).ok()
}

/// An intact header row's. With none, a row's length tells, since new columns are added at the end.
fn columns_of(folders: &[&Path], header: &Header) -> Vec<String> {
    let lines_of = |folder: &&Path| journal::separate_lines(&folder.join(VOTES));
    let lines: Vec<_> = folders.iter().flat_map(lines_of).collect();
    let read_as =
        |index| (lines.iter()).filter_map(move |line| journal::parse_vote_line(index, &line.text));
    read_as(0).next().unwrap_or_else(|| {
        let stored = read_as(1).map(|cells| cells.len().saturating_sub(header.between().len()));
        header.columns(stored.max().unwrap_or(usize::MAX))
    })
}

impl Store {
    /// Makes `folder` hold these files. Returns where the old ones went, unless they held nothing
    /// that the new ones lack.
    pub(crate) fn replace(
        &self,
        folder: &Path,
        files: &SessionFiles,
        lock: &FolderLock,
    ) -> Result<Option<PathBuf>, Problem> {
        self.update_marker(lock, |_| {})?;
        let mut replaced = files.compare(folder)?;
        replaced.retain(|(.., state)| matches!(state, CopyState::Ahead | CopyState::Different));
        let aside = (!replaced.is_empty())
            .then(|| self.new_aside_folder(&paths::name(folder)))
            .transpose()?;
        if let Some(aside) = &aside {
            // With a sound header beside them, a withdrawal finds them.
            write_inside(&aside.join(HEADER), &files.contents[HEADER])?;
            for (path, bytes, _) in replaced {
                let damaged = read::bytes(&path, MAX_FILE_BYTES)?;
                write_inside(&aside.join(paths::name(&path) + ".damaged"), &damaged)?;
                write_inside(&path, bytes)?;
            }
        }
        self.put(files, Some(folder), false, lock)?;
        Ok(aside)
    }

    /// Makes room for a sound copy of a damaged list, and says so.
    pub(crate) fn set_list_aside(&self, name: &str, _: &FolderLock) -> Result<String, Problem> {
        let aside = self.new_aside_folder("lists")?;
        disk::rename(&self.folder.join(name), &aside.join(name))
            .map_err(|error| Problem::io(&aside, "write to this folder", &error))?;
        let aside = aside.display();
        Ok(format!("Restored {name}. The damaged one is in {aside}."))
    }

    fn new_aside_folder(&self, name: &str) -> Result<PathBuf, Problem> {
        let all = self.folder.join(SET_ASIDE);
        let mut numbered = (1..).map(|number| all.join(format!("{name} {number}")));
        let folder = numbered.find(|folder| !folder.exists()).unwrap_or_default();
        std::fs::create_dir_all(&folder)
            .map_err(|error| Problem::io(&folder, "make this folder", &error))?;
        Ok(folder)
    }
}
