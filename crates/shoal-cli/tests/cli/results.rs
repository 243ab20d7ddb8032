//! `shoal status`, `withdraw`, `abandon` and `backup`, and the stored format.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Lab, SMALL_BLOCK, rows};

#[test]
fn status_counts_participants_rows_balance_and_backups() {
    let status = Lab::backed_up(6).ok(&["status"]);
    let expected = [
        "Finished      6  P001, P002",
        "each position 2 times: balanced",
        "18 matches 6 participants x 3 trials",
        "net matches by checksum (6 sessions)",
    ];
    assert!(
        expected.iter().all(|line| status.contains(line)),
        "{status}"
    );
}

#[test]
fn status_exits_1_and_names_the_damaged_file() {
    let lose_last_row = |text: &str| text[..=text.trim_end().rfind('\n').unwrap()].to_owned();
    let change_a_digit = |text: &str| text.replacen('4', "5", 1);
    type Damage = fn(&str) -> String;
    let damages: [(&str, Damage); 4] = [
        ("results/test/sessions/P002/votes.csv", lose_last_row),
        ("results/test/sessions/P002/votes.csv", change_a_digit),
        ("results/test/sessions/P002/experiment.toml", change_a_digit),
        ("usb/sessions/P002/votes.csv", change_a_digit),
    ];
    for (file, damage) in damages {
        let lab = Lab::backed_up(2);
        lab.write(file, damage(&lab.read(file)));
        assert!(
            lab.fails(1, &["status"]).replace('\\', "/").contains(file),
            "{file}"
        );
    }
}

#[test]
fn backup_catches_up_and_abandon_frees_a_session() {
    let lab = Lab::backed_up(1);
    let votes = "results/test/sessions/P001/votes.csv";
    assert!(lab.fails(1, &["abandon", "P001"]).contains("finished"));
    lab.write(
        votes,
        lab.read(votes)
            .split_inclusive('\n')
            .take(2)
            .collect::<String>(),
    );
    lab.write("results/test/sessions/P001/events.jsonl", "");
    ["usb", "net"]
        .iter()
        .for_each(|backup| fs::remove_dir_all(lab.path(backup).join("sessions/P001")).unwrap());
    assert!(
        lab.fails(1, &["status"])
            .contains("missing from the backup")
    );
    lab.ok(&["backup"]);
    assert!(
        lab.ok(&["status"])
            .contains("Unfinished    1  P001 (1 of 3)")
    );
    lab.ok(&["abandon", "p001"]);
    assert!(lab.ok(&["status"]).contains("Abandoned     1"));
}

#[test]
fn withdraw_asks_first_names_what_it_missed_and_can_be_finished_later() {
    let lab = Lab::backed_up(2);
    assert!(
        lab.fails(1, &["withdraw", "P001"])
            .contains("nothing was erased")
    );
    assert!(
        lab.fails(1, &["withdraw", "P009", "--yes"])
            .contains("no participant P009")
    );
    lab.fails(2, &["withdraw", "../test", "--yes"]);
    assert!(lab.path("results/test/sessions/P001").exists());

    // Neither dropping a backup from the study nor moving the study's folder hides that backup.
    lab.edit("experiment.toml", "\"usb\", ", "");
    fs::create_dir(lab.path("moved")).unwrap();
    ["results", "net"]
        .iter()
        .for_each(|name| fs::rename(lab.path(name), lab.path("moved").join(name)).unwrap());
    let withdraw = [
        "withdraw",
        "p001",
        "--yes",
        "--results",
        "moved/results/test",
    ];
    let said = lab.fails(1, &withdraw);
    assert!(
        said.contains("usb: P001 may still be in this backup"),
        "{said}"
    );
    fs::rename(lab.path("usb"), lab.path("moved/usb")).unwrap();
    lab.ok(&withdraw);
    for folder in ["moved/results/test", "moved/usb", "moved/net"] {
        assert!(
            !lab.path(folder).join("sessions/P001").exists()
                && lab.path(folder).join("sessions/P002").exists()
        );
        let list = rows(&lab.read(&format!("{folder}/withdrawn.csv")));
        assert!(list.len() == 1 && list[0]["participant"] == "P001");
    }
}

