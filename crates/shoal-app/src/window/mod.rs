//! Runs a [`Program`] in a window. This folder is all that knows Bevy.

mod awake;
mod clipboard;
mod failure;
mod frame;
mod gpu;
mod icon;
mod keys;
mod monitor;
mod one_thread;
mod place;
mod quit_key;
mod scenes;
mod sprites;
mod trace;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::app::PanicHandlerPlugin;
use bevy::asset::AssetEventSystems;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::{ExitCondition, PresentMode, WindowResizeConstraints};
use bevy::winit::WinitSettings;
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext,
};
pub use failure::{BACKEND_VARIABLE, check_display, next_backend};
pub(crate) use frame::Frame;
pub(crate) use monitor::Monitor;
pub(crate) use scenes::paint_scene;
use shoal_base::Problem;
use shoal_view::palette;
pub(crate) use sprites::paint_sprites;

pub(crate) use self::keys::DIGITS;
use crate::flow::Flow;
use crate::theme::{self, Style};

/// What a window shows. Each frame calls `update` once, then `ui`.
pub(crate) trait Program: Send + 'static {
    /// Moves time on, and carries out what the last `ui` asked for.
    fn update(&mut self, frame: &Frame) -> Flow;

    /// Draws. egui may call this twice in a frame, so it should only note what the user did.
    fn ui(&mut self, ui: &mut egui::Ui);

    fn wishes(&self) -> Wishes;

    /// A few words on what is showing, for the trace.
    fn describe(&self) -> String;

    /// Called however the window ends, even when the system ends the program with it.
    fn window_closed(&mut self) {}
}

/// What a program wants of its window just now.
#[derive(Default)]
pub(crate) struct Wishes {
    pub(crate) title: String,
    /// The name of the monitor to fill. The primary one stands in for any that is not there.
    pub(crate) fullscreen: Option<String>,
    pub(crate) style: Style,
    pub(crate) stays_awake: bool,
}

impl Wishes {
    /// Those of a researcher's screen.
    pub(crate) fn titled(title: &str) -> Self {
        Self {
            title: format!("Shoal: {title}"),
            ..Self::default()
        }
    }
}

#[derive(Resource)]
struct Running(Arc<Mutex<dyn Program>>);

impl Running {
    fn program(&self) -> MutexGuard<'_, dyn Program> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.program().window_closed();
    }
}

/// Shows the program until it quits. Then `conclude` has it, with how the window ended.
pub(crate) fn run<P: Program, T>(
    program: P,
    conclude: impl FnOnce(&mut P, Result<(), Problem>) -> T,
) -> T {
    let program = Arc::new(Mutex::new(program));
    let running = Running(program.clone());
    let shown = failure::explain(|| build().insert_resource(running).run());
    let mut program = program.lock().unwrap_or_else(PoisonError::into_inner);
    conclude(&mut program, shown)
}

fn build() -> App {
    let window = Window {
        title: "Shoal".into(),
        // It fits any screen, until `place` knows which this is.
        resolution: (960, 540).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 480.0,
            min_height: 270.0,
            ..default()
        },
        // With no pipelining, these keep what is shown within a frame of what is recorded.
        present_mode: PresentMode::Fifo,
        desired_maximum_frame_latency: Some(std::num::NonZero::<u32>::MIN),
        ..default()
    };
    let mut plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<PanicHandlerPlugin>();
    if !failure::wants_log() {
        plugins = plugins.disable::<LogPlugin>();
    }
    let [red, green, blue, _] = palette::BACKGROUND.0;
    let mut app = App::new();
    app.add_plugins((
        plugins,
        EguiPlugin {
            bindless_mode_array_size: None,
        },
    ))
    .add_plugins((
        awake::plugin,
        clipboard::plugin,
        icon::plugin,
        keys::plugin,
        monitor::plugin,
        place::plugin,
        quit_key::plugin,
        scenes::plugin,
        sprites::plugin,
        trace::plugin,
    ))
    // Otherwise an unfocused window is throttled.
    .insert_resource(WinitSettings::continuous())
    .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
    // Otherwise the font atlas is uploaded a frame late, and a new glyph is blank until then.
    .configure_sets(
        PostUpdate,
        EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
    )
    .add_systems(Startup, spawn_camera)
    .add_systems(Update, (frame::observe.pipe(update), failure::count_frame))
    .add_systems(EguiPrimaryContextPass, draw)
    .add_plugins(one_thread::plugin);
    app
}

/// The one camera. Edges are smoothed in the shaders, which is cheaper than multisampling.
fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    commands.spawn((
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
        PrimaryEguiContext,
    ));
}

fn update(In(frame): In<Option<Frame>>, running: Res<Running>, mut exit: MessageWriter<AppExit>) {
    match frame.map(|frame| running.program().update(&frame)) {
        Some(Flow::Continue) => {}
        Some(_) => drop(exit.write(AppExit::Success)),
        // Only the program closes its window, so something has taken it away.
        None => drop(exit.write(AppExit::error())),
    }
}

fn draw(
    mut contexts: EguiContexts,
    running: Res<Running>,
    window: Single<&Window>,
    mut texts: Local<String>,
) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_zoom_factor(theme::zoom(egui::vec2(window.width(), window.height())));
    if !theme::follow(context, running.program().wishes().style) {
        sprites::warm_up(context);
        scenes::warm_up(context);
        return Ok(());
    }
    let whole_window = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let mut ui = egui::Ui::new(context.clone(), "window".into(), whole_window);
    running.program().ui(&mut ui);
    trace::note_texts(context, &mut texts);
    Ok(())
}
