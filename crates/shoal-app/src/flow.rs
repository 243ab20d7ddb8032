//! Where the window goes next.

use std::path::PathBuf;

use shoal_store::folder::Mode;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Quit,
    Home,
    /// The start screen of a study, or of the demonstration.
    Open(Option<PathBuf>),
    /// The start screen of a study whose sessions are only a demonstration.
    Demonstrate {
        file: PathBuf,
        starts_session: bool,
    },
    /// Collects into that results folder from a link.
    Share {
        file: PathBuf,
        folder: PathBuf,
        mode: Mode,
    },
    Edit(PathBuf),
    Explore,
    Epidemic,
}

impl Flow {
    /// None if the window stays where it is.
    pub(crate) fn away(self) -> Option<Self> {
        (self != Self::Continue).then_some(self)
    }
    pub(crate) fn quit_if(quit: bool) -> Self {
        if quit { Self::Quit } else { Self::Continue }
    }
}
