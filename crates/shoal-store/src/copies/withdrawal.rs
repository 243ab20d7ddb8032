//! Erases a participant from every copy, and says truly what is left of them.

use std::path::PathBuf;

use shoal_base::problem::Step;
use shoal_base::{Problem, Remedy};
use shoal_files::paths;
use shoal_session::SessionStatus;

use super::outputs::OutputEraser;
use super::sweep::Sweep;
use super::{Copies, Erasure, Withdrawal};
use crate::folder::traces::Marks;
use crate::folder::{Header, Person, Store};

impl Copies {
    /// Once this has begun, it is finished by whichever program opens the results next.
    pub fn withdraw(&self, withdrawal: &Withdrawal) -> Result<Erasure, Problem> {
        let (store, person, id) = (&self.store, &withdrawal.person, &withdrawal.id);
        if let Some(identity) = person.identity()
            && store.is_running(&person.shown)
            && !store.folders_of(|found| *found == identity)?.is_empty()
        {
            store.claim_id(&person.shown, &store.lock()?)?;
        }
        let folder = (withdrawal.session.as_ref()).and_then(|session| session.folder.as_ref());
        let jatos_result = folder.and_then(|folder| Header::read(folder)?.jatos_result);
        store.begin_erasure(person)?;
        let _turn = store.wait_to_erase()?;
        // Again, since whoever had the turn before may have ended it.
        store.begin_erasure(person)?;
        let same_recruit =
            (person.token.iter()).flat_map(|token| store.with_same_recruiter_id(token));
        let kept = same_recruit.filter(|session| session.status() != SessionStatus::Abandoned);
        let kept = Vec::from_iter(kept.map(|session| {
            let other = &session.id;
            Problem::new(
                session.folder.display(),
                format!("this session has the same recruiter's id as {id}, and was left alone"),
                format!(
                    "If the person has asked to be erased, also run: shoal withdraw \"{other}\""
                ),
            )
        }));
        let (mut erasure, untouched) = self.carry_out(withdrawal);
        erasure.warnings.extend(kept);
        erasure.warnings.extend(jatos_result.map(|result| {
            Problem::new(
                "JATOS",
                format!("the server, and each file that you have exported from it, may still hold {id}"),
                format!("Export the results from JATOS and import them once more, which does not bring this person back. Shoal then lists each result to delete in JATOS, from result ID {result} on. Then delete the exported files."),
            )
        }));
        let others = self.carry_out_all_but(Some(person));
        erasure.done.extend(others.done);
        erasure.warnings.extend(others.remaining);
        erasure.warnings.extend(others.warnings);
        let sentence =
            |folder: &PathBuf| format!("Nothing of {id} is left in {}.", folder.display());
        erasure.done.splice(..0, untouched.iter().map(sentence));
        Ok(erasure)
    }

    /// Begins the erasure of each withdrawn person who is here again, as when an old copy of the
    /// results has been put back.
    pub(super) fn notice_the_withdrawn(&self) -> Result<(), Problem> {
        let lists = self.store.lists();
        let held = lists.and_then(|lists| self.store.still_held(&lists));
        // A list that cannot be read is told of by whatever needs it.
        (held.into_iter().flatten())
            .try_for_each(|identity| self.store.begin_erasure(&identity.into()))
    }

    /// Goes on with each erasure that a crash, a full disk or a missing drive has cut short.
    pub fn finish_erasures(&self) -> Erasure {
        let (failure, mut all) = (self.notice_the_withdrawn().err(), Erasure::default());
        if !self.store.unfinished_erasures().is_empty() {
            match self.store.wait_to_erase() {
                Ok(_turn) => all = self.carry_out_all_but(None),
                Err(problem) => all.remaining.push(problem),
            }
        }
        all.remaining.splice(..0, failure);
        all
    }

    fn carry_out_all_but(&self, done: Option<&Person>) -> Erasure {
        let (mut all, mut people) = (Erasure::default(), self.store.unfinished_erasures());
        people.retain(|person| Some(person) != done);
        for person in people {
            let withdrawal = self.withdrawal_of(person);
            let ((erasure, _), id) = (self.carry_out(&withdrawal), &withdrawal.id);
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

    /// Also returns the folders that had nothing of them.
    fn carry_out(&self, withdrawal: &Withdrawal) -> (Erasure, Vec<PathBuf>) {
        let (id, person, reach) = (&withdrawal.id, &withdrawal.person, &withdrawal.reach);
        let (store, mut erasure) = (&self.store, Erasure::default());
        // If this fails for want of room, so does the writing of the list, which is told.
        let _ = self.recall_backups();
        let may_remain = |problem: Problem| Problem {
            cause: format!("{id} may still be in this backup: {}", problem.cause).into(),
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
        let outputs = OutputEraser::new(store, &copies, withdrawal);
        let mut sweep = Sweep {
            marks: Marks::new(person, id, all(), outputs.known_contents()),
            searched: all().map(|store| store.folder().to_owned()).collect(),
            untouched: Vec::new(),
            outputs,
            erasure,
        };
        let failure = sweep.results_folder(store).err();
        sweep.erasure.remaining.extend(failure);
        for copy in &copies {
            let failure = sweep.results_folder(copy).err();
            sweep.erasure.remaining.extend(failure.map(may_remain));
        }
        sweep
            .outputs
            .erase_recorded(&sweep.marks, &mut sweep.erasure);
        all().for_each(|store| sweep.beside(store.folder()));
        let file = (self.experiment.as_ref()).and_then(|experiment| experiment.path.as_deref());
        for folder in store.study_folders(file.map(paths::parent)) {
            sweep.study_folder(folder);
        }
        sweep.beside_outputs();
        let mut erasure = sweep.erasure;
        sweep.outputs.warn_of_the_unreachable(&mut erasure);
        for Problem {
            place,
            cause,
            next_step,
        } in reach.doubts.iter().cloned()
        {
            let cause = format!("{id} may be in a place that is no longer known, since {cause}");
            erasure
                .remaining
                .push(Problem::new(place, cause, next_step));
        }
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
                Remedy::from("Run `shoal backup` on that computer, which erases them.")
                    .then(Step::ForgetStation(place.clone())),
            )
        }));
        if erasure.remaining.is_empty() {
            let mut unfinished = all()
                .rev()
                .filter(|store| store.unfinished_erasures().contains(person));
            let ended = unfinished.try_for_each(|store| store.end_erasure(person));
            erasure.remaining.extend(ended.err());
        }
        (erasure, sweep.untouched)
    }
}
