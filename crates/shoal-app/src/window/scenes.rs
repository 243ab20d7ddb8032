//! Draws each 3D panel into a multisampled picture of its own, and then copies that in egui's paint order.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::prelude::*;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{
    BindGroup, BlendState, Buffer, BufferInitDescriptor, BufferUsages, ColorTargetState,
    ColorWrites, CompareFunction, DepthStencilState, Extent3d, IndexFormat, LoadOp, Operations,
    RawVertexBufferLayout, RenderPassColorAttachment, RenderPassDepthStencilAttachment,
    RenderPassDescriptor, RenderPipeline, StoreOp, TextureDescriptor, TextureDimension,
    TextureFormat, TextureUsages, TextureView, VertexAttribute, VertexFormat, VertexStepMode,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::sync_world::RenderEntity;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_egui::render::{EguiBevyPaintCallback, EguiBevyPaintCallbackImpl, EguiPipelineKey};
use bytemuck::Zeroable;
use egui::PaintCallbackInfo;
use shoal_view::scene::{Instance, SHADER_WGSL, Scene, Shape, Uniforms, Vertex};

use super::gpu::{self, SAMPLES, area_in_pixels, pipeline};

/// It holds sRGB as it is, so that samples are averaged as in a browser.
const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth24Plus;

const UNIFORM_BYTES: u64 = size_of::<Uniforms>() as u64;

pub(super) fn plugin(app: &mut App) {
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        let rewind = |painter: Option<ResMut<Painter>>| {
            painter.into_iter().for_each(|mut painter| painter.used = 0)
        };
        render.add_systems(Render, rewind.in_set(RenderSystems::Cleanup));
    }
}

/// Fills `frame`, which is in points.
pub(crate) fn paint_scene(painter: &egui::Painter, frame: egui::Rect, scene: Scene) {
    let target = AtomicUsize::new(0);
    let panel = Panel { scene, target };
    painter.add(EguiBevyPaintCallback::new_paint_callback(frame, panel));
}

/// Draws a scene too small to see, so that the pipelines are compiled long before the first trial.
pub(super) fn warm_up(context: &egui::Context) {
    let scene = Scene {
        uniforms: Zeroable::zeroed(),
        instances: Shape::ALL.map(|_| vec![Zeroable::zeroed()]),
    };
    let speck = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1.0));
    let painter = context.layer_painter(egui::LayerId::background());
    paint_scene(&painter, speck, scene);
}

/// Kept from frame to frame.
#[derive(Resource)]
struct Painter {
    solid: RenderPipeline,
    blended: RenderPipeline,
    copy: RenderPipeline,
    /// That of the window, which the copy is made for.
    format: TextureFormat,
    /// The vertices, the indices and how many those are.
    meshes: [(Buffer, Buffer, u32); Shape::ALL.len()],
    targets: Vec<Target>,
    /// How many of the targets this frame has filled.
    used: usize,
}

struct Target {
    size: [u32; 2],
    samples: TextureView,
    depths: TextureView,
    picture: TextureView,
    /// The uniforms, and then the instances.
    buffer: Buffer,
    /// For the solid pipeline, the blended one and the copy.
    bindings: [BindGroup; 3],
}

struct Panel {
    scene: Scene,
    /// Which one `update` filled for `render`.
    target: AtomicUsize,
}

impl EguiBevyPaintCallbackImpl for Panel {
    fn update(
        &self,
        info: PaintCallbackInfo,
        _: RenderEntity,
        key: EguiPipelineKey,
        world: &mut World,
    ) {
        let device = world.resource::<RenderDevice>().clone();
        let queue = world.resource::<RenderQueue>().clone();
        let kept = world.get_resource::<Painter>();
        if kept.is_none_or(|painter| painter.format != key.target_format) {
            world.insert_resource(Painter::new(&device, key.target_format));
        }
        let (mut painter, area) = (world.resource_mut::<Painter>(), area_in_pixels(&info));
        let (index, instances) = (painter.used, self.scene.instances.concat());
        let size = [area.width_px, area.height_px].map(|side| side.max(1) as u32);
        let needed = UNIFORM_BYTES + size_of_val(&instances[..]) as u64;
        let kept = painter.targets.get(index);
        if kept.is_none_or(|target| target.size != size || target.buffer.size() < needed) {
            let target = painter.target(&device, size, (2 * needed).next_power_of_two());
            match painter.targets.get_mut(index) {
                Some(old) => *old = target,
                None => painter.targets.push(target),
            }
        }
        let target = &painter.targets[index];
        queue.write_buffer(&target.buffer, 0, bytemuck::bytes_of(&self.scene.uniforms));
        let instances = bytemuck::cast_slice(&instances);
        queue.write_buffer(&target.buffer, UNIFORM_BYTES, instances);
        painter.draw(&self.scene, target, &device, &queue);
        self.target.store(index, Ordering::Relaxed);
        painter.used += 1;
    }

