//! Who and what is left out of the analysis, and whether that decides a conclusion.

mod rules;
mod wording;

use std::collections::BTreeSet;

use shoal_base::Problem;
use shoal_session::Exclusion;

pub(super) use self::rules::Rules;
use self::rules::Source;
pub(super) use self::wording::describe;
use super::dataset::{IndexedVote, Participant, VoteTable};
use crate::conclusion::{Change, Conclusion};
use crate::document::number::counted;

/// What one reason removed, of what the reasons before it left.
struct Removal {
    reason: Exclusion,
    description: String,
    /// Whether it applies without anyone having asked for it.
    is_default: bool,
    /// Empty for a rule that removes single votes.
    people: Vec<Person>,
    votes: usize,
    /// Whether any of the people has other votes that are analysed, as when a table marks single rows.
    is_partial: bool,
    /// The votes that would be analysed without this reason, if the report looks into that.
    votes_with_them: Option<Vec<IndexedVote>>,
    /// The conclusions that those votes would change.
    changes: Option<Vec<Change>>,
}

struct Person {
    id: String,
    /// The reason for which they were set aside by hand, or nothing.
    why: String,
}

pub(super) struct Excluded {
    source: Source,
    removals: Vec<Removal>,
    /// Whether rows were left out before the table was written.
    is_analysed_only: bool,
}

impl Removal {
    /// `reasons` has the reason to leave out each of the table's votes.
    fn new(
        reason: Exclusion,
        rules: &Rules,
        table: &VoteTable,
        reasons: &[Option<Exclusion>],
    ) -> Self {
        let removed = || {
            let votes = table.votes.iter().zip(reasons);
            votes.filter_map(|(vote, own)| (*own == Some(reason)).then_some(vote))
        };
        let voters: BTreeSet<_> = table.votes.iter().map(|vote| vote.participant).collect();
        let losers: BTreeSet<_> = removed().map(|vote| vote.participant).collect();
        // Someone who stopped after the practice has no vote to lose, and is counted all the same.
        let has_only_practised = |person: &Participant| match person.why_excluded.is_empty() {
            true => {
                reason == Exclusion::Unfinished
                    && person.finished == Some(false)
                    && rules.is_in_force(reason)
            }
            false => reason == Exclusion::ByHand,
        };
        let people = (0..).zip(&table.participants).filter(|(index, person)| {
            reason.removes_people()
                && (losers.contains(index) || !voters.contains(index) && has_only_practised(person))
        });
        let people: Vec<_> = people
            .map(|(_, person)| Person {
                id: person.id.clone(),
                why: person.why_excluded.clone(),
            })
            .collect();
        let is_looked_into =
            matches!(reason, Exclusion::ByHand | Exclusion::Unfinished) && !people.is_empty();
        let is_kept = |vote: &&IndexedVote| rules.reason(table, vote, Some(reason)).is_none();
        Self {
            reason,
            description: wording::description(reason, &rules.sets),
            is_default: rules.is_default(reason),
            people,
            votes: removed().count(),
            is_partial: (table.votes.iter().zip(reasons))
                .any(|(vote, own)| own.is_none() && losers.contains(&vote.participant)),
            votes_with_them: is_looked_into
                .then(|| table.votes.iter().filter(is_kept).copied().collect()),
            changes: None,
        }
    }
}

impl Excluded {
    /// Takes the excluded votes out of the table.
    pub(super) fn apply(table: &mut VoteTable, rules: &Rules) -> Self {
        let reasons: Vec<_> = (table.votes.iter())
            .map(|vote| rules.reason(table, vote, None))
            .collect();
        let removals = (Exclusion::ALL.into_iter())
            .filter(|&reason| {
                reason == Exclusion::ByHand
                    || rules.is_in_force(reason)
                    || reasons.contains(&Some(reason))
            })
            .map(|reason| Removal::new(reason, rules, table, &reasons))
            .filter(|removal| {
                let is_stated = rules.is_in_force(removal.reason) && !removal.is_default;
                is_stated || removal.votes > 0 || !removal.people.is_empty()
            })
            .collect();
        let mut reasons = reasons.into_iter();
        table.votes.retain(|_| reasons.next() == Some(None));
        Self {
            source: rules.source.clone(),
            removals,
            is_analysed_only: table.study.is_analysed_only,
        }
    }

