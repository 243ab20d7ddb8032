//! Plays tracks tick by tick: on a curve through their frames, facing the way they move.

use glam::Vec3;
use shoal_sim::{TICKS_PER_SECOND, combine_hashes};
use shoal_tracks::{Track, Tracks};

use crate::BODY;
use crate::pose::{Pose, between, sideways, unit};

/// A heading is that of the displacement from this long before to this long after.
const HEADING_SECONDS: f64 = 0.08;
/// At this speed, in bodies a second, an animal turns half as readily. A still one must not spin with the noise.
const SLOW: f32 = 1.0;
/// The share of the way to its course that a fast animal turns in a tick.
const TURN: f32 = 0.35;

#[derive(Clone, Debug)]
pub(crate) struct Player {
    tracks: Tracks,
    fps: f64,
    /// It stands at its first frame until then.
    start_tick: u64,
    tick: u64,
    /// For each track, a tick ago and now.
    poses: Vec<[Option<Pose>; 2]>,
    predator: Option<Box<Self>>,
}

impl Player {
    pub(crate) fn new(tracks: Tracks, fps: f64, start_tick: u64) -> Self {
        let tracks = tracks.bridged(fps);
        let mut player = Self {
            poses: vec![[None; 2]; tracks.0.len()],
            tracks,
            fps,
            start_tick,
            tick: 0,
            predator: None,
        };
        player.place();
        player
    }

    /// `predator` has at most one animal in view at a time.
    pub(crate) fn hunted_by(self, predator: Self) -> Self {
        Self {
            predator: Some(predator.into()),
            ..self
        }
    }

    pub(crate) fn predator_between(&self, progress: f32) -> Option<Pose> {
        self.predator.as_ref()?.poses_between(progress).next()
    }

    pub(crate) fn step(&mut self) {
        if let Some(predator) = &mut self.predator {
            predator.step();
        }
        self.tick += 1;
        if self.tick > self.start_tick {
            self.place();
        }
    }

    fn place(&mut self) {
        let frame = self.tick.saturating_sub(self.start_tick) as f64 * self.fps
            / f64::from(TICKS_PER_SECOND);
        let reach = HEADING_SECONDS * self.fps;
        let [present, earlier, later] = [frame, frame - reach, frame + reach].map(Moment::new);
        for ((id, track), poses) in (0..).zip(&self.tracks.0).zip(&mut self.poses) {
            let before = poses[1];
            let now = position(track, present).map(|here| {
                let from = position(track, earlier).unwrap_or(here);
                let to = position(track, later).unwrap_or(here);
                let heading = match before {
                    Some(before) => turned(before.heading, to - from),
                    None => first_heading(track, frame, here),
                };
                Pose {
                    id,
                    position: here,
                    heading,
                }
            });
            *poses = [before.or(now), now];
        }
    }

    pub(crate) fn poses_between(&self, progress: f32) -> impl Iterator<Item = Pose> {
        self.poses.iter().filter_map(move |&[before, now]| {
            let (before, now) = before.zip(now)?;
            Some(Pose {
                id: now.id,
                position: between(before.position, now.position, progress),
                heading: unit(between(before.heading, now.heading, progress))
                    .unwrap_or(now.heading),
            })
        })
    }

    pub(crate) fn state_hash(&self) -> u64 {
        let bits = |x: f32, y: f32| u64::from(x.to_bits()) << 32 | u64::from(y.to_bits());
        let words = |pose: Pose| {
            let (position, heading) = (pose.position, pose.heading);
            let depth = (position.z != 0.0).then(|| bits(position.z, heading.z));
            let level = [bits(position.x, position.y), bits(heading.x, heading.y)];
            level.into_iter().chain(depth)
        };
        let poses = self.poses.iter().filter_map(|&[_, now]| now);
        combine_hashes(poses.flat_map(words).chain([self.tick]))
    }
}

/// A time between two frames.
#[derive(Clone, Copy)]
struct Moment {
    /// The frame that it follows. None before the first.
    frame: Option<usize>,
    share_to_next: f32,
}

impl Moment {
    fn new(frame: f64) -> Self {
        let whole = (frame + 1e-6).floor();
        Self {
            frame: (whole >= 0.0).then_some(whole as usize),
            share_to_next: (frame - whole) as f32,
        }
    }
}

/// On a Catmull-Rom curve, which has no corners. None in a gap.
#[inline(always)]
fn position(track: &Track, moment: Moment) -> Option<Vec3> {
    let (frame, t) = (moment.frame?, moment.share_to_next);
    let at = |frame: usize| track.at(frame).map(Vec3::from);
    let from = at(frame)?;
    if t < 1e-6 {
        return Some(from);
    }
    let to = at(frame + 1)?;
    let before = (frame.checked_sub(1).and_then(at)).unwrap_or_else(|| between(from, to, -1.0));
    let after = at(frame + 2).unwrap_or_else(|| between(from, to, 2.0));
    let [a, b, c, d] = [before, from, to, after];
    Some(
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a))),
    )
}

/// Towards where it has first gone some way.
fn first_heading(track: &Track, frame: f64, here: Vec3) -> Vec3 {
    let later = (frame as usize + 1..track.frames().end).filter_map(|frame| track.at(frame));
    let mut offsets = later.map(|point| Vec3::from(point) - here);
    offsets
        .find(|&offset| offset.length() > 0.2 * BODY)
        .and_then(unit)
        .unwrap_or(Vec3::X)
}

fn turned(heading: Vec3, displacement: Vec3) -> Vec3 {
    let Some(course) = unit(displacement) else {
        return heading;
    };
    let speed = displacement.length() / (BODY * 2.0 * HEADING_SECONDS as f32 * SLOW);
    // By way of the side, so that a turn right round gets started.
    let side = sideways(heading);
    let aim = course + side * heading.dot(course).min(0.0).copysign(side.dot(course));
    let share = TURN * speed * speed / (1.0 + speed * speed);
    unit(between(heading, aim, share)).unwrap_or(heading)
}
