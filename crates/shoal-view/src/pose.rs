//! Where one animal is, whatever moves it.

use glam::Vec3;

/// z points down into the water, and is 0 in a plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    /// Small, and the same from tick to tick.
    pub(crate) id: u32,
    pub(crate) position: Vec3,
    /// Of length 1.
    pub(crate) heading: Vec3,
}

impl Pose {
    #[inline]
    pub(crate) fn new(id: u32, [position, heading]: [[f32; 3]; 2]) -> Self {
        Self {
            id,
            position: position.into(),
            heading: heading.into(),
        }
    }
}

/// `share` of the way from one to the other. Replays depend on this very arithmetic, so it is not glam's.
pub(crate) fn between(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + share * (to - from)
}

pub(crate) fn unit(vector: Vec3) -> Option<Vec3> {
    let length = vector.length();
    (length > 1e-6).then(|| vector / length)
}

/// Three shares from 0 up to 1, which follow from `words` alone.
pub(crate) fn random_shares(words: impl IntoIterator<Item = u64>) -> Vec3 {
    let bits = shoal_sim::combine_hashes(words);
    Vec3::from([0, 16, 32].map(|shift| (bits >> shift & 0xffff) as f32 / 65_536.0))
}

/// Level, and a quarter circle on from +x towards +y.
pub(crate) fn sideways(heading: Vec3) -> Vec3 {
    Vec3::new(-heading.y, heading.x, 0.0)
}
