//! One boid, as a caller sees it.

/// A boid at one moment. The origin is the world's top left corner, and y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Boid {
    /// Its number, from 0, which it keeps for life.
    pub id: u32,
    /// Where it is.
    pub position: [f32; 2],
    /// The direction it faces, of length 1.
    pub heading: [f32; 2],
}
