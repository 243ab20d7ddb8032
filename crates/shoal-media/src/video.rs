//! What a video's container says of it. Nothing here decodes a frame: only a browser does.

use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use matroska_demuxer::{Frame, MatroskaFile, TrackType};
use re_mp4::{Mp4, StsdBoxContent};
use shoal_base::Problem;
use shoal_view::{MediaFormat, Video};

use crate::Facts;

const CONVERT: &str = "Convert it to H.264 in an MP4 file, and move the original out of the folder. The free program HandBrake does that with its preset Fast 1080p30, and so does: ffmpeg -i OLD -an -c:v libx264 -pix_fmt yuv420p NEW.mp4";
const MATROSKA_START: [u8; 4] = [0x1a, 0x45, 0xdf, 0xa3];
/// A sound track may outlast the picture a little.
const MOST_SECONDS_MISSING: f64 = 1.0;

enum Fault {
    Damaged,
    NoPicture,
    /// The name of a codec, or of a container.
    Unplayable(String),
}

/// The name that people know a codec by, given a browser's or a container's.
pub fn codec_name(codec: &str) -> &str {
    match codec.split('.').next().unwrap_or_default() {
        "avc1" => "H.264",
        "vp8" => "VP8",
        "vp9" | "vp09" => "VP9",
        "av01" => "AV1",
        "hvc1" | "hev1" | "dvh1" | "V_MPEGH/ISO/HEVC" => "HEVC (H.265)",
        "mp4v" => "MPEG-4 Part 2",
        "apch" | "apcn" | "apcs" | "apco" | "ap4h" | "ap4x" => "ProRes",
        "jpeg" | "mjpa" => "Motion JPEG",
        "V_MPEG4/ISO/AVC" => "H.264 in a Matroska file",
        _ => codec,
    }
}

/// Why some common browsers cannot play it, and what to do, if that is so.
pub fn rarity(video: &Video) -> Option<(&'static str, &'static str)> {
    // Baseline, Main and High.
    let is_usual_profile =
        ["avc1.42", "avc1.4D", "avc1.64"].map(|start| video.codec.starts_with(start));
    let why = match codec_name(&video.codec) {
        "H.264" if !is_usual_profile.contains(&true) => "H.264 with 4:4:4, 4:2:2 or 10-bit colour",
        "AV1" => "AV1",
        _ => return None,
    };
    Some((why, CONVERT))
}

pub(crate) fn facts(
    path: &Path,
    mut content: impl BufRead + Seek,
    bytes: u64,
) -> Result<Facts, Problem> {
    let start = content
        .fill_buf()
        .map_err(|error| Problem::io(path, "read the file", &error))?;
    let read = if start.starts_with(&MATROSKA_START) {
        webm(content)
    } else if start.get(4..8) == Some(b"ftyp") {
        // The library indexes a damaged file's tables unchecked.
        catch_unwind(AssertUnwindSafe(|| mp4(content, bytes))).unwrap_or(Err(Fault::Damaged))
    } else if start.is_empty() {
        Err(Fault::Damaged)
    } else {
        let cause = "this is no MP4 or WebM video";
        return Err(Problem::new(path.display(), cause, CONVERT));
    };
    read.map_err(|fault| match fault {
        Fault::Damaged => Problem::new(
            path.display(),
            "this video is cut short or damaged",
            "Copy or export it again, and wait until the file is whole.",
        ),
        Fault::NoPicture => Problem::new(
            path.display(),
            "this file has no moving picture",
            "Name a video of two frames or more. One picture goes under `image`.",
        ),
        Fault::Unplayable(codec) => Problem::new(
            path.display(),
            format!(
                "this video is {}, which many browsers cannot play",
                codec_name(&codec)
            ),
            CONVERT,
        ),
    })
}

/// `times` are those of its frames, in seconds. A container's own length may be that of its sound.
fn timed(codec: String, mut times: Vec<f64>) -> Result<Video, Fault> {
    times.sort_by(f64::total_cmp);
    let span = match times[..] {
        [first, .., last] if last > first && (last - first).is_finite() => last - first,
        _ => return Err(Fault::NoPicture),
    };
    let fps = (times.len() - 1) as f64 / span;
    let rounded = |number: f64, steps: f64| (number * steps).round() / steps;
    Ok(Video {
        codec,
        seconds: rounded(span + 1.0 / fps, 1000.0),
        fps: rounded(fps, 100.0),
    })
}

/// The library skips a box of no length for ever, and an interrupted copy's zeros read as one.
struct LoopGuard<R> {
    content: R,
    /// The furthest that it has been sent, and how often it has been sent no further since.
    target: u64,
    repeats: u32,
}

impl<R: Read> Read for LoopGuard<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.content.read(buffer)
    }
}

