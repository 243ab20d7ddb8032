//! The start screen's slow work, which runs in the background.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_store::collection::Collection;
use shoal_store::folder::{Token, Withdrawal, exports_folder, moves};
use shoal_store::lab::Lab;
use shoal_store::results::Results;
use shoal_store::{export, output};

use super::action::Output;
use crate::report;

/// What the last request came to.
#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub(super) done: Vec<String>,
    pub(super) warnings: Vec<Problem>,
    pub(super) errors: Vec<Problem>,
    /// Where it wrote something.
    pub(super) folder: Option<PathBuf>,
    /// One that waits for a yes.
    pub(super) withdrawal: Option<Withdrawal>,
    /// One that has reached every copy.
    pub(super) erased: Option<Withdrawal>,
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
    home: PathBuf,
) -> impl FnOnce() -> Result<Outcome, Problem> + use<> {
    let (folders, exports) = (lab.folders_used(), exports_folder(lab.folder()));
    move || {
        let results = Results::open(&folders)?;
        let mut outcome = Outcome {
            warnings: moves::missed_by(&folders, &home),
            folder: Some(exports.clone()),
            ..Outcome::default()
        };
        let write = |design| {
            report::write_and_open(&folders, design, &exports, output == Output::WordReport)
        };
        match (output, results.designs()) {
            (Output::Export, _) => {
                outcome
                    .done
                    .push(export(&results, &report::timed_path(&exports, "votes"))?);
                outcome.warnings.extend(export::cautions(&results));
            }
            (_, designs) if designs.len() < 2 => outcome.done.push(write(None)?),
            // There are no flags here to choose among them.
            (_, designs) => {
                for (design, _) in designs {
                    let own = results
                        .sessions()
                        .iter()
                        .filter(|one| one.header.design == design);
                    let whose = format!(
                        "Design {design} has {} of the {} sessions",
                        own.count(),
                        results.sessions().len()
                    );
                    match write(Some(design)) {
                        Ok(written) => outcome
                            .done
                            .push(format!("{whose}, and a report of its own. {written}")),
                        Err(problem) => outcome.errors.push(Problem {
                            place: format!("{whose}, and no report"),
                            ..problem
                        }),
                    }
                }
            }
        }
        Ok(outcome)
    }
}

fn export(results: &Results, stem: &Path) -> Result<String, Problem> {
    let votes = export::votes(results);
    output::write(&stem.with_extension("csv"), votes.to_csv().as_bytes(), &[])?;
    output::write(&stem.with_extension("xlsx"), &export::xlsx(results)?, &[])?;
    Ok(format!(
        "Exported {} to {}.csv and .xlsx",
        count(votes.rows.len(), "row"),
        stem.display()
    ))
}

pub(super) fn token(withdrawal: &Withdrawal) -> Option<Token> {
    Some(withdrawal.session.as_ref()?.identity.token.clone())
}

pub(super) fn withdraw(
    collection: &Collection,
    withdrawal: Withdrawal,
) -> Result<Outcome, Problem> {
    let (erasure, id) = (collection.withdraw(&withdrawal)?, &withdrawal.id);
    let unfinished = Problem::new(
        id,
        "not wholly erased",
        "See to the following, then press Erase again in their row.",
    );
    let reminder = Problem::new(
        id,
        "exports and reports that you saved elsewhere, or have worked on, may still hold their answers",
        "Delete them, and make them again.",
    );
    Ok(Outcome {
        erased: erasure.remaining.is_empty().then_some(withdrawal),
        done: erasure.done,
        warnings: [erasure.namesakes, erasure.elsewhere, vec![reminder]].concat(),
        errors: erasure
            .remaining
            .first()
            .map(|_| unfinished)
            .into_iter()
            .chain(erasure.remaining)
            .collect(),
        ..Outcome::default()
    })
}

pub(super) fn restore(collection: &Collection) -> Result<Outcome, Problem> {
    let restoration = collection.restore(&[], false)?;
    let mut done = restoration.restored;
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
        warnings: restoration.warnings,
        errors: restoration.problems,
        ..Outcome::default()
    })
}
