//! Who and what is left out of the analysis, and whether that decides a conclusion.

mod rules;

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};
use shoal_votes::Exclusion;

pub(crate) use self::rules::Rules;
pub use self::rules::{Doubt, Override, Source};
use crate::alpha::Alpha;
use crate::conclusion::{Change, Conclusion};
use crate::json::Keyed;
use crate::study::Study;
use crate::table::{IndexedVote, Participant, VoteTable};

#[derive(Serialize)]
pub struct Excluded {
    #[serde(skip)]
    pub source: Source,
    post_hoc: bool,
    declared: bool,
    /// Whether rows were left out before the table was written.
    #[serde(rename = "analysed_only")]
    pub is_analysed_only: bool,
    #[serde(rename = "rules")]
    pub removals: Vec<Removal>,
    /// The stated rules that had nothing to go by.
    #[serde(skip)]
    pub idle_rules: Vec<Exclusion>,
}

/// What one reason removed, of what the reasons before it left.
#[derive(Serialize)]
pub struct Removal {
    #[serde(rename = "rule", serialize_with = "serialize_name")]
    pub reason: Exclusion,
    /// The rule's number, where all the sets of rules have the same.
    pub limit: Option<f64>,
    /// Their ids, for a reason that removes whole people.
    pub participants: Option<Vec<String>>,
    pub votes: usize,
    pub basis: Basis,
    /// Why each of them was set aside by hand.
    pub reasons: Option<Keyed<String>>,
    /// Whether any of the people has other votes that are analysed, as when a table marks single rows.
    #[serde(skip)]
    pub is_partial: bool,
    changes_conclusion: Option<bool>,
    /// The conclusions that their votes would change, if the analysis looks into that.
    #[serde(skip)]
    pub changes: Option<Vec<Change>>,
    /// The votes that would be analysed without this reason.
    #[serde(skip)]
    votes_with_them: Option<Vec<IndexedVote>>,
}

fn serialize_name<S: Serializer>(reason: &Exclusion, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(reason.name())
}

/// When a reason was decided on.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// It applies without anyone having asked for it.
    Default,
    /// A file writes the default down, but the inputs carry no rules.
    #[serde(rename = "default")]
    StatedDefault,
    Declared,
    Stored,
    PostHoc,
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
        let people: Vec<_> = people.map(|(_, person)| person).collect();
        let why = (people.iter()).map(|person| (person.id.clone(), person.why_excluded.clone()));
        let mut limits = rules.sets.iter().map(|rules| rules.limit(reason));
        let is_looked_into =
            matches!(reason, Exclusion::ByHand | Exclusion::Unfinished) && !people.is_empty();
        let is_kept = |vote: &&IndexedVote| rules.reason(table, vote, Some(reason)).is_none();
        Self {
            reason,
            limit: (limits.next().flatten())
                .filter(|&first| limits.all(|limit| limit == Some(first))),
            participants: (reason.removes_people())
                .then(|| people.iter().map(|person| person.id.clone()).collect()),
            basis: rules.basis(reason),
            reasons: (reason == Exclusion::ByHand).then(|| why.collect()),
            votes: removed().count(),
            is_partial: (table.votes.iter().zip(reasons))
                .any(|(vote, own)| own.is_none() && losers.contains(&vote.participant)),
            votes_with_them: is_looked_into
                .then(|| table.votes.iter().filter(is_kept).copied().collect()),
            changes: None,
            changes_conclusion: None,
        }
    }

    pub fn people(&self) -> &[String] {
        self.participants.as_deref().unwrap_or_default()
    }
}

impl Rules {
    fn basis(&self, reason: Exclusion) -> Basis {
        match self.source {
            _ if reason == Exclusion::ByHand => Basis::PostHoc,
            _ if self.is_default(reason) => Basis::Default,
            Source::Unknown => Basis::StatedDefault,
            Source::Declared => Basis::Declared,
            Source::InDoubt(_) => Basis::Stored,
            Source::PostHoc(_) => Basis::PostHoc,
        }
    }
}

/// Takes out of the table the votes that a report would leave out.
pub fn keep_analysed(table: &mut VoteTable, study: &Study, include_unfinished: bool) {
    let replacement = study.replacement.as_ref().map(|file| &file.rules);
    let rules = Rules::choose(
        table,
        study.declared_rules(),
        replacement,
        include_unfinished,
    );
    Excluded::apply(table, &rules, study.folder.is_some());
}

impl Excluded {
    /// Takes the excluded votes out of the table.
    pub(crate) fn apply(table: &mut VoteTable, rules: &Rules, is_folder: bool) -> Self {
        let reasons: Vec<_> = (table.votes.iter())
            .map(|vote| rules.reason(table, vote, None))
            .collect();
        let idle_rules = idle_rules(table, rules, is_folder);
        let removals: Vec<_> = (Exclusion::ALL.into_iter())
            .filter(|&reason| {
                reason == Exclusion::ByHand
                    || rules.is_in_force(reason)
                    || reasons.contains(&Some(reason))
            })
            .map(|reason| Removal::new(reason, rules, table, &reasons))
            .filter(|removal| {
                let is_stated =
                    rules.is_in_force(removal.reason) && removal.basis != Basis::Default;
                is_stated || removal.votes > 0 || !removal.people().is_empty()
            })
            .collect();
        let mut reasons = reasons.into_iter();
        table.votes.retain(|_| reasons.next() == Some(None));
        let is_by_hand = (removals.iter()).any(|removal| removal.reason == Exclusion::ByHand);
        Self {
            post_hoc: is_by_hand || matches!(rules.source, Source::PostHoc(_)),
            declared: !is_by_hand && rules.source == Source::Declared,
            idle_rules,
            source: rules.source.clone(),
            removals,
            is_analysed_only: table.study.is_analysed_only,
        }
    }

    /// Finds what would change if the unfinished, or those set aside by hand, were analysed too.
    pub(crate) fn try_including(
        &mut self,
        table: &VoteTable,
        reported: &[Conclusion],
        alpha: Alpha,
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
                        alpha,
                    ),
                }
            });
            removal.changes_conclusion =
                removal.changes.as_ref().map(|changes| !changes.is_empty());
        }
    }

    pub fn removal(&self, reason: Exclusion) -> Option<&Removal> {
        self.removals
            .iter()
            .find(|removal| removal.reason == reason)
    }

    /// The people whom this reason removed.
    pub fn ids(&self, reason: Exclusion) -> &[String] {
        self.removal(reason).map_or(&[], Removal::people)
    }
}

/// The stated rules that have nothing to go by. An export has had its rules applied already.
fn idle_rules(table: &VoteTable, rules: &Rules, is_folder: bool) -> Vec<Exclusion> {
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
    Exclusion::ALL.into_iter().filter(is_idle).collect()
}