    /// Why there is nothing to analyse, when no vote is left.
    pub(super) fn refusal(&self, inputs: &str, table: &VoteTable) -> Problem {
        let is_unfinished = |person: &Participant| person.finished == Some(false);
        if table.participants.iter().all(is_unfinished)
            && self.removal(Exclusion::Unfinished).is_some()
        {
            return Problem::new(
                inputs,
                format!(
                    "nobody has finished yet, and the report leaves out those who have not ({})",
                    counted(table.participants.len(), "participant")
                ),
                "Report again once someone has finished. To see their votes now, run `shoal report` with --include-unfinished.",
            );
        }
        let next_step = match self.removal(Exclusion::ByHand) {
            Some(_) => "Collect more, or take someone back with `shoal exclude ID --undo`.",
            None => "Collect more, or apply other rules with --experiment FILE.",
        };
        let cause = format!(
            "the exclusions leave no votes: {}",
            wording::summary(&self.removals)
        );
        Problem::new(inputs, cause, next_step)
    }

    /// Finds what would change if the unfinished, or those set aside by hand, were analysed too.
    pub(super) fn try_including(
        &mut self,
        table: &VoteTable,
        reported: &[Conclusion],
        conclude: impl Fn(&VoteTable) -> Vec<Conclusion>,
    ) {
        for removal in &mut self.removals {
            removal.changes = removal.votes_with_them.take().map(|votes| {
                match votes.len() == table.votes.len() {
                    true => Vec::new(),
                    false => Change::between(
                        reported,
                        &conclude(&VoteTable {
                            votes,
                            ..table.clone()
                        }),
                    ),
                }
            });
        }
    }

    fn removal(&self, reason: Exclusion) -> Option<&Removal> {
        self.removals
            .iter()
            .find(|removal| removal.reason == reason)
    }

    /// The people whom this reason removed.
    pub(super) fn ids(&self, reason: Exclusion) -> impl Iterator<Item = &str> {
        let removal = self.removal(reason).into_iter();
        removal.flat_map(|removal| removal.people.iter().map(|person| person.id.as_str()))
    }

    /// How the exclusions depart from a plan, in sentences.
    pub(super) fn departures(&self, has_declared_rules: bool) -> Vec<String> {
        let rules = match self.source {
            Source::PostHoc(flag) if has_declared_rules => Some(format!(
                "The exclusion rules come from {flag}, and differ from those declared."
            )),
            _ => None,
        };
        let by_hand = self.removal(Exclusion::ByHand).map(|removal| {
            let what = match removal.is_partial {
                true => counted(removal.votes, "vote"),
                false => counted(removal.people.len(), "participant"),
            };
            format!("No declared rule excludes the {what} set aside by hand.")
        });
        rules.into_iter().chain(by_hand).collect()
    }
}

/// Warns of each stated rule that has nothing to go by. An export has had its rules applied already.
pub(super) fn idle_rules(table: &VoteTable, rules: &Rules, is_folder: bool) -> Vec<Problem> {
    let votes = || (table.votes.iter()).filter(|vote| is_folder || !rules.is_settled(vote));
    let is_idle = |&rule: &Exclusion| {
        let is_unknown = |vote| {
            rules
                .of_vote(vote)
                .is_broken(rule, &table.conduct(vote))
                .is_none()
        };
        rules.is_in_force(rule)
            && !rules.is_default(rule)
            && votes().next().is_some()
            && votes().all(is_unknown)
    };
    let warning = |rule: Exclusion| {
        Problem::new(
            format!("[exclude] {}", rule.name()),
            "no vote records what this rule needs, so it removed nothing",
            match rule {
                Exclusion::Unfinished => {
                    "To leave people out, add a `session_status` column that says finished or unfinished."
                }
                _ => "Check that this is expected, as it is with simulated participants.",
            },
        )
    };
    Exclusion::ALL
        .into_iter()
        .filter(is_idle)
        .map(warning)
        .collect()
}
