//! The exclusion rules and the plan that were on record before anyone's votes were seen.

use std::collections::BTreeMap;

use shoal_base::{Problem, Remedy, digest};
use shoal_study::experiment::{
    DEFAULT_FILE, Exclusions, Experiment, Plan, plan_of_source, rules_of_source,
};
use shoal_votes::Declared;

use super::Results;
use crate::clock::Time;
use crate::folder::{Header, StoredSession};

/// The order of one station's sessions, whatever its clock said. Those that have no sequence
/// number came before any that have, and had their ids handed out in order.
fn station_order(session: &StoredSession) -> (u64, u64) {
    let header = &session.header;
    let digits = header.participant.as_str().strip_prefix(&header.station);
    let number = digits.and_then(|digits| digits.parse().ok());
    match header.sequence {
        Some(sequence) => (sequence, 0),
        None => (0, number.unwrap_or(u64::MAX)),
    }
}

/// Orders the sessions of any stations as well as can be.
pub(super) fn order_of(session: &StoredSession) -> (Option<u64>, Time) {
    (session.header.sequence, session.header.consent_time)
}

impl Results {
    /// For the sessions of these designs; none if there are none. Fails rather than guess when the
    /// first session's copy is damaged and no other file, `at_hand` included, has the same checksum.
    pub fn declared_rules(
        &self,
        designs: &[String],
        at_hand: Option<&Experiment>,
    ) -> Result<Option<Declared<Exclusions>>, Problem> {
        self.declared(designs, at_hand, rules_of_source, "other rules")
    }

    /// The same for the plan.
    pub fn declared_plan(
        &self,
        designs: &[String],
        at_hand: Option<&Experiment>,
    ) -> Result<Option<Declared<Plan>>, Problem> {
        self.declared(designs, at_hand, plan_of_source, "another plan")
    }

    fn declared<T: Clone + PartialEq>(
        &self,
        designs: &[String],
        at_hand: Option<&Experiment>,
        read: fn(&str, &str) -> Result<T, Problem>,
        unlike: &str,
    ) -> Result<Option<Declared<T>>, Problem> {
        let mut sessions: Vec<_> = self.sessions.iter().collect();
        sessions.retain(|session| designs.contains(&session.header.design));
        let mut by_checksum = BTreeMap::new();
        if let Some(experiment) = at_hand {
            let checksum = digest::sha256(experiment.source.as_bytes());
            by_checksum.insert(checksum, read(&experiment.name(), &experiment.source));
        }
        for session in &self.sessions {
            if let Some(checksum) = session.header.files.get(DEFAULT_FILE)
                && !by_checksum.contains_key(checksum)
                && let Some(source) = session.verified_text(DEFAULT_FILE)
            {
                let name = session.folder.join(DEFAULT_FILE).display().to_string();
                by_checksum.insert(checksum.clone(), read(&name, &source));
            }
        }
        let rules_of = |session: &StoredSession| {
            let checksum = session.header.files.get(DEFAULT_FILE);
            checksum.and_then(|checksum| by_checksum.get(checksum)).cloned().unwrap_or_else(|| {
                Err(Problem::new(
                    session.folder.join(DEFAULT_FILE).display(),
                    "this copy holds the declared exclusion rules, and it is missing or has been changed",
                    Remedy::restore(".").then("Or name an experiment file with --experiment: its rules count as declared if it is the very file that was stored, and else as post hoc."),
                ))
            })
        };

        let candidates = possibly_first(&sessions);
        let Some(first) = candidates.first() else {
            return Ok(None);
        };
        let rules = rules_of(first)?;
        let mut doubt = None;
        for other in &candidates[1..] {
            if doubt.is_none() && rules_of(other)? != rules {
                doubt = Some(format!(
                    "{} stored {unlike} than {}, and the records cannot show which of the two came first",
                    other.id, first.id
                ));
            }
        }
        let is_unlike = |checksum: &String| by_checksum.get(checksum) != Some(&Ok(rules.clone()));
        let follows_unlike = |header: &Header| header.first_experiment.iter().any(is_unlike);
        if let Some(later) = (candidates.iter()).find(|session| follows_unlike(&session.header)) {
            doubt.get_or_insert(format!(
                "a session before {} had another experiment file, and is withdrawn or lost",
                later.id
            ));
        }
        sessions.sort_by_key(|session| order_of(session));
        let mut later = Vec::new();
        for own in sessions.iter().flat_map(|session| rules_of(session)) {
            if own != rules && !later.contains(&own) {
                later.push(own);
            }
        }
        let sha256 = first.header.files.get(DEFAULT_FILE);
        Ok(Some(Declared {
            sha256: sha256.cloned().unwrap_or_default(),
            first: rules,
            doubt,
            later,
        }))
    }
}

/// Each station's first session, the likeliest first. Two stations' clocks need not agree.
fn possibly_first<'a>(sessions: &[&'a StoredSession]) -> Vec<&'a StoredSession> {
    let mut stations: BTreeMap<&str, Vec<&StoredSession>> = BTreeMap::new();
    for session in sessions {
        let own = stations.entry(&session.header.station).or_default();
        own.push(session);
    }
    let (mut firsts, mut by_clock) = (Vec::new(), Vec::new());
    for own in stations.values() {
        let least = own.iter().map(|session| station_order(session)).min();
        // Two stations may share a prefix, and ids that were typed have no order.
        let tied = own
            .iter()
            .filter(|session| Some(station_order(session)) == least);
        match least {
            Some((0, u64::MAX)) => {
                firsts.extend(tied.min_by_key(|session| session.header.consent_time))
            }
            _ => firsts.extend(tied),
        }
        let unnumbered = own
            .iter()
            .filter(|session| session.header.sequence.is_none());
        by_clock.extend(unnumbered.min_by_key(|session| session.header.consent_time));
    }
    firsts.sort_by_key(|session: &&StoredSession| session.header.consent_time);
    firsts.extend::<Vec<&StoredSession>>(by_clock);
    firsts
}
