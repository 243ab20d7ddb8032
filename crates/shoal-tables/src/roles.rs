//! Which column plays which part, by its name or by `--column ROLE=NAME`.

use std::str::FromStr;

use shoal_base::problem::suggest;
use shoal_session::columns::{self, BACKGROUND_PREFIX};
use shoal_votes::label::folded;

/// Beside the columns of Shoal's own vote table.
const OTHER_ROLES: [&str; 16] = [
    "first",
    "second",
    "first_chosen",
    "second_chosen",
    "winner",
    "loser",
    "count",
    "level",
    "votes",
    "weight",
    "initial_infected",
    "replicate",
    "time_ms",
    "outcome",
    "boids",
    "format",
];

/// One `ROLE=NAME`. A `*` in the name stands for any text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnRole {
    pub(crate) role: String,
    pub(crate) name: String,
}

impl FromStr for ColumnRole {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('=')
            .filter(|(_, name)| !name.trim().is_empty());
        let (role, name) =
            parts.ok_or("write a role and your column's name, as in participant=Subject")?;
        let role = column_name(role);
        let own = columns::exported(&[]).into_iter().map(|own| own.name());
        let known: Vec<_> = own.chain(OTHER_ROLES).collect();
        if !known.contains(&role.as_str()) && !role.starts_with(BACKGROUND_PREFIX) {
            let is_close = |known: &&str| strsim::jaro_winkler(known, &role) > 0.85;
            let close = known.into_iter().filter(is_close);
            let common = [
                "participant",
                "choice",
                "rating",
                "options",
                "condition",
                "level",
                "votes",
                "first",
                "second",
            ];
            return Err(format!(
                "`{role}` is no role. The role comes first, and then your column's name. {}",
                suggest(&role, close.chain(common))
            ));
        }
        Ok(Self {
            role,
            name: name.trim().to_owned(),
        })
    }
}

impl ColumnRole {
    fn places(&self, cells: &[&str]) -> Vec<usize> {
        let matching = |is_it: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..cells.len()).filter(|&at| is_it(cells[at].trim())))
        };
        let exact = matching(&|cell| cell == self.name);
        if !exact.is_empty() {
            return exact;
        }
        match folded(&self.name).split_once('*') {
            Some((start, end)) => matching(&|cell| {
                // Qualtrics keeps the display order and free text beside a question's answers.
                let is_aside =
                    |rest: &str| rest.split('_').any(|word| word == "do" || word == "text");
                !cell.is_empty()
                    && folded(cell)
                        .strip_prefix(start)
                        .and_then(|rest| rest.strip_suffix(end))
                        .is_some_and(|rest| {
                            !(is_aside(rest) && (cell.contains("_DO") || cell.ends_with("_TEXT")))
                        })
            }),
            None => matching(&|cell| {
                !cell.is_empty() && same_name(&column_name(cell), &column_name(&self.name))
            }),
        }
    }
}

/// A row of cells, taken as a header.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    /// As they are written.
    pub(crate) written: Vec<String>,
    /// As [`column_name`] has them.
    pub(crate) plain: Vec<String>,
    assigned: Vec<(String, usize)>,
    /// Those of the user's roles whose column is not here.
    pub(crate) unmatched: Vec<ColumnRole>,
}

impl Names {
    pub(crate) fn new(cells: &[&str], roles: &[ColumnRole]) -> Self {
        let written = |cell: &&str| cell.trim().trim_start_matches('\u{feff}').to_owned();
        let mut names = Self {
            written: cells.iter().map(written).collect(),
            plain: cells.iter().map(|cell| column_name(cell)).collect(),
            assigned: Vec::new(),
            unmatched: Vec::new(),
        };
        for role in roles {
            let places = role.places(cells);
            if places.is_empty() {
                names.unmatched.push(role.clone());
            }
            for entry in places.into_iter().map(|place| (role.role.clone(), place)) {
                if !names.assigned.contains(&entry) {
                    names.assigned.push(entry);
                }
            }
        }
        names
    }

    /// A column that was given a role no longer plays the one of its name.
    pub(crate) fn places(&self, role: &str) -> Vec<usize> {
        if self.is_assigned(role) {
            let own = self.assigned.iter().filter(|(known, _)| known == role);
            return own.map(|&(_, place)| place).collect();
        }
        let is_free = |place: &usize| self.assigned.iter().all(|(_, taken)| taken != place);
        (0..self.plain.len())
            .filter(|&place| same_name(&self.plain[place], role))
            .filter(is_free)
            .collect()
    }

    pub(crate) fn has(&self, role: &str) -> bool {
        !self.places(role).is_empty()
    }

    pub(crate) fn is_assigned(&self, role: &str) -> bool {
        self.assigned.iter().any(|(known, _)| known == role)
    }

    pub(crate) fn has_assignments(&self) -> bool {
        !self.assigned.is_empty()
    }

    /// Every role that a column may be playing.
    pub(crate) fn roles(&self) -> impl Iterator<Item = &str> {
        (self.assigned.iter().map(|(role, _)| role.as_str()))
            .chain(self.plain.iter().map(String::as_str))
    }

    /// Gives a role to this column alone.
    pub(crate) fn assign(&mut self, role: &str, place: usize) {
        // The others stay taken.
        for (other, _) in self.assigned.iter_mut().filter(|(known, _)| known == role) {
            other.clear();
        }
        self.assigned.push((role.to_owned(), place));
    }

    /// Adds a column for the role.
    pub(crate) fn append(&mut self, role: &str) {
        self.assign(role, self.plain.len());
        self.plain.push(role.to_owned());
        self.written.push(role.to_owned());
    }
}

/// Lower case, with each run of other characters than letters and digits made one `_`.
pub(crate) fn column_name(cell: &str) -> String {
    let lower = folded(cell);
    // A byte-order mark that was read as Windows-1252, and then saved by R or by an editor.
    let lower = lower.trim_start_matches("ï»¿").trim_start_matches("ï..");
    let words = lower.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}

/// `timems`, from `TimeMs`, is `time_ms`.
fn same_name(a: &str, b: &str) -> bool {
    a.bytes()
        .filter(|&byte| byte != b'_')
        .eq(b.bytes().filter(|&byte| byte != b'_'))
}
