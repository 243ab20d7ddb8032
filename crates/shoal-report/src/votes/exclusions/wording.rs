//! The exclusions in words, in a table and in JSON.

use serde_json::{Value, json};
use shoal_session::Exclusion;
use shoal_study::experiment::Exclusions;

use super::rules::Source;
use super::{Excluded, Removal};
use crate::analysis::Part;
use crate::conclusion::Change;
use crate::document::number::{NONE, counted, trimmed};
use crate::document::{Document, Item, Table, capitalised, list};
use crate::json::Object;

/// What each rule in force removes, in the order applied.
pub(in crate::votes) fn describe(rules: &Exclusions) -> Vec<String> {
    let in_force = Exclusion::ALL
        .into_iter()
        .filter(|&rule| rules.is_in_force(rule));
    in_force
        .map(|rule| description(rule, std::slice::from_ref(rules)))
        .collect()
}

/// What a reason removes. It names the limit where all the sets of rules have the same.
pub(super) fn description(reason: Exclusion, sets: &[Exclusions]) -> String {
    let limit = |of: fn(&Exclusions) -> Option<f64>| {
        of(sets.first()?).filter(|&first| sets.iter().all(|rules| of(rules) == Some(first)))
    };
    let (exact, general) = match reason {
        Exclusion::ByHand => (None, "participants set aside by hand"),
        Exclusion::Unfinished => (None, "participants who did not finish"),
        Exclusion::MaxFailedAttention => (
            limit(|rules| rules.max_failed_attention.map(f64::from)).map(|most| {
                match most as u32 {
                    0 => "participants who failed an attention check".into(),
                    most => format!(
                        "participants who failed more than {}",
                        counted(most, "attention check")
                    ),
                }
            }),
            "participants who failed too many attention checks",
        ),
        Exclusion::MinResponseMs => (
            limit(|rules| rules.min_response_ms)
                .map(|least| format!("votes faster than {least} ms")),
            "votes that were too fast",
        ),
        Exclusion::MaxResponseMs => (
            limit(|rules| rules.max_response_ms).map(|most| format!("votes slower than {most} ms")),
            "votes that were too slow",
        ),
        Exclusion::MaxLateFrameShare => (
            limit(|rules| rules.max_late_frame_share)
                .map(|most| format!("votes with over {}% late frames", trimmed(100.0 * most, 6))),
            "votes with too many late frames",
        ),
        Exclusion::MinFrameRate => (
            limit(|rules| rules.min_frame_rate)
                .map(|least| format!("votes shown at under {least} frames a second")),
            "votes shown at too few frames a second",
        ),
        Exclusion::FocusLost => (None, "votes during which the window lost focus"),
    };
    exact.unwrap_or(general.into())
}

/// What each reason removed, as part of a sentence.
pub(super) fn summary<'a>(removals: impl IntoIterator<Item = &'a Removal>) -> String {
    list(removals.into_iter().map(|removal| {
        let votes = counted(removal.votes, "vote");
        match removal.reason.removes_people() {
            true => format!(
                "{} ({}, {votes})",
                removal.description,
                counted(removal.people.len(), "participant")
            ),
            false => format!("{} ({votes})", removal.description),
        }
    }))
}

impl Removal {
    /// Who is left out. It names nobody, since it goes into papers.
    fn who(&self) -> String {
        let (people, votes) = (
            counted(self.people.len(), "participant"),
            counted(self.votes, "vote"),
        );
        match self.reason {
            Exclusion::ByHand if self.is_partial => format!(
                "The analysis leaves out {votes} of {people}, set aside by hand, which is post hoc."
            ),
            Exclusion::ByHand => format!(
                "The analysis leaves out {people} set aside by hand ({votes}), which is post hoc."
            ),
            _ if self.is_default => format!(
                "As is Shoal's default, the analysis leaves out {people} who did not finish ({votes})."
            ),
            _ => format!("The analysis leaves out {people} who did not finish ({votes})."),
        }
    }

    /// Who is left out, and whether that decides a conclusion. None if the report has not looked into it.
    /// `name` goes on from "would change 2 conclusions".
    fn account(&self, name: impl Fn(&[Change]) -> String) -> Option<String> {
        let effect = match &self.changes.as_ref()?[..] {
            [] => "no conclusion.".into(),
            [change] => format!("1 conclusion: {}.", change.words()),
            changes => counted(changes.len(), "conclusion") + &name(changes),
        };
        let who = self.who();
        Some(format!("{who} Including them would change {effect}"))
    }

    fn notice(&self) -> Option<String> {
        self.account(|_| ", which are listed under Data quality.".into())
    }

    fn method(&self) -> Option<String> {
        self.account(|changes| {
            let sentences = changes.iter().map(|change| capitalised(change.words()));
            format!(". {}.", Vec::from_iter(sentences).join(". "))
        })
    }

    fn table_of_changes(&self) -> Option<Table> {
        let changes = self.changes.as_ref().filter(|all| all.len() > 1)?;
        let caption = format!("What would change with the {}", self.description);
        Some(Change::table(caption, changes))
    }
}

