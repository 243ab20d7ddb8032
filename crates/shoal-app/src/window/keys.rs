//! Makes the keys that answer honest: each acts once for each press, and digits go by their place.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy_egui::helpers::bevy_to_egui_physical_key;
use bevy_egui::{EguiInput, EguiPreUpdateSet};
use egui::{Event, Key};

/// The keys that select, in order.
pub(crate) const DIGITS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        drop_repeats
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

fn drop_repeats(mut keyboard: MessageReader<KeyboardInput>, mut inputs: Query<&mut EguiInput>) {
    // egui is not told which presses are repeats, so the real ones are taken from the source.
    let real = keyboard
        .read()
        .filter(|input| input.state.is_pressed() && !input.repeat);
    let mut real_presses: Vec<Option<Key>> = real
        .map(|input| bevy_to_egui_physical_key(&input.key_code))
        .collect();
    for mut input in &mut inputs {
        input.events.retain_mut(|event| {
            let Event::Key {
                key,
                physical_key,
                pressed,
                ..
            } = event
            else {
                return true;
            };
            // So that a French digit row, and a numpad without Num Lock, answer too.
            *key = physical_key
                .filter(|place| DIGITS.contains(place))
                .unwrap_or(*key);
            let acts = DIGITS.contains(key) || matches!(key, Key::Enter | Key::Space | Key::Escape);
            if !(*pressed && acts) {
                return true;
            }
            real_presses
                .iter()
                .position(|press| press == physical_key)
                .map(|found| real_presses.remove(found))
                .is_some()
        });
    }
}
