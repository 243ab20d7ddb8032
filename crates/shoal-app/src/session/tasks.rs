//! The start screen's slow work, which runs in the background.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_export as export;
use shoal_store::copies::{Copies, Withdrawal};
use shoal_store::folder::{Token, exports_folder};
use shoal_store::lab::Lab;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::results::Results;
use shoal_store::results::status::Status;

use super::action::Output;
use crate::report;

/// What the last request came to.
#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub(super) done: Vec<String>,
    pub(super) warnings: Vec<Problem>,
    pub(super) errors: Vec<Problem>,
    /// Where it wrote something, with the label of the button that shows that.
    pub(super) folder: Option<(&'static str, PathBuf)>,
    /// For the clipboard.
    pub(super) copied: Option<String>,
    /// One that waits for a yes.
    pub(super) withdrawal: Option<Withdrawal>,
    /// The session of one that has reached every copy.
    pub(super) erased: Option<Token>,
    pub(super) uncleared: Option<Uncleared>,
}

/// Edited exports and reports that keep a withdrawal from ending, and that only the user may change.
#[derive(Debug)]
pub(super) struct Uncleared {
    pub(super) withdrawal: Withdrawal,
    pub(super) files: Vec<PathBuf>,
}

impl From<Problem> for Outcome {
    fn from(problem: Problem) -> Self {
        Self {
            errors: vec![problem],
            ..Self::default()
        }
    }
}

pub(super) fn write(
    output: Output,
    lab: &Lab,
    copies: Copies,
) -> impl FnOnce() -> Result<Outcome, Problem> + use<> {
    let (folders, exports) = (lab.folders_used(), exports_folder(lab.folder()));
    move || {
        let origin = Origin::of(&folders);
        let results = Results::open(&folders)?;
        let mut outcome = Outcome {
            warnings: copies.missed_in_successors(&folders),
            folder: Some(("Show exports", exports.clone())),
            ..Outcome::default()
        };
        let mut unrecorded = Vec::new();
        let mut write = |design| {
            let for_word = output == Output::WordReport;
            let written = report::write_and_open(&folders, design, &exports, for_word)?;
            unrecorded.extend(written.warning);
            Ok::<_, Problem>(written.sentence)
        };
        match (output, results.designs()) {
            (Output::Export, _) => {
                let stem = report::timed_path(&exports, "votes");
                export(&results, &origin, &stem, &mut outcome)?;
                outcome.warnings.extend(export::cautions(&results));
            }
            (_, designs) if designs.len() < 2 => outcome.done.push(write(None)?),
            // There are no flags here to choose among them.
            (_, designs) => {
                for (design, _) in designs {
                    let all = results.sessions();
                    let own = all.iter().filter(|session| session.header.design == design);
                    let (own, all) = (own.count(), all.len());
                    let whose = format!("Design {design} has {own} of the {all} sessions");
                    match write(Some(design)) {
                        Ok(written) => outcome
                            .done
                            .push(format!("{whose}, and a report of its own. {written}")),
                        Err(problem) => outcome.errors.push(Problem {
                            place: format!("{whose}, and no report").into(),
                            ..problem
                        }),
                    }
                }
            }
        }
        outcome.warnings.extend(unrecorded);
        Ok(outcome)
    }
}

fn export(
    results: &Results,
    origin: &Origin,
    stem: &Path,
    outcome: &mut Outcome,
) -> Result<(), Problem> {
    let votes = export::votes(results);
    for (extension, bytes, kind) in [
        ("csv", votes.to_csv().into_bytes(), OutputKind::VoteTable),
        ("xlsx", export::xlsx(results)?, OutputKind::Workbook),
    ] {
        let unrecorded = origin.write(&stem.with_extension(extension), &bytes, kind)?;
        outcome.warnings.extend(unrecorded);
    }
    outcome.done.push(format!(
        "Exported {} to {}.csv and .xlsx",
        count(votes.rows.len(), "row"),
        stem.display()
    ));
    Ok(())
}

pub(super) fn ids_to_pay(copies: &Copies) -> Result<Outcome, Problem> {
    let status = Status::of(&copies.store, &[])?;
    let table = export::payments(&copies.store, &status.sessions, true);
    let ids = Vec::from_iter(table.rows.iter().map(|row| row[0].as_str()));
    Ok(Outcome {
        done: vec![format!(
            "Copied {} of those who answered every trial, to paste into the recruiter's site.",
            count(ids.len(), "id")
        )],
        copied: Some(ids.join("\n")),
        warnings: Vec::from_iter(
            status
                .damage
                .iter()
                .cloned()
                .chain(copies.store.missing_recruiter_ids()),
        ),
        ..Outcome::default()
    })
}

pub(super) fn withdraw(copies: &Copies, withdrawal: Withdrawal) -> Result<Outcome, Problem> {
    let erasure = copies.withdraw(&withdrawal)?;
    let mut outcome = Outcome {
        done: erasure.done,
        warnings: erasure.warnings,
        ..Outcome::default()
    };
    if erasure.remaining.is_empty() {
        outcome.erased = withdrawal.person.token;
        return Ok(outcome);
    }
    outcome.errors.push(Problem::new(
        withdrawal.id.to_string(),
        "not wholly erased",
        "Deal with the problems below, then press Erase again in their row.",
    ));
    outcome.errors.extend(erasure.remaining);
    outcome.uncleared = Some(Uncleared {
        withdrawal,
        files: erasure.uncleared,
    });
    Ok(outcome)
}

pub(super) fn restore(copies: &Copies) -> Result<Outcome, Problem> {
    let restoration = copies.restore(&[], false)?;
    let erasure = restoration.erasure;
    let mut done = [restoration.restored, erasure.done].concat();
    if done.is_empty() && restoration.problems.is_empty() {
        done.push("Nothing needed restoring.".into());
    }
    if restoration.of_others > 0 {
        done.push(format!(
            "Left in the backups: {} from other stations.",
            count(restoration.of_others, "session")
        ));
    }
    Ok(Outcome {
        done,
        warnings: [restoration.warnings, erasure.warnings].concat(),
        errors: [restoration.problems, erasure.remaining].concat(),
        ..Outcome::default()
    })
}
