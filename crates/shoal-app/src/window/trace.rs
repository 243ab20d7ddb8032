//! With `SHOAL_TRACE=FILE`, writes a line whenever the screen changes. The window tests wait on these.
//!
//! A line holds the program's description, a tab, and what the last frame cost. `FILE.texts` has each text
//! that is in view, after the pixel at its middle.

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
                let line = format!("{description}\tentities={entities} draws={draws}\n");
                let _ = file.write_all(line.as_bytes());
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

pub(super) fn note_texts(context: &egui::Context, last: &mut String) {
    let Some(mut path) = std::env::var_os("SHOAL_TRACE") else {
        return;
    };
    let layers = context.memory(|memory| Vec::from_iter(memory.layer_ids()));
    let scale = context.pixels_per_point();
    let line = |clipped: &egui::epaint::ClippedShape| {
        let egui::Shape::Text(text) = &clipped.shape else {
            return None;
        };
        let middle = Some(text.visual_bounding_rect().center())
            .filter(|middle| clipped.clip_rect.contains(*middle))?
            * scale;
        let words = text.galley.text().replace('\n', " ");
        Some(format!("{:.0} {:.0} {words}\n", middle.x, middle.y))
    };
    let texts: String = context.graphics(|all| {
        let lists = layers.iter().flat_map(|&layer| all.get(layer));
        let shapes = lists.flat_map(|list| list.all_entries());
        shapes.filter_map(line).collect()
    });
    if texts != *last {
        path.push(".texts");
        let _ = shoal_files::disk::write_atomically(path.as_ref(), texts.as_bytes());
        *last = texts;
    }
}
