//! Every level at once; the participant picks one.

use super::{Analysis, Declaration, Response, Screens};
use crate::experiment::Word;

pub(super) static CHOICE: Declaration = Declaration {
    name: "choice",
    settings: &[],
    // One digit key for each panel.
    levels: 2..=9,
    screens: |_, levels| {
        Ok(Screens {
            levels: vec![(0..levels).collect()],
            response: Response::Panel,
        })
    },
    instructions: Word::ChoiceInstructions,
    columns: &[],
    cells: |_, _| Vec::new(),
    identified_by_options: false,
    analysis: Analysis::GoodnessOfFit,
};
