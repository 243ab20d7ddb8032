//! Gathers results folders and tables, has them analysed, and has the results worded.
//! Every command and screen that makes a report starts here.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod folders;
mod options;
mod r_script;
mod refusal;
mod table;
mod votes;

use std::path::PathBuf;

pub use options::Options;
pub use r_script::RScript;
use shoal_analysis::Results;
use shoal_base::Problem;
use shoal_base::sheet::Sheet;
use shoal_report::Report;
use shoal_report::published::Reproduction;
use shoal_study::experiment::Experiment;
use shoal_study::published::File;
pub use shoal_tables::ColumnRole;
use shoal_tables::{Contents, Reader, Reading};

use self::folders::Folders;
use self::table::Builder;

/// Reports on results folders, vote tables, count tables or run tables.
pub fn report(inputs: &[PathBuf], options: &Options) -> Result<Report, Problem> {
    gather(inputs, options)?.report(options)
}

/// A script that fits mixed models to the votes that a report on these inputs analyses.
pub fn r_script(inputs: &[PathBuf], options: &Options) -> Result<RScript, Problem> {
    let gathered = gather(inputs, options)?;
    let Gathered {
        names,
        contents,
        builder,
        folders,
        replacement,
        mut warnings,
    } = gathered;
    if !matches!(contents, Contents::Votes) {
        return Err(r_script::lacks_people(&names));
    }
    let (table, _) = builder.finish(&mut warnings)?;
    let study = votes::study(
        folders.as_ref(),
        &table.designs,
        None,
        replacement.as_ref(),
        options,
    )?;
    RScript::new(inputs, &names, table, &study, options, warnings)
}

/// All that the inputs hold.
struct Gathered {
    /// It names the inputs in messages.
    names: String,
    contents: Contents,
    /// It has the votes, if those are the contents.
    builder: Builder,
    folders: Option<Folders>,
    /// The file that `--experiment` names.
    replacement: Option<Experiment>,
    warnings: Vec<Problem>,
}

fn gather(inputs: &[PathBuf], options: &Options) -> Result<Gathered, Problem> {
    let (folders, files): (Vec<PathBuf>, Vec<PathBuf>) =
        inputs.iter().cloned().partition(|input| input.is_dir());
    if files.is_empty() && options.describes_a_table() {
        return Err(Problem::new(
            names(inputs),
            "--column, --options and --scale-points describe a table, and none is named",
            "Leave them out, or name the file.",
        ));
    }
    let stored = (!folders.is_empty())
        .then(|| Folders::open(&folders))
        .transpose()?;
    let mut builder = Builder::new(folders::selection(stored.as_ref(), options));
    let stored_votes = (stored.as_ref())
        .map(|stored| folders::add_votes(stored, &names(&folders), options, &mut builder))
        .transpose()?;
    if stored_votes == Some(0) && files.is_empty() {
        return Err(Problem::new(
            names(&folders),
            "there are no votes here yet",
            "Run a session with `shoal run`, or try the study with `shoal pilot`.",
        ));
    }
    let read = |reader: &mut Reader<'_>| {
        if let Some(votes) = stored_votes {
            reader.after_votes(&names(&folders), votes);
        }
        files.iter().try_for_each(|file| reader.read_file(file))
    };
    Gathered::read(names(inputs), builder, read, stored, options)
}

/// Reports on a run table that Shoal made, with the default options.
pub fn report_on_sheet(sheet: &Sheet) -> Result<Report, Problem> {
    let read = |reader: &mut Reader<'_>| reader.read_sheet("the runs", sheet);
    report_on("the runs", read)
}

/// Recomputes the two sources' tables from this data of theirs, by the same route as a report.
pub fn reproduce(counts: File, runs: File) -> Result<Reproduction, Problem> {
    let report = |(name, text): File| {
        let read = |reader: &mut Reader<'_>| reader.read_text(name, text);
        report_on(name, read)
    };
    Ok(Reproduction::of(&report(counts)?, &report(runs)?))
}

/// Reports on the one table that `read` reads, with the default options.
fn report_on(
    name: &str,
    read: impl FnOnce(&mut Reader<'_>) -> Result<(), Problem>,
) -> Result<Report, Problem> {
    let options = Options::default();
    Gathered::read(name.into(), Builder::default(), read, None, &options)?.report(&options)
}

impl Gathered {
    /// Takes what `builder` holds and what `read` adds.
    fn read(
        names: String,
        mut builder: Builder,
        read: impl FnOnce(&mut Reader<'_>) -> Result<(), Problem>,
        folders: Option<Folders>,
        options: &Options,
    ) -> Result<Self, Problem> {
        let replacement = (options.experiment.as_deref())
            .map(|file| Experiment::find_for_results(Some(file)))
            .transpose()?;
        let questions = replacement.iter().flat_map(|study| &study.questions);
        let reading = Reading {
            question: options.by.clone(),
            columns: options.columns.clone(),
            options: options.options.clone(),
            scale_points: options.scale_points,
            declared_answers: questions
                .flat_map(|question| question.form.options().to_vec())
                .collect(),
        };
        let mut reader = Reader::new(&mut builder, reading);
        read(&mut reader)?;
        let (contents, of_tables) = reader.finish()?;
        let of_folders = folders.iter().flat_map(Folders::warnings).cloned();
        let warnings = Vec::from_iter(of_folders.chain(of_tables));
        Ok(Self {
            names,
            contents,
            builder,
            folders,
            replacement,
            warnings,
        })
    }

    fn report(self, options: &Options) -> Result<Report, Problem> {
        let Self {
            names,
            contents,
            builder,
            folders,
            replacement,
            mut warnings,
        } = self;
        let (inputs, analysis) = (names.as_str(), options.of_analysis()?);
        let results = match (contents, options.flag_for_votes()) {
            (Contents::Votes, _) => {
                let (table, notices) = builder.finish(&mut warnings)?;
                let votes = votes::Votes {
                    inputs,
                    table,
                    notices,
                    warnings,
                };
                return votes.report(folders.as_ref(), replacement, options);
            }
            (_, Some(flag)) => {
                return Err(Problem::new(
                    inputs,
                    format!("{flag} needs each participant's votes, which this table lacks"),
                    "Leave it out, or name a results folder or a vote table.",
                ));
            }
            (Contents::Counts(table), None) => Results::of_counts(table, &analysis),
            (Contents::Runs(_), None) if options.margin.is_some() => {
                return Err(refusal::idle_margin(inputs));
            }
            (Contents::Runs(table), None) => Results::of_runs(&table, analysis.alpha),
        };
        Ok(Report::new(results, None, warnings))
    }
}

fn names(paths: &[PathBuf]) -> String {
    paths
        .iter()
        .map(|path| path.display().to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
