//! Settings by name, so that files, flags and sliders all check the same ranges.

use std::fmt;

/// A setting's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number, whole or not.
    Number(f64),
    /// On or off.
    Flag(bool),
    /// One of a few named choices.
    Word(String),
}

impl Value {
    /// Reads a finite number, `true` or `false`, and takes anything else as a word.
    ///
    /// ```
    /// # use shoal_sim::Value;
    /// assert_eq!(Value::parse("60.0").to_string(), "60");
    /// assert_eq!(Value::parse("TRUE"), Value::Flag(true));
    /// ```
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        match (text.parse::<f64>(), text.to_ascii_lowercase().parse()) {
            // Adding zero turns -0 into 0.
            (Ok(number), _) if number.is_finite() => Self::Number(number + 0.0),
            (_, Ok(flag)) => Self::Flag(flag),
            _ => Self::Word(text.to_owned()),
        }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if *number != 0.0 && !(1e-9..1e16).contains(&number.abs()) => {
                fmt::LowerExp::fmt(number, f)
            }
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

/// The values that a setting takes. Displays as, for example, "a number from 0 to 1".
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SettingKind {
    /// Any number in a range.
    Number {
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// A whole number in a range.
    Integer {
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// `true` or `false`.
    Flag,
    /// One of these words.
    Word(&'static [&'static str]),
}

impl fmt::Display for SettingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Flag => f.write_str("true or false"),
            Self::Word(words) => write!(f, "`{}`", words.join("` or `")),
        }
    }
}

pub(crate) const fn number(min: f64, max: f64) -> SettingKind {
    SettingKind::Number { min, max }
}

pub(crate) const fn integer(min: f64, max: f64) -> SettingKind {
    SettingKind::Integer { min, max }
}

/// The description of one setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) group: &'static str,
    pub(crate) help: &'static str,
    pub(crate) kind: SettingKind,
}

impl Setting {
    /// Its name in files and on the command line.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// Its name in a form.
    pub fn label(&self) -> &'static str {
        self.label
    }

    /// The heading that it stands under there.
    pub fn group(&self) -> &'static str {
        self.group
    }

    /// What it does, in a sentence or two.
    pub fn help(&self) -> &'static str {
        self.help.trim_start()
    }

    /// Its type and range.
    pub fn kind(&self) -> SettingKind {
        self.kind
    }

    /// Every value is stored as a number: a flag as 0 or 1, a word as its place in the list.
    pub(crate) fn encode(&self, value: &Value) -> Result<f64, ParamError> {
        let stored = match (self.kind, value) {
            (SettingKind::Number { min, max }, &Value::Number(n)) => {
                (min..=max).contains(&n).then_some(n + 0.0)
            }
            (SettingKind::Integer { min, max }, &Value::Number(n)) => {
                ((min..=max).contains(&n) && n.fract() == 0.0).then_some(n + 0.0)
            }
            (SettingKind::Flag, &Value::Flag(flag)) => Some(f64::from(flag)),
            (SettingKind::Word(words), Value::Word(word)) => words
                .iter()
                .position(|known| known.eq_ignore_ascii_case(word))
                .map(|place| place as f64),
            _ => None,
        };
        stored.ok_or_else(|| ParamError::NotAllowed {
            key: self.key,
            value: value.clone(),
            allowed: self.kind,
        })
    }

    pub(crate) fn decode(&self, stored: f64) -> Value {
        match self.kind {
            SettingKind::Number { .. } | SettingKind::Integer { .. } => Value::Number(stored),
            SettingKind::Flag => Value::Flag(stored != 0.0),
            SettingKind::Word(words) => Value::Word(words[stored as usize].to_owned()),
        }
    }
}

/// Why a value was not set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ParamError {
    /// No setting has this key.
    #[error("there is no setting `{0}`")]
    UnknownKey(String),
    /// The value has the wrong type or is out of range.
    #[error("`{key}` must be {allowed}, not `{value}`")]
    NotAllowed {
        /// The setting.
        key: &'static str,
        /// What was given.
        value: Value,
        /// What the setting takes.
        allowed: SettingKind,
    },
}

/// Declares `Stored`, with one field for each setting, and `SETTINGS`, which describes them.
macro_rules! settings {
    ($($key:ident ($label:literal, $group:literal): $kind:expr, default $default:expr, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(super) struct Stored {
            $(pub(super) $key: f64,)*
        }

        const SETTINGS: &[Setting] = &[
            $(Setting {
                key: stringify!($key),
                label: $label,
                group: $group,
                help: $help,
                kind: $kind,
            },)*
        ];

        impl Default for Stored {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl Stored {
            fn set(&mut self, key: &str, value: &Value) -> Result<(), ParamError> {
                let (setting, field) = SETTINGS
                    .iter()
                    .zip([$(&mut self.$key,)*])
                    .find(|(setting, _)| setting.key == key)
                    .ok_or_else(|| ParamError::UnknownKey(key.to_owned()))?;
                *field = setting.encode(value)?;
                Ok(())
            }

            fn get(&self, key: &str) -> Option<Value> {
                SETTINGS
                    .iter()
                    .zip([$(self.$key,)*])
                    .find(|(setting, _)| setting.key == key)
                    .map(|(setting, stored)| setting.decode(stored))
            }

            /// The settings that differ from the default.
            #[allow(dead_code, reason = "not every model needs it")]
            fn changes(&self) -> Vec<(&'static str, Value)> {
                let keys = SETTINGS.iter().map(|setting| setting.key);
                let changed = keys.filter(|key| self.get(key) != Self::default().get(key));
                changed.filter_map(|key| Some((key, self.get(key)?))).collect()
            }
        }
    };
}
pub(crate) use settings;
