//! One level beside a recording; the participant says which is real.

use shoal_base::{Problem, Remedy};
use shoal_files::toml_reader::Section;
use shoal_session::Response;
use shoal_view::StimulusSpec;

use super::{BlockRules, Screens, Shown, Varies};
use crate::experiment::keys;
use crate::experiment::stimuli::{self, NamedStimulus};

pub(super) static RULES: BlockRules = BlockRules {
    settings: &["real", "feedback"],
    varies: Varies::Levels(1..=30),
    screens: |_, levels| {
        Ok(Screens {
            shown: (0..levels.len())
                .map(|level| vec![Shown::Real, Shown::Level(level)])
                .collect(),
            response: Response::Panel,
        })
    },
};

/// The recording, or the videos or images, that the levels are to be told from.
#[derive(Clone, Debug)]
pub struct Real {
    pub name: String,
    pub stimulus: StimulusSpec,
    /// Whether the participant is told after each answer.
    pub feedback: bool,
}

pub(in crate::experiment) fn real(
    block: &Section<'_>,
    all: &[NamedStimulus],
) -> Result<Real, Problem> {
    let item = block.require(
        "real",
        "real = \"school\" (the name of a [stimulus.NAME] with `tracks`, `video` or `image`)",
    )?;
    let named @ NamedStimulus { name, .. } = stimuli::find(all, &item)?;
    let Some(stimulus) = named.played() else {
        return Err(item.problem(
            format!("the stimulus `{name}` is not a recording"),
            Remedy::example(
                format!("Give [stimulus.{name}] a file"),
                "tracks = \"tracks/school.csv\"",
            ),
        ));
    };
    Ok(Real {
        name: name.clone(),
        stimulus,
        feedback: keys::FEEDBACK.flag(block)?,
    })
}
