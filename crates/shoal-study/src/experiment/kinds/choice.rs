//! Every level at once; the participant picks one.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::Response;

use super::{BlockRules, MAX_PANELS, Screens, Shown, Varies};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &[],
    varies: Varies::Levels(2..=MAX_PANELS),
    screens,
};

pub(super) fn screens(_: &Section<'_>, levels: &[String]) -> Result<Screens, Problem> {
    Ok(Screens {
        shown: Shown::all_at_once(levels.len()),
        response: Response::Panel,
    })
}
