//! From paths to an analysis.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_study::results::Results;
use shoal_study::tables::{Reader, Selection, Table};

use crate::{Analysis, Options, epidemic, votes};

/// Analyses results folders, vote tables, count tables or run tables.
pub fn analyse(inputs: &[PathBuf], options: &Options) -> Result<Analysis, Problem> {
    let (folders, files): (Vec<PathBuf>, Vec<PathBuf>) =
        inputs.iter().cloned().partition(|input| input.is_dir());
    let results = (!folders.is_empty())
        .then(|| Results::open(&folders))
        .transpose()?;
    let lists = results
        .as_ref()
        .map(Results::lists)
        .cloned()
        .unwrap_or_default();
    let shown = lists
        .withdrawn_sessions()
        .map(|one| one.participant.clone());
    let withdrawn_ids: Vec<_> = lists.withdrawn_ids().into_iter().chain(shown).collect();
    let without_token = withdrawn_ids.iter().filter(|id| lists.has_withdrawn_id(id));
    let mut reader = Reader::new(Selection {
        question: options.by.clone(),
        design: options.design.clone(),
        pool_designs: options.pool_designs,
        withdrawn_sessions: lists
            .withdrawn_sessions()
            .map(|one| one.token.to_string())
            .collect(),
        withdrawn_without_token: without_token.map(ToString::to_string).collect(),
        withdrawn_ids: withdrawn_ids.iter().map(ToString::to_string).collect(),
    });
    let mut warnings = Vec::new();
    if let Some(results) = &results {
        let sheet = results.vote_sheet();
        if sheet.rows.is_empty() && files.is_empty() {
            return Err(Problem::new(
                names(&folders),
                "there are no votes here yet",
                "Run a session with `shoal run`, or try the study with `shoal pilot`.",
            ));
        }
        reader.read_sheet(&format!("{} (as exported)", names(&folders)), &sheet)?;
        warnings.extend_from_slice(results.warnings());
    }
    for file in &files {
        reader.read_file(file)?;
    }
    let mut analysis = analyse_table(&names(inputs), reader, results.as_ref(), options)?;
    analysis.warnings.splice(..0, warnings);
    Ok(analysis)
}

/// Analyses what the reader holds. `inputs` names it in messages.
pub(crate) fn analyse_table(
    inputs: &str,
    reader: Reader,
    results: Option<&Results>,
    options: &Options,
) -> Result<Analysis, Problem> {
    if !(1e-12..=0.5).contains(&options.alpha) {
        return Err(Problem::new(
            "--alpha",
            format!("{} is no significance level", options.alpha),
            "Give one between 1e-12 and 0.5, such as 0.05.",
        ));
    }
    let (table, warnings) = reader.finish()?;
    let for_votes = [
        ("--by", options.by.is_some()),
        ("--experiment", options.experiment.is_some()),
        ("--design", options.design.is_some()),
    ];
    if !matches!(table, Table::Votes(_))
        && let Some((flag, _)) = for_votes.into_iter().find(|flag| flag.1)
    {
        return Err(Problem::new(
            inputs,
            format!("{flag} needs each participant's votes, which this table lacks"),
            "Leave it out, or name a results folder or a vote table.",
        ));
    }
    let mut analysis = match table {
        Table::Votes(table) => votes::analyse(inputs, *table, results, options)?,
        Table::Counts(table) => votes::analyse_counts(table, options),
        Table::Runs(table) => epidemic::analyse(&table, options),
    };
    analysis.warnings.splice(..0, warnings);
    Ok(analysis)
}

fn names(paths: &[PathBuf]) -> String {
    paths
        .iter()
        .map(|path| path.display().to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
