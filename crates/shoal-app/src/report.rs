//! A report that the window writes, and hands to the desktop.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_load::Options;
use shoal_report::Format;
use shoal_store::clock;
use shoal_store::origin::{Origin, OutputKind};
use shoal_store::results::sessions_so_far;
use shoal_study::experiment::Experiment;

use crate::files::hand_to_desktop;

/// Named by the time, so that no earlier file is replaced or found locked by a spreadsheet.
pub(crate) fn timed_path(folder: &Path, what: &str) -> PathBuf {
    folder.join(format!("{what}-{}", clock::now().format("%Y-%m-%d-%H%M%S")))
}

/// Writes the preregistration for Word into `folder`, opens it, and says where it is.
pub(crate) fn preregister(experiment: &Experiment, folder: &Path) -> Result<String, Problem> {
    let plan = shoal_report::preregistration(
        experiment,
        sessions_so_far(experiment)?,
        &clock::day(clock::now()),
    );
    let path = timed_path(folder, "preregistration").with_extension("docx");
    let bytes = shoal_report::word_document(&plan)
        .map_err(|error| Problem::io(&path, "write it", &error))?;
    Origin::of(experiment.path.as_slice()).write(&path, &bytes, OutputKind::Report)?;
    hand_to_desktop(&path);
    Ok(format!(
        "Wrote {}. Submit it to a registry, such as OSF, before you collect data.",
        path.display()
    ))
}

pub(crate) struct Written {
    /// Says where the report is.
    pub(crate) sentence: String,
    /// Why it could not be recorded for a later withdrawal.
    pub(crate) warning: Option<Problem>,
}

pub(crate) fn write_and_open(
    results: &[PathBuf],
    design: Option<String>,
    folder: &Path,
    for_word: bool,
) -> Result<Written, Problem> {
    let mut path = timed_path(folder, "report");
    if let Some(design) = &design {
        path.as_mut_os_string().push(format!("-design-{design}"));
    }
    path.set_extension(if for_word { "docx" } else { "html" });
    let origin = Origin::of(results);
    let options = Options {
        design,
        ..Options::default()
    };
    let report = shoal_load::report(results, &options)?;
    let bytes = match for_word {
        true => shoal_report::word_document(&report).map_err(|error| {
            let next_step = "Open the web report instead.";
            Problem::new(path.display(), error.to_string(), next_step)
        })?,
        false => shoal_report::render(&report, Format::Html).into_bytes(),
    };
    let warning = origin.write(&path, &bytes, OutputKind::Report)?;
    hand_to_desktop(&path);
    let sentence = format!(
        "Wrote {}. If it does not open by itself, open it from its folder.",
        path.display()
    );
    Ok(Written { sentence, warning })
}
