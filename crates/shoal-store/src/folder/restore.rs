//! Brings lost and damaged sessions back from a backup. What it replaces is set aside, not deleted.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_files::{disk, paths, read};
use shoal_session::ParticipantId;

use super::files::{CopyState, SessionFiles, differs};
use super::identity::timed_lines;
use super::layout::{EVENTS, HEADER, MARKER, SET_ASIDE, VOTES};
use super::{
    FolderLock, Header, Identity, Lists, MAX_FILE_BYTES, Marker, Store, StoredSession, Unreadable,
    folder_key, header, journal, read_versioned, recordings,
};

/// What a restore did.
#[derive(Debug, Default)]
pub struct Restoration {
    /// A sentence for each thing that was brought back.
    pub restored: Vec<String>,
    /// What could not be, or not wholly.
    pub problems: Vec<Problem>,
    /// People who have withdrawn, and are still in a folder that was restored from.
    pub warnings: Vec<Problem>,
    /// Sessions of other stations that were left where they are.
    pub of_others: usize,
}

impl Store {
    /// Makes a results folder anew for the study of `backup`, where it is gone or nothing in it
    /// says which study it was for.
    pub fn remake(folder: &Path, backup: &Store) -> Result<Self, Problem> {
        let marker = folder.join(MARKER);
        if let Err(Unreadable::Damaged(_)) = read_versioned::<Marker>(&marker) {
            let store = Self {
                folder: paths::absolute(folder),
                ..backup.clone()
            };
            if Self::exists(folder) {
                store.update_marker(&store.lock()?, |_| {})?;
            }
        }
        Self::create(folder, backup.study(), backup.mode())
    }

    /// Restores from each of `sources` that can be reached. Other stations' sessions come too from
    /// those that are in `wholly`, and into a folder that has none of its own. `others` are asked
    /// only who has withdrawn.
    pub fn restore(
        &self,
        sources: &[PathBuf],
        wholly: &[PathBuf],
        others: &[PathBuf],
    ) -> Result<Restoration, Problem> {
        let mut done = Restoration::default();
        let mut backups = Vec::new();
        for source in sources {
            match self
                .open_backup(source)
                .and_then(|one| Ok((one.lists()?, one)))
            {
                Ok(backup) => backups.push(backup),
                Err(problem) => done.problems.push(problem),
            }
        }
        let is_empty = self.session_folders()?.is_empty();
        // First, so that no backup brings back someone whom another knows to have withdrawn.
        self.restore_lists(&backups, &mut done)?;
        for other in others.iter().flat_map(|one| self.open_backup(one)?.lists()) {
            self.learn_lists(&other)?;
        }
        let mut of_others = HashSet::new();
        for (lists_there, backup) in &backups {
            let contents = self.backup_contents(&backup.folder, None)?;
            let (lists, here) = (self.lists()?, self.folders_by_key()?);
            let mut wanted: HashSet<_> = contents.lost.iter().collect();
            match is_empty || wholly.contains(&backup.folder) {
                true => wanted.extend(&contents.of_others),
                false => of_others.extend(contents.of_others.iter().map(|one| paths::name(one))),
            }
            for (key, copy) in sorted(backup.folders_by_key()?) {
                let Some(identity) = Identity::read(&copy) else {
                    continue;
                };
                if lists.has_withdrawn(&identity) {
                    let next_step = format!(
                        "Erase them with: shoal withdraw \"{}\" --session {}",
                        identity.participant, identity.token
                    );
                    done.warnings.push(Problem::new(
                        copy.display(),
                        "this participant has withdrawn, but is still here",
                        next_step,
                    ));
                }
                let own = here.get(&key).cloned();
                let own = own.or_else(|| self.headerless_copy_of(&copy, &identity.participant));
                let is_in_doubt =
                    own.is_none() && lists_there.has_withdrawn_id(&lists.id_of(&identity));
                if lists.hides(&identity)
                    || is_in_doubt
                    || (own.is_none() && !wanted.contains(&copy))
                {
                    continue;
                }
                let outcome = self.restore_session(&copy, own.as_deref(), &lists, &mut done);
                done.problems.extend(outcome.err());
            }
        }
        self.restore_recordings_and_ids(&backups, &mut done)?;
        done.of_others = of_others.len();
        Ok(done)
    }

