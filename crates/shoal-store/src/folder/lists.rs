//! `withdrawn.csv`, `renumbered.csv` and `excluded.csv`. They travel with the results, so that a
//! crash or a stale copy undoes none of them.

use std::collections::BTreeMap;
use std::path::Path;

use shoal_base::problem::Part;
use shoal_base::text::unguard_formula;
use shoal_base::{Place, Problem};
use shoal_files::{disk, read};
use shoal_session::ParticipantId;

use super::layout::{EXCLUDED, LISTS, RENUMBERED, WITHDRAWN};
use super::{FolderLock, Identity, MAX_FILE_BYTES, Person, Store, Token, journal};

const WITHDRAWN_COLUMNS: [&str; 2] = ["participant", "session_token"];
const RENUMBERED_COLUMNS: [&str; 4] = ["participant", "session_token", "new_id", "revision"];
const EXCLUDED_COLUMNS: [&str; 4] = ["participant", "session_token", "why", "revision"];

const MEND: &str = "Or let Shoal replace the file: `shoal restore` in a results folder, `shoal backup` in a backup.";

/// Who has withdrawn, who has another id than they were shown, and who is set aside by hand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists {
    /// By the token alone, as are the others, since a spreadsheet that saves a list turns the id 007 into 7.
    withdrawn: BTreeMap<Token, Identity>,
    /// Withdrawals that name no session, by the id's key. Each holds in its own folder only.
    withdrawn_ids: BTreeMap<String, ParticipantId>,
    renumbered: Revised<ParticipantId>,
    /// The reason, which is empty once the exclusion has been undone.
    excluded: Revised<String>,
}

/// A value for each of some sessions. The last change wins, with no clock.
#[derive(Clone, Debug, PartialEq)]
struct Revised<T>(BTreeMap<Token, Revision<T>>);

#[derive(Clone, Debug, PartialEq)]
struct Revision<T> {
    identity: Identity,
    value: T,
    number: u32,
}

impl<T> Default for Revised<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Clone + ToString> Revised<T> {
    fn get(&self, identity: &Identity) -> Option<&T> {
        Some(&self.0.get(&identity.token)?.value)
    }

    fn set(&mut self, identity: &Identity, value: T) {
        let earlier = self.0.get(&identity.token);
        self.merge(Revision {
            identity: identity.clone(),
            value,
            number: earlier.map_or(1, |earlier| earlier.number.saturating_add(1)),
        });
    }

    fn merge(&mut self, theirs: Revision<T>) {
        let rank = |revision: &Revision<T>| (revision.number, revision.value.to_string());
        let key = theirs.identity.token.clone();
        if (self.0.get(&key)).is_none_or(|ours| rank(&theirs) > rank(ours)) {
            self.0.insert(key, theirs);
        }
    }

    fn learn_from(&mut self, other: &Self) {
        for revision in other.0.values() {
            self.merge(revision.clone());
        }
    }

    fn read(
        &mut self,
        path: &Path,
        columns: [&str; 4],
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<(), Problem> {
        read_rows(path, columns, |[id, token, value, number]| {
            // A spreadsheet may have saved 1 as 1.0.
            let number: f64 = number.parse().map_err(|_| "`revision` is no number")?;
            self.merge(Revision {
                identity: parse_identity(id, token)?,
                value: parse(value)?,
                number: number as u32,
            });
            Ok(())
        })
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |revision: &Revision<T>| {
            vec![
                revision.identity.participant.to_string(),
                revision.identity.token.to_string(),
                revision.value.to_string(),
                revision.number.to_string(),
            ]
        };
        self.0.values().map(row).collect()
    }
}

impl Lists {
    /// Whether this very session has been withdrawn.
    pub fn has_withdrawn(&self, identity: &Identity) -> bool {
        self.withdrawn.contains_key(&identity.token)
    }

    /// Whether someone with this id has withdrawn, with no record of which session was theirs.
    pub fn has_withdrawn_id(&self, id: &ParticipantId) -> bool {
        self.withdrawn_ids.contains_key(&id.key())
    }

