//! A study's export gives the findings of its results folder.

use std::fs;
use std::path::PathBuf;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use shoal_export as export;
use shoal_load::Options;
use shoal_pilot::{Move, Preference, Voter};
use shoal_report::{Format, render};
use shoal_session::{BROKEN_LEVEL, Event, ParticipantId, Role, Screen};
use shoal_store::folder::{Mode, Store};
use shoal_store::lab::Lab;
use shoal_store::results::Results;
use shoal_study::experiment::Experiment;

use crate::support::{assert_says, quick, to_json, words};

const HEAD: &str = r#"format = 1
[study]
id = "test"
introduction = "text.md"
consent = "text.md"
[display]
min_view_seconds = 1
settle_seconds = 0
[schedule]
attention_checks = 1
[flock]
amount = 3
[[question]]
id = "age"
prompt = "?"
min = 18
max = 20
[[question]]
id = "remark"
prompt = "?"
[[question]]
id = "games"
prompt = "?"
options = ["Seldom", "Often"]
"#;

const BLOCKS: [&str; 4] = [
    "id = 'choice'\nvary = { separation = [20, 40, 60] }\nfor_each = { speed = [1, 2] }",
    "id = 'rating'\nkind = 'rating'\nscale = ['Not, at \"all\"', '', 'Very']\nvary = { speed = [1, 2] }",
    "id = 'pair'\nkind = 'pair'\nvary = { stimulus = ['slow', 'fast'] }\nrepeat = 2\n[stimulus.slow]\nlabel = 'Slow | v=1'\nspeed = 1\n[stimulus.fast]\nspeed = 3",
    "id = 'search'\nkind = 'search'\nsearch = { separation = [20, 80] }\npanels = 3\nrepeat = 2",
];

#[derive(Clone, Copy, Debug, Default)]
struct Person {
    /// After this many trials, practice included. With 0, they stop once they have consented.
    stops_after: Option<usize>,
    fails_check: bool,
    is_set_aside: bool,
}

struct Study(tempfile::TempDir);

impl Study {
    fn new(sections: &str) -> Self {
        let study = Self(tempfile::tempdir().unwrap());
        fs::write(study.path("text.md"), "# Words").unwrap();
        study.write("experiment.toml", sections);
        study
    }

    fn path(&self, name: &str) -> PathBuf {
        let Self(folder) = self;
        folder.path().join(name)
    }

    fn write(&self, name: &str, sections: &str) -> PathBuf {
        fs::write(self.path(name), format!("{HEAD}{sections}")).unwrap();
        self.path(name)
    }

    fn take_part(&self, id: &str, person: Person) {
        let experiment = Experiment::load(&self.path("experiment.toml")).unwrap();
        let voter = Voter::new(Preference::Uniform, 1, &experiment);
        let mut lab = Lab::open(experiment, &self.path("data"), Mode::Real).unwrap();
        let id = ParticipantId::new(id).unwrap();
        lab.begin(Some(&id)).unwrap();
        while let Some(session) = lab.session() {
            let has_begun = session.answered() > 0 || session.screen() == Screen::Trial;
            if has_begun && Some(session.answered()) == person.stops_after {
                break;
            }
            let check = session
                .trial()
                .filter(|trial| trial.role == Role::Attention && person.fails_check);
            let next = match (voter.next_move(session), session.screen(), check) {
                (Move::Send(Event::Select(_)), Screen::Trial, Some(check)) => {
                    let wrong = check
                        .panels
                        .iter()
                        .position(|panel| panel.level != BROKEN_LEVEL);
                    Move::Send(Event::Select(wrong.unwrap()))
                }
                (Move::Send(_), Screen::Question(1), _) if session.answers()[1].is_empty() => {
                    Move::Send(Event::Type("Secretson".into()))
                }
                (next, ..) => next,
            };
            next.make_unseen(&mut lab);
            assert_eq!(lab.trouble(), None);
        }
        drop(lab);
        if person.is_set_aside {
            let store = Store::open(&self.path("data")).unwrap();
            store
                .exclude(&id, None, Some("=took part twice, he said"))
                .unwrap();
        }
    }

    /// Writes the export in each format, and a copy with its rows shuffled.
    fn export(&self, random: &mut ChaCha8Rng) {
        let mut results = Results::open(&[self.path("data")]).unwrap();
        let mut table = export::votes(&results);
        fs::write(self.path("all.csv"), table.to_csv()).unwrap();
        fs::write(self.path("all.xlsx"), export::xlsx(&results).unwrap()).unwrap();
        table.rows.shuffle(random);
        fs::write(self.path("shuffled.csv"), table.to_csv()).unwrap();
        let unnamed = table.to_csv().replacen(",excluded,", ",x,", 1);
        assert_ne!(unnamed, table.to_csv());
        fs::write(self.path("no-excluded.csv"), &unnamed).unwrap();
        // The old cells stay, under a name that means nothing, and an empty column is put first.
        let lines = unnamed.trim_start_matches('\u{feff}').lines();
        let cleared = String::from_iter(lines.map(|line| format!(",{line}\n")));
        let cleared = format!("excluded{cleared}");
        fs::write(self.path("cleared.csv"), cleared).unwrap();
        results.keep_analysed().unwrap();
        fs::write(self.path("analysed.csv"), export::votes(&results).to_csv()).unwrap();
    }

