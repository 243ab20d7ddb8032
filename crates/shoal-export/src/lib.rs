//! The vote table and the participant table, and the formats they are written in.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod participants;
mod psych_ds;
mod xlsx;

use std::collections::BTreeSet;

pub use participants::payments;
pub use psych_ds::write_psych_ds;
use shoal_base::{Problem, Remedy};
use shoal_session::columns::{self, Heading};
pub use xlsx::xlsx;

use shoal_store::folder::{Mode, csv_record};
use shoal_store::results::Results;

/// Rows under described columns.
#[derive(Debug)]
pub struct ExportTable {
    pub headings: Vec<Heading>,
    pub rows: Vec<Vec<String>>,
}

impl ExportTable {
    /// UTF-8 and RFC 4180, in every locale.
    pub fn to_csv(&self) -> String {
        let header = csv_record(self.headings.iter().map(|heading| &heading.name));
        let lines = [header].into_iter().chain(self.rows.iter().map(csv_record));
        lines.map(|line| line + "\n").collect()
    }
}

/// One row for each answered trial, with the answers to questions joined in.
pub fn votes(results: &Results) -> ExportTable {
    let own = results.own_columns();
    let columns = columns::exported(&own);
    let row = |vote| columns.iter().map(|column| column.write(&vote)).collect();
    ExportTable {
        rows: results.votes().map(row).collect(),
        headings: columns
            .iter()
            .map(|column| column.heading.clone())
            .collect(),
    }
}

/// What the person who exports should be told.
pub fn cautions(results: &Results) -> Vec<Problem> {
    let mut cautions = results.warnings().to_vec();
    cautions.extend(results.unreadable_rules().map(|problem| {
        let instead = "The `excluded` column goes by the rules in `exclusion_rules` instead.";
        let next_step = Remedy::from(instead).then(Remedy::restore(", and export again."));
        problem.clone().instead(next_step)
    }));
    let sessions = results.sessions().iter();
    let designs: BTreeSet<_> = sessions.map(|session| &session.header.design).collect();
    if designs.len() > 1 {
        let cause = format!("the sessions have {} unlike designs", designs.len());
        let next_step = "Tell them apart by the `design` column before you pool them.";
        cautions.push(Problem::new(results.study(), cause, next_step));
    }
    if results.mode() != Mode::Real {
        cautions.push(Problem::new(
            results.study(),
            format!("these are {}", results.mode().describe()),
            "Do not report them as a study's results.",
        ));
    }
    cautions
}
