//! Numbers that describe a school of any model.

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

/// Of each position and heading.
pub(crate) fn milling(poses: impl ExactSizeIterator<Item = [[f32; 3]; 2]> + Clone) -> f64 {
    let count = poses.len() as f64;
    let centre = [0, 1, 2].map(|axis| {
        let places = poses.clone().map(|[position, _]| f64::from(position[axis]));
        places.sum::<f64>() / count
    });
    let turning = poses.fold([0.0; 3], |sum, [position, heading]| {
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(position[axis]) - centre[axis]);
        let [u, v, w] = heading.map(f64::from);
        let distance = (x * x + y * y + z * z).sqrt().max(1e-9);
        let about = [y * w - z * v, z * u - x * w, x * v - y * u];
        [0, 1, 2].map(|axis| sum[axis] + about[axis] / distance)
    });
    let [x, y, z] = turning.map(|sum| sum / count);
    (x * x + y * y + z * z).sqrt()
}
