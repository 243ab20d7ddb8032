//! The world that a stimulus moves in.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tank {
    /// Its width and height. The corner is at 0, 0.
    pub size: [f32; 2],
    /// 0 for a plane.
    pub depth: f32,
    pub edges: Edges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    Walls,
    /// The largest circle that fits.
    Round,
    Wrap,
    Open,
}

impl Edges {
    pub(crate) const ALL: [Self; 4] = [Self::Walls, Self::Round, Self::Wrap, Self::Open];

    /// The value of the setting `edges`.
    pub fn name(self) -> &'static str {
        ["walls", "round", "wrap", "open"][self as usize]
    }
}

impl Tank {
    /// Recordings whose sides differ by a smaller share are taken to be from one tank.
    pub const TOLERANCE: f32 = 0.1;

    pub fn has_depth(&self) -> bool {
        self.depth > 0.0
    }

    /// Whether it has the same edges as `other`, and no side differs by more than `share`.
    pub fn is_like(&self, other: &Self, share: f32) -> bool {
        let difference = (self.sides() - other.sides()).abs();
        self.edges == other.edges && difference.cmple(share * other.sides()).all()
    }

    pub(crate) fn sides(&self) -> Vec3 {
        Vec3::new(self.size[0], self.size[1], self.depth)
    }

    pub(crate) fn centre(&self) -> Vec3 {
        0.5 * self.sides()
    }

    pub fn has_walls(&self) -> bool {
        matches!(self.edges, Edges::Walls | Edges::Round)
    }

    /// The nearest point that is `clearance` from the walls, along each axis.
    pub(crate) fn confine(&self, point: Vec3, clearance: Vec3) -> Vec3 {
        let offset = point - self.centre();
        let reach = (self.centre() - clearance).max(Vec3::ZERO);
        let inside = offset.clamp(-reach, reach);
        self.centre()
            + match self.edges {
                Edges::Walls => inside,
                Edges::Round => {
                    let level = offset.truncate();
                    let share = reach.x.min(reach.y) / level.length().max(1e-6);
                    (level * share.min(1.0)).extend(inside.z)
                }
                Edges::Wrap | Edges::Open => offset,
            }
    }

    /// The shortest way from one point to another, which may cross an edge that wraps.
    pub(crate) fn offset(&self, from: Vec3, to: Vec3) -> Vec3 {
        let (offset, sides) = (to - from, self.sides().max(Vec3::splat(1e-20)));
        match self.edges {
            Edges::Wrap => offset - sides * (offset / sides).round(),
            _ => offset,
        }
    }
}
