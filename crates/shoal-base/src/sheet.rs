//! A table of text cells, as Shoal writes it.

/// A header and rows of the same width. Numbers use a decimal point; an empty cell has no value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    /// Column names.
    pub header: Vec<String>,
    /// One cell for each column.
    pub rows: Vec<Vec<String>>,
}
