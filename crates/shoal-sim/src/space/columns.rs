//! Boids stored one array for each quantity.

/// In a plane, the columns of z are empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub(crate) positions: [Vec<f32>; 3],
    /// A heading in the flock and a velocity in the epidemic.
    pub(crate) motions: [Vec<f32>; 3],
    pub(crate) id: Vec<u32>,
}

impl Columns {
    /// Numbered from 0, given each one's position and motion.
    pub(crate) fn new(
        dimensions: usize,
        count: usize,
        mut boid: impl FnMut() -> [[f32; 3]; 2],
    ) -> Self {
        let columns = || [0, 1, 2].map(|axis| vec![0.0; if axis < dimensions { count } else { 0 }]);
        let mut boids = Self {
            positions: columns(),
            motions: columns(),
            id: (0..count as u32).collect(),
        };
        (0..count).for_each(|slot| boids.set(slot, boid()));
        boids
    }

    pub(crate) fn len(&self) -> usize {
        self.id.len()
    }

    pub(crate) fn set(&mut self, slot: usize, [position, motion]: [[f32; 3]; 2]) {
        for (columns, vector) in [(&mut self.positions, position), (&mut self.motions, motion)] {
            for (column, part) in columns
                .iter_mut()
                .zip(vector)
                .filter(|one| !one.0.is_empty())
            {
                column[slot] = part;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn position(&self, slot: usize) -> [f32; 3] {
        vector(&self.positions, slot)
    }

    #[inline(always)]
    pub(crate) fn motion(&self, slot: usize) -> [f32; 3] {
        vector(&self.motions, slot)
    }

    pub(crate) fn slot_of(&self, id: u32) -> Option<usize> {
        self.id.iter().position(|&found| found == id)
    }

    pub(super) fn as_mut(&mut self) -> ColumnsMut<'_> {
        let ([x, y, z], [u, v, w]) = (&mut self.positions, &mut self.motions);
        ColumnsMut {
            numbers: [x, y, u, v, z, w],
            id: &mut self.id,
        }
    }

    /// In the order of [`ColumnsMut::numbers`].
    pub(super) fn numbers(&self) -> [&[f32]; 6] {
        let ([x, y, z], [u, v, w]) = (&self.positions, &self.motions);
        [x, y, u, v, z, w]
    }
}

#[inline(always)]
fn vector([x, y, z]: &[Vec<f32>; 3], slot: usize) -> [f32; 3] {
    [x[slot], y[slot], z.get(slot).copied().unwrap_or(0.0)]
}

/// One thread's share of [`Columns`].
pub(super) struct ColumnsMut<'a> {
    /// Position and motion in the plane, and then in depth.
    pub(super) numbers: [&'a mut [f32]; 6],
    pub(super) id: &'a mut [u32],
}

impl ColumnsMut<'_> {
    pub(super) fn split_at(mut self, slot: usize) -> (Self, Self) {
        let numbers = self
            .numbers
            .each_mut()
            .map(|column| column.split_off_mut(..slot).unwrap_or_default());
        let id = self.id.split_off_mut(..slot).unwrap_or_default();
        (Self { numbers, id }, self)
    }
}
