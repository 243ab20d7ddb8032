//! Draws any number of sprites in one instanced call, in egui's own paint order. No sprite is an entity.

use std::mem::offset_of;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntry, BindGroupLayout, BindingResource, BlendState, Buffer, BufferBinding,
    BufferDescriptor, BufferUsages, ColorTargetState, ColorWrites, RawVertexBufferLayout,
    RenderPipeline, TextureFormat, VertexAttribute, VertexFormat, VertexStepMode,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_egui::render::{EguiBevyPaintCallback, EguiBevyPaintCallbackImpl, EguiPipelineKey};
use egui::PaintCallbackInfo;
use shoal_view::{SHAPES_WGSL, SPRITE_REACH, Sprite};

use super::gpu::{area_in_pixels, pipeline};

/// Starts each buffer: the viewport's corner and size, the pixels in a point, and padding.
type View = [f32; 8];
const VIEW_BYTES: u64 = size_of::<View>() as u64;

pub(super) fn plugin(app: &mut App) {
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.init_resource::<Batches>();
        render.add_systems(
            Render,
            (|mut batches: ResMut<Batches>| batches.used = 0).in_set(RenderSystems::Cleanup),
        );
    }
}

/// Paints sprites, placed in points, clipped to `frame`.
pub(crate) fn paint_sprites(painter: &egui::Painter, frame: egui::Rect, sprites: Vec<Sprite>) {
    painter.add(EguiBevyPaintCallback::new_paint_callback(
        frame,
        Batch {
            sprites,
            buffer: AtomicUsize::new(0),
        },
    ));
}

/// Draws one invisible sprite, so that the pipeline is compiled long before the first trial.
pub(super) fn warm_up(context: &egui::Context) {
    let painter = context.layer_painter(egui::LayerId::background());
    paint_sprites(
        &painter,
        context.viewport_rect(),
        vec![bytemuck::Zeroable::zeroed()],
    );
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
        let (device, queue) = (
            world.resource::<RenderDevice>().clone(),
            world.resource::<RenderQueue>().clone(),
        );
        let mut batches = world.resource_mut::<Batches>();
        let Batches {
            pipeline,
            buffers,
            used,
        } = &mut *batches;
        if pipeline
            .take_if(|(format, _)| *format != key.target_format)
            .is_some()
        {
            buffers.clear();
        }
        let (_, pipeline) = pipeline
            .get_or_insert_with(|| (key.target_format, new_pipeline(&device, key.target_format)));
        let bytes: &[u8] = bytemuck::cast_slice(&self.sprites);
        let (index, needed) = (*used, VIEW_BYTES + bytes.len() as u64);
        if buffers
            .get(index)
            .is_none_or(|(buffer, _)| buffer.size() < needed)
        {
            buffers.truncate(index);
            buffers.push(new_buffer(&device, pipeline, needed.next_power_of_two()));
        }
        let area = area_in_pixels(&info);
        let view: View = [
            area.left_px as f32,
            area.top_px as f32,
            area.width_px as f32,
            area.height_px as f32,
            info.pixels_per_point,
            0.0,
            0.0,
            0.0,
        ];
        queue.write_buffer(&buffers[index].0, 0, bytemuck::bytes_of(&view));
        queue.write_buffer(&buffers[index].0, VIEW_BYTES, bytes);
        self.buffer.store(index, Ordering::Relaxed);
        *used += 1;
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
        let buffer = batches
            .buffers
            .get(self.buffer.load(Ordering::Relaxed))
            .filter(|_| !self.sprites.is_empty());
        let (Some((_, pipeline)), Some((buffer, view))) = (&batches.pipeline, buffer) else {
            return;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, view, &[]);
        pass.set_vertex_buffer(0, buffer.slice(VIEW_BYTES..));
        pass.draw(0..6, 0..self.sprites.len() as u32);
    }
}

fn new_buffer(device: &RenderDevice, pipeline: &RenderPipeline, size: u64) -> (Buffer, BindGroup) {
    let usage = BufferUsages::UNIFORM | BufferUsages::VERTEX | BufferUsages::COPY_DST;
    let buffer = device.create_buffer(&BufferDescriptor {
        label: Some("sprites"),
        size,
        usage,
        mapped_at_creation: false,
    });
    let resource = BindingResource::Buffer(BufferBinding {
        buffer: &buffer,
        offset: 0,
        size: VIEW_BYTES.try_into().ok(),
    });
    let layout = BindGroupLayout::from(pipeline.get_bind_group_layout(0));
    let view = device.create_bind_group(
        "sprites",
        &layout,
        &[BindGroupEntry {
            binding: 0,
            resource,
        }],
    );
    (buffer, view)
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
