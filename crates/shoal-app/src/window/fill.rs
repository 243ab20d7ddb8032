//! Fills the screen where no window manager does, as on a kiosk's bare X server.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryMonitor, WindowMode};

/// The size that winit gives a fullscreen window until a window manager enlarges it.
pub(super) const UNMANAGED_SIZE: (u32, u32) = (800, 600);
/// How long a window manager gets to do so.
const PATIENCE: Duration = Duration::from_millis(400);

pub(super) fn plugin(app: &mut App) {
    if cfg!(target_os = "linux") {
        app.add_systems(PostUpdate, fill_screen);
    }
}

fn fill_screen(
    time: Res<Time>,
    mut window: Single<&mut Window>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
) {
    let is_unmanaged = window.mode != WindowMode::Windowed
        && window.size().round().as_uvec2() == UNMANAGED_SIZE.into();
    let monitor = monitors
        .iter()
        .max_by_key(|(_, primary)| *primary)
        .filter(|_| is_unmanaged && time.elapsed() > PATIENCE);
    if let Some((monitor, _)) = monitor {
        window
            .resolution
            .set_physical_resolution(monitor.physical_width, monitor.physical_height);
    }
}
