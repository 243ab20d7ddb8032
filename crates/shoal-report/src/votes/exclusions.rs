//! The `[exclude]` rules, and what each removed.

use serde_json::{Value, json};
use shoal_base::Problem;
use shoal_store::results::Declared;
use shoal_study::experiment::{Exclusions, Experiment};

use super::dataset::{IndexedVote, VoteTable};
use crate::analysis::Part;
use crate::document::number::{counted, trimmed};
use crate::document::{Document, Item, Table, list};
use crate::json::Object;

/// Whether a vote breaks a rule; `None` if the table does not say.
type Breaks<'a> = Box<dyn Fn(&IndexedVote) -> Option<bool> + 'a>;

/// What one rule removed, of what the rules before it left.
struct Removal {
    /// Its key in the experiment file.
    key: &'static str,
    description: String,
    /// The ids, for a rule that removes people.
    participants: Option<Vec<String>>,
    votes: usize,
}

#[derive(PartialEq, Eq)]
enum Source {
    /// A table file, which carries no rules.
    Unknown,
    Declared,
    /// Stored with a session that may not have been the first, for this reason.
    InDoubt(String),
    PostHoc,
}

pub(super) struct Excluded {
    source: Source,
    removals: Vec<Removal>,
}

impl Excluded {
    /// Removes votes by the rules of `replacement`, or else by the declared ones.
    pub(super) fn apply(
        table: &mut VoteTable,
        declared: Option<&Declared<Exclusions>>,
        replacement: Option<&Experiment>,
        warnings: &mut Vec<Problem>,
    ) -> Self {
        let (rules, source) = match (
            replacement.map(|experiment| &experiment.exclusions),
            declared,
        ) {
            (Some(rules), None) if *rules == Exclusions::default() => (rules, Source::Unknown),
            (Some(rules), _) if Some(rules) != declared.map(|declared| &declared.first) => {
                (rules, Source::PostHoc)
            }
            (_, Some(declared)) => (
                &declared.first,
                declared
                    .doubt
                    .clone()
                    .map_or(Source::Declared, Source::InDoubt),
            ),
            _ => {
                return Self {
                    source: Source::Unknown,
                    removals: Vec::new(),
                };
            }
        };
        let mut votes = std::mem::take(&mut table.votes);
        let mut removals = Vec::new();
        for (key, description, removes_people, breaks) in active_rules(rules, table, &votes) {
            if votes.iter().all(|vote| breaks(vote).is_none()) && !votes.is_empty() {
                warnings.push(Problem::new(
                    format!("[exclude] {key}"),
                    "no vote records what this rule needs, so it removed nothing",
                    "Check that this is expected, as it is with simulated participants.",
                ));
            }
            let mut removed: Vec<u32> = votes
                .extract_if(.., |vote| breaks(vote) == Some(true))
                .map(|vote| vote.participant)
                .collect();
            let votes = removed.len();
            removed.dedup();
            let participants = removes_people.then(|| {
                removed
                    .iter()
                    .map(|&who| table.participants[who as usize].id.clone())
                    .collect()
            });
            removals.push(Removal {
                key,
                description,
                participants,
                votes,
            });
        }
        table.votes = votes;
        Self { source, removals }
    }

    pub(super) fn is_post_hoc(&self) -> bool {
        self.source == Source::PostHoc
    }

    /// What each rule removed, as part of a sentence.
    pub(super) fn summary(&self) -> String {
        list(
            self.removals
                .iter()
                .map(|removal| match &removal.participants {
                    Some(people) => format!(
                        "{} ({}, {})",
                        removal.description,
                        counted(people.len(), "participant"),
                        counted(removal.votes, "vote")
                    ),
                    None => format!(
                        "{} ({})",
                        removal.description,
                        counted(removal.votes, "vote")
                    ),
                }),
        )
    }
}

/// What each rule removes, in the order applied.
pub(super) fn describe(rules: &Exclusions) -> Vec<String> {
    active_rules(rules, &VoteTable::default(), &[])
        .into_iter()
        .map(|rule| rule.1)
        .collect()
}

