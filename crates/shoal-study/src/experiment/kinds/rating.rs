//! The participant rates each level, on a labelled scale or a slider.

use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::Section;
use shoal_session::Response;

use super::{BlockRules, Screens, Varies, alone_or_together};
use crate::experiment::keys;

const SLIDER_EXAMPLE: &str = r#"slider = ["Not at all real", "Entirely real"]"#;

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["scale", "slider", "together"],
    varies: Varies::Levels(1..=30),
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

fn screens(block: &Section<'_>, levels: &[String]) -> Result<Screens, Problem> {
    let shown = alone_or_together(block, levels.len())?;
    let is_together = shown[0].len() > 1;
    let response = match (block.get(keys::SLIDER.name), block.get(keys::TOGETHER.name)) {
        (Some(slider), _) if block.get(keys::SCALE.name).is_some() => {
            return Err(slider.problem(
                "a rating has a `scale` or a `slider`, and this has both",
                "Remove one of the two.",
            ));
        }
        (Some(slider), _) => {
            let ends = block.each(keys::SLIDER.name, |end| Ok(end.text()?.trim().to_owned()))?;
            let ends = <[String; 2]>::try_from(ends)
                .ok()
                .filter(|ends| !ends.contains(&String::new()));
            let unlabelled = || {
                slider.problem(
                    "a slider takes one label for each of its two ends",
                    Remedy::example("Give the lowest first", SLIDER_EXAMPLE),
                )
            };
            Response::Slider {
                ends: ends.ok_or_else(unlabelled)?,
                is_together,
            }
        }
        (None, Some(together)) if is_together => {
            return Err(together.problem(
                "levels that are shown `together` are each rated on a slider",
                Remedy::example("Use a `slider` in place of `scale`", SLIDER_EXAMPLE),
            ));
        }
        (None, _) => Response::Scale(scale_labels(block, keys::SCALE.name)?),
    };
    Ok(Screens { shown, response })
}
