//! What became of everyone who consented.

use std::collections::HashSet;

use serde::Serialize;
use shoal_votes::Exclusion;

use crate::exclusions::Excluded;
use crate::study::Folder;
use crate::table::VoteTable;

/// Everyone who consented is in exactly one of the other counts.
#[derive(Default, Serialize)]
pub struct Flow {
    pub consented: usize,
    pub withdrew: usize,
    pub other_design: usize,
    pub by_hand: usize,
    pub unfinished: usize,
    pub by_rules: usize,
    pub analysed: usize,
}

impl Flow {
    /// Call it after the exclusions.
    pub(crate) fn of(table: &VoteTable, folder: &Folder, excluded: &Excluded) -> Self {
        let mut flow = Self {
            consented: table.participants.len()
                + folder.withdrawals
                + folder.sessions_of_other_designs,
            withdrew: folder.withdrawals,
            other_design: folder.sessions_of_other_designs,
            ..Self::default()
        };
        let voters: HashSet<_> = table.voters().map(|person| &person.id).collect();
        let inattentive: HashSet<_> = excluded.ids(Exclusion::MaxFailedAttention).iter().collect();
        for person in &table.participants {
            if voters.contains(&person.id) {
                flow.analysed += 1;
            } else if !person.why_excluded.is_empty() {
                flow.by_hand += 1;
            } else if person.finished == Some(false) && !inattentive.contains(&person.id) {
                flow.unfinished += 1;
            } else {
                flow.by_rules += 1;
            }
        }
        flow
    }
}