    /// What sessions need besides their own folders.
    fn restore_recordings_and_ids(
        &self,
        backups: &[(Lists, Store)],
        done: &mut Restoration,
    ) -> Result<(), Problem> {
        let folders = self.session_folders()?.into_iter();
        let headers: Vec<Header> = folders
            .flat_map(|one| read_versioned(&one.join(HEADER)))
            .collect();
        let needed = recordings::needed(&headers);
        for (_, backup) in backups {
            for file in self.take_recordings(backup, &needed)? {
                done.restored.push(format!(
                    "Restored {} from {}.",
                    file.display(),
                    backup.folder.display()
                ));
            }
        }
        let (lock, lists, mut ids) = (self.lock()?, self.lists()?, 0);
        for header in headers
            .iter()
            .filter(|header| !lists.hides(&header.identity()))
        {
            for (_, backup) in backups {
                ids += usize::from(self.take_recruiter_id(backup, &header.session, &lock)?);
            }
        }
        if ids > 0 {
            done.restored.push(format!(
                "Restored the recruiter's id of {}.",
                count(ids, "session")
            ));
        }
        let next_step = "No backup has it either. Starting `shoal` stores it again, if the study still has the same file.";
        let lacking = self.recording_faults(&needed).into_iter();
        done.problems.extend(lacking.map(|fault| Problem {
            next_step: next_step.into(),
            ..fault
        }));
        Ok(())
    }

    fn restore_lists(
        &self,
        backups: &[(Lists, Store)],
        done: &mut Restoration,
    ) -> Result<(), Problem> {
        let lock = self.lock()?;
        for name in self.damaged_lists() {
            if backups
                .iter()
                .any(|(_, backup)| backup.folder.join(name).exists())
            {
                done.restored.push(self.set_list_aside(name, &lock)?);
            }
        }
        if self.lists()?.withdrawn_ids().is_empty() {
            // A bare id is taken over only where it can hide nobody.
            let mut unused = Vec::new();
            for (theirs, _) in backups {
                for id in theirs.bare_ids() {
                    if self.candidates(id)?.is_empty() {
                        unused.push(id);
                    }
                }
            }
            self.update_lists(&lock, |lists| {
                unused.iter().for_each(|id| lists.add_withdrawn_id(id))
            })?;
        }
        drop(lock);
        for (theirs, _) in backups {
            self.learn_lists(theirs)?;
        }
        self.erase_withdrawn(&self.lists()?, &self.lock()?)
    }

    /// Makes room for a sound copy of a damaged list, and says so.
    pub(super) fn set_list_aside(&self, name: &str, _: &FolderLock) -> Result<String, Problem> {
        let aside = self.new_aside_folder("lists")?;
        disk::rename(&self.folder.join(name), &aside.join(name))
            .map_err(|error| Problem::io(&aside, "write to this folder", &error))?;
        Ok(format!(
            "Restored {name}. The damaged one is in {}.",
            aside.display()
        ))
    }

    /// The folder here that has lost its header, and whose lines do not contradict the copy's.
    fn headerless_copy_of(&self, copy: &Path, id: &ParticipantId) -> Option<PathBuf> {
        let folder = self.sessions_folder().join(id.as_str());
        let is_it = folder.is_dir()
            && folder_key(&folder) == id.key()
            && Identity::read(&folder).is_none()
            && {
                let lines = timed_lines(&folder);
                lines.is_empty() || !lines.is_disjoint(&timed_lines(copy))
            };
        is_it.then_some(folder)
    }

    fn restore_session(
        &self,
        copy: &Path,
        own: Option<&Path>,
        lists: &Lists,
        done: &mut Restoration,
    ) -> Result<(), Problem> {
        let read =
            |folder: &Path| StoredSession::read(folder).and_then(|one| Ok((one.files()?, one)));
        let sound_own = own.and_then(|own| read(own).ok());
        let compared = match &sound_own {
            Some((files, _)) => files.compare(copy)?,
            None => Vec::new(),
        };
        let file_that_is = |wanted| compared.iter().find(|(.., state)| *state == wanted);
        if sound_own.is_some() && file_that_is(CopyState::Ahead).is_none() {
            return Ok(());
        }
        let (mut files, backed_up) = match read(copy) {
            Ok(copy) => copy,
            Err(_) if sound_own.is_some() => return Ok(()),
            Err(problem) => {
                let next_step = "This copy is damaged, so nothing was restored from it.".into();
                return Err(Problem {
                    next_step,
                    ..problem
                });
            }
        };
        if let Some((path, ..)) = file_that_is(CopyState::Different) {
            return Err(differs(path));
        }
        let identity = backed_up.header.identity();
        let (id, source) = (lists.id_of(&identity), copy.display());
        let lock = self.lock()?;
        let claim = self.claim_id(&identity.participant, &lock)?;
        let mut sentence = String::new();
        match own {
            None => drop(self.put(&files, None, false, &lock)?),
            Some(own) => {
                let unusable = keep_later_lines(&mut files, &backed_up, own);
                if let Some(aside) = self.replace(own, &files, &lock)? {
                    let aside = aside.display();
                    sentence = format!(" What it replaced is in {aside}.");
                    if unusable > 0 {
                        let lines = count(unusable, "later line");
                        let cause = format!(
                            "the backup lacks {lines} of {id} that cannot be read here either"
                        );
                        done.problems.push(Problem::new(
                            aside,
                            cause,
                            "They are kept in this folder, and are not counted.",
                        ));
                    }
                }
            }
        }
        drop((lock, claim));
        done.restored
            .push(format!("Restored {id} from {source}.{sentence}"));
        Ok(())
    }

