//! A recording beside a simulation; the participant says which is real.

use super::Declaration;
use crate::Word;

pub(super) static DECLARATION: Declaration = Declaration {
    name: "detect",
    instructions: Word::DetectInstructions,
    identified_by_options: true,
};
