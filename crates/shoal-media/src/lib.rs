//! Users' videos and images: which files a stimulus names, and what each of them is.
//!
//! Internal to Shoal: nothing here is a stable interface.

mod listing;
mod still;
mod video;

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::{Path, PathBuf};

pub use listing::{extensions, is_of_sort};
use rayon::prelude::*;
use shoal_base::text::{count, listed};
use shoal_base::{Problem, digest};
use shoal_files::memo::{self, Memo};
use shoal_files::paths;
use shoal_view::{AtHand, MediaFile, MediaFormat, MediaSort, Video};
pub use still::with_stills;
pub use video::{codec_name, rarity};

/// A browser holds each file of two trials whole.
const MAX_VIDEO_BYTES: u64 = 500 << 20;
const MAX_IMAGE_BYTES: u64 = 50 << 20;

/// What a file's content tells.
struct Facts {
    format: MediaFormat,
    size: [u32; 2],
    video: Option<Video>,
    is_transparent: bool,
}

/// The files that these files and folders stand for. It fails unless every one can be shown.
pub fn read_all(named: &[PathBuf], sort: MediaSort) -> Result<Vec<MediaFile>, Problem> {
    let files = listing::files(named, sort)?;
    let outcomes: Vec<_> = files.par_iter().map(|path| read(path, sort)).collect();
    let mut failed = (files.iter().zip(&outcomes)).filter(|(_, outcome)| outcome.is_err());
    let Some((_, Err(first))) = failed.next() else {
        return outcomes.into_iter().collect();
    };
    let others = Vec::from_iter(failed.map(|(path, _)| paths::name(path)));
    Err(match others.len() {
        0 => first.clone(),
        more => first.clone().then(format!(
            "{} cannot be shown either: {}.",
            count(more, "more file"),
            listed(others, 5)
        )),
    })
}

fn read(path: &Path, sort: MediaSort) -> Result<MediaFile, Problem> {
    static VIDEOS: Memo<MediaFile> = Memo::empty();
    static IMAGES: Memo<MediaFile> = Memo::empty();
    let known = match sort {
        MediaSort::Video => &VIDEOS,
        MediaSort::Image => &IMAGES,
    };
    known.get(path, || {
        let unreadable = |error| Problem::io(path, "read the file", &error);
        let file = File::open(path).map_err(unreadable)?;
        let bytes = file.metadata().map_err(unreadable)?.len();
        let mut described = describe(path, BufReader::new(file), bytes, sort)?;
        described.sha256 = memo::sha256(path).map_err(unreadable)?;
        described.at_hand.path = Some(path.to_owned());
        Ok(described)
    })
}

/// A file that is in memory, and would lie at `path`.
pub fn read_bytes(path: &Path, content: &[u8], sort: MediaSort) -> Result<MediaFile, Problem> {
    Ok(MediaFile {
        sha256: digest::sha256(content),
        ..describe(path, Cursor::new(content), content.len() as u64, sort)?
    })
}

/// All but its checksum.
fn describe(
    path: &Path,
    content: impl BufRead + Seek,
    bytes: u64,
    sort: MediaSort,
) -> Result<MediaFile, Problem> {
    let most = match sort {
        MediaSort::Video => MAX_VIDEO_BYTES,
        MediaSort::Image => MAX_IMAGE_BYTES,
    };
    if bytes > most {
        return Err(Problem::new(
            path.display(),
            format!("the file is larger than the limit of {} MB", most >> 20),
            "Make it shorter or smaller. A panel is seldom over 960 pixels wide.",
        ));
    }
    let facts = match sort {
        MediaSort::Video => video::facts(path, content, bytes)?,
        MediaSort::Image => still::facts(path, content)?,
    };
    Ok(MediaFile {
        name: paths::name(path),
        sha256: String::new(),
        format: facts.format,
        bytes,
        size: facts.size,
        video: facts.video,
        is_stand_in: false,
        is_transparent: facts.is_transparent,
        at_hand: AtHand::default(),
    })
}
