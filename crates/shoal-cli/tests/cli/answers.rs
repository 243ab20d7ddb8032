//! The manual's published designs: each is built from its template, piloted with a planted effect, and reported.

use crate::support::{Lab, repository};

const DETECT: &str = "[[trial]]\nid = \"pairs\"\nkind = \"detect\"\nprompt = \"Which is real?\"\nreal = \"real-stand-in\"\nvary = { stimulus = [\"mine\"] }\nrepeat = 6\n";
const SPOTTING: &str = "[[trial]]\nid = \"spotting\"";
const TOLD: &str = "people told";
const TRAINED: &str = "higher for the training “examples” than for no training";
const BEST: &str = "stimulus=stand-in-b";

fn from(template: &str) -> Lab {
    let lab = Lab::new();
    lab.ok(&["init", "--template", template]);
    lab
}

impl Lab {
    fn change(self, from: &str, to: &str) -> Self {
        self.edit("experiment.toml", from, to);
        self
    }

    /// Replaces the experiment file from `start` up to `end`.
    fn change_between(self, start: &str, end: &str, to: &str) -> Self {
        let text = self.read("experiment.toml");
        let rest = &text[text.find(start).unwrap()..];
        self.change(&rest[..rest.find(end).unwrap()], to)
    }

    fn add(self, sections: &str) -> Self {
        self.write("experiment.toml", self.read("experiment.toml") + sections);
        self
    }

    fn untrained(self) -> Self {
        self.change_between("[between]", "[display]", "")
            .change_between("# The examples", SPOTTING, "")
    }

    /// Each of `found` is part of another main conclusion that claims an effect. The export must give the same ones.
    fn finds(self, planted: &str, found: &[&str]) -> Self {
        let pilot = [
            "pilot",
            "--participants",
            "24",
            "--results",
            "out",
            "--format",
            "json",
        ];
        let report = self.json(&[&pilot[..], &["--prefer", planted]].concat());
        let conclusions = report["conclusions"].as_array().unwrap();
        let effects = conclusions.iter().filter(|one| one["claim"] == "effect");
        let mut sentences = Vec::from_iter(effects.map(|one| one["sentence"].as_str().unwrap()));
        for words in found {
            let place = sentences.iter().position(|one| one.contains(words));
            sentences.remove(place.unwrap_or_else(|| panic!("{words} in {conclusions:#?}")));
        }
        self.ok(&["export", "--results", "out", "-o", "votes.csv"]);
        let of_export = self.json(&["report", "votes.csv", "--format", "json"]);
        assert_eq!(of_export["conclusions"], report["conclusions"]);
        self
    }
}

#[test]
fn herbert_read_2015() {
    from("turing").finds("correct=0.8", &[TOLD, TOLD]);
}

#[test]
fn harvey_2018() {
    let lab = from("threshold").finds(
        "cohesion=70",
        &["answered “A swarm” when cohesion was above"],
    );
    let threshold = &lab.json(&["report", "out", "--format", "json"])["yes_no"][0]["threshold"];
    assert!(
        (threshold["estimate"].as_f64().unwrap() - 70.0).abs() < 7.0,
        "{threshold}"
    );
}

#[test]
fn webster_and_amos_2020() {
    (from("crowds").untrained())
        .change(SPOTTING, &format!("{DETECT}{SPOTTING}"))
        .finds("correct=0.75", &[TOLD, TOLD]);
}

#[test]
fn amos_and_webster_2022() {
    (from("crowds").change(SPOTTING, &format!("{DETECT}{SPOTTING}")))
        .finds("correct=0.85@training=examples", &[TRAINED, TRAINED]);
}

#[test]
fn daniel_2021() {
    from("videos").finds(BEST, &["people preferred “stand-in-b”"]);
}

#[test]
fn ennis_2011() {
    let mut lab = from("crowds").untrained();
    for (name, files) in [("real", "real"), ("my", "mine")] {
        for scene in 0..8 {
            let seed = format!("{}", scene + 10 * name.len());
            lab.write(&format!("{files}/.keep"), "");
            let picture = format!("{files}/{scene}.png");
            lab.ok(&[
                "render", "--set", "amount=9", "--seed", &seed, "--width", "320", "-o", &picture,
            ]);
        }
        lab = lab.change(
            &format!("tracks = \"tracks/stand-in-for-{name}-crowds\""),
            &format!("image = \"{files}\""),
        );
    }
    (lab.change("simulated = true", "")
        .change("shape = \"walker\"", ""))
    .finds("correct=0.75", &[TOLD]);
}

fn collisions() -> Lab {
    from("videos")
        .change("kind = \"pair\"", "kind = \"yes-no\"")
        .change(
            "In which clip does the movement look more real?",
            "Did any collide?",
        )
}

#[test]
fn kulpa_2011() {
    collisions().finds(BEST, &["“stand-in-b”"]);
}

#[test]
fn hoyet_2016() {
    collisions()
        .add("[[trial]]\nid = \"natural\"\nkind = \"rating\"\nprompt = \"How natural?\"\nscale = [\"Not\", \"\", \"\", \"Very\"]\nvary = { stimulus = [\"stand-in-a\", \"stand-in-b\"] }\nrepeat = 6\n")
        .finds(BEST, &["rated “stand-in-b” highest", "“stand-in-b”"]);
}

#[test]
fn abpeikar_2023() {
    (from("sliders").change("together = true", "together = false"))
        .finds(BEST, &["rated “stand-in-b” highest"]);
}

#[test]
fn genea_2022() {
    from("sliders").finds(BEST, &["rated “stand-in-b” highest"]);
}

#[test]
fn genea_leaderboard() {
    let lab = from("graded")
        .add("[[question]]\nid = \"reason\"\nwhen = \"pairs\"\nprompt = \"Why?\"\noptions = [\"Smoother\", \"Livelier\"]\n")
        .finds(BEST, &["of all answers were ties"]);
    assert!(lab.read("votes.csv").contains("Smoother"));
}

#[test]
fn the_manual_claims_no_other_design() {
    let page = std::fs::read_to_string(repository("docs/answers.md")).unwrap();
    let rows = page.split("## Published designs").nth(1).unwrap().lines();
    let tests = include_str!("answers.rs").matches("\n#[test]").count();
    assert_eq!(rows.filter(|row| row.contains("| `")).count(), tests - 1);
}
