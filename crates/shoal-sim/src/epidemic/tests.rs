//! The model against a plain version over all pairs, and across instruction sets.

use proptest::prelude::*;

use super::*;
use crate::Value;
use crate::random::scatter;
use crate::testing::*;

fn params(settings: &str) -> EpidemicParams {
    let mut params = EpidemicParams::default();
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap();
        params.set(key, &Value::parse(value)).unwrap();
    }
    params
}

fn epidemic_of(scene: &Scene, settings: &str) -> Epidemic {
    let ([width, height, _], amount, wraps) = (scene.size, scene.boids.len(), scene.wraps);
    let params = params(&format!(
        "width={width} height={height} amount={amount} wrap_distances={wraps} {settings}"
    ));
    let world = params.world();
    Epidemic {
        space: Space::new(scene.columns(world, params.stored.speed as f32), world),
        ..Epidemic::new(params, 0)
    }
}

fn limit(vector: Vector, most: f64) -> Vector {
    times(vector, (most / length(vector)).min(1.0))
}

/// The steering towards the sum of `terms`, unless they so nearly cancel that rounding decides.
fn steer(terms: Vec<Vector>, velocity: Vector, gain: f64) -> Option<Vector> {
    let size: f64 = terms.iter().copied().map(length).sum();
    let wanted = sum(terms);
    match length(wanted) {
        _ if size == 0.0 => Some([0.0; 3]),
        left if left < 0.01 * size || left < 1e-5 => None,
        _ => Some(limit(
            sum([times(unit(wanted), 2.0 * gain), times(velocity, -1.0)]),
            0.2 * gain,
        )),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn one_step_matches_all_pairs(scene in scenes(false), separation in radii(), infected in 1_u32..20) {
        let settings = format!("separation={separation} initial_infected={infected} mask_share=0.5 mask_protection=0.75");
        let before = epidemic_of(&scene, &settings);
        let mut after = before.clone();
        after.step();
        let (world, boids) = (before.params.world(), &before.space.boids);
        let mask = |id: usize| if before.wears_mask(id as u32) { 0.25 } else { 1.0 };

        for id in 0..boids.len() {
            let within = |radius| {
                (0..boids.len())
                    .filter(move |&other| other != id)
                    .filter_map(move |other| Some((other, offset_within(world, boids.position(id), boids.position(other), radius)?)))
            };
            if id >= infected as usize {
                let doses = within(50.0)
                    .filter(|&(other, _)| other < infected as usize)
                    .map(|(other, offset)| mask(id) * mask(other) / length(offset));
                let (expected, person) = (doses.sum::<f64>(), after.people[id]);
                prop_assert_eq!(person.health == Health::Infected, expected >= 4.0);
                prop_assert!(expected >= 4.0 || (f64::from(person.exposure) - expected).abs() < 1e-5);
            }

            let velocity = wide(boids.motion(id));
            let gain = if within(separation).count() > 40 { 2.0 } else { 1.0 };
            let pushes = within(separation).map(|(_, offset)| match length(offset) {
                ..=1e-6 => wide(scatter(id as u32, 0)),
                distance => times(offset, -1.0 / (distance * distance)),
            });
            let changes = [
                steer(within(50.0).map(|(other, _)| wide(boids.motion(other))).collect(), velocity, 1.0),
                steer(within(100.0).map(|(_, offset)| offset).collect(), velocity, 1.0),
                steer(pushes.collect(), velocity, gain),
            ];
            let is_clear = !within(separation.max(100.0)).any(|(_, offset)| is_ambiguous(world, offset));
            if let ([Some(one), Some(two), Some(three)], true) = (changes, is_clear) {
                let found = after.space.boids.motion(after.space.boids.slot_of(id as u32).unwrap());
                assert_close(found, limit(sum([velocity, one, two, three]), 2.0), 1e-3);
            }
        }
    }
}

#[test]
fn a_boid_sixteen_from_a_case_is_infected_in_sixty_four_ticks() {
    let scene = Scene {
        size: [500.0, 500.0, 0.0],
        wraps: false,
        boids: [4.0, 20.0, 499.0]
            .map(|x| [[x, 100.0, 0.0], [1.0, 0.0, 0.0]])
            .into(),
    };
    let mut epidemic = epidemic_of(&scene, "speed=0");
    (0..63).for_each(|_| epidemic.step());
    assert_eq!(epidemic.health(1), Some(Health::Healthy));
    epidemic.step();
    assert_eq!(epidemic.health(1), Some(Health::Infected));
    assert_eq!(epidemic.people[2].exposure, 0.0, "distances do not wrap");
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for settings in [
        "separation=300",
        "wrap_distances=true recovery=true quarantine=true mask_share=0.3",
    ] {
        let hashes = levels().into_iter().map(|level| {
            let mut epidemic = Epidemic::new(params(settings), 7);
            epidemic.space.level = level;
            (0..700).for_each(|_| epidemic.step());
            epidemic.state_hash()
        });
        let hashes: Vec<u64> = hashes.collect();
        assert!(
            hashes.iter().all(|&hash| hash == hashes[0]),
            "{settings}: {hashes:?}"
        );
    }
}
