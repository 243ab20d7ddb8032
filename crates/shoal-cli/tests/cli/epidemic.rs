//! `shoal epidemic`.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use shoal_epidemic::EXAMPLES;

use crate::support::Lab;

const SMALL: &str = "format = 1\nreplicates = 3\n[epidemic]\namount = 60\nwidth = 500\nheight = 400\n\
    [sweep]\ninitial_infected = [1, 5]\nseparation = [40, 80]\n";

fn small_lab() -> Lab {
    let lab = Lab::new();
    lab.write("small.toml", SMALL);
    lab
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn the_table_and_the_report_are_the_same_on_any_number_of_threads() {
    let lab = small_lab();
    let reports = ["--threads 1 -o a.csv", "--threads 3 -o b.csv"]
        .map(|rest| lab.ok(&words(&format!("epidemic small.toml {rest}"))));
    let table = lab.read("a.csv");
    assert_eq!((&table, &reports[0]), (&lab.read("b.csv"), &reports[1]));
    assert!(
        table.starts_with("initial_infected,separation,replicate,time_ms,")
            && table.lines().count() == 13
    );
    lab.ok(&words("epidemic small.toml --seed 1 -o c.csv"));
    assert_ne!(table, lab.read("c.csv"));
}

#[test]
fn the_report_is_that_of_the_written_table() {
    let lab = small_lab();
    let direct = lab.json(&words("epidemic small.toml -o runs.csv --format json"));
    assert_eq!(direct, lab.json(&words("report runs.csv --format json")));
}

#[test]
fn a_killed_sweep_keeps_its_runs_and_goes_on() {
    let lab = small_lab();
    let arguments = words("epidemic small.toml --replicates 100 -o runs.csv");
    let mut child = lab
        .command(&arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while fs::read_to_string(lab.path("runs.csv"))
        .unwrap_or_default()
        .lines()
        .count()
        < 6
    {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = lab.read("runs.csv").matches('\n').count() - 1;
    assert!(
        lab.run(&arguments)
            .stderr
            .contains(&format!("already holds {kept} of the 400 runs"))
    );
    lab.ok(&words(
        "epidemic small.toml --replicates 100 -o unbroken.csv",
    ));
    assert_eq!(lab.read("runs.csv"), lab.read("unbroken.csv"));
}

#[test]
fn unfinished_runs_have_a_row_and_no_time() {
    let lab = small_lab();
    let report = lab.ok(&words("epidemic small.toml --set max_ticks=6 -o runs.csv"));
    assert_eq!(
        lab.read("runs.csv").matches(",,unfinished,100,60,").count(),
        12
    );
    assert!(report.contains("unfinished"));
}

#[test]
fn another_file_is_only_replaced_on_request() {
    let lab = small_lab();
    lab.write("runs.csv", "separation,time_ms\n100,23595\n");
    assert!(
        lab.fails(1, &words("epidemic small.toml -o runs.csv"))
            .contains("--overwrite")
    );
    assert!(
        lab.fails(1, &words("epidemic small.toml -o small.toml --overwrite"))
            .contains("also an input")
    );
    assert!(
        lab.fails(2, &words("epidemic small.toml -o report.html"))
            .contains("shoal report")
    );
    assert_eq!(lab.read("runs.csv"), "separation,time_ms\n100,23595\n");
    lab.ok(&words("epidemic small.toml -o runs.csv --overwrite"));
    assert_eq!(lab.read("runs.csv").lines().count(), 13);
}

#[test]
fn the_built_in_studies_run_anywhere() {
    let lab = Lab::new();
    for (name, _) in EXAMPLES {
        assert!(lab.ok(&["epidemic", "--help"]).contains(name));
        lab.ok(&words(&format!(
            "epidemic {name} --replicates 2 --set amount=20 --set max_ticks=600"
        )));
    }
    assert!(
        lab.fails(1, &["epidemic", "mask"])
            .contains("Did you mean `masks`?")
    );
}
