//! With `SHOAL_TRACE=FILE`, writes a line whenever the screen changes. The window tests wait on these.
//!
//! A line holds the program's description, a tab, and what the last frame cost.

use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::ecs::entity::Entities;
use bevy::prelude::*;
use bevy::render::{Render, RenderApp};
use bevy_egui::EguiRenderOutput;

use super::Running;

static RENDER_ENTITIES: AtomicU32 = AtomicU32::new(0);

pub(super) fn plugin(app: &mut App) {
    let Some(mut file) = std::env::var_os("SHOAL_TRACE")
        .and_then(|path| File::options().create(true).append(true).open(path).ok())
    else {
        return;
    };
    let mut last = String::new();
    app.add_systems(
        Last,
        move |running: Res<Running>, entities: &Entities, outputs: Query<&EguiRenderOutput>| {
            let description = running.program().describe();
            if description != last {
                let entities = entities.count_spawned() + RENDER_ENTITIES.load(Ordering::Relaxed);
                let draws: usize = outputs.iter().map(|output| output.paint_jobs.len()).sum();
                let _ = file.write_all(
                    format!("{description}\tentities={entities} draws={draws}\n").as_bytes(),
                );
                last = description;
            }
        },
    );
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.add_systems(Render, |entities: &Entities| {
            RENDER_ENTITIES.store(entities.count_spawned(), Ordering::Relaxed)
        });
    }
}
