//! Recordings as a stimulus: what is stored about them, and their tracks once those are at hand.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use shoal_base::{Problem, Remedy, digest};
use shoal_sim::{TICKS_PER_SECOND, Value};
use shoal_tracks::{MAX_BRIDGED_SECONDS, Measures, Recording, Samples, Tracks};

use crate::{Edges, Tank};

/// Every recorded animal is this many world units long, as a model's is by default.
pub const BODY: f32 = 16.0;
const ATTEMPTS: u32 = 40;

/// One or more recordings of the same kind of school.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footage {
    pub clips: Vec<Clip>,
    /// The usual number in view.
    pub animals: usize,
    /// Of the space that the animals use, and a body more on each side, in world units.
    size: [f32; 2],
    is_round: bool,
    /// Whether a program made it.
    pub is_simulated: bool,
    /// Whether the study gave the tank, or its files together show one that some do not fill.
    /// Otherwise it is as far as the animals go.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_stated_tank: bool,
    /// Whether most tracks begin late or end early, as those of people who pass a camera do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub comes_and_goes: bool,
}

/// A tank as a study gives it, in the units of the tracks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatedTank {
    pub size: [f32; 2],
    pub is_round: bool,
}

/// One recording. Lengths are in its own units, unless they say otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// Of [`Tracks::to_csv`].
    pub sha256: String,
    pub fps: f64,
    pub body_length: f64,
    pub frames: usize,
    pub animals: usize,
    /// Jumps, held positions and strays.
    pub glitches: usize,
    /// Long gaps and fragments.
    pub dropouts: usize,

    /// Of the space that its animals use, in world units.
    pub size: [f32; 2],
    centre: [f32; 2],
    /// The same for z. A flat recording has no depth.
    #[serde(default)]
    depth: f32,
    #[serde(default)]
    centre_z: f32,
    rounding: f32,
    /// In bodies.
    jitter: f32,
    /// With none, z has that of x and y.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    jitter_z: Option<f32>,
    #[serde(skip)]
    tracks: Attached,
}

/// The checksum stands for it in a comparison.
#[derive(Clone, Debug, Default)]
struct Attached(Option<Arc<Tracks>>);

impl PartialEq for Attached {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The stretch that one trial shows, in world units and with its gaps.
pub(crate) struct Window {
    pub(crate) tracks: Tracks,
    pub(crate) frames: usize,
    pub(crate) fps: f64,
    /// The usual number in its clip.
    pub(crate) animals: usize,
    pub(crate) rounding: f32,
    /// In x and y, and in z.
    pub(crate) jitter: [f32; 2],
    /// How far the animals of its clip keep from the drawn walls, in x, y and z.
    pub(crate) clearance: Vec3,
}

/// Which frames of which clip a trial shows.
pub struct Stretch<'a> {
    pub clip: &'a Clip,
    pub(crate) frames: Range<usize>,
    /// The random number that placed it, whose lowest bits say how it is mirrored.
    draw: u64,
}

impl Stretch<'_> {
    /// From the clip's first frame.
    pub fn start_seconds(&self) -> f64 {
        self.frames.start as f64 / self.clip.fps
    }

    /// Whether half the school is never long out of view.
    fn is_peopled(&self) -> Result<bool, Problem> {
        let mut counts = vec![0; self.frames.len()];
        for track in &self.clip.tracks()?.0 {
            let own = track.frames();
            for frame in own.start.max(self.frames.start)..own.end.min(self.frames.end) {
                counts[frame - self.frames.start] += usize::from(track.at(frame).is_some());
            }
        }
        let mut runs = counts.split(|&count| 2 * count >= self.clip.animals.max(1));
        Ok(runs.all(|run| run.len() as f64 <= MAX_BRIDGED_SECONDS * self.clip.fps))
    }
}

impl Clip {
    pub fn seconds(&self) -> f64 {
        self.frames.saturating_sub(1) as f64 / self.fps
    }

    pub fn tracks(&self) -> Result<&Tracks, Problem> {
        self.tracks.0.as_deref().ok_or_else(|| {
            Problem::new(
                format!("the recording {:.12}", self.sha256),
                "its tracks are not at hand",
                Remedy::restore("."),
            )
        })
    }

    /// Hands it the tracks that its checksum names.
    pub fn attach(&mut self, tracks: Arc<Tracks>) {
        self.tracks.0 = Some(tracks);
    }

    /// The standard deviation that rounding and noise give a position, in bodies.
    pub fn noise(&self) -> f32 {
        self.jitter
            .hypot(self.rounding / self.body_length as f32 / 12f32.sqrt())
    }

    fn scale(&self) -> f32 {
        (f64::from(BODY) / self.body_length) as f32
    }
}

