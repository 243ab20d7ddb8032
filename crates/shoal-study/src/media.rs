//! Videos and images on disk, loaded as a stimulus.

use std::path::PathBuf;

use shoal_base::Problem;
use shoal_base::name::fold;
use shoal_base::text::count;
use shoal_view::{MediaFile, MediaSort, Video};

use crate::stand_in_videos;

/// What a study says of them.
#[derive(Clone, Debug)]
pub struct MediaFiles {
    /// Files, or folders of them.
    pub paths: Vec<PathBuf>,
    pub sort: MediaSort,
}

impl MediaFiles {
    pub fn load(&self) -> Result<Vec<MediaFile>, Problem> {
        shoal_media::read_all(&self.paths, self.sort).map(arranged)
    }
}

/// In an order that is the same on every system, and with Shoal's own marked.
pub(crate) fn arranged(mut files: Vec<MediaFile>) -> Vec<MediaFile> {
    files.sort_by_cached_key(|file| fold(file.stem()));
    for file in &mut files {
        file.is_stand_in = stand_in_videos::has_checksum(&file.sha256);
    }
    files
}

/// The least and the greatest, as in `4.0 to 6.5`, or one of them if both read the same.
fn span<'a>(
    values: impl Iterator<Item = f64> + Clone + 'a,
    spell: fn(f64) -> String,
) -> Option<String> {
    let [least, most] = [f64::min, f64::max].map(|pick| values.clone().reduce(pick).map(spell));
    Some(match (least?, most?) {
        (least, most) if least == most => least,
        (least, most) => format!("{least} to {most}"),
    })
}

fn videos(files: &[MediaFile]) -> impl Iterator<Item = &Video> + Clone {
    files.iter().flat_map(|file| &file.video)
}

/// As in `1280 × 720 pixels`.
pub fn sizes(files: &[MediaFile]) -> String {
    let mut sizes = Vec::from_iter(files.iter().map(|file| file.size));
    sizes.sort_by_key(|&[width, height]| (u64::from(width) * u64::from(height), width));
    let spell = |size: Option<&[u32; 2]>| size.map(|[width, height]| format!("{width} × {height}"));
    match [sizes.first(), sizes.last()].map(|size| spell(size).unwrap_or_default()) {
        [least, most] if least == most => format!("{least} pixels"),
        [least, most] => format!("{least} to {most} pixels"),
    }
}

/// As in `30 frames a second`. None for images.
pub fn rates(files: &[MediaFile]) -> Option<String> {
    let rates = span(videos(files).map(|video| video.fps), |fps| {
        format!("{fps:.0}")
    })?;
    Some(format!("{rates} frames a second"))
}

/// As in `4.0 to 6.5 s`. None for images.
pub fn lengths(files: &[MediaFile]) -> Option<String> {
    Some(
        span(videos(files).map(|video| video.seconds), |seconds| {
            format!("{seconds:.1}")
        })? + " s",
    )
}

/// As in `12 videos`.
pub fn number(files: &[MediaFile]) -> String {
    count(
        files.len(),
        files.first().map_or("file", |file| file.sort().name()),
    )
}

/// As in `12 videos, H.264, 1280 × 720 pixels, 30 frames a second, 8.0 s`.
pub fn describe(files: &[MediaFile]) -> String {
    format!("{}, {}", number(files), details(files))
}

/// The same without their number.
pub fn details(files: &[MediaFile]) -> String {
    let codecs =
        shoal_base::distinct(videos(files).map(|video| shoal_media::codec_name(&video.codec)));
    let parts = [
        (!codecs.is_empty()).then(|| codecs.join(" and ")),
        Some(sizes(files)),
        rates(files),
        lengths(files),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

/// As in `12.5 MB`.
pub fn megabytes<'a>(files: impl IntoIterator<Item = &'a MediaFile>) -> String {
    let bytes: u64 = files.into_iter().map(|file| file.bytes).sum();
    format!("{:.1} MB", (bytes as f64 / 1e6).max(0.1))
}
