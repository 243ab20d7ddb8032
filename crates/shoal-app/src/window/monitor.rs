//! The monitor that the window is on, asked afresh: Bevy reads each one only once.

use bevy::prelude::*;
use bevy::window::OnMonitor;
use bevy::winit::WINIT_WINDOWS;
use winit::monitor::MonitorHandle;

/// What the system says of the window and its monitor.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Placement {
    pub(super) screen_px: Option<[u32; 2]>,
    pub(super) refresh_hz: Option<f64>,
    pub(super) minimised: bool,
    pub(super) fullscreen: bool,
    pub(super) monitors: Vec<Monitor>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Monitor {
    /// With its corner, since two of one make may share a name.
    pub(crate) name: String,
    pub(crate) size: [u32; 2],
    pub(crate) refresh_hz: Option<f64>,
    pub(crate) is_primary: bool,
    pub(crate) has_window: bool,
}

pub(super) fn name(monitor: &MonitorHandle) -> String {
    let (name, corner) = (monitor.name().unwrap_or_default(), monitor.position());
    format!("{name} at {}, {}", corner.x, corner.y)
}

fn refresh_hz(monitor: &MonitorHandle) -> Option<f64> {
    let millihertz = monitor.refresh_rate_millihertz()?;
    (millihertz > 0).then(|| f64::from(millihertz) / 1e3)
}

pub(super) fn plugin(app: &mut App) {
    // Through this link, unplugging a monitor would close the window (bevy#24867).
    app.add_observer(|linked: On<Insert, OnMonitor>, mut commands: Commands| {
        commands.entity(linked.entity).try_remove::<OnMonitor>();
    });
}

/// Must be called on the main thread.
pub(super) fn placement(window: Entity) -> Placement {
    WINIT_WINDOWS.with_borrow(|windows| {
        let Some(window) = windows.get_window(window) else {
            return Placement::default();
        };
        // X11 goes on naming a monitor that has been unplugged or has changed its mode.
        let current = window.current_monitor();
        let all = Vec::from_iter(window.available_monitors());
        let primary = window.primary_monitor();
        let monitor = all
            .iter()
            .find(|&screen| Some(screen) == current.as_ref())
            .or(primary.as_ref());
        let size = monitor
            .map(MonitorHandle::size)
            .filter(|size| size.width > 1);
        let inner = window.inner_size();
        // A window manager can end fullscreen unknown to winit. A Mac's notch takes some height.
        let corner = monitor.map(MonitorHandle::position);
        let fills = cfg!(target_os = "macos")
            || (size == Some(inner) && window.inner_position().ok() == corner);
        let describe = |screen: &MonitorHandle| Monitor {
            name: name(screen),
            size: screen.size().into(),
            refresh_hz: refresh_hz(screen),
            is_primary: Some(screen) == primary.as_ref(),
            has_window: Some(screen) == monitor,
        };
        Placement {
            screen_px: size.map(|size| [size.width, size.height]),
            refresh_hz: monitor.and_then(refresh_hz),
            monitors: all.iter().map(describe).collect(),
            minimised: window.is_minimized() == Some(true),
            fullscreen: fills && window.fullscreen().is_some(),
        }
    })
}
