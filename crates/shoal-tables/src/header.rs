//! Finding a table's columns, however they are spelt.

use shoal_base::problem::Part;
use shoal_base::{Cause, Place, Problem, Remedy};
use shoal_votes::number::Decimals;

use super::roles::Names;

/// The tables that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub(crate) fn rows_hold(self) -> &'static str {
        if self == Self::Runs { "runs" } else { "votes" }
    }

    /// The table that has these columns. `has_options` when the user has listed them.
    pub(crate) fn of(names: &Names, has_options: bool) -> Option<Self> {
        let any = |roles: &[&str]| roles.iter().any(|role| names.has(role));
        let all = |roles: &[&str]| roles.iter().all(|role| names.has(role));
        let is_other = all(&["winner", "loser"])
            || all(&["first", "second"])
                && any(&["first_chosen", "second_chosen", "choice", "winner"])
            || all(&["participant", "rating"]) && any(&["level", "options"])
            || names.has("choice") && has_options
            || names.is_assigned("choice")
            || names.is_assigned("rating");
        let is_complete = |layout: &Self| all(layout.required());
        match Self::NATIVE.into_iter().find(is_complete) {
            _ if !names.unmatched.is_empty() => None,
            Some(Self::Votes) if names.has_assignments() => Some(Self::OtherVotes),
            None if is_other => Some(Self::OtherVotes),
            None if all(&["level", "count"]) => Some(Self::Counts),
            found => found,
        }
    }
}

/// One input's columns.
#[derive(Clone)]
pub(crate) struct Header {
    /// The input's name in messages.
    pub(crate) source: String,
    pub(crate) row: usize,
    pub(crate) layout: Layout,
    pub(crate) names: Names,
    pub(crate) decimals: Decimals,
}

/// A column's place in the header, if the table has it.
pub(crate) type Column = Option<usize>;

impl Header {
    /// A row of its table.
    pub(crate) fn place_of(&self, row: usize) -> Place {
        Place::file(&self.source).at(Part::Row(row))
    }

    pub(crate) fn problem(&self, cause: impl Into<Cause>, next_step: impl Into<Remedy>) -> Problem {
        Problem::new(self.place_of(self.row), cause, next_step)
    }

    pub(crate) fn column(&self, wanted: &str) -> Result<Column, Problem> {
        let places = self.names.places(wanted);
        if let [first, second, ..] = places[..] {
            let (first, second) = (first + 1, second + 1);
            let cause = format!("columns {first} and {second} are both called `{wanted}`");
            return Err(self.problem(cause, "Remove or rename one of them."));
        }
        Ok(places.first().copied())
    }

    /// What to call the factor of a table that has no column for it: the user's name for `roles`.
    pub(crate) fn default_factor(&self, roles: &[&str]) -> String {
        let role = roles.iter().find(|role| self.names.is_assigned(role));
        let place = role.and_then(|role| self.names.places(role).first().copied());
        place.map_or("stimulus".into(), |place| {
            self.names.written[place].chars().take(100).collect()
        })
    }

    /// Like [`column`](Self::column), for one whose absence would quietly change the result.
    pub(crate) fn unmistaken_column(&self, wanted: &str) -> Result<Column, Problem> {
        let found = self.column(wanted)?;
        let is_slip =
            |name: &&String| name.len() < 40 && strsim::damerau_levenshtein(name, wanted) == 1;
        match (found, self.names.plain.iter().find(is_slip)) {
            (None, Some(name)) if self.names.has(name) => Err(self.problem(
                format!("the column `{name}` looks like `{wanted}`"),
                format!(
                    "Rename it to `{wanted}`, or to something else if it means something else."
                ),
            )),
            _ => Ok(found),
        }
    }
}
