//! The camera of a 3D panel. It stands as near as it can with the whole view in its picture.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Mat4, Vec3};

/// The tangent of half the angle across a panel, which is 44°.
pub(super) const HALF_WIDTH: f32 = 0.4;
/// How far it looks down, in radians.
pub(super) const ELEVATION: f32 = 0.38;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    /// A panel's height over its width.
    aspect: f32,
    /// From the middle of the view.
    pub(crate) distance: f32,
}

impl Lens {
    /// For a view of this width, height and depth. One that `circles` keeps its distance all the way round.
    pub(crate) fn new(view: Vec3, circles: bool) -> Self {
        let aspect = view.y / view.x;
        let half = 0.5 * Vec3::new(view.x, view.z, view.y) / view.x;
        let mut distance = 0.0_f32;
        for step in 0..if circles { 10 } else { 1 } {
            let to_camera = orientation([FRAC_PI_2 * step as f32 / 9.0, 0.0]).transpose();
            for corner in 0..8 {
                let signs =
                    Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { 1.0 } else { -1.0 }));
                let seen = to_camera * (half * signs);
                distance =
                    distance.max(seen.z + seen.x.abs().max(seen.y.abs() / aspect) / HALF_WIDTH);
            }
        }
        // The margin is for the tank's frame.
        Self {
            aspect,
            distance: 1.03 * distance,
        }
    }

    /// How large something in the middle of the view looks, beside the same in a flat panel.
    pub(crate) fn magnification(&self) -> f32 {
        0.5 / (HALF_WIDTH * self.distance)
    }

    /// The eye and the projection, swung round and up by `turn`.
    pub(crate) fn aim(&self, turn: [f32; 2]) -> (Vec3, Mat4) {
        let (orientation, angle) = (orientation(turn), 2.0 * (HALF_WIDTH * self.aspect).atan());
        let eye = orientation * Vec3::Z * self.distance;
        let (near, far) = (0.05 * self.distance, 20.0 * self.distance);
        let perspective = Mat4::perspective_rh(angle, 1.0 / self.aspect, near, far);
        let turned = perspective * Mat4::from_mat3(orientation.transpose());
        (eye, turned * Mat4::from_translation(-eye))
    }
}

fn orientation([round, up]: [f32; 2]) -> Mat3 {
    Mat3::from_rotation_y(round) * Mat3::from_rotation_x(-ELEVATION - up)
}
