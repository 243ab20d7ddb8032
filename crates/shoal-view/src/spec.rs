//! What a panel shows, as data. It is stored with each session, and enters the design's fingerprint.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use shoal_base::Problem;
use shoal_sim::{
    BurstCoast, BurstCoastParams, FlockParams, Idle, ParamError, Setting, SettingKind, Value,
    Zones, ZonesParams,
};

use crate::{BODY, Edges, Footage, Tank};

/// The key that picks a model, wherever a setting can stand.
pub const MODEL: &str = "model";
const MODELS: [&str; 3] = ["boids", "burst-coast", "zones"];

/// The rules by which models are matched to recordings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// As sessions of format 2 were shown: only in a detect block, and always inside the recording's
    /// walls, which a model could swim up to. No predator was drawn there.
    Old,
    Full,
}

/// A model with its version and settings, or a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredSpec", try_from = "StoredSpec")]
pub struct StimulusSpec {
    pub(crate) model: Model,
    version: u32,
    /// The recording that it must pass for in all but its motion.
    pub(crate) disguise: Option<Footage>,
    pub(crate) matching: Matching,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Model {
    Boids(FlockParams),
    BurstCoast(BurstCoastParams),
    Zones(ZonesParams),
    Recording(Footage),
}

impl Model {
    /// Each at its defaults. The first is what a study shows unless it names another.
    fn all() -> [Self; 3] {
        [
            Self::Boids(FlockParams::default()),
            Self::BurstCoast(BurstCoastParams::default()),
            Self::Zones(ZonesParams::default()),
        ]
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Boids(_) => MODELS[0],
            Self::BurstCoast(_) => MODELS[1],
            Self::Zones(_) => MODELS[2],
            Self::Recording(footage) if footage.is_simulated => "simulated-recording",
            Self::Recording(_) => "recording",
        }
    }

    /// Rises whenever the same settings and seed would give other motion.
    fn current_version(&self) -> u32 {
        match self {
            Self::Boids(_) => shoal_sim::MODEL_VERSION,
            Self::BurstCoast(_) => BurstCoast::VERSION,
            Self::Zones(_) => Zones::VERSION,
            Self::Recording(_) => 1,
        }
    }
}

impl From<Footage> for StimulusSpec {
    fn from(footage: Footage) -> Self {
        Self::current(Model::Recording(footage))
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
            disguise: None,
            matching: Matching::Full,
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

    /// Whether any model has a setting of this name.
    pub fn is_setting(key: &str) -> bool {
        Self::models().any(|model| model.has(key))
    }

    /// The keys of every model, each once.
    pub fn keys() -> Vec<&'static str> {
        let mut keys = vec![MODEL];
        for setting in Self::models().flat_map(|model| model.settings()) {
            if !keys.contains(&setting.key()) {
                keys.push(setting.key());
            }
        }
        keys
    }

