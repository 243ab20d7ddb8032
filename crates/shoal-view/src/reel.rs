//! A trial's panels as bare poses, tick by tick. A browser is sent this in place of a recording or a
//! model, so that nothing but the motion tells one from the other.
//!
//! Every panel has the same number of places, and each place takes the same room at every tick,
//! whether an animal is in it or not. A reel is only sent, never stored, so its layout may change.

use glam::Vec3;
use shoal_base::Problem;
use shoal_sim::combine_hashes;

use crate::motion::Motion;
use crate::pose::{Pose, random_shares};
use crate::projector::{EMPTY, Format, Projector, checksum};
use crate::{Edges, Look, MediaSort, Stage, Stimulus, StimulusSpec, Tank};

const HASH_BYTES: usize = 8;

/// One animal's course, as its pose at each frame from the first.
struct Course {
    first_frame: usize,
    poses: Vec<Pose>,
}

/// Gathers one panel's animals as its stimulus runs.
#[derive(Default)]
struct Take {
    /// The courses that share each place, in order of time.
    places: Vec<Vec<Course>>,
    /// By id, the place that each animal last had.
    place_of: Vec<usize>,
    /// For each frame, since it comes and goes.
    predator: Vec<Option<Pose>>,
}

impl Take {
    /// Newcomers take the first free place, so the order says nothing of how tracks were numbered.
    fn add(&mut self, frame: usize, pose: Pose) {
        let id = pose.id as usize;
        self.place_of.resize(self.place_of.len().max(id + 1), 0);
        let end = |course: &Course| course.first_frame + course.poses.len();
        let latest = (self.places.get_mut(self.place_of[id])).and_then(|place| place.last_mut());
        if let Some(course) =
            latest.filter(|course| course.poses[0].id == pose.id && end(course) == frame)
        {
            return course.poses.push(pose);
        }
        // A place stays empty for a frame, so that two animals are never taken for one.
        let is_free = |place: &Vec<Course>| place.last().is_none_or(|last| end(last) < frame);
        let place = self.places.iter().position(is_free).unwrap_or_else(|| {
            self.places.push(Vec::new());
            self.places.len() - 1
        });
        self.place_of[id] = place;
        self.places[place].push(Course {
            first_frame: frame,
            poses: vec![pose],
        });
    }

    fn poses(&self) -> impl Iterator<Item = &Pose> {
        let courses = self.places.iter().flatten();
        courses
            .flat_map(|course| &course.poses)
            .chain(self.predator.iter().flatten())
    }

    fn bytes(&self, format: &Format) -> Vec<u8> {
        let mut bytes = vec![u8::MAX; format.frames * format.frame_bytes()];
        let mut write = |place: usize, first_frame: usize, poses: &[Pose]| {
            for (frame, &pose) in (first_frame..).zip(poses) {
                let start = frame * format.frame_bytes() + place * format.place_bytes();
                format.write(pose, &mut bytes[start..][..format.place_bytes()]);
            }
        };
        for (place, courses) in self.places.iter().enumerate() {
            for course in courses {
                write(place, course.first_frame, &course.poses);
            }
        }
        for (frame, pose) in self.predator.iter().enumerate() {
            write(format.places.saturating_sub(1), frame, pose.as_slice());
        }
        bytes
    }
}

/// A tracker's rounding leaves positions on a grid, and a model's grid need not lie where the
/// recording's does. So each panel is moved by its own share of one step of that grid.
fn grid_shift(spec: &StimulusSpec, seed: u64, panel: usize, look: &Look) -> Result<Vec3, Problem> {
    let Some(footage) = spec.disguise().or(spec.recording()) else {
        return Ok(Vec3::ZERO);
    };
    let window = footage.window(seed, look.clip_ticks, look.mirrors)?;
    let shares = random_shares([seed, panel as u64, u64::MAX]) - 0.5;
    Ok(window.rounding * shares.with_z(if spec.has_depth() { shares.z } else { 0.0 }))
}

/// A trial as a browser plays it.
#[derive(Clone, Debug)]
pub struct Reel {
    stage: Stage,
    /// How long an animal of each panel looks.
    body_lengths: Vec<f32>,
    /// For each frame, the true state's hash combined with the checksum of the frame.
    seals: Vec<u64>,
}

