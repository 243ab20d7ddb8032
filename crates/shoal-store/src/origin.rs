//! Writes exports and reports, and records each in the results that it was made from, so that a
//! withdrawal finds it wherever it lies.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths::{self, resolve};

pub use crate::folder::OutputKind;
use crate::folder::{Output, Outputs, Store, holder};
use crate::output;

/// Whose answers some inputs hold. Take it before reading them.
#[derive(Default)]
pub struct Origin {
    inputs: Vec<PathBuf>,
    stores: Vec<Store>,
    holders: BTreeSet<String>,
}

impl Origin {
    /// `inputs` are results folders, tables, and other files that must not be overwritten.
    pub fn of(inputs: &[PathBuf]) -> Self {
        let mut origin = Self {
            inputs: inputs.to_vec(),
            ..Self::default()
        };
        for input in inputs {
            match Store::open(input) {
                Ok(store) => origin.stores.push(store),
                Err(_) if input.extension().is_some_and(|end| end == "toml") => {}
                Err(_) => origin.add_table(input),
            }
        }
        origin.holders.extend(origin.holders_in_folders());
        origin
    }

    fn holders_in_folders(&self) -> Vec<String> {
        let is_input = |store: &&Store| self.inputs.iter().any(|input| input == store.folder());
        let sessions = |store: &Store| {
            let lists = store.lists().unwrap_or_default();
            store
                .folders_of(|identity| !lists.hides(identity))
                .unwrap_or_default()
        };
        let all = self.stores.iter().filter(is_input).flat_map(sessions);
        all.map(|(_, identity)| holder(&identity)).collect()
    }

    /// A report on one of Shoal's exports holds the same people, if their results lie near by.
    fn add_table(&mut self, table: &Path) {
        let (here, there) = (resolve(Path::new(".")), resolve(table));
        let above = here.ancestors().chain(there.ancestors());
        let near = above.map(|folder| folder.join("results"));
        let near = near.chain(there.ancestors().skip(1).take(2).map(Path::to_owned));
        let folders = paths::distinct(near.flat_map(|folder| paths::entries(&folder)));
        let size = table.metadata().map(|found| found.len()).ok();
        for store in folders
            .iter()
            .filter(|folder| Store::exists(folder))
            .flat_map(|folder| Store::open(folder))
        {
            let outputs = Outputs::of(&store, &[]);
            let may_be_unchanged = outputs
                .records
                .iter()
                .any(|record| Some(record.bytes) == size);
            let content = may_be_unchanged.then(|| fs::read(table).ok()).flatten();
            let unchanged = content.and_then(|content| outputs.with_content(&content));
            if let Some(record) = unchanged.or(outputs.latest_at(table)) {
                self.holders.extend(record.holders.iter().cloned());
                self.stores.push(store);
            }
        }
    }

    /// Writes a file, unless [`output::check`] refuses it. Returns a warning if it could not be recorded.
    pub fn write(
        &self,
        path: &Path,
        bytes: &[u8],
        kind: OutputKind,
    ) -> Result<Option<Problem>, Problem> {
        output::check(path, &self.inputs)?;
        // First, so that no crash leaves a file that Shoal does not know of.
        let warning = self.record(Some(path), bytes, kind);
        output::write(path, bytes, &self.inputs).map(|()| warning)
    }

    /// Records what is handed out. With no path, it is known by its hash wherever it turns up.
    /// Returns a warning on failure, since results that cannot be written to must still be exported.
    pub fn record(&self, path: Option<&Path>, bytes: &[u8], kind: OutputKind) -> Option<Problem> {
        let store = self.stores.first()?;
        // Someone may have begun while the inputs were read.
        let holders = self
            .holders
            .iter()
            .cloned()
            .chain(self.holders_in_folders());
        let source = |store: &Store| resolve(store.folder()).to_string_lossy().as_ref().into();
        let sources = self.stores.iter().map(source).collect();
        // A device, such as /dev/stdout, is no place where it stays.
        let path = path.filter(|path| path.is_file() || !path.exists());
        let record = Output::new(kind, holders.collect(), sources).at(path, Some(bytes));
        let mut outputs = Outputs::of(store, &self.stores[1..]);
        let latest = match path {
            Some(path) => outputs.latest_at(path),
            None => outputs.with_content(bytes),
        };
        if latest.is_some_and(|latest| {
            (&latest.sha256, &latest.holders) == (&record.sha256, &record.holders)
        }) {
            return None;
        }
        let failure = outputs.add(record, store).err()?;
        Some(Problem {
            next_step:
                "So a withdrawal may not find this output. If anyone withdraws, delete it yourself."
                    .into(),
            ..failure
        })
    }
}
