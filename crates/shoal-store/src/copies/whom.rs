//! Who is meant by a withdrawal.

use std::collections::HashSet;
use std::path::PathBuf;

use shoal_base::Problem;
use shoal_session::ParticipantId;

use super::{Copies, Reach};
use crate::folder::namesakes::choose;
use crate::folder::{Candidate, Depth, Identity, Inventory, Person, Token};
use crate::reconcile::Difference;

/// One person, and where they are to be erased.
#[derive(Clone, Debug)]
pub struct Withdrawal {
    /// The id that they go by.
    pub id: ParticipantId,
    pub person: Person,
    /// None when no header tells which session was theirs.
    pub session: Option<Candidate>,
    pub(super) reach: Reach,
}

impl Withdrawal {
    /// Every folder besides the results that may have a copy.
    pub fn copies(&self) -> &[PathBuf] {
        &self.reach.folders
    }
}

impl Copies {
    /// Finds who is meant by `id`, changing nothing.
    pub fn prepare_withdrawal(
        &self,
        id: &ParticipantId,
        token: Option<&Token>,
    ) -> Result<Withdrawal, Problem> {
        let store = &self.store;
        let mut candidates = store.candidates(id)?;
        let headerless = store.unidentified_folder(id)?;
        if let Some(folder) = headerless.as_ref().filter(|_| candidates.is_empty()) {
            let copies = self.reachable_copies();
            let mut all = [store].into_iter().chain(&copies);
            let identity = all.find_map(|store| store.identify(folder, id));
            candidates.extend(identity.map(|identity| Candidate {
                identity,
                folder: Some(folder.clone()),
            }));
        }
        let is_known_here =
            !candidates.is_empty() || headerless.is_some() || store.lists()?.has_withdrawn_id(id);
        // A shared backup may hold a namesake, so it is asked only about someone unknown here.
        if !is_known_here || token.is_some() {
            for copy in self.reachable_copies() {
                candidates.extend(copy.candidates(id)?);
            }
            let mut met = HashSet::new();
            candidates.retain(|candidate| met.insert(candidate.identity.key()));
        }
        let Some(session) = choose(id, token, candidates)? else {
            if is_known_here && token.is_none() {
                let shown = id.clone();
                return Ok(self.withdrawal_of(Person { shown, token: None }));
            }
            return Err((self.damaged_moves()).unwrap_or_else(|| store.unknown_participant(id)));
        };
        if let Some(copy) = &session.folder
            && !is_known_here
            && token.is_none()
            && !self.has_collected(&session.identity)
        {
            return Err(Problem::new(
                format!("participant {id}"),
                format!(
                    "nobody with this id is known to have taken part at this station, so nothing was erased. {} is from another station ({})",
                    copy.display(),
                    session.describe()
                ),
                format!(
                    "If that is the person who asked, add: --session {}",
                    session.identity.token
                ),
            ));
        }
        Ok(Withdrawal {
            session: Some(session.clone()),
            ..self.withdrawal_of(session.identity.into())
        })
    }

    /// Of a session that only the copies hold.
    fn has_collected(&self, identity: &Identity) -> bool {
        let successors = self.successors().unwrap_or_default();
        self.every_copy().iter().any(|folder| {
            let is_own = |difference: &Difference<'_>| match difference {
                Difference::Lost(copy) => copy.identity.as_ref() == Some(identity),
                Difference::OfAnotherStation(copy) => {
                    copy.identity.as_ref() == Some(identity) && successors.contains(folder)
                }
                _ => false,
            };
            let has_it = |all: &[Difference<'_>], _: &Inventory| all.iter().any(is_own);
            self.store.compare(folder, Depth::Identities, None, has_it) == Ok(true)
        })
    }

    pub(crate) fn withdrawal_of(&self, person: Person) -> Withdrawal {
        let (identity, lists) = (person.identity(), self.store.lists().unwrap_or_default());
        Withdrawal {
            id: lists.id_of_person(&person),
            reach: self.reach(identity.as_ref()),
            session: identity.map(|identity| Candidate {
                identity,
                folder: None,
            }),
            person,
        }
    }
}
