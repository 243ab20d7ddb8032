// One instanced quad for each sprite. `REACH` and `shape_distance` are put in front of this text.

struct Corner {
    @builtin(position) clip: vec4<f32>,
    // In radii, with +x along the heading.
    @location(0) local: vec2<f32>,
    @location(1) @interpolate(flat) colour: vec4<f32>,
    @location(2) @interpolate(flat) shape: u32,
    @location(3) @interpolate(flat) radius_px: f32,
}

fn linear(srgb: vec3<f32>) -> vec3<f32> {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    // The viewport's corner and size in pixels.
    @location(0) viewport: vec4<f32>,
    @location(1) pixels_per_point: f32,
    @location(2) position: vec2<f32>,
    @location(3) heading: vec2<f32>,
    @location(4) radius: f32,
    @location(5) shape: u32,
    @location(6) colour: vec4<f32>,
) -> Corner {
    // Anything smaller would flicker as it crossed pixels.
    let radius_px = max(radius * pixels_per_point, 0.6);
    let unit = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let local = unit * (REACH + 1.0 / radius_px);
    let turned = local.x * heading + local.y * vec2(-heading.y, heading.x);
    let share = (position * pixels_per_point + turned * radius_px - viewport.xy) / viewport.zw;
    let clip = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
    return Corner(clip, local, vec4(linear(colour.rgb), colour.a), shape, radius_px);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let cover = saturate(0.5 - shape_distance(corner.shape, corner.local) * corner.radius_px);
    return vec4(corner.colour.rgb, corner.colour.a * cover);
}
