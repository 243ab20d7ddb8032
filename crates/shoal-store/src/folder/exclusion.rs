//! Setting a person aside by hand.

use shoal_base::Problem;
use shoal_session::{Exclusion, ParticipantId, Screening, SessionStatus};
use shoal_study::experiment::Exclusions;

use super::{Candidate, Store, StoredSession, Token};

/// The longest reason for setting someone aside.
pub const MAX_REASON_CHARACTERS: usize = 500;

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
        let refuse = |cause: &str, next_step| {
            Err(Problem::new(format!("participant {id}"), cause, next_step))
        };
        let why = why.map(|why| why.split_whitespace().collect::<Vec<_>>().join(" "));
        match &why {
            Some(why) if why.is_empty() => {
                let next_step = "Say why. The report prints the reason.";
                return refuse("no reason is given", next_step);
            }
            Some(why) if why.chars().count() > MAX_REASON_CHARACTERS => {
                let cause = format!("the reason is longer than {MAX_REASON_CHARACTERS} characters");
                return refuse(&cause, "Shorten it.");
            }
            None if self.lists()?.why_excluded(&chosen.identity).is_none() => {
                return refuse(
                    "they have not been excluded by hand, so there is nothing to undo",
                    "Only an exclusion by hand can be undone. The rules under [exclude] still apply.",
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

impl StoredSession {
    /// Whether any of its votes is analysed, or else the first reason that applies to any of them.
    pub(crate) fn screening(&self, rules: &Exclusions) -> Screening {
        match self.why_excluded {
            Some(_) => Screening::Excluded(Exclusion::ByHand),
            None => self.screening_by_rules(rules),
        }
    }

    /// The same if nobody had set it aside by hand.
    pub(crate) fn screening_by_rules(&self, rules: &Exclusions) -> Screening {
        let screened = rules.screen(&self.votes, self.status() == SessionStatus::Finished);
        let broken: Vec<_> = screened
            .filter_map(|(vote, broken)| vote.analysed.then_some(broken))
            .collect();
        if broken.contains(&None) {
            return Screening::Kept;
        }
        let first = Exclusion::ALL
            .into_iter()
            .find(|&rule| broken.contains(&Some(rule)));
        first.map_or(Screening::Unscreened, Screening::Excluded)
    }
}
