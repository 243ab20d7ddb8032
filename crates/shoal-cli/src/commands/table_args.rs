//! The flags that describe someone else's table of answers.

use shoal_sheet::ColumnRole;
use shoal_tables::{People, Reading, Scale, column_role};

use super::sheet_args::{HEADING, SheetArgs};

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub(super) struct TableArgs {
    /// What a column holds, such as participant=Subject or "rating=Q3_*"; may be repeated
    #[arg(long = "column", value_name = "ROLE=NAME", value_parser = column_role)]
    columns: Vec<ColumnRole>,
    /// The options that every choice offered. For pairs, the codes of the two sides. For yes-no answers, the codes for yes and no
    #[arg(long, value_name = "A|B|C", allow_hyphen_values = true)]
    options: Option<String>,
    /// In a table of yes-no answers: the level that is real, to which yes is the right answer
    #[arg(long, value_name = "LEVEL")]
    real: Option<String>,
    /// The rating scale's ends, as in 0..10, or its words from the lowest, as in "No|Maybe|Yes"
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true)]
    scale: Option<Scale>,
    /// How many points the rating scale has. The ratings must show whether it starts at 0 or 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=101), conflicts_with = "scale")]
    scale_points: Option<u64>,
    /// Each file holds one person's answers
    #[arg(long)]
    participant_per_file: bool,
    /// Each row holds a different person's answers
    #[arg(long, conflicts_with = "participant_per_file")]
    participant_per_row: bool,
    /// Each column holds one person's ratings, and each row is a level
    #[arg(long, conflicts_with_all = ["participant_per_file", "participant_per_row"])]
    participant_per_column: bool,
    /// Confirm that a rare or odd level or answer is not a typing error; may be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    keep: Vec<String>,
    #[command(flatten)]
    sheet: SheetArgs,
}

impl TableArgs {
    pub(super) fn reading(self) -> Reading {
        Reading {
            sheet: self.sheet.reading(self.columns),
            options: self.options,
            real: self.real,
            scale: self.scale.or(self.scale_points.map(Scale::Points)),
            people: match () {
                () if self.participant_per_file => People::PerFile,
                () if self.participant_per_row => People::PerRow,
                () if self.participant_per_column => People::PerColumn,
                () => People::InColumn,
            },
            kept: self.keep,
            ..Reading::default()
        }
    }
}
