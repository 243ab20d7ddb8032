//! What a panel shows, as data. It is stored with each session, and enters the design's fingerprint.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, de};
use shoal_base::{Problem, distinct};
use shoal_sim::{AnyModel, FlockParams, Idle, ParamError, Setting, SettingKind, Value};

use crate::{BODY, Edges, Footage, MediaFile, Tank};

/// The key that picks a model, wherever a setting can stand.
pub const MODEL: &str = "model";
static MODEL_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| AnyModel::all().map(|model| model.about().name).collect());

/// The rules by which models are matched to recordings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// As sessions of format 2 were shown: only in a detect block, and always inside the recording's
    /// walls, which a model could swim up to. No predator was drawn there.
    Old,
    Full,
}

/// A panel's content, with the version that it needs and the recording that it passes for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredSpec", try_from = "StoredSpec")]
pub struct StimulusSpec {
    content: Content,
    version: u32,
    /// The recording that it must pass for in all but its motion.
    pub(crate) disguise: Option<Footage>,
    pub(crate) matching: Matching,
}

/// What a panel shows. Match it with no wildcard, so that the compiler finds each place where a new
/// sort of content needs a decision.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Model(AnyModel),
    Recording(Footage),
    /// One video or image.
    Media(MediaFile),
}

impl Content {
    /// Rises whenever the same settings and seed would give other motion.
    fn current_version(&self) -> u32 {
        match self {
            Self::Model(model) => model.version(),
            Self::Recording(_) | Self::Media(_) => 1,
        }
    }
}

impl From<Content> for StimulusSpec {
    fn from(content: Content) -> Self {
        Self {
            version: content.current_version(),
            content,
            disguise: None,
            matching: Matching::Full,
        }
    }
}

impl From<Footage> for StimulusSpec {
    fn from(footage: Footage) -> Self {
        Content::Recording(footage).into()
    }
}

impl From<MediaFile> for StimulusSpec {
    fn from(file: MediaFile) -> Self {
        Content::Media(file).into()
    }
}

impl From<FlockParams> for StimulusSpec {
    fn from(params: FlockParams) -> Self {
        Content::Model(AnyModel::Flock(params)).into()
    }
}

impl Default for StimulusSpec {
    fn default() -> Self {
        FlockParams::default().into()
    }
}

impl StimulusSpec {
    /// Every model, at its defaults.
    pub fn models() -> impl Iterator<Item = Self> {
        AnyModel::all().map(|model| Content::Model(model).into())
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn model(&self) -> Option<&AnyModel> {
        match &self.content {
            Content::Model(model) => Some(model),
            Content::Recording(_) | Content::Media(_) => None,
        }
    }

    pub fn recording(&self) -> Option<&Footage> {
        match &self.content {
            Content::Model(_) | Content::Media(_) => None,
            Content::Recording(footage) => Some(footage),
        }
    }

    pub fn media(&self) -> Option<&MediaFile> {
        match &self.content {
            Content::Model(_) | Content::Recording(_) => None,
            Content::Media(file) => Some(file),
        }
    }

    pub fn media_mut(&mut self) -> Option<&mut MediaFile> {
        match &mut self.content {
            Content::Model(_) | Content::Recording(_) => None,
            Content::Media(file) => Some(file),
        }
    }

    /// What the column `model` holds for it, whatever its content.
    pub fn model_name(&self) -> &'static str {
        match &self.content {
            Content::Model(model) => model.about().name,
            Content::Recording(footage) if footage.is_simulated => "simulated-recording",
            Content::Recording(_) => "recording",
            Content::Media(file) => file.sort().name(),
        }
    }

    /// Whether it shows boids, which are all that format 1 could show.
    pub fn is_boids(&self) -> bool {
        matches!(self.model(), Some(AnyModel::Flock(_)))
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
        let settings = Self::models().flat_map(|model| model.settings());
        distinct([MODEL].into_iter().chain(settings.map(Setting::key)))
    }

