//! Every level at once; the participant picks one.

use super::{BlockRules, Screens};
use shoal_session::Response;

pub(super) static RULES: BlockRules = BlockRules {
    settings: &[],
    // One digit key for each panel.
    levels: 2..=9,
    screens: |_, levels| {
        Ok(Screens {
            levels: vec![(0..levels).collect()],
            response: Response::Panel,
        })
    },
};
