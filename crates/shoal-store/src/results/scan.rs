//! Sorts what some folders hold into sessions, copies of them, and what cannot be used.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use shoal_base::{Problem, Remedy};
use shoal_files::paths;
use shoal_session::{ParticipantId, Vote};

use crate::folder::namesakes::{maybe_withdrawn, two_people, withdraw_command};
use crate::folder::{Identity, Lists, Mode, Store, StoredSession, folder_key, layout, timed_lines};

/// Everything found in some folders.
#[derive(Default)]
pub(super) struct Scan {
    /// The fullest copy of each session, by id.
    pub(super) sessions: Vec<StoredSession>,
    /// Those of all the folders together.
    pub(super) lists: Lists,
    /// Left out, with no vote lost by it.
    pub(super) passed_over: Vec<Problem>,
    /// Left out, and their votes are nowhere else.
    pub(super) refusals: Vec<Problem>,
    /// Ids that may name two people.
    pub(super) clashes: Vec<Problem>,
}

impl Scan {
    pub(super) fn of(stores: &[Store]) -> Result<Self, Problem> {
        let mut scan = Self::default();
        let own_lists: Vec<_> = stores.iter().map(Store::lists).collect::<Result<_, _>>()?;
        own_lists.iter().for_each(|own| scan.lists.learn_from(own));
        let (mut fullest, mut unreadable) = (BTreeMap::new(), Vec::new());
        for (store, own) in stores.iter().zip(&own_lists) {
            let folders = store.session_folders()?;
            let read = |folder: &PathBuf| StoredSession::read(folder);
            let sessions: Vec<_> = folders.par_iter().map(read).collect();
            for (folder, session) in folders.into_iter().zip(sessions) {
                let identity = match &session {
                    Ok(session) => Some(session.header.identity()),
                    Err(_) => Identity::read(&folder),
                };
                if scan.leaves_out(&folder, identity.as_ref(), store, own) {
                    continue;
                }
                match session {
                    Ok(session) => scan
                        .refusals
                        .extend(merge(&mut fullest, session, store).err()),
                    Err(problem) => unreadable.push((folder, identity, problem)),
                }
            }
        }
        for (folder, identity, problem) in unreadable {
            match stand_in(&folder, identity.as_ref(), &fullest) {
                Some(copy) => scan.passed_over.push(problem.instead(format!(
                    "The copy in {} is used instead.",
                    copy.folder.display()
                ))),
                None => scan.refusals.push(problem),
            }
        }
        scan.sessions = fullest.into_values().collect();
        scan.give_ids(stores, &own_lists);
        // Tables that are read beside the folders are checked against the bare ids too.
        for id in own_lists.iter().flat_map(Lists::bare_ids) {
            scan.lists.add_withdrawn_id(id);
        }
        Ok(scan)
    }

    /// True for someone who has withdrawn, and for a folder that is no session.
    fn leaves_out(
        &mut self,
        folder: &Path,
        identity: Option<&Identity>,
        store: &Store,
        own: &Lists,
    ) -> bool {
        let name = paths::name(folder);
        let left_out =
            |cause: &str, next_step: Remedy| Problem::new(folder.display(), cause, next_step);
        let withdrawn = "this participant has withdrawn, so the session is left out";
        let problem = match (identity, ParticipantId::new(&name)) {
            (Some(identity), _) if self.lists.has_withdrawn(identity) => left_out(
                withdrawn,
                format!("Erase it with: {}", withdraw_command(folder, identity)).into(),
            ),
            (Some(identity), _) if own.has_withdrawn_id(&self.lists.id_of(identity)) => {
                let id = self.lists.id_of(identity);
                let doubt = maybe_withdrawn(folder, identity, &id, store.folder());
                left_out(&format!("{}. It is left out", doubt.cause), doubt.next_step)
            }
            (Some(_), _) => return false,
            (None, id) if !layout::holds_session_data(folder) => {
                let looks_like_an_id =
                    name.ends_with(|c: char| c.is_ascii_digit()) && !name.contains(' ');
                if id.is_err()
                    || !looks_like_an_id
                    || own.id_keys().any(|key| key == folder_key(folder))
                {
                    return true;
                }
                let next_step = Remedy::restore(", or delete the folder if it never held one.");
                left_out("this folder holds no session", next_step)
            }
            (None, Ok(id)) if own.has_withdrawn_id(&id) => {
                let results = store.folder().display();
                let command = format!("shoal withdraw \"{id}\" --results \"{results}\"");
                left_out(withdrawn, format!("Erase it with: {command}").into())
            }
            (None, _) => return false,
        };
        self.passed_over.push(problem);
        true
    }

