//! `shoal report --format r`, and what R makes of its script.

use std::process::Command;

use crate::support::{Lab, repository};

/// Runs it in the C locale, which is the least forgiving, and returns what it printed.
fn in_r(lab: &Lab, script: &str) -> String {
    let mut command = Command::new("Rscript");
    command
        .arg(script)
        .current_dir(lab.path(""))
        .env("LC_ALL", "C");
    let output = command.output().expect("Rscript is installed");
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{printed}{errors}");
    assert!(!printed.contains("This is not the"), "{printed}");
    printed
}

/// Checks the first numbers of the row that is called `name`, in the table that has `title`.
fn assert_row(printed: &str, title: &str, name: &str, wanted: &[f64]) {
    let mut lines = printed[printed.find(title).expect(printed)..].lines();
    let row = lines
        .find_map(|line| line.strip_prefix(&format!("{name} ")))
        .expect(printed);
    let found = Vec::from_iter(
        row.split_whitespace()
            .map(|cell| cell.parse::<f64>().unwrap()),
    );
    for (index, wanted) in wanted.iter().enumerate() {
        assert!(
            (found[index] - wanted).abs() < 0.005,
            "{wanted} in {printed}"
        );
    }
}

#[test]
fn a_script_reads_a_file_only_if_r_finds_the_analysed_votes_there() {
    let lab = Lab::backed_up(2);
    let script = |args: &[&str]| lab.run(&[&["report", "--format", "r"], args].concat());
    let of_folder = script(&[]);
    assert!(
        of_folder.stderr.contains("shoal export --results") && !of_folder.stdout.contains("P001")
    );
    lab.ok(&["export", "-o", "mine.csv"]);
    assert!(
        script(&["mine.csv"])
            .stdout
            .contains("votes_file <- \"mine.csv\"")
    );

    let plain = "participant,options,choice,session_status\nP1,a|b,a,finished\nP2,a|b,b,finished\n";
    for (table, is_read) in [
        (plain.to_owned(), true),
        (plain.replace(',', ";"), false),
        (plain.replace("P2,a|b,b", "P2,A|B,B"), false),
        (plain.replace("P2", "P\"2"), false),
        (format!("{plain}P3,a|b,b,left\n"), false),
    ] {
        lab.write("table.csv", &table);
        let text = script(&["table.csv"]).stdout;
        assert_eq!(text.contains("read.csv"), is_read, "{table}");
        assert!(text.contains("\"P1\"") != is_read && !text.contains("P3"));
    }

    let totals = repository("results/published/thesis-2017.csv");
    let refusal = |code, args: &[&str]| lab.fails(code, &[args, &["--format", "r"]].concat());
    assert!(refusal(1, &["report", totals.to_str().unwrap()]).contains("each participant's votes"));
    assert!(refusal(2, &["report", "--by", "age"]).contains("changes nothing"));
    assert!(refusal(2, &["pilot"]).contains("only `shoal report`"));
}

#[test]
fn a_withdrawal_deletes_a_script_that_holds_votes_and_no_other() {
    let lab = Lab::backed_up(2);
    lab.ok(&["report", "-o", "reads.R"]);
    lab.ok(&["report", "--include-unfinished", "-o", "holds.R"]);
    assert!(lab.read("holds.R").contains("P001"));
    lab.ok(&["withdraw", "P001", "--yes"]);
    assert!(lab.has("reads.R") && !lab.has("holds.R"));
}

#[test]
#[ignore = "needs R with lme4, lmerTest and ordinal"]
fn r_fits_each_kind_of_block_in_a_pilot() {
    for (template, said) in [
        (
            "mixed",
            &["picked ~ level", "left_picked ~ level", "point ~ level"][..],
        ),
        (
            "turing",
            &["(1 | participant) + (1 | clip)", "The control was spotted"],
        ),
        ("groups", &["Any difference between the groups"]),
        ("search", &["Any effect of speed"]),
        ("sliders", &["rating ~ level"]),
        ("graded", &["Bradley-Terry values from the grades"]),
        ("threshold", &["The level at which half say yes"]),
        (
            "crowds",
            &["The criterion", "Any difference between the groups"],
        ),
    ] {
        let lab = Lab::new();
        lab.ok(&["init", "--template", template]);
        lab.ok(&["pilot", "--participants", "12", "--results", "pilot"]);
        lab.ok(&["report", "pilot", "-o", "analysis.R"]);
        lab.ok(&["export", "--results", "pilot", "-o", "votes.csv"]);
        let printed = in_r(&lab, "analysis.R");
        assert!(printed.contains("SIMULATED DATA"));
        assert!(
            said.iter().all(|phrase| printed.contains(phrase)),
            "{printed}"
        );
    }
}

/// In these designs the estimates and their standard errors have closed forms.
#[test]
#[ignore = "needs R with lme4, lmerTest and ordinal"]
fn r_gives_the_textbook_estimates_whatever_the_names_and_the_file_s_form() {
    let hostile = "\"é\\\"\"); stop(\"\"ran\"\") # \n🐟\"";
    let mut table = String::from("participant,block,kind,options,choice,rating,real\n");
    for person in 0..40 {
        let level = if person < 30 { "a" } else { "b" };
        let choice = ["a", "a", "b", "c"][person % 4];
        let sides = ["a|b", "b|a"][person % 2];
        let (base, gain) = (1 + person % 4, person / 4 % 2);
        table += &format!("P{person},{hostile},choice,a|b|c,{choice},,\n");
        table += &format!("P{person},pairs,pair,{sides},{level},,\n");
        table += &format!("P{person},told,detect,{sides},{level},,a\n");
        table += &format!("P{person},rated,rating,a,a,{base},\n");
        table += &format!("P{person},rated,rating,b,b,{},\n", base + gain);
    }
    let name = if cfg!(windows) {
        "é.csv"
    } else {
        "\"é\\\n.csv"
    };
    for (table, is_read) in [(table.clone(), true), (format!("\u{feff}{table}"), false)] {
        let lab = Lab::new();
        lab.write(name, table);
        lab.ok(&["report", name, "-o", "analysis.R"]);
        let script = lab.read("analysis.R");
        assert!(script.is_ascii() && script.contains("read.csv") == is_read);
        let printed = in_r(&lab, "analysis.R");
        let log_ratio =
            |first: f64, second: f64| [(first / second).ln(), (1.0 / first + 1.0 / second).sqrt()];
        assert_row(
            &printed,
            "Each level less a, in log-odds\n",
            "b",
            &log_ratio(10.0, 20.0),
        );
        assert_row(
            &printed,
            "in Bradley-Terry values",
            "b",
            &log_ratio(10.0, 30.0),
        );
        assert_row(&printed, "where 0 is guessing", "b", &log_ratio(30.0, 10.0));
        // The paired t test's.
        assert_row(
            &printed,
            "in points of the scale",
            "b",
            &[0.5, 0.5 / 39f64.sqrt()],
        );
    }
}