    fn report(&self, input: &str, options: &Options) -> Value {
        to_json(&shoal_load::report(&[self.path(input)], options).unwrap())
    }

    /// The votes and the finished participants that these rules should leave, from the stored sessions.
    fn expected(&self, people: &[Person], rules: &Rules) -> (usize, usize) {
        let results = Results::open(&[self.path("data")]).unwrap();
        let (mut votes, mut finishers) = (0, 0);
        for (session, person) in results.sessions().iter().zip(people) {
            let met_check = session
                .votes
                .iter()
                .any(|vote| vote.role == Some(Role::Attention));
            let is_out = person.is_set_aside
                || person.stops_after.is_some() && rules.unfinished != Some(false)
                || person.fails_check && met_check && rules.attention;
            let trials = session
                .votes
                .iter()
                .filter(|vote| vote.role == Some(Role::Trial));
            let kept = trials
                .filter(|vote| !is_out && vote.response_ms.unwrap() <= rules.slowest)
                .count();
            votes += kept;
            finishers += usize::from(kept > 0 && person.stops_after.is_none());
        }
        (votes, finishers)
    }
}

struct Rules {
    unfinished: Option<bool>,
    attention: bool,
    slowest: f64,
}

impl Rules {
    fn random(random: &mut ChaCha8Rng) -> Self {
        Self {
            unfinished: *[None, Some(true), Some(false)].choose(random).unwrap(),
            attention: random.random(),
            slowest: *[3_500.0, 60_000.0].choose(random).unwrap(),
        }
    }

    fn section(&self) -> String {
        let mut section = format!("[exclude]\nmax_response_ms = {}\n", self.slowest);
        section.extend(self.unfinished.map(|flag| format!("unfinished = {flag}\n")));
        section.extend(self.attention.then_some("max_failed_attention = 0\n"));
        section
    }
}

fn trial(block: &str) -> String {
    format!("[[trial]]\nprompt = '?'\n{block}\n")
}

#[test]
fn random_studies_have_the_same_findings_in_their_folder_and_their_exports() {
    for seed in 0..8 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let count = random.random_range(1..=BLOCKS.len());
        let blocks: Vec<_> = BLOCKS.choose_multiple(random, count).collect();
        let mut design: String = blocks.iter().map(|block| trial(block)).collect();
        let planned = random.random_bool(0.7).then(|| random.random_range(4..10));
        if let Some(planned) = planned {
            design += &format!("[plan]\nparticipants = {planned}\nhypothesis = 'H'\n");
            let primary = blocks[0].lines().next().unwrap().replace("id", "primary");
            let is_named = random.random_bool(0.6);
            design.extend(is_named.then_some(primary + "\n"));
            let is_tested = (is_named || count == 1) && !blocks[0].contains("search");
            let has_margin = random.random_bool(0.6) && is_tested;
            design.extend(has_margin.then_some("margin = 0.25\n"));
        }
        let (declared, later) = (Rules::random(random), Rules::random(random));
        let study = Study::new(&(declared.section() + &design));
        let mut people = vec![Person::default(); 4];
        people.extend((0..8).map(|_| Person {
            stops_after: random.random_bool(0.4).then(|| random.random_range(1..=3)),
            fails_check: random.random_bool(0.3),
            is_set_aside: random.random_bool(0.2),
        }));
        people.shuffle(random);
        for (number, person) in people.iter().enumerate() {
            study.take_part(&format!("P{number:02}"), *person);
        }
        study.export(random);

        let options = Options {
            by: random.random_bool(0.5).then(|| {
                ["age", "remark", "games"]
                    .choose(random)
                    .unwrap()
                    .to_string()
            }),
            ..quick()
        };
        let folder = study.report("data", &options);
        let (votes, finishers) = study.expected(&people, &declared);
        assert_eq!(folder["votes"], votes, "seed {seed}");
        assert_eq!(
            folder["interim"],
            planned.is_some_and(|planned| finishers < planned),
            "seed {seed}"
        );
        for file in [
            "all.csv",
            "all.xlsx",
            "analysed.csv",
            "shuffled.csv",
            "no-excluded.csv",
            "cleared.csv",
        ] {
            let export = study.report(file, &options);
            let keys = match file {
                "analysed.csv" => &["findings", "votes", "interim", "equivalence"][..],
                _ => &[
                    "findings",
                    "votes",
                    "interim",
                    "equivalence",
                    "exclusions",
                    "quality",
                    "unanalysed_rows",
                ],
            };
            for key in keys {
                assert_eq!(export[key], folder[key], "seed {seed}, {file}: {key}");
            }
            assert_eq!(export["by"], folder["by"], "seed {seed}, {file}");
            assert!(
                !export.to_string().contains("Secretson")
                    && !folder.to_string().contains("Secretson")
            );
        }

        let everyone = Options {
            include_unfinished: true,
            ..quick()
        };
        let [folder, export] = ["data", "cleared.csv"].map(|input| study.report(input, &everyone));
        assert_eq!(export["votes"], folder["votes"], "seed {seed}");

        let other_rules = Options {
            experiment: Some(study.write("later.toml", &(later.section() + &design))),
            ..quick()
        };
        let [folder, export] = ["data", "all.csv"].map(|input| study.report(input, &other_rules));
        let (votes, _) = study.expected(&people, &later);
        assert_eq!(folder["votes"], votes, "seed {seed}");
        for key in ["findings", "votes", "exclusions"] {
            assert_eq!(export[key], folder[key], "seed {seed}, other rules: {key}");
        }
        assert_eq!(
            export["plan"]["departures"], folder["plan"]["departures"],
            "seed {seed}"
        );
    }
}

