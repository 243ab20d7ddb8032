//! Measures a school with the neighbour search.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::{Batch, LANES, Space, Survey};
use crate::metrics::{Metrics, milling};

/// Boids within `link` of each other are in one group.
pub(crate) fn measure(space: &Space, link: f32) -> Metrics {
    let boids = space.boids.len();

    let index = space.snapshot(link);
    let mut groups = Groups {
        link,
        parents: (0..boids as i32).collect(),
        count: boids,
    };
    space.survey(&index, &mut groups);
    let nearest_neighbour = (boids > 1).then(|| {
        let mut nearest = Nearest {
            first_radius: link / 8.0,
            total: 0.0,
        };
        space.survey(&index, &mut nearest);
        nearest.total / boids as f64
    });
    let mean =
        |column: &[f32]| column.iter().map(|&part| f64::from(part)).sum::<f64>() / boids as f64;
    let [x, y, z] = space.boids.motions.each_ref().map(|column| mean(column));
    let poses = (0..boids).map(|slot| [space.boids.position(slot), space.boids.motion(slot)]);
    let world = index.world;
    let wrapped_sides = if world.wraps_positions {
        world.size
    } else {
        [0.0; 3]
    };
    Metrics {
        milling: milling(poses, wrapped_sides),
        nearest_neighbour,
        polarisation: (x * x + y * y + z * z).sqrt().min(1.0),
        groups: groups.count,
    }
}

/// Widens its search until every boid of the batch has found another.
struct Nearest {
    first_radius: f32,
    total: f64,
}

impl Survey for Nearest {
    #[inline(always)]
    fn visit<S: Simd, const D: usize>(&mut self, batch: &Batch<'_, S, D>) {
        let slots = lane_slots(batch);
        let mut nearest = f32x8::splat(batch.simd, f32::INFINITY);
        let mut radius = self.first_radius;
        loop {
            batch.search(
                radius,
                #[inline(always)]
                |other| {
                    let is_nearer =
                        other.distance_squared.simd_lt(nearest) & slots.simd_ne(other.slot as i32);
                    nearest = is_nearer.select(other.distance_squared, nearest);
                },
            );
            if nearest.simd_le(radius * radius).all_true() {
                break;
            }
            radius *= 2.0;
        }
        for distance in &nearest.sqrt().to_array()[..batch.slots.len()] {
            self.total += f64::from(*distance);
        }
    }
}

/// Union-find over slots.
struct Groups {
    link: f32,
    parents: Vec<i32>,
    count: usize,
}

impl Groups {
    #[inline(always)]
    fn root(&mut self, mut slot: i32) -> i32 {
        while self.parents[slot as usize] != slot {
            let grandparent = self.parents[self.parents[slot as usize] as usize];
            self.parents[slot as usize] = grandparent;
            slot = grandparent;
        }
        slot
    }

    fn join(&mut self, one: i32, other: i32) -> i32 {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other) as usize] = one.min(other);
        self.count -= usize::from(one != other);
        one.min(other)
    }
}

impl Survey for Groups {
    #[inline(always)]
    fn visit<S: Simd, const D: usize>(&mut self, batch: &Batch<'_, S, D>) {
        // Each lane remembers a root, so that most pairs are known to be joined at a glance.
        let mut roots = lane_slots(batch);
        let link = self.link;
        batch.search(
            link,
            #[inline(always)]
            |other| {
                let root = self.root(other.slot as i32);
                let joins = other.distance_squared.simd_lt(link * link) & roots.simd_ne(root);
                if joins.any_true() {
                    for lane in (0..LANES).filter(|&lane| joins.test(lane)) {
                        roots[lane] = self.join(roots[lane], root);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn lane_slots<S: Simd, const D: usize>(batch: &Batch<'_, S, D>) -> i32x8<S> {
    i32x8::from_fn(batch.simd, |lane| {
        (batch.slots.start + lane).min(batch.slots.end - 1) as i32
    })
}
