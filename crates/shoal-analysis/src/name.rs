//! Which block a result is about, under one condition or under all.

use serde::{Serialize, Serializer};
use shoal_votes::{Condition, STIMULUS};

use crate::json;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Name {
    pub block: String,
    pub factor: String,
    /// None when the conditions are pooled.
    #[serde(flatten, serialize_with = "json::condition")]
    pub condition: Option<Condition>,
    /// The study's label for the stimulus that the condition names.
    #[serde(skip)]
    pub stimulus_label: Option<String>,
    /// The answer to a question that these people share, where the result is about them alone.
    #[serde(skip)]
    pub answer: Option<String>,
}

impl Name {
    pub fn is_pooled(&self) -> bool {
        self.condition.is_none()
    }

    pub fn is_of_stimuli(&self) -> bool {
        self.factor == STIMULUS
    }

    pub(crate) fn serialize_condition<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.condition.serialize(out)
    }

    /// The same block under all its conditions.
    pub(crate) fn pooled(&self) -> Self {
        Self {
            block: self.block.clone(),
            factor: self.factor.clone(),
            ..Self::default()
        }
    }

    /// Whether the factor is a flock setting that is measured in world units.
    pub fn is_of_length(&self) -> bool {
        const LENGTHS: [&str; 7] = [
            "separation",
            "cohesion",
            "alignment",
            "wall_margin",
            "start_spacing",
            "predator_distance",
            "predator_strike",
        ];
        LENGTHS
            .iter()
            .any(|key| key.eq_ignore_ascii_case(&self.factor))
    }
}