    /// Whether the list of the session's own folder keeps it out of use.
    pub(crate) fn hides(&self, identity: &Identity) -> bool {
        self.has_withdrawn(identity)
            || (!self.withdrawn_ids.is_empty() && self.has_withdrawn_id(&self.id_of(identity)))
    }

    /// The id that a session goes by.
    pub(crate) fn id_of(&self, identity: &Identity) -> ParticipantId {
        let new_id = self.renumbered.get(identity);
        new_id.unwrap_or(&identity.participant).clone()
    }

    pub fn id_of_person(&self, person: &Person) -> ParticipantId {
        (person.identity()).map_or(person.shown.clone(), |identity| self.id_of(&identity))
    }

    /// Why the session has been set aside by hand, if it has.
    pub fn why_excluded(&self, identity: &Identity) -> Option<&str> {
        let why = self.excluded.get(identity)?;
        (!why.is_empty()).then_some(why)
    }

    /// Also if that has been undone.
    pub(crate) fn was_ever_excluded(&self, identity: &Identity) -> bool {
        self.excluded.get(identity).is_some()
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
        let of_sessions = self
            .withdrawn_sessions()
            .map(|identity| self.id_of(identity));
        let ids = self.withdrawn_ids.values().cloned().chain(of_sessions);
        let by_key: BTreeMap<_, _> = ids.map(|id| (id.key(), id)).collect();
        by_key.into_values().collect()
    }

    /// How many people have withdrawn. Two stations may have given the same id to two of them.
    pub fn withdrawals(&self) -> usize {
        let has_session = |id: &ParticipantId| {
            (self.withdrawn_sessions()).any(|identity| self.answers_to(identity, id))
        };
        self.withdrawn.len() + self.bare_ids().filter(|id| !has_session(id)).count()
    }

    /// The key of every id that is named, and so must not be issued.
    pub(crate) fn id_keys(&self) -> impl Iterator<Item = String> {
        let shown = self
            .withdrawn_sessions()
            .map(|identity| &identity.participant);
        let given = self.renumbered.0.values().map(|revision| &revision.value);
        let ids = shown.chain(given).chain(self.withdrawn_ids.values());
        ids.map(ParticipantId::key)
    }

    pub(crate) fn add_withdrawn(&mut self, identity: &Identity) {
        (self.withdrawn.entry(identity.token.clone())).or_insert_with(|| identity.clone());
        // The reason is about them, so it goes with their answers.
        self.excluded.0.remove(&identity.token);
    }

    pub(crate) fn add_withdrawn_id(&mut self, id: &ParticipantId) {
        self.withdrawn_ids.insert(id.key(), id.clone());
    }

    pub(crate) fn renumber(&mut self, identity: &Identity, new_id: &ParticipantId) {
        self.renumbered.set(identity, new_id.clone());
    }

    /// An empty reason undoes it.
    pub(crate) fn exclude(&mut self, identity: &Identity, why: &str) {
        self.excluded.set(identity, why.to_owned());
    }

    /// Takes over each entry that names a session. A bare id could be anybody's, so it stays behind.
    pub(crate) fn learn_from(&mut self, other: &Self) {
        self.renumbered.learn_from(&other.renumbered);
        self.excluded.learn_from(&other.excluded);
        for identity in other.withdrawn_sessions() {
            self.add_withdrawn(identity);
        }
        (self.excluded.0).retain(|key, _| !self.withdrawn.contains_key(key));
    }

    fn read(&mut self, folder: &Path, name: &str) -> Result<(), Problem> {
        let path = folder.join(name);
        match name {
            WITHDRAWN => read_rows(&path, WITHDRAWN_COLUMNS, |[id, token]| match token {
                "" => parse_id(id).map(|id| self.add_withdrawn_id(&id)),
                _ => parse_identity(id, token).map(|identity| self.add_withdrawn(&identity)),
            }),
            RENUMBERED => self.renumbered.read(&path, RENUMBERED_COLUMNS, parse_id),
            _ => (self.excluded).read(&path, EXCLUDED_COLUMNS, |why| {
                Ok(unguard_formula(why).to_owned())
            }),
        }
    }

