//! Runs every system on the main thread. They are short, so handing them to other threads costs
//! more than it saves.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::RenderApp;

/// Must come after all other plugins and systems, since it changes the schedules that exist.
pub(super) fn plugin(app: &mut App) {
    confine(app.world_mut());
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        confine(render.world_mut());
    }
}

fn confine(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}