impl Footage {
    pub fn new(recordings: Vec<Recording>, is_simulated: bool) -> Self {
        let (mut size, mut round_clips, mut clips) = ([0.0_f32; 2], 0, Vec::new());
        let total = |count: fn(&Recording) -> usize| recordings.iter().map(count).sum::<usize>();
        let comes_and_goes =
            4 * total(|own| own.flaws.fragments) > 3 * total(|own| own.tracks.0.len());
        for recording in recordings {
            let (tracks, flaws) = (recording.tracks, recording.flaws);
            let (fps, body_length) = (recording.fps, recording.body_length);
            let tank = shoal_tracks::Tank::of(&tracks);
            let padded =
                |side: f32| (side * (f64::from(BODY) / body_length) as f32 + 2.0 * BODY).ceil();
            let [top, bottom] = tank.depths;
            let is_deep = bottom > top;
            let clip = Clip {
                sha256: digest::sha256(tracks.to_csv().as_bytes()),
                fps,
                body_length,
                frames: tracks.frames(),
                animals: tracks.clone().bridged(fps).animals(),
                glitches: flaws.jumps + flaws.holds + tank.strays,
                dropouts: flaws.long_gaps + flaws.fragments,
                size: tank.size.map(padded),
                depth: if is_deep { padded(bottom - top) } else { 0.0 },
                centre_z: top.midpoint(bottom),
                centre: tank.centre,
                rounding: tracks.rounding(),
                jitter: flaws.jitter[0] as f32,
                jitter_z: is_deep.then_some(flaws.jitter[1] as f32),
                tracks: Attached(Some(Arc::new(tracks))),
            };
            size = [0, 1].map(|axis| size[axis].max(clip.size[axis]));
            round_clips += usize::from(tank.is_round);
            clips.push(clip);
        }
        let mut counts: Vec<usize> = clips.iter().map(|clip| clip.animals).collect();
        counts.sort_unstable();
        let footage = Self {
            animals: counts.get(counts.len() / 2).copied().unwrap_or(0),
            is_round: round_clips == clips.len(),
            clips,
            size,
            is_simulated,
            has_stated_tank: false,
            comes_and_goes,
        };
        match round_clips > 0 && !footage.is_round {
            true => footage.in_shared_circle().unwrap_or(footage),
            false => footage,
        }
    }

    fn pooled(&self) -> Tracks {
        let all = self.clips.iter().flat_map(Clip::tracks);
        Tracks(all.flat_map(|tracks| &tracks.0).cloned().collect())
    }

    /// A run that leaves part of a round arena unused fills a rectangle better. All runs together show the circle.
    fn in_shared_circle(&self) -> Option<Self> {
        let shoal_tracks::Tank { size, is_round, .. } = shoal_tracks::Tank::of(&self.pooled());
        let placed = self.clone().in_tank(StatedTank { size, is_round }).ok()?;
        let largest = (1.0 + Tank::TOLERANCE) * self.size[0].max(self.size[1]);
        (is_round && placed.size[0] <= largest).then_some(placed)
    }

    /// Puts it in the middle of this tank. Fails with the index of a clip that does not fit, and the
    /// room that its animals use.
    pub fn in_tank(mut self, tank: StatedTank) -> Result<Self, (usize, [f32; 2])> {
        let fits = |used: [f32; 2]| {
            (0..2).all(|axis| used[axis] <= (1.0 + Tank::TOLERANCE / 2.0) * tank.size[axis])
        };
        let room = |tracks: &Tracks| shoal_tracks::Tank::shaped(tracks, tank.is_round);
        // Files with one frame of reference show where the tank is better than any one does.
        let shared = Some(room(&self.pooled())).filter(|shared| fits(shared.size));
        self.size = [0.0; 2];
        for (index, clip) in self.clips.iter_mut().enumerate() {
            let own = clip.tracks().map(room).map_err(|_| (index, [0.0; 2]))?;
            if !fits(own.size) {
                return Err((index, own.size));
            }
            let (whole, scale) = (shared.unwrap_or(own), clip.scale());
            let padded = |side: f32| (side * scale + 2.0 * BODY).ceil();
            (clip.centre, clip.size) = (whole.centre, whole.size.map(padded));
            self.size = [0, 1].map(|axis| {
                self.size[axis]
                    .max(padded(tank.size[axis]))
                    .max(clip.size[axis])
            });
        }
        (self.is_round, self.has_stated_tank) = (tank.is_round, true);
        Ok(self)
    }

    pub fn tank(&self) -> Tank {
        Tank {
            size: self.size,
            depth: self.clips.iter().map(|clip| clip.depth).fold(0.0, f32::max),
            edges: if self.is_round {
                Edges::Round
            } else {
                Edges::Walls
            },
        }
    }

