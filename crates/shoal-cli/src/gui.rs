//! The way to the window, or to the reason why this build has none.

use std::process::ExitCode;

use shoal_base::Problem;

/// Fails unless a window can be tried.
pub(crate) fn require() -> Result<(), Problem> {
    #[cfg(feature = "gui")]
    return shoal_app::check_display();
    #[cfg(not(feature = "gui"))]
    Err(Problem::new(
        "cannot open a window",
        "this Shoal was built without its `gui` feature",
        "Build it without --no-default-features. `shoal pilot` and `shoal report` need no window.",
    ))
}

/// Runs the same command again, if the window failed as it opened and can be drawn in another way.
#[cfg(feature = "gui")]
pub(crate) fn start_with_next_backend() -> Option<ExitCode> {
    let backend = shoal_app::next_backend()?;
    crate::console::note(format_args!("Starting again, to draw with {backend}."));
    let mut again = std::process::Command::new(std::env::current_exe().ok()?);
    again.args(std::env::args_os().skip(1));
    let status = again
        .env(shoal_app::BACKEND_VARIABLE, backend)
        .status()
        .ok()?;
    Some(ExitCode::from(u8::from(!status.success())))
}

#[cfg(not(feature = "gui"))]
pub(crate) fn start_with_next_backend() -> Option<ExitCode> {
    None
}
