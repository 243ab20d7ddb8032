//! `withdrawn.csv` and `renumbered.csv`. They travel with the results, so that a crash or a stale
//! copy undoes neither.

use std::collections::BTreeMap;
use std::path::Path;

use shoal_base::Problem;
use shoal_files::disk::write_atomically;
use shoal_files::read;
use shoal_session::ParticipantId;

use super::layout::{RENUMBERED, WITHDRAWN};
use super::{FORMAT_WITH_TOKENS, FolderLock, Identity, MAX_FILE_BYTES, Store, Token, journal};

const WITHDRAWN_COLUMNS: [&str; 2] = ["participant", "session_token"];
const RENUMBERED_COLUMNS: [&str; 4] = ["participant", "session_token", "new_id", "revision"];

const MEND: &str = "Or let Shoal replace the file: `shoal restore` in a results folder, `shoal backup` in a backup.";

/// Who has withdrawn, and who has another id than they were shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists {
    /// By [`listed_key`].
    withdrawn: BTreeMap<String, Identity>,
    /// Withdrawals that name no session, by the id's key. Each holds in its own folder only.
    withdrawn_ids: BTreeMap<String, ParticipantId>,
    /// By [`listed_key`].
    renumbered: BTreeMap<String, Renumbering>,
}

#[derive(Clone, Debug, PartialEq)]
struct Renumbering {
    identity: Identity,
    new_id: ParticipantId,
    /// Counts a session's renumberings, so that the last one wins with no clock.
    revision: u32,
}

impl Lists {
    /// Whether this very session has been withdrawn.
    pub fn has_withdrawn(&self, identity: &Identity) -> bool {
        !self.withdrawn.is_empty() && self.withdrawn.contains_key(&listed_key(identity))
    }

    /// Whether someone with this id has withdrawn, with no record of which session was theirs.
    pub fn has_withdrawn_id(&self, id: &ParticipantId) -> bool {
        self.withdrawn_ids.contains_key(&id.key())
    }

    /// Whether the list of the session's own folder keeps it out of use.
    pub(crate) fn hides(&self, identity: &Identity) -> bool {
        self.has_withdrawn(identity) || self.has_withdrawn_id(&self.id_of(identity))
    }

    /// The id that a session goes by.
    pub(crate) fn id_of(&self, identity: &Identity) -> ParticipantId {
        let renumbering = self.renumbered.get(&listed_key(identity));
        renumbering
            .map_or(&identity.participant, |renumbering| &renumbering.new_id)
            .clone()
    }

    /// Whether the session goes by this id, or was shown it.
    pub(crate) fn answers_to(&self, identity: &Identity, id: &ParticipantId) -> bool {
        [&identity.participant, &self.id_of(identity)]
            .iter()
            .any(|own| own.key() == id.key())
    }

    /// The sessions that have been withdrawn.
    pub fn withdrawn_sessions(&self) -> impl Iterator<Item = &Identity> {
        self.withdrawn.values()
    }

    /// The withdrawals that name no session.
    pub(crate) fn bare_ids(&self) -> impl Iterator<Item = &ParticipantId> {
        self.withdrawn_ids.values()
    }

    /// The id of everyone who has withdrawn, in order.
    pub fn withdrawn_ids(&self) -> Vec<ParticipantId> {
        let of_sessions = self.withdrawn_sessions().map(|one| self.id_of(one));
        let ids = self.withdrawn_ids.values().cloned().chain(of_sessions);
        let by_key: BTreeMap<_, _> = ids.map(|id| (id.key(), id)).collect();
        by_key.into_values().collect()
    }

    /// The key of every id that is named, and so must not be issued.
    pub(crate) fn id_keys(&self) -> impl Iterator<Item = String> {
        let shown = self.withdrawn_sessions().map(|one| &one.participant);
        let given = self.renumbered.values().map(|one| &one.new_id);
        let ids = shown.chain(given).chain(self.withdrawn_ids.values());
        ids.map(ParticipantId::key)
    }

    pub(crate) fn add_withdrawn(&mut self, identity: &Identity) {
        self.withdrawn
            .entry(listed_key(identity))
            .or_insert_with(|| identity.clone());
    }

    pub(crate) fn add_withdrawn_id(&mut self, id: &ParticipantId) {
        self.withdrawn_ids.insert(id.key(), id.clone());
    }

    pub(crate) fn renumber(&mut self, identity: &Identity, new_id: &ParticipantId) {
        let earlier = self.renumbered.get(&listed_key(identity));
        let renumbering = Renumbering {
            identity: identity.clone(),
            new_id: new_id.clone(),
            revision: earlier.map_or(1, |earlier| earlier.revision.saturating_add(1)),
        };
        self.renumbered.insert(listed_key(identity), renumbering);
    }

    /// Takes over each entry that names a session. A bare id could be anybody's, so it stays behind.
    pub(crate) fn learn_from(&mut self, other: &Self) {
        other
            .withdrawn_sessions()
            .for_each(|one| self.add_withdrawn(one));
        other.renumbered.values().for_each(|one| self.merge(one));
    }

    fn merge(&mut self, theirs: &Renumbering) {
        let rank = |one: &Renumbering| (one.revision, one.new_id.key());
        let entry = self.renumbered.entry(listed_key(&theirs.identity));
        let ours = entry.or_insert_with(|| theirs.clone());
        if rank(theirs) > rank(ours) {
            *ours = theirs.clone();
        }
    }

    fn read_withdrawn(&mut self, path: &Path) -> Result<(), Problem> {
        read_rows(path, WITHDRAWN_COLUMNS, |[id, token]| {
            match token {
                "" => self.add_withdrawn_id(&parse_id(id)?),
                _ => self.add_withdrawn(&parse_identity(id, token)?),
            }
            Ok(())
        })
    }

