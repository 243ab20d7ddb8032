//! Which files a stimulus names, when it names files and folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_files::paths;
use shoal_view::MediaSort;

/// Every session stores the list.
const MAX_FILES: usize = 1_000;

/// Also of formats that are then refused, so that no such file in a folder is passed over unsaid.
pub fn extensions(sort: MediaSort) -> &'static [&'static str] {
    match sort {
        MediaSort::Video => &[
            "mp4", "webm", "m4v", "mov", "mkv", "avi", "wmv", "flv", "mpg", "mpeg", "mts", "ogv",
            "3gp", "gif",
        ],
        MediaSort::Image => &[
            "png", "jpg", "jpeg", "jfif", "webp", "gif", "bmp", "tif", "tiff", "heic", "avif",
            "tga", "exr", "svg",
        ],
    }
}

/// By its name. macOS leaves a hidden twin of each file on other systems' drives.
pub fn is_of_sort(path: &Path, sort: MediaSort) -> bool {
    paths::has_extension(path, extensions(sort)) && !paths::name(path).starts_with('.')
}

pub(crate) fn files(named: &[PathBuf], sort: MediaSort) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for path in named {
        match path.is_dir() {
            true => files.extend(in_folder(path, sort)?),
            false => files.push(path.clone()),
        }
    }
    if files.len() > MAX_FILES {
        return Err(Problem::new(
            named[0].display(),
            format!(
                "there are {} files, and the limit is {MAX_FILES}",
                files.len()
            ),
            "Use fewer. The frames of one animation must first be made into a video.",
        ));
    }
    let mut by_name = HashMap::new();
    for file in &files {
        if paths::name(file).contains('|') {
            let cause = "its name has a vertical bar, which parts the names in the vote table";
            return Err(Problem::new(file.display(), cause, "Rename it."));
        }
        let stem = fold(&file.file_stem().unwrap_or_default().to_string_lossy());
        if let Some(twin) = by_name.insert(stem, file) {
            return Err(Problem::new(
                file.display(),
                format!(
                    "a table could not tell its name from that of {}",
                    twin.display()
                ),
                "Rename or remove one. After a conversion, move the original out of the folder.",
            ));
        }
    }
    Ok(files)
}

fn in_folder(folder: &Path, sort: MediaSort) -> Result<Vec<PathBuf>, Problem> {
    std::fs::read_dir(folder).map_err(|error| Problem::io(folder, "list this folder", &error))?;
    let entries = paths::entries(folder);
    let of_sort =
        |sort| (entries.iter()).filter(move |path| is_of_sort(path, sort) && !path.is_dir());
    let found = Vec::from_iter(of_sort(sort).cloned());
    if !found.is_empty() {
        return Ok(found);
    }
    let other = (MediaSort::ALL.into_iter()).find(|&other| of_sort(other).next().is_some());
    let next_step = match other.map(MediaSort::name) {
        Some(other) => format!("It has {other}s. To show those, name it under `{other}`."),
        None if entries.iter().any(|path| path.is_dir()) => {
            "Name the folder that has the files themselves. Folders inside it are not read.".into()
        }
        None => "Put the files in it, or name another folder.".into(),
    };
    let cause = format!("this folder has no {}", sort.name());
    Err(Problem::new(folder.display(), cause, next_step))
}