    /// The settings that its model has.
    pub fn settings(&self) -> &'static [Setting] {
        match self.model {
            Model::Boids(_) => FlockParams::settings(),
            Model::BurstCoast(_) => BurstCoastParams::settings(),
            Model::Zones(_) => ZonesParams::settings(),
            Model::Recording(_) => &[],
        }
    }

    /// Whether [`Self::set`] takes this key.
    pub fn has(&self, key: &str) -> bool {
        self.recording().is_none() && self.get(key).is_some()
    }

    /// The value in effect; none for a key that its model lacks. A recording tells its number and tank.
    pub fn get(&self, key: &str) -> Option<Value> {
        match (&self.model, key) {
            (_, MODEL) => Some(Value::Word(self.model_name().into())),
            (Model::Boids(params), _) => params.get(key),
            (Model::BurstCoast(params), _) => params.get(key),
            (Model::Zones(params), _) => params.get(key),
            (Model::Recording(footage), "amount") => Some(Value::Number(footage.animals as f64)),
            (Model::Recording(footage), "width") => {
                Some(Value::Number(footage.tank().size[0].into()))
            }
            (Model::Recording(footage), "height") => {
                Some(Value::Number(footage.tank().size[1].into()))
            }
            (Model::Recording(footage), "depth") => {
                Some(Value::Number(footage.tank().depth.into()))
            }
            (Model::Recording(footage), "edges") => {
                Some(Value::Word(footage.tank().edges.name().into()))
            }
            (Model::Recording(_), _) => None,
        }
    }

    /// Another [`MODEL`] starts from its own defaults.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        match (&mut self.model, key) {
            (Model::Recording(_), _) => Err(ParamError::UnknownKey(key.into())),
            (_, MODEL) => {
                let is_named =
                    |model: &Model| model.name().eq_ignore_ascii_case(&value.to_string());
                let refusal = || ParamError::NotAllowed {
                    key: MODEL,
                    value: value.clone(),
                    allowed: SettingKind::Word(&MODELS),
                };
                let model = Model::all()
                    .into_iter()
                    .find(is_named)
                    .ok_or_else(refusal)?;
                if model.name() != self.model_name() {
                    (self.version, self.model) = (model.current_version(), model);
                }
                Ok(())
            }
            (Model::Boids(params), _) => params.set(key, value),
            (Model::BurstCoast(params), _) => params.set(key, value),
            (Model::Zones(params), _) => params.set(key, value),
        }
    }

    pub fn disguise(&self) -> Option<&Footage> {
        self.disguise.as_ref()
    }

    pub fn recording(&self) -> Option<&Footage> {
        let Model::Recording(footage) = &self.model else {
            return None;
        };
        Some(footage)
    }

    /// Every recording that it needs.
    pub fn footage_mut(&mut self) -> impl Iterator<Item = &mut Footage> {
        let own = if let Model::Recording(footage) = &mut self.model {
            Some(footage)
        } else {
            None
        };
        own.into_iter().chain(&mut self.disguise)
    }

    /// Its model, and every setting with the value in effect.
    pub fn values(&self) -> Vec<(&'static str, Value)> {
        let keys = match self.recording() {
            Some(_) => vec!["amount", "width", "height", "depth", "edges"],
            None => self.settings().iter().map(Setting::key).collect(),
        };
        [MODEL]
            .into_iter()
            .chain(keys)
            .filter_map(|key| Some((key, self.get(key)?)))
            .collect()
    }

    /// The fewest settings that turn its model's defaults into this.
    pub fn changes(&self) -> Vec<(&'static str, Value)> {
        match &self.model {
            Model::Boids(params) => params.changes(),
            Model::BurstCoast(params) => params.changes(),
            Model::Zones(params) => params.changes(),
            Model::Recording(_) => Vec::new(),
        }
    }

    /// Why no value of a setting that its model has would change it.
    pub fn idle(&self, key: &str) -> Option<Idle> {
        match &self.model {
            Model::Boids(params) => params.idle(key),
            Model::BurstCoast(params) => params.idle(key),
            Model::Zones(params) => params.idle(key),
            Model::Recording(_) => None,
        }
    }

    /// The number that `value` would act as, since beyond a limit some settings change no more.
    pub fn acts_as(&self, key: &str, value: f64) -> f64 {
        match &self.model {
            Model::Boids(params) => value.max(params.floor(key).unwrap_or(value)),
            Model::BurstCoast(params) => value.min(params.ceiling(key).unwrap_or(value)),
            Model::Zones(_) | Model::Recording(_) => value,
        }
    }

    /// The ways in which it is known not to look like a school.
    pub fn warnings(&self) -> Vec<String> {
        match &self.model {
            Model::Boids(params) => params.warnings().iter().map(ToString::to_string).collect(),
            Model::BurstCoast(_) | Model::Zones(_) | Model::Recording(_) => Vec::new(),
        }
    }

    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_number()
    }

    pub fn animals(&self) -> usize {
        self.number("amount").unwrap_or_default() as usize
    }

    /// The world that is shown.
    pub fn tank(&self) -> Tank {
        match self.disguise() {
            Some(real) => self.tank_beside(real),
            None => self.unscaled_tank(),
        }
    }

    /// Whether it is shown in 3D.
    pub fn has_depth(&self) -> bool {
        self.tank().has_depth()
    }

    /// An animal's length, on the same scale.
    pub fn body_length(&self) -> f32 {
        if self.disguise.is_some() {
            BODY
        } else {
            self.own_body_length()
        }
    }

    /// The world that it moves in, where a body is [`BODY`] long.
    pub fn own_tank(&self) -> Tank {
        let tank = self.unscaled_tank();
        Tank {
            size: tank.size.map(|side| side * (BODY / self.own_body_length())),
            depth: tank.depth * (BODY / self.own_body_length()),
            ..tank
        }
    }

    pub(crate) fn own_body_length(&self) -> f32 {
        self.number("boid_diameter")
            .map_or(BODY, |diameter| diameter as f32)
    }

    fn unscaled_tank(&self) -> Tank {
        let is_named = |edges: &Edges| self.get("edges") == Some(Value::Word(edges.name().into()));
        Tank {
            size: ["width", "height"].map(|key| self.number(key).unwrap_or_default() as f32),
            depth: self.number("depth").unwrap_or_default() as f32,
            edges: Edges::ALL
                .into_iter()
                .find(is_named)
                .unwrap_or(Edges::Walls),
        }
    }

    /// Fails unless this program can show it exactly. It is all that loading can fail on.
    pub fn check(&self) -> Result<(), Problem> {
        for footage in self.recording().into_iter().chain(self.disguise()) {
            footage
                .clips
                .iter()
                .try_for_each(|clip| clip.tracks().map(drop))?;
        }
        self.check_version()
    }

    /// The same, but for a recording's tracks.
    pub fn check_version(&self) -> Result<(), Problem> {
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
            recording,
            disguise,
            is_fully_matched,
        } = self.clone().into();
        flock.extend(is_fully_matched.then(|| ("matching".into(), "full".into())));
        flock.extend(recording.map(|footage| ("recording".into(), footage.fingerprint())));
        flock.extend(disguise.map(|footage| ("disguise".into(), footage.fingerprint())));
        flock.extend(model.map(|model| ("model".into(), model)));
        flock.extend(version.map(|version| ("version".into(), version.to_string())));
        flock
    }
}

/// A setting's value as an experiment file has it. A model's own words need no escaping.
pub fn toml_literal(value: &Value) -> String {
    match value {
        Value::Word(word) => format!("\"{word}\""),
        other => other.to_string(),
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recording: Option<Footage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    disguise: Option<Footage>,
    /// A disguise without it has [`Matching::Old`], as format 2 has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_fully_matched: bool,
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
            recording: spec.recording().cloned(),
            is_fully_matched: spec.is_fully_matched(),
            disguise: spec.disguise,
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
            .chain(stored.recording.map(Self::from))
            .find(is_named)
            .ok_or("it names a model that this Shoal lacks")?;
        (spec.version, spec.disguise) = (stored.version.unwrap_or(1), stored.disguise);
        if spec.disguise.is_some() && !stored.is_fully_matched {
            spec.matching = Matching::Old;
        }
        for (key, value) in &stored.flock {
            spec.set(key, &Value::parse(value))
                .map_err(|error| error.to_string())?;
        }
        Ok(spec)
    }
}
