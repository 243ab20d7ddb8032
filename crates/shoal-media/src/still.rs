//! Images: whether a file is one that the window and a browser show alike, and its pixels.

use std::io::{BufRead, Cursor, Seek};
use std::path::Path;
use std::sync::Arc;

use image::codecs::{png::PngDecoder, webp::WebPDecoder};
use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Rgba, RgbaImage, imageops,
};
use shoal_base::{Problem, Remedy, digest};
use shoal_files::read;
use shoal_view::{MediaFile, MediaFormat, MediaSort, Pixels, Still, StimulusSpec, palette};

use crate::{Facts, MAX_IMAGE_BYTES};

/// Every graphics card takes a picture of this many pixels a side.
const LARGEST_SIDE: u32 = 4096;
const SMALLEST_SIDE: u32 = 128;
const JPEG_SCAN: [u8; 2] = [0xff, 0xda];
const JPEG_END: [u8; 2] = [0xff, 0xd9];

fn damaged(path: &Path) -> Problem {
    Problem::new(
        path.display(),
        "this image is cut short, damaged or far too large",
        "Copy or export it again, at no more than 4,096 pixels a side.",
    )
}

/// Upright, as a browser shows it.
fn decode(content: &[u8]) -> ImageResult<DynamicImage> {
    let reader = ImageReader::new(Cursor::new(content)).with_guessed_format()?;
    let mut decoder = reader.into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

pub(crate) fn facts(path: &Path, mut source: impl BufRead + Seek) -> Result<Facts, Problem> {
    let mut content = Vec::new();
    (source.read_to_end(&mut content))
        .map_err(|error| Problem::io(path, "read the file", &error))?;
    let cursor = Cursor::new(&content);
    let (format, is_animated) = match image::guess_format(&content) {
        Ok(ImageFormat::Png) => (
            MediaFormat::Png,
            PngDecoder::new(cursor).and_then(|png| png.is_apng()),
        ),
        Ok(ImageFormat::WebP) => (
            MediaFormat::WebP,
            WebPDecoder::new(cursor).map(|webp| webp.has_animation()),
        ),
        Ok(ImageFormat::Jpeg) => (MediaFormat::Jpeg, Ok(false)),
        _ if content.is_empty() => return Err(damaged(path)),
        _ => {
            let next_step = "Save it as one of those, and move the original out of the folder.";
            return Err(Problem::new(
                path.display(),
                "this is no PNG, JPEG or WebP image",
                next_step,
            ));
        }
    };
    if is_animated.map_err(|_| damaged(path))? {
        let next_step = "Convert it to an MP4 file, and name that under `video`.";
        return Err(Problem::new(
            path.display(),
            "this image is an animation",
            next_step,
        ));
    }
    let picture = decode(&content).map_err(|_| damaged(path))?;
    if format == MediaFormat::Jpeg && !has_jpeg_end(&content) {
        return Err(damaged(path));
    }
    let size = [picture.width(), picture.height()];
    let is_transparent = picture.color().has_alpha() && {
        let pixels = picture.into_rgba8();
        10 * pixels.pixels().filter(|pixel| pixel[3] < 128).count() >= pixels.pixels().len()
    };
    Ok(Facts {
        format,
        size,
        video: None,
        is_transparent,
    })
}

/// The decoder fills in what a JPEG lacks with grey. A thumbnail comes first and has an end of its
/// own, and a phone may add anything after the picture's, so the longest scan is the one to look at.
fn has_jpeg_end(content: &[u8]) -> bool {
    let markers = (content.windows(2).enumerate())
        .filter(|(_, pair)| *pair == JPEG_SCAN || *pair == JPEG_END);
    let markers = Vec::from_iter(markers);
    let unended = match markers.last() {
        Some(&(start, pair)) if pair == JPEG_SCAN => content.len() - start,
        _ => return true,
    };
    let scans = markers
        .windows(2)
        .filter(|pair| pair[0].1 == JPEG_SCAN && pair[1].1 == JPEG_END);
    scans
        .map(|pair| pair[1].0 - pair[0].0)
        .any(|length| length > unended)
}

fn still(file: &MediaFile) -> Result<Still, Problem> {
    let path = file.at_hand.path.as_deref().unwrap_or(file.name.as_ref());
    let content = read::bytes(path, MAX_IMAGE_BYTES)?;
    if digest::sha256(&content) != file.sha256 {
        let cause = "this image is not the one that the study had";
        return Err(Problem::new(path.display(), cause, Remedy::restore(".")));
    }
    let mut picture = decode(&content).map_err(|_| damaged(path))?;
    if picture.width().max(picture.height()) > LARGEST_SIDE {
        picture = picture.thumbnail(LARGEST_SIDE, LARGEST_SIDE);
    }
    let mut copy = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba(palette::PANEL.0));
    imageops::overlay(&mut copy, &picture.into_rgba8(), 0, 0);
    let mut copies = Vec::new();
    loop {
        let size @ [width, height] = [copy.width(), copy.height()];
        let half = (width.min(height) >= 2 * SMALLEST_SIDE)
            .then(|| imageops::thumbnail(&copy, width / 2, height / 2));
        copies.push(Pixels {
            size,
            rgba: copy.into_raw(),
        });
        match half {
            Some(half) => copy = half,
            None => return Ok(Still(copies)),
        }
    }
}

/// The same stimuli, with each image decoded for drawing.
pub fn with_stills<'a>(
    panels: impl IntoIterator<Item = &'a StimulusSpec>,
) -> Result<Vec<StimulusSpec>, Problem> {
    let mut panels = Vec::from_iter(panels.into_iter().cloned());
    let files = panels.iter_mut().filter_map(StimulusSpec::media_mut);
    for file in files.filter(|file| file.sort() == MediaSort::Image) {
        file.at_hand.still = Some(Arc::new(still(file)?));
    }
    Ok(panels)
}
