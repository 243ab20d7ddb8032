//! What a panel shows, as data. It is stored with each session, and enters the design's fingerprint.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shoal_base::Problem;
use shoal_sim::{FlockParams, ParamError, Setting, Value};

/// A model with its version and settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredSpec", try_from = "StoredSpec")]
pub struct StimulusSpec {
    pub(crate) model: Model,
    version: u32,
}

/// Each motion model, with its settings.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Model {
    Boids(FlockParams),
}

impl Model {
    /// Each at its defaults. The first is what a study shows unless it names another.
    fn all() -> [Self; 1] {
        [Self::Boids(FlockParams::default())]
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Boids(_) => "boids",
        }
    }

    /// Rises whenever the same settings and seed would give other motion.
    fn current_version(&self) -> u32 {
        match self {
            Self::Boids(_) => shoal_sim::MODEL_VERSION,
        }
    }
}

impl Default for StimulusSpec {
    fn default() -> Self {
        FlockParams::default().into()
    }
}

impl From<FlockParams> for StimulusSpec {
    fn from(params: FlockParams) -> Self {
        Self::current(Model::Boids(params))
    }
}

impl StimulusSpec {
    fn current(model: Model) -> Self {
        Self {
            version: model.current_version(),
            model,
        }
    }

    /// Every model, at its defaults.
    pub fn models() -> impl Iterator<Item = Self> {
        Model::all().into_iter().map(Self::current)
    }

    pub fn model_name(&self) -> &'static str {
        self.model.name()
    }

    pub fn model_version(&self) -> u32 {
        self.version
    }

    /// The settings that its model has.
    pub fn settings(&self) -> &'static [Setting] {
        match self.model {
            Model::Boids(_) => FlockParams::settings(),
        }
    }

    /// The value in effect; none for a key that its model lacks.
    pub fn get(&self, key: &str) -> Option<Value> {
        match &self.model {
            Model::Boids(params) => params.get(key),
        }
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        match &mut self.model {
            Model::Boids(params) => params.set(key, value),
        }
    }

    /// Every setting with the value in effect.
    pub fn values(&self) -> Vec<(&'static str, Value)> {
        let keys = self.settings().iter().map(Setting::key);
        keys.filter_map(|key| Some((key, self.get(key)?))).collect()
    }

    /// The fewest settings that turn its model's defaults into this.
    pub fn changes(&self) -> Vec<(&'static str, Value)> {
        match &self.model {
            Model::Boids(params) => params.changes(),
        }
    }

    /// The ways in which it is known not to look like a school.
    pub fn warnings(&self) -> Vec<String> {
        match &self.model {
            Model::Boids(params) => params.warnings().iter().map(ToString::to_string).collect(),
        }
    }

    pub fn animals(&self) -> usize {
        match &self.model {
            Model::Boids(params) => params.amount(),
        }
    }

    /// The width and height of its world.
    pub fn size(&self) -> (f32, f32) {
        match &self.model {
            Model::Boids(params) => (params.width(), params.height()),
        }
    }

    /// An animal's length, on the same scale.
    pub fn body_length(&self) -> f32 {
        match &self.model {
            Model::Boids(params) => params.boid_diameter(),
        }
    }

    /// Fails unless this program can show it exactly. It is all that loading can fail on.
    pub fn check(&self) -> Result<(), Problem> {
        let current = self.model.current_version();
        if self.version == current {
            return Ok(());
        }
        Err(Problem::new(
            format!("the model `{}`", self.model_name()),
            format!(
                "version {} is needed, and this program has version {current}",
                self.version
            ),
            "Use the version of Shoal that the session names.",
        ))
    }

    /// What stands for it in a design's fingerprint. The first boids are their settings alone.
    pub fn fingerprint(&self) -> BTreeMap<String, String> {
        let StoredSpec {
            model,
            version,
            mut flock,
        } = self.clone().into();
        flock.extend(model.map(|model| ("model".into(), model)));
        flock.extend(version.map(|version| ("version".into(), version.to_string())));
        flock
    }
}

/// With no model it is boids, and with no version the first, as format 1 has it.
#[derive(Serialize, Deserialize)]
struct StoredSpec {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    /// The settings that differ from the model's defaults.
    flock: BTreeMap<String, String>,
}

impl From<StimulusSpec> for StoredSpec {
    fn from(spec: StimulusSpec) -> Self {
        let changes = spec.changes().into_iter();
        Self {
            model: Some(spec.model_name().into())
                .filter(|_| !matches!(spec.model, Model::Boids(_))),
            version: Some(spec.version).filter(|&version| version != 1),
            flock: changes
                .map(|(key, value)| (key.into(), value.to_string()))
                .collect(),
        }
    }
}

impl TryFrom<StoredSpec> for StimulusSpec {
    type Error = String;

    fn try_from(stored: StoredSpec) -> Result<Self, String> {
        let is_named = |one: &Self| {
            stored
                .model
                .as_ref()
                .is_none_or(|name| name == one.model_name())
        };
        let mut spec = Self::models()
            .find(is_named)
            .ok_or("it names a model that this Shoal lacks")?;
        spec.version = stored.version.unwrap_or(1);
        for (key, value) in &stored.flock {
            spec.set(key, &Value::parse(value))
                .map_err(|error| error.to_string())?;
        }
        Ok(spec)
    }
}
