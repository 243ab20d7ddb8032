//! Erases a participant from every copy, and says truly what is left of them.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths::{self, resolve};

use super::outputs::OutputEraser;
use super::{Copies, Erasure, Withdrawal};
use crate::folder::layout::VOTES;
use crate::folder::namesakes::{left_alone, maybe_withdrawn};
use crate::folder::traces::{Marks, Reason, Traces};
use crate::folder::{Outputs, Person, Store, erase_session, exports_folder};

/// A study may lie in a large folder, such as a home, of which only the top is searched.
const MAX_NEARBY_ENTRIES: usize = 5_000;

impl Copies {
    /// Once this has begun, it is finished by whichever program opens the results next.
    pub fn withdraw(&self, withdrawal: &Withdrawal) -> Result<Erasure, Problem> {
        let (store, person) = (&self.store, &withdrawal.person);
        if let Some(identity) = person
            .identity()
            .filter(|_| store.is_running(&person.shown))
            && !store.folders_of(|found| *found == identity)?.is_empty()
        {
            store.claim_id(&person.shown, &store.lock()?)?;
        }
        store.begin_erasure(person)?;
        let _turn = store.wait_to_erase()?;
        // Again, since whoever had the turn before may have ended it.
        store.begin_erasure(person)?;
        Ok(self.carry_out(withdrawal))
    }

    /// Goes on with each erasure that a crash, a full disk or a missing drive has cut short.
    pub fn finish_erasures(&self) -> Erasure {
        let (store, mut all) = (&self.store, Erasure::default());
        // An old copy of the results may have been put back over them.
        for identity in store
            .lists()
            .iter()
            .flat_map(|lists| store.still_held(lists))
            .flatten()
        {
            all.remaining
                .extend(store.begin_erasure(&identity.into()).err());
        }
        if store.unfinished_erasures().is_empty() {
            return all;
        }
        let _turn = match store.try_to_erase() {
            Ok(Some(turn)) => turn,
            Ok(None) => return all,
            Err(problem) => {
                all.remaining.push(problem);
                return all;
            }
        };
        for person in store.unfinished_erasures() {
            let withdrawal = self.withdrawal_of(person);
            let (mut erasure, id) = (self.carry_out(&withdrawal), &withdrawal.id);
            erasure
                .done
                .retain(|sentence| !sentence.starts_with(NOTHING));
            if erasure.remaining.is_empty() {
                all.done
                    .push(format!("{id} has withdrawn, and is now erased."));
                all.warnings.extend(erasure.warnings);
            } else if !erasure.done.is_empty() {
                all.done
                    .push(format!("{id} has withdrawn, and is not wholly erased yet."));
            }
            all.done.extend(erasure.done);
            all.remaining.extend(erasure.remaining);
            all.uncleared.extend(erasure.uncleared);
        }
        all
    }

    /// Takes over a copy's lists, and begins to erase whoever has withdrawn there and has been here.
    pub(super) fn learn_from(&self, copy: &Store) -> Result<(), Problem> {
        let (store, station) = (&self.store, self.store.station());
        let (before, (mut records, _)) = (store.lists()?, copy.station_records());
        let mut lists = before.clone();
        lists.learn_from(&copy.lists()?);
        records.retain(|record| record.is_of(&station));
        self.recall_backups_from(copy)?;
        // The results may have come from there in the middle of an erasure.
        let unfinished = copy.unfinished_erasures();
        let outputs = if lists == before {
            Outputs::default()
        } else {
            Outputs::of(store, &[])
        };
        for identity in lists.withdrawn_sessions() {
            let person = Person::from(identity.clone());
            let is_exported = || outputs.records.iter().any(|record| record.holds(&person));
            if unfinished.contains(&person)
                || records
                    .iter()
                    .any(|record| record.sessions.contains(&identity.key()))
                || (!before.has_withdrawn(identity) && is_exported())
            {
                store.begin_erasure(&person)?;
            }
        }
        // A results folder on a full or read-only drive can still be backed up.
        if lists != before {
            store.update_lists(&store.lock()?, |ours| ours.learn_from(&lists))?;
        }
        Ok(())
    }

