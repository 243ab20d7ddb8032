//! The experiment file and its texts in memory, with their past and what the disk has.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::memo::{self, Stamp};
use shoal_files::paths;
use shoal_study::experiment::{Experiment, read_text};

use crate::file::OnDisk;
use crate::{Address, Edit, Source};

pub(crate) const TEXTS: [&str; 3] = ["introduction", "consent", "debrief"];
const MAX_UNDO: usize = 500;

/// The files at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub(crate) path: PathBuf,
    /// The experiment file too.
    pub(crate) files: BTreeMap<PathBuf, String>,
}

impl Snapshot {
    pub(crate) fn source(&self) -> &str {
        &self.files[&self.path]
    }

    pub(crate) fn text_path(&self, source: &Source, key: &str) -> Option<PathBuf> {
        let written = source.text(&Address::of("study").key(key))?;
        Some(paths::parent(&self.path).join(written.replace('\\', "/")))
            .filter(|path| *path != self.path)
    }

    /// Each file and folder that a stimulus names, and all that lies in those folders.
    pub(crate) fn named_by(&self, source: &Source, stimulus: &str) -> Vec<PathBuf> {
        let named = source.files(stimulus).into_iter();
        let named = named.map(|file| {
            paths::written(file.replace('\\', "/").as_ref(), paths::parent(&self.path))
        });
        named
            .flat_map(|path| [paths::entries(&path), vec![path]].concat())
            .collect()
    }

    /// The file that an edit changes, and its text afterwards.
    fn edited(&self, edit: &Edit) -> Option<(PathBuf, String)> {
        if let Edit::Source(text) = edit {
            return Some((self.path.clone(), text.clone()));
        }
        let mut source = Source::parse(self.source())?;
        if let Edit::Text(key, text) = edit {
            let path = self.text_path(&source, key)?;
            return self.files.contains_key(&path).then(|| (path, text.clone()));
        }
        let before = source.to_text();
        source.apply(edit)?;
        let after = source.to_text();
        Source::parse(&after)?;
        let is_same = after == before;
        let text = if is_same { self.source() } else { &after };
        Some((self.path.clone(), text.to_owned()))
    }
}

pub struct Draft {
    now: Snapshot,
    /// None while the file is not TOML.
    source: Option<Source>,
    on_disk: BTreeMap<PathBuf, OnDisk>,
    undo: Vec<Snapshot>,
    redo: Vec<Snapshot>,
    /// The field that is being typed in or dragged.
    gesture: Option<Address>,
    /// What the disk has of files that were changed both there and here.
    conflicts: BTreeMap<PathBuf, OnDisk>,
}

