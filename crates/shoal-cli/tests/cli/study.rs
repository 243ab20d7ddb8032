//! `shoal init`, `check` and `pilot`.

use shoal_study::experiment::templates::TEMPLATES;

use crate::support::{Lab, SMALL_BLOCK, rows};

#[test]
fn init_writes_a_study_that_check_accepts_and_flags() {
    let lab = Lab::new();
    lab.ok(&["init", "min studie å"]);
    let run = lab.run(&["check", "min studie å/experiment.toml"]);
    assert!(
        run.code == Some(0)
            && run.stdout.contains("6 trials, 1 practice trial")
            && run.stdout.contains("30 participants"),
        "{}",
        run.stdout
    );
    assert!(
        run.stderr
            .contains("consent.md, line 3: [FILL IN: researcher")
            && run.stderr.contains("debrief.md")
    );
    lab.fails(1, &["check", "min studie å", "--strict"]);

    lab.write("min studie å/consent/consent.md", "Mine");
    assert!(
        lab.fails(1, &["init", "min studie å"])
            .contains("already exists")
    );
    assert_eq!(lab.read("min studie å/consent/consent.md"), "Mine");
}

#[test]
fn init_keeps_results_and_private_files_out_of_git() {
    let lab = Lab::new();
    lab.write("old/.gitignore", "results/\n*.bak");
    for folder in ["new", "old"] {
        assert!(lab.ok(&["init", folder]).contains(".gitignore"));
    }
    let patterns = |folder: &str| {
        let text = lab.read(&format!("{folder}/.gitignore"));
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        Vec::from_iter(lines.filter(|line| !line.is_empty()).map(String::from))
    };
    assert_eq!(patterns("new"), ["results/", "private/"]);
    assert_eq!(patterns("old"), ["results/", "*.bak", "private/"]);
}

#[test]
fn every_template_runs_from_init_to_every_report_format() {
    for template in TEMPLATES {
        let lab = Lab::new();
        lab.ok(&["init", "--template", template.name]);
        let warnings = lab.run(&["check"]).stderr;
        let stand_ins = match template.name {
            "turing" => 1,
            "mine" => 2,
            "videos" | "sliders" | "graded" => 3,
            "crowds" => 4,
            _ => 0,
        };
        assert_eq!(
            warnings.matches("warning: ").count(),
            warnings.matches("[FILL IN").count() + stand_ins,
            "{warnings}"
        );
        let first_line = lab
            .ok(&["pilot", "--participants", "3", "--results", "out"])
            .lines()
            .next()
            .unwrap()
            .to_lowercase();
        assert!(first_line.contains("simulated"), "{first_line}");
        lab.ok(&["withdraw", "SIM002", "--results", "out", "--yes"]);
        lab.ok(&["replay", "SIM003", "2", "--results", "out", "--check"]);
        lab.ok(&["status", "--results", "out"]);
        lab.ok(&["export", "--results", "out", "-o", "votes.xlsx"]);
        for format in ["json", "html", "markdown", "latex"] {
            assert!(
                lab.ok(&["report", "votes.xlsx", "--format", format])
                    .to_lowercase()
                    .contains("simulated")
            );
        }
    }
}

#[test]
fn a_study_unlike_the_thesis_just_works() {
    let lab = Lab::new();
    lab.study("[[trial]]\nprompt = \"?\"\nvary = { speed = [0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5] }\nfor_each = { amount = [3, 4], predator = [true, false] }\n[[trial]]\nprompt = \"?\"\nvary = { edges = [\"walls\", \"wrap\"] }");
    let report = lab.json(&["pilot", "--participants", "4", "--format", "json"]);
    let tables = report["tables"].as_array().unwrap();
    let shape = |table: &serde_json::Value| {
        (
            table["levels"].as_array().unwrap().len(),
            table["n"].as_u64().unwrap(),
        )
    };
    let mut shapes: Vec<_> = tables.iter().map(shape).collect();
    shapes.sort_unstable();
    assert_eq!(shapes, [(2, 4), (9, 4), (9, 4), (9, 4), (9, 4), (9, 16)]);
    assert!(
        tables
            .iter()
            .any(|table| table["condition"] == "amount=3 predator=false")
    );
}

#[test]
fn check_refuses_a_bad_font_and_warns_of_a_changed_design() {
    let lab = Lab::new();
    lab.study(&format!("font = \"text.md\"\n{SMALL_BLOCK}"));
    assert!(lab.fails(1, &["check"]).contains("study.font"));

    lab.study(&format!(
        "[display]\nzoom = 2\ncamera = \"follow\"\n{SMALL_BLOCK}"
    ));
    lab.collect(1);
    assert_eq!(lab.run(&["check"]).stderr, "");
    lab.edit("experiment.toml", "60", "61");
    assert!(
        lab.run(&["check"])
            .stderr
            .contains("differ from those of 1 earlier session")
    );
}

#[test]
fn a_pilot_draws_from_the_thesis_shares() {
    let lab = Lab::new();
    lab.study("[schedule]\npractice = false\n[[trial]]\nprompt = \"?\"\nvary = { separation = [20, 40, 60, 80, 100] }\nfor_each = { amount = [5] }\nrepeat = 31");
    lab.ok(&["pilot", "--participants", "20", "--results", "out"]);
    let votes = rows(&lab.ok(&["export", "--results", "out"]));
    assert!(votes.len() == 620 && votes.iter().all(|vote| vote["simulated"] == "true"));
    // Figure 7.1, twenty times over, to within 3.5 standard deviations.
    for (level, published) in [
        ("20", 2.0),
        ("40", 12.0),
        ("60", 14.0),
        ("80", 2.0),
        ("100", 1.0_f64),
    ] {
        let count = votes.iter().filter(|vote| vote["choice"] == level).count() as f64;
        assert!(
            (count - 20.0 * published).abs()
                < 3.5 * (20.0 * published * (1.0 - published / 31.0)).sqrt(),
            "{level}: {count}"
        );
    }
}

#[test]
fn a_pilot_is_seeded_adds_to_its_own_folder_and_refuses_real_data() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    let choices = |args: &[&str]| {
        lab.ok(&[
            &["pilot", "--participants", "6", "--prefer", "uniform"],
            args,
        ]
        .concat());
        rows(&lab.ok(&["export", "--results", "results/test-simulated"]))
            .iter()
            .map(|vote| vote["choice"].clone())
            .collect::<Vec<_>>()
    };
    let first = choices(&[]);
    assert_eq!(choices(&[]).len(), 2 * first.len());
    assert_eq!(choices(&["--fresh"]), first);
    assert_ne!(choices(&["--fresh", "--seed", "2"]), first);

    lab.collect(1);
    lab.write("sheets/votes.csv", "participant");
    for folder in ["results/test", "sheets"] {
        assert!(
            lab.fails(1, &["pilot", "--fresh", "--results", folder])
                .contains("real")
        );
    }
    assert_eq!(rows(&lab.ok(&["export"])).len(), 3);
    assert!(
        lab.fails(2, &["pilot", "--prefer", "seperation=5"])
            .contains("Did you mean `separation`?")
    );
}
