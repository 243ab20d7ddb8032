//! Setting a person aside by hand.

use shoal_base::Problem;
use shoal_session::ParticipantId;

use super::{Candidate, Store, Token};

const MAX_REASON_CHARACTERS: usize = 500;

impl Store {
    /// Sets a person aside from the analysis and the plan's count, for a reason. With none, it
    /// takes them back. Nothing is erased.
    pub fn exclude(
        &self,
        id: &ParticipantId,
        token: Option<&Token>,
        why: Option<&str>,
    ) -> Result<Candidate, Problem> {
        let chosen = self.stored_candidate(id, token)?;
        let refuse =
            |cause, next_step| Err(Problem::new(format!("participant {id}"), cause, next_step));
        let why = why.map(|why| why.split_whitespace().collect::<Vec<_>>().join(" "));
        match &why {
            Some(why) if why.is_empty() => {
                return refuse(
                    "no reason is given",
                    "Say why. The report prints the reason.",
                );
            }
            Some(why) if why.chars().count() > MAX_REASON_CHARACTERS => {
                return refuse("the reason is longer than 500 characters", "Shorten it.");
            }
            None if self.lists()?.why_excluded(&chosen.identity).is_none() => {
                return refuse(
                    "they have not been excluded by hand, so there is nothing to undo",
                    "Whoever the rules under [exclude] leave out stays out.",
                );
            }
            _ => {}
        }
        self.update_lists(&self.lock()?, |lists| {
            lists.exclude(&chosen.identity, &why.unwrap_or_default());
        })?;
        Ok(chosen)
    }
}
