//! Finds an experiment file, and reads it with the files that it names beside it.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::toml_reader::Document;
use shoal_files::{paths, read};
use shoal_view::MediaFile;

use super::{DEFAULT_FILE, Experiment, FileReaders, LoadedMedia, MAX_TEXT_BYTES, templates};
use crate::media::MediaFiles;
use crate::recordings::{Loaded, TrackFiles};

/// Supplies videos or images, given their full paths.
type MediaLoader = fn(&MediaFiles) -> LoadedMedia;

/// Supplies a recording, given its full paths.
pub type TrackLoader<'a> = &'a dyn Fn(&TrackFiles) -> Result<Loaded, Problem>;

/// Supplies a text, given its full path.
pub type FileReader<'a> = &'a dyn Fn(&Path) -> Result<String, Problem>;

pub fn read_text(path: &Path) -> Result<String, Problem> {
    read::text(path, MAX_TEXT_BYTES)
}

fn texts_in<'a>(
    folder: &'a Path,
    read: FileReader<'a>,
) -> impl Fn(&str, &Path) -> Result<String, Problem> + 'a {
    move |_, file| read(&folder.join(file))
}

fn tracks_in<'a>(
    folder: &'a Path,
    load: TrackLoader<'a>,
) -> impl Fn(&str, TrackFiles) -> Result<Loaded, Problem> + 'a {
    move |_, mut files| {
        for file in &mut files.paths {
            *file = paths::written(file, folder);
        }
        load(&files)
    }
}

fn media_in(folder: &Path, load: MediaLoader) -> impl Fn(&str, MediaFiles) -> LoadedMedia {
    move |_, mut files| {
        for file in &mut files.paths {
            *file = paths::written(file, folder);
        }
        load(&files)
    }
}

impl Experiment {
    /// The named file, else `./experiment.toml`, else the built-in thesis study.
    pub fn find(path: Option<&Path>) -> Result<Self, Problem> {
        Self::find_with(path, &TrackFiles::load, MediaFiles::load)?.without_idle_keys()
    }

    /// The same for a command about results, which have their own copy of each recording. One that
    /// cannot be read is left with no clips, and a key that changes nothing is let through.
    pub fn find_for_results(path: Option<&Path>) -> Result<Self, Problem> {
        Self::find_leniently(path, |files| {
            (files.load()).or_else(|_| Ok(vec![MediaFile::absent(files.sort)]))
        })
    }

    /// The same for a command that only asks where the results are. It reads no video, and so has the wrong design.
    pub fn find_for_its_folder(path: Option<&Path>) -> Result<Self, Problem> {
        Self::find_leniently(path, |files| Ok(vec![MediaFile::absent(files.sort)]))
    }

    fn find_leniently(path: Option<&Path>, media: MediaLoader) -> Result<Self, Problem> {
        let absent = |problem| Loaded {
            warnings: vec![problem],
            ..Loaded::absent()
        };
        Self::find_with(
            path,
            &|files| Ok(files.load().unwrap_or_else(absent)),
            media,
        )
    }

    fn find_with(
        path: Option<&Path>,
        load: TrackLoader<'_>,
        media: MediaLoader,
    ) -> Result<Self, Problem> {
        let default = Some(Path::new(DEFAULT_FILE)).filter(|file| file.symlink_metadata().is_ok());
        match path.or(default).map(Self::file_at) {
            Some(path) => Self::parse_at(&path, &read_text(&path)?, &read_text, load, media),
            None => templates::demonstration(),
        }
    }

    /// Reads an experiment file, or the one in a folder, and its texts and recordings.
    pub fn load(path: &Path) -> Result<Self, Problem> {
        Self::find(Some(path))
    }

    /// The experiment file that a file or a study's folder stands for.
    pub fn file_at(path: &Path) -> PathBuf {
        if path.is_dir() {
            path.join(DEFAULT_FILE)
        } else {
            path.to_owned()
        }
    }

    /// What it would be if the file at `path` held `source`.
    pub fn at(
        path: &Path,
        source: &str,
        read: FileReader<'_>,
        load: TrackLoader<'_>,
    ) -> Result<Self, Problem> {
        Self::parse_at(path, source, read, load, MediaFiles::load)?.without_idle_keys()
    }

    fn parse_at(
        path: &Path,
        source: &str,
        read: FileReader<'_>,
        load: TrackLoader<'_>,
        load_media: MediaLoader,
    ) -> Result<Self, Problem> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let name = path.display().to_string();
        let (texts, tracks) = (texts_in(folder, read), tracks_in(folder, load));
        let files = FileReaders {
            tracks: &tracks,
            media: &media_in(folder, load_media),
        };
        let mut experiment = Self::parse(&name, source.into(), &texts, files)?;
        let study = &mut experiment.study;
        for backup in &mut study.backups {
            let literal = paths::absolute(folder.join(".").join(&backup).as_path());
            *backup = paths::written(backup, folder);
            if paths::is_foreign(backup) || paths::resolve(&literal) != paths::resolve(backup) {
                study.misplaced_backups.push(literal);
            }
        }
        study.font = study.font.take().map(|font| paths::written(&font, folder));
        for file in &mut experiment.texts.files {
            *file = folder.join(&file);
        }
        experiment.path = Some(path.to_owned());
        Ok(experiment)
    }

    /// Everything that makes [`Self::at`] fail, as far as one fault does not hide the next.
    pub fn problems_at(
        path: &Path,
        source: &str,
        read: FileReader<'_>,
        load: TrackLoader<'_>,
    ) -> Vec<Problem> {
        // Whether a key is idle depends on all the others, so it is only said of a file that reads.
        if let Ok(experiment) = Self::parse_at(path, source, read, load, MediaFiles::load) {
            return experiment.refusals();
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let (texts, tracks) = (texts_in(folder, read), tracks_in(folder, load));
        let files = FileReaders {
            tracks: &tracks,
            media: &media_in(folder, MediaFiles::load),
        };
        match Document::parse(&path.display().to_string(), source) {
            Ok(document) => document.problems(|root| Self::read(root, source, &texts, files)),
            Err(problem) => vec![problem],
        }
    }

    /// The same for what is on disk.
    pub fn problems_in(path: &Path) -> Vec<Problem> {
        let path = Self::file_at(path);
        match read_text(&path) {
            Ok(source) => Self::problems_at(&path, &source, &read_text, &TrackFiles::load),
            Err(problem) => vec![problem],
        }
    }
}
