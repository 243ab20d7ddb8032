//! Boids stored one array for each quantity.

/// `motion` is a heading in the flock and a velocity in the epidemic.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub(crate) x: Vec<f32>,
    pub(crate) y: Vec<f32>,
    pub(crate) motion_x: Vec<f32>,
    pub(crate) motion_y: Vec<f32>,
    pub(crate) id: Vec<u32>,
}

impl Columns {
    pub(crate) fn with_capacity(boids: usize) -> Self {
        let column = || Vec::with_capacity(boids);
        Self {
            x: column(),
            y: column(),
            motion_x: column(),
            motion_y: column(),
            id: Vec::with_capacity(boids),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.id.len()
    }

    pub(crate) fn push(&mut self, id: u32, [x, y]: [f32; 2], motion: [f32; 2]) {
        self.x.push(x);
        self.y.push(y);
        self.motion_x.push(motion[0]);
        self.motion_y.push(motion[1]);
        self.id.push(id);
    }

    #[inline(always)]
    pub(crate) fn position(&self, slot: usize) -> [f32; 2] {
        [self.x[slot], self.y[slot]]
    }

    #[inline(always)]
    pub(crate) fn motion(&self, slot: usize) -> [f32; 2] {
        [self.motion_x[slot], self.motion_y[slot]]
    }

    pub(crate) fn slot_of(&self, id: u32) -> Option<usize> {
        self.id.iter().position(|&found| found == id)
    }

    pub(super) fn as_mut(&mut self) -> ColumnsMut<'_> {
        ColumnsMut {
            numbers: [
                &mut self.x,
                &mut self.y,
                &mut self.motion_x,
                &mut self.motion_y,
            ],
            id: &mut self.id,
        }
    }
}

/// One thread's share of [`Columns`].
pub(super) struct ColumnsMut<'a> {
    /// Position, then motion.
    pub(super) numbers: [&'a mut [f32]; 4],
    pub(super) id: &'a mut [u32],
}

impl ColumnsMut<'_> {
    pub(super) fn split_at(self, slot: usize) -> (Self, Self) {
        let [a, b, c, d] = self.numbers.map(|column| column.split_at_mut(slot));
        let id = self.id.split_at_mut(slot);
        (
            Self {
                numbers: [a.0, b.0, c.0, d.0],
                id: id.0,
            },
            Self {
                numbers: [a.1, b.1, c.1, d.1],
                id: id.1,
            },
        )
    }
}
