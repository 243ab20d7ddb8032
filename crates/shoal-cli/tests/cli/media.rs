//! A study of the user's own videos or images, from `check` to the report.

use std::fs;

use shoal_files::paths;

use crate::support::{Lab, repository, rows};

impl Lab {
    /// The study `test`, which compares the folders `ant` and `bee` in two scenes. `rest` goes on from `[study]`.
    pub(crate) fn with_videos(rest: &str) -> Self {
        let lab = Self::new();
        let fixtures = repository("crates/shoal-media/tests/fixtures");
        for (fixture, name) in [
            ("plain.mp4", "ant/left.mp4"),
            ("index-first.mp4", "ant/right.mp4"),
            ("vp8.webm", "bee/left.webm"),
            ("vp9.webm", "bee/right.webm"),
        ] {
            lab.copy_in(&fixtures.join(fixture), name);
        }
        lab.study(&format!(
            "{rest}\n[schedule]\npractice = false\n[stimulus.ant]\nvideo = \"ant\"\n[stimulus.bee]\nvideo = \"bee\"\n\
             [[trial]]\nkind = \"pair\"\nprompt = \"?\"\nvary = {{ stimulus = [\"ant\", \"bee\"] }}\nrepeat = 2\nmin_view_seconds = 0"
        ));
        lab
    }
}

#[test]
fn files_are_stored_once_travel_with_backups_and_come_back_after_damage() {
    let lab = Lab::with_videos("backups = [\"usb\"]");
    lab.collect(3);
    let stored = paths::entries(&lab.path("results/test/media"));
    assert_eq!(
        [stored.len(), paths::entries(&lab.path("usb/media")).len()],
        [4, 4]
    );
    for folder in ["ant", "bee"] {
        lab.rename(folder, &format!("{folder}-elsewhere"));
    }
    let whole = fs::read(&stored[0]).unwrap();
    fs::write(&stored[0], &whole[..500]).unwrap();
    fs::remove_file(&stored[1]).unwrap();
    let results = ["--results", "results/test"];
    let run = lab.run(&[&["status"], &results[..]].concat());
    assert!(
        run.code == Some(1) && run.stderr.matches("no longer the video").count() == 2,
        "{}",
        run.stderr
    );
    assert_eq!(lab.exported_ids(&results).len(), 3);
    // A damaged file never takes the place of a sound copy.
    lab.run(&[&["backup"], &results[..]].concat());
    lab.ok(&[&["restore", "--from", "usb"], &results[..]].concat());
    assert_eq!(fs::read(&stored[0]).unwrap(), whole);
    lab.ok(&[&["status"], &results[..]].concat());
    lab.ok(&[&["replay", "P002", "1", "--check"], &results[..]].concat());
}

#[test]
fn each_vote_names_its_scene_and_its_files() {
    let lab = Lab::with_videos("");
    lab.collect(2);
    let votes = rows(&lab.ok(&["export"]));
    assert_eq!(votes.len(), 4);
    for vote in &votes {
        let file = |level| {
            format!(
                "{}.{}",
                vote["clip"],
                if level == "ant" { "mp4" } else { "webm" }
            )
        };
        assert_eq!(
            vote["files"],
            Vec::from_iter(vote["options"].split('|').map(file)).join("|")
        );
    }
}

#[test]
fn a_folder_and_its_export_give_one_finding_over_the_scenes() {
    let lab = Lab::new();
    lab.ok(&["init", "--template", "videos"]);
    assert!(lab.run(&["check"]).stderr.contains("stand-ins"));
    lab.ok(&["pilot", "--prefer", "stimulus=stand-in-b"]);
    let results = ["--results", "results/videos-simulated"];
    lab.write("votes.csv", lab.ok(&[&["export"], &results[..]].concat()));
    let of_folder = lab.json(&[&["report", "--format", "json"], &results[..]].concat());
    let of_table = lab.json(&["report", "votes.csv", "--format", "json"]);
    assert!(of_folder["conclusions"].is_object() || of_folder["conclusions"].is_array());
    assert_eq!(of_folder["conclusions"], of_table["conclusions"]);
}

