//! A trial as one participant meets it. Sessions store these, so they resume and replay unchanged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shoal_sim::{FlockParams, Value};

use crate::experiment::Shape;
use crate::kinds::{Kind, Response};

/// Why a trial is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// To be analysed.
    Trial,
    /// To learn the task.
    Practice,
    /// To see whether the participant is looking.
    Attention,
}

impl Role {
    /// The word in the `role` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trial => "trial",
            Self::Practice => "practice",
            Self::Attention => "attention",
        }
    }
}

/// One trial of one participant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedTrial {
    /// Its place in the session: 0 for an opening practice trial, then 1, 2 ...
    pub index: usize,
    /// Why it is shown.
    pub role: Role,
    /// What it asks.
    pub kind: Kind,
    /// Its block's id.
    pub block: String,
    /// The varied key.
    pub factor: String,
    /// The crossed keys.
    pub condition: String,
    /// Which showing this is, from 1.
    pub repeat: usize,
    /// The question above the panels.
    pub prompt: String,
    /// What the participant selects.
    pub response: Response,
    /// No answer is taken earlier.
    pub min_view_seconds: f64,
    /// Whether a rest is offered first.
    pub rest_before: bool,
    /// Shared by its panels.
    pub seed: u64,
    /// The tick from which the flocks are shown.
    pub start_tick: u64,
    /// How boids are drawn.
    pub shape: Shape,
    /// In screen order.
    pub panels: Vec<PlannedPanel>,
}

/// One flock of a [`PlannedTrial`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedPanel {
    /// The factor's value, as the vote table spells it.
    pub level: String,
    /// Stored as the settings that differ from the model's defaults.
    #[serde(with = "stored_settings")]
    pub flock: FlockParams,
}

impl PlannedTrial {
    /// How many answers there are to select from.
    pub fn selectable(&self) -> usize {
        match &self.response {
            Response::Panel => self.panels.len(),
            Response::Scale(labels) => labels.len(),
        }
    }

    /// The panel that a selection is about.
    pub fn panel_of(&self, selected: usize) -> usize {
        match self.response {
            Response::Panel => selected,
            Response::Scale(_) => 0,
        }
    }

    /// The `options` cell: every level in screen order.
    pub fn options(&self) -> String {
        self.panels
            .iter()
            .map(|panel| panel.level.as_str())
            .collect::<Vec<_>>()
            .join("|")
    }

    /// Each panel's settings, in screen order.
    pub fn flocks(&self) -> Vec<FlockParams> {
        self.panels
            .iter()
            .map(|panel| panel.flock.clone())
            .collect()
    }
}

/// The settings that turn the default flock into this one.
pub(crate) fn settings_of(params: &FlockParams) -> BTreeMap<String, String> {
    params
        .changes()
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value.to_string()))
        .collect()
}

mod stored_settings {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::{BTreeMap, Deserialize, FlockParams, Serialize, Value, settings_of};

    pub(super) fn serialize<S: Serializer>(params: &FlockParams, to: S) -> Result<S::Ok, S::Error> {
        settings_of(params).serialize(to)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<FlockParams, D::Error> {
        let mut params = FlockParams::default();
        for (key, value) in BTreeMap::<String, String>::deserialize(from)? {
            params
                .set(&key, &Value::parse(&value))
                .map_err(D::Error::custom)?;
        }
        Ok(params)
    }
}
