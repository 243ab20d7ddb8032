//! Six numbers that describe a school's motion, in body lengths and seconds.

use crate::Tracks;

pub const SAMPLES_PER_SECOND: f64 = 8.0;
/// A slower animal has no heading, in bodies a second.
const SLOWEST_HEADING: f64 = 0.5;
/// Fewer headings say nothing of order.
const FEWEST_HEADINGS: usize = 3;

type Vector = [f64; 3];

/// None where the animals are too few or too still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measures {
    pub speed: Option<f64>,
    pub speed_cv: Option<f64>,
    pub nearest_neighbour: Option<f64>,
    pub polarisation: Option<f64>,
    pub milling: Option<f64>,
    pub turn_rate: Option<f64>,
}

impl Measures {
    /// Each one's key, its name in prose, its unit and its decimals.
    pub const NAMES: [(&str, &str, &str, usize); 6] = [
        ("speed", "Speed", "bodies/s", 2),
        ("speed_cv", "Speed CV", "", 2),
        ("nearest_neighbour", "Nearest neighbour", "bodies", 2),
        ("polarisation", "Polarisation", "", 2),
        ("milling", "Milling", "", 2),
        ("turn_rate", "Turn rate", "°/s", 1),
    ];

    /// In the order of [`Self::NAMES`].
    pub fn values(self) -> [Option<f64>; 6] {
        [
            self.speed,
            self.speed_cv,
            self.nearest_neighbour,
            self.polarisation,
            self.milling,
            self.turn_rate,
        ]
    }
}

/// Gathers the samples of any number of recordings or runs.
#[derive(Default)]
pub struct Samples {
    /// The sides of a world whose edges wrap, in bodies. A side of 0 does not wrap.
    wrapped_sides: Vector,
    speeds: Vec<f32>,
    nearest: Vec<f32>,
    /// One less the cosine of each turn in an eighth of a second, which orders them as the angle does.
    turns: Vec<f32>,
    /// Sums of polarisation and milling, and how many samples had them.
    order: (f64, f64, usize),
}

fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(a: Vector) -> f64 {
    dot(a, a).sqrt()
}

fn mean(vectors: impl ExactSizeIterator<Item = Vector>) -> Vector {
    let count = vectors.len() as f64;
    vectors.fold([0.0; 3], |sum, one| {
        [0, 1, 2].map(|axis| sum[axis] + one[axis] / count)
    })
}

impl Samples {
    /// For tracks in a world with these sides, in bodies, whose edges wrap.
    pub fn wrapping(sides: [f64; 3]) -> Self {
        Self {
            wrapped_sides: sides,
            ..Self::default()
        }
    }

    /// Gaps are left as they are, so bridge the short ones first.
    pub fn add(&mut self, tracks: &Tracks, fps: f64, body_length: f64) {
        let last = tracks.frames().saturating_sub(1) as f64;
        // Between two frames an animal seems to go straight, so samples must not be closer than frames.
        let rate = SAMPLES_PER_SECOND.min(fps);
        let count = (last / fps * rate + 1e-6) as usize + 1;
        let mut positions: Vec<Vec<Vector>> = vec![Vec::new(); count];
        let mut poses: Vec<Vec<(Vector, Vector)>> = vec![Vec::new(); count];
        for track in &tracks.0 {
            let position = |sample: usize| {
                let frame = sample as f64 * fps / rate;
                let whole = (frame + 1e-6).floor();
                let from = track.at(whole as usize)?;
                let to = if frame - whole < 1e-6 {
                    from
                } else {
                    track.at(whole as usize + 1)?
                };
                Some([0, 1, 2].map(|axis| {
                    (f64::from(from[axis]) + (frame - whole) * f64::from(to[axis] - from[axis]))
                        / body_length
                }))
            };
            let sample_of = |frame: usize| (frame as f64 / fps * rate) as usize;
            let mut last_heading = None;
            for sample in sample_of(track.first_frame)..count.min(sample_of(track.frames().end) + 1)
            {
                let here = position(sample);
                positions[sample].extend(here);
                let step = here
                    .zip(position(sample + 1))
                    .map(|(here, next)| minus(next, here));
                let speed = step.map(|step| length(step) * rate);
                self.speeds.extend(speed.map(|speed| speed as f32));
                let heading = step
                    .filter(|_| speed >= Some(SLOWEST_HEADING))
                    .map(|step| step.map(|part| part / length(step)));
                poses[sample].extend(here.zip(heading));
                let turn = last_heading.zip(heading).map(|(a, b)| match dot(a, b) {
                    cosine if rate == SAMPLES_PER_SECOND => cosine,
                    cosine => (cosine.clamp(-1.0, 1.0).acos() * rate / SAMPLES_PER_SECOND).cos(),
                });
                self.turns.extend(turn.map(|cosine| (1.0 - cosine) as f32));
                last_heading = heading;
            }
        }
        for (positions, poses) in positions.iter_mut().zip(&mut poses) {
            self.unwrap(positions, poses);
            self.add_nearest(positions);
            self.add_order(mean(positions.iter().copied()), poses);
        }
    }

