use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

const SMALL: &str = "format = 1\nreplicates = 2\n[epidemic]\namount = 12\nwidth = 120\nheight = 120\n\
    [sweep]\nmask_share = [0, 0.5]\nseparation = [20]\n";

fn plan(source: &str) -> Result<Plan, Problem> {
    Sweep::parse("study.toml", source)?.plan()
}

/// Runs `plan` into `path`, and says how many runs that took.
fn sweep(path: &Path, plan: &Plan) -> Result<usize, Problem> {
    let made = AtomicUsize::new(0);
    let (file, kept) = RunFile::open(path, plan, false)?;
    let table = plan.complete(kept, |row| {
        made.fetch_add(1, Ordering::Relaxed);
        file.append(row)
    })?;
    file.finish(&table)?;
    Ok(made.into_inner())
}

#[test]
fn the_default_is_the_essays_design() {
    let plan = Sweep::find(None).unwrap().plan().unwrap();
    assert_eq!(plan.runs(), 90);
    assert_eq!(plan.cells[14].label, "initial_infected=3 separation=300");
    assert_eq!(
        row::header(&plan)[..4],
        ["initial_infected", "separation", "replicate", "time_ms"]
    );
}

#[test]
fn mistakes_in_a_study_file_are_named() {
    let huge = "replicates = 100000\n[sweep]\nspeed = [1, 2]";
    for (source, place, words) in [
        (
            "[sweep]\nseperation = [1]",
            "line 3",
            "Did you mean `separation`?",
        ),
        ("[sweep]\nseparation = []", "line 3", "0 values"),
        ("[sweep]\nseparation = 100", "line 3", "[brackets]"),
        (
            "[sweep]\nseparation = [100, 100.0]",
            "line 3",
            "listed twice",
        ),
        ("[sweep]\nmask_share = [0, 50]", "line 3", "from 0 to 1"),
        ("[sweep]\nspeed = [nan]", "line 3", "from 0 to 100"),
        ("[sweep]\nreplicates = 3", "line 3", "to the top"),
        (
            "[epidemic]\nspeed = 1\n[sweep]\nspeed = [2]",
            "line 5",
            "set twice",
        ),
        ("amount = 5", "line 2", "under [epidemic]"),
        ("replicates = 0", "line 2", "from 1 to 100000"),
        (
            "[epidemic]\namount = 3\ninitial_infected = 3",
            "study.toml",
            "nobody is left",
        ),
        (huge, "study.toml", "limit of 100000 runs"),
    ] {
        let problem = plan(&format!("format = 1\n{source}")).unwrap_err();
        assert!(
            problem.place.to_string().contains(place) && problem.to_string().contains(words),
            "{source}: {problem}"
        );
    }
    assert!(
        plan("format = 2\nnovel = 1")
            .unwrap_err()
            .cause
            .to_string()
            .contains("newer Shoal")
    );
}

#[test]
fn a_key_that_changes_no_run_is_refused_with_what_to_add() {
    for (source, remedy) in [
        ("[sweep]\nrecovery_seconds = [1, 8]", "recovery = true"),
        ("[epidemic]\nquarantine_seconds = 5", "quarantine = true"),
        ("[epidemic]\nmask_protection = 0.9", "`mask_share`"),
        (
            "[sweep]\ncrowd_limit = [5, 9]\ncrowd_boost = [1]",
            "`crowd_boost`",
        ),
        (
            "[epidemic]\nquarantine = true\nrecovery = true\n[sweep]\nquarantine_seconds = [10, 20]",
            "below `recovery_seconds`",
        ),
    ] {
        let problem = plan(&format!("format = 1\n{source}")).unwrap_err();
        assert!(
            problem.place.to_string().contains("line 3")
                && problem.next_step.to_string().contains(remedy),
            "{source}: {problem}"
        );
    }
    let in_some_cells = "format = 1\n[sweep]\nrecovery = [false, true]\nrecovery_seconds = [1, 8]";
    assert_eq!(plan(in_some_cells).unwrap().cells.len(), 4);
    for (name, _) in EXAMPLES {
        Sweep::find(Some(Path::new(name))).unwrap().plan().unwrap();
    }
}

