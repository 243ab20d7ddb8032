//! The zones model's states and memory. The limits lie around those of a second implementation, in NumPy.

use shoal_sim::{Model, School, Value, Zones, ZonesParams};

fn params(orientation: f64, attraction: f64) -> ZonesParams {
    let mut params = ZonesParams::default();
    params
        .set("orientation_width", &Value::Number(orientation))
        .unwrap();
    params
        .set("attraction_width", &Value::Number(attraction))
        .unwrap();
    params
}

/// Mean polarisation and milling over the last 100 of so many seconds.
fn order(zones: &mut Zones, seconds: u32) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for left in (0..seconds).rev() {
        (0..60).for_each(|_| zones.step());
        if left < 100 {
            sums[0] += zones.metrics().polarisation / 100.0;
            sums[1] += zones.metrics().milling / 100.0;
        }
    }
    sums
}

#[test]
fn it_has_four_states() {
    for (state, [orientation, attraction], polarisation, milling) in [
        ("swarm", [0.0, 14.0], 0.09..0.22, 0.07..0.33),
        ("torus", [1.5, 14.0], 0.02..0.21, 0.84..0.95),
        ("dynamic parallel", [4.0, 10.0], 0.84..0.95, 0.0..0.09),
        ("highly parallel", [10.0, 10.0], 0.99..1.01, 0.0..0.09),
    ] {
        for seed in 1..=8 {
            let found = order(&mut Zones::new(params(orientation, attraction), seed), 500);
            println!("{state} {found:.2?}");
            assert!(
                polarisation.contains(&found[0]) && milling.contains(&found[1]),
                "{state}, seed {seed}: {found:?}"
            );
        }
    }
}

#[test]
fn the_group_remembers_where_it_came_from() {
    for seed in 1..=4 {
        let mut zones = Zones::new(params(0.0, 14.0), seed);
        let steps = (0..=8).chain((3..8).rev());
        let found: Vec<[f64; 2]> = steps
            .map(|step| {
                zones.set_params(params(0.5 * f64::from(step), 14.0));
                order(&mut zones, 200)
            })
            .collect();
        // Both have an orientation zone that ends at 2.5 bodies.
        let (rising, falling) = (found[3], found[13]);
        println!("{rising:.2?} {falling:.2?}");
        assert!(
            rising[0] < 0.25 && rising[1] > 0.7 && falling[0] > 0.8,
            "seed {seed}: {found:?}"
        );
    }
}

#[test]
fn between_its_steps_an_animal_glides_at_three_bodies_a_second() {
    let mut zones = Zones::new(ZonesParams::default(), 1);
    let mut before = crate::by_id(zones.boids_between(1.0));
    for _ in 0..20 {
        zones.step();
        for progress in [0.5, 1.0] {
            let now = crate::by_id(zones.boids_between(progress));
            for (a, b) in before.iter().zip(&now) {
                let stride = libm::hypotf(crate::distance(a.position, b.position), a.z - b.z);
                assert!((stride * 120.0 / 16.0 - 3.0).abs() < 0.01, "{stride}");
            }
            before = now;
        }
    }
}

#[test]
fn in_a_tank_it_stays_inside_and_seldom_touches_a_wall() {
    for edges in ["walls", "round"] {
        let mut params = ZonesParams::default();
        params.set("amount", &Value::Number(20.0)).unwrap();
        params.set("edges", &Value::parse(edges)).unwrap();
        let (mut zones, mut touching) = (Zones::new(params, 1), 0);
        for _ in 0..3_600 {
            zones.step();
            for [x, y, z] in zones.boids_between(1.0).map(|boid| boid.pose()[0]) {
                let level = match edges {
                    "round" => 150.0 - libm::hypotf(x - 200.0, y - 150.0),
                    _ => x.min(400.0 - x).min(y).min(300.0 - y),
                };
                let distance = level.min(z).min(280.0 - z);
                assert!(distance > -0.01, "{edges}: {x} {y} {z}");
                touching += usize::from(distance < 1.0);
            }
        }
        assert!(touching < 20 * 3_600 / 20, "{edges}: {touching}");
    }
}
