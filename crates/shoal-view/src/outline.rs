//! Sprites as polygons, which is what a browser's canvas fills quickly.

use crate::Sprite;
use crate::sprite::{BAR, spine};

// One side of each shape, in radii, from nose to tail.
#[rustfmt::skip]
const FISH: [[f32; 2]; 13] = [
    [1.823, 0.0], [1.6, 0.231], [1.3, 0.445], [1.0, 0.585], [0.68, 0.671], [0.35, 0.7], [0.02, 0.671],
    [-0.3, 0.585], [-0.55, 0.473], [-0.77, 0.335], [-0.97, 0.166], [-1.7, 0.712], [-1.7, 0.0],
];
const PREDATOR: [[f32; 2]; 3] = [[1.7, 0.0], [-1.466, 1.222], [-0.55, 0.0]];
#[rustfmt::skip]
const SWIMMER_HEAD: [[f32; 2]; 6] = [[0.8, 0.0], [0.783, 0.045], [0.72, 0.095], [0.62, 0.134], [0.49, 0.162], [0.35, 0.175]];
#[rustfmt::skip]
const SWIMMER_REAR: [[f32; 2]; 13] = [
    [0.0, 0.163], [-0.15, 0.149], [-0.3, 0.131], [-0.45, 0.108], [-0.58, 0.087], [-0.7, 0.066], [-0.8, 0.05],
    [-0.9, 0.036], [-1.0, 0.071], [-1.1, 0.107], [-1.2, 0.14], [-1.14, 0.068], [-1.08, 0.0],
];

impl Sprite {
    /// Its corners on screen, in order. There are none for a disc, nor for the marks of an epidemic.
    pub fn outline(&self) -> Vec<[f32; 2]> {
        let sway @ [.., spread] = self.sway.map(|part| f32::from(part) / 127.0);
        let side = match self.shape {
            Self::FISH => FISH.to_vec(),
            Self::PREDATOR => PREDATOR.to_vec(),
            Self::SWIMMER => [&SWIMMER_HEAD[..], &fin(spread), &SWIMMER_REAR].concat(),
            Self::BAR => Vec::from_iter((0..=8_u8).map(|step| {
                let (sin, cos) = libm::sincosf(f32::from(step) * std::f32::consts::PI / 8.0);
                [BAR[1] * cos, BAR[0] + BAR[1] * sin]
            })),
            _ => return Vec::new(),
        };
        let ([centre_x, centre_y], [cos, sin]) = (self.position, self.heading);
        let on_screen = |x: f32, y: f32| {
            [
                centre_x + self.radius * (x * cos - y * sin),
                centre_y + self.radius * (x * sin + y * cos),
            ]
        };
        let both_sides = |[x, width]: [f32; 2]| {
            let (middle, stretch) = if self.shape == Self::SWIMMER {
                spine(x, sway)
            } else {
                (0.0, 1.0)
            };
            (
                on_screen(x, middle + width * stretch),
                on_screen(x, middle - width * stretch),
            )
        };
        let (mut corners, other): (Vec<_>, Vec<_>) = side.into_iter().map(both_sides).unzip();
        corners.extend(other.into_iter().rev());
        corners
    }
}

/// The two corners of its tip, and where it meets the body again.
fn fin(spread: f32) -> [[f32; 2]; 3] {
    let [x, y] = [0.08 + 0.07 * spread, 0.22 + 0.09 * spread];
    [
        [x - 0.002, y + 0.016],
        [x - 0.016, y - 0.005],
        [0.115 + 0.12 * spread, 0.172],
    ]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::palette;

    proptest! {
        #[test]
        fn an_outline_runs_along_the_edge_that_the_window_draws(
            shape in prop::sample::select(vec![Sprite::FISH, Sprite::PREDATOR, Sprite::SWIMMER, Sprite::BAR]),
            (beat, effort, bend, turn) in (0.0_f32..6.3, 0.0_f32..1.0, -1.0_f32..1.0, 0.0_f32..6.3),
        ) {
            let sway = [effort * beat.sin(), effort * beat.cos(), bend, 1.0 - effort].map(|part| (127.0 * part) as i8);
            let sprite = Sprite { shape, sway, heading: [turn.cos(), turn.sin()], ..Sprite::disc([30.0, 50.0], 10.0, palette::BOID) };
            let corners = sprite.outline();
            prop_assert!(corners.len() >= 6);
            for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                for share in [0.0, 0.5] {
                    let [x, y] = [0, 1].map(|axis| (a[axis] + share * (b[axis] - a[axis]) - sprite.position[axis]) / 10.0);
                    let own = [x * turn.cos() + y * turn.sin(), y * turn.cos() - x * turn.sin()];
                    prop_assert!(sprite.distance(own).abs() < 0.025, "{own:?}: {}", sprite.distance(own));
                }
            }
        }
    }
}