    /// Returns where the old files went, unless they held nothing that the new ones lack.
    fn replace(
        &self,
        folder: &Path,
        files: &SessionFiles,
        lock: &FolderLock,
    ) -> Result<Option<PathBuf>, Problem> {
        let found = files.compare(folder)?;
        let is_replaced =
            |state: &CopyState| matches!(state, CopyState::Ahead | CopyState::Different);
        let mut aside = None;
        for (path, bytes, _) in found.iter().filter(|(.., state)| is_replaced(state)) {
            let aside = match &aside {
                Some(aside) => aside,
                None => aside.insert(self.new_aside_folder(&paths::name(folder))?),
            };
            let write = |path: &Path, bytes: &[u8]| {
                disk::write_atomically(path, bytes)
                    .map_err(|error| Problem::io(path, "write the file", &error))
            };
            // With a sound header beside it, a withdrawal finds it.
            write(&aside.join(HEADER), &files.contents[HEADER])?;
            write(
                &aside.join(paths::name(path) + ".damaged"),
                &read::bytes(path, MAX_FILE_BYTES)?,
            )?;
            write(path, bytes)?;
        }
        self.put(files, Some(folder), false, lock)?;
        Ok(aside)
    }

    fn new_aside_folder(&self, name: &str) -> Result<PathBuf, Problem> {
        let all = self.folder.join(SET_ASIDE);
        let mut numbered = (1..).map(|number| all.join(format!("{name} {number}")));
        let folder = numbered.find(|folder| !folder.exists()).unwrap_or_default();
        fs::create_dir_all(&folder)
            .map_err(|error| Problem::io(&folder, "make this folder", &error))?;
        Ok(folder)
    }
}

fn sorted(folders: impl IntoIterator<Item = (String, PathBuf)>) -> Vec<(String, PathBuf)> {
    let mut folders: Vec<_> = folders.into_iter().collect();
    folders.sort_by(|a, b| a.1.cmp(&b.1));
    folders
}

/// Adds the intact lines of `own` that came after the backup was made. Returns how many others did.
fn keep_later_lines(files: &mut SessionFiles, backed_up: &StoredSession, own: &Path) -> usize {
    let (mut unusable, read_row) = (0, backed_up.row_reader());
    for name in [VOTES, EVENTS] {
        let text = read::text(&own.join(name), MAX_FILE_BYTES).unwrap_or_default();
        let lines = text
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty());
        let copied = String::from_utf8_lossy(&files.contents[name]).into_owned();
        let known: HashSet<_> = copied.lines().collect();
        // Lines may have been added or removed before them, so they are found by the backup's last.
        let lines: Vec<_> = lines.collect();
        let last_known = lines
            .iter()
            .rposition(|line| Some(*line) == copied.lines().last());
        let start = last_known.map_or(known.len(), |last| last + 1);
        let mut is_unbroken = true;
        for (place, line) in lines.iter().enumerate() {
            let index = files.line_count(name);
            let owner =
                journal::parse_vote_line(1, line).and_then(|cells| cells.into_iter().next());
            if known.contains(line)
                || owner.is_some_and(|id| id != files.identity.participant.as_str())
            {
                continue;
            }
            // Before the start, a line counts only if it proves to be the next: that last may be gone.
            let is_early = place < start;
            let is_next = match name {
                VOTES => journal::parse_vote_line(index, line).is_some_and(|cells| {
                    !is_early || read_row(index.saturating_sub(1), &cells).is_some()
                }),
                _ => header::parse_event(&files.identity.token, is_early, index, line).is_some(),
            };
            if is_early && !is_next {
                continue;
            }
            is_unbroken &= is_next;
            match is_unbroken {
                true => files.push(name, &format!("{line}\n")),
                false => unusable += 1,
            }
        }
    }
    unusable
}
