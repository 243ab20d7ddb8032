//! Recordings as a stimulus: what is stored about them, and their tracks once those are at hand.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shoal_base::{Problem, digest};
use shoal_sim::TICKS_PER_SECOND;
use shoal_tracks::read::Recording;
use shoal_tracks::{Measures, Samples, Tracks};

use crate::{Edges, Tank};

/// Every recorded animal is this many world units long, as a model's is by default.
pub const BODY: f32 = 16.0;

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
    pub jumps: usize,
    centre: [f32; 2],
    rounding: f32,
    /// In bodies.
    jitter: f32,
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
    pub(crate) rounding: f32,
    pub(crate) jitter: f32,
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
                "Run `shoal restore`.",
            )
        })
    }

    /// Hands it the tracks that its checksum names.
    pub fn attach(&mut self, tracks: Arc<Tracks>) {
        self.tracks.0 = Some(tracks);
    }

    fn scale(&self) -> f32 {
        (f64::from(BODY) / self.body_length) as f32
    }
}

impl Footage {
    pub fn new(recordings: Vec<Recording>, is_simulated: bool) -> Self {
        let (mut size, mut is_round, mut clips) = ([0.0_f32; 2], true, Vec::new());
        for Recording {
            tracks,
            fps,
            body_length,
            flaws,
            ..
        } in recordings
        {
            let tank = shoal_tracks::Tank::of(&tracks);
            let clip = Clip {
                sha256: digest::sha256(tracks.to_csv().as_bytes()),
                fps,
                body_length,
                frames: tracks.frames(),
                animals: tracks.clone().bridged(fps).animals(),
                jumps: flaws.jumps,
                centre: tank.centre,
                rounding: tracks.rounding(),
                jitter: flaws.jitter as f32,
                tracks: Attached(Some(Arc::new(tracks))),
            };
            size = [0, 1]
                .map(|axis| size[axis].max((tank.size[axis] * clip.scale() + 2.0 * BODY).ceil()));
            is_round &= tank.is_round;
            clips.push(clip);
        }
        let mut counts: Vec<usize> = clips.iter().map(|clip| clip.animals).collect();
        counts.sort_unstable();
        Self {
            animals: counts.get(counts.len() / 2).copied().unwrap_or(0),
            clips,
            size,
            is_round,
            is_simulated,
        }
    }

    pub fn tank(&self) -> Tank {
        Tank {
            size: self.size,
            edges: if self.is_round {
                Edges::Round
            } else {
                Edges::Walls
            },
        }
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
            samples.add(
                &clip.tracks()?.clone().bridged(clip.fps),
                clip.fps,
                clip.body_length,
            );
        }
        Ok(samples.measures())
    }

    /// What stands for it in a design's fingerprint.
    pub(crate) fn fingerprint(&self) -> String {
        let clips = self
            .clips
            .iter()
            .map(|clip| format!("{} {} {};", clip.sha256, clip.fps, clip.body_length));
        clips
            .chain(self.is_simulated.then(|| "simulated".into()))
            .collect()
    }

    /// A stretch of `ticks`, or else a whole clip. Every start in every clip is as likely as any other.
    pub(crate) fn window(&self, seed: u64, ticks: Option<u64>) -> Result<Window, Problem> {
        let frames_of = |clip: &Clip| {
            let steps = |ticks: u64| {
                (ticks as f64 * clip.fps / f64::from(TICKS_PER_SECOND) - 1e-6).ceil() as usize
            };
            ticks.map_or(clip.frames, |ticks| {
                clip.frames.min(steps(ticks).saturating_add(1))
            })
        };
        let starts = |clip: &Clip| (clip.frames - frames_of(clip)) as u64 + 1;
        let mut start =
            digest::number(&[&"window", &seed]) % self.clips.iter().map(starts).sum::<u64>().max(1);
        for clip in &self.clips {
            if let Some(later) = start.checked_sub(starts(clip)) {
                start = later;
                continue;
            }
            let frames = frames_of(clip);
            let mut tracks = clip
                .tracks()?
                .window(start as usize..start as usize + frames);
            for point in tracks.0.iter_mut().flat_map(|track| &mut track.points) {
                let [x, y] = [0, 1].map(|axis| {
                    (point[axis] - clip.centre[axis]) * clip.scale() + 0.5 * self.size[axis]
                });
                *point = [x, y, 0.0];
            }
            return Ok(Window {
                tracks,
                frames,
                fps: clip.fps,
                rounding: clip.rounding * clip.scale(),
                jitter: clip.jitter * BODY,
            });
        }
        Err(Problem::new(
            "a recording",
            "it has no clips",
            "Run `shoal restore`.",
        ))
    }
}
