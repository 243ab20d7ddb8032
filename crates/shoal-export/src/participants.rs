//! One row for each participant.

use shoal_session::columns::{
    CellType, Column, DESIGN, EXCLUDED, EXCLUDED_WHY, Heading, PARTICIPANT, SESSION_STATUS,
    SESSION_TOKEN, SIMULATED, SLOT, VENUE,
};
use shoal_session::{SessionStatus, Vote};

use super::ExportTable;
use shoal_store::folder::{DisplayInfo, Mode, Store, StoredSession};
use shoal_store::results::Results;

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
    let failed = session
        .votes
        .iter()
        .filter(|vote| vote.attention_passed == Some(false));
    failed.count().to_string()
}

/// Those that the vote table has too.
static SHARED: [(&Column, Cell); 5] = [
    (&PARTICIPANT, |session| session.id.to_string()),
    (&SESSION_STATUS, |session| session.status().name().into()),
    (&SIMULATED, |session| {
        (session.header.mode == Mode::Simulated).to_string()
    }),
    (&DESIGN, |session| session.header.design.clone()),
    (&SLOT, |session| session.header.slot.to_string()),
];

static OWN: [(Heading, Cell); 13] = [
    (
        Heading::new("station", CellType::Text, "The station's id prefix"),
        |session| session.header.station.clone(),
    ),
    (
        Heading::new(
            "consent_time",
            CellType::Text,
            "When consent was given (RFC 3339)",
        ),
        |session| session.header.consent_time.to_rfc3339(),
    ),
    (
        Heading::new(
            "trials_answered",
            CellType::Number,
            "Practice and attention checks included",
        ),
        |session| session.answered().to_string(),
    ),
    (
        Heading::new(
            "trials_planned",
            CellType::Number,
            "Practice and attention checks included",
        ),
        |session| session.header.trials.len().to_string(),
    ),
    (
        Heading::new(
            "attention_failed",
            CellType::Number,
            "Attention checks failed",
        ),
        failed_checks,
    ),
    (
        Heading::new(
            "resumptions",
            CellType::Number,
            "How often the session was resumed",
        ),
        |session| session.resumptions().to_string(),
    ),
    (
        Heading::new("program_version", CellType::Text, "Shoal's version"),
        |session| session.header.program_version.clone(),
    ),
    (
        Heading::new(
            "model_version",
            CellType::Number,
            "The flock model's version",
        ),
        |session| session.header.model_version.to_string(),
    ),
    (
        Heading::new("window_width_px", CellType::Number, "In physical pixels"),
        |session| of_display(session, |display| Some(display.window_px[0])),
    ),
    (
        Heading::new("window_height_px", CellType::Number, "In physical pixels"),
        |session| of_display(session, |display| Some(display.window_px[1])),
    ),
    (
        Heading::new(
            "scale_factor",
            CellType::Number,
            "The system's display scaling",
        ),
        |session| of_display(session, |display| Some(display.scale_factor)),
    ),
    (
        Heading::new(
            "refresh_hz",
            CellType::Number,
            "Frames a second, measured before consent",
        ),
        |session| of_display(session, |display| display.measured_refresh_hz),
    ),
    (
        Heading::new("adapter", CellType::Text, "The graphics adapter"),
        |session| of_display(session, |display| Some(display.adapter.clone())),
    ),
];

fn columns() -> impl Iterator<Item = (&'static Heading, &'static Cell)> {
    let shared = SHARED.iter().map(|(column, cell)| (&column.heading, cell));
    shared.chain(OWN.iter().map(|(heading, cell)| (heading, cell)))
}

/// Each session's particulars, group and answers.
pub(super) fn participants(results: &Results) -> ExportTable {
    let columns: Vec<_> = columns().collect();
    let mut last = results.own_columns();
    last.retain(Column::is_of_participant);
    last.extend([&SESSION_TOKEN, &VENUE, &EXCLUDED, &EXCLUDED_WHY].map(Column::clone));
    let row = |session: &StoredSession| {
        let of_session = Vote {
            background: results
                .answers_of(session)
                .remove(&None)
                .unwrap_or_default(),
            between: session.header.between().to_vec(),
            session_token: session.header.session.to_string(),
            venue: Some(session.header.venue()),
            excluded: results.screening_of(session),
            excluded_why: session.why_excluded.clone().unwrap_or_default(),
            ..Vote::default()
        };
        columns
            .iter()
            .map(|(_, cell)| cell(session))
            .chain(last.iter().map(|column| column.write(&of_session)))
            .collect()
    };
    ExportTable {
        rows: results.sessions().iter().map(row).collect(),
        headings: (columns.iter().map(|one| one.0.clone()))
            .chain(last.iter().map(|column| column.heading.clone()))
            .collect(),
    }
}

/// Who came from a recruiter, and how far. The first column has the recruiter's id.
pub fn payments(store: &Store, sessions: &[StoredSession], only_finished: bool) -> ExportTable {
    let wanted = [
        PARTICIPANT.name(),
        SESSION_STATUS.name(),
        "consent_time",
        "trials_answered",
        "trials_planned",
        "attention_failed",
    ];
    let columns: Vec<_> = columns()
        .filter(|(heading, _)| wanted.contains(&&*heading.name))
        .collect();
    let row = |session: &StoredSession| {
        let id = store.recruiter_id(&session.header.session)?;
        Some(
            [id].into_iter()
                .chain(columns.iter().map(|(_, cell)| cell(session)))
                .collect(),
        )
    };
    let first = Heading::new(
        "recruiter_id",
        CellType::Text,
        "The recruiter's id for the person",
    );
    ExportTable {
        rows: sessions
            .iter()
            .filter(|one| !only_finished || one.status() == SessionStatus::Finished)
            .filter_map(row)
            .collect(),
        headings: [first]
            .into_iter()
            .chain(columns.iter().map(|one| one.0.clone()))
            .collect(),
    }
}