#[test]
fn killed_at_200_random_moments_no_confirmed_vote_is_lost() {
    let mut random = ChaCha8Rng::seed_from_u64(2017);
    let mut confirmed_in_all = 0;
    for _ in 0..10 {
        let lab = Lab::new();
        lab.study(&format!(
            "[[question]]\nid = \"q\"\nprompt = \"?\"\n{SMALL_BLOCK}"
        ));
        lab.ok(&["pilot", "--participants", "1", "--results", "out"]);
        let (mut confirmed, mut stored) = (Vec::new(), Vec::new());
        for _ in 0..20 {
            let mut pilot = lab
                .command(&[
                    "pilot",
                    "--participants",
                    "9999",
                    "--results",
                    "out",
                    "--verbose",
                ])
                .stderr(Stdio::piped())
                .spawn()
                .unwrap();
            let mut said = BufReader::new(pilot.stderr.take().unwrap())
                .lines()
                .map(Result::unwrap);
            // Counted in lines first, so that the moments spread over a session on a disk of any speed.
            let mut lines: Vec<_> = said.by_ref().take(random.random_range(0..6)).collect();
            std::thread::sleep(Duration::from_micros(random.random_range(0..15_000)));
            pilot.kill().unwrap();
            pilot.wait().unwrap();
            lines.extend(said);
            let parse = |line: &String| {
                line.split_once(" saved answer ")
                    .and_then(|(id, count)| Some((id.to_owned(), count.parse::<usize>().ok()?)))
            };
            confirmed.extend(lines.iter().filter_map(parse));

            let earlier =
                std::mem::replace(&mut stored, rows(&lab.ok(&["export", "--results", "out"])));
            assert!(stored.starts_with(&earlier), "an earlier row changed");
            for (id, answers) in &confirmed {
                assert!(
                    stored
                        .iter()
                        .filter(|vote| vote["participant"] == *id)
                        .count()
                        >= *answers,
                    "{id} lost answer {answers}"
                );
            }
        }
        lab.ok(&["pilot", "--participants", "1", "--results", "out"]);
        lab.ok(&["status", "--results", "out"]);
        confirmed_in_all += confirmed.len();
    }
    assert!(
        confirmed_in_all > 200,
        "the kills came too early to show anything"
    );
}

#[test]
fn processes_that_share_a_folder_do_not_collide() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    let start = |_| {
        lab.command(&["pilot", "--participants", "10", "--results", "out"])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for pilot in [1, 2, 3].map(start) {
        let output = pilot.wait_with_output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    assert!(
        lab.ok(&["status", "--results", "out"])
            .contains("each position 10 times: balanced")
    );
    let mut slots: Vec<usize> = rows(&lab.ok(&["export", "--results", "out"]))
        .iter()
        .step_by(3)
        .map(|vote| vote["slot"].parse().unwrap())
        .collect();
    slots.sort_unstable();
    assert_eq!(slots, Vec::from_iter(1..=30));
}

#[test]
fn two_pilots_pool_as_folders_and_as_exports_and_one_seed_twice_is_named() {
    let lab = Lab::new();
    lab.study(&format!("{SMALL_BLOCK}\nrepeat = 3"));
    for (folder, seed) in [("a", "1"), ("b", "2"), ("c", "1")] {
        lab.ok(&[
            "pilot",
            "--participants",
            "3",
            "--results",
            folder,
            "--seed",
            seed,
        ]);
        lab.ok(&[
            "export",
            "--results",
            folder,
            "-o",
            &format!("{folder}.csv"),
        ]);
    }
    for inputs in [
        &["a", "b"][..],
        &["a.csv", "b.csv"],
        &["a", "b", "b.csv", "a.csv"],
    ] {
        let report = lab.json(&[&["report", "--format", "json"], inputs].concat());
        assert_eq!(
            (&report["participants"], &report["votes"]),
            (&6.into(), &36.into()),
            "{inputs:?}"
        );
    }
    let warns = |other| lab.run(&["report", "a", other]).stderr.contains("--seed");
    assert!(warns("c") && !warns("b"));
}

#[test]
fn the_largest_studies_that_pass_check_can_be_reported() {
    let list = |count: usize| format!("{:?}", Vec::from_iter(1..=count));
    let many = format!("amount = {}, separation = {}", list(30), list(35));
    let crossed = shoal_sim::FlockParams::settings()
        .iter()
        .filter_map(|setting| {
            let value = shoal_sim::FlockParams::default()
                .get(setting.key())?
                .as_number()?;
            // A flat flock has no use for a limit on its pitch.
            (!["cohesion", "max_pitch"].contains(&setting.key()))
                .then(|| format!("{} = [{value}]", setting.key()))
        });
    for (conditions, tables) in [(many, 1_051), (crossed.collect::<Vec<_>>().join(", "), 1)] {
        let lab = Lab::new();
        lab.study(&format!("[[trial]]\nprompt = \"?\"\nvary = {{ cohesion = [50, 70] }}\nfor_each = {{ {conditions} }}"));
        lab.ok(&["check"]);
        let report = lab.json(&["pilot", "--participants", "1", "--format", "json"]);
        assert_eq!(report["tables"].as_array().unwrap().len(), tables);
    }
}
