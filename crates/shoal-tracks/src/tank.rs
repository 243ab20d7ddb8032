//! The tank, as far as the animals' paths show it.

use std::ops::RangeInclusive;

use crate::Tracks;

/// The smaller of the upright rectangle and the circle around the positions, in the file's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tank {
    pub centre: [f32; 2],
    pub size: [f32; 2],
    pub is_round: bool,
    /// The least and the greatest z.
    pub depths: [f32; 2],
    /// Positions far outside all the others, such as reflections. The tank leaves them out.
    pub strays: usize,
}

impl Tank {
    pub fn of(tracks: &Tracks) -> Self {
        Self::around(tracks, None)
    }

    /// The circle or the rectangle, even if the other is smaller.
    pub fn shaped(tracks: &Tracks, is_round: bool) -> Self {
        Self::around(tracks, Some(is_round))
    }

    fn around(tracks: &Tracks, is_round: Option<bool>) -> Self {
        let near = [0, 1].map(|axis| near_the_bulk(tracks, axis));
        let flat = || {
            tracks
                .points()
                .map(|&[x, y, _]| [x, y])
                .filter(|[x, y]| near[0].contains(x) && near[1].contains(y))
        };
        let near_depths = near_the_bulk(tracks, 2);
        let depths = [f32::min, f32::max].map(|pick| {
            let all = tracks.points().map(|point| point[2]);
            all.filter(|z| near_depths.contains(z))
                .reduce(pick)
                .unwrap_or(0.0)
        });
        let strays = tracks.points().count() - flat().count();
        let extreme = |axis: usize, pick: fn(f32, f32) -> f32| {
            flat().map(|point| point[axis]).reduce(pick).unwrap_or(0.0)
        };
        let [low, high] = [f32::min, f32::max].map(|pick| [0, 1].map(|axis| extreme(axis, pick)));
        let middle = [0, 1].map(|axis| low[axis].midpoint(high[axis]));
        let size = [0, 1].map(|axis| high[axis] - low[axis]);
        let squared = |a: [f32; 2], b: [f32; 2]| {
            (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
        };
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
        let is_round =
            is_round.unwrap_or(std::f32::consts::PI * radius_squared < size[0] * size[1]);
        let diameter = 2.0 * radius_squared.sqrt();
        Self {
            centre: if is_round { centre } else { middle },
            size: if is_round { [diameter; 2] } else { size },
            is_round,
            depths,
            strays,
        }
    }
}

/// Where all but the outermost hundredths lie, and a third of that more on each side.
fn near_the_bulk(tracks: &Tracks, axis: usize) -> RangeInclusive<f32> {
    let mut values: Vec<f32> = tracks.points().map(|point| point[axis]).collect();
    let Some(last) = values.len().checked_sub(1) else {
        return 0.0..=0.0;
    };
    let [low, high] = [last / 100, last - last / 100]
        .map(|rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1);
    low - (high - low) / 3.0..=high + (high - low) / 3.0
}
