//! Kinds of trial. Each has a file here, and one in each other crate that treats kinds differently.

mod choice;
mod detect;
mod pair;
mod rating;
mod search;

use serde::{Deserialize, Serialize};

use crate::Word;

/// Declares the enum and its list together, so that neither can miss a kind.
macro_rules! kinds {
    ($($kind:ident in $file:ident,)*) => {
        /// What a trial asks of the participant.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Kind {
            #[default]
            $($kind,)*
        }

        impl Kind {
            pub const ALL: [Kind; [$(Kind::$kind),*].len()] = [$(Kind::$kind),*];

            fn declaration(self) -> &'static Declaration {
                match self { $(Kind::$kind => &$file::DECLARATION,)* }
            }
        }
    };
}

kinds! {
    Choice in choice,
    Rating in rating,
    Pair in pair,
    Detect in detect,
    Search in search,
}

struct Declaration {
    name: &'static str,
    instructions: Word,
    identified_by_options: bool,
}

impl Kind {
    /// The name in experiment files and in the `kind` column.
    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    pub fn from_name(name: &str) -> Option<Kind> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// What the participant is told before the first such trial.
    pub fn instructions(self) -> Word {
        self.declaration().instructions
    }

    /// Whether `options` is part of what identifies one answer.
    pub fn identified_by_options(self) -> bool {
        self.declaration().identified_by_options
    }
}
