//! How a trial's panels are shown. All of them share it, so that only their motion differs.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::scene::Lens;
use crate::{Edges, StimulusSpec};

/// How an animal is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoidShape {
    /// A sphere in 3D.
    #[default]
    Disc,
    /// A stiff body and a tail, of about a disc's area. In 3D it is a swimmer of that length.
    Fish,
    /// A slim body, as long as a disc is wide, that bends and beats its tail.
    Swimmer,
    /// A person from above, whose shoulders are as wide as a disc. There is none in 3D.
    Walker,
}

impl BoidShape {
    pub const NAMED: [(&str, Self); 4] = [
        ("disc", Self::Disc),
        ("fish", Self::Fish),
        ("swimmer", Self::Swimmer),
        ("walker", Self::Walker),
    ];

    /// Whether format 1 began with it.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Disc | Self::Fish)
    }

    /// What stimuli are drawn as where nobody has said.
    pub fn usual<'a>(stimuli: impl IntoIterator<Item = &'a StimulusSpec>) -> Self {
        match stimuli.into_iter().any(StimulusSpec::has_depth) {
            true => Self::Fish,
            false => Self::Disc,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Camera {
    /// On the middle of the tank.
    #[default]
    Fixed,
    Follow,
    /// Follows, and in 3D circles as it does.
    Orbit,
}

impl Camera {
    pub const NAMED: [(&str, Self); 3] = [
        ("fixed", Self::Fixed),
        ("follow", Self::Follow),
        ("orbit", Self::Orbit),
    ];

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
    /// Its depth, where any panel has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extent_depth: Option<f32>,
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
        let shape = BoidShape::default();
        self.shape.is_plain() && Self { shape, ..*self } == Self::default()
    }

    /// The same, with room for the largest of these. A fixed camera would soon lose a 3D school that has no walls.
    pub fn spanning<'a>(mut self, stimuli: impl IntoIterator<Item = &'a StimulusSpec>) -> Self {
        let tanks: Vec<_> = stimuli.into_iter().map(StimulusSpec::tank).collect();
        let deep = || tanks.iter().filter(|tank| tank.has_depth());
        if self.camera.is_fixed() && deep().any(|tank| tank.edges == Edges::Open) {
            self.camera = Camera::Follow;
        }
        let sizes = tanks.iter().map(|tank| tank.size);
        self.extent = sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]);
        self.extent_depth = deep().map(|tank| tank.depth).reduce(f32::max);
        self
    }

    /// [`Self::spanning`], unless it is plain and they are flat: format 1 fits each trial's own tanks to the panels.
    pub fn shared_by<'a>(self, stimuli: impl IntoIterator<Item = &'a StimulusSpec>) -> Self {
        Some(self.spanning(stimuli))
            .filter(|look| !self.is_plain() || look.extent_depth.is_some())
            .unwrap_or(self)
    }

    /// The width, height and depth of as much world as a panel shows.
    pub(crate) fn space(&self, spec: &StimulusSpec) -> Vec3 {
        let depth = self.extent_depth.unwrap_or(spec.tank().depth) / self.zoom.unwrap_or(1.0);
        Vec2::from(self.view(spec)).extend(depth)
    }

    /// How long an animal looks, on the scale of [`Self::view`]. In 3D, that is where the camera is aimed.
    pub fn apparent_body_length(&self, spec: &StimulusSpec) -> f32 {
        let lens = || Lens::new(self.space(spec), self.camera == Camera::Orbit);
        match spec.has_depth() {
            true => spec.body_length() * lens().magnification(),
            false => spec.body_length(),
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
