//! The flags that describe someone else's table, of answers or of tracks.

use shoal_base::number::Decimals;
use shoal_sheet::{ColumnRole, Filter, Reading};

use super::model_args;

pub(super) const HEADING: &str = "Describing a file";

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub(super) struct SheetArgs {
    /// Read only the rows with this value, or with != only the others; may be repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    filters: Vec<Filter>,
    /// What stands for no answer or no position, such as -1; may be repeated
    #[arg(long, value_name = "CODE", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// The file's decimal mark, if a number such as 1,234 could be read in two ways
    #[arg(long, value_name = "MARK", value_parser = Decimals::NAMED.map(|(name, _)| name))]
    decimal_mark: Option<String>,
    /// The sheet of a workbook to read, or "*" for all
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl SheetArgs {
    pub(super) fn reading(self, columns: Vec<ColumnRole>) -> Reading {
        Reading {
            columns,
            filters: self.filters,
            missing: self.missing,
            decimals: model_args::named(&Decimals::NAMED, self.decimal_mark.as_deref())
                .unwrap_or_default(),
            sheet: self.sheet,
            is_of_study: false,
        }
    }
}
