//! A trial as one participant meets it. Sessions store these, so they resume and replay unchanged.

use std::cmp::Reverse;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};
use shoal_base::Problem;
use shoal_view::{Look, MediaFile, MediaSort, Reel, Stage, StimulusSpec};

use crate::{Kind, Response, Role, Word};

/// The most trials of one participant, and so the most conditions that a report must take.
pub const MAX_TRIALS: usize = 2_000;
/// The block that attention checks are filed under.
pub const ATTENTION_BLOCK: &str = "attention";
/// Ends the block that a practice trial is filed under.
pub const PRACTICE_SUFFIX: &str = " (practice)";
/// The level that passes the check.
pub const BROKEN_LEVEL: &str = "scattered";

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
    /// How it is answered.
    pub response: Response,
    /// No answer is taken earlier.
    pub min_view_seconds: f64,
    /// Whether a rest is offered first.
    pub rest_before: bool,
    /// Shared by its panels.
    pub seed: u64,
    /// The tick from which the flocks are shown.
    pub start_tick: u64,
    #[serde(flatten)]
    pub look: Look,
    /// The level that is real, where the participant is asked what is. A yes-no trial may not show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub real: Option<String>,
    /// Whether they are then told.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub feedback: bool,
    /// Of a search, as in `speed=1..4`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub ranges: String,
    /// The participant's group: each key of `[between]`, and its value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub between: Vec<(String, String)>,
    /// The scene or the file that its vote is filed under, where it shows videos or images.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub clip: String,
    /// In screen order.
    pub panels: Vec<PlannedPanel>,
}

/// One panel of a [`PlannedTrial`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlannedPanel {
    /// The factor's value, as the vote table spells it.
    pub level: String,
    #[serde(flatten)]
    pub stimulus: StimulusSpec,
}

impl<'de> Deserialize<'de> for PlannedPanel {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (level, stimulus) = StimulusSpec::deserialize_with_level(from)?;
        Ok(Self { level, stimulus })
    }
}

/// Of a trial's levels and their stimuli, the recording whose file is the trial's clip: the `real`
/// one, or else the one with most files. Their order makes no difference.
pub fn sampled_recording<'a, L: AsRef<str>>(
    panels: impl Iterator<Item = (L, &'a StimulusSpec)>,
    real: Option<&str>,
) -> Option<&'a StimulusSpec> {
    let ranked = panels.filter_map(|(level, stimulus)| {
        let (level, footage) = (level.as_ref(), stimulus.recording()?);
        let files = Reverse(footage.clips.len());
        let rank = (
            Some(level) != real,
            files,
            footage.is_simulated,
            level.to_owned(),
        );
        Some((rank, stimulus))
    });
    let first = ranked.min_by(|(rank, _), (other, _)| rank.cmp(other));
    first.map(|(_, stimulus)| stimulus)
}

impl PlannedTrial {
    /// The block that it is part of, or practice for.
    pub fn block_id(&self) -> &str {
        self.block
            .strip_suffix(PRACTICE_SUFFIX)
            .unwrap_or(&self.block)
    }

    /// What the participant is told before the first trial like it.
    pub fn instructions(&self) -> Word {
        self.response.instructions(self.kind)
    }

    /// No answer is taken sooner after onset.
    pub fn least_viewing(&self) -> Duration {
        Duration::try_from_secs_f64(self.min_view_seconds).unwrap_or_default()
    }

    pub fn stimuli(&self) -> impl Iterator<Item = &StimulusSpec> + Clone {
        self.panels.iter().map(|panel| &panel.stimulus)
    }

    /// The width and height of as much world as each panel shows.
    pub fn worlds(&self) -> Vec<(f32, f32)> {
        self.stimuli().map(|spec| self.look.view(spec)).collect()
    }

    /// The file of each panel that shows one.
    pub fn media(&self) -> impl Iterator<Item = &MediaFile> {
        self.stimuli().filter_map(StimulusSpec::media)
    }

    /// Only a browser can play one.
    pub fn has_video(&self) -> bool {
        self.media().any(|file| file.sort() == MediaSort::Video)
    }

    pub fn has_depth(&self) -> bool {
        self.stimuli().any(StimulusSpec::has_depth)
    }

    /// How long an animal of this panel looks, on the scale of [`Self::worlds`].
    pub fn body_length(&self, panel: usize) -> f32 {
        self.look.apparent_body_length(&self.panels[panel].stimulus)
    }

    /// Every level, in screen order.
    pub fn options(&self) -> Vec<String> {
        self.panels
            .iter()
            .map(|panel| panel.level.clone())
            .collect()
    }

    /// Its stimuli, run to `tick`.
    pub fn stage_at(&self, tick: u64) -> Result<Stage, Problem> {
        let mut stage = Stage::load(self.stimuli(), self.seed, self.start_tick, self.look)?;
        stage.run_to(tick);
        Ok(stage)
    }

    /// What [`Reel::read`] takes.
    pub fn film(&self) -> Result<Vec<u8>, Problem> {
        Reel::film(
            &Vec::from_iter(self.stimuli()),
            self.seed,
            self.start_tick,
            self.look,
        )
    }

    /// The place of the real panel, if it has one.
    pub fn real_panel(&self) -> Option<usize> {
        self.panels
            .iter()
            .position(|panel| Some(&panel.level) == self.real.as_ref())
    }

    /// Whether the panel that it calls real is simulated too. None if it has no such panel.
    pub fn has_stand_in(&self) -> Option<bool> {
        let real = &self.panels[self.real_panel()?];
        let recorded = real
            .stimulus
            .recording()
            .map(|footage| footage.is_simulated);
        recorded.or(real.stimulus.media().map(|file| file.is_stand_in))
    }

    /// Fails unless [`Self::stage_at`] will work.
    pub fn check(&self) -> Result<(), Problem> {
        self.stimuli().try_for_each(StimulusSpec::check)
    }
}
