//! Numbers that describe a school of any model.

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
pub(crate) fn milling(poses: impl ExactSizeIterator<Item = ([f32; 2], [f32; 2])> + Clone) -> f64 {
    let count = poses.len() as f64;
    let centre = [0, 1].map(|axis| {
        poses
            .clone()
            .map(|pose| f64::from(pose.0[axis]))
            .sum::<f64>()
            / count
    });
    let turning = poses.map(|(position, heading)| {
        let [x, y] = [0, 1].map(|axis| f64::from(position[axis]) - centre[axis]);
        (x * f64::from(heading[1]) - y * f64::from(heading[0])) / (x * x + y * y).sqrt().max(1e-9)
    });
    (turning.sum::<f64>() / count).abs()
}
