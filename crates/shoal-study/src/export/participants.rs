//! One row for each participant.

use super::columns::{Column, DESIGN, PARTICIPANT, SESSION_STATUS, SESSION_TOKEN, SIMULATED, SLOT};
use super::{Background, Table};
use crate::results::Results;
use crate::store::{DisplayInfo, Mode, StoredSession};

type Cell = fn(&StoredSession) -> String;

fn of_display<T: ToString>(session: &StoredSession, fact: fn(&DisplayInfo) -> Option<T>) -> String {
    session
        .header
        .display
        .as_ref()
        .and_then(fact)
        .map(|fact| fact.to_string())
        .unwrap_or_default()
}

fn failed_checks(session: &StoredSession) -> String {
    (0..session.answered())
        .filter(|&vote| session.cell(vote, "attention_passed") == "false")
        .count()
        .to_string()
}

const COLUMNS: [(Column, Cell); 18] = [
    (PARTICIPANT, |session| session.id.to_string()),
    (SESSION_STATUS, |session| session.progress().name().into()),
    (SIMULATED, |session| {
        (session.header.mode == Mode::Simulated).to_string()
    }),
    (DESIGN, |session| session.header.design.clone()),
    (SLOT, |session| session.header.slot.to_string()),
    (
        Column::text("station", "The station's id prefix"),
        |session| session.header.station.clone(),
    ),
    (
        Column::text("consent_time", "When consent was given (RFC 3339)"),
        |session| session.header.consent_time.to_rfc3339(),
    ),
    (
        Column::number("trials_answered", "Practice and attention checks included"),
        |session| session.answered().to_string(),
    ),
    (
        Column::number("trials_planned", "Practice and attention checks included"),
        |session| session.header.trials.len().to_string(),
    ),
    (
        Column::number("attention_failed", "Attention checks failed"),
        failed_checks,
    ),
    (
        Column::number("resumptions", "How often the session was resumed"),
        |session| session.resumptions().to_string(),
    ),
    (
        Column::text("program_version", "Shoal's version"),
        |session| session.header.program_version.clone(),
    ),
    (
        Column::number("model_version", "The flock model's version"),
        |session| session.header.model_version.to_string(),
    ),
    (
        Column::number("window_width_px", "In physical pixels"),
        |session| of_display(session, |display| Some(display.window_px[0])),
    ),
    (
        Column::number("window_height_px", "In physical pixels"),
        |session| of_display(session, |display| Some(display.window_px[1])),
    ),
    (
        Column::number("scale_factor", "The system's display scaling"),
        |session| of_display(session, |display| Some(display.scale_factor)),
    ),
    (
        Column::number("refresh_hz", "Frames a second, measured before consent"),
        |session| of_display(session, |display| display.measured_refresh_hz),
    ),
    (Column::text("adapter", "The graphics adapter"), |session| {
        of_display(session, |display| Some(display.adapter.clone()))
    }),
];

/// Each session's particulars and background answers.
pub fn participants(results: &Results) -> Table {
    let background = Background::of(results);
    let row = |session| {
        COLUMNS
            .iter()
            .map(|(_, cell)| cell(session))
            .chain(background.cells(session))
            .chain([session.header.session.to_string()])
            .collect()
    };
    let rows = results.sessions().iter().map(row).collect();
    Table {
        columns: COLUMNS
            .into_iter()
            .map(|(column, _)| column)
            .chain(background.columns)
            .chain([SESSION_TOKEN])
            .collect(),
        rows,
    }
}
