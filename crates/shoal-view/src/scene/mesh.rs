//! The meshes, each made in code. A fish faces +x, with its back towards +y.

use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::sprite::spine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// 2 long, as a flat swimmer is.
    Fish,
    /// Of radius 1.
    Sphere,
    /// Reaching 1 from its middle.
    Cube,
    /// The same, in x and z.
    Square,
    /// A level disc of radius 1 that fades towards its rim. It is blended, and hides nothing.
    Shadow,
}

/// Every w that is not described is 0.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec4,
    /// Its w is the gloss.
    pub normal: Vec4,
    pub colour: Vec4,
    /// How far each part of the sway moves it along z, and how much each tilts it.
    pub swing: Vec4,
    pub slope: Vec4,
}

/// Its triangles are seen from both sides.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

impl Shape {
    pub const ALL: [Self; 5] = [
        Self::Fish,
        Self::Sphere,
        Self::Cube,
        Self::Square,
        Self::Shadow,
    ];

    pub fn mesh(self) -> Mesh {
        let mut mesh = Mesh::default();
        let square = |x: Vec3, z: Vec3| [x + z, z - x, -x - z, x - z];
        match self {
            Self::Fish => fish(&mut mesh),
            Self::Sphere => mesh.tube(11, 16, |ring, around| {
                let (across, along) = (PI * ring as f32 / 10.0).sin_cos();
                let point = Vec3::new(along, across * around.cos(), across * around.sin());
                vertex(point, point, Vec3::new(0.88, 0.93, 0.97), 0.25)
            }),
            Self::Cube => {
                for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                    let [out, x, z] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
                    let on_face = |corner| vertex(corner + side * out, out, Vec3::ONE, 0.0);
                    mesh.fan(square(x, z).map(on_face));
                }
            }
            Self::Square => mesh.fan(
                square(Vec3::X, Vec3::Z).map(|corner| vertex(corner, Vec3::Y, Vec3::ONE, 0.0)),
            ),
            Self::Shadow => mesh.fan((0..12).map(|corner| {
                let (sin, cos) = (TAU * corner as f32 / 10.0).sin_cos();
                let rim = f32::from(corner > 0);
                Vertex {
                    colour: Vec4::new(1.0, 1.0, 1.0, 1.0 - rim),
                    ..vertex(rim * Vec3::new(cos, 0.0, sin), Vec3::Y, Vec3::ONE, 0.0)
                }
            })),
        }
        mesh
    }
}

fn vertex(position: Vec3, normal: Vec3, colour: Vec3, gloss: f32) -> Vertex {
    Vertex {
        position: position.extend(0.0),
        normal: normal.normalize_or(Vec3::X).extend(gloss),
        colour: colour.extend(1.0),
        ..Vertex::zeroed()
    }
}

impl Mesh {
    /// Triangles from the first corner.
    fn fan(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u16;
        self.vertices.extend(corners);
        self.indices.extend(
            (first + 2..self.vertices.len() as u16).flat_map(|corner| [first, corner - 1, corner]),
        );
    }

    /// Rings one after another, given each vertex by its ring and its angle.
    fn tube(&mut self, rings: u16, sides: u16, at: impl Fn(usize, f32) -> Vertex) {
        let first = self.vertices.len() as u16;
        for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
            self.vertices
                .push(at(ring.into(), TAU * f32::from(side) / f32::from(sides)));
            if ring > 0 {
                let [here, next] =
                    [side, (side + 1) % sides].map(|side| first + ring * sides + side);
                self.indices
                    .extend([here, next, here - sides, next, next - sides, here - sides]);
            }
        }
    }
}

/// From nose to tail: x, half the height, half the width, and the height of the middle.
#[rustfmt::skip]
const BODY: [[f32; 4]; 10] = [
    [0.8, 0.0, 0.0, -0.01], [0.765, 0.055, 0.04, -0.008], [0.66, 0.13, 0.085, 0.0], [0.46, 0.2, 0.125, 0.0],
    [0.2, 0.235, 0.14, -0.005], [-0.08, 0.22, 0.125, -0.005], [-0.36, 0.165, 0.09, 0.0], [-0.62, 0.095, 0.05, 0.0],
    [-0.82, 0.05, 0.02, 0.0], [-0.92, 0.05, 0.0, 0.0],
];

/// The two lobes of the tail, the fin on the back and the one underneath. Each is a fan in x and y.
#[rustfmt::skip]
const FINS: [&[[f32; 2]]; 4] = [
    &[[-0.84, 0.0], [-0.82, 0.05], [-1.0, 0.19], [-1.2, 0.28], [-1.1, 0.11], [-1.02, 0.0]],
    &[[-0.84, 0.0], [-0.82, -0.05], [-1.0, -0.19], [-1.2, -0.28], [-1.1, -0.11], [-1.02, 0.0]],
    &[[-0.08, 0.2], [0.2, 0.22], [0.0, 0.39], [-0.12, 0.3], [-0.3, 0.17]],
    &[[-0.36, -0.15], [-0.2, -0.19], [-0.4, -0.29], [-0.6, -0.09]],
];

/// Dark on the back and silver on the flanks, as a sardine is.
fn fish(mesh: &mut Mesh) {
    let back = Vec3::new(0.22, 0.46, 0.62);
    let (flank, belly) = (Vec3::new(0.84, 0.93, 0.98), Vec3::ONE);
    mesh.tube(BODY.len() as u16, 10, |ring, around| {
        let (sin, cos) = around.sin_cos();
        let point = |ring: usize| {
            let [x, height, width, middle] = BODY[ring.min(BODY.len() - 1)];
            Vec3::new(x, middle + height * cos, width * sin)
        };
        let round = Vec3::new(0.0, -BODY[ring][1] * sin, BODY[ring][2] * cos);
        let normal = round.cross(point(ring.saturating_sub(1)) - point(ring + 1));
        let colour = belly
            .lerp(flank, (cos + 1.0).min(1.0))
            .lerp(back, ((cos - 0.3) / 0.6).clamp(0.0, 1.0));
        vertex(point(ring), normal, colour, 0.7)
    });
    let fin =
        |point: [f32; 3], normal| vertex(point.into(), normal, Vec3::new(0.62, 0.78, 0.84), 0.1);
    for corners in FINS {
        mesh.fan(corners.iter().map(|&[x, y]| fin([x, y, 0.0], Vec3::Z)));
    }
    for side in [-1.0, 1.0] {
        let pectoral = [[0.42, -0.06, 0.12], [0.16, -0.1, 0.26], [0.24, -0.17, 0.17]];
        mesh.fan(pectoral.map(|[x, y, z]| fin([x, y, side * z], Vec3::new(0.0, 1.0, -side))));
        mesh.fan((0..6).map(|corner| {
            let (sin, cos) = (TAU * corner as f32 / 6.0).sin_cos();
            let on_head = Vec3::new(
                0.63 + 0.034 * cos,
                0.03 + 0.034 * sin,
                side * (0.094 - 0.007 * cos - 0.004 * sin),
            );
            vertex(on_head, Vec3::Z, Vec3::new(0.02, 0.04, 0.07), 0.0)
        }));
    }
    // The same wave as runs down a flat swimmer.
    let swing =
        |x: f32| Vec3::from(Vec3::AXES.map(|part| spine(x, part.extend(0.0).into()).0)).extend(0.0);
    for vertex in &mut mesh.vertices {
        let x = vertex.position.x;
        (vertex.swing, vertex.slope) = (swing(x), (swing(x + 0.01) - swing(x - 0.01)) / 0.02);
    }
}
