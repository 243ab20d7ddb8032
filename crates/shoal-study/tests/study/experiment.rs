//! Reading experiment files.

use std::fs;

use proptest::prelude::*;
use shoal_session::{ParagraphStyle, Word, paragraphs};
use shoal_study::experiment::Experiment;
use shoal_study::experiment::templates::TEMPLATES;
use shoal_study::schedule;

use crate::support::{SMALL, Study, id, repository, seeded};

const BLOCK: &str = "[[trial]]\nprompt = \"?\"\n";

#[test]
fn the_default_study_is_the_thesis_design() {
    let experiment = Experiment::load(&repository("experiment.toml")).unwrap();
    let setting = |trial: &shoal_study::experiment::TrialSpec, key| {
        trial
            .panels
            .iter()
            .map(|panel| panel.stimulus.get(key).unwrap().to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let found: Vec<_> = experiment
        .trials()
        .iter()
        .map(|trial| {
            ["amount", "separation", "cohesion", "alignment"].map(|key| setting(trial, key))
        })
        .collect();
    // Figures 3.3 and 3.4.
    let (five, three) = (
        |value: &str| [value; 5].join(" "),
        |value: &str| [value; 3].join(" "),
    );
    let separation = ["5", "50", "100"].map(|amount| {
        [
            five(amount),
            "20 40 60 80 100".into(),
            five("200"),
            five("200"),
        ]
    });
    let cohesion = ["5", "50", "100"].map(|amount| {
        [
            three(amount),
            three("40"),
            "50 70 100".into(),
            "50 70 100".into(),
        ]
    });
    assert_eq!(found, [separation, cohesion].concat());
    assert_eq!(experiment.unfilled_blanks().len(), 5);
}

/// A packaged crate cannot reach the top-level study or the published data, so it has its own.
#[test]
fn the_built_in_files_equal_the_repository_s() {
    let read = |path: &str| fs::read_to_string(repository(path)).unwrap();
    let advice = "copy it into crates/shoal-study";
    assert_eq!(TEMPLATES[0].source, read("experiment.toml"), "{advice}");
    let texts = TEMPLATES[0].experiment().unwrap().texts;
    for (key, text) in texts.named() {
        assert_eq!(text, read(&format!("consent/{key}.md")), "{advice}");
    }
    use shoal_study::published::*;
    for (name, text) in [THESIS_COUNTS, THESIS_PRINTED, ESSAY_RUNS, ESSAY_PRINTED] {
        assert_eq!(text, read(&format!("results/published/{name}")), "{advice}");
    }
}

#[test]
fn the_swedish_example_replaces_every_word() {
    let words = Experiment::load(&repository("crates/shoal-study/templates/swedish.toml"))
        .unwrap()
        .words;
    assert!(
        Word::ALL
            .iter()
            .all(|&word| words.get(word) != word.default_text())
    );
    assert_eq!(
        words.fill(Word::Progress, &[("number", &2), ("total", &6)]),
        "2 av 6"
    );
}

#[test]
fn each_mistake_is_named_with_its_line_and_a_remedy() {
    let vary = "vary = { separation = [20, 40] }";
    let cases = [
        (
            "sede = 1".to_owned() + "\n" + SMALL,
            "line 6",
            "Did you mean `seed`?",
        ),
        (
            format!("{BLOCK}vary = {{ seperation = [1, 2] }}"),
            "line 8",
            "Did you mean `separation`?",
        ),
        (
            format!("{BLOCK}vary = {{ separation = [20] }}"),
            "line 8",
            "2 to 9 levels",
        ),
        (
            format!("{BLOCK}vary = {{ separation = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] }}"),
            "line 8",
            "2 to 9 levels",
        ),
        (
            format!("{BLOCK}vary = {{ separation = [20, 20.0] }}"),
            "line 8",
            "listed twice",
        ),
        (
            format!("{BLOCK}vary = {{ separation = [20, nan] }}"),
            "line 8",
            "separation",
        ),
        (
            format!("{BLOCK}vary = {{ amount = [2.5, 3] }}"),
            "line 8",
            "whole",
        ),
        (
            format!("{BLOCK}vary = {{ separation = [1, 2], speed = [1, 2] }}"),
            "line 8",
            "exactly one",
        ),
        (
            format!("{BLOCK}{vary}\nfixed = {{ separation = 3 }}"),
            "line 8",
            "twice",
        ),
        (
            format!("{BLOCK}{vary}\namount = 3"),
            "line 9",
            "inside `fixed`",
        ),
        (
            format!("{BLOCK}{vary}\nscale = [\"a\", \"b\"]"),
            "line 9",
            "kind = \"rating\"",
        ),
        (
            format!("{BLOCK}{vary}\nkind = \"rating\""),
            "line 6",
            "`scale` is missing",
        ),
        (
            format!("{BLOCK}{vary}\nkind = \"pairs\""),
            "line 9",
            "Did you mean `pair`?",
        ),
        (
            format!("{BLOCK}{vary}\n{BLOCK}{vary}"),
            "line 9",
            "is taken",
        ),
        (
            format!("{BLOCK}{vary}\nrepeat = 2000\nfor_each = {{ amount = [1, 2] }}"),
            "line 6",
            "more than 2000 trials",
        ),
        (
            format!("{BLOCK}{vary}\nfixed = {{ amount = 60000 }}"),
            "line 8",
            "limit is 100000",
        ),
        (
            format!("[trial]\nprompt = \"?\"\n{vary}"),
            "line 6",
            "double brackets",
        ),
        (
            format!("backups = [\"D:\\backup\"]\n{SMALL}"),
            "line 6",
            "forward slashes",
        ),
        (
            format!("backups = [\"C:\\Users\"]\n{SMALL}"),
            "line 6",
            "forward slashes",
        ),
        (
            format!("title = “Fish”\n{SMALL}"),
            "line 6",
            "straight quotes",
        ),
        (
            format!("debrief = \"gone.md\"\n{SMALL}"),
            "line 6",
            "gone.md",
        ),
        (
            format!("[display]\nmin_view_seconds = 1,5\n{SMALL}"),
            "line 7",
            "with a point",
        ),
        (
            format!("[display]\nmin_view_seconds = -1\n{SMALL}"),
            "line 7",
            "from 0 to 600",
        ),
        (
            format!("[display]\nscreen_width_cm = 50\n{SMALL}"),
            "line 6",
            "Give both",
        ),
        (
            format!("[words]\nyour_id = \"Ditt id\"\n{SMALL}"),
            "line 7",
            "{id}",
        ),
        (
            format!("[station]\nprefix = \"../\"\n{SMALL}"),
            "line 7",
            "'/'",
        ),
        (String::new(), "experiment.toml", "no trials"),
    ];
    for (rest, place, remedy) in cases {
        let problem = Study::new(&rest).load().unwrap_err();
        assert!(
            problem.place.to_string().contains(place) && problem.to_string().contains(remedy),
            "{rest}\n{problem}"
        );
    }
}

#[test]
fn a_newer_format_and_the_reserved_id_are_refused() {
    let study = Study::new(SMALL);
    let source = study.load().unwrap().source;
    for (from, to, said) in [
        ("format = 1", "format = 2\nnovelty = 1", "newer Shoal"),
        ("\"test\"", "\"Published\"", "reserved"),
        ("\"test\"", "\"../up\"", "'/'"),
    ] {
        fs::write(study.path("experiment.toml"), source.replace(from, to)).unwrap();
        assert!(study.load().unwrap_err().cause.to_string().contains(said));
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let study = Study::new(&SMALL.replace("Which?", "Vilket är bäst – 1?"));
    let plain = study.load().unwrap();
    let (source, text) = (plain.source.clone(), "# Åland\n\nTvå\n");
    let savings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| {
            text.chars()
                .map(|c| if c == '–' { 0x96 } else { c as u8 })
                .collect()
        },
    ];
    for save in savings {
        fs::write(study.path("experiment.toml"), save(&source)).unwrap();
        fs::write(study.path("text.md"), save(text)).unwrap();
        let saved = study.load().unwrap();
        assert_eq!(
            (saved.design(), saved.texts.consent.as_str()),
            (plain.design(), text)
        );
    }
}

#[test]
fn the_design_changes_with_stimuli_prompts_and_schedule_only() {
    let design = |rest: &str| Study::new(rest).load().unwrap().design();
    let original = design(SMALL);
    let same = [
        "backups = [\"elsewhere\"]\n",
        "title = \"New\"\n",
        "debrief = \"text.md\"\n",
        "[station]\nprefix = \"B\"\n",
        "[exclude]\nunfinished = true\n",
        "[flock]\npredator = true # as before\n",
    ];
    for change in same {
        assert_eq!(design(&format!("{change}{SMALL}")), original, "{change}");
    }
    assert_eq!(design(&SMALL.replace("40", "40.0")), original);
    for change in [
        "seed = 2\n",
        "[flock]\nspeed = 3\n",
        "[display]\nshape = \"fish\"\n",
        "[display]\nmin_view_seconds = 5\n",
    ] {
        assert_ne!(design(&format!("{change}{SMALL}")), original, "{change}");
    }
    for (from, to) in [
        ("Which?", "Which one?"),
        ("60", "61"),
        (
            "practice = false",
            "positions = \"fixed\"\npractice = false",
        ),
    ] {
        assert_ne!(design(&SMALL.replace(from, to)), original, "{to}");
    }
}

#[test]
fn markup_in_a_text_stays_text_and_comments_stay_hidden() {
    let found = paragraphs(
        "# A\n<!-- for the lab\nonly -->\n\nx <b>y</b> [mail](mailto:a@b.se) <!-- no -->\n\n3. one\n4. two\n",
    );
    let text: Vec<String> = found
        .iter()
        .map(|paragraph| {
            paragraph
                .spans
                .iter()
                .map(|span| span.text.as_str())
                .collect()
        })
        .collect();
    assert_eq!(text, ["A", "x <b>y</b> mail (a@b.se) ", "one", "two"]);
    assert_eq!(
        (&found[0].style, &found[3].style),
        (&ParagraphStyle::Title, &ParagraphStyle::Item("4.".into()))
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_mangled_file_is_refused_or_runs(template in 0..TEMPLATES.len(), edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "(0|1|9|-1|1e400|99999999999999999999|\\[\\]|\"\"|\\{\\}|,|é|\n)"), 1..4)) {
        let study = Study::new("");
        let mut text: Vec<char> = TEMPLATES[template].source.lines().filter(|line| !line.starts_with('#') && !line.contains("consent/")).flat_map(|line| line.chars().chain(['\n'])).collect();
        for (at, length, insert) in edits {
            let at = at.index(text.len());
            text.splice(at..(at + length).min(text.len()), insert.chars());
        }
        let text = String::from_iter(text).replace("[study]", "[study]\nintroduction = \"text.md\"\nconsent = \"text.md\"");
        fs::write(study.path("experiment.toml"), text).unwrap();
        match study.load() {
            Ok(experiment) => prop_assert!(schedule::plan(&experiment, &id("P1"), 7).len() >= experiment.trials().len() / experiment.groups.len()),
            Err(problem) => prop_assert!(problem.place.to_string().contains("experiment.toml") && !problem.next_step.to_string().is_empty()),
        }
    }
}
