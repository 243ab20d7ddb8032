//! A recording in memory, and the text that it is stored as.

use std::fmt::Write;
use std::ops::Range;

/// x, y and z, in the file's units. z is 0 in a flat recording.
pub type Point = [f32; 3];

pub const MAX_FRAMES: usize = 5_000_000;
pub const MISSING: Point = [f32::NAN; 3];
/// A longer gap is left open.
pub const MAX_BRIDGED_SECONDS: f64 = 0.5;

#[inline]
pub fn is_known(point: &Point) -> bool {
    !point[0].is_nan()
}

pub fn distance(a: Point, b: Point) -> f32 {
    let [x, y, z] = [0, 1, 2].map(|axis| a[axis] - b[axis]);
    (x * x + y * y + z * z).sqrt()
}

pub fn between(from: Point, to: Point, share: f32) -> Point {
    [0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis]))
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

    #[inline]
    pub fn at(&self, frame: usize) -> Option<Point> {
        let index = frame.checked_sub(self.first_frame)?;
        self.points.get(index).copied().filter(is_known)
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
        let ends = self.0.iter().map(|track| track.frames().end);
        ends.max().unwrap_or(0)
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        let points = self.0.iter().flat_map(|track| &track.points);
        points.filter(|point| is_known(point))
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
            let is_short = |gap: &Range<usize>| gap.len() as f64 <= MAX_BRIDGED_SECONDS * fps;
            for gap in track.gaps().into_iter().filter(is_short) {
                let (from, to) = (track.points[gap.start - 1], track.points[gap.end]);
                for (step, index) in (1..).zip(gap.clone()) {
                    let along = step as f32 / (gap.len() + 1) as f32;
                    track.points[index] = between(from, to, along);
                }
            }
        }
        self
    }

    /// These frames, numbered from 0.
    pub fn window(&self, frames: Range<usize>) -> Self {
        let part = |track: &Track| {
            let (first, own) = (track.first_frame, track.frames());
            let (start, end) = (frames.start.max(first), frames.end.min(own.end));
            let points = track.points.get(start - first..end.checked_sub(first)?)?;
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
        let sample = self.points().step_by(count.div_ceil(5_000).max(1));
        let sample: Vec<f32> = sample.flat_map(|&[x, y, _]| [x, y]).collect();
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
        let mut text = format!("frame,id,x,y{}\n", if has_depth { ",z" } else { "" });
        for (id, track) in self.0.iter().enumerate() {
            let points = track.frames().zip(&track.points);
            for (frame, [x, y, z]) in points.filter(|(_, point)| is_known(point)) {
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
