//! The way to the window, or to the reason why this build has none.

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