    /// Applies the renumberings, and finds the ids that still name two people.
    fn give_ids(&mut self, stores: &[Store], own_lists: &[Lists]) {
        for session in &mut self.sessions {
            let identity = session.header.identity();
            session.id = self.lists.id_of(&identity);
            session.why_excluded = self.lists.why_excluded(&identity).map(str::to_owned);
        }
        self.sessions
            .sort_by_cached_key(|session| (session.id.key(), session.folder.clone()));
        if stores.iter().all(|store| store.mode() == Mode::Simulated) {
            return self.tell_pilots_apart(own_lists);
        }
        for [first, second] in self.sessions.array_windows() {
            if first.id.key() == second.id.key() {
                self.clashes
                    .push(two_people(&second.id, &second.folder, &first.folder));
            }
        }
        for session in &self.sessions {
            let mut lists = stores.iter().zip(own_lists);
            if let Some((store, _)) = lists.find(|(_, own)| own.has_withdrawn_id(&session.id)) {
                let identity = session.header.identity();
                let doubt =
                    maybe_withdrawn(&session.folder, &identity, &session.id, store.folder());
                self.clashes.push(doubt);
            }
        }
    }

    /// Every pilot numbers its participants from 1, and nobody needs to be asked about them.
    fn tell_pilots_apart(&mut self, own_lists: &[Lists]) {
        let bare_ids = own_lists.iter().flat_map(Lists::bare_ids);
        let mut taken: HashSet<_> = bare_ids.map(ParticipantId::key).collect();
        let (mut answers, mut twins) = (HashSet::new(), Vec::new());
        let answer = |vote: &Vote| {
            (
                vote.choice.clone(),
                vote.rating.map(f64::to_bits),
                vote.preference,
                vote.answer,
            )
        };
        for session in &mut self.sessions {
            let votes = session.votes.iter().map(|vote| (vote.seed, answer(vote)));
            if session.answered() > 0
                && !answers.insert((session.id.key(), votes.collect::<Vec<_>>()))
            {
                twins.push(session.folder.clone());
            }
            let numbered = (2..1_000)
                .flat_map(|number| ParticipantId::new(&format!("{}-{number}", session.id)));
            let mut ids = [session.id.clone()].into_iter().chain(numbered);
            let free = ids.find(|id| taken.insert(id.key()));
            session.id = free.unwrap_or(session.id.clone());
        }
        // A few short sessions can agree by chance.
        if let Some(twin) = twins.first()
            && 4 * twins.len() >= self.sessions.len()
        {
            self.passed_over.push(Problem::new(
                twin.display(),
                format!("{} gave exactly the answers of another pilot's", shoal_base::text::count(twins.len(), "simulated participant")),
                "If the pilots had one --seed, they repeat each other, and pooling them overstates the evidence. Give each its own.",
            ));
        }
    }
}

/// The complete session of which the unreadable `folder` is a damaged copy.
fn stand_in<'a>(
    folder: &Path,
    identity: Option<&Identity>,
    fullest: &'a BTreeMap<String, StoredSession>,
) -> Option<&'a StoredSession> {
    let copy = match identity {
        Some(identity) => fullest.get(&identity.key()),
        None => {
            let (lines, name) = (timed_lines(folder), folder_key(folder));
            let mut named = fullest
                .values()
                .filter(|session| name.contains(&session.header.participant.key()));
            named.find(|session| !lines.is_disjoint(&timed_lines(&session.folder)))
        }
    };
    copy.filter(|copy| copy.answered() == copy.header.trials.len() && !copy.is_open())
}

fn merge(
    fullest: &mut BTreeMap<String, StoredSession>,
    session: StoredSession,
    store: &Store,
) -> Result<(), Problem> {
    let header = &session.header;
    if (header.study.as_str(), header.mode) != (store.study(), store.mode()) {
        let cause = format!(
            "this is {} of the study `{}`, in a folder for {} of `{}`",
            header.mode.describe(),
            header.study,
            store.mode().describe(),
            store.study()
        );
        let next_step = "Move it back to the folder it came from.";
        return Err(Problem::new(session.folder.display(), cause, next_step));
    }
    let key = header.identity().key();
    let is_better = match fullest.get(&key) {
        None => true,
        Some(known) => match known.contents().compare(&session.contents()) {
            Ok(lacking) if lacking.first != lacking.second => lacking.first,
            Ok(lacking) if !lacking.first => session.faults.len() < known.faults.len(),
            // The one with more votes has lost events, which its faults tell.
            Ok(_)
                if known.votes.len() != session.votes.len()
                    && known.gap_warning().or(session.gap_warning()).is_none() =>
            {
                session.votes.len() > known.votes.len()
            }
            _ => {
                let other = known.folder.display();
                return Err(Problem::new(
                    session.folder.display(),
                    format!("this and {other} are one session, but they disagree"),
                    "One was edited, or both were resumed. Compare them, and move the wrong one away.",
                ));
            }
        },
    };
    if is_better {
        fullest.insert(key, session);
    }
    Ok(())
}
