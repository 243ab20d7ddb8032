//! The world that a stimulus moves in.

use crate::pose::minus;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tank {
    /// Its width and height. The corner is at 0, 0.
    pub size: [f32; 2],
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
    pub(crate) fn centre(&self) -> [f32; 2] {
        self.size.map(|side| 0.5 * side)
    }

    pub(crate) fn has_walls(&self) -> bool {
        matches!(self.edges, Edges::Walls | Edges::Round)
    }

    /// The shortest way from one point to another, which may cross an edge that wraps.
    pub(crate) fn offset(&self, from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
        let offset = minus(to, from);
        match self.edges {
            Edges::Wrap => [0, 1].map(|axis| {
                offset[axis] - self.size[axis] * (offset[axis] / self.size[axis]).round()
            }),
            _ => offset,
        }
    }
}
