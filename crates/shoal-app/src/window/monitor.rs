//! The monitor that the window is on, asked afresh: Bevy reads each one only once.

use bevy::prelude::*;
use bevy::window::OnMonitor;
use bevy::winit::WINIT_WINDOWS;

/// What the system says of the window and its monitor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Placement {
    pub(super) screen_px: Option<[u32; 2]>,
    pub(super) refresh_hz: Option<f64>,
    pub(super) minimised: bool,
    pub(super) fullscreen: bool,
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
        let mut monitors = window.available_monitors();
        let monitor = monitors
            .find(|one| Some(one) == current.as_ref())
            .or(window.primary_monitor());
        let size = monitor
            .as_ref()
            .map(|one| one.size())
            .filter(|size| size.width > 1);
        let inner = window.inner_size();
        // A window manager can end fullscreen unknown to winit. A Mac's notch takes some height.
        let corner = monitor.as_ref().map(|one| one.position());
        let fills = cfg!(target_os = "macos")
            || (size == Some(inner) && window.inner_position().ok() == corner);
        let rate = monitor.and_then(|one| one.refresh_rate_millihertz());
        Placement {
            screen_px: size.map(|size| [size.width, size.height]),
            refresh_hz: rate
                .filter(|&rate| rate > 0)
                .map(|rate| f64::from(rate) / 1e3),
            minimised: window.is_minimized() == Some(true),
            fullscreen: fills && window.fullscreen().is_some(),
        }
    })
}
