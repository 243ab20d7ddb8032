//! Runs a [`Program`] in a window. This folder is all that knows Bevy.

mod clipboard;
mod failure;
mod fill;
mod frame;
mod gpu;
mod keys;
mod monitor;
mod one_thread;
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
use bevy::window::{ExitCondition, PresentMode, WindowMode, WindowResizeConstraints};
use bevy::winit::WinitSettings;
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext,
};
pub use failure::check_display;
pub(crate) use frame::Frame;
pub(crate) use scenes::paint_scene;
use shoal_base::Problem;
use shoal_view::palette;
pub(crate) use sprites::paint_sprites;

pub(crate) use self::keys::DIGITS;
use crate::theme;

/// What a window shows. Each frame calls `update` once, then `ui`.
pub(crate) trait Program: Send + 'static {
    /// Moves time on, and carries out what the last `ui` asked for.
    fn update(&mut self, frame: &Frame) -> Flow;

    /// Draws. egui may call this twice in a frame, so it should only note what the user did.
    fn ui(&mut self, ui: &mut egui::Ui);

    /// A few words on what is showing, for the trace.
    fn describe(&self) -> String;

    /// Called however the window ends, even when the system ends the program with it.
    fn window_closed(&mut self) {}
}

/// Whether the window stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Quit,
}

impl Flow {
    pub(crate) fn quit_if(quit: bool) -> Self {
        if quit { Self::Quit } else { Self::Continue }
    }
}

pub(crate) struct Options {
    pub(crate) title: String,
    pub(crate) fullscreen: bool,
    /// Used before the built-in font.
    pub(crate) font: Option<Vec<u8>>,
}

#[derive(Resource)]
struct Running {
    program: Arc<Mutex<dyn Program>>,
    font: Option<Vec<u8>>,
}

impl Running {
    fn program(&self) -> MutexGuard<'_, dyn Program> {
        self.program.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.program().window_closed();
    }
}

/// Shows the program until it quits, and hands it back.
pub(crate) fn run<P: Program>(program: P, options: Options) -> Result<Arc<Mutex<P>>, Problem> {
    let program = Arc::new(Mutex::new(program));
    show(program.clone(), options).map(|()| program)
}

/// For a caller that needs its program back after a failure too.
pub(crate) fn show(program: Arc<Mutex<dyn Program>>, options: Options) -> Result<(), Problem> {
    let running = Running {
        program,
        font: options.font.clone(),
    };
    failure::explain(|| build(&options).insert_resource(running).run())
}

fn build(options: &Options) -> App {
    let window = Window {
        title: options.title.clone(),
        // Exclusive fullscreen can panic.
        mode: if options.fullscreen {
            WindowMode::BorderlessFullscreen(MonitorSelection::Primary)
        } else {
            WindowMode::Windowed
        },
        resolution: if options.fullscreen {
            fill::UNMANAGED_SIZE
        } else {
            (1280, 720)
        }
        .into(),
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
        clipboard::plugin,
        fill::plugin,
        keys::plugin,
        monitor::plugin,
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
    .add_systems(Update, frame::observe.pipe(update))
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
        Some(Flow::Quit) => drop(exit.write(AppExit::Success)),
        // Only the program closes its window, so something has taken it away.
        None => drop(exit.write(AppExit::error())),
    }
}

fn draw(
    mut contexts: EguiContexts,
    running: Res<Running>,
    window: Single<&Window>,
    mut themed: Local<bool>,
) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_zoom_factor(theme::zoom(egui::vec2(window.width(), window.height())));
    // Fonts take effect from the next pass.
    if !std::mem::replace(&mut *themed, true) {
        theme::install(context, running.font.clone());
        sprites::warm_up(context);
        scenes::warm_up(context);
        return Ok(());
    }
    let whole_window = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    running.program().ui(&mut egui::Ui::new(
        context.clone(),
        "window".into(),
        whole_window,
    ));
    Ok(())
}
