//! MP4, by piping frames to ffmpeg.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Command, Stdio};

use shoal_base::Problem;
use shoal_view::render::Canvas;

/// Most players need even sides and 4:2:0 colour, and guess the colour space unless it is named.
const OUTPUT: [[&str; 2]; 7] = [
    [
        "-vf",
        "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv",
    ],
    ["-pix_fmt", "yuv420p"],
    ["-colorspace", "bt709"],
    ["-color_primaries", "bt709"],
    ["-color_trc", "iec61966-2-1"],
    ["-color_range", "tv"],
    ["-movflags", "+faststart"],
];
/// Every browser plays H.264. The best encoder comes first.
const ENCODERS: [&str; 4] = ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"];

/// The best of them in what `ffmpeg -encoders` prints.
fn best_encoder(listing: &str) -> Option<&'static str> {
    let names = || (listing.lines()).filter_map(|line| line.split_whitespace().nth(1));
    (ENCODERS.into_iter()).find(|encoder| names().any(|name| name == *encoder))
}

pub(super) fn encode(
    (width, height): (u16, u16),
    fps: u32,
    mut frames: impl Iterator<Item = Canvas>,
) -> Result<Vec<u8>, Problem> {
    let install = "Install ffmpeg and put it on the path, or write a .gif file.";
    let failed = |cause: String| Problem::new("ffmpeg", cause, install);
    let not_started = |error| {
        failed(format!(
            "MP4 needs this program, and it did not start: {error}"
        ))
    };
    let listing = Command::new("ffmpeg").arg("-encoders").output();
    let listing = listing.map_err(not_started)?;
    let encoder = best_encoder(&String::from_utf8_lossy(&listing.stdout)).ok_or_else(|| {
        Problem::new(
            "ffmpeg",
            "this build has no H.264 encoder, and browsers would not play another",
            "Install an ffmpeg with libx264, or write a .gif file.",
        )
    })?;
    let no_room =
        |error: io::Error| Problem::io(&std::env::temp_dir(), "use the temporary folder", &error);
    // ffmpeg never sees the user's file name, which it could read as an option or a protocol.
    let folder = tempfile::tempdir().map_err(no_room)?;
    let (clip, log) = (folder.path().join("clip.mp4"), folder.path().join("log"));
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-loglevel", "error"])
        .args(["-f", "rawvideo", "-pixel_format", "rgba"])
        .args(["-video_size", &format!("{width}x{height}")])
        .args(["-framerate", &fps.to_string()])
        .args(["-i", "-", "-c:v", encoder])
        .args(OUTPUT.as_flattened())
        .arg(&clip)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log).map_err(no_room)?)
        .spawn()
        .map_err(not_started)?;
    let was_fed = ffmpeg.stdin.take().is_some_and(|mut pipe| {
        frames.all(|frame| pipe.write_all(frame.pixels().as_flattened()).is_ok())
    });
    if !(ffmpeg.wait().is_ok_and(|status| status.success()) && was_fed) {
        let complaint = fs::read_to_string(&log).unwrap_or_default();
        let cause = format!("it could not make the clip: {}", complaint.trim());
        return Err(failed(cause));
    }
    fs::read(&clip).map_err(no_room)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_h264_encoder_is_taken() {
        let others = " V....D mpeg4  MPEG-4 part 2\n V....D libx264rgb  libx264 H.264 RGB\n";
        assert_eq!(super::best_encoder(others), None);
        let listing = format!("{others} V....D libopenh264  OpenH264\n");
        assert_eq!(super::best_encoder(&listing), Some("libopenh264"));
    }
}
