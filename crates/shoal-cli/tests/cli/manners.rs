//! What every command owes a terminal.

use std::process::Stdio;

use crate::support::{Lab, SMALL_BLOCK};

fn commands(lab: &Lab) -> Vec<String> {
    let help = lab.ok(&["--help"]);
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty());
    listed
        .filter(|line| !line.starts_with("   "))
        .map(|line| line.split_whitespace().next().unwrap().to_owned())
        .filter(|name| name != "help")
        .collect()
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let lab = Lab::new();
    let (commands, scripts) = (
        commands(&lab),
        ["bash", "zsh", "fish", "powershell"].map(|shell| lab.ok(&["completions", shell])),
    );
    assert!(commands.len() >= 15, "{commands:?}");
    for command in commands {
        let help = lab.ok(&[&command, "--help"]);
        assert!(
            help.split_once("Examples:")
                .is_some_and(|(_, examples)| examples.contains(&format!("shoal {command}"))),
            "{help}"
        );
        assert!(scripts.iter().all(|script| script.contains(&command)));
        lab.fails(2, &[&command, "--no-such-flag"]);
    }
}

#[test]
fn colour_obeys_no_color() {
    let lab = Lab::new();
    let has_colour = |no_color| {
        lab.command(&["status"])
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert!(has_colour("") && !has_colour("1"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    lab.collect(1);
    for args in [
        &["check"][..],
        &["export"],
        &["status"],
        &["report"],
        &["reproduce"],
        &["simulate"],
        &["completions", "bash"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = lab
            .command(args)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn a_study_s_text_cannot_drive_the_terminal() {
    let lab = Lab::new();
    lab.study(&format!("title = \"a\\u001b[2Jb\"\n{SMALL_BLOCK}"));
    lab.collect(1);
    for command in ["check", "report"] {
        assert!(!lab.ok(&[command]).contains('\u{1b}'));
    }
}

#[test]
#[cfg(any(target_os = "linux", not(feature = "gui")))]
fn with_no_window_a_session_says_what_to_do_and_writes_nothing() {
    let lab = Lab::new();
    let output = lab.command(&[]).env_remove("DISPLAY").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && said.contains("cannot open a window")
            && said.contains("shoal pilot"),
        "{said}"
    );
    assert!(!lab.path("results").exists());
}
