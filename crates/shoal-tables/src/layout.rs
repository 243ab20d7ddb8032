//! Which table a header starts.

use shoal_session::columns::{self, BACKGROUND_PREFIX};
use shoal_sheet::{ColumnRole, Header};

use crate::reading::{People, Reading};

/// The roles whose columns hold what someone answered.
pub(crate) const ANSWERS: &str = "choice rating winner first_chosen second_chosen preference";
/// The roles whose columns name levels.
pub(crate) const LEVELS: &str = "level options first second winner loser";
/// What a row or a column is called that adds up the others.
pub(crate) const SUMS: &str = "total totals sum grand_total subtotal";

/// Reads one `--column ROLE=NAME`.
pub fn column_role(text: &str) -> Result<ColumnRole, String> {
    let own = columns::exported(&[]).into_iter().map(|own| own.name());
    let others = "tie count votes weight initial_infected replicate time_ms outcome boids format";
    let roles = [ANSWERS, LEVELS, others, BACKGROUND_PREFIX].map(|roles| roles.split(' '));
    let roles = Vec::from_iter(own.chain(roles.into_iter().flatten()));
    let common = "participant choice rating options condition level votes first second";
    ColumnRole::parse(text, &roles, &Vec::from_iter(common.split(' ')))
}

/// In the order in which a workbook's sheets are preferred, since counts are most likely a summary of votes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layout {
    Votes,
    /// Votes in another arrangement than Shoal's.
    OtherVotes,
    Counts,
    Runs,
}

impl Layout {
    pub(crate) const NATIVE: [Layout; 3] = [Layout::Votes, Layout::Counts, Layout::Runs];

    pub(crate) fn required(self) -> &'static [&'static str] {
        match self {
            Self::Votes | Self::OtherVotes => &["participant", "options", "choice"],
            Self::Counts => &["level", "votes"],
            Self::Runs => &["initial_infected", "separation", "replicate", "time_ms"],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Votes | Self::OtherVotes => "vote table",
            Self::Counts => "count table",
            Self::Runs => "run table",
        }
    }

    pub(crate) fn of(header: &Header, reading: &Reading) -> Option<Self> {
        let any = |roles: &[&str]| roles.iter().any(|role| header.has(role));
        let all = |roles: &[&str]| roles.iter().all(|role| header.has(role));
        let has_people = reading.people != People::InColumn;
        let is_other = all(&["winner", "loser"])
            || all(&["first", "second"])
                && any(&[
                    "first_chosen",
                    "second_chosen",
                    "choice",
                    "winner",
                    "preference",
                ])
            || all(&["options", "preference"]) && (has_people || header.has("participant"))
            || header.has("answer")
                && !any(&["choice", "rating"])
                && any(&["level", "options"])
                && (has_people || header.has("participant"))
            || header.is_assigned("answer")
            || header.has("rating")
                && (has_people || header.has("participant"))
                && any(&["level", "options"])
            || header.has("choice")
                && (reading.options.is_some() || has_people && header.has("options"))
            || header.is_assigned("choice")
            || header.is_assigned("rating");
        match Self::NATIVE
            .into_iter()
            .find(|layout| all(layout.required()))
        {
            _ if header.unmatched.is_some() => None,
            Some(Self::Votes) if header.has_assignments() || has_people => Some(Self::OtherVotes),
            Some(Self::Counts) if header.has("rating") => Some(Self::OtherVotes),
            None if is_other => Some(Self::OtherVotes),
            None if all(&["level", "count"]) => Some(if header.has("rating") {
                Self::OtherVotes
            } else {
                Self::Counts
            }),
            found => found,
        }
    }
}

/// What to call the factor of a table that has no column for it: the user's name for `roles`.
pub(crate) fn default_factor(header: &Header, roles: &[&str]) -> String {
    let role = roles.iter().find(|role| header.is_assigned(role));
    let place = role.and_then(|role| header.places(role).first().copied());
    place.map_or("stimulus".into(), |place| {
        header.written[place].chars().take(100).collect()
    })
}
