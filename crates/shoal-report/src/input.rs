//! From paths to an analysis.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_base::sheet::Sheet;
use shoal_session::Vote;
use shoal_session::columns::{Column, WHEREABOUTS};
use shoal_store::folder::Mode;
use shoal_store::results::Results;
use shoal_study::experiment::Experiment;
use shoal_tables::question_id;
use shoal_tables::{Contents, Origin, Reader, Reading, VoteSink};

use crate::votes::dataset::{Builder, Selection};
use crate::{Analysis, Options, epidemic, votes};

/// Analyses results folders, vote tables, count tables or run tables.
pub fn analyse(inputs: &[PathBuf], options: &Options) -> Result<Analysis, Problem> {
    let (folders, files): (Vec<PathBuf>, Vec<PathBuf>) =
        inputs.iter().cloned().partition(|input| input.is_dir());
    if files.is_empty()
        && (!options.columns.is_empty()
            || options.options.is_some()
            || options.scale_points.is_some())
    {
        return Err(Problem::new(
            names(inputs),
            "--column, --options and --scale-points describe a table, and none is named",
            "Leave them out, or name the file.",
        ));
    }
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
    let mut builder = Builder::new(Selection {
        question: options.by.clone(),
        design: options.design.clone(),
        pool_designs: options.pool_designs,
        begins_with_folder: results.is_some(),
        withdrawn_sessions: lists
            .withdrawn_sessions()
            .map(|one| one.token.to_string())
            .collect(),
        withdrawn_without_token: without_token.map(ToString::to_string).collect(),
        withdrawn_ids: withdrawn_ids.iter().map(ToString::to_string).collect(),
    });
    let mut stored_votes = 0;
    if let Some(results) = &results {
        builder.begin(
            &format!("{} (as exported)", names(&folders)),
            Origin::COMPLETE,
        );
        let is_split_by = |column: &&Column| {
            options
                .by
                .as_deref()
                .is_some_and(|by| question_id(by) == column.name())
        };
        let split_by = WHEREABOUTS.into_iter().find(is_split_by);
        for mut vote in results.votes() {
            // As a table's column does, it gives way to a question of that id.
            if let Some(column) =
                split_by.filter(|column| vote.background.iter().all(|one| one.0 != column.name()))
            {
                vote.background
                    .push((column.name().to_owned(), column.write(&vote)));
            }
            stored_votes += 1;
            builder.add(&vote, stored_votes + 1)?;
        }
        let sessions = results.sessions().iter();
        for session in sessions.filter(|session| session.votes.is_empty()) {
            builder.add_without_votes(&Vote {
                participant: session.id.to_string(),
                session_token: session.header.session.to_string(),
                session_status: Some(session.status()),
                design: session.header.design.clone(),
                simulated: results.mode() == Mode::Simulated,
                excluded_why: session.why_excluded.clone().unwrap_or_default(),
                ..Vote::default()
            })?;
        }
        if stored_votes == 0 && files.is_empty() {
            return Err(Problem::new(
                names(&folders),
                "there are no votes here yet",
                "Run a session with `shoal run`, or try the study with `shoal pilot`.",
            ));
        }
    }
    let read = |reader: &mut Reader<'_>| {
        if results.is_some() {
            reader.after_votes(&names(&folders), stored_votes);
        }
        files.iter().try_for_each(|file| reader.read_file(file))
    };
    let mut analysis = analyse_read(&names(inputs), builder, read, results.as_ref(), options)?;
    let of_folders = results.iter().flat_map(Results::warnings);
    analysis.warnings.splice(..0, of_folders.cloned());
    Ok(analysis)
}

/// Analyses a run table that Shoal made, with the default options.
pub fn analyse_sheet(sheet: &Sheet) -> Result<Analysis, Problem> {
    let read = |reader: &mut Reader<'_>| reader.read_sheet("the runs", sheet);
    analyse_read(
        "the runs",
        Builder::default(),
        read,
        None,
        &Options::default(),
    )
}

/// Analyses a table that is built into the program, with the default options.
pub(crate) fn analyse_text(name: &str, text: &str) -> Result<Analysis, Problem> {
    let read = |reader: &mut Reader<'_>| reader.read_text(name, text);
    analyse_read(name, Builder::default(), read, None, &Options::default())
}

/// Analyses what `builder` holds and what `read` adds. `inputs` names them in messages.
fn analyse_read(
    inputs: &str,
    mut builder: Builder,
    read: impl FnOnce(&mut Reader<'_>) -> Result<(), Problem>,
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
    let replacement = options
        .experiment
        .as_deref()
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
    let (table, mut warnings) = reader.finish()?;
    let for_votes = [
        ("--by", options.by.is_some()),
        ("--experiment", options.experiment.is_some()),
        ("--include-unfinished", options.include_unfinished),
        ("--design", options.design.is_some()),
    ];
    if !matches!(table, Contents::Votes)
        && let Some((flag, _)) = for_votes.into_iter().find(|flag| flag.1)
    {
        return Err(Problem::new(
            inputs,
            format!("{flag} needs each participant's votes, which this table lacks"),
            "Leave it out, or name a results folder or a vote table.",
        ));
    }
    let mut analysis = match table {
        Contents::Votes => votes::analyse(
            inputs,
            builder.finish(&mut warnings)?,
            results,
            replacement,
            options,
        )?,
        Contents::Counts(table) => votes::analyse_counts(table, options),
        Contents::Runs(table) => epidemic::analyse(&table, options),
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
