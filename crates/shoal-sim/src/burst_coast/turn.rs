//! How far a fish means to turn at a kick, in radians.
//!
//! Each angular factor is divided by its root mean square over the circle.

use super::{BurstCoastParams, Fish};

/// The distance over which a wall's effect fades.
const WALL_RANGE: f32 = 31.0;
const MAX_NEIGHBOURS: usize = 8;

/// An angle, by its cosine and sine.
#[derive(Clone, Copy)]
struct Angle {
    cos: f32,
    sin: f32,
}

impl Angle {
    fn between(from: [f32; 2], to: [f32; 2]) -> Self {
        Self {
            cos: from[0] * to[0] + from[1] * to[1],
            sin: from[0] * to[1] - from[1] * to[0],
        }
    }

    fn cos_double(self) -> f32 {
        self.cos * self.cos - self.sin * self.sin
    }
}

/// Also how near the wall is, from 0 to 1.
pub(super) fn from_wall(fish: &Fish, params: &BurstCoastParams) -> (f32, f32) {
    let Some((distance, outward)) = params.wall(fish.position) else {
        return (0.0, 0.0);
    };
    let scaled = distance.max(0.0) / WALL_RANGE;
    let (nearness, angle) = (
        libm::expf(-scaled * scaled),
        Angle::between(outward, fish.course),
    );
    let shape = angle.sin * (1.0 + 0.7 * angle.cos_double()) / 0.522_015;
    (
        params.stored.wall_strength as f32 * nearness * shape,
        nearness,
    )
}

/// The sum over the neighbours that would turn it most.
pub(super) fn from_neighbours(index: usize, all: &[Fish], params: &BurstCoastParams) -> f32 {
    let (own, stored) = (&all[index], &params.stored);
    let (per_spacing, per_range) = (
        1.0 / stored.spacing as f32,
        1.0 / stored.interaction_range as f32,
    );
    let attraction = stored.attraction_strength as f32 / (0.716_668 * 1.078_541);
    let alignment = stored.alignment_strength as f32 / (0.610_328 * 1.109_595);
    // The strongest first.
    let strongest = &mut [0.0_f32; MAX_NEIGHBOURS][..stored.neighbours as usize];
    for other in all {
        let [x, y] = [0, 1].map(|axis| other.position[axis] - own.position[axis]);
        let distance = (x * x + y * y).sqrt();
        if distance < 1e-6 {
            continue;
        }
        let bearing = Angle::between(own.course, [x / distance, y / distance]);
        let relative = Angle::between(own.course, other.course);
        let faded = (distance * per_range) * (distance * per_range);
        let mut turn = attraction * (distance * per_spacing - 1.0) / (1.0 + faded)
            * (bearing.sin * (1.0 - 0.33 * bearing.cos))
            * (1.0 - 0.48 * relative.cos - 0.31 * relative.cos_double());
        // Beyond four ranges, it is under a millionth.
        if faded < 16.0 {
            turn += alignment
                * (distance * per_spacing + 1.0)
                * libm::expf(-faded)
                * (relative.sin * (1.0 + 0.3 * relative.cos_double()))
                * (1.0 + 0.6 * bearing.cos - 0.32 * bearing.cos_double());
        }
        if let Some(place) = strongest.iter().position(|kept| turn.abs() > kept.abs()) {
            strongest[place..].rotate_right(1);
            strongest[place] = turn;
        }
    }
    strongest.iter().sum()
}
