//! Writes exports and reports, and records each in the results that it was made from, so that a
//! withdrawal finds it wherever it lies.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::encoding;
use shoal_files::paths::{self, resolve};
use shoal_session::columns::SESSION_TOKEN;

pub use crate::folder::OutputKind;
use crate::folder::traces::tokens_in;
use crate::folder::{Identity, Lists, Output, Outputs, Store, Token, holder, storable};
use crate::output;

/// Whose answers some inputs hold. Take it before reading them.
pub struct Origin {
    inputs: Vec<PathBuf>,
    stores: Vec<Store>,
    tables: Vec<PathBuf>,
    /// Those who were in the results folders then.
    people: Vec<Identity>,
}

fn people_in(stores: &[Store]) -> Vec<Identity> {
    let lists: Vec<_> = stores.iter().flat_map(Store::lists).collect();
    let is_in_use = |identity: &Identity| lists.iter().all(|lists| !lists.has_withdrawn(identity));
    (stores.iter().flat_map(Store::everyone).filter(is_in_use)).collect()
}

impl Origin {
    /// `inputs` are results folders, tables, and the study's file, none of which may be overwritten.
    pub fn of(inputs: &[PathBuf]) -> Self {
        let stores: Vec<_> = inputs.iter().flat_map(|input| Store::open(input)).collect();
        let is_table =
            |input: &&PathBuf| input.is_file() && input.extension().is_none_or(|end| end != "toml");
        Self {
            inputs: inputs.to_vec(),
            tables: inputs.iter().filter(is_table).cloned().collect(),
            people: people_in(&stores),
            stores,
        }
    }

    /// Refuses an old export with someone who has since withdrawn, unless their results folder is
    /// among the inputs, which leaves them out.
    pub fn check_tables(&self) -> Result<(), Problem> {
        for table in self.tables.iter().filter(|_| self.stores.is_empty()) {
            let lists: Vec<_> = stores_near(table).iter().flat_map(Store::lists).collect();
            let mut withdrawn = lists.iter().flat_map(Lists::withdrawn_sessions).peekable();
            let tokens = (withdrawn.peek()).map_or_else(HashSet::new, |_| tokens_of(table));
            if let Some(person) = withdrawn.find(|identity| tokens.contains(&identity.token)) {
                return Err(Problem::new(
                    table.display(),
                    format!("it has rows of {}, who has withdrawn", person.participant),
                    "Take their rows out of it, or delete it and export again.",
                ));
            }
        }
        Ok(())
    }

    /// Writes a file, unless [`output::check`] refuses it. Returns a warning if it could not be recorded.
    pub fn write(
        &self,
        path: &Path,
        bytes: &[u8],
        kind: OutputKind,
    ) -> Result<Option<Problem>, Problem> {
        output::check(path, &self.inputs)?;
        // A withdrawal that comes now waits, and then finds both the record and the file.
        let by_folder = (self.stores.iter().rev()).map(|store| (resolve(store.folder()), store));
        let in_order = BTreeMap::from_iter(by_folder).into_values();
        let _turns: Vec<_> = in_order.flat_map(Store::wait_to_erase).collect();
        // First, so that no crash leaves a file that Shoal does not know of.
        let warning = self.record(Some(path), bytes, kind)?;
        output::write(path, bytes, &self.inputs).map(|()| warning)
    }

    /// Records what is handed out. With no path, it is known by its hash wherever it turns up. A
    /// failure to record is only a warning, since results on a read-only drive must still be exported.
    pub fn record(
        &self,
        path: Option<&Path>,
        bytes: &[u8],
        kind: OutputKind,
    ) -> Result<Option<Problem>, Problem> {
        for lists in self.stores.iter().flat_map(Store::lists) {
            if let Some(gone) = (self.people.iter()).find(|identity| lists.has_withdrawn(identity))
            {
                return Err(Problem::new(
                    format!("participant {}", lists.id_of(gone)),
                    "they withdrew while this was being made, so it was not written",
                    "Make it again.",
                ));
            }
        }
        // Someone may have begun while the inputs were read.
        let people = self.people.iter().cloned().chain(people_in(&self.stores));
        let mut holders: BTreeSet<_> = people.map(|identity| holder(&identity)).collect();
        let (mut stores, mut unrecorded) = (self.stores.clone(), None);
        for table in &self.tables {
            let tokens = tokens_of(table);
            let sources = sources_of(table, &tokens);
            if !tokens.is_empty() && sources.is_empty() && path.is_some() {
                let cause = "this is one of Shoal's exports, and its results folder is not near by";
                unrecorded = Some(Problem::new(table.display(), cause, ""));
            }
            for (store, theirs) in sources {
                holders.extend(theirs);
                stores.push(store);
            }
        }
        if let [store, others @ ..] = &stores[..] {
            let source = |store: &Store| storable(store.folder());
            // A device, such as /dev/stdout, is no place where it stays.
            let path = path.filter(|path| path.is_file() || !path.exists());
            let record = Output::new(kind, holders, stores.iter().map(source).collect());
            let added = Outputs::of(store, others).add(record.at(path, Some(bytes)), store);
            unrecorded = unrecorded.or(added.unwrap_or_else(Some));
        }
        Ok(unrecorded.map(|problem| problem.instead("Shoal may not be able to find the new file later. If anyone withdraws, delete that file yourself.")))
    }
}

/// Other people's tables can be gigabytes, so one with no column of tokens is not read.
fn tokens_of(table: &Path) -> HashSet<Token> {
    let start = shoal_files::read::start(table, 1 << 16).unwrap_or_default();
    match start.starts_with(b"PK") || encoding::decode(&*start).contains(SESSION_TOKEN.name()) {
        true => tokens_in(&fs::read(table).unwrap_or_default()),
        false => HashSet::new(),
    }
}

/// The results folders beside a table, or of a study around it or around the current folder.
fn stores_near(table: &Path) -> Vec<Store> {
    let (here, there) = (resolve(Path::new(".")), resolve(table));
    let above = (here.ancestors().chain(there.ancestors())).map(|folder| folder.join("results"));
    let around = there.ancestors().skip(1).take(2).map(Path::to_owned);
    let places = above.chain(around).chain([here.clone()]);
    let folders = places.flat_map(|place| paths::entries(&place));
    let folders = paths::distinct(folders.filter(|folder| Store::exists(folder)));
    Vec::from_iter(folders.iter().flat_map(|folder| Store::open(folder)))
}

/// The results folders near by that a table came from, each with whom it holds of theirs.
fn sources_of(table: &Path, tokens: &HashSet<Token>) -> Vec<(Store, BTreeSet<String>)> {
    let source = |store: Store| {
        let holders = match tokens.is_empty() {
            // The user may have taken the tokens out of it.
            true => Outputs::of(&store, &[]).latest_at(table)?.holders.clone(),
            false => (store.everyone().iter())
                .filter(|identity| tokens.contains(&identity.token))
                .map(holder)
                .collect(),
        };
        (!holders.is_empty()).then_some((store, holders))
    };
    stores_near(table).into_iter().filter_map(source).collect()
}