impl Reel {
    /// Runs the panels through the clip that `look` sets, and returns what [`Self::read`] takes.
    pub fn film(
        panels: &[&StimulusSpec],
        seed: u64,
        start_tick: u64,
        look: Look,
    ) -> Result<Vec<u8>, Problem> {
        let mut stage = Stage::load(panels.iter().copied(), seed, start_tick, look)?;
        let shifts = (panels.iter().enumerate())
            .map(|(panel, spec)| grid_shift(spec, seed, panel, &look))
            .collect::<Result<Vec<_>, _>>()?;
        let frames = look.clip_ticks.unwrap_or_default() as usize + 1;
        let mut takes: Vec<_> = panels.iter().map(|_| Take::default()).collect();
        let mut hashes = Vec::new();
        for frame in 0..frames {
            stage.run_to(start_tick + frame as u64);
            hashes.push(stage.state_hash());
            for ((take, stimulus), &shift) in takes.iter_mut().zip(stage.stimuli()).zip(&shifts) {
                stimulus.motion.each_pose(1.0, |pose| {
                    let position = pose.position + shift;
                    take.add(frame, Pose { position, ..pose });
                });
                take.predator.push(stimulus.motion.predator(1.0));
            }
        }

        let positions = || takes.iter().flat_map(Take::poses).map(|pose| pose.position);
        let [origin, far] =
            [Vec3::min, Vec3::max].map(|pick| positions().reduce(pick).unwrap_or_default());
        let has_predator = takes
            .iter()
            .any(|take| take.predator.iter().any(Option::is_some));
        let most_prey = takes.iter().map(|take| take.places.len()).max();
        let format = Format {
            frames,
            places: most_prey.unwrap_or_default() + usize::from(has_predator),
            has_predator,
            has_depth: stage.stimuli().iter().any(Stimulus::has_depth),
            origin,
            step: (far - origin).max_element().max(1.0) / f32::from(EMPTY - 1),
        };

        let mut numbers = vec![frames as f32, format.places as f32];
        numbers.extend([format.has_predator, format.has_depth].map(f32::from));
        numbers.extend([origin.x, origin.y, origin.z, format.step]);
        for (stimulus, spec) in stage.stimuli().iter().zip(panels) {
            let Tank { size, depth, edges } = stimulus.tank;
            numbers.extend([size[0], size[1], depth, f32::from(edges as u8)]);
            numbers.extend(stimulus.view.to_array());
            numbers.extend([stimulus.body_length, look.apparent_body_length(spec)]);
            numbers.push(stimulus.media.map_or(0.0, |sort| f32::from(sort as u8 + 1)));
        }
        let strips: Vec<_> = takes.iter().map(|take| take.bytes(&format)).collect();
        let seal = |(frame, hash): (usize, u64)| {
            let size = format.frame_bytes();
            let checksums = (strips.iter()).map(|strip| checksum(&strip[frame * size..][..size]));
            (hash ^ combine_hashes(checksums)).to_le_bytes()
        };
        let mut bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
        bytes.extend(hashes.into_iter().enumerate().flat_map(seal));
        bytes.extend(strips.iter().flatten());
        Ok(bytes)
    }

    /// None unless the bytes are a whole reel with so many panels.
    pub fn read(mut bytes: &[u8], panels: usize, start_tick: u64, look: Look) -> Option<Self> {
        let [frames, places, has_predator, has_depth, x, y, z, step] = take_numbers(&mut bytes)?;
        let format = Format {
            frames: frames as usize,
            places: places as usize,
            has_predator: has_predator == 1.0,
            has_depth: has_depth == 1.0,
            origin: Vec3::new(x, y, z),
            step,
        };
        let mut settings = Vec::<[f32; 10]>::new();
        for _ in 0..panels {
            settings.push(take_numbers(&mut bytes)?);
        }
        let strip_bytes = (format.places.checked_mul(format.place_bytes()))
            .and_then(|frame_bytes| frame_bytes.checked_mul(format.frames))?;
        let (seals, mut strips) = bytes.split_at_checked(format.frames.checked_mul(HASH_BYTES)?)?;
        if format.frames as u64 != look.clip_ticks.unwrap_or_default() + 1
            || format.places < usize::from(format.has_predator)
            || strip_bytes.checked_mul(panels) != Some(strips.len())
        {
            return None;
        }
        let (mut stimuli, mut body_lengths) = (Vec::new(), Vec::new());
        for [
            width,
            height,
            depth,
            edges,
            view @ ..,
            body,
            apparent_body,
            media,
        ] in settings
        {
            let tank = Tank {
                size: [width, height],
                depth,
                edges: *Edges::ALL.get(edges as usize)?,
            };
            let projector =
                Projector::new(format, strips.split_off(..strip_bytes)?, tank, start_tick);
            let motion = Motion::Projected(projector);
            let mut stimulus = Stimulus::new(motion, start_tick, look, tank, view.into(), body);
            stimulus.media =
                (MediaSort::ALL.into_iter()).find(|&sort| sort as u8 + 1 == media as u8);
            stimuli.push(stimulus);
            body_lengths.push(apparent_body);
        }
        let (seals, _) = seals.as_chunks();
        Some(Self {
            stage: Stage::of(stimuli, start_tick, look),
            body_lengths,
            seals: seals.iter().copied().map(u64::from_le_bytes).collect(),
        })
    }

    /// Its panels at tick 0.
    pub fn stage(&self) -> Stage {
        self.stage.clone()
    }

    /// For each panel, the sort of file that the page must fetch for it, if any.
    pub fn media(&self) -> Vec<Option<MediaSort>> {
        let stimuli = self.stage.stimuli().iter();
        stimuli.map(Stimulus::media_sort).collect()
    }

    /// As [`Look::apparent_body_length`] has it.
    pub fn body_length(&self, panel: usize) -> f32 {
        self.body_lengths[panel]
    }

    /// The tick of the frame that one of its stages has reached, and the hash that the recording and
    /// the model had then. It comes out right only if the stage holds the very poses that were filmed.
    pub fn witness(&self, stage: &Stage) -> (u64, u64) {
        let start_tick = stage.stimuli().first().map_or(0, |first| first.start_tick);
        let last = self.seals.len() as u64 - 1;
        let frame = stage.tick().saturating_sub(start_tick).min(last);
        let hash = self.seals[frame as usize] ^ stage.state_hash();
        (start_tick + frame, hash)
    }
}

fn take_numbers<const COUNT: usize>(bytes: &mut &[u8]) -> Option<[f32; COUNT]> {
    let (numbers, _) = bytes.split_off(..4 * COUNT)?.as_chunks();
    Some(std::array::from_fn(|index| {
        f32::from_le_bytes(numbers[index])
    }))
}
