//! A vote as a row of cells.

use shoal_session::columns::{self, Column};
use shoal_session::{Form, Screening, SessionStatus, Venue, Vote, When};

use crate::support::{Person, choice, question, rating};

#[test]
fn a_vote_reads_back_from_its_exported_row() {
    let own = [
        Column::question(&question("age", When::Before, Form::Text)),
        Column::question(&question(
            "why",
            When::EachTrialOf("separation".into()),
            Form::Text,
        )),
        Column::between("shape"),
    ];
    for trial in [choice(), rating()] {
        let mut person = Person::at(trial);
        person.step();
        let mut vote = Vote {
            participant: "P001".into(),
            slot: Some(3),
            session_status: Some(SessionStatus::Finished),
            venue: Some(Venue::Lab),
            rules_declared: Some(true),
            background: vec![("age".into(), "21".into())],
            asked: vec![("why".into(), "Its turns".into())],
            between: vec![("shape".into(), "disc".into())],
            excluded: Screening::Kept,
            ..person.votes().remove(0)
        };
        let mut read = Vote::default();
        for column in columns::exported(&own) {
            column.read(&mut read, &column.write(&vote)).unwrap();
        }
        // A row has the settings in the order of its columns.
        read.settings.sort_by_key(|&(key, _)| key);
        vote.settings.sort_by_key(|&(key, _)| key);
        assert_eq!(read, vote);
    }
}

#[test]
fn a_cell_that_no_vote_can_have_is_refused() {
    for (name, cell) in [("kind", "poll"), ("position", "-1"), ("analysed", "yes")] {
        let column = columns::named(name).unwrap();
        assert_eq!(column.read(&mut Vote::default(), cell), None, "{name}");
    }
}
