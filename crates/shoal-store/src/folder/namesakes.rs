//! Two people under one id: finding the one who is meant, and giving one of them another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_session::ParticipantId;

use super::layout::SESSIONS;
use super::{Header, Identity, Lists, Store, Token, folder_key};

/// A session that answers to an id.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Which session it is.
    pub identity: Identity,
    /// One of its copies; none when it has been erased.
    pub folder: Option<PathBuf>,
}

impl Candidate {
    /// What lets an experimenter tell it from a namesake's.
    pub fn describe(&self) -> String {
        let token = &self.identity.token;
        match &self.folder {
            Some(folder) => describe(folder, token),
            None => format!("session {token}, already withdrawn"),
        }
    }
}

fn describe(folder: &Path, token: &Token) -> String {
    let Some(header) = Header::read(folder) else {
        return format!("session {token}");
    };
    let time = header.consent_time.format("%-d %b %Y at %H:%M:%S");
    format!("session {token}, consent given on {time}")
}

impl Store {
    /// Each session here that goes by `id` or was shown it, withdrawn ones too.
    pub(crate) fn candidates(&self, id: &ParticipantId) -> Result<Vec<Candidate>, Problem> {
        let lists = self.lists()?;
        let erased = lists.withdrawn_sessions().map(|gone| (None, gone.clone()));
        let stored = self.identities()?.into_iter().rev();
        let stored = stored.filter_map(|(folder, identity)| Some((Some(folder), identity?)));
        let by_key: BTreeMap<_, _> = (erased.chain(stored))
            .filter(|(_, identity)| lists.answers_to(identity, id))
            .map(|(folder, identity)| (identity.key(), Candidate { identity, folder }))
            .collect();
        Ok(by_key.into_values().collect())
    }

    /// The folder named for `id` whose header does not say whose it is.
    pub(crate) fn unidentified_folder(
        &self,
        id: &ParticipantId,
    ) -> Result<Option<PathBuf>, Problem> {
        let mut folders = self.session_folders()?.into_iter();
        Ok(folders
            .find(|folder| folder_key(folder) == id.key() && Identity::read(folder).is_none()))
    }

    /// The stored session with this id, or the one with `token`.
    pub(super) fn stored_candidate(
        &self,
        id: &ParticipantId,
        token: Option<&Token>,
    ) -> Result<Candidate, Problem> {
        let (lists, mut candidates) = (self.lists()?, self.candidates(id)?);
        candidates.retain(|found| found.folder.is_some() && !lists.has_withdrawn(&found.identity));
        choose(id, token, candidates)?.ok_or_else(|| self.unknown_participant(id))
    }

    /// Lets the session with this id, or the one with `token`, go by `new_id`. Its files stay as
    /// they are. `others` are the folders whose ids must not be taken.
    pub fn renumber(
        &self,
        id: &ParticipantId,
        token: Option<&Token>,
        new_id: &ParticipantId,
        others: &[PathBuf],
    ) -> Result<Candidate, Problem> {
        let chosen = self.stored_candidate(id, token)?;
        let others = self.open_copies(others);
        for store in others.iter().chain([self]) {
            let is_another = |found: &Candidate| found.identity.key() != chosen.identity.key();
            if store.candidates(new_id)?.iter().any(is_another)
                || store.lists()?.has_withdrawn_id(new_id)
                || store.unidentified_folder(new_id)?.is_some()
            {
                return Err(Problem::new(
                    store.folder.display(),
                    format!("the id {new_id} has been used here, and no id is used twice"),
                    "Choose another, with a prefix that no station hands out.",
                ));
            }
        }
        let mut known = Lists::default();
        for store in &others {
            known.learn_from(&store.lists()?);
        }
        let lock = self.lock()?;
        let claim = self.claim_id(&chosen.identity.participant, &lock)?;
        let updated = self.update_lists(&lock, |lists| {
            lists.learn_from(&known);
            lists.renumber(&chosen.identity, new_id);
        });
        drop((lock, claim));
        updated.map(|_| chosen)
    }
}

/// The only candidate, or the one with `token`. Several are never chosen among.
pub(crate) fn choose(
    id: &ParticipantId,
    token: Option<&Token>,
    mut candidates: Vec<Candidate>,
) -> Result<Option<Candidate>, Problem> {
    let line = |found: &Candidate| match &found.folder {
        Some(folder) => format!("\n    {}, in {}", found.describe(), folder.display()),
        None => format!("\n    {}", found.describe()),
    };
    let listing: String = candidates.iter().map(line).collect();
    candidates.retain(|found| token.is_none_or(|token| found.identity.token == *token));
    let cause = match (candidates.len(), token) {
        (0, Some(token)) if !listing.is_empty() => {
            format!("no session of this id has the token {token}")
        }
        (0 | 1, _) => return Ok(candidates.pop()),
        (people, _) => format!("{people} people have had this id, and nothing was changed"),
    };
    Err(Problem::new(
        format!("participant {id}"),
        cause,
        format!("Say which is meant with --session TOKEN:{listing}"),
    ))
}

/// The end of a command that means the session in `folder` and no other.
fn arguments(folder: &Path, identity: Option<&Identity>) -> String {
    let results = paths::parent(paths::parent(folder)).display();
    let session = identity.map(|identity| format!(" --session {}", identity.token));
    format!("--results \"{results}\"{}", session.unwrap_or_default())
}

/// The command that erases the session in `folder`.
pub(crate) fn withdraw_command(folder: &Path, identity: &Identity) -> String {
    let arguments = arguments(folder, Some(identity));
    format!("shoal withdraw \"{}\" {arguments}", identity.participant)
}

/// Asks for one of two sessions to be renumbered.
pub(crate) fn two_people(id: &ParticipantId, folder: &Path, other: &Path) -> Problem {
    let arguments = arguments(folder, Identity::read(folder).as_ref());
    let other = other.display();
    let command = format!("shoal renumber \"{id}\" NEW_ID {arguments}");
    Problem::new(
        folder.display(),
        format!("the id {id} also names a different session, in {other}"),
        format!("To analyse both people, give one another id: {command}"),
    )
}

/// Asks whether the session in `folder` is the one that a bare id in the list of `results` means.
pub(crate) fn maybe_withdrawn(
    folder: &Path,
    identity: &Identity,
    id: &ParticipantId,
    results: &Path,
) -> Problem {
    let list = results.join(super::layout::WITHDRAWN);
    Problem::new(
        folder.display(),
        format!(
            "{} lists {id} by id alone, so this ({}) may be the person who withdrew, or someone else with the same id",
            list.display(),
            describe(folder, &identity.token)
        ),
        format!(
            "If they withdrew: {}\n  If not: shoal renumber \"{id}\" NEW_ID {}",
            withdraw_command(folder, identity),
            arguments(folder, Some(identity))
        ),
    )
}

/// Tells of someone else with the id of a person who was erased.
pub(crate) fn left_alone(folder: &Path, identity: &Identity) -> Problem {
    let (id, session) = (&identity.participant, describe(folder, &identity.token));
    let command = withdraw_command(folder, identity);
    Problem::new(
        folder.display(),
        format!("another person also had the id {id} ({session}), and was left alone"),
        match paths::parent(folder).ends_with(SESSIONS) {
            true => format!("If that person has also asked to be erased, run: {command}"),
            false => "Nothing needs doing.".into(),
        },
    )
}
