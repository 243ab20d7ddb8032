//! Numbers that describe a school of any model.

use std::f64::consts::TAU;

/// Animals this many world units apart are in one group.
pub(crate) const LINK: f32 = 100.0;

/// A flock's shape at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// Mean distance from a boid to its nearest neighbour, on the scale of positions. `None` for
    /// a single boid.
    pub nearest_neighbour: Option<f64>,
    /// Length of the mean heading: 1 when all face one way, near 0 for a swarm.
    pub polarisation: f64,
    /// Groups of boids linked at 100 world units, or at 1.5 times separation if that is more.
    pub groups: usize,
    /// How far all circle their centre the same way: 1 for a mill, near 0 for a swarm.
    pub milling: f64,
}

/// Puts together a school that lies across the edge of an axis that wraps. The function that it gives
/// moves a place by whole sides, to where it is nearest the school. A side of 0 does not wrap.
pub fn unwrapper(places: impl Iterator<Item = f64>, side: f64) -> Box<dyn Fn(f64) -> f64> {
    if side <= 0.0 {
        return Box::new(|place| place);
    }
    let turns = places.map(|place| libm::sincos(TAU * place / side));
    let (sin, cos) = turns.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    let middle = libm::atan2(sin, cos) / TAU * side;
    Box::new(move |place| place - ((place - middle) / side).round() * side)
}

/// Of each position and heading.
pub(crate) fn milling(
    poses: impl ExactSizeIterator<Item = [[f32; 3]; 2]> + Clone,
    wrapped_sides: [f32; 3],
) -> f64 {
    let count = poses.len() as f64;
    let places = |axis: usize| (poses.clone()).map(move |[position, _]| f64::from(position[axis]));
    let unwrap = [0, 1, 2].map(|axis| unwrapper(places(axis), wrapped_sides[axis].into()));
    let centre = [0, 1, 2].map(|axis| places(axis).map(&unwrap[axis]).sum::<f64>() / count);
    let turning = poses.fold([0.0; 3], |sum, [position, heading]| {
        let [x, y, z] = [0, 1, 2].map(|axis| unwrap[axis](position[axis].into()) - centre[axis]);
        let [u, v, w] = heading.map(f64::from);
        let distance = (x * x + y * y + z * z).sqrt().max(1e-9);
        let about = [y * w - z * v, z * u - x * w, x * v - y * u];
        [0, 1, 2].map(|axis| sum[axis] + about[axis] / distance)
    });
    let [x, y, z] = turning.map(|sum| sum / count);
    (x * x + y * y + z * z).sqrt()
}
