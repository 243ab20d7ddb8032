//! What happened on screen during one trial.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Tanks;

/// A new screen takes no input for this long, so that a double click cannot act on two.
pub const INPUT_GUARD: Duration = Duration::from_millis(500);
/// A longer stall holds the flocks back, so that a computer waking from sleep has little to catch up on.
const LONGEST_STEP: Duration = Duration::from_secs(1);
/// A frame is late when it takes this many refresh periods.
const LATE: f64 = 1.5;

/// A browser tells a video's time in steps, so drawn panels may run this far from it to move smoothly.
const VIDEO_SLACK: Duration = Duration::from_millis(20);

/// With no window, nothing is shown, so the hash is taken early rather than after a whole trial's simulation.
pub const UNSEEN_HASH_TICK: u64 = 10;

/// The clock and the quality record of the trial on screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewing {
    /// How far the flocks have moved since onset.
    pub stimulus: Duration,
    /// Time since onset, less the time covered.
    pub elapsed: Duration,
    /// Time spent covered, or waiting for a video.
    pub paused: Duration,
    /// None when there is no window.
    pub frames: Option<Frames>,
    /// None when the trial has no video.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video_frames: Option<VideoFrames>,
    /// How often the window lost focus.
    pub focus_losses: u32,
    /// How often it changed size.
    pub resizes: u32,
    /// `elapsed` when the focus was last lost.
    last_loss: Option<Duration>,
}

/// The frames of one trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frames {
    /// How many were shown.
    pub shown: u32,
    /// How many of those stayed up too long.
    pub late: u32,
    /// The longest interval.
    pub worst: Duration,
    /// What lateness is judged by.
    pub refresh_period: Duration,
    /// Whether any was shown in a window that did not fill the screen.
    pub windowed: bool,
}

/// Of all a trial's videos together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VideoFrames {
    pub shown: u32,
    pub dropped: u32,
}

/// How far a trial's videos have come.
#[derive(Clone, Copy, Debug)]
pub struct Playback {
    /// By the one that is furthest behind. None once they are over.
    pub played: Option<Duration>,
    pub is_stalled: bool,
    pub frames: VideoFrames,
}

/// How a window shows a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameSetup {
    /// The time between two frames when nothing holds them up.
    pub refresh_period: Duration,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
}

impl Viewing {
    /// Focus can flicker as it passes between windows, which is still one loss.
    pub(crate) fn lose_focus(&mut self) {
        let is_new = self
            .last_loss
            .replace(self.elapsed)
            .is_none_or(|last| self.elapsed - last >= INPUT_GUARD);
        self.focus_losses += u32::from(is_new);
    }

    /// Brings the stimuli's time, which was `before` a frame ago, to that of the videos.
    pub(crate) fn follow(&mut self, before: Duration, playback: Playback) {
        self.video_frames = Some(playback.frames);
        if let Some(played) = playback.played {
            let near = (self.stimulus).clamp(
                played.saturating_sub(VIDEO_SLACK),
                played.saturating_add(VIDEO_SLACK),
            );
            self.stimulus = near.min(self.elapsed).max(before);
        }
    }

    pub(crate) fn advance(&mut self, elapsed: Duration, setup: Option<FrameSetup>) {
        self.elapsed += elapsed;
        let Some(setup) = setup else {
            self.stimulus += elapsed;
            return;
        };
        self.stimulus += elapsed.min(LONGEST_STEP);
        let frames = self.frames.get_or_insert_default();
        frames.shown += 1;
        frames.late += u32::from(elapsed > setup.refresh_period.mul_f64(LATE));
        frames.refresh_period = setup.refresh_period;
        frames.windowed |= !setup.fullscreen;
        frames.worst = frames.worst.max(elapsed);
    }
}

/// What was on screen when the answer was confirmed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// The last tick shown.
    pub end_tick: u64,
    /// The tick at which `state_hash` was taken.
    pub hash_tick: u64,
    /// Of all the trial's flocks.
    pub state_hash: u64,
    /// None when there is no window, and in a headset.
    pub size: Option<DrawnSize>,
    /// Only in a headset.
    pub tanks: Option<Tanks>,
}

/// Sizes in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawnSize {
    /// A panel's width and height.
    pub panel: [f32; 2],
    /// The diameter of a boid in the chosen panel.
    pub boid: f32,
}
