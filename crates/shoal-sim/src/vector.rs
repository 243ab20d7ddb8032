//! One vector at a time. In a plane z is 0, which changes no bit of any result.

pub(crate) fn minus(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

/// `from`, moved by `times` the `step`.
pub(crate) fn moved(from: [f32; 3], step: [f32; 3], times: f32) -> [f32; 3] {
    [0, 1, 2].map(|axis| from[axis] + times * step[axis])
}

#[inline]
pub(crate) fn length([x, y, z]: [f32; 3]) -> f32 {
    (x * x + y * y + z * z).sqrt()
}

/// None unless it is longer than `least`.
#[inline]
pub(crate) fn unit(vector: [f32; 3], least: f32) -> Option<[f32; 3]> {
    let length = length(vector);
    (length > least).then(|| vector.map(|part| part / length))
}

pub(crate) fn level([x, y]: [f32; 2]) -> [f32; 3] {
    [x, y, 0.0]
}
