//! Where the window goes next.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Quit,
    Home,
    /// The start screen of a study, or of the demonstration.
    Open(Option<PathBuf>),
    Edit(PathBuf),
    Explore,
    Epidemic,
}

impl Flow {
    pub(crate) fn quit_if(quit: bool) -> Self {
        if quit { Self::Quit } else { Self::Continue }
    }
}
