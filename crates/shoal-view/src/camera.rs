//! A camera that follows the school smoothly, and stays with one part if it splits.

use crate::motion::Motion;
use crate::pose::between;
use crate::{BODY, Tank};

/// The shares of its error that go into the position, and into the velocity, each tick. It is
/// critically damped, and does not lag behind a steady school.
const GAINS: [f32; 2] = [0.06, 0.0009];

#[derive(Clone, Debug, Default)]
pub(crate) struct Follower {
    /// A tick ago and now. None before the first step.
    centres: Option<[[f32; 2]; 2]>,
    velocity: [f32; 2],
}

impl Follower {
    pub(crate) fn step(&mut self, motion: &Motion, tank: &Tank, view: [f32; 2]) {
        let centre = self.centre(1.0, tank);
        let reach = 0.5 * view[0].min(view[1]);
        let (mut pull, mut weights) = ([0.0_f64; 2], 0.0_f64);
        motion.each_pose(1.0, |pose| {
            let offset @ [x, y] = tank.offset(centre, pose.position);
            let weight = f64::from(1.0 + (x * x + y * y) / (reach * reach)).powi(-2);
            pull = [0, 1].map(|axis| pull[axis] + weight * f64::from(offset[axis]));
            weights += weight;
        });
        let mut target =
            [0, 1].map(|axis| centre[axis] + (pull[axis] / weights.max(1e-300)) as f32);
        if tank.has_walls() {
            // There is little to see beyond the walls.
            let room = [0, 1].map(|axis| (0.5 * (tank.size[axis] - view[axis]) + BODY).max(0.0));
            let middle = tank.centre();
            target = [0, 1].map(|axis| {
                middle[axis] + (target[axis] - middle[axis]).clamp(-room[axis], room[axis])
            });
        }
        if self.centres.is_none() {
            self.centres = Some([target; 2]);
            return;
        }
        let next = [0, 1].map(|axis| {
            let error = target[axis] - centre[axis] - self.velocity[axis];
            let next = centre[axis] + self.velocity[axis] + GAINS[0] * error;
            self.velocity[axis] += GAINS[1] * error;
            next
        });
        self.centres = Some([centre, next]);
    }

    /// Where it looks, `progress` of the way from the previous tick.
    pub(crate) fn centre(&self, progress: f32, tank: &Tank) -> [f32; 2] {
        self.centres.map_or(tank.centre(), |[before, now]| {
            between(before, now, progress)
        })
    }
}
