//! A withdrawal reaches what Shoal has written, spares what the user has worked on, and is finished
//! by whichever command comes next.

use std::fs::{self, File};

use crate::support::{Lab, SMALL_BLOCK, rows};

/// Three people in groups, who answer a question about each trial.
fn study() -> Lab {
    let lab = Lab::new();
    let rest = "id = \"b\"\n[[question]]\nid = \"why\"\nprompt = \"Why?\"\nwhen = \"b\"\n[between]\nshape = [\"disc\", \"swimmer\"]";
    lab.study(&format!("{SMALL_BLOCK}\n{rest}"));
    lab.collect(3);
    lab
}

fn ids_in(table: &str) -> Vec<String> {
    let mut ids: Vec<_> = rows(table)
        .iter()
        .map(|row| row["participant"].clone())
        .collect();
    ids.dedup();
    ids
}

#[test]
fn every_unchanged_output_is_rewritten_or_removed_wherever_it_lies_and_whatever_its_name() {
    let (lab, far) = (study(), Lab::new());
    let there = |name: &str| far.path(name).display().to_string();
    lab.ok(&["export", "-o", &there("data.csv")]);
    lab.ok(&["export", "--analysed", "-o", "for-r.csv"]);
    lab.ok(&["export", "-o", &there("book.xlsx")]);
    lab.ok(&["export", "--format", "psych-ds", "-o", &there("dataset")]);
    lab.ok(&[
        "report",
        "-o",
        &there("paper.docx"),
        "--charts",
        &there("charts"),
    ]);
    lab.ok(&["report", "for-r.csv", "-o", &there("of the export.html")]);
    lab.ok(&["report", "-o", "first.html"]);
    lab.rename("first.html", "renamed.html");
    lab.write("piped/copy.txt", lab.ok(&["export"]));

    let run = lab.run(&["withdraw", "P002", "--yes"]);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    assert!(!lab.has("renamed.html"));
    for name in ["book.xlsx", "paper.docx", "of the export.html"] {
        assert!(!far.has(name) && run.stdout.contains(name), "{name}");
    }
    assert_eq!(fs::read_dir(far.path("charts")).unwrap().count(), 0);
    let tables = || {
        [
            far.read("data.csv"),
            far.read("dataset/data/study-test_data.csv"),
            lab.read("piped/copy.txt"),
            lab.read("for-r.csv"),
        ]
    };
    assert!(
        tables()
            .iter()
            .all(|table| ids_in(table) == ["P001", "P003"])
    );

    // What Shoal has rewritten is still its own.
    lab.ok(&["withdraw", "P003", "--yes"]);
    assert!(tables().iter().all(|table| ids_in(table) == ["P001"]));
}

#[test]
fn an_edited_output_is_named_and_untouched_until_the_user_has_seen_to_it() {
    let (lab, far) = (study(), Lab::new());
    let [table, anonymous, report] = ["votes.csv", "anonymous.csv", "report.md"]
        .map(|name| far.path(name).display().to_string());
    lab.ok(&["export", "-o", &table]);
    lab.ok(&["export", "-o", &anonymous]);
    lab.ok(&["report", "-o", &report]);
    far.edit("votes.csv", "finished", "checked by hand");
    far.write("anonymous.csv", "choice\n20\n40\n");
    far.write("report.md", far.read("report.md") + "My discussion.");
    let contents = || ["votes.csv", "anonymous.csv", "report.md"].map(|name| far.read(name));
    let before = contents();

    let said = lab.fails(1, &["withdraw", "P002", "--yes"]);
    assert!(
        [&table, &anonymous, &report]
            .iter()
            .all(|path| said.contains(*path)),
        "{said}"
    );
    assert_eq!(contents(), before);
    assert!(
        lab.run(&["status"])
            .stdout
            .contains("NOT ERASED    1  P002")
            && !lab.has("results/test/sessions/P002")
    );
    assert!(
        lab.fails(1, &["withdraw", "P002", "--cleared", &table])
            .contains("still has rows of P002")
    );

    let others = before[0]
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("P002"));
    far.write("votes.csv", others.collect::<String>());
    assert!(!lab.fails(1, &["status"]).contains(&table));
    lab.ok(&[
        "withdraw",
        "P002",
        "--cleared",
        &anonymous,
        "--cleared",
        &report,
    ]);
    lab.ok(&["status"]);
    // That word was about one person only.
    assert!(
        lab.fails(1, &["withdraw", "P001", "--yes"])
            .contains(&report)
    );
    assert_eq!(far.read("report.md"), before[2]);
}

