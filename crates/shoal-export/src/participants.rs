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
    let fact = session.header.display.as_ref().and_then(fact);
    fact.map(|fact| fact.to_string()).unwrap_or_default()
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

const fn text(name: &'static str, description: &'static str) -> Heading {
    Heading::new(name, CellType::Text, description)
}

const fn number(name: &'static str, description: &'static str) -> Heading {
    Heading::new(name, CellType::Number, description)
}

static OWN: [(Heading, Cell); 13] = [
    (text("station", "The station's id prefix"), |session| {
        session.header.station.clone()
    }),
    (
        text("consent_time", "When consent was given (RFC 3339)"),
        |session| session.header.consent_time.to_rfc3339(),
    ),
    (
        number("trials_answered", "Practice and attention checks included"),
        |session| session.answered().to_string(),
    ),
    (
        number("trials_planned", "Practice and attention checks included"),
        |session| session.header.trials.len().to_string(),
    ),
    (
        number("attention_failed", "Attention checks failed"),
        failed_checks,
    ),
    (
        number("resumptions", "How often the session was resumed"),
        |session| session.resumptions().to_string(),
    ),
    (text("program_version", "Shoal's version"), |session| {
        session.header.program_version.clone()
    }),
    (
        number("model_version", "The flock model's version"),
        |session| session.header.model_version.to_string(),
    ),
    (number("window_width_px", "In physical pixels"), |session| {
        of_display(session, |display| Some(display.window_px[0]))
    }),
    (
        number("window_height_px", "In physical pixels"),
        |session| of_display(session, |display| Some(display.window_px[1])),
    ),
    (
        number("scale_factor", "The system's display scaling"),
        |session| of_display(session, |display| Some(display.scale_factor)),
    ),
    (
        number("refresh_hz", "Frames a second, measured before consent"),
        |session| of_display(session, |display| display.measured_refresh_hz),
    ),
    (text("adapter", "The graphics adapter"), |session| {
        of_display(session, |display| Some(display.adapter.clone()))
    }),
];

fn columns() -> impl Iterator<Item = (&'static Heading, &'static Cell)> {
    let shared = SHARED.iter().map(|(column, cell)| (&column.heading, cell));
    shared.chain(OWN.iter().map(|(heading, cell)| (heading, cell)))
}

/// Each session's particulars, group and answers.
pub(super) fn participants(results: &Results) -> ExportTable {
    let mut last = results.own_columns();
    last.retain(Column::is_of_participant);
    last.extend([&SESSION_TOKEN, &VENUE, &EXCLUDED, &EXCLUDED_WHY].map(Column::clone));
    let row = |session: &StoredSession| {
        let of_session = Vote {
            background: (results.answers_of(session).remove(&None)).unwrap_or_default(),
            between: session.header.between().to_vec(),
            session_token: session.header.session.to_string(),
            venue: Some(session.header.venue()),
            excluded: results.screening_of(session),
            excluded_why: session.why_excluded.clone().unwrap_or_default(),
            ..Vote::default()
        };
        (columns().map(|(_, cell)| cell(session)))
            .chain(last.iter().map(|column| column.write(&of_session)))
            .collect()
    };
    ExportTable {
        rows: results.sessions().iter().map(row).collect(),
        headings: (columns().map(|(heading, _)| heading.clone()))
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
        let cells = columns.iter().map(|(_, cell)| cell(session));
        Some([id].into_iter().chain(cells).collect())
    };
    let mut headings = vec![text("recruiter_id", "The recruiter's id for the person")];
    headings.extend(columns.iter().map(|&(heading, _)| heading.clone()));
    let is_wanted =
        |session: &&StoredSession| !only_finished || session.status() == SessionStatus::Finished;
    let mut rows: Vec<Vec<String>> = sessions.iter().filter(is_wanted).filter_map(row).collect();
    // On JATOS one recruit can finish twice, and is paid once.
    let mut paid = std::collections::HashSet::new();
    rows.retain(|row| !only_finished || paid.insert(row[0].to_lowercase()));
    ExportTable { headings, rows }
}