    fn unwrap(&self, positions: &mut [Vector], poses: &mut [(Vector, Vector)]) {
        for (axis, &side) in self.wrapped_sides.iter().enumerate() {
            if side <= 0.0 {
                continue;
            }
            let unwrap = shoal_sim::unwrapper(positions.iter().map(|place| place[axis]), side);
            let posed = poses.iter_mut().map(|(position, _)| position);
            for position in positions.iter_mut().chain(posed) {
                position[axis] = unwrap(position[axis]);
            }
        }
    }

    /// Sweeps along x, which is quick for any school that is not a single file across it.
    fn add_nearest(&mut self, positions: &mut [Vector]) {
        positions.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        for (index, &own) in positions.iter().enumerate().filter(|_| positions.len() > 1) {
            let mut least = f64::MAX;
            let mut is_near = |other: &&Vector| {
                let gap = minus(**other, own);
                least = least.min(dot(gap, gap));
                gap[0] * gap[0] < least
            };
            positions[index + 1..].iter().find(|other| !is_near(other));
            positions[..index].iter().rfind(|other| !is_near(other));
            self.nearest.push(least.sqrt() as f32);
        }
    }

    fn add_order(&mut self, centre: Vector, poses: &[(Vector, Vector)]) {
        if poses.len() < FEWEST_HEADINGS {
            return;
        }
        let turning = poses.iter().map(|&(position, [u, v, w])| {
            let outward = minus(position, centre);
            let [x, y, z] = outward.map(|part| part / length(outward).max(1e-12));
            [y * w - z * v, z * u - x * w, x * v - y * u]
        });
        self.order.0 += length(mean(poses.iter().map(|pose| pose.1)));
        self.order.1 += length(mean(turning));
        self.order.2 += 1;
    }

    pub fn measures(mut self) -> Measures {
        let count = self.speeds.len() as f64;
        let speeds = || self.speeds.iter().map(|&speed| f64::from(speed));
        let mean = speeds().sum::<f64>() / count;
        let deviation = (speeds().map(|speed| (speed - mean).powi(2)).sum::<f64>() / count).sqrt();
        let (polarisation, milling, samples) = self.order;
        Measures {
            speed: median(&mut self.speeds),
            speed_cv: (mean > 0.0).then(|| deviation / mean),
            nearest_neighbour: median(&mut self.nearest),
            polarisation: (samples > 0).then(|| polarisation / samples as f64),
            milling: (samples > 0).then(|| milling / samples as f64),
            turn_rate: median(&mut self.turns)
                .map(|turn| (1.0 - turn).clamp(-1.0, 1.0).acos().to_degrees() * SAMPLES_PER_SECOND),
        }
    }
}

fn median(values: &mut [f32]) -> Option<f64> {
    let is_even = values.len().is_multiple_of(2);
    let middle = values.len().checked_sub(1)?.div_ceil(2);
    let (below, &mut upper, _) = values.select_nth_unstable_by(middle, f32::total_cmp);
    let lower = below.iter().copied().reduce(f32::max);
    let lower = lower.filter(|_| is_even).unwrap_or(upper);
    Some(f64::from(lower).midpoint(upper.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Track;

    #[test]
    fn a_mill_that_lies_across_wrapped_edges_is_measured_as_one_in_the_middle() {
        let fish = |id: i32| {
            let point = |frame: i32| {
                let (sin, cos) = (std::f64::consts::TAU * f64::from(id) / 6.0
                    + 0.05 * f64::from(frame))
                .sin_cos();
                [cos, sin, 0.0].map(|part| (5.0 * part).rem_euclid(40.0) as f32)
            };
            Track {
                first_frame: 0,
                points: (1..4).map(point).collect(),
            }
        };
        let mut samples = Samples::wrapping([40.0, 40.0, 0.0]);
        samples.add(&Tracks((0..6).map(fish).collect()), 8.0, 1.0);
        let measures = samples.measures();
        // A regular hexagon's side is its radius.
        assert!((measures.nearest_neighbour.unwrap() - 5.0).abs() < 1e-3);
        assert!(measures.milling > Some(0.999), "{measures:?}");
    }
}