impl Draft {
    /// Opens any text file, whatever is wrong in it.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let path = paths::absolute(&Experiment::file_at(path));
        read_text(&path)?;
        let file = OnDisk::read(&path)?;
        let mut draft = Self {
            now: Snapshot {
                files: [(path.clone(), file.text.clone())].into(),
                path: path.clone(),
            },
            source: None,
            on_disk: [(path, file)].into(),
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            conflicts: BTreeMap::new(),
        };
        draft.follow_source();
        Ok(draft)
    }

    /// Parses it anew, and loads each text that it has not named before.
    fn follow_source(&mut self) {
        self.source = Source::parse(self.now.source());
        let Some(source) = &self.source else { return };
        let named = TEXTS.map(|key| self.now.text_path(source, key));
        for path in named.into_iter().flatten() {
            if !self.on_disk.contains_key(&path)
                && let Ok(file) = OnDisk::read(&path)
            {
                let others = self.undo.iter_mut().chain(&mut self.redo);
                for snapshot in others.chain([&mut self.now]) {
                    snapshot.files.insert(path.clone(), file.text.clone());
                }
                self.on_disk.insert(path, file);
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.now.path
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.now
    }

    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    pub fn source_text(&self) -> &str {
        self.now.source()
    }

    /// The text that this key of `[study]` names, unless it names none that can be read.
    pub fn text(&self, key: &str) -> Option<&str> {
        let path = self.now.text_path(self.source()?, key)?;
        self.now.files.get(&path).map(String::as_str)
    }

    /// Changes whenever a file of a stimulus does.
    pub fn stamps(&self) -> Vec<Option<Stamp>> {
        let of_source = |source: &Source| {
            let files = source
                .stimuli()
                .into_iter()
                .flat_map(|name| self.now.named_by(source, &name));
            files.map(|file| memo::stamp(&file)).collect()
        };
        self.source().map(of_source).unwrap_or_default()
    }

    /// A path as the file should have it: from the study's folder if it lies inside, so that the two can move together.
    pub fn written_path(&self, path: &Path) -> String {
        let folder = paths::resolve(paths::parent(self.path()));
        let resolved = paths::resolve(path);
        let inside = resolved
            .strip_prefix(folder)
            .ok()
            .filter(|rest| !rest.as_os_str().is_empty());
        let text = inside.unwrap_or(path).display().to_string();
        text.trim_start_matches(r"\\?\")
            .replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Edits of one field count as one until [`Self::end_gesture`], and each is made to the file as it was
    /// before the first. So clearing a field and typing again loses neither its place nor its comment.
    pub fn apply(&mut self, edit: &Edit) {
        let goes_on = self.gesture.is_some() && self.gesture == edit.field();
        let start = self.undo.last().filter(|_| goes_on);
        let mut new = start.unwrap_or(&self.now).clone();
        if let Some((path, text)) = new.edited(edit) {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            new.files.insert(path, text.replace('\0', ""));
        }
        if goes_on {
            self.now = new;
            self.follow_source();
        } else if new != self.now {
            self.step_to(new);
            self.gesture = edit.field();
        }
    }

    fn step_to(&mut self, new: Snapshot) {
        self.undo.push(std::mem::replace(&mut self.now, new));
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO));
        self.redo.clear();
        self.gesture = None;
        self.follow_source();
    }

    pub fn end_gesture(&mut self) {
        if self.gesture.take().is_some() {
            self.undo.pop_if(|before| *before == self.now);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(before) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.now, before));
            self.follow_source();
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(after) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.now, after));
            self.follow_source();
        }
    }

    fn is_edited(&self, path: &Path) -> bool {
        self.now.files[path] != self.on_disk[path].text
    }

    pub fn is_saved(&self) -> bool {
        !self.on_disk.keys().any(|path| self.is_edited(path))
    }

    /// Takes up what another program has changed, as a step that can be undone, and returns those files.
    /// One that is edited here too is left for [`Self::settle_conflicts`]. One that is gone counts as unsaved.
    pub fn look_at_disk(&mut self) -> Vec<PathBuf> {
        let (mut new, mut loaded) = (self.now.clone(), Vec::new());
        self.conflicts.clear();
        for path in Vec::from_iter(self.on_disk.keys().cloned()) {
            let file = OnDisk::read(&path).ok();
            let Some(file) = file.filter(|file| *file != self.on_disk[&path]) else {
                continue;
            };
            if file.text != new.files[&path] && file != OnDisk::default() {
                if self.is_edited(&path) {
                    self.conflicts.insert(path, file);
                    continue;
                }
                new.files.insert(path.clone(), file.text.clone());
                loaded.push(path.clone());
            }
            self.on_disk.insert(path, file);
        }
        if !loaded.is_empty() {
            self.step_to(new);
        }
        loaded
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &Path> {
        self.conflicts.keys().map(PathBuf::as_path)
    }

    /// The version that is not kept stays one undo away.
    pub fn settle_conflicts(&mut self, keep_mine: bool) {
        let (mine, mut theirs) = (self.now.clone(), self.now.clone());
        for (path, file) in std::mem::take(&mut self.conflicts) {
            theirs.files.insert(path.clone(), file.text.clone());
            self.on_disk.insert(path, file);
        }
        let kept = keep_mine.then_some(mine.files);
        self.step_to(theirs);
        if let Some(files) = kept {
            let mut mine = self.now.clone();
            mine.files.extend(files);
            self.step_to(mine);
        }
    }

    /// Writes each file that was edited, whole or not at all, and none while one is in conflict.
    pub fn save(&mut self) -> Result<(), Problem> {
        self.end_gesture();
        self.look_at_disk();
        if let Some(path) = self.conflicts().next() {
            return Err(Problem::new(
                path.display(),
                "another program has changed this file, so nothing was saved",
                "Choose which version to keep.",
            ));
        }
        let mut edited = Vec::from_iter(self.on_disk.keys().cloned());
        edited.retain(|path| self.is_edited(path));
        // The texts first, so that the file never names one that is not there.
        edited.sort_by_key(|path| *path == self.now.path);
        for path in edited {
            OnDisk::read(&path)?;
            let file = self.on_disk.entry(path.clone()).or_default();
            file.replace(&path, &self.now.files[&path])?;
        }
        Ok(())
    }
}
