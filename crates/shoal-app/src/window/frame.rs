//! What the window knows at the start of a frame.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{
    Monitor, OnMonitor, PrimaryMonitor, WindowCloseRequested, WindowFocused, WindowMode,
};
use shoal_study::store::DisplayInfo;

/// How many recent frames the refresh rate is measured over.
const RECENT_FRAMES: usize = 121;

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// Since the last frame, by the system's monotonic clock.
    pub(crate) elapsed: Duration,
    /// Each gain and loss of focus since then.
    pub(crate) focus_changes: Vec<bool>,
    pub(crate) resized: bool,
    /// The user has asked to close the window, which only the program does.
    pub(crate) close_requested: bool,
    pub(crate) display: DisplayInfo,
}

#[derive(Default)]
pub(super) struct History {
    last_frame: Option<Instant>,
    intervals: VecDeque<Duration>,
    window_px: Option<[u32; 2]>,
    has_had_focus: bool,
}

impl History {
    fn tick(&mut self) -> Duration {
        let now = Instant::now();
        let elapsed = self
            .last_frame
            .replace(now)
            .map_or(Duration::ZERO, |last| now - last);
        self.intervals.truncate(RECENT_FRAMES - 1);
        self.intervals.push_front(elapsed);
        elapsed
    }

    fn refresh_hz(&self) -> Option<f64> {
        let mut sorted = Vec::from(self.intervals.clone());
        sorted.sort_unstable();
        let median = sorted
            .get(sorted.len() / 2)
            .filter(|median| !median.is_zero())?;
        Some((10.0 / median.as_secs_f64()).round() / 10.0)
    }
}

pub(super) fn observe(
    mut history: Local<History>,
    windows: Query<(&Window, Option<&OnMonitor>)>,
    monitors: Query<(Entity, &Monitor, Has<PrimaryMonitor>)>,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut focus: MessageReader<WindowFocused>,
    mut close: MessageReader<WindowCloseRequested>,
) -> Option<Frame> {
    let (window, on_monitor) = windows.single().ok()?;
    let monitor = monitors
        .iter()
        .max_by_key(|&(entity, _, primary)| (on_monitor.is_some_and(|on| on.0 == entity), primary))
        .map(|(_, monitor, _)| monitor);
    let window_px = window.physical_size().to_array();
    // Some systems open a window by saying that it has no focus, which is no loss.
    let counts = |&focused: &bool| {
        history.has_had_focus |= focused;
        history.has_had_focus
    };
    let focus_changes = focus
        .read()
        .map(|change| change.focused)
        .filter(counts)
        .collect();
    Some(Frame {
        elapsed: history.tick(),
        focus_changes,
        resized: history
            .window_px
            .replace(window_px)
            .is_some_and(|before| before != window_px),
        close_requested: close.read().count() > 0,
        display: DisplayInfo {
            window_px,
            screen_px: monitor.map(|monitor| [monitor.physical_width, monitor.physical_height]),
            scale_factor: window.scale_factor(),
            fullscreen: window.mode != WindowMode::Windowed,
            measured_refresh_hz: history.refresh_hz(),
            reported_refresh_hz: monitor
                .and_then(|monitor| monitor.refresh_rate_millihertz)
                .filter(|&rate| rate > 0)
                .map(|rate| f64::from(rate) / 1e3),
            adapter: adapter
                .map(|adapter| format!("{} ({})", adapter.name, adapter.backend))
                .unwrap_or_default(),
            system: std::env::consts::OS.into(),
        },
    })
}
