//! The flocks of one trial, run by the clock and turned into sprites.

use shoal_sim::{Flock, FlockParams, TICKS_PER_SECOND, combined_hash};

use crate::{BoidShape, PanelLayout, Sprite, palette};

/// The predator's radius, in boid radii.
const PREDATOR_SIZE: f32 = 3.25;

/// Flocks that share a seed and a clock.
#[derive(Clone, Debug)]
pub struct Stage {
    flocks: Vec<Flock>,
    start_tick: u64,
    tick: u64,
    /// How far the picture is from the previous tick to `tick`.
    progress: f32,
}

impl Stage {
    /// One flock for each panel, each run to `start_tick`.
    pub fn new(panels: Vec<FlockParams>, seed: u64, start_tick: u64) -> Self {
        let mut stage = Self {
            flocks: panels
                .into_iter()
                .map(|params| Flock::new(params, seed))
                .collect(),
            start_tick,
            tick: 0,
            progress: 1.0,
        };
        stage.run_to(start_tick);
        stage
    }

    /// Shows the moment `seconds` after onset. The stage does not run backwards.
    pub fn advance_to(&mut self, seconds: f64) {
        let ticks = seconds * f64::from(TICKS_PER_SECOND);
        // Rounding must not push a time that is exactly on a tick into the next.
        let whole = (ticks - 1e-6).ceil();
        let tick = self.start_tick.saturating_add(whole as u64);
        if ticks.is_finite() && ticks >= 0.0 && tick >= self.tick {
            self.run_to(tick);
            self.progress = (1.0 - (whole - ticks)) as f32;
        }
    }

    fn run_to(&mut self, tick: u64) {
        for flock in &mut self.flocks {
            while flock.tick() < tick {
                flock.step();
            }
        }
        self.tick = tick;
    }

    /// The tick that the flocks have reached: the first at or after the moment shown.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The flocks, in the order given.
    pub fn flocks(&self) -> &[Flock] {
        &self.flocks
    }

    /// The width and height of each world, for [`layout::panels`](crate::layout::panels).
    pub fn worlds(&self) -> Vec<(f32, f32)> {
        self.flocks.iter().map(world_size).collect()
    }

    /// Appends one panel's sprites, the predator last. Some may lie outside the frame.
    pub fn sprites(
        &self,
        panel: usize,
        layout: &PanelLayout,
        shape: BoidShape,
        out: &mut Vec<Sprite>,
    ) {
        if let Some(flock) = self.flocks.get(panel) {
            flock_sprites(flock, self.progress, layout, shape, out);
        }
    }

    /// The hash of all flocks at [`tick`](Self::tick).
    pub fn state_hash(&self) -> u64 {
        combined_hash(&self.flocks)
    }
}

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
