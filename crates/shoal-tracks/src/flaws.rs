//! What tracking got wrong, as far as the tracks show it.

use shoal_base::Problem;
use shoal_base::text::count;

use crate::tracks::distance;
use crate::{MAX_BRIDGED_SECONDS, Tracks};

/// A step is a jump when it is longer than a body, and faster than this many bodies a second.
const FASTEST: f64 = 40.0;
/// So is one that leaves an otherwise steady path by this many bodies, at this frame rate or more.
const SIDESTEP: (f32, f64) = (0.6, 8.0);
/// An animal that stood quite still and then leaps this many bodies in a frame was held by the tracker.
const LEAP: f32 = 0.15;
/// Real animals seldom start like that: in a smaller share of their steps than this.
const RARE: f64 = 0.002;

#[derive(Clone, Debug, Default)]
pub struct Flaws {
    pub bridged_gaps: usize,
    pub long_gaps: usize,
    longest_gap_seconds: f64,
    pub jumps: usize,
    first_jump_seconds: Option<f64>,
    /// Positions that were repeated until the animal was found again. 0 if they are rare.
    pub holds: usize,
    /// Tracks that begin late or end early.
    pub fragments: usize,
    tracks: usize,
    /// The standard deviation of the positions' noise beyond their rounding, in bodies: in x and y, and in z.
    pub jitter: [f64; 2],
}

impl Flaws {
    /// Of tracks that have not been bridged.
    pub fn of(tracks: &Tracks, fps: f64, body_length: f64) -> Self {
        let (frames, slack) = (tracks.frames(), (MAX_BRIDGED_SECONDS * fps) as usize);
        let longest_step = body_length * (FASTEST / fps).max(1.0);
        let mut flaws = Self {
            tracks: tracks.0.len(),
            ..Self::default()
        };
        let mut sums = [(0.0, 0.0); 2];
        let (body, rounding) = (body_length as f32, tracks.rounding());
        let leap = (LEAP * body).max(3.0 * rounding);
        for track in &tracks.0 {
            for gap in track.gaps() {
                match gap.len() > slack {
                    true => flaws.long_gaps += 1,
                    false => flaws.bridged_gaps += 1,
                }
                flaws.longest_gap_seconds = flaws.longest_gap_seconds.max(gap.len() as f64 / fps);
            }
            flaws.fragments +=
                usize::from(track.first_frame > slack || track.frames().end + slack < frames);
            for (frame, &[from, to]) in track.frames().zip(track.points.array_windows()) {
                let before = frame.checked_sub(1).and_then(|frame| track.at(frame));
                let after = track.at(frame + 2);
                let is_held = before == Some(from) && distance(from, to) > leap;
                let is_sidestep = before.zip(after).is_some_and(|(before, after)| {
                    let [a, b, c] = [[before, from], [from, to], [to, after]]
                        .map(|[from, to]| [0, 1, 2].map(|axis| to[axis] - from[axis]));
                    distance(b, [0, 1, 2].map(|axis| a[axis].midpoint(c[axis])))
                        > (SIDESTEP.0 * body).max(2.0 * distance(a, c))
                });
                flaws.holds += usize::from(is_held);
                if f64::from(distance(from, to)) > longest_step
                    || is_sidestep && !is_held && fps >= SIDESTEP.1
                {
                    flaws.jumps += 1;
                    let first = flaws.first_jump_seconds.get_or_insert(f64::MAX);
                    *first = first.min(frame as f64 / fps);
                }
            }
            // Noise makes each change of velocity undo the one before. Swimming does not.
            for [a, b, c, d] in track.points.array_windows() {
                for axis in 0..3 {
                    let first = f64::from(a[axis] - 2.0 * b[axis] + c[axis]);
                    let second = f64::from(b[axis] - 2.0 * c[axis] + d[axis]);
                    if first.abs() < 0.5 * body_length && second.abs() < 0.5 * body_length {
                        let (products, pairs) = sums[axis / 2];
                        sums[axis / 2] = (products + first * second, pairs + 1.0);
                    }
                }
            }
        }
        if (flaws.holds as f64) < 3f64.max(RARE * tracks.points().count() as f64) {
            flaws.holds = 0;
        }
        flaws.jitter = sums.map(|(products, pairs)| {
            let variance =
                -products / (4.0 * f64::max(pairs, 1.0)) - f64::from(rounding).powi(2) / 12.0;
            variance.max(0.0).sqrt() / body_length
        });
        flaws
    }

    /// Those that will show.
    pub fn warnings(&self, place: &str) -> Vec<Problem> {
        let mut warnings = Vec::new();
        let mut warn =
            |cause: String, next_step| warnings.push(Problem::new(place, cause, next_step));
        if self.long_gaps > 0 {
            let (gaps, longest) = (count(self.long_gaps, "gap"), self.longest_gap_seconds);
            warn(
                format!(
                    "it has {gaps} of over {MAX_BRIDGED_SECONDS} s, the longest {longest:.1} s, in which an animal vanishes"
                ),
                "Mend them in the tracker, or cut the recording to a whole stretch.",
            );
        }
        if let Some(seconds) = self.first_jump_seconds {
            let jumps = count(self.jumps, "jump");
            warn(
                format!("it has {jumps}, the first at {seconds:.1} s"),
                "Check the frame rate and body length. If they are right, the tracker probably swapped ids: mend that there. A simulation whose edges wrap also jumps: give it walls.",
            );
        }
        if let holds @ 1.. = self.holds {
            warn(
                format!(
                    "an animal stands quite still and then leaps {holds} times, as when positions are repeated"
                ),
                "Leave a lost position empty, and remove repeated frames.",
            );
        }
        if let fragments @ 1.. = self.fragments {
            let tracks = count(self.tracks, "track");
            warn(
                format!("{fragments} of its {tracks} are fragments, so animals appear or vanish"),
                "If the tracker lost them, join the tracks there, since participants would see it.",
            );
        }
        warnings
    }
}
