//! One boid, as a caller sees it.

/// A boid at one moment, seen from above. The origin is the world's top left corner, y points down
/// the picture, and z down into the water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Boid {
    /// Its number, from 0, which it keeps for life.
    pub id: u32,
    /// Where it is.
    pub position: [f32; 2],
    /// The direction it faces, of length 1 together with `heading_z`.
    pub heading: [f32; 2],
    /// How deep it is; 0 in a plane.
    pub z: f32,
    /// How steeply it dives; 0 in a plane.
    pub heading_z: f32,
}

impl Boid {
    #[inline]
    pub(crate) fn new(id: u32, [x, y, z]: [f32; 3], [u, v, w]: [f32; 3]) -> Self {
        Self {
            id,
            position: [x, y],
            heading: [u, v],
            z,
            heading_z: w,
        }
    }

    /// Its position and its heading, each with z.
    #[inline]
    pub fn pose(&self) -> [[f32; 3]; 2] {
        let ([x, y], [u, v]) = (self.position, self.heading);
        [[x, y, self.z], [u, v, self.heading_z]]
    }
}
