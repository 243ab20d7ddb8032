//! Questions before, during and after the trials.

use shoal_session::{Ending, Event, Screen};

use crate::support::{SMALL, Steering, Study, id};

const QUESTIONS: &str = r#"
[[question]]
id = "age"
prompt = "?"
min = 18
max = 99
required = true
[[question]]
id = "games"
prompt = "?"
options = ["No", "Yes"]
[[question]]
id = "why"
when = "after"
prompt = "?"
[[question]]
id = "sure"
when = "separation"
prompt = "?"
scale = ["a", "b", "c"]
[[question]]
id = "cues"
when = "after"
type = "several"
prompt = "?"
options = ["x", "y", "z"]
"#;

fn study() -> Study {
    Study::new(&format!("backups = [\"copy\"]\n{QUESTIONS}{SMALL}"))
}

#[test]
fn a_crash_at_any_question_loses_nothing_and_asks_nothing_twice() {
    let columns = [
        "background_age",
        "background_games",
        "asked_sure",
        "background_why",
        "background_cues",
    ];
    let whole = study();
    whole.lab().take_part();
    let expected = columns.map(|name| whole.column(&["data"], name));
    assert!(expected.iter().flatten().all(|answer| !answer.is_empty()));
    for (question, answered) in [(0, 0), (1, 0), (3, 1), (3, 2), (2, 2), (4, 2)] {
        let study = study();
        let mut lab = study.lab();
        lab.begin(None).unwrap();
        lab.play_until(|session| {
            (session.screen(), session.answered()) == (Screen::Question(question), answered)
        });
        lab.settle_backups();
        drop(lab);
        let mut lab = study.lab();
        assert_eq!(lab.overview().unwrap().resumable().count(), 1);
        lab.resume(&id("P001")).unwrap();
        lab.press(Event::Continue);
        assert_eq!(lab.now().screen(), Screen::Question(question));
        lab.play_to_end();
        lab.settle_backups();
        assert_eq!(columns.map(|name| study.column(&["copy"], name)), expected);
        assert_eq!(
            study.results(&["data"]).unwrap().sessions()[0]
                .replies()
                .len(),
            6
        );
        assert!(lab.overview().unwrap().resumable().next().is_none() && study.status().is_sound());
    }
}

#[test]
fn the_export_has_the_last_answer_to_each_question_and_erasing_takes_them_all() {
    let study = study();
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_to(Screen::Question(0));
    for event in [
        Event::Type("20".into()),
        Event::Continue,
        Event::Back,
        Event::Type(" 21,5".into()),
        Event::Continue,
        Event::Skip,
    ] {
        lab.press(event);
    }
    lab.play_to(Screen::Question(2));
    for event in [
        Event::Type("a secret".into()),
        Event::Continue,
        Event::Select(2),
        Event::Select(0),
        Event::Continue,
    ] {
        lab.press(event);
    }
    assert_eq!(lab.now().screen(), Screen::Farewell(Ending::Finished));
    let vote = &study.votes(&["data"])[0];
    assert_eq!(
        ["age", "games", "why", "cues"].map(|id| &vote[&format!("background_{id}")]),
        ["21.5", "", "a secret", "x|z"]
    );

    lab.press(Event::AskToLeave);
    lab.press(Event::Leave { keep: false });
    lab.settle_backups();
    assert!(
        study
            .files("")
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("a secret"))
    );
}

#[test]
fn leaving_at_the_last_questions_still_counts_as_finished() {
    let study = study();
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_to(Screen::Question(2));
    lab.press(Event::AskToLeave);
    lab.press(Event::Leave { keep: true });
    lab.play_to_end();
    let overview = lab.overview().unwrap();
    assert_eq!(
        (
            overview.finished,
            overview.resumable().count(),
            overview.warnings.len()
        ),
        (1, 0, 0)
    );
}

#[test]
fn answers_cut_from_the_end_of_the_log_are_noticed() {
    let study = study();
    let mut lab = study.lab();
    lab.begin(None).unwrap();
    lab.play_until(|session| session.answered() == 2);
    lab.settle_backups();
    drop(lab);
    let file = study.path("data/sessions/P001/events.jsonl");
    let kept: String = std::fs::read_to_string(&file)
        .unwrap()
        .split_inclusive('\n')
        .take(2)
        .collect();
    std::fs::write(file, kept).unwrap();
    assert!(study.status().damage.iter().any(|problem| {
        problem
            .cause
            .to_string()
            .contains("answers to some questions")
    }));
}