#[test]
fn many_recordings_beside_one_video_are_the_sample_of_clips() {
    let lab = Lab::with_videos("");
    lab.ok(&["init", "other", "--template", "mine"]);
    lab.study("[stimulus.real]\ntracks = \"other/tracks/stand-in-for-real\"\n[stimulus.ant]\nvideo = \"ant/left.mp4\"\n\
        [[trial]]\nkind = \"detect\"\nprompt = \"?\"\nreal = \"real\"\nvary = { stimulus = [\"ant\"] }\nrepeat = 4");
    assert_eq!(
        lab.json(&["power", "--format", "json"])["results"][0]["clips"],
        12
    );
    lab.collect(1);
    let votes = rows(&lab.ok(&["export"]));
    assert!(
        votes
            .iter()
            .all(|vote| vote["clip"].starts_with("run-") && vote["files"].contains("left.mp4")),
        "{votes:?}"
    );
}

#[test]
fn a_backup_takes_no_clip_that_nobody_was_shown_and_an_interrupted_copy_is_cleared() {
    let lab = Lab::with_videos("backups = [\"usb\"]");
    lab.collect(0);
    lab.copy_in(
        &repository("crates/shoal-media/tests/fixtures/turned.mp4"),
        "ant/left.mp4",
    );
    let leftover = fs::File::create(lab.path("results/test/media/.tmp-half")).unwrap();
    leftover
        .set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(3600))
        .unwrap();
    lab.collect(1);
    assert_eq!(
        ["results/test/media", "usb/media"].map(|folder| paths::entries(&lab.path(folder)).len()),
        [5, 4]
    );
}

#[test]
fn the_rule_for_late_frames_goes_by_dropped_ones_and_is_named_as_a_rule() {
    let lab = Lab::with_videos("[exclude]\nmax_late_frame_share = 0.2");
    lab.collect(2);
    let mut lines = Vec::from_iter(lab.ok(&["export"]).lines().map(String::from));
    for (line, frames) in lines[1..]
        .iter_mut()
        .zip(["75,25", "85,15", "100,0", "100,0"])
    {
        *line = format!("{}{frames},,,,", line.strip_suffix(",,,,,").unwrap());
    }
    lab.write("votes.csv", lines.join("\n"));
    let report = lab.ok(&["report", "votes.csv", "--experiment", "experiment.toml"]);
    assert!(
        report.contains("3 votes from 2 participants") && !report.contains("by hand"),
        "{report}"
    );
}

#[test]
fn a_truncated_clip_stops_the_study_before_anyone_sees_it() {
    let lab = Lab::with_videos("");
    let whole = fs::read(lab.path("ant/right.mp4")).unwrap();
    lab.write("ant/right.mp4", &whole[..whole.len() - 100]);
    let said = lab.fails(1, &["check"]);
    assert!(
        said.contains("right.mp4") && said.contains("cut short"),
        "{said}"
    );
}

#[test]
fn real_images_come_back_no_more_often_than_simulated_ones_or_check_says_so() {
    let lab = Lab::new();
    let draw = |name: &str, seeds: std::ops::Range<u8>| {
        for seed in seeds.map(|seed| seed.to_string()) {
            let file = format!("{name}/{name}-{seed}.png");
            lab.write(&file, "");
            lab.delete(&file);
            lab.ok(&[
                "render", "--set", "amount=9", "--seed", &seed, "--width", "320", "-o", &file,
            ]);
        }
        format!("[stimulus.{name}]\nimage = \"{name}\"\n")
    };
    let stimuli = [draw("real", 0..2), draw("ant", 4..6), draw("bee", 6..8)].concat();
    lab.study(&format!("[schedule]\npractice = false\n{stimuli}[[trial]]\nkind = \"yes-no\"\nprompt = \"?\"\nreal = \"real\"\nvary = {{ stimulus = [\"ant\", \"bee\"] }}\nrepeat = 2"));
    assert!(lab.run(&["check"]).stderr.contains("Give `real` 4 files"));
    draw("real", 2..4);
    assert!(!lab.run(&["check"]).stderr.contains("giveaway"));
    lab.collect(4);
    for own in rows(&lab.ok(&["export"])).chunks(8) {
        let files = std::collections::BTreeSet::from_iter(own.iter().map(|vote| &vote["files"]));
        assert_eq!(files.len(), 8, "{files:?}");
    }
}
