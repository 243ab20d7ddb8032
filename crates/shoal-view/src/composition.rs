//! What stands in a 3D stimulus' scene: the animals, their shadows, the tank and the water.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};
use shoal_sim::TICKS_PER_SECOND;

use crate::pose::{Pose, random_shares};
use crate::scene::{Finish, Instance, Lens, Scene, Shape, Surroundings, Uniforms, Water};
use crate::stimulus::PREDATOR_SIZE;
use crate::swimmers::Swimmers;
use crate::{Camera, Colour, Edges, Stimulus, palette};

/// An orbiting camera goes round once in this time.
pub const ORBIT_SECONDS: f32 = 40.0;
/// Per width of the view.
const HAZE: f32 = 0.7;
/// How far a body leans into its sharpest turn, as the tangent of the angle.
const BANK: f32 = 1.3;
/// More shadows than this would only blacken the sand.
const MOST_SHADOWS: u32 = 300;
/// The view's width spans this many specks.
const SPECKS: f32 = 5.0;
/// Half the thickness of the tank's frame, in a panel and in a room.
const RODS: [f32; 2] = [0.0011, 0.003];

/// From the world's directions, in which z is down.
fn in_scene(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(x, -z, y)
}

fn tint(Colour(bytes): Colour) -> Vec4 {
    Vec4::from(bytes.map(f32::from)) / 255.0
}

impl Stimulus {
    /// From the middle of its scene to the sides of what it shows. An animal at a wall reaches half a body beyond it.
    pub fn reach(&self) -> Vec3 {
        0.5 * (in_scene(self.view).abs() + self.body_length) / self.view.x
    }

    /// The point halfway down the water that lies under a point of its panel, from -1 to 1 rightwards and upwards.
    pub fn point_under(&self, scene: &Scene, progress: f32, [x, y]: [f32; 2]) -> Option<[f32; 2]> {
        let (eye, centre) = (scene.uniforms.eye.truncate(), self.centre(progress));
        let unproject = scene.uniforms.projection.inverse();
        let ray = unproject.project_point3(Vec3::new(x, y, 0.5)) - eye;
        let along = ((centre.z - self.tank.centre().z) / self.view.x - eye.y) / ray.y;
        let point = (eye + along * ray) * self.view.x;
        (along > 0.0).then_some([centre.x + point.x, centre.y + point.z])
    }

    /// Its picture, `progress` of the way from the previous tick. None if it is flat.
    pub fn scene(&self, progress: f32, surroundings: Surroundings) -> Option<Scene> {
        if !self.has_depth() {
            return None;
        }
        let (centre, scale) = (self.centre(progress), 1.0 / self.view.x);
        let body = self.body_length * scale;
        let reach = self.reach();
        let (water, turn, is_boxed) = match surroundings {
            Surroundings::Panel { water, turn } => (water, turn, false),
            Surroundings::Tank { .. } => (Water::BLUE, [0.0; 2], true),
        };
        let bottom = (centre.z - self.tank.depth) * scale - 0.5 * body;
        let floor = match self.tank.has_walls() || !self.is_following() {
            true if is_boxed => bottom.max(-reach.y),
            true => bottom,
            // Water with no bottom gets one that keeps its distance.
            false if is_boxed => -reach.y,
            false if self.tank.edges == Edges::Wrap => {
                (-1.5 * reach.y).min(-0.5 * (self.tank.depth * scale + body))
            }
            false => -1.5 * reach.y,
        };
        let orbits = self.look.camera == Camera::Orbit;
        let lens = Lens::new(self.view, orbits);
        let ticks = self.tick() as f64 - self.start_tick as f64 + f64::from(progress) - 1.0;
        let seconds = ticks / f64::from(TICKS_PER_SECOND);
        let orbited = f32::from(orbits) * TAU * (seconds / f64::from(ORBIT_SECONDS)).fract() as f32;
        let (eye, projection) = lens.aim([turn[0] + orbited, turn[1]]);
        let mut composer = Composer {
            scene: Scene {
                uniforms: Uniforms {
                    projection,
                    eye: eye.extend(0.6 * reach.z),
                    above: water.above.extend(HAZE),
                    below: water.below.extend(0.0),
                    sand: Vec4::new(centre.x, centre.y, 0.0, 0.0) * scale,
                },
                instances: Default::default(),
            },
            stimulus: self,
            progress,
            centre,
            scale,
            floor,
            walls: is_boxed.then_some(reach),
        };
        composer.animals(water);
        if self.is_following() {
            composer.specks(water);
        }
        match surroundings {
            Surroundings::Panel { .. } => composer.open_water(water, lens.distance, body),
            Surroundings::Tank { frame, has_lid } => {
                composer.glass_tank(reach, tint(frame), has_lid)
            }
        }
        Some(composer.scene)
    }
}

