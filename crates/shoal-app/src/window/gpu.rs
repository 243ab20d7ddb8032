//! What the painters of sprites and of scenes share.

use bevy::prelude::default;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, BindGroupLayout, Buffer, BufferBinding, BufferDescriptor,
    BufferUsages, ColorTargetState, DepthStencilState, IntoBinding, MultisampleState,
    RawFragmentState, RawRenderPipelineDescriptor, RawVertexBufferLayout, RawVertexState,
    RenderPipeline, ShaderModuleDescriptor, ShaderSource,
};
use bevy::render::renderer::RenderDevice;
use egui::PaintCallbackInfo;
use egui::epaint::ViewportInPixels;

pub(super) const SAMPLES: u32 = 4;

pub(super) fn area_in_pixels(info: &PaintCallbackInfo) -> ViewportInPixels {
    // bevy_egui gives a screen size of zero here, which would clamp the viewport away.
    PaintCallbackInfo {
        screen_size_px: [i32::MAX as u32; 2],
        ..*info
    }
    .viewport_in_pixels()
}

/// A buffer for uniforms, and for the instances that follow them.
pub(super) fn buffer(device: &RenderDevice, size: u64) -> Buffer {
    device.create_buffer(&BufferDescriptor {
        label: None,
        size,
        usage: BufferUsages::UNIFORM | BufferUsages::VERTEX | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// The uniforms at the start of such a buffer.
pub(super) fn uniforms(buffer: &Buffer, bytes: u64) -> BufferBinding<'_> {
    BufferBinding {
        buffer,
        offset: 0,
        size: bytes.try_into().ok(),
    }
}

/// Binds the one resource that a pipeline reads.
pub(super) fn bind<'a>(
    device: &RenderDevice,
    pipeline: &RenderPipeline,
    resource: impl IntoBinding<'a>,
) -> BindGroup {
    let layout = BindGroupLayout::from(pipeline.get_bind_group_layout(0));
    device.create_bind_group(None, &layout, &BindGroupEntries::single(resource))
}

/// One that tests depth is multisampled too.
pub(super) fn pipeline(
    device: &RenderDevice,
    source: &str,
    buffers: &[RawVertexBufferLayout<'_>],
    colour: ColorTargetState,
    depth_stencil: Option<DepthStencilState>,
) -> RenderPipeline {
    let module = device.create_and_validate_shader_module(ShaderModuleDescriptor {
        label: None,
        source: ShaderSource::Wgsl(source.into()),
    });
    device.create_render_pipeline(&RawRenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: RawVertexState {
            module: &module,
            entry_point: Some("vertex"),
            compilation_options: default(),
            buffers,
        },
        fragment: Some(RawFragmentState {
            module: &module,
            entry_point: Some("fragment"),
            compilation_options: default(),
            targets: &[Some(colour)],
        }),
        primitive: default(),
        multisample: MultisampleState {
            count: if depth_stencil.is_some() { SAMPLES } else { 1 },
            ..default()
        },
        depth_stencil,
        multiview_mask: None,
        cache: None,
    })
}