    fn carry_out(&self, withdrawal: &Withdrawal) -> Erasure {
        let (
            store,
            Withdrawal {
                id, person, reach, ..
            },
        ) = (&self.store, withdrawal);
        let mut erasure = Erasure::default();
        // If this fails for want of room, so does the writing of the list, which is told.
        let _ = self.recall_backups();
        let may_remain = |problem: Problem| Problem {
            cause: format!("{id} may still be in this backup: {}", problem.cause),
            ..problem
        };
        let mut copies = Vec::new();
        for folder in &reach.folders {
            match store.open_copy(folder) {
                Ok(copy) => copies.push(copy),
                Err(problem) => erasure.remaining.push(may_remain(problem)),
            }
        }
        let all = || [store].into_iter().chain(&copies);
        let mut outputs = OutputEraser::new(store, &copies, withdrawal);
        let marks = Marks::new(person, id, all(), outputs.known_contents());
        let mut searched: Vec<_> = all().map(|store| store.folder().to_owned()).collect();
        for (index, folder) in all().enumerate() {
            let erased = erase_in(folder, &marks, &searched, &mut outputs, &mut erasure);
            erasure.remaining.extend(erased.err().map(|problem| {
                if index == 0 {
                    problem
                } else {
                    may_remain(problem)
                }
            }));
        }
        outputs.erase_recorded(&marks, &mut erasure);
        for place in all().flat_map(|store| beside(store.folder())) {
            if searched.iter().all(|done| resolve(done) != resolve(&place)) {
                let traces = marks.search(&place, &searched, usize::MAX);
                settle(traces, &marks, &mut outputs, &mut erasure, |_| Some(true));
                searched.push(place);
            }
        }
        let studies = self
            .experiment
            .iter()
            .flat_map(|experiment| &experiment.path);
        let studies = studies.map(|file| paths::parent(file).to_owned());
        for folder in paths::distinct(studies.chain(store.study_folder())) {
            let mut traces = marks.search(&folder, &searched, MAX_NEARBY_ENTRIES);
            // Among the user's own files, Shoal deletes only what a killed export of these people left.
            traces
                .temporary
                .retain(|file| marks.why_file_may_hold_them(file).is_some());
            traces
                .files
                .retain(|(file, _)| searched.iter().all(|done| resolve(done) != resolve(file)));
            settle(
                traces,
                &marks,
                &mut outputs,
                &mut erasure,
                Reason::is_certain,
            );
            searched.push(folder);
        }
        outputs.warn_of_the_unreachable(&mut erasure);
        erasure
            .remaining
            .extend(reach.doubts.iter().map(|doubt| Problem {
                cause: format!(
                    "{id} may be in a place that is no longer known, since {}",
                    doubt.cause
                ),
                ..doubt.clone()
            }));
        // Only now may other stations hear that this one is rid of them.
        if let Some(identity) = person.identity().filter(|_| erasure.remaining.is_empty()) {
            let freed: Vec<_> = all().map(Store::station).collect();
            let told = all().try_for_each(|copy| copy.note_erased_at(&freed, &identity.key()));
            erasure.remaining.extend(told.err());
        }
        erasure.remaining.extend(reach.remote.iter().map(|place| {
            Problem::new(
                place,
                format!("{id} may still be at this station"),
                format!("Run `shoal backup` on that computer, which erases them. If it is gone for good, run here: shoal backup --forget \"{place}\""),
            )
        }));
        if erasure.remaining.is_empty() {
            erasure.remaining.extend(store.end_erasure(person).err());
        }
        erasure
    }
}

const NOTHING: &str = "Nothing of";

