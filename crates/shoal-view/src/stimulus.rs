//! What one panel shows, running. The window, `render` and `replay` all step this.

use shoal_base::Problem;
use shoal_sim::{Flock, Metrics};

use crate::camera::Follower;
use crate::motion::Motion;
use crate::player::Player;
use crate::pose::Pose;
use crate::spec::{Model, StimulusSpec};
use crate::swimmers::Swimmers;
use crate::{
    BoidShape, Camera, Colour, Edges, Look, PanelLayout, Sprite, Tank, palette, sampling, scenery,
};

/// The predator's radius, in those of its prey.
const PREDATOR_SIZE: f32 = 3.25;

#[derive(Clone, Debug)]
pub struct Stimulus {
    motion: Motion,
    tick: u64,
    look: Look,
    tank: Tank,
    view: [f32; 2],
    body_length: f32,
    /// The prey's, and the predator's.
    swimmers: [Swimmers; 2],
    follower: Follower,
}

impl Stimulus {
    /// At tick 0, to be shown from `start_tick`. Its whole future follows from the arguments.
    pub fn load(
        spec: &StimulusSpec,
        seed: u64,
        start_tick: u64,
        look: Look,
    ) -> Result<Self, Problem> {
        let motion = match spec.disguise() {
            Some(real) => {
                let (tracks, fps) = sampling::disguised(spec, real, seed, start_tick, &look)?;
                Motion::Played(Player::new(tracks, fps, start_tick))
            }
            None => Motion::new(spec, seed, start_tick, &look)?,
        };
        let mut stimulus = Self {
            motion,
            tick: 0,
            look,
            tank: spec.tank(),
            view: look.view(spec).into(),
            body_length: spec.body_length(),
            swimmers: Default::default(),
            follower: Follower::default(),
        };
        stimulus.watch();
        Ok(stimulus)
    }

    /// Takes other settings and another look in mid-flight. Another model changes nothing.
    pub fn change(&mut self, spec: &StimulusSpec, look: Look) {
        match (&mut self.motion, &spec.model) {
            (Motion::Boids(flock), Model::Boids(params)) => flock.set_params(params.clone()),
            (Motion::BurstCoast(school), Model::BurstCoast(params)) => {
                school.set_params(params.clone())
            }
            _ => return,
        }
        (self.look, self.tank, self.view, self.body_length) = (
            look,
            spec.tank(),
            look.view(spec).into(),
            spec.body_length(),
        );
    }

    /// The width and height of as much world as it shows.
    pub fn view(&self) -> (f32, f32) {
        self.view.into()
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// It does not run backwards.
    pub fn advance_to(&mut self, tick: u64) {
        while self.tick < tick {
            self.motion.step();
            self.tick += 1;
            self.watch();
        }
    }

    /// Moves on what only the picture needs.
    fn watch(&mut self) {
        let Self {
            motion,
            tank,
            body_length,
            swimmers: [prey, predators],
            ..
        } = self;
        if self.look.shape == BoidShape::Swimmer {
            motion.each_pose(1.0, |pose| prey.step(pose, *body_length, tank));
            if let Some(pose) = motion.predator(1.0) {
                predators.step(pose, PREDATOR_SIZE * *body_length, tank);
            }
        }
        if self.look.camera == Camera::Follow {
            self.follower.step(motion, tank, self.view);
        }
    }

    /// The point of the world in the middle of the panel.
    pub fn centre(&self, progress: f32) -> [f32; 2] {
        match self.look.camera {
            Camera::Fixed => self.tank.centre(),
            Camera::Follow => self.follower.centre(progress, &self.tank),
        }
    }

    /// Appends its picture, `progress` of the way from the previous tick.
    pub fn sprites(&self, progress: f32, layout: &PanelLayout, out: &mut Vec<Sprite>) {
        let (centre, middle, scale) = (self.centre(progress), layout.frame.centre(), layout.scale);
        let corner = [0, 1].map(|axis| middle[axis] - centre[axis] * scale);
        let on_screen =
            |position: [f32; 2]| [0, 1].map(|axis| corner[axis] + position[axis] * scale);
        let is_following = self.look.camera == Camera::Follow;
        let in_view = [layout.frame.width, layout.frame.height].map(|side| side / scale);
        let mark = |(place, size): scenery::Mark| {
            Sprite::disc(
                on_screen(place),
                size * in_view[0].min(in_view[1]) * scale,
                palette::SCENERY,
            )
        };
        if scale > 0.0 && is_following {
            out.extend(scenery::specks(centre, in_view).map(mark));
        }
        let is_framed = self.tank.edges == Edges::Walls
            && (self.look.is_plain() || !is_following && self.view == self.tank.size);
        if scale > 0.0 && !is_framed {
            out.extend(scenery::walls(self.tank, in_view).map(mark));
        }

        let [prey_shape, predator_shape] = match self.look.shape {
            BoidShape::Disc => [Sprite::DISC, Sprite::PREDATOR],
            BoidShape::Fish => [Sprite::FISH, Sprite::PREDATOR],
            BoidShape::Swimmer => [Sprite::SWIMMER; 2],
        };
        let wraps_round_camera = is_following && self.tank.edges == Edges::Wrap;
        let sprite =
            |pose: Pose, size: f32, shape: u32, colour: Colour, swimmers: &Swimmers| Sprite {
                position: on_screen(match wraps_round_camera {
                    true => [0, 1]
                        .map(|axis| centre[axis] + self.tank.offset(centre, pose.position)[axis]),
                    false => pose.position,
                }),
                heading: pose.heading,
                radius: size * (0.5 * self.body_length * scale),
                shape,
                colour: colour.0,
                sway: if shape == Sprite::SWIMMER {
                    swimmers.sway(pose.id, progress)
                } else {
                    [0; 4]
                },
            };
        let [prey, predators] = &self.swimmers;
        self.motion.each_pose(progress, |pose| {
            out.push(sprite(pose, 1.0, prey_shape, palette::BOID, prey))
        });
        out.extend(self.motion.predator(progress).map(|pose| {
            sprite(
                pose,
                PREDATOR_SIZE,
                predator_shape,
                palette::PREDATOR,
                predators,
            )
        }));
    }

    /// Visits each animal's id and position.
    pub fn each_position(&self, mut visit: impl FnMut(u32, [f32; 2])) {
        self.motion
            .each_pose(1.0, |pose| visit(pose.id, pose.position));
    }

    pub fn state_hash(&self) -> u64 {
        self.motion.state_hash()
    }

    /// None for a recording.
    pub fn metrics(&self) -> Option<Metrics> {
        match &self.motion {
            Motion::Boids(flock) => Some(flock.metrics()),
            Motion::BurstCoast(school) => Some(school.metrics()),
            Motion::Played(_) => None,
        }
    }

    /// Its boids, if that is what it shows.
    pub fn flock(&self) -> Option<&Flock> {
        let Motion::Boids(flock) = &self.motion else {
            return None;
        };
        Some(flock)
    }

    /// See [`Flock::hold_predator`]. No other model has one.
    pub fn hold_predator(&mut self, position: Option<[f32; 2]>) {
        if let Motion::Boids(flock) = &mut self.motion {
            flock.hold_predator(position);
        }
    }
}