#[test]
fn what_went_through_the_shell_or_out_of_reach_is_told() {
    let (lab, far) = (study(), Lab::new());
    let redirected = File::create(far.path("votes.csv")).unwrap();
    assert!(
        lab.command(&["export"])
            .stdout(redirected)
            .status()
            .unwrap()
            .success()
    );
    lab.ok(&["report", "-o", "sent.html"]);
    lab.delete("sent.html");
    lab.ok(&["report", "--format", "json"]);
    let run = lab.run(&["withdraw", "P001", "--yes"]);
    assert!(
        run.code == Some(0)
            && run.stderr.contains("sent.html")
            && run.stderr.contains("another program"),
        "{}",
        run.stderr
    );
    if cfg!(target_os = "linux") {
        assert_eq!(ids_in(&far.read("votes.csv")), ["P002", "P003"]);
    }
}

#[test]
fn any_command_finishes_an_erasure_that_a_crash_cut_short() {
    let commands: [&[&str]; 7] = [
        &["status"],
        &["export"],
        &["report"],
        &["backup"],
        &["restore"],
        &["payments"],
        &["exclude", "P001", "--why", "late"],
    ];
    for command in commands {
        let lab = Lab::backed_up(3);
        lab.ok(&["export", "-o", "votes.csv"]);
        let token = rows(&lab.read("votes.csv"))[3]["session_token"].clone();
        lab.write(&format!("private/test/recruiter-ids/{token}"), "rid\n");
        let record = format!("results/test/erasing-{token}-P002");
        lab.write(&record, "");
        lab.delete("results/test/sessions/P002/events.jsonl");

        let run = lab.run(command);
        assert!(
            (run.stdout + &run.stderr).contains("P002 has withdrawn, and is now erased"),
            "{command:?}"
        );
        for folder in ["results/test", "usb", "net"] {
            assert!(
                !lab.has(&format!("{folder}/sessions/P002"))
                    && lab
                        .read(&format!("{folder}/withdrawn.csv"))
                        .contains(&token)
            );
        }
        assert!(!lab.has(&record) && !lab.has(&format!("private/test/recruiter-ids/{token}")));
        assert_eq!(ids_in(&lab.read("votes.csv")), ["P001", "P003"]);
    }
}

#[test]
fn a_damaged_note_of_moves_is_named_and_keeps_an_erasure_open() {
    let lab = study();
    lab.write("home/shoal-results/moves.json", "[[\"/a\",\"/b\"]");
    for command in [
        &["status"][..],
        &["restore"],
        &["withdraw", "P001", "--yes"],
        &["withdraw", "P009", "--yes"],
    ] {
        assert!(lab.fails(1, command).contains("moves.json"), "{command:?}");
    }
    assert!(lab.run(&["export"]).stderr.contains("moves.json"));
    lab.delete("home/shoal-results/moves.json");
    lab.ok(&["status"]);
}

