//! Draws a [`Scene`] as a GPU does: four samples of depth and coverage to a pixel, and one of colour.

use glam::{DMat3, DVec3, Vec3, Vec4, Vec4Swizzles};

use crate::scene::{Fragment, Scene, Shape, Uniforms};

/// From a pixel's middle, where GPUs put them.
const SAMPLES: [[f64; 2]; 4] = [
    [-0.125, -0.375],
    [0.375, -0.125],
    [-0.375, 0.125],
    [0.125, 0.375],
];

/// Row by row from the top.
pub(super) fn draw(scene: &Scene, width: usize, height: usize) -> impl Iterator<Item = [u8; 4]> {
    let mut target = Target {
        size: [width, height],
        view: scene.uniforms,
        depths: vec![[1.0; 4]; width * height],
        colours: vec![[[0; 3]; 4]; width * height],
    };
    let mut corners = Vec::new();
    for (shape, instances) in Shape::ALL.into_iter().zip(&scene.instances) {
        let mesh = shape.mesh();
        for instance in instances {
            corners.clear();
            let corner = |vertex| target.corner(Fragment::of(vertex, instance));
            corners.extend(mesh.vertices.iter().map(corner));
            for triangle in mesh.indices.chunks_exact(3) {
                let triangle = [0, 1, 2].map(|corner| &corners[usize::from(triangle[corner])]);
                target.triangle(triangle, instance.position.w, shape == Shape::Shadow);
            }
        }
    }
    target.colours.into_iter().map(|samples| {
        let mean = |channel: usize| {
            let sum: u16 = samples
                .iter()
                .map(|sample| u16::from(sample[channel]))
                .sum();
            ((sum + 2) / 4) as u8
        };
        [mean(0), mean(1), mean(2), 255]
    })
}

struct Target {
    size: [usize; 2],
    view: Uniforms,
    depths: Vec<[f32; 4]>,
    colours: Vec<[[u8; 3]; 4]>,
}

struct Corner {
    fragment: Fragment,
    /// Its place in pixels times w, and w.
    on_screen: DVec3,
    /// Times w too.
    depth: f64,
}

impl Target {
    fn corner(&self, fragment: Fragment) -> Corner {
        let clip = (self.view.projection * fragment.position.extend(1.0)).as_dvec4();
        let [width, height] = self.size.map(|side| 0.5 * side as f64);
        let (x, y) = ((clip.w + clip.x) * width, (clip.w - clip.y) * height);
        Corner {
            fragment,
            on_screen: DVec3::new(x, y, clip.w),
            depth: clip.z,
        }
    }

    /// Works on undivided coordinates (Olano and Greer, 1997), so a corner may lie behind the eye.
    fn triangle(&mut self, corners: [&Corner; 3], finish: f32, is_blended: bool) {
        let [a, b, c] = corners.map(|corner| corner.on_screen);
        let depths = DVec3::from(corners.map(|corner| corner.depth));
        let (low, high) = match a.z.min(b.z).min(c.z) > 0.0 {
            true => (
                (a / a.z).min(b / b.z).min(c / c.z),
                (a / a.z).max(b / b.z).max(c / c.z),
            ),
            false => (DVec3::ZERO, DVec3::MAX),
        };
        // At a point of the screen, it gives each corner's weight over w.
        let weigh = DMat3::from_cols(a, b, c);
        if depths.max_element() < 0.0 || weigh.determinant().abs() < 1e-12 {
            return;
        }
        let weigh = weigh.inverse();
        let offsets = SAMPLES.map(|[x, y]| weigh * DVec3::new(x, y, 0.0));
        let slack = offsets.into_iter().fold(DVec3::ZERO, DVec3::max);
        for row in low.y as usize..(high.y.ceil() as usize).min(self.size[1]) {
            let start = weigh * DVec3::new(0.5, row as f64 + 0.5, 1.0);
            let (mut left, mut right) = (low.x, high.x);
            for edge in 0..3 {
                let (at, slope) = (start[edge] + slack[edge], weigh.x_axis[edge]);
                if slope > 0.0 {
                    left = left.max(-at / slope);
                } else if slope < 0.0 {
                    right = right.min(1.0 - at / slope);
                }
            }
            for column in left as usize..(right.ceil() as usize).min(self.size[0]) {
                let middle = start + weigh.x_axis * column as f64;
                let pixel = row * self.size[0] + column;
                let mut colour = None;
                for (sample, offset) in offsets.into_iter().enumerate() {
                    let (weights, nearest) = (middle + offset, &mut self.depths[pixel][sample]);
                    let depth = weights.dot(depths) as f32;
                    if weights.min_element() < 0.0 || !(0.0..*nearest).contains(&depth) {
                        continue;
                    }
                    if !is_blended {
                        *nearest = depth;
                    }
                    let is_outside = middle.min_element() < 0.0;
                    let inside = if is_outside { weights } else { middle };
                    let over = *colour.get_or_insert_with(|| {
                        interpolated(corners, inside).shade(finish, &self.view)
                    });
                    let stored = &mut self.colours[pixel][sample];
                    let blend = Vec3::from(stored.map(f32::from))
                        .lerp(255.0 * over.xyz().min(Vec3::ONE), over.w);
                    *stored = (blend + 0.5).to_array().map(|part| part as u8);
                }
            }
        }
    }
}

fn interpolated(corners: [&Corner; 3], weights: DVec3) -> Fragment {
    let [a, b, c] = corners.map(|corner| corner.fragment);
    let shares = (weights / weights.element_sum()).as_vec3();
    let mix = |a: Vec4, b: Vec4, c: Vec4| a * shares.x + b * shares.y + c * shares.z;
    Fragment {
        position: a.position * shares.x + b.position * shares.y + c.position * shares.z,
        normal: mix(a.normal, b.normal, c.normal),
        colour: mix(a.colour, b.colour, c.colour),
    }
}
