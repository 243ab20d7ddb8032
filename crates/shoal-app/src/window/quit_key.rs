//! On macOS, Cmd-Q asks to close like any other way out. winit's own menu would end the program at once.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

pub(super) fn plugin(app: &mut App) {
    if cfg!(target_os = "macos") {
        app.add_systems(PreUpdate, (remove_menu.run_if(run_once), ask_to_close));
    }
}

fn remove_menu(_: NonSendMarker) {
    #[cfg(target_os = "macos")]
    if let Some(main_thread) = objc2_foundation::MainThreadMarker::new() {
        objc2_app_kit::NSApplication::sharedApplication(main_thread).setMainMenu(None);
    }
}

fn ask_to_close(
    keys: Res<ButtonInput<bevy::input::keyboard::Key>>,
    window: Single<Entity, With<Window>>,
    mut close: MessageWriter<WindowCloseRequested>,
) {
    use bevy::input::keyboard::Key;
    if keys.pressed(Key::Super) && keys.just_pressed(Key::Character("q".into())) {
        close.write(WindowCloseRequested { window: *window });
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use bevy::input::keyboard::Key;

    use super::*;

    #[test]
    fn cmd_q_is_a_request_to_close_and_q_alone_is_not() {
        let mut world = World::new();
        world.spawn(Window::default());
        world.init_resource::<Messages<WindowCloseRequested>>();
        world.init_resource::<ButtonInput<Key>>();
        for (key, requests) in [(Key::Character("q".into()), 0), (Key::Super, 1)] {
            world.resource_mut::<ButtonInput<Key>>().press(key);
            world.run_system_once(ask_to_close).unwrap();
            assert_eq!(
                world.resource::<Messages<WindowCloseRequested>>().len(),
                requests
            );
        }
    }
}