    /// The settings that its model has.
    pub fn settings(&self) -> &'static [Setting] {
        self.model().map_or(&[], |model| model.about().settings)
    }

    /// Whether [`Self::set`] takes this key.
    pub fn has(&self, key: &str) -> bool {
        self.model().is_some() && self.get(key).is_some()
    }

    /// The value in effect; none for a key that its model lacks. A recording tells its number and tank.
    pub fn get(&self, key: &str) -> Option<Value> {
        match &self.content {
            _ if key == MODEL => Some(Value::Word(self.model_name().into())),
            Content::Model(model) => model.get(key),
            Content::Recording(footage) => {
                let mut values = footage.values().into_iter();
                values.find_map(|(name, value)| (name == key).then_some(value))
            }
            Content::Media(_) => None,
        }
    }

    /// Another [`MODEL`] starts from its own defaults.
    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
        let model = match &mut self.content {
            Content::Model(model) => model,
            Content::Recording(_) | Content::Media(_) => {
                return Err(ParamError::UnknownKey(key.into()));
            }
        };
        if key != MODEL {
            return model.set(key, value);
        }
        let named = AnyModel::all()
            .find(|model| model.about().name.eq_ignore_ascii_case(&value.to_string()))
            .ok_or_else(|| ParamError::NotAllowed {
                key: MODEL,
                value: value.clone(),
                allowed: SettingKind::Word(&MODEL_NAMES),
            })?;
        if named.about().name != model.about().name {
            (self.version, *model) = (named.version(), named);
        }
        Ok(())
    }

    pub fn disguise(&self) -> Option<&Footage> {
        self.disguise.as_ref()
    }

    /// Every recording that it needs.
    pub fn footage_mut(&mut self) -> impl Iterator<Item = &mut Footage> {
        let own = match &mut self.content {
            Content::Model(_) | Content::Media(_) => None,
            Content::Recording(footage) => Some(footage),
        };
        own.into_iter().chain(&mut self.disguise)
    }

    /// Its model, and every setting with the value in effect.
    pub fn values(&self) -> Vec<(&'static str, Value)> {
        let mut values = vec![(MODEL, Value::Word(self.model_name().into()))];
        match &self.content {
            Content::Model(model) => {
                let keys = model.about().settings.iter().map(Setting::key);
                values.extend(keys.filter_map(|key| Some((key, model.get(key)?))));
            }
            Content::Recording(footage) => values.extend(footage.values()),
            Content::Media(_) => {}
        }
        values
    }

    /// The fewest settings that turn its model's defaults into this.
    pub fn changes(&self) -> Vec<(&'static str, Value)> {
        self.model().map_or(Vec::new(), |model| model.changes())
    }

    /// Why no value of a setting that its model has would change it.
    pub fn idle(&self, key: &str) -> Option<Idle> {
        self.model()?.idle(key)
    }

    /// The number that `value` would act as, since beyond a limit some settings change no more.
    pub fn acts_as(&self, key: &str, value: f64) -> f64 {
        self.model()
            .map_or(value, |model| model.acts_as(key, value))
    }

    /// The ways in which it is known not to look like a school.
    pub fn warnings(&self) -> Vec<String> {
        self.model().map_or(Vec::new(), |model| model.warnings())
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

    /// An animal's length, on the same scale. It is 0 in a video or an image, where it is not known.
    pub fn body_length(&self) -> f32 {
        match self.disguise {
            _ if self.media().is_some() => 0.0,
            Some(_) => BODY,
            None => self.own_body_length(),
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
        let stated = ["width", "height"].map(|key| self.number(key).unwrap_or_default() as f32);
        Tank {
            size: self.media().map_or(stated, MediaFile::world),
            depth: self.number("depth").unwrap_or_default() as f32,
            edges: Edges::ALL
                .into_iter()
                .find(is_named)
                .unwrap_or(Edges::Walls),
        }
    }

    /// Fails unless this program can show it exactly. It is all that loading can fail on.
    pub fn check(&self) -> Result<(), Problem> {
        let footage = self.recording().into_iter().chain(self.disguise());
        for clip in footage.flat_map(|footage| &footage.clips) {
            clip.tracks()?;
        }
        self.check_version()
    }

    /// The same, but for a recording's tracks.
    pub fn check_version(&self) -> Result<(), Problem> {
        let current = self.content.current_version();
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
            level: _,
            model,
            version,
            mut flock,
            recording,
            media,
            disguise,
            is_fully_matched,
        } = self.clone().into();
        flock.extend(is_fully_matched.then(|| ("matching".into(), "full".into())));
        flock.extend((self.is_crowd_beside_crowd()).then(|| ("crowd".into(), "true".into())));
        flock.extend(recording.map(|footage| ("recording".into(), footage.fingerprint())));
        flock.extend(media.map(|file| ("media".into(), file.sha256)));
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
    /// That of the panel whose keys stand beside the spec's, if any.
    #[serde(default, skip_serializing)]
    level: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    /// The settings that differ from the model's defaults.
    flock: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recording: Option<Footage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    media: Option<MediaFile>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    disguise: Option<Footage>,
    /// A disguise without it has [`Matching::Old`], as format 2 has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_fully_matched: bool,
}

impl From<StimulusSpec> for StoredSpec {
    fn from(spec: StimulusSpec) -> Self {
        let spell = |(key, value): (&str, Value)| (key.into(), value.to_string());
        Self {
            level: None,
            model: (!spec.is_boids()).then(|| spec.model_name().into()),
            version: Some(spec.version).filter(|&version| version != 1),
            flock: spec.changes().into_iter().map(spell).collect(),
            recording: spec.recording().cloned(),
            media: spec.media().cloned(),
            is_fully_matched: spec.is_fully_matched(),
            disguise: spec.disguise,
        }
    }
}

impl StimulusSpec {
    /// Reads a stored panel, which is a level and a spec in one object. `flatten` would first copy
    /// every value, and each panel holds all its recording's clips.
    pub fn deserialize_with_level<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<(String, Self), D::Error> {
        let mut stored = StoredSpec::deserialize(from)?;
        let level = (stored.level.take()).ok_or_else(|| de::Error::missing_field("level"))?;
        Ok((level, stored.try_into().map_err(de::Error::custom)?))
    }
}

impl TryFrom<StoredSpec> for StimulusSpec {
    type Error = String;

    fn try_from(stored: StoredSpec) -> Result<Self, String> {
        let name = stored.model.as_deref();
        let is_named = |spec: &Self| name.is_none_or(|name| name == spec.model_name());
        let mut spec = Self::models()
            .chain(stored.recording.map(Self::from))
            .chain(stored.media.map(Self::from))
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
