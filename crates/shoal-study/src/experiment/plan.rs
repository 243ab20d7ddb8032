//! `[plan]`: what the researcher commits to before collecting.

use std::ops::RangeInclusive;

use shoal_base::Problem;
use shoal_files::toml_reader::Section;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The smallest difference of interest, as a share.
    pub margin: Option<f64>,
}

impl Plan {
    pub const DEFAULT_MARGIN: f64 = 0.1;
    pub const MARGINS: RangeInclusive<f64> = 0.001..=0.4;

    pub(super) fn read(table: &Section<'_>) -> Result<Self, Problem> {
        table.allow(&["margin"])?;
        Ok(Self {
            margin: table.optional("margin", |item| item.number(Self::MARGINS))?,
        })
    }
}
