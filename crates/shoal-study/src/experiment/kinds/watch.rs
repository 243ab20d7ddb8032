//! Labelled examples, with nothing to answer.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::Response;

use super::{BlockRules, Screens, Varies, alone_or_together};
use crate::experiment::keys;

/// More would not fit under a panel.
const MAX_CAPTION_CHARACTERS: usize = 80;

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["captions", "together"],
    varies: Varies::Levels(1..=30),
    screens,
};

/// The response has a caption for each level, of which a trial keeps its own.
fn screens(block: &Section<'_>, levels: &[String]) -> Result<Screens, Problem> {
    let captions = block.optional(keys::CAPTIONS.name, |item| {
        let texts = item.list()?.into_iter().map(|text| Ok(text.text()?.trim().to_owned()));
        let captions = texts.collect::<Result<Vec<_>, Problem>>()?;
        let fits = |text: &String| (1..=MAX_CAPTION_CHARACTERS).contains(&text.chars().count());
        if captions.len() != levels.len() || !captions.iter().all(fits) {
            return Err(item.problem(
                format!("each of the {} levels needs a caption of 1 to {MAX_CAPTION_CHARACTERS} characters", levels.len()),
                "List one for each level, in the order of the levels.",
            ));
        }
        Ok(captions)
    })?;
    Ok(Screens {
        shown: alone_or_together(block, levels.len())?,
        response: Response::Captions(captions.unwrap_or_else(|| levels.to_vec())),
    })
}
