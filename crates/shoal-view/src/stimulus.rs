//! What one panel shows, running. The window, `render` and `replay` all step this.

use shoal_base::Problem;
use shoal_sim::Flock;

use crate::boids::flock_sprites;
use crate::spec::{Model, StimulusSpec};
use crate::{BoidShape, PanelLayout, Sprite};

#[derive(Clone, Debug)]
pub struct Stimulus {
    size: (f32, f32),
    motion: Motion,
}

#[derive(Clone, Debug)]
enum Motion {
    Boids(Flock),
}

impl Stimulus {
    /// At tick 0. Its whole future follows from the spec and the seed.
    pub fn load(spec: &StimulusSpec, seed: u64) -> Result<Self, Problem> {
        spec.check()?;
        let motion = match &spec.model {
            Model::Boids(params) => Motion::Boids(Flock::new(params.clone(), seed)),
        };
        Ok(Self {
            size: spec.size(),
            motion,
        })
    }

    /// The width and height of its world.
    pub fn size(&self) -> (f32, f32) {
        self.size
    }

    /// It does not run backwards.
    pub fn advance_to(&mut self, tick: u64) {
        match &mut self.motion {
            Motion::Boids(flock) => {
                while flock.tick() < tick {
                    flock.step();
                }
            }
        }
    }

    /// Appends its picture, `progress` of the way from the previous tick.
    pub fn sprites(
        &self,
        progress: f32,
        layout: &PanelLayout,
        shape: BoidShape,
        out: &mut Vec<Sprite>,
    ) {
        match &self.motion {
            Motion::Boids(flock) => flock_sprites(flock, progress, layout, shape, out),
        }
    }

    pub fn state_hash(&self) -> u64 {
        match &self.motion {
            Motion::Boids(flock) => flock.state_hash(),
        }
    }
}
