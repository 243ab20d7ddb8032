//! A trial's panels in a browser: where they go, the shapes that a canvas fills, and the scenes that WebGL draws.

use shoal_session::Response;
use shoal_view::glam::Mat4;
use shoal_view::layout::AnswerRoom;
use shoal_view::scene::{Scene, Shape};
use shoal_view::{Colour, PanelLayout, Rect, SPRITE_REACH, Stage, layout, palette};

/// A control under the panels needs this much for its label to be read and tapped.
const LEAST_CONTROL_WIDTH: f32 = 64.0;
/// Its line then has a pixel for each value.
const LEAST_SLIDER_WIDTH: f32 = 130.0;

/// How large panels may be, in CSS pixels.
#[derive(Clone, Copy)]
pub(crate) struct Sizing {
    /// Of the longer side.
    pub(crate) least: f32,
    pub(crate) exact_width: Option<f32>,
}

impl Sizing {
    /// None if they do not fit, or if the controls do not fit under them.
    pub(crate) fn layout(
        self,
        [width, height]: [f32; 2],
        worlds: &[(f32, f32)],
        response: &Response,
    ) -> Option<Vec<PanelLayout>> {
        let widest = self.exact_width.map_or(f32::INFINITY, f32::round);
        let (room, area) = (response.room(), Rect::new(0.0, 0.0, width, height));
        let fits = |panels: &Vec<PanelLayout>| {
            let Some(PanelLayout { frame, label, .. }) = panels.first() else {
                return false;
            };
            let is_large = match self.exact_width {
                Some(_) => frame.width >= widest,
                None => frame.width.max(frame.height) >= self.least,
            };
            is_large
                && match room {
                    AnswerRoom::Row(controls) => width >= LEAST_CONTROL_WIDTH * controls as f32,
                    AnswerRoom::Sliders => label.width >= LEAST_SLIDER_WIDTH,
                    AnswerRoom::Numbers | AnswerRoom::Captions => true,
                }
        };
        // For an upright phone. A row of grades runs from the left panel to the right, so those must stay.
        let may_stack = (2..=3).contains(&worlds.len()) && !matches!(room, AnswerRoom::Row(_));
        let stacked =
            || may_stack.then(|| layout::panels_in_rows(worlds.len(), widest, room, area, worlds));
        (Some(layout::panels_of_trial(widest, room, area, worlds)).filter(fits))
            .or_else(|| stacked().filter(fits))
    }
}

/// A rectangle as the script takes it.
pub(crate) fn numbers_of(rect: Rect) -> [f32; 4] {
    [rect.x, rect.y, rect.width, rect.height]
}

/// Each shape is its count of numbers, its colour and those numbers. Four make a panel, to which
/// what follows is clipped; three a disc; and more the corners of a polygon.
pub(crate) fn draw(stage: &Stage, panels: &[PanelLayout], shapes: &mut Vec<f32>) {
    let mut add = |Colour([red, green, blue, _]): Colour, numbers: &[f32]| {
        shapes.extend([
            numbers.len() as f32,
            u32::from_be_bytes([0, red, green, blue]) as f32,
        ]);
        shapes.extend(numbers);
    };
    let mut sprites = Vec::new();
    for (index, panel) in panels.iter().enumerate() {
        let [x, y, width, height] = numbers_of(panel.frame);
        add(palette::PANEL, &[x, y, width, height]);
        stage.sprites(index, panel, &mut sprites);
        for sprite in sprites.drain(..) {
            let reach = SPRITE_REACH * sprite.radius;
            let near = Rect::new(
                x - reach,
                y - reach,
                width + 2.0 * reach,
                height + 2.0 * reach,
            );
            if !near.contains(sprite.position) {
                continue;
            }
            let [across, down] = sprite.position;
            match sprite.outline().as_flattened() {
                [] => add(Colour(sprite.colour), &[across, down, sprite.radius]),
                corners => add(Colour(sprite.colour), corners),
            }
        }
    }
}

/// Its frame on screen, its placement in a room, its uniforms, and for each mesh a count and the instances.
pub(crate) fn add_scene(scene: &Scene, frame: Rect, placement: Mat4, numbers: &mut Vec<f32>) {
    numbers.extend(numbers_of(frame));
    numbers.extend(placement.to_cols_array());
    numbers.extend(bytemuck::cast_slice::<_, f32>(&[scene.uniforms]));
    for instances in &scene.instances {
        numbers.push(instances.len() as f32);
        numbers.extend_from_slice(bytemuck::cast_slice(instances));
    }
}

/// Each mesh is a count and the vertices, and a count and the indices. The last is the one that is blended.
#[cfg_attr(
    not(target_arch = "wasm32"),
    expect(dead_code, reason = "only the wasm exports it")
)]
pub(crate) fn add_meshes(numbers: &mut Vec<f32>) {
    for mesh in Shape::ALL.map(Shape::mesh) {
        numbers.push(mesh.vertices.len() as f32);
        numbers.extend_from_slice(bytemuck::cast_slice(&mesh.vertices));
        numbers.push(mesh.indices.len() as f32);
        numbers.extend(mesh.indices.into_iter().map(f32::from));
    }
}
