//! A camera that follows the school smoothly, and stays with one part if it splits.

use glam::{DVec3, Vec3};

use crate::motion::Motion;
use crate::pose::between;
use crate::{BODY, Tank};

/// The shares of its error that go into the position, and into the velocity, each tick. It is
/// critically damped, and does not lag behind a steady school.
const GAINS: [f32; 2] = [0.06, 0.0009];

#[derive(Clone, Debug, Default)]
pub(crate) struct Follower {
    /// A tick ago and now. None before the first step.
    centres: Option<[Vec3; 2]>,
    velocity: Vec3,
}

impl Follower {
    pub(crate) fn step(&mut self, motion: &Motion, tank: &Tank, view: Vec3) {
        let centre = self.centre(1.0, tank);
        let reach = 0.5 * view[0].min(view[1]);
        let (mut pull, mut weights) = (DVec3::ZERO, 0.0_f64);
        motion.each_pose(1.0, |pose| {
            let offset = tank.offset(centre, pose.position);
            let weight = f64::from(1.0 + offset.length_squared() / (reach * reach)).powi(-2);
            pull += weight * offset.as_dvec3();
            weights += weight;
        });
        let mut target = centre + (pull / weights.max(1e-300)).as_vec3();
        if tank.has_walls() {
            // There is little to see beyond the walls.
            let room = (0.5 * (tank.sides() - view) + BODY).max(Vec3::ZERO);
            target = tank.centre() + (target - tank.centre()).clamp(-room, room);
        }
        if self.centres.is_none() {
            self.centres = Some([target; 2]);
            return;
        }
        let error = target - centre - self.velocity;
        let next = centre + self.velocity + GAINS[0] * error;
        self.velocity += GAINS[1] * error;
        self.centres = Some([centre, next]);
    }

    /// Where it looks, `progress` of the way from the previous tick.
    pub(crate) fn centre(&self, progress: f32, tank: &Tank) -> Vec3 {
        self.centres.map_or(tank.centre(), |[before, now]| {
            between(before, now, progress)
        })
    }
}
