//! Says why there is no window. Bevy and winit panic when they cannot make one.

use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use bevy::app::AppExit;
use shoal_base::Problem;

const PLACE: &str = "cannot open a window";
const WITHOUT_WINDOW: &str = "`shoal pilot` and `shoal report` work without a window.";

/// wgpu's own.
pub const BACKEND_VARIABLE: &str = "WGPU_BACKEND";
const BACKENDS: &[&str] = if cfg!(windows) {
    &["vulkan", "dx12"]
} else {
    &[]
};
/// By then every shader has been compiled.
const STARTING_FRAMES: u64 = 10;

static FRAMES: AtomicU64 = AtomicU64::new(0);
static HAS_FAILED_AT_START: AtomicBool = AtomicBool::new(false);

/// Bevy's log and any backtrace are shown only to someone who asks for them.
pub(super) fn wants_log() -> bool {
    std::env::var_os("RUST_LOG").is_some()
}

/// Runs the window, turning every way it can fail into a [`Problem`].
pub(super) fn explain(run: impl FnOnce() -> AppExit) -> Result<(), Problem> {
    static FIRST_PANIC: OnceLock<String> = OnceLock::new();
    check_display()?;
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        FIRST_PANIC.get_or_init(|| panic.payload_as_str().unwrap_or_default().to_owned());
        if wants_log() {
            usual_hook(panic);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    drop(panic::take_hook());
    // 130 is Ctrl+C in the terminal.
    if outcome.is_ok_and(|exit| exit.is_success() || exit == AppExit::from_code(130)) {
        return Ok(());
    }
    HAS_FAILED_AT_START.store(FRAMES.load(Relaxed) < STARTING_FRAMES, Relaxed);
    Err(diagnose(FIRST_PANIC.get().map_or("", String::as_str)))
}

pub(super) fn count_frame() {
    FRAMES.fetch_add(1, Relaxed);
}

/// The value of [`BACKEND_VARIABLE`] to start again with, if the window failed as it opened and the
/// system has another way to draw. A process can open its window only once.
pub fn next_backend() -> Option<&'static str> {
    let tried = std::env::var(BACKEND_VARIABLE).ok();
    let untried = BACKENDS
        .iter()
        .position(|name| tried.as_deref() == Some(name))
        .map_or(0, |place| place + 1);
    BACKENDS
        .get(untried)
        .copied()
        .filter(|_| HAS_FAILED_AT_START.load(Relaxed))
}

fn diagnose(message: &str) -> Problem {
    if message.contains("Unable to find a GPU") || message.contains("Failed to create wgpu surface")
    {
        let driver = if cfg!(target_os = "linux") {
            "a Vulkan driver (Debian, Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers)"
        } else {
            "the latest graphics driver"
        };
        let next_step = format!("Install {driver}.");
        Problem::new(PLACE, "no graphics driver was found", next_step)
    } else if message.contains("Failed to build event loop") {
        let display = std::env::var("DISPLAY").unwrap_or_default();
        Problem::new(
            PLACE,
            format!("the display {display} does not answer"),
            format!("Run Shoal from a desktop session. {WITHOUT_WINDOW}"),
        )
    } else {
        Problem::new(
            "the window",
            "the graphics driver, or Shoal itself, has failed",
            "Start Shoal again, and a session resumes after its last saved vote. If it fails again, update the graphics driver. RUST_LOG=info shows the technical cause.",
        )
    }
}

/// Fails when the display, or a library that a window needs, is missing.
pub fn check_display() -> Result<(), Problem> {
    /// What winit loads at run time, with the Debian package that has it.
    const LIBRARIES: [(&str, &str); 7] = [
        ("libX11.so.6", "libx11-6"),
        ("libX11-xcb.so.1", "libx11-xcb1"),
        ("libxcb.so.1", "libxcb1"),
        ("libXcursor.so.1", "libxcursor1"),
        ("libXi.so.6", "libxi6"),
        ("libxkbcommon.so.0", "libxkbcommon0"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ];
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !is_set("DISPLAY") {
        let remedy = if is_set("WAYLAND_DISPLAY") {
            "Turn on XWayland, which Shoal's window uses."
        } else {
            "Run Shoal from a desktop session."
        };
        return Err(Problem::new(
            PLACE,
            "there is no display (DISPLAY is not set)",
            format!("{remedy} {WITHOUT_WINDOW}"),
        ));
    }
    // SAFETY: these are the system libraries that winit is about to load. They stay loaded, as they would then.
    #[expect(unsafe_code, reason = "loading a library runs its initialisers")]
    let is_missing = |(file, _): &(&str, &str)| {
        unsafe { libloading::Library::new(file) }
            .map(std::mem::forget)
            .is_err()
    };
    let (files, packages): (Vec<_>, Vec<_>) = LIBRARIES.into_iter().filter(is_missing).unzip();
    if files.is_empty() {
        return Ok(());
    }
    let (files, packages) = (files.join(", "), packages.join(" "));
    let cause = format!("a system library is missing: {files}");
    let next_step = format!("Install it (Debian, Ubuntu: sudo apt install {packages}).");
    Err(Problem::new(PLACE, cause, next_step))
}
