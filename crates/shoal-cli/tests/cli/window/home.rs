//! From a double click to a report, with no terminal.

use std::fmt::Write as _;
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use super::picture::Picture;
use super::{App, Desktop, thesis_lab};
use crate::support::{Lab, repository, rows};

/// Four fish that circle, as a tracker would write them.
fn tracks() -> String {
    let mut text = String::from("frame,id,x,y\n");
    for (frame, fish) in (0..400).flat_map(|frame| (0..4).map(move |fish| (frame, fish))) {
        let (angle, radius) = (
            f64::from(frame) / 25.0 + 0.3 * f64::from(fish),
            200.0 + 40.0 * f64::from(fish % 2),
        );
        writeln!(
            text,
            "{frame},{fish},{:.1},{:.1}",
            300.0 + radius * angle.cos(),
            300.0 + radius * angle.sin()
        )
        .unwrap();
    }
    text
}

impl App<'_> {
    /// Types into the field to the right of a label.
    fn fill(&mut self, label: &str, text: &str) {
        let ([_, y], [x, _]) = (self.find(label), self.find("Display"));
        self.click([x + 345, y]);
        self.write(text);
    }
}

/// A `PATH` whose opener only notes what it is handed, in `home/opened`.
fn path_with_opener(lab: &Lab) -> String {
    lab.write(
        "bin/xdg-open",
        "#!/bin/sh\necho \"$1\" >>\"$HOME/opened\"\n",
    );
    fs::set_permissions(lab.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    lab.write("home/opened", "");
    lab.path("bin").display().to_string()
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xwininfo"]
fn a_fresh_clone_leads_straight_to_a_session_an_export_and_a_report() {
    let (lab, desktop) = (Lab::new(), Desktop::new(1280, 720));
    for name in ["experiment.toml", "consent"] {
        lab.copy_in(&repository(name), name);
    }
    lab.edit(
        "experiment.toml",
        "min_view_seconds = 15.0",
        "min_view_seconds = 0.0",
    );
    let mut app = desktop.launch_with(&lab, &[], &[("PATH", &path_with_opener(&lab))]);
    app.wait_for("Start blanks");
    app.keys(&["Return"]);
    app.agree();
    (0..3).for_each(|question| app.reply(question, &["1"]));
    app.pass("Instructions");
    app.answer(0, "2");
    app.pass("Begin");
    (1..=6).for_each(|trial| app.answer(trial, "2"));
    app.finish();
    app.wait_for("Start ready");
    app.press("Export votes");
    app.wait_to_read("Exported 7 rows");
    app.press("Open report");
    app.wait_until("the report", |_| {
        lab.read("home/opened").ends_with(".html\n")
    });
    let report = fs::read_to_string(lab.read("home/opened").trim()).unwrap();
    assert!(report.to_lowercase().contains("demonstration"));

    let folder = "results/boid-realism-demonstration";
    assert_eq!(lab.exported_ids(&["--results", folder]), ["DEMO001"]);
    assert!(shoal_files::paths::entries(&lab.path("results/boid-realism/sessions")).is_empty());
    for command in ["export", "report"] {
        assert!(lab.fails(1, &[command]).contains(folder));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xwininfo"]
fn the_window_alone_makes_a_study_runs_three_people_withdraws_one_and_opens_the_word_report() {
    let (lab, desktop) = (Lab::new(), Desktop::new(1280, 720));
    let path = path_with_opener(&lab);
    let mut app = desktop.launch_with(&lab, &[], &[("PATH", &path)]);
    app.wait_for("Home 20");
    app.point([800, 500]);
    app.xdotool(&["click", "--repeat", "20", "--delay", "40", "5"]);
    app.press("presets");
    app.wait_to_read("folder of its own");
    app.write("fish");
    app.press("Create");
    app.find("+ File");
    lab.write("home/school.csv", tracks());

    app.press("+ File");
    app.press("🗋 school.csv");
    app.press("🗀  Open");
    app.wait_to_read("1 error");
    app.fill("Frames a second", "20");
    app.fill("Body length", "30");
    app.wait_for("Stimulus valid playing");
    for name in ["loose", "thesis"] {
        app.press(name);
        app.wait_to_read(&format!("Stimulus: {name}"));
        app.press("Remove");
    }
    app.press("stimulus");
    app.wait_to_read("Block: stimulus");
    app.press("×");
    app.press("school");
    app.press("Display");
    app.fill("Wait before answering", "0");
    app.wait_for("Display ready valid playing");
    app.press("Run participants");
    app.wait_for("Start blanks");
    let [x, y] = app.find("Fill in: researcher, institution and contact address");
    app.click([x, y + 26]);
    for answer in ["The fish lab", "5", "a year", "Board 7", "Ann"] {
        app.write(answer);
        app.xdotool(&["sleep", "0.3", "key", "Tab"]);
    }
    app.press("Save the texts");

    for key in ["1", "2", "1"] {
        app.consent();
        app.pass("Instructions");
        app.answer(0, key);
        app.pass("Begin");
        (1..=2).for_each(|trial| app.answer(trial, key));
        app.finish();
    }
    app.wait_for("Start ready");
    app.press("Word report");
    app.wait_for("Start done");
    let ([x, _], [_, y]) = (app.find("Withdraw"), app.find("P002"));
    app.click([x, y]);
    app.press("Erase for good");
    app.wait_to_read("Withdrawn");
    app.wait_for("Start done");
    app.press("Word report");
    app.wait_until("two reports", |_| {
        lab.read("home/opened").lines().count() == 2
    });

    let opened = lab.read("home/opened");
    let [with_them, report] = opened.lines().collect::<Vec<_>>()[..] else {
        unreachable!()
    };
    assert!(!fs::exists(with_them).unwrap());
    let mut text = String::new();
    zip::ZipArchive::new(fs::File::open(report).unwrap())
        .unwrap()
        .by_name("word/document.xml")
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    assert!(
        ["2 participants", "My flock", "school"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    let votes = rows(&lab.ok(&["export", "--results", "home/fish/results/fish"]));
    assert_eq!(
        Vec::from_iter(votes.iter().map(|vote| &vote["participant"])),
        [["P001"; 3], ["P003"; 3]].concat()
    );
    assert!(
        votes
            .iter()
            .all(|vote| ["mine|school", "school|mine"].contains(&vote["options"].as_str()))
    );
    assert!(
        lab.read("home/fish/experiment.toml")
            .contains("repeat = 2                   # each trial twice")
    );

    let consent = lab.read("home/fish/results/fish/sessions/P001/consent.md");
    assert!(consent.contains("for about 5 minutes") && !consent.contains("FILL IN"));
    assert_eq!(lab.read("home/fish/tracks/school/school.csv"), tracks());
    assert!(lab.read("home/fish/.gitignore").contains("results/"));

    app.press("Quit");
    assert_eq!(app.exit_code(), Some(0));
    let mut again = desktop.launch(&lab, &[]);
    again.press("Run");
    again.wait_to_read("2 finished");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xwininfo"]
fn a_study_with_typos_opens_on_its_problems_and_the_window_fits_720p() {
    let (lab, desktop) = (thesis_lab(), Desktop::new(1280, 720));
    lab.edit("experiment.toml", "min_age", "min_aeg");
    lab.edit("experiment.toml", "cohesion = 200", "cohesion = -1");
    let mut app = desktop.launch(&lab, &["."]);
    app.wait_for("Failure 2");
    app.wait_to_read("line 15");
    app.wait_to_read("Did you mean min_age?");
    let patches = |picture: &Picture| picture.patches(shoal_view::palette::BACKGROUND, 100_000);
    let window =
        patches(&app.screenshot_with("the window", |picture| !patches(picture).is_empty()))[0];
    assert!(
        window.bottom < 690 && window.size()[0] > 1_000,
        "{window:?}"
    );
    app.close();
    assert!(app.exit_code() == Some(1) && app.output().matches("error:").count() == 2);

    let mut app = desktop.launch(&lab, &["experiment.toml"]);
    app.press("Edit study");
    app.press("×");
    app.press("separation");
    app.fill("Cohesion", "200");
    app.wait_for("ready valid");
    app.press("Run participants");
    app.wait_for("Start ready");
    app.press("Home");
    for (card, showing) in [
        ("Explorer", "Explore"),
        ("Epidemic", "Outbreak"),
        ("Demonstration", "Start ready"),
    ] {
        app.press(card);
        app.wait_for(showing);
        app.press("Home");
    }
    assert!(
        lab.read("home/shoal-results/demonstration/shoal-results.json")
            .contains("demonstration")
    );
}