impl Excluded {
    /// When a reason was decided on: as a word for the JSON, and in prose.
    fn basis(&self, removal: &Removal) -> (&'static str, &'static str) {
        match self.source {
            _ if removal.reason == Exclusion::ByHand => ("post_hoc", "chosen post hoc"),
            _ if removal.is_default => ("default", "Shoal's default"),
            Source::Unknown => ("default", "applied by default"),
            Source::Declared => ("declared", "declared before the first session"),
            Source::InDoubt(_) => ("stored", "stored with an early session"),
            Source::PostHoc(_) => ("post_hoc", "chosen post hoc"),
        }
    }

    fn write_nothing_removed(&self, document: &mut Document) {
        let why = match self.source {
            Source::Unknown => {
                " A table carries no exclusion rules; --experiment FILE applies some."
            }
            Source::Declared => " No exclusion rules were declared.",
            Source::PostHoc(_) | Source::InDoubt(_) => "",
        };
        document
            .quality
            .push(Item::Paragraph(format!("Nothing was excluded.{why}")));
        // A table may hold only what earlier exclusions left.
        let sentence = match self.source {
            Source::Unknown => "No participant or vote in the table was excluded.",
            _ => "No participant or vote was excluded.",
        };
        document.methods.push(sentence.into());
    }

    fn table(&self) -> Table {
        let all = || self.removals.iter();
        let people = |removal: &Removal| match removal.reason.removes_people() {
            true => removal.people.len().to_string(),
            false => NONE.into(),
        };
        // The unfinished, and those set aside by hand, are named elsewhere in the section.
        let ids: Vec<_> = self.ids(Exclusion::MaxFailedAttention).collect();
        Table::new("Exclusions, in the order applied")
            .words("Left out", all().map(|removal| &removal.description))
            .words(
                "Basis",
                all().map(|removal| {
                    let (_, words) = self.basis(removal);
                    words
                }),
            )
            .numbers("Participants", all().map(people))
            .numbers("Votes", all().map(|removal| removal.votes))
            .note(
                (!ids.is_empty())
                    .then(|| format!("Removed for failing attention checks: {}.", list(ids))),
            )
    }
}

impl Part for Excluded {
    fn json(&self, report: &mut Object) {
        let entry = |removal: &Removal| {
            let ((basis, _), people, changes) = (
                self.basis(removal),
                removal.people.iter(),
                removal.changes.as_ref(),
            );
            let reasons = people
                .clone()
                .map(|person| (person.id.clone(), person.why.clone()));
            json!({
                "rule": removal.reason.name(),
                "description": removal.description,
                "participants": removal.reason.removes_people().then(|| people.map(|person| &*person.id).collect::<Value>()),
                "votes": removal.votes,
                "basis": basis,
                "reasons": (removal.reason == Exclusion::ByHand).then(|| reasons.collect::<Value>()),
                "changes_conclusion": changes.map(|changes| !changes.is_empty()),
                "changes": changes.map(|changes| changes.iter().map(Change::json).collect::<Value>()),
            })
        };
        let is_by_hand = self.removal(Exclusion::ByHand).is_some();
        let exclusions = json!({
            "post_hoc": is_by_hand || matches!(self.source, Source::PostHoc(_)),
            "declared": !is_by_hand && self.source == Source::Declared,
            "analysed_only": self.is_analysed_only,
            "rules": self.removals.iter().map(entry).collect::<Value>(),
        });
        report.insert("exclusions".into(), exclusions);
    }

    fn write(&self, document: &mut Document) {
        document.notices.extend(match &self.source {
            Source::PostHoc(flag) => Some(format!("The exclusion rules are post hoc: they come from {flag}, and are not on record as declared before the data was collected.")),
            Source::InDoubt(why) => Some(format!("The exclusion rules are not shown to have been declared first: {why}.")),
            Source::Unknown | Source::Declared => None,
        });
        let votes: usize = self.removals.iter().map(|removal| removal.votes).sum();
        if self.is_analysed_only {
            let sentence = "The table was exported with only the analysed votes, so any exclusions made before that are not counted here.";
            document.quality.push(Item::Paragraph(format!(
                "{sentence} A report on the whole export counts them."
            )));
            document.methods.push(sentence.into());
            if votes == 0 {
                return;
            }
        }
        if self.removals.is_empty() {
            return self.write_nothing_removed(document);
        }
        document.quality.push(self.table().into());
        if let Some(Removal { people, .. }) = self.removal(Exclusion::ByHand) {
            let reasons = Table::new("Set aside by hand, post hoc")
                .words("Participant", people.iter().map(|person| &person.id))
                .words(
                    "Reason",
                    people.iter().map(|person| match person.why.as_str() {
                        "" => "None given",
                        why => why,
                    }),
                );
            document.quality.push(reasons.into());
        }
        let changes = self.removals.iter().filter_map(Removal::table_of_changes);
        document.quality.extend(changes.map(Item::Table));
        if votes > 0 {
            document.summary += &format!(" Excluded: {}.", counted(votes, "vote"));
        }
        let accounts = self.removals.iter().filter_map(Removal::method);
        let stated: Vec<_> = (self.removals.iter())
            .filter(|removal| !removal.is_default && removal.reason != Exclusion::ByHand)
            .collect();
        let by_rules = stated.first().map(|&first| {
            let (_, when) = self.basis(first);
            format!("Rules {when} excluded {}.", summary(stated.iter().copied()))
        });
        document
            .methods
            .extend(by_rules.into_iter().chain(accounts));
        let notices = self.removals.iter().filter_map(Removal::notice);
        document.notices.extend(notices);
    }
}
