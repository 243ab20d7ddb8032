//! The recording that a block's models are matched to.

use shoal_sim::Value;
use shoal_view::{Footage, Matching, StimulusSpec};

use super::stimuli::NamedStimulus;

/// The recording that the other stimuli of a block are compared with.
#[derive(Clone, Debug)]
pub struct Reference {
    pub name: String,
    pub footage: Footage,
    is_of_detect: bool,
}

impl Reference {
    /// The `real` of a detect block. Otherwise the first of the `levels` that shows real animals, or
    /// else simulated ones.
    pub(super) fn find<'a>(
        real: Option<&str>,
        levels: impl Iterator<Item = &'a Value>,
        stimuli: &[NamedStimulus],
    ) -> Option<Self> {
        let named = |name: &str| {
            let stimulus = stimuli.iter().find(|stimulus| stimulus.name == name)?;
            Some(Self {
                name: name.to_owned(),
                footage: stimulus.recording.as_ref()?.footage.clone(),
                is_of_detect: real == Some(name),
            })
        };
        let recordings = levels.filter_map(|level| named(&level.to_string()));
        real.and_then(named)
            .or_else(|| recordings.min_by_key(|reference| reference.footage.is_simulated))
    }

    /// Whether a level is made to pass for it. `own` is the level's recording, if it is one.
    pub(super) fn is_passed_for_by(&self, own: Option<&Footage>, matching: Matching) -> bool {
        let is_simulation = own.is_none_or(|own| own.is_simulated && !self.footage.is_simulated);
        self.is_of_detect || is_simulation && matching == Matching::Full
    }

    pub fn stimulus(&self) -> StimulusSpec {
        self.footage.clone().into()
    }
}
