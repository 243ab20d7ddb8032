//! The vote table and the participant table, and the formats they are written in.

pub mod columns;
mod folder;
mod participants;
mod psych_ds;
mod xlsx;

use std::collections::BTreeSet;

use columns::Column;
pub use folder::folder_beside;
pub(crate) use folder::{is_report_name, is_untouched};
pub use participants::participants;
pub use psych_ds::write_psych_ds;
use shoal_base::Problem;
use shoal_base::sheet::Sheet;
pub use xlsx::xlsx;

use crate::results::Results;
use crate::store::{Mode, StoredSession, journal};

/// Rows under described columns.
#[derive(Debug)]
pub struct Table {
    /// What each cell means.
    pub columns: Vec<Column>,
    /// One cell for each column.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn into_sheet(self) -> Sheet {
        Sheet {
            header: columns::names(&self.columns),
            rows: self.rows,
        }
    }

    /// UTF-8 and RFC 4180, in every locale.
    pub fn to_csv(&self) -> String {
        let header = columns::names(&self.columns);
        [&header]
            .into_iter()
            .chain(&self.rows)
            .map(|row| journal::csv_record(row) + "\n")
            .collect()
    }
}

/// One row for each answered trial, with the participant's background joined in.
pub fn votes(results: &Results) -> Table {
    let (stored, background) = (columns::leading(), Background::of(results));
    let mut rows = Vec::new();
    for session in results.sessions() {
        for vote in 0..session.answered() {
            let cell = |column: &Column| match column.name == columns::PARTICIPANT.name {
                true => session.id.to_string(),
                false => session.cell(vote, &column.name).to_owned(),
            };
            rows.push(
                (stored.iter().map(cell))
                    .chain([session.progress().name().to_owned()])
                    .chain(background.cells(session))
                    .chain(columns::DISPLAY.iter().map(cell))
                    .chain([session.header.session.to_string()])
                    .collect(),
            );
        }
    }
    Table {
        columns: stored
            .into_iter()
            .chain([columns::SESSION_STATUS])
            .chain(background.columns)
            .chain(columns::DISPLAY)
            .chain([columns::SESSION_TOKEN])
            .collect(),
        rows,
    }
}

/// What the person who exports should be told.
pub fn cautions(results: &Results) -> Vec<Problem> {
    let mut cautions = results.warnings().to_vec();
    let designs: BTreeSet<&str> = results
        .sessions()
        .iter()
        .map(|session| session.header.design.as_str())
        .collect();
    if designs.len() > 1 {
        let cause = format!("the sessions have {} unlike designs", designs.len());
        cautions.push(Problem::new(
            results.study(),
            cause,
            "Tell them apart by the `design` column before you pool them.",
        ));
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

/// Every background question that any session was asked.
struct Background {
    ids: Vec<String>,
    columns: Vec<Column>,
}

impl Background {
    fn of(results: &Results) -> Self {
        let designs = results.designs();
        let questions: Vec<_> = designs
            .iter()
            .rev()
            .flat_map(|(_, experiment)| &experiment.questions)
            .collect();
        let answered = results
            .sessions()
            .iter()
            .filter_map(StoredSession::background)
            .flat_map(|answers| answers.keys());
        let mut seen = BTreeSet::new();
        let ids: Vec<String> = questions
            .iter()
            .map(|question| &question.id)
            .chain(answered)
            .filter(|&id| seen.insert(id))
            .cloned()
            .collect();
        let column = |id: &String| {
            Column::background(
                id,
                questions
                    .iter()
                    .copied()
                    .find(|question| question.id == *id),
            )
        };
        Self {
            columns: ids.iter().map(column).collect(),
            ids,
        }
    }

    fn cells<'a>(&'a self, session: &'a StoredSession) -> impl Iterator<Item = String> + 'a {
        self.ids.iter().map(|id| {
            session
                .background()
                .and_then(|answers| answers.get(id))
                .cloned()
                .unwrap_or_default()
        })
    }
}
