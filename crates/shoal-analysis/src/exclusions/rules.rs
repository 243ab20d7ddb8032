//! Which exclusion rules a report goes by, where they come from, and what they make of each vote.

use shoal_votes::{Declared, Exclusion, Exclusions, Screening};

use crate::table::{IndexedVote, VoteTable};

#[derive(Clone, PartialEq, Eq)]
pub enum Source {
    /// The inputs carry no rules, so only the default applies.
    Unknown,
    Declared,
    /// They are not shown to have come before the votes.
    InDoubt(Doubt),
    PostHoc(Override),
}

#[derive(Clone, PartialEq, Eq)]
pub enum Doubt {
    /// The results folder says why another session may have been the first.
    OfFolder(String),
    /// An export says that its folder was in doubt.
    OfExport,
    /// The pooled votes have different rules, and each vote's own were applied.
    MixedRules,
}

/// How the user has overridden the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Override {
    Experiment,
    IncludeUnfinished,
}

pub(crate) struct Rules {
    pub(super) source: Source,
    /// Those that the rows state. With `--experiment`, only that file's.
    pub(super) sets: Vec<Exclusions>,
    /// For a row that states none.
    fallback: Exclusions,
    /// Whether the rows' `excluded` cells give way, but for those set aside by hand.
    are_replaced: bool,
    include_unfinished: bool,
}

impl Rules {
    /// Takes those of `--experiment`, or else the folder's, or else an export's, or else the default.
    pub(crate) fn choose(
        table: &VoteTable,
        declared: Option<&Declared<Exclusions>>,
        replacement: Option<&Exclusions>,
        include_unfinished: bool,
    ) -> Self {
        let stated = &table.study.rules;
        let on_record = declared.map(|declared| &declared.first).or(stated.first());
        // A file that only writes the default down does not make it a declared rule.
        let is_news = |rules: &&Exclusions| Some(*rules) != on_record;
        let fallback = replacement
            .filter(is_news)
            .or(on_record)
            .cloned()
            .unwrap_or_default();
        let sets = match replacement.is_some() || stated.is_empty() {
            true => vec![fallback.clone()],
            false => stated.clone(),
        };
        let doubt = match declared {
            _ if sets.iter().any(|rules| *rules != fallback) => Some(Doubt::MixedRules),
            Some(declared) => declared.doubt.clone().map(Doubt::OfFolder),
            None => (table.study.are_rules_in_doubt).then_some(Doubt::OfExport),
        };
        // No one file can have the declared rules of designs that declared different ones.
        let is_mixed = stated.iter().any(|rules| Some(rules) != stated.first());
        let is_unlike = fallback != on_record.cloned().unwrap_or_default();
        let source = if is_unlike || is_mixed && replacement.is_some() {
            Source::PostHoc(Override::Experiment)
        } else if include_unfinished && sets.iter().any(|rules| rules.unfinished) {
            Source::PostHoc(Override::IncludeUnfinished)
        } else if on_record.is_none() {
            Source::Unknown
        } else {
            doubt.map_or(Source::Declared, Source::InDoubt)
        };
        Self {
            source,
            sets,
            fallback,
            are_replaced: replacement.is_some(),
            include_unfinished,
        }
    }

    fn is_waived(&self, reason: Exclusion) -> bool {
        self.include_unfinished && reason == Exclusion::Unfinished
    }

    pub(super) fn is_in_force(&self, rule: Exclusion) -> bool {
        !self.is_waived(rule) && self.sets.iter().any(|rules| rules.is_in_force(rule))
    }

    /// Whether it applies without anyone having asked for it.
    pub(super) fn is_default(&self, rule: Exclusion) -> bool {
        rule == Exclusion::Unfinished && !self.sets.iter().all(|rules| rules.is_unfinished_stated)
    }

    pub(super) fn of_vote(&self, vote: &IndexedVote) -> &Exclusions {
        let own = vote.rules.filter(|_| !self.are_replaced);
        own.map_or(&self.fallback, |index| &self.sets[usize::from(index)])
    }

    /// Whether the vote's `excluded` cell decides, so that the rules need not be applied to it.
    pub(super) fn is_settled(&self, vote: &IndexedVote) -> bool {
        !self.are_replaced && vote.screening != Screening::Unscreened
    }

    /// The first reason to leave a vote out, if the reason `overlooked` did not count.
    pub(super) fn reason(
        &self,
        table: &VoteTable,
        vote: &IndexedVote,
        overlooked: Option<Exclusion>,
    ) -> Option<Exclusion> {
        let counts = |reason: Exclusion| !self.is_waived(reason) && Some(reason) != overlooked;
        match vote.screening {
            Screening::Kept if self.is_settled(vote) => None,
            Screening::Excluded(reason)
                if counts(reason) && (self.is_settled(vote) || reason == Exclusion::ByHand) =>
            {
                Some(reason)
            }
            _ => (self.of_vote(vote).broken(table.conduct(vote))).find(|&rule| counts(rule)),
        }
    }
}
