//! One level alone; the participant rates it on a labelled scale.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;
use shoal_session::Response;

use super::{BlockRules, Screens, Varies};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["scale"],
    varies: Varies::Levels(1..=30),
    shows_real: false,
    screens,
};

/// The labels under `key`.
pub(in crate::experiment) fn scale_labels(
    table: &Section<'_>,
    key: &str,
) -> Result<Vec<String>, Problem> {
    let scale = table.require(
        key,
        r#"scale = ["Not at all", "Slightly", "Fairly", "Very", "Completely"]"#,
    )?;
    let labels = table.each(key, |label| label.text().map(str::to_owned))?;
    if !(2..=9).contains(&labels.len()) {
        let cause = format!("a scale takes 2 to 9 points, and this has {}", labels.len());
        return Err(scale.problem(
            cause,
            "List one label for each point, lowest first; \"\" leaves a point unlabelled.",
        ));
    }
    Ok(labels)
}

fn screens(block: &Section<'_>, levels: usize) -> Result<Screens, Problem> {
    Ok(Screens {
        levels: (0..levels).map(|level| vec![level]).collect(),
        response: Response::Scale(scale_labels(block, "scale")?),
    })
}
