//! What becomes of a study when it is given the files of a stimulus, or a model that was fitted to them.

use shoal_base::name::safe_name;
use shoal_study::experiment::{STAND_IN, STIMULUS, keys};
use toml_edit::Value;

use crate::unused_name::unused;
use crate::{Address, FileSort, Source, Task};

/// Files that lie ready to be named.
#[derive(Clone, Debug)]
pub struct Delivery {
    pub sort: FileSort,
    /// For a new stimulus.
    pub name: String,
    /// As the file is to have them.
    pub paths: Vec<String>,
    /// The stimulus whose files they replace, if the user has said, or they are a new version of its own.
    pub replaces: Option<String>,
}

impl Source {
    /// None for a model.
    pub fn file_sort(&self, name: &str) -> Option<FileSort> {
        (FileSort::ALL.into_iter()).find(|sort| self.has(&Address::stimulus(name).key(sort.key())))
    }

    /// As they are written.
    pub fn files(&self, name: &str) -> Vec<String> {
        let key = self
            .file_sort(name)
            .map(|sort| Address::stimulus(name).key(sort.key()));
        key.map(|key| self.list(&key)).unwrap_or_default()
    }

    pub fn is_stand_in(&self, name: &str) -> bool {
        let files = self.files(name);
        !files.is_empty() && files.iter().all(|file| file.contains(STAND_IN))
    }

    fn media_stimuli(&self, are_stand_ins: bool) -> Vec<String> {
        let mut names = self.stimuli();
        names.retain(|name| {
            matches!(self.file_sort(name), Some(FileSort::Media(_)))
                && self.is_stand_in(name) == are_stand_ins
        });
        names
    }

    /// Videos and images take a stand-in's place.
    /// Tracks never do so unasked, since a simulation could then pass for real.
    fn replaced_by(&self, delivery: &Delivery) -> Option<String> {
        let stand_in = self
            .media_stimuli(true)
            .into_iter()
            .find(|_| delivery.sort != FileSort::Tracks);
        delivery.replaces.clone().or(stand_in)
    }

    pub(crate) fn bring(&mut self, delivery: &Delivery) -> Option<()> {
        let is_word = |name: &String| name.starts_with(char::is_alphabetic) && name.len() < 40;
        let wanted = safe_name(&delivery.name).ok().filter(is_word);
        let fresh = unused(
            wanted.as_deref().unwrap_or(delivery.sort.key()),
            '-',
            &self.stimuli(),
        );
        let name = match self.replaced_by(delivery) {
            Some(old) => self.make_room(old, fresh, delivery.sort)?,
            None => {
                self.compare_with_its_like(&fresh, delivery.sort);
                fresh
            }
        };
        let paths = match &delivery.paths[..] {
            [only] => only.into(),
            several => Value::from_iter(several),
        };
        self.set(&Address::stimulus(&name).key(delivery.sort.key()), paths)?;
        // With two of the user's own there is a study, which a stand-in must not stay in by oversight.
        if delivery.sort != FileSort::Tracks && self.media_stimuli(false).len() > 1 {
            for stand_in in self.media_stimuli(true) {
                self.rename_stimulus(
                    self.stimuli().iter().position(|name| *name == stand_in)?,
                    None,
                );
            }
        }
        Some(())
    }

    /// Takes away all that was about a stimulus' old files, and returns the name that it then has.
    fn make_room(&mut self, name: String, fresh: String, sort: FileSort) -> Option<String> {
        let (table, was_stand_in) = (Address::stimulus(&name), self.is_stand_in(&name));
        if let Some(old) = self.file_sort(&name).filter(|&old| old != sort) {
            self.rename(&table, old.key(), sort.key());
        }
        if !was_stand_in {
            return Some(name);
        }
        self.remove(&table.key(keys::LABEL.name));
        self.drop_comment_above(&table);
        if !name.contains(STAND_IN) {
            return Some(name);
        }
        self.rename_stimulus(
            self.stimuli().iter().position(|own| *own == name)?,
            Some(&fresh),
        )?;
        Some(fresh)
    }

    /// It joins each block in which the recording is the real one, or is one of a pair.
    pub(crate) fn add_fitted(&mut self, recording: &str, settings: &[(&str, Value)]) -> Option<()> {
        let name = unused("fitted", '-', &self.stimuli());
        for (key, value) in settings {
            self.set(&Address::stimulus(&name).key(key), value.clone())?;
        }
        for block in 0..self.block_ids().len() {
            let varied = Address::block(block).key(keys::VARY.name).key(STIMULUS);
            let mut levels = self.list(&varied);
            let joins = match self.text(&Address::block(block).key(keys::REAL.name)) {
                Some(real) => real == recording && !levels.is_empty(),
                None => {
                    matches!(self.task(block), Task::Pair | Task::GradedPair)
                        && levels.iter().any(|level| level == recording)
                }
            };
            if joins {
                levels.push(name.clone());
                self.set(&varied, Value::from_iter(levels));
            }
        }
        Some(())
    }

    /// Adds new videos or images to each block that compares such.
    fn compare_with_its_like(&mut self, name: &str, sort: FileSort) {
        for block in (0..self.block_ids().len()).filter(|_| sort != FileSort::Tracks) {
            let varied = Address::block(block).key(keys::VARY.name).key(STIMULUS);
            let mut levels = self.list(&varied);
            if levels
                .iter()
                .any(|level| self.file_sort(level) == Some(sort))
            {
                levels.push(name.to_owned());
                self.set(&varied, Value::from_iter(levels));
            }
        }
    }
}
