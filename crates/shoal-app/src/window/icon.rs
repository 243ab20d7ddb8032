//! The picture in the title bar and the task bar.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::WindowCreated;
use bevy::winit::WINIT_WINDOWS;
use winit::window::Icon;

const PICTURE: &[u8] = include_bytes!("../../assets/icon.png");

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, set);
}

fn icon() -> Option<Icon> {
    let picture = image::load_from_memory(PICTURE).ok()?.into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}

fn set(mut created: MessageReader<WindowCreated>, _: NonSendMarker) {
    for WindowCreated { window } in created.read() {
        WINIT_WINDOWS.with_borrow(|windows| {
            if let Some(window) = windows.get_window(*window) {
                window.set_window_icon(icon());
            }
        });
    }
}
