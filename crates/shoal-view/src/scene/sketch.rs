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
            for animal in &self.instances[mesh as usize] {
                let [middle, nose] =
                    [animal.position, animal.position + animal.axes[0]].map(on_screen);
                let (Some((position, distance)), Some((nose, _))) = (middle, nose) else {
                    continue;
                };
                let radius = 0.5 * frame.width * animal.axes[0].truncate().length()
                    / (lens::HALF_WIDTH * distance);
                let colour = match animal.tint.x > animal.tint.z {
                    true => palette::PREDATOR,
                    false => palette::BOID,
                };
                let mut sprite = Sprite::disc(position.into(), radius, colour);
                sprite.shape = shape;
                sprite.heading = (nose - position).normalize_or(Vec2::X).into();
                animals.push((distance, sprite));
            }
        }
        animals.sort_by(|(first, _), (second, _)| second.total_cmp(first));
        let ends = |rod: &Instance| {
            let (from, _) = on_screen(rod.position - rod.axes[0])?;
            let (to, _) = on_screen(rod.position + rod.axes[0])?;
            Some([from.into(), to.into()])
        };
        let sprites = animals.into_iter().map(|(_, sprite)| sprite).collect();
        let rods = self.instances[Shape::Cube as usize].iter();
        (sprites, rods.filter_map(ends).collect())
    }
}
