//! The settings being tried, and their form in an experiment file.

use shoal_sim::{FlockParams, SettingKind, Value};

/// More boids in a panel than this would freeze the window.
pub const MAX_BOIDS: usize = 50_000;
const MAX_PANELS: usize = 9;
/// These are copied even at their defaults, since a reader of the study wants to see them.
const ALWAYS_STATED: [&str; 3] = ["amount", "separation", "cohesion"];

pub(super) struct Draft {
    params: FlockParams,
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
    pub(super) fn new(params: FlockParams) -> Self {
        let mut draft = Self {
            params,
            side_by_side: false,
            factor: "",
            typed_levels: String::new(),
            levels: Vec::new(),
            refusal: None,
        };
        draft.vary("separation");
        draft
    }

    pub(super) fn params(&self) -> &FlockParams {
        &self.params
    }

    /// The key that the panels differ in, while there are several.
    pub(super) fn factor(&self) -> Option<&'static str> {
        self.side_by_side.then_some(self.factor)
    }

    pub(super) fn set(&mut self, key: &str, value: &Value) {
        self.refusal = with(&self.params, key, value)
            .map(|params| self.params = params)
            .err();
    }

    pub(super) fn reset(&mut self) {
        (self.params, self.refusal) = (FlockParams::default(), None);
    }

    pub(super) fn alignment_follows(&self) -> bool {
        self.params
            .changes()
            .iter()
            .all(|(key, _)| *key != "alignment")
    }

    pub(super) fn let_alignment_follow(&mut self) {
        let changes = std::mem::take(&mut self.params).changes();
        changes
            .iter()
            .filter(|(key, _)| *key != "alignment")
            .for_each(|(key, value)| self.set(key, value));
    }

    /// Makes `key` the factor, with levels around its default.
    pub(super) fn vary(&mut self, key: &'static str) {
        let kind = FlockParams::settings()
            .iter()
            .find(|setting| setting.key() == key)
            .map(|setting| setting.kind());
        let default = FlockParams::default()
            .get(key)
            .and_then(|value| value.as_number());
        self.typed_levels = match (key, kind, default) {
            ("separation", ..) => "20, 40, 60, 80, 100".into(),
            (_, Some(SettingKind::Word(words)), _) => words.join(", "),
            (_, _, Some(default)) => format!("{}, {default}, {}", default / 2.0, default * 2.0),
            _ => "true, false".into(),
        };
        self.factor = key;
        self.read_levels();
    }

    /// Takes up the typed levels, if they are 2 to 9 different values that the factor allows.
    pub(super) fn read_levels(&mut self) {
        let mut levels = Vec::new();
        let mut words = self
            .typed_levels
            .split([',', ' '])
            .filter(|word| !word.is_empty());
        let read = words.try_for_each(|word| {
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
    pub(super) fn panels(&self) -> Vec<FlockParams> {
        if !self.side_by_side {
            return vec![self.params.clone()];
        }
        let panel =
            |level| with(&self.params, self.factor, level).unwrap_or_else(|_| self.params.clone());
        self.levels.iter().map(panel).collect()
    }

    /// A `[flock]` section, or side by side a `[[trial]]` block.
    pub(super) fn toml(&self) -> String {
        let changes = self.params.changes();
        let stated = FlockParams::settings()
            .iter()
            .map(|setting| setting.key())
            .filter(|key| {
                ALWAYS_STATED.contains(key) || changes.iter().any(|(changed, _)| changed == key)
            })
            .filter(|&key| Some(key) != self.factor())
            .filter_map(|key| Some(format!("{key} = {}", literal(&self.params.get(key)?))));
        let stated: Vec<String> = stated.collect();
        if !self.side_by_side {
            return format!("[flock]\n{}\n", stated.join("\n"));
        }
        let levels: Vec<String> = self.levels.iter().map(literal).collect();
        format!(
            "[[trial]]\nprompt = \"Which school moves most like real fish?\"\nvary = {{ {} = [{}] }}\nfixed = {{ {} }}\n",
            self.factor,
            levels.join(", "),
            stated.join(", ")
        )
    }
}

fn with(params: &FlockParams, key: &str, value: &Value) -> Result<FlockParams, String> {
    let mut params = params.clone();
    params.set(key, value).map_err(|error| error.to_string())?;
    if params.amount() > MAX_BOIDS {
        return Err(format!(
            "a panel here holds at most {MAX_BOIDS} boids; `shoal simulate` takes more"
        ));
    }
    Ok(params)
}

/// The model's own words need no escaping.
fn literal(value: &Value) -> String {
    match value {
        Value::Word(word) => format!("\"{word}\""),
        other => other.to_string(),
    }
}
