//! One level alone; the participant rates it on a labelled scale.

use super::Declaration;
use crate::Word;

pub(super) static DECLARATION: Declaration = Declaration {
    name: "rating",
    instructions: Word::RatingInstructions,
    identified_by_options: true,
};