#[test]
fn a_study_that_stated_nothing_gets_the_default_which_is_neither_declared_nor_post_hoc() {
    let design = format!("[plan]\nparticipants = 3\n{}", trial(BLOCKS[0]));
    let study = Study::new(&design);
    study.take_part("P1", Person::default());
    study.take_part(
        "P2",
        Person {
            stops_after: Some(2),
            ..Person::default()
        },
    );
    // Writing the default down is no change of rules.
    let file = study.write(
        "experiment.toml",
        &format!("[exclude]\nunfinished = true\n{design}"),
    );
    study.take_part("P3", Person::default());
    for experiment in [None, Some(file)] {
        let report = study.report(
            "data",
            &Options {
                experiment,
                ..quick()
            },
        );
        assert_eq!(
            [
                &report["participants"],
                &report["exclusions"]["post_hoc"],
                &report["exclusions"]["rules"][0]["basis"]
            ],
            [&json!(2), &json!(false), &json!("default")]
        );
        assert_eq!(
            [&report["warnings"], &report["plan"]["departures"]],
            [&json!([]); 2]
        );
    }
}

#[test]
fn someone_set_aside_by_hand_is_post_hoc_leaves_the_plan_short_and_can_be_taken_back() {
    let study = Study::new(&format!("[plan]\nparticipants = 2\n{}", trial(BLOCKS[0])));
    study.take_part("P1", Person::default());
    study.take_part(
        "P2",
        Person {
            is_set_aside: true,
            ..Person::default()
        },
    );
    study.export(&mut ChaCha8Rng::seed_from_u64(1));
    for input in ["data", "all.csv"] {
        let report = study.report(input, &quick());
        assert_eq!(
            [
                &report["plan"]["finished"],
                &report["plan"]["counted"],
                &report["exclusions"]["post_hoc"]
            ],
            [&json!(2), &json!(1), &json!(true)]
        );
        assert_says(
            &words(&report),
            &[
                "1 of the 2 planned",
                "1 participant set aside by hand (2 votes), which is post hoc. Including them",
            ],
        );
    }
    let store = Store::open(&study.path("data")).unwrap();
    store
        .exclude(&ParticipantId::new("P2").unwrap(), None, None)
        .unwrap();
    let beside_old_export = to_json(
        &shoal_load::report(
            &["all.csv", "data"].map(|input| study.path(input)),
            &quick(),
        )
        .unwrap(),
    );
    assert_eq!(
        (
            &beside_old_export["participants"],
            &beside_old_export["interim"]
        ),
        (&json!(2), &json!(false))
    );
}

#[test]
fn pooled_designs_go_by_the_earliest_plan_and_no_one_file_has_their_declared_rules() {
    let first = format!("[plan]\nparticipants = 9\n{}", trial(BLOCKS[0]));
    let study = Study::new(&first);
    study.take_part("Z1", Person::default());
    // An export has the rows in the order of the ids, so those of the later design come first.
    let rules = "[exclude]\nmax_failed_attention = 0\n";
    let later = format!(
        "{rules}[plan]\nparticipants = 2\n{}repeat = 2",
        trial(BLOCKS[0])
    );
    study.write("experiment.toml", &later);
    study.take_part("A1", Person::default());
    study.export(&mut ChaCha8Rng::seed_from_u64(1));
    let pooled = |experiment| Options {
        pool_designs: true,
        experiment,
        ..quick()
    };
    for input in ["data", "all.csv", "shuffled.csv", "analysed.csv"] {
        let report = study.report(input, &pooled(None));
        assert_eq!(report["plan"]["participants"], 9, "{input}");
        assert_eq!(report["interim"], true, "{input}");
        let departures = report["plan"]["departures"].to_string();
        assert_says(&departures, &["participants was 9, and is 2"]);
        for sections in [&first, &later] {
            let report = study.report(input, &pooled(Some(study.write("other.toml", sections))));
            assert_eq!(report["exclusions"]["post_hoc"], true, "{input}");
        }
    }
}