    fn read_renumbered(&mut self, path: &Path) -> Result<(), Problem> {
        read_rows(path, RENUMBERED_COLUMNS, |[id, token, new_id, revision]| {
            self.merge(&Renumbering {
                identity: parse_identity(id, token)?,
                new_id: parse_id(new_id)?,
                revision: revision
                    .parse::<f64>()
                    .map_err(|_| "`revision` is no number")? as u32,
            });
            Ok(())
        })
    }

    fn withdrawn_rows(&self) -> Vec<Vec<String>> {
        let bare = self.withdrawn_ids.values();
        let sessions = self.withdrawn_sessions();
        bare.map(|id| vec![id.to_string(), String::new()])
            .chain(sessions.map(|one| vec![one.participant.to_string(), one.token.to_string()]))
            .collect()
    }

    fn renumbered_rows(&self) -> Vec<Vec<String>> {
        let row = |one: &Renumbering| {
            vec![
                one.identity.participant.to_string(),
                one.identity.token.to_string(),
                one.new_id.to_string(),
                one.revision.to_string(),
            ]
        };
        self.renumbered.values().map(row).collect()
    }
}

/// A spreadsheet that saves a list turns the id 007 into 7, so such an id is no part of the key.
fn listed_key(identity: &Identity) -> String {
    match identity
        .participant
        .as_str()
        .starts_with(|c: char| c.is_ascii_digit())
    {
        true => identity.token.to_string(),
        false => identity.key(),
    }
}

fn parse_id(cell: &str) -> Result<ParticipantId, String> {
    ParticipantId::new(cell).map_err(|bad| format!("this is no participant id: {}", bad.cause))
}

fn parse_identity(id: &str, token: &str) -> Result<Identity, String> {
    Ok(Identity {
        participant: parse_id(id)?,
        token: Token::parse(token)?,
    })
}

/// Hands over the named columns of each row, whatever a spreadsheet has put around them.
fn read_rows<const N: usize>(
    path: &Path,
    columns: [&str; N],
    mut take: impl FnMut([&str; N]) -> Result<(), String>,
) -> Result<(), Problem> {
    if !path.exists() {
        return Ok(());
    }
    let list = read::text(path, MAX_FILE_BYTES)?;
    // No cell holds a quote or a separator, so any here are a spreadsheet's.
    let cells =
        |line| str::split(line, [',', ';', '\t']).map(|cell| cell.trim().trim_matches('"').trim());
    let mut lines = (1..).zip(list.lines());
    let places = lines.find_map(|(_, line)| {
        let place = |name: &str| cells(line).position(|cell| cell.eq_ignore_ascii_case(name));
        place(columns[0]).map(|_| columns.map(place))
    });
    let mut rows = 0;
    for (number, line) in lines.filter(|(_, line)| cells(line).any(|cell| !cell.is_empty())) {
        let cell = |place: Option<usize>| place.and_then(|place| cells(line).nth(place));
        let row = places.unwrap_or([None; N]);
        take(row.map(|place| cell(place).unwrap_or_default())).map_err(|cause| {
            Problem::new(
                format!("{}, line {number}", path.display()),
                cause,
                format!("Correct the line. {MEND}"),
            )
        })?;
        rows += 1;
    }
    // Shoal never writes an empty list, so this one has lost its rows.
    if rows == 0 {
        return Err(Problem::new(
            path.display(),
            "it lists no ids under `participant`",
            format!("Delete the file if it never listed anyone. {MEND}"),
        ));
    }
    Ok(())
}

impl Store {
    /// This folder's lists.
    pub fn lists(&self) -> Result<Lists, Problem> {
        let mut lists = Lists::default();
        lists.read_withdrawn(&self.folder.join(WITHDRAWN))?;
        lists.read_renumbered(&self.folder.join(RENUMBERED))?;
        Ok(lists)
    }

    /// The lists whose files cannot be read.
    pub(super) fn damaged_lists(&self) -> Vec<&'static str> {
        let mut lists = Lists::default();
        let outcomes = [
            (
                WITHDRAWN,
                lists.read_withdrawn(&self.folder.join(WITHDRAWN)),
            ),
            (
                RENUMBERED,
                lists.read_renumbered(&self.folder.join(RENUMBERED)),
            ),
        ];
        let damaged = outcomes.into_iter().filter(|(_, read)| read.is_err());
        damaged.map(|(name, _)| name).collect()
    }

    /// Changes the lists, and returns them.
    pub(crate) fn update_lists(
        &self,
        lock: &FolderLock,
        change: impl FnOnce(&mut Lists),
    ) -> Result<Lists, Problem> {
        let before = self.lists()?;
        let mut lists = before.clone();
        change(&mut lists);
        if lists.withdrawn_rows() != before.withdrawn_rows() {
            if !lists.withdrawn.is_empty() {
                self.update_marker(lock, |marker| marker.format = FORMAT_WITH_TOKENS)?;
            }
            self.write_list(WITHDRAWN, &WITHDRAWN_COLUMNS, lists.withdrawn_rows())?;
        }
        if lists.renumbered != before.renumbered {
            self.write_list(RENUMBERED, &RENUMBERED_COLUMNS, lists.renumbered_rows())?;
        }
        Ok(lists)
    }

    fn write_list(
        &self,
        name: &str,
        columns: &[&str],
        mut rows: Vec<Vec<String>>,
    ) -> Result<(), Problem> {
        rows.sort();
        let lines = rows.iter().map(|row| journal::csv_record(row) + "\n");
        let list = columns.join(",") + "\n" + &lines.collect::<String>();
        let path = self.folder.join(name);
        write_atomically(&path, list.as_bytes())
            .map_err(|error| Problem::io(&path, "write the file", &error))
    }
}
