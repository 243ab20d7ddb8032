//! Choosing a file or folder in a dialog, and handing one to the desktop.

use std::path::{Path, PathBuf};

use egui_file_dialog::{DialogState, FileDialog};
use shoal_files::paths;

use crate::preferences::PreferenceFile;

/// One dialog at a time. `P` says what the choice is for.
pub(crate) struct Picker<P> {
    open: Option<(P, Box<FileDialog>)>,
    preferences: PreferenceFile,
}

impl<P> Picker<P> {
    pub(crate) fn new(preferences: PreferenceFile) -> Self {
        Self {
            open: None,
            preferences,
        }
    }

    fn dialog(&self, title: &str) -> FileDialog {
        let last = self.preferences.read().ok().and_then(|all| all.folder);
        let last = last.filter(|folder| folder.is_dir());
        FileDialog::new()
            .title(title)
            .initial_directory(last.or(std::env::home_dir()).unwrap_or_default())
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO)
            .default_size([860.0, 480.0])
            .show_pinned_folders(false)
            .show_working_directory_button(false)
    }

    pub(crate) fn pick_folder(&mut self, purpose: P, title: &str) {
        let mut dialog = self.dialog(title);
        dialog.pick_directory();
        self.open = Some((purpose, Box::new(dialog)));
    }

    pub(crate) fn pick_file(&mut self, purpose: P, title: &str, extensions: &[&'static str]) {
        let name = shoal_base::text::listed(extensions.iter().map(ToString::to_string), 4);
        let mut dialog = self
            .dialog(title)
            .add_file_filter_extensions(&name, extensions.to_vec())
            .default_file_filter(&name);
        dialog.pick_file();
        self.open = Some((purpose, Box::new(dialog)));
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Draws it, and returns the choice once.
    pub(crate) fn show(&mut self, context: &egui::Context) -> Option<(P, PathBuf)> {
        let (dialog, style) = (&mut self.open.as_mut()?.1, context.global_style());
        // It writes the chosen name in this colour too.
        context.global_style_mut(|style| {
            style.visuals.selection.bg_fill = crate::theme::ACCENT.gamma_multiply(0.75)
        });
        let state = dialog.update(context).state().clone();
        context.set_global_style(style);
        let (purpose, _) = self.open.take_if(|_| state != DialogState::Open)?;
        let DialogState::Picked(path) = state else {
            return None;
        };
        self.preferences
            .update(|all| all.folder = Some(paths::parent(&path).to_owned()));
        Some((purpose, path))
    }
}

/// Asks the desktop to open a file, or to show a folder. It does not say whether that worked.
pub(crate) fn hand_to_desktop(path: &Path) -> bool {
    // A unit test must start no browser.
    cfg!(test) || open::that_detached(paths::absolute(path)).is_ok()
}

/// A button that shows the folder, or the nearest above it that exists.
pub(crate) fn show_button(ui: &mut egui::Ui, label: &str, folder: &Path) {
    let (button, failure) = (ui.button(label), ui.id().with((label, folder)));
    if button.on_hover_text("In the file manager").clicked() {
        let folder = paths::absolute(folder);
        let nearest = folder.ancestors().find(|above| above.is_dir());
        let is_asked = nearest.is_some_and(hand_to_desktop);
        ui.data_mut(|data| data.insert_temp(failure, !is_asked));
    }
    if ui.data(|data| data.get_temp(failure)) == Some(true) {
        ui.colored_label(crate::theme::WARNING, "No file manager");
    }
}