#[test]
fn pooled_designs_have_the_differences_of_each_named() {
    let pair = |by_hand: &str| {
        let stimuli =
            "[stimulus.fish]\ntracks = 'fish.csv'\nfps = 10\nbody_length = 16\n[stimulus.model]";
        let block = trial("id = 'pair'\nkind = 'pair'\nvary = { stimulus = ['fish', 'model'] }");
        format!("{block}{stimuli}\n{by_hand}")
    };
    let study = Study::new(&pair("predator = true"));
    let rows = (0..300).flat_map(|frame| (0..3).map(move |id| (frame, id)));
    let rows = rows.map(|(frame, id)| {
        let (sin, cos) = (0.05 * f64::from(frame) + 2.0 * f64::from(id)).sin_cos();
        format!("{frame},{id},{:.2},{:.2}\n", 100.0 * cos, 100.0 * sin)
    });
    let tracks = format!("frame,id,x,y\n{}", String::from_iter(rows));
    fs::write(study.path("fish.csv"), tracks).unwrap();
    study.take_part("P1", Person::default());
    let hunted = Experiment::load(&study.path("experiment.toml")).unwrap();
    study.write("experiment.toml", &pair(""));
    study.take_part("P2", Person::default());
    let options = Options {
        pool_designs: true,
        ..quick()
    };
    assert_says(
        &study.report("data", &options)["unmatched"].to_string(),
        &[
            &format!("of the design {} had", hunted.design()),
            "a predator",
        ],
    );
    study.export(&mut ChaCha8Rng::seed_from_u64(1));
    let caution = "cannot say whether they differed in more than their motion";
    assert_says(&words(&study.report("all.csv", &options)), &[caution]);
    assert!(!words(&study.report("data", &options)).contains(caution));
}

#[test]
fn a_folder_accounts_for_everyone_who_consented_and_an_export_does_not_try() {
    let rules = "[plan]\nparticipants = 3\n[exclude]\nmax_failed_attention = 0\n";
    let study = Study::new(&format!("{rules}{}", trial(BLOCKS[0])));
    let (ordinary, stops) = (Person::default(), |trials| Person {
        stops_after: Some(trials),
        ..Person::default()
    });
    for (id, person) in [
        ("A1", ordinary),
        ("A2", ordinary),
        ("Gone", ordinary),
        ("Silent", stops(0)),
        ("Tired", stops(2)),
        (
            "Twice",
            Person {
                is_set_aside: true,
                ..ordinary
            },
        ),
        (
            "Wrong",
            Person {
                fails_check: true,
                ..ordinary
            },
        ),
    ] {
        study.take_part(id, person);
    }
    let gone = Results::open(&[study.path("data")]).unwrap().sessions()[2]
        .header
        .session
        .to_string();
    let list = format!("participant,session_token\nGone,{gone}\n");
    fs::write(study.path("data/withdrawn.csv"), list).unwrap();
    study.export(&mut ChaCha8Rng::seed_from_u64(1));

    let folder = study.report("data", &quick());
    assert_eq!(
        folder["flow"],
        json!({ "consented": 7, "withdrew": 1, "other_design": 0, "by_hand": 1, "unfinished": 2, "by_rules": 1, "analysed": 2 })
    );
    assert_eq!(folder["quality"]["unfinished"], json!(["Silent", "Tired"]));
    assert_says(&words(&folder), &["2 participants who did not finish"]);
    let page = |input| {
        render(
            &shoal_load::report(&[study.path(input)], &quick()).unwrap(),
            Format::Html,
        )
    };
    let of_folder = page("data");
    assert_says(
        &of_folder,
        &[
            "Of 7 participants who consented, 1 withdrew, 1 was set aside by hand, 2 did not finish, 1 was excluded by a rule and 2 were analysed.",
            "Departures from the plan</h2><p>No declared rule excludes",
        ],
    );
    for once in ["Twice", "took part twice", "class=\"notice\""] {
        assert_eq!(of_folder.matches(once).count(), 1, "{once}");
    }

    assert_eq!(
        study.report("all.csv", &quick()).get("flow"),
        Some(&Value::Null)
    );
    let of_export = page("all.csv");
    assert_says(&of_export, &["cannot say how many consented"]);
    assert!(!of_export.contains("who consented") && !of_export.contains("From consent"));
}
