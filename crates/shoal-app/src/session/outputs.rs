//! The start screen's export and report, made in the background.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use shoal_base::Problem;
use shoal_study::lab::Lab;
use shoal_study::results::Results;
use shoal_study::{clock, export, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Output {
    Export,
    Report,
}

/// Ends with a sentence on what was written.
pub(super) struct Job(JoinHandle<Result<String, Problem>>);

impl Job {
    pub(super) fn start(output: Output, lab: &Lab) -> Self {
        // Named by the time, so that no earlier file is replaced or found locked by a spreadsheet.
        let time = clock::now().format("%Y-%m-%d-%H%M%S");
        let (folders, exports) = (lab.folders_used(), export::folder_beside(lab.folder()));
        let design = lab.experiment().design();
        Self(thread::spawn(move || match output {
            Output::Export => export(&folders, &exports.join(format!("votes-{time}"))),
            Output::Report => report(
                &folders,
                design,
                &exports.join(format!("report-{time}.html")),
            ),
        }))
    }

    pub(super) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub(super) fn outcome(self) -> Result<String, Problem> {
        self.0.join().unwrap_or_else(|_| {
            Err(Problem::new(
                "the export",
                "it failed unexpectedly",
                "Try `shoal export` or `shoal report` in a terminal.",
            ))
        })
    }
}

fn export(folders: &[PathBuf], stem: &Path) -> Result<String, Problem> {
    let results = Results::open(folders)?;
    let votes = export::votes(&results);
    output::write(&stem.with_extension("csv"), votes.to_csv().as_bytes(), &[])?;
    output::write(&stem.with_extension("xlsx"), &export::xlsx(&results)?, &[])?;
    Ok(format!(
        "Exported {} to {}.csv and .xlsx",
        shoal_base::text::count(votes.rows.len(), "row"),
        stem.display()
    ))
}

fn report(folders: &[PathBuf], design: String, path: &Path) -> Result<String, Problem> {
    // With no flags to choose among unlike designs here, the report is on the one being run.
    let design = (Results::open(folders)?.designs().len() > 1).then_some(design);
    let analysis = shoal_report::analyse(
        folders,
        &shoal_report::Options {
            design,
            ..Default::default()
        },
    )?;
    output::write(
        path,
        shoal_report::render(&analysis, shoal_report::Format::Html).as_bytes(),
        &[],
    )?;
    let opening = if open::that_detached(path).is_ok() {
        "It is opening in your browser."
    } else {
        "Open it in a browser."
    };
    Ok(format!("The report is in {}. {opening}", path.display()))
}
