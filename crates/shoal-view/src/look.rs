//! How a trial's panels are shown. All of them share it, so that only their motion differs.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::StimulusSpec;

/// How an animal is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoidShape {
    #[default]
    Disc,
    /// A stiff body and a tail, of about a disc's area.
    Fish,
    /// A slim body, as long as a disc is wide, that bends and beats its tail.
    Swimmer,
}

impl BoidShape {
    pub const NAMED: [(&str, Self); 3] = [
        ("disc", Self::Disc),
        ("fish", Self::Fish),
        ("swimmer", Self::Swimmer),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Camera {
    /// On the middle of the tank.
    #[default]
    Fixed,
    Follow,
}

impl Camera {
    pub const NAMED: [(&str, Self); 2] = [("fixed", Self::Fixed), ("follow", Self::Follow)];

    fn is_fixed(&self) -> bool {
        *self == Self::Fixed
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub shape: BoidShape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zoom: Option<f32>,
    #[serde(default, skip_serializing_if = "Camera::is_fixed")]
    pub camera: Camera,
    /// The world that fills a panel at zoom 1, where several trials must share one scale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extent: Option<[f32; 2]>,
    /// The panels go blank this long after onset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip_ticks: Option<u64>,
    /// Whether each trial mirrors its recording at random, so that no favourite corner or way round gives it away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mirrors: bool,
}

impl Look {
    pub const ZOOMS: RangeInclusive<f64> = 0.25..=50.0;

    /// Whether it is one that format 1 began with, which draws nothing but the animals.
    pub fn is_plain(&self) -> bool {
        self.shape != BoidShape::Swimmer
            && Self {
                shape: self.shape,
                ..Self::default()
            } == *self
    }

    /// The same, with room for the largest of these.
    pub fn spanning<'a>(self, stimuli: impl IntoIterator<Item = &'a StimulusSpec>) -> Self {
        let sizes = stimuli.into_iter().map(|spec| spec.tank().size);
        Self {
            extent: sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]),
            ..self
        }
    }

    /// The width and height of as much world as a panel shows.
    pub fn view(&self, spec: &StimulusSpec) -> (f32, f32) {
        self.extent
            .unwrap_or(spec.tank().size)
            .map(|side| side / self.zoom.unwrap_or(1.0))
            .into()
    }

    /// Whether the panels are blank at `tick`.
    pub fn has_ended(&self, start_tick: u64, tick: u64) -> bool {
        self.clip_ticks
            .is_some_and(|ticks| tick > start_tick.saturating_add(ticks))
    }
}