impl<R: Seek> Seek for LoopGuard<R> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        if let SeekFrom::Start(target) = place {
            self.repeats = (self.repeats + 1) * u32::from(target <= self.target);
            self.target = self.target.max(target);
        }
        match self.repeats {
            0..1_000 => self.content.seek(place),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.content.stream_position()
    }
}

fn mp4(content: impl BufRead + Seek, bytes: u64) -> Result<Facts, Fault> {
    let guarded = LoopGuard {
        content,
        target: 0,
        repeats: 0,
    };
    let file = Mp4::read(guarded, bytes).map_err(|_| Fault::Damaged)?;
    let mut tracks = file.tracks().values();
    let track = tracks.find(|track| track.trak(&file).mdia.hdlr.handler_type.value == *b"vide");
    let track = track.ok_or(Fault::NoPicture)?;
    let trak = track.trak(&file);
    let codec = match &trak.mdia.minf.stbl.stsd.contents {
        StsdBoxContent::Unknown(name) => return Err(Fault::Unplayable(name.to_string())),
        StsdBoxContent::Hev1(_) | StsdBoxContent::Hvc1(_) => {
            return Err(Fault::Unplayable("hvc1".into()));
        }
        contents => contents.codec_string().ok_or(Fault::NoPicture)?,
    };
    let mut samples = file.tracks().values().flat_map(|track| &track.samples);
    if samples.any(|sample| sample.offset.saturating_add(sample.size) > bytes) {
        return Err(Fault::Damaged);
    }
    let times = (track.samples.iter())
        .map(|sample| sample.composition_timestamp as f64 / sample.timescale as f64);
    let mut video = timed(codec, times.collect())?;
    // A clip that was trimmed with no new encoding keeps its frames, and lists the part to show.
    let edits = (trak.edts.iter())
        .flat_map(|edits| &edits.elst)
        .flat_map(|list| &list.entries);
    let kept: f64 = edits.map(|edit| edit.segment_duration as f64).sum();
    if kept > 0.0 && file.moofs.is_empty() {
        video.seconds = video
            .seconds
            .min(kept / f64::from(file.moov.mvhd.timescale));
    }
    let size = [track.width, track.height].map(u32::from);
    // A phone stores an upright video on its side, and says to turn it.
    let is_turned = trak.tkhd.matrix.a == 0 && trak.tkhd.matrix.b != 0;
    match size {
        [0, _] | [_, 0] => Err(Fault::Damaged),
        [width, height] => Ok(Facts {
            format: MediaFormat::Mp4,
            size: if is_turned { [height, width] } else { size },
            video: Some(video),
            is_transparent: false,
        }),
    }
}

fn webm(content: impl BufRead + Seek) -> Result<Facts, Fault> {
    let mut file = MatroskaFile::open(content).map_err(|_| Fault::Damaged)?;
    let mut tracks = file.tracks().iter();
    let track = tracks.find(|track| track.track_type() == TrackType::Video);
    let (track, picture) =
        (track.and_then(|track| Some((track, track.video()?)))).ok_or(Fault::NoPicture)?;
    let codec = match track.codec_id() {
        "V_VP8" => "vp8",
        "V_VP9" => "vp9",
        // The main profile at 8 bits, which is what a browser is asked about.
        "V_AV1" => "av01.0.08M.08",
        other => return Err(Fault::Unplayable(other.into())),
    };
    let [width, height] = [picture.pixel_width(), picture.pixel_height()].map(|side| side.get());
    // Pixels need not be square. The size for display may be in any unit, so only its proportions count.
    let shown = picture.display_width().zip(picture.display_height());
    let width = shown.map_or(width, |(wide, high)| {
        (height.saturating_mul(wide.get()) / high).max(1)
    });
    let size = [width, height].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    let (number, step) = (
        track.track_number().get(),
        file.info().timestamp_scale().get() as f64 / 1e9,
    );
    let (mut frame, mut times, mut latest) = (Frame::default(), Vec::new(), 0.0_f64);
    while file.next_frame(&mut frame).map_err(|_| Fault::Damaged)? {
        let time = frame.timestamp as f64 * step;
        latest = latest.max(time + frame.duration.unwrap_or_default() as f64 * step);
        times.extend((frame.track == number).then_some(time));
    }
    let video = timed(codec.into(), times)?;
    // The library takes a file that ends between two frames for a whole one.
    let promised = file.info().duration().unwrap_or_default() * step;
    if promised > latest + 1.0 / video.fps + MOST_SECONDS_MISSING {
        return Err(Fault::Damaged);
    }
    Ok(Facts {
        format: MediaFormat::WebM,
        size,
        video: Some(video),
        is_transparent: false,
    })
}
