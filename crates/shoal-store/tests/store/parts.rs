//! The registrar, the writer and the session, with no lab around them.

use std::time::Duration;

use shoal_session::{Event, Screen, Seen, Session};
use shoal_store::folder::Mode;
use shoal_store::lab::{Equipment, Registrar, SessionWriter};

use crate::support::{SMALL, Study};

/// Does what the page offers, knowing nothing of which screen it is.
fn take_a_step(session: &mut Session) {
    session.advance(Duration::from_secs(20), None);
    let events = match session.page() {
        Some(page) if page.buttons[0].is_enabled => vec![page.buttons[0].event.clone()],
        Some(_) => (0..3)
            .map(Event::Tick)
            .chain([Event::Type("x".into())])
            .collect(),
        None => vec![
            Event::StimulusReady,
            Event::Select(1),
            Event::Confirm(Seen::default()),
        ],
    };
    events.into_iter().for_each(|event| session.handle(event));
}

#[test]
fn sessions_run_side_by_side() {
    let study = Study::new(&format!(
        "{SMALL}[[question]]\nid = \"age\"\nprompt = \"?\""
    ));
    let experiment = study.load().unwrap();
    let equipment = Equipment {
        setup: &experiment.display,
        display: None,
    };
    let mut registrar =
        Registrar::open(experiment.clone(), &study.path("data"), Mode::Real).unwrap();
    let mut running = [(); 3]
        .map(|()| SessionWriter::begin(registrar.admit(None).unwrap(), registrar.store()).unwrap());
    for _ in 0..20 {
        for (session, writer) in &mut running {
            take_a_step(session);
            if let Some(record) = session.unsaved() {
                writer.save(record, registrar.store(), &equipment).unwrap();
                session.saved();
            }
        }
    }
    assert!(
        running
            .iter()
            .all(|(session, _)| session.screen() == Screen::Done)
    );
    assert_eq!(
        study.column(&["data"], "slot"),
        ["1", "1", "2", "2", "3", "3"]
    );
    assert_eq!(study.column(&["data"], "position"), ["2"; 6]);
}
