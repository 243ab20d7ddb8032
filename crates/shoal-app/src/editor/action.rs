//! What the editor's screen asks for. It is carried out at the start of the next frame.

use shoal_draft::Edit;

use super::page::Page;
use crate::flow::Flow;

#[derive(Clone, Debug)]
pub(super) enum Action {
    Edit(Edit),
    Show(Page),
    Pick(Pick),
    /// The user has let go of a field.
    EndGesture,
    Undo,
    Redo,
    /// Saves, if there is anything to save, and then goes there.
    Save(Flow),
    /// Asks first, if anything is unsaved.
    Leave(Flow),
    Discard(Flow),
    /// Though that starts a second design.
    SaveAnyway(Flow),
    Cancel,
    KeepMine(bool),
    Try,
    /// With the effect to plant, as `--prefer` spells it. It stops a pilot that is running.
    Pilot(Option<String>),
    Preregister,
    /// A model, to the recording of this name. It stops a fit that is running.
    Fit(String),
}

/// A path to choose in a dialog.
#[derive(Clone, Debug)]
pub(super) enum Pick {
    /// Those of a new stimulus, or else of the one that has this name.
    Files {
        replaces: Option<String>,
        is_folder: bool,
    },
    Font,
    Backup,
}
