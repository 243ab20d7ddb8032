//! The tank, as far as the animals' paths show it.

use crate::Tracks;

/// The smaller of the upright rectangle and the circle around every point, in the file's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tank {
    pub centre: [f32; 2],
    pub size: [f32; 2],
    pub is_round: bool,
}

impl Tank {
    pub fn of(tracks: &Tracks) -> Self {
        let extreme = |axis: usize, pick: fn(f32, f32) -> f32| {
            tracks
                .points()
                .map(|point| point[axis])
                .reduce(pick)
                .unwrap_or(0.0)
        };
        let (low, high) = (
            [0, 1].map(|axis| extreme(axis, f32::min)),
            [0, 1].map(|axis| extreme(axis, f32::max)),
        );
        let (middle, size) = (
            [0, 1].map(|axis| low[axis].midpoint(high[axis])),
            [0, 1].map(|axis| high[axis] - low[axis]),
        );
        let squared = |a: [f32; 2], b: [f32; 2]| {
            (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
        };
        let flat = || tracks.points().map(|&[x, y, _]| [x, y]);
        // The outermost point in each of many directions is enough to place the circle.
        let mut rim = [middle; 64];
        for point in flat() {
            let [x, y] = [point[0] - middle[0], point[1] - middle[1]];
            let along = x / (x.abs() + y.abs()).max(1e-20);
            let outer =
                &mut rim[(((along + 1.0) * 16.0) as usize).min(31) + 32 * usize::from(y < 0.0)];
            if squared(point, middle) > squared(*outer, middle) {
                *outer = point;
            }
        }
        let mut centre = middle;
        for step in 10..2_000 {
            let farthest = rim
                .into_iter()
                .max_by(|&a, &b| squared(a, centre).total_cmp(&squared(b, centre)))
                .unwrap_or(centre);
            centre =
                [0, 1].map(|axis| centre[axis] + (farthest[axis] - centre[axis]) / step as f32);
        }
        let radius_squared = flat()
            .map(|point| squared(point, centre))
            .fold(0.0, f32::max);
        match std::f32::consts::PI * radius_squared < size[0] * size[1] {
            true => Self {
                centre,
                size: [2.0 * radius_squared.sqrt(); 2],
                is_round: true,
            },
            false => Self {
                centre: middle,
                size,
                is_round: false,
            },
        }
    }
}
