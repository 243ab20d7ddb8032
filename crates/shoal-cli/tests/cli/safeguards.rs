//! What keeps a study from collecting: blanks in its texts, and a design that nobody asked for.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Lab, SMALL_BLOCK};

/// Starts the server and stops it again. Returns its standard error, as an error if it refused.
fn serve(lab: &Lab, args: &[&str]) -> Result<String, String> {
    let mut command = lab.command(&[&["serve", "--listen", "127.0.0.1:0"], args].concat());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let link = BufReader::new(child.stdout.take().unwrap()).lines().next();
    if link.is_some() {
        child.kill().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(link.is_some() || output.status.code() == Some(1), "{said}");
    if link.is_some() { Ok(said) } else { Err(said) }
}

#[test]
fn serve_refuses_a_template_until_its_blanks_are_filled_in_but_takes_try_outs() {
    let lab = Lab::new();
    lab.ok(&["init"]);
    let refusal = serve(&lab, &[]).unwrap_err();
    for part in [
        "consent.md, line 3: [FILL IN: researcher",
        "debrief.md, line 7",
        "--simulated",
    ] {
        assert!(refusal.contains(part), "{refusal}");
    }
    assert!(!lab.has("results"));
    serve(&lab, &["--simulated"]).unwrap();
    lab.fill_blanks();
    serve(&lab, &[]).unwrap();
}

#[test]
fn a_new_design_is_served_only_when_asked_for_and_the_yes_outlasts_a_restart() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    serve(&lab, &[]).unwrap();
    // With no session yet, there is nothing to differ from.
    lab.edit("experiment.toml", "60", "61");
    serve(&lab, &[]).unwrap();
    lab.collect(2);
    lab.write("text.md", "# Other words");
    serve(&lab, &[]).unwrap();

    lab.edit("experiment.toml", "61", "62");
    let refusal = serve(&lab, &[]).unwrap_err();
    for part in ["2 earlier sessions", "P002", "--new-design"] {
        assert!(refusal.contains(part), "{refusal}");
    }
    serve(&lab, &["--simulated"]).unwrap();
    serve(&lab, &["--new-design"]).unwrap();
    serve(&lab, &[]).unwrap();
    let left_in_a_script = serve(&lab, &["--new-design"]).unwrap();
    assert!(left_in_a_script.contains("no new design to confirm"));

    // The yes was for that design alone, and one that has sessions needs none.
    lab.edit("experiment.toml", "62", "63");
    serve(&lab, &[]).unwrap_err();
    lab.edit("experiment.toml", "63", "61");
    serve(&lab, &[]).unwrap();
}

#[test]
fn withdrawn_test_sessions_do_not_make_the_next_design_new() {
    let lab = Lab::new();
    lab.study(SMALL_BLOCK);
    lab.collect(1);
    lab.edit("experiment.toml", "60", "61");
    // Elsewhere a window opens to ask, and waits.
    #[cfg(any(target_os = "linux", not(feature = "gui")))]
    {
        let mut run = lab.command(&["run"]);
        let run = run.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let output = run.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("--new-design"));
    }
    lab.ok(&["withdraw", "P001", "--yes"]);
    serve(&lab, &[]).unwrap();
}

#[test]
fn a_new_station_is_asked_about_a_design_that_no_session_in_the_backup_had() {
    let lab = Lab::backed_up(1);
    serve(&lab, &["--results", "same"]).unwrap();
    lab.edit("experiment.toml", "60", "61");
    assert!(
        serve(&lab, &["--results", "other"])
            .unwrap_err()
            .contains("1 earlier session")
    );
    serve(&lab, &["--results", "other", "--new-design"]).unwrap();
    serve(&lab, &["--results", "other"]).unwrap();
}
