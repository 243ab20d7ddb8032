// One instanced quad for each sprite. `REACH` and `shape_distance` are put in front of this text.

struct View {
    corner_px: vec2<f32>,
    size_px: vec2<f32>,
    pixels_per_point: f32,
}

@group(0) @binding(0) var<uniform> view: View;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    // In radii, with +x along the heading.
    @location(0) local: vec2<f32>,
    @location(1) @interpolate(flat) colour: vec4<f32>,
    @location(2) @interpolate(flat) shape: u32,
    @location(3) @interpolate(flat) radius_px: f32,
    @location(4) @interpolate(flat) sway: vec4<f32>,
}

fn linear(srgb: vec3<f32>) -> vec3<f32> {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) position: vec2<f32>,
    @location(1) heading: vec2<f32>,
    @location(2) radius: f32,
    @location(3) shape: u32,
    @location(4) colour: vec4<f32>,
    @location(5) sway: vec4<f32>,
) -> Corner {
    // Anything smaller would flicker as it crossed pixels.
    let radius_px = max(radius * view.pixels_per_point, 0.6);
    // Two triangles: corners 0, 1, 2 and 1, 2, 3.
    let corner = index % 3u + index / 3u;
    let unit = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let local = unit * (REACH + 1.0 / radius_px);
    let turned = local.x * heading + local.y * vec2(-heading.y, heading.x);
    let share = (position * view.pixels_per_point + turned * radius_px - view.corner_px) / view.size_px;
    let clip = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
    return Corner(clip, local, vec4(linear(colour.rgb), colour.a), shape, radius_px, sway);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let cover = saturate(0.5 - shape_distance(corner.shape, corner.local, corner.sway) * corner.radius_px);
    return vec4(corner.colour.rgb, corner.colour.a * cover);
}
