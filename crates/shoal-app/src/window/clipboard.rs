//! Copy and paste. bevy_egui's own clipboard would pull in image codecs.

use arboard::Clipboard;
use bevy::prelude::*;
use bevy_egui::{EguiInput, EguiOutput, EguiPostUpdateSet, EguiPreUpdateSet};
use egui::{Event, Key, OutputCommand};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        paste
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
    app.add_systems(PostUpdate, copy.after(EguiPostUpdateSet::ProcessOutput));
}

fn paste(mut inputs: Query<&mut EguiInput>) {
    for mut input in &mut inputs {
        for event in &mut input.events {
            let Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } = *event
            else {
                continue;
            };
            match key {
                _ if !modifiers.command || modifiers.alt => {}
                Key::C => *event = Event::Copy,
                Key::X => *event = Event::Cut,
                Key::V => {
                    let text = Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
                    *event = Event::Paste(text.unwrap_or_default());
                }
                _ => {}
            }
        }
    }
}

/// The clipboard is kept, because on X11 the copied text lasts only as long as it does.
fn copy(outputs: Query<&EguiOutput>, mut kept: Local<Option<Clipboard>>) {
    let outputs = outputs.iter().map(|output| &output.platform_output);
    for command in outputs.flat_map(|output| &output.commands) {
        if let OutputCommand::CopyText(text) = command {
            *kept = Clipboard::new()
                .and_then(|mut clipboard| clipboard.set_text(text).map(|()| clipboard))
                .ok();
        }
    }
}
