//! No output overwrites an input.

use crate::support::Lab;

#[test]
fn no_command_writes_over_a_study_or_its_data_in_any_letter_case() {
    let lab = Lab::new();
    lab.ok(&["init", "study"]);
    // Names that each command would otherwise take.
    for (from, to) in [
        ("debrief.md", "debrief.png"),
        ("introduction.md", "introduction.csv"),
    ] {
        lab.rename(
            &format!("study/consent/{from}"),
            &format!("study/consent/{to}"),
        );
        lab.edit("study/experiment.toml", from, to);
    }
    lab.ok(&["pilot", "study", "--participants", "1", "--results", "out"]);
    lab.ok(&["export", "--results", "out", "-o", "votes.txt"]);
    let writers: [&[&str]; 5] = [
        &["report", "out", "votes.txt", "--format", "markdown", "-o"],
        &["export", "--results", "out", "-o"],
        &["simulate", "--steps", "1", "--trajectory"],
        &["render", "--set", "amount=2", "-o"],
        &["epidemic", "--replicates", "1", "--overwrite", "-o"],
    ];
    let kept = [
        "study/experiment.toml",
        "study/consent/consent.md",
        "study/consent/debrief.png",
        "study/consent/introduction.csv",
        "out/shoal-results.json",
        "out/sessions/SIM001/consent.md",
    ];
    let refuses = |writer: &[&str], file: &str| {
        let before = lab.read(file);
        let (folder, name) = file.split_once('/').unwrap_or((".", file));
        for spelling in [
            file.to_owned(),
            format!("{folder}/{}", name.to_uppercase()),
            format!("x/../{file}"),
        ] {
            assert_ne!(
                lab.run(&[writer, &[&spelling]].concat()).code,
                Some(0),
                "{writer:?} {spelling}"
            );
        }
        assert_eq!(lab.read(file), before);
    };
    for writer in writers {
        kept.iter().for_each(|file| refuses(writer, file));
    }
    refuses(writers[0], "votes.txt");
    lab.edit("study/experiment.toml", "format = 1", "format = = 1");
    refuses(writers[0], "study/consent/consent.md");
    for _ in 0..2 {
        lab.ok(&[writers[0], &["study/results.md"]].concat());
    }
}
