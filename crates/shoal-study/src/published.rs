//! The data of the thesis and the essay. These are copies of `results/published/`, since a packaged
//! crate cannot reach outside its folder.

/// A file's name and text.
pub type File = (&'static str, &'static str);

macro_rules! embedded {
    ($name:literal) => {
        ($name, include_str!(concat!("../published/", $name)))
    };
}

pub const THESIS_COUNTS: File = embedded!("thesis-2017.csv");
pub const THESIS_PRINTED: File = embedded!("thesis-2017-printed.csv");
pub const ESSAY_RUNS: File = embedded!("essay-2025.csv");
pub const ESSAY_PRINTED: File = embedded!("essay-2025-printed.csv");

/// The rows below the header of such a file, which has no quotes.
pub fn rows<const N: usize>((_, text): File) -> impl Iterator<Item = [&'static str; N]> {
    text.lines()
        .skip(1)
        .filter_map(|line| line.split(',').collect::<Vec<_>>().try_into().ok())
}
