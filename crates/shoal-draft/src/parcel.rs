//! Files that a user hands to the editor: what they are, and their copies in the study's folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use shoal_base::{Problem, digest};
use shoal_files::{disk, paths};
use shoal_study::experiment::keys;
use shoal_study::recordings::files_needed;
use shoal_view::MediaSort;

use crate::Source;
use crate::unused_name::unused;

/// A file in each folder of copies.
const ORIGIN: &str = ".origin";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileSort {
    Media(MediaSort),
    Tracks,
}

impl FileSort {
    /// A folder with several sorts is taken for the first.
    pub const ALL: [Self; 3] = [
        Self::Media(MediaSort::Video),
        Self::Tracks,
        Self::Media(MediaSort::Image),
    ];

    /// The key of a stimulus that names such files.
    pub fn key(self) -> &'static str {
        match self {
            Self::Media(sort) => sort.name(),
            Self::Tracks => keys::TRACKS.name,
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Media(sort) => shoal_media::extensions(sort),
            Self::Tracks => &["csv", "tsv", "txt", "xlsx"],
        }
    }

    /// Those of this sort that a file or a folder stands for.
    fn files(self, path: &Path) -> Vec<PathBuf> {
        let mut files = match (self, path.is_dir()) {
            (Self::Tracks, is_folder)
                if is_folder || paths::has_extension(path, self.extensions()) =>
            {
                return files_needed(path).unwrap_or_default();
            }
            (_, true) => paths::entries(path),
            (_, false) => vec![path.to_owned()],
        };
        files.retain(|file| {
            matches!(self, Self::Media(sort) if shoal_media::is_of_sort(file, sort))
                && !file.is_dir()
        });
        files
    }

    /// How much a folder is of this sort. A note among images is no recording, and a thumbnail no image study.
    fn weight(self, path: &Path) -> usize {
        let files = self.files(path);
        match self {
            Self::Tracks => {
                files
                    .iter()
                    .filter(|file| !paths::has_extension(file, &["txt"]))
                    .count()
                    * 2
                    + files.len().min(1)
            }
            Self::Media(_) => files.len() * 2,
        }
    }
}

/// The files of one stimulus.
#[derive(Clone, Debug)]
pub struct Parcel {
    pub sort: FileSort,
    /// That of their folder, or of the one file.
    pub name: String,
    /// The files or the folder, as they were handed over.
    named: Vec<PathBuf>,
}

impl Parcel {
    /// Each folder is one, and so are all loose files of one sort. A folder of folders stands for those.
    pub fn sort_out(handed: &[PathBuf], wanted: &[FileSort]) -> Vec<Self> {
        let sort_of = |path: &Path| {
            let found = wanted.iter().rev().map(|&sort| (sort.weight(path), sort));
            found
                .filter(|(weight, _)| *weight > 0)
                .max_by_key(|(weight, _)| *weight)
                .map(|(_, sort)| sort)
        };
        let of_folder = |folder: &PathBuf| {
            Some(Self {
                sort: sort_of(folder).filter(|_| folder.is_dir())?,
                name: paths::name(&paths::absolute(folder)),
                named: vec![folder.clone()],
            })
        };
        let mut parcels = Vec::new();
        for folder in handed.iter().filter(|path| path.is_dir()) {
            let inner = Vec::from_iter(paths::entries(folder).iter().filter_map(of_folder));
            match of_folder(folder) {
                Some(own) if inner.len() < 2 || own.sort.weight(folder) > 1 => parcels.push(own),
                _ => parcels.extend(inner),
            }
        }
        for &sort in wanted {
            let loose = handed
                .iter()
                .filter(|path| !path.is_dir() && sort_of(path) == Some(sort));
            let named = Vec::from_iter(loose.cloned());
            let name = match &named[..] {
                [] => continue,
                [only] => only
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                [first, ..] => paths::name(paths::parent(first)),
            };
            parcels.push(Self { sort, name, named });
        }
        parcels
    }

    /// Stands for where they came from, and tells nothing of this computer.
    fn origin(&self) -> String {
        let places = self
            .named
            .iter()
            .map(|path| paths::resolve(path).display().to_string());
        digest::sha256(
            Vec::from_iter(BTreeSet::from_iter(places))
                .join("\n")
                .as_bytes(),
        )
    }

    /// The stimulus that has these very files, or an earlier copy of them. A name proves nothing,
    /// since many folders are called `tracks` or `Recordings`.
    pub fn earlier_version(&self, source: &Source, study: &Path) -> Option<String> {
        let is_same = |name: &String| {
            let named = Vec::from_iter(source.files(name).iter().map(|path| study.join(path)));
            let is_copy = matches!(&named[..], [only] if fs::read(only.join(ORIGIN)).is_ok_and(|mark| mark == self.origin().as_bytes()));
            let own = Self {
                named,
                ..self.clone()
            };
            source.file_sort(name) == Some(self.sort) && (is_copy || own.origin() == self.origin())
        };
        source.stimuli().into_iter().find(is_same)
    }

    /// Returns what the stimulus is to name. Files that are in the study's folder stay where they
    /// are. Others get a new folder there, so that nothing is ever replaced.
    pub fn copy_into(&self, study: &Path) -> Result<Vec<PathBuf>, Problem> {
        let home = paths::resolve(study);
        if self
            .named
            .iter()
            .all(|path| paths::resolve(path).starts_with(&home))
        {
            return Ok(self.named.clone());
        }
        let shelf = study.join(match self.sort {
            FileSort::Media(_) => "clips",
            FileSort::Tracks => "tracks",
        });
        let stem = shoal_base::name::safe_name(&self.name).unwrap_or(self.sort.key().into());
        let taken = Vec::from_iter(paths::entries(&shelf).iter().map(|path| paths::name(path)));
        let folder = shelf.join(unused(&stem, '-', &taken));
        (fs::create_dir_all(&shelf).and_then(|()| fs::create_dir(&folder)))
            .and_then(|()| fs::write(folder.join(ORIGIN), self.origin()))
            .map_err(|error| Problem::io(&folder, "make this folder", &error))?;
        let files = paths::distinct(self.named.iter().flat_map(|path| self.sort.files(path)));
        let copy = |file: &PathBuf| {
            let place = folder.join(file.file_name().unwrap_or_default());
            if place.exists() {
                return Err(Problem::new(
                    file.display(),
                    "another of the files has this name",
                    "Rename one of them.",
                ));
            }
            fs::File::open(file).map_err(|error| Problem::io(file, "read the file", &error))?;
            disk::copy_atomically(file, &place)
                .map_err(|error| Problem::io(&place, "write the file", &error))
        };
        files
            .iter()
            .try_for_each(copy)
            .inspect_err(|_| drop(disk::remove(&folder)))?;
        Ok(vec![folder])
    }
}
