//! The one way that a command writes a file: never over an input, a study or collected data.

use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_files::disk::write_atomically;
use shoal_files::paths::{self, resolve};
use shoal_files::read;

use crate::folder::layout;

const MAX_STUDY_BYTES: u64 = 1 << 20;

/// Writes a file that the user asked for, unless [`check`] refuses it.
pub fn write(path: &Path, bytes: &[u8], inputs: &[PathBuf]) -> Result<(), Problem> {
    check(path, inputs)?;
    fs::create_dir_all(paths::parent(path))
        .and_then(|()| write_atomically(path, bytes))
        .map_err(|error| Problem::io(path, "write the file", &error))
}

/// Refuses one of `inputs`, a study's own file, and a place where data is stored.
pub fn check(path: &Path, inputs: &[PathBuf]) -> Result<(), Problem> {
    let target = resolve(path);
    let problem = |cause: &str| Problem::new(path.display(), cause, "Write to another file.");
    let refuse = |cause: &str| Err(problem(cause));
    if inputs.iter().any(|input| is_same_file(input, &target)) {
        return refuse("this is also an input, and would be overwritten");
    }
    if is_toml(path) || is_toml(&target) {
        return refuse("a .toml file is a study, which no output may replace");
    }
    if let Some(study) = study_that_names(&target, inputs) {
        let study = study.display();
        return refuse(&format!("the study {study} uses this file"));
    }
    if is_stored_data(&paths::absolute(path)) || is_stored_data(&target) {
        return Err(Problem::new(
            path.display(),
            "this is where collected data is stored",
            "Write to a file outside the results folder.",
        ));
    }
    Ok(())
}

fn is_toml(path: &Path) -> bool {
    fold(&paths::name(path)).ends_with(".toml")
}

/// In any letter case, since the folder may later be copied to a system that ignores it.
fn is_same_file(path: &Path, resolved: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(a), Ok(b)) = (path.metadata(), resolved.metadata()) {
        use std::os::unix::fs::MetadataExt;
        if a.is_file() && (a.dev(), a.ino()) == (b.dev(), b.ino()) {
            return true;
        }
    }
    fold(&resolve(path).to_string_lossy()) == fold(&resolved.to_string_lossy())
}

/// Looks at the studies above the target, in the current folder and at the inputs.
fn study_that_names(target: &Path, inputs: &[PathBuf]) -> Option<PathBuf> {
    let inputs: Vec<_> = inputs.iter().map(|input| resolve(input)).collect();
    let above_inputs = inputs.iter().flat_map(|input| input.ancestors());
    let folders = target.ancestors().chain(above_inputs).map(Path::to_owned);
    let folders = paths::distinct(folders.chain([".".into()]));
    let files = folders.iter().flat_map(|folder| paths::entries(folder));
    files.filter(|file| is_toml(file)).find(|study| {
        let source = read::text(study, MAX_STUDY_BYTES).unwrap_or_default();
        source.contains("study")
            && named_files(&source).any(|file| {
                is_same_file(&paths::parent(study).join(file.replace('\\', "/")), target)
            })
    })
}

/// By their quotes and not by the parser, so that a study with a typo keeps its texts too.
fn named_files(source: &str) -> impl Iterator<Item = &str> {
    let lines = source.lines().map(str::trim_start);
    lines
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| ['"', '\''].map(|quote| line.split(quote).skip(1).step_by(2)))
        .flatten()
        .filter(|text| text.contains('.') && text.len() < 1_000)
}

fn is_stored_data(target: &Path) -> bool {
    let is_in_session = paths::parent(target).join(layout::HEADER).is_file();
    is_in_session
        || target.ancestors().any(|part| {
            layout::OWN_ENTRIES.contains(&fold(&paths::name(part)).as_str())
                && layout::is_results_folder(paths::parent(part))
        })
}
