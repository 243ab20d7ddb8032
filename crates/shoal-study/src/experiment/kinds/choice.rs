//! Every level at once; the participant picks one.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::Response;

use super::{BlockRules, Screens, Varies};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &[],
    // One digit key for each panel.
    varies: Varies::Levels(2..=9),
    shows_real: false,
    screens,
};

pub(super) fn screens(_: &Section<'_>, levels: usize) -> Result<Screens, Problem> {
    Ok(Screens {
        levels: vec![(0..levels).collect()],
        response: Response::Panel,
    })
}
