use proptest::prelude::*;

use super::*;
use crate::testing::{any_scenes, levels, offset_within, radii, seeded};

/// Every pair of ids that the search puts within `radius`.
struct Pairs<'a> {
    radius: f32,
    ids: &'a [u32],
    found: Vec<(u32, u32)>,
}

impl Survey for Pairs<'_> {
    fn visit<S: Simd, const D: usize>(&mut self, batch: &Batch<'_, S, D>) {
        batch.search(self.radius, |other| {
            for (lane, &id) in batch.ids().iter().enumerate() {
                if other.distance_squared[lane] < self.radius * self.radius {
                    self.found.push((id, self.ids[other.slot]));
                }
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_search_finds_each_neighbour_once(scene in any_scenes(), radius in radii(), reach in radii()) {
        let world = World { size: scene.size, wraps_positions: scene.wraps, wraps_distances: scene.wraps };
        let space = Space::new(scene.columns(world, 1.0), world);
        let boids = &space.boids;
        let all_pairs: Vec<(u32, u32)> = (0..boids.len())
            .flat_map(|one| (0..boids.len()).map(move |other| (one, other)))
            .filter(|&(one, other)| offset_within(world, boids.position(one), boids.position(other), radius).is_some())
            .map(|(one, other)| (one as u32, other as u32))
            .collect();
        for reach in [radius, reach] {
            let index = space.snapshot(reach);
            prop_assert!(index.grid.cells() <= boids.len());
            let mut pairs = Pairs { radius, ids: &index.boids.id, found: Vec::new() };
            space.survey(&index, &mut pairs);
            pairs.found.sort_unstable();
            prop_assert_eq!(&pairs.found, &all_pairs);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_shared_sort_gives_the_same_order(scene in any_scenes(), reach in radii(), threads in 2_usize..6) {
        let world = World { size: scene.size, wraps_positions: false, wraps_distances: false };
        let space = Space::new(scene.columns(world, 1.0), world);
        let alone = space.snapshot(reach);
        for level in levels() {
            let mut shared = Index::new(&space.boids, world);
            shared.sort(&space.boids, reach, level, threads);
            prop_assert_eq!(&shared.boids.id, &alone.boids.id);
            for row in 0..alone.grid.row_count() {
                prop_assert_eq!(shared.row(row), alone.row(row));
            }
        }
    }
}
