//! Keeps a trial's videos in step with each other and with the trial. The script loads and plays
//! them, and says each frame how they stand.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shoal_session::{Playback, VideoFrames};

/// A video that is this many seconds ahead of the slowest is slowed, and at the second it waits.
const SLIGHTLY_AHEAD: f64 = 0.012;
const FAR_AHEAD: f64 = 0.1;
const SLOWED: f64 = 0.9;
/// A video whose time stands for this long has stalled, whatever the browser says of it.
const STALL: Duration = Duration::from_millis(250);
/// Its file is all here, so after this long it will never go on.
const HOPELESS: Duration = Duration::from_secs(10);
/// A trial ends with its shortest video. One that ends this much sooner lacks what its file promised.
const TOO_EARLY: Duration = Duration::from_secs(2);

/// What the script is to do.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ClipsView {
    /// Each that it should have or fetch, the most urgent first.
    pub(crate) orders: Vec<ClipOrder>,
    /// How many trials come before the one that is due.
    pub(crate) number: usize,
    /// Rises when that trial is to start over.
    pub(crate) attempt: u32,
    /// The panel whose file could not be shown. The server is told, and the file is fetched anew.
    pub(crate) failed: Option<usize>,
    /// The speed of each of that trial's videos, in screen order. At 0 it is paused.
    pub(crate) rates: Vec<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ClipOrder {
    pub(crate) number: usize,
    pub(crate) panel: usize,
    pub(crate) is_video: bool,
}

/// How the files of one attempt at one trial stand.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClipsReport {
    number: usize,
    attempt: u32,
    /// Whether every file is here, with its first picture decoded.
    is_ready: bool,
    failed: Option<usize>,
    /// A phone that saves power plays nothing until the next tap.
    is_blocked: bool,
    videos: Vec<VideoReport>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct VideoReport {
    panel: usize,
    seconds: f64,
    /// Whether it waits for its decoder.
    is_starved: bool,
    has_ended: bool,
    shown: u32,
    dropped: u32,
}

#[derive(Default)]
pub(crate) struct Clips {
    pub(crate) attempt: u32,
    pub(crate) failed: Option<usize>,
    /// For how long the fixation cross has waited for them.
    pub(crate) waited: Duration,
    /// The latest that is about this attempt at the trial that is due.
    report: ClipsReport,
    /// For how long the slowest video has stood while it should have played.
    stood: Duration,
    /// For how long the trial has gone on after one of them ended.
    outlasted: Duration,
    played: f64,
}

impl Clips {
    pub(crate) fn start_over(&mut self) {
        *self = Self {
            attempt: self.attempt.wrapping_add(1),
            ..Self::default()
        };
    }

    /// `due` is the number of the trial that is due.
    pub(crate) fn take(&mut self, report: ClipsReport, due: usize) {
        if (report.number, report.attempt) == (due, self.attempt) {
            self.failed = self.failed.or(report.failed);
            self.report = report;
        }
    }

    pub(crate) fn are_ready(&self, due: usize) -> bool {
        self.report.number == due && self.report.is_ready && self.failed.is_none()
    }

    pub(crate) fn are_blocked(&self) -> bool {
        self.report.is_blocked
    }

    fn running(&self) -> impl Iterator<Item = &VideoReport> {
        self.report.videos.iter().filter(|video| !video.has_ended)
    }

    fn slowest(&self) -> Option<&VideoReport> {
        self.running()
            .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// Lets a frame's time pass. None if the trial has no video.
    pub(crate) fn playback(&mut self, elapsed: Duration, is_playing: bool) -> Option<Playback> {
        self.report.videos.first()?;
        let slowest = self.slowest().map(|video| (video.panel, video.seconds));
        let slowest = slowest.filter(|_| is_playing);
        self.stood = match slowest {
            // One long frame says nothing, since the whole computer may have slept.
            Some((_, seconds)) if seconds <= self.played => self.stood + elapsed.min(STALL),
            _ => Duration::ZERO,
        };
        let starved = self
            .running()
            .find(|video| video.is_starved && is_playing)
            .map(|video| video.panel);
        if let Some((panel, seconds)) = slowest {
            self.played = seconds.max(self.played);
            self.failed = self
                .failed
                .or((self.stood > HOPELESS).then_some(starved.unwrap_or(panel)));
        }
        let videos = || self.report.videos.iter();
        if let Some(ended) = videos().find(|video| video.has_ended && is_playing) {
            self.outlasted += elapsed.min(STALL);
            self.failed = (self.failed).or((self.outlasted > TOO_EARLY).then_some(ended.panel));
        }
        Some(Playback {
            played: slowest
                .and_then(|(_, seconds)| Duration::try_from_secs_f64(seconds.max(0.0)).ok()),
            is_stalled: starved.is_some() || self.stood > STALL,
            frames: VideoFrames {
                shown: videos()
                    .map(|video| video.shown)
                    .fold(0, u32::saturating_add),
                dropped: videos()
                    .map(|video| video.dropped)
                    .fold(0, u32::saturating_add),
            },
        })
    }

    pub(crate) fn rates(&self, is_playing: bool) -> Vec<f64> {
        let slowest = self.slowest().map_or(0.0, |video| video.seconds);
        let is_any_starved = self.running().any(|video| video.is_starved);
        let rate = |video: &VideoReport| match video.seconds - slowest {
            _ if !is_playing || video.has_ended => 0.0,
            // Some browsers decode nothing while a video is paused.
            _ if video.is_starved => 1.0,
            lead if is_any_starved || lead > FAR_AHEAD => 0.0,
            lead if lead > SLIGHTLY_AHEAD => SLOWED,
            _ => 1.0,
        };
        self.report.videos.iter().map(rate).collect()
    }
}
