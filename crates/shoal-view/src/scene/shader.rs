//! How a scene is lit: once in Rust for the rasteriser, and once in WGSL for the window. The page's
//! `shaders.js` has it in GLSL. Change the three together; tests compare their pictures.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};

use super::{Finish, Instance, Uniforms, Vertex};

const SUN: Vec3 = Vec3::new(-0.3, 0.87, 0.39);

/// What is interpolated across a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    pub(crate) position: Vec3,
    /// Its w is the gloss.
    pub(crate) normal: Vec4,
    pub(crate) colour: Vec4,
}

impl Fragment {
    pub(crate) fn of(vertex: &Vertex, instance: &Instance) -> Self {
        let [x, y, z] = instance.axes;
        let sway = Vec4::new(x.w, y.w, z.w, 0.0);
        let turned = |own: Vec4| (own.x * x + own.y * y + own.z * z).truncate();
        let normal = vertex.normal - Vec4::X * vertex.normal.z * vertex.slope.dot(sway);
        Self {
            position: instance.position.truncate()
                + turned(vertex.position + Vec4::Z * vertex.swing.dot(sway)),
            normal: turned(normal).normalize_or_zero().extend(normal.w),
            colour: vertex.colour * instance.tint,
        }
    }

    /// sRGB from 0 to 1, and alpha.
    pub(crate) fn shade(&self, finish: f32, view: &Uniforms) -> Vec4 {
        let ray = self.position - view.eye.truncate();
        let (way, mut colour) = (ray.normalize(), self.colour.truncate());
        let rise = (1.25 * way.y + 0.85).clamp(0.0, 1.0);
        let water = view.below.lerp(view.above, rise * rise).truncate();
        let is = |other: Finish| finish as u8 == other as u8;
        if is(Finish::Water) {
            return water.extend(1.0);
        } else if is(Finish::Lit) {
            let normal = self.normal.truncate().normalize_or_zero();
            let normal = if normal.dot(way) > 0.0 {
                -normal
            } else {
                normal
            };
            let light =
                0.52 + 0.1 * normal.y + 0.42 * normal.dot(SUN).max(0.0) - 0.28 * normal.dot(way);
            let glint = normal.dot((SUN - way).normalize()).max(0.0).powi(24);
            colour = colour * light + self.normal.w * glint;
        } else if is(Finish::Sand) {
            colour *= ripples(self.position.xz() + Vec2::new(view.sand.x, view.sand.y));
        }
        let clearness = (-view.above.w
            * (ray.length() - view.eye.truncate().length() + view.eye.w).max(0.0))
        .exp();
        water.lerp(colour, clearness).extend(self.colour.w)
    }
}

/// The net of light that waves throw. It stands still, so that nothing but the animals moves.
fn ripples(place: Vec2) -> f32 {
    let sin = |angles: Vec2| angles.map(f32::sin);
    let warped = 44.0 * place + 1.5 * sin(19.0 * place.yx() + 1.3 * sin(11.0 * place));
    let waves = sin(warped).element_sum() + (0.61 * (warped.x - warped.y)).sin();
    0.92 + 0.26 / (1.0 + 5.0 * waves * waves)
}

/// With the entry points `vertex` and `fragment`. The vertex takes locations 0 to 4, and the instance 5 to 9.
pub const SHADER_WGSL: &str = "
struct Uniforms { projection: mat4x4f, eye: vec4f, above: vec4f, below: vec4f, sand: vec4f }
@group(0) @binding(0) var<uniform> view: Uniforms;
const SUN = vec3f(-0.3, 0.87, 0.39);

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec4f,
    @location(2) @interpolate(perspective, centroid) colour: vec4f,
    @location(3) @interpolate(flat) finish: f32,
}

@vertex
fn vertex(
    @location(0) own: vec4f, @location(1) own_normal: vec4f, @location(2) colour: vec4f,
    @location(3) swing: vec4f, @location(4) slope: vec4f,
    @location(5) x: vec4f, @location(6) y: vec4f, @location(7) z: vec4f,
    @location(8) place: vec4f, @location(9) tint: vec4f,
) -> Fragment {
    let sway = vec4(x.w, y.w, z.w, 0.0);
    let axes = mat3x3(x.xyz, y.xyz, z.xyz);
    let position = place.xyz + axes * (own.xyz + vec3(0.0, 0.0, dot(swing, sway)));
    let normal = normalize(axes * (own_normal.xyz - vec3(own_normal.z * dot(slope, sway), 0.0, 0.0)));
    return Fragment(view.projection * vec4(position, 1.0), position, vec4(normal, own_normal.w), colour * tint, place.w);
}

fn ripples(place: vec2f) -> f32 {
    let warped = 44.0 * place + 1.5 * sin(19.0 * place.yx + 1.3 * sin(11.0 * place));
    let waves = sin(warped.x) + sin(warped.y) + sin(0.61 * (warped.x - warped.y));
    return 0.92 + 0.26 / (1.0 + 5.0 * waves * waves);
}

@fragment
fn fragment(at: Fragment) -> @location(0) vec4f {
    let ray = at.position - view.eye.xyz;
    let way = normalize(ray);
    let rise = saturate(1.25 * way.y + 0.85);
    let water = mix(view.below.rgb, view.above.rgb, rise * rise);
    var colour = at.colour.rgb;
    if at.finish == 3.0 {
        return vec4(water, 1.0);
    } else if at.finish == 0.0 {
        let normal = faceForward(normalize(at.normal.xyz), way, at.normal.xyz);
        let light = 0.52 + 0.1 * normal.y + 0.42 * max(dot(normal, SUN), 0.0) - 0.28 * dot(normal, way);
        let glint = pow(max(dot(normal, normalize(SUN - way)), 1e-3), 24.0);
        colour = colour * light + at.normal.w * glint;
    } else if at.finish == 1.0 {
        colour *= ripples(at.position.xz + view.sand.xy);
    }
    let clearness = exp(-view.above.w * max(length(ray) - length(view.eye.xyz) + view.eye.w, 0.0));
    return vec4(mix(water, colour, clearness), at.colour.a);
}
";
