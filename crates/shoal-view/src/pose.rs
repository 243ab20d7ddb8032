//! Where one animal is, whatever moves it.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    /// Small, and the same from tick to tick.
    pub(crate) id: u32,
    pub(crate) position: [f32; 2],
    /// Of length 1.
    pub(crate) heading: [f32; 2],
}

pub(crate) fn minus(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

pub(crate) fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

/// `share` of the way from one to the other.
pub(crate) fn between(from: [f32; 2], to: [f32; 2], share: f32) -> [f32; 2] {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

pub(crate) fn unit(vector: [f32; 2]) -> Option<[f32; 2]> {
    let length = length(vector);
    (length > 1e-6).then(|| vector.map(|part| part / length))
}
