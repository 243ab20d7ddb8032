//! A setting is called idle exactly when the model, run with other values of it, does the same.

use shoal_sim::{
    Boid, BurstCoast, BurstCoastParams, Epidemic, EpidemicParams, Flock, FlockParams, Model,
    School, Setting, SettingKind, Value, Zones, ZonesParams,
};

use crate::{by_id, epidemic_params, flock_params, pairs};

fn poses(boids: impl Iterator<Item = Boid>) -> impl Iterator<Item = f32> {
    by_id(boids)
        .into_iter()
        .flat_map(|boid| boid.pose().into_iter().flatten())
}

/// Values far apart, around the one in effect.
fn others(setting: &Setting, value: &Value) -> Vec<String> {
    let around = |min: f64, max: f64| {
        let number = value.as_number().unwrap();
        [0.0, 0.3 * number, 3.0 * number + 1.0, 300.0].map(|other| other.clamp(min, max))
    };
    match setting.kind() {
        SettingKind::Number { min, max } => around(min, max).map(|n| n.to_string()).into(),
        SettingKind::Integer { min, max } => around(min, max).map(|n| n.round().to_string()).into(),
        SettingKind::Word(words) => words.iter().map(ToString::to_string).collect(),
        _ => vec!["true".into(), "false".into()],
    }
}

/// `describe` gives a key's value and whether it is idle. In the first `complete` of the cases,
/// every other key must also be seen to matter. In the rest, too little happens for that.
fn compare(
    settings: &[Setting],
    (base, cases, complete): (&str, &[&str], usize),
    describe: impl Fn(&str, &str) -> (Value, bool),
    run: impl Fn(&str) -> Vec<f32>,
) {
    for (index, case) in cases.iter().enumerate() {
        let given = format!("{base} {case}");
        let usual = run(&given);
        for setting in settings {
            let key = setting.key();
            let (value, is_idle) = describe(&given, key);
            let matters = || {
                others(setting, &value).iter().any(|other| {
                    let changed = run(&format!("{given} {key}={other}"));
                    // Another range orders the sums in another way, which changes their last bits.
                    changed.len() != usual.len()
                        || changed
                            .iter()
                            .zip(&usual)
                            .any(|(a, b)| (a - b).abs() > 0.02)
                })
            };
            if is_idle || index < complete {
                assert_eq!(matters(), !is_idle, "`{key}` with {given}");
            }
        }
    }
}

#[test]
fn of_boids() {
    let base = "amount=6 width=160 height=160 wall_margin=60 predator_first_tick=1 \
        predator_interval=5 predator_distance=0 predator_speed=12";
    let cases = [
        "",
        "predator=false",
        "depth=80",
        "edges=wrap",
        "start=scatter",
        "wall_weight=0",
        "amount=1",
        "amount=1 predator=false",
        "separation_weight=0",
        "alignment_weight=0 cohesion_weight=0 predator=false",
        "cohesion_weight=0 predator=false",
        "separation=0 cohesion=0",
        "view_angle=0",
        "steering=0",
        "max_turn=0",
        "speed=0",
    ];
    let describe = |given: &str, key: &str| {
        let params = flock_params(given);
        (params.get(key).unwrap(), params.idle(key).is_some())
    };
    let run = |given: &str| {
        let (mut flock, mut seen) = (Flock::new(flock_params(given), 3), Vec::new());
        for _ in 0..60 {
            flock.step();
            seen.extend(flock.predator().iter().flat_map(|found| found.position));
        }
        seen.into_iter().chain(poses(flock.boids())).collect()
    };
    compare(FlockParams::settings(), (base, &cases, 6), describe, run);
}

fn burst_coast_params(given: &str) -> BurstCoastParams {
    let mut params = BurstCoastParams::default();
    pairs(given).for_each(|(key, value)| params.set(key, &value).unwrap());
    params
}

fn burst_coast(given: &str) -> Vec<f32> {
    let mut school = BurstCoast::new(burst_coast_params(given), 3);
    (0..300).for_each(|_| school.step());
    poses(school.boids_between(1.0)).collect()
}

#[test]
fn of_burst_and_coast() {
    let cases = [
        "",
        "edges=open",
        "amount=1",
        "neighbours=0",
        "attraction_strength=0 alignment_strength=0",
        "speed=0",
    ];
    let describe = |given: &str, key: &str| {
        let params = burst_coast_params(given);
        (params.get(key).unwrap(), params.idle(key).is_some())
    };
    let settings = BurstCoastParams::default().about().settings;
    compare(settings, ("", &cases, 5), describe, burst_coast);
}

#[test]
fn of_zones() {
    let params = |given: &str| {
        let mut params = ZonesParams::default();
        pairs(given).for_each(|(key, value)| params.set(key, &value).unwrap());
        params
    };
    let describe = |given: &str, key: &str| {
        let params = params(given);
        (params.get(key).unwrap(), params.idle(key).is_some())
    };
    let run = |given: &str| {
        let mut group = Zones::new(params(given), 3);
        (0..240).for_each(|_| group.step());
        poses(group.boids_between(1.0)).collect()
    };
    let base = "amount=8 width=120 height=120 depth=100 orientation_width=1";
    let cases = ["", "amount=1", "view_angle=0", "turn_rate=0"];
    compare(
        ZonesParams::default().about().settings,
        (base, &cases, 4),
        describe,
        run,
    );
}

#[test]
fn of_the_epidemic() {
    let base = "amount=12 width=150 height=150 crowd_limit=3 infection_threshold=0.1 \
        recovery_seconds=0.3 quarantine_seconds=0.2 max_ticks=30";
    let cases = [
        "infection_threshold=0.25",
        "recovery=true quarantine=true mask_share=0.5",
        "infection_threshold=0.25 crowd_boost=1",
        "infection_threshold=0.25 crowd_limit=11",
        "recovery=true quarantine_seconds=0.3",
        "recovery_seconds=9 quarantine_seconds=9",
        "mask_share=0.01",
        "mask_protection=0",
        "infection_range=0 mask_share=0.5",
        "separation=0",
        "max_force=0",
        "speed=0",
    ];
    let describe = |given: &str, key: &str| {
        let params = epidemic_params(given);
        (params.get(key).unwrap(), params.idle(key).is_some())
    };
    let run = |given: &str| {
        let (mut epidemic, mut seen) = (Epidemic::new(epidemic_params(given), 3), Vec::new());
        while epidemic.outcome().is_none() {
            epidemic.step();
            let census = epidemic.census();
            seen.extend([census.healthy, census.quarantined, census.recovered].map(|n| n as f32));
        }
        let boids = poses(epidemic.boids_between(1.0));
        seen.into_iter().chain(boids).collect()
    };
    compare(EpidemicParams::settings(), (base, &cases, 4), describe, run);
}

#[test]
fn values_beyond_a_floor_or_a_ceiling_act_alike() {
    let flock = |given: &str| crate::flock_at(given, 3, 1_000).state_hash();
    for (key, floor) in [("predator_distance", 1_100.0), ("predator_strike", 5.0)] {
        assert_eq!(FlockParams::default().acts_as(key, 0.0), floor);
        assert_eq!(flock(&format!("{key}=0")), flock(&format!("{key}={floor}")));
    }
    assert_eq!(BurstCoastParams::default().acts_as("neighbours", 8.0), 4.0);
    assert_eq!(burst_coast("neighbours=4"), burst_coast("neighbours=8"));
    assert_ne!(burst_coast("neighbours=4"), burst_coast("neighbours=3"));
}
