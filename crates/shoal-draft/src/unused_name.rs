//! Names for what the editor adds.

use shoal_base::name::fold;

/// `stem`, or else `stem` with the first number that is free.
pub(crate) fn unused(stem: &str, separator: char, taken: &[String]) -> String {
    let mut names = [stem.to_owned()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem}{separator}{number}")));
    names
        .find(|name| taken.iter().all(|other| fold(other) != fold(name)))
        .unwrap_or_default()
}
