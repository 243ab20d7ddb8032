//! A person from above: two feet, shoulders and a head.

use glam::Vec2;

use crate::{Sprite, palette};

/// How far a foot swings ahead and behind, in radii.
const STRIDE: f32 = 0.95;
/// How far the shoulders turn against the feet, as a tangent.
const TWIST: f32 = 0.12;

/// `swing` runs from -1 to 1 and back with every two steps. `whole` gives the place, heading and size.
pub(crate) fn sprites(whole: Sprite, swing: f32) -> [Sprite; 4] {
    let (centre, ahead) = (Vec2::from(whole.position), Vec2::from(whole.heading));
    let part = |forward: f32, aside: f32, size: f32| {
        let place = centre + whole.radius * (forward * ahead + aside * ahead.perp());
        Sprite::disc(place.into(), size * whole.radius, palette::HEAD)
    };
    let shoulders = Sprite {
        shape: Sprite::BAR,
        heading: (ahead + TWIST * swing * ahead.perp())
            .normalize_or(ahead)
            .into(),
        sway: [0; 4],
        ..whole
    };
    let foot = |side: f32| part(side * STRIDE * swing, 0.3 * side, 0.24);
    [foot(1.0), foot(-1.0), shoulders, part(0.14, 0.0, 0.38)]
}
