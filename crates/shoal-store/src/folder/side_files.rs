//! The files that belong to a results folder besides its sessions and lists. None ever changes, so
//! a copy is either there or not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_files::{paths, read};

use super::layout::{JATOS, JATOS_SECRET, MEDIA, OUTPUTS, RECORDINGS};
use super::own_files::make_folder_for;
use super::{Store, Token, media, private, recordings, write_inside};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SideFile {
    /// By its checksum.
    Recording(String),
    /// By its stored name: a video or an image.
    Media(String),
    RecruiterId(Token),
    /// By its name: what is kept of someone who took part online and was erased.
    ErasedNote(String),
    /// By its name: the record of an export or a report.
    Output(String),
    /// By its path under `jatos`: the study's secret there, or a file of a packed version.
    Packed(PathBuf),
}

impl Store {
    pub(crate) fn path_of(&self, file: &SideFile) -> PathBuf {
        match file {
            SideFile::Recording(sha256) => recordings::path(&self.folder, sha256),
            SideFile::Media(name) => self.folder.join(MEDIA).join(name),
            SideFile::RecruiterId(token) => self.recruiter_id_path(token),
            SideFile::ErasedNote(name) => self.private_folder().join(private::ERASED).join(name),
            SideFile::Output(name) => self.folder.join(OUTPUTS).join(name),
            SideFile::Packed(path) => self.folder.join(JATOS).join(path),
        }
    }

    /// Those that are sound.
    pub(super) fn side_files(&self) -> BTreeSet<SideFile> {
        let names =
            |folder: &Path| (paths::entries(folder).into_iter()).map(|file| paths::name(&file));
        let checksums = names(&self.folder.join(RECORDINGS))
            .filter_map(|name| Some(name.strip_suffix(".csv")?.to_owned()))
            .filter(|sha256| self.recording(sha256).is_ok());
        let notes = names(&self.private_folder().join(private::ERASED));
        let outputs = names(&self.folder.join(OUTPUTS)).filter(|name| name.ends_with(".json"));
        let tokens = self.recruiter_id_tokens().into_iter();
        let jatos = self.folder.join(JATOS);
        let versions = paths::entries(&jatos)
            .into_iter()
            .flat_map(|version| paths::entries(&version));
        let packed = (versions
            .chain([jatos.join(JATOS_SECRET)])
            .filter(|file| file.is_file()))
        .filter_map(|file| Some(file.strip_prefix(&jatos).ok()?.to_owned()));
        (checksums.map(SideFile::Recording))
            .chain(packed.map(SideFile::Packed))
            .chain(self.sound_media().into_iter().map(SideFile::Media))
            .chain(tokens.map(SideFile::RecruiterId))
            .chain(notes.map(SideFile::ErasedNote))
            .chain(outputs.map(SideFile::Output))
            .collect()
    }

    /// Copies one from `source`, unless it has just been erased there.
    pub(crate) fn take(&self, file: &SideFile, source: &Store) -> Result<(), Problem> {
        let (from, to) = (source.path_of(file), self.path_of(file));
        if !from.exists() {
            return Ok(());
        }
        let bytes = || read::bytes(&from, recordings::MAX_BYTES);
        match file {
            SideFile::Media(_) => media::copy(&from, &to),
            SideFile::Recording(_) | SideFile::Output(_) => write_inside(&to, &bytes()?),
            SideFile::Packed(_) => {
                // A failure shows at the write.
                let _ = make_folder_for(paths::parent(&to));
                write_inside(&to, &bytes()?)
            }
            SideFile::RecruiterId(_) | SideFile::ErasedNote(_) => {
                self.write_private(&to, &bytes()?)
            }
        }
    }
}
