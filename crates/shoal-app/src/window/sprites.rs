//! Draws any number of sprites in one instanced call, in egui's own paint order. No sprite is an entity.

use std::mem::offset_of;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{
    BlendState, Buffer, BufferDescriptor, BufferUsages, ColorTargetState, ColorWrites,
    PrimitiveState, PrimitiveTopology, RawFragmentState, RawRenderPipelineDescriptor,
    RawVertexBufferLayout, RawVertexState, RenderPipeline, ShaderModuleDescriptor, ShaderSource,
    TextureFormat, VertexAttribute, VertexFormat, VertexStepMode,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_egui::render::{EguiBevyPaintCallback, EguiBevyPaintCallbackImpl, EguiPipelineKey};
use egui::PaintCallbackInfo;
use shoal_view::{SHAPES_WGSL, SPRITE_REACH, Sprite};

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
    buffers: Vec<Buffer>,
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
        if batches
            .pipeline
            .as_ref()
            .is_none_or(|(format, _)| *format != key.target_format)
        {
            batches.pipeline = Some((key.target_format, pipeline(&device, key.target_format)));
        }
        let bytes: &[u8] = bytemuck::cast_slice(&self.sprites);
        let (index, needed) = (batches.used, VIEW_BYTES + bytes.len() as u64);
        if batches
            .buffers
            .get(index)
            .is_none_or(|buffer| buffer.size() < needed)
        {
            let usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
            batches.buffers.truncate(index);
            batches
                .buffers
                .push(device.create_buffer(&BufferDescriptor {
                    label: Some("sprites"),
                    size: needed.next_power_of_two(),
                    usage,
                    mapped_at_creation: false,
                }));
        }
        let area = info.viewport_in_pixels();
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
        queue.write_buffer(&batches.buffers[index], 0, bytemuck::bytes_of(&view));
        queue.write_buffer(&batches.buffers[index], VIEW_BYTES, bytes);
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
        let buffer = batches
            .buffers
            .get(self.buffer.load(Ordering::Relaxed))
            .filter(|_| !self.sprites.is_empty());
        let (Some((_, pipeline)), Some(buffer)) = (&batches.pipeline, buffer) else {
            return;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_vertex_buffer(0, buffer.slice(..VIEW_BYTES));
        pass.set_vertex_buffer(1, buffer.slice(VIEW_BYTES..));
        pass.draw(0..4, 0..self.sprites.len() as u32);
    }
}

fn pipeline(device: &RenderDevice, format: TextureFormat) -> RenderPipeline {
    let source = format!(
        "const REACH: f32 = {SPRITE_REACH:?};\n{SHAPES_WGSL}\n{}",
        include_str!("sprites.wgsl")
    );
    let module = device.create_and_validate_shader_module(ShaderModuleDescriptor {
        label: Some("sprites"),
        source: ShaderSource::Wgsl(source.into()),
    });
    let attribute = |shader_location, format, offset: usize| VertexAttribute {
        format,
        offset: offset as u64,
        shader_location,
    };
    let view = [
        attribute(0, VertexFormat::Float32x4, 0),
        attribute(1, VertexFormat::Float32, 16),
    ];
    let sprite = [
        attribute(2, VertexFormat::Float32x2, offset_of!(Sprite, position)),
        attribute(3, VertexFormat::Float32x2, offset_of!(Sprite, heading)),
        attribute(4, VertexFormat::Float32, offset_of!(Sprite, radius)),
        attribute(5, VertexFormat::Uint32, offset_of!(Sprite, shape)),
        attribute(6, VertexFormat::Unorm8x4, offset_of!(Sprite, colour)),
    ];
    // A stride of 0 gives every sprite the same view, with no bind group.
    let buffers = [(0, &view[..]), (size_of::<Sprite>() as u64, &sprite[..])].map(
        |(array_stride, attributes)| RawVertexBufferLayout {
            array_stride,
            step_mode: VertexStepMode::Instance,
            attributes,
        },
    );
    let targets = [Some(ColorTargetState {
        format,
        blend: Some(BlendState::ALPHA_BLENDING),
        write_mask: ColorWrites::ALL,
    })];
    device.create_render_pipeline(&RawRenderPipelineDescriptor {
        label: Some("sprites"),
        layout: None,
        vertex: RawVertexState {
            module: &module,
            entry_point: Some("vertex"),
            compilation_options: default(),
            buffers: &buffers,
        },
        fragment: Some(RawFragmentState {
            module: &module,
            entry_point: Some("fragment"),
            compilation_options: default(),
            targets: &targets,
        }),
        primitive: PrimitiveState {
            topology: PrimitiveTopology::TriangleStrip,
            ..default()
        },
        depth_stencil: None,
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}
