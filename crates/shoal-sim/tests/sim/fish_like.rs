//! The burst-and-coast model, and the boids' noise, view and round tank.

use shoal_sim::{BurstCoast, BurstCoastParams, Model, School, combine_hashes};

use crate::{by_id, distance, flock_at, pairs};

const LIVELY: &str = "heading_noise=40 speed_variation=0.4 view_angle=270 edges=round";

fn school_at(settings: &str, seed: u64, tick: u64) -> BurstCoast {
    let mut params = BurstCoastParams::default();
    pairs(settings).for_each(|(key, value)| params.set(key, &value).unwrap());
    let mut school = BurstCoast::new(params, seed);
    (0..tick).for_each(|_| school.step());
    school
}

#[test]
fn golden_hashes_on_any_number_of_threads() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let boids = pool.install(|| {
            [
                flock_at(LIVELY, 1, 900),
                flock_at(
                    &format!("{LIVELY} amount=5000 width=5000 height=5000"),
                    1,
                    10,
                ),
            ]
        });
        let schools = ["", "amount=30 edges=walls speed_variation=0.5"]
            .map(|settings| school_at(settings, 1, 900).state_hash());
        assert_eq!(
            (
                crate::combined_hash(&boids),
                BurstCoast::VERSION,
                combine_hashes(schools)
            ),
            (16_885_674_734_885_236_155, 1, 15_870_997_802_920_987_290)
        );
    }
}

#[test]
fn nobody_leaves_the_tank_whatever_the_settings() {
    for (settings, side) in [
        ("", 258.0),
        ("speed=60 speed_variation=2 wall_strength=0", 258.0),
        ("width=10 height=10 amount=20", 10.0),
    ] {
        let mut school = school_at(settings, 3, 0);
        for _ in 0..3000 {
            school.step();
            assert!(
                school
                    .boids_between(1.0)
                    .all(|fish| distance(fish.position, [side / 2.0; 2]) <= side / 2.0),
                "{settings}"
            );
        }
    }
    let flock = flock_at("edges=round wall_weight=0 speed=30", 1, 500);
    assert!(
        flock
            .boids()
            .all(|boid| distance(boid.position, [800.0, 600.0]) <= 600.01)
    );
}

#[test]
fn a_school_is_measured_as_by_all_pairs() {
    let school = school_at("amount=40 edges=open neighbours=0", 1, 900);
    let all = by_id(school.boids_between(1.0));
    let gap = |a: usize, b: usize| f64::from(distance(all[a].position, all[b].position));
    let nearest = |a| {
        (0..40)
            .filter(|&b| b != a)
            .map(|b| gap(a, b))
            .fold(f64::MAX, f64::min)
    };
    let mut group: Vec<usize> = (0..40).collect();
    for (a, b) in (0..40).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (from, to) = (group[a], group[b]);
        if gap(a, b) < 100.0 {
            group
                .iter_mut()
                .filter(|own| **own == from)
                .for_each(|own| *own = to);
        }
    }
    let groups = (0..40).filter(|label| group.contains(label)).count();
    let metrics = school.metrics();
    assert!(groups > 1 && metrics.groups == groups, "{metrics:?}");
    let spacing = (0..40).map(nearest).sum::<f64>() / 40.0;
    assert!((metrics.nearest_neighbour.unwrap() - spacing).abs() < 1e-4);
    assert_eq!(
        school_at("amount=1", 1, 9).metrics().nearest_neighbour,
        None
    );
}

#[test]
fn a_lone_fish_glides_as_the_formula_says() {
    let mut school = school_at("amount=1 edges=open kick_seconds=10", 1, 0);
    let start = by_id(school.boids_between(1.0))[0].position;
    (0..120).for_each(|_| school.step());
    let expected = 1.2 * 48.0 * (1.0 - libm::expf(-2.0 / 0.8));
    let found = distance(start, by_id(school.boids_between(1.0))[0].position);
    assert!((found / expected - 1.0).abs() < 0.015, "{found}");
}

#[test]
fn heading_noise_and_speed_variation_have_their_stated_size() {
    let alone =
        "amount=2000 start=scatter edges=wrap width=100000 height=100000 predator=false steering=0";
    let at =
        |settings: &str, tick| by_id(flock_at(&format!("{alone} {settings}"), 1, tick).boids());
    let turns = at("heading_noise=10", 0)
        .into_iter()
        .zip(at("heading_noise=10", 240));
    let squares: f32 = turns
        .map(|(a, b)| {
            libm::powf(
                (2.0 * libm::asinf(distance(a.heading, b.heading) / 2.0)).to_degrees(),
                2.0,
            )
        })
        .sum();
    // Four seconds double it.
    assert!(((squares / 2000.0).sqrt() - 20.0).abs() < 1.5, "{squares}");
    let steps = at("speed_variation=0.4", 50)
        .into_iter()
        .zip(at("speed_variation=0.4", 51));
    let speeds: Vec<f32> = steps
        .map(|(a, b)| distance(a.position, b.position))
        .filter(|&step| step < 100.0)
        .collect();
    let mean = speeds.iter().sum::<f32>() / speeds.len() as f32;
    let deviation = (speeds
        .iter()
        .map(|speed| (speed - mean) * (speed - mean))
        .sum::<f32>()
        / speeds.len() as f32)
        .sqrt();
    assert!(
        (mean - 2.5).abs() < 0.08 && (deviation / mean - 0.4).abs() < 0.03,
        "{mean} {deviation}"
    );
}

#[test]
fn a_boid_is_drawn_only_to_those_in_its_view() {
    let flock = flock_at("amount=40 view_angle=120 predator=false", 1, 100);
    let boids = by_id(flock.boids());
    for own in &boids {
        let mut sum = [0.0; 2];
        for other in &boids {
            let ([x, y], gap) = (
                [0, 1].map(|axis| other.position[axis] - own.position[axis]),
                distance(own.position, other.position),
            );
            if gap > 0.0 && gap < 200.0 && (x * own.heading[0] + y * own.heading[1]) / gap > 0.5 {
                sum = [sum[0] + x, sum[1] + y];
            }
        }
        let expected = sum.map(|part| part / distance(sum, [0.0; 2]).max(1e-9));
        assert!(distance(flock.forces(own.id).unwrap().cohesion, expected) < 1e-3);
    }
}