    fn withdrawn_rows(&self) -> Vec<Vec<String>> {
        let bare = self.withdrawn_ids.values();
        let sessions = self.withdrawn_sessions();
        bare.map(|id| vec![id.to_string(), String::new()])
            .chain(
                sessions.map(|identity| {
                    vec![identity.participant.to_string(), identity.token.to_string()]
                }),
            )
            .collect()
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
    // A spreadsheet saves it with the separator of its locale.
    let has_header = |line: &&str| line.to_lowercase().contains(columns[0]);
    let header = list.lines().find(has_header).unwrap_or_default();
    let separator = header.bytes().find(|byte| b",;\t".contains(byte));
    let mut records = csv::ReaderBuilder::new()
        .delimiter(separator.unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(list.as_bytes())
        .into_records()
        .flatten();
    let places = records.find_map(|record| {
        let place = |name: &str| (record.iter()).position(|cell| cell.eq_ignore_ascii_case(name));
        place(columns[0]).map(|_| columns.map(place))
    });
    let mut rows = 0;
    for record in records.filter(|record| record.iter().any(|cell| !cell.is_empty())) {
        let cell = |place: Option<usize>| record.get(place?);
        let row = places.unwrap_or([None; N]);
        take(row.map(|place| cell(place).unwrap_or_default())).map_err(|cause| {
            let line = record.position().map_or(0, csv::Position::line);
            let place = Place::file(path).at(Part::Line(line as usize));
            Problem::new(place, cause, format!("Correct the line. {MEND}"))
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
    /// This folder's lists. Whoever is being erased is on them already.
    pub fn lists(&self) -> Result<Lists, Problem> {
        // These first, since each goes only once the files have its person.
        let unfinished = self.unfinished_erasures();
        let mut lists = self.written_lists()?;
        for person in unfinished {
            match person.identity() {
                Some(identity) => lists.add_withdrawn(&identity),
                None => lists.add_withdrawn_id(&person.shown),
            }
        }
        Ok(lists)
    }

    fn written_lists(&self) -> Result<Lists, Problem> {
        let mut lists = Lists::default();
        for name in LISTS {
            lists.read(&self.folder, name)?;
        }
        Ok(lists)
    }

    /// The lists whose files cannot be read.
    pub(crate) fn damaged_lists(&self) -> Vec<&'static str> {
        let is_damaged = |name: &&str| Lists::default().read(&self.folder, name).is_err();
        LISTS.into_iter().filter(is_damaged).collect()
    }

    /// Changes the lists, and returns them.
    pub(crate) fn update_lists(
        &self,
        lock: &FolderLock,
        change: impl FnOnce(&mut Lists),
    ) -> Result<Lists, Problem> {
        let (before, mut lists) = (self.written_lists()?, self.lists()?);
        change(&mut lists);
        if lists != before {
            self.update_marker(lock, |_| {})?;
        }
        // Before the withdrawals, so that no crash leaves the reason for excluding someone who is gone.
        if lists.excluded != before.excluded {
            self.write_list(EXCLUDED, &EXCLUDED_COLUMNS, lists.excluded.rows())?;
        }
        if lists.withdrawn_rows() != before.withdrawn_rows() {
            self.write_list(WITHDRAWN, &WITHDRAWN_COLUMNS, lists.withdrawn_rows())?;
        }
        if lists.renumbered != before.renumbered {
            self.write_list(RENUMBERED, &RENUMBERED_COLUMNS, lists.renumbered.rows())?;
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
        let written = match rows.is_empty() {
            true => disk::remove(&path),
            false => disk::write_atomically(&path, list.as_bytes()),
        };
        written.map_err(|error| Problem::io(&path, "write the file", &error))
    }
}
