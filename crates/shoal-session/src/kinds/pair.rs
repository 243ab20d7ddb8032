//! Two levels side by side; the participant picks one.

use super::Declaration;
use crate::Word;

pub(super) static DECLARATION: Declaration = Declaration {
    name: "pair",
    instructions: Word::PairInstructions,
    identified_by_options: true,
};
