//! Trackers' files on disk, loaded as a stimulus.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::paths;
use shoal_trackers::{Found, Given};
pub use shoal_trackers::{ROLES, column_names, files_needed};
use shoal_view::{Footage, StatedTank};
use shoal_votes::folded;

/// What a study or a command says of its tracks.
#[derive(Clone, Debug, Default)]
pub struct TrackFiles {
    /// Files, or folders of them.
    pub paths: Vec<PathBuf>,
    pub given: Given,
    /// Whether a program made them. Shoal knows its own.
    pub is_simulated: bool,
    pub tank: Option<StatedTank>,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub footage: Footage,
    /// The path of each clip's file. It is empty where those are not known.
    pub files: Vec<String>,
    /// What the files were taken for.
    pub facts: Vec<String>,
    pub warnings: Vec<Problem>,
}

/// A short name for each clip, given its checksum and its file's path. No two are alike, even to a
/// reader that ignores letter case: the file's name takes its folder's, or else a checksum, if it must.
pub fn clip_names(files: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let candidates = |(sha256, path): (&String, &String)| {
        let (path, name) = (Path::new(path), paths::name(Path::new(path)).to_string());
        let folder = path.parent().and_then(Path::file_name);
        let in_folder = folder.map(|folder| format!("{}/{name}", folder.display()));
        let with_checksum = format!("{name} {sha256:.8}");
        [name.clone(), in_folder.unwrap_or(name), with_checksum]
    };
    let all = Vec::from_iter(files.iter().map(candidates));
    let mut uses = HashMap::<_, usize>::new();
    for (step, name) in all.iter().flat_map(|names| names.iter().enumerate()) {
        *uses.entry((step, folded(name))).or_default() += 1;
    }
    let shortest = |names: &[String; 3]| {
        let step = (0..2).find(|&step| uses[&(step, folded(&names[step]))] == 1);
        names[step.unwrap_or(2)].clone()
    };
    files
        .keys()
        .cloned()
        .zip(all.iter().map(shortest))
        .collect()
}

impl Loaded {
    /// Each clip's checksum and path, where that is known.
    pub fn clip_files(&self) -> impl Iterator<Item = (String, String)> {
        let checksums = self.footage.clips.iter().map(|clip| clip.sha256.clone());
        checksums.zip(self.files.iter().cloned())
    }

    /// Stands for one that cannot be read.
    pub(crate) fn absent() -> Self {
        Self {
            footage: Footage::new(Vec::new(), false),
            files: Vec::new(),
            facts: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl TrackFiles {
    /// The paths, if they can be seen to stand for one clip each without a look at the disk.
    pub fn one_for_each(&self, clips: usize) -> Option<Vec<String>> {
        let are_files = clips == 1 || self.paths.iter().all(|path| shoal_sheet::is_table(path));
        let spelt = self.paths.iter().map(|path| path.display().to_string());
        (are_files && self.paths.len() == clips).then(|| spelt.collect())
    }

    pub fn load(&self) -> Result<Loaded, Problem> {
        self.loaded(shoal_trackers::read_files(&self.paths, &self.given)?)
    }

    pub(crate) fn loaded(&self, found: Found) -> Result<Loaded, Problem> {
        let Found {
            recordings,
            facts,
            warnings,
        } = found;
        let has_own = recordings.iter().any(|recording| recording.is_simulated);
        let filmed = recordings.iter().find(|recording| !recording.is_simulated);
        if let Some(filmed) = filmed.filter(|_| has_own && !self.is_simulated) {
            return Err(Problem::new(
                &filmed.name,
                "this would be pooled with a trajectory that Shoal simulated",
                "Make each a stimulus of its own.",
            ));
        }
        let files = Vec::from_iter(recordings.iter().map(|recording| recording.name.clone()));
        let mut footage = Footage::new(recordings, self.is_simulated || has_own);
        if let Some(tank) = self.tank {
            footage = footage.in_tank(tank).map_err(|(clip, [width, height])| {
                let used = match tank.is_round {
                    true => format!("a circle that is {width:.2} across"),
                    false => format!("{width:.2} by {height:.2}"),
                };
                Problem::new(
                    &files[clip],
                    format!("its animals use {used}, which is more than `tank` gives"),
                    "Give the whole size in the file's units. `round` is the diameter, and not the radius.",
                )
            })?;
        }
        Ok(Loaded {
            files,
            footage,
            facts,
            warnings: said_once(warnings),
        })
    }
}

/// A dozen runs from one logger all have the same quirks.
fn said_once(warnings: Vec<Problem>) -> Vec<Problem> {
    let causes = Vec::from_iter(warnings.iter().map(|warning| warning.cause.to_string()));
    let merged = warnings
        .into_iter()
        .enumerate()
        .filter_map(|(index, warning)| {
            let alike = |others: &[String]| {
                others
                    .iter()
                    .filter(|&cause| *cause == causes[index])
                    .count()
            };
            match (alike(&causes[..index]), alike(&causes[index + 1..])) {
                (0, 0) => Some(warning),
                (0, more) => Some(warning.then(format!(
                    "The same goes for {}.",
                    shoal_base::text::count(more, "more recording")
                ))),
                _ => None,
            }
        });
    merged.collect()
}
