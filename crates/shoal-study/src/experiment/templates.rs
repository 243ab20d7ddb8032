//! The studies built into the program, and `shoal init`, which writes one out.

pub mod blanks;
mod gitignore;
mod texts;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths;
use texts::TEXTS;

use super::{DEFAULT_FILE, Experiment, FileReaders, stand_in};
use crate::media::{self, MediaFiles};
use crate::recordings::TrackFiles;
use crate::stand_in_videos;

/// What a user has when they come to make a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Thesis,
    Videos,
    Tracks,
    Settings,
}

impl Start {
    pub const ALL: [Self; 4] = [Self::Thesis, Self::Videos, Self::Tracks, Self::Settings];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Thesis => "Nothing yet: start from the thesis' study",
            Self::Videos => "Videos or images",
            Self::Tracks => "Tracks, from a tracker or my own simulator",
            Self::Settings => "An idea about a flock's settings",
        }
    }
}

/// A study to start from.
pub struct Template {
    pub start: Start,
    /// Its name for `shoal init --template`.
    pub name: &'static str,
    /// The question it asks.
    pub about: &'static str,
    /// Its experiment file.
    pub source: &'static str,
}

macro_rules! template {
    ($start:ident, $name:literal, $about:literal) => {
        Template {
            start: Start::$start,
            name: $name,
            about: $about,
            source: include_str!(concat!("../../templates/", $name, ".toml")),
        }
    };
}

/// Every template, in the order of their starts. The first is the default.
pub const TEMPLATES: [Template; 20] = [
    template!(
        Thesis,
        "thesis",
        "Which separation and cohesion look most realistic?"
    ),
    template!(
        Thesis,
        "swedish",
        "The thesis' study with every word in Swedish"
    ),
    template!(
        Thesis,
        "three-d",
        "Does the thesis' result hold in 3D, or in VR?"
    ),
    template!(
        Videos,
        "videos",
        "Which of my folders of clips looks most real?"
    ),
    template!(
        Videos,
        "graded",
        "By how much is one better, or is it a tie?"
    ),
    template!(
        Videos,
        "sliders",
        "How real is each, when all are side by side?"
    ),
    template!(
        Tracks,
        "turing",
        "Can people tell a simulation from real fish?"
    ),
    template!(Tracks, "mine", "Does my own simulator look real?"),
    template!(
        Tracks,
        "crowds",
        "Can people learn to spot a simulated crowd?"
    ),
    template!(
        Settings,
        "ratings",
        "Is the winner realistic, or only the best of the five?"
    ),
    template!(Settings, "pairs", "How far apart are the levels?"),
    template!(
        Settings,
        "threshold",
        "From what cohesion do people see a swarm?"
    ),
    template!(
        Settings,
        "search",
        "Which combination of settings looks most real?"
    ),
    template!(Settings, "models", "Which model moves most like real fish?"),
    template!(
        Settings,
        "presets",
        "Does my flock look more real than the thesis' winner?"
    ),
    template!(
        Settings,
        "alignment",
        "Does alignment matter apart from cohesion?"
    ),
    template!(Settings, "flock-size", "Do people prefer a flock size?"),
    template!(
        Settings,
        "groups",
        "Does the shape change which spacing looks real?"
    ),
    template!(
        Settings,
        "audience",
        "What does my audience prefer, and who are they?"
    ),
    template!(
        Settings,
        "mixed",
        "Choices, pairs and ratings in one session"
    ),
];

impl Template {
    /// The study as it would be written, with no file.
    pub fn experiment(&self) -> Result<Experiment, Problem> {
        let read = |_: &str, path: &Path| {
            let found = TEXTS.iter().find(|(name, _)| Path::new(name) == path);
            Ok(found.map_or("", |(_, text)| text).to_owned())
        };
        let stand_in = |_: &str, files: TrackFiles| {
            let is_named = |path: &str| {
                files
                    .paths
                    .iter()
                    .any(|named| Path::new(path).starts_with(named))
            };
            files.loaded(shoal_trackers::read_texts(
                stand_in::files(is_named),
                &files.given,
            )?)
        };
        let clips = |_: &str, named: MediaFiles| {
            let all = stand_in_videos::FILES
                .iter()
                .map(|(path, content)| (Path::new(path), content));
            let own = all.filter(|(path, _)| path.starts_with(&named.paths[0]));
            let files =
                own.map(|(path, content)| shoal_media::read_bytes(path, content, named.sort));
            files.collect::<Result<_, _>>().map(media::arranged)
        };
        let files = FileReaders {
            tracks: &stand_in,
            media: &clips,
        };
        Experiment::parse("the built-in study", self.source.into(), &read, files)
    }

    /// Writes the study into `folder` and returns its files. Nothing that exists is replaced,
    /// and a `.gitignore` is only added to.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        let experiment = self.source;
        let is_quoted = |path: &str| experiment.contains(&format!("\"{path}\""));
        let is_named = |path: &str| {
            is_quoted(path)
                || path
                    .rsplit_once('/')
                    .is_some_and(|(folder, _)| is_quoted(folder))
        };
        let stand_ins = Vec::from_iter(stand_in::files(is_named));
        let stand_ins = stand_ins
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_str()));
        let others = TEXTS.into_iter().chain(stand_ins);
        let others = others.map(|(path, text)| (path, text.as_bytes()));
        let named = (others.chain(stand_in_videos::FILES.iter().copied()))
            .filter(|(path, _)| is_named(path));
        let planned: Vec<_> = [(DEFAULT_FILE, experiment.as_bytes())]
            .into_iter()
            .chain(named)
            .map(|(path, text)| (folder.join(path), text))
            .collect();
        if let Some((path, _)) = planned
            .iter()
            .find(|(path, _)| path.symlink_metadata().is_ok())
        {
            return Err(Problem::new(
                path.display(),
                "this file already exists, so nothing was written",
                "Name a new folder, as in `shoal init my-study`.",
            ));
        }
        fs::create_dir_all(folder)
            .map_err(|error| Problem::io(folder, "make this folder", &error))?;
        // First, so that a failure leaves no study whose results git would take.
        let gitignore = gitignore::complete(folder)?;
        for (path, text) in &planned {
            fs::create_dir_all(paths::parent(path))
                .and_then(|()| fs::File::create_new(path)?.write_all(text))
                .map_err(|error| Problem::io(path, "write the file", &error))?;
        }
        let written = planned.into_iter().map(|(path, _)| path);
        Ok(written.chain(gitignore).collect())
    }
}

/// The thesis' study, for when there is no experiment file.
pub fn demonstration() -> Result<Experiment, Problem> {
    TEMPLATES[0].experiment()
}
