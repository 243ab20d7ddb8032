//! Kinds of trial.

/// What a trial asks of the participant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// Pick one of all the levels.
    Choice,
    /// Rate one level on a labelled scale.
    Rating,
    /// Pick one of two levels.
    Pair,
}

/// How the report treats a kind's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Analysis {
    /// Votes for each level against equal shares.
    GoodnessOfFit,
    /// Each level's ratings, compared within participants.
    Ratings,
    /// Bradley-Terry and Thurstone scales.
    PairedComparison,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Kind; 3] = [Kind::Choice, Kind::Rating, Kind::Pair];

    /// The name in experiment files and in the `kind` column.
    pub fn name(self) -> &'static str {
        ["choice", "rating", "pair"][self as usize]
    }

    /// The kind with that name.
    pub fn from_name(name: &str) -> Option<Kind> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// How the report treats its answers.
    pub fn analysis(self) -> Analysis {
        [
            Analysis::GoodnessOfFit,
            Analysis::Ratings,
            Analysis::PairedComparison,
        ][self as usize]
    }

    /// Whether `options` is part of what identifies one answer.
    pub fn identified_by_options(self) -> bool {
        self != Kind::Choice
    }
}
