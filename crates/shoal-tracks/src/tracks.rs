//! A recording in memory, and the text that it is stored as.

use std::fmt::Write;
use std::ops::Range;

/// x, y and z, in the file's units. z is 0 in a flat recording.
pub type Point = [f32; 3];

pub(crate) const MAX_FRAMES: usize = 5_000_000;
pub const MISSING: Point = [f32::NAN; 3];
/// A longer gap is left open.
pub const MAX_BRIDGED_SECONDS: f64 = 0.5;

pub fn is_known(point: &Point) -> bool {
    !point[0].is_nan()
}

pub(crate) fn distance(a: Point, b: Point) -> f32 {
    (0..3)
        .map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis]))
        .sum::<f32>()
        .sqrt()
}

/// One animal, or one fragment of its path.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub first_frame: usize,
    /// One for each frame from there on.
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default)]
pub struct Tracks(pub Vec<Track>);

impl Track {
    pub fn frames(&self) -> Range<usize> {
        self.first_frame..self.first_frame + self.points.len()
    }

    pub fn at(&self, frame: usize) -> Option<Point> {
        self.points
            .get(frame.checked_sub(self.first_frame)?)
            .copied()
            .filter(is_known)
    }

    /// Frames must come in order.
    pub fn push(&mut self, frame: usize, point: Point) {
        if self.points.is_empty() {
            self.first_frame = frame;
        }
        self.points.resize(frame - self.first_frame, MISSING);
        self.points.push(point);
    }

    /// Each run of missing points between two known ones, as indices of `points`.
    pub(crate) fn gaps(&self) -> Vec<Range<usize>> {
        let known = || (0..self.points.len()).filter(|&index| is_known(&self.points[index]));
        (known().zip(known().skip(1)))
            .map(|(before, after)| before + 1..after)
            .filter(|gap| !gap.is_empty())
            .collect()
    }
}

impl Tracks {
    pub fn frames(&self) -> usize {
        self.0
            .iter()
            .map(|track| track.frames().end)
            .max()
            .unwrap_or(0)
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.0
            .iter()
            .flat_map(|track| &track.points)
            .filter(|point| is_known(point))
    }

    pub fn has_depth(&self) -> bool {
        self.points().any(|point| point[2] != 0.0)
    }

    /// How many are in view in each frame.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.frames()];
        for track in &self.0 {
            for (frame, point) in track.frames().zip(&track.points) {
                counts[frame] += usize::from(is_known(point));
            }
        }
        counts
    }

    /// The median of those counts, where any are in view.
    pub fn animals(&self) -> usize {
        let mut counts = self.counts();
        counts.retain(|&count| count > 0);
        counts.sort_unstable();
        counts.get(counts.len() / 2).copied().unwrap_or(0)
    }

    /// Fills each short gap with a straight line.
    pub fn bridged(mut self, fps: f64) -> Self {
        for track in &mut self.0 {
            for gap in track
                .gaps()
                .into_iter()
                .filter(|gap| gap.len() as f64 <= MAX_BRIDGED_SECONDS * fps)
            {
                let (from, to) = (track.points[gap.start - 1], track.points[gap.end]);
                for (step, index) in (1..).zip(gap.clone()) {
                    let along = step as f32 / (gap.len() + 1) as f32;
                    track.points[index] =
                        [0, 1, 2].map(|axis| from[axis] + along * (to[axis] - from[axis]));
                }
            }
        }
        self
    }

    /// These frames, numbered from 0.
    pub fn window(&self, frames: Range<usize>) -> Self {
        let part = |track: &Track| {
            let (start, end) = (
                frames.start.max(track.first_frame),
                frames.end.min(track.frames().end),
            );
            let points = track
                .points
                .get(start - track.first_frame..end.checked_sub(track.first_frame)?)?;
            points.iter().any(is_known).then(|| Track {
                first_frame: start - frames.start,
                points: points.to_vec(),
            })
        };
        Self(self.0.iter().filter_map(part).collect())
    }

    /// The step to which nearly all coordinates were rounded; 0 if there is none.
    pub fn rounding(&self) -> f32 {
        let count = self.points().count();
        let sample: Vec<f32> = self
            .points()
            .step_by(count.div_ceil(5_000).max(1))
            .flat_map(|point| [point[0], point[1]])
            .collect();
        let fits = |step: &f32| {
            // A small tank in metres lies wholly near 0, which is a multiple of any step.
            let is_multiple = |&&value: &&f32| match (value / step).round() {
                0.0 => value == 0.0,
                whole => (value / step - whole).abs() < 0.02,
            };
            10 * sample.iter().filter(is_multiple).count() >= 8 * sample.len()
        };
        [10.0, 5.0, 2.0, 1.0, 0.5, 0.25, 0.1, 0.01, 0.001]
            .into_iter()
            .find(fits)
            .unwrap_or(0.0)
    }

    /// Stored sessions name this text by its SHA-256, so it must never change.
    pub fn to_csv(&self) -> String {
        let has_depth = self.has_depth();
        let mut text = String::from(if has_depth {
            "frame,id,x,y,z\n"
        } else {
            "frame,id,x,y\n"
        });
        for (id, track) in self.0.iter().enumerate() {
            for (frame, [x, y, z]) in track
                .frames()
                .zip(&track.points)
                .filter(|(_, point)| is_known(point))
            {
                let _ = match has_depth {
                    true => writeln!(text, "{frame},{id},{x},{y},{z}"),
                    false => writeln!(text, "{frame},{id},{x},{y}"),
                };
            }
        }
        text
    }

    /// Reads what [`Self::to_csv`] wrote, once its checksum has been checked.
    pub fn from_csv(text: &str) -> Option<Self> {
        let mut tracks: Vec<Track> = Vec::new();
        for line in text.lines().skip(1) {
            let mut cells = line.split(',');
            let (frame, id): (usize, usize) =
                (cells.next()?.parse().ok()?, cells.next()?.parse().ok()?);
            let mut number = || cells.next().map_or(Some(0.0), |cell| cell.parse().ok());
            if id == tracks.len() {
                tracks.push(Track::default());
            }
            let track = tracks
                .get_mut(id)
                .filter(|track| frame >= track.frames().end && frame <= MAX_FRAMES)?;
            track.push(frame, [number()?, number()?, number()?]);
        }
        Some(Self(tracks))
    }
}
