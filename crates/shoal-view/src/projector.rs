//! How a [`Reel`](crate::Reel) holds poses, and the motion that plays one of its panels.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use shoal_sim::combine_hashes;

use crate::Tank;
use crate::pose::{Pose, between, unit};

/// The x of an empty place. Positions stay below it.
pub(crate) const EMPTY: u16 = u16::MAX;
const STEPS_IN_A_TURN: f32 = 65_536.0;

/// What all the panels of a reel have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub(crate) frames: usize,
    /// The predator's is the last, if the trial has one.
    pub(crate) places: usize,
    pub(crate) has_predator: bool,
    pub(crate) has_depth: bool,
    /// Positions are whole steps from here.
    pub(crate) origin: Vec3,
    pub(crate) step: f32,
}

impl Format {
    /// A place holds x, y and the heading's bearing, and in 3D also z and the heading's pitch.
    pub(crate) fn place_bytes(&self) -> usize {
        if self.has_depth { 10 } else { 6 }
    }

    pub(crate) fn frame_bytes(&self) -> usize {
        self.places * self.place_bytes()
    }

    pub(crate) fn write(&self, pose: Pose, place: &mut [u8]) {
        let [x, y, z] = ((pose.position - self.origin) / self.step)
            .to_array()
            .map(|steps| (steps.round() as u16).min(EMPTY - 1));
        let [bearing, pitch] = [
            libm::atan2f(pose.heading.y, pose.heading.x),
            libm::asinf(pose.heading.z.clamp(-1.0, 1.0)),
        ]
        .map(|angle| (angle / TAU * STEPS_IN_A_TURN).round() as i32 as u16);
        for (bytes, word) in place.chunks_exact_mut(2).zip([x, y, bearing, z, pitch]) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
    }

    fn read(&self, id: u32, place: &[u8]) -> Option<Pose> {
        let mut words = [0; 5];
        for (word, bytes) in words.iter_mut().zip(place.chunks_exact(2)) {
            *word = u16::from_le_bytes([bytes[0], bytes[1]]);
        }
        let [x, y, bearing, z, pitch] = words.map(f32::from);
        let (sin, cos) = libm::sincosf(bearing / STEPS_IN_A_TURN * TAU);
        let (down, level) = libm::sincosf(pitch / STEPS_IN_A_TURN * TAU);
        (words[0] != EMPTY).then(|| Pose {
            id,
            position: self.origin + self.step * Vec3::new(x, y, z),
            heading: Vec3::new(level * cos, level * sin, down),
        })
    }
}

pub(crate) fn checksum(frame: &[u8]) -> u64 {
    combine_hashes(frame.iter().map(|&byte| u64::from(byte)))
}

/// Plays one panel of a reel. It stands at its first frame until onset, and stays at its last.
#[derive(Clone, Debug)]
pub(crate) struct Projector {
    format: Format,
    bytes: Arc<[u8]>,
    tank: Tank,
    start_tick: u64,
    tick: u64,
    next_id: u32,
    /// For each place, a tick ago and now.
    poses: Vec<[Option<Pose>; 2]>,
}

impl Projector {
    /// `bytes` must hold every frame of the format.
    pub(crate) fn new(format: Format, bytes: &[u8], tank: Tank, start_tick: u64) -> Self {
        let mut projector = Self {
            format,
            bytes: bytes.into(),
            tank,
            start_tick,
            tick: 0,
            next_id: 0,
            poses: vec![[None; 2]; format.places],
        };
        projector.place();
        projector
    }

    fn frame(&self) -> &[u8] {
        let last = self.format.frames as u64 - 1;
        let frame = self.tick.saturating_sub(self.start_tick).min(last) as usize;
        &self.bytes[frame * self.format.frame_bytes()..][..self.format.frame_bytes()]
    }

    fn place(&mut self) {
        let size = self.format.place_bytes();
        for place in 0..self.poses.len() {
            let [_, before] = self.poses[place];
            let id = before.map_or(self.next_id, |pose| pose.id);
            let now = self.format.read(id, &self.frame()[place * size..][..size]);
            self.next_id += u32::from(before.is_none() && now.is_some());
            self.poses[place] = [before.or(now), now];
        }
    }

    pub(crate) fn step(&mut self) {
        self.tick += 1;
        self.place();
    }

    fn pose(&self, place: usize, progress: f32) -> Option<Pose> {
        let [before, now] = self.poses[place];
        let (before, now) = before.zip(now)?;
        let way = self.tank.offset(before.position, now.position);
        Some(Pose {
            id: now.id,
            position: now.position - (1.0 - progress) * way,
            heading: unit(between(before.heading, now.heading, progress)).unwrap_or(now.heading),
        })
    }

    fn prey_places(&self) -> usize {
        self.format.places - usize::from(self.format.has_predator)
    }

    pub(crate) fn poses_between(&self, progress: f32) -> impl Iterator<Item = Pose> {
        (0..self.prey_places()).filter_map(move |place| self.pose(place, progress))
    }

    pub(crate) fn predator(&self, progress: f32) -> Option<Pose> {
        let place = self.format.has_predator.then(|| self.prey_places())?;
        self.pose(place, progress)
            .map(|pose| Pose { id: 0, ..pose })
    }

    pub(crate) fn state_hash(&self) -> u64 {
        checksum(self.frame())
    }
}