struct Composer<'a> {
    scene: Scene,
    stimulus: &'a Stimulus,
    progress: f32,
    /// In the world.
    centre: Vec3,
    scale: f32,
    /// Its y in the scene.
    floor: f32,
    /// Nothing is drawn further from the middle.
    walls: Option<Vec3>,
}

impl Composer<'_> {
    fn place(&self, position: Vec3) -> Vec3 {
        in_scene(position - self.centre) * self.scale
    }

    fn animals(&mut self, water: Water) {
        let Stimulus { motion, .. } = self.stimulus;
        let (body, [prey, predators]) = (self.stimulus.body_length, &self.stimulus.swimmers);
        let (length, colour) = (self.stimulus.swimmer_length(), water.animal.extend(1.0));
        motion.each_pose(self.progress, |pose| {
            self.animal(pose, length.unwrap_or(body), length.map(|_| prey), colour)
        });
        if let Some(pose) = motion.predator(self.progress) {
            // A fish's back is dark, and the haze would hide it.
            let colour = tint(palette::PREDATOR) * Vec4::new(2.4, 2.0, 1.2, 1.0);
            self.animal(pose, 1.6 * PREDATOR_SIZE * body, Some(predators), colour);
        }
    }

    /// With no `swimmers` it is a sphere.
    #[inline]
    fn animal(&mut self, pose: Pose, length: f32, swimmers: Option<&Swimmers>, colour: Vec4) {
        let position = self.place(self.stimulus.nearest_image(pose.position, self.centre));
        let mut radius = 0.5 * length * self.scale;
        if let Some(walls) = self.walls {
            // It dwindles as it passes through the glass.
            radius += (walls - position.abs()).min_element().min(0.0);
        }
        if radius <= 0.0 {
            return;
        }
        let forward = in_scene(pose.heading);
        let mut instance = Instance::upright(position, Vec3::splat(radius), Finish::Lit, colour);
        let (shape, girth) = match swimmers {
            Some(swimmers) => {
                let ([sin, cos, bend, _], side) = swimmers.sway(pose.id, self.progress);
                let back = in_scene(side).cross(forward);
                let back = (back + in_scene(side) * (BANK * bend)).normalize_or(Vec3::Y);
                let axis = |way: Vec3, sway: f32| (way * radius).extend(sway);
                instance.axes = [
                    axis(forward, sin),
                    axis(back, cos),
                    axis(forward.cross(back), bend),
                ];
                (Shape::Fish, 0.35)
            }
            None => (Shape::Sphere, 1.0),
        };
        self.scene.add(shape, instance);
        let height = position.y - self.floor;
        if pose.id < MOST_SHADOWS && height > 0.0 {
            // The higher it swims, the wider and fainter its shadow.
            let blur = 0.4 * radius + 0.03 * height;
            let along = forward.with_y(0.0).normalize_or(Vec3::X);
            let axes = [
                along * (radius + blur),
                Vec3::Y,
                along.cross(Vec3::Y) * (girth * radius + blur),
            ];
            let darkness = Vec4::new(0.0, 0.03, 0.06, 0.6 * radius / (radius + blur));
            let below = position.with_y(self.floor + 0.001);
            let shadow = Instance::new(below, axes, Finish::Plain, darkness);
            self.scene.add(Shape::Shadow, shadow);
        }
    }

    /// They stay put, so that a moving camera does not hide how fast the animals swim.
    fn specks(&mut self, water: Water) {
        let (cell, colour) = (self.stimulus.view.x / SPECKS, water.frame.extend(1.0));
        let walls = self.walls.unwrap_or(Vec3::splat(0.7));
        let first = (self.centre / cell).floor() - 4.0;
        for index in 0..9 * 9 * 9 {
            let corner = first + Vec3::from([1, 9, 81].map(|stride| (index / stride % 9) as f32));
            let within = random_shares(corner.to_array().map(|part| part as i64 as u64));
            let position = self.place((corner + within) * cell);
            let size = 0.0011_f32.min(0.01 * (walls - position.abs()).min_element());
            if size > 0.0 && position.y > self.floor {
                let speck = Instance::upright(position, Vec3::splat(size), Finish::Plain, colour);
                self.scene.add(Shape::Cube, speck);
            }
        }
    }

    /// Sand and haze as far as the eye can see, and the outline of any tank.
    fn open_water(&mut self, water: Water, distance: f32, body: f32) {
        let (tank, far) = (self.stimulus.tank, Vec3::splat(8.0 * distance));
        let middle = self.place(tank.centre());
        let reach = in_scene(tank.centre() * self.scale).abs() + 0.5 * body;
        let frame = water.frame.extend(1.0);
        match tank.edges {
            Edges::Round => {
                let radius = reach.x.min(reach.z);
                let on_rim = |corner: u8| {
                    Vec3::new(radius, 0.0, 0.0).rotate_y(TAU * f32::from(corner + 8) / 64.0)
                };
                let rim: Vec<_> = (0..64).map(on_rim).collect();
                self.frame(middle, reach.y, &rim, RODS[0], frame);
            }
            Edges::Wrap if self.stimulus.is_following() => {}
            Edges::Walls | Edges::Wrap => {
                self.frame(middle, reach.y, &corners(reach), RODS[0], frame)
            }
            Edges::Open => {}
        }
        self.sand(far, water);
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            self.wall(axis, side, far);
        }
    }

    /// Open at the front.
    fn glass_tank(&mut self, reach: Vec3, frame: Vec4, has_lid: bool) {
        self.frame(Vec3::ZERO, reach.y, &corners(reach), RODS[1], frame);
        self.sand(reach, Water::BLUE);
        let lid = has_lid.then_some((1, 1.0));
        for (axis, side) in [(0, -1.0), (0, 1.0), (2, -1.0)].into_iter().chain(lid) {
            self.wall(axis, side, reach);
        }
    }

    fn sand(&mut self, reach: Vec3, water: Water) {
        let (middle, colour) = (Vec3::Y * self.floor, water.sand.extend(1.0));
        let sand = Instance::upright(middle, reach, Finish::Sand, colour);
        self.scene.add(Shape::Square, sand);
    }

    /// One face of a box of water.
    fn wall(&mut self, axis: usize, side: f32, reach: Vec3) {
        let [out, x, z] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] * reach);
        let wall = Instance::new(side * out, [x, out, z], Finish::Water, Vec4::ONE);
        self.scene.add(Shape::Square, wall);
    }

    /// A rim at the top and the bottom, and four posts.
    fn frame(
        &mut self,
        middle: Vec3,
        half_height: f32,
        rim: &[Vec3],
        thickness: f32,
        colour: Vec4,
    ) {
        let up = Vec3::Y * half_height;
        for (index, (&from, &to)) in rim.iter().zip(rim.iter().cycle().skip(1)).enumerate() {
            let post = (index % (rim.len() / 4) == 0).then_some((from - up, from + up));
            let rims = [(from - up, to - up), (from + up, to + up)];
            for (from, to) in rims.into_iter().chain(post) {
                let (y, z) = (to - from).normalize().any_orthonormal_pair();
                let axes = [0.5 * (to - from), y * thickness, z * thickness];
                let rod = Instance::new(middle + from.midpoint(to), axes, Finish::Plain, colour);
                self.scene.add(Shape::Cube, rod);
            }
        }
    }
}

fn corners(reach: Vec3) -> [Vec3; 4] {
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|[x, z]| reach * Vec3::new(x, 0.0, z))
}
