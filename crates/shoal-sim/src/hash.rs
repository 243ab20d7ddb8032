//! A fingerprint of state that is the same on every platform.

/// Chains SplitMix64's finaliser. It detects change; it is not cryptographic.
#[derive(Clone, Copy)]
pub(crate) struct Hash(pub(crate) u64);

impl Hash {
    pub(crate) fn with(self, word: u64) -> Self {
        let z = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }

    pub(crate) fn with_vector(self, [x, y]: [f32; 2]) -> Self {
        self.with(u64::from(x.to_bits()) << 32 | u64::from(y.to_bits()))
    }

    /// A position and a motion.
    pub(crate) fn with_pose(self, [[x, y, z], [u, v, w]]: [[f32; 3]; 2], has_depth: bool) -> Self {
        let level = self.with_vector([x, y]).with_vector([u, v]);
        if has_depth {
            level.with_vector([z, w])
        } else {
            level
        }
    }
}

/// One hash for several state hashes, of any models. Their order counts.
pub fn combine_hashes(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(Hash(0), Hash::with).0
}
