//! The shapes that are drawn, each a signed distance: once in Rust for the rasteriser, and once in
//! WGSL for the window. `outline` has them as polygons for a browser. Change the three together.

use bytemuck::{Pod, Zeroable};

use crate::{Colour, Rect, palette};

/// No shape reaches further from its centre than this many radii.
pub const SPRITE_REACH: f32 = 2.0;

/// Half the length of a bar's straight part, and half its thickness.
pub(crate) const BAR: [f32; 2] = [0.6, 0.4];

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
    /// Of a swimmer, each from -127 to 127: the sine and cosine of its tail's beat, times how
    /// hard it beats; how far it bends; and how far it spreads its fins.
    pub sway: [i8; 4],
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

    /// A fish from above, two radii long.
    pub const SWIMMER: u32 = 6;
    /// A triangle.
    const PLAY: u32 = 7;
    /// A bar with round ends, across the heading: a walker's shoulders.
    pub const BAR: u32 = 8;

    pub fn disc(position: [f32; 2], radius: f32, colour: Colour) -> Self {
        Self {
            position,
            heading: [1.0, 0.0],
            radius,
            shape: Self::DISC,
            colour: colour.0,
            sway: [0; 4],
        }
    }

    /// Stands for a video, which only a browser can decode.
    pub fn play_sign(frame: Rect) -> Self {
        let radius = 0.12 * frame.width.min(frame.height);
        Self {
            shape: Self::PLAY,
            ..Self::disc(frame.centre(), radius, palette::TEXT_MUTED)
        }
    }

    /// Distance in radii from `[x, y]` to its edge, negative inside. +x is the heading.
    pub fn distance(&self, [x, y]: [f32; 2]) -> f32 {
        if self.shape == Self::SWIMMER {
            return swimmer([x, y], self.sway.map(|part| f32::from(part) / 127.0));
        }
        let y = y.abs();
        let length = |x: f32, y: f32| (x * x + y * y).sqrt();
        match self.shape {
            Self::FISH => {
                let body = length(x - 0.35, y + 1.2) - 1.9;
                let tail = (0.6 * (x + 0.75) + 0.8 * y).max(-1.7 - x);
                body.min(tail)
            }
            Self::PREDATOR => (0.36 * (x - 1.7) + 0.933 * y).max(-0.8 * (x + 0.55) - 0.6 * y),
            Self::RING => (length(x, y) - 0.85).abs() - 0.25,
            Self::CROSS => (x.abs().min(y) - 0.42).max(x.abs().max(y) - 1.4),
            Self::BOX => (x.abs().max(y) - 1.1).abs() - 0.25,
            Self::BAR => length(x, (y - BAR[0]).max(0.0)) - BAR[1],
            Self::PLAY => (0.5 * (x - 1.2) + 0.866 * y).max(-0.6 - x),
            _ => length(x, y) - 1.0,
        }
    }
}

/// How far to the side a swimmer's spine is at `x`, and how much its slope stretches the body's width.
/// A wave runs down it and grows towards the tail, as in a carp.
pub(crate) fn spine(x: f32, [sin, cos, bend, _]: [f32; 4]) -> (f32, f32) {
    let along = (0.5 * (0.8 - x)).clamp(0.0, 1.1);
    let (wave_sin, wave_cos) = libm::sincosf(5.5 * along);
    let swing = 0.04 + along * (-0.17 + 0.46 * along);
    let spine = swing * (sin * wave_cos - cos * wave_sin) + 0.5 * bend * (x - 0.15) * (x - 0.15);
    let slope = 2.75 * swing * (sin * wave_sin + cos * wave_cos) + bend * (x - 0.15);
    (spine, (1.0 + slope * slope).sqrt())
}

fn swimmer([x, y]: [f32; 2], sway @ [.., spread]: [f32; 4]) -> f32 {
    let (side, stretch) = spine(x, sway);
    let y = (y - side).abs() / stretch;
    let body = if x > 0.3 {
        let (a, b) = ((x - 0.3) / 0.5, y / 0.175);
        let round = (a * a + b * b).sqrt();
        round * (round - 1.0) / (a * a / 0.25 + b * b / 0.030_625).sqrt().max(1e-6)
    } else {
        let taper = 1.0 - ((0.3 - x) / 1.3).min(1.0).powi(2);
        (y - 0.028 - 0.147 * taper * taper.sqrt()).max(-1.0 - x)
    };
    let tail = (0.94 * (y - 0.02) + 0.34 * (x + 0.86)).max(0.75 * (-1.08 - x) - 0.66 * y);
    let (back, out) = (0.33 - x, y - 0.13);
    let (fin_back, fin_out) = (0.25 - 0.07 * spread, 0.09 + 0.09 * spread);
    let on_fin = ((back * fin_back + out * fin_out) / (fin_back * fin_back + fin_out * fin_out))
        .clamp(0.0, 1.0);
    let fin = ((back - on_fin * fin_back).powi(2) + (out - on_fin * fin_out).powi(2)).sqrt() - 0.05
        + 0.035 * on_fin;
    body.min(tail.max(-1.2 - x)).min(fin)
}

/// [`Sprite::distance`] as `fn shape_distance(shape: u32, p: vec2<f32>, sway: vec4<f32>) -> f32`.
pub const SHAPES_WGSL: &str = "
fn swimmer(p: vec2<f32>, sway: vec4<f32>) -> f32 {
    let x = p.x;
    let along = clamp(0.5 * (0.8 - x), 0.0, 1.1);
    let wave = vec2(sin(5.5 * along), cos(5.5 * along));
    let swing = 0.04 + along * (-0.17 + 0.46 * along);
    let spine = swing * (sway.x * wave.y - sway.y * wave.x) + 0.5 * sway.z * (x - 0.15) * (x - 0.15);
    let slope = 2.75 * swing * dot(sway.xy, wave) + sway.z * (x - 0.15);
    let y = abs(p.y - spine) / sqrt(1.0 + slope * slope);
    let axes = vec2(0.5, 0.175);
    let scaled = vec2(x - 0.3, y) / axes;
    let head = length(scaled) * (length(scaled) - 1.0) / max(length(scaled / axes), 1e-6);
    let behind = clamp((0.3 - x) / 1.3, 0.0, 1.0);
    let taper = 1.0 - behind * behind;
    let body = select(max(y - 0.028 - 0.147 * taper * sqrt(taper), -1.0 - x), head, x > 0.3);
    let tail = max(0.94 * (y - 0.02) + 0.34 * (x + 0.86), 0.75 * (-1.08 - x) - 0.66 * y);
    let root = vec2(0.33 - x, y - 0.13);
    let tip = vec2(0.25 - 0.07 * sway.w, 0.09 + 0.09 * sway.w);
    let on_fin = saturate(dot(root, tip) / dot(tip, tip));
    let fin = length(root - on_fin * tip) - 0.05 + 0.035 * on_fin;
    return min(min(body, max(tail, -1.2 - x)), fin);
}

fn shape_distance(shape: u32, p: vec2<f32>, sway: vec4<f32>) -> f32 {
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
        case 6u: { return swimmer(p, sway); }
        case 7u: { return max(0.5 * (x - 1.2) + 0.866 * y, -0.6 - x); }
        case 8u: { return length(vec2(x, max(y - 0.6, 0.0))) - 0.4; }
        default: { return length(p) - 1.0; }
    }
}
";
