//! The kinds of trial, and the facts about each that several crates need.

use serde::{Deserialize, Serialize};

/// Declares the enum, its list and its facts together, so that none can miss a kind.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $facts:tt)*) => {
        /// What a trial asks of the participant.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Kind {
            #[default]
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            pub const ALL: [Kind; [$(Kind::$kind),*].len()] = [$(Kind::$kind),*];

            fn facts(self) -> Facts {
                match self { $(Kind::$kind => Facts $facts,)* }
            }
        }
    };
}

kinds! {
    /// Every level is shown at once, and the participant picks one.
    Choice {
        name: "choice",
        identified_by_options: false,
        draws_its_levels: false,
        asks_which_is_real: false,
    }
    /// One level is shown alone, and the participant rates it.
    Rating {
        name: "rating",
        identified_by_options: true,
        draws_its_levels: false,
        asks_which_is_real: false,
    }
    /// Two levels stand side by side, and the participant picks one.
    Pair {
        name: "pair",
        identified_by_options: true,
        draws_its_levels: false,
        asks_which_is_real: false,
    }
    /// A recording stands beside a simulation, and the participant says which is real.
    Detect {
        name: "detect",
        identified_by_options: true,
        draws_its_levels: false,
        asks_which_is_real: true,
    }
    /// The panels differ in several settings at once, and the participant picks one.
    Search {
        name: "search",
        identified_by_options: true,
        draws_its_levels: true,
        asks_which_is_real: false,
    }
    /// One level is shown alone, and the participant says yes or no.
    YesNo {
        name: "yes-no",
        identified_by_options: true,
        draws_its_levels: false,
        asks_which_is_real: false,
    }
    /// A recording or a simulation is shown alone, and the participant says whether it is real.
    /// Users know it as a yes-no block that has `real`.
    RealOrNot {
        name: "yes-no",
        identified_by_options: true,
        draws_its_levels: false,
        asks_which_is_real: true,
    }
    /// Labelled examples are shown, and nothing is asked.
    Watch {
        name: "watch",
        identified_by_options: true,
        draws_its_levels: false,
        asks_which_is_real: false,
    }
}

struct Facts {
    name: &'static str,
    identified_by_options: bool,
    draws_its_levels: bool,
    asks_which_is_real: bool,
}

impl Kind {
    /// The name in experiment files and in the `kind` column.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// The kinds that a name alone stands for.
    pub fn named() -> impl Iterator<Item = Kind> {
        (Self::ALL.into_iter()).filter(|&kind| kind != Self::RealOrNot)
    }

    pub fn from_name(name: &str) -> Option<Kind> {
        Self::named().find(|kind| kind.name() == name)
    }

    /// What it is in a block, or a row, that does or does not name a level as real.
    pub fn given_real(self, has_real: bool) -> Kind {
        match self == Self::YesNo && has_real {
            true => Self::RealOrNot,
            false => self,
        }
    }

    /// Whether `options` is part of what identifies one answer.
    pub fn identified_by_options(self) -> bool {
        self.facts().identified_by_options
    }

    /// Whether each trial's levels are drawn anew, in the light of earlier people's votes.
    /// Such levels never recur, so their positions cannot be balanced.
    pub fn draws_its_levels(self) -> bool {
        self.facts().draws_its_levels
    }

    /// Whether the participant is to tell a recording from a simulation, so that answers are right or wrong.
    pub fn asks_which_is_real(self) -> bool {
        self.facts().asks_which_is_real
    }
}
