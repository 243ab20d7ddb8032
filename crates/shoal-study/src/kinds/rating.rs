//! One level alone; the participant rates it on a labelled scale.

use shoal_base::Problem;
use shoal_files::toml_reader::Section;

use super::{Analysis, Declaration, Response, Screens};
use crate::experiment::Word;
use crate::export::columns::Column;

pub(super) static RATING: Declaration = Declaration {
    name: "rating",
    settings: &["scale"],
    levels: 1..=30,
    screens,
    instructions: Word::RatingInstructions,
    columns: &[
        Column::number(
            "rating",
            "The point chosen on the scale, from 1; rating trials only",
        ),
        Column::number(
            "scale_points",
            "How many points the scale has; rating trials only",
        ),
    ],
    cells: |trial, selected| vec![(selected + 1).to_string(), trial.selectable().to_string()],
    identified_by_options: true,
    analysis: Analysis::Ratings,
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