#[test]
fn a_flag_counts_with_the_file() {
    let cells = |source: &str, flags: &[(&str, &str)]| {
        let mut sweep = Sweep::parse("study.toml", &format!("format = 1\n{source}")).unwrap();
        for (key, value) in flags {
            sweep.fix(key, &Value::parse(value)).unwrap();
        }
        let warnings = sweep.drop_idle_axes().len();
        let plan = sweep.plan().map_err(|problem| problem.place.to_string())?;
        Ok::<_, String>((plan.cells.len(), warnings))
    };
    let seconds = ("recovery_seconds", "3");
    let [on, off] = ["true", "false"].map(|flag| ("recovery", flag));
    let (recovering, swept) = (
        "[epidemic]\nrecovery = true\n",
        "[sweep]\nrecovery_seconds = [1, 8]",
    );
    assert_eq!(
        cells("", &[seconds]),
        Err("--set recovery_seconds=3".into())
    );
    assert_eq!(cells("", &[seconds, on]), Ok((1, 0)));
    assert!(cells(recovering, &[seconds, off]).is_err());
    assert_eq!(cells(swept, &[on]), Ok((2, 0)));
    assert!(cells(swept, &[]).is_err() && cells(swept, &[("amount", "50")]).is_err());
    // A control run of a sound file needs no edit, and compares no values that are alike.
    assert_eq!(
        cells(&format!("{recovering}recovery_seconds = 3"), &[off]),
        Ok((1, 0))
    );
    assert_eq!(cells(&format!("{recovering}{swept}"), &[off]), Ok((1, 1)));
}

#[test]
fn a_row_tells_how_its_run_ended() {
    let row_of = |settings: &str| {
        let plan = plan(&format!("format = 1\n[epidemic]\n{settings}")).unwrap();
        row::make(&plan, 0)[3..11].join(",")
    };
    assert_eq!(
        row_of("max_ticks = 40\ninfection_range = 0"),
        ",unfinished,667,300,1,1,500,1|1"
    );
    assert_eq!(
        row_of("recovery = true\nrecovery_seconds = 0.75\ninfection_range = 0"),
        ",died_out,750,300,1,1,500,1|1|1"
    );
    assert_eq!(
        row_of(
            "amount = 2\ninfection_range = 2000\ninfection_threshold = 0.001\nwidth = 10\nheight = 10"
        ),
        "17,all_infected,17,2,2,2,500,1|2"
    );
}

#[test]
fn a_file_cut_at_any_byte_is_completed_to_the_same_table() {
    let folder = tempfile::tempdir().unwrap();
    let (path, plan) = (folder.path().join("runs.csv"), plan(SMALL).unwrap());
    assert_eq!(sweep(&path, &plan), Ok(4));
    let whole = fs::read(&path).unwrap();
    let all_rows = RunFile::open(&path, &plan, false).unwrap().1;
    for length in 0..=whole.len() {
        let lines = whole[..length]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let path = folder.path().join(format!("{length}.csv"));
        fs::write(&path, &whole[..length]).unwrap();
        let (file, kept) = RunFile::open(&path, &plan, false).unwrap();
        assert_eq!(kept.iter().flatten().count(), lines.saturating_sub(1));
        plan.complete(kept, |row| file.append(row)).unwrap();
        drop(file);
        assert_eq!(RunFile::open(&path, &plan, false).unwrap().1, all_rows);
    }
}

#[test]
fn a_sweep_can_grow_but_never_drops_or_mixes_runs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs.csv");
    let changed = |from, to| plan(&SMALL.replace(from, to)).unwrap();
    assert_eq!(sweep(&path, &plan(SMALL).unwrap()), Ok(4));
    assert_eq!(sweep(&path, &changed("[0, 0.5]", "[1, 0, 0.5]")), Ok(2));
    let grown = fs::read(&path).unwrap();
    for other in [
        plan(SMALL).unwrap(),
        changed("amount = 12", "amount = 13"),
        changed("replicates = 2", "seed = 1"),
        changed("mask_share", "speed"),
    ] {
        assert!(
            sweep(&path, &other)
                .unwrap_err()
                .next_step
                .to_string()
                .contains("--overwrite")
        );
        assert_eq!(fs::read(&path).unwrap(), grown);
    }
    fs::write(&path, "my notes").unwrap();
    assert!(sweep(&path, &plan(SMALL).unwrap()).is_err());
    assert_eq!(fs::read(&path).unwrap(), b"my notes");
}

#[test]
fn a_damaged_or_newer_row_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, plan) = (folder.path().join("runs.csv"), plan(SMALL).unwrap());
    sweep(&path, &plan).unwrap();
    let sound = fs::read_to_string(&path).unwrap();
    for (from, to, cause) in [
        (",500,1|", ",500,1[|", "damaged"),
        (",all_infected,", ",all_infected,9", "damaged"),
        (",all_infected,", ",", "damaged"),
        (",1,1\n", ",1,2\n", "newer Shoal"),
        (",1,1\n", ",2,1\n", "model version"),
    ] {
        let damaged = sound.replacen(from, to, 1);
        fs::write(&path, &damaged).unwrap();
        let problem = sweep(&path, &plan).unwrap_err();
        assert!(
            problem.place.to_string().ends_with("runs.csv, row 2")
                && problem.cause.to_string().contains(cause),
            "{problem}"
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
    }
}

#[test]
fn two_sweeps_do_not_share_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, plan) = (folder.path().join("runs.csv"), plan(SMALL).unwrap());
    let _first = RunFile::open(&path, &plan, false).unwrap();
    assert!(
        sweep(&path, &plan)
            .unwrap_err()
            .cause
            .to_string()
            .contains("another sweep")
    );
}
