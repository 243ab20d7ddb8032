//! The start screen's slow work, which runs in the background.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::text::count;
use shoal_store::collection::Collection;
use shoal_store::folder::{Withdrawal, exports_folder};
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
) -> impl FnOnce() -> Result<Outcome, Problem> + use<> {
    let (folders, exports, design) = (
        lab.folders_used(),
        exports_folder(lab.folder()),
        lab.experiment().design(),
    );
    move || {
        let results = Results::open(&folders)?;
        let done = match output {
            Output::Export => export(&results, &report::timed_path(&exports, "votes"))?,
            Output::Report | Output::WordReport => {
                // With no flags to choose among unlike designs here, the report is on the one being run.
                let design = (results.designs().len() > 1).then_some(design);
                report::write_and_open(&folders, design, &exports, output == Output::WordReport)?
            }
        };
        Ok(Outcome {
            done: vec![done],
            folder: Some(exports),
            ..Outcome::default()
        })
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

pub(super) fn withdraw(
    collection: &Collection,
    withdrawal: &Withdrawal,
) -> Result<Outcome, Problem> {
    let (erasure, id) = (collection.withdraw(withdrawal)?, &withdrawal.id);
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
