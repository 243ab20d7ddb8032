//! Every level at once; the participant picks one.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::Response;

use super::{BlockRules, Screens};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &[],
    // One digit key for each panel.
    levels: 2..=9,
    screens,
};

pub(super) fn screens(_: &Section<'_>, levels: usize) -> Result<Screens, Problem> {
    Ok(Screens {
        levels: vec![(0..levels).collect()],
        response: Response::Panel,
    })
}
