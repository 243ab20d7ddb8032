//! What Shoal sees to as it starts and ends, most of it for a double click.

use std::path::{Path, PathBuf};

/// A bare word that names no file.
pub(crate) fn is_mistyped_command(path: &Path) -> bool {
    path.components().count() == 1 && path.extension().is_none() && !path.exists()
}

/// The study beside the program, when it was started in a folder that nobody chose: macOS and many
/// Linux desktops start a double-clicked program in the home folder.
pub(crate) fn study_beside_program() -> Option<PathBuf> {
    let (current, program) = (std::env::current_dir().ok()?, std::env::current_exe().ok()?);
    study_beside(&program, &current, &std::env::home_dir()?)
}

fn study_beside(program: &Path, current: &Path, home: &Path) -> Option<PathBuf> {
    const FILE: &str = "experiment.toml";
    let is_home = current.canonicalize().ok() == home.canonicalize().ok();
    let is_unchosen = (is_home || current.parent().is_none()) && !current.join(FILE).exists();
    Some(program.with_file_name(FILE)).filter(|study| is_unchosen && study.is_file())
}

/// Rust's own words for a panic mean nothing to our users, so they are kept for whoever asks.
pub(crate) fn explain_panics() {
    if ["RUST_BACKTRACE", "RUST_LOG"]
        .iter()
        .any(|name| std::env::var_os(name).is_some())
    {
        return;
    }
    std::panic::set_hook(Box::new(|_| {
        crate::console::error(shoal_base::Problem::new(
            "Shoal",
            "something went wrong inside the program",
            "Try again. To report the fault, run the same command with RUST_LOG=info set, and send what it prints.",
        ));
    }));
}

/// On Windows, a console that was opened for this program alone closes with the error in it.
pub(crate) fn keep_error_in_view() {
    #[cfg(windows)]
    {
        use std::io::IsTerminal;

        let mut processes = [0; 2];
        // SAFETY: the buffer has room for the two ids that it is said to have.
        #[expect(unsafe_code, reason = "std cannot ask who shares the console")]
        let sharing = unsafe {
            windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2)
        };
        if sharing == 1 && std::io::stdin().is_terminal() {
            crate::console::note("Press Enter to close.");
            let _ = std::io::stdin().read_line(&mut String::new());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn only_a_start_in_the_home_folder_looks_beside_the_program() {
        let folder = tempfile::tempdir().unwrap();
        let [home, study, other] = ["home", "study", "other"].map(|name| folder.path().join(name));
        [&home, &study, &other]
            .iter()
            .for_each(|folder| fs::create_dir(folder).unwrap());
        let found = |current| super::study_beside(&study.join("shoal"), current, &home);
        assert_eq!(found(&home), None);
        fs::write(study.join("experiment.toml"), "").unwrap();
        assert_eq!(
            (found(&home), found(&other)),
            (Some(study.join("experiment.toml")), None)
        );
        fs::write(home.join("experiment.toml"), "").unwrap();
        assert_eq!(found(&home), None);
    }
}
