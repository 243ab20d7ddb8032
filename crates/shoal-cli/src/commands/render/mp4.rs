//! MP4, by piping frames to ffmpeg.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Command, Stdio};

use shoal_study::Problem;
use shoal_view::render::Canvas;

/// Most players need even sides and 4:2:0 colour.
const OUTPUT: [&str; 6] = [
    "-vf",
    "pad=ceil(iw/2)*2:ceil(ih/2)*2",
    "-pix_fmt",
    "yuv420p",
    "-movflags",
    "+faststart",
];

pub(super) fn encode(
    (width, height): (u16, u16),
    fps: u32,
    mut frames: impl Iterator<Item = Canvas>,
) -> Result<Vec<u8>, Problem> {
    let failed = |cause: String| {
        Problem::new(
            "ffmpeg",
            cause,
            "Install ffmpeg and put it on the path, or write a .gif file.",
        )
    };
    let no_room =
        |error: io::Error| Problem::io(&std::env::temp_dir(), "use the temporary folder", &error);
    // ffmpeg never sees the user's file name, which it could read as an option or a protocol.
    let folder = tempfile::tempdir().map_err(no_room)?;
    let (clip, log) = (folder.path().join("clip.mp4"), folder.path().join("log"));
    let mut ffmpeg = Command::new("ffmpeg")
        .args([
            "-loglevel",
            "error",
            "-f",
            "rawvideo",
            "-pixel_format",
            "rgba",
        ])
        .args([
            "-video_size",
            &format!("{width}x{height}"),
            "-framerate",
            &fps.to_string(),
            "-i",
            "-",
        ])
        .args(OUTPUT)
        .arg(&clip)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log).map_err(no_room)?)
        .spawn()
        .map_err(|error| {
            failed(format!(
                "MP4 needs this program, and it did not start: {error}"
            ))
        })?;
    let was_fed = ffmpeg.stdin.take().is_some_and(|mut pipe| {
        frames.all(|frame| pipe.write_all(frame.pixels().as_flattened()).is_ok())
    });
    if !(ffmpeg.wait().is_ok_and(|status| status.success()) && was_fed) {
        let complaint = fs::read_to_string(&log).unwrap_or_default();
        return Err(failed(format!(
            "it could not make the clip: {}",
            complaint.trim()
        )));
    }
    fs::read(&clip).map_err(no_room)
}
