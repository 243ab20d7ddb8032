//! Puts the window where the program wants it: on a whole monitor, or at a size that fits one.

use std::time::{Duration, Instant};

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::winit::WINIT_WINDOWS;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::window::Fullscreen;

use super::{Running, monitor};

/// How long a window manager gets to enlarge the window. A kiosk's bare X server has none.
const PATIENCE: Duration = Duration::from_millis(400);
/// In points, for a title bar and a task bar.
const BARS: f64 = 96.0;

#[derive(Default)]
struct Placed {
    is_sized: bool,
    /// The monitor that was asked for.
    fullscreen: Option<String>,
    /// When, and the size then.
    asked: Option<(Instant, PhysicalSize<u32>)>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, place);
}

/// 1280 by 720 points, less where that would not fit, and more where it would be tiny.
fn size_on(screen: [f64; 2], scale: f64) -> [u32; 2] {
    let wanted = (720.0 * scale).max(0.66 * screen[1]);
    let height = wanted
        .min(screen[1] - BARS * scale)
        .min(0.98 * screen[0] * 9.0 / 16.0);
    [height * 16.0 / 9.0, height].map(|side| side.round() as u32)
}

fn place(
    mut placed: Local<Placed>,
    running: Res<Running>,
    window: Single<(Entity, &mut Window)>,
    _: NonSendMarker,
) {
    let ((entity, mut own), wishes) = (window.into_inner(), running.program().wishes());
    if own.title != wishes.title {
        own.title = wishes.title;
    }
    WINIT_WINDOWS.with_borrow(|windows| {
        let Some(window) = windows.get_window(entity) else {
            return;
        };
        if placed.fullscreen != wishes.fullscreen {
            let named = |name: &String| {
                let mut monitors = window.available_monitors();
                let found = monitors.find(|screen| monitor::name(screen) == *name);
                found.or(window.primary_monitor())
            };
            let wanted = wishes.fullscreen.as_ref();
            // Exclusive fullscreen can panic.
            window.set_fullscreen(wanted.map(|name| Fullscreen::Borderless(named(name))));
            placed.asked = wanted.map(|_| (Instant::now(), window.inner_size()));
            placed.fullscreen = wishes.fullscreen;
            return;
        }
        let overdue = placed.asked.take_if(|(when, _)| when.elapsed() > PATIENCE);
        let must_fill = cfg!(target_os = "linux")
            && overdue.is_some_and(|(_, size)| size == window.inner_size());
        let must_fit = placed.fullscreen.is_none() && !placed.is_sized;
        let Some(screen) = (must_fill || must_fit)
            .then(|| window.current_monitor().or(window.primary_monitor()))
            .flatten()
        else {
            return;
        };
        let whole = screen.size();
        let [width, height] = match must_fill {
            true => whole.into(),
            false => size_on(whole.into(), screen.scale_factor()),
        };
        let margin = |whole: u32, own: u32, share: u32| (whole.saturating_sub(own) / share) as i32;
        let corner = screen.position();
        let _ = window.request_inner_size(PhysicalSize::new(width, height));
        window.set_outer_position(PhysicalPosition::new(
            corner.x + margin(whole.width, width, 2),
            corner.y + margin(whole.height, height, 4),
        ));
        placed.is_sized = must_fit;
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_window_leaves_room_for_bars_and_grows_on_a_large_screen() {
        let sizes = [
            ([1280.0, 720.0], 1.0),
            ([1920.0, 1080.0], 1.5),
            ([1920.0, 1080.0], 1.0),
            ([3840.0, 2160.0], 1.0),
            ([1024.0, 768.0], 1.0),
        ];
        assert_eq!(
            sizes.map(|(screen, scale)| super::size_on(screen, scale)),
            [
                [1109, 624],
                [1664, 936],
                [1280, 720],
                [2534, 1426],
                [1004, 564]
            ]
        );
    }
}
