//! Draws any number of sprites in one instanced call, in egui's own paint order. No sprite is an entity.

use std::mem::offset_of;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{
    BindGroup, BlendState, Buffer, ColorTargetState, ColorWrites, RawVertexBufferLayout,
    RenderPipeline, TextureFormat, VertexAttribute, VertexFormat, VertexStepMode,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_egui::render::{EguiBevyPaintCallback, EguiBevyPaintCallbackImpl, EguiPipelineKey};
use egui::PaintCallbackInfo;
use shoal_view::{SHAPES_WGSL, SPRITE_REACH, Sprite};

use super::gpu::{self, area_in_pixels, pipeline};

/// Starts each buffer: the viewport's corner and size, the pixels in a point, and padding.
type View = [[f32; 4]; 2];
const VIEW_BYTES: u64 = size_of::<View>() as u64;

pub(super) fn plugin(app: &mut App) {
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.init_resource::<Batches>();
        let rewind = |mut batches: ResMut<Batches>| batches.used = 0;
        render.add_systems(Render, rewind.in_set(RenderSystems::Cleanup));
    }
}

/// Paints sprites, placed in points, clipped to `frame`.
pub(crate) fn paint_sprites(painter: &egui::Painter, frame: egui::Rect, sprites: Vec<Sprite>) {
    let buffer = AtomicUsize::new(0);
    let batch = Batch { sprites, buffer };
    painter.add(EguiBevyPaintCallback::new_paint_callback(frame, batch));
}

/// Draws one invisible sprite, so that the pipeline is compiled long before the first trial.
pub(super) fn warm_up(context: &egui::Context) {
    let painter = context.layer_painter(egui::LayerId::background());
    let invisible = vec![bytemuck::Zeroable::zeroed()];
    paint_sprites(&painter, context.viewport_rect(), invisible);
}

/// Kept from frame to frame.
#[derive(Resource, Default)]
struct Batches {
    pipeline: Option<(TextureFormat, RenderPipeline)>,
    buffers: Vec<(Buffer, BindGroup)>,
    /// How many of the buffers this frame has filled.
    used: usize,
}

struct Batch {
    sprites: Vec<Sprite>,
    /// Which buffer `update` filled for `render`.
    buffer: AtomicUsize,
}

impl EguiBevyPaintCallbackImpl for Batch {
    fn update(
        &self,
        info: PaintCallbackInfo,
        _: RenderEntity,
        key: EguiPipelineKey,
        world: &mut World,
    ) {
        let device = world.resource::<RenderDevice>().clone();
        let queue = world.resource::<RenderQueue>().clone();
        let batches = world.resource_mut::<Batches>().into_inner();
        let (format, kept) = (key.target_format, &mut batches.pipeline);
        if kept.take_if(|(own, _)| *own != format).is_some() {
            batches.buffers.clear();
        }
        let (_, pipeline) = kept.get_or_insert_with(|| (format, new_pipeline(&device, format)));
        let bytes: &[u8] = bytemuck::cast_slice(&self.sprites);
        let (index, needed) = (batches.used, VIEW_BYTES + bytes.len() as u64);
        let kept = batches.buffers.get(index);
        if kept.is_none_or(|(buffer, _)| buffer.size() < needed) {
            let buffer = gpu::buffer(&device, needed.next_power_of_two());
            let view = gpu::bind(&device, pipeline, gpu::uniforms(&buffer, VIEW_BYTES));
            batches.buffers.truncate(index);
            batches.buffers.push((buffer, view));
        }
        let area = area_in_pixels(&info);
        let area = [area.left_px, area.top_px, area.width_px, area.height_px];
        let view: View = [
            area.map(|pixels| pixels as f32),
            [info.pixels_per_point, 0.0, 0.0, 0.0],
        ];
        let (buffer, _) = &batches.buffers[index];
        queue.write_buffer(buffer, 0, bytemuck::bytes_of(&view));
        queue.write_buffer(buffer, VIEW_BYTES, bytes);
        self.buffer.store(index, Ordering::Relaxed);
        batches.used += 1;
    }

    fn render<'pass>(
        &self,
        _: PaintCallbackInfo,
        pass: &mut TrackedRenderPass<'pass>,
        _: RenderEntity,
        _: EguiPipelineKey,
        world: &'pass World,
    ) {
        let batches = world.resource::<Batches>();
        let buffer = batches.buffers.get(self.buffer.load(Ordering::Relaxed));
        let buffer = buffer.filter(|_| !self.sprites.is_empty());
        let (Some((_, pipeline)), Some((buffer, view))) = (&batches.pipeline, buffer) else {
            return;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, view, &[]);
        pass.set_vertex_buffer(0, buffer.slice(VIEW_BYTES..));
        pass.draw(0..6, 0..self.sprites.len() as u32);
    }
}

fn new_pipeline(device: &RenderDevice, format: TextureFormat) -> RenderPipeline {
    let source = format!(
        "const REACH: f32 = {SPRITE_REACH:?};\n{SHAPES_WGSL}\n{}",
        include_str!("sprites.wgsl")
    );
    let attribute = |shader_location, format, offset: usize| VertexAttribute {
        format,
        offset: offset as u64,
        shader_location,
    };
    let sprite = [
        attribute(0, VertexFormat::Float32x2, offset_of!(Sprite, position)),
        attribute(1, VertexFormat::Float32x2, offset_of!(Sprite, heading)),
        attribute(2, VertexFormat::Float32, offset_of!(Sprite, radius)),
        attribute(3, VertexFormat::Uint32, offset_of!(Sprite, shape)),
        attribute(4, VertexFormat::Unorm8x4, offset_of!(Sprite, colour)),
        attribute(5, VertexFormat::Snorm8x4, offset_of!(Sprite, sway)),
    ];
    let buffers = [RawVertexBufferLayout {
        array_stride: size_of::<Sprite>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &sprite,
    }];
    let colour = ColorTargetState {
        format,
        blend: Some(BlendState::ALPHA_BLENDING),
        write_mask: ColorWrites::ALL,
    };
    pipeline(device, &source, &buffers, colour, None)
}
