//! The settings being tried, and their form in an experiment file.

use shoal_sim::Value;
use shoal_view::{BoidShape, Camera, Look, MODEL, StimulusSpec, toml_literal};

/// More boids in a panel than this would freeze the window.
pub const MAX_BOIDS: usize = 50_000;
const MAX_PANELS: usize = 9;
/// These are copied even at their defaults, since a reader of the study wants to see them.
const ALWAYS_STATED: [&str; 3] = ["amount", "separation", "cohesion"];

pub(super) struct Draft {
    params: StimulusSpec,
    pub(super) look: Look,
    pub(super) side_by_side: bool,
    /// The key that differs from panel to panel.
    factor: &'static str,
    /// The levels as typed, which may be half finished.
    pub(super) typed_levels: String,
    /// The last levels that made sense.
    levels: Vec<Value>,
    /// Why the last change was not made.
    pub(super) refusal: Option<String>,
}

impl Draft {
    pub(super) fn new(params: StimulusSpec) -> Self {
        let mut draft = Self {
            look: Look {
                shape: BoidShape::usual([&params]),
                ..Look::default()
            },
            params,
            side_by_side: false,
            factor: "",
            typed_levels: String::new(),
            levels: Vec::new(),
            refusal: None,
        };
        draft.vary(shoal_draft::usual_setting(&draft.params));
        draft
    }

    /// The same model at its defaults.
    fn defaults(&self) -> StimulusSpec {
        StimulusSpec::models()
            .find(|model| model.model_name() == self.params.model_name())
            .unwrap_or_default()
    }

    pub(super) fn params(&self) -> &StimulusSpec {
        &self.params
    }

    /// The key that the panels differ in, while there are several.
    pub(super) fn factor(&self) -> Option<&'static str> {
        self.side_by_side.then_some(self.factor)
    }

    pub(super) fn set(&mut self, key: &str, value: &Value) {
        let usual = BoidShape::usual([&self.params]);
        self.refusal = with(&self.params, key, value)
            .map(|params| self.params = params)
            .err();
        if self.look.shape == usual {
            self.look.shape = BoidShape::usual([&self.params]);
        }
        if key == MODEL {
            self.vary(shoal_draft::usual_setting(&self.params));
        }
    }

    pub(super) fn reset(&mut self) {
        (self.params, self.refusal) = (self.defaults(), None);
    }

    pub(super) fn alignment_follows(&self) -> bool {
        let changes = self.params.changes();
        changes.iter().all(|(key, _)| *key != "alignment")
    }

    pub(super) fn let_alignment_follow(&mut self) {
        let changes = std::mem::take(&mut self.params).changes();
        for (key, value) in changes.iter().filter(|(key, _)| *key != "alignment") {
            self.set(key, value);
        }
    }

    /// Makes `key` the factor, with levels around its default.
    pub(super) fn vary(&mut self, key: &'static str) {
        self.typed_levels = shoal_draft::example_levels(&self.params, key);
        self.factor = key;
        self.read_levels();
    }

    /// Takes up the typed levels, if they are 2 to 9 different values that the factor allows.
    pub(super) fn read_levels(&mut self) {
        let mut levels = Vec::new();
        let words = self.typed_levels.split([',', ' ']);
        let read = words.filter(|word| !word.is_empty()).try_for_each(|word| {
            let level = with(&self.params, self.factor, &Value::parse(word))?.get(self.factor);
            if level.as_ref().is_some_and(|level| levels.contains(level)) {
                return Err(format!("{word} is listed twice"));
            }
            levels.extend(level);
            Ok(())
        });
        self.refusal = match read {
            Err(refusal) => Some(refusal),
            Ok(()) if !(2..=MAX_PANELS).contains(&levels.len()) => {
                Some(format!("list 2 to {MAX_PANELS} levels"))
            }
            Ok(()) => {
                self.levels = levels;
                None
            }
        };
    }

    /// The settings of each panel; at least one.
    pub(super) fn panels(&self) -> Vec<StimulusSpec> {
        if !self.side_by_side {
            return vec![self.params.clone()];
        }
        let panel =
            |level| with(&self.params, self.factor, level).unwrap_or_else(|_| self.params.clone());
        self.levels.iter().map(panel).collect()
    }

    /// The settings, after a `[display]` section if the look needs one.
    pub(super) fn toml(&self) -> String {
        let (shape, zoom) = (self.look.shape, self.look.zoom);
        // With no depth an orbit only follows, and an experiment file must say so.
        let camera = match self.look.camera {
            Camera::Orbit if !self.panels().iter().any(StimulusSpec::has_depth) => Camera::Follow,
            other => other,
        };
        let usual = BoidShape::usual(&self.panels());
        match self.look.is_plain() && (usual == BoidShape::Disc || shape == usual) {
            true => self.settings_toml(),
            false => format!(
                "[display]\nshape = \"{}\"\nzoom = {}\ncamera = \"{}\"\n\n{}",
                BoidShape::NAMED[shape as usize].0,
                zoom.unwrap_or(1.0),
                Camera::NAMED[camera as usize].0,
                self.settings_toml()
            ),
        }
    }

    /// A `[flock]` section, or side by side a `[[trial]]` block.
    fn settings_toml(&self) -> String {
        let (changes, panels) = (self.params.changes(), self.panels());
        let stated = self
            .params
            .values()
            .into_iter()
            .map(|(key, _)| key)
            .filter(|key| {
                ALWAYS_STATED.contains(key)
                    || *key == MODEL && self.defaults() != StimulusSpec::default()
                    || changes.iter().any(|(changed, _)| changed == key)
            })
            .filter(|&key| Some(key) != self.factor())
            // An experiment file refuses a key that changes nothing.
            .filter(|key| panels.iter().any(|panel| panel.idle(key).is_none()))
            .filter_map(|key| Some(format!("{key} = {}", toml_literal(&self.params.get(key)?))));
        let stated: Vec<String> = stated.collect();
        if !self.side_by_side {
            return format!("[flock]\n{}\n", stated.join("\n"));
        }
        let levels: Vec<String> = self.levels.iter().map(toml_literal).collect();
        format!(
            "[[trial]]\nprompt = \"Which school moves most like real fish?\"\nvary = {{ {} = [{}] }}\nfixed = {{ {} }}\n",
            self.factor,
            levels.join(", "),
            stated.join(", ")
        )
    }
}

fn with(params: &StimulusSpec, key: &str, value: &Value) -> Result<StimulusSpec, String> {
    let mut params = params.clone();
    params.set(key, value).map_err(|error| error.to_string())?;
    if params.animals() > MAX_BOIDS {
        return Err(format!(
            "a panel here holds at most {MAX_BOIDS} boids; `shoal simulate` takes more"
        ));
    }
    Ok(params)
}
