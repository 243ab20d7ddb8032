//! What the window knows at the start of a frame.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{FileDragAndDrop, WindowCloseRequested, WindowFocused, WindowOccluded};
use shoal_store::folder::DisplayInfo;

use super::monitor::{self, Monitor, Placement};
use crate::flow::Flow;

/// Asking the system takes a round trip, so it is not done in every frame.
const PLACEMENT_EVERY: Duration = Duration::from_millis(100);
/// How many recent frames the refresh rate is measured over.
const RECENT_FRAMES: usize = 121;

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// Since the last frame, by the system's monotonic clock.
    pub(crate) elapsed: Duration,
    /// Each change since then in whether the window is in view and has the focus.
    pub(crate) focus_changes: Vec<bool>,
    pub(crate) resized: bool,
    /// The user has asked to close the window, which only the program does.
    pub(crate) close_requested: bool,
    /// The files and folders that were dropped on it.
    pub(crate) dropped: Vec<PathBuf>,
    pub(crate) display: DisplayInfo,
    pub(crate) monitors: Vec<Monitor>,
}

#[derive(Default)]
pub(super) struct History {
    last_frame: Option<Instant>,
    intervals: VecDeque<Duration>,
    window_px: Option<[u32; 2]>,
    has_had_focus: bool,
    lacks_focus: bool,
    is_occluded: bool,
    was_hidden: bool,
    placement: Placement,
    since_placement: Duration,
}

impl History {
    fn tick(&mut self) -> Duration {
        let now = Instant::now();
        let elapsed = now - self.last_frame.replace(now).unwrap_or(now);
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
    windows: Query<(Entity, &Window)>,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut focus: MessageReader<WindowFocused>,
    mut occlusion: MessageReader<WindowOccluded>,
    (mut close, mut drops): (
        MessageReader<WindowCloseRequested>,
        MessageReader<FileDragAndDrop>,
    ),
    _: NonSendMarker,
) -> Option<Frame> {
    let (entity, window) = windows.single().ok()?;
    let (elapsed, window_px) = (history.tick(), window.physical_size().to_array());
    let before = history.window_px.replace(window_px);
    history.since_placement += elapsed;
    if before != Some(window_px) || history.since_placement >= PLACEMENT_EVERY {
        (history.placement, history.since_placement) = (monitor::placement(entity), Duration::ZERO);
    }
    let placement = history.placement.clone();
    if let Some(change) = occlusion.read().last() {
        history.is_occluded = change.occluded;
    }
    // A minimised window may keep the focus, and Windows gives it no size.
    let is_hidden = placement.minimised || history.is_occluded || window_px.contains(&0);
    let mut focus_changes = Vec::new();
    for change in focus.read() {
        // Some systems open a window by saying that it has no focus, which is no loss.
        history.has_had_focus |= change.focused;
        history.lacks_focus = history.has_had_focus && !change.focused;
        focus_changes.push(!history.lacks_focus && !is_hidden);
    }
    if std::mem::replace(&mut history.was_hidden, is_hidden) != is_hidden {
        focus_changes.push(!history.lacks_focus && !is_hidden);
    }
    Some(Frame {
        elapsed,
        focus_changes,
        resized: before.is_some_and(|before| before != window_px),
        close_requested: close.read().count() > 0,
        dropped: drops.read().filter_map(dropped_file).collect(),
        monitors: placement.monitors,
        display: DisplayInfo {
            browser: None,
            window_px,
            screen_px: placement.screen_px,
            scale_factor: window.scale_factor(),
            fullscreen: placement.fullscreen,
            measured_refresh_hz: history.refresh_hz(),
            reported_refresh_hz: placement.refresh_hz,
            // Bevy does not export the type.
            software_renderer: (adapter.as_ref())
                .is_some_and(|adapter| format!("{:?}", adapter.device_type) == "Cpu"),
            adapter: adapter
                .map(|adapter| format!("{} ({})", adapter.name, adapter.backend))
                .unwrap_or_default(),
            system: std::env::consts::OS.into(),
        },
    })
}

fn dropped_file(event: &FileDragAndDrop) -> Option<PathBuf> {
    match event {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    }
}

impl Frame {
    /// For a screen that has nothing to lose: what it asks for, or else a drop or the close button.
    pub(crate) fn flow(&self, asked: Option<Flow>) -> Flow {
        let dropped = self
            .dropped
            .last()
            .cloned()
            .map(|path| Flow::Open(Some(path)));
        asked
            .or(dropped)
            .unwrap_or(Flow::quit_if(self.close_requested))
    }
}
