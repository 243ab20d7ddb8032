//! Settings are checked when set, and whatever passes runs.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shoal_sim::{
    Epidemic, EpidemicParams, Flock, FlockParams, FlockWarning, Model, ParamError, Setting,
    SettingKind, Value,
};

use crate::flock_params;

#[test]
fn a_refusal_names_the_cause_and_changes_nothing() {
    let mut params = FlockParams::default();
    for (key, value, message) in [
        (
            "amount",
            "2.5",
            "`amount` must be a whole number from 1 to 4000000, not `2.5`",
        ),
        (
            "separation",
            "-1",
            "`separation` must be a number from 0 to 100000, not `-1`",
        ),
        (
            "separation",
            "1e300",
            "`separation` must be a number from 0 to 100000, not `1e300`",
        ),
        (
            "speed",
            "NaN",
            "`speed` must be a number from 0 to 100, not `NaN`",
        ),
        (
            "edges",
            "bounce",
            "`edges` must be `walls` or `wrap` or `round`, not `bounce`",
        ),
        ("predator", "1", "`predator` must be true or false, not `1`"),
    ] {
        assert_eq!(
            params
                .set(key, &Value::parse(value))
                .unwrap_err()
                .to_string(),
            message
        );
    }
    assert!(params.set("speed", &Value::Number(f64::NAN)).is_err());
    assert_eq!(
        params.set("sped", &Value::Number(1.0)),
        Err(ParamError::UnknownKey("sped".into()))
    );
    assert_eq!(params, FlockParams::default());
}

#[test]
fn alignment_follows_cohesion_until_it_is_set() {
    let alignment = |settings| flock_params(settings).get("alignment").unwrap().to_string();
    assert_eq!(alignment("cohesion=70"), "70");
    assert_eq!(alignment("alignment=30 cohesion=70"), "30");
    assert_eq!(
        flock_params("cohesion=70").changes(),
        [("cohesion", Value::Number(70.0))]
    );
    assert_eq!(
        flock_params("alignment=200").changes(),
        [("alignment", Value::Number(200.0))]
    );
}

#[test]
fn the_two_broken_regimes_are_warned_of() {
    assert_eq!(flock_params("separation=20 cohesion=20").warnings(), []);
    assert!(matches!(
        flock_params("separation=19").warnings()[..],
        [FlockWarning::Overlap { .. }]
    ));
    assert!(matches!(
        flock_params("cohesion=50").warnings()[..],
        [FlockWarning::NoSchool { .. }]
    ));
}

/// Each setting at its least, its most, next to its least, or left alone.
fn extremes(settings: &[Setting], picks: &[u8]) -> Vec<(&'static str, Value)> {
    let value = |setting: &Setting, pick: u8| match (setting.kind(), pick) {
        _ if setting.key() == "amount" => Some(Value::Number(
            [1.0, 2.0, 9.0, 70.0, 70.0][usize::from(pick)],
        )),
        (SettingKind::Number { min, .. } | SettingKind::Integer { min, .. }, 0) => {
            Some(Value::Number(min))
        }
        (SettingKind::Number { max, .. } | SettingKind::Integer { max, .. }, 1) => {
            Some(Value::Number(max))
        }
        (SettingKind::Number { min, .. }, 2) => Some(Value::Number(min + 1e-40)),
        (SettingKind::Flag, _) => Some(Value::Flag(pick < 3)),
        (SettingKind::Word(words), _) => Some(Value::parse(words[usize::from(pick) % words.len()])),
        _ => None,
    };
    let picked = settings.iter().zip(picks);
    picked
        .filter_map(|(setting, &pick)| Some((setting.key(), value(setting, pick)?)))
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn extreme_settings_keep_every_number_finite(picks in prop::collection::vec(0_u8..5, 40), seed: u64) {
        let mut params = FlockParams::default();
        for (key, value) in extremes(FlockParams::settings(), &picks) {
            params.set(key, &value).unwrap();
            prop_assert_eq!(params.get(key), Some(value));
        }
        let mut flock = Flock::new(params, seed);
        let mut params = EpidemicParams::default();
        for (key, value) in extremes(EpidemicParams::settings(), &picks) {
            params.set(key, &value).unwrap();
        }
        let mut epidemic = Epidemic::new(params, seed);
        for _ in 0..20 {
            flock.step();
            epidemic.step();
        }
        for boid in flock.boids().chain(epidemic.boids_between(0.5)) {
            prop_assert!(boid.pose()[0].iter().all(|at| at.is_finite()));
            prop_assert!((libm::hypotf(crate::distance(boid.heading, [0.0; 2]), boid.heading_z) - 1.0).abs() < 1e-4, "{boid:?}");
        }
        prop_assert!(flock.metrics().nearest_neighbour.is_none_or(f64::is_finite));
    }
}
