//! The shapes that are drawn, each a signed distance: once in Rust for the rasteriser, and once in
//! WGSL for the window. Change the two together.

use bytemuck::{Pod, Zeroable};

/// No shape reaches further from its centre than this many radii.
pub const SPRITE_REACH: f32 = 2.0;

/// How the boids of a flock look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoidShape {
    /// A plain disc.
    #[default]
    Disc,
    /// A body and a tail, of about the same area.
    Fish,
}

/// One shape on screen, laid out as a GPU instance.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Sprite {
    /// Its centre, in the coordinates of the layout.
    pub position: [f32; 2],
    /// The direction it faces, of length 1.
    pub heading: [f32; 2],
    /// The unit of its shape.
    pub radius: f32,
    /// One of the constants of this type.
    pub shape: u32,
    /// sRGB and alpha.
    pub colour: [u8; 4],
}

impl Sprite {
    /// A boid, or a healthy one.
    pub const DISC: u32 = 0;
    /// A boid with a tail.
    pub const FISH: u32 = 1;
    /// A barbed arrowhead.
    pub const PREDATOR: u32 = 2;
    /// A recovered boid.
    pub const RING: u32 = 3;
    /// An infected boid.
    pub const CROSS: u32 = 4;
    /// A hollow square: a boid in quarantine.
    pub const BOX: u32 = 5;

    /// Distance in radii from `[x, y]` to the edge of `shape`, negative inside. +x is the heading.
    pub fn distance(shape: u32, [x, y]: [f32; 2]) -> f32 {
        let y = y.abs();
        let length = |x: f32, y: f32| (x * x + y * y).sqrt();
        match shape {
            Self::FISH => {
                let body = length(x - 0.35, y + 1.2) - 1.9;
                let tail = (0.6 * (x + 0.75) + 0.8 * y).max(-1.7 - x);
                body.min(tail)
            }
            Self::PREDATOR => (0.36 * (x - 1.7) + 0.933 * y).max(-0.8 * (x + 0.55) - 0.6 * y),
            Self::RING => (length(x, y) - 0.85).abs() - 0.25,
            Self::CROSS => (x.abs().min(y) - 0.42).max(x.abs().max(y) - 1.4),
            Self::BOX => (x.abs().max(y) - 1.1).abs() - 0.25,
            _ => length(x, y) - 1.0,
        }
    }
}

/// [`Sprite::distance`] as `fn shape_distance(shape: u32, p: vec2<f32>) -> f32`.
pub const SHAPES_WGSL: &str = "
fn shape_distance(shape: u32, p: vec2<f32>) -> f32 {
    let x = p.x;
    let y = abs(p.y);
    switch shape {
        case 1u: {
            let body = length(vec2(x - 0.35, y + 1.2)) - 1.9;
            let tail = max(0.6 * (x + 0.75) + 0.8 * y, -1.7 - x);
            return min(body, tail);
        }
        case 2u: { return max(0.36 * (x - 1.7) + 0.933 * y, -0.8 * (x + 0.55) - 0.6 * y); }
        case 3u: { return abs(length(p) - 0.85) - 0.25; }
        case 4u: { return max(min(abs(x), y) - 0.42, max(abs(x), y) - 1.4); }
        case 5u: { return abs(max(abs(x), y) - 1.1) - 0.25; }
        default: { return length(p) - 1.0; }
    }
}
";
