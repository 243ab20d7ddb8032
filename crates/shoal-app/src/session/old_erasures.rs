//! Earlier releases listed unfinished erasures in `preferences.json`. They belong with the results.

use std::path::Path;

use shoal_base::Problem;
use shoal_files::paths;
use shoal_session::ParticipantId;
use shoal_store::copies::Copies;
use shoal_store::folder::Person;

use crate::preferences::PreferenceFile;

/// Moves those of the study with this usual folder into its results, and goes on with them.
/// Returns what the experimenter should know of those.
pub(super) fn take_up(
    usual: &Path,
    copies: &Copies,
    preferences: &PreferenceFile,
) -> Result<Vec<Problem>, Problem> {
    let usual = paths::resolve(usual);
    let Some(people) = preferences.read()?.unerased.remove(&usual) else {
        return Ok(Vec::new());
    };
    for (id, token) in people {
        let id = ParticipantId::new(&id)?;
        // With no token, a search by the id could find a namesake who has not withdrawn.
        let found =
            (token.as_ref()).and_then(|token| copies.prepare_withdrawal(&id, Some(token)).ok());
        let person = found.map_or(Person { shown: id, token }, |withdrawal| withdrawal.person);
        copies.store.begin_erasure(&person)?;
    }
    preferences.update(|all| drop(all.unerased.remove(&usual)));
    let erasure = copies.finish_erasures();
    Ok([erasure.remaining, erasure.warnings].concat())
}
