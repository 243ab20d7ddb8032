//! One vector at a time. In a plane z is 0, which changes no bit of any result.

#[inline]
pub(crate) fn minus(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// `from`, moved by `times` the step.
#[inline]
pub(crate) fn moved(from: [f32; 3], [x, y, z]: [f32; 3], times: f32) -> [f32; 3] {
    [
        from[0] + times * x,
        from[1] + times * y,
        from[2] + times * z,
    ]
}

#[inline]
pub(crate) fn length([x, y, z]: [f32; 3]) -> f32 {
    (x * x + y * y + z * z).sqrt()
}

/// None unless it is longer than `least`.
#[inline]
pub(crate) fn unit(vector @ [x, y, z]: [f32; 3], least: f32) -> Option<[f32; 3]> {
    let length = length(vector);
    (length > least).then(|| [x / length, y / length, z / length])
}

pub(crate) fn level([x, y]: [f32; 2]) -> [f32; 3] {
    [x, y, 0.0]
}