/// `all` are the folders of this withdrawal, the results first. They may lie inside each other.
fn erase_in(
    store: &Store,
    marks: &Marks,
    all: &[PathBuf],
    outputs: &mut OutputEraser<'_>,
    erasure: &mut Erasure,
) -> Result<(), Problem> {
    let (id, identity, before) = (&marks.id, marks.person.identity(), erasure.remaining.len());
    let is_copy = store.folder() != all[0];
    let lock = store.lock()?;
    let (mut claim, mut found) = (None, Vec::new());
    if let Some(identity) = &identity {
        let sessions = store.folders_of(|found| found.key() == identity.key())?;
        found.extend(sessions.into_iter().map(|(folder, _)| folder));
        // A namesake's running session is no obstacle.
        claim = (!found.is_empty())
            .then(|| store.claim_id(&identity.participant, &lock))
            .transpose()?;
        store.begin_erasure(&marks.person)?;
        store.erase(identity, &lock)?;
    }
    let mut others = all.to_vec();
    others.retain(|folder| resolve(folder) != resolve(store.folder()));
    let mut traces = marks.search(store.folder(), &others, usize::MAX);
    if !is_copy && identity.is_none() {
        traces.sessions.extend(store.unidentified_folder(id)?);
    }
    for folder in std::mem::take(&mut traces.sessions) {
        erasure
            .remaining
            .extend(erase_session(&folder, &marks.person).err());
        if folder.exists() {
            traces
                .files
                .extend(marks.search(&folder, &others, usize::MAX).files);
        }
        found.push(folder);
    }
    // While the lock is held, no other program is writing these.
    for file in std::mem::take(&mut traces.temporary) {
        erasure.remove(&file);
    }
    // Last, since the deleting may have made the room for it.
    let lists = store.update_lists(&lock, |_| {})?;
    drop((lock, claim));
    // The results' own record stands for all that is left anywhere.
    if is_copy && identity.is_some() {
        store.end_erasure(&marks.person)?;
    }
    for (folder, namesake) in std::mem::take(&mut traces.namesakes) {
        match identity.is_none() && lists.id_of(&namesake).key() == id.key() {
            true => erasure
                .remaining
                .push(maybe_withdrawn(&folder, &namesake, id, &all[0])),
            false => erasure.warnings.push(left_alone(&folder, &namesake)),
        }
    }
    settle(traces, marks, outputs, erasure, |_| Some(true));
    let (place, has_found) = (
        store.folder().display(),
        found.iter().any(|folder| !folder.join(VOTES).exists()),
    );
    erasure
        .done
        .extend(match (erasure.remaining.len() == before, has_found) {
            (true, true) => Some(format!("Erased {id} from {place}.")),
            (true, false) => Some(format!("{NOTHING} {id} is left in {place}.")),
            (false, true) => Some(format!(
                "Deleted the session of {id} in {place}, but more may be left there."
            )),
            (false, false) => None,
        });
    Ok(())
}

/// Shoal's own exports folder, and copies such as `NAME - Copy` and `NAME.zip`.
fn beside(results: &Path) -> Vec<PathBuf> {
    let results = paths::absolute(results);
    let is_copy = |path: &PathBuf| {
        let name = paths::name(path);
        let rest = name.strip_prefix(&paths::name(&results));
        rest.is_some_and(|rest| rest.starts_with([' ', '.', '(']))
            || *path == exports_folder(&results)
    };
    paths::entries(paths::parent(&results))
        .into_iter()
        .filter(is_copy)
        .collect()
}

/// Deletes what is Shoal's to delete of a search's finds, and names the rest. `weigh` says whether a
/// reason keeps the erasure from being complete, is only worth a warning, or says nothing.
fn settle(
    traces: Traces,
    marks: &Marks,
    outputs: &mut OutputEraser<'_>,
    erasure: &mut Erasure,
    weigh: fn(&Reason) -> Option<bool>,
) {
    for file in &traces.temporary {
        erasure.remove(file);
    }
    let sessions = traces
        .sessions
        .into_iter()
        .map(|folder| (folder, Reason::Session));
    for (path, reason) in traces.files.into_iter().chain(sessions) {
        if outputs.has_handled(&path) {
            continue;
        } else if let Reason::UnchangedOutput = reason {
            outputs.erase_at(&path, marks, erasure);
            continue;
        } else if reason.is_certain() != Some(true) && outputs.is_known_to_be_free(&path) {
            continue;
        }
        let problem = Problem::new(
            path.display(),
            format!("{} may still be in here: {reason}", marks.id),
            "Look at it. Then delete it, take them out of it, or move it away if it is not about them.",
        );
        match weigh(&reason) {
            Some(true) => erasure.remaining.push(problem),
            Some(false) => erasure.warnings.push(problem),
            None => {}
        }
    }
}
