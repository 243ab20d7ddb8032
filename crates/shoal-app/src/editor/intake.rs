//! Videos, images and tracks that are dropped on the editor, or chosen in its dialog.

use std::path::{Path, PathBuf};

use shoal_base::Problem;
use shoal_base::text::{listed, quoted};
use shoal_draft::{Delivery, Edit, FileSort, Parcel};
use shoal_files::paths;
use shoal_study::experiment::Experiment;

use super::Editor;
use super::page::Page;
use crate::job::Job;

/// What a stimulus' files are to be, and where they now lie.
type Copied = Vec<(Parcel, Vec<PathBuf>)>;

/// Large files are copied while the editor goes on, one drop after another.
#[derive(Default)]
pub(super) struct Intake {
    waiting: Vec<(Vec<Parcel>, Option<String>)>,
    copying: Job<(Result<Copied, Problem>, Option<String>)>,
}

impl Intake {
    pub(super) fn is_busy(&self) -> bool {
        self.copying.is_running() || !self.waiting.is_empty()
    }
}

/// Dropping one opens it.
pub(super) fn is_study(path: &Path) -> bool {
    paths::has_extension(&Experiment::file_at(path), &["toml"])
        && Experiment::file_at(path).is_file()
}

impl Editor {
    /// Tracks that are dropped on a stand-in's own page take its place.
    pub(super) fn take_dropped(&mut self, dropped: &[PathBuf]) {
        let parcels = Parcel::sort_out(dropped, &FileSort::ALL);
        let on_page = self.draft.source().and_then(|source| {
            let Page::Stimulus(index) = self.page else {
                return None;
            };
            let name = source.stimuli().into_iter().nth(index)?;
            let is_like =
                matches!(&parcels[..], [only] if source.file_sort(&name) == Some(only.sort));
            (is_like && source.is_stand_in(&name)).then_some(name)
        });
        self.take(dropped, parcels, on_page);
    }

    pub(super) fn take_chosen(&mut self, path: PathBuf, replaces: Option<String>) {
        let sorts = self.sorts_for(replaces.as_deref());
        let chosen = [path];
        let parcels = Parcel::sort_out(&chosen, &sorts);
        let replaces = replaces.filter(|_| parcels.len() == 1);
        self.take(&chosen, parcels, replaces);
    }

    /// Videos and images can take each other's place, and tracks have keys of their own.
    pub(super) fn sorts_for(&self, replaced: Option<&str>) -> Vec<FileSort> {
        let own = replaced.and_then(|name| self.draft.source()?.file_sort(name));
        let suits = |sort: &FileSort| {
            own.is_none_or(|own| (own == FileSort::Tracks) == (*sort == FileSort::Tracks))
        };
        FileSort::ALL.into_iter().filter(suits).collect()
    }

    fn take(&mut self, handed: &[PathBuf], parcels: Vec<Parcel>, replaces: Option<String>) {
        self.notice = Some(match parcels.is_empty() {
            true => Err(Problem::new(
                listed(handed.iter().map(|path| paths::name(path)), 3),
                "none of these files is of a kind that this stimulus can show",
                "Shoal takes MP4 and WebM videos, PNG, JPEG and WebP images, and tracks as CSV or .xlsx.",
            )),
            false => Ok("Copying the files into the study's folder…".into()),
        });
        self.intake
            .waiting
            .extend((!parcels.is_empty()).then_some((parcels, replaces)));
    }

    pub(super) fn keep_taking(&mut self) {
        match self.intake.copying.finished() {
            Some(Ok((Ok(copied), replaces))) => self.deliver(&copied, replaces.as_ref()),
            Some(Ok((Err(problem), _)) | Err(problem)) => self.notice = Some(Err(problem)),
            None => {}
        }
        if !self.intake.copying.is_running() && !self.intake.waiting.is_empty() {
            let (parcels, replaces) = self.intake.waiting.remove(0);
            let study = paths::parent(self.draft.path()).to_owned();
            let copy =
                move |parcel: Parcel| parcel.copy_into(&study).map(|places| (parcel, places));
            self.intake.copying =
                Job::start(move || (parcels.into_iter().map(copy).collect(), replaces));
        }
    }

    fn deliver(&mut self, copied: &Copied, replaces: Option<&String>) {
        let earlier = |parcel: &Parcel| {
            parcel.earlier_version(self.draft.source()?, paths::parent(self.draft.path()))
        };
        let deliveries = Vec::from_iter(copied.iter().map(|(parcel, places)| {
            Delivery {
                sort: parcel.sort,
                name: parcel.name.clone(),
                paths: places
                    .iter()
                    .map(|place| self.draft.written_path(place))
                    .collect(),
                replaces: replaces.cloned().or_else(|| earlier(parcel)),
            }
        }));
        self.draft.end_gesture();
        self.change_under_fields(|draft| draft.apply(&Edit::Bring(deliveries.clone())));
        let place_of = |delivery: &Delivery| {
            let source = self.draft.source()?;
            source
                .stimuli()
                .iter()
                .position(|name| source.files(name) == delivery.paths)
        };
        let places = listed(
            deliveries
                .iter()
                .flat_map(|delivery| &delivery.paths)
                .map(|path| quoted(path)),
            4,
        )
        .replace('`', "");
        let Some(index) = deliveries.last().and_then(place_of) else {
            let cause = "the experiment file could not be changed to name these files";
            self.notice = Some(Err(Problem::new(
                places,
                cause,
                "Fix the study's errors, then add the files again.",
            )));
            return;
        };
        self.page = Page::Stimulus(index);
        let replaced = deliveries.iter().flat_map(|delivery| &delivery.replaces);
        let replaced = String::from_iter(
            replaced.map(|name| format!("The earlier files of “{name}” are no longer shown. ")),
        );
        self.notice = Some(Ok(format!(
            "{replaced}The study reads {places} in its own folder, and notices when a file there changes. Check that the introduction and the debrief describe what is shown."
        )));
    }
}