#[test]
fn an_exclusion_erases_nothing_travels_to_the_backups_and_goes_with_a_withdrawal() {
    let lab = Lab::backed_up(2);
    lab.fails(2, &["exclude", "P001"]);
    assert!(
        lab.fails(1, &["exclude", "P001", "--undo"])
            .contains("nothing to undo")
    );
    assert!(
        lab.fails(1, &["exclude", "P009", "--why", "x"])
            .contains("no participant P009")
    );
    let why = "=phone rang; said \"sorry\", twice";
    lab.ok(&["exclude", "p001", "--why", why]);
    let marks = |results| {
        let votes = rows(&lab.ok(&["export", "--results", results]));
        Vec::from_iter(
            votes
                .iter()
                .filter(|vote| vote["role"] == "trial")
                .map(|vote| vote["excluded"].clone()),
        )
    };
    assert_eq!(marks("usb"), ["by_hand", "by_hand", "", ""]);
    assert!(
        lab.ok(&["status"])
            .contains(&format!("P001 (by hand: {why})"))
    );

    lab.rename("usb", "unplugged");
    lab.ok(&["exclude", "P001", "--undo"]);
    lab.rename("unplugged", "usb");
    lab.ok(&["backup"]);
    assert!(marks("usb") == [""; 4] && marks("results/test") == [""; 4]);

    lab.ok(&["exclude", "P002", "--why", "has epilepsy"]);
    lab.ok(&["withdraw", "P002", "--yes"]);
    for folder in ["results/test", "usb", "net"] {
        assert!(
            !lab.read(&format!("{folder}/excluded.csv"))
                .contains("epilepsy")
        );
    }
}

#[test]
fn a_command_that_does_not_know_the_study_s_folder_does_not_end_an_erasure_early() {
    let (lab, far) = (Lab::new(), Lab::new());
    lab.study(SMALL_BLOCK);
    let results = far.path("data").display().to_string();
    lab.ok(&["pilot", "--participants", "2", "--results", &results]);
    lab.write(
        "mine.csv",
        lab.ok(&["export", "--results", &results]) + "\n",
    );
    lab.fails(1, &["withdraw", "SIM001", "--yes", "--results", &results]);
    assert!(
        far.fails(1, &["status", "--results", "data"])
            .contains("mine.csv")
    );
}

#[test]
fn a_report_on_a_table_made_from_an_export_is_found_too() {
    let (lab, far) = (study(), Lab::new());
    let export = lab.ok(&["export"]);
    let without = |id: &str| {
        export
            .split_inclusive('\n')
            .filter(|row| !row.starts_with(id))
            .collect::<String>()
    };
    for (name, id) in [("with", "P003"), ("without", "P002")] {
        far.write(&format!("{name}.csv"), without(id));
        let table = far.path(&format!("{name}.csv")).display().to_string();
        lab.ok(&["report", &table, "-o", &format!("{name}.docx")]);
    }
    lab.ok(&["withdraw", "P002", "--yes"]);
    assert!(!lab.has("with.docx") && lab.has("without.docx"));
    assert!(
        far.run(&["report", "with.csv", "-o", "r.html"])
            .stderr
            .contains("may not be able to find")
    );
}

#[test]
fn copies_and_earlier_versions_beside_an_export_are_found_and_a_stale_one_is_not_reported_on() {
    let (lab, far) = (study(), Lab::new());
    let table = far.path("votes.csv").display().to_string();
    lab.ok(&["export", "-o", &table]);
    far.rename("votes.csv", "old.csv");
    far.write("kept/stale.csv", far.read("old.csv"));
    lab.ok(&["exclude", "P001", "--why", "late"]);
    lab.ok(&["export", "-o", &table]);
    lab.write("monday.tar.gz", "an archive");
    let run = lab.run(&["withdraw", "P002", "--yes"]);
    assert!(
        run.code == Some(0) && run.stderr.contains("monday.tar.gz"),
        "{}",
        run.stderr
    );
    assert_eq!(ids_in(&far.read("old.csv")), ["P001", "P003"]);
    let stale = far.path("kept/stale.csv").display().to_string();
    assert!(
        lab.fails(1, &["report", &stale])
            .contains("P002, who has withdrawn")
    );
}

#[test]
fn an_exclusion_that_only_a_backup_still_has_is_noticed_and_restored() {
    let lab = Lab::backed_up(2);
    lab.ok(&["exclude", "P001", "--why", "late"]);
    lab.delete("results/test/excluded.csv");
    assert!(
        lab.fails(1, &["status"]).contains("has an exclusion")
            && lab.run(&["report"]).stderr.contains("has an exclusion")
    );
    assert!(
        lab.ok(&["restore"]).contains("exclusions")
            && lab.ok(&["status"]).contains("by hand: late")
    );
}
