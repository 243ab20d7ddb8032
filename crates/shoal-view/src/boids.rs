//! How a flock of boids is drawn.

use shoal_sim::Flock;

use crate::{BoidShape, PanelLayout, Sprite, palette};

/// The predator's radius, in boid radii.
const PREDATOR_SIZE: f32 = 3.25;

fn world_size(flock: &Flock) -> (f32, f32) {
    (flock.params().width(), flock.params().height())
}

/// Appends the sprites of a flock that is `progress` of the way from its previous tick.
pub fn flock_sprites(
    flock: &Flock,
    progress: f32,
    layout: &PanelLayout,
    shape: BoidShape,
    out: &mut Vec<Sprite>,
) {
    let (world, scale) = (layout.world_rect(world_size(flock)), layout.scale);
    let on_screen = |[x, y]: [f32; 2]| [world.x + x * scale, world.y + y * scale];
    let radius = 0.5 * flock.params().boid_diameter() * scale;
    let shape = match shape {
        BoidShape::Disc => Sprite::DISC,
        BoidShape::Fish => Sprite::FISH,
    };
    out.reserve(flock.params().amount() + 1);
    out.extend(flock.boids_between(progress).map(|boid| Sprite {
        position: on_screen(boid.position),
        heading: boid.heading,
        radius,
        shape,
        colour: palette::BOID.0,
    }));
    out.extend(flock.predator_between(progress).map(|predator| Sprite {
        position: on_screen(predator.position),
        heading: predator.heading,
        radius: PREDATOR_SIZE * radius,
        shape: Sprite::PREDATOR,
        colour: palette::PREDATOR.0,
    }));
}
