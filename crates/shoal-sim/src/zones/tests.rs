//! The model written plainly over all pairs, in double precision and with angles.

use proptest::prelude::*;

use super::*;
use crate::testing::*;
use crate::{Model, Value};

fn params(settings: &[(&str, f64)]) -> ZonesParams {
    let mut params = ZonesParams::default();
    for &(key, value) in settings {
        params.set(key, &Value::Number(value)).unwrap();
    }
    params
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn one_step_matches_all_pairs(scene in scenes(true), widths in [0.0..6.0, 0.0..15.0], view in 60.0..360.0_f64) {
        let world = World { size: scene.size, wraps_positions: false, wraps_distances: false };
        let settings = [("orientation_width", widths[0]), ("attraction_width", widths[1]), ("view_angle", view), ("turn_noise", 0.0)];
        let mut zones = Zones { space: Space::new(scene.columns(world, 1.0), world), ..Zones::new(params(&settings), 0) };
        (0..6).for_each(|_| zones.step());
        let radii = [16.0, 16.0 * (1.0 + widths[0]), 16.0 * (1.0 + widths[0] + widths[1])];
        for after in zones.boids_between(1.0) {
            let [position, heading] = scene.boids[after.id as usize].map(wide);
            let others = scene.boids.iter().map(|other| (sum([wide(other[0]), times(position, -1.0)]), wide(other[1])));
            let seen: Vec<_> = others
                .filter(|&(offset, _)| length(offset) > 1e-6 && libm::acos(dot(unit(offset), heading).min(1.0)).to_degrees() < view / 2.0)
                .collect();
            let zone = |from: f64, to: f64| seen.iter().filter(move |one| (from..to).contains(&length(one.0)));
            let parts = if zone(0.0, radii[0]).count() > 0 {
                vec![sum(zone(0.0, radii[0]).map(|one| times(unit(one.0), -1.0)))]
            } else {
                let along = (zone(radii[0], radii[1]).count() > 0).then(|| sum(zone(radii[0], radii[1]).map(|one| one.1).chain([heading])));
                let towards = (zone(radii[1], radii[2]).count() > 0).then(|| sum(zone(radii[1], radii[2]).map(|one| unit(one.0))));
                along.into_iter().chain(towards).collect()
            };
            let wanted = if parts.is_empty() { heading } else { sum(parts.iter().copied().map(unit)) };
            // Where the pulls all but cancel, or point right back, rounding decides the way.
            if parts.iter().chain([&wanted]).all(|&part| length(part) > 0.05) && dot(unit(wanted), heading) > -0.999 {
                let heading = turned(heading, wanted, 4.0);
                assert_close(after.pose()[1], heading, 1e-3);
                assert_close(after.pose()[0], sum([position, times(heading, 4.8)]), 0.01 + 2e-7 * length(position));
            }
        }
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let hashes = levels().into_iter().map(|level| {
        let mut zones = Zones::new(params(&[("orientation_width", 1.5)]), 7);
        zones.space.level = level;
        (0..3000).for_each(|_| zones.step());
        zones.state_hash()
    });
    let hashes: Vec<_> = hashes.collect();
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
}
