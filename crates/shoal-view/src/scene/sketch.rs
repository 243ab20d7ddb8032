//! A scene as a line drawing, for a report's figure.

use glam::{Vec2, Vec4};

use super::{Instance, Scene, Shape, lens};
use crate::{Rect, Sprite, palette};

impl Scene {
    /// In `frame`: the animals as flat sprites, the furthest first, and the tank's edges.
    pub fn sketch(&self, frame: Rect) -> (Vec<Sprite>, Vec<[[f32; 2]; 2]>) {
        let on_screen = |point: Vec4| {
            let clip = self.uniforms.projection * point.with_w(1.0);
            let offset = 0.5 * Vec2::new(frame.width * clip.x, -frame.height * clip.y) / clip.w;
            (clip.z > 0.0).then_some((Vec2::from(frame.centre()) + offset, clip.w))
        };
        let mut animals = Vec::new();
        for (mesh, shape) in [
            (Shape::Fish, Sprite::SWIMMER),
            (Shape::Sphere, Sprite::DISC),
        ] {
            animals.extend(self.instances[mesh as usize].iter().filter_map(|one| {
                let ((position, distance), (nose, _)) = (
                    on_screen(one.position)?,
                    on_screen(one.position + one.axes[0])?,
                );
                let radius = 0.5 * frame.width * one.axes[0].truncate().length()
                    / (lens::HALF_WIDTH * distance);
                let colour = if one.tint.x > one.tint.z {
                    palette::PREDATOR
                } else {
                    palette::BOID
                };
                let heading = (nose - position).normalize_or(Vec2::X).into();
                Some((
                    distance,
                    Sprite {
                        shape,
                        heading,
                        ..Sprite::disc(position.into(), radius, colour)
                    },
                ))
            }));
        }
        animals.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ends = |rod: &Instance| {
            Some([
                on_screen(rod.position - rod.axes[0])?.0.into(),
                on_screen(rod.position + rod.axes[0])?.0.into(),
            ])
        };
        (
            animals.into_iter().map(|one| one.1).collect(),
            self.instances[Shape::Cube as usize]
                .iter()
                .filter_map(ends)
                .collect(),
        )
    }
}
