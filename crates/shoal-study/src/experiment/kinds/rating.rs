//! One level alone; the participant rates it on a labelled scale.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;

use super::{BlockRules, Screens};
use shoal_session::Response;

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["scale"],
    levels: 1..=30,
    screens,
};

fn screens(block: &Section<'_>, levels: usize) -> Result<Screens, Problem> {
    let scale = block.require(
        "scale",
        r#"scale = ["Not at all", "Slightly", "Fairly", "Very", "Completely"]"#,
    )?;
    let labels = block.each("scale", |label| label.text().map(str::to_owned))?;
    if !(2..=9).contains(&labels.len()) {
        let cause = format!("a scale takes 2 to 9 points, and this has {}", labels.len());
        return Err(scale.problem(
            cause,
            "List one label for each point, lowest first; \"\" leaves a point unlabelled.",
        ));
    }
    Ok(Screens {
        levels: (0..levels).map(|level| vec![level]).collect(),
        response: Response::Scale(labels),
    })
}
