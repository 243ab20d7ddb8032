//! How a results folder and one copy of it differ. This reads and changes nothing: status and the
//! start screen print the differences, and backup, restore and withdrawal act on them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use shoal_base::name::fold;
use shoal_session::ParticipantId;

use crate::folder::{Held, Identity, Inventory, Lists, SideFile, StationRecord, folder_key};

/// `own` is a session's folder in the results, and `copy` is one in the copy.
pub(crate) enum Difference<'a> {
    /// The copy lacks the session, or some of its lines, or has it damaged.
    NotCopied {
        own: &'a Held,
        copy: Option<&'a Held>,
    },
    /// The results' own is damaged, or lacks lines that the copy has.
    Incomplete {
        own: &'a Held,
        copy: Option<&'a Held>,
    },
    /// Both are intact, and they contradict each other in this file.
    Diverged {
        copy: &'a Held,
        file: &'static str,
    },
    /// This station collected it, and only the copy has it.
    Lost(&'a Held),
    OfAnotherStation(&'a Held),
    WithdrawnButInResults(&'a Held),
    WithdrawnButInCopy(&'a Held, &'a Identity),
    /// A withdrawal, a new id or an exclusion has not reached the copy.
    ListsNotCopied,
    /// Only the copy knows of this session's new id, or of its exclusion.
    ListsLost(&'a Held),
    FileNotCopied(&'a SideFile),
    FileLost(&'a SideFile),
    TwoPeople {
        id: ParticipantId,
        own: &'a Held,
        copy: &'a Held,
    },
    /// The list in the folder `listed_in` has this session's id, and no token to tell whose it was.
    MaybeWithdrawn {
        session: &'a Held,
        id: ParticipantId,
        listed_in: &'a Path,
    },
    SharedPrefix(&'a StationRecord),
}

/// `prefix` is the one that this station hands out, if it is collecting.
pub(crate) fn reconcile<'a>(
    own: &'a Inventory,
    copy: &'a Inventory,
    prefix: Option<&str>,
) -> Vec<Difference<'a>> {
    let (mut lists, mut lists_there) = (own.lists.clone(), copy.lists.clone());
    lists.learn_from(&copy.lists);
    lists_there.learn_from(&own.lists);
    let pair = Pair { own, copy, lists };
    let mut differences = Vec::new();
    let matched = pair.compare_own_sessions(&mut differences);
    pair.sort_out_the_rest(&matched, &mut differences);
    let is_listed_otherwise = |(_, identity): &(&Held, &Identity)| {
        own.lists.why_excluded(identity) != pair.lists.why_excluded(identity)
            || own.lists.id_of(identity) != pair.lists.id_of(identity)
    };
    let listed_otherwise = pair.in_use().filter(is_listed_otherwise);
    differences.extend(listed_otherwise.map(|(held, _)| Difference::ListsLost(held)));
    pair.compare_side_files(&mut differences);
    differences.extend((lists_there != copy.lists).then_some(Difference::ListsNotCopied));
    let rival = pair.station_with_prefix(prefix);
    differences.extend(rival.map(Difference::SharedPrefix));
    differences
}

struct Pair<'a> {
    own: &'a Inventory,
    copy: &'a Inventory,
    /// The results' own, with all that the copy can add to them.
    lists: Lists,
}

impl<'a> Pair<'a> {
    /// The results' sessions that have not been withdrawn.
    fn in_use(&self) -> impl Iterator<Item = (&'a Held, &'a Identity)> {
        identified(self.own).filter(|(_, identity)| !self.lists.hides(identity))
    }

    /// Returns the keys of the copy's sessions that the results have too.
    fn compare_own_sessions(&self, differences: &mut Vec<Difference<'a>>) -> HashSet<String> {
        let (copies, mut matched) = (self.copy.by_key(), HashSet::new());
        for own in &self.own.sessions {
            let copy = (own.key().and_then(|key| copies.get(&key).copied()))
                .or_else(|| self.copy_of_damaged(own));
            matched.extend(copy.and_then(Held::key));
            match &own.identity {
                Some(identity) if self.lists.has_withdrawn(identity) => {
                    differences.push(Difference::WithdrawnButInResults(own));
                }
                Some(identity) if self.lists.hides(identity) => {}
                _ => differences.extend(compare(own, copy).into_iter().flatten()),
            }
        }
        matched
    }

    /// Damage may have changed or taken its header, so it goes by its name and its lines.
    fn copy_of_damaged(&self, own: &Held) -> Option<&'a Held> {
        own.damage()?;
        let has_its_lines = |copy: &Held| match &copy.contents {
            _ if own.identity.is_none() && own.intact_lines.is_empty() => true,
            Some(Ok(contents)) => own.intact_lines.iter().any(|&line| contents.has_line(line)),
            _ => !own.intact_lines.is_disjoint(&copy.intact_lines),
        };
        let is_it = |(copy, identity): &(&Held, &Identity)| {
            identity.participant.key() == folder_key(&own.folder) && has_its_lines(copy)
        };
        identified(self.copy).find(is_it).map(|(copy, _)| copy)
    }

    /// Says whose each session is that only the copy has.
    fn sort_out_the_rest(&self, matched: &HashSet<String>, differences: &mut Vec<Difference<'a>>) {
        let (lists, lists_there) = (&self.lists, &self.copy.lists);
        let by_id: HashMap<_, _> = (self.in_use())
            .map(|(held, identity)| (lists.id_of(identity).key(), held))
            .collect();
        let stems: BTreeSet<_> = self.in_use().map(|(_, identity)| stem(identity)).collect();
        let listed_ids: HashSet<_> = lists.id_keys().collect();
        // Then another station has used this one's prefix, and an id tells nothing.
        let is_prefix_shared = identified(self.copy).any(|(_, identity)| {
            let id = lists.id_of(identity).key();
            !matched.contains(&identity.key())
                && !lists.has_withdrawn(identity)
                && (by_id.contains_key(&id) || listed_ids.contains(&id))
        });
        let mut met = HashSet::new();
        for (copy, identity) in identified(self.copy) {
            let (key, id) = (identity.key(), lists.id_of(identity));
            let namesake = by_id.get(&id.key()).copied();
            let maybe_withdrawn = |session, listed_in| Difference::MaybeWithdrawn {
                session,
                id: id.clone(),
                listed_in,
            };
            if lists.has_withdrawn(identity) {
                differences.push(Difference::WithdrawnButInCopy(copy, identity));
            } else if matched.contains(&key) {
                if lists_there.has_withdrawn_id(&id) && !lists.has_withdrawn_id(&id) {
                    differences.push(maybe_withdrawn(namesake.unwrap_or(copy), &self.copy.folder));
                }
            } else if !met.insert(key.clone()) {
                continue;
            } else if lists.has_withdrawn_id(&id) {
                differences.push(maybe_withdrawn(copy, &self.own.folder));
            } else {
                let mut holders = (self.copy.records.iter())
                    .filter(|record| record.sessions.contains(&key))
                    .peekable();
                let is_own = match holders.peek() {
                    Some(_) => holders.any(|record| record.is_of(&self.own.station)),
                    // Format 1 kept no record, so the id's prefix must tell.
                    None => {
                        !is_prefix_shared
                            && !lists_there.has_withdrawn_id(&id)
                            && (stems.is_empty() || stems.contains(&stem(identity)))
                    }
                };
                differences.push(match is_own {
                    true => Difference::Lost(copy),
                    false => Difference::OfAnotherStation(copy),
                });
                differences.extend(namesake.map(|own| Difference::TwoPeople { id, own, copy }));
            }
        }
    }

    fn compare_side_files(&self, differences: &mut Vec<Difference<'a>>) {
        let tokens: HashSet<_> = self.in_use().map(|(_, identity)| &identity.token).collect();
        let stimuli: BTreeSet<_> = (self.in_use())
            .filter_map(|(held, _)| held.contents.as_ref()?.as_ref().ok())
            .flat_map(|contents| &contents.stimuli)
            .collect();
        let (own, copied) = (&self.own.side_files, &self.copy.side_files);
        let is_worth_copying = |file: &&SideFile| match file {
            SideFile::RecruiterId(token) => tokens.contains(token),
            // Clips that were tried and discarded could fill the drive.
            SideFile::Media(_) => stimuli.contains(file),
            SideFile::Recording(_)
            | SideFile::ErasedNote(_)
            | SideFile::Output(_)
            | SideFile::Packed(_) => true,
        };
        let is_needed = |file: &&SideFile| match file {
            SideFile::RecruiterId(token) => tokens.contains(token),
            SideFile::Recording(_) | SideFile::Media(_) => stimuli.contains(file),
            SideFile::ErasedNote(_) | SideFile::Packed(_) => true,
            // It may be another station's, and a withdrawal reads it where it is.
            SideFile::Output(_) => false,
        };
        let not_copied = own.difference(copied).filter(is_worth_copying);
        differences.extend(not_copied.map(Difference::FileNotCopied));
        let lost = copied.difference(own).filter(is_needed);
        differences.extend(lost.map(Difference::FileLost));
    }

    fn station_with_prefix(&self, prefix: Option<&str>) -> Option<&'a StationRecord> {
        let (own, others): (Vec<_>, Vec<_>) =
            (self.copy.records.iter()).partition(|record| record.is_of(&self.own.station));
        let prefix = fold(prefix.or(own.iter().find_map(|record| record.prefix.as_deref()))?);
        // A folder that this one moved from or to is the same station.
        let is_linked = |other: &StationRecord| {
            let copying_here = self.own.records.iter().map(|record| &record.folder);
            let mut linked = copying_here.chain(&self.own.station.backups);
            other.is_on_this_computer() && linked.any(|folder| *folder == other.folder)
        };
        (others.into_iter()).find(|other| {
            other.prefix.as_deref().map(fold).as_ref() == Some(&prefix) && !is_linked(other)
        })
    }
}

fn compare<'a>(own: &'a Held, copy: Option<&'a Held>) -> [Option<Difference<'a>>; 2] {
    let (own_lacks, copy_lacks) = match (&own.contents, copy) {
        (Some(Err(_)), _) => (true, false),
        (_, None) => (false, true),
        (None, Some(_)) => (false, false),
        (Some(Ok(contents)), Some(copy)) => match &copy.contents {
            Some(Ok(copied)) => match contents.compare(copied) {
                Ok(lacking) => (lacking.first, lacking.second),
                Err(file) => return [Some(Difference::Diverged { copy, file }), None],
            },
            Some(Err(_)) | None => (false, true),
        },
    };
    [
        own_lacks.then_some(Difference::Incomplete { own, copy }),
        copy_lacks.then_some(Difference::NotCopied { own, copy }),
    ]
}

fn identified(inventory: &Inventory) -> impl Iterator<Item = (&Held, &Identity)> {
    (inventory.sessions.iter()).filter_map(|held| Some((held, held.identity.as_ref()?)))
}

/// An id without its number.
fn stem(identity: &Identity) -> String {
    let key = identity.participant.key();
    key.trim_end_matches(|c: char| c.is_ascii_digit())
        .to_owned()
}
