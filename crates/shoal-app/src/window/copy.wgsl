// Copies a picture in sRGB over the whole viewport, with one triangle.

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) share: vec2<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let share = 2.0 * vec2(f32(index & 1u), f32(index >> 1u));
    return Corner(vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0), share);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let srgb = textureLoad(picture, vec2<u32>(corner.share * vec2<f32>(textureDimensions(picture))), 0).rgb;
    return vec4(select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045)), 1.0);
}