    fn render<'pass>(
        &self,
        _: PaintCallbackInfo,
        pass: &mut TrackedRenderPass<'pass>,
        _: RenderEntity,
        _: EguiPipelineKey,
        world: &'pass World,
    ) {
        let painter = world.resource::<Painter>();
        let target = &painter.targets[self.target.load(Ordering::Relaxed)];
        pass.set_render_pipeline(&painter.copy);
        pass.set_bind_group(0, &target.bindings[2], &[]);
        pass.draw(0..3, 0..1);
    }
}

impl Painter {
    fn new(device: &RenderDevice, format: TextureFormat) -> Self {
        let buffer = |usage, contents: &[u8]| {
            device.create_buffer_with_data(&BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        Self {
            solid: scene_pipeline(device, false),
            blended: scene_pipeline(device, true),
            copy: pipeline(device, include_str!("copy.wgsl"), &[], format.into(), None),
            format,
            meshes: Shape::ALL.map(Shape::mesh).map(|mesh| {
                (
                    buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&mesh.vertices)),
                    buffer(BufferUsages::INDEX, bytemuck::cast_slice(&mesh.indices)),
                    mesh.indices.len() as u32,
                )
            }),
            targets: Vec::new(),
            used: 0,
        }
    }

    fn target(&self, device: &RenderDevice, size: [u32; 2], bytes: u64) -> Target {
        let [width, height] = size;
        let texture = |format, sample_count, usage| {
            let descriptor = TextureDescriptor {
                label: None,
                size: Extent3d {
                    width,
                    height,
                    depth_or_array_layers: 1,
                },
                mip_level_count: 1,
                sample_count,
                dimension: TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&default())
        };
        let picture = texture(COLOUR, 1, TextureUsages::TEXTURE_BINDING);
        let buffer = gpu::buffer(device, bytes);
        let uniforms = || gpu::uniforms(&buffer, UNIFORM_BYTES);
        Target {
            bindings: [
                gpu::bind(device, &self.solid, uniforms()),
                gpu::bind(device, &self.blended, uniforms()),
                gpu::bind(device, &self.copy, &picture),
            ],
            size,
            samples: texture(COLOUR, SAMPLES, TextureUsages::empty()),
            depths: texture(DEPTH, SAMPLES, TextureUsages::empty()),
            picture,
            buffer,
        }
    }

    fn draw(&self, scene: &Scene, target: &Target, device: &RenderDevice, queue: &RenderQueue) {
        let mut encoder = device.create_command_encoder(&default());
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view: &target.samples,
                depth_slice: None,
                resolve_target: Some(&target.picture),
                ops: Operations {
                    load: LoadOp::Clear(default()),
                    store: StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: &target.depths,
                depth_ops: Some(Operations {
                    load: LoadOp::Clear(1.0),
                    store: StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..default()
        });
        let mut start = UNIFORM_BYTES;
        let batches = Shape::ALL.into_iter().zip(&scene.instances);
        for (shape, instances) in batches.filter(|(_, instances)| !instances.is_empty()) {
            let (vertices, indices, count) = &self.meshes[shape as usize];
            let (pipeline, binding) = match shape == Shape::Shadow {
                true => (&self.blended, &target.bindings[1]),
                false => (&self.solid, &target.bindings[0]),
            };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &**binding, &[]);
            pass.set_vertex_buffer(0, *vertices.slice(..));
            pass.set_vertex_buffer(1, *target.buffer.slice(start..));
            pass.set_index_buffer(*indices.slice(..), IndexFormat::Uint16);
            pass.draw_indexed(0..*count, 0, 0..instances.len() as u32);
            start += size_of_val(&instances[..]) as u64;
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}

fn scene_pipeline(device: &RenderDevice, is_blended: bool) -> RenderPipeline {
    // A vertex and an instance are five vectors each.
    let attributes = [0, 5].map(|first| {
        [0, 1, 2, 3, 4].map(|index| VertexAttribute {
            format: VertexFormat::Float32x4,
            offset: 16 * u64::from(index),
            shader_location: first + index,
        })
    });
    let buffers = [
        RawVertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &attributes[0],
        },
        RawVertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &attributes[1],
        },
    ];
    let colour = ColorTargetState {
        format: COLOUR,
        blend: is_blended.then_some(BlendState::ALPHA_BLENDING),
        write_mask: ColorWrites::ALL,
    };
    let depth = DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(!is_blended),
        depth_compare: Some(CompareFunction::Less),
        stencil: default(),
        bias: default(),
    };
    pipeline(device, SHADER_WGSL, &buffers, colour, Some(depth))
}
