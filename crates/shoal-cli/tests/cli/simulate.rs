//! `shoal simulate`.

use shoal_sim::{EpidemicParams, Flock, FlockParams};

use crate::support::{Lab, repository};

fn result(lab: &Lab, line: &str) -> serde_json::Value {
    lab.json(
        &format!("simulate --format json {line}")
            .split_whitespace()
            .collect::<Vec<_>>(),
    )
}

#[test]
fn the_result_is_the_librarys() {
    let mut flock = Flock::new(FlockParams::default(), 5);
    (0..700).for_each(|_| flock.step());
    let found = result(&Lab::new(), "--seed 5 --steps 700");
    assert_eq!(found["hash"], format!("{:016x}", flock.state_hash()));
    assert_eq!(
        found["nearest_neighbour"],
        flock.metrics().nearest_neighbour.unwrap()
    );
    assert_eq!(found["polarisation"], flock.metrics().polarisation);
    assert_eq!(found["groups"], flock.metrics().groups);
    assert!(found["step_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn threads_do_not_change_the_hash() {
    let lab = Lab::new();
    let hash = |threads| {
        result(
            &lab,
            &format!("--set amount=6000 --set start=scatter --steps 5 --threads {threads}"),
        )["hash"]
            .clone()
    };
    assert_eq!(hash(1), hash(3));
}

#[test]
fn one_boid_and_no_steps_are_fine() {
    let lab = Lab::new();
    assert!(result(&lab, "--set amount=1 --steps 0")["nearest_neighbour"].is_null());
    assert!(
        lab.ok(&["simulate", "--set", "amount=1", "--steps", "0"])
            .contains("none")
    );
}

#[test]
fn the_trajectory_follows_each_boid_at_its_speed() {
    let lab = Lab::new();
    result(&lab, "--set amount=20 --steps 50 --trajectory out/path.csv");
    let text = lab.read("out/path.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let rows: Vec<Vec<f64>> = rows
        .lines()
        .map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!((header, rows.len()), ("tick,boid,x,y", 51 * 20));
    for (before, after) in rows.iter().zip(&rows[20..]) {
        assert_eq!((before[0] + 1.0, before[1]), (after[0], after[1]));
        assert!(((after[2] - before[2]).hypot(after[3] - before[3]) - 2.5).abs() < 1e-3);
    }
}

#[test]
fn a_bad_setting_is_wrong_usage_and_a_broken_regime_is_a_warning() {
    let lab = Lab::new();
    for (setting, words) in [
        ("seperation=5", "Did you mean `separation`?"),
        ("amount=0", "from 1 to"),
        ("speed=2,5", "point for decimals"),
        ("speed=inf", "from 0 to 100"),
        ("speed", "KEY=VALUE"),
    ] {
        assert!(
            lab.fails(2, &["simulate", "--set", setting])
                .contains(words),
            "{setting}"
        );
    }
    assert!(
        lab.run(&["simulate", "--set", "separation=10"])
            .stderr
            .contains("bodies overlap")
    );
}

#[test]
fn the_manual_and_the_listings_have_every_setting_with_its_default() {
    let (lab, manual) = (
        Lab::new(),
        std::fs::read_to_string(repository("docs/models.md")).unwrap(),
    );
    let flock = shoal_view::StimulusSpec::models().flat_map(|model| model.values().split_off(1));
    let flock = flock.map(|(key, value)| ("simulate", key, Some(value)));
    let epidemic = EpidemicParams::settings()
        .iter()
        .map(|s| ("epidemic", s.key(), EpidemicParams::default().get(s.key())));
    for (command, key, default) in flock.chain(epidemic) {
        let default = default.unwrap();
        assert!(
            lab.ok(&[command, "--settings"])
                .contains(&format!("{key} = {default} "))
        );
        assert!(
            manual.contains(&format!("| `{key}` | {default} |")),
            "{key}"
        );
    }
}
