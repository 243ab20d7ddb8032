//! A 3D panel as data: copies of a few meshes, and what the shader needs. The window, `render` and
//! the page all draw this.
//!
//! In a scene x is right, y is up and z is towards the viewer. The middle of the view is the origin,
//! and its width is 1.

mod lens;
mod mesh;
mod shader;
mod sketch;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

pub(crate) use lens::Lens;
pub use mesh::{Mesh, Shape, Vertex};
pub(crate) use shader::Fragment;
pub use shader::SHADER_WGSL;

use crate::Colour;

#[derive(Clone, Debug)]
pub struct Scene {
    pub uniforms: Uniforms,
    /// In the order of [`Shape::ALL`], which is the order of drawing.
    pub instances: [Vec<Instance>; Shape::ALL.len()],
}

/// Where a scene is seen.
#[derive(Clone, Copy, Debug)]
pub enum Surroundings {
    /// Under water, through a panel. `turn` is how far the user has swung the camera round and up, in radians.
    Panel { water: Water, turn: [f32; 2] },
    /// As a tank in a room, with a frame of this colour. The headset gives the viewpoint.
    /// A lid is for one whose top is seen from below.
    Tank { frame: Colour, has_lid: bool },
}

impl Surroundings {
    /// The least and the most that the camera may be swung up: from level to overhead.
    pub const TILTS: [f32; 2] = [
        -lens::ELEVATION,
        std::f32::consts::FRAC_PI_2 - lens::ELEVATION,
    ];

    pub const SCREEN: Self = Self::Panel {
        water: Water::BLUE,
        turn: [0.0; 2],
    };
}

/// A scene's colours, in sRGB from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    /// The haze, looking up and looking down.
    pub(crate) above: Vec3,
    pub(crate) below: Vec3,
    pub(crate) sand: Vec3,
    pub(crate) frame: Vec3,
    /// Multiplies an animal's own colours.
    pub(crate) animal: Vec3,
}

impl Water {
    pub const BLUE: Self = Self {
        above: Vec3::new(0.10, 0.42, 0.55),
        below: Vec3::new(0.02, 0.12, 0.22),
        sand: Vec3::new(0.12, 0.29, 0.34),
        frame: Vec3::new(0.27, 0.52, 0.62),
        animal: Vec3::ONE,
    };

    /// For print.
    pub(crate) const CLEAR: Self = Self {
        above: Vec3::ONE,
        below: Vec3::ONE,
        sand: Vec3::splat(0.88),
        frame: Vec3::splat(0.55),
        animal: Vec3::new(0.22, 0.27, 0.33),
    };
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    /// To clip space, with depths from 0 to 1.
    pub projection: Mat4,
    /// Its w is how far before the middle of the view the haze starts.
    pub eye: Vec4,
    /// Its w is the haze's density.
    pub above: Vec4,
    pub below: Vec4,
    /// Its x and y are where the view lies over the sand.
    pub sand: Vec4,
}

/// How a surface is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Lit,
    Sand,
    /// Unlit, and as opaque as its colour says.
    Plain,
    /// Nothing but haze.
    Water,
}

/// One copy of a mesh, laid out for a GPU.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Where the mesh's x, y and z point, at their size. Each w is one part of a swimmer's sway.
    pub axes: [Vec4; 3],
    /// Its w is the number of its finish.
    pub position: Vec4,
    /// Multiplies the mesh's colours.
    pub tint: Vec4,
}

impl Instance {
    #[inline]
    pub(crate) fn new(position: Vec3, [x, y, z]: [Vec3; 3], finish: Finish, tint: Vec4) -> Self {
        Self {
            axes: [x.extend(0.0), y.extend(0.0), z.extend(0.0)],
            position: position.extend(finish as u8 as f32),
            tint,
        }
    }

    /// Square to the scene, and reaching this far from its middle.
    #[inline]
    pub(crate) fn upright(position: Vec3, reach: Vec3, finish: Finish, tint: Vec4) -> Self {
        Self::new(position, Vec3::AXES.map(|axis| axis * reach), finish, tint)
    }
}

impl Scene {
    pub(crate) fn add(&mut self, shape: Shape, instance: Instance) {
        self.instances[shape as usize].push(instance);
    }
}
