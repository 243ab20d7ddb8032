//! Panels that differ in several settings at once; the participant picks one.

use super::Declaration;
use crate::Word;

pub(super) static DECLARATION: Declaration = Declaration {
    name: "search",
    instructions: Word::ChoiceInstructions,
    identified_by_options: true,
};
