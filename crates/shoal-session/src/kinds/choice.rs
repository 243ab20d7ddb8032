//! Every level at once; the participant picks one.

use super::Declaration;
use crate::Word;

pub(super) static DECLARATION: Declaration = Declaration {
    name: "choice",
    instructions: Word::ChoiceInstructions,
    identified_by_options: false,
};
