//! What a report takes from results folders.

use shoal_analysis::Folder;
use shoal_analysis::table::VoteTable;
use shoal_base::Problem;
use shoal_report::study::{Collection, Display};
use shoal_session::columns::{Column, WHEREABOUTS};
use shoal_session::{Venue, Vote};
use shoal_store::folder::{DisplayInfo, Header, Mode};
pub(crate) use shoal_store::results::Results as Folders;
use shoal_study::experiment::Experiment;
use shoal_tables::{Origin, VoteSink, question_id};

use crate::options::Options;
use crate::table::{Builder, Selection};

/// Which votes to take, given who has withdrawn from these folders.
pub(crate) fn selection(folders: Option<&Folders>, options: &Options) -> Selection {
    let lists = folders.map(Folders::lists).cloned().unwrap_or_default();
    let shown = lists
        .withdrawn_sessions()
        .map(|session| session.participant.clone());
    let withdrawn_ids: Vec<_> = lists.withdrawn_ids().into_iter().chain(shown).collect();
    let without_token = withdrawn_ids.iter().filter(|id| lists.has_withdrawn_id(id));
    Selection {
        question: options.by.clone(),
        design: options.design.clone(),
        pool_designs: options.pool_designs,
        begins_with_folder: folders.is_some(),
        withdrawn_sessions: lists
            .withdrawn_sessions()
            .map(|session| session.token.to_string())
            .collect(),
        withdrawn_without_token: without_token.map(ToString::to_string).collect(),
        withdrawn_ids: withdrawn_ids.iter().map(ToString::to_string).collect(),
    }
}

/// Returns the number of votes. `name` stands for the folders in messages.
pub(crate) fn add_votes(
    folders: &Folders,
    name: &str,
    options: &Options,
    builder: &mut Builder,
) -> Result<usize, Problem> {
    builder.begin(&format!("{name} (as exported)"), Origin::COMPLETE);
    let question = options.by.as_deref().map(question_id);
    let split_by =
        (WHEREABOUTS.into_iter()).find(|column| question.as_deref() == Some(column.name()));
    let mut count = 0;
    for mut vote in folders.votes() {
        // As a table's column does, it gives way to a question of that id.
        let is_free = |column: &&Column| vote.background.iter().all(|(id, _)| id != column.name());
        if let Some(column) = split_by.filter(is_free) {
            (vote.background).push((column.name().to_owned(), column.write(&vote)));
        }
        count += 1;
        builder.add(&vote, count + 1)?;
    }
    let sessions = folders.sessions().iter();
    for session in sessions.filter(|session| session.votes.is_empty()) {
        builder.add_without_votes(&Vote {
            participant: session.id.to_string(),
            session_token: session.header.session.to_string(),
            session_status: Some(session.status()),
            design: session.header.design.clone(),
            simulated: folders.mode() == Mode::Simulated,
            excluded_why: session.why_excluded.clone().unwrap_or_default(),
            ..Vote::default()
        })?;
    }
    Ok(count)
}

/// What the folders have on record for these designs.
pub(crate) fn record(
    folders: &Folders,
    designs: &[String],
    replacement: Option<&Experiment>,
) -> Result<Folder, Problem> {
    let rules = match folders.declared_rules(designs, replacement) {
        // With rules to stand in for them, unknown ones only make those post hoc.
        Err(_) if replacement.is_some() => None,
        found => found?,
    };
    let sessions = folders.sessions().iter();
    Ok(Folder {
        is_real: folders.mode() == Mode::Real,
        withdrawals: folders.lists().withdrawals(),
        sessions_of_other_designs: sessions
            .filter(|session| !designs.contains(&session.header.design))
            .count(),
        rules,
        plan: folders.declared_plan(designs, replacement).ok().flatten(),
        changed_questions: folders.changed_questions(),
    })
}

/// How the sessions of the table's designs were run.
pub(crate) fn collection(folders: &Folders, table: &VoteTable) -> Option<Collection> {
    let mut sessions: Vec<_> = folders
        .sessions()
        .iter()
        .filter(|session| table.designs.contains(&session.header.design))
        .collect();
    sessions.sort_by_key(|session| session.header.consent_time);
    let (_, experiment) = folders
        .designs()
        .into_iter()
        .rfind(|(design, _)| table.designs.contains(design))?;
    let headers = || sessions.iter().map(|session| &session.header);
    let date = |header: &Header| shoal_store::clock::day(header.consent_time);
    Some(Collection {
        experiment: experiment.clone(),
        is_demonstration: folders.mode() == Mode::Demonstration,
        is_simulated: table.simulated,
        dates: (date(headers().next()?), date(headers().next_back()?)),
        programs: headers()
            .map(|header| (header.program_version.clone(), header.model_version))
            .collect(),
        windowed_trials: table
            .votes
            .iter()
            .filter(|vote| vote.fullscreen == Some(false))
            .count(),
        began_full_screen: headers().any(|header| {
            header
                .display
                .as_ref()
                .is_some_and(|display| display.fullscreen)
        }),
        displays: sessions
            .iter()
            .filter(|session| session.header.venue() == Venue::Lab)
            .flat_map(|session| session.displays())
            .map(display)
            .collect(),
        venues: headers().map(Header::venue).collect(),
        resumed: sessions
            .iter()
            .filter(|session| session.resumptions() > 0)
            .count(),
    })
}

fn display(info: &DisplayInfo) -> Display {
    Display {
        window_px: info.window_px,
        is_fullscreen: info.fullscreen,
        refresh_hz: info.measured_refresh_hz,
    }
}