/// Each rule in force: its key, what it removes, whether that is whole people, and its test.
fn active_rules<'a>(
    rules: &Exclusions,
    table: &'a VoteTable,
    votes: &[IndexedVote],
) -> Vec<(&'static str, String, bool, Breaks<'a>)> {
    let person = |vote: &IndexedVote| &table.participants[vote.participant as usize];
    let mut active: Vec<(_, _, _, Breaks<'a>)> = Vec::new();
    if rules.unfinished {
        // With no status on record, whoever answered less than the others did not finish.
        let mut answered = vec![0; table.participants.len()];
        votes
            .iter()
            .for_each(|vote| answered[vote.participant as usize] += 1);
        let most = answered.iter().copied().max().unwrap_or(0u32);
        let breaks = move |vote: &IndexedVote| {
            Some(
                !person(vote)
                    .finished
                    .unwrap_or(answered[vote.participant as usize] == most),
            )
        };
        active.push((
            "unfinished",
            "participants who did not finish".into(),
            true,
            Box::new(breaks),
        ));
    }
    if let Some(most) = rules.max_failed_attention {
        let description = match most {
            0 => "participants who failed an attention check".into(),
            _ => format!(
                "participants who failed more than {}",
                counted(most, "attention check")
            ),
        };
        let breaks = move |vote: &IndexedVote| {
            (person(vote).attention_checks > 0).then(|| person(vote).failed_attention > most)
        };
        active.push(("max_failed_attention", description, true, Box::new(breaks)));
    }
    if let Some(least) = rules.min_response_ms {
        active.push((
            "min_response_ms",
            format!("votes faster than {least} ms"),
            false,
            Box::new(move |vote| Some(vote.response_ms? < least)),
        ));
    }
    if let Some(most) = rules.max_response_ms {
        active.push((
            "max_response_ms",
            format!("votes slower than {most} ms"),
            false,
            Box::new(move |vote| Some(vote.response_ms? > most)),
        ));
    }
    if let Some(most) = rules.max_late_frame_share {
        let description = format!("votes with over {}% late frames", trimmed(100.0 * most, 6));
        active.push((
            "max_late_frame_share",
            description,
            false,
            Box::new(move |vote| Some(vote.late_frame_share? > most)),
        ));
    }
    if let Some(least) = rules.min_frame_rate {
        active.push((
            "min_frame_rate",
            format!("votes shown at under {least} frames a second"),
            false,
            Box::new(move |vote| Some(vote.frame_rate? < least)),
        ));
    }
    if rules.focus_lost {
        active.push((
            "focus_lost",
            "votes during which the window lost focus".into(),
            false,
            Box::new(|vote| vote.lost_focus),
        ));
    }
    active
}

impl Part for Excluded {
    fn json(&self, report: &mut Object) {
        let rule = |removal: &Removal| json!({ "rule": removal.key, "description": removal.description, "participants": removal.participants, "votes": removal.votes });
        let exclusions = json!({ "post_hoc": self.source == Source::PostHoc, "declared": self.source == Source::Declared, "rules": self.removals.iter().map(rule).collect::<Value>() });
        report.insert("exclusions".into(), exclusions);
    }

    fn write(&self, document: &mut Document) {
        if self.source == Source::PostHoc {
            document.notices.push("The exclusion rules are post hoc: they come from --experiment, and are not on record as declared before the data was collected.".into());
        }
        if let Source::InDoubt(why) = &self.source {
            document.notices.push(format!(
                "The exclusion rules are not shown to have been declared first: {why}."
            ));
        }
        if self.removals.is_empty() {
            let why = match self.source {
                Source::Unknown => {
                    " A table carries no exclusion rules; --experiment FILE applies some."
                }
                Source::Declared => " No exclusion rules were declared.",
                Source::PostHoc | Source::InDoubt(_) => "",
            };
            document
                .quality
                .push(Item::Paragraph(format!("Nothing was excluded.{why}")));
            // A table may hold only what earlier exclusions left.
            let sentence = match self.source {
                Source::Unknown => "No participant or vote in the table was excluded.",
                _ => "No participant or vote was excluded.",
            };
            return document.methods.push(sentence.into());
        }
        let when = match self.source {
            Source::Declared => "declared before the first session",
            Source::InDoubt(_) => "stored with an early session",
            Source::PostHoc | Source::Unknown => "chosen post hoc",
        };
        let people = |removal: &Removal| {
            removal
                .participants
                .as_ref()
                .map_or(crate::document::number::NONE.into(), |people| {
                    people.len().to_string()
                })
        };
        let ids: Vec<&String> = self
            .removals
            .iter()
            .flat_map(|removal| removal.participants.iter().flatten())
            .collect();
        let table = Table::new(format!("Exclusions, by rules {when}"))
            .words(
                "Rule, in the order applied",
                self.removals.iter().map(|removal| &removal.description),
            )
            .numbers("Participants removed", self.removals.iter().map(people))
            .numbers(
                "Votes removed",
                self.removals.iter().map(|removal| removal.votes),
            )
            .note((!ids.is_empty()).then(|| format!("Removed: {}.", list(ids))));
        document.quality.push(table.into());
        let removed: usize = self.removals.iter().map(|removal| removal.votes).sum();
        if removed > 0 {
            document.summary += &format!(" Excluded: {}.", counted(removed, "vote"));
        }
        document
            .methods
            .push(format!("Rules {when} excluded {}.", self.summary()));
    }
}