    /// Its number and tank, under the keys that a model has for them.
    pub(crate) fn values(&self) -> [(&'static str, Value); 5] {
        let tank = self.tank();
        [
            ("amount", Value::Number(self.animals as f64)),
            ("width", Value::Number(tank.size[0].into())),
            ("height", Value::Number(tank.size[1].into())),
            ("depth", Value::Number(tank.depth.into())),
            ("edges", Value::Word(tank.edges.name().into())),
        ]
    }

    pub fn seconds(&self) -> f64 {
        self.clips.iter().map(Clip::seconds).sum()
    }

    /// The longest stretch that every clip can give.
    pub fn most_ticks(&self) -> Option<u64> {
        let seconds = self.clips.iter().map(Clip::seconds).reduce(f64::min);
        Some((seconds? * f64::from(TICKS_PER_SECOND) + 1e-6) as u64)
    }

    pub fn measures(&self) -> Result<Measures, Problem> {
        let mut samples = Samples::default();
        for clip in &self.clips {
            let tracks = clip.tracks()?.clone().bridged(clip.fps);
            samples.add(&tracks, clip.fps, clip.body_length);
        }
        Ok(samples.measures())
    }

    /// What stands for it in a design's fingerprint.
    pub(crate) fn fingerprint(&self) -> String {
        let spell = |clip: &Clip| format!("{} {} {};", clip.sha256, clip.fps, clip.body_length);
        let origin = self.is_simulated.then(|| "simulated".into());
        let tank = (self.has_stated_tank).then(|| format!(" {:?} {}", self.size, self.is_round));
        self.clips
            .iter()
            .map(spell)
            .chain(origin)
            .chain(tank)
            .collect()
    }

    /// The stretch that a trial with this seed shows. One in which half the school is long out of view is drawn again.
    pub(crate) fn stretch(&self, seed: u64, ticks: Option<u64>) -> Result<Stretch<'_>, Problem> {
        for attempt in 1..ATTEMPTS {
            let stretch = self.stretch_at(digest::number(&[&"window", &seed, &attempt]), ticks)?;
            if stretch.is_peopled()? {
                return Ok(stretch);
            }
        }
        self.stretch_at(digest::number(&[&"window", &seed]), ticks)
    }

    /// Every start in every clip is as likely as any other. With no limit, it is a whole clip.
    fn stretch_at(&self, draw: u64, ticks: Option<u64>) -> Result<Stretch<'_>, Problem> {
        let frames_of = |clip: &Clip| {
            let steps = |ticks: u64| {
                (ticks as f64 * clip.fps / f64::from(TICKS_PER_SECOND) - 1e-6).ceil() as usize
            };
            ticks.map_or(clip.frames, |ticks| {
                clip.frames.min(steps(ticks).saturating_add(1))
            })
        };
        let starts = |clip: &Clip| (clip.frames - frames_of(clip)) as u64 + 1;
        let mut start = (draw >> 3) % self.clips.iter().map(starts).sum::<u64>().max(1);
        for clip in &self.clips {
            let Some(later) = start.checked_sub(starts(clip)) else {
                let frames = start as usize..start as usize + frames_of(clip);
                return Ok(Stretch { clip, frames, draw });
            };
            start = later;
        }
        Err(Problem::new(
            "a recording",
            "it has no clips",
            Remedy::restore("."),
        ))
    }

    /// The tracks of that stretch.
    pub(crate) fn window(
        &self,
        seed: u64,
        ticks: Option<u64>,
        mirrors: bool,
    ) -> Result<Window, Problem> {
        let (Stretch { clip, frames, draw }, tank) = (self.stretch(seed, ticks)?, self.tank());
        let [flips_x, flips_y, swaps] = [0, 1, 2].map(|bit| mirrors && draw >> bit & 1 == 1);
        let mut tracks = clip.tracks()?.window(frames.clone());
        for point in tracks.0.iter_mut().flat_map(|track| &mut track.points) {
            let [mut x, mut y] = [(0, flips_x), (1, flips_y)].map(|(axis, flips)| {
                (point[axis] - clip.centre[axis]) * if flips { -clip.scale() } else { clip.scale() }
            });
            if swaps && self.is_round {
                (x, y) = (y, x);
            }
            let z = (point[2] - clip.centre_z) * clip.scale();
            let z = if tank.has_depth() { z } else { 0.0 };
            *point = (Vec3::new(x, y, z) + tank.centre()).into();
        }
        Ok(Window {
            tracks,
            frames: frames.len(),
            fps: clip.fps,
            animals: clip.animals,
            rounding: clip.rounding * clip.scale(),
            jitter: [clip.jitter, clip.jitter_z.unwrap_or(clip.jitter)].map(|part| part * BODY),
            clearance: 0.5 * (tank.sides() - Vec3::new(clip.size[0], clip.size[1], clip.depth))
                + BODY,
        })
    }
}
