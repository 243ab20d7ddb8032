//! What one panel shows, running. The window, `render` and `replay` all step this.

use glam::Vec3;
use shoal_base::Problem;
use shoal_sim::{AnySchool, Flock, Metrics};

use crate::camera::Follower;
use crate::motion::{Motion, PLAYS_TRACKS};
use crate::player::Player;
use crate::pose::Pose;
use crate::spec::StimulusSpec;
use crate::swimmers::Swimmers;
use crate::{
    BoidShape, Camera, Colour, Edges, Look, MediaFile, MediaSort, PanelLayout, Sprite, Tank,
    palette, sampling, scenery, walker,
};

/// The predator's radius, in those of its prey.
pub(crate) const PREDATOR_SIZE: f32 = 3.25;
/// A [`BoidShape::Fish`] is this many bodies long.
const FISH_LENGTH: f32 = 1.75;

#[derive(Clone, Debug)]
pub struct Stimulus {
    pub(crate) motion: Motion,
    tick: u64,
    pub(crate) start_tick: u64,
    pub(crate) look: Look,
    pub(crate) tank: Tank,
    pub(crate) view: Vec3,
    pub(crate) body_length: f32,
    /// Of a panel that shows a file, and so has no sprites. A reel tells this, and not which file.
    pub(crate) media: Option<MediaSort>,
    /// The prey's, and the predator's.
    pub(crate) swimmers: [Swimmers; 2],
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
        let motion = match spec.disguise().filter(|_| PLAYS_TRACKS) {
            Some(real) => {
                let film = sampling::disguised(spec, real, seed, start_tick, &look)?;
                let predator = Player::new(film.predator, film.fps, start_tick);
                Motion::Played(Player::new(film.animals, film.fps, start_tick).hunted_by(predator))
            }
            None => Motion::new(spec, seed, start_tick, &look)?,
        };
        let (tank, view, body_length) = (spec.tank(), look.space(spec), spec.body_length());
        Ok(Self {
            media: spec.media().map(MediaFile::sort),
            ..Self::new(motion, start_tick, look, tank, view, body_length)
        })
    }

    pub(crate) fn new(
        motion: Motion,
        start_tick: u64,
        look: Look,
        tank: Tank,
        view: Vec3,
        body_length: f32,
    ) -> Self {
        let mut stimulus = Self {
            motion,
            tick: 0,
            start_tick,
            look,
            tank,
            view,
            body_length,
            media: None,
            swimmers: Default::default(),
            follower: Follower::default(),
        };
        stimulus.watch();
        stimulus
    }

    /// Takes other settings and another look in mid-flight. Another model changes nothing.
    pub fn change(&mut self, spec: &StimulusSpec, look: Look) {
        if let (Motion::Simulated(school), Some(model)) = (&mut self.motion, spec.model())
            && school.set_params(model)
        {
            (self.look, self.tank, self.view, self.body_length) =
                (look, spec.tank(), look.space(spec), spec.body_length());
        }
    }

    /// The width and height of as much world as it shows.
    pub fn view(&self) -> (f32, f32) {
        self.view.truncate().into()
    }

    /// Whether it is drawn as a [`Scene`](crate::scene::Scene), and has no sprites.
    pub fn has_depth(&self) -> bool {
        self.tank.has_depth()
    }

    pub fn media_sort(&self) -> Option<MediaSort> {
        self.media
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

    /// Of an animal that bends as it swims, or steps as it walks; none for a stiff one.
    pub(crate) fn swimmer_length(&self) -> Option<f32> {
        match self.look.shape {
            BoidShape::Swimmer | BoidShape::Walker => Some(self.body_length),
            BoidShape::Fish if self.has_depth() => Some(FISH_LENGTH * self.body_length),
            BoidShape::Fish | BoidShape::Disc => None,
        }
    }

    pub(crate) fn is_following(&self) -> bool {
        self.look.camera != Camera::Fixed
    }

    /// Moves on what only the picture needs.
    fn watch(&mut self) {
        let (length, tank) = (self.swimmer_length(), &self.tank);
        let walks = self.look.shape == BoidShape::Walker;
        let [prey, predators] = &mut self.swimmers;
        if let Some(length) = length {
            self.motion
                .each_pose(1.0, |pose| prey.step(pose, length, tank, walks));
        }
        if (length.is_some() || tank.has_depth())
            && let Some(pose) = self.motion.predator(1.0)
        {
            predators.step(pose, PREDATOR_SIZE * self.body_length, tank, false);
        }
        if self.is_following() {
            self.follower.step(&self.motion, tank, self.view);
        }
    }

    /// The point of the world in the middle of the panel.
    pub fn centre(&self, progress: f32) -> Vec3 {
        match self.is_following() {
            true => self.follower.centre(progress, &self.tank),
            false => self.tank.centre(),
        }
    }

    /// Where a position is drawn: a camera that follows looks across the edges that wrap.
    #[inline]
    pub(crate) fn nearest_image(&self, position: Vec3, centre: Vec3) -> Vec3 {
        match self.is_following() && self.tank.edges == Edges::Wrap {
            true => centre + self.tank.offset(centre, position),
            false => position,
        }
    }

    /// Appends its picture, `progress` of the way from the previous tick.
    pub fn sprites(&self, progress: f32, layout: &PanelLayout, out: &mut Vec<Sprite>) {
        if self.has_depth() || self.media.is_some() {
            return;
        }
        let (centre, middle, scale) = (self.centre(progress), layout.frame.centre(), layout.scale);
        let corner = [0, 1].map(|axis| middle[axis] - centre[axis] * scale);
        let on_screen =
            |position: [f32; 2]| [0, 1].map(|axis| corner[axis] + position[axis] * scale);
        let is_following = self.is_following();
        let in_view = [layout.frame.width, layout.frame.height].map(|side| side / scale);
        let mark = |(place, size): scenery::Mark| {
            let radius = size * in_view[0].min(in_view[1]) * scale;
            Sprite::disc(on_screen(place), radius, palette::SCENERY)
        };
        if scale > 0.0 && is_following {
            out.extend(scenery::specks(centre.truncate().into(), in_view).map(mark));
        }
        let is_framed = self.tank.edges == Edges::Walls
            && (self.look.is_plain() || !is_following && self.view() == self.tank.size.into());
        if scale > 0.0 && !is_framed {
            out.extend(scenery::walls(self.tank, in_view).map(mark));
        }

        let [prey_shape, predator_shape] = match self.look.shape {
            BoidShape::Disc => [Sprite::DISC, Sprite::PREDATOR],
            BoidShape::Fish => [Sprite::FISH, Sprite::PREDATOR],
            BoidShape::Swimmer => [Sprite::SWIMMER; 2],
            BoidShape::Walker => [Sprite::BAR, Sprite::PREDATOR],
        };
        let mut add = |pose: Pose, size: f32, shape: u32, colour: Colour, swimmers: &Swimmers| {
            let (sway, _) = match shape {
                Sprite::SWIMMER | Sprite::BAR => swimmers.sway(pose.id, progress),
                _ => Default::default(),
            };
            let sprite = Sprite {
                position: on_screen(self.nearest_image(pose.position, centre).truncate().into()),
                heading: pose.heading.truncate().into(),
                radius: size * (0.5 * self.body_length * scale),
                shape,
                colour: colour.0,
                sway: sway.map(|part| (127.0 * part) as i8),
            };
            match shape {
                Sprite::BAR => out.extend(walker::sprites(sprite, sway[0])),
                _ => out.push(sprite),
            }
        };
        let [prey, predators] = &self.swimmers;
        let add_prey = |pose| add(pose, 1.0, prey_shape, palette::BOID, prey);
        self.motion.each_pose(progress, add_prey);
        if let Some(pose) = self.motion.predator(progress) {
            let colour = palette::PREDATOR;
            add(pose, PREDATOR_SIZE, predator_shape, colour, predators);
        }
    }

    /// Visits each animal's id and position.
    pub fn each_position(&self, mut visit: impl FnMut(u32, [f32; 3])) {
        self.motion
            .each_pose(1.0, |pose| visit(pose.id, pose.position.into()));
    }

    pub fn state_hash(&self) -> u64 {
        self.motion.state_hash()
    }

    /// None for a recording.
    pub fn metrics(&self) -> Option<Metrics> {
        match &self.motion {
            Motion::Simulated(school) => Some(school.metrics()),
            Motion::Played(_) | Motion::Projected(_) | Motion::Shown(_) => None,
        }
    }

    /// Its boids, if that is what it shows.
    pub fn flock(&self) -> Option<&Flock> {
        let Motion::Simulated(AnySchool::Flock(flock)) = &self.motion else {
            return None;
        };
        Some(flock)
    }

    /// See [`Flock::hold_predator`]. No other model has one.
    pub fn hold_predator(&mut self, position: Option<[f32; 2]>) {
        if let Motion::Simulated(AnySchool::Flock(flock)) = &mut self.motion {
            flock.hold_predator(position);
        }
    }
}
