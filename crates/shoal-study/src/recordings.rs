//! Trackers' files on disk, loaded as a stimulus.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::{paths, read};
use shoal_tracks::read::{Given, Source, recordings};
use shoal_view::Footage;
use shoal_votes::folded;

const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 2_000;

/// What a study or a command says of its tracks.
#[derive(Clone, Debug, Default)]
pub struct TrackFiles {
    /// Files, or folders of them.
    pub paths: Vec<PathBuf>,
    pub given: Given,
    /// Whether a program made them. Shoal knows its own.
    pub is_simulated: bool,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub footage: Footage,
    /// The path of each clip's file. It is empty where those are not known.
    pub files: Vec<String>,
    /// A sentence on how each recording was read.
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
        let are_files = clips == 1 || self.paths.iter().all(|path| is_table(path));
        let spelt = self.paths.iter().map(|path| path.display().to_string());
        (are_files && self.paths.len() == clips).then(|| spelt.collect())
    }

    pub fn load(&self) -> Result<Loaded, Problem> {
        let mut files = Vec::new();
        for path in &self.paths {
            files.extend(files_at(path)?);
        }
        let files = paths::distinct(files);
        if let Some(file) = files.get(MAX_FILES) {
            return Err(Problem::new(
                file.display(),
                format!("there are more than the limit of {MAX_FILES} files"),
                "Name fewer.",
            ));
        }
        self.load_from(files.iter().map(|file| source(file)))
    }

    pub(crate) fn load_from(
        &self,
        sources: impl IntoIterator<Item = Result<Source, Problem>>,
    ) -> Result<Loaded, Problem> {
        let recordings = recordings(sources.into_iter(), &self.given)?;
        let has_own = recordings.iter().any(|recording| recording.is_simulated);
        let filmed = recordings.iter().find(|recording| !recording.is_simulated);
        if let Some(filmed) = filmed.filter(|_| has_own && !self.is_simulated) {
            return Err(Problem::new(
                &filmed.name,
                "this would be pooled with a trajectory that Shoal simulated",
                "Make each a stimulus of its own.",
            ));
        }
        let (mut facts, mut warnings) = (Vec::new(), Vec::new());
        for recording in &recordings {
            let listed = recording.facts.join("; ");
            facts.push(format!("{}: {listed}.", recording.name));
            warnings.extend_from_slice(&recording.warnings);
        }
        Ok(Loaded {
            files: Vec::from_iter(recordings.iter().map(|recording| recording.name.clone())),
            footage: Footage::new(recordings, self.is_simulated || has_own),
            facts,
            warnings,
        })
    }
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

fn is_table(file: &Path) -> bool {
    ["csv", "tsv", "txt"].contains(&extension(file).as_str())
}

/// A folder stands for its tables, in order of name.
fn files_at(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = paths::entries(path);
    files.retain(|file| !paths::name(file).starts_with('.'));
    files.sort();
    // idtracker.ai writes further tables beside this one.
    let is_of_idtracker = |file: &&PathBuf| paths::name(file) == "trajectories.csv";
    if let Some(only) = files.iter().find(is_of_idtracker) {
        return Ok(vec![only.clone()]);
    }
    let refusal = files.iter().find_map(|file| unreadable_format(file));
    files.retain(|file| is_table(file));
    match files.is_empty() {
        true => Err(refusal.unwrap_or(Problem::new(
            path.display(),
            "this folder has no .csv, .tsv or .txt file",
            "Name the tracker's file itself.",
        ))),
        false => Ok(files),
    }
}

fn unreadable_format(file: &Path) -> Option<Problem> {
    let kind = extension(file);
    let next_step = match kind.as_str() {
        "npy" | "pickle" | "pkl" => {
            "Export CSV instead. In idtracker.ai, run idtrackerai_csv on the session, and name its trajectories.csv."
        }
        "npz" => {
            "Export CSV instead. In TRex, set output_format to csv, and name the folder that has a file for each animal."
        }
        "h5" | "hdf5" | "slp" => {
            "Export CSV instead: in DeepLabCut with save_as_csv=True, in SLEAP with File > Export Analysis CSV, and in idtracker.ai with idtrackerai_csv."
        }
        "xlsx" | "xls" | "ods" | "mat" | "parquet" => {
            "Save it as CSV, with the columns frame, id, x and y."
        }
        "mp4" | "avi" | "mov" | "mkv" => {
            "Shoal plays tracks, not films. Run a tracker on it, and name the table that it writes."
        }
        _ => return None,
    };
    Some(Problem::new(
        file.display(),
        format!("Shoal does not read .{kind} files"),
        next_step,
    ))
}

fn source(file: &Path) -> Result<Source, Problem> {
    if let Some(problem) = unreadable_format(file) {
        return Err(problem);
    }
    // idtracker.ai says these in a file beside its tracks.
    let attributes = read::text(&paths::parent(file).join("attributes.json"), 1 << 20).ok();
    let attributes = attributes.filter(|_| paths::name(file).to_lowercase().contains("trajector"));
    let attributes: serde_json::Value = attributes
        .and_then(|text| serde_json::from_str(&text).ok())
        .unwrap_or_default();
    Ok(Source {
        name: file.display().to_string(),
        text: read::text(file, MAX_BYTES)?,
        fps: attributes["frames_per_second"].as_f64(),
        body_length: attributes["body_length"].as_f64(),
    })
}
